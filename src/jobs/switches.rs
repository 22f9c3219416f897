//! Lists a vehicle's house rules as switches, and flips one.

use super::{Session, VehicleRequest};
use crate::analysis::house_rules::{Switch, describe_switches};
use crate::formats::document::NamedRules;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::slashed;
use crate::language::syntax::ParsedFile;
use crate::project::{LoadedVehicle, RuleSelection, Switches};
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
        };
        // A file of house rules that is named as the ruleset turns on all of them, so it must give
        // way to its base.
        if let Some(old) = vehicle.ruleset.filter(|old| !flip.keeps(old)) {
            let base = &selection.ruleset.path;
            let base = self.workspace.ruleset_from(base, &folder, old.span)?;
            named.ruleset = Some(base.text.to_string());
        }
        Ok(named)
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
        files
    }
}
