//! Lists the packs, and a ruleset's inputs.

use super::{Flags, Session};
use crate::analysis::describe::{Inputs, RuleSummary};
use crate::engine::vehicle::Vehicle;
use crate::formats::text::listing::RulesetListing;
use crate::language::diagnostic::Outcome;
use crate::language::source::Span;
use crate::language::source::paths::stem;
use crate::project::{About, Switches, VEHICLE_EXTENSIONS};
use std::path::{Path, PathBuf};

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

    pub(super) fn about(&mut self, ruleset: &Path) -> Option<About> {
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

    pub(super) fn vehicles_of(&self, ruleset: &Path) -> Vec<PathBuf> {
        self.workspace
            .files_in(&ruleset.join("vehicles"), &VEHICLE_EXTENSIONS)
            .unwrap_or_default()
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
