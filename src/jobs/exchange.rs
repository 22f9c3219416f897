//! Sends a player's vehicle, and judges one that arrives by the rules of the folder that it is in.

use super::{BuiltVehicle, InputFile, Session, Sheet, VehicleRequest};
use crate::analysis::columns::ColumnChoice;
use crate::analysis::comparison::ComparedVehicle;
use crate::engine::vehicle::Vehicle;
use crate::formats::document::{EditError, VehicleDocument};
use crate::formats::vehicle_code::SentFile;
use crate::language::diagnostic::{Outcome, error};
use crate::language::source::paths::{has_extension, normalised, stem, unused_name};
use crate::language::source::words::{clip, listed};
use crate::language::syntax::tree::Name;
use crate::project::Files;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value as Json;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Received {
    /// The files as they were sent, under names that the folder doesn't have.
    sent: Vec<SentFile>,
    /// The same files, under the folder's rules alone.
    judged: Vec<SentFile>,
    /// Each says what a file asks for that those rules don't give.
    notes: Vec<String>,
    /// The rules that the vehicle is judged by, and the campaigns that it could be.
    rules: Option<String>,
    choices: Vec<String>,
    verdict: ComparedVehicle,
    #[serde(skip)]
    pub sheet: Option<Sheet>,
}

impl Session {
    /// Gives a vehicle and the others of the sender's own that it needs, as they would be written at
    /// the top of the folder.
    pub fn send(&mut self, file: &Path, text: &str) -> Result<Vec<SentFile>, EditError> {
        let names = RefCell::new(IndexMap::<PathBuf, String>::new());
        let name_of = |path: PathBuf| {
            let mut names = names.borrow_mut();
            let is_taken = |name: &str| {
                names.values().contains(&name.to_owned())
                    || self.files().is_read_only(name.as_ref())
            };
            let name = unused_name(&stem(&path), is_taken);
            names.entry(normalised(&path)).or_insert(name).clone()
        };
        name_of(file.to_path_buf());
        let mut files = Vec::new();
        while let Some((path, name)) = { names.borrow().clone() }.get_index(files.len()) {
            let mut document = VehicleDocument::parse(&if files.is_empty() {
                text.to_owned()
            } else {
                self.clone().open(path)?.0
            })?;
            self.relocate(&mut document, path.parent().unwrap_or(path), Path::new(""));
            document.rename_vehicles(|name| {
                let own = self.vehicle_beside(Path::new(""), name);
                let own = own.filter(|path| !self.files().is_read_only(path))?;
                Some(format!("./{}", name_of(own)))
            });
            files.push((name.clone(), document.text()));
        }
        Ok(files)
    }

    /// Reads a vehicle's file, as TOML.
    pub fn read_sent(&mut self, InputFile { name, path, bytes }: &InputFile) -> Outcome<SentFile> {
        let file = self.workspace.decode(name, None, bytes, None)?;
        let text = self.sources().get(file).text.clone();
        let is_json = has_extension(path, "json");
        let vehicle = Vehicle::parse(file, &text, is_json)?;
        Ok((name.clone(), if is_json { vehicle.to_toml() } else { text }))
    }

    /// The sender may have written anything, so a vehicle's own waivers and house rules count for
    /// nothing. `rules` chooses among several campaigns.
    pub fn receive(
        &mut self,
        files: &[SentFile],
        taken: &[String],
        rules: Option<&str>,
    ) -> Result<Received, EditError> {
        let mut campaigns = self.rules_choices();
        campaigns.retain(|choice| choice.is_campaign);
        let sent = self.renamed(files, taken)?;
        let (mut judged, mut notes) = (sent.clone(), Vec::new());
        self.hold(&sent);
        let (mut chosen, mut choices) = (None, Vec::new());
        // A base comes after the vehicles that are based on it, and is dealt with first.
        for at in (0..sent.len()).rev() {
            let (name, text) = &sent[at];
            let request = VehicleRequest::unsaved(name.as_ref(), text);
            let own = self.read_vehicle(&request.source)?;
            let based = self.read_request(&request).map_or(own.clone(), |it| it.0);
            let named = based
                .ruleset
                .as_ref()
                .and_then(|it| self.rules_named(it).ok());
            let fitting = campaigns
                .iter()
                .filter(|it| named.as_ref().is_none_or(|named| named.name == it.name));
            choices = fitting.map(|it| it.ruleset.clone()).collect_vec();
            let asked = named.map(|named| named.ruleset);
            let wanted = [rules, asked.as_deref(), choices.first().map(|it| &**it)];
            let mut wanted = wanted.into_iter().flatten().map(str::to_owned);
            chosen = wanted.find(|it| choices.contains(it));

            let mut document = VehicleDocument::parse(text)?;
            let mut note = |what: String| {
                let who = format!("`{name}`, which comes with it,");
                notes.push(format!("{} {what}.", if at == 0 { "It" } else { &who }));
            };
            match (&chosen, &based.ruleset) {
                (Some(ours), Some(theirs)) if chosen != asked => {
                    document.set("ruleset", &**ours)?;
                    note(format!("names {} as its rules", names([theirs])));
                }
                (None, Some(theirs)) if !campaigns.is_empty() => {
                    note(format!(
                        "is for {}, which no campaign here uses",
                        names([theirs])
                    ));
                }
                _ => {}
            }
            for (key, verb, entries) in [
                ("waive", "waives", &own.waive),
                ("house_rules", "turns on", &own.house_rules),
                ("without", "turns off", &based.without),
            ] {
                if !entries.is_empty() {
                    document.set(key, Json::Null)?;
                    note(format!("{verb} {}", names(entries)));
                }
            }
            chosen = chosen.or(asked.clone());
            judged[at].1 = document.text();
            self.hold(&judged[at..=at]);
        }
        if choices.is_empty() {
            self.check_campaign_files()?;
        }
        notes.reverse();
        let (name, text) = &judged[0];
        let request = VehicleRequest::unsaved(name.as_ref(), text);
        let read = |built: &mut BuiltVehicle| {
            let verdict = ComparedVehicle::of(built, 1, &mut ColumnChoice::default());
            notes.extend(inherited(built.vehicle));
            (verdict, built.sheet().ok())
        };
        let (verdict, sheet) = (self.build(&request, read))
            .unwrap_or_else(|problems| (self.unbuilt(name.as_ref(), &problems, 1), None));
        Ok(Received {
            sent,
            judged,
            notes,
            rules: chosen,
            choices,
            verdict,
            sheet,
        })
    }

    /// Gives each file a name at the top of the folder that replaces nothing.
    fn renamed(
        &mut self,
        files: &[SentFile],
        taken: &[String],
    ) -> Result<Vec<SentFile>, EditError> {
        let mut names: Vec<String> = Vec::new();
        for (old, text) in files {
            let input = InputFile {
                name: old.clone(),
                path: PathBuf::new(),
                bytes: text.clone().into_bytes(),
            };
            self.read_sent(&input)?;
            let stem = stem(old.as_ref());
            let words = stem.split(|it: char| !it.is_alphanumeric() && it != '_');
            let stem = words.filter(|word| !word.is_empty()).join("-");
            let stem: String = stem.chars().take(60).collect();
            let is_taken = |name: &str| {
                let mut others = names.iter().chain(taken);
                others.any(|other| other.eq_ignore_ascii_case(name))
                    || self.files().is_file(name.as_ref())
            };
            let stem = if stem.is_empty() { "vehicle" } else { &stem };
            names.push(unused_name(stem, is_taken));
        }
        let renamed = |((_, text), name): (&SentFile, &String)| {
            let mut document = VehicleDocument::parse(text)?;
            document.rename_vehicles(|old| {
                let mut others = files.iter().zip(&names).skip(1);
                let (_, new) = others.find(|((own, _), _)| old.strip_prefix("./") == Some(own))?;
                Some(format!("./{new}"))
            });
            Ok((name.clone(), document.text()))
        };
        if names.is_empty() {
            return Err(Vec::from(error!(Usage, "There is no vehicle in it.")).into());
        }
        files.iter().zip(&names).map(renamed).collect()
    }

    fn hold(&mut self, files: &[SentFile]) {
        for (name, text) in files {
            self.set_unsaved(name.as_ref(), Some(text.as_bytes()));
        }
        self.refresh();
    }
}

fn names<'n>(names: impl IntoIterator<Item = &'n Name>) -> String {
    let quoted = |name: &Name| format!("`{}`", clip(&name.text, 60));
    listed(names.into_iter().map(quoted), "and")
}

/// A base that is the folder's own, or a pack's, keeps its waivers and its house rules.
fn inherited(vehicle: &Vehicle) -> Option<String> {
    let rules = vehicle.inherited_rules.iter();
    let rules = rules.flat_map(|choices| choices.with.iter().chain(&choices.without));
    let all = rules.chain(&vehicle.waive).collect_vec();
    let base = names([&vehicle.base.as_ref().filter(|_| !all.is_empty())?.name]);
    Some(format!(
        "Its base, {base}, has its own say on {}, and that still counts.",
        names(all)
    ))
}
