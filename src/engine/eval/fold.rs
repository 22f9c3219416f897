//! Lets a search ask for one operation at a time, so that its tape means what the evaluator means.

use super::{Evaluator, Place};
use crate::language::graph::{NodeId, Value};

impl Evaluator<'_> {
    /// Applies the operation at `node`, which must read no item's values, to these operands.
    pub fn operate_on(&mut self, node: NodeId, operands: &[Value]) -> Value {
        self.stack.extend(operands);
        self.operate(node);
        self.pop()
    }

    /// Checks the first of `operands` against this place's domain, whose operands follow it.
    pub fn checked_in_domain(&mut self, place: Place, operands: &[Value]) -> Value {
        self.stack.extend(operands);
        self.check_domain(place);
        self.pop()
    }

    /// What the vehicle, or the formula that made the item, gives for this input.
    pub fn given(&self, place: Place) -> Option<Value> {
        self.memory.given(self.slot(place)).map(|(value, _)| value)
    }

    /// Lists the elements that are given for a list input.
    pub fn given_elements(&self, place: Place) -> Vec<Value> {
        let list = self.given(place);
        list.map_or(Vec::new(), |list| self.store.elements(&list).to_vec())
    }
}
