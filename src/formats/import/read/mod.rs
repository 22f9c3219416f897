//! Finds the tables in a file.

mod beside;
mod delimited;
mod foundry;
mod html;
mod html_text;
mod inline;
mod json;
mod markdown;
mod pointers;
mod size;
mod split;
mod workbook;

use super::notes::ImportNote;
use super::raw::{RawRow, RawTable};
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::source::paths::{has_extension, stem};
use crate::language::source::words::printable;
use crate::language::source::{FileId, Source, Sources, Span};
use crate::language::syntax::layout;
use itertools::chain;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::Path;

pub use pointers::by_title;
pub use workbook::{is_workbook, workbook};

/// The tables of a file, and the notes made while reading them.
#[derive(Default)]
pub struct Contents {
    pub tables: Vec<RawTable>,
    pub notes: Vec<ImportNote>,
    /// The mistakes that belong to no table.
    pub problems: Vec<Diagnostic>,
    /// Where semicolons separate the cells, a comma may well be a decimal mark.
    pub has_semicolons: bool,
}

impl Contents {
    /// Stops each table that has one of these mistakes in a row, so that the others can go on.
    fn blame(&mut self, faults: Vec<Diagnostic>) {
        let placed = faults.into_iter().rev().map(|fault| (fault.span(), fault));
        let mut faults: FxHashMap<Option<Span>, Diagnostic> = placed.collect();
        for table in &mut self.tables {
            for row in chain!([&table.header], &table.rows) {
                if let Some(fault) = faults.remove(&Some(row.span)) {
                    table.fault.get_or_insert(fault);
                }
            }
        }
        self.problems
            .extend(faults.into_values().min_by_key(Diagnostic::span));
    }
}

/// Detects a text's format, from its file's name and what it holds, and reads it.
pub fn text(sources: &mut Sources, file: FileId, path: &Path) -> Outcome<Contents> {
    let text = sources.get(file).text.clone();
    size::check_text(&text, &sources.get(file).name)?;
    let whole = Span::new(file, 0..text.len());
    let is_named = |endings: &[&str]| endings.iter().any(|ending| has_extension(path, ending));
    let unfenced = inside_fence(&text);
    if is_named(&["csv"]) {
        delimited::read(&text, whole, true)
    } else if is_named(&["json"]) || json::is_json(&text[unfenced.clone()]) {
        json::read(&text[unfenced.clone()], whole.within(unfenced), sources)
    } else if is_named(&["html", "htm"]) || html::is_html(&text) && !is_named(&["md"]) {
        html::read(&text, whole)
    } else if markdown::has_table(&text) {
        markdown::read(&text, whole, &stem(path))
    } else {
        delimited::read(&text, whole, false)
    }
}

/// Text that is copied from a chat often comes between two lines of backticks.
fn inside_fence(text: &str) -> Range<usize> {
    let closed = text
        .trim_end()
        .strip_suffix("```")
        .filter(|it| it.starts_with("```"));
    let inner = closed.and_then(|closed| Some(closed.find('\n')?..closed.len()));
    inner.unwrap_or(0..text.len())
}

/// Makes rows for a file that has no lines. Messages point into a generated listing of the rows.
fn listed(rows: Vec<Vec<String>>, name: &str, sources: &mut Sources) -> Vec<RawRow> {
    let mut text = String::new();
    for cells in &rows {
        text.extend([&*printable(&cells.join(" | ")), "\n"]);
    }
    let file = sources.add(Source::new(name, None, &text));
    layout::lines(&text)
        .zip(rows)
        .map(|((at, line), cells)| RawRow::new(Span::new(file, at..at + line.len()), cells))
        .collect()
}
