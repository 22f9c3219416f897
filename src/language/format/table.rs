//! Lines up a table's bars. The text of a cell is never changed.

use super::output::{FormattedText, WIDEST};
use super::spacing;
use crate::language::syntax::outline::{self, OutlineRow};
use std::borrow::Cow;
use unicode_width::UnicodeWidthStr;

pub fn write(output: &mut FormattedText, rows: &[OutlineRow], indent: usize) {
    let text = output.text;
    let mut cells: Vec<Vec<Cow<str>>> = rows
        .iter()
        .map(|row| {
            row.cells
                .iter()
                .map(|cell| text[cell.clone()].into())
                .collect()
        })
        .collect();
    let Some(headings) = cells.first_mut() else {
        return;
    };
    // Only a grid's first cell is a heading, and the rest of that row are keys.
    let count = if headings.first().is_some_and(|first| first.contains('\\')) {
        1
    } else {
        headings.len()
    };
    for heading in &mut headings[..count] {
        if let Some(formatted) = format_heading(heading) {
            *heading = formatted.into();
        }
    }
    let mut widths = vec![1; headings.len()];
    for (_, cells) in rows.iter().zip(&cells).filter(|(row, _)| !row.is_ruled) {
        for (widest, width) in widths
            .iter_mut()
            .zip(cells.iter().map(|cell| cell.width()))
            .filter(|(_, width)| *width <= WIDEST)
        {
            *widest = width.max(*widest);
        }
    }
    // As in Markdown, `--:` in the first ruled line sets its column to the right.
    let marks = rows
        .iter()
        .zip(&cells)
        .find(|(row, _)| row.is_ruled)
        .map_or(&[][..], |(_, cells)| cells);
    let is_right = |column: usize| {
        marks
            .get(column)
            .is_some_and(|mark| mark.ends_with(':') && !mark.starts_with(':'))
    };
    for (row, cells) in rows.iter().zip(&cells) {
        let mut line = String::from("|");
        for (column, &width) in widths.iter().enumerate() {
            let cell = cells.get(column).map_or("", |cell| cell);
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line += &match (row.is_ruled, is_right(column)) {
                (true, _) => ruled(cell, width),
                (false, true) => format!(" {padding}{cell} |"),
                (false, false) => format!(" {cell}{padding} |"),
            };
        }
        output.start_line(row.range.start, indent, false);
        output.replace(row.range.end, &line, false);
    }
}

fn ruled(cell: &str, width: usize) -> String {
    let end = |is_marked| if is_marked { ':' } else { '-' };
    format!(
        "{}{}{}|",
        end(cell.starts_with(':')),
        "-".repeat(width),
        end(cell.ends_with(':'))
    )
}

/// Normalises a heading's spaces. One with a hash is left alone, since that would be taken for a comment.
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
