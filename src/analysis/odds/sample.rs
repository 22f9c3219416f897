//! Estimates odds by rolling many vehicles, on every core.
//!
//! Each vehicle's seed comes from its number, and tallies are joined in order, so the result is the
//! same with any number of threads.

use super::tally::{Sighting, Tally};
use super::{OddsRequest, Watch};
use crate::engine::eval::{Evaluator, Place, Program};
use crate::engine::vehicle::Design;
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::DefId;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Unless a number is asked for: this many vehicles, or as many as fit in these steps.
const SAMPLES: u64 = 100_000;
const STEPS: u64 = 2_000_000_000;
/// A batch is sized to take about this many steps and bytes, and is shared out in this many runs.
const BATCH_STEPS: u64 = 60_000_000;
const BATCH_BYTES: u64 = 16 * 1024 * 1024;
const RUNS: u64 = 64;

/// The counts, and how many vehicles were rolled; `None` if the work was cancelled.
pub fn tally(
    program: &Program,
    design: &Design,
    question: DefId,
    query: &OddsRequest,
    watch: Watch,
) -> Result<Option<(Tally, u64)>, Diagnostic> {
    let first_seed = query.seed.rotate_left(32);
    let sampler =
        Sampler { program, design, question, first_seed, cancelled: watch.cancelled, first_endless: u64::MAX.into() };
    let wanted = query.samples.unwrap_or(SAMPLES);
    let (mut tally, mut done, mut steps, mut size) = (Tally::default(), 0, 0, RUNS);
    while done < wanted && !tally.is_full() && (query.samples.is_some() || steps < STEPS) {
        size = size.min(wanted - done);
        let runs: Vec<_> = (0..RUNS)
            .into_par_iter()
            .map(|run| sampler.run(done + size * run / RUNS..done + size * (run + 1) / RUNS))
            .collect();
        if watch.is_cancelled() {
            return Ok(None);
        }
        let mut bytes = 0;
        for run in runs {
            let (counts, taken) = run?;
            (steps, bytes) = (steps + taken, bytes + counts.bytes as u64);
            tally.absorb(counts);
        }
        done += size;
        size = (BATCH_STEPS / (steps / done).max(64))
            .min(BATCH_BYTES / (bytes / size).max(1))
            .clamp(RUNS, 8 * size.max(RUNS));
        (watch.progress)(done, wanted);
    }
    Ok(Some((tally, done)))
}

struct Sampler<'a> {
    program: &'a Program,
    design: &'a Design,
    question: DefId,
    first_seed: u64,
    cancelled: &'a AtomicBool,
    /// The first vehicle known to use up its whole budget. Each such is too slow to go on after.
    first_endless: AtomicU64,
}

impl Sampler<'_> {
    /// The counts for these vehicles, and the steps that they took.
    fn run(&self, numbers: Range<u64>) -> Result<(Tally, u64), Diagnostic> {
        let (mut tally, mut steps, mut design) = (Tally::default(), 0, self.design.clone());
        let mut evaluator = Evaluator::new(self.program, &design);
        let formula = self.program.graph[self.question].formula.unwrap_or_default();
        let is_wanted = |&number: &u64| {
            !self.cancelled.load(Ordering::Relaxed) && number < self.first_endless.load(Ordering::Relaxed)
        };
        for number in numbers.take_while(is_wanted) {
            design.seed = Some(self.first_seed.wrapping_add(number));
            evaluator.load(&design);
            let value = evaluator.value_of_piece(Place::of_vehicle(self.question), formula);
            if let Some(problem) = evaluator
                .failure(value)
                .filter(|_| evaluator.is_spent())
                .and_then(|failure| evaluator.diagnose(failure))
            {
                self.first_endless.fetch_min(number, Ordering::Relaxed);
                return Err(problem);
            }
            tally.count(Sighting::of(value, &mut evaluator), &evaluator, 1.0);
            steps += evaluator.steps_taken();
        }
        Ok((tally, steps))
    }
}
