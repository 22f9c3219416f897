//! The seeded dice. Users keep seeds, so what a seed gives may never change.
//!
//! The generator is ChaCha8, keyed by the seed. Each input has the stream that is numbered by the
//! FNV-1a hash of its path.

use super::{Cause, Evaluator, Place};
use crate::language::graph::ItemId;
use crate::language::quantity::dice::{Counting, Dice, Handful, MOST_EXPLOSIONS};
use crate::language::source::words::fingerprint;
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

/// A stream of dice for each input that has rolled any.
#[derive(Default)]
pub struct Streams {
    seed: Option<u64>,
    /// Where in `open` each input's stream is.
    places: FxHashMap<Place, usize>,
    open: Vec<ChaCha8Rng>,
    /// Items from here on were made by the current trace, in imitation of earlier ones.
    first_traced: u32,
}

impl Streams {
    pub fn restart(&mut self, seed: Option<u64>) {
        (self.seed, self.first_traced) = (seed, 0);
        self.places.clear();
        self.open.clear();
    }

    /// Makes ready to run a definition again, so that it throws the same dice.
    pub fn rewind(&mut self, place: Place, next_item: ItemId) {
        self.first_traced = next_item.0;
        if let Some(&index) = self.places.get(&place) {
            self.open[index].set_word_pos(0);
        }
    }
}

fn stream(seed: u64, number: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut stream = ChaCha8Rng::from_seed(key);
    stream.set_stream(number);
    stream
}

/// Draws again past the last whole multiple of `sides`, so that every face is as likely.
fn face(stream: &mut ChaCha8Rng, sides: u32) -> i64 {
    loop {
        let bits = stream.next_u32();
        let rest = bits % sides;
        if (bits - rest).checked_add(sides - 1).is_some() {
            return i64::from(rest) + 1;
        }
    }
}

/// Throws the dice in turn. One that explodes is thrown again before the next is.
fn sum(stream: &mut ChaCha8Rng, handful: &Handful) -> i64 {
    let (count, sides) = (handful.count as usize, i64::from(handful.sides));
    let mut faces = std::iter::repeat_with(|| face(stream, handful.sides));
    match handful.counting {
        Counting::All => faces.take(count).sum(),
        Counting::Fudge => faces.take(count).map(|face| face - 2).sum(),
        Counting::Highest(kept) => faces.take(count).k_largest(kept as usize).sum(),
        Counting::Lowest(kept) => faces.take(count).k_smallest(kept as usize).sum(),
        Counting::Exploding => {
            let chain = |_| {
                let throws = faces.by_ref().take(MOST_EXPLOSIONS as usize);
                throws
                    .take_while_inclusive(|&face| face == sides)
                    .sum::<i64>()
            };
            (0..count).map(chain).sum()
        }
    }
}

impl Evaluator<'_> {
    /// Throws from the stream of the input that is being worked out.
    pub(super) fn throw(&mut self, dice: &Dice) -> Result<f64, Cause> {
        if dice.handfuls.is_empty() || !self.has_room(0) {
            return Ok(dice.plus as f64);
        }
        let (seed, place) = (self.dice.seed.ok_or(Cause::NoSeed)?, self.current_place());
        let index = self.dice.places.get(&place).copied().unwrap_or_else(|| {
            let number = self.stream_number(place);
            self.store.bytes += size_of::<ChaCha8Rng>();
            self.dice.places.insert(place, self.dice.open.len());
            self.dice.open.push(stream(seed, number));
            self.dice.open.len() - 1
        });
        self.steps += 16;
        let stream = &mut self.dice.open[index];
        let sums = dice.handfuls.iter().map(|h| h.times * sum(stream, h));
        Ok((sums.sum::<i64>() + dice.plus) as f64)
    }

    pub(super) fn stream_number(&mut self, place: Place) -> u64 {
        let graph = self.graph;
        // A house rule's further roll for the same input must not repeat the dice of the first.
        match std::iter::successors(graph[place.def].previous, |&step| graph[step].previous).count()
        {
            0 if place.item == ItemId::VEHICLE => fingerprint(&graph[place.def].name),
            0 => fingerprint(&self.stream_path(place)),
            step => fingerprint(&format!("{}#{step}", self.stream_path(place))),
        }
    }

    /// Works like [`Evaluator::path`], but names an unheld item by what made it, and in which turn.
    fn stream_path(&mut self, mut place: Place) -> String {
        let mut pieces = vec![self.graph[place.def].name.to_string()];
        while place.item != ItemId::VEHICLE {
            let item = &self.store[place.item];
            let (holder, which) = match item.home {
                Some((home, Some(index))) => (home, format!("[{}]", index + 1)),
                Some((home, None)) => (home, String::new()),
                None => {
                    let traced = self.dice.first_traced;
                    let first = if traced <= place.item.0 { traced } else { 0 };
                    let earlier = (first.max(1)..place.item.0)
                        .filter(|&other| self.store[ItemId(other)].maker == item.maker);
                    self.steps += u64::from(place.item.0) / 4;
                    (item.maker.0, format!("({})", earlier.count() + 1))
                }
            };
            pieces.push(format!("{}{which}", self.graph[holder.def].name));
            place = holder;
        }
        pieces.reverse();
        pieces.join(".")
    }
}
