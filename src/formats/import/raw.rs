//! A table as it was read from any format, before its cells are given types.

use super::cell::{CellKind, is_given, starts_as_number};
use super::notes::ImportNote;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;
use crate::language::source::words::{fold, quoted, single_spaced};
use crate::language::syntax::Affixed;
use itertools::Itertools;

#[derive(Clone, Debug, Default)]
pub struct RawRow {
    /// The row's line, in the file or in a listing that stands for the file.
    pub span: Span,
    /// The cells, without their outer spaces.
    pub cells: Vec<String>,
    /// For each cell, the neighbour that it is merged with. This is empty if the row has no merges.
    pub covers: Box<[Option<Cover>]>,
    pub links: Box<[RawLink]>,
    /// Whether the file marks this as a row of headings.
    pub is_heading: bool,
}

/// Where a blank cell's text is, if it is part of a merged cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    Left,
    Above,
}

/// Words in a row that may point at a table.
#[derive(Clone, Debug)]
pub struct RawLink {
    pub column: usize,
    pub label: String,
    /// The addresses that the table could have, the surest first. Words beside a link have none.
    pub addresses: Vec<String>,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    /// The file says that a table is rolled here.
    Roll,
    /// The link is all that its result says, and may or may not be to a table.
    Alone,
    /// The result is one of Foundry's documents, of a kind that is not known. It keeps its address.
    Document,
    /// The link is part of a longer text, so it is not followed.
    Mention,
    /// This is a result that is drawn together with the row's links.
    Result,
}

#[derive(Clone, Debug, Default)]
pub struct RawTable {
    pub title: Option<String>,
    /// The text between the title and the table.
    pub description: Vec<String>,
    /// Other text in or around the table, which is kept as comments.
    pub remarks: Vec<(Span, String)>,
    pub header: RawRow,
    pub rows: Vec<RawRow>,
    /// The headings of its keys, if the file or the user says which they are.
    pub by: Vec<String>,
    pub interpolate: bool,
    /// Whether it has no layout to undo, since it comes from a file of data and not from a page.
    pub is_plain: bool,
    /// Where semicolons separate the cells, a comma may well be a decimal mark.
    pub has_semicolons: bool,
    /// What links call it.
    pub addresses: Vec<String>,
    /// Why it can't be imported, if its reader could already tell.
    pub fault: Option<Diagnostic>,
}

impl LinkKind {
    pub fn may_be_followed(self) -> bool {
        !matches!(self, LinkKind::Mention | LinkKind::Result)
    }
}

impl RawLink {
    pub fn result(column: usize, words: &str) -> RawLink {
        RawLink {
            column,
            label: single_spaced(words),
            addresses: Vec::new(),
            kind: LinkKind::Result,
        }
    }
}

impl RawRow {
    pub fn new(span: Span, cells: impl IntoIterator<Item = String>) -> RawRow {
        let trimmed = |cell: String| match cell.trim() {
            inner if inner.len() < cell.len() => inner.to_owned(),
            _ => cell,
        };
        let cells = cells.into_iter().map(trimmed).collect();
        RawRow {
            span,
            cells,
            ..RawRow::default()
        }
    }

    pub fn cover(&self, column: usize) -> Option<Cover> {
        self.covers.get(column).copied().flatten()
    }

    /// Tells whether the first cell is merged across all of a table this wide.
    pub fn runs_across(&self, width: usize) -> bool {
        width > 1 && (1..width).all(|column| self.cover(column) == Some(Cover::Left))
    }

    pub fn has(&self, kind: CellKind) -> bool {
        self.filled().any(|cell| CellKind::of(cell) == kind)
    }

    pub fn has_figures(&self) -> bool {
        self.filled().any(|cell| CellKind::of(cell).is_figure())
    }

    /// Copies the cells of some columns to a row of their own.
    pub fn part(&self, columns: &[usize]) -> RawRow {
        let moved = |link: &RawLink| {
            let column = columns.binary_search(&link.column).ok()?;
            Some(RawLink {
                column,
                ..link.clone()
            })
        };
        let present = columns.iter().take_while(|&&at| at < self.cells.len());
        let covered = columns.iter().take_while(|&&at| at < self.covers.len());
        RawRow {
            cells: present.map(|&at| self.cells[at].clone()).collect(),
            covers: covered.map(|&at| self.covers[at]).collect(),
            links: self.links.iter().filter_map(moved).collect(),
            ..*self
        }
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
        let is_number = |row: &RawRow| {
            row.filled()
                .any(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        };
        self.width() == header.width()
            && is_number(self) == is_number(header)
            && (0..self.width()).all(|column| fold(self.cell(column)) == fold(header.cell(column)))
    }
}

impl RawTable {
    /// Returns the title, if it says more than the name, and then the description.
    pub fn doc_lines(&self, name: &str) -> impl Iterator<Item = &String> {
        let says_more = |title: &&String| fold(&title.replace(' ', "")) != fold(name);
        let title = self.title.as_ref().filter(says_more);
        title.into_iter().chain(&self.description)
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cell(index))
    }

    /// Lists a column's cells, each with the row that it is in.
    pub fn cells(&self, column: usize) -> Vec<(Span, &str)> {
        self.rows
            .iter()
            .map(|row| (row.span, row.cell(column)))
            .collect()
    }

    /// Makes the remark that keeps the footnotes' marks of some cells in a row.
    pub fn footnotes(&self, row: usize, cells: &[&str]) -> (Span, String) {
        let remark = format!("The next row has footnotes: {}", cells.join(", "));
        (self.rows[row].span, remark)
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
            let numeric = cells
                .clone()
                .filter(|cell| CellKind::of(cell) == CellKind::Number || starts_as_number(cell));
            if !heading.ends_with("(text)") && numeric.count() * 2 > cells.clone().count() {
                let prefixed = |cell| {
                    Affixed::split(cell).filter(|it| it.prefix.ends_with(char::is_alphabetic))
                };
                let number = |cell| prefixed(cell).filter(|_| CellKind::of(cell).is_figure());
                numbers.extend(cells.map(|cell| number(cell).map_or(cell, |it| it.rest)));
            }
        }
        numbers
    }
}
