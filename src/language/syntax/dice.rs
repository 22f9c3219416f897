//! Builds dice as players type them: `2d6`, `4d6kh3`, `3d6!`, `d%`, `4dF` and `1D6x10`.

use super::parser::{Pair, Parsed, Parser, Rule};
use super::tree::DiceSyntax;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::quantity::dice::{Counting, Dice, DiceFault};
use crate::language::source::Span;

/// Reads a name such as `d6`, `dF` or `d20x10` as dice.
pub fn named_dice(name: &str) -> Option<Dice> {
    let parser = Parser::new(name, Span::default());
    let pair = name
        .starts_with(['d', 'D'])
        .then(|| parser.try_parse(Rule::lone_dice));
    parser.dice(pair??.any()?).ok()
}

impl<'a> Parser<'a> {
    pub fn dice_syntax(&self, pair: Pair<'a>) -> Parsed<DiceSyntax> {
        let (written, span) = (pair.as_str(), self.span(&pair));
        let has_more_letters = written.matches(char::is_alphabetic).count() > 1;
        let quantity = has_more_letters.then(|| super::lone_number(written, span));
        Ok(DiceSyntax {
            dice: self.dice(pair)?,
            quantity: quantity.flatten(),
        })
    }

    /// Builds the dice that head a die column, which may be a sum such as `d6+d8`.
    pub fn die(&self, pair: &Pair) -> Parsed<Dice> {
        let span = self.span(pair);
        let dice = super::formula(pair.as_str(), span)?.plain_dice();
        dice.filter(|dice| dice.count() > 0).ok_or_else(|| {
            error!(BadDice, "these dice can't be thrown")
                .at(span)
                .help("Head the column with dice such as `d6`, `2d6 + 1` or `d6 + d8`.")
        })
    }

    fn dice(&self, pair: Pair<'a>) -> Parsed<Dice> {
        let span = self.span(&pair);
        let mut children = self.children(pair);
        let mut take = |rule| Some(children.take(rule)?.as_str());
        let (count, sides) = (take(Rule::count), take(Rule::sides));
        let Some(sides) = sides else {
            let count = count.unwrap_or_default();
            let help = format!("Write the sides after the `d`, as in {count}d6.");
            let problem = error!(BadDice, "these dice do not say how many sides they have");
            return Err(problem.at(span).help(help));
        };
        let thrown = count.and_then(number).unwrap_or(1.0);
        let counting = match (take(Rule::explode), take(Rule::keep)) {
            (Some(_), _) => Counting::Exploding,
            (_, Some(keep)) => keeping(keep, thrown),
            _ => Counting::All,
        };
        let digits = Dice::of_digits(number(sides).unwrap_or(0.0) as u32);
        let dice = match (sides, digits.filter(|_| count.is_none())) {
            ("f" | "F", _) | (_, Some(_)) if counting != Counting::All => {
                let problem = error!(BadDice, "these dice can't explode, or be kept or dropped");
                return Err(problem.at(span).help("Use numbered dice, as in 4d6kh3."));
            }
            ("f" | "F", _) => Dice::counted(thrown, 3.0, Counting::Fudge),
            (_, Some(digits)) => Ok(digits),
            _ => Dice::counted(thrown, number(sides).unwrap_or(100.0), counting),
        };
        match take(Rule::multiple).and_then(number) {
            Some(times) => dice.and_then(|dice| dice.multiplied(times)),
            None => dice,
        }
        .map_err(|fault| bad_dice(fault, span))
    }
}

/// Reads the digits of a piece of dice, if it has any.
fn number(piece: &str) -> Option<f64> {
    piece
        .replace(|c: char| !c.is_ascii_digit(), "")
        .parse()
        .ok()
}

/// Reads `kh3`, `kl1` or `k3`, which keep dice, and `dl1` or `dh1`, which drop them.
fn keeping(written: &str, thrown: f64) -> Counting {
    let some = number(written).unwrap_or(1.0);
    let letters = written.trim_end_matches(|c: char| c.is_ascii_digit());
    match letters.to_ascii_lowercase().as_str() {
        "kl" => Counting::Lowest(some as u32),
        "dh" => Counting::Lowest((thrown - some) as u32),
        "dl" => Counting::Highest((thrown - some) as u32),
        _ => Counting::Highest(some as u32),
    }
}

pub fn bad_dice(fault: DiceFault, span: Span) -> Diagnostic {
    let (cause, fix) = fault.explain();
    error!(BadDice, "{cause}").at(span).help(fix)
}
