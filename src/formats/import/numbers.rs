//! Reads a column as numbers in one unit or, if it is a key, as bands of them.

use super::cell::is_missing;
use super::column::{ColumnType, ImportedColumn, with_missing_marked};
use super::heading::{Hint, ImportedHeading};
use super::spellings::guesses;
use super::units::Units;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::source::words::quoted;
use crate::language::syntax::tree::{Quantity, UnitSyntax};
use crate::language::syntax::{self, Affixed, NumberKey};
use indexmap::IndexMap;
use itertools::{Itertools, chain};

/// A number with more digits would be rounded, so it stays text.
const MOST_DIGITS: usize = 15;

/// The ways that books write an open band, before its edge and after it.
const BEFORE: [(&str, &str); 8] = [
    ("<=", "up to "),
    ("≤", "up to "),
    (">=", "from "),
    ("≥", "from "),
    ("<", "under "),
    (">", "over "),
    ("less than ", "under "),
    ("more than ", "over "),
];
const AFTER: [(&str, &str); 8] = [
    (" or less", "up to "),
    (" or fewer", "up to "),
    (" or lower", "up to "),
    (" or under", "up to "),
    (" or more", "from "),
    (" or higher", "from "),
    (" or over", "from "),
    (" and up", "from "),
];

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Rewrites an open band in the language's words, so `< 14` becomes `under 14`.
pub fn with_band_words(cell: &str) -> String {
    let lower = cell.to_ascii_lowercase();
    if let Some((mark, words)) = BEFORE.iter().find(|(mark, _)| lower.starts_with(mark)) {
        format!("{words}{}", cell[mark.len()..].trim())
    } else if let Some((mark, words)) = AFTER.iter().find(|(mark, _)| lower.ends_with(mark)) {
        format!("{words}{}", cell[..cell.len() - mark.len()].trim())
    } else {
        cell.to_owned()
    }
}

/// Returns a cell as the language spells it, and its band's edges. A single number has one edge.
fn edges(
    cell: &str,
    heading: &ImportedHeading,
    is_key: bool,
    units: &Units,
) -> Option<(String, NumberKey)> {
    let is_long = |number: &str| {
        number.len() > MOST_DIGITS
            && number.replace([',', '.'], "").trim_matches('0').len() > MOST_DIGITS
    };
    let mut numbers = cell.split(|c| !is_digit(c) && !matches!(c, ',' | '.'));
    if cell.contains('#') || numbers.any(is_long) || !cell.contains(char::is_numeric) {
        return None;
    }
    let after_prefix = cell.trim_start_matches(|c: char| !c.is_numeric());
    let cell = if after_prefix.contains(char::is_alphabetic) {
        units.respell(cell)
    } else {
        cell.to_owned()
    };
    let is_prefix = |word: &str| units.is_prefix(word, heading);
    // As a key, `Cr1` may be a name.
    let may_be_name = is_key && !heading.is_price();
    let span = Span::default();
    let lone = syntax::lone_number(&cell, span).or_else(|| {
        Affixed::split(&cell)
            .filter(|_| !may_be_name)?
            .with_symbol(is_prefix, span)
    });
    let band = || {
        syntax::key(&cell, span).or_else(|| {
            syntax::prefixed_key(&cell, is_prefix, span)
                .filter(|key| !may_be_name || key.len() < 2 || key[0].1.amount != key[1].1.amount)
        })
    };
    let key = match lone {
        Some(number) => vec![(Comparison::Equal, number)],
        None => is_key.then(band)??,
    };
    let is_pair =
        key.iter().any(|(_, number)| number.is_fraction) && !has_only_usual_fractions(&cell);
    (!is_pair).then_some((cell, key))
}

/// Books also use a slash for a pair, as in `6/24` or `0/20`. A fraction is in its lowest terms.
fn has_only_usual_fractions(cell: &str) -> bool {
    const FINEST: u32 = 100;
    cell.split(['/', '⁄']).tuple_windows().all(|(left, right)| {
        let above = left
            .rsplit(|c| !is_digit(c))
            .next()
            .and_then(|it| it.parse::<u32>().ok());
        let below = right
            .split(|c| !is_digit(c))
            .next()
            .and_then(|it| it.parse::<u32>().ok());
        above.zip(below).is_none_or(|(above, below)| {
            (1..below).contains(&above)
                && below <= FINEST
                && (2..=above).all(|by| above % by != 0 || below % by != 0)
        })
    })
}

pub fn is_number(cell: &str, heading: &ImportedHeading, is_key: bool, units: &Units) -> bool {
    edges(cell, heading, is_key, units).is_some()
}

/// A column of parsed cells. A method that fails returns the index of the cell that does not fit.
struct NumberColumn<'n> {
    heading: &'n ImportedHeading,
    /// The parsed cells with their indices. Formulas and missing cells are left out.
    keys: Vec<(usize, NumberKey)>,
    has_formulas: bool,
}

/// Reads the column, or returns the index of a cell that does not fit.
pub fn read(
    heading: &ImportedHeading,
    cells: &[String],
    is_key: bool,
    units: &mut Units,
) -> Result<ImportedColumn, usize> {
    let mut column = ImportedColumn::new(ColumnType::Names, cells.to_vec());
    let mut numbers = NumberColumn {
        heading,
        keys: Vec::new(),
        has_formulas: false,
    };
    for (index, cell) in cells.iter().enumerate() {
        if is_missing(cell) {
            if !is_key {
                column.cells[index] = with_missing_marked(cell);
            }
            continue;
        }
        match edges(cell, heading, is_key, units) {
            Some((cell, key)) => {
                column.cells[index] = cell;
                numbers.keys.push((index, key));
            }
            None if !is_key && units.is_formula(cell) => numbers.has_formulas = true,
            None => return Err(index),
        }
    }
    // Words can happen to be the names of values.
    if numbers.keys.is_empty() && matches!(heading.hint, Hint::Nothing) {
        return Err(0);
    }
    numbers.name_symbols(cells, is_key, units)?;
    let is_percent =
        matches!(heading.hint, Hint::Percent) || numbers.all().any(|(_, number)| number.percent);
    let ty = if is_percent {
        numbers.percentages(&mut column)?
    } else {
        numbers.measure(&mut column, units)?
    };
    column.ty = ColumnType::Numbers(ty);
    let headed = column.uses_hint.then(|| heading.unit_words());
    let with_units = numbers.units().map(|(index, _)| &*cells[index]);
    column.unit_notes = chain!(headed, with_units)
        .flat_map(|text| guesses(text, units.graph))
        .collect();
    let is_slashed =
        |(index, number): &(usize, &Quantity)| number.is_fraction && cells[*index].contains('/');
    if let Some((index, _)) = numbers.all().find(is_slashed) {
        let note = format!(
            "{} is taken as a fraction, and not as two numbers",
            quoted(&cells[index])
        );
        column.notes.push((index, note));
    }
    Ok(column)
}

impl NumberColumn<'_> {
    fn all(&self) -> impl Iterator<Item = (usize, &Quantity)> {
        self.keys
            .iter()
            .flat_map(|(index, key)| key.iter().map(move |(_, number)| (*index, number)))
    }

    fn units(&self) -> impl Iterator<Item = (usize, &UnitSyntax)> {
        self.all()
            .filter_map(|(index, number)| Some((index, number.unit.as_deref()?)))
    }

    /// A bare 0 fits every unit, and does not count.
    fn first_bare(&self) -> Option<usize> {
        self.all()
            .find(|(_, number)| number.is_bare() && number.amount != 0.0)
            .map(|(index, _)| index)
    }

    fn name_symbols(&self, cells: &[String], is_key: bool, units: &mut Units) -> Result<(), usize> {
        let heading_unit = self.heading.hint.unit();
        for (index, unit) in self.units() {
            // `2 Door` and `4 Door` are names.
            if is_key && heading_unit.is_none() && !units.is_familiar(unit) {
                return Err(index);
            }
            let before = Affixed::split(&cells[index]).map_or("", |affixed| affixed.prefix);
            let is_prefix = unit
                .factors
                .first()
                .is_some_and(|(name, _)| before.ends_with(&*name.text));
            units.name_symbols(unit, is_prefix, heading_unit);
        }
        if let Some(unit) = heading_unit {
            let is_prefix = self.heading.unit_words().contains(['$', '£']);
            units.name_symbols(unit, is_prefix, None);
        }
        Ok(())
    }

    /// Only a heading can say that a bare number is a percentage.
    fn percentages(&self, column: &mut ImportedColumn) -> Result<String, usize> {
        column.uses_hint = matches!(self.heading.hint, Hint::Percent);
        let with_unit = self.units().next().map(|(index, _)| index);
        if let Some(index) = with_unit.or(self.first_bare().filter(|_| !column.uses_hint)) {
            return Err(index);
        }
        for (index, key) in &self.keys {
            // A cell of `1/2%` would be a division.
            if let [(_, number)] = &key[..]
                && number.is_fraction
            {
                column.cells[*index] = format!("{}%", number.amount);
                continue;
            }
            if !column.uses_hint || key.iter().any(|(_, number)| !number.is_bare()) {
                continue;
            }
            let cell = &mut column.cells[*index];
            // In `from 10 under 20`, one sign would not do for both.
            if key.len() > 1 && cell.starts_with(char::is_alphabetic) {
                return Err(*index);
            }
            cell.insert(cell.rfind(is_digit).map_or(0, |last| last + 1), '%');
        }
        Ok("percent".to_owned())
    }

    /// Chooses the column's type, in the heading's unit or else the one that most cells have.
    fn measure(&self, column: &mut ImportedColumn, units: &Units) -> Result<String, usize> {
        // Each name maps to its unit, the first cell that has it, and the count of cells that do.
        let mut counts: IndexMap<String, (Unit, usize, usize)> = IndexMap::new();
        let new = &mut column.new_units;
        let heading_unit = self
            .heading
            .hint
            .unit()
            .and_then(|unit| units.read(unit, new));
        let is_alike = |(_, a): &(_, &UnitSyntax), (_, b): &(_, &UnitSyntax)| {
            a.single_word()
                .zip(b.single_word())
                .is_some_and(|(a, b)| a.text == b.text)
        };
        for (count, (index, written)) in self.units().dedup_by_with_count(is_alike) {
            let unit = units.read(written, new).ok_or(index)?;
            counts.entry(unit.name()).or_insert((unit, index, 0)).2 += count;
        }
        column.uses_hint = heading_unit.is_some();
        let commonest = counts.values().rev().max_by_key(|(.., count)| count);
        let commonest = || commonest.map_or(Unit::PLAIN, |(unit, ..)| unit.clone());
        let unit = heading_unit.unwrap_or_else(commonest);
        if let Some((_, index, _)) = counts.values().find(|(own, ..)| !own.measures_same(&unit)) {
            return Err(*index);
        }
        let is_mixed = counts.values().any(|(own, ..)| !own.equals(&unit));
        if !column.uses_hint
            && !unit.is_plain()
            && let Some(index) = self.first_bare()
        {
            // Among kilograms and tonnes, a bare number could be in either.
            if is_mixed {
                return Err(index);
            }
            let (cell, unit) = (&column.cells[index], unit.name());
            let note = format!("{cell} has no unit, and is taken to be in {unit} like the rest");
            column.notes.push((index, note));
        }
        Ok(match (!is_mixed && self.is_whole(&unit), unit.is_plain()) {
            (true, true) => "whole".to_owned(),
            (true, false) => format!("whole {}", unit.name()),
            (false, true) => "number".to_owned(),
            (false, false) => unit.name(),
        })
    }

    /// Counts are whole. So are bands such as `1-10` and `11-20`, or they would leave a gap.
    fn is_whole(&self, unit: &Unit) -> bool {
        let is_band = |(_, key): &(usize, NumberKey)| key[0].0 != Comparison::Equal;
        let is_closed = |entry: &(usize, NumberKey)| entry.1.len() == 2 || !is_band(entry);
        !self.has_formulas
            && self.keys.iter().any(is_closed)
            && (unit.is_plain() || self.keys.iter().any(is_band))
            && self
                .all()
                .all(|(_, number)| number.precision >= 1.0 && number.amount.abs() < 1e15)
    }
}
