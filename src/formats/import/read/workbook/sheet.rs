//! One sheet of a workbook, whatever its format, and how it becomes rows.

use super::WorkbookFault;
use super::shown::ShownCell;
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{Cover, RawRow};
use crate::formats::import::read::listed;
use crate::formats::import::read::size::{MOST_CELLS, MOST_COLUMNS};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::{Sources, limits};
use calamine::{Data, DataRef, Dimensions, Range};
use itertools::Itertools;
use std::collections::BTreeSet;

/// A row and a column, both from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Worksheet {
    pub title: String,
    /// The cells that hold something.
    cells: Vec<(Position, String)>,
    bytes: usize,
    /// The cells that need a note, each with what to say of it.
    pub notes: Vec<(Position, &'static str)>,
    /// The formulas whose results were never saved.
    pub unsaved: Vec<Position>,
    pub merges: Vec<Dimensions>,
}

impl Worksheet {
    pub fn new(title: &str) -> Worksheet {
        Worksheet {
            title: title.to_owned(),
            ..Worksheet::default()
        }
    }

    pub fn add(&mut self, at: Position, cell: ShownCell) -> Result<(), WorkbookFault> {
        self.bytes += cell.text.len() + 1;
        self.check(self.bytes <= limits::FILE_BYTES && self.cells.len() <= MOST_CELLS)?;
        self.notes.extend(cell.note.map(|note| (at, note)));
        if !cell.text.trim().is_empty() {
            self.cells.push((at, cell.text));
        }
        Ok(())
    }

    fn check(&self, fits: bool) -> Result<(), WorkbookFault> {
        if fits {
            Ok(())
        } else {
            Err(WorkbookFault::TooLarge(self.title.clone()))
        }
    }

    /// Returns every row. Messages point into a listing of the rows, which is called `name`.
    pub fn rows(
        mut self,
        name: &str,
        sources: &mut Sources,
        notes: &mut Vec<ImportNote>,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Vec<RawRow>, WorkbookFault> {
        const MOST_ROWS: usize = 1 << 20;
        let columns = self.columns();
        let rows = self.cells.iter().map(|((row, _), _)| *row as usize + 1);
        let count = rows.max().unwrap_or(0);
        let area = count * columns.len();
        self.check(count <= MOST_ROWS && columns.len() <= MOST_COLUMNS && area <= 2 * MOST_CELLS)?;
        let mut rows = vec![Vec::new(); count];
        for ((row, column), text) in std::mem::take(&mut self.cells) {
            rows[row as usize].resize(columns.len(), String::new());
            rows[row as usize][columns.partition_point(|&used| used < column)] = text;
        }
        let mut rows = listed(rows, name, sources);
        self.cover(&mut rows, &columns)?;
        let span = |row: u32| rows.get(row as usize).or(rows.last()).map(|row| row.span);
        let mut grouped = GroupedNotes::default();
        for &((row, column), note) in &self.notes {
            if let Some(span) = span(row) {
                grouped.add(span, || format!("cell {}", cell_name(row, column)), note);
            }
        }
        grouped.move_to(notes);
        for &(row, column) in &self.unsaved {
            let cell = cell_name(row, column);
            let problem = error!(
                BadCell,
                "cell {cell} is a formula whose result was never saved"
            );
            let help = "Open the workbook in a spreadsheet, and save it again.";
            faults.push(problem.at(span(row)).help(help));
        }
        Ok(rows)
    }

    /// Lists the columns in use, and one for each run of empty columns between them.
    fn columns(&self) -> Vec<u32> {
        let mut used = BTreeSet::new();
        used.extend(self.cells.iter().map(|((_, column), _)| *column));
        // Under a heading that is merged across it, an empty column separates nothing.
        let merged = self
            .merges
            .iter()
            .filter(|merged| merged.start.1 < merged.end.1);
        let bridged: BTreeSet<u32> = merged.map(|merged| merged.start.1).collect();
        let is_gap = |(left, right): &(&u32, &u32)| **left + 1 < **right && !bridged.contains(left);
        let gaps = used
            .iter()
            .tuple_windows()
            .filter(is_gap)
            .map(|(left, _)| left + 1);
        used.iter().copied().merge(gaps).collect()
    }

    fn cover(&self, rows: &mut [RawRow], columns: &[u32]) -> Result<(), WorkbookFault> {
        let mut work = 0;
        for Dimensions { start, end } in &self.merges {
            let first = columns.partition_point(|&used| used < start.1);
            let past = columns.partition_point(|&used| used <= end.1);
            let own = rows
                .iter_mut()
                .take(end.0 as usize + 1)
                .skip(start.0 as usize);
            for (index, row) in own.enumerate() {
                work += past.saturating_sub(first) + 1;
                self.check(work <= 2 * MOST_CELLS)?;
                if row.covers.is_empty() {
                    row.covers = vec![None; columns.len()].into();
                }
                for column in first..past {
                    row.covers[column] = match index {
                        0 => (column > first).then_some(Cover::Left),
                        _ => Some(Cover::Above),
                    };
                }
            }
        }
        Ok(())
    }
}

/// Lists the cells of a range that hold something, each with its place on the sheet.
pub fn cells(range: &Range<Data>) -> impl Iterator<Item = (Position, DataRef<'_>)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, value)| {
        let value = match value {
            Data::Int(x) => DataRef::Int(*x),
            Data::Float(x) => DataRef::Float(*x),
            Data::String(text) | Data::DurationIso(text) => DataRef::SharedString(text),
            Data::Bool(truth) => DataRef::Bool(*truth),
            Data::DateTime(date) => DataRef::DateTime(*date),
            Data::DateTimeIso(date) => DataRef::DateTimeIso(date.clone()),
            Data::Error(error) => DataRef::Error(error.clone()),
            Data::Empty => DataRef::Empty,
        };
        ((top + row as u32, left + column as u32), value)
    })
}

/// Names a cell as a spreadsheet does, as in `B7`.
fn cell_name(row: u32, column: u32) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters = places.map(|place| char::from(b'A' + (place % 26) as u8));
    String::from_iter(letters.collect_vec().iter().rev()) + &(u64::from(row) + 1).to_string()
}
