//! Lowers a test for every item that a design might hold.

use super::term::Element;
use super::{Lowered, Lowerer, Term};
use crate::analysis::search::hoisted::Hoist;
use crate::analysis::search::tape::{ColumnId, Step};
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::language::graph::{ItemId, PartId, Value};
use indexmap::IndexSet;
use std::rc::Rc;

/// Items, each with the column that says where a design holds it.
pub type HeldItems = Rc<IndexSet<(ItemId, ColumnId)>>;

/// What a requirement says of the items that might be held to it.
#[derive(Default)]
pub struct RequirementColumns {
    /// Each is yes where the design is illegal, and a failure where that can't be worked out.
    pub breaches: Vec<ColumnId>,
    /// Each is yes where only the evaluator can tell.
    pub doubts: Vec<ColumnId>,
}

impl Lowerer<'_> {
    /// The vehicle, and every item that it might hold on the way to those of this part.
    fn items(&mut self, part: PartId) -> Lowered<HeldItems> {
        let mut items = IndexSet::from([(ItemId::VEHICLE, ColumnId::YES)]);
        let (route, mut next) = (self.space.holders.route(part), 0);
        while let Some(&(holder, is_held)) = items.get_index(next) {
            for &def in route
                .get(&self.evaluator.store[holder].part)
                .into_iter()
                .flatten()
            {
                let place = Place::new(holder, def);
                for (item, present) in self.held_by(place)? {
                    if !items.contains(&(item, ColumnId::YES)) {
                        items.insert((item, self.tape.and(is_held, present)));
                    }
                }
            }
            next += 1;
        }
        Ok(Rc::new(items))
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

    pub fn requirement(&mut self, requirement: &Requirement) -> Lowered<RequirementColumns> {
        self.for_each_item(requirement).or_else(|cause| {
            Ok(RequirementColumns {
                breaches: vec![self.hoist(Hoist::Breach(requirement.clone()), cause)?],
                doubts: Vec::new(),
            })
        })
    }

    fn for_each_item(&mut self, requirement: &Requirement) -> Lowered<RequirementColumns> {
        let part = self.graph[requirement.def].owner;
        if !self.held.contains_key(&part) {
            let items = self.items(part);
            self.held.insert(part, items);
        }
        let mut all = RequirementColumns::default();
        for &(item, is_held) in self.held[&part].clone()?.iter() {
            if self.evaluator.store[item].part == part {
                let (breach, doubt) = self.breach_and_doubt(requirement, item)?;
                for (columns, own) in [(&mut all.breaches, breach), (&mut all.doubts, doubt)] {
                    if own != ColumnId::NO {
                        columns.push(self.tape.and(is_held, own));
                    }
                }
            }
        }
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
            _ if known.reads.missing_input => {
                // An input that is left out matters only if a formula reads it.
                let needed = if is_left_out { known.applies } else { sound };
                (NO, self.tape.add(Step::Fails(needed)))
            }
            _ if requirement.demand == Demand::InDomain => (self.tape.after(sound, NO), NO),
            _ => (NO, NO),
        })
    }
}
