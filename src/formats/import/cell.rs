//! Tells what a cell looks like, quickly and without parsing it.

use crate::language::source::words::is_dash;
use crate::language::syntax::Affixed;
use unicode_normalization::UnicodeNormalization;

/// What a cell seems to hold, at a glance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellKind {
    Blank,
    Number,
    Dice,
    Words,
}

impl CellKind {
    pub fn of(cell: &str) -> CellKind {
        // `Cr500` and `x2` are numbers, and `Model 1` is not.
        let is_number = |it: Affixed| it.prefix.chars().count() <= 3;
        match cell {
            _ if cell.starts_with(|c: char| c.is_ascii_digit()) && !starts_as_dice(cell) => {
                CellKind::Number
            }
            _ if is_missing(cell) => CellKind::Blank,
            _ if starts_as_dice(cell) => CellKind::Dice,
            _ if Affixed::split(cell).is_some_and(is_number) => CellKind::Number,
            _ => CellKind::Words,
        }
    }

    pub fn is_figure(self) -> bool {
        matches!(self, CellKind::Number | CellKind::Dice)
    }
}

/// Tells whether a cell starts as a number does, like `12`, `-3`, `$40` or `10 kg each`.
pub fn starts_as_number(cell: &str) -> bool {
    cell.chars()
        .find(|c| c.is_alphanumeric())
        .is_some_and(char::is_numeric)
}

/// Tells whether a cell is a number or a range, with no words.
pub fn is_plain_number(cell: &str) -> bool {
    starts_as_number(cell) && !cell.contains(char::is_alphabetic)
}

/// Tells whether a cell starts as dice do, like `d6`, `2D + 1` or `4dF`.
pub fn starts_as_dice(cell: &str) -> bool {
    let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(sides) = rest.strip_prefix(['d', 'D']) else {
        return false;
    };
    let has_count = rest.len() < cell.len();
    let after_fudge = sides.strip_prefix('F');
    sides.starts_with(|c: char| c.is_ascii_digit() || c == '%')
        || (has_count || after_fudge.is_some())
            && !after_fudge
                .unwrap_or(sides)
                .starts_with(char::is_alphabetic)
}

/// Tells whether a line is a caption, such as `Table 3: Hulls`.
pub fn is_caption(line: &str) -> bool {
    let rest = line.strip_prefix("Table").or(line.strip_prefix("TABLE"));
    let is_label = |c: char| c == ':' || c.is_ascii_digit() || is_dash(c);
    let is_numbered = |rest: &str| {
        rest.split_once(':')
            .is_some_and(|(label, _)| label.len() < 8)
    };
    rest.is_some_and(|rest| rest.trim_start().starts_with(is_label) || is_numbered(rest))
        && line.len() <= 200
        && !line.ends_with('.')
}

/// Replaces the full-width digits and signs of East Asian keyboards with the ordinary ones.
pub fn half_width(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let narrowed = |c| match c {
        '！'..='～' | '￥' => c.nfkc().next(),
        _ => Some(c),
    };
    text.chars().filter_map(narrowed).collect()
}

/// Tells whether a cell is `--`, or any dash that stands for it.
pub fn is_dashes(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(is_dash)
}

/// Tells whether a cell is neither blank nor dashes.
pub fn is_given(cell: &str) -> bool {
    !cell.chars().all(is_dash)
}

/// Tells whether a cell holds no value, in a column that is not text.
pub fn is_missing(cell: &str) -> bool {
    !is_given(cell) || cell.eq_ignore_ascii_case("n/a")
}
