//! Separates tables that stand side by side on a sheet, with an empty column between them.

use crate::formats::import::notes::ImportNote;
use crate::formats::import::raw::RawRow;
use crate::language::source::words::quoted;
use itertools::Itertools;

/// Gives each table's side of the sheet, from left to right.
pub fn sides(rows: Vec<RawRow>, notes: &mut Vec<ImportNote>) -> Vec<Vec<RawRow>> {
    const MOST_SIDES: usize = 50;
    let mut is_used = Vec::new();
    for row in &rows {
        is_used.resize(is_used.len().max(row.cells.len()), false);
        for column in row.cells.iter().positions(|cell| !cell.is_empty()) {
            is_used[column] = true;
        }
    }
    let used = is_used.iter().positions(|&is_used| is_used).collect_vec();
    let mut sides: Vec<Vec<usize>> = Vec::new();
    for run in used.chunk_by(|left, right| left + 1 == *right) {
        let has_room = sides.len() < MOST_SIDES;
        match sides.last_mut() {
            Some(left) if !(has_room && stand_apart(&rows, left, run, notes)) => left.extend(run),
            _ => sides.push(run.to_vec()),
        }
    }
    if sides.len() < 2 && used.first().is_none_or(|&first| first == 0) {
        return vec![rows];
    }
    let side = |columns: &Vec<usize>| {
        let all = Vec::from_iter(columns[0]..=columns[columns.len() - 1]);
        rows.iter().map(|row| row.part(&all)).collect()
    };
    sides.iter().map(side).collect()
}

/// An empty column may only be there for looks, or between the halves of one table.
fn stand_apart(
    rows: &[RawRow],
    left: &[usize],
    right: &[usize],
    notes: &mut Vec<ImportNote>,
) -> bool {
    let filled =
        |row: &RawRow, side: &[usize]| side.iter().filter(|&&at| !row.cell(at).is_empty()).count();
    let extent = |side: &[usize]| {
        let is_row = |row: &RawRow| filled(row, side) > 1;
        Some((
            rows.iter().position(is_row)?,
            rows.iter().rposition(is_row)?,
        ))
    };
    let Some((ours, theirs)) = extent(left).zip(extent(right)) else {
        return false;
    };
    let (header, other) = (&rows[ours.0], &rows[theirs.0]);
    let headings = left.iter().map(|&at| header.cell(at));
    if headings
        .take(right.len())
        .eq(right.iter().map(|&at| other.cell(at)))
        && ours.0 == theirs.0
    {
        return false;
    }
    let is_keyed = |row: &RawRow| filled(row, right) < 2 || !row.cell(right[0]).is_empty();
    let has_title = theirs.0 > 0 && filled(&rows[theirs.0 - 1], right) == 1;
    let is_apart = rows[theirs.0 + 1..].iter().all(is_keyed)
        && (ours != theirs || has_title || header.cell(left[0]) == other.cell(right[0]));
    let outcome = if is_apart {
        "a table of their own"
    } else {
        "more of the table to their left"
    };
    let note = format!(
        "the columns from {} on are taken as {outcome}",
        quoted(other.cell(right[0]))
    );
    notes.push((other.span, note));
    is_apart
}
