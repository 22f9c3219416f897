//! Reads every table of a Markdown file, each under its heading.

use super::Contents;
use super::markup::from_markdown;
use crate::formats::import::raw::{ImportNote, RawRow, RawTable};
use crate::language::source::Span;
use crate::language::syntax::{is_ruled, layout};

pub fn has_table(text: &str) -> bool {
    let lines: Vec<&str> = text.lines().map(unquoted).collect();
    (0..lines.len()).any(|index| starts_table(&lines[index..]))
}

/// A table has a ruled line under its headings, or else a bar at both ends of each row.
fn starts_table(lines: &[&str]) -> bool {
    let is_barred = |line: &str| line.len() > 2 && line.starts_with('|') && line.ends_with('|');
    let [header, next, ..] = lines else {
        return false;
    };
    header.contains('|') && (is_rule(next) || is_barred(header) && is_barred(next))
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && cells(line).iter().all(|cell| is_ruled(cell.trim()))
}

/// Strips a line's indentation and the marks of a block quotation.
fn unquoted(line: &str) -> &str {
    let line = line.trim();
    let inner = line.trim_start_matches(['>', ' ']);
    if inner.is_empty() || inner.starts_with(['|', '#', '*']) {
        inner
    } else {
        line
    }
}

pub fn read(text: &str, whole: Span) -> Contents {
    let (spans, lines): (Vec<Span>, Vec<&str>) = layout::lines(text)
        .map(|(at, line)| (whole.within(at..at + line.len()), unquoted(line)))
        .unzip();
    let mut contents = Contents::default();
    let mut next = RawTable::default();
    let (mut is_open, mut follows_gap) = (false, false);
    for (index, (&span, &line)) in spans.iter().zip(&lines).enumerate() {
        let notes = &mut contents.notes;
        // After a blank line, rows with no headings of their own go on with the table above.
        let continues_table = is_open
            && line.contains('|')
            && (!follows_gap
                || line.starts_with('|')
                    && !lines.get(index + 1).is_some_and(|next| is_rule(next)));
        match contents.tables.last_mut().filter(|_| continues_table) {
            _ if line.is_empty() => {}
            Some(table) if table.rows.is_empty() && is_rule(line) => {}
            Some(table) => table.rows.push(row(line, span, notes)),
            None if starts_table(&lines[index..]) => {
                next.header = row(line, span, notes);
                let title = next.title.clone();
                contents.tables.push(std::mem::take(&mut next));
                next.title = title;
                is_open = true;
            }
            None => {
                is_open = false;
                read_prose(line, lines.get(index + 1).unwrap_or(&""), &mut next);
            }
        }
        follows_gap = line.is_empty();
    }
    contents.tables.iter_mut().for_each(raise_headings);
    contents
}

/// Some editors leave the headings blank, and put them in the first row.
fn raise_headings(table: &mut RawTable) {
    if table.header.width() == 0 && !table.rows.is_empty() {
        table.header = table.rows.remove(0);
    }
}

/// Gathers what a line outside any table says of the next one.
fn read_prose(line: &str, below: &str, next: &mut RawTable) {
    let is_underline = |line: &str| {
        line.len() >= 3 && (line.bytes().all(|b| b == b'=') || line.bytes().all(|b| b == b'-'))
    };
    let heading = Some(line.trim_start_matches('#'))
        .filter(|words| words.len() < line.len() && words.starts_with(' '));
    let is_bold =
        line.len() > 4 && line.starts_with("**") && line[2..].find("**") == Some(line.len() - 4);
    if let Some(clause) = line
        .strip_prefix("<!--")
        .and_then(|comment| comment.strip_suffix("-->"))
        .map(str::trim)
    {
        next.interpolate |= clause == "interpolate";
        if let Some(keys) = clause.strip_prefix("by ") {
            next.by
                .extend(keys.split(',').map(|key| key.trim().to_owned()));
        }
    } else if heading.is_some() || is_bold || is_underline(below) {
        next.title = Some(from_markdown(heading.unwrap_or(line).trim_end_matches('#').trim()).0);
        next.description.clear();
    } else if !is_underline(line) && !line.starts_with("```") {
        // Only the last few lines are likely to be about the table.
        next.description
            .drain(..next.description.len().saturating_sub(2));
        next.description.push(from_markdown(line).0);
    }
}

fn row(line: &str, span: Span, notes: &mut Vec<ImportNote>) -> RawRow {
    let (cells, links): (Vec<String>, Vec<bool>) = cells(line)
        .into_iter()
        .map(|cell| from_markdown(cell.trim()))
        .unzip();
    if links.contains(&true) {
        let note = "a link's words are kept, but not its address";
        notes.push((span, note.to_owned()));
    }
    RawRow::new(span, cells)
}

fn cells(line: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let is_bar = |c| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && c == '\\';
        !was_escaped && c == '|'
    };
    let inside = line.strip_prefix('|').unwrap_or(line);
    let mut cells: Vec<&str> = inside.split(is_bar).collect();
    cells.pop_if(|last| last.is_empty());
    cells
}
