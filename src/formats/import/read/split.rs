//! Splits a run of rows into tables, their titles, and the text between them.

use super::beside;
use crate::formats::import::cell::{CellKind, is_caption};
use crate::formats::import::notes::ImportNote;
use crate::formats::import::raw::{RawRow, RawTable};
use crate::formats::import::shape::is_over_headings;
use crate::language::source::words::counted;

/// A longer run of text lines is prose, and not a table's remarks.
const MOST_REMARKS: usize = 5;

/// Splits `rows`, which includes the blank ones. With `keeps_prose`, no line of text is dropped.
pub fn tables(rows: Vec<RawRow>, keeps_prose: bool, notes: &mut Vec<ImportNote>) -> Vec<RawTable> {
    let sides = beside::sides(rows, notes).into_iter();
    sides
        .flat_map(|side| down(side, keeps_prose, notes))
        .collect()
}

fn down(rows: Vec<RawRow>, keeps_prose: bool, notes: &mut Vec<ImportNote>) -> Vec<RawTable> {
    let is_list = keeps_prose && rows.iter().all(|row| row.filled().count() <= 1);
    let mut splitter = Splitter {
        tables: Vec::new(),
        numbers: Vec::new(),
        text: Vec::new(),
        keeps_prose,
        notes,
    };
    let (mut rows, mut follows_gap) = (rows.into_iter(), true);
    while let Some(row) = rows.next() {
        let below = rows.as_slice();
        match follows_gap {
            _ if row.width() == 0 => {
                follows_gap = true;
                continue;
            }
            _ if is_list && splitter.tables.is_empty() => splitter.start(row),
            true if !is_list && is_text(&row, below, splitter.tables.is_empty()) => {
                splitter.text.push(row);
                continue;
            }
            true if !is_list && splitter.starts_table(&row, below) => splitter.start(row),
            true if !is_list => splitter.resume(row),
            _ => splitter.add(row),
        }
        follows_gap = false;
    }
    if splitter.tables.is_empty()
        && let Some(first) = splitter.text.first()
    {
        let lines = counted(splitter.text.len(), "line");
        let note = format!("not in any table, so left out: {lines} of text");
        splitter.notes.push((first.span, note));
    }
    splitter.keep_text();
    splitter.tables
}

/// Tells whether a row that is not yet in a table is a line of text.
fn is_text(row: &RawRow, below: &[RawRow], is_first: bool) -> bool {
    let next = below.first().map_or(0, RawRow::width);
    match row.filled().count() {
        _ if is_over_headings(row, below) => false,
        // The heading of a first column is often left blank.
        1 => !(row.width() == 2 && (1..=2).contains(&next)),
        // A title may have a date or a name beside it.
        filled => {
            let counts = below.iter().take(4).map(|row| row.filled().count());
            let wider: Vec<usize> = counts.filter(|&count| count > 1).collect();
            is_first
                && !wider.is_empty()
                && wider.iter().all(|&count| count > row.width())
                && (next == 0 || wider[0] >= 2 * filled)
        }
    }
}

fn is_number(cell: &str) -> bool {
    CellKind::of(cell) == CellKind::Number
}

struct Splitter<'n> {
    tables: Vec<RawTable>,
    /// For each column of the last table, the count of cells that start as numbers.
    numbers: Vec<usize>,
    /// The lines of text since that table's last row.
    text: Vec<RawRow>,
    keeps_prose: bool,
    notes: &'n mut Vec<ImportNote>,
}

impl Splitter<'_> {
    /// Tells whether a row that follows a gap starts a new table, rather than continuing the last.
    fn starts_table(&self, row: &RawRow, below: &[RawRow]) -> bool {
        let next = below.first();
        let Some(table) = self.tables.last() else {
            return true;
        };
        let of_numbers = || {
            (0..self.numbers.len()).filter(|&column| self.numbers[column] * 2 > table.rows.len())
        };
        let fits = of_numbers().any(|column| is_number(row.cell(column)))
            && row.width() <= table.header.cells.len();
        let has_numbers = |row: &RawRow| row.has(CellKind::Number);
        let has_own_width = row.width() != table.header.width()
            && row.filled().count() == row.width()
            && next.is_some_and(|next| next.width() == row.width());
        match self.text.len() {
            _ if table.rows.is_empty() && self.text.is_empty() => false,
            0 => {
                let differs = of_numbers()
                    .any(|column| row.cell(column).contains(char::is_alphabetic))
                    || row.width() != table.header.width();
                differs
                    && !has_numbers(row)
                    && (next.is_some_and(RawRow::has_figures)
                        || is_over_headings(row, below)
                        || has_own_width)
                    && !row.repeats(&table.header)
            }
            1 if is_caption(&self.text[0].text()) || has_own_width => true,
            1 => !fits && next.is_some_and(|next| next.width() > 0),
            _ => true,
        }
    }

    fn start(&mut self, header: RawRow) {
        let mut table = RawTable::default();
        // The title is the last short line, and at most two lines lie between it and the table.
        let is_title = |line: &RawRow| {
            line.text().split_whitespace().count() <= 9
                && !line.text().ends_with(['.', '!', '?', ':'])
        };
        let near = self.text.len().saturating_sub(3);
        let caption = (near..self.text.len()).rfind(|&at| is_caption(&self.text[at].text()));
        let title = if caption.is_some() {
            caption
        } else if self.tables.is_empty() && self.text.len() <= 3 {
            self.text.iter().position(is_title)
        } else {
            (near..self.text.len()).rfind(|&at| is_title(&self.text[at]))
        };
        if let Some(title) = title {
            let lines = self.text.split_off(title);
            let mut lines = lines.iter().map(RawRow::text);
            (table.title, table.description) = (lines.next(), lines.collect());
            self.keep_text();
        } else if self.text.is_empty() && !self.tables.is_empty() {
            let note = header.note("", "is taken as the headings of a new table");
            self.notes.push(note);
        }
        self.tables.push(RawTable { header, ..table });
        self.numbers.clear();
        self.keep_text();
    }

    /// Goes on with the last table after a gap. Unless the numbers bear that out, it is a guess.
    fn resume(&mut self, row: RawRow) {
        let is_begun = self
            .tables
            .last()
            .is_some_and(|table| !table.rows.is_empty());
        if is_begun && !(self.text.is_empty() && row.has(CellKind::Number)) {
            let outcome = "is taken to go on with the table above it";
            self.notes.push(row.note("the row ", outcome));
        }
        self.add(row);
    }

    fn add(&mut self, row: RawRow) {
        self.keep_text();
        self.numbers
            .resize(self.numbers.len().max(row.cells.len()), 0);
        for (count, cell) in self.numbers.iter_mut().zip(&row.cells) {
            *count += usize::from(is_number(cell));
        }
        if let Some(table) = self.tables.last_mut() {
            table.rows.push(row);
        }
    }

    /// Adds the pending lines of text to the last table's remarks, or notes that they are left out.
    fn keep_text(&mut self) {
        let (Some(first), Some(table)) = (self.text.first(), self.tables.last_mut()) else {
            return;
        };
        let is_short = self.text.len() <= MOST_REMARKS
            && self.text.iter().all(|line| line.text().len() <= 200);
        let outcome = if self.keeps_prose || is_short {
            table
                .remarks
                .extend(self.text.iter().map(|line| (line.span, line.text())));
            "kept as a comment"
        } else {
            "left out"
        };
        let lines = counted(self.text.len(), "line");
        let note = format!("not in any table, so {outcome}: {lines} of text");
        self.notes.push((first.span, note));
        self.text.clear();
    }
}
