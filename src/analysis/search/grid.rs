//! Numbers every combination of the axes. The first changes slowest, and a lower number wins a tie.

/// The tape holds a design's number as a float, with room to spare.
pub const MOST_DESIGNS: u64 = 1 << 50;

#[derive(Clone, Debug)]
pub struct Grid {
    pub counts: Vec<u64>,
    /// How far apart the numbers of two neighbours on each axis are.
    pub strides: Vec<u64>,
    pub size: u64,
}

impl Grid {
    /// Gives `None` if there are too many designs to number.
    pub fn new(counts: Vec<u64>) -> Option<Grid> {
        let (mut strides, mut size) = (vec![0; counts.len()], 1_u64);
        for (stride, &count) in strides.iter_mut().zip(&counts).rev() {
            *stride = size;
            size = size
                .checked_mul(count)
                .filter(|&size| size <= MOST_DESIGNS)?;
        }
        Some(Grid {
            counts,
            strides,
            size,
        })
    }

    pub fn positions(&self, design: u64) -> Vec<u64> {
        let axes = self.strides.iter().zip(&self.counts);
        axes.map(|(stride, count)| design / stride % count)
            .collect()
    }
}

/// The number at this place in a fixed shuffle of all those below `size`.
#[inline]
pub fn shuffled(place: u64, size: u64) -> u64 {
    let bits = size.next_power_of_two().trailing_zeros();
    let (mask, half) = ((1 << bits) - 1, bits / 2 + 1);
    // Each round is a permutation, so repeating it until it is in range permutes the range.
    let round = |x: u64, odd: u64| {
        let x = x.wrapping_mul(odd).wrapping_add(odd >> 7) & mask;
        x ^ x >> half
    };
    let mut number = place;
    loop {
        number = [
            0x9e37_79b9_7f4a_7c15,
            0xbf58_476d_1ce4_e5b9,
            0x94d0_49bb_1331_11eb,
        ]
        .into_iter()
        .fold(number, round);
        if number < size {
            return number;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_holds_each_design_once() {
        for size in [1, 2, 3, 64, 65, 1000] {
            let mut designs: Vec<u64> = (0..size).map(|place| shuffled(place, size)).collect();
            designs.sort_unstable();
            assert!(designs.into_iter().eq(0..size));
        }
    }
}
