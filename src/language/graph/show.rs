//! Writes a number with its unit. Every figure that a reader sees comes from here.

use super::{Measure, Style};
use crate::language::quantity::arithmetic::{Operator, same, whole};
use crate::language::quantity::digits;
use itertools::Itertools;
use std::sync::Arc;

/// Money that has any decimal places has at least this many.
const MONEY_PLACES: usize = 2;
/// More than this would fill a page, so the number then stands alone.
const MOST_BOXES: f64 = 500.0;

impl Measure {
    /// Shows a number as a sheet does, such as `1,540 kg`.
    pub fn show(&self, x: f64) -> String {
        self.show_to(x, 0)
    }

    /// Works like [`Measure::show`], but rounds to no fewer than `places` decimals.
    pub fn show_to(&self, x: f64, places: usize) -> String {
        let (before, digits, after) = self.pieces_to(x, places);
        before + &digits + &after
    }

    /// Shows a size, such as a difference or what is left, which has no sign of its own. It is never
    /// rounded to nothing.
    pub fn show_size(&self, x: f64) -> String {
        let is_lost = |(step, _): (f64, usize)| x != 0.0 && self.shown_number(x).abs() < step / 2.0;
        let measure = self.restyled(|style| {
            style.signed = false;
            style.step = style.step.filter(|&step| !is_lost(step));
        });
        measure.show(x)
    }

    pub fn without_step(&self) -> Measure {
        self.restyled(|style| style.step = None)
    }

    fn restyled(&self, change: impl FnOnce(&mut Style)) -> Measure {
        let mut measure = self.clone();
        if let Some(style) = &mut measure.style {
            change(Arc::make_mut(style));
        }
        measure
    }

    /// Gives the measure whose unit a reader sees, and the factor that converts to it.
    pub fn as_shown(&self) -> (Measure, f64) {
        let unit = self.style.as_ref().and_then(|style| style.unit.as_ref());
        match unit.and_then(|unit| Some((unit, self.unit.factor_to(unit)?))) {
            Some((unit, factor)) => (Measure::new(unit.clone(), false), factor),
            None => (self.loosened(), 1.0),
        }
    }

    /// Keeps only the unit of its style, for figures such as a mean, which need their own digits.
    pub fn converted(&self) -> Measure {
        self.restyled(|style| {
            *style = Style {
                unit: style.unit.take(),
                ..Style::default()
            }
        })
    }

    /// Gives the number that a reader sees, before it is rounded.
    pub fn shown_number(&self, x: f64) -> f64 {
        self.scaled(x) * self.as_shown().1
    }

    /// Gives the number of boxes to draw beside a figure, if it is to have any.
    pub fn boxes(&self, x: f64) -> Option<u32> {
        let count = whole(self.shown_number(x)).filter(|count| (1.0..=MOST_BOXES).contains(count));
        self.style
            .as_ref()
            .filter(|style| style.boxes)
            .and(count)
            .map(|count| count as u32)
    }

    fn pieces_to(&self, x: f64, places: usize) -> (String, String, String) {
        let Some(style) = &self.style else {
            return self.with_unit(self.rounded(x, places));
        };
        let exact = self.shown_number(x);
        if !(exact * 1e12).is_finite() {
            return self.loosened().pieces_to(x, places);
        }
        let x = match style.step {
            Some((step, _)) => digits::in_full(Operator::RoundTo.apply(exact, step)),
            None => self.rounded(x, places),
        };
        let fraction = style
            .fraction
            .then(|| digits::fraction(style.step.map_or(exact, |_| x)));
        let shown = self.as_shown().0;
        let mut digits = match (fraction.flatten(), style.step) {
            (Some(fraction), _) => fraction,
            (None, Some((_, places))) => padded(digits::grouped(x), places),
            (None, None) => shown.digits(x),
        };
        if style.plain {
            digits.retain(|c| c != ',');
        }
        if style.signed && !digits.starts_with('-') {
            digits.insert(0, '+');
        }
        shown.around(digits)
    }

    /// Shows a number with every digit that is not rounding noise.
    pub fn show_in_full(&self, x: f64) -> String {
        let (before, digits, after) = self.with_unit(digits::in_full(self.scaled(x)));
        before + &digits + &after
    }

    /// Shows every digit in the unit that a reader sees, if [`Measure::show`] leaves any out.
    pub fn more_exactly(&self, x: f64) -> Option<String> {
        let (measure, factor) = self.as_shown();
        let (full, exact) = (measure.show_in_full(x * factor), self.shown_number(x));
        let is_complete = match self.style.as_deref() {
            Some(&Style {
                step: Some((step, _)),
                ..
            }) => same(Operator::RoundTo.apply(exact, step), exact),
            Some(Style { fraction: true, .. }) if digits::fraction(exact).is_some() => true,
            _ => full == measure.show(x * factor),
        };
        (!is_complete).then_some(full)
    }

    /// Shows a number with every digit, noise and all.
    pub fn show_exactly(&self, x: f64) -> String {
        let (before, digits, after) = self.with_unit(self.scaled(x));
        before + &digits + &after
    }

    /// Gives what a sheet writes before the digits, the digits, and what follows them.
    pub fn pieces(&self, x: f64) -> (String, String, String) {
        self.pieces_to(x, 0)
    }

    /// Finds the decimal places that figures need when they are read together, so that rounding
    /// makes none of them seem equal to another, or on the wrong side of it.
    pub fn places_apart(figures: &[(f64, &Measure)]) -> usize {
        let size = |&(x, measure): &(f64, &Measure)| measure.shown_number(x);
        let in_order = figures.iter().sorted_by(|a, b| size(a).total_cmp(&size(b)));
        // Figures have four digits at least, so rounding can confuse only those that are close.
        let are_close = |a: f64, b: f64| !same(a, b) && b - a <= 2e-3 * a.abs().max(b.abs());
        let close = in_order.tuple_windows();
        let close = close.filter(|(a, b)| are_close(size(a), size(b)));
        let needed = |((x, ours), (y, theirs)): (&(f64, &Measure), &(f64, &Measure))| {
            (0..=2 * digits::SIGNIFICANT)
                .find(|&places| ours.rounded(*x, places) < theirs.rounded(*y, places))
        };
        close.filter_map(needed).max().unwrap_or(0)
    }

    /// Gives the number that stands beside the unit, which for 0.25 as a percentage is 25.
    pub fn scaled(&self, x: f64) -> f64 {
        if self.percent { x * 100.0 } else { x }
    }

    fn rounded(&self, x: f64, places: usize) -> f64 {
        let (shown, factor) = self.as_shown();
        let least = if shown.unit.is_money() {
            MONEY_PLACES
        } else {
            0
        };
        digits::rounded(self.scaled(x) * factor, places.max(least))
    }

    /// Writes a number that is already scaled and rounded.
    fn with_unit(&self, x: f64) -> (String, String, String) {
        self.around(self.digits(x))
    }

    fn digits(&self, x: f64) -> String {
        let digits = digits::grouped(x);
        let has_cents = self.unit.is_money() && digits.contains('.');
        padded(digits, if has_cents { MONEY_PLACES } else { 0 })
    }

    /// Puts the unit around the digits. A sign goes before a symbol, as in `-$5`.
    fn around(&self, mut digits: String) -> (String, String, String) {
        if self.percent {
            return (String::new(), digits, "%".to_owned());
        }
        let (mut before, after) = self.unit.affixes();
        if digits.starts_with(['-', '+']) && !before.is_empty() {
            before.insert(0, digits.remove(0));
        }
        (before, digits, after)
    }
}

/// Adds zeros until there are at least this many decimal places.
fn padded(mut digits: String, places: usize) -> String {
    if places > 0 && !digits.contains('e') {
        let known = digits.split_once('.').map(|(_, decimals)| decimals.len());
        digits.extend(known.is_none().then_some('.'));
        digits += &"0".repeat(places.saturating_sub(known.unwrap_or(0)));
    }
    digits
}
