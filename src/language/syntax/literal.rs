//! Builds numbers, units and text.

use super::parser::{Children, Pair, Parsed, Parser, Rule};
use super::tree::{Expr, ExprKind, Name, Quantity, UnitSyntax};
use crate::language::diagnostic::error;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::source::Span;
use unicode_normalization::UnicodeNormalization;

impl<'a> Parser<'a> {
    /// Builds a `quantity` in a formula, or a `lone` number.
    pub fn quantity(&self, pair: Pair<'a>) -> Parsed<Quantity> {
        let children = &mut self.children(pair);
        let negative = children
            .take(Rule::sign)
            .is_some_and(|sign| sign.as_str() != "+");
        let symbol = children.take(Rule::symbol).map(|symbol| self.name(symbol));
        let number = children.next()?;
        let (written, span) = (number.as_str(), self.span(&number));
        if number.as_rule() == Rule::number && written.contains(',') {
            let (one, two) = (written.replace(',', "_"), written.replace(',', ", "));
            let help = format!("Write {one} for one number, or `{two}` for two.");
            let problem = error!(AmbiguousNumber, "`{written}` could be one number or two");
            return Err(problem.at(span).help(help));
        }
        let is_fraction = number.as_rule() == Rule::fraction;
        let (amount, precision) = if is_fraction {
            fraction(written).ok_or_else(|| error!(Syntax, "this is not a fraction").at(span))?
        } else {
            decimal(written)
        };
        if !amount.is_finite() {
            let problem = error!(Arithmetic, "this number is too large");
            return Err(problem.at(span).help("Numbers reach to about 1e308."));
        }
        let percent = children.take(Rule::percent).is_some();
        let unit = match symbol {
            Some(symbol) => Some(self.factors(symbol.span, vec![(symbol, 1.0)], children)?),
            None => children.optional(Rule::unit, |unit| self.unit(unit))?,
        };
        Ok(Quantity {
            amount: if negative { -amount } else { amount },
            precision,
            percent,
            unit: unit.map(Box::new),
            is_enclosed: false,
            is_fraction,
        })
    }

    pub fn unit(&self, pair: Pair<'a>) -> Parsed<UnitSyntax> {
        self.factors(self.span(&pair), Vec::new(), &mut self.children(pair))
    }

    fn factors(
        &self,
        span: Span,
        mut factors: Vec<(Name, f64)>,
        children: &mut Children<'a>,
    ) -> Parsed<UnitSyntax> {
        loop {
            let sign = children.take(Rule::per).map_or(1.0, |_| -1.0);
            let Some(factor) = children.take(Rule::factor) else {
                let factors = factors.into();
                return Ok(UnitSyntax { span, factors });
            };
            let mut factor = self.children(factor);
            let name = self.name(factor.next()?);
            let power = factor.any().map_or(1.0, |power| exponent(power.as_str()));
            factors.push((name, sign * power));
        }
    }

    pub fn text(&self, pair: Pair<'a>) -> Parsed<Expr> {
        let span = self.span(&pair);
        let mut children = self.children(pair);
        let (mut pieces, mut words) = (Vec::new(), String::new());
        let plain = |words: String| Expr::new(span, ExprKind::Text(words.into()));
        while let Some(piece) = children.any() {
            match (piece.as_rule(), piece.as_str()) {
                (Rule::insert, _) => {
                    pieces.push(plain(std::mem::take(&mut words)));
                    pieces.push(self.inner_formula(piece)?);
                }
                (Rule::escape, escape @ (r#"\""# | r"\\" | r"\{" | r"\}")) => {
                    words.push_str(&escape[1..])
                }
                // A long text may run over several lines; each break reads as one space.
                (_, letters) => {
                    for (index, line) in letters.split('\n').enumerate() {
                        if index > 0 {
                            words.truncate(words.trim_end().len());
                            words.push(' ');
                        }
                        words.push_str(if index > 0 { line.trim_start() } else { line });
                    }
                }
            }
        }
        if pieces.is_empty() {
            return Ok(plain(words));
        }
        pieces.push(plain(words));
        Ok(Expr::new(span, ExprKind::Template(pieces)))
    }

    /// Builds text that may have no formulas inside, such as a title.
    pub fn plain_text(&self, pair: Pair<'a>) -> Parsed<Name> {
        let Expr { span, kind } = self.text(pair)?;
        match kind {
            ExprKind::Text(text) => Ok(Name { text, span }),
            _ => Err(error!(Syntax, "this text can't hold a formula")
                .at(span)
                .help(r"Write \{ for a plain brace.")),
        }
    }
}

/// Returns a number, and the place value of its last digit.
pub fn decimal(written: &str) -> (f64, f64) {
    let is_mark = |c: char| !c.is_ascii() || matches!(c, ',' | '_');
    let digits = match written.contains(is_mark) {
        true => &written.replace(is_mark, ""),
        false => written,
    };
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let decimals = mantissa.bytes().rev().position(|byte| byte == b'.');
    let precision = libm::exp10(exponent.parse().unwrap_or(0.0) - decimals.unwrap_or(0) as f64);
    (digits.parse().unwrap_or(f64::NAN), precision)
}

/// Works like [`decimal`], for `1/2`, `1 1/2` or `1½`.
pub fn fraction(written: &str) -> Option<(f64, f64)> {
    // The space keeps `1½` from becoming 11/2.
    let spaced = |c: char| (!c.is_ascii()).then_some(' ').into_iter().chain([c]);
    let plain = match written.is_ascii() {
        true => written,
        false => &String::from_iter(written.chars().flat_map(spaced).nfkc()),
    };
    let numbers = plain.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<f64> = numbers.filter_map(|digits| digits.parse().ok()).collect();
    match numbers[..] {
        [above, below] if below > 0.0 => Some((above / below, 1.0 / below)),
        [whole, above, below] if above < below => Some((whole + above / below, 1.0 / below)),
        _ => None,
    }
}

fn exponent(written: &str) -> f64 {
    let number = |text: &str| text.replace('_', "").parse().unwrap_or(f64::NAN);
    match written.trim_matches(['(', ')']) {
        "²" => 2.0,
        "³" => 3.0,
        text if let Some((above, below)) = text.split_once('/') => number(above) / number(below),
        text => number(text),
    }
}

/// Returns how a value must compare to the edge that `from`, `over`, `under` or `up to` marks.
pub fn edge(pair: &Pair) -> Comparison {
    match pair.as_str().to_ascii_lowercase().as_str() {
        "from" => Comparison::AtLeast,
        "over" => Comparison::Greater,
        "under" => Comparison::Less,
        _ => Comparison::AtMost,
    }
}
