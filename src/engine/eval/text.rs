//! Makes text out of values.

use super::{Cause, Evaluator};
use crate::language::graph::{NodeId, Role, Type, Value};
use crate::language::quantity::arithmetic::same;
use itertools::Itertools;

/// Each of these gives `None` if a frame must run first, to work out an item's name.
impl Evaluator<'_> {
    /// The values of the pieces are on the stack, from `start` up.
    pub(super) fn template(
        &mut self,
        pieces: &[NodeId],
        start: usize,
    ) -> Option<Result<Value, Cause>> {
        let (mut text, places) = (String::new(), self.places_in_text(pieces, start));
        let hides_difference = self.step_hides_difference(pieces, start);
        for (index, &piece) in pieces.iter().enumerate() {
            let (value, mut ty) = (self.stack[start + index], self.graph.type_of(piece));
            let unrounded;
            if let Some(measure) = ty.measure().filter(|_| hides_difference) {
                unrounded = Type::Number(measure.without_step());
                ty = &unrounded;
            }
            if let Err(cause) = self.write(&mut text, value, ty, places, [", "; 2])? {
                return Some(Err(cause));
            }
        }
        Some(Ok(self.new_text(text)))
    }

    /// A message that compares two figures makes no sense if `show` rounds them to the same.
    fn step_hides_difference(&self, pieces: &[NodeId], start: usize) -> bool {
        let figure = |(&piece, value): (&NodeId, &Value)| {
            let measure = self.graph.type_of(piece).measure()?;
            let x = measure.style.as_ref()?.step.and(value.as_number())?;
            Some((measure.show(x), measure.shown_number(x)))
        };
        let figures = pieces.iter().zip(&self.stack[start..]).filter_map(figure);
        let mut neighbours = figures.sorted_by(|a, b| a.0.cmp(&b.0)).tuple_windows();
        neighbours.any(|(a, b)| a.0 == b.0 && !same(a.1, b.1)) && {
            let def = self.current_place().def;
            self.graph[def].role != Role::Line && self.graph.summary != Some(def)
        }
    }

    pub(super) fn join(
        &mut self,
        list: Value,
        node: NodeId,
        separators: [Value; 2],
    ) -> Option<Result<Value, Cause>> {
        let [between, last] = separators.map(|text| self.name(text).to_owned());
        let (mut text, ty) = (String::new(), self.graph.type_of(node));
        let written = self.write(&mut text, list, ty, 0, [&between, &last])?;
        Some(written.map(|()| self.new_text(text)))
    }

    pub(super) fn new_text(&mut self, text: String) -> Value {
        self.steps += text.len() as u64 / 64;
        if self.is_spent() || !self.has_room(text.len()) {
            return self.exhausted();
        }
        self.store.add_text(self.graph, text)
    }

    /// Adds a value, or each element of a list, to `text`. It stops if the budget runs out.
    fn write(
        &mut self,
        text: &mut String,
        value: Value,
        ty: &Type,
        places: usize,
        [between, before_last]: [&str; 2],
    ) -> Option<Result<(), Cause>> {
        if let Value::Between { .. } = value {
            return Some(Err(Cause::BetweenRows));
        }
        let count = self.store.elements(&value).len();
        for at in 0..count {
            let mut element = self.store.elements(&value)[at];
            if let Some(place) = element.as_item().and_then(|item| self.name_place(item))
                && let name @ (Value::Text(_) | Value::Row(_)) = self.demand(place)?
            {
                element = name;
            }
            let shown = self.show_to(element, ty.element(), places);
            self.steps += 16 + shown.len() as u64 / 16;
            if !self.has_room(2 * (text.len() + shown.len())) {
                self.exhausted();
                break;
            }
            if at > 0 {
                text.push_str(if at + 1 < count { between } else { before_last });
            }
            text.push_str(&shown);
        }
        Some(Ok(()))
    }
}
