//! Keeps the best designs. What is kept never depends on the order in which they come.

use super::sweep::{Block, Collector};
use super::verdict::Verdict;
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

/// A longer trade-off front is no help to anyone, and would take memory without end.
pub const LONGEST_FRONT: usize = 200_000;
/// This many lanes are tested together, so that a run with nothing good enough is skipped at once.
const RUN: usize = 32;

/// How good a design is for one goal, without the noise that would break a tie. More is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score(f64);

impl Score {
    /// Rounds to 40 bits, or about twelve digits, except past 2^40, so whole numbers stay distinct.
    #[inline(always)]
    pub fn new(x: f64) -> Score {
        const NOISE: u64 = (1 << 13) - 1;
        let rounded = f64::from_bits(x.to_bits().wrapping_add(NOISE / 2) & !NOISE);
        Score(if x.abs() < (1_u64 << 40) as f64 {
            rounded + 0.0
        } else {
            x
        })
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

/// The best few designs for one goal, or the first few if there is no goal.
#[derive(Clone)]
pub struct Best {
    sign: f64,
    most: usize,
    designs: BTreeSet<(Reverse<Score>, u64)>,
}

impl Best {
    pub fn new(sign: f64, most: usize) -> Best {
        Best {
            sign,
            most,
            designs: BTreeSet::new(),
        }
    }

    /// The score and the number that a design must beat.
    fn bar(&self) -> (f64, u64) {
        match self.designs.last() {
            Some(&(Reverse(score), design)) if self.designs.len() >= self.most => (score.0, design),
            _ => (f64::NEG_INFINITY, 0),
        }
    }

    fn offer(&mut self, score: Score, design: u64) {
        self.designs.insert((Reverse(score), design));
        if self.designs.len() > self.most {
            self.designs.pop_last();
        }
    }

    /// Merges each thread's designs, and puts the best first.
    pub fn winners(all: Vec<Best>) -> Vec<u64> {
        let most = all.first().map_or(0, |best| best.most);
        let designs: BTreeSet<_> = all.into_iter().flat_map(|best| best.designs).collect();
        let best = designs.into_iter().take(most);
        best.map(|(_, design)| design).collect()
    }
}

impl Collector for Best {
    #[inline(always)]
    fn take(&mut self, block: &Block) -> bool {
        let (sign, mut bar) = (self.sign, self.bar());
        let goal = block.goals.first().copied().unwrap_or(block.verdicts);
        let beats = |(score, design): (f64, u64),
                     ((&verdict, &x), &offset): ((&f64, &f64), &u64)| {
            let own = Score::new(x * sign).0;
            (verdict == Verdict::Kept.code())
                & ((own > score) | (own == score) & (block.first + offset < design))
        };
        let runs = block.verdicts.chunks(RUN).zip(goal.chunks(RUN));
        for ((verdicts, goals), offsets) in runs.zip(block.offsets.chunks(RUN)) {
            let lanes = verdicts.iter().zip(goals).zip(offsets);
            if lanes.clone().fold(false, |any, it| any | beats(bar, it)) {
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
    /// The key is the first score. The second score falls as the first rises.
    designs: BTreeMap<Score, (Score, u64)>,
    /// The last design to turn another away. It is likely to beat the next as well.
    champion: (f64, f64, u64),
}

impl Front {
    pub fn new(signs: [f64; 2]) -> Front {
        Front {
            signs,
            designs: BTreeMap::new(),
            champion: (f64::NEG_INFINITY, 0.0, 0),
        }
    }

    fn offer(&mut self, first: Score, second: Score, design: u64) {
        if let Some((&own_first, &(own_second, own))) = self.designs.range(first..).next()
            && (own_second, own_first, Reverse(own)) > (second, first, Reverse(design))
        {
            self.champion = (own_first.0, own_second.0, own);
            return;
        }
        while let Some((&beaten, own)) = self.designs.range(..=first).next_back()
            && own.0 <= second
        {
            self.designs.remove(&beaten);
        }
        self.designs.insert(first, (second, design));
    }

    /// Merges the threads' fronts, best for the first goal first. Gives `None` if it is too long.
    pub fn winners(all: Vec<Front>) -> Option<Vec<u64>> {
        if all.iter().any(Front::is_too_long) {
            return None;
        }
        let whole = all.into_iter().reduce(|mut whole, other| {
            for (first, (second, design)) in other.designs {
                whole.offer(first, second, design);
            }
            whole
        })?;
        let designs = whole.designs.values().rev().map(|&(_, design)| design);
        (!whole.is_too_long()).then(|| designs.collect())
    }

    fn is_too_long(&self) -> bool {
        self.designs.len() > LONGEST_FRONT
    }
}

impl Collector for Front {
    #[inline(always)]
    fn take(&mut self, block: &Block) -> bool {
        let (signs, &[firsts, seconds]) = (self.signs, block.goals) else {
            return false;
        };
        let scores = |(&a, &b): (&f64, &f64)| (Score::new(a * signs[0]), Score::new(b * signs[1]));
        let stands = |(first, second, design): (f64, f64, u64),
                      ((&verdict, &offset), goals): ((&f64, &u64), _)| {
            let (Score(a), Score(b)) = scores(goals);
            let wins_tie = (a == first) & (b == second) & (block.first + offset < design);
            (verdict == Verdict::Kept.code()) & ((a > first) | (b > second) | wins_tie)
        };
        let runs = block
            .verdicts
            .chunks(RUN)
            .zip(block.offsets.chunks(RUN))
            .zip(firsts.chunks(RUN).zip(seconds.chunks(RUN)));
        for ((verdicts, offsets), (firsts, seconds)) in runs {
            let lanes = verdicts.iter().zip(offsets).zip(firsts.iter().zip(seconds));
            let champion = self.champion;
            if lanes
                .clone()
                .fold(false, |any, lane| any | stands(champion, lane))
            {
                for lane @ ((_, &offset), goals) in lanes {
                    if stands(self.champion, lane) {
                        let (first, second) = scores(goals);
                        self.offer(first, second, block.first + offset);
                    }
                }
            }
        }
        !self.is_too_long()
    }
}
