//! Takes off what books print around a number: `x0.9`, `12*`, `8+`, `$1.5M` and `5% of the hull`.

use super::cell::is_missing;
use super::units::magnitude;
use crate::language::quantity::digits;
use crate::language::quantity::money::is_currency;
use crate::language::source::Span;
use crate::language::syntax::{self, Affixed};
use itertools::Itertools;

/// A column's cells, without those marks.
pub struct PlainCells {
    pub cells: Vec<String>,
    /// Whether they are factors, which no heading's unit applies to.
    pub are_factors: bool,
    /// What every percentage is a share of, if each cell says so.
    pub whole: Option<String>,
    /// The cells that had a footnote's mark.
    pub marked: Vec<usize>,
}

pub fn strip(mut cells: Vec<String>) -> PlainCells {
    let mut marked = Vec::new();
    for (index, cell) in cells.iter_mut().enumerate() {
        if let Some(bare) = without_footnote(cell) {
            cell.truncate(bare.len());
            marked.push(index);
        }
        if let Some(full) = in_full(cell) {
            *cell = full;
        }
    }
    let given = cells.iter().filter(|cell| !is_missing(cell));
    let factors = given.clone().filter(|cell| factor(cell).is_some());
    let are_factors = factors.count() * 2 > given.clone().count();
    // A column of target numbers or of lowest levels has `8+` in every cell.
    let is_least = |cell: &String| {
        cell.strip_suffix('+')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let are_least = given.clone().all(is_least);
    let mut wholes = given.map(|cell| cell.split_once('%')?.1.strip_prefix(" of "));
    let whole = wholes.all_equal_value().ok().flatten().map(str::to_owned);
    for cell in &mut cells {
        if let Some(number) = factor(cell).filter(|_| are_factors) {
            *cell = number.to_owned();
        } else if are_least {
            cell.truncate(cell.trim_end_matches('+').len());
        } else if let Some(at) = whole.as_ref().and_then(|_| cell.find("% of ")) {
            cell.truncate(at + 1);
        }
    }
    PlainCells {
        cells,
        are_factors,
        whole,
        marked,
    }
}

fn without_footnote(cell: &str) -> Option<&str> {
    let is_number = |(_, mark): &(&str, &str)| mark.len() <= 2;
    let bracketed = cell
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['))
        .filter(is_number);
    let bare = bracketed
        .map_or(cell, |(bare, _)| bare)
        .trim_end_matches(['*', '†', '‡', '§']);
    (bare.len() < cell.len() && !bare.is_empty()).then(|| bare.trim_end_matches(['^', ' ']))
}

fn factor(cell: &str) -> Option<&str> {
    let number = cell
        .strip_prefix(['x', '×'])
        .or(cell.strip_suffix(['x', '×']))?
        .trim();
    syntax::lone_number(number, Span::default())?
        .is_bare()
        .then_some(number)
}

/// Writes `$1.5M` as `$1,500,000`. With no currency, the letter could be a unit.
fn in_full(cell: &str) -> Option<String> {
    let cell = Some(cell).filter(|cell| cell.ends_with(['k', 'K', 'M', 'G', 'B', 'n']))?;
    let Affixed { sign, prefix, rest } =
        Affixed::split(cell).filter(|it| it.prefix.contains(is_currency))?;
    let number = rest.trim_end_matches(char::is_alphabetic);
    let times = magnitude(&rest[number.len()..])?;
    let amount = syntax::lone_number(number.trim_end(), Span::default())
        .filter(|it| it.is_bare())?
        .amount;
    Some(format!(
        "{sign}{prefix}{}",
        digits::grouped(digits::to_significant(amount * times, 15))
    ))
}
