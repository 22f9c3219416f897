//! Makes, orders and searches lists: ranges, `sort`, `group`, `distinct` and `position`.

use super::{Cause, Evaluator};
use crate::language::graph::{Arrangement, NodeId, Type, Value};
use crate::language::quantity::arithmetic::same;
use crate::language::source::words::alphabetical;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::hash::Hash;

/// What ranking one key of one element counts for, in steps and in bytes while it lasts.
const RANKING_STEPS: u64 = 8;
const RANKING_BYTES: usize = 32;
/// A list of items that is longer than this gets an index, as each of them may ask its position.
const SHORT: u32 = 16;

impl Evaluator<'_> {
    pub(super) fn range(&mut self, first: f64, last: f64) -> Result<Value, Cause> {
        let count = (last - first + 1.0).max(0.0);
        if !self.has_room((count as usize).saturating_mul(size_of::<Value>())) {
            return Err(Cause::LongRange(first, last));
        }
        self.steps += count as u64;
        let numbers = (0..count as usize).map(|step| Value::Number(first + step as f64));
        Ok(self.store.add_elements(numbers))
    }

    /// The list is on the stack at `start`, with a list of each key's values above it.
    pub(super) fn arrange(
        &mut self,
        arrangement: Arrangement,
        keys: &[NodeId],
        start: usize,
    ) -> Result<Value, Cause> {
        let list = self.stack[start];
        let count = self.store.elements(&list).len();
        self.steps += RANKING_STEPS * (count * keys.len()) as u64;
        if !self.has_room(count * (RANKING_BYTES + size_of::<Value>())) {
            return Ok(self.exhausted());
        }
        let mut ranks: Option<Vec<u32>> = None;
        for (at, &key) in keys.iter().enumerate() {
            let ty = self.graph.type_of(key).element();
            let own = self.rank(self.stack[start + 1 + at], ty, arrangement)?;
            ranks = Some(match ranks {
                Some(earlier) => dense_ranks(earlier.into_iter().zip(own), Ord::cmp, PartialEq::eq),
                None => own,
            });
        }
        let mut ranks = ranks.unwrap_or_default();
        if arrangement != Arrangement::Sort {
            ranks = by_first_appearance(ranks);
        }
        let order = ranks
            .into_iter()
            .zip(0u32..)
            .sorted_unstable()
            .collect_vec();
        let sets = || order.chunk_by(|a, b| a.0 == b.0);
        let elements = self.store.elements(&list);
        let element = |&(_, at): &(u32, u32)| elements[at as usize];
        let arranged = match arrangement {
            Arrangement::Distinct => sets().map(|set| element(&set[0])).collect_vec(),
            _ => order.iter().map(element).collect_vec(),
        };
        Ok(match self.store.add_elements(arranged) {
            Value::List { mut start, .. } if arrangement == Arrangement::Group => {
                self.store.add_elements(sets().map(|set| {
                    let len = set.len() as u32;
                    start += len;
                    Value::List {
                        start: start - len,
                        len,
                    }
                }))
            }
            list => list,
        })
    }

    /// Gives each key a number. Equal keys get the same, and for a sort a lesser key gets less.
    /// The sort then never sees the tolerance of numbers, by which equality is not transitive.
    fn rank(&mut self, keys: Value, ty: &Type, purpose: Arrangement) -> Result<Vec<u32>, Cause> {
        let (graph, keys) = (self.graph, self.store.elements(&keys));
        if matches!(ty, Type::Text) {
            let names = keys.iter().map(|&key| self.name(key));
            let bytes: usize = names.clone().map(str::len).sum();
            if !self.has_room(bytes) {
                self.exhausted();
                return Err(Cause::OutOfMemory);
            }
            let ranks = match purpose {
                Arrangement::Sort => dense_ranks(names.map(alphabetical), Ord::cmp, PartialEq::eq),
                _ => by_first_appearance(names),
            };
            self.steps += bytes as u64 / 4;
            return Ok(ranks);
        }
        let numbers = keys.iter().filter_map(|key| key.as_number());
        let dice = keys.iter().filter_map(|key| match key {
            Value::Dice(dice) => Some(self.store.dice(graph, *dice).to_string()),
            _ => None,
        });
        let rank = |key: &Value| match (*key, ty) {
            (Value::YesNo(truth), _) => Ok(u32::from(truth)),
            (Value::Row(row), _) => Ok(graph.first_named(row).0),
            (Value::Item(item), _) => Ok(item.0),
            (Value::Design(design), _) => Ok(design.0),
            (Value::Text(text), Type::Choice(choices)) => {
                let key = graph.texts.key_of(self.store.text(graph, text));
                let place = key.and_then(|key| choices.0.get_index_of(&key));
                Ok(place.unwrap_or(choices.0.len()) as u32)
            }
            _ => Err(Cause::BetweenRows),
        };
        match ty {
            Type::Number(_) => Ok(dense_ranks(numbers, f64::total_cmp, |&a, &b| same(a, b))),
            Type::Dice => Ok(by_first_appearance(dice)),
            _ => keys.iter().map(rank).collect(),
        }
    }

    /// Finds where the one element of `wanted` first stands in a list, counting from 0.
    pub(super) fn find_in(&mut self, wanted: Value, list: Value, as_names: bool) -> Option<usize> {
        let wanted = self.store.elements(&wanted).first().copied()?;
        let count = self.store.elements(&list).len();
        (0..count).find(|&at| self.equal(wanted, self.store.elements(&list)[at], as_names))
    }

    pub(super) fn position(
        &mut self,
        wanted: Value,
        list: Value,
        as_names: bool,
    ) -> Result<Value, Cause> {
        let one = self.store.elements(&wanted).first().copied();
        let found = match (one, list) {
            (Some(Value::Item(item)), Value::List { start, len }) if len > SHORT => {
                if !self.store.item_indexes.contains_key(&(start, len)) {
                    let places = self.store.elements(&list).iter().enumerate().rev();
                    let index = places.filter_map(|(at, it)| Some((it.as_item()?, at)));
                    let index = index.collect();
                    self.store.item_indexes.insert((start, len), index);
                    self.store.bytes += len as usize * size_of::<Value>();
                    self.steps += u64::from(len);
                }
                self.store.item_indexes[&(start, len)].get(&item).copied()
            }
            _ => self.find_in(wanted, list, as_names),
        };
        let found = found.ok_or(Cause::NotInList(one.unwrap_or(Value::Absent)))?;
        Ok(Value::Number((found + 1) as f64))
    }
}

/// Ranks keys from 0. A key shares the rank of the least key that it is equal to.
fn dense_ranks<K>(
    keys: impl Iterator<Item = K>,
    order: impl Fn(&K, &K) -> Ordering,
    is_equal: impl Fn(&K, &K) -> bool,
) -> Vec<u32> {
    let mut in_order = keys.zip(0u32..).collect_vec();
    in_order.sort_unstable_by(|a, b| order(&a.0, &b.0));
    let (mut ranks, mut rank, mut least) = (vec![0; in_order.len()], 0, 0);
    for (place, (key, at)) in in_order.iter().enumerate() {
        if !is_equal(&in_order[least].0, key) {
            (rank, least) = (rank + 1, place);
        }
        ranks[*at as usize] = rank;
    }
    ranks
}

fn by_first_appearance<K: Eq + Hash>(keys: impl IntoIterator<Item = K>) -> Vec<u32> {
    let mut seen = FxHashMap::default();
    let rank = |key| {
        let next = seen.len() as u32;
        *seen.entry(key).or_insert(next)
    };
    keys.into_iter().map(rank).collect()
}
