//! Finds the edge at which a condition changes, by asking about one value after another.

use super::arithmetic::{less, tolerance, whole};
use super::digits::{SIGNIFICANT, to_significant};
use std::hint::select_unpredictable;

/// The halving stops well inside the tolerance of the comparisons that steer it.
const NARROW: f64 = 1e-13;
/// An edge that is this near 0, relative to the width of the range, is narrowed no further.
const NEAR_ZERO: f64 = 1e-24;
/// A decimal with more digits than this would be near an edge by chance.
const MOST_SHORT_DIGITS: usize = 9;

/// The answer is always a value in the range at which the condition has been seen to hold.
pub struct Bisection {
    /// The end that would be the best answer, and the other.
    ends: [f64; 2],
    fails: f64,
    holds: f64,
    trying: f64,
    is_whole: bool,
    stage: Stage,
}

enum Stage {
    BestEnd,
    OtherEnd,
    Halving,
    /// The tidy decimals at the edge that are left to try, with the shortest last.
    Tidying(Vec<f64>),
}

pub enum Probe {
    Try(f64),
    Found(f64),
    NeitherEnd([f64; 2]),
}

/// Gives the least power of ten by which a figure must differ from `x` to be shown as different.
fn visible_step(x: f64) -> f64 {
    libm::exp10(libm::log10(3e-9 * x.abs()).ceil()).min(1e-3)
}

impl Bisection {
    /// Gives `None` if the range is empty.
    pub fn new(from: f64, to: f64, greatest: bool, is_whole: bool) -> Option<Bisection> {
        let (best, other) = if greatest { (to, from) } else { (from, to) };
        (!less(to, from)).then_some(Bisection {
            ends: [best, other],
            fails: best,
            holds: other,
            trying: best,
            is_whole,
            stage: Stage::BestEnd,
        })
    }

    /// The value whose verdict it is waiting for.
    pub fn trying(&self) -> f64 {
        self.trying
    }

    /// Whether an answer is in hand, so that a condition which can't be worked out is only a no.
    pub fn has_answer(&self) -> bool {
        matches!(self.stage, Stage::Tidying(_))
    }

    /// Takes the condition's verdict on the last value tried.
    #[inline]
    pub fn advance(&mut self, holds: bool) -> Probe {
        let next = match (&mut self.stage, holds) {
            (Stage::BestEnd | Stage::Tidying(_), true) => return Probe::Found(self.trying),
            (Stage::OtherEnd, false) => return Probe::NeitherEnd(self.ends),
            (Stage::BestEnd, false) => {
                self.stage = Stage::OtherEnd;
                Some(self.holds)
            }
            (Stage::Tidying(rest), false) => rest.pop(),
            (Stage::OtherEnd, true) | (Stage::Halving, _) => {
                // Each verdict is a toss-up, which a branch would mispredict half of the time.
                *select_unpredictable(holds, &mut self.holds, &mut self.fails) = self.trying;
                self.halve()
            }
        };
        self.trying = next.unwrap_or(self.holds);
        next.map_or(Probe::Found(self.holds), Probe::Try)
    }

    fn half_width(&self) -> f64 {
        (self.ends[0] / 2.0 - self.ends[1] / 2.0).abs()
    }

    fn halve(&mut self) -> Option<f64> {
        self.stage = Stage::Halving;
        let mut middle = self.fails / 2.0 + self.holds / 2.0;
        if self.is_whole {
            middle = middle.floor();
        }
        let is_new = middle != self.fails && middle != self.holds;
        if self.is_whole {
            return is_new.then_some(middle);
        }
        let narrow = (NARROW * middle.abs()).min(1e-3);
        let narrow = narrow.max(NEAR_ZERO * self.half_width().min(1.0));
        if is_new && (self.fails - self.holds).abs() > narrow {
            return Some(middle);
        }
        let mut decimals = self.tidy_decimals();
        decimals.reverse();
        let first = decimals.pop();
        self.stage = Stage::Tidying(decimals);
        first
    }

    /// Lists the decimals that the edge may stand for, from the shortest.
    #[inline(never)]
    fn tidy_decimals(&self) -> Vec<f64> {
        // A comparison lets a value pass that is one tolerance short of the edge on paper.
        let inward = (self.ends[1] - self.ends[0]).signum();
        let slack = tolerance(self.holds, self.holds);
        let edge = self.holds + inward * slack;
        let mut decimals = Vec::new();
        if edge.abs() <= (1e-9 * self.half_width()).min(1e-6) {
            decimals.push(0.0);
        }
        // That tolerance is of the things compared, which may be far larger than the answer. So a
        // very short decimal may be further off, though never by as much as a thousandth more.
        let furthest = (3.0 * slack).max(5e-4);
        for digits in 1..=MOST_SHORT_DIGITS {
            let near = to_significant(edge, digits);
            let allowed = libm::exp10(-3.0 - digits as f64).clamp(1e-9, 1e-6) * edge.abs();
            if (near - edge).abs() > allowed.min(furthest) {
                continue;
            }
            decimals.push(near);
            // In `x > 2` the edge itself fails, and the answer must not be shown as 2.
            if digits <= 6 && (self.holds - near) * inward > 0.0 {
                decimals.push(near + inward * visible_step(near));
            }
        }
        decimals.extend(whole(edge));
        decimals.push(to_significant(edge, SIGNIFICANT));
        let [best, other] = self.ends;
        decimals.retain(|x| (best.min(other)..=best.max(other)).contains(x));
        let is_new =
            |&(at, x): &(usize, &f64)| decimals[..at].iter().all(|it| it.to_bits() != x.to_bits());
        decimals
            .iter()
            .enumerate()
            .filter(is_new)
            .map(|(_, &x)| x)
            .collect()
    }
}
