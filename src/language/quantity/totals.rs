//! Finds which totals some dice can give, without listing them.

use super::dice::{Dice, integer};

impl Dice {
    /// Tells whether some throw gives this total. Returns `None` if `steps` run out first.
    pub fn can_give(&self, total: f64, steps: &mut u64) -> Option<bool> {
        integer(total).map_or(Some(false), |total| self.reaches(total, total, steps))
    }

    /// Finds the first and the last possible total from `low` to `high`.
    /// A total that is too hard to rule out counts as possible.
    pub fn totals_within(&self, low: i64, high: i64) -> Option<(i64, i64)> {
        let (lowest, highest) = self.extremes();
        let (low, high) = (low.max(lowest), high.min(highest));
        let reaches = |low, high| self.reaches(low, high, &mut 10_000).unwrap_or(true);
        if low > high || !reaches(low, high) {
            return None;
        }
        let first = low + least(high - low, |more| reaches(low, low + more));
        let last = high - least(high - low, |less| reaches(high - less, high));
        Some((first, last))
    }

    fn reaches(&self, from: i64, to: i64, steps: &mut u64) -> Option<bool> {
        let (low, high) = self.extremes();
        let mut series = Vec::new();
        for handful in &self.handfuls {
            let own = handful.sums().1.into_iter().filter(|(_, count)| *count > 0);
            series.extend(own.map(|(stride, count)| (stride * handful.times.abs(), count)));
        }
        series.sort_unstable_by(|a, b| b.cmp(a));
        let (width, mut open) = (to - from, vec![(0, from - low, high - low)]);
        while let Some((index, wanted, reach)) = open.pop() {
            if wanted > reach || wanted + width < 0 {
                continue;
            }
            // Neighbouring totals are never further apart than the longest stride.
            let Some(&(stride, strides)) = series.get(index).filter(|it| it.0 > width + 1) else {
                return Some(true);
            };
            let rest = reach - stride * strides;
            for taken in (wanted - rest + stride - 1).div_euclid(stride).max(0)
                ..=(wanted + width).div_euclid(stride).min(strides)
            {
                *steps = steps.checked_sub(8)?;
                open.push((index + 1, wanted - taken * stride, rest));
            }
        }
        Some(false)
    }
}

/// Finds the least number from 0 to `most` that passes a test which all greater ones pass too.
fn least(most: i64, passes: impl Fn(i64) -> bool) -> i64 {
    // The answer is nearly always 0.
    let (mut low, mut high) = (0, if passes(0) { 0 } else { most });
    while low < high {
        let middle = low + (high - low) / 2;
        if passes(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::super::dice::Counting;
    use super::*;

    #[test]
    fn only_totals_that_a_throw_can_give_are_possible() {
        let totals = |dice: Dice| {
            (-10..80)
                .filter(|&n| dice.can_give(n.into(), &mut 1000) == Some(true))
                .collect::<Vec<_>>()
        };
        let d = |count, sides| Dice::new(count, sides).unwrap();
        assert_eq!(totals(d(1.0, 3.0).multiplied(10.0).unwrap()), [10, 20, 30]);
        assert_eq!(
            totals(
                d(1.0, 2.0)
                    .added(&d(1.0, 3.0).multiplied(-1.0).unwrap())
                    .unwrap()
            ),
            [-2, -1, 0, 1]
        );
        assert_eq!(totals(Dice::of_digits(66).unwrap()).len(), 36);
        assert_eq!(totals(Dice::constant(4.0).unwrap()), [4]);
        let counted = |count, sides, counting| Dice::counted(count, sides, counting).unwrap();
        assert_eq!(totals(counted(4.0, 2.0, Counting::Lowest(2))), [2, 3, 4]);
        assert_eq!(totals(counted(1.0, 3.0, Counting::Fudge)), [-1, 0, 1]);
        let exploding = totals(counted(1.0, 3.0, Counting::Exploding));
        assert_eq!(exploding[..6], [1, 2, 4, 5, 7, 8]);
    }

    #[test]
    fn the_ends_of_a_range_are_found_however_far_apart_the_totals_are() {
        let six = Dice::new(1.0, 6.0).unwrap();
        let dice = six.multiplied(1e12).unwrap().added(&six).unwrap();
        let trillion = 1_000_000_000_000;
        assert_eq!(dice.totals_within(trillion + 7, 2 * trillion), None);
        assert_eq!(
            dice.totals_within(trillion + 7, 4 * trillion),
            Some((2 * trillion + 1, 3 * trillion + 6))
        );
    }
}
