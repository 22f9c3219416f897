//! Adds up the goals of the kept designs, so that a benchmark can check what it has timed.

use super::space::Space;
use super::sweep::{Block, Collector, Sweep, SweepState, Tuning};
use super::verdict::{DesignEvaluator, Verdict};
use super::{SearchRequest, limits};
use crate::engine::eval::Place;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::Outcome;
use crate::language::graph::Value;
use crate::language::parallel::{Control, Threads};
use crate::project::RuleSelection;
use std::sync::atomic::AtomicBool;

/// This many sums are kept side by side, since the compiler won't reorder floats to vectorise them.
const ABREAST: usize = 16;

/// A search with any number of goals, none of them ranked.
pub struct Workload {
    space: Space,
    /// The first goes in the grid's order, and the second is shuffled.
    sweeps: [Sweep; 2],
    threads: Threads,
}

/// How many designs are kept, and the sum of each goal over them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Totals {
    /// The designs that are legal and pass every condition.
    pub kept: u64,
    /// The sums are in the order of the goals.
    pub sums: Vec<f64>,
}

impl Workload {
    pub(crate) fn new(
        selection: &RuleSelection,
        vehicle: &Vehicle,
        request: &SearchRequest,
        threads: Threads,
    ) -> Outcome<Workload> {
        let space = Space::new(selection, vehicle, request)?;
        let grid = limits::grid(&space)?;
        let sweeps = [None, Some(grid.size)]
            .map(|sample| Sweep::new(&space, grid.clone(), sample, Tuning::default()));
        Ok(Workload {
            space,
            sweeps,
            threads,
        })
    }

    /// The vector instructions that the tape uses here.
    pub fn vectors(&self) -> &'static str {
        self.sweeps[0].vectors.name()
    }

    /// Runs every design, as `search` does.
    pub fn sweep(&self, threads: usize) -> Totals {
        self.run(&self.sweeps[0], threads)
    }

    /// Runs every design in a shuffled order, as `search --sample` does.
    pub fn shuffled(&self) -> Totals {
        self.run(&self.sweeps[1], 1)
    }

    /// Runs these designs from scratch on the evaluator, working out even an illegal one's goals.
    pub fn one_by_one(&self, designs: impl Iterator<Item = u64>) -> Totals {
        let (space, mut design_evaluator) = (&self.space, DesignEvaluator::new(&self.space));
        let mut totals = Totals {
            kept: 0,
            sums: vec![0.0; space.goals.len()],
        };
        for design in designs {
            design_evaluator.load(&self.sweeps[0].point(space, design));
            let mut is_kept = true;
            for requirement in &space.requirements {
                is_kept &= !design_evaluator.is_broken(requirement);
            }
            totals.kept += u64::from(is_kept);
            for (goal, sum) in space.goals.iter().zip(&mut totals.sums) {
                let place = Place::of_vehicle(goal.def);
                if let Value::Number(x) = design_evaluator.evaluator.value(place)
                    && is_kept
                {
                    *sum += x;
                }
            }
        }
        totals
    }

    fn run(&self, sweep: &Sweep, threads: usize) -> Totals {
        let threads = Threads {
            count: threads,
            ..self.threads
        };
        let control = Control {
            threads,
            stop: &AtomicBool::new(false),
            progress: &|_, _| true,
        };
        let goals = self.space.goals.len();
        let mut state = SweepState::new(Adder(vec![[0.0; ABREAST]; goals]));
        while sweep.advance(&self.space, &mut state, control) {}
        let sum = |goal: usize| state.collectors.iter().flat_map(|it| it.0[goal]).sum();
        Totals {
            kept: state.counts.kept,
            sums: (0..goals).map(sum).collect(),
        }
    }
}

#[derive(Clone)]
struct Adder(Vec<[f64; ABREAST]>);

impl Collector for Adder {
    #[inline(always)]
    fn take(&mut self, block: &Block) -> bool {
        let kept = |verdict: f64, x: f64| {
            if verdict == Verdict::Kept.code() {
                x
            } else {
                0.0
            }
        };
        let (verdicts, last_verdicts) = block.verdicts.as_chunks::<ABREAST>();
        for (total, goal) in self.0.iter_mut().zip(block.goals) {
            let ((numbers, last), mut sums) = (goal.as_chunks::<ABREAST>(), *total);
            for (verdicts, numbers) in verdicts.iter().zip(numbers) {
                sums = std::array::from_fn(|lane| sums[lane] + kept(verdicts[lane], numbers[lane]));
            }
            *total = sums;
            total[0] += last_verdicts
                .iter()
                .zip(last)
                .map(|(&verdict, &x)| kept(verdict, x))
                .sum::<f64>();
        }
        true
    }
}
