//! Finds the smallest edits that turn one vehicle's inputs into another's.

use crate::analysis::form::{InputEdit, PathKey, as_json};
use crate::engine::vehicle::{Data, Entry, Record};
use serde_json::Value as Json;

/// `new` must have been made from `old`, so that an element which stays has kept its place in
/// the text.
pub fn edits_between(old: &Record, new: &Record) -> Vec<InputEdit> {
    let mut differ = Differ::default();
    differ.records(old, new);
    differ.edits
}

#[derive(Default)]
struct Differ {
    path: Vec<PathKey>,
    edits: Vec<InputEdit>,
}

impl Differ {
    fn records(&mut self, old: &Record, new: &Record) {
        let find = |record: &Record, name: &str| record.iter().position(|it| it.0.text == name);
        for (key, entry) in old {
            let counterpart = find(new, &key.text).map(|at| &new[at].1);
            self.member(
                PathKey::Name(key.text.to_string()),
                Some(entry),
                counterpart,
            );
        }
        for (key, entry) in new.iter().filter(|it| find(old, &it.0.text).is_none()) {
            self.member(PathKey::Name(key.text.to_string()), None, Some(entry));
        }
    }

    fn lists(&mut self, old: &[Entry], new: &[Entry]) {
        let is_gone = |entry: &Entry| new.iter().all(|it| it.span.range() != entry.span.range());
        let has_plain_swap = old.len() <= new.len() && old.iter().all(|it| !is_item(it));
        let mut kept: Vec<&Entry> = old.iter().collect();
        for (index, entry) in old.iter().enumerate().rev() {
            if !has_plain_swap && is_gone(entry) {
                self.member(PathKey::Position(index), Some(kept.remove(index)), None);
            }
        }
        for index in (new.len()..kept.len()).rev() {
            self.member(PathKey::Position(index), kept.pop(), None);
        }
        for (index, entry) in new.iter().enumerate() {
            self.member(
                PathKey::Position(index),
                kept.get(index).copied(),
                Some(entry),
            );
        }
    }

    fn member(&mut self, key: PathKey, old: Option<&Entry>, new: Option<&Entry>) {
        self.path.push(key);
        match (old.map(|it| &it.data), new.map(|it| &it.data)) {
            (Some(Data::Record(old)), Some(Data::Record(new))) => self.records(old, new),
            (Some(Data::List(old)), Some(Data::List(new))) => self.lists(old, new),
            _ if old.map(as_json) == new.map(as_json) => {}
            _ => self.edits.push(InputEdit {
                path: self.path.clone(),
                value: new.map_or(Json::Null, as_json),
            }),
        }
        self.path.pop();
    }
}

fn is_item(entry: &Entry) -> bool {
    matches!(entry.data, Data::Record(_))
}
