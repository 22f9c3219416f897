//! Gives the verdict on one design, using the ordinary evaluator. The tape must agree with it.

use super::space::Space;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::legality::{Demand, Requirement};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DefId, Graph, ItemId, PartId, Type, Value};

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

/// Lists the values of a part that can hold items.
pub fn holders(graph: &Graph, part: PartId) -> impl Iterator<Item = DefId> {
    let values = graph[part].values.values().copied();
    values.filter(|&def| matches!(graph[def].ty.element(), Type::Item(_)))
}

pub struct DesignEvaluator<'s> {
    space: &'s Space,
    pub evaluator: Evaluator<'s>,
    /// For each part, the values that can hold items.
    holders: Vec<Vec<DefId>>,
    /// The vehicle and then its items. This is empty until a requirement needs them.
    items: Vec<ItemId>,
    /// The first failure that counted against the loaded design.
    failure: Option<Value>,
    /// The value of each goal for the last design that was kept.
    pub goals: Vec<f64>,
}

impl<'s> DesignEvaluator<'s> {
    pub fn new(space: &'s Space) -> DesignEvaluator<'s> {
        let graph = space.graph();
        DesignEvaluator {
            space,
            evaluator: Evaluator::new(&space.rules.program, &space.design),
            holders: (0..graph.parts.len() as u32)
                .map(|part| holders(graph, PartId(part)).collect())
                .collect(),
            items: Vec::new(),
            failure: None,
            goals: vec![0.0; space.goals.len()],
        }
    }

    pub fn load(&mut self, design: u64) {
        self.evaluator.load(&self.space.design);
        for (axis, position) in self.space.positions(design) {
            match axis.value(position, &mut self.evaluator) {
                Value::Absent => self.evaluator.leave_out(axis.place),
                value => self.evaluator.give(axis.place, value, axis.span),
            }
        }
        self.items.clear();
        self.failure = None;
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
        let part = self.evaluator.graph[requirement.def].owner;
        if part == PartId::VEHICLE {
            return self.is_broken_by(requirement, ItemId::VEHICLE);
        }
        self.find_items();
        (1..self.items.len()).any(|at| {
            self.evaluator.store[self.items[at]].part == part
                && self.is_broken_by(requirement, self.items[at])
        })
    }

    fn is_broken_by(&mut self, requirement: &Requirement, item: ItemId) -> bool {
        let value = self.evaluator.value(Place::new(item, requirement.def));
        if value.is_failure() && requirement.fails(&self.evaluator, value) {
            self.failure.get_or_insert(value);
        }
        value == Value::YesNo(true) && matches!(requirement.demand, Demand::Unbroken(_))
    }

    fn find_items(&mut self) {
        if !self.items.is_empty() {
            return;
        }
        self.items.push(ItemId::VEHICLE);
        let mut next = 0;
        while let Some(&item) = self.items.get(next) {
            for &def in &self.holders[self.evaluator.store[item].part.index()] {
                let place = Place { item, def };
                let value = self.evaluator.value(place);
                self.items
                    .extend(self.evaluator.store.held_by(place, &value));
            }
            next += 1;
        }
    }

    /// Why the loaded design has failed.
    pub fn problem(&self) -> Option<Diagnostic> {
        self.evaluator.problem(self.failure?)
    }
}
