//! Takes out the rows and columns that hold no data.

use crate::formats::import::cell::{is_dashes, starts_as_number};
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{RawRow, RawTable};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::{fold, names_totals, quoted};
use crate::language::syntax::is_ruled;
use std::iter::zip;

/// It also refuses a row that has more cells than there are headings.
pub fn rows(table: &mut RawTable, notes: &mut Vec<ImportNote>) -> Result<(), Diagnostic> {
    let (header, last) = (&table.header, table.rows.last().map(|row| row.span));
    let mut left_out = GroupedNotes::default();
    table.rows.retain(|row| {
        let is_footer = Some(row.span) == last && !table.is_plain && abbreviates(row, header);
        let reason = if is_footer || row.repeats(header) {
            "repeats the headings, so it is left out"
        } else if row.filled().all(|cell| is_dashes(cell) || is_ruled(cell)) {
            "holds only dashes, so it is left out"
        } else {
            return true;
        };
        left_out.add(
            row.span,
            || format!("the row {}", quoted(&row.text())),
            reason,
        );
        false
    });
    left_out.move_to(notes);
    if let Some(long) = table
        .rows
        .iter()
        .find(|row| row.width() > header.cells.len())
    {
        return Err(too_long(long, header));
    }
    let Some(last) = table.rows.last() else {
        let problem = error!(TableShape, "there are no rows under the headings");
        let help = "The first row is taken as the headings, so give the table one.";
        return Err(problem.at(header.span).help(help));
    };
    if names_totals(last.cell(0)) {
        let note = format!("{} is kept as a row like any other", quoted(last.cell(0)));
        notes.push((last.span, note));
    }
    Ok(())
}

pub fn columns(table: &mut RawTable) {
    let mut is_used = vec![false; table.header.cells.len()];
    for row in table.rows.iter().chain([&table.header]) {
        for (is_used, cell) in zip(&mut is_used, &row.cells) {
            *is_used |= !cell.is_empty();
        }
    }
    for row in table.rows.iter_mut().chain([&mut table.header]) {
        let mut is_used = is_used.iter();
        row.cells.retain(|_| is_used.next() == Some(&true));
    }
}

/// A footer is often the header cut short: `Roll | Mass` under `Roll (1d100) | Mass (kg)`.
fn abbreviates(row: &RawRow, header: &RawRow) -> bool {
    let is_alike = |&(cell, heading): &(&String, &String)| {
        let (cell, heading) = (fold(cell) + " ", fold(heading) + " ");
        !starts_as_number(&cell)
            && cell.len() > 1
            && heading.len() > 1
            && (cell.starts_with(&heading) || heading.starts_with(&cell))
    };
    let alike = zip(&row.cells, &header.cells).filter(is_alike).count();
    alike >= 2 && alike * 2 > row.filled().count()
}

fn too_long(row: &RawRow, header: &RawRow) -> Diagnostic {
    let (cells, headings) = (row.width(), header.cells.len());
    let help = "Give every column a heading. In CSV, put quotes around a cell that holds a comma, \
        as in \"8,000\". In Markdown, write \\| for a bar.";
    let problem = error!(
        TableShape,
        "this row has {cells} cells, but the headings have {headings}"
    );
    problem
        .at(row.span)
        .label(header.span, "the headings")
        .help(help)
}
