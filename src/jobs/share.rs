//! Gathers what a page for players holds: the files that its rules and vehicles need, and no other.

use super::credits::CREDIT_FILES;
use super::{Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::page::{PageContents, SharedCampaign, SharedRules, rules_id};
use crate::language::diagnostic::{Outcome, error};
use crate::language::source::paths::{has_extension, normalised, slashed};
use crate::language::source::words::listed;
use crate::project::files::MemoryFiles;
use crate::project::{BUILT_IN, Files, Options, PACKS, is_built_in};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct ShareRequest {
    pub title: String,
    /// Campaigns or rulesets, each as a vehicle at the top of the folder would name it.
    /// With none, the folder's usual ones are shared.
    pub rules: Vec<String>,
    pub vehicles: Vec<PathBuf>,
}

/// Texts by their paths.
type Texts = BTreeMap<PathBuf, String>;

impl Session {
    /// `origin` tells the folder from every other.
    pub fn share(&mut self, mut request: ShareRequest, origin: &str) -> Outcome<PageContents> {
        if request.rules.is_empty() {
            request.rules = self.usual_rules()?;
        }
        let describe = |ruleset: &String| self.shared_rules(ruleset, origin);
        let rules: Vec<SharedRules> = request.rules.iter().map(describe).try_collect()?;
        let wanted = self.results_for(&request)?;
        let read = self.files_read(Arc::new(self.files().clone()), &request, &wanted);
        let mut files = read.unwrap_or_default();
        files.retain(|path, _| !is_built_in(path));
        // Finding a ruleset reads the files beside it, and those may hold the GM's secrets.
        let rules_files = files.keys().filter(|path| has_extension(path, "rules"));
        let mut doubtful = rules_files.cloned().collect_vec();
        while let Some(at) = doubtful.iter().position(|path| {
            let fewer = in_memory(files.iter().filter(|(own, _)| *own != path));
            self.files_read(fewer, &request, &wanted).is_some()
        }) {
            files.remove(&doubtful.remove(at));
            // Those that were needed come last, in case only this file needed them.
            doubtful.rotate_left(at);
        }
        let read = self.files_read(in_memory(files.iter()), &request, &wanted);
        let read = read.ok_or_else(|| {
            error!(Usage, "these files would not work on another machine").help(
                "Write each path from the file that holds it, as in \"./wagons.rules\", \
                 and keep them all in this folder.",
            )
        })?;
        let files = files.into_iter().map(|(path, text)| (slashed(&path), text));
        Ok(PageContents {
            packs: packs_for(&read, &rules),
            campaign: Some(SharedCampaign {
                title: request.title,
                rules: rules.into_iter().unique_by(|it| it.id.clone()).collect(),
                files: files.collect(),
            }),
        })
    }

    fn usual_rules(&mut self) -> Outcome<Vec<String>> {
        self.check_campaign_files()?;
        let mut choices = self.rules_choices();
        let has_campaign = choices.iter().any(|choice| choice.is_campaign);
        choices.retain(|choice| choice.is_campaign == has_campaign);
        let usual = choices.iter().filter(|choice| choice.is_usual);
        let usual = usual.map(|choice| choice.ruleset.clone()).collect_vec();
        if choices.is_empty() {
            return Err(error!(Usage, "the folder has no rules and no vehicles")
                .help("Name the folder that holds your campaign, or a pack with --rules.")
                .into());
        }
        if usual.is_empty() || has_campaign && usual.len() < choices.len() {
            let names = choices.iter().map(|it| format!("`{}`", it.ruleset));
            let names = listed(names, "or");
            return Err(error!(Usage, "the players' rules could be {names}")
                .help("Say which with --rules. You can give it more than once.")
                .into());
        }
        Ok(usual)
    }

    fn shared_rules(&mut self, ruleset: &str, origin: &str) -> Outcome<SharedRules> {
        let name = self.workspace.argument("--rules", ruleset);
        let rules = self.rules_named(&name)?;
        Ok(SharedRules {
            id: rules_id(origin, &rules.ruleset),
            ruleset: rules.ruleset,
            name: rules.name,
            title: rules.title,
        })
    }

    /// Gives all that must come out the same in the players' page as it does here.
    fn results_for(&mut self, request: &ShareRequest) -> Outcome<Vec<Json>> {
        let mut results = Vec::new();
        for ruleset in &request.rules {
            let options = Options {
                rules: Some(self.workspace.argument("--rules", ruleset)),
                ..Options::default()
            };
            let selection = self.workspace.select(&Vehicle::default(), &options)?;
            let rules = self.workspace.compile(&selection)?;
            let on = rules.graph().house_rules.iter().map(|rule| &rule.name);
            let own = selection.ruleset.files.iter();
            let own =
                own.filter(|file| file.extends().is_none() && file.first_of_ruleset().is_some());
            let own = own.map(|file| slashed(&self.workspace.path_of_file(file.id)));
            results.push(json!([on.collect_vec(), own.collect_vec()]));
        }
        for vehicle in &request.vehicles {
            let sheet = self.build(&VehicleRequest::of_file(vehicle), |built| {
                built.readable().map(|built| built.json())
            });
            results.push(sheet??);
        }
        Ok(results)
    }

    /// Gives the files that the request reads, if these files give the wanted results.
    fn files_read(
        &self,
        files: Arc<dyn Files>,
        request: &ShareRequest,
        wanted: &[Json],
    ) -> Option<Texts> {
        let mut session = Session::new(files, self.workspace.threads);
        if session.results_for(request).ok()? != wanted {
            return None;
        }
        let sources = session.sources().iter();
        let texts = sources.filter_map(|it| Some((normalised(it.path.as_ref()?), it.text.clone())));
        Some(texts.filter(|(path, _)| !path.has_root()).collect())
    }
}

fn in_memory<'a>(texts: impl Iterator<Item = (&'a PathBuf, &'a String)>) -> Arc<MemoryFiles> {
    let files = texts.map(|(path, text)| (path.clone(), text.clone().into_bytes().into()));
    Arc::new(MemoryFiles(files.collect()))
}

/// A pack that is in use goes whole, so that its vehicles can be carried and varied. One that has
/// been copied, or only lends a file, still needs its credits.
fn packs_for(read: &Texts, rules: &[SharedRules]) -> BTreeMap<String, String> {
    fn pack_of(path: &Path) -> Option<&str> {
        path.strip_prefix(BUILT_IN).ok()?.iter().next()?.to_str()
    }
    let unread = PACKS.0.keys().filter(|path| !read.contains_key(*path));
    let unread = unread.filter(|path| has_extension(path, "rules"));
    let partial: BTreeSet<&str> = unread.filter_map(|path| pack_of(path)).collect();
    let headers = read.values().flat_map(|text| text.lines());
    let copied =
        headers.filter_map(|line| line.strip_prefix("ruleset ")?.split_whitespace().next());
    let credited: BTreeSet<&str> = (read.keys().filter_map(|path| pack_of(path)))
        .chain(rules.iter().map(|it| &*it.name))
        .chain(copied)
        .collect();
    let entry = |(path, bytes): (&PathBuf, &[u8])| {
        let pack = pack_of(path).filter(|pack| credited.contains(pack))?;
        let is_wanted = read.contains_key(path)
            || CREDIT_FILES.iter().any(|name| path.ends_with(name))
            || !partial.contains(pack) && has_extension(path, "toml");
        let name = slashed(path.strip_prefix(BUILT_IN).ok().filter(|_| is_wanted)?);
        Some((name, String::from_utf8_lossy(bytes).into_owned()))
    };
    let files = PACKS.0.iter().map(|(path, bytes)| (path, &**bytes));
    files.filter_map(entry).collect()
}
