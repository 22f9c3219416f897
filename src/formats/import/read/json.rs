//! Reads JSON: lists of objects, each of which is a row, and Foundry's roll tables.

use super::size::{self, MOST_COLUMNS};
use super::{Contents, foundry};
use crate::engine::vehicle::json::Pairs;
use crate::formats::import::notes::GroupedNotes;
use crate::formats::import::raw::{RawRow, RawTable};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::words::{clip, quoted};
use crate::language::source::{Sources, Span};
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::value::RawValue;

/// An object deeper than this is kept as its text, and not given columns of its own.
const DEEPEST: usize = 3;

pub fn is_json(text: &str) -> bool {
    let inner = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    inner
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

fn members(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    let text = Some(value.get()).filter(|text| text.starts_with('{'))?;
    let Pairs(pairs) = serde_json::from_str(text).ok()?;
    pairs
        .into_iter()
        .map(|(key, value)| Some((serde_json::from_str(key.get()).ok()?, value)))
        .collect()
}

fn elements(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(Some(value.get()).filter(|text| text.starts_with('['))?).ok()
}

pub fn read(text: &str, whole: Span, sources: &mut Sources) -> Outcome<Contents> {
    // Several values may follow each other, one to a line, as in Foundry's older packs.
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Vec<&RawValue> = values.try_collect().map_err(|error: serde_json::Error| {
        let line = sources
            .get(whole.file)
            .line_range(error.line().saturating_sub(1));
        let problem = error!(Unreadable, "this JSON is damaged or cut short");
        problem
            .at(Span::new(whole.file, line))
            .help("Save or export it again.")
    })?;
    let listed = values
        .iter()
        .exactly_one()
        .ok()
        .and_then(|only| elements(only));
    let is_list = listed.is_some() || values.len() > 1;
    let values = listed.unwrap_or(values);
    let mut reader = JsonReader {
        text,
        whole,
        contents: Contents::default(),
    };
    if values
        .first()
        .is_some_and(|first| foundry::is_roll_table(first))
    {
        for value in values {
            let span = reader.span(value);
            let table = foundry::read(value, span, sources, &mut reader.contents.notes);
            reader.contents.tables.push(table);
        }
    } else if is_list {
        reader.table(None, &values)?;
    } else {
        values
            .iter()
            .try_for_each(|value| reader.named_tables(value))?;
    }
    if reader.contents.tables.is_empty() {
        let problem = error!(
            Unreadable,
            "this is JSON, but not a Foundry roll table or a list of objects"
        );
        let help = "In Foundry, right-click the roll table and choose Export Data. \
            Any other table is written as in [{\"name\": \"Cart\", \"mass\": 5}].";
        return Err(problem.at(whole.within(0..0)).help(help).into());
    }
    Ok(reader.contents)
}

struct JsonReader<'j> {
    text: &'j str,
    whole: Span,
    contents: Contents,
}

impl JsonReader<'_> {
    fn span(&self, value: &RawValue) -> Span {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let length = value.get().find('\n').unwrap_or(value.get().len());
        self.whole.within(start..start + length)
    }

    /// Reads each member of an object that is a list of objects, as a table of that name.
    fn named_tables(&mut self, object: &RawValue) -> Result<(), Diagnostic> {
        let mut notes = GroupedNotes::default();
        for (key, value) in members(object).unwrap_or_default() {
            let has_rows =
                |rows: &Vec<&RawValue>| rows.iter().any(|row| row.get().starts_with('{'));
            match elements(value).filter(has_rows) {
                Some(rows) => self.table(Some(key), &rows)?,
                None => notes.add(
                    self.span(value),
                    || quoted(&key),
                    "is not a list of objects, so it is left out",
                ),
            }
        }
        notes.move_to(&mut self.contents.notes);
        Ok(())
    }

    fn table(&mut self, title: Option<String>, rows: &[&RawValue]) -> Result<(), Diagnostic> {
        let mut table = RawTable {
            title,
            ..RawTable::default()
        };
        // A key that one object gives twice has a column for each time.
        let mut headings: IndexSet<(String, usize)> = IndexSet::new();
        let mut notes = GroupedNotes::default();
        for row in rows {
            let (span, mut named) = (self.span(row), Vec::new());
            let Some(members) = members(row) else {
                let shown = || clip(row.get(), 60).into_owned();
                notes.add(span, shown, "is not an object, so it is left out");
                continue;
            };
            flatten("", members, 0, &mut named);
            let mut cells: Vec<Option<String>> = Vec::new();
            for (heading, cell) in named {
                let mut heading = (heading, 0);
                while headings
                    .get_index_of(&heading)
                    .is_some_and(|at| matches!(cells.get(at), Some(Some(_))))
                {
                    heading.1 += 1;
                }
                let column = headings.insert_full(heading).0;
                if column >= MOST_COLUMNS {
                    return Err(size::too_wide(span));
                }
                cells.resize(cells.len().max(column + 1), None);
                cells[column] = Some(cell);
            }
            table.rows.push(RawRow::new(
                span,
                cells.into_iter().map(Option::unwrap_or_default),
            ));
            size::check_cells(table.rows.len() * headings.len(), span)?;
        }
        notes.move_to(&mut self.contents.notes);
        if let Some(first) = table.rows.first() {
            table.header =
                RawRow::new(first.span, headings.into_iter().map(|(heading, _)| heading));
            table.header.is_heading = true;
            table.is_plain = true;
            self.contents.tables.push(table);
        }
        Ok(())
    }
}

/// Lists an object's cells with their headings. An inner object's follow the key that holds it.
fn flatten(
    outer: &str,
    all: Vec<(String, &RawValue)>,
    depth: usize,
    cells: &mut Vec<(String, String)>,
) {
    for (key, value) in all {
        let heading = format!("{outer}{key}");
        match members(value).filter(|_| depth < DEEPEST) {
            Some(inner) => flatten(
                &(clip(&heading, 100).into_owned() + " "),
                inner,
                depth + 1,
                cells,
            ),
            None => cells.push((
                heading,
                elements(value).map_or_else(|| cell(value), |all| list(&all, value)),
            )),
        }
    }
}

fn cell(value: &RawValue) -> String {
    match value.get() {
        "null" => String::new(),
        "true" => "yes".to_owned(),
        "false" => "no".to_owned(),
        text if text.starts_with('"') => {
            serde_json::from_str(text).unwrap_or_else(|_| text.to_owned())
        }
        text => text.to_owned(),
    }
}

/// Only a list of words loses its brackets, since `1, 500` could pass for one number.
fn list(elements: &[&RawValue], whole: &RawValue) -> String {
    let cells = elements.iter().map(|element| cell(element)).collect_vec();
    if cells
        .iter()
        .all(|cell| cell.starts_with(char::is_alphabetic))
    {
        cells.join(", ")
    } else {
        cell(whole)
    }
}
