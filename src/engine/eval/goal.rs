//! Finds the `least` or `greatest` value at which a condition holds, by bisection.

use super::{Cause, Evaluator};
use crate::language::graph::{Node, NodeId, Value};
use crate::language::quantity::digits::{SIGNIFICANT, to_significant};

/// The search stops well inside the tolerance of the comparisons that steer it.
const NARROW: f64 = 1e-13;
/// An edge that is this near 0, relative to the width of the range, counts as 0.
const NEAR_ZERO: f64 = 1e-24;

pub struct Bisection {
    /// The end at which the condition fails. At first it is the best possible answer.
    fails: f64,
    holds: f64,
    ends_tried: u8,
    trying: f64,
    width: f64,
}

impl Evaluator<'_> {
    /// Takes the two ends off the stack, and puts the first value to try in the goal's local.
    pub(super) fn start_goal(&mut self, node: NodeId, base: usize) -> Result<(), Value> {
        let Node::Goal {
            greatest, local, ..
        } = self.graph[node]
        else {
            return Ok(());
        };
        let (low, high) = match (self.pop(), self.pop()) {
            (Value::Number(to), Value::Number(from)) => (from.min(to), from.max(to)),
            (failure, Value::Number(_)) | (_, failure) => return Err(failure),
        };
        let (best, other) = if greatest { (high, low) } else { (low, high) };
        self.bisections.push(Bisection {
            fails: best,
            holds: other,
            ends_tried: 0,
            trying: best,
            width: high / 2.0 - low / 2.0,
        });
        self.stack[base + local as usize] = Value::Number(best);
        Ok(())
    }

    /// Pops the condition's verdict, and gives the answer or else sets the next value to try.
    pub(super) fn step_goal(&mut self, node: NodeId, base: usize) -> Option<Value> {
        let Node::Goal { local, .. } = self.graph[node] else {
            return None;
        };
        let (verdict, mut search) = (self.pop(), self.bisections.pop()?);
        let Value::YesNo(holds) = verdict else {
            return Some(verdict);
        };
        match (search.ends_tried, holds) {
            (0, true) => return Some(Value::Number(search.trying)),
            (1, false) => {
                let (a, b) = (search.fails, search.holds);
                return Some(self.fail(node, Cause::NoGoal(a.min(b), a.max(b))));
            }
            (_, true) => search.holds = search.trying,
            (_, false) => search.fails = search.trying,
        }
        search.ends_tried = 2.min(search.ends_tried + 1);
        let is_whole = self.is_whole(node);
        let middle = search.fails / 2.0 + search.holds / 2.0;
        let gap = (search.fails - search.holds).abs();
        search.trying = match search.ends_tried {
            1 => search.holds,
            _ if is_whole && (middle.floor() == search.fails || middle.floor() == search.holds) => {
                return Some(Value::Number(search.holds));
            }
            _ if is_whole => middle.floor(),
            _ if gap <= NARROW * middle.abs() => {
                return Some(Value::Number(shortest(middle, search.width)));
            }
            _ if gap <= NEAR_ZERO * search.width.min(1.0) => return Some(Value::Number(0.0)),
            _ => middle,
        };
        self.stack[base + local as usize] = Value::Number(search.trying);
        self.bisections.push(search);
        None
    }
}

/// The shortest decimal at an edge. The tolerance moves the edge by 1e-10 of the things compared,
/// which may be far larger than the answer, so a much shorter decimal is allowed to be further off.
fn shortest(edge: f64, width: f64) -> f64 {
    if edge.abs() <= (1e-9 * width).min(1e-6) {
        return 0.0;
    }
    let allowed = |digits: usize| libm::exp10(-3.0 - digits as f64).clamp(1e-9, 1e-6) * edge.abs();
    (1..SIGNIFICANT)
        .map(|digits| (to_significant(edge, digits), allowed(digits)))
        .find(|(near, allowed)| (near - edge).abs() <= *allowed)
        .map_or(edge, |(near, _)| near)
}
