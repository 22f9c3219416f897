//! Solves loops: every value `starting at` a guess is updated together, pass by pass.

use super::memory::State;
use super::{Cause, Evaluator, Place};
use crate::language::graph::Value;
use crate::language::quantity::arithmetic::Fault;
use crate::language::quantity::convergence::Convergence;
use crate::language::source::limits;
use indexmap::IndexMap;

#[derive(Default)]
pub struct Solver {
    /// The number of frames when the solver began, by which the frame that began it recognises it.
    depth: usize,
    /// The looped values, keyed by their formulas' places. Each joins when a pass first reads it.
    members: IndexMap<Place, Member, rustc_hash::FxBuildHasher>,
    /// How many members have had their turn in this pass.
    done: usize,
    passes: u32,
    /// The passes since the last start. A late member restarts the loop, so that the order of
    /// reading never matters.
    round: u32,
    joined_late: bool,
}

struct Member {
    start: Value,
    guess: Value,
    next: Value,
    convergence: Convergence,
    is_still: bool,
}

impl Member {
    fn new(start: Value) -> Member {
        Member {
            start,
            guess: start,
            next: start,
            convergence: Convergence::START,
            is_still: false,
        }
    }
}

impl Evaluator<'_> {
    /// Gives a looped value, or `None` if a frame must run first.
    pub(super) fn settle(&mut self, start: Place, pass: Place) -> Option<Value> {
        self.memory.guesses_read += 1;
        let depth = self.frames.len();
        if self.solvers.last().is_none_or(|last| last.depth != depth) {
            if let Some(solver) = self.memory.current().and_then(|world| world.solver) {
                return self.guess(solver, start, pass);
            }
            if let (value, State::Looped) = self.memory.recall(self.slot(pass)) {
                return Some(value);
            }
            let members = IndexMap::from_iter([(pass, Member::new(self.demand(start)?))]);
            self.memory
                .enter(self.memory.supposed(), Some(self.solvers.len()));
            self.solvers.push(Solver {
                depth,
                members,
                ..Solver::default()
            });
        }
        let index = self.solvers.len() - 1;
        loop {
            while let solver = &self.solvers[index]
                && let Some((&place, _)) = solver.members.get_index(solver.done)
            {
                let next = self.demand(place)?;
                let solver = &mut self.solvers[index];
                solver.members[solver.done].next = next;
                solver.done += 1;
            }
            if self.end_pass(index) {
                return Some(self.conclude(pass));
            }
            self.memory.forget();
        }
    }

    /// What a pass reads for a looped value.
    fn guess(&mut self, solver: usize, start: Place, pass: Place) -> Option<Value> {
        if let Some(member) = self.solvers[solver].members.get(&pass) {
            return Some(member.guess);
        }
        let first = self.demand(start)?;
        let solver = &mut self.solvers[solver];
        solver.members.insert(pass, Member::new(first));
        solver.joined_late |= solver.round > 0;
        Some(first)
    }

    /// Takes each member's new value as its guess, and says whether to stop.
    fn end_pass(&mut self, index: usize) -> bool {
        let mut members = std::mem::take(&mut self.solvers[index].members);
        self.steps += members.len() as u64;
        let restart = std::mem::take(&mut self.solvers[index].joined_late);
        for member in members.values_mut() {
            member.is_still = match (member.guess, member.next) {
                (Value::Number(guess), Value::Number(next)) => {
                    let (next, is_still) = member.convergence.advance(guess, next);
                    member.next = Value::Number(next);
                    is_still
                }
                (Value::Failed(_), Value::Failed(_)) => true,
                (guess, next) => self.equal(guess, next, false),
            };
            member.guess = member.next;
            if restart {
                *member = Member::new(member.start);
            }
        }
        let solver = &mut self.solvers[index];
        (solver.members, solver.done, solver.passes) = (members, 0, solver.passes + 1);
        solver.round = if restart { 0 } else { solver.round + 1 };
        solver.passes >= limits::PASSES || solver.members.values().all(|member| member.is_still)
    }

    /// Leaves the passes behind, and keeps what each member came to.
    fn conclude(&mut self, wanted: Place) -> Value {
        let Some(solver) = self.solvers.pop() else {
            return Value::Absent;
        };
        self.memory.leave();
        let overflows = |member: &Member| {
            let cause = self.cause(member.guess);
            matches!(cause, Some(Cause::Arithmetic(Fault::Overflow)))
                && member.convergence.has_grown()
        };
        let grows = solver.members.values().any(overflows);
        let members = solver.members.iter();
        let unsettled = members.filter(|(_, member)| !member.is_still || overflows(member));
        let places: Box<[Place]> = unsettled.map(|(place, _)| *place).collect();
        let first = places.first().copied();
        let failure =
            first.map(|first| self.fail_at(first, None, Cause::Unsettled { places, grows }));
        for (place, member) in &solver.members {
            // A settled member may depend on an unsettled one, so they all get the failure.
            self.memory
                .remember(self.slot(*place), failure.unwrap_or(member.guess), true);
        }
        failure.unwrap_or(solver.members[&wanted].guess)
    }
}
