//! Gives a merged cell's text to each row and column that it covers.

use super::too_large;
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{Cover, RawRow, RawTable};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::limits;
use crate::language::source::words::quoted;

pub fn fill(table: &mut RawTable, notes: &mut Vec<ImportNote>) -> Result<(), Diagnostic> {
    let (mut grouped, mut copied) = (GroupedNotes::default(), 0);
    let width = table.header.cells.len();
    let mut rows: Vec<RawRow> = Vec::with_capacity(table.rows.len());
    for mut row in std::mem::take(&mut table.rows) {
        if row.runs_across(width) {
            let outcome = "runs across the whole table, so it is kept as a comment";
            grouped.add(row.span, || quoted(&row.text()), outcome);
            table.remarks.push((row.span, row.text()));
            continue;
        }
        row.cells
            .resize(row.cells.len().max(row.covers.len()), String::new());
        for column in 0..row.covers.len() {
            let text = match (row.cover(column), rows.last()) {
                _ if !row.cell(column).is_empty() => continue,
                (Some(Cover::Left), _) => row.cell(column.wrapping_sub(1)),
                (Some(Cover::Above), Some(above)) => above.cell(column),
                _ => continue,
            };
            copied += text.len();
            if copied > limits::FILE_BYTES {
                return Err(too_large(
                    "has merged cells that come to more than 16 MB",
                    row.span,
                ));
            }
            if !text.is_empty() {
                let outcome = "is repeated in each row and column that it covers";
                grouped.add(
                    row.span,
                    || format!("the merged cell {}", quoted(text)),
                    outcome,
                );
            }
            row.cells[column] = text.to_owned();
        }
        rows.push(row);
    }
    table.rows = rows;
    grouped.move_to(notes);
    Ok(())
}
