//! Judges one design on the ordinary evaluator. This defines what a search keeps.

use super::reach::Readers;
use super::space::Space;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::Design;
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DefId, Domain, Graph, ItemId, PartId, Role, Type, Value};
use crate::language::syntax::tree::FindingKind;
use std::sync::Arc;

/// Something that must be so of each item of a part, for a design to be legal.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub def: DefId,
    pub demand: Demand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// The condition of the check of this name is false.
    Unbroken(Arc<str>),
    /// The input is within its bounds, its section or the list that it links to.
    Admitted,
    /// The value needs no input that the vehicle leaves out.
    Supplied,
}

/// A broken rule outweighs a failure, so the order of the tests never matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Kept,
    /// Legal, but it does not pass a condition.
    Unwanted,
    Illegal,
    Failed,
}

impl Verdict {
    /// How a column of the tape says it.
    pub const fn code(self) -> f64 {
        match self {
            Verdict::Kept => 0.0,
            Verdict::Unwanted => 1.0,
            Verdict::Illegal => 2.0,
            Verdict::Failed => f64::NAN,
        }
    }
}

impl Requirement {
    /// All that legality asks of a vehicle. `varied` are the inputs of its own that the search gives.
    pub fn all(graph: &Graph, design: &Design, varied: &[DefId], readers: &Readers) -> Vec<Requirement> {
        let is_given = |def: DefId| design.inputs.iter().any(|input| input.def == def) || varied.contains(&def);
        let inputs = || (0..graph.parts.len() as u32).flat_map(|part| graph.inputs(PartId(part)));
        let may_lack = readers
            .of(inputs().filter(|&def| (graph[def].formula.is_none() || graph.is_rolled(def)) && !is_given(def)));
        // A goal costs dozens of builds, which is too much to spend only on seeing whether it lacks an input.
        let seeks_goal = readers.of_goals();
        let (mut tests, mut values) = (Vec::new(), Vec::new());
        for part in &graph.parts {
            for check in &part.checks {
                let is_waived = check.kind == FindingKind::Violation && design.waived.contains(&check.name);
                match check.kind <= FindingKind::Violation && !is_waived {
                    true => {
                        tests.push(Requirement { def: check.condition, demand: Demand::Unbroken(check.name.clone()) })
                    }
                    false => values.push(check.condition),
                }
            }
            values.extend(part.values.values());
        }
        let demand = |def: DefId| match graph[def].role == Role::Input && !matches!(graph[def].domain, Domain::Any) {
            true => Some(Demand::Admitted),
            false => (may_lack[def.index()] && !seeks_goal[def.index()]).then_some(Demand::Supplied),
        };
        tests.extend(values.into_iter().filter_map(|def| Some(Requirement { def, demand: demand(def)? })));
        tests
    }

    /// Whether this value of the test's definition means that the design can't be worked out.
    pub fn fails(&self, evaluator: &Evaluator, value: Value) -> bool {
        evaluator.failure(value).is_some_and(|failure| match self.demand {
            Demand::Unbroken(_) => true,
            _ if failure.cause.is_missing_input() => failure.is_needed && failure.place.def != self.def,
            _ => self.demand == Demand::Admitted,
        })
    }
}

/// A part's values that can hold items.
pub fn holders(graph: &Graph, part: PartId) -> impl Iterator<Item = DefId> {
    graph[part].values.values().copied().filter(|&def| matches!(graph[def].ty.element(), Type::Item(_)))
}

pub struct DesignEvaluator<'s> {
    space: &'s Space,
    pub evaluator: Evaluator<'s>,
    /// By part.
    holders: Vec<Vec<DefId>>,
    /// The design's items, the vehicle first; empty until a test needs them.
    items: Vec<ItemId>,
    /// The first failure that counted against the design in hand.
    failure: Option<Value>,
}

impl<'s> DesignEvaluator<'s> {
    pub fn new(space: &'s Space) -> DesignEvaluator<'s> {
        let graph = space.graph();
        DesignEvaluator {
            space,
            evaluator: Evaluator::new(&space.rules.program, &space.design),
            holders: (0..graph.parts.len() as u32).map(|part| holders(graph, PartId(part)).collect()).collect(),
            items: Vec::new(),
            failure: None,
        }
    }

    pub fn load(&mut self, design: u64) {
        self.evaluator.load(&self.space.design);
        for (index, axis) in self.space.axes.iter().enumerate() {
            let value = axis.value(self.space.grid.position(design, index), &mut self.evaluator);
            self.evaluator.give(axis.place, value, axis.span);
        }
        self.items.clear();
        self.failure = None;
    }

    /// The fate of the design in hand, if it passes every test but these. A kept one's `goals` are filled in.
    pub fn fate(&mut self, tests: &[Requirement], goals: &mut [f64]) -> Verdict {
        if tests.iter().any(|test| self.is_broken(test)) {
            return Verdict::Illegal;
        }
        if self.failure.is_some() {
            return Verdict::Failed;
        }
        if self.space.conditions.iter().any(|condition| self.turns_away(condition.def)) {
            return Verdict::Unwanted;
        }
        for (goal, number) in self.space.goals.iter().zip(goals) {
            if let Value::Number(x) = self.answer(goal.question.def) {
                *number = x;
            }
        }
        if self.failure.is_some() || self.evaluator.is_spent() { Verdict::Failed } else { Verdict::Kept }
    }

    pub fn turns_away(&mut self, condition: DefId) -> bool {
        self.answer(condition) == Value::YesNo(false)
    }

    fn answer(&mut self, question: DefId) -> Value {
        let value = self.evaluator.value(Place::of_vehicle(question));
        self.failure = self.failure.or(value.is_failure().then_some(value));
        value
    }

    /// Whether any item breaks a check. A test that can't be worked out is noted.
    pub fn is_broken(&mut self, test: &Requirement) -> bool {
        let part = self.evaluator.graph[test.def].owner;
        if part == PartId::VEHICLE {
            return self.is_broken_by(test, ItemId::VEHICLE);
        }
        self.find_items();
        (1..self.items.len())
            .any(|at| self.evaluator.store[self.items[at]].part == part && self.is_broken_by(test, self.items[at]))
    }

    fn is_broken_by(&mut self, test: &Requirement, item: ItemId) -> bool {
        let value = self.evaluator.value(Place { item, def: test.def });
        if value.is_failure() && test.fails(&self.evaluator, value) {
            self.failure.get_or_insert(value);
        }
        value == Value::YesNo(true) && matches!(test.demand, Demand::Unbroken(_))
    }

    fn find_items(&mut self) {
        if !self.items.is_empty() {
            return;
        }
        self.items.push(ItemId::VEHICLE);
        let mut next = 0;
        while let Some(&item) = self.items.get(next) {
            for &def in &self.holders[self.evaluator.store[item].part.index()] {
                let value = self.evaluator.value(Place { item, def });
                self.items.extend(self.evaluator.store.held_by(Place { item, def }, &value));
            }
            next += 1;
        }
    }

    /// Why the design in hand has failed.
    pub fn problem(&self) -> Option<Diagnostic> {
        self.evaluator.diagnose(self.evaluator.failure(self.failure?)?)
    }
}
