//! Takes every design through the tape and, where need be, the evaluator, on any number of threads.

use super::space::Space;
use super::split::Split;
use super::tape::{Axes, Machine, Vectorized, Vectors};
use super::verdict::{DesignEvaluator, Verdict};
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
    /// Without the tape, the evaluator does everything.
    pub uses_tape: bool,
    pub vectors: Vectors,
    /// The most designs in a block. More spread a step's overhead, and fewer stay in the cache.
    pub lanes: usize,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            uses_tape: true,
            vectors: Vectors::available()[0],
            lanes: 2048,
        }
    }
}

pub struct Sweep {
    pub split: Split,
    pub vectors: Vectors,
    /// How many designs it will try.
    pub size: u64,
    is_sampled: bool,
    /// The offsets of a block that is not sampled.
    offsets: Vec<u64>,
}

/// How far a sweep has come, and what it has kept. Nothing else lasts from slice to slice.
pub struct SweepState<K> {
    pub counts: SearchCounts,
    /// There is one for each thread that has taken part, and always at least one.
    pub collectors: Vec<K>,
    empty_collector: K,
    next_block: u64,
}

impl<K: Collector> SweepState<K> {
    pub fn new(empty_collector: K) -> SweepState<K> {
        SweepState {
            counts: SearchCounts::default(),
            collectors: vec![empty_collector.clone()],
            empty_collector,
            next_block: 0,
        }
    }
}

impl Block<'_> {
    pub fn design(&self, lane: usize) -> u64 {
        self.first + self.offsets[lane]
    }
}

impl SearchCounts {
    fn add(&mut self, other: SearchCounts) {
        self.tried += other.tried;
        self.legal += other.legal;
        self.kept += other.kept;
        self.failed += other.failed;
        self.first_failed = chain(self.first_failed, other.first_failed).min();
    }
}

impl Sweep {
    pub fn new(space: &Space, sample: Option<u64>, tuning: Tuning) -> Sweep {
        let split = Split::new(space, sample.is_some(), tuning);
        let layout = &split.schedule.layout;
        Sweep {
            offsets: layout.offsets(Axes::MAX, |axis| space.grid.strides[axis]),
            split,
            vectors: tuning.vectors,
            size: sample.unwrap_or(u64::MAX).min(space.grid.size),
            is_sampled: sample.is_some(),
        }
    }

    /// For each lane of a block, how far its design's number is past the block's first.
    fn offsets<'s>(&'s self, sample: &'s [u64]) -> &'s [u64] {
        if self.is_sampled {
            sample
        } else {
            &self.offsets
        }
    }

    /// Does one slice, and says whether there is more to do.
    pub fn advance<K: Collector>(
        &self,
        space: &Space,
        state: &mut SweepState<K>,
        control: Control,
    ) -> bool {
        let layout = &self.split.schedule.layout;
        let blocks = if self.is_sampled {
            self.size.div_ceil(layout.lanes as u64)
        } else {
            layout.blocks()
        };
        let blocks_left = usize::try_from(blocks - state.next_block).unwrap_or(usize::MAX);
        let threads = control.threads.at_most(blocks_left);
        // Neighbouring blocks share most of their work, so a thread takes many at once.
        let batch = if self.split.left.is_empty() {
            (blocks / (16 * threads.count as u64)).clamp(1, 256)
        } else {
            1
        };
        let next = AtomicU64::new(state.next_block);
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
                stop: control.stop,
                machine: Machine::new(
                    &self.split.schedule,
                    space.graph(),
                    &space.grid,
                    self.vectors,
                ),
                design_evaluator: DesignEvaluator::new(space),
                collector: collector.unwrap_or_else(|| state.empty_collector.clone()),
                counts: SearchCounts::default(),
                sample: Vec::new(),
                corrected: vec![Vec::new(); 1 + space.goals.len()],
            };
            // A thread finishes each batch that it takes, so a pause leaves no gap before `next`.
            while !is_paused.load(Relaxed)
                && let start = next.fetch_add(batch, Relaxed)
                && start < blocks
            {
                let before = worker.counts.tried;
                if !(start..blocks.min(start + batch)).all(|block| worker.block(block)) {
                    next.store(blocks, Relaxed);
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
        state.next_block = next.into_inner().min(blocks);
        state.next_block < blocks
    }
}

struct Worker<'s, K> {
    sweep: &'s Sweep,
    space: &'s Space,
    stop: &'s AtomicBool,
    machine: Machine<'s>,
    design_evaluator: DesignEvaluator<'s>,
    collector: K,
    counts: SearchCounts,
    sample: Vec<u64>,
    /// The columns of verdicts and then of goals, after the evaluator has corrected them.
    corrected: Vec<Vec<f64>>,
}

impl<K: Collector> Worker<'_, K> {
    /// Runs one block, and returns false if the sweep should end. An unfinished one is not counted.
    fn block(&mut self, block: u64) -> bool {
        let (first, tried) = if self.sweep.is_sampled {
            self.scatter(block)
        } else {
            self.turn_to(block)
        };
        if self.stop.load(Relaxed) {
            return false;
        }
        let mut goes_on = true;
        if self.machine.run() {
            let split = &self.sweep.split;
            let is_corrected =
                !split.left.is_empty() || split.has_doubts && self.machine.result(1).contains(&1.0);
            if is_corrected && !self.finish(first) {
                return false;
            }
            let offsets = self.sweep.offsets(&self.sample);
            let column = |at: usize| {
                if is_corrected {
                    &self.corrected[at][..offsets.len()]
                } else {
                    &result(&self.machine, split, at)[..offsets.len()]
                }
            };
            let goals: Vec<&[f64]> = (1..self.corrected.len()).map(column).collect();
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
        self.machine.turn_to(block);
        let (grid, firsts) = (&self.space.grid, &self.machine.firsts);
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
            .extend(places.map(|at| self.space.grid.shuffled(at)));
        self.machine.scatter(&self.sample);
        (0, self.sample.len() as u64)
    }

    /// Asks the evaluator about each design that the tape left open. Returns false if stopped.
    fn finish(&mut self, first: u64) -> bool {
        let split = &self.sweep.split;
        for (at, column) in self.corrected.iter_mut().enumerate() {
            result(&self.machine, split, at).clone_into(column);
        }
        for (lane, offset) in self.sweep.offsets(&self.sample).iter().enumerate() {
            let verdict = self.corrected[0][lane];
            let is_doubted = split.has_doubts && self.machine.result(1)[lane] == 1.0;
            let requirements = match verdict {
                _ if verdict == Verdict::Illegal.code() => continue,
                // The other tests may show it to be illegal or unwanted, which outweighs failing.
                _ if verdict.is_nan() && split.has_requirements_left => &self.space.requirements,
                _ if verdict.is_nan() => continue,
                _ if split.has_requirements_left
                    || is_doubted
                    || split.has_goals_left && verdict == Verdict::Kept.code() =>
                {
                    &split.requirements
                }
                _ => continue,
            };
            if self.stop.load(Relaxed) {
                return false;
            }
            self.design_evaluator.load(first + offset);
            self.corrected[0][lane] = self.design_evaluator.verdict(requirements).code();
            for (column, &goal) in zip(&mut self.corrected[1..], &self.design_evaluator.goals) {
                column[lane] = goal;
            }
        }
        true
    }
}

/// Gives the tape's verdicts if `at` is 0, and otherwise one of its goals.
fn result<'m>(machine: &'m Machine, split: &Split, at: usize) -> &'m [f64] {
    machine.result(at + usize::from(at > 0 && split.has_doubts))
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
        let (block, mut own) = (self.block, SearchCounts::default());
        for &verdict in block.verdicts {
            own.kept += u64::from(verdict == Verdict::Kept.code());
            own.legal += u64::from(verdict < Verdict::Illegal.code());
            own.failed += u64::from(verdict.is_nan());
        }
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
