//! A table as it was read from any format, before its cells are given types.

use super::notes::ImportNote;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;
use crate::language::source::words::{fold, is_dash, quoted, single_spaced};
use crate::language::syntax::Affixed;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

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

/// What a cell seems to hold, at a glance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellKind {
    Blank,
    Number,
    Dice,
    Words,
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

impl CellKind {
    pub fn of(cell: &str) -> CellKind {
        // `Cr500` and `x2` are numbers, and `Model 1` is not.
        let is_number = |it: Affixed| it.prefix.chars().count() <= 3;
        match cell {
            _ if cell.starts_with(|c: char| c.is_ascii_digit()) && !starts_as_dice(cell) => {
                CellKind::Number
            }
            _ if is_missing(cell) => CellKind::Blank,
            _ if starts_as_dice(cell) => CellKind::Dice,
            _ if Affixed::split(cell).is_some_and(is_number) => CellKind::Number,
            _ => CellKind::Words,
        }
    }

    pub fn is_figure(self) -> bool {
        matches!(self, CellKind::Number | CellKind::Dice)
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

/// Tells whether a cell starts as a number does, like `12`, `-3`, `$40` or `10 kg each`.
pub fn starts_as_number(cell: &str) -> bool {
    cell.chars()
        .find(|c| c.is_alphanumeric())
        .is_some_and(char::is_numeric)
}

/// Tells whether a cell is a number or a range, with no words.
pub fn is_plain_number(cell: &str) -> bool {
    starts_as_number(cell) && !cell.contains(char::is_alphabetic)
}

/// Tells whether a cell starts as dice do, like `d6`, `2D + 1` or `4dF`.
pub fn starts_as_dice(cell: &str) -> bool {
    let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(sides) = rest.strip_prefix(['d', 'D']) else {
        return false;
    };
    let has_count = rest.len() < cell.len();
    let after_fudge = sides.strip_prefix('F');
    sides.starts_with(|c: char| c.is_ascii_digit() || c == '%')
        || (has_count || after_fudge.is_some())
            && !after_fudge
                .unwrap_or(sides)
                .starts_with(char::is_alphabetic)
}

/// Tells whether a line is a caption, such as `Table 3: Hulls`.
pub fn is_caption(line: &str) -> bool {
    let rest = line.strip_prefix("Table").or(line.strip_prefix("TABLE"));
    let is_label = |c: char| c == ':' || c.is_ascii_digit() || is_dash(c);
    let is_numbered = |rest: &str| {
        rest.split_once(':')
            .is_some_and(|(label, _)| label.len() < 8)
    };
    rest.is_some_and(|rest| rest.trim_start().starts_with(is_label) || is_numbered(rest))
        && line.len() <= 200
        && !line.ends_with('.')
}

/// Replaces the full-width digits and signs of East Asian keyboards with the ordinary ones.
pub fn half_width(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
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

/// Tells whether a cell holds no value, in a column that is not text.
pub fn is_missing(cell: &str) -> bool {
    !is_given(cell) || cell.eq_ignore_ascii_case("n/a")
}

impl RawTable {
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
