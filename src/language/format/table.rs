//! Lines up a table's bars. The text of a cell is never changed.

use super::output::{FormattedText, WIDEST};
use super::spacing;
use crate::language::syntax::outline::{self, OutlineRow};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;
use unicode_width::UnicodeWidthStr;

pub fn write(output: &mut FormattedText, rows: &[OutlineRow], indent: usize) {
    let text = |cell: &Range<usize>| Cow::from(&output.text[cell.clone()]);
    let texts = |row: &OutlineRow| row.cells.iter().map(text).collect();
    let mut cells: Vec<Vec<Cow<str>>> = rows.iter().map(texts).collect();
    let Some(headings) = cells.first_mut() else {
        return;
    };
    // Only a grid's first cell is a heading, and the rest of that row are keys.
    let is_grid = headings.first().is_some_and(|first| first.contains('\\'));
    let count = if is_grid { 1 } else { headings.len() };
    for heading in &mut headings[..count] {
        if let Some(formatted) = format_heading(heading) {
            *heading = formatted.into();
        }
    }
    let unruled = rows.iter().zip(&cells).filter(|(row, _)| !row.is_ruled);
    let widths = column_widths(unruled.map(|(_, cells)| cells));
    // As in Markdown, `--:` in the first ruled line sets its column to the right.
    let marks = rows.iter().position(|row| row.is_ruled);
    let is_right = |column: usize| {
        let mark = marks.and_then(|row| cells[row].get(column));
        mark.is_some_and(|mark| mark.ends_with(':') && !mark.starts_with(':'))
    };
    for (row, cells) in rows.iter().zip(&cells) {
        let line = if row.is_ruled {
            let cell = |column: usize| cells.get(column).map_or("", |cell| cell);
            let ruled = widths
                .iter()
                .enumerate()
                .map(|(at, &width)| ruled(cell(at), width));
            format!("|{}", String::from_iter(ruled))
        } else {
            padded_row(cells, &widths, is_right)
        };
        output.start_line(row.range.start, indent, false);
        output.replace(row.range.end, &line, false);
    }
}

/// Measures the columns. The first row is the headings.
pub fn column_widths<'r>(rows: impl Iterator<Item = &'r Vec<Cow<'r, str>>>) -> Vec<usize> {
    let mut rows = rows.peekable();
    let mut widths = vec![1; rows.peek().map_or(0, |headings| headings.len())];
    for cells in rows {
        for (widest, cell) in widths.iter_mut().zip(cells) {
            if let width @ ..=WIDEST = cell.width() {
                *widest = width.max(*widest);
            }
        }
    }
    widths
}

pub fn padded_row(
    cells: &[Cow<str>],
    widths: &[usize],
    is_right: impl Fn(usize) -> bool,
) -> String {
    static SPACES: LazyLock<String> = LazyLock::new(|| " ".repeat(WIDEST));
    let mut line = String::with_capacity(widths.iter().map(|width| width + 3).sum::<usize>() + 1);
    line.push('|');
    for (column, &width) in widths.iter().enumerate() {
        let cell = cells.get(column).map_or("", |cell| cell);
        let padding = &SPACES[..width.saturating_sub(cell.width())];
        let (first, second) = if is_right(column) {
            (padding, cell)
        } else {
            (cell, padding)
        };
        line.extend([" ", first, second, " |"]);
    }
    line
}

fn ruled(cell: &str, width: usize) -> String {
    let end = |is_marked| if is_marked { ':' } else { '-' };
    let (left, right) = (end(cell.starts_with(':')), end(cell.ends_with(':')));
    format!("{left}{}{right}|", "-".repeat(width))
}

/// Normalises a heading's spaces. One with a hash is left alone, as that would start a comment.
fn format_heading(heading: &str) -> Option<String> {
    let tokens = outline::heading(heading).filter(|_| !heading.contains(['#', '|']))?;
    let mut formatted = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && spacing::before(&tokens, index) {
            formatted.push(' ');
        }
        formatted += &heading[token.range.clone()];
    }
    Some(formatted)
}
