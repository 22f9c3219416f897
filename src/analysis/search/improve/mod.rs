//! Looks for a good design in a space that is too large to try whole.
//!
//! A few islands each breed new designs from their best, and pool what they find between rounds.
//! Each has its own random numbers, and counts its work in steps, so threads change nothing.

mod island;
mod moves;

use super::limits::steps_a_design;
use super::results::Findings;
use super::runner::Runner;
use super::space::{Point, Space};
use super::split::{Order, Split};
use super::sweep::SearchCounts;
use super::tape::Vectors;
use crate::language::parallel::Control;
use island::{Island, Pool, Shared};
use itertools::Itertools;
use moves::{Moves, Random};
use std::sync::{Mutex, MutexGuard, PoisonError};

const ISLANDS: u64 = 4;
/// The usual effort is this many rounds, and this many steps of the evaluator in all.
const ROUNDS: u64 = 32;
const STEPS: f64 = 8e8;
const LANES: usize = 256;
/// What it costs in steps to make a design, to fill in one of its positions, and to multiply.
const BREEDING: f64 = 40.0;
const POSITION: f64 = 1.5;
const MULTIPLYING: f64 = 0.05;
/// A small space is given no more effort than would try each design this often.
const MOST_VISITS: f64 = 100.0;

pub struct Improvement {
    pub split: Split,
    pub vectors: Vectors,
    moves: Moves,
    islands: Vec<Mutex<Island>>,
    archive: Pool,
    winners: usize,
    pub rounds: u64,
    rounds_done: u64,
    is_stopped: bool,
}

impl Improvement {
    pub fn new(space: &Space, effort: u32, winners: usize) -> Improvement {
        let moves = Moves::new(space);
        let steps = steps_a_design(space, &space.requirements, samples(&moves));
        Improvement {
            split: Split::new(space, Order::Points, STEPS / steps, LANES),
            vectors: Vectors::available()[0],
            moves,
            islands: (0..ISLANDS)
                .map(|number| Mutex::new(Island::new(number)))
                .collect(),
            archive: Pool::default(),
            winners,
            rounds: ROUNDS * u64::from(effort),
            rounds_done: 0,
            is_stopped: false,
        }
    }

    /// Does one slice, and says whether there is more to do.
    pub fn advance(&mut self, space: &Space, control: Control) -> bool {
        let schedule = &self.split.schedule;
        let tape_steps =
            BREEDING + POSITION * self.moves.home.len() as f64 + MULTIPLYING * schedule.weight;
        let steps = STEPS.min(MOST_VISITS * space.size() * tape_steps);
        while self.rounds_done < self.rounds && !self.is_stopped {
            let shared = Shared {
                moves: &self.moves,
                archive: &self.archive,
                lanes: schedule.layout.lanes,
                winners: self.winners,
                tape_steps,
            };
            control.threads.map(&self.islands, |island| {
                let (mut island, mut runner) = (
                    lock(island),
                    Runner::new(space, &self.split, None, self.vectors, control.stop),
                );
                island.allowance += steps / (ROUNDS * ISLANDS) as f64;
                island.run(&shared, &mut runner);
            });
            for island in &self.islands {
                lock(island).lend_to(&mut self.archive);
            }
            self.is_stopped = control.is_stopped();
            self.rounds_done += u64::from(!self.is_stopped);
            if !(control.progress)(self.rounds_done, self.rounds) {
                return self.rounds_done < self.rounds && !self.is_stopped;
            }
        }
        false
    }

    pub fn findings(&self) -> Findings<'_> {
        let (mut counts, mut winners, mut first_failed) =
            (SearchCounts::default(), Vec::new(), None);
        for island in self.islands.iter().map(lock) {
            counts.add(island.counts);
            winners.extend(island.winners.iter().cloned());
            first_failed = first_failed.or_else(|| island.first_failed.clone());
        }
        Findings {
            counts,
            is_stopped: self.rounds_done < self.rounds,
            is_local: true,
            best: winners
                .into_iter()
                .sorted()
                .dedup()
                .map(|(.., point)| point)
                .collect(),
            front: None,
            first_failed,
            samples: Box::new(samples(&self.moves)),
        }
    }
}

fn lock(island: &Mutex<Island>) -> MutexGuard<'_, Island> {
    island.lock().unwrap_or_else(PoisonError::into_inner)
}

fn samples(moves: &Moves) -> impl Iterator<Item = Point> {
    let mut random = Random::new(ISLANDS);
    std::iter::repeat_with(move || {
        let mut point = Point::new();
        moves.sample(&mut point, &mut random);
        point
    })
}
