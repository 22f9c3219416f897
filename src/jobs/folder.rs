//! Lists and compares what a folder holds.

use super::{BuiltVehicle, Session, VehicleRequest};
use crate::analysis::columns::ColumnChoice;
use crate::analysis::comparison::{ComparedVehicle, Comparison};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, PlacedProblem, Problem};
use crate::language::source::paths::{has_extension, normalised, relative, slashed};
use crate::language::source::{FileId, Span};
use crate::language::syntax::tree::Name;
use crate::project::{
    Files, LoadedVehicle, Options, RulesInUse, VEHICLE_EXTENSIONS, is_built_in, written_from,
};
use serde::Serialize;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub struct FolderListing {
    packs: Vec<ListedRuleset>,
    vehicles: Vec<ListedVehicle>,
}

#[derive(Serialize)]
struct ListedRuleset {
    /// How a vehicle at the top of the folder would name it.
    ruleset: String,
    name: String,
    title: Option<String>,
    built_in: bool,
    examples: Vec<ListedVehicle>,
}

#[derive(Serialize)]
struct ListedVehicle {
    file: String,
    title: String,
    ruleset: String,
}

#[derive(Default, Serialize)]
pub struct ListedRules {
    file: String,
    /// How a vehicle at the top of the folder would name the ruleset that it is for.
    ruleset: Option<String>,
    /// Whether it is a file of house rules.
    extends: bool,
    /// The house rules that stand, if it is a campaign.
    standing: Vec<String>,
    /// What keeps it from being read.
    mistake: Option<PlacedProblem>,
}

#[derive(Serialize)]
pub struct FolderComparison {
    #[serde(flatten)]
    comparison: Comparison,
    /// The file of each vehicle, in order of their numbers.
    files: Vec<String>,
}

#[derive(Serialize)]
pub struct DesignChoice {
    /// How the carrier names it.
    value: String,
    title: String,
    built_in: bool,
}

/// A vehicle to try some rules on.
pub enum TrialVehicle {
    File(PathBuf),
    /// The text of one that is in no file, and belongs at the top of the folder.
    Scratch(String),
}

impl Session {
    /// Lists the rulesets and vehicles near the current folder, and the packs.
    pub fn list_folder(&mut self) -> FolderListing {
        let mut packs = Vec::new();
        for file in self.workspace.nearby_rules() {
            let Some(header) = file.header().filter(|header| !header.extends) else {
                continue;
            };
            let path = match self.workspace.ruleset_of(&file) {
                Ok(ruleset) => normalised(&ruleset.path),
                Err(_) => normalised(&self.workspace.path_of_file(file.id)),
            };
            // Those in `rulesets` are listed below, by the bare names that find them.
            if path.parent() != Some(Path::new("rulesets")) {
                packs.push(ListedRuleset {
                    ruleset: relative(Path::new(""), &path),
                    name: header.name.text.to_string(),
                    title: header.title.as_ref().map(|title| title.text.to_string()),
                    built_in: false,
                    examples: Vec::new(),
                });
            }
        }
        for (name, path) in self.workspace.packs(Path::new("")) {
            let title = self.about(&path).and_then(|about| about.title);
            let (built_in, mut examples) = (is_built_in(&path), Vec::new());
            if built_in {
                examples = self.list_vehicles(self.vehicles_of(&path));
            }
            packs.push(ListedRuleset {
                ruleset: name.clone(),
                name,
                title,
                built_in,
                examples,
            });
        }
        FolderListing {
            packs,
            vehicles: self.list_vehicles(self.folder_vehicles()),
        }
    }

    /// A vehicle that has a mistake is listed too, so that it can be opened and mended.
    fn list_vehicles(&mut self, paths: Vec<PathBuf>) -> Vec<ListedVehicle> {
        let list = |path: PathBuf| {
            let vehicle = self.workspace.vehicle(&path, None).unwrap_or_default();
            let (file, options) = (slashed(&path), Options::default());
            let based = self
                .workspace
                .with_base(vehicle.clone(), RulesInUse::Named(&options));
            let vehicle = based.unwrap_or(vehicle);
            let ruleset = vehicle
                .ruleset
                .map_or_else(|| "has a mistake".to_owned(), |name| name.text.to_string());
            ListedVehicle {
                title: vehicle.title.unwrap_or_else(|| file.clone()),
                ruleset,
                file,
            }
        };
        paths.into_iter().map(list).collect()
    }

    pub(super) fn folder_vehicles(&self) -> Vec<PathBuf> {
        let all = self.workspace.nearby(&VEHICLE_EXTENSIONS).into_iter();
        let readable = all.filter(|path| self.files().open(path).is_ok());
        readable.take(MOST_LISTED).collect()
    }

    /// Names a ruleset as a vehicle at the top of the folder would.
    pub(super) fn name_from_top(&mut self, ruleset: &Path) -> String {
        let (top, span) = (Path::new(""), self.workspace.argument("", "").span);
        let name = self.workspace.ruleset_from(ruleset, top, span);
        name.map_or_else(|_| relative(top, ruleset), |name| name.text.to_string())
    }

    /// Lists every file of rules near the current folder, however broken it is.
    pub fn list_rules(&mut self) -> Vec<ListedRules> {
        let mut paths = self.workspace.nearby(&["rules"]);
        paths.truncate(MOST_LISTED);
        paths.sort();
        let list = |path: PathBuf| {
            let mut listed = ListedRules {
                file: slashed(&path),
                ..ListedRules::default()
            };
            let problems = self.describe_rules(&path, &mut listed).err();
            let mistake = problems.into_iter().flatten().find(Diagnostic::is_error);
            listed.mistake = mistake.map(|it| PlacedProblem::new(&it, self.sources()));
            listed
        };
        paths.into_iter().map(list).collect()
    }

    fn describe_rules(&mut self, path: &Path, listed: &mut ListedRules) -> Outcome<()> {
        let file = self.workspace.parse(path, None)?;
        listed.extends = file.extends().is_some();
        let standing = file.standing_rules().filter(|_| listed.extends);
        listed.standing = standing.map(|name| name.text.to_string()).collect();
        let mut problems = file.problems.clone();
        match self.workspace.ruleset_of(&file) {
            Ok(ruleset) => listed.ruleset = Some(self.name_from_top(&ruleset.path)),
            Err(found) => problems.extend(found.into_iter().filter(|it| points_into(it, file.id))),
        }
        problems.is_empty().then_some(()).ok_or(problems)
    }

    pub fn compare_folder(&mut self) -> FolderComparison {
        let (paths, mut choice) = (self.folder_vehicles(), ColumnChoice::default());
        let compare = |(path, number): (&PathBuf, usize)| {
            let read = |built: &mut BuiltVehicle| ComparedVehicle::of(built, number, &mut choice);
            let compared = self.build(&VehicleRequest::of_file(path), read);
            compared.unwrap_or_else(|problems| self.unbuilt(path, &problems, number))
        };
        let vehicles = paths.iter().zip(1..).map(compare).collect();
        FolderComparison {
            comparison: Comparison::of(vehicles, &choice),
            files: paths.iter().map(|path| slashed(path)).collect(),
        }
    }

    pub(super) fn unbuilt(
        &mut self,
        path: &Path,
        problems: &[Diagnostic],
        number: usize,
    ) -> ComparedVehicle {
        let title = self.workspace.vehicle(path, None).unwrap_or_default().title;
        let errors = Problem::errors(problems, self.sources());
        ComparedVehicle::unbuilt(
            Some(&title.unwrap_or_else(|| slashed(path))),
            &errors,
            number,
        )
    }

    /// Lists the vehicles that one at `carrier` could carry as designs of this ruleset.
    pub fn list_designs(&mut self, carrier: &Path, ruleset: &str) -> Vec<DesignChoice> {
        let (folder, mut paths) = (carrier.parent().unwrap_or(carrier), self.folder_vehicles());
        let pack = self.workspace.packs(folder).remove(ruleset);
        paths.extend(
            pack.iter()
                .filter(|it| is_built_in(it))
                .flat_map(|it| self.vehicles_of(it)),
        );
        paths.retain(|path| normalised(path) != normalised(carrier));
        let choice = |path: PathBuf| {
            let (vehicle, options) = self.read_request(&VehicleRequest::of_file(&path)).ok()?;
            let selection = self.workspace.select(&vehicle, &options).ok()?;
            (selection.ruleset.about.name == ruleset).then(|| DesignChoice {
                value: written_from(folder, &path),
                title: vehicle.title.unwrap_or_default(),
                built_in: is_built_in(&path),
            })
        };
        paths.into_iter().filter_map(choice).collect()
    }

    /// Finds a vehicle of the folder's that uses a file of rules, or at least its ruleset.
    pub fn trial_vehicle(&mut self, file: &Path) -> TrialVehicle {
        let parsed = self.workspace.parse(file, None).ok();
        let ruleset = parsed
            .as_ref()
            .and_then(|it| self.workspace.ruleset_of(it).ok());
        let is_campaign = parsed.as_ref().is_some_and(|file| file.is_campaign());
        let (id, mut fallback) = (parsed.map(|file| file.id), None);
        for path in self
            .folder_vehicles()
            .into_iter()
            .filter(|it| has_extension(it, "toml"))
        {
            let is_user = match self.load(&VehicleRequest::of_file(&path)) {
                Ok(LoadedVehicle { selection, .. }) => {
                    let identity = selection.ruleset.identity();
                    if !is_campaign && ruleset.as_ref().is_some_and(|it| it.identity() == identity)
                    {
                        fallback.get_or_insert(path.clone());
                    }
                    selection.files().iter().any(|own| Some(own.id) == id)
                }
                Err(problems) => problems
                    .iter()
                    .any(|it| id.is_some_and(|id| points_into(it, id))),
            };
            if is_user {
                return TrialVehicle::File(path);
            }
        }
        let name = match ruleset.filter(|_| !is_campaign) {
            Some(ruleset) => self.name_from_top(&ruleset.path),
            None => relative(Path::new(""), file),
        };
        fallback.map_or_else(
            || TrialVehicle::Scratch(self.scratch_vehicle(&name)),
            TrialVehicle::File,
        )
    }

    /// Gives a vehicle under just this ruleset or campaign. It has the inputs of one that uses no
    /// house rules, if there is one.
    pub fn scratch_vehicle(&mut self, ruleset: &str) -> String {
        let (name, top) = (self.workspace.argument("", ruleset), Path::new(""));
        let mut model = Vehicle::default();
        if let Ok((ruleset, _)) = self.workspace.open(&name, top) {
            let paths = [self.folder_vehicles(), self.vehicles_of(&ruleset.path)].concat();
            let plain = |path: &PathBuf| {
                let LoadedVehicle { vehicle, selection } =
                    self.load(&VehicleRequest::of_file(path)).ok()?;
                let is_plain = selection.wanted.is_empty() && selection.campaign.is_none();
                (is_plain && selection.ruleset.identity() == ruleset.identity()).then_some(vehicle)
            };
            model = paths.iter().find_map(plain).unwrap_or_default();
        }
        let trial = Vehicle {
            title: Some("Trial vehicle".to_owned()),
            ruleset: Some(Name::new(ruleset, Span::default())),
            base: None,
            without: Vec::new(),
            ..model
        };
        self.workspace.as_saved(&trial, top).to_toml()
    }
}

fn points_into(problem: &Diagnostic, file: FileId) -> bool {
    problem.spans().any(|span| span.file == file)
}
