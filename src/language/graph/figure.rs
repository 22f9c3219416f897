//! Reads a lone number however a sheet would print it. This undoes what `show` does.

use super::{Graph, Measure};
use crate::language::source::Span;
use crate::language::syntax::tree::Quantity;
use crate::language::syntax::{self, Affixed};

impl Graph {
    /// Reads `1,500 kg`, `1/2 t` or `Cr2,500`, where a number of this measure is wanted.
    pub fn figure(&self, text: &str, measure: &Measure, span: Span) -> Option<Quantity> {
        syntax::lone_number(text, span).or_else(|| {
            let affixed = Affixed::split(text)?;
            let is_own = |symbol: &str| self.units.contains_key(symbol);
            affixed.with_symbol(is_own, span).or_else(|| {
                let (before, after) = measure.unit.affixes();
                affixed.between(&before, &after, span)
            })
        })
    }

    pub fn knows_unit_of(&self, quantity: &Quantity) -> bool {
        let unit = quantity.unit.as_ref();
        unit.is_some_and(|unit| self.read_unit(unit).is_ok())
    }
}
