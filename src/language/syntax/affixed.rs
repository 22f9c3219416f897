//! Reads a number whose unit has a symbol that the grammar can't know, such as `Cr2,500`.

use super::tree::{Name, Quantity, UnitSyntax};
use super::{NumberKey, key, lone_number};
use crate::language::source::Span;
use crate::language::source::words::is_dash;

/// A figure, cut where its number starts.
#[derive(Clone, Copy)]
pub struct Affixed<'t> {
    pub sign: &'t str,
    /// What stands between the sign and the number. It may be empty.
    pub prefix: &'t str,
    /// The number, and all that follows it.
    pub rest: &'t str,
}

impl<'t> Affixed<'t> {
    pub fn split(text: &'t str) -> Option<Affixed<'t>> {
        let is_sign = |c| c == '+' || is_dash(c);
        let (head, rest) = text.split_at(text.find(char::is_numeric)?);
        let prefix = head.strip_prefix(is_sign).unwrap_or(head);
        let sign = &head[..head.len() - prefix.len()];
        let prefix = prefix.trim();
        Some(Affixed { sign, prefix, rest })
    }

    /// Reads a bare number, if it has just these words around it.
    pub fn between(self, before: &str, after: &str, span: Span) -> Option<Quantity> {
        let digits = self.rest.strip_suffix(after.trim())?.trim_end();
        let number = lone_number(&format!("{}{digits}", self.sign), span)?;
        (self.prefix == before.trim() && number.is_bare()).then_some(number)
    }

    /// Reads a number that has one of these symbols before it, or else after it.
    pub fn with_symbol(self, is_symbol: impl Fn(&str) -> bool, span: Span) -> Option<Quantity> {
        let after = self.rest.trim_start_matches(|c: char| {
            c.is_numeric() || c.is_whitespace() || matches!(c, '.' | ',' | '/')
        });
        let (symbol, number) = match self.prefix {
            "" => (after, self.rest[..self.rest.len() - after.len()].trim_end()),
            prefix => (prefix, self.rest),
        };
        // The grammar reads what follows any symbol as it reads what follows a dollar sign.
        let text = is_symbol(symbol).then(|| [self.sign, "$", number].concat())?;
        let mut quantity = lone_number(&text, span)?;
        rename(quantity.unit.as_mut()?, symbol, span);
        Some(quantity)
    }
}

/// Reads a key such as `up to Cr500` or `Cr500 - MCr2`, whose numbers have these symbols before them.
pub fn prefixed_key(text: &str, is_symbol: impl Fn(&str) -> bool, span: Span) -> Option<NumberKey> {
    let (mut plain, mut symbols) = (String::new(), Vec::new());
    for piece in text.split_inclusive(|c: char| c.is_whitespace() || is_dash(c)) {
        match Affixed::split(piece).filter(|affixed| is_symbol(affixed.prefix)) {
            Some(Affixed { sign, prefix, rest }) => {
                plain += &format!("{sign}${rest}");
                symbols.push(prefix);
            }
            None => plain += piece,
        }
    }
    let mut key = key(&plain, span).filter(|_| !text.contains('$'))?;
    let units = key.iter_mut().filter_map(|(_, edge)| edge.unit.as_mut());
    let stand_ins = units.filter(|unit| unit.factors[0].0.text == "$");
    // A single number is both edges of its band.
    for (unit, symbol) in stand_ins.zip(symbols.iter().cycle()) {
        rename(unit, symbol, span);
    }
    Some(key)
}

/// Puts a symbol in place of the dollar sign that stood in for it.
fn rename(unit: &mut UnitSyntax, symbol: &str, span: Span) {
    unit.span = span;
    for (index, (name, _)) in unit.factors.iter_mut().enumerate() {
        *name = Name::new(if index == 0 { symbol } else { &name.text }, span);
    }
}
