//! Lists the rules that a folder's group may be playing by.

use super::{Session, VehicleRequest};
use crate::language::diagnostic::{Outcome, unless};
use crate::language::source::paths::relative;
use crate::language::syntax::tree::Name;
use crate::project::{Files, ParsedRuleset, starts_ruleset};
use indexmap::IndexMap;
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
pub struct RulesChoice {
    /// How a vehicle at the top of the folder names it.
    pub ruleset: String,
    /// The name and the title of the ruleset beneath it.
    pub name: String,
    pub title: String,
    pub is_campaign: bool,
    /// Whether it is safe to share without being asked for. Of two campaigns, either may be secret.
    pub is_usual: bool,
}

impl Session {
    /// Lists the folder's campaigns, its own rulesets, and any other rules that its vehicles name.
    pub fn rules_choices(&mut self) -> Vec<RulesChoice> {
        let mut choices = IndexMap::new();
        for file in self.workspace.nearby_rules() {
            let is_campaign = file.is_campaign();
            let Ok(ruleset) = self.workspace.ruleset_of(&file) else {
                continue;
            };
            let name = if is_campaign {
                self.path_from_top(&self.workspace.path_of_file(file.id))
            } else if starts_ruleset(&file) {
                self.name_from_top(&ruleset.path)
            } else {
                continue;
            };
            choices.insert(name.clone(), RulesChoice::new(name, &ruleset, is_campaign));
        }
        for path in self.folder_vehicles() {
            let read = self.read_request(&VehicleRequest::of_file(&path));
            let named = read.ok().and_then(|(vehicle, _)| vehicle.ruleset);
            if let Some(choice) = named.and_then(|name| self.rules_named(&name).ok()) {
                choices.entry(choice.ruleset.clone()).or_insert(choice);
            }
        }
        let mut choices = Vec::from_iter(choices.into_values());
        choices.sort_by_key(|choice| !choice.is_campaign);
        let campaigns = choices.iter().filter(|choice| choice.is_campaign);
        let campaigns = Vec::from_iter(campaigns.map(|choice| choice.name.clone()));
        let has_none = campaigns.is_empty() && self.check_campaign_files().is_ok();
        for choice in &mut choices {
            let rivals = campaigns.iter().filter(|name| **name == choice.name);
            choice.is_usual = has_none || choice.is_campaign && rivals.count() == 1;
        }
        choices
    }

    /// Gives the mistakes of any file that may be a campaign but can't be read as one. To pass
    /// over it would put the bare rules in its place.
    pub(super) fn check_campaign_files(&mut self) -> Outcome<()> {
        for path in self.workspace.nearby(&["rules"]) {
            let file = self.workspace.parse(&path, None)?;
            if !starts_ruleset(&file) {
                unless(file.problems.clone(), ())?;
            }
            if file.is_campaign() {
                self.workspace.ruleset_of(&file)?;
            }
        }
        Ok(())
    }

    /// Describes the rules that a vehicle's `ruleset` names, without saying if they are a campaign.
    pub(super) fn rules_named(&mut self, name: &Name) -> Outcome<RulesChoice> {
        let folder = self.workspace.folder_of(name.span);
        let (ruleset, house_file) = self.workspace.open(name, &folder)?;
        let name = match house_file {
            Some(file) => self.path_from_top(&self.workspace.path_of_file(file.id)),
            None => self.name_from_top(&ruleset.path),
        };
        Ok(RulesChoice::new(name, &ruleset, false))
    }

    fn path_from_top(&self, file: &Path) -> String {
        let [top, file] = [Path::new(""), file].map(|path| self.files().identity(path));
        relative(&top, &file)
    }
}

impl RulesChoice {
    fn new(ruleset: String, beneath: &ParsedRuleset, is_campaign: bool) -> RulesChoice {
        let about = beneath.about.clone();
        RulesChoice {
            ruleset,
            title: about.title.unwrap_or_else(|| about.name.clone()),
            name: about.name,
            is_campaign,
            is_usual: false,
        }
    }
}
