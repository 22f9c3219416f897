//! Lines text up for a terminal.

use crate::language::source::words::{clip, printable};
use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

/// A longer cell is left to stick out, so that one cannot pad all the others.
const WIDEST: usize = 48;
const LONGEST: usize = 2_000;
const LINE: usize = 100;

/// A piece of a row. Numbers are lined up on the end of their digits, and all else on the left.
#[derive(Clone, Debug, Default)]
pub struct AlignedCell {
    digits: String,
    rest: String,
}

impl AlignedCell {
    pub fn text(text: &str) -> AlignedCell {
        AlignedCell {
            digits: String::new(),
            rest: safe(text),
        }
    }

    pub fn row<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<AlignedCell> {
        texts.into_iter().map(AlignedCell::text).collect()
    }

    /// The last `unit_len` bytes of `shown` follow the digits.
    pub fn number(shown: &str, unit_len: usize) -> AlignedCell {
        let (digits, rest) = shown
            .split_at_checked(shown.len().saturating_sub(unit_len))
            .unwrap_or((shown, ""));
        AlignedCell {
            digits: safe(digits),
            rest: safe(rest),
        }
    }
}

/// Makes a user's text fit for one line of a terminal.
pub fn safe(text: &str) -> String {
    printable(&clip(text, LONGEST)).into_owned()
}

/// Writes a text between `before` and `after`, or nothing at all if there is no text.
pub fn optional(before: &str, text: &Option<impl Display>, after: &str) -> String {
    text.as_ref()
        .map_or_else(String::new, |text| format!("{before}{text}{after}"))
}

/// Returns the width of a column whose cells have these widths.
pub fn widest(widths: impl Iterator<Item = usize>) -> usize {
    widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
}

pub fn padded(text: &str, width: usize) -> String {
    let text = safe(text);
    let gap = width.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// Writes the rows with their columns lined up, each on a line that starts with `indent`.
pub fn write_aligned(out: &mut String, indent: &str, rows: &[Vec<AlignedCell>]) {
    for line in align(rows) {
        *out += &format!("{indent}{line}\n");
    }
}

/// Gives each row a line, with no line break. In a column of numbers, text ends where they do.
pub fn align(rows: &[Vec<AlignedCell>]) -> Vec<String> {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..count {
        let cells = || rows.iter().filter_map(|row| row.get(column));
        let numbers = cells().filter(|cell| !cell.digits.is_empty());
        let digits = widest(numbers.clone().map(|cell| cell.digits.width()));
        let units = widest(numbers.map(|cell| cell.rest.width()));
        let total = widest(cells().map(|cell| match &*cell.digits {
            "" => cell.rest.width(),
            _ => digits + units,
        }));
        for (line, row) in lines.iter_mut().zip(rows) {
            let Some(cell) = row.get(column) else {
                continue;
            };
            let before = match (digits, cell.digits.width()) {
                (0, _) => 0,
                (_, 0) => total.saturating_sub(units + cell.rest.width()),
                (_, own) => total.saturating_sub(units + own),
            };
            let after = total.saturating_sub(before + cell.digits.width() + cell.rest.width());
            *line += &format!("{:before$}{}{}{:after$}  ", "", cell.digits, cell.rest, "");
        }
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .collect()
}

/// Writes a paragraph: its first line after `lead`, and the rest lined up under it.
pub fn paragraph(out: &mut String, lead: &str, text: &str) {
    let mut width = lead.width();
    out.push_str(lead);
    let text = safe(&text.replace('\n', " "));
    for (index, word) in text.split(' ').filter(|word| !word.is_empty()).enumerate() {
        if index > 0 && width + 1 + word.width() > LINE {
            width = lead.width();
            out.push_str(&format!("\n{:width$}", ""));
        } else if index > 0 {
            out.push(' ');
            width += 1;
        }
        out.push_str(word);
        width += word.width();
    }
    out.push('\n');
}

/// Writes a blank line, and then a line in bold.
pub fn write_heading(out: &mut String, text: &str, colour: bool) {
    *out += &format!("\n{}\n", strong(text, colour));
}

/// Makes a text bold, if the terminal wants colour.
pub fn strong(text: &str, colour: bool) -> String {
    if colour {
        format!("\x1b[1m{}\x1b[0m", safe(text))
    } else {
        safe(text)
    }
}
