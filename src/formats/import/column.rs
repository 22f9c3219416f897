//! Finds the one type that fits every cell of a column. If there is none, the column is text.

use super::cell::{CellKind, is_dashes, is_missing, starts_as_number};
use super::heading::{Hint, ImportedHeading};
use super::notations::{self, PlainCells};
use super::notes::and_more;
use super::units::Units;
use super::{aside, numbers};
use crate::language::source::words::{
    fold, is_control, printable, quoted, single_spaced, yes_or_no,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct ImportedColumn {
    pub ty: ColumnType,
    pub cells: Vec<String>,
    /// This is set when the type keeps what the heading's brackets said, so the name can drop it.
    pub uses_hint: bool,
    pub new_units: IndexSet<String>,
    /// The notes, each with the index of its cell.
    pub notes: Vec<(usize, String)>,
    /// What its doubtful units are taken for.
    pub unit_notes: IndexSet<String>,
    /// For each cell, the words that it had in place of a figure, if any cell had.
    pub aside: Option<Vec<String>>,
    /// What its percentages are shares of, if the cells said.
    pub share_of: Option<String>,
    /// The cells that had a footnote's mark.
    pub marked: Vec<usize>,
}

#[derive(Clone, Default, PartialEq)]
pub enum ColumnType {
    /// A key of names, whose heading states no type.
    #[default]
    Names,
    Text,
    Dice,
    YesNo,
    /// Numbers, or the totals of a die. It holds the type to declare, such as `whole kg` or `d100`.
    Numbers(String),
}

impl ColumnType {
    /// Returns the type as a heading declares it.
    pub fn written(&self) -> Option<&str> {
        match self {
            ColumnType::Names => None,
            ColumnType::Text => Some("text"),
            ColumnType::Dice => Some("dice"),
            ColumnType::YesNo => Some("yes/no"),
            ColumnType::Numbers(ty) => Some(ty),
        }
    }
}

/// What a column is for, which limits what it can be.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnRole {
    Key,
    Values,
    GridCells,
}

/// Writes a missing value as `--`, unless it has dashes that the language reads. Others are kept.
pub fn with_missing_marked(cell: &str) -> String {
    let is_readable = !is_missing(cell) || is_dashes(cell) && cell.chars().count() <= 3;
    if is_readable { cell } else { "--" }.to_owned()
}

impl ImportedColumn {
    pub fn new(ty: ColumnType, cells: Vec<String>) -> ImportedColumn {
        ImportedColumn {
            ty,
            cells,
            ..ImportedColumn::default()
        }
    }

    /// Reads the cells as they are `written`, or as they are when `pointed` with a decimal point.
    pub fn read(
        heading: &ImportedHeading,
        written: &[&str],
        pointed: Vec<String>,
        role: ColumnRole,
        units: &mut Units,
    ) -> ImportedColumn {
        let is_key = role == ColumnRole::Key;
        let is_dash_key = |cell: &&str| is_key && !cell.is_empty() && is_missing(cell);
        let is_numeric = matches!(heading.hint, Hint::Unit(_) | Hint::Percent | Hint::Plain);
        let is_empty = written.iter().all(|cell| is_missing(cell));
        let typed = match heading.hint {
            Hint::Text => Err(None),
            _ if written.iter().any(is_dash_key) => Err(None),
            _ if is_empty && (is_key || !is_numeric) => Err(None),
            Hint::Dice if !is_key => dice(&pointed).ok_or(None),
            _ if is_key => numbers::read(heading, &pointed, true, units).or_else(|misfit| {
                yes_no(&pointed).ok_or_else(|| misfit_key(heading, &pointed, misfit, units))
            }),
            _ => values(heading, written, pointed, role, units),
        };
        let mut column = typed.unwrap_or_else(|misfit| text(written, misfit, is_key));
        column.uses_hint |= matches!(heading.hint, Hint::Text | Hint::Plain)
            || matches!(heading.hint, Hint::Dice) && column.ty == ColumnType::Dice;
        column.note_changes(written);
        if let Some(index) = written.iter().position(|cell| is_date(cell)) {
            let cell = quoted(written[index]);
            let note = format!(
                "{cell} looks like a range or a fraction that a spreadsheet has turned into a date. \
                If so, format those cells as text, and type them again"
            );
            column.notes.push((index, note));
        }
        column
    }

    pub fn is_words(&self) -> bool {
        matches!(self.ty, ColumnType::Names | ColumnType::Text)
    }

    /// Makes a column of a die's totals.
    pub fn of_die(dice: &str, written: &[&str], bands: &[String]) -> ImportedColumn {
        let cells = bands.iter().map(|cell| with_missing_marked(cell)).collect();
        let mut column = ImportedColumn::new(ColumnType::Numbers(dice.to_owned()), cells);
        column.note_changes(written);
        column
    }

    /// Says, once for each kind of change, how the cells now differ from those in the file.
    fn note_changes(&mut self, written: &[&str]) {
        let is_aside = |index: usize| {
            self.aside
                .as_ref()
                .is_some_and(|aside| !aside[index].is_empty())
        };
        let changed = (0..written.len()).filter(|&index| {
            written[index] != self.cells[index]
                && !is_aside(index)
                && self.marked.binary_search(&index).is_err()
        });
        let mut kinds: IndexMap<[String; 2], (usize, usize)> = IndexMap::new();
        for index in changed {
            let mut kind = [written[index], &self.cells[index]].map(marks);
            kind[0].extend(written[index].is_empty().then_some(' '));
            kinds
                .entry(if self.is_words() {
                    Default::default()
                } else {
                    kind
                })
                .or_insert((index, 0))
                .1 += 1;
        }
        for (first, count) in kinds.into_values() {
            let note = match written[first] {
                "" => "a blank cell is written --, for not available".to_owned(),
                old => format!("{} is written {}", quoted(old), quoted(&self.cells[first])),
            };
            self.notes.push((first, note + &and_more(count - 1)));
        }
    }
}

/// Returns what a cell has besides its numbers, which is the same for cells that are alike.
pub fn marks(cell: &str) -> String {
    cell.replace(|c: char| c.is_numeric() || matches!(c, ',' | '.' | ' '), "")
}

/// Types a column that is not a key, or finds the cell that keeps it text, if it seems meant to have a type.
fn values(
    heading: &ImportedHeading,
    written: &[&str],
    pointed: Vec<String>,
    role: ColumnRole,
    units: &mut Units,
) -> Result<ImportedColumn, Option<usize>> {
    let PlainCells {
        cells,
        are_factors,
        whole,
        marked,
    } = notations::strip(pointed);
    let unitless = ImportedHeading::default();
    let heading = if are_factors { &unitless } else { heading };
    // Under a price, `5d` is pence.
    let may_be_dice = !(heading.is_price() && cells.iter().any(|cell| cell.ends_with('d')));
    let mut column = numbers::read(heading, &cells, false, units).or_else(|misfit| {
        let other = yes_no(&cells).or_else(|| dice(&cells).filter(|_| may_be_dice));
        let split = || {
            (role == ColumnRole::Values).then(|| aside::split(heading, written, &cells, units))?
        };
        other.or_else(split).ok_or_else(|| {
            // A sentence that starts with a number was not meant for one.
            let kind = |cell: &String| {
                if cell.len() > 24 {
                    CellKind::Words
                } else {
                    CellKind::of(cell)
                }
            };
            let kinds = cells.iter().map(kind);
            let words = kinds
                .clone()
                .filter(|&kind| kind == CellKind::Words)
                .count();
            let figures = kinds.clone().filter(|kind| kind.is_figure()).count();
            let first = kinds
                .clone()
                .position(|kind| kind == CellKind::Words)
                .unwrap_or(misfit);
            (heading.hint.is_familiar_unit(units) || figures * 4 >= words).then_some(first)
        })
    })?;
    if are_factors && column.ty == ColumnType::Numbers("whole".to_owned()) {
        column.ty = ColumnType::Numbers("number".to_owned());
    }
    column.share_of = whole;
    column.marked = marked;
    Ok(column)
}

/// Finds the cell that keeps a key from being numbers, if it seems meant to be.
fn misfit_key(
    heading: &ImportedHeading,
    cells: &[String],
    first: usize,
    units: &Units,
) -> Option<usize> {
    let is_number =
        |cell: &String| starts_as_number(cell) && numbers::is_number(cell, heading, true, units);
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    (heading.hint.is_familiar_unit(units) || numbers * 5 >= cells.len()).then_some(first)
}

/// Tells whether a cell is like `3-Jan` or `Jan-20`, which is what a spreadsheet makes of `1-3`.
fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
    ];
    let is_day = |piece: &str| piece.parse::<u8>().is_ok();
    cell.len() <= 7
        && cell.split_once(['-', ' ']).is_some_and(|(a, b)| {
            is_day(a) && MONTHS.contains(&b) || MONTHS.contains(&a) && is_day(b)
        })
}

pub fn on_one_line(cell: &str) -> String {
    if cell.contains(is_control) {
        printable(&single_spaced(cell)).into_owned()
    } else {
        cell.to_owned()
    }
}

fn text(written: &[&str], misfit: Option<usize>, is_key: bool) -> ImportedColumn {
    let (ty, kind) = if is_key {
        (ColumnType::Names, "holds names")
    } else {
        (ColumnType::Text, "stays text")
    };
    let mut column =
        ImportedColumn::new(ty, written.iter().map(|cell| on_one_line(cell)).collect());
    if let Some(misfit) = misfit {
        let cell = quoted(written[misfit]);
        let note = format!("{cell} does not fit with the numbers, so the column {kind}");
        column.notes.push((misfit, note));
    }
    column
}

fn all_of<'c>(
    ty: ColumnType,
    written: &'c [String],
    mut read: impl FnMut(&'c str) -> Option<String>,
) -> Option<ImportedColumn> {
    let cells = written.iter().map(|cell| {
        if is_missing(cell) {
            Some(with_missing_marked(cell))
        } else {
            read(cell)
        }
    });
    Some(ImportedColumn::new(ty, cells.collect::<Option<_>>()?))
}

fn yes_no(written: &[String]) -> Option<ImportedColumn> {
    all_of(ColumnType::YesNo, written, |cell| {
        match fold(cell).as_str() {
            _ if yes_or_no(cell).is_some() => Some(cell.to_owned()),
            "y" | "✓" | "✔" => Some("yes".to_owned()),
            "n" | "✗" | "✘" => Some("no".to_owned()),
            _ => None,
        }
    })
}

/// Reads a column of dice, such as `2d6 + 1`, `4d4 times 100`, the range `1-4`, or a whole number.
pub fn dice(written: &[String]) -> Option<ImportedColumn> {
    // Dice are slow to parse, and a long column has few different ones.
    let mut known = FxHashMap::default();
    all_of(ColumnType::Dice, written, |cell| {
        known
            .entry(cell)
            .or_insert_with(|| super::dice::cell(cell))
            .clone()
    })
}
