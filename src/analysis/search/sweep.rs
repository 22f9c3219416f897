//! Takes every design through the tape and, where need be, the evaluator, on any number of threads.

use super::grid::{Grid, shuffled};
use super::runner::{BlockOutcome, Runner};
use super::space::{Coordinates, Point, Space};
use super::split::{Order, Split};
use super::tape::{Axes, Vectorized, Vectors};
use super::verdict::Verdict;
use crate::language::parallel::Control;
use std::iter::{chain, zip};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Each design that is tried counts as legal, as failed, or as neither if it breaks a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct SearchCounts {
    pub tried: u64,
    pub legal: u64,
    /// The legal designs that pass every condition.
    pub kept: u64,
    pub failed: u64,
    #[serde(skip)]
    pub first_failed: Option<u64>,
}

/// The results for a block of designs, with one design in each lane.
pub struct Block<'b> {
    /// A design's number is this plus its lane's offset.
    pub first: u64,
    pub offsets: &'b [u64],
    /// Each is a [`Verdict::code`].
    pub verdicts: &'b [f64],
    /// A column for each goal, which means something only where the design is kept.
    pub goals: &'b [&'b [f64]],
}

/// Gathers the designs that one thread keeps, in whatever order they come.
pub trait Collector: Clone + Send + Sync {
    /// Returns false to end the sweep. It must be `#[inline(always)]` to use vector instructions.
    fn take(&mut self, block: &Block) -> bool;
}

/// How the work is done, which never changes the result.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub vectors: Vectors,
    /// The most designs in a block. More spread a step's overhead, and fewer stay in the cache.
    pub lanes: usize,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            vectors: Vectors::available()[0],
            lanes: 2048,
        }
    }
}

pub struct Sweep {
    pub grid: Grid,
    pub split: Split,
    pub vectors: Vectors,
    /// How many designs it will try.
    pub size: u64,
    is_sampled: bool,
    /// The offsets of a block that is not sampled.
    offsets: Vec<u64>,
    blocks: u64,
    /// Neighbouring blocks share most of their work, so a thread takes this many at once.
    batch: u64,
}

/// How far a sweep has come, and what it has kept. Nothing else lasts from slice to slice.
pub struct SweepState<K> {
    pub counts: SearchCounts,
    /// There is one for each thread that has taken part, and always at least one.
    pub collectors: Vec<K>,
    empty_collector: K,
    next_batch: u64,
}

impl<K: Collector> SweepState<K> {
    pub fn new(empty_collector: K) -> SweepState<K> {
        SweepState {
            counts: SearchCounts::default(),
            collectors: vec![empty_collector.clone()],
            empty_collector,
            next_batch: 0,
        }
    }
}

impl Block<'_> {
    pub fn design(&self, lane: usize) -> u64 {
        self.first + self.offsets[lane]
    }
}

impl SearchCounts {
    /// Counts the verdicts of a block, but not its designs.
    #[inline(always)]
    pub fn of(verdicts: &[f64]) -> SearchCounts {
        let mut counts = SearchCounts::default();
        for &verdict in verdicts {
            counts.kept += u64::from(verdict == Verdict::Kept.code());
            counts.legal += u64::from(verdict < Verdict::Illegal.code());
            counts.failed += u64::from(verdict.is_nan());
        }
        counts
    }

    pub fn add(&mut self, other: SearchCounts) {
        self.tried += other.tried;
        self.legal += other.legal;
        self.kept += other.kept;
        self.failed += other.failed;
        self.first_failed = chain(self.first_failed, other.first_failed).min();
    }
}

impl Sweep {
    pub fn new(space: &Space, grid: Grid, sample: Option<u64>, tuning: Tuning) -> Sweep {
        let size = sample.unwrap_or(u64::MAX).min(grid.size);
        let order = sample.map_or(Order::Grid, |_| Order::Sample);
        let split = Split::new(space, order, size as f64, tuning.lanes);
        let layout = &split.schedule.layout;
        let blocks = sample.map_or(layout.blocks(), |_| size.div_ceil(layout.lanes as u64));
        let most_in_batch = match &split {
            Split { left, .. } if !left.is_empty() => 1,
            Split { schedule, .. } if schedule.has_loops() || schedule.asks().next().is_some() => 8,
            _ => 128,
        };
        Sweep {
            offsets: layout.offsets(Axes::MAX, |axis| grid.strides[axis]),
            grid,
            split,
            vectors: tuning.vectors,
            size,
            is_sampled: sample.is_some(),
            blocks,
            batch: (blocks / 16).clamp(1, most_in_batch),
        }
    }

    pub fn point(&self, space: &Space, design: u64) -> Point {
        space.point(self.grid.positions(design), Coordinates::Grid)
    }

    /// Does one slice, and says whether there is more to do.
    pub fn advance<K: Collector>(
        &self,
        space: &Space,
        state: &mut SweepState<K>,
        control: Control,
    ) -> bool {
        let batches = self.blocks.div_ceil(self.batch);
        let batches_left = usize::try_from(batches - state.next_batch).unwrap_or(usize::MAX);
        let threads = control.threads.at_most(batches_left);
        let next = AtomicU64::new(state.next_batch);
        let tried = AtomicU64::new(state.counts.tried);
        let is_paused = AtomicBool::new(false);
        let idle_collectors = Mutex::new(&mut state.collectors);
        let shares = threads.each(|| {
            let collector = idle_collectors
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .pop();
            let mut worker = Worker {
                sweep: self,
                space,
                runner: Runner::new(
                    space,
                    &self.split,
                    Some(&self.grid),
                    self.vectors,
                    control.stop,
                ),
                collector: collector.unwrap_or_else(|| state.empty_collector.clone()),
                counts: SearchCounts::default(),
                sample: Vec::new(),
            };
            // A thread finishes each batch that it takes, so a pause leaves no gap before `next`.
            while !is_paused.load(Relaxed)
                && let turn = next.fetch_add(1, Relaxed)
                && turn < batches
            {
                // The batches are shuffled, so that a sweep which is stopped has been all over.
                let start = shuffled(turn, batches) * self.batch;
                let before = worker.counts.tried;
                if !(start..self.blocks.min(start + self.batch)).all(|block| worker.block(block)) {
                    next.store(batches, Relaxed);
                }
                let done = worker.counts.tried - before;
                if !(control.progress)(tried.fetch_add(done, Relaxed) + done, self.size) {
                    is_paused.store(true, Relaxed);
                }
            }
            (worker.counts, worker.collector)
        });
        for (counts, collector) in shares {
            state.counts.add(counts);
            state.collectors.push(collector);
        }
        state.next_batch = next.into_inner().min(batches);
        state.next_batch < batches
    }
}

struct Worker<'s, K> {
    sweep: &'s Sweep,
    space: &'s Space,
    runner: Runner<'s>,
    collector: K,
    counts: SearchCounts,
    sample: Vec<u64>,
}

impl<K: Collector> Worker<'_, K> {
    /// Runs one block, and returns false if the sweep should end. An unfinished one is not counted.
    fn block(&mut self, block: u64) -> bool {
        let (first, tried) = if self.sweep.is_sampled {
            self.scatter(block)
        } else {
            self.turn_to(block)
        };
        let (sweep, space) = (self.sweep, self.space);
        let offsets = if sweep.is_sampled {
            &self.sample
        } else {
            &sweep.offsets
        };
        let outcome = self.runner.run(offsets.len(), |lane| {
            sweep.point(space, first + offsets[lane])
        });
        if outcome == BlockOutcome::Stopped {
            return false;
        }
        let mut goes_on = true;
        if outcome == BlockOutcome::Judged {
            let column = |at: usize| &self.runner.column(at)[..offsets.len()];
            let goals: Vec<&[f64]> = (1..=space.goals.len()).map(column).collect();
            let block = Block {
                first,
                offsets,
                verdicts: column(0),
                goals: &goals,
            };
            goes_on = self.sweep.vectors.run(Delivery {
                block,
                counts: &mut self.counts,
                collector: &mut self.collector,
            });
        }
        self.counts.tried += tried;
        goes_on
    }

    /// Gives the number of the block's first design, and how many it holds.
    fn turn_to(&mut self, block: u64) -> (u64, u64) {
        self.runner.machine.turn_to(block);
        let (grid, firsts) = (&self.sweep.grid, &self.runner.machine.firsts);
        let first = zip(firsts, &grid.strides).map(|(position, stride)| position * stride);
        let wheels = self.sweep.split.schedule.layout.wheels.iter();
        let widths = wheels.map(|it| it.width.min(grid.counts[it.axis] - firsts[it.axis]));
        (first.sum(), widths.product())
    }

    fn scatter(&mut self, block: u64) -> (u64, u64) {
        let lanes = self.sweep.split.schedule.layout.lanes as u64;
        let places = block * lanes..self.sweep.size.min((block + 1) * lanes);
        self.sample.clear();
        self.sample
            .extend(places.map(|at| shuffled(at, self.sweep.grid.size)));
        self.runner.machine.scatter(&self.sample);
        (0, self.sample.len() as u64)
    }
}

/// Counts a block's verdicts, and hands it to the collector.
struct Delivery<'h, K> {
    block: Block<'h>,
    counts: &'h mut SearchCounts,
    collector: &'h mut K,
}

impl<K: Collector> Vectorized for Delivery<'_, K> {
    type Output = bool;

    #[inline(always)]
    fn run(self) -> bool {
        let (mut own, block) = (SearchCounts::of(self.block.verdicts), self.block);
        let known = self.counts.first_failed;
        if own.failed > 0 && known.is_none_or(|known| known > block.first) {
            own.first_failed = (0..block.verdicts.len())
                .filter(|&lane| block.verdicts[lane].is_nan())
                .map(|lane| block.design(lane))
                .min();
        }
        self.counts.add(own);
        self.collector.take(&block)
    }
}
