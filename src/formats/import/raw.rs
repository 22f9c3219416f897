//! A table as it was read from any format, before its cells are given types.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;
use crate::language::source::words::{fold, is_dash, names_totals, quoted};
use crate::language::syntax::is_ruled;
use itertools::Itertools;
use std::iter::zip;
use unicode_normalization::UnicodeNormalization;

/// The limit for one table, which counts blank cells too.
const MOST_CELLS: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct RawRow {
    /// The row's line, in the file or in a listing that stands for the file.
    pub span: Span,
    /// The cells, without their outer spaces.
    pub cells: Vec<String>,
}

#[derive(Debug, Default)]
pub struct RawTable {
    pub title: Option<String>,
    /// The text between the title and the table.
    pub description: Vec<String>,
    /// Other text in or around the table, which is kept as comments.
    pub remarks: Vec<String>,
    pub header: RawRow,
    pub rows: Vec<RawRow>,
    /// The headings of its keys, if the file or the user says which they are.
    pub by: Vec<String>,
    pub interpolate: bool,
}

/// A message about something that was changed, left out or guessed.
pub type ImportNote = (Span, String);

impl RawRow {
    pub fn new(span: Span, cells: impl IntoIterator<Item = String>) -> RawRow {
        let trimmed = |cell: String| cell.trim().to_owned();
        let cells = cells.into_iter().map(trimmed).collect();
        RawRow { span, cells }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Counts the cells up to the last one that is not blank.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells
            .iter()
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    pub fn text(&self) -> String {
        self.filled().join(" | ")
    }

    /// Makes a note that quotes the row between `lead` and `predicate`.
    pub fn note(&self, lead: &str, predicate: &str) -> ImportNote {
        (
            self.span,
            format!("{lead}{} {predicate}", quoted(&self.text())),
        )
    }

    pub fn repeats(&self, header: &RawRow) -> bool {
        self.width() == header.width()
            && (0..self.width()).all(|column| fold(self.cell(column)) == fold(header.cell(column)))
    }

    /// A footer is often the header cut short: `Roll | Mass` under `Roll (1d100) | Mass (kg)`.
    fn abbreviates(&self, header: &RawRow) -> bool {
        let is_alike = |&(cell, heading): &(&String, &String)| {
            let (cell, heading) = (fold(cell) + " ", fold(heading) + " ");
            !starts_as_number(&cell)
                && cell.len() > 1
                && heading.len() > 1
                && (cell.starts_with(&heading) || heading.starts_with(&cell))
        };
        let alike = zip(&self.cells, &header.cells).filter(is_alike).count();
        alike >= 2 && alike * 2 > self.filled().count()
    }
}

/// Tells whether a cell starts as a number does, like `12`, `-3`, `$40` or `10 kg each`.
pub fn starts_as_number(cell: &str) -> bool {
    cell.chars()
        .find(|c| c.is_alphanumeric())
        .is_some_and(|c| c.is_ascii_digit())
}

/// Replaces the full-width digits and signs of East Asian keyboards with the ordinary ones.
pub fn half_width(text: &str) -> String {
    let narrowed = |c| match c {
        '！'..='～' | '￥' => c.nfkc().next(),
        _ => Some(c),
    };
    text.chars().filter_map(narrowed).collect()
}

/// Tells whether a cell is `--`, or any dash that stands for it.
pub fn is_dashes(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(is_dash)
}

/// Tells whether a cell is neither blank nor dashes.
pub fn is_given(cell: &str) -> bool {
    !cell.chars().all(is_dash)
}

impl RawTable {
    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cell(index))
    }

    /// Returns the keys of a grid, whose first heading is `down \ across`.
    pub fn grid_keys(&self) -> Option<(&str, &str)> {
        let (down, across) = self.header.cell(0).split_once('\\')?;
        (self.header.cells.len() > 1).then(|| (down.trim(), across.trim()))
    }

    /// Returns the cells of mostly numeric columns. A name such as `1,2` shows no decimal mark.
    pub fn likely_numbers(&self) -> Vec<&str> {
        let mut numbers = Vec::new();
        for (index, heading) in self.header.cells.iter().enumerate() {
            let cells = self.column(index).filter(|cell| is_given(cell));
            let numeric = cells.clone().filter(|cell| starts_as_number(cell));
            if !heading.ends_with("(text)") && numeric.count() * 2 > cells.clone().count() {
                numbers.extend(cells);
            }
        }
        numbers
    }

    /// Takes out rows and columns with no data, and refuses a row with more cells than headings.
    pub fn trim(&mut self, notes: &mut Vec<ImportNote>) -> Result<(), Vec<Diagnostic>> {
        self.rows.retain(|row| row.width() > 0);
        if self.rows.len().saturating_mul(self.header.cells.len()) > MOST_CELLS {
            let problem =
                error!(Limit, "this table has more than a million cells").at(self.header.span);
            return Err(problem.help("Split it into several.").into());
        }
        let (header, last) = (&self.header, self.rows.last().map(|row| row.span));
        self.rows.retain(|row| {
            let reason = if row.repeats(header) || Some(row.span) == last && row.abbreviates(header)
            {
                "repeats the headings"
            } else if row.filled().all(|cell| is_dashes(cell) || is_ruled(cell)) {
                "holds only dashes"
            } else {
                return true;
            };
            notes.push(row.note("the row ", &format!("{reason}, so it is left out")));
            false
        });
        let columns = header.cells.len();
        let long = self.rows.iter().filter(|row| row.width() > columns);
        let long = long.map(|row| too_long(row, header)).collect_vec();
        if !long.is_empty() {
            return Err(long);
        }
        if let Some(last) = self.rows.last().filter(|last| names_totals(last.cell(0))) {
            let note = format!("{} is kept as a row like any other", quoted(last.cell(0)));
            notes.push((last.span, note));
        }
        let mut is_used = vec![false; columns];
        for row in self.rows.iter().chain([header]) {
            for (is_used, cell) in zip(&mut is_used, &row.cells) {
                *is_used |= !cell.is_empty();
            }
        }
        for row in self.rows.iter_mut().chain([&mut self.header]) {
            let mut is_used = is_used.iter();
            row.cells.retain(|_| is_used.next() == Some(&true));
        }
        if self.rows.is_empty() {
            let problem = error!(TableShape, "there are no rows under the headings");
            let help = "The first row is taken as the headings, so give the table one.";
            return Err(problem.at(self.header.span).help(help).into());
        }
        Ok(())
    }
}

fn too_long(row: &RawRow, header: &RawRow) -> Diagnostic {
    let (cells, headings) = (row.width(), header.cells.len());
    let help = "Give every column a heading. In CSV, put quotes around a cell that holds a comma, \
        as in \"8,000\". In Markdown, write \\| for a bar.";
    let problem = error!(
        TableShape,
        "this row has {cells} cells, but the headings have {headings}"
    );
    problem
        .at(row.span)
        .label(header.span, "the headings")
        .help(help)
}
