//! Reads what only a cell or a vehicle may hold: lone numbers, bands and ranges.

use super::dice::bad_dice;
use super::literal::edge;
use super::parser::{Parser, Rule};
use super::shortcut;
use super::tree::Quantity;
use crate::language::diagnostic::Diagnostic;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;

/// A key of numbers, as the comparisons that a number in its band passes.
pub type NumberKey = Vec<(Comparison, Quantity)>;

/// Reads `35,000`, `2,500¥`, `1.5 t` or `1 1/2 t`.
pub fn lone_number(text: &str, span: Span) -> Option<Quantity> {
    if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    shortcut::number(text, span).or_else(|| parsed_number(text, span))
}

pub(super) fn parsed_number(text: &str, span: Span) -> Option<Quantity> {
    // These are formulas, since a unit has no spaces.
    if text.contains(" * ") || text.contains(" / ") {
        return None;
    }
    let parser = Parser::new(text, span);
    // The grammar would take a `#` for the start of a comment.
    let mut children = parser
        .try_parse(Rule::lone_number)
        .filter(|_| !text.contains('#'))?;
    parser.quantity(children.any()?).ok()
}

pub fn key(text: &str, span: Span) -> Option<NumberKey> {
    // Most keys are like `5` or `10-11`, which need no parser.
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let whole = |digits| shortcut::number(digits, span).filter(|_| shortcut::is_digits(digits));
    if let Some((low, high)) = whole(low).zip(whole(high)) {
        return Some(vec![(Comparison::AtLeast, low), (Comparison::AtMost, high)]);
    }
    let parser = Parser::new(text, span);
    let mut children = parser.try_parse(Rule::key)?;
    let mut key = NumberKey::new();
    while let Some(word) = children.take(Rule::edge) {
        key.push((edge(&word), parser.quantity(children.any()?).ok()?));
    }
    if key.is_empty() {
        let mut low = parser.quantity(children.any()?).ok()?;
        children.take(Rule::dash);
        let high = match children.any() {
            Some(high) if high.as_rule() == Rule::lone => Some(parser.quantity(high).ok()?),
            Some(_) => None,
            None => Some(low.clone()),
        };
        // In `1-2 t`, the unit is meant for both ends.
        if let Some(high) = high.as_ref().filter(|_| low.is_bare()) {
            (low.unit, low.percent) = (high.unit.clone(), high.percent);
        }
        key.push((Comparison::AtLeast, low));
        key.extend(high.map(|high| (Comparison::AtMost, high)));
    }
    Some(key)
}

/// Reads a range such as `8-13` as dice.
pub fn dice_range(text: &str, span: Span) -> Option<Result<Dice, Diagnostic>> {
    match key(text, span)?.as_slice() {
        [(Comparison::AtLeast, low), (Comparison::AtMost, high)]
            if [low, high]
                .iter()
                .all(|end| end.is_bare() && !end.is_fraction) =>
        {
            let dice = Dice::range(low.amount.min(high.amount), high.amount.max(low.amount));
            Some(dice.map_err(|fault| bad_dice(fault, span)))
        }
        _ => None,
    }
}
