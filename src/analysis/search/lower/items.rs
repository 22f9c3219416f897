//! Lowers a test for every item that a design might hold.

use super::term::Element;
use super::{Lowered, Lowerer, Term};
use crate::analysis::search::tape::{ColumnId, Step};
use crate::analysis::search::verdict::holders;
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::language::graph::{ItemId, PartId, Value};
use indexmap::IndexSet;

/// What a requirement says of the items that might be held to it.
#[derive(Default)]
pub struct RequirementColumns {
    /// Each is yes where the design is illegal, and a failure where that can't be worked out.
    pub breaches: Vec<ColumnId>,
    /// Each is yes where only the evaluator can tell.
    pub doubts: Vec<ColumnId>,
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
                        items.insert((item, self.tape.and(is_held, present)));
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
                    let present = self.tape.and(present, is_this);
                    held.push((item, self.tape.choose(fails, ColumnId::NO, present)));
                }
            }
        }
        Ok(held)
    }

    pub fn requirement(
        &mut self,
        requirement: &Requirement,
        items: &Lowered<IndexSet<(ItemId, ColumnId)>>,
    ) -> Lowered<RequirementColumns> {
        let part = self.graph[requirement.def].owner;
        let items = match part {
            PartId::VEHICLE => &IndexSet::from([(ItemId::VEHICLE, ColumnId::YES)]),
            _ => items.as_ref().map_err(|unsupported| *unsupported)?,
        };
        let mut all = RequirementColumns::default();
        for &(item, is_held) in items {
            if self.evaluator.store[item].part == part {
                let (breach, doubt) = self.breach_and_doubt(requirement, item)?;
                all.breaches.push(self.tape.and(is_held, breach));
                all.doubts.push(self.tape.and(is_held, doubt));
            }
        }
        all.breaches.retain(|&breach| breach != ColumnId::NO);
        all.doubts.retain(|&doubt| doubt != ColumnId::NO);
        Ok(all)
    }

    fn breach_and_doubt(
        &mut self,
        requirement: &Requirement,
        item: ItemId,
    ) -> Lowered<(ColumnId, ColumnId)> {
        const NO: ColumnId = ColumnId::NO;
        let place = Place::new(item, requirement.def);
        if let Demand::Unbroken(_) = requirement.demand {
            return Ok((self.read_column(place)?, NO));
        }
        let known = self.place(place)?;
        let sound = self.soundness(&known.term);
        let sound = self.tape.and(known.applies, sound);
        let is_left_out = self.graph[place.def].formula.is_none() && self.given(place).is_none();
        Ok(match known.term {
            Term::Fixed(value) if self.is_fixed(place) => {
                let fails = requirement.fails(&self.evaluator, value);
                (if fails { ColumnId::FAILED } else { NO }, NO)
            }
            _ if known.may_lack_input => {
                // An input that is left out matters only if a formula reads it.
                let needed = if is_left_out { known.applies } else { sound };
                (NO, self.tape.add(Step::Fails(needed)))
            }
            _ if requirement.demand == Demand::InDomain => (self.tape.after(sound, NO), NO),
            _ => (NO, NO),
        })
    }
}
