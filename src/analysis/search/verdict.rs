//! Gives the verdict on one design, using the ordinary evaluator. The tape must agree with it.

use super::holders::Route;
use super::space::Space;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::legality::{Demand, Requirement};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DefId, ItemId, PartId, Value};

/// What it costs to load a design, in steps.
const LOADING: u64 = 1_000;

/// A broken rule outweighs a failure, so the order of the tests never matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Kept,
    /// The design is legal, but it does not pass a condition.
    Unwanted,
    Illegal,
    Failed,
}

impl Verdict {
    /// The number that stands for this verdict on the tape.
    pub const fn code(self) -> f64 {
        match self {
            Verdict::Kept => 0.0,
            Verdict::Unwanted => 1.0,
            Verdict::Illegal => 2.0,
            Verdict::Failed => f64::NAN,
        }
    }
}

pub struct DesignEvaluator<'s> {
    pub space: &'s Space,
    pub evaluator: Evaluator<'s>,
    /// For each part, its items in the loaded design, once a requirement has needed them.
    items: Vec<ItemsOfPart>,
    /// The first failure that counted against the loaded design.
    failure: Option<Value>,
    /// The value of each goal for the last design that was kept.
    pub goals: Vec<f64>,
    earlier_steps: u64,
    /// The steps that count against the loaded design, but that it has not taken.
    withheld_steps: u64,
}

#[derive(Clone, Default)]
struct ItemsOfPart {
    route: Option<Route>,
    is_found: bool,
    items: Vec<ItemId>,
}

impl<'s> DesignEvaluator<'s> {
    pub fn new(space: &'s Space) -> DesignEvaluator<'s> {
        let evaluator = Evaluator::new(&space.rules.program, &space.design);
        DesignEvaluator {
            space,
            withheld_steps: evaluator.steps_taken(),
            evaluator,
            items: vec![ItemsOfPart::default(); space.graph().parts.len()],
            failure: None,
            goals: vec![0.0; space.goals.len()],
            earlier_steps: 0,
        }
    }

    pub fn load(&mut self, point: &[u64]) {
        self.earlier_steps = self.steps_taken() + LOADING;
        self.evaluator.load(&self.space.design);
        // The designs that it carries were built once, and not for each design of the search.
        self.withheld_steps = self.evaluator.steps_taken();
        for (axis, position) in self.space.positions(point) {
            match axis.value(position, &mut self.evaluator) {
                Value::Absent => self.evaluator.leave_out(axis.place),
                value => self.evaluator.give(axis.place, value, axis.span),
            }
        }
        for (addition, slots) in self.space.slots(point) {
            addition.give(slots, &mut self.evaluator);
        }
        self.items.iter_mut().for_each(|it| it.is_found = false);
        self.failure = None;
    }

    /// The work of all the designs so far, which is the same on every machine.
    pub fn steps_taken(&self) -> u64 {
        self.earlier_steps + self.evaluator.steps_taken() - self.withheld_steps
    }

    /// Makes the loaded design fail if it takes more than this many steps.
    pub fn limit_steps(&mut self, most: u64) {
        self.withheld_steps += self.evaluator.withhold_steps(most);
    }

    /// Judges the loaded design, which is known to meet all requirements but these.
    pub fn verdict(&mut self, requirements: &[Requirement]) -> Verdict {
        if requirements.iter().any(|it| self.is_broken(it)) {
            return Verdict::Illegal;
        }
        if self.failure.is_some() {
            return Verdict::Failed;
        }
        if self.space.conditions.iter().any(|it| self.is_unmet(it.def)) {
            return Verdict::Unwanted;
        }
        for (at, goal) in self.space.goals.iter().enumerate() {
            if let Value::Number(x) = self.answer(goal.def) {
                self.goals[at] = x;
            }
        }
        if self.failure.is_some() || self.evaluator.is_spent() {
            Verdict::Failed
        } else {
            Verdict::Kept
        }
    }

    pub fn is_unmet(&mut self, condition: DefId) -> bool {
        self.answer(condition) == Value::YesNo(false)
    }

    fn answer(&mut self, question: DefId) -> Value {
        let value = self.evaluator.value(Place::of_vehicle(question));
        if value.is_failure() {
            self.failure.get_or_insert(value);
        }
        value
    }

    /// Whether any item breaks a check. A failed requirement is recorded as the design's failure.
    pub fn is_broken(&mut self, requirement: &Requirement) -> bool {
        let breach = self.breach(requirement);
        if breach.is_failure() {
            self.failure.get_or_insert(breach);
        }
        breach == Value::YesNo(true)
    }

    /// Gives yes if any item breaks a check, and otherwise the first failure to meet it, or no.
    pub fn breach(&mut self, requirement: &Requirement) -> Value {
        let mut failure = None;
        for at in 0..self.items_of(requirement).len() {
            let item = self.items_of(requirement)[at];
            match self.breach_by(requirement, item) {
                Value::YesNo(false) => {}
                broken @ Value::YesNo(true) => return broken,
                failed => failure = failure.or(Some(failed)),
            }
        }
        failure.unwrap_or(Value::YesNo(false))
    }

    /// Does what [`DesignEvaluator::breach`] does, for one item.
    pub fn breach_by(&mut self, requirement: &Requirement, item: ItemId) -> Value {
        let value = self.evaluator.value(Place::new(item, requirement.def));
        if requirement.fails(&self.evaluator, value) {
            return value;
        }
        Value::YesNo(
            value == Value::YesNo(true) && matches!(requirement.demand, Demand::Unbroken(_)),
        )
    }

    /// Lists the items that are held to a requirement.
    #[inline]
    pub fn items_of(&mut self, requirement: &Requirement) -> &[ItemId] {
        let part = self.evaluator.graph[requirement.def].owner;
        if part == PartId::VEHICLE {
            return &[ItemId::VEHICLE];
        }
        if !self.items[part.index()].is_found {
            self.find_items(part);
        }
        &self.items[part.index()].items
    }

    fn find_items(&mut self, part: PartId) {
        let (
            evaluator,
            ItemsOfPart {
                route,
                is_found,
                items,
            },
        ) = (&mut self.evaluator, &mut self.items[part.index()]);
        let route = route.get_or_insert_with(|| self.space.holders.route(part));
        items.clear();
        items.push(ItemId::VEHICLE);
        let mut next = 0;
        while let Some(&item) = items.get(next) {
            for &def in route.get(&evaluator.store[item].part).into_iter().flatten() {
                let place = Place { item, def };
                let value = evaluator.value(place);
                items.extend(evaluator.store.held_by(place, &value));
            }
            next += 1;
        }
        items.retain(|&item| evaluator.store[item].part == part);
        *is_found = true;
    }

    /// Why the loaded design has failed.
    pub fn problem(&self) -> Option<Diagnostic> {
        self.evaluator.problem(self.failure?)
    }
}
