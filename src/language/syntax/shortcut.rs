//! Reads the commonest lone numbers without the grammar, which is slow over a long table.
//!
//! The grammar still defines them. Anything else is left to it, and a test holds the two together.

use super::keywords::is_reserved;
use super::literal::{decimal, fraction};
use super::tree::{Name, Quantity, UnitSyntax};
use crate::language::source::Span;

/// Reads a number such as `12`, `-0.5`, `$1,500`, `350¥`, `15%` or `1 1/2 t`.
pub fn number(text: &str, span: Span) -> Option<Quantity> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let figure = unsigned.strip_prefix('$').unwrap_or(unsigned);
    let end = figure.bytes().rposition(|byte| byte.is_ascii_digit())? + 1;
    let (digits, after) = figure.split_at(end);
    let is_fraction = is_fraction(digits);
    let (amount, precision) = match digits.len() {
        20.. => return None,
        ..=15 if is_digits(digits) => (digits.parse::<u64>().ok()? as f64, 1.0),
        _ if is_fraction => fraction(digits)?,
        _ => is_decimal(digits).then(|| decimal(digits))?,
    };
    let word = match (after, figure.len() < unsigned.len()) {
        ("", true) => Some(("$", text.len() - unsigned.len())),
        ("" | "%", false) => None,
        ("$" | "¥" | "€" | "£", false) => Some((after, text.len() - after.len())),
        (_, false) => after
            .strip_prefix(' ')
            .filter(|word| is_unit(word))
            .map(|word| Some((word, text.len() - word.len())))?,
        (_, true) => return None,
    };
    let unit = word.map(|(word, start)| {
        let span = span.within(start..start + word.len());
        let factors = [(Name::new(word, span), 1.0)].into();
        Box::new(UnitSyntax { span, factors })
    });
    Some(Quantity {
        precision,
        percent: after == "%",
        unit,
        is_fraction,
        ..Quantity::bare(if text.starts_with('-') {
            -amount
        } else {
            amount
        })
    })
}

/// Tells whether a text is one number with a decimal point, if it has any, and at most a plain unit.
pub fn is_usual_number(text: &str) -> bool {
    is_decimal(text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || matches!(c, ' ' | '%')))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_decimal(text: &str) -> bool {
    if is_digits(text) {
        return true;
    }
    let (units, decimals) = text.split_once('.').unwrap_or((text, "0"));
    let mut groups = units.split(',');
    let first = groups.next().unwrap_or("");
    let may_lead = first.len() <= 3 && !first.starts_with('0');
    is_digits(decimals)
        && is_digits(first)
        && groups.all(|it| may_lead && it.len() == 3 && is_digits(it))
}

fn is_fraction(text: &str) -> bool {
    let Some(slash) = text.bytes().position(|byte| byte == b'/') else {
        return false;
    };
    is_digits(&text[slash + 1..]) && text[..slash].splitn(2, ' ').all(is_digits)
}

fn is_unit(word: &str) -> bool {
    let is_edge = ["from", "over", "under", "to"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(word));
    !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !is_edge
        && !is_reserved(word)
}

#[cfg(test)]
mod tests {
    use super::super::cell::parsed_number;
    use super::*;
    use crate::language::source::FileId;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn the_grammar_agrees_on_a_currency_after_the_number() {
        for text in ["350¥", "-1,100¥", "0.5€", "+2£", "12$", "1/2¥", "1 1/2€"] {
            let span = Span::new(FileId::default(), 0..text.len());
            let [quick, parsed] = [number, parsed_number].map(|read| read(text, span));
            assert!(quick.is_some(), "{text}");
            assert_eq!(format!("{quick:?}"), format!("{parsed:?}"));
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_grammar_agrees(text in r"[+$-]{0,2}([0-9]{1,4}|[,./ ][0-9]{1,3}|,[0-9]{3}){1,3}(%| ?(t|kg|e|in|To|up|m2|d6)?)") {
            let span = Span::new(FileId::default(), 0..text.len());
            if let Some(quick) = number(&text, span) {
                prop_assert_eq!(format!("{:?}", Some(quick)), format!("{:?}", parsed_number(&text, span)));
            }
        }
    }
}
