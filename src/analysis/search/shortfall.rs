//! Measures how far a design is from being kept, so that a change can be seen to help before it
//! is enough.

use super::verdict::DesignEvaluator;
use crate::engine::eval::{Cause, Evaluator, Place};
use crate::engine::legality::{Demand, Requirement};
use crate::language::graph::{Node, NodeId, Role, Value};
use crate::language::quantity::arithmetic::less;

/// A condition is followed through this many named values, and no further.
const DEEPEST: usize = 6;
/// The distance of a condition that holds no comparison, and of one that can't be worked out.
const OPAQUE: f64 = 1.0;
const FAILED: f64 = 30.0;

/// One rule that one item breaks, or one condition that the design does not meet.
#[derive(Clone, Copy, Debug)]
pub struct Breach {
    pub place: Place,
    /// A hash of which way each of its comparisons falls. Between two designs that break a rule on
    /// different sides, there may be one that keeps it.
    pub sides: u64,
    /// This is more than 1, and grows with the logarithm of what each comparison misses by.
    pub distance: f64,
}

pub fn total_distance(breaches: &[Breach]) -> f64 {
    breaches.iter().map(|breach| breach.distance).sum()
}

impl DesignEvaluator<'_> {
    /// Lists all that stands in the way of the loaded design, among these requirements and the
    /// conditions. Missing inputs are looked for only once nothing else does.
    pub fn breaches(&mut self, requirements: &[Requirement]) -> Vec<Breach> {
        let mut all = Vec::new();
        for condition in &self.space.conditions {
            let place = Place::of_vehicle(condition.def);
            if self.evaluator.value(place) != Value::YesNo(true) {
                all.push(breach(&mut self.evaluator, place, true));
            }
        }
        for is_about_inputs in [false, true] {
            let these = requirements
                .iter()
                .filter(|it| (it.demand == Demand::Supplied) == is_about_inputs);
            for requirement in these {
                for at in 0..self.items_of(requirement).len() {
                    let item = self.items_of(requirement)[at];
                    if self.breach_by(requirement, item) != Value::YesNo(false) {
                        all.push(breach(
                            &mut self.evaluator,
                            Place::new(item, requirement.def),
                            false,
                        ));
                    }
                }
            }
            if !all.is_empty() {
                break;
            }
        }
        all
    }
}

fn breach(evaluator: &mut Evaluator, place: Place, wanted: bool) -> Breach {
    let value = evaluator.value(place);
    let mut meter = Meter {
        evaluator,
        sides: 0,
    };
    let distance = match meter.evaluator.cause(value) {
        None => meter.value(place, wanted, 0),
        Some(Cause::OutOfBounds(x, bounds)) => {
            let (x, missed) = (
                *x,
                bounds
                    .iter()
                    .find(|(it, edge)| !it.holds(*x, *edge))
                    .copied(),
            );
            missed.map_or(OPAQUE, |(_, edge)| meter.between(x, edge))
        }
        Some(_) => FAILED,
    };
    Breach {
        place,
        sides: meter.sides,
        distance: 1.0 + distance,
    }
}

struct Meter<'e, 'p> {
    evaluator: &'e mut Evaluator<'p>,
    sides: u64,
}

impl Meter<'_, '_> {
    fn between(&mut self, a: f64, b: f64) -> f64 {
        let side = 1 + u64::from(less(a, b)) + 2 * u64::from(less(b, a));
        self.sides = self.sides.wrapping_mul(5).wrapping_add(side);
        // Even a comparison that fails by nothing has not been met.
        1e-6 + libm::log1p((a - b).abs().min(f64::MAX))
    }

    /// How far a yes/no that is not as wanted is from being so.
    fn value(&mut self, place: Place, wanted: bool, depth: usize) -> f64 {
        let definition = &self.evaluator.graph[place.def];
        match definition.formula {
            Some(formula)
                if depth < DEEPEST
                    && definition.role != Role::Input
                    && definition.item_changes.is_empty() =>
            {
                self.piece(place, formula, wanted, depth + 1)
            }
            _ => OPAQUE,
        }
    }

    fn piece(&mut self, place: Place, node: NodeId, wanted: bool, depth: usize) -> f64 {
        let graph = self.evaluator.graph;
        match graph[node] {
            _ if self.evaluator.value_of_piece(place, node) == Value::YesNo(wanted) => 0.0,
            Node::Compare(_, a, b) => {
                match [a, b].map(|it| self.evaluator.value_of_piece(place, it)) {
                    [Value::Number(a), Value::Number(b)] => self.between(a, b),
                    _ => FAILED,
                }
            }
            Node::Not(inner) => self.piece(place, inner, !wanted, depth),
            Node::And(ref all) | Node::Or(ref all) => {
                let needs_all = matches!(graph[node], Node::And(_)) == wanted;
                let each = all.iter().map(|&it| self.piece(place, it, wanted, depth));
                if needs_all {
                    each.sum()
                } else {
                    each.fold(f64::INFINITY, f64::min).min(FAILED)
                }
            }
            Node::If(ref branches, otherwise) => {
                let is_taken = |&&(test, _): &&(NodeId, NodeId)| {
                    self.evaluator.value_of_piece(place, test) == Value::YesNo(true)
                };
                let taken = branches.iter().find(is_taken).map_or(otherwise, |it| it.1);
                self.piece(place, taken, wanted, depth)
            }
            Node::Read(def) => self.value(self.evaluator.nearest(place.item, def), wanted, depth),
            _ => OPAQUE,
        }
    }
}
