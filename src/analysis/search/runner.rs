//! Judges one block of designs: on the tape and, for whatever that leaves open, on the evaluator.

use super::grid::Grid;
use super::space::{Point, Space};
use super::split::Split;
use super::tape::{Machine, Vectors};
use super::verdict::{DesignEvaluator, Verdict};
use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each thread has one of its own.
pub struct Runner<'s> {
    pub split: &'s Split,
    stop: &'s AtomicBool,
    pub machine: Machine<'s>,
    pub design_evaluator: DesignEvaluator<'s>,
    /// This answers the tape's questions. Its work depends on what other threads have done.
    oracle: DesignEvaluator<'s>,
    /// The columns of verdicts and then of goals, if the evaluator has corrected them.
    corrected: Vec<Vec<f64>>,
    is_corrected: bool,
}

#[derive(PartialEq)]
pub enum BlockOutcome {
    /// The search was stopped before the block was done.
    Stopped,
    /// Every design is illegal, and there are no columns to read.
    Shut,
    Judged,
}

impl<'s> Runner<'s> {
    pub fn new(
        space: &'s Space,
        split: &'s Split,
        grid: Option<&'s Grid>,
        vectors: Vectors,
        stop: &'s AtomicBool,
    ) -> Runner<'s> {
        Runner {
            split,
            stop,
            machine: Machine::new(&split.schedule, space.graph(), grid, vectors),
            design_evaluator: DesignEvaluator::new(space),
            oracle: DesignEvaluator::new(space),
            corrected: vec![Vec::new(); 1 + space.goals.len()],
            is_corrected: false,
        }
    }

    /// Judges the block that the machine has been given. `point` gives the design in a lane.
    pub fn run(&mut self, lanes: usize, point: impl Fn(usize) -> Point) -> BlockOutcome {
        let (split, stop, oracle) = (self.split, self.stop, &mut self.oracle);
        let is_open = !stop.load(Relaxed)
            && self
                .machine
                .run(&mut |ask, keys, out| split.answers.fill(ask, (keys, out), oracle, stop));
        self.is_corrected = is_open
            && (!split.left.is_empty()
                || self.machine.is_in_doubt()
                || split.has_doubts && self.machine.result(1).contains(&1.0));
        if self.is_corrected {
            self.correct(lanes, point);
        }
        match is_open {
            _ if stop.load(Relaxed) => BlockOutcome::Stopped,
            true => BlockOutcome::Judged,
            false => BlockOutcome::Shut,
        }
    }

    /// Gives the [`Verdict::code`]s if `at` is 0, and otherwise one of the goals.
    pub fn column(&self, at: usize) -> &[f64] {
        if self.is_corrected {
            &self.corrected[at]
        } else {
            result(&self.machine, self.split, at)
        }
    }

    /// Asks the evaluator about each design that the tape has left open.
    fn correct(&mut self, lanes: usize, point: impl Fn(usize) -> Point) {
        let split = self.split;
        for (at, column) in self.corrected.iter_mut().enumerate() {
            result(&self.machine, split, at).clone_into(column);
        }
        for lane in 0..lanes {
            let verdict = self.corrected[0][lane];
            let is_doubted = split.has_doubts && self.machine.result(1)[lane] == 1.0;
            let requirements = match verdict {
                _ if verdict == Verdict::Illegal.code() => continue,
                _ if self.machine.is_in_doubt() => &split.requirements,
                // The other tests may show it to be illegal or unwanted, which outweighs failing.
                _ if verdict.is_nan() && split.has_requirements_left => &split.requirements,
                _ if verdict.is_nan() => continue,
                _ if split.has_requirements_left
                    || is_doubted
                    || split.has_goals_left && verdict == Verdict::Kept.code() =>
                {
                    &split.open_requirements
                }
                _ => continue,
            };
            if self.stop.load(Relaxed) {
                return;
            }
            self.design_evaluator.load(&point(lane));
            self.corrected[0][lane] = self.design_evaluator.verdict(requirements).code();
            for (column, &goal) in zip(&mut self.corrected[1..], &self.design_evaluator.goals) {
                column[lane] = goal;
            }
        }
    }
}

fn result<'m>(machine: &'m Machine, split: &Split, at: usize) -> &'m [f64] {
    machine.result(at + usize::from(at > 0 && split.has_doubts))
}
