//! Works out the chance of each total of some dice, by convolution.

use super::dice::{Counting, Dice, Handful};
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
            let (lowest, [(_, strides), _]) = handful.sums();
            let (sums, count) = (strides as u64 + 1, u64::from(handful.count));
            additions += match handful.counting {
                Counting::Highest(kept) | Counting::Lowest(kept) => {
                    let (kept, sides) = (u64::from(kept), u64::from(handful.sides));
                    let of_one_face = kept * ((kept - 1) * sums / 4 + 16 * count);
                    of_one_face.saturating_mul(sides).min(MOST_ADDITIONS + 1)
                }
                _ => sums * count / 2,
            };
            pairs = pairs.saturating_add(totals.len().saturating_mul(sums as usize));
            if sums > MOST_TOTALS || additions > MOST_ADDITIONS || pairs > MOST_PAIRS {
                return None;
            }
            let mut next: FxHashMap<i64, f64> = FxHashMap::default();
            for (sum, chance) in (lowest..).zip(chances_of(handful)?) {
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

/// Returns the chance of each sum, from the lowest upward, unless there is no highest.
fn chances_of(handful: &Handful) -> Option<Vec<f64>> {
    match handful.counting {
        Counting::All | Counting::Fudge => Some(sums_of(handful)),
        Counting::Highest(kept) => Some(sums_of_highest(handful, kept as usize)),
        Counting::Lowest(kept) => {
            let mirrored = sums_of_highest(handful, kept as usize);
            Some(mirrored.into_iter().rev().collect())
        }
        Counting::Exploding => None,
    }
}

/// Goes through the faces from the top, and decides how many of the remaining dice show each.
/// Faces count from 0 here.
fn sums_of_highest(handful: &Handful, kept: usize) -> Vec<f64> {
    let (count, top) = (handful.count as usize, handful.sides as usize - 1);
    // `partial[n][sum]` is the chance that just `n` dice are above this face, and add up to `sum`.
    let mut partial: Vec<Vec<f64>> = (0..=kept).map(|n| vec![0.0; n * top + 1]).collect();
    partial[0][0] = 1.0;
    for face in (0..=top).rev() {
        for above in (0..kept).rev() {
            let mut showing = binomial(count - above, 1.0 / (face + 1) as f64);
            let enough: f64 = showing.drain(kept - above..).sum();
            showing.push(enough);
            let (done, later) = partial.split_at_mut(above + 1);
            for (sum, chance) in done[above].iter_mut().enumerate() {
                for (more, sums) in (1..).zip(&mut *later) {
                    sums[sum + more * face] += *chance * showing[more];
                }
                *chance *= showing[0];
            }
        }
    }
    partial.swap_remove(kept)
}

/// Returns the chance of each number of successes. Working outward from the likeliest number keeps
/// a long run of tries from vanishing in rounding.
fn binomial(tries: usize, chance: f64) -> Vec<f64> {
    let likeliest = (((tries + 1) as f64 * chance) as usize).min(tries);
    let ratio = |n: usize| (tries - n) as f64 / (n + 1) as f64 * chance / (1.0 - chance);
    let kept = |weight: f64| if weight < NEGLIGIBLE { 0.0 } else { weight };
    let mut weights = vec![0.0; tries + 1];
    weights[likeliest] = 1.0;
    for n in likeliest..tries {
        weights[n + 1] = kept(weights[n] * ratio(n));
    }
    for n in (0..likeliest).rev() {
        weights[n] = kept(weights[n + 1] / ratio(n));
    }
    let all: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / all).collect()
}

/// Adds all the dice.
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
    fn kept_dice_match_trying_every_throw() {
        use itertools::Itertools;
        for (count, sides, kept) in [(4, 6, 3), (2, 20, 1), (5, 4, 2), (7, 2, 6), (3, 1, 2)] {
            let throws = (0..count).map(|_| 1..=sides).multi_cartesian_product();
            let sorted = throws.map(|faces| faces.into_iter().sorted().collect_vec());
            let (sorted, all) = (sorted.collect_vec(), (sides as f64).powi(count as i32));
            for (counting, taken) in [
                (Counting::Lowest(kept as u32), 0..kept),
                (Counting::Highest(kept as u32), count - kept..count),
            ] {
                let sum = |faces: &Vec<i64>| faces[taken.clone()].iter().sum::<i64>();
                let ways = sorted.iter().map(sum).counts();
                let dice = Dice::counted(count as f64, sides as f64, counting).unwrap();
                let chances = dice.chances().unwrap();
                assert_eq!(chances.len(), ways.len());
                for (total, chance) in chances {
                    let counted = ways[&total] as f64 / all;
                    assert!((chance / counted - 1.0).abs() < 1e-13, "{total} on {dice}");
                }
            }
        }
    }

    #[test]
    fn dice_with_too_many_totals_are_not_listed() {
        assert_eq!(Dice::new(10_000.0, 1_000_000.0).unwrap().chances(), None);
    }
}
