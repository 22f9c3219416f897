//! The evaluator's values, which are small and free to copy.

use super::{DesignId, DiceId, ItemId, RowId, SectionId, TextId};
use crate::language::source::words::fold;
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Only the first six kinds can be constants. The rest belong to one evaluation.
#[derive(Clone, Copy, Debug, PartialEq)]
// With a narrower tag, a copy is made in overlapping pieces, and reading them stalls the processor.
#[repr(u64)]
pub enum Value {
    /// A number in the unit of whatever holds it. A percentage is its fraction.
    Number(f64),
    YesNo(bool),
    Text(TextId),
    Dice(DiceId),
    Row(RowId),
    /// A whole table, or a section of one.
    Section(SectionId),
    /// A point between an interpolated table's rows: a list of rows, each followed by its weight.
    Between {
        start: u32,
        len: u32,
    },
    Item(ItemId),
    /// Another vehicle, which this one carries.
    Design(DesignId),
    /// A stretch of the evaluator's store. Lists never hold lists.
    List {
        start: u32,
        len: u32,
    },
    /// What a definition holds when its `when` is false. Reading it is a failure.
    Absent,
    Failed(u32),
}

impl Value {
    pub fn is_failure(self) -> bool {
        matches!(self, Value::Failed(_))
    }

    pub fn as_number(self) -> Option<f64> {
        match self {
            Value::Number(x) => Some(x),
            _ => None,
        }
    }

    pub fn as_section(self) -> Option<SectionId> {
        match self {
            Value::Section(section) => Some(section),
            _ => None,
        }
    }

    pub fn as_item(self) -> Option<ItemId> {
        match self {
            Value::Item(item) => Some(item),
            _ => None,
        }
    }
}

/// Every text that the ruleset spells out, each with the text that it matches as a name.
#[derive(Debug, Default)]
pub struct Texts(IndexMap<EcoString, TextId, FxBuildHasher>);

impl Texts {
    pub fn add(&mut self, text: &str) -> TextId {
        if let Some(index) = self.0.get_index_of(text) {
            return TextId(index as u32);
        }
        let folded = fold(text);
        let next = TextId(self.0.len() as u32);
        let key = match self.0.get_index_of(folded.as_str()) {
            Some(index) => TextId(index as u32),
            None => *self.0.entry(folded.into()).or_insert(next),
        };
        let entry = self.0.entry(text.into());
        let id = TextId(entry.index() as u32);
        entry.or_insert(key);
        id
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, id: TextId) -> &str {
        self.0.get_index(id.index()).map_or("", |(text, _)| text)
    }

    /// Gives what this text matches as a name. Two names are the same if their keys are.
    pub fn key(&self, id: TextId) -> TextId {
        self.0[id.index()]
    }

    /// Finds the key of any text, if it matches one that the ruleset spells out.
    pub fn key_of(&self, text: &str) -> Option<TextId> {
        let folded = || self.0.get(fold(text).as_str());
        self.0.get(text).or_else(folded).copied()
    }
}
