//! Runs a `least` or `greatest`, whose condition steers a bisection.

use super::{Cause, Evaluator};
use crate::language::graph::{Node, NodeId, Value};
use crate::language::quantity::bisection::{Bisection, Probe};

impl Evaluator<'_> {
    /// Takes the two ends off the stack, and puts the first value to try in the goal's local.
    pub(super) fn start_goal(&mut self, node: NodeId, base: usize) -> Result<(), Value> {
        let Node::Goal {
            greatest, local, ..
        } = self.graph[node]
        else {
            return Ok(());
        };
        let (from, to) = match (self.pop(), self.pop()) {
            (Value::Number(to), Value::Number(from)) => (from, to),
            (failure, Value::Number(_)) | (_, failure) => return Err(failure),
        };
        let Some(search) = Bisection::new(from, to, greatest, self.is_whole(node)) else {
            return Err(self.fail(node, Cause::EmptyRange(from, to)));
        };
        self.stack[base + local as usize] = Value::Number(search.trying());
        self.bisections.push(search);
        Ok(())
    }

    /// Pops the condition's verdict, and gives the answer or else sets the next value to try.
    pub(super) fn step_goal(&mut self, node: NodeId, base: usize) -> Option<Value> {
        let Node::Goal { local, .. } = self.graph[node] else {
            return None;
        };
        let (verdict, mut search) = (self.pop(), self.bisections.pop()?);
        if verdict.is_failure() && !search.has_answer() {
            return Some(verdict);
        }
        match search.advance(verdict == Value::YesNo(true)) {
            Probe::Found(answer) => Some(Value::Number(answer)),
            Probe::NeitherEnd([a, b]) => Some(self.fail(node, Cause::NoGoal(a.min(b), a.max(b)))),
            Probe::Try(next) => {
                self.stack[base + local as usize] = Value::Number(next);
                self.bisections.push(search);
                None
            }
        }
    }
}
