//! Finds the tables in a file.

mod delimited;
mod foundry;
mod markdown;
mod markup;
mod split;
mod workbook;

use super::found::{ImportNote, RawRow, RawTable};
use crate::language::diagnostic::Outcome;
use crate::language::source::words::printable;
use crate::language::source::{FileId, Source, Sources, Span};

pub use workbook::{is_workbook, workbook};

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    pub tables: Vec<RawTable>,
    pub notes: Vec<ImportNote>,
    /// Semicolons part the cells, so a comma may well be a decimal mark.
    pub has_semicolons: bool,
}

/// Reads a text in whichever format it is. `is_csv` says that its name claims as much.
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

/// Rows for a file that has no lines of its own. Messages point into a listing of them, a row to a line.
fn listed(rows: Vec<Vec<String>>, name: &str, sources: &mut Sources) -> Vec<RawRow> {
    let lines: Vec<String> = rows.iter().map(|cells| printable(&cells.join(" | ")).into_owned()).collect();
    let text = lines.join("\n");
    let file = sources.add(Source::new(name, None, &text));
    let spans = crate::language::syntax::layout::lines(&text).map(|(at, line)| Span::new(file, at..at + line.len()));
    spans.zip(rows).map(|(span, cells)| RawRow::new(span, cells)).collect()
}
