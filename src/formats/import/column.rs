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
use indexmap::IndexSet;

#[derive(Clone, Default)]
pub struct ImportedColumn {
    pub ty: ColumnType,
    pub cells: Vec<String>,
    /// This is set when the type keeps what the heading's brackets said, so the name can drop it.
    pub uses_hint: bool,
    pub new_units: IndexSet<String>,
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

/// Tells whether a cell holds no value, in a column that is not text.
pub fn is_missing(cell: &str) -> bool {
    cell.is_empty() || is_dashes(cell) || cell.eq_ignore_ascii_case("n/a")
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
        written: &[String],
        pointed: &[String],
        is_key: bool,
        units: &mut Units,
    ) -> ImportedColumn {
        let is_dash_key = |cell: &String| is_key && !cell.is_empty() && is_missing(cell);
        let is_numeric = matches!(heading.hint, Hint::Unit(_) | Hint::Percent | Hint::Plain);
        let is_empty = written.iter().all(|cell| is_missing(cell));
        let typed = match heading.hint {
            Hint::Text => Err(None),
            _ if written.iter().any(is_dash_key) => Err(None),
            _ if is_empty && (is_key || !is_numeric) => Err(None),
            Hint::Dice if !is_key => dice(written).ok_or(None),
            _ => numbers::read(heading, pointed, is_key, units).or_else(|misfit| {
                let other = yes_no(written).or_else(|| dice(written).filter(|_| !is_key));
                other.ok_or_else(|| find_misfit(heading, pointed, misfit, is_key, units))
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
    pub fn of_die(dice: &str, written: &[String], bands: &[String]) -> ImportedColumn {
        let cells = bands.iter().map(|cell| with_missing_marked(cell)).collect();
        let mut column = ImportedColumn::new(ColumnType::Numbers(dice.to_owned()), cells);
        column.note_changes(written);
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
                let (old, new) = (quoted(&written[first]), quoted(&self.cells[first]));
                format!("{old} is written {new}")
            };
            if let more @ 1.. = alike.count() {
                note += &format!(" (and {more} more like it)");
            }
            self.notes.push((first, note));
        }
    }
}

/// Finds the cell that keeps a column from being typed, if it seems meant to have a type.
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
    let has_unit = heading.hint.is_familiar_unit(units);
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
    let (ty, kind) = if is_key {
        (ColumnType::Names, "holds names")
    } else {
        (ColumnType::Text, "stays text")
    };
    let mut column = ImportedColumn::new(ty, written.iter().map(on_one_line).collect());
    if let Some(misfit) = misfit {
        let cell = quoted(&written[misfit]);
        let note = format!("{cell} does not fit with the numbers, so the column {kind}");
        column.notes.push((misfit, note));
    }
    column
}

fn all_of(
    ty: ColumnType,
    written: &[String],
    read: impl Fn(&str) -> Option<String>,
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
fn dice(written: &[String]) -> Option<ImportedColumn> {
    all_of(ColumnType::Dice, written, |cell| {
        if cell.contains(['#', ',', '/', '%', '.']) {
            return None;
        }
        if !cell.contains(['d', 'D']) {
            let key = syntax::key(cell, Span::default())?;
            let [(_, low), (_, high)] = &key[..] else {
                return None;
            };
            // `007` and `555-1234` are codes.
            let is_padded = |end: &str| end.len() > 1 && end.starts_with('0');
            let is_code = cell.split(is_dash).any(is_padded)
                || high.amount > 1000.0 && low.amount < high.amount;
            let is_range =
                low.amount <= high.amount && syntax::dice_range(cell, Span::default())?.is_ok();
            return (is_range && !is_code).then(|| cell.to_owned());
        }
        let formula = cell.replace(" times ", " * ").replace(['x', 'X'], "*");
        let parsed = syntax::formula(&formula, Span::default()).ok()?;
        parsed.plain_dice().map(|_| formula)
    })
}
