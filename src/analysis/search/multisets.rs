//! Numbers the ways to fill some slots from some kinds, when order does not matter.
//!
//! Fewer filled slots come first. Within one size, this is the combinatorial number system.

#[derive(Debug)]
pub struct Multisets {
    pub kinds: u64,
    /// For each size, how many multisets are smaller.
    pub smaller: Vec<f64>,
    /// For each slot and kind, the ways to fill the slots up to that one from earlier kinds.
    pub earlier: Vec<Vec<f64>>,
}

impl Multisets {
    /// Counts those of at most `most` elements. The count is exact if a grid could hold it.
    pub fn count(kinds: u64, most: usize) -> f64 {
        let mut sizes = 1..=most as u128;
        let exact = sizes.clone().try_fold(1_u128, |count, size| {
            Some(count.checked_mul(u128::from(kinds) + size)? / size)
        });
        let rough = |count: f64, size| count / size as f64 * (kinds as f64 + size as f64);
        exact.map_or_else(|| sizes.by_ref().fold(1.0, rough), |count| count as f64)
    }

    pub fn new(kinds: u64, most: usize) -> Multisets {
        let (mut smaller, mut earlier) = (vec![0.0], Vec::new());
        let mut ways = vec![1.0; kinds as usize + 1];
        for size in 0..most {
            smaller.push(smaller[size] + ways[kinds as usize]);
            ways[0] = 0.0;
            for kind in 1..ways.len() {
                ways[kind] += ways[kind - 1];
            }
            earlier.push(ways.clone());
        }
        Multisets {
            kinds,
            smaller,
            earlier,
        }
    }

    /// Gives the kind in each slot, in rising order. An empty slot holds the count of kinds.
    pub fn slots(&self, number: u64) -> Vec<u64> {
        let mut rest = number as f64;
        let mut take = |table: &[f64]| {
            let place = table.partition_point(|&passed| passed <= rest) - 1;
            rest -= table[place];
            place
        };
        let mut slots = vec![self.kinds; self.earlier.len()];
        for slot in (0..take(&self.smaller)).rev() {
            slots[slot] = take(&self.earlier[slot]) as u64;
        }
        slots
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn each_combination_has_one_number() {
        for (kinds, most) in [(1, 0), (1, 4), (3, 1), (4, 3), (6, 5)] {
            let multisets = Multisets::new(kinds, most);
            let numbers = 0..Multisets::count(kinds, most) as u64;
            let all = numbers.map(|number| multisets.slots(number)).collect_vec();
            let expected = (0..=kinds).combinations_with_replacement(most);
            assert!(all.iter().cloned().sorted().eq(expected));
            assert!(all.is_sorted_by_key(|slots| slots.iter().filter(|&&it| it < kinds).count()));
        }
    }
}
