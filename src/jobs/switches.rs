//! Lists a vehicle's house rules as switches, and flips one.

use super::{Session, VehicleRequest};
use crate::analysis::house_rules::{Switch, describe_switches};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::NamedRules;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::slashed;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use crate::project::{LoadedVehicle, Options, RuleSelection, Switches, file_and_rule};
use indexmap::IndexSet;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub struct HouseRulePanel {
    /// The vehicle's title.
    #[serde(skip)]
    pub title: Option<String>,
    /// The ruleset's name.
    name: String,
    files: Vec<String>,
    switches: Vec<Switch>,
}

impl Session {
    /// This works even while the rules do not compile, so that the rule at fault can be turned off.
    pub fn house_rules(&mut self, request: &VehicleRequest) -> Outcome<HouseRulePanel> {
        let LoadedVehicle { vehicle, selection } = self.load(request)?;
        let (spare_files, sources) = (self.spare_files(&selection), self.sources());
        let files = selection.files().into_iter().chain(&spare_files);
        Ok(HouseRulePanel {
            title: vehicle.title,
            name: selection.ruleset.about.name.clone(),
            files: files
                .filter_map(|file| sources.path(file.id).map(slashed))
                .collect(),
            switches: describe_switches(&Switches::new(&selection, &spare_files), sources),
        })
    }

    /// Gives what the vehicle's file must name, for one rule to be on or off.
    pub fn switch(
        &mut self,
        request: &VehicleRequest,
        rule: &str,
        on: bool,
    ) -> Outcome<NamedRules> {
        let LoadedVehicle { vehicle, selection } = self.load(request)?;
        let spare_files = self.spare_files(&selection);
        let switches = Switches::new(&selection, &spare_files);
        let flip = switches.flip(rule, on, self.sources())?;
        let folder = self.workspace.folder_of(vehicle.span.unwrap_or_default());
        let mut named = NamedRules {
            ruleset: None,
            house_rules: flip.entries(&vehicle, &folder),
            without: None,
        };
        let flipped = flip.selection();
        let wanted = flipped.asked_names();
        let entries: Vec<String> = wanted
            .iter()
            .map(|rule| flip.entry(rule, &folder))
            .collect();
        // A file of house rules that is named as the ruleset turns on all of them, so it must give
        // way to its base.
        if let Some(old) = vehicle.ruleset.as_ref().filter(|old| !flip.keeps(old)) {
            let base = &selection.ruleset.path;
            let base = self.workspace.ruleset_from(base, &folder, old.span)?;
            named.ruleset = Some(base.text.to_string());
        }
        if !(selection.standing.is_empty() && vehicle.base.is_none() && vehicle.without.is_empty())
        {
            // What stands, or comes from a base, is on until `without` turns it off.
            let unchosen = self.asked_with(&vehicle, &named, &[])?;
            named
                .house_rules
                .retain(|entry| !unchosen.contains(rule_in(entry)));
            let asked = self.asked_with(&vehicle, &named, &named.house_rules)?;
            let missing = wanted
                .iter()
                .zip(entries)
                .filter(|(rule, _)| !asked.contains(**rule));
            named.house_rules.extend(missing.map(|(_, entry)| entry));
            named.without = Some(
                asked
                    .into_iter()
                    .filter(|rule| !wanted.contains(&**rule))
                    .collect(),
            );
        }
        Ok(named)
    }

    /// Gives the rules that a vehicle would ask for, if it had these entries and no `without`.
    fn asked_with(
        &mut self,
        vehicle: &Vehicle,
        named: &NamedRules,
        entries: &[String],
    ) -> Outcome<IndexSet<String>> {
        let name = |text: &String| Name::new(text, vehicle.span.unwrap_or_default());
        let trial = Vehicle {
            ruleset: named.ruleset.as_ref().map(name).or(vehicle.ruleset.clone()),
            house_rules: entries.iter().map(name).collect(),
            without: Vec::new(),
            ..vehicle.clone()
        };
        let selection = self.workspace.select(&trial, &Options::default())?;
        Ok(selection
            .asked_names()
            .into_iter()
            .map(str::to_owned)
            .collect())
    }

    pub(super) fn without_and_with(
        &mut self,
        loaded: &LoadedVehicle,
        rule: &str,
    ) -> Outcome<[RuleSelection; 2]> {
        let spare_files = self.spare_files(&loaded.selection);
        let switches = Switches::new(&loaded.selection, &spare_files);
        Ok([
            switches.flip(rule, false, self.sources())?.selection(),
            switches.flip(rule, true, self.sources())?.selection(),
        ])
    }

    /// Finds the nearby files that extend the ruleset, and that the vehicle does not use.
    fn spare_files(&mut self, selection: &RuleSelection) -> Vec<Arc<ParsedFile>> {
        let (mut files, used) = (self.workspace.nearby_rules(), selection.files());
        files.retain(|file| {
            selection.ruleset.is_extended_by(file) && used.iter().all(|own| own.id != file.id)
        });
        self.workspace.and_included(&files)
    }
}

fn rule_in(entry: &str) -> &str {
    let (file, rule) = file_and_rule(entry);
    rule.unwrap_or(file)
}
