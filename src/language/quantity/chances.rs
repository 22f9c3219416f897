//! Works out the chance of each total of some dice, by convolution.

use super::dice::{Dice, Handful};
use rustc_hash::FxHashMap;

/// Above these limits, listing every total takes more than about a second, or too much memory.
const MOST_TOTALS: u64 = 1_000_000;
const MOST_ADDITIONS: u64 = 1_000_000_000;
const MOST_PAIRS: usize = 20_000_000;
/// Smaller chances are slow to add, and are 0 to every digit that is shown.
const NEGLIGIBLE: f64 = 1e-300;

impl Dice {
    /// Lists every possible total in order, with its chance, unless there are too many to list.
    pub fn chances(&self) -> Option<Vec<(i64, f64)>> {
        let (mut additions, mut pairs) = (0, 0usize);
        let mut totals = vec![(self.plus, 1.0)];
        for handful in &self.handfuls {
            let sums = u64::from(handful.count) * u64::from(handful.sides - 1) + 1;
            additions += sums * u64::from(handful.count) / 2;
            pairs = pairs.saturating_add(totals.len().saturating_mul(sums as usize));
            if sums > MOST_TOTALS || additions > MOST_ADDITIONS || pairs > MOST_PAIRS {
                return None;
            }
            let mut next: FxHashMap<i64, f64> = FxHashMap::default();
            for (sum, chance) in (i64::from(handful.count)..).zip(sums_of(handful)) {
                for &(total, so_far) in &totals {
                    *next.entry(total + sum * handful.times).or_default() += so_far * chance;
                }
                if next.len() as u64 > MOST_TOTALS {
                    return None;
                }
            }
            totals = next.into_iter().collect();
            totals.sort_unstable_by_key(|&(total, _)| total);
        }
        Some(totals)
    }
}

/// Returns the chance of each sum, from the lowest upward.
///
/// Each further die is a moving average. Only the rising half is worked out, and then mirrored:
/// on the way down, the running sum would lose the small chances among the rounding of the large.
fn sums_of(handful: &Handful) -> Vec<f64> {
    let sides = handful.sides as usize;
    let (mut chances, mut next) = (vec![1.0], Vec::new());
    for _ in 0..handful.count {
        let len = chances.len() + sides - 1;
        next.clear();
        next.resize(len, 0.0);
        let mut window = 0.0;
        for sum in 0..len.div_ceil(2) {
            window += chances.get(sum).unwrap_or(&0.0)
                - chances.get(sum.wrapping_sub(sides)).unwrap_or(&0.0);
            let chance = if window < NEGLIGIBLE {
                0.0
            } else {
                window / sides as f64
            };
            (next[sum], next[len - 1 - sum]) = (chance, chance);
        }
        std::mem::swap(&mut chances, &mut next);
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the ways to throw each sum exactly.
    fn ways(count: usize, sides: usize) -> Vec<u128> {
        (0..count).fold(vec![1], |ways, _| {
            (0..ways.len() + sides - 1)
                .map(|sum| {
                    ways.iter()
                        .take(sum + 1)
                        .skip((sum + 1).saturating_sub(sides))
                        .sum()
                })
                .collect()
        })
    }

    #[test]
    fn chances_match_counting_even_in_the_tails() {
        for (count, sides) in [(1, 1), (1, 7), (2, 6), (3, 2), (6, 12), (28, 20), (120, 2)] {
            let chances = Dice::new(count as f64, sides as f64)
                .unwrap()
                .chances()
                .unwrap();
            let (ways, all) = (ways(count, sides), (sides as u128).pow(count as u32) as f64);
            assert_eq!(chances.len(), ways.len());
            for (index, (&(total, chance), &ways)) in chances.iter().zip(&ways).enumerate() {
                assert_eq!(total, (count + index) as i64);
                assert!(
                    (chance / (ways as f64 / all) - 1.0).abs() < 1e-13,
                    "{total} on {count}d{sides}"
                );
            }
        }
    }

    #[test]
    fn dice_with_too_many_totals_are_not_listed() {
        assert_eq!(Dice::new(10_000.0, 1_000_000.0).unwrap().chances(), None);
    }
}
