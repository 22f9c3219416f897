//! Finds the one type that fits every cell of a column. If there is none, the column is text.

use super::heading::{Hint, ImportedHeading};
use super::numbers;
use super::raw::is_dashes;
use super::units::Units;
use crate::language::source::Span;
use crate::language::source::words::{
    fold, is_control, is_dash, printable, quoted, single_spaced, yes_or_no,
};
use crate::language::syntax;

#[derive(Clone, Default)]
pub struct ImportedColumn {
    pub ty: ColumnType,
    pub cells: Vec<String>,
    /// This is set when the type keeps what the heading's brackets said, so the name can drop it.
    pub uses_hint: bool,
    pub new_units: Vec<String>,
    /// The notes, each with the index of its cell.
    pub notes: Vec<(usize, String)>,
}

#[derive(Clone, Default, PartialEq)]
pub enum ColumnType {
    /// A key of names, whose heading states no type.
    #[default]
    Names,
    Text,
    Dice,
    YesNo,
    /// Numbers, or the totals of a die. The text is the type to declare, such as `whole kg` or `d100`.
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

/// The cells of a column, as written and with a point for their decimal mark.
pub struct ColumnCells<'c> {
    pub written: &'c [String],
    pub pointed: &'c [String],
}

/// Tells whether a cell holds no value, in a column that is not text.
pub fn is_missing(cell: &str) -> bool {
    cell.is_empty() || is_dashes(cell) || cell.eq_ignore_ascii_case("n/a")
}

/// Writes a missing value as `--`, unless the cell already uses dashes that the language reads.
pub fn missing(cell: &str) -> String {
    if is_dashes(cell) && cell.chars().count() <= 3 {
        cell
    } else {
        "--"
    }
    .to_owned()
}

impl ImportedColumn {
    pub fn read(
        heading: &ImportedHeading,
        cells: &ColumnCells,
        is_key: bool,
        units: &mut Units,
    ) -> ImportedColumn {
        let written = cells.written;
        let has_dash_for_key = is_key
            && written
                .iter()
                .any(|cell| !cell.is_empty() && is_missing(cell));
        let has_values = !has_dash_for_key && written.iter().any(|cell| !is_missing(cell));
        let is_unit = matches!(heading.hint, Hint::Unit(_) | Hint::Percent | Hint::Plain)
            && !is_key
            && written.iter().all(|cell| is_missing(cell));
        let typed = match heading.hint {
            Hint::Text => Err(None),
            _ if !has_values && !is_unit => Err(None),
            Hint::Dice if !is_key => dice(written).ok_or(None),
            _ => numbers::read(heading, cells.pointed, is_key, units).or_else(|misfit| {
                let other = yes_no(written).or_else(|| dice(written).filter(|_| !is_key));
                other.ok_or_else(|| find_misfit(heading, cells.pointed, misfit, is_key, units))
            }),
        };
        let mut column = typed.unwrap_or_else(|misfit| text(written, misfit, is_key));
        column.uses_hint |= matches!(heading.hint, Hint::Text | Hint::Plain)
            || matches!(heading.hint, Hint::Dice) && column.ty == ColumnType::Dice;
        column.note_changes(written);
        column
    }

    pub fn is_words(&self) -> bool {
        matches!(self.ty, ColumnType::Names | ColumnType::Text)
    }

    /// Makes a column of a die's totals.
    pub fn of_die(dice: &str, cells: &ColumnCells) -> ImportedColumn {
        let cell = |cell: &String| {
            if is_missing(cell) {
                missing(cell)
            } else {
                cell.clone()
            }
        };
        let mut column = ImportedColumn {
            ty: ColumnType::Numbers(dice.to_owned()),
            cells: cells.pointed.iter().map(cell).collect(),
            ..ImportedColumn::default()
        };
        column.note_changes(cells.written);
        column
    }

    /// Says, once for each kind of change, how the cells now differ from those in the file.
    fn note_changes(&mut self, written: &[String]) {
        let changed = || (0..written.len()).filter(|&index| written[index] != self.cells[index]);
        for is_blank in [true, false] {
            let mut alike = changed().filter(|&index| written[index].is_empty() == is_blank);
            let Some(first) = alike.next() else { continue };
            let mut note = if is_blank {
                "a blank cell is written --, for not available".to_owned()
            } else {
                format!(
                    "{} is written {}",
                    quoted(&written[first]),
                    quoted(&self.cells[first])
                )
            };
            let more = alike.count();
            if more > 0 {
                note += &format!(" (and {more} more like it)");
            }
            self.notes.push((first, note));
        }
    }
}

/// Finds the cell that keeps a column from being typed, if anything suggests that it should have been.
fn find_misfit(
    heading: &ImportedHeading,
    cells: &[String],
    first: usize,
    is_key: bool,
    units: &Units,
) -> Option<usize> {
    let is_typed = |cell: &String| {
        numbers::is_number(cell, is_key, units)
            || !is_key && dice(std::slice::from_ref(cell)).is_some()
    };
    let (typed, others): (Vec<usize>, Vec<usize>) = (0..cells.len())
        .filter(|&index| !is_missing(&cells[index]))
        .partition(|&index| is_typed(&cells[index]));
    let has_unit = matches!(&heading.hint, Hint::Unit(unit) if units.is_familiar(unit));
    (has_unit || typed.len() * 4 >= others.len()).then(|| others.first().copied().unwrap_or(first))
}

fn text(written: &[String], misfit: Option<usize>, is_key: bool) -> ImportedColumn {
    let on_one_line = |cell: &String| {
        if cell.contains(is_control) {
            printable(&single_spaced(cell)).into_owned()
        } else {
            cell.clone()
        }
    };
    let kind = if is_key { "holds names" } else { "stays text" };
    let note = misfit.map(|misfit| {
        (
            misfit,
            format!(
                "{} does not fit with the numbers, so the column {kind}",
                quoted(&written[misfit])
            ),
        )
    });
    ImportedColumn {
        ty: if is_key {
            ColumnType::Names
        } else {
            ColumnType::Text
        },
        cells: written.iter().map(on_one_line).collect(),
        notes: note.into_iter().collect(),
        ..ImportedColumn::default()
    }
}

fn all_of(
    ty: ColumnType,
    written: &[String],
    read: impl Fn(&str) -> Option<String>,
) -> Option<ImportedColumn> {
    let cells = written.iter().map(|cell| {
        if is_missing(cell) {
            Some(missing(cell))
        } else {
            read(cell)
        }
    });
    Some(ImportedColumn {
        ty,
        cells: cells.collect::<Option<_>>()?,
        ..ImportedColumn::default()
    })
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
fn dice(written: &[String]) -> Option<ImportedColumn> {
    all_of(ColumnType::Dice, written, |cell| {
        if cell.contains(['#', ',', '/', '%', '.']) {
            return None;
        }
        if !cell.contains(['d', 'D']) {
            let key = syntax::key(cell, Span::default()).filter(|key| {
                key.len() == 2 && key[0].1.amount <= key[1].1.amount && key[0].1.is_bare()
            })?;
            // `007` and `555-1234` are codes.
            let is_code = cell
                .split(is_dash)
                .any(|end| end.len() > 1 && end.starts_with('0'))
                || key[1].1.amount > 1000.0 && key[0].1.amount < key[1].1.amount;
            return syntax::dice_range(cell, Span::default())?
                .ok()
                .filter(|_| !is_code)
                .map(|_| cell.to_owned());
        }
        let formula = cell.replace(" times ", " * ").replace(['x', 'X'], "*");
        syntax::formula(&formula, Span::default())
            .ok()?
            .plain_dice()
            .map(|_| formula)
    })
}
