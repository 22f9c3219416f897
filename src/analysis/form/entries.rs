//! A vehicle's entries as a page shows them and edits them.

use crate::engine::vehicle::{Data, Entry, Record};
use crate::language::graph::Measure;
use crate::language::quantity::digits;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// One step toward a value: a name, or a position in a list, from 0.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub enum PathKey {
    Name(String),
    Position(usize),
}

#[derive(Debug, Deserialize, Serialize)]
pub struct InputEdit {
    pub path: Vec<PathKey>,
    /// Null removes what is there. The position just past a list's end adds to it.
    pub value: Json,
}

impl InputEdit {
    /// Gives the edit that sets the input at `path` as these inputs have it.
    pub fn copying(inputs: &Record, path: &[PathKey]) -> InputEdit {
        InputEdit {
            path: path.to_vec(),
            value: entry_at(inputs, path).map(as_json).into(),
        }
    }
}

fn entry_at<'r>(record: &'r Record, path: &[PathKey]) -> Option<&'r Entry> {
    let (PathKey::Name(name), mut rest) = path.split_first()? else {
        return None;
    };
    let mut found = &record.iter().find(|(key, _)| *key.text == **name)?.1;
    if let (Data::List(entries), [PathKey::Position(index), after @ ..]) = (&found.data, rest) {
        (found, rest) = (entries.get(*index)?, after);
    }
    match &found.data {
        Data::Record(inner) if !rest.is_empty() => entry_at(inner, rest),
        _ => rest.is_empty().then_some(found),
    }
}

/// A percentage's box has its sign outside it.
pub fn box_text(entry: &Entry, measure: Option<&Measure>) -> Option<String> {
    let is_percent = measure.is_some_and(|measure| measure.percent);
    let plain = |x: f64| {
        if is_percent {
            digits::clean(x * 100.0)
        } else {
            x
        }
        .to_string()
    };
    Some(match &entry.data {
        Data::Text(text) if is_percent => text.trim_end_matches(['%', ' ']).to_owned(),
        Data::Text(text) => text.clone(),
        Data::Integer(n) => plain(*n as f64),
        Data::Number(x) => plain(*x),
        Data::YesNo(truth) => truth.to_string(),
        _ => return None,
    })
}

/// Gives a value as an edit gives it.
pub fn as_json(entry: &Entry) -> Json {
    match &entry.data {
        Data::Number(x) if x.fract() == 0.0 && x.abs() < 1e15 => (*x as i64).into(),
        Data::Number(x) => (*x).into(),
        Data::Integer(n) => (*n as i64).into(),
        Data::YesNo(truth) => (*truth).into(),
        Data::List(entries) => entries.iter().map(as_json).collect(),
        Data::Record(record) => record
            .iter()
            .map(|(name, entry)| (name.text.to_string(), as_json(entry)))
            .collect(),
        _ => box_text(entry, None).into(),
    }
}
