//! Lowers a test for every item that a design might hold.

use super::term::Element;
use super::{Known, Lowered, Lowerer, Term};
use crate::analysis::search::tape::{ColumnId, Step};
use crate::analysis::search::verdict::holders;
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::language::graph::{ItemId, Value};
use indexmap::IndexSet;

/// What a requirement says of one item.
pub struct RequirementColumns {
    /// This is yes where the design is illegal, and a failure where that can't be worked out.
    pub breach: ColumnId,
    /// This is yes where only the evaluator can tell.
    pub doubt: ColumnId,
}

impl Lowerer<'_> {
    /// The vehicle and every item that it might hold, each with the column that says where it does.
    pub fn items(&mut self) -> Lowered<IndexSet<(ItemId, ColumnId)>> {
        let mut items = IndexSet::from([(ItemId::VEHICLE, ColumnId::YES)]);
        let mut next = 0;
        while let Some(&(holder, is_held)) = items.get_index(next) {
            for def in holders(self.graph, self.evaluator.store[holder].part) {
                let place = Place::new(holder, def);
                for (item, present) in self.held_by(place)? {
                    if !items.contains(&(item, ColumnId::YES)) {
                        items.insert((item, self.tape.choose(is_held, present, ColumnId::NO)));
                    }
                }
            }
            next += 1;
        }
        Ok(items)
    }

    fn held_by(&mut self, place: Place) -> Lowered<Vec<(ItemId, ColumnId)>> {
        let term = self.read(place)?;
        let sound = self.soundness(&term);
        let fails = self.tape.add(Step::Fails(sound));
        let mut held = Vec::new();
        for Element { present, term } in self.elements(&term)? {
            let (which, values) = self.cases(&term)?;
            for (at, &value) in values.iter().enumerate() {
                if let Value::Item(item) = value
                    && item > place.item
                    && self.evaluator.store[item]
                        .home
                        .is_none_or(|(home, _)| home == place)
                {
                    let is_this = self.is_at(which, at, values.len());
                    let present = self.tape.choose(present, is_this, ColumnId::NO);
                    held.push((item, self.tape.choose(fails, ColumnId::NO, present)));
                }
            }
        }
        Ok(held)
    }

    pub fn requirement(
        &mut self,
        requirement: &Requirement,
        item: ItemId,
        is_held: ColumnId,
    ) -> Lowered<RequirementColumns> {
        let place = Place::new(item, requirement.def);
        let (breach, doubt) = if let Demand::Unbroken(_) = requirement.demand {
            (
                self.read(place).and_then(|raised| self.column(&raised))?,
                ColumnId::NO,
            )
        } else {
            let Known {
                applies,
                term,
                may_lack_input,
            } = self.place(place)?;
            let sound = self.soundness(&term);
            let sound = self.tape.choose(applies, sound, ColumnId::NO);
            let is_left_out =
                self.graph[requirement.def].formula.is_none() && self.given(place).is_none();
            match term {
                Term::Fixed(value) if self.is_fixed(place) => (
                    if requirement.fails(&self.evaluator, value) {
                        ColumnId::FAILED
                    } else {
                        ColumnId::NO
                    },
                    ColumnId::NO,
                ),
                // An input that is left out matters only if a formula reads it.
                _ if is_left_out && may_lack_input => {
                    (ColumnId::NO, self.tape.add(Step::Fails(applies)))
                }
                _ if may_lack_input => (ColumnId::NO, self.tape.add(Step::Fails(sound))),
                _ if requirement.demand == Demand::InDomain => {
                    (self.tape.after(sound, ColumnId::NO), ColumnId::NO)
                }
                _ => (ColumnId::NO, ColumnId::NO),
            }
        };
        let [breach, doubt] =
            [breach, doubt].map(|column| self.tape.choose(is_held, column, ColumnId::NO));
        Ok(RequirementColumns { breach, doubt })
    }
}
