//! A table whose columns have types, which can be written as a declaration for any choice of keys.

use super::cell::half_width;
use super::column::{ColumnRole, ImportedColumn};
use super::declaration::{RollColumns, TableDeclaration, typed};
use super::die::{self, Die, Setting};
use super::heading::{self, Hint, ImportedHeading};
use super::names::{self, UniqueNames};
use super::notes::{ImportNote, and_more};
use super::numbers::with_band_words;
use super::raw::RawTable;
use super::reader::ColumnReader;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::words::{compose, quoted};
use itertools::Itertools;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The name of a column of totals that can't be a die column.
const TOTAL: &str = "total";

pub struct TypedTable<'f> {
    pub raw: &'f RawTable,
    pub name: String,
    pub headings: Vec<ImportedHeading>,
    /// The columns, each read as if it were not a key.
    pub columns: Vec<ImportedColumn>,
    /// For each column, its die if it has one.
    dice: Vec<Option<Die>>,
}

impl<'f> TypedTable<'f> {
    pub fn new(
        raw: &'f RawTable,
        name: &str,
        reader: &mut ColumnReader,
        notes: &mut Vec<ImportNote>,
    ) -> Result<TypedTable<'f>, Diagnostic> {
        let mut headings = heading::read(&raw.header.cells, reader.units);
        let (mut columns, mut dice) = (Vec::new(), Vec::new());
        let has_sections = !raw.column(0).all_unique();
        for (index, heading) in headings.iter_mut().enumerate() {
            let banded = raw
                .column(index)
                .map(|cell| with_band_words(&half_width(cell)));
            let setting = Setting {
                is_first: index == 0,
                has_sections: has_sections && index > 0,
            };
            let reading = match heading.hint {
                Hint::Text | Hint::Dice => Default::default(),
                _ => die::read(&heading.written, raw.column(index), setting),
            };
            if reading.die.is_none() && reading.note.is_some() && die::names_dice(&heading.written)
            {
                // Only a key can hold ranges as numbers.
                heading.hint = if index == 0 { Hint::Plain } else { Hint::Text };
                heading.base = TOTAL.to_owned();
            }
            notes.extend(reading.note.map(|note| (raw.header.span, note)));
            columns.push(match &reading.die {
                Some(die) => {
                    let written = raw.column(index).collect_vec();
                    ImportedColumn::of_die(&die.heading, &written, &banded.collect_vec())
                }
                None => reader.read(heading, &raw.cells(index), ColumnRole::Values)?,
            });
            dice.push(reading.die);
        }
        let name = name.to_owned();
        Ok(TypedTable {
            raw,
            name,
            headings,
            columns,
            dice,
        })
    }

    pub fn is_die(&self, column: usize) -> bool {
        self.dice[column].is_some()
    }

    /// Returns the name that a column takes, unless another has it.
    pub fn plain_name(&self, index: usize, column: &ImportedColumn) -> String {
        let heading = &self.headings[index];
        match &self.dice[index] {
            Some(die) if let Some(name) = &die.name => names::column(name, index),
            Some(die) => die.heading.clone(),
            None if index == 0 && heading.written.is_empty() && column.is_words() => {
                "name".to_owned()
            }
            None => names::column(heading.name_for(column), index),
        }
    }

    pub fn write(
        &self,
        keys: &[usize],
        reader: &mut ColumnReader,
    ) -> Result<TableDeclaration, Diagnostic> {
        let (raw, header) = (self.raw, self.raw.header.span);
        let (mut written, mut unique) = (TableDeclaration::default(), UniqueNames::default());
        let (mut columns, mut headings, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (index, heading) in self.headings.iter().enumerate() {
            let column = if keys.contains(&index) && !self.is_die(index) {
                Cow::Owned(reader.read(heading, &raw.cells(index), ColumnRole::Key)?)
            } else {
                Cow::Borrowed(&self.columns[index])
            };
            let plain = self.plain_name(index, &column);
            let mut name = unique.take(&plain);
            if name != plain && column.ty.written() == Some(&plain) {
                name = unique.take("throw");
            }
            // The language reads these two kinds of column by their names alone.
            let is_bare = self.is_die(index) && column.ty.written() == Some(&name)
                || name == "instead" && column.is_words() && self.dice.iter().any(Option::is_some);
            headings.push(typed(&name, column.ty.written().filter(|_| !is_bare)));
            written.add_column(&column, &name, header, |index| raw.rows[index].span);
            if let Some(aside) = &column.aside {
                let beside = unique.take(&format!("{name}_note"));
                written.notes.extend(aside_note(raw, aside, &name, &beside));
                headings.push(typed(&beside, Some("text")));
            }
            let is_renamed = heading.base == TOTAL && die::names_dice(&heading.written);
            if self.dice[index]
                .as_ref()
                .is_none_or(|die| die.name.is_some())
                && (is_renamed || says_more_than_name(&compose(heading.name_for(&column)), &name))
            {
                written.line(header, &format!("# {name} was headed: {}", heading.written));
            }
            columns.push(column);
            names.push(name);
        }
        let is_usual = keys == [0] && !(self.is_die(0) && names.iter().any(|name| name == "name"))
            || self.is_die(0) && matches!(keys, &[only] if names[only] == "name");
        let by = keys.iter().map(|&key| &names[key]).join(", ");
        written.head(
            raw,
            &self.name,
            &if is_usual {
                String::new()
            } else {
                format!(" by {by}")
            },
        );
        if raw.by.is_empty() && keys[0] != 0 && !self.is_die(0) {
            let note = format!(
                "the rows are looked up by {by}, and not by the first column. --by chooses other keys"
            );
            written.notes.push((header, note));
        }
        let cells = columns
            .iter()
            .flat_map(|column| [Some(&column.cells), column.aside.as_ref()]);
        let cells = cells.flatten().collect_vec();
        let mut rows = vec![headings.iter().map(String::as_str).collect_vec()];
        rows.extend(
            (0..raw.rows.len()).map(|row| cells.iter().map(|cells| &*cells[row]).collect()),
        );
        let mut marked: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for (index, column) in columns.iter().enumerate() {
            for &row in &column.marked {
                marked
                    .entry(row)
                    .or_default()
                    .push(raw.rows[row].cell(index));
            }
        }
        written.rows(
            raw,
            rows,
            marked
                .into_iter()
                .map(|(row, cells)| raw.footnotes(row, &cells))
                .collect(),
        );
        written.roll = self.roll_columns(keys, columns[keys[0]].is_words());
        Ok(written)
    }

    fn roll_columns(&self, keys: &[usize], has_names: bool) -> Option<RollColumns> {
        let dice = self
            .dice
            .iter()
            .enumerate()
            .filter_map(|(at, die)| Some((at, die.clone()?)));
        let (&[key], die) = (keys, dice.at_most_one().ok()?) else {
            return None;
        };
        let mut others = std::iter::once(key).chain(0..self.dice.len());
        let name = others.find(|&column| !self.is_die(column));
        (die.is_some() || has_names).then_some(RollColumns { die, name })
    }
}

fn aside_note(raw: &RawTable, aside: &[String], name: &str, beside: &str) -> Option<ImportNote> {
    let mut rows = aside.iter().positions(|words| !words.is_empty());
    let first = rows.next()?;
    let (words, more) = (quoted(&aside[first]), and_more(rows.count()));
    let note = format!(
        "in {name}, {words} does not fit with the numbers, so it is moved to {beside}{more}"
    );
    Some((raw.rows[first].span, note))
}

/// Tells whether a heading says more than the name that is made of it, as `Speed < 14` does.
fn says_more_than_name(heading: &str, name: &str) -> bool {
    heading.contains(|c: char| !c.is_alphanumeric() && !" _-.'’()[]:,".contains(c))
        || heading
            .split(" -")
            .skip(1)
            .any(|after| after.starts_with(char::is_numeric))
        || name.len() + 8 < heading.len()
}
