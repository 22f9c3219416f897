//! Works out what a vehicle must name, for a house rule or a campaign to be on or off.

use super::{Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::NamedRules;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::{relative, slashed};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use crate::project::{
    LoadedVehicle, Options, RuleSelection, Switches, drop_undeclared_inputs, file_and_rule,
};
use indexmap::IndexSet;
use std::path::Path;
use std::sync::Arc;

impl Session {
    /// Gives what the vehicle's file must name, for one rule to be on or off.
    pub(super) fn switch(
        &mut self,
        request: &VehicleRequest,
        id: &str,
        on: bool,
    ) -> Outcome<NamedRules> {
        let (written, _) = self.read_request(request)?;
        let (loaded, missing) = self.load_leniently(request)?;
        let texts = |names: &[Name], is_kept: &dyn Fn(&Name) -> bool| -> Vec<String> {
            let kept = names.iter().filter(|name| is_kept(name));
            kept.map(|name| name.text.to_string()).collect()
        };
        if !on && missing.iter().any(|name| name.text == id) {
            let is_other = |name: &Name| name.text != id;
            return Ok(NamedRules {
                ruleset: None,
                house_rules: texts(&written.house_rules, &is_other),
                without: (!written.without.is_empty()).then(|| texts(&written.without, &is_other)),
            });
        }
        // An entry that leads nowhere stays until it is turned off itself.
        let is_missing = |name: &Name| missing.iter().any(|it| it.text == name.text);
        let mut named = self.flipped(loaded, id, on)?;
        named
            .house_rules
            .extend(texts(&written.house_rules, &is_missing));
        if let Some(without) = &mut named.without {
            without.extend(texts(&written.without, &is_missing));
        }
        Ok(named)
    }

    /// Gives what the vehicle's file must name, to be in this campaign or, with no path, in none.
    pub(super) fn joining(
        &mut self,
        request: &VehicleRequest,
        campaign: &Path,
    ) -> Outcome<NamedRules> {
        let (LoadedVehicle { vehicle, selection }, _) = self.load_leniently(request)?;
        let span = vehicle.span.unwrap_or_default();
        let folder = self.workspace.folder_of(span);
        let ruleset = match campaign.as_os_str().is_empty() {
            true => self
                .workspace
                .ruleset_from(&selection.ruleset.path, &folder, span)?
                .text
                .to_string(),
            false => relative(&folder, campaign),
        };
        let mut named = NamedRules {
            ruleset: Some(ruleset),
            house_rules: Vec::new(),
            without: None,
        };
        let standing = self.asked_with(&vehicle, &named, &[])?;
        let text = |name: &Name| name.text.to_string();
        let entries = vehicle.house_rules.iter().map(text);
        named.house_rules = entries
            .filter(|it| !standing.contains(rule_in(it)))
            .collect();
        let lifted = vehicle.without.iter().map(text);
        named.without = (!vehicle.without.is_empty())
            .then(|| lifted.filter(|it| standing.contains(rule_in(it))).collect());
        Ok(named)
    }

    fn switches<'a>(
        &self,
        selection: &'a RuleSelection,
        spare_files: &'a [Arc<ParsedFile>],
        id: &str,
    ) -> Switches<'a> {
        let mut switches = Switches::new(selection, spare_files);
        let is_named = |file: &&Arc<ParsedFile>| {
            let path = self.sources().path(file.id).map(slashed);
            path.is_some_and(|path| path == file_and_rule(id).0)
        };
        if let Some(file) = spare_files.iter().find(is_named) {
            switches.prefer(file);
        }
        switches
    }

    fn flipped(&mut self, loaded: LoadedVehicle, id: &str, on: bool) -> Outcome<NamedRules> {
        let (LoadedVehicle { vehicle, selection }, rule) = (loaded, rule_in(id));
        let spare_files = self.spare_files(&selection);
        let switches = self.switches(&selection, &spare_files, id);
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
        id: &str,
    ) -> Outcome<[RuleSelection; 2]> {
        let spare_files = self.spare_files(&loaded.selection);
        let switches = self.switches(&loaded.selection, &spare_files, id);
        Ok([
            switches
                .flip(rule_in(id), false, self.sources())?
                .selection(),
            switches
                .flip(rule_in(id), true, self.sources())?
                .selection(),
        ])
    }

    /// Gives a vehicle without and with one house rule, whether that is on or off now.
    pub(super) fn sides_of_rule(
        &mut self,
        request: &VehicleRequest,
        id: &str,
    ) -> Outcome<[LoadedVehicle; 2]> {
        let loaded = self.load(request)?;
        let sides = self.without_and_with(&loaded, id)?;
        let ends = [
            self.workspace.compile(&sides[0])?,
            self.workspace.compile(&sides[1])?,
        ];
        let mut rules = ends.iter();
        Ok(sides.map(|selection| {
            let mut vehicle = loaded.vehicle.clone();
            if let Some(rules) = rules.next() {
                drop_undeclared_inputs(&mut vehicle, rules, &ends);
            }
            self.workspace.carry(&mut vehicle, &selection);
            LoadedVehicle { vehicle, selection }
        }))
    }

    /// Finds the nearby files that extend the ruleset, and that the vehicle does not use.
    pub(super) fn spare_files(&mut self, selection: &RuleSelection) -> Vec<Arc<ParsedFile>> {
        let (mut files, used) = (self.workspace.nearby_rules(), selection.files());
        files.retain(|file| {
            selection.ruleset.is_extended_by(file) && used.iter().all(|own| own.id != file.id)
        });
        self.workspace.and_included(&files)
    }
}

pub fn rule_in(entry: &str) -> &str {
    let (file, rule) = file_and_rule(entry);
    rule.unwrap_or(file)
}
