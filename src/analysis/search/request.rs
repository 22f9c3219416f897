//! What the flags of `search` ask for, before any rules have looked at it.

use super::range::Substring;
use crate::engine::vehicle::{Data, Entry, Vehicle};
use crate::language::syntax::tree::Name;
use itertools::Itertools;

/// Each field is as it was typed.
#[derive(Clone, Debug, Default)]
pub struct SearchRequest {
    /// `NAME` or `NAME=VALUES`.
    pub vary: Vec<Name>,
    /// `LIST`, `LIST.INPUT`, or either with `=VALUES`.
    pub add: Vec<Name>,
    /// How many to add: one count for all the lists, or one for each. With none, it is 1.
    pub most: Vec<usize>,
    pub conditions: Vec<Name>,
    pub maximize: Vec<Name>,
    pub minimize: Vec<Name>,
    /// How many winners to give.
    pub top: Option<usize>,
    /// If this is set, only so many designs are tried, from all over the grid.
    pub sample: Option<u64>,
    /// If this is set, the search is local, with this many times the usual effort.
    pub improve: Option<u32>,
}

impl SearchRequest {
    /// Splits each `--vary`, and then each `--add`, into its name and its values.
    pub fn varied(&self) -> impl Iterator<Item = (Substring<'_>, Option<Substring<'_>>)> {
        let flags = self.vary.iter().chain(&self.add);
        flags.map(|flag| Substring::new(&flag.text, flag.span).split_off("="))
    }

    /// Gives a vehicle for each flag that lists values, with only those, in case they name designs.
    pub fn listed_values(&self) -> Vec<Vehicle> {
        let vehicle = |(name, values): (Substring, Option<Substring>)| {
            let entry = |piece: Substring| {
                Entry::new(piece.span, Data::Text(piece.unquoted().text.to_owned()))
            };
            let mut data = Data::List(values?.list(false).ok()?.into_iter().map(entry).collect());
            // The brackets pick items, and it makes no difference here which.
            let unpicked = name.text.split(['[', ']']).step_by(2).join("");
            for key in unpicked.rsplit('.') {
                data = Data::Record(vec![(
                    Name::new(key.trim(), name.span),
                    Entry::new(name.span, data),
                )]);
            }
            let Data::Record(inputs) = data else {
                return None;
            };
            Some(Vehicle {
                inputs,
                ..Vehicle::default()
            })
        };
        self.varied().filter_map(vehicle).collect()
    }
}
