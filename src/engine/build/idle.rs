//! Warns of what a vehicle says to no effect.

use super::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, has_errors, warning};
use crate::language::graph::{HouseRule, ItemId, Value};
use crate::language::syntax::tree::Name;
use itertools::Itertools;

impl Build<'_> {
    /// Warns of an input that is set to no effect, or whose setting leaves a house rule with none.
    pub(super) fn idle_input(
        &self,
        vehicle: &Vehicle,
        place: Place,
        value: Value,
    ) -> Option<Diagnostic> {
        let graph = self.graph;
        let given = self.evaluator.given_at(place)?;
        if value == Value::Absent {
            let path = self.evaluator.path(place);
            let when = self.evaluator.when_span(place.def);
            let problem = warning!(
                UnusedInput,
                "`{path}` does not apply to this vehicle, so it is ignored"
            )
            .at(given)
            .label(when, "it applies only when this holds");
            let is_inherited =
                vehicle.base.is_some() && vehicle.span.is_some_and(|own| own.file != given.file);
            return Some(
                problem.help(if is_inherited && place.item == ItemId::VEHICLE {
                    format!("To leave out what the base gives, write `{path} = \"--\"`.")
                } else {
                    "Delete it, or change the vehicle so that it applies.".to_owned()
                }),
            );
        }
        let default = &graph[graph.written(place.def)];
        let rule = default
            .written_by
            .filter(|_| default.written_by != default.declared_by)?;
        // A vehicle that lists this rule, or a later one, and gives its roll has recorded it.
        let is_listed = |rule: &HouseRule| {
            let mut names = vehicle.rule_choices().flat_map(|choices| choices.with);
            names.any(|name| name.text.rsplit(':').next() == Some(&rule.name))
        };
        let is_recorded = default.rolls && graph.house_rules[rule..].iter().any(is_listed);
        if is_recorded || graph.house_rules[rule].layer.is_standing() {
            return None;
        }
        let (rule, path) = (&graph.house_rules[rule].name, self.evaluator.path(place));
        let formula = default.formula.map(|formula| graph.span(formula));
        let problem = warning!(
            UnusedDefault,
            "the house rule `{rule}` changes the default of `{path}`, but the vehicle sets its own"
        )
        .label(given, "this wins")
        .label(formula, "this is not used");
        Some(problem.help("Leave the vehicle's value out to get the house rule's value."))
    }

    /// Warns of a seed with no dice to throw, and of a waiver with nothing to excuse.
    pub(super) fn idle_keys(&self, vehicle: &Vehicle) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let is_rolled = vehicle.seed.is_some() && self.graph.has_dice();
        if vehicle.seed.is_some()
            && !is_rolled
            && let Some(span) = vehicle.seed_span
        {
            let warning = warning!(
                UnusedInput,
                "these rules roll no dice, so the seed is ignored"
            );
            warnings.push(warning.at(span).help("Leave it out."));
        }
        // Another seed may need the waiver, and so may a check that could not be worked out.
        if is_rolled || has_errors(&self.problems) {
            return warnings;
        }
        let own = vehicle.waive.iter().filter(|name| !vehicle.inherits(name));
        for Name { text: name, span } in own.unique_by(|name| &name.text) {
            if self.findings.iter().all(|finding| finding.name != *name) {
                let warning = warning!(
                    BadWaiver,
                    "`{name}` is waived, but the vehicle does not break it"
                );
                let help = "Take it out of `waive`, or it will excuse a later change too.";
                warnings.push(warning.at(*span).help(help));
            }
        }
        warnings
    }
}
