//! Turns a table as it is laid out on a page into tables with one row of headings.

mod halves;
mod headings;
mod merged;
mod stacked;
mod totals;
mod trim;

pub use headings::is_over_headings;

use super::notes::ImportNote;
use super::raw::RawTable;
use super::units::Units;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;

/// The limit for one table, which counts blank cells too.
const MOST_CELLS: usize = 1_000_000;

/// Finds the tables in what was read as one. Any that can't be given a shape has a `fault`.
pub fn tables(mut raw: RawTable, units: &Units, notes: &mut Vec<ImportNote>) -> Vec<RawTable> {
    if raw.fault.is_some() {
        return vec![raw];
    }
    raw.rows.retain(|row| row.width() > 0);
    let mut tables = if raw.is_plain {
        vec![raw]
    } else {
        stacked::split(raw, notes)
    };
    for table in &mut tables {
        table.fault = shape(table, units, notes).err();
    }
    tables
}

fn shape(
    table: &mut RawTable,
    units: &Units,
    notes: &mut Vec<ImportNote>,
) -> Result<(), Diagnostic> {
    if !table.is_plain {
        headings::find(table, units, notes);
    }
    check_size(table.rows.len(), table)?;
    merged::fill(table, notes)?;
    trim::rows(table, notes)?;
    halves::unfold(table, notes);
    trim::columns(table);
    totals::unlist(table, notes)
}

pub fn check_size(rows: usize, table: &RawTable) -> Result<(), Diagnostic> {
    if rows.saturating_mul(table.header.cells.len()) > MOST_CELLS {
        return Err(too_large(
            "has more than a million cells",
            table.header.span,
        ));
    }
    Ok(())
}

fn too_large(cause: &str, span: Span) -> Diagnostic {
    let problem = error!(Limit, "this table {cause}");
    problem.at(span).help("Split it into several.")
}
