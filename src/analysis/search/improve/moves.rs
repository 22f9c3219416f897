//! Makes new designs from old ones, at random.

use crate::analysis::search::space::{Coordinates, Point, Space};
use crate::analysis::search::values::Values;
use crate::engine::eval::Evaluator;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::ops::Range;

/// The same stream gives the same numbers on every machine.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(stream: u64) -> Random {
        Random(ChaCha8Rng::seed_from_u64(stream))
    }

    pub fn below(&mut self, count: u64) -> u64 {
        match u32::try_from(count) {
            Ok(_) => (u64::from(self.0.next_u32()) * count) >> 32,
            Err(_) => self.0.next_u64() % count,
        }
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.below(count as u64) as usize
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    /// A number from 1 to `most`, which is as likely to have few digits as many.
    fn of_any_size(&mut self, most: u64) -> u64 {
        let bits = self.below(u64::from(most.ilog2()) + 2);
        1 + self.below((1 << bits).min(most))
    }
}

pub struct Moves {
    counts: Vec<u64>,
    /// For each axis, whether neighbouring positions are alike.
    is_ordered: Vec<bool>,
    /// The slots of each addition that has any.
    lists: Vec<Range<usize>>,
    /// The vehicle as it is written, or as near as the axes come.
    pub home: Point,
}

impl Moves {
    pub fn new(space: &Space) -> Moves {
        let (counts, axes) = (space.counts(Coordinates::Slots), space.axes.len());
        let mut evaluator = Evaluator::new(&space.rules.program, &space.design);
        let own = space
            .axes
            .iter()
            .map(|axis| axis.position_in(&mut evaluator));
        let lists =
            (0..space.additions.len()).map(|it| space.dimensions_of(axes + it, Coordinates::Slots));
        Moves {
            is_ordered: space
                .axes
                .iter()
                .map(|it| matches!(it.values, Values::Steps(_)))
                .collect(),
            lists: lists.filter(|slots| !slots.is_empty()).collect(),
            home: own
                .chain(counts[axes..].iter().map(|count| count - 1))
                .collect(),
            counts,
        }
    }

    /// Gives a design from anywhere. Half are the vehicle with only some of its inputs changed,
    /// since with many inputs a wholly random design is seldom legal.
    pub fn sample(&self, point: &mut Point, random: &mut Random) {
        point.clone_from(&self.home);
        let axes = self.is_ordered.len() as u64;
        let changed = if axes == 0 || random.one_in(2) {
            axes
        } else {
            random.of_any_size(axes)
        };
        for (position, &count) in point.iter_mut().zip(&self.counts).take(axes as usize) {
            if random.below(axes) < changed {
                *position = random.below(count);
            }
        }
        for slots in &self.lists {
            let filled = random.of_any_size(slots.len() as u64 + 1) as usize - 1;
            for slot in slots.clone().take(filled) {
                point[slot] = random.below(self.counts[slot] - 1);
            }
        }
        self.tidy(point);
    }

    /// Changes a design a little. What it takes from `donor` is likelier than chance to be good.
    pub fn change(&self, point: &mut Point, donor: &[u64], random: &mut Random) {
        let axes = self.is_ordered.len();
        let slots = self.counts.len() - axes;
        if random.one_in(10) {
            for (own, &other) in point.iter_mut().zip(donor) {
                if random.one_in(2) {
                    *own = other;
                }
            }
        }
        // A design at its limits can gain in one place only by giving way in another.
        let mut goes_on = axes + slots > 0;
        while goes_on {
            if random.index(axes + slots) < axes {
                self.change_axis(point, donor, random);
            } else {
                let slots = self.lists[random.index(self.lists.len())].clone();
                let empty = self.counts[slots.start] - 1;
                change_slots(&mut point[slots.clone()], &donor[slots], empty, random);
            }
            goes_on = random.below(5) < 3;
        }
        self.tidy(point);
    }

    fn change_axis(&self, point: &mut [u64], donor: &[u64], random: &mut Random) {
        let axes = self.is_ordered.len();
        let mut axis = random.index(axes);
        if random.one_in(2) {
            // Among many counts of items, the few that are not 0 matter most.
            let mut next = (axis..axes).chain(0..axis);
            axis = next
                .find(|&it| point[it] > 0 || donor[it] > 0)
                .unwrap_or(axis);
        }
        let (own, count) = (point[axis], self.counts[axis]);
        point[axis] = match random.below(8) {
            0 if donor[axis] != own => donor[axis],
            0..=3 if !self.is_ordered[axis] => random.below(count),
            1 => random.below(count),
            _ if own + 1 < count && (own == 0 || random.one_in(2)) => {
                own + random.of_any_size(count - 1 - own)
            }
            _ if own > 0 => own - random.of_any_size(own),
            _ => own,
        };
    }

    /// Puts each list's slots in order, so that a combination has only one point.
    fn tidy(&self, point: &mut [u64]) {
        for slots in &self.lists {
            point[slots.clone()].sort_unstable();
        }
    }
}

/// Adds, removes or swaps one element, or several of one kind.
fn change_slots(slots: &mut [u64], donor: &[u64], empty: u64, random: &mut Random) {
    let mut pick = |slots: &[u64]| {
        let used = slots
            .iter()
            .rposition(|&kind| kind != empty)
            .map_or(0, |last| last + 1);
        slots[random.index(slots.len().min(used + 1 + used / 4))]
    };
    let (old, donated) = (pick(slots), pick(donor));
    let new = match random.below(8) {
        0 if old != empty => empty,
        1..=3 if donated != old => donated,
        _ => random.below(empty),
    };
    let count = if random.one_in(4) {
        random.of_any_size(slots.len() as u64)
    } else {
        1
    };
    for slot in slots
        .iter_mut()
        .filter(|kind| **kind == old)
        .take(count as usize)
    {
        *slot = new;
    }
}
