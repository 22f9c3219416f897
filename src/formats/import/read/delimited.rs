//! Reads CSV, and the tab-separated text that a spreadsheet or a web page gives when it is copied.

use super::size::{self, MOST_COLUMNS};
use super::{Contents, split};
use crate::formats::csv::{CsvCell, Dialect, declared_delimiter, read_rows, regularity, unguarded};
use crate::formats::import::raw::RawRow;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::Span;
use crate::language::syntax::layout;

pub fn read(text: &str, whole: Span, is_csv: bool) -> Outcome<Contents> {
    let first = text.split_inclusive('\n').next().unwrap_or("");
    let declared = declared_delimiter(first);
    // Tabs in a copied page may be far outnumbered by the commas of its prose.
    let is_pasted =
        !is_csv && declared.is_none() && text.lines().any(|line| line.trim().contains('\t'));
    let delimiter = if is_pasted {
        b'\t'
    } else {
        Dialect::of(text).delimiter
    };
    let start = declared.map_or(0, |_| first.len());
    let (text, whole) = (&text[start..], whole.within(start..text.len()));
    let (mut rows, mut faults) = quoted_rows(text, whole, delimiter);
    // A web page does not quote its cells, so its quotation marks are its own.
    if delimiter == b'\t' && !std::mem::take(&mut faults).is_empty() {
        rows = layout::lines(text)
            .map(|(at, line)| row(whole.within(at..at + line.len()), line.split('\t')))
            .collect();
    }
    // Text copied from a chat or a wiki often comes inside a fence.
    rows.retain(|row| !(row.width() == 1 && row.cell(0).starts_with("```")));
    let wide = rows.iter().find(|row| row.width() > MOST_COLUMNS);
    if let Some(wide) = wide.filter(|_| is_csv || is_pasted) {
        return Err(size::too_wide(wide.span).into());
    }
    rows.iter_mut()
        .for_each(|row| row.cells.truncate(row.width().max(MOST_COLUMNS)));
    let mut contents = Contents {
        has_semicolons: delimiter == b';',
        ..Contents::default()
    };
    if is_csv || is_pasted || is_regular(&rows) {
        contents.tables = split::tables(rows, !is_pasted, &mut contents.notes);
        contents.blame(faults);
    }
    Ok(contents)
}

/// Tells whether most rows are equally wide, which sets a table apart from prose with commas.
fn is_regular(rows: &[RawRow]) -> bool {
    let filled = rows.iter().filter(|row| row.width() > 0);
    let widths = filled.map(|row| row.cells.len());
    let alike = regularity(widths.clone());
    alike > 1 && alike * 2 >= widths.count()
}

fn row<'c>(span: Span, cells: impl Iterator<Item = &'c str>) -> RawRow {
    RawRow::new(span, cells.map(|cell| unguarded(cell.trim()).to_owned()))
}

/// Reads every row, with an empty one for each run of blank lines, and finds those that are misquoted.
fn quoted_rows(text: &str, whole: Span, delimiter: u8) -> (Vec<RawRow>, Vec<Diagnostic>) {
    let (mut rows, mut faults, mut next_line) = (Vec::new(), Vec::new(), 0);
    for cells in read_rows(text, delimiter) {
        let (start, end) = (cells[0].at.start, cells[cells.len() - 1].at.end);
        let length = text[start..end].find('\n').unwrap_or(end - start);
        let span = whole.within(start..start + length);
        if cells.iter().any(|cell| has_stray_quote(cell, text)) {
            let cause = "a cell in this row opens with a quotation mark, but does not end with one";
            let help = "Put quotes around the whole cell, and double those inside it, \
                as in \"\"\"Big\"\" gun\".";
            faults.push(error!(TableShape, "{cause}").at(span).help(help));
        }
        if start > next_line {
            rows.push(RawRow::default());
        }
        rows.push(row(span, cells.iter().map(|cell| cell.text.as_str())));
        next_line = end + 1;
    }
    (rows, faults)
}

/// The CSV reader forgives a stray quotation mark by dropping it, or by running rows together.
fn has_stray_quote(cell: &CsvCell, text: &str) -> bool {
    let written = &text[cell.at.clone()];
    written.starts_with('"') && written != format!("\"{}\"", cell.text.replace('"', "\"\""))
}
