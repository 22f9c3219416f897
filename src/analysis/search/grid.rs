//! Numbers every combination of the axes. The first changes slowest, and a lower number wins a tie.

/// The tape holds a design's number as a float, with room to spare.
pub const MOST_DESIGNS: u64 = 1 << 50;

#[derive(Debug)]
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

    pub fn position(&self, design: u64, axis: usize) -> u64 {
        design / self.strides[axis] % self.counts[axis]
    }

    /// The design at this place in a fixed shuffle of the whole grid.
    #[inline]
    pub fn shuffled(&self, place: u64) -> u64 {
        let bits = self.size.next_power_of_two().trailing_zeros();
        let (mask, half) = ((1 << bits) - 1, bits / 2 + 1);
        // Each round is a permutation, so repeating it until it is in the grid permutes the grid.
        let round = |x: u64, odd: u64| {
            let x = x.wrapping_mul(odd).wrapping_add(odd >> 7) & mask;
            x ^ x >> half
        };
        let mut design = place;
        loop {
            design = [
                0x9e37_79b9_7f4a_7c15,
                0xbf58_476d_1ce4_e5b9,
                0x94d0_49bb_1331_11eb,
            ]
            .into_iter()
            .fold(design, round);
            if design < self.size {
                return design;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_holds_each_design_once() {
        for size in [1, 2, 3, 64, 65, 1000] {
            let grid = Grid::new(vec![size]).unwrap();
            let mut designs: Vec<u64> = (0..size).map(|place| grid.shuffled(place)).collect();
            designs.sort_unstable();
            assert!(designs.into_iter().eq(0..size));
        }
    }
}
