//! Writes the text of a `table` declaration, and keeps track of which row each line comes from.

use super::column::ImportedColumn;
use super::die::Die;
use super::notes::ImportNote;
use super::raw::RawTable;
use crate::language::format::{column_widths, padded_row};
use crate::language::source::Span;
use crate::language::source::words::printable;
use indexmap::IndexSet;
use itertools::Itertools;
use std::borrow::Cow;

/// A `table` declaration, laid out as the formatter would.
#[derive(Default)]
pub struct TableDeclaration {
    pub text: String,
    /// The offset of each line in `text`, and the row that it comes from.
    pub lines: Vec<(usize, Span)>,
    pub new_units: IndexSet<String>,
    pub notes: Vec<ImportNote>,
    /// The notes that hold for every table with those units, and so are given only once.
    pub unit_notes: Vec<ImportNote>,
    pub is_text_grid: bool,
    /// This is set if a roll could be sent to the table.
    pub roll: Option<RollColumns>,
}

#[derive(Clone)]
pub struct RollColumns {
    /// A list with no die column has none, and its rows are equally likely.
    pub die: Option<(usize, Die)>,
    /// The column that names the results.
    pub name: Option<usize>,
}

impl TableDeclaration {
    pub fn line(&mut self, from: Span, line: &str) {
        self.lines.push((self.text.len(), from));
        self.text += printable(line).trim_end();
        self.text.push('\n');
    }

    /// Takes over what a column declares and notes. `row` finds the row of a cell's index.
    pub fn add_column(
        &mut self,
        column: &ImportedColumn,
        name: &str,
        header: Span,
        row: impl Fn(usize) -> Span,
    ) {
        self.new_units.extend(column.new_units.iter().cloned());
        self.unit_notes
            .extend(column.unit_notes.iter().map(|note| (header, note.clone())));
        for (index, note) in &column.notes {
            self.notes.push((row(*index), format!("in {name}, {note}")));
        }
        if let Some(&first) = column.marked.first() {
            let note = format!(
                "in {name}, the footnotes' marks are kept in a comment, and what they say is yours to add"
            );
            self.notes.push((row(first), note));
        }
        if let Some(whole) = &column.share_of {
            self.line(header, &format!("# {name} is a share of {whole}."));
        }
    }

    /// Writes the doc and the `table` line, which ends in `clause`.
    pub fn head(&mut self, raw: &RawTable, name: &str, clause: &str) {
        for (at, remark) in raw.remarks.iter().filter(|(at, _)| *at < raw.header.span) {
            self.line(*at, &format!("# {remark}"));
        }
        for line in raw.doc_lines(name) {
            self.line(raw.header.span, &format!("## {line}"));
        }
        let interpolate = if raw.interpolate { " interpolate" } else { "" };
        self.line(
            raw.header.span,
            &format!("table {name}{clause}{interpolate}"),
        );
    }

    /// Writes the headings and the rows, with the table's remarks and `more` where they stood.
    pub fn rows(&mut self, raw: &RawTable, rows: Vec<Vec<&str>>, more: Vec<(Span, String)>) {
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(escaped).collect_vec())
            .collect_vec();
        let widths = column_widths(rows.iter());
        let remarks = raw
            .remarks
            .iter()
            .filter(|(at, _)| *at >= raw.header.span)
            .cloned()
            .chain(more);
        let mut remarks = remarks.sorted_by_key(|(span, _)| *span).peekable();
        let spans = std::iter::once(&raw.header)
            .chain(&raw.rows)
            .map(|row| row.span);
        for (index, (span, cells)) in spans.zip(&rows).enumerate() {
            while let Some((at, remark)) = remarks.next_if(|(at, _)| index > 0 && *at <= span) {
                self.line(at, &format!("  # {remark}"));
            }
            self.line(
                span,
                &format!("  {}", padded_row(cells, &widths, |_| false)),
            );
        }
        for (at, remark) in remarks {
            self.line(at, &format!("  # {remark}"));
        }
    }
}

fn escaped(cell: &str) -> Cow<'_, str> {
    if cell.contains('|') {
        cell.replace('|', "\\|").into()
    } else {
        cell.into()
    }
}

pub fn typed(name: &str, ty: Option<&str>) -> String {
    ty.map_or_else(|| name.to_owned(), |ty| format!("{name}: {ty}"))
}
