//! Finds a figure that has moved to a blank cell of its row. Its words are the same, and in the
//! same order, so only their alignment can tell.

use super::statements::Statement;
use super::tokens::Tokens;
use itertools::{Itertools, chain};
use std::ops::Range;

/// A statement, and the token of the saved sheet at which it starts.
type Located<'a> = (&'a Statement, usize);

/// The spacing may have changed, so it is trusted only if it is padded, and each cell lines up with
/// some heading.
pub fn has_shifted_cell(saved: &Tokens, table: Located, row: Located) -> bool {
    let (headings, cells) = (cells(saved, table), cells(saved, row));
    let mut gaps = chain!(gaps(saved, &headings), gaps(saved, &cells));
    if cells.len() >= headings.len() || gaps.all_equal() {
        return false;
    }
    let mut has_shifted = false;
    for (column, cell) in &cells {
        let above = headings.iter();
        let above = above.filter(|(_, heading)| lines_up(saved, cell, heading) == Some(true));
        let above: Vec<usize> = above.map(|(column, _)| *column).collect();
        let is_blank = |column: &usize| cells.iter().all(|(filled, _)| filled != column);
        if above.is_empty() {
            return false;
        }
        has_shifted |= !above.contains(column) && above.iter().any(is_blank);
    }
    has_shifted
}

/// Gives the column and the tokens of each cell that is not blank.
fn cells(saved: &Tokens, (statement, at): Located) -> Vec<(usize, Range<usize>)> {
    let mut cells = Vec::new();
    let _ = statement.read(saved, at, |part, tokens| {
        let tokens = saved.past_ornaments(tokens.start)..tokens.end;
        let column = part.column.filter(|_| !tokens.is_empty());
        cells.extend(column.map(|column| (column, tokens)));
    });
    cells.dedup_by_key(|(column, _)| *column);
    cells
}

/// Gives what stands between each cell and the next.
fn gaps<'a>(saved: &'a Tokens, cells: &[(usize, Range<usize>)]) -> impl Iterator<Item = &'a str> {
    let bytes = cells.iter().map(|(_, cell)| saved.bytes(cell.clone()));
    let pairs = bytes.tuple_windows();
    pairs.map(|(left, right)| &saved.text[left.end..right.start])
}

/// Words start where their heading does. A number's digits, or its unit, end where it does.
fn lines_up(saved: &Tokens, cell: &Range<usize>, heading: &Range<usize>) -> Option<bool> {
    let (start, end) = (
        saved.columns(heading.start)?.start,
        saved.columns(heading.end - 1)?.end,
    );
    let ends_there = |at| saved.columns(at).is_some_and(|own| own.end == end);
    let digits = cell.clone().find(|&at| saved.number(at).is_some());
    let is_right = digits.is_some_and(|digits| ends_there(digits) || ends_there(cell.end - 1));
    Some(is_right || saved.columns(cell.start)?.start == start)
}
