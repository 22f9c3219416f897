//! Works out the least and the most that a column can hold. That shows many steps to be safe from
//! failure, and many sums to need no tolerance.

use super::{ColumnId, Step, Tape};
use crate::language::quantity::arithmetic::{Function, Operator};
use itertools::{Itertools, iproduct};

/// Up to this size, the tolerance never joins two whole numbers, and their sums are exact.
const SMALL: f64 = 1e15;

/// These hold wherever the column has not failed.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: f64,
    high: f64,
    is_whole: bool,
}

impl Bounds {
    pub const ANY: Bounds = Bounds {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
        is_whole: false,
    };

    pub fn below(count: u64) -> Bounds {
        Bounds::of([0.0, count.saturating_sub(1) as f64])
    }

    /// The failures among these are passed over.
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Bounds {
        let only = |x: f64| Bounds {
            low: x,
            high: x,
            is_whole: x.fract() == 0.0,
        };
        let sound = numbers.into_iter().filter(|x| x.is_finite());
        sound.map(only).reduce(Bounds::union).unwrap_or(only(0.0))
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            is_whole: self.is_whole && other.is_whole,
        }
    }

    /// Gives `None` if the operator might fail for some numbers within these bounds.
    pub fn arithmetic(operator: Operator, a: Bounds, b: Bounds) -> Option<Bounds> {
        use Operator::{Add, Divide, Max, Min, Multiply, Subtract};
        let is_whole = match operator {
            Add | Subtract | Multiply | Min | Max => a.is_whole && b.is_whole,
            Divide if b.low > 0.0 || b.high < 0.0 => false,
            _ => return None,
        };
        // Each of these is monotonic in each operand, rounding and all, so the corners are the extremes.
        let corners =
            iproduct!([a.low, a.high], [b.low, b.high]).map(|(a, b)| operator.apply(a, b));
        Bounds::spanning(corners, is_whole)
    }

    /// Gives `None` if the function might fail for some number within these bounds.
    pub fn apply(self, function: Function) -> Option<Bounds> {
        let is_whole = match function {
            Function::Negate => self.is_whole,
            Function::Round | Function::Floor | Function::Ceil => true,
            Function::Sqrt => false,
            _ => return None,
        };
        Bounds::spanning(
            [self.low, self.high].map(|x| function.apply(x)).into_iter(),
            is_whole,
        )
    }

    fn spanning(extremes: impl Iterator<Item = f64> + Clone, is_whole: bool) -> Option<Bounds> {
        let are_finite = extremes.clone().all(f64::is_finite);
        are_finite.then(|| Bounds {
            is_whole,
            ..Bounds::of(extremes)
        })
    }

    /// Whether a sum can never be so near 0 that the tolerance makes it 0, unless it is.
    pub fn adds_plainly(self, other: Bounds) -> bool {
        let is_small_whole = |it: Bounds| it.is_whole && -SMALL < it.low && it.high < SMALL;
        self.low >= 0.0 && other.low >= 0.0
            || self.high <= 0.0 && other.high <= 0.0
            || is_small_whole(self) && is_small_whole(other)
    }
}

impl Tape {
    pub(super) fn bounds(&self, column: ColumnId) -> Bounds {
        self.steps[column.index()].bounds
    }

    /// Gives a step's bounds, and whether it is safe from failing by itself.
    pub(super) fn foresee(&self, step: Step) -> (Bounds, bool) {
        let safe = |bounds: Option<Bounds>| (bounds.unwrap_or(Bounds::ANY), bounds.is_some());
        match step {
            Step::Constant(bits) => (
                Bounds::of([f64::from_bits(bits)]),
                f64::from_bits(bits).is_finite(),
            ),
            Step::Position(axis) => (Bounds::below(self.counts[axis]), true),
            Step::Entry(table, _) => {
                let mut entries = self.tables[table]
                    .iter()
                    .dropping_back(1)
                    .map(|&it| f64::from_bits(it));
                (Bounds::of(entries.clone()), entries.all(f64::is_finite))
            }
            Step::Rank(table, _) => (Bounds::below(self.tables[table].len() as u64), true),
            Step::Above(..) => (Bounds::below(u32::MAX.into()), true),
            Step::Compare(..) | Step::Either(..) | Step::Fails(_) => (Bounds::below(2), true),
            Step::If(_, yes, no) => (self.bounds(yes).union(self.bounds(no)), true),
            Step::After(_, then) => (self.bounds(then), true),
            Step::Sum(a, b) => safe(Bounds::arithmetic(
                Operator::Add,
                self.bounds(a),
                self.bounds(b),
            )),
            Step::Arithmetic(operator, a, b) => {
                let (bounds, is_safe) =
                    safe(Bounds::arithmetic(operator, self.bounds(a), self.bounds(b)));
                (
                    bounds,
                    is_safe || matches!(operator, Operator::Min | Operator::Max),
                )
            }
            Step::Apply(function, x) => safe(self.bounds(x).apply(function)),
            Step::Band(..)
            | Step::Ask(..)
            | Step::Variable(..)
            | Step::Loop(_)
            | Step::Outcome(..) => safe(None),
        }
    }
}
