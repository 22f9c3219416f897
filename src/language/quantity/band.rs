//! The intervals of numbers that key a table's rows.

use super::arithmetic::{ceil, floor, less, same};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub at: f64,
    /// A closed edge is itself in the band.
    pub closed: bool,
}

/// An interval. A side with no edge is unbounded, unless the table joins it to its neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band {
    pub low: Option<Edge>,
    pub high: Option<Edge>,
}

impl Band {
    /// Returns the first and the last whole number in the band.
    pub fn whole_numbers(&self) -> Option<(f64, f64)> {
        let low = self.low.map_or(f64::MIN, |edge| {
            if edge.closed {
                ceil(edge.at)
            } else {
                floor(edge.at) + 1.0
            }
        });
        let high = self.high.map_or(f64::MAX, |edge| {
            if edge.closed {
                floor(edge.at)
            } else {
                ceil(edge.at) - 1.0
            }
        });
        (low <= high).then_some((low, high))
    }

    /// Returns the band's number, if it holds only one.
    pub fn point(&self) -> Option<f64> {
        let (low, high) = (self.low?, self.high?);
        (low.closed && high.closed && same(low.at, high.at)).then_some(low.at)
    }

    #[inline]
    pub fn starts_after(&self, x: f64) -> bool {
        self.low.is_some_and(|low| {
            if low.closed {
                less(x, low.at)
            } else {
                !less(low.at, x)
            }
        })
    }

    #[inline]
    pub fn ends_before(&self, x: f64) -> bool {
        self.high.is_some_and(|high| {
            if high.closed {
                less(high.at, x)
            } else {
                !less(x, high.at)
            }
        })
    }

    pub fn holds(&self, x: f64) -> bool {
        !self.starts_after(x) && !self.ends_before(x)
    }

    pub fn is_empty(&self) -> bool {
        let (Some(low), Some(high)) = (self.low, self.high) else {
            return false;
        };
        less(high.at, low.at) || same(low.at, high.at) && !(low.closed && high.closed)
    }

    /// Orders bands by the edge that their author wrote.
    pub fn sort_key(&self) -> (f64, u8) {
        match (self.low, self.high) {
            (Some(low), _) if !low.closed => (low.at, 4),
            (Some(low), Some(_)) => (low.at, 2),
            (Some(low), None) => (low.at, 3),
            (None, Some(high)) => (high.at, u8::from(high.closed)),
            (None, None) => (f64::NEG_INFINITY, 0),
        }
    }
}

impl Edge {
    /// Returns the same edge as the neighbouring band has it.
    pub fn other_side(self) -> Edge {
        Edge {
            closed: !self.closed,
            ..self
        }
    }
}
