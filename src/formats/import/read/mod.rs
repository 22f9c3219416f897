//! Finds the tables in a file.

mod delimited;
mod foundry;
mod markdown;
mod markup;
mod split;
mod workbook;

use super::raw::{ImportNote, RawRow, RawTable};
use crate::language::diagnostic::Outcome;
use crate::language::source::words::printable;
use crate::language::source::{FileId, Source, Sources, Span};

pub use workbook::{is_workbook, workbook};

/// The tables of a file, and the notes made while reading them.
#[derive(Default)]
pub struct Contents {
    pub tables: Vec<RawTable>,
    pub notes: Vec<ImportNote>,
    /// Where semicolons separate the cells, a comma may well be a decimal mark.
    pub has_semicolons: bool,
}

/// Detects a text's format and reads it. `is_csv` says that the file's name ends in `.csv`.
pub fn text(sources: &mut Sources, file: FileId, is_csv: bool) -> Outcome<Contents> {
    let text = sources.get(file).text.clone();
    let whole = Span::new(file, 0..text.len());
    if !is_csv && foundry::is_json(&text) {
        foundry::read(&text, whole, sources)
    } else if !is_csv && markdown::has_table(&text) {
        Ok(markdown::read(&text, whole))
    } else {
        delimited::read(&text, whole, is_csv)
    }
}

/// Makes rows for a file that has no lines. Messages point into a generated listing, which has a line for each row.
fn listed(rows: Vec<Vec<String>>, name: &str, sources: &mut Sources) -> Vec<RawRow> {
    let lines: Vec<String> = rows
        .iter()
        .map(|cells| printable(&cells.join(" | ")).into_owned())
        .collect();
    let text = lines.join("\n");
    let file = sources.add(Source::new(name, None, &text));
    let spans = crate::language::syntax::layout::lines(&text)
        .map(|(at, line)| Span::new(file, at..at + line.len()));
    spans
        .zip(rows)
        .map(|(span, cells)| RawRow::new(span, cells))
        .collect()
}
