//! Reads what a heading says of its column: `Mass (kg)`, `Cost, ¥`, `resale: percent`.

use super::cell::half_width;
use super::column::ImportedColumn;
use super::units::{self, Units};
use crate::language::quantity::money::is_currency;
use crate::language::syntax::tree::UnitSyntax;

#[derive(Clone, Default)]
pub struct ImportedHeading {
    pub written: String,
    /// The heading without the words that `hint` was read from.
    pub base: String,
    pub hint: Hint,
}

impl ImportedHeading {
    /// Returns the words that the unit was read from.
    pub fn unit_words(&self) -> &str {
        let after_base = self
            .written
            .strip_prefix(&self.base)
            .filter(|rest| !rest.is_empty());
        after_base.or(self.written.rsplit(' ').next()).unwrap_or("")
    }

    pub fn is_price(&self) -> bool {
        const WORDS: [&str; 8] = [
            "price", "cost", "value", "worth", "fee", "pay", "upkeep", "wage",
        ];
        let lower = self.written.to_lowercase();
        WORDS.iter().any(|word| lower.contains(word))
    }

    /// Returns the words to make a column's name from, without what its type already says.
    pub fn name_for(&self, column: &ImportedColumn) -> &str {
        if column.uses_hint {
            &self.base
        } else {
            &self.written
        }
    }
}

#[derive(Clone, Default)]
pub enum Hint {
    #[default]
    Nothing,
    Unit(UnitSyntax),
    Percent,
    Text,
    Dice,
    /// A plain number, or `yes/no`, which the cells say anyway.
    Plain,
}

impl Hint {
    pub fn unit(&self) -> Option<&UnitSyntax> {
        match self {
            Hint::Unit(unit) => Some(unit),
            _ => None,
        }
    }

    pub fn is_familiar_unit(&self, units: &Units) -> bool {
        self.unit().is_some_and(|unit| units.is_familiar(unit))
    }
}

pub fn read(all: &[String], units: &Units) -> Vec<ImportedHeading> {
    let read = |written: &String| read_one(&half_width(written.trim_matches('*')), units);
    let mut headings: Vec<ImportedHeading> = all.iter().map(read).collect();
    // In `Speed (road)` beside `Speed (mud)`, the brackets hold labels and not units.
    let mut bases = rustc_hash::FxHashMap::<String, Vec<usize>>::default();
    for (index, ImportedHeading { written, .. }) in headings.iter().enumerate() {
        let base = split_hint(written).map_or(&**written, |(base, _)| base);
        bases.entry(base.to_lowercase()).or_default().push(index);
    }
    for twins in bases.into_values().filter(|twins| twins.len() > 1) {
        let are_units = twins
            .iter()
            .all(|&at| headings[at].hint.is_familiar_unit(units));
        for &index in &twins {
            let heading = &mut headings[index];
            heading.base = heading.written.clone();
            let is_doubtful = |unit: &UnitSyntax| {
                !units.is_familiar(unit)
                    || unit.single_word().is_some_and(|word| &*word.text == "min")
            };
            if !are_units && heading.hint.unit().is_some_and(is_doubtful) {
                heading.hint = Hint::Nothing;
            }
        }
    }
    headings
}

/// Tells whether a cell is only a unit, as in a row of units under the headings.
pub fn is_unit_alone(cell: &str, units: &Units) -> bool {
    hint(cell.trim_matches(['(', ')', '[', ']']), units)
        .is_some_and(|hint| matches!(hint, Hint::Percent) || hint.is_familiar_unit(units))
}

fn read_one(written: &str, units: &Units) -> ImportedHeading {
    let is_sure = |hint: &Hint| hint.unit().is_none_or(|unit| units.is_familiar(unit));
    let bracketed = split_hint(written).and_then(|(base, text)| Some((base, hint(text, units)?)));
    // With no brackets, only a unit that is known can be told from the rest of the words.
    let trailing = || {
        let last = written.char_indices().next_back();
        let symbol = last.filter(|&(at, c)| at > 0 && (c == '%' || is_currency(c)));
        let (base, last) = written
            .rsplit_once(", ")
            .or(written.rsplit_once(" in "))
            .or(symbol.map(|(at, _)| written.split_at(at)))?;
        Some((base, hint(last, units).filter(is_sure)?))
    };
    let (base, hint) = bracketed
        .or_else(trailing)
        .or_else(|| Some((written, hint(&units.ending(written)?, units)?)))
        .unwrap_or((written, Hint::Nothing));
    let base = Some(base.trim()).filter(|base| !base.is_empty());
    ImportedHeading {
        written: written.to_owned(),
        base: base.unwrap_or(written).to_owned(),
        hint,
    }
}

/// Splits a heading into its own words and what follows them in brackets or after a colon.
fn split_hint(written: &str) -> Option<(&str, &str)> {
    let bracketed = |open, close| {
        let inner = written.strip_suffix(close)?;
        let (at, _) = inner
            .rmatch_indices(open)
            .find(|&(at, _)| !inner[..at].ends_with('^'))?;
        Some((&inner[..at], &inner[at + 1..]))
    };
    let (base, text) = bracketed('(', ')')
        .or(bracketed('[', ']'))
        .or(written.split_once(':'))?;
    Some((base.trim(), text.trim()))
}

fn hint(text: &str, units: &Units) -> Option<Hint> {
    Some(match text.to_lowercase().as_str() {
        "%" | "percent" => Hint::Percent,
        "text" => Hint::Text,
        "dice" => Hint::Dice,
        "number" | "whole" | "yes/no" | "y/n" => Hint::Plain,
        _ => {
            let unit = text
                .strip_prefix("whole ")
                .or(text.strip_prefix("in "))
                .unwrap_or(text);
            let announced = units
                .announced
                .iter()
                .find(|known| known.eq_ignore_ascii_case(unit));
            Hint::Unit(units::parse_unit(
                &announced.cloned().unwrap_or_else(|| units.respell(unit)),
            )?)
        }
    })
}
