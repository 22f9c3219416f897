//! Separates tables that follow each other with no blank row between them.

use super::is_over_headings;
use crate::formats::import::cell::{CellKind, is_caption};
use crate::formats::import::dice::words;
use crate::formats::import::die::is_roll_heading;
use crate::formats::import::notes::ImportNote;
use crate::formats::import::raw::{RawRow, RawTable};
use crate::language::source::words::fold;
use itertools::Itertools;
use std::iter::zip;

/// A cell that starts with one of these stands in for a number, and so heads nothing.
#[rustfmt::skip]
const NOT_HEADINGS: [&str; 18] = [
    "any", "as", "by", "depends", "free", "included", "no", "none", "not",
    "per", "same", "see", "special", "unknown", "unlimited", "variable", "varies", "yes",
];

/// A cell that has one of these words is likely to be a heading.
#[rustfmt::skip]
const HEADINGS: [&str; 28] = [
    "area", "armor", "armour", "bonus", "capacity", "cost", "crew", "damage", "fuel", "length", "level", "load", "mass", "mod",
    "modifier", "pay", "points", "power", "price", "range", "rating", "size", "speed", "thrust", "tl", "value", "volume", "weight",
];

/// What a column has held since its headings.
#[derive(Clone, Copy, Default)]
struct ColumnTally {
    numbers: usize,
    dice: usize,
    words: usize,
}

pub fn split(mut first: RawTable, notes: &mut Vec<ImportNote>) -> Vec<RawTable> {
    let mut rows = std::mem::take(&mut first.rows);
    let mut starts = Vec::new();
    let (mut header, mut tallies) = (&first.header, Vec::new());
    for (index, pair) in rows.windows(2).enumerate() {
        let (row, above) = (&pair[0], index.checked_sub(1).map(|above| &rows[above]));
        let has_body = index > starts.last().map_or(0, |start| start + 1);
        let is_second_heading = row.is_heading && above.is_none_or(|above| above.is_heading);
        let is_marked = row.is_heading && !row.has(CellKind::Number)
            || above.is_some_and(|above| above.width() == 1 && is_caption(above.cell(0)));
        let follows_title = above.is_some_and(|above| above.width() == 1 && !above.has_figures());
        if has_body
            && !is_second_heading
            && row.filled().count() > 1
            && (is_marked || heads_figures(row, &pair[1], header, &tallies, follows_title))
            && !row.repeats(header)
        {
            starts.push(index);
            (header, tallies) = (row, Vec::new());
        } else {
            count(row, &mut tallies);
        }
    }
    let mut tables = Vec::new();
    for start in starts.into_iter().rev() {
        let is_upper =
            !rows[start - 1].has_figures() && is_over_headings(&rows[start - 1], &rows[start..]);
        let mut own = rows.split_off(start - usize::from(is_upper));
        let header = own.remove(0);
        notes.push(header.note("", "is taken as the headings of a new table"));
        let title = rows.pop_if(|last| last.width() == 1 && !last.has(CellKind::Number));
        tables.push(RawTable {
            title: title.map(|title| title.text()),
            remarks: first
                .remarks
                .extract_if(.., |(at, _)| *at > header.span)
                .collect(),
            header,
            rows: own,
            ..RawTable::default()
        });
    }
    tables.push(RawTable { rows, ..first });
    tables.reverse();
    tables
}

fn count(row: &RawRow, tallies: &mut Vec<ColumnTally>) {
    tallies.resize(tallies.len().max(row.cells.len()), ColumnTally::default());
    for (tally, cell) in zip(tallies, &row.cells) {
        match CellKind::of(cell) {
            CellKind::Number => tally.numbers += 1,
            CellKind::Dice => tally.dice += 1,
            // Words above the first figure are a second row of headings.
            CellKind::Words if tally.numbers + tally.dice > 0 => tally.words += 1,
            CellKind::Words | CellKind::Blank => {}
        }
    }
}

/// Tells whether a row has words where the figures have been, and more figures below it.
fn heads_figures(
    row: &RawRow,
    next: &RawRow,
    header: &RawRow,
    tallies: &[ColumnTally],
    follows_title: bool,
) -> bool {
    // Figures in a column that is said to be text show nothing.
    let has_text = || {
        header
            .cells
            .iter()
            .skip(1)
            .any(|heading| heading.ends_with("(text)"))
    };
    if row.has(CellKind::Number) || !next.has_figures() || has_text() {
        return false;
    }
    let of_figures = zip(tallies, &row.cells[..row.width()]);
    let of_figures = of_figures.filter(|(tally, _)| tally.numbers + tally.dice > tally.words);
    let is_heading = |(tally, cell): (&ColumnTally, &String)| match CellKind::of(cell) {
        CellKind::Dice => tally.dice == 0,
        CellKind::Words => {
            let folded = fold(cell);
            let first = folded.split(|c: char| !c.is_alphabetic()).next();
            first.is_some_and(|word| !word.is_empty() && !NOT_HEADINGS.contains(&word))
        }
        _ => false,
    };
    let is_capital = |cell: &str| cell.starts_with(|c: char| !c.is_lowercase());
    let is_alike = !header.filled().all(is_capital) || row.filled().all(is_capital);
    // One word among numbers is more often an exception than a heading, unless more points to one.
    let has_signs = || {
        let is_usual = |cell: &str| {
            cell.ends_with(')') || words(&fold(cell)).any(|word| HEADINGS.contains(&word))
        };
        follows_title
            || row.width() != header.width() && row.width() == next.width()
            || row.filled().skip(1).any(is_usual)
            || is_roll_heading(row.cell(0))
            || zip(&row.cells, &header.cells).any(|(own, above)| !own.is_empty() && own == above)
    };
    let columns = of_figures.clone().count();
    (columns > 1 || columns == 1 && has_signs() || row.width() > header.cells.len())
        && of_figures.clone().all(is_heading)
        && is_alike
        && row
            .filled()
            .tuple_windows()
            .all(|(left, right)| left != right)
}
