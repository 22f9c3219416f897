//! Keeps a column of figures usable when a few of its cells are words, such as `See description`.
//!
//! Those cells become not available, and their words go to a column of text beside it.

use super::cell::{CellKind, is_missing};
use super::column::{self, ImportedColumn, marks, on_one_line};
use super::heading::ImportedHeading;
use super::numbers;
use super::units::Units;
use crate::language::source::Span;
use crate::language::syntax;
use itertools::Itertools;
use std::iter::zip;

const FEWEST_FIGURES: usize = 3;
/// A column with more kinds of odd number than this is left as text.
const MOST_KINDS: usize = 5;

/// `cells` are the `written` ones, made ready to be read as numbers.
pub fn split(
    heading: &ImportedHeading,
    written: &[&str],
    cells: &[String],
    units: &mut Units,
) -> Option<ImportedColumn> {
    let given = cells.iter().filter(|cell| !is_missing(cell)).count();
    let are_enough = |figures: usize| figures >= FEWEST_FIGURES && figures * 3 >= given * 2;
    let kinds = cells.iter().map(|cell| CellKind::of(cell)).collect_vec();
    if !are_enough(kinds.iter().filter(|kind| kind.is_figure()).count()) {
        return None;
    }
    let is_dice = !heading.is_price()
        && kinds.iter().filter(|&&kind| kind == CellKind::Dice).count() * 2 > given;
    let fits = |cell: &String| match is_dice {
        _ if is_missing(cell) => true,
        true => super::dice::cell(cell).is_some(),
        false => numbers::is_number(cell, heading, false, units),
    };
    let mut is_odd = cells.iter().map(|cell| !fits(cell)).collect_vec();
    for _ in 0..MOST_KINDS {
        let mut odd = zip(cells, &is_odd)
            .filter(|(_, is_odd)| **is_odd)
            .map(|(cell, _)| cell);
        if !are_enough(given - odd.clone().count()) || odd.any(|cell| is_of_the_same_series(cell)) {
            return None;
        }
        let kept = zip(cells, &is_odd).map(|(cell, &is_odd)| if is_odd { "--" } else { cell });
        let kept = kept.map(str::to_owned).collect_vec();
        let read = match is_dice {
            true => Ok(column::dice(&kept)?),
            false => numbers::read(heading, &kept, false, units),
        };
        match read {
            Ok(mut column) => {
                let words =
                    |(cell, is_odd): (&&str, bool)| on_one_line(if is_odd { cell } else { "" });
                column.aside = Some(zip(written, is_odd).map(words).collect());
                return Some(column);
            }
            Err(misfit) => {
                let kind = marks(&cells[misfit]);
                zip(cells, &mut is_odd)
                    .for_each(|(cell, is_odd)| *is_odd |= !is_missing(cell) && marks(cell) == kind);
            }
        }
    }
    None
}

/// A code such as `A`, a pair such as `0/4`, or a band such as `10+` casts doubt on the others too.
fn is_of_the_same_series(cell: &str) -> bool {
    let is_pair = cell.contains('/') && cell.chars().all(|c| c.is_ascii_digit() || c == '/');
    let is_band = syntax::lone_number(cell, Span::default()).is_none()
        && syntax::key(cell, Span::default()).is_some();
    cell.chars().count() < 3 || is_pair || is_band
}
