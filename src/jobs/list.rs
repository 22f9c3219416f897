//! Lists what there is: the packs, a ruleset's inputs, and a folder's vehicles.

use super::{Flags, Session};
use crate::analysis::describe::{Inputs, RuleSummary};
use crate::engine::vehicle::Vehicle;
use crate::formats::text::listing::RulesetListing;
use crate::language::diagnostic::Outcome;
use crate::language::source::Span;
use crate::language::source::paths::{normalised, relative, slashed, stem};
use crate::project::{
    About, Files, Options, RulesInUse, Switches, VEHICLE_EXTENSIONS, is_built_in,
};
use serde::Serialize;
use std::path::{Path, PathBuf};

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

impl Session {
    /// Lists the packs that a bare name finds, and that can be opened.
    pub fn list_packs(&mut self) -> Vec<About> {
        let packs = self.workspace.packs(Path::new("")).into_iter();
        let about = |(name, path): (String, PathBuf)| {
            let about = self.about(&path)?;
            Some(About { name, ..about })
        };
        packs.filter_map(about).collect()
    }

    fn about(&mut self, ruleset: &Path) -> Option<About> {
        let ruleset = self.workspace.ruleset_at(ruleset, Span::default());
        Some(ruleset.ok()?.about.clone())
    }

    pub fn list_ruleset(&mut self, ruleset: &str, flags: &Flags) -> Outcome<RulesetListing> {
        let (options, name) = (self.options(flags), self.workspace.argument("", ruleset));
        let mut selection = self.workspace.whole_ruleset(&name)?;
        self.workspace.turn_on(&mut selection, &options.with)?;
        self.workspace.turn_off(&mut selection, &options.without)?;
        let (rules, sources) = (self.workspace.compile(&selection)?, self.sources());
        let house_rules = Switches::new(&selection, &[]).rules.into_values();
        let vehicles = self.vehicles_of(&selection.ruleset.path);
        Ok(RulesetListing {
            ruleset: rules.about.clone(),
            inputs: Inputs::of(rules.graph(), sources),
            house_rules: house_rules
                .map(|rule| RuleSummary::of(rule, rules.graph(), sources))
                .collect(),
            vehicles: vehicles.iter().map(|path| stem(path)).collect(),
        })
    }

    fn vehicles_of(&self, ruleset: &Path) -> Vec<PathBuf> {
        self.workspace
            .files_in(&ruleset.join("vehicles"), &VEHICLE_EXTENSIONS)
            .unwrap_or_default()
    }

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
        let mut vehicles = self.workspace.nearby(&VEHICLE_EXTENSIONS);
        vehicles.retain(|path| self.files().open(path).is_ok());
        FolderListing {
            packs,
            vehicles: self.list_vehicles(vehicles),
        }
    }

    /// A vehicle that has a mistake is listed too, so that it can be opened and mended.
    fn list_vehicles(&mut self, paths: Vec<PathBuf>) -> Vec<ListedVehicle> {
        const MOST_LISTED: usize = 500;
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
        paths.into_iter().take(MOST_LISTED).map(list).collect()
    }

    /// Gives a commented vehicle to start from.
    pub fn starter(&mut self, ruleset: &str, flags: Flags) -> Outcome<String> {
        let (options, mut blank) = (self.options(&flags), Vehicle::default());
        blank.ruleset = Some(self.workspace.argument("", ruleset));
        let loaded = self.workspace.load(blank, &options)?;
        let mut house_rules = flags.with;
        let rules = self.workspace.compile(&loaded.selection)?;
        // Naming a file turns on all of it, so with some left out the rest are named one by one.
        if !flags.without.is_empty() {
            let named = self.workspace.rehomed(&loaded, Path::new("."))?.house_rules;
            house_rules = named.iter().map(|name| name.text.to_string()).collect();
        }
        let inputs = Inputs::of(rules.graph(), self.sources());
        Ok(inputs.starter(ruleset, &house_rules, &rules.about.lifted))
    }
}
