//! Builds numbers, units, dice and text.

use super::parser::{Children, Pair, Parsed, Parser, Rule};
use super::tree::{Expr, ExprKind, Name, Quantity, UnitSyntax};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::{Dice, DiceFault};
use crate::language::source::Span;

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
            return Err(
                error!(AmbiguousNumber, "`{written}` could be one number or two")
                    .at(span)
                    .help(format!(
                        "Write {} for one number, or `{}` for two.",
                        written.replace(',', "_"),
                        written.replace(',', ", ")
                    )),
            );
        }
        let digits: String = written
            .chars()
            .filter(|c| c.is_ascii() && !matches!(c, ',' | '_'))
            .collect();
        let amount = digits
            .parse::<f64>()
            .ok()
            .filter(|amount| amount.is_finite());
        let amount = amount.ok_or_else(|| {
            error!(Arithmetic, "this number is too large")
                .at(span)
                .help("Numbers reach to about 1e308.")
        })?;
        let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
        let decimals = mantissa
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        let percent = children.take(Rule::percent).is_some();
        let unit = match symbol {
            Some(symbol) => Some(self.factors(symbol.span, vec![(symbol, 1.0)], children)?),
            None => children
                .take(Rule::unit)
                .map(|unit| self.unit(unit))
                .transpose()?,
        };
        let precision = libm::exp10(exponent.parse().unwrap_or(0.0) - decimals as f64);
        Ok(Quantity {
            amount: if negative { -amount } else { amount },
            precision,
            percent,
            unit,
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
            let sign = if children.take(Rule::per).is_some() {
                -1.0
            } else {
                1.0
            };
            let Some(factor) = children.take(Rule::factor) else {
                return Ok(UnitSyntax { span, factors });
            };
            let mut factor = self.children(factor);
            let name = self.name(factor.next()?);
            factors.push((
                name,
                sign * factor.any().map_or(1.0, |power| exponent(power.as_str())),
            ));
        }
    }

    /// Reads `2d6`, or the `d100` of a heading.
    pub fn dice(&self, pair: &Pair) -> Parsed<Dice> {
        let written = pair.as_str().replace('_', "");
        let (count, sides) = written.split_once(['d', 'D']).unwrap_or_default();
        let Ok(sides) = sides.parse() else {
            return Err(
                error!(BadDice, "these dice do not say how many sides they have")
                    .at(self.span(pair))
                    .help(format!("Write the sides after the `d`, as in {count}d6.")),
            );
        };
        Dice::new(count.parse().unwrap_or(1.0), sides)
            .map_err(|fault| bad_dice(fault, self.span(pair)))
    }

    pub fn text(&self, pair: Pair<'a>) -> Parsed<Expr> {
        let span = self.span(&pair);
        let mut children = self.children(pair);
        let (mut pieces, mut words) = (Vec::new(), String::new());
        while let Some(piece) = children.any() {
            match (piece.as_rule(), piece.as_str()) {
                (Rule::insert, _) => {
                    pieces.push(Expr {
                        span,
                        kind: ExprKind::Text(std::mem::take(&mut words).into()),
                    });
                    pieces.push(self.formula(self.children(piece).next()?)?);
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
        let last = Expr {
            span,
            kind: ExprKind::Text(words.into()),
        };
        if pieces.is_empty() {
            return Ok(last);
        }
        pieces.push(last);
        Ok(Expr {
            span,
            kind: ExprKind::Template(pieces),
        })
    }

    /// Builds text that may have no formulas inside, such as a title.
    pub fn plain_text(&self, pair: Pair<'a>) -> Parsed<Name> {
        match self.text(pair)? {
            Expr {
                kind: ExprKind::Text(text),
                span,
            } => Ok(Name { text, span }),
            Expr { span, .. } => Err(error!(Syntax, "this text can't hold a formula")
                .at(span)
                .help(r"Write \{ for a plain brace.")),
        }
    }
}

fn exponent(written: &str) -> f64 {
    let number = |text: &str| text.replace('_', "").parse().unwrap_or(f64::NAN);
    match written.trim_matches(['(', ')']) {
        "²" => 2.0,
        "³" => 3.0,
        fraction => fraction.split_once('/').map_or_else(
            || number(fraction),
            |(above, below)| number(above) / number(below),
        ),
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

pub fn bad_dice(fault: DiceFault, span: Span) -> Diagnostic {
    let (cause, fix) = fault.explain();
    Diagnostic::error(Code::BadDice, cause).at(span).help(fix)
}
