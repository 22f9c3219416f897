//! Follows `based_on`, and reads `without`.

use super::include::too_many_links;
use super::{Options, RuleSelection, Workspace};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::limits;
use crate::language::source::paths::display;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Name};

/// The rules that decide whether `based_on` and `without` are keys, or inputs of their own.
#[derive(Clone, Copy)]
pub enum RulesInUse<'a> {
    /// They are the vehicle's own, as these flags leave them.
    Named(&'a Options),
    Selected(&'a RuleSelection),
}

impl Workspace {
    /// Takes in all that a vehicle's base gives it. Doing so again changes nothing.
    pub fn with_base(&mut self, vehicle: Vehicle, rules: RulesInUse) -> Outcome<Vehicle> {
        self.follow_bases(vehicle, rules, &mut Vec::new())
    }

    /// `trail` holds the `based_on` values that have led to this vehicle.
    fn follow_bases(
        &mut self,
        mut vehicle: Vehicle,
        rules: RulesInUse,
        trail: &mut Vec<Name>,
    ) -> Outcome<Vehicle> {
        if self.is_key("based_on", &vehicle, rules)
            && let Some(name) = vehicle.take_based_on()?
        {
            let (path, base) = self.named_vehicle(&name)?;
            trail.push(name.clone());
            let file = base.span.map(|span| span.file);
            if let Some(start) = trail.iter().position(|link| Some(link.span.file) == file) {
                let problem = self.circle_of_files("is based on", &trail[start..]);
                return Err(problem.help("Take one `based_on` out.").into());
            } else if trail.len() > limits::NESTING {
                return Err(too_many_links("bases", &name).into());
            }
            let base = self.follow_bases(base, rules, trail)?;
            self.check_same_ruleset(&vehicle, &base, &name)?;
            vehicle.inherit(name, path, base);
        }
        if self.is_key("without", &vehicle, rules) {
            vehicle.take_without()?;
        }
        Ok(vehicle)
    }

    /// Whether the vehicle writes this key, and its rules have no input of that name.
    pub fn is_key(&mut self, key: &str, vehicle: &Vehicle, rules: RulesInUse) -> bool {
        let has_input = |selection: &RuleSelection| {
            let mut files = selection.parsed_files().into_iter();
            files.any(|file| declares_input(&file.declarations, key))
        };
        vehicle.has_key(key)
            && !match rules {
                RulesInUse::Selected(selection) => has_input(selection),
                RulesInUse::Named(options) => {
                    let all_on = Options {
                        without: Vec::new(),
                        ..options.clone()
                    };
                    self.select(vehicle, &all_on).is_ok_and(|it| has_input(&it))
                }
            }
    }

    /// A variant may name another campaign, but not another game.
    fn check_same_ruleset(
        &mut self,
        vehicle: &Vehicle,
        base: &Vehicle,
        name: &Name,
    ) -> Result<(), Diagnostic> {
        let mut open = |vehicle: &Vehicle| {
            let written = vehicle.ruleset.as_ref()?;
            let (ruleset, _) = self.open(written, &self.folder_of(written.span)).ok()?;
            Some((ruleset.about.name.clone(), written.span))
        };
        let is_own = |ruleset: &Name| {
            let old = vehicle
                .base
                .as_ref()
                .and_then(|old| old.vehicle.ruleset.as_ref());
            old.is_none_or(|old| old.span != ruleset.span)
        };
        let (Some((ours, at)), Some((theirs, there))) = (open(vehicle), open(base)) else {
            return Ok(());
        };
        if ours == theirs || !vehicle.ruleset.as_ref().is_some_and(is_own) {
            return Ok(());
        }
        let file = display(&self.path_of(name));
        let problem = error!(
            Header,
            "the base `{file}` is under the ruleset `{theirs}`, and not `{ours}`"
        )
        .at(name.span)
        .label(at, "this vehicle's ruleset")
        .label(there, "the base's");
        Err(problem
            .help("Start from a vehicle of the same ruleset, or leave this one's `ruleset` out."))
    }
}

fn declares_input(declarations: &[Declaration], name: &str) -> bool {
    declarations
        .iter()
        .any(|declaration| match &declaration.kind {
            DeclarationKind::Value(value) => value.is_input && value.name.text == name,
            DeclarationKind::HouseRule(rule) => declares_input(&rule.body, name),
            _ => false,
        })
}
