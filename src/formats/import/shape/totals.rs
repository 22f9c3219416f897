//! Rewrites the lists of totals in a die column, such as `1, 2`, as ranges.

use super::check_size;
use crate::formats::import::die::{is_roll_heading, names_dice};
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::RawTable;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::words::{is_dash, quoted};
use crate::language::syntax::is_usual_number;
use itertools::Itertools;

/// A list with gaps, such as `1, 3, 5`, becomes a row for each of its ranges.
pub fn unlist(table: &mut RawTable, notes: &mut Vec<ImportNote>) -> Result<(), Diagnostic> {
    let mut grouped = GroupedNotes::default();
    let holds_totals = |heading: &String| names_dice(heading) || is_roll_heading(heading);
    for column in table
        .header
        .cells
        .iter()
        .positions(holds_totals)
        .collect_vec()
    {
        let mut rows = Vec::with_capacity(table.rows.len());
        for mut row in std::mem::take(&mut table.rows) {
            let Some(ranges) = ranges(row.cell(column)) else {
                rows.push(row);
                continue;
            };
            let outcome = match ranges.len() {
                1 => "is a list of totals, and is written as a range",
                _ => "is a list of totals with gaps, so its row is repeated for each range",
            };
            grouped.add(row.span, || quoted(row.cell(column)), outcome);
            check_size(rows.len() + ranges.len(), table)?;
            for range in ranges {
                row.cells[column] = range;
                rows.push(row.clone());
            }
        }
        table.rows = rows;
    }
    grouped.move_to(notes);
    Ok(())
}

fn ranges(cell: &str) -> Option<Vec<String>> {
    const MOST_PIECES: usize = 50;
    let listed = cell.replace(" or ", ",").replace(" and ", ",");
    let pieces = listed
        .split([',', ';', '&'])
        .take(MOST_PIECES + 1)
        .collect_vec();
    if !(2..=MOST_PIECES).contains(&pieces.len()) {
        return None;
    }
    // Each range keeps its ends as they are written, since `00` is not `0`.
    let mut ranges: Vec<(&str, &str)> = Vec::new();
    for piece in pieces {
        let (low, high) = piece.split_once(is_dash).unwrap_or((piece, piece));
        let (low, high) = (low.trim(), high.trim());
        let first = low
            .parse::<u32>()
            .ok()
            .filter(|_| high.parse::<u32>().is_ok())?;
        match ranges.last_mut() {
            Some((_, end)) if end.parse().ok() == first.checked_sub(1) => *end = high,
            _ => ranges.push((low, high)),
        }
    }
    // `99,100` is a list, and `1,000` is not.
    if is_usual_number(cell) && (ranges.len() > 1 || cell.contains(",0")) {
        return None;
    }
    let written = |(low, high): (&str, &str)| [low, high].iter().dedup().join("-");
    Some(ranges.into_iter().map(written).collect())
}
