//! Estimates odds by rolling many vehicles.
//!
//! Each vehicle's seed comes from its number, and tallies are joined in order, so the result is the
//! same with any number of threads.

use super::tally::{OddsValue, Tally};
use crate::engine::eval::{Evaluator, Place, Program};
use crate::engine::vehicle::Design;
use crate::language::diagnostic::Diagnostic;
use crate::language::parallel::Control;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Unless a number is asked for, a sample has this many vehicles, or as many as fit in these steps.
const SAMPLES: u64 = 100_000;
const STEPS: u64 = 2_000_000_000;
/// A batch is sized to take about this many steps and bytes, and is shared out in this many runs.
const BATCH_STEPS: u64 = 60_000_000;
const BATCH_BYTES: u64 = 16 * 1024 * 1024;
const RUNS: u64 = 64;

/// A sample that grows a batch at a time.
pub struct Sample {
    pub seed: u64,
    /// How many vehicles have been rolled.
    pub size: u64,
    requested: Option<u64>,
    steps: u64,
    next_batch: u64,
}

impl Sample {
    pub fn new(requested: Option<u64>, seed: u64) -> Sample {
        Sample {
            seed,
            size: 0,
            requested,
            steps: 0,
            next_batch: RUNS,
        }
    }

    pub fn wanted(&self) -> u64 {
        self.requested.unwrap_or(SAMPLES)
    }

    pub fn is_complete(&self, tally: &Tally) -> bool {
        self.size >= self.wanted()
            || tally.is_full()
            || self.requested.is_none() && self.steps >= STEPS
    }

    /// Rolls one more batch into the tally. A batch that is stopped leaves the tally short.
    pub fn add_batch(
        &mut self,
        program: &Program,
        design: &Design,
        tally: &mut Tally,
        control: Control,
    ) -> Result<(), Diagnostic> {
        let question = program.graph.questions[0];
        let formula = program.graph[question].formula.unwrap_or_default();
        let first_seed = self.seed.rotate_left(32);
        // A vehicle that uses up its budget is an error, so later ones need not be rolled.
        let first_endless = AtomicU64::new(u64::MAX);
        let roll = |numbers: &Range<u64>| {
            let (mut tally, mut steps, mut design) = (Tally::default(), 0, design.clone());
            let mut evaluator = Evaluator::new(program, &design);
            for number in numbers.clone() {
                if control.is_stopped() || number >= first_endless.load(Relaxed) {
                    break;
                }
                design.seed = Some(first_seed.wrapping_add(number));
                evaluator.load(&design);
                let value = evaluator.value_of_piece(Place::of_vehicle(question), formula);
                if evaluator.is_spent()
                    && let Some(problem) = evaluator.problem(value)
                {
                    first_endless.fetch_min(number, Relaxed);
                    return Err(problem);
                }
                tally.count(OddsValue::observe(value, &mut evaluator), &evaluator, 1.0);
                steps += evaluator.steps_taken();
            }
            Ok((tally, steps))
        };
        let batch = self.next_batch.min(self.wanted() - self.size);
        let start = |run: u64| self.size + batch * run / RUNS;
        let runs: Vec<Range<u64>> = (0..RUNS).map(|run| start(run)..start(run + 1)).collect();
        let mut bytes = 0;
        for run in control.threads.map(&runs, roll) {
            let (counts, steps) = run?;
            self.steps += steps;
            bytes += counts.bytes as u64;
            tally.absorb(counts);
        }
        self.size += batch;
        let by_steps = BATCH_STEPS / (self.steps / self.size).max(64);
        let by_bytes = BATCH_BYTES / (bytes / batch).max(1);
        self.next_batch = by_steps.min(by_bytes).clamp(RUNS, 8 * batch.max(RUNS));
        Ok(())
    }
}
