//! Lines text up for a terminal.

use crate::language::source::words::{clip, printable};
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

/// Users' text, made fit for one line of a terminal.
pub fn safe(text: &str) -> String {
    printable(&clip(text, LONGEST)).into_owned()
}

/// The width of a column of these texts.
pub fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts
        .map(|text| safe(text).width())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0)
}

pub fn padded(text: &str, width: usize) -> String {
    let text = safe(text);
    format!(
        "{text}{:gap$}",
        "",
        gap = width.saturating_sub(text.width())
    )
}

/// One line for each row, with no line break. In a column of numbers, text ends where they do.
pub fn align(rows: &[Vec<AlignedCell>]) -> Vec<String> {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..count {
        let cells = || rows.iter().filter_map(|row| row.get(column));
        let widest = |width: &dyn Fn(&AlignedCell) -> usize| {
            cells()
                .map(width)
                .filter(|&width| width <= WIDEST)
                .max()
                .unwrap_or(0)
        };
        let (digits, units) = (
            widest(&|cell| cell.digits.width()),
            widest(&|cell| {
                if cell.digits.is_empty() {
                    0
                } else {
                    cell.rest.width()
                }
            }),
        );
        let total = widest(&|cell| {
            if cell.digits.is_empty() {
                cell.rest.width()
            } else {
                digits + units
            }
        });
        for (line, cell) in lines
            .iter_mut()
            .zip(rows)
            .filter_map(|(line, row)| Some((line, row.get(column)?)))
        {
            let before = match (digits, cell.digits.width()) {
                (0, _) => 0,
                (_, 0) => total.saturating_sub(units + cell.rest.width()),
                (_, own) => total.saturating_sub(units + own),
            };
            let after = total.saturating_sub(before + cell.digits.width() + cell.rest.width());
            line.push_str(&format!(
                "{:before$}{}{}{:after$}  ",
                "", cell.digits, cell.rest, ""
            ));
        }
    }
    lines
        .into_iter()
        .map(|line| line.trim_end().to_owned())
        .collect()
}

/// Writes a paragraph: its first line after `lead`, and the rest lined up under it.
pub fn paragraph(out: &mut String, lead: &str, text: &str) {
    let mut width = lead.width();
    out.push_str(lead);
    for (index, word) in safe(&text.replace('\n', " "))
        .split(' ')
        .filter(|word| !word.is_empty())
        .enumerate()
    {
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

/// Bold, if the terminal wants colour.
pub fn strong(text: &str, colour: bool) -> String {
    if colour {
        format!("\x1b[1m{}\x1b[0m", safe(text))
    } else {
        safe(text)
    }
}
