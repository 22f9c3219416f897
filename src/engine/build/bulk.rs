//! Limits how much a vehicle has to print. Values share their texts and lists, so that can be far
//! more than they take to hold.

use super::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::Value;
use crate::language::source::limits;

/// What one element of a list counts for, besides its text.
const ELEMENT: usize = 32;

impl Build<'_> {
    /// Counts a result. Past the limit, the vehicle is refused.
    pub(super) fn count_bulk(&mut self, place: Place, value: Value) {
        if self.is_too_bulky() {
            return;
        }
        self.bulk += match value {
            Value::List { .. } => {
                let elements = self.evaluator.store.elements(&value).iter();
                elements
                    .map(|&element| ELEMENT + self.evaluator.name(element).len())
                    .sum()
            }
            _ => self.evaluator.name(value).len(),
        };
        if self.is_too_bulky() {
            (self.is_readable, self.is_legal) = (false, false);
            let message = "this vehicle's lists and texts are too long to print";
            let problem = Diagnostic::error(Code::Limit, message)
                .label(self.graph[place.def].span, "it stopped here");
            let help =
                "Look for a list or a text that is joined to itself, or that every item repeats.";
            self.problems.push(problem.help(help));
        }
    }

    pub(super) fn is_too_bulky(&self) -> bool {
        self.bulk > limits::RESULTS
    }
}
