//! Lowers the varied inputs and the added items, from which all that varies follows.

use super::term::{Element, FAILED};
use super::{FEW, Lowerer, Term};
use crate::analysis::search::addition::Addition;
use crate::analysis::search::axis::Axis;
use crate::analysis::search::multisets::Multisets;
use crate::analysis::search::space::Coordinates;
use crate::analysis::search::tape::{ColumnId, Step};
use crate::analysis::search::values::Values;
use crate::engine::eval::Place;
use crate::language::graph::{PartId, Value};
use crate::language::quantity::arithmetic::{Comparison, Operator};
use itertools::Itertools;

impl Lowerer<'_> {
    pub(super) fn open_axes(&mut self) {
        let space = self.space;
        for (index, axis) in space.axes.iter().enumerate() {
            let position = self.tape.add(Step::Position(index));
            self.open_axis(axis, position);
        }
        for (index, addition) in space.additions.iter().enumerate() {
            if addition.kinds() > 0 {
                let own = space.dimensions_of(space.axes.len() + index, self.coordinates);
                let mut slots = own
                    .map(|it| self.tape.add(Step::Position(it)))
                    .collect_vec();
                if self.coordinates == Coordinates::Grid {
                    slots = self.slots(addition.multisets(), slots[0]);
                }
                self.open_addition(addition, slots);
            }
        }
    }

    fn open_axis(&mut self, axis: &Axis, position: ColumnId) {
        let term = match (&axis.values, axis.values.count()) {
            (Values::Steps(steps), count) if count > FEW => {
                let [first, step, scale] =
                    [steps.first, steps.step, steps.scale].map(|x| self.tape.constant(x));
                let way = self.tape.arithmetic(Operator::Multiply, position, step);
                let scaled = self.tape.arithmetic(Operator::Add, first, way);
                Term::Number(self.tape.arithmetic(Operator::Divide, scaled, scale))
            }
            // The axis's values are not known yet, so nothing may be made of them.
            (_, 0) => Term::Words(position),
            (_, count) => self.listed(axis, axis.place, position, 0..count),
        };
        self.given.insert(axis.place, term);
    }

    /// Gives the axis's value at one of `positions`, and notes where that leaves `place` out.
    fn listed(
        &mut self,
        axis: &Axis,
        place: Place,
        which: ColumnId,
        positions: impl Iterator<Item = u64>,
    ) -> Term {
        let mut values = positions
            .map(|at| axis.value(at, &mut self.evaluator))
            .collect_vec();
        if axis.values.can_be_left_out() {
            let is_given = values.iter().map(|&it| f64::from(it != Value::Absent));
            let is_given = self.tape.entry(&is_given.collect_vec(), which);
            self.sometimes_given.insert(place, is_given);
            for value in values.iter_mut().filter(|it| **it == Value::Absent) {
                *value = Value::Failed(u32::MAX);
            }
        }
        match values.iter().all_equal_value() {
            Ok(&only) => Term::Fixed(only),
            Err(_) => Term::OneOf(which, values.into()),
        }
    }

    /// Does what [`Multisets::slots`] does, on the tape.
    fn slots(&mut self, multisets: &Multisets, number: ColumnId) -> Vec<ColumnId> {
        let tape = &mut self.tape;
        let empty = tape.constant(multisets.kinds as f64);
        let size = tape.rank(&multisets.smaller, number);
        let passed = tape.entry(&multisets.smaller, size);
        let mut rest = tape.arithmetic(Operator::Subtract, number, passed);
        let mut slots = Vec::new();
        for (index, earlier) in multisets.earlier.iter().enumerate().rev() {
            let index = tape.constant(index as f64);
            let is_filled = tape.compare(Comparison::Less, index, size);
            let kind = tape.rank(earlier, rest);
            let passed = tape.entry(earlier, kind);
            let passed = tape.and(is_filled, passed);
            rest = tape.arithmetic(Operator::Subtract, rest, passed);
            slots.push(tape.choose(is_filled, kind, empty));
        }
        slots.reverse();
        slots
    }

    fn open_addition(&mut self, addition: &Addition, slots: Vec<ColumnId>) {
        let (kinds, mut elements) = (addition.kinds(), Vec::new());
        let written = self
            .evaluator
            .given(addition.list)
            .map_or(FAILED, Term::Fixed);
        elements.extend(self.elements(&written).unwrap_or_default());
        let empty = self.tape.constant(kinds as f64);
        for slot in slots {
            // Past the budget nothing is lowered, so the rest of the slots would only take memory.
            if self.spend(kinds as usize / 8).is_err() {
                break;
            }
            let item = addition.part.map(|part| self.added_item(addition, part));
            let mut term = FAILED;
            for (index, axis) in addition.inputs.iter().enumerate() {
                let place = item.map_or(addition.list, |item| Place {
                    def: axis.place.def,
                    ..item
                });
                // An empty slot is given the first kind, which is never looked at.
                let positions = (0..=kinds).map(|kind| addition.position(kind % kinds, index));
                term = self.listed(axis, place, slot, positions);
                if item.is_some() {
                    self.given.insert(place, term);
                    term = Term::Fixed(Value::Item(place.item));
                }
            }
            let present = self.tape.compare(Comparison::Less, slot, empty);
            elements.push(Element { present, term });
        }
        let list = self.list(ColumnId::NO, elements);
        self.given.insert(addition.list, list);
    }

    fn added_item(&mut self, addition: &Addition, part: PartId) -> Place {
        let list = addition.list;
        let item = self.evaluator.new_item(part, list.item, list.def, None);
        self.made.insert(item);
        Place { item, ..list }
    }

    /// Makes an item of which nothing is known yet, to ask what one of its inputs might be.
    pub fn sample_place(&mut self, addition: &Addition, axis: &Axis) -> Place {
        let Some(part) = addition.part else {
            return addition.list;
        };
        let item = self.added_item(addition, part).item;
        for other in &addition.inputs {
            let unknown = Term::Words(ColumnId::NO);
            let term = match other.values.count() {
                1 => Term::Fixed(other.value(0, &mut self.evaluator)),
                _ => unknown,
            };
            self.given.insert(Place::new(item, other.place.def), term);
        }
        Place::new(item, axis.place.def)
    }
}
