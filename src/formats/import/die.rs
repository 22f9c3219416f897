//! Recognises a die column, from its heading or from the totals in it.

use super::raw::is_given;
use crate::language::source::Span;
use crate::language::syntax;
use itertools::Itertools;

pub struct Die {
    /// The dice as a heading writes them, such as `d100` or `2d6`.
    pub dice: String,
    /// The heading's other words, if they say more than "roll".
    pub name: Option<String>,
    /// This is set when the die was inferred from the totals, because the heading did not give it.
    pub is_guess: bool,
}

const ROLL_WORDS: [&str; 7] = [
    "die",
    "dice",
    "roll",
    "rolls",
    "rolled",
    "throw",
    "percentile",
];

pub fn read(heading: &str, cells: &[String], is_first: bool) -> Option<Die> {
    let given = cells.iter().filter(|cell| is_given(cell)).collect_vec();
    let totals: Option<Vec<_>> = given.iter().map(|cell| totals(cell)).collect();
    let totals = totals?;
    let lows = totals.iter().map(|&(low, _)| low);
    let high = totals.iter().map(|&(_, high)| high).max()?;
    // No die gives the 0 of `00-19`, and a heading cannot hold the addition in `2d6 + 1`.
    if totals.iter().any(|&(low, high)| low == 0 && high > 0) || heading.contains('+') {
        return None;
    }
    let words: Vec<&str> = heading
        .split(|c: char| !c.is_alphanumeric() && c != '%')
        .filter(|word| !word.is_empty())
        .collect();
    let stated = words.iter().find_map(|word| dice(word));
    let mut rest = words.clone();
    rest.retain(|word| dice(word).is_none());
    let is_roll_word = |word: &&str| ROLL_WORDS.contains(&&*word.to_lowercase());
    let only_rolls = !words.is_empty() && rest.iter().all(is_roll_word);
    let has_ranges = totals.iter().any(|(low, high)| low != high);
    let name = (!only_rolls && !rest.is_empty()).then(|| rest.join(" "));
    if let Some((dice, faces)) = stated {
        // `Damage (d6)` may only be a count of dice.
        let has_every_face = totals.iter().collect::<rustc_hash::FxHashSet<_>>().len() == faces;
        return (only_rolls || has_ranges || has_every_face || is_first).then_some(Die {
            dice,
            name,
            is_guess: false,
        });
    }
    let ends_in_noughts = given
        .iter()
        .any(|cell| cell.ends_with("00") && !cell.ends_with("100"))
        && totals.iter().any(|&(_, high)| high == 0);
    let (low, high) = if ends_in_noughts {
        (lows.filter(|&low| low > 0).min()?, 100.max(high))
    } else {
        (lows.min()?, high)
    };
    let is_percentile = (low, high) == (1, 100)
        && has_ranges
        && (ends_in_noughts || given.iter().any(|cell| cell.starts_with("01")));
    let dice = match (low, high) {
        _ if !(is_percentile || only_rolls && (is_first || has_ranges)) => return None,
        (11, 66) => "d66".to_owned(),
        (1, 2 | 3 | 4 | 6 | 8 | 10 | 12 | 20 | 30 | 100 | 1000) => format!("d{high}"),
        (2..=10, _) if high % low == 0 && [4, 6, 8, 10, 12, 20].contains(&(high / low)) => {
            format!("{low}d{}", high / low)
        }
        _ => return None,
    };
    Some(Die {
        dice,
        name,
        is_guess: true,
    })
}

/// Returns a cell's first and last total. An open band, `96+`, names only its edge.
fn totals(cell: &str) -> Option<(i64, i64)> {
    let key = syntax::key(cell, Span::default()).filter(|_| !cell.contains('#'))?;
    let whole = |(_, edge): &(_, syntax::tree::Quantity)| {
        (edge.is_bare() && edge.amount.fract() == 0.0).then_some(edge.amount as i64)
    };
    Some((whole(key.first()?)?, whole(key.last()?)?))
}

/// Reads a heading's `1d100`, `D%` or the like, and counts the totals that it can give.
fn dice(word: &str) -> Option<(String, usize)> {
    let (count, sides) = word.split_once(['d', 'D'])?;
    let count: usize = match count {
        "" => 1,
        _ => count.parse().ok()?,
    };
    let sides: usize = match sides {
        "%" | "00" => 100,
        _ => sides.parse().ok()?,
    };
    Some(match (count, sides) {
        // One die of 66 sides is written with its count.
        (1, 66) if word.starts_with('1') => ("1d66".to_owned(), 66),
        (1, 66) => ("d66".to_owned(), 36),
        (1, _) => (format!("d{sides}"), sides),
        _ => (
            format!("{count}d{sides}"),
            count.checked_mul(sides.checked_sub(1)?)?.checked_add(1)?,
        ),
    })
}
