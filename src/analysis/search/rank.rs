//! Keeps the best designs. What is kept never depends on the order in which they come.

use super::judge::Verdict;
use super::space::Goal;
use super::sweep::{Block, Keeper};
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

/// A longer trade-off front is no help to anyone, and would take memory without end.
pub const LONGEST_FRONT: usize = 200_000;
/// Lanes that are tested together, to pass over those that hold nothing good enough.
const RUN: usize = 32;

/// How good a design is for one goal, without the noise that would break a tie. More is better.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Score(f64);

impl Score {
    /// Rounds to 40 bits, or about twelve digits. Past that size whole numbers would be joined, so it stops.
    #[inline(always)]
    fn new(x: f64) -> Score {
        const NOISE: u64 = (1 << 13) - 1;
        let rounded = f64::from_bits(x.to_bits().wrapping_add(NOISE / 2) & !NOISE);
        Score(if x.abs() < (1_u64 << 40) as f64 { rounded + 0.0 } else { x })
    }
}

impl Eq for Score {}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The best few for one goal or, with none, the first few.
#[derive(Clone)]
pub struct Best {
    sign: f64,
    most: usize,
    designs: BTreeSet<(Reverse<Score>, u64)>,
}

impl Best {
    pub fn new(goal: Option<&Goal>, most: usize) -> Best {
        Best { sign: goal.map_or(0.0, |goal| goal.sign), most, designs: BTreeSet::new() }
    }

    /// The score and the number that a design must beat.
    fn bar(&self) -> (f64, u64) {
        let worst = self.designs.last().filter(|_| self.designs.len() >= self.most);
        worst.map_or((f64::NEG_INFINITY, 0), |&(Reverse(score), design)| (score.0, design))
    }

    fn offer(&mut self, score: Score, design: u64) {
        self.designs.insert((Reverse(score), design));
        if self.designs.len() > self.most {
            self.designs.pop_last();
        }
    }

    /// The best of all, the best first.
    pub fn winners(all: Vec<Best>) -> Vec<u64> {
        let most = all.first().map_or(0, |best| best.most);
        let designs: BTreeSet<_> = all.into_iter().flat_map(|best| best.designs).collect();
        designs.into_iter().take(most).map(|(_, design)| design).collect()
    }
}

impl Keeper for Best {
    #[inline(always)]
    fn take(&mut self, block: &Block) -> bool {
        let (sign, mut bar, goal) = (self.sign, self.bar(), block.goals.first().copied().unwrap_or(block.fates));
        let beats = |(score, design): (f64, u64), ((&fate, &x), &offset): ((&f64, &f64), &u64)| {
            let own = Score::new(x * sign).0;
            (fate == Verdict::Kept.code()) & ((own > score) | (own == score) & (block.first + offset < design))
        };
        for ((fates, goals), offsets) in block.fates.chunks(RUN).zip(goal.chunks(RUN)).zip(block.offsets.chunks(RUN)) {
            let lanes = fates.iter().zip(goals).zip(offsets);
            if lanes.clone().fold(false, |any, lane| any | beats(bar, lane)) {
                for lane @ ((_, &x), &offset) in lanes {
                    if beats(bar, lane) {
                        self.offer(Score::new(x * sign), block.first + offset);
                        bar = self.bar();
                    }
                }
            }
        }
        true
    }
}

/// The designs that no other beats on both of two goals.
#[derive(Clone)]
pub struct Front {
    signs: [f64; 2],
    /// By the first score. The second falls as it rises.
    designs: BTreeMap<Score, (Score, u64)>,
    /// The last design to turn another away. It is likely to beat the next as well.
    champion: (f64, f64, u64),
}

impl Front {
    pub fn new(first: &Goal, second: &Goal) -> Front {
        Front { signs: [first.sign, second.sign], designs: BTreeMap::new(), champion: (f64::NEG_INFINITY, 0.0, 0) }
    }

    fn offer(&mut self, first: Score, second: Score, design: u64) {
        if let Some((&own_first, &(own_second, own))) = self.designs.range(first..).next()
            && (own_second, own_first, Reverse(own)) > (second, first, Reverse(design))
        {
            self.champion = (own_first.0, own_second.0, own);
            return;
        }
        while let Some((&beaten, _)) = self.designs.range(..=first).next_back().filter(|(_, own)| own.0 <= second) {
            self.designs.remove(&beaten);
        }
        self.designs.insert(first, (second, design));
    }

    /// The whole front, the best for the first goal first; `None` if it is too long.
    pub fn winners(all: Vec<Front>) -> Option<Vec<u64>> {
        let mut all = all.into_iter().map(|front| Some(front).filter(|front| front.designs.len() <= LONGEST_FRONT));
        let mut whole = all.next()??;
        for other in all {
            other?.designs.into_iter().for_each(|(first, (second, design))| whole.offer(first, second, design));
        }
        (whole.designs.len() <= LONGEST_FRONT)
            .then(|| whole.designs.into_values().rev().map(|(_, design)| design).collect())
    }
}

impl Keeper for Front {
    #[inline(always)]
    fn take(&mut self, block: &Block) -> bool {
        let (signs, &[firsts, seconds]) = (self.signs, block.goals) else { return false };
        let scores = |(&a, &b): (&f64, &f64)| (Score::new(a * signs[0]), Score::new(b * signs[1]));
        let stands = |(first, second, design): (f64, f64, u64), ((&fate, &offset), goals): ((&f64, &u64), _)| {
            let (Score(a), Score(b)) = scores(goals);
            let wins_tie = (a == first) & (b == second) & (block.first + offset < design);
            (fate == Verdict::Kept.code()) & ((a > first) | (b > second) | wins_tie)
        };
        let runs =
            block.fates.chunks(RUN).zip(block.offsets.chunks(RUN)).zip(firsts.chunks(RUN).zip(seconds.chunks(RUN)));
        for ((fates, offsets), (firsts, seconds)) in runs {
            let (lanes, champion) = (fates.iter().zip(offsets).zip(firsts.iter().zip(seconds)), self.champion);
            if lanes.clone().fold(false, |any, lane| any | stands(champion, lane)) {
                for lane @ ((_, &offset), goals) in lanes {
                    if stands(self.champion, lane) {
                        let (first, second) = scores(goals);
                        self.offer(first, second, block.first + offset);
                    }
                }
            }
        }
        self.designs.len() <= LONGEST_FRONT
    }
}
