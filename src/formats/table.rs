//! A plain table, for any command that has rows to print.

use super::{csv, html, markdown};
use crate::language::quantity::digits;
use itertools::{Itertools, chain};
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct PlainTable {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<PlainCell>>,
    /// Sentences to go under it. CSV has no place for these, nor for the title.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct PlainCell {
    pub shown: String,
    /// What a spreadsheet gets in place of `shown`, so its unit belongs in the heading.
    pub number: Option<f64>,
}

impl PlainCell {
    pub fn text(text: impl Into<String>) -> PlainCell {
        PlainCell {
            shown: text.into(),
            number: None,
        }
    }

    pub fn number(number: f64, shown: impl Into<String>) -> PlainCell {
        PlainCell {
            shown: shown.into(),
            number: Some(number),
        }
    }

    /// A number with no unit, and all its digits.
    pub fn plain(number: f64) -> PlainCell {
        PlainCell::number(number, digits::full(number))
    }
}

impl PlainTable {
    /// Makes a table with no title and no notes.
    pub fn new(
        headings: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item: IntoIterator<Item = PlainCell>>,
    ) -> PlainTable {
        PlainTable {
            headings: headings.into_iter().map_into().collect(),
            rows: rows.into_iter().map(Vec::from_iter).collect(),
            ..PlainTable::default()
        }
    }

    pub fn to_markdown(&self) -> String {
        let title = (!self.title.is_empty()).then(|| markdown::heading(1, &self.title));
        let notes = self.notes.iter().map(|note| markdown::paragraph(note));
        chain!(title, [markdown::grid(self)], notes).join("\n")
    }

    pub fn to_csv(&self) -> String {
        let headings = self.headings.iter().map(PlainCell::text).collect();
        let rows = chain!([&headings], &self.rows);
        rows.map(csv::write_row).collect()
    }

    /// Writes a whole page.
    pub fn to_html(&self) -> String {
        html::page(&self.title, &html::table(self))
    }

    /// Tells for each column whether it is mostly numbers, and so is set to the right.
    pub(super) fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            let filled = cells.filter(|cell| !cell.shown.is_empty());
            2 * filled.clone().filter(|cell| cell.number.is_some()).count() > filled.count()
        };
        (0..self.headings.len()).map(is_numeric).collect()
    }
}
