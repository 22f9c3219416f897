//! Reads dice as books print them, in a cell or among the words of a heading.

use super::cell::starts_as_dice;
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::is_dash;
use crate::language::syntax;
use itertools::Itertools;

/// No dice take more characters than this to write.
const LONGEST: usize = 60;

/// Returns the dice, and their text with only those changes that the language needs.
fn printed(text: &str) -> Option<(String, Dice)> {
    if text.len() > LONGEST || text.contains(['#', '/', '.']) {
        return None;
    }
    let read = |text: String| {
        let dice = syntax::formula(&text, Span::default()).ok()?.plain_dice()?;
        (dice.count() > 0).then_some((text, dice))
    };
    let spelt = text.split_inclusive(|c: char| !c.is_alphanumeric() && !"%,".contains(c));
    let spelt: String = spelt.map(with_sides).collect();
    let spelt = spelt.replace(" times ", " * ").replace(",000", "000");
    read(spelt.clone()).or_else(|| read(spelt.replace(['x', 'X'], "*")))
}

/// Writes `2D` as `2D6`, and `d00` as `d100`.
fn with_sides(piece: &str) -> String {
    let after_count = piece.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(rest) = after_count.strip_prefix(['d', 'D']) else {
        return piece.to_owned();
    };
    let dice = &piece[..piece.len() - rest.len()];
    let is_bare = !rest.starts_with(|c: char| c.is_alphanumeric() && c != 'x' || c == '%');
    match rest {
        _ if is_bare && dice.len() > 1 => format!("{dice}6{rest}"),
        _ if rest.starts_with("00") => format!("{dice}1{rest}"),
        _ => piece.to_owned(),
    }
}

/// The dice that a heading names.
pub struct StatedDice<'h> {
    pub dice: Dice,
    /// The dice as a die column's heading writes them.
    pub heading: String,
    /// Whether the book leaves out the sides, as in `2D`.
    pub is_short: bool,
    /// The text before the dice, and after them.
    pub around: [&'h str; 2],
}

impl StatedDice<'_> {
    pub fn find(heading: &str) -> Option<StatedDice<'_>> {
        let is_inside = |c: char| c.is_alphanumeric();
        let is_edge = |&at: &usize| {
            !heading[..at].ends_with(is_inside) || !heading[at..].starts_with(is_inside)
        };
        let edges = heading
            .char_indices()
            .map(|(at, _)| at)
            .chain([heading.len()])
            .filter(is_edge);
        let start = edges.clone().find(|&at| starts_as_dice(&heading[at..]))?;
        let ends = edges.filter(|&end| start < end && end <= start + LONGEST);
        let (end, (text, dice)) = ends
            .rev()
            .find_map(|end| Some((end, printed(&heading[start..end])?)))?;
        let written = heading[start..end].trim_end();
        let plain = text
            .to_lowercase()
            .replace(' ', "")
            .replace(['x', '×'], "*")
            .replace(is_dash, "-");
        let is_sum =
            plain.contains(['+', '-', '*']) && plain.chars().all(|c| "0123456789d+-*".contains(c));
        Some(StatedDice {
            heading: if is_sum { plain } else { dice.heading() },
            dice,
            is_short: written
                .split(|c: char| !c.is_alphanumeric() && c != '%')
                .any(|word| word.ends_with(['d', 'D'])),
            around: [&heading[..start], &heading[start + written.len()..]],
        })
    }

    /// Tells whether the heading does more to the dice than can be read, as in `2d6 + DM`.
    pub fn is_modified(&self) -> bool {
        let [before, after] = self.around;
        let is_sign = |c: char| "+×*/±!<>=".contains(c);
        // A dash may only set off a title, as in `d6 - Encounter`.
        let subtracted = after
            .trim_start()
            .strip_prefix(is_dash)
            .map(str::trim_start);
        let is_modifier = |word: &str| word.len() <= 3 || word.to_lowercase().starts_with("mod");
        before.trim_end().ends_with(is_sign)
            || after
                .trim_start_matches([' ', '(', ')'])
                .starts_with(is_sign)
            || after.starts_with(is_dash)
            || subtracted.is_some_and(is_modifier)
            || self
                .words()
                .into_iter()
                .any(|word| starts_as_dice(word) || word.to_lowercase().starts_with("explod"))
    }

    pub fn words(&self) -> Vec<&str> {
        self.around
            .iter()
            .flat_map(|text| words(text))
            .collect_vec()
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Returns a cell of a column of dice, as the language spells it.
pub fn cell(cell: &str) -> Option<String> {
    if cell.contains(['d', 'D']) {
        let has_dice = cell
            .split(|c: char| !c.is_alphanumeric() && c != '%')
            .any(starts_as_dice);
        return has_dice.then(|| printed(cell))?.map(|(text, _)| text);
    }
    let key = (!cell.contains(['#', ',', '/', '%', '.']))
        .then(|| syntax::key(cell, Span::default()))??;
    let [(_, low), (_, high)] = &key[..] else {
        return None;
    };
    // `007` and `555-1234` are codes.
    let is_padded = |end: &str| end.len() > 1 && end.starts_with('0');
    let is_code =
        cell.split(is_dash).any(is_padded) || high.amount > 1000.0 && low.amount < high.amount;
    let is_range = low.amount <= high.amount && syntax::dice_range(cell, Span::default())?.is_ok();
    (is_range && !is_code).then(|| cell.to_owned())
}
