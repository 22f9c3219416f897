//! Throws dice.

use super::{Cause, Evaluator, Place};
use crate::graph::{NodeId, RowId, SectionId, Value};
use crate::quantity::dice::Dice;
use crate::source::limits;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

/// A stream of dice for each input that has rolled any.
#[derive(Default)]
pub struct Streams {
    seed: Option<u64>,
    open: FxHashMap<Place, ChaCha8Rng>,
}

impl Streams {
    pub fn restart(&mut self, seed: Option<u64>) {
        self.seed = seed;
        self.open.clear();
    }

    /// Puts an input's stream back to its start, so that tracing it throws the same dice.
    pub fn rewind(&mut self, place: Place) {
        self.open.remove(&place);
    }
}

/// Users keep seeds, so nothing here may ever change: ChaCha8, keyed by the seed, on the stream
/// numbered by the FNV-1a hash of the input's path.
fn stream(seed: u64, path: &str) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut stream = ChaCha8Rng::from_seed(key);
    stream.set_stream(
        path.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)),
    );
    stream
}

/// Draws again past the last whole multiple of `sides`, so that every face is as likely.
fn face(stream: &mut ChaCha8Rng, sides: u32) -> i64 {
    let fair = (1u64 << 32) / u64::from(sides) * u64::from(sides);
    loop {
        let bits = stream.next_u32();
        if u64::from(bits) < fair {
            return i64::from(bits % sides) + 1;
        }
    }
}

impl Evaluator<'_> {
    /// `times` and `allowed` are [`Value::Absent`] for a roll that has none.
    pub(super) fn roll(
        &mut self,
        what: Value,
        column: usize,
        times: Value,
        allowed: Value,
        node: NodeId,
    ) -> Result<Value, Cause> {
        let count = match times {
            Value::Number(count) if !(0.0..=limits::DICE.into()).contains(&count) => {
                return Err(Cause::RollCount(count));
            }
            Value::Number(count) => count as usize,
            _ => 1,
        };
        let mut results = Vec::new();
        for _ in 0..count {
            match what {
                Value::Section(section) => self.roll_on(section, column, allowed, &mut results)?,
                Value::Dice(dice) => {
                    let dice = self.store.dice(self.graph, dice).clone();
                    let total = self.throw(&dice)?;
                    self.note_throw(&dice, total, None);
                    results.push(Value::Number(total));
                }
                _ => {}
            }
        }
        Ok(match results[..] {
            _ if !self.has_room(size_of_val(&*results)) => self.exhausted(),
            [only] if !self.graph.type_of(node).is_list() => only,
            _ => self.store.add_list(&results),
        })
    }

    /// Rolls on a section, and on each that its rows send the roll to.
    fn roll_on(
        &mut self,
        section: SectionId,
        column: usize,
        allowed: Value,
        results: &mut Vec<Value>,
    ) -> Result<(), Cause> {
        let graph = self.graph;
        let mut pending = vec![section];
        while let Some(section) = pending.pop().filter(|_| self.has_room(0)) {
            let (Some(die), Some(faces)) =
                (&graph[graph[section].table].columns[column].die, graph[section].faces.get(&column))
            else {
                return Err(Cause::NothingToRoll(section));
            };
            let passes =
                |row: RowId| allowed == Value::Absent || self.store.elements(&allowed).contains(&Value::Row(row));
            let leads_on = |row: RowId| graph[row].instead.iter().any(|&other| other != section);
            if matches!(allowed, Value::List { len: 0, .. })
                || !faces.iter().any(|&(_, row)| leads_on(row) || graph[row].instead.is_empty() && passes(row))
            {
                return Err(Cause::NothingToRoll(section));
            }
            let total = self.throw(die)?;
            let Some(&(_, row)) = faces.get(faces.partition_point(|(band, _)| band.ends_before(total))) else {
                return Err(Cause::NothingToRoll(section));
            };
            self.note_throw(die, total, Some(row));
            if !graph[row].instead.is_empty() {
                self.steps += graph[row].instead.len() as u64;
                pending.extend(graph[row].instead.iter().rev());
            } else if allowed == Value::Absent || self.store.elements(&allowed).contains(&Value::Row(row)) {
                results.push(Value::Row(graph.first_named(row)));
            } else {
                pending.push(section);
            }
        }
        Ok(())
    }

    fn throw(&mut self, dice: &Dice) -> Result<f64, Cause> {
        if dice.handfuls.is_empty() || !self.has_room(0) {
            return Ok(dice.plus as f64);
        }
        let seed = self.dice.seed.ok_or(Cause::NoSeed)?;
        let place = self.frames.last().map(|frame| frame.place).unwrap_or_default();
        if !self.dice.open.contains_key(&place) {
            // A house rule's further roll for the same input must not repeat the dice of the first.
            let step = self.graph.steps(place.def).len() - 1;
            let path = if step == 0 { self.path(place) } else { format!("{}#{step}", self.path(place)) };
            self.store.bytes += size_of::<ChaCha8Rng>();
            self.dice.open.insert(place, stream(seed, &path));
        }
        self.steps += 16 + u64::from(dice.count());
        let Some(stream) = self.dice.open.get_mut(&place) else { return Err(Cause::NoSeed) };
        let sums = dice
            .handfuls
            .iter()
            .map(|handful| handful.times * (0..handful.count).map(|_| face(stream, handful.sides)).sum::<i64>());
        Ok((sums.sum::<i64>() + dice.plus) as f64)
    }
}
