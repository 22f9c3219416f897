//! Holds a value to its bounds, its section or the list that it links to.

use super::{Cause, Evaluator, Place};
use crate::language::graph::{Domain, Value};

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
        let checked = match self.stack[start..]
            .iter()
            .find(|operand| operand.is_failure())
        {
            Some(&failure) => failure,
            None if matches!(value, Value::List { .. }) => {
                let elements = self.store.elements(&value).to_vec();
                self.steps += elements.len() as u64;
                let checked: Vec<Value> = elements
                    .into_iter()
                    .map(|element| self.check_element(place, element, start + 1))
                    .collect();
                self.store.add_list(&checked)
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
                    .filter_map(|((comparison, _), edge)| {
                        if let Value::Number(edge) = edge {
                            Some((*comparison, *edge))
                        } else {
                            None
                        }
                    });
                if edges
                    .clone()
                    .all(|(comparison, edge)| comparison.holds(x, edge))
                {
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
