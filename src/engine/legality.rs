//! Defines what makes a vehicle legal. A build and a search both go by this.
//!
//! A vehicle is legal if every check that binds it is known to be false, it gives every input that
//! a formula needs, and each of its inputs is in its domain. Any other failure only hides the
//! values that depend on it.

use super::eval::{Evaluator, Failure};
use super::vehicle::Design;
use crate::language::graph::{Check, DefId, Domain, Graph, Role, Value};
use crate::language::syntax::tree::FindingKind;
use ecow::EcoString;

/// The verdict on one vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legality {
    Legal,
    /// It is legal only because the GM waives a violation.
    Waived,
    /// It breaks no rule, but some of its figures can't be worked out.
    LegalWithFailures,
    /// An `error` check says that it makes no sense as written.
    Nonsense,
    /// It raises a violation that is not waived.
    Broken,
    /// It is not known to break a rule, but it can't be fully checked.
    Unfinished,
}

pub fn is_waived(check: &Check, design: &Design) -> bool {
    check.kind == FindingKind::Violation && design.waived.contains(&check.name)
}

/// Whether a check must be false for the vehicle to be legal.
pub fn binds(kind: FindingKind, is_waived: bool) -> bool {
    kind <= FindingKind::Violation && !is_waived
}

/// Whether a failure makes the vehicle illegal, in whichever value it shows.
pub fn bars_design(evaluator: &mut Evaluator, value: Value) -> bool {
    let Some(failure) = evaluator.failure(value) else {
        return false;
    };
    if failure.cause.is_missing_input() {
        return lacks_needed_input(failure);
    }
    let place = failure.place;
    let is_bad_input = failure.node.is_none() && evaluator.graph[place.def].role == Role::Input;
    // An input that leaves its domain only in a what-if is no fault of the vehicle's.
    is_bad_input && evaluator.value(place).is_failure()
}

fn lacks_needed_input(failure: &Failure) -> bool {
    failure.cause.is_missing_input() && failure.is_needed
}

/// What legality asks of one definition, for each item of its part. These spare a search from
/// working out a whole sheet.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub def: DefId,
    pub demand: Demand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// The condition of the check of this name is false.
    Unbroken(EcoString),
    /// The input is within its bounds, its section or the list that it links to.
    InDomain,
    /// The value needs no input that the vehicle leaves out.
    Supplied,
}

impl Requirement {
    /// Lists every requirement on a vehicle, with the checks first.
    pub fn all(graph: &Graph, design: &Design) -> Vec<Requirement> {
        let (mut requirements, mut values) = (Vec::new(), Vec::new());
        let mut require = |def, demand| requirements.push(Requirement { def, demand });
        for part in &graph.parts {
            for check in &part.checks {
                if binds(check.kind, is_waived(check, design)) {
                    require(check.condition, Demand::Unbroken(check.name.clone()));
                } else {
                    values.push(check.condition);
                }
            }
            values.extend(part.values.values());
        }
        for def in values {
            if graph[def].role == Role::Input && !matches!(graph[def].domain, Domain::Any) {
                require(def, Demand::InDomain);
            } else {
                require(def, Demand::Supplied);
            }
        }
        requirements
    }

    /// Whether this value of the definition is a failure that leaves the requirement unmet.
    pub fn fails(&self, evaluator: &Evaluator, value: Value) -> bool {
        evaluator
            .failure(value)
            .is_some_and(|failure| match self.demand {
                Demand::Unbroken(_) => true,
                // The tape can't tell causes apart, so even a default that fails counts here.
                Demand::InDomain if !failure.cause.is_missing_input() => true,
                // A missing input counts against the formula that reads it, so that the order of
                // the requirements never matters.
                _ => lacks_needed_input(failure) && failure.place.def != self.def,
            })
    }
}
