//! Recognises a die column, from its heading or from the totals in it.

use super::cell::{half_width, is_given, starts_as_dice};
use super::dice::{StatedDice, words};
use super::numbers::with_band_words;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::{is_dash, quoted};
use crate::language::syntax;
use itertools::Itertools;

#[derive(Clone)]
pub struct Die {
    /// The dice as a heading writes them, such as `d100` or `2d6`.
    pub heading: String,
    /// The dice that are thrown, which under `d100` may count from 0.
    pub dice: Dice,
    /// The heading's other words, if they say more than "roll".
    pub name: Option<String>,
}

/// What a column is, with any note of a guess or of why it can't be rolled on.
#[derive(Default)]
pub struct DieReading {
    pub die: Option<Die>,
    pub note: Option<String>,
}

/// Where a column stands, which bears on whether it holds a die's totals.
#[derive(Clone, Copy)]
pub struct Setting {
    pub is_first: bool,
    /// Whether the table may have sections, in each of which the totals start again.
    pub has_sections: bool,
}

const ROLL_WORDS: [&str; 8] = [
    "die",
    "dice",
    "roll",
    "rolls",
    "rolled",
    "throw",
    "percentile",
    "total",
];

fn is_roll_word(word: &str) -> bool {
    ROLL_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word))
}

pub fn names_dice(heading: &str) -> bool {
    StatedDice::find(heading).is_some()
}

/// Tells whether a heading says only that dice are rolled, as `Die Roll (2d6)` does.
pub fn is_roll_heading(heading: &str) -> bool {
    match StatedDice::find(heading) {
        Some(stated) => stated.words().into_iter().all(is_roll_word),
        None => {
            words(heading).next().is_some()
                && words(heading).all(is_roll_word)
                && !heading.eq_ignore_ascii_case("total")
        }
    }
}

/// A cell's first and last total. An open band, `96+`, names only its edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Totals {
    low: i64,
    high: i64,
    is_open: bool,
}

pub fn read<'c>(
    heading: &str,
    mut cells: impl Iterator<Item = &'c str> + Clone,
    setting: Setting,
) -> DieReading {
    let (stated, only_rolls) = (StatedDice::find(heading), is_roll_heading(heading));
    let is_meant =
        setting.is_first && (only_rolls || stated.is_some()) || only_rolls && stated.is_some();
    let unrollable = |why: &str| DieReading {
        die: None,
        note: Some(format!(
            "{} {why}, so the table can't be rolled on",
            quoted(heading)
        )),
    };
    let given = cells.clone().filter(|cell| is_given(cell));
    let is_padded = |cell: &str| {
        cell.starts_with("01")
            || cell.starts_with("00")
            || cell.ends_with("00") && cell.contains(is_dash) && !cell.ends_with("100")
    };
    if stated.is_none() && !only_rolls && !cells.any(is_padded) {
        return DieReading::default();
    }
    let read = |cell| totals(&with_band_words(&half_width(cell))).ok_or(cell);
    let all: Vec<Totals> = match given.map(read).try_collect() {
        Ok(all) => all,
        Err(cell) if !is_meant || starts_as_dice(cell) => return DieReading::default(),
        Err(cell) => {
            let is_date = cell
                .split(['/', '-', '.'])
                .filter(|it| it.parse::<u16>().is_ok())
                .count()
                == 3;
            let what = if is_date {
                "a range that a spreadsheet has turned into a date"
            } else {
                "not a total or a range"
            };
            return unrollable(&format!("has {}, which is {what}", quoted(cell)));
        }
    };
    let has_ranges = all.iter().any(|totals| totals.low != totals.high);
    let is_tiled = || {
        // `96-00` runs to the top, and so sorts by its start.
        let mut pairs = all.iter().sorted().tuple_windows();
        setting.has_sections || pairs.all(|(below, above)| below.high.max(below.low) < above.low)
    };
    let Some(stated) = stated else {
        let is_likely = only_rolls && (setting.is_first || has_ranges);
        let is_percentile =
            |dice: &Dice| has_ranges && dice.top_shown_as_zero() == Some(100) && is_tiled();
        let Some(dice) = guessed(&all).filter(|dice| is_likely || is_percentile(dice)) else {
            if !is_meant {
                return DieReading::default();
            }
            return unrollable("names no dice, and its totals do not show them");
        };
        let die = Die::new(dice.heading(), dice, words(heading).collect(), &all);
        let note = format!(
            "{} is taken to be a roll of {}, from its totals",
            quoted(heading),
            die.heading
        );
        return DieReading {
            die: Some(die),
            note: Some(note),
        };
    };
    // `Damage (d6)` may only be a count of dice.
    let has_every_face = || {
        let faces = stated.dice.chances().map(|chances| chances.len());
        faces == Some(all.iter().unique().count())
    };
    if all.is_empty()
        || !(only_rolls || setting.is_first || has_ranges && is_tiled() || has_every_face())
    {
        return DieReading::default();
    }
    if stated.is_modified() {
        return unrollable("adds something to its dice that only the rules can give");
    }
    let die = Die::new(
        stated.heading.clone(),
        stated.dice.clone(),
        stated.words(),
        &all,
    );
    if let Some(why) = die.misfit(&all) {
        return unrollable(&why);
    }
    let explodes = die.dice.explodes();
    let how = if explodes {
        ", in which each top face is thrown again and added"
    } else {
        ""
    };
    let note = format!(
        "{} is taken to be a roll of {}{how}",
        quoted(heading),
        die.heading
    );
    DieReading {
        die: Some(die),
        note: (stated.is_short || explodes).then_some(note),
    }
}

impl Die {
    fn new(heading: String, dice: Dice, words: Vec<&str>, all: &[Totals]) -> Die {
        let rows = all.iter().map(|it| (it.low as f64, it.high as f64));
        Die {
            heading,
            dice: dice.counted_from_zero(rows).unwrap_or(dice),
            name: (!words.iter().copied().all(is_roll_word)).then(|| words.join(" ")),
        }
    }

    /// Says how the totals are not those of these dice. A gap is left for the checker to find.
    fn misfit(&self, all: &[Totals]) -> Option<String> {
        let (lowest, highest) = self.dice.extremes();
        let edges = all.iter().flat_map(|totals| [totals.low, totals.high]);
        let edges = edges.filter(|&edge| edge != 0 || self.dice.top_shown_as_zero().is_none());
        let is_one_die = Dice::of_digits(666).as_ref() == Some(&self.dice);
        let mut outside = edges.filter(|&edge| edge < lowest && !is_one_die || edge > highest);
        if let Some(edge) = outside.next() {
            return Some(format!("has a row for {edge}, which its dice can't give"));
        }
        let is_short = self.dice.explodes() && !all.iter().any(|totals| totals.is_open);
        is_short.then(|| "explodes, and its last row is not open, as `12+` is".to_owned())
    }
}

fn guessed(all: &[Totals]) -> Option<Dice> {
    let edges = all.iter().flat_map(|totals| [totals.low, totals.high]);
    let (low, high) = edges.clone().minmax().into_option()?;
    let dice = |count: i64, sides: i64| Dice::new(count as f64, sides as f64).ok();
    let ends_in_noughts = all.iter().any(|totals| totals.high == 0 && totals.low > 0);
    match (low, high) {
        (0, 99) => dice(1, 100),
        (0, 10..99) if ends_in_noughts && edges.clone().contains(&1) => dice(1, 100),
        (11, 66) => Dice::of_digits(66),
        (1, 2 | 3 | 4 | 6 | 8 | 10 | 12 | 20 | 30 | 100 | 1000) => dice(1, high),
        (2..=10, _) if high % low == 0 && [4, 6, 8, 10, 12, 20].contains(&(high / low)) => {
            dice(low, high / low)
        }
        _ => None,
    }
}

fn totals(cell: &str) -> Option<Totals> {
    let key = syntax::key(cell, Span::default()).filter(|_| !cell.contains('#'))?;
    let whole = |(comparison, edge): &(Comparison, syntax::tree::Quantity)| {
        let inward = i64::from(*comparison == Comparison::Greater)
            - i64::from(*comparison == Comparison::Less);
        let is_whole = edge.is_bare() && edge.amount.fract() == 0.0 && !edge.is_fraction;
        is_whole.then_some((edge.amount as i64).saturating_add(inward))
    };
    Some(Totals {
        low: whole(key.first()?)?,
        high: whole(key.last()?)?,
        is_open: key.len() == 1,
    })
}
