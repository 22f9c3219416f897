//! Reads CSV, and the tab-separated text that a spreadsheet or a web page gives when it is copied.

use super::{Contents, split};
use crate::formats::dialect::{Dialect, declared_delimiter};
use crate::formats::import::found::RawRow;
use crate::formats::spreadsheet::unguarded;
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::source::Span;
use crate::language::syntax::layout;

const MOST_COLUMNS: usize = 1_000;

pub fn read(text: &str, whole: Span, is_csv: bool) -> Outcome<Contents> {
    let first = text.split_inclusive('\n').next().unwrap_or("");
    let declared = declared_delimiter(first);
    // Tabs in a copied page may be far outnumbered by the commas of its prose.
    let is_pasted = !is_csv && declared.is_none() && text.lines().any(|line| line.trim().contains('\t'));
    let delimiter = if is_pasted { b'\t' } else { Dialect::of(text).delimiter };
    let start = declared.map_or(0, |_| first.len());
    let (text, whole) = (&text[start..], whole.within(start..text.len()));
    let mut rows = match quoted_rows(text, whole, delimiter) {
        Ok(rows) => rows,
        // A web page does not quote its cells, so its quotation marks are its own.
        Err(_) if delimiter == b'\t' => {
            layout::lines(text).map(|(at, line)| row(whole.within(at..at + line.len()), line.split('\t'))).collect()
        }
        Err(_) if !is_csv => Vec::new(),
        Err(problem) => return Err(problem.into()),
    };
    // Text copied from a chat or a wiki often comes inside a fence.
    rows.retain(|row| !(row.width() == 1 && row.cell(0).starts_with("```")));
    if let Some(wide) = rows.iter().find(|row| row.width() > MOST_COLUMNS).filter(|_| is_csv || is_pasted) {
        return Err(Diagnostic::error(Code::Limit, "this row has more than 1,000 cells")
            .at(wide.span, "")
            .help("Turn the table on its side, or split it.")
            .into());
    }
    rows.iter_mut().for_each(|row| row.cells.truncate(row.width().max(MOST_COLUMNS)));
    let mut contents = Contents { has_semicolons: delimiter == b';', ..Contents::default() };
    if is_csv || is_pasted || is_regular(&rows) {
        contents.tables = split::tables(rows, !is_pasted, &mut contents.notes);
    }
    Ok(contents)
}

/// Tells whether most rows have the same number of cells, which sets a table apart from prose with commas.
fn is_regular(rows: &[RawRow]) -> bool {
    let mut counts: Vec<usize> = rows.iter().filter(|row| row.width() > 0).map(|row| row.cells.len()).collect();
    counts.sort_unstable();
    counts.chunk_by(|a, b| a == b).any(|alike| alike[0] > 1 && alike.len() > 1 && alike.len() * 2 >= counts.len())
}

fn row<'c>(span: Span, cells: impl Iterator<Item = &'c str>) -> RawRow {
    RawRow::new(span, cells.map(|cell| unguarded(cell.trim()).to_owned()))
}

/// Every row, with an empty one for any blank lines.
fn quoted_rows(text: &str, whole: Span, delimiter: u8) -> Result<Vec<RawRow>, Diagnostic> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut record, mut start) = (Vec::new(), csv::StringRecord::new(), 0);
    loop {
        let is_read = reader.read_record(&mut record);
        let written = text.get(start..reader.position().byte() as usize).unwrap_or("");
        let line = written.trim_start_matches('\n');
        let at = start + written.len() - line.len();
        let span = whole.within(at..at + line.find('\n').unwrap_or(line.len()));
        match is_read {
            Ok(false) => return Ok(rows),
            Ok(true) if is_faithful(line, &record) => {
                rows.extend((at > start).then(RawRow::default));
                rows.push(row(span, record.iter()));
                start += written.len();
            }
            _ => {
                let problem = Diagnostic::error(
                    Code::TableShape,
                    "a cell in this row opens with a quotation mark, but does not end with one",
                );
                return Err(problem
                    .at(span, "")
                    .help(r#"Put quotes around the whole cell, and double those inside it, as in """Big"" gun"."#));
            }
        }
    }
}

/// The CSV reader forgives a stray quotation mark by dropping it, or by running rows together.
fn is_faithful(mut line: &str, record: &csv::StringRecord) -> bool {
    record.iter().all(|cell| {
        let rest = if line.starts_with('"') {
            line.strip_prefix(&format!("\"{}\"", cell.replace('"', "\"\"")))
        } else {
            line.strip_prefix(cell)
        };
        line = rest.and_then(|rest| rest.get(1..)).unwrap_or("");
        rest.is_some()
    })
}
