//! Makes the rules of a campaign stand.

use super::include::misplaced_in_house_file;
use super::{RuleSelection, Workspace};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Outcome, unless};
use crate::language::house::Layer;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use std::sync::Arc;

impl RuleSelection {
    /// Gives the layer that comes after all those of its standing rules.
    pub(super) fn next_layer(&self) -> Layer {
        let last = self.standing.iter().map(|(_, layer)| *layer).max();
        last.map_or(Layer::CAMPAIGN, Layer::next)
    }
}

impl Workspace {
    /// Gives a file of house rules, and those that it includes.
    pub fn house_files(
        &mut self,
        selection: &RuleSelection,
        file: &Arc<ParsedFile>,
    ) -> Outcome<Vec<Arc<ParsedFile>>> {
        let files = self.with_includes(file)?;
        let new = files[1..]
            .iter()
            .filter(|it| !selection.ruleset.holds(it.id));
        let problems = new.filter_map(|included| misplaced_in_house_file(included, file));
        unless(problems.collect(), files)
    }

    /// Makes the rules that a file's `with` names stand. With no `with`, it is no campaign, and
    /// this gives `false`.
    pub fn join_campaign(
        &mut self,
        selection: &mut RuleSelection,
        file: &Arc<ParsedFile>,
    ) -> Outcome<bool> {
        if selection
            .campaign
            .as_ref()
            .is_some_and(|own| own.id == file.id)
        {
            return Ok(true);
        }
        let (files, layer) = (self.house_files(selection, file)?, selection.next_layer());
        let standing = files.iter().flat_map(|file| file.standing_rules());
        let standing: Vec<(Name, Layer)> = standing.map(|name| (name.clone(), layer)).collect();
        if standing.is_empty() {
            return Ok(false);
        }
        selection.campaign = Some(file.clone());
        selection.standing.extend(standing);
        selection.named_files.extend(files);
        // What a campaign names may be in a file beside its own.
        if selection.has_unknown_rules() {
            let folder = self.folder_of(file.declarations[0].span);
            let beside = self.house_files_in(&folder, &selection.ruleset);
            selection.named_files.extend(beside);
        }
        Ok(true)
    }

    /// Gives `selection` what a vehicle chooses, but for its base ruleset. This lets a copy of a
    /// ruleset be tested with the original's vehicles.
    pub fn select_under(
        &mut self,
        selection: &mut RuleSelection,
        vehicle: &Vehicle,
    ) -> Outcome<()> {
        let folder = self.folder_of(vehicle.span.unwrap_or_default());
        let named = vehicle
            .ruleset
            .as_ref()
            .and_then(|name| self.open(name, &folder).ok());
        if let Some((_, Some(file))) = named
            && selection.ruleset.is_extended_by(&file)
        {
            self.join_campaign(selection, &file)?;
        }
        self.choose_rules(selection, vehicle, &[])
    }
}
