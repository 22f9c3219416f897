//! Holds a value to its bounds, its section or the list that it links to.

use super::{Cause, Evaluator, Place, first_failure};
use crate::language::graph::{Domain, Value};
use crate::language::quantity::arithmetic::Comparison;

impl Evaluator<'_> {
    /// The value is on the stack, under its domain's operands.
    pub(super) fn check_domain(&mut self, place: Place) {
        let domain = &self.graph[place.def].domain;
        let count = match domain {
            Domain::Any => 0,
            Domain::Bounds(bounds) => bounds.len(),
            Domain::Section(_) => 1,
            Domain::Link { .. } => 2,
        };
        let start = self.stack.len() - count - 1;
        let value = self.stack[start];
        if let Some(trace) = self.trace.as_mut().filter(|_| self.frames.len() == 1) {
            trace.domain = self.stack[start + 1..].to_vec();
        }
        let checked = match first_failure(&self.stack[start..]) {
            Some(failure) => failure,
            None if matches!(value, Value::List { .. }) => {
                let mut elements = self.store.elements(&value).to_vec();
                self.steps += elements.len() as u64;
                for element in &mut elements {
                    *element = self.check_element(place, *element, start + 1);
                }
                self.store.add_list(&elements)
            }
            None => self.check_element(place, value, start + 1),
        };
        self.stack.truncate(start);
        self.stack.push(checked);
    }

    fn check_element(&mut self, place: Place, value: Value, start: usize) -> Value {
        let operands = &self.stack[start..];
        let checked = match (&self.graph[place.def].domain, value, operands) {
            (Domain::Bounds(bounds), Value::Number(x), _) => {
                let edges = bounds
                    .iter()
                    .zip(operands)
                    .filter_map(|(bound, edge)| Some((bound.0, edge.as_number()?)));
                let holds = |(comparison, edge): (Comparison, f64)| comparison.holds(x, edge);
                if edges.clone().all(holds) {
                    Ok(value)
                } else {
                    Err(Cause::OutOfBounds(x, edges.collect()))
                }
            }
            (Domain::Section(_), name, &[Value::Section(section)]) => self.row_named(name, section),
            (Domain::Link { .. }, Value::Text(_) | Value::Row(_), &[list, names]) => {
                self.pick(value, list, names)
            }
            _ => Ok(value),
        };
        checked.unwrap_or_else(|cause| self.fail_at(place, None, cause))
    }
}
