//! Starts a vehicle from another, as `based_on` does.

use super::{Entry, Vehicle};
use crate::language::diagnostic::Diagnostic;
use crate::language::syntax::tree::Name;
use rustc_hash::FxHashSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug)]
pub struct Base {
    pub name: Name,
    pub path: PathBuf,
    /// It has all that it takes from its own base, but does not keep that base.
    pub vehicle: Vehicle,
}

/// The house rules that one file turns on and off.
#[derive(Clone, Debug, Default)]
pub struct RuleChoices {
    pub with: Vec<Name>,
    pub without: Vec<Name>,
}

impl Vehicle {
    /// Takes everything from the base but its title. Each value keeps the span of its own file.
    pub fn inherit(&mut self, name: Name, path: PathBuf, mut base: Vehicle) {
        self.disinherit();
        base.base = None;
        let own: FxHashSet<&str> = self.inputs.iter().map(|(key, _)| &*key.text).collect();
        let mut inputs = base.inputs.clone();
        inputs.retain(|(key, _)| !own.contains(&*key.text));
        self.inputs.splice(..0, inputs);
        self.ruleset = self.ruleset.take().or_else(|| base.ruleset.clone());
        self.seed = self.seed.or(base.seed);
        self.waive.splice(..0, base.waive.iter().cloned());
        self.warnings.extend(base.warnings.iter().cloned());
        self.inherited_rules = base.rule_choices().collect();
        self.base = Some(Arc::new(Base {
            name,
            path,
            vehicle: base,
        }));
    }

    /// Gives back what came from the base, for `--set based_on=…` to put another in its place.
    fn disinherit(&mut self) {
        let Some(base) = self.base.take() else { return };
        let span_of = |name: &Name| name.span;
        let keys = base.vehicle.inputs.iter().map(|(key, _)| key);
        let names = keys.chain(&base.vehicle.waive).chain(&base.vehicle.ruleset);
        let inherited: FxHashSet<_> = names.map(span_of).collect();
        self.inputs
            .retain(|(key, _)| !inherited.contains(&key.span));
        self.waive.retain(|name| !inherited.contains(&name.span));
        self.ruleset.take_if(|name| inherited.contains(&name.span));
        self.seed = self.seed.filter(|_| self.seed_span.is_some());
    }

    /// Lists the choices of each base, the first one's first, and then its own.
    pub fn rule_choices(&self) -> impl Iterator<Item = RuleChoices> {
        let own = RuleChoices {
            with: self.house_rules.clone(),
            without: self.without.clone(),
        };
        self.inherited_rules.iter().cloned().chain([own])
    }

    pub fn turns_rules_off(&self) -> bool {
        let mut inherited = self.inherited_rules.iter();
        !self.without.is_empty() || inherited.any(|choices| !choices.without.is_empty())
    }

    /// Whether a key or a waiver is written in a base, where this vehicle can't take it out.
    pub fn inherits(&self, name: &Name) -> bool {
        self.base.as_ref().is_some_and(|base| {
            let keys = base.vehicle.inputs.iter().map(|(key, _)| key);
            keys.chain(&base.vehicle.waive)
                .any(|own| own.span == name.span)
        })
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.inputs.iter().any(|(own, _)| own.text == key)
    }

    fn take_key(&mut self, key: &str) -> Option<(Name, Entry)> {
        self.inputs
            .extract_if(.., |(own, _)| own.text == key)
            .last()
    }

    /// Takes `based_on` out of the inputs, once the rules are known to have none of that name.
    pub fn take_based_on(&mut self) -> Result<Option<Name>, Diagnostic> {
        let written = self
            .take_key("based_on")
            .filter(|(_, entry)| !entry.is_left_out());
        let path = written.map(|(key, entry)| entry.text(&key, "\"./trader.toml\""));
        path.transpose()
    }

    /// Does the same for `without`.
    pub fn take_without(&mut self) -> Result<(), Diagnostic> {
        if let Some((key, entry)) = self.take_key("without").filter(|(_, it)| !it.is_left_out()) {
            self.without = entry.names(&key, "[\"errata\"]")?;
        }
        Ok(())
    }

    /// Leaves out all that its base gives already. The paths of both must start from one folder.
    pub fn drop_inherited(&mut self, base: &Vehicle) {
        let written = |(key, entry): &(Name, Entry)| (key.text.clone(), entry.to_toml());
        let inherited: FxHashSet<_> = base.inputs.iter().map(written).collect();
        self.inputs
            .retain(|input| !inherited.contains(&written(input)));
        self.waive
            .retain(|name| base.waive.iter().all(|own| own.text != name.text));
        self.seed = self.seed.filter(|&seed| Some(seed) != base.seed);
    }
}
