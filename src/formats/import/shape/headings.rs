//! Finds a table's headings, and joins those that take several rows.

use crate::formats::import::cell::{CellKind, is_plain_number};
use crate::formats::import::heading::is_unit_alone;
use crate::formats::import::notes::ImportNote;
use crate::formats::import::raw::{Cover, RawRow, RawTable};
use crate::formats::import::units::Units;
use crate::language::source::words::fold;
use itertools::Itertools;

const MOST_ROWS: usize = 4;

pub fn find(table: &mut RawTable, units: &Units, notes: &mut Vec<ImportNote>) {
    for _ in 1..MOST_ROWS {
        let header = &table.header;
        let Some(next) = table.rows.first() else {
            return;
        };
        if header.width() == 0 {
            // Some editors leave the headings blank, and put them in the first row.
            table.header = table.rows.remove(0);
        } else if header.runs_across(next.width()) {
            let title = std::mem::replace(&mut table.header, table.rows.remove(0)).text();
            table.description.extend(table.title.replace(title));
        } else if is_over_headings(header, &table.rows) || is_row_of_units(&table.rows, units) {
            let lower = table.rows.remove(0);
            notes.push(lower.note("the row ", "is joined to the headings above it"));
            table.header = joined(&table.header, &lower, units);
        } else {
            break;
        }
    }
    let header = &mut table.header;
    for column in 1..header.covers.len().min(header.cells.len()) {
        if header.cover(column) == Some(Cover::Left) {
            header.cells[column] = header.cells[column - 1].clone();
        }
    }
    if !header.is_heading && is_plain_number(header.cell(0)) {
        let blanks = vec![String::new(); header.cells.len()];
        let first = std::mem::replace(header, RawRow::new(header.span, blanks));
        let note = "this table has no headings, so its columns are numbered";
        notes.push((first.span, note.to_owned()));
        table.rows.insert(0, first);
    }
}

fn is_row_of_units(rows: &[RawRow], units: &Units) -> bool {
    matches!(rows, [first, _, ..] if first.cell(0).is_empty()
        && first.filled().all(|cell| is_unit_alone(cell, units)))
}

/// Tells whether `upper` and the first of the rows below it are two rows of headings.
pub fn is_over_headings(upper: &RawRow, below: &[RawRow]) -> bool {
    let [lower, body @ ..] = below else {
        return false;
    };
    if upper.is_heading && lower.is_heading {
        return body.iter().any(|row| !row.is_heading);
    }
    let Some(first) = body.first().filter(|_| !upper.has(CellKind::Number)) else {
        return false;
    };
    let width = lower.width().max(upper.width());
    let groups = (1..width)
        .filter(|&at| !upper.cell(at).is_empty())
        .collect_vec();
    // The first column has one heading, in either row. A title would stand over that heading.
    let has_one_corner = upper.cell(0).is_empty() != lower.cell(0).is_empty()
        || !upper.cell(0).is_empty() && upper.cell(0) == lower.cell(0);
    if is_over_keys(upper, lower) {
        return has_one_corner;
    }
    if lower.has_figures() || groups.is_empty() {
        return false;
    }
    if lower.covers.contains(&Some(Cover::Above)) {
        return true;
    }
    let is_shared = |&at: &usize| {
        let is_spread = upper.cell(at).is_empty() || upper.cell(at) == upper.cell(at - 1);
        at > groups[0] && is_spread && !lower.cell(at).is_empty()
    };
    let mut shared = (1..width).filter(is_shared);
    let is_merged = shared
        .clone()
        .any(|at| upper.cover(at) == Some(Cover::Left));
    let is_title = groups == [1] && upper.cell(0).is_empty();
    if is_merged {
        return has_one_corner || groups.len() > 1;
    }
    has_one_corner && !is_title && shared.any(|at| CellKind::of(first.cell(at)).is_figure())
}

/// Tells whether `upper` names the numbers that head the columns of a grid.
fn is_over_keys(upper: &RawRow, lower: &RawRow) -> bool {
    let is_number = |cell: &String| CellKind::of(cell) == CellKind::Number;
    let keys = lower.cells.get(1..lower.width()).unwrap_or_default();
    upper.width() == 2 && keys.len() > 1 && keys.iter().all(is_number)
}

fn joined(upper: &RawRow, lower: &RawRow, units: &Units) -> RawRow {
    let mut header = RawRow {
        span: upper.span,
        is_heading: upper.is_heading,
        ..RawRow::default()
    };
    if is_over_keys(upper, lower) {
        let down = [upper.cell(0), lower.cell(0), "Row"]
            .into_iter()
            .find(|it| !it.is_empty());
        header.cells = lower.cells.clone();
        header.cells[0] = format!("{} \\ {}", down.unwrap_or_default(), upper.cell(1));
        return header;
    }
    let (width, mut group, mut own) = (upper.cells.len().max(lower.cells.len()), "", "");
    let stride = stride(upper, lower);
    for column in 0..width {
        if lower.cover(column) != Some(Cover::Left) {
            own = lower.cell(column);
        }
        // Without merged cells, a heading stands over the blanks to its right.
        let is_spread = upper.cover(column) == Some(Cover::Left)
            || upper.covers.is_empty() && column > 1 && !own.is_empty();
        let written = upper.cell(column.div_ceil(stride));
        if !written.is_empty() || !is_spread {
            group = written;
        }
        let bare = own.trim_matches(['(', ')', '[', ']']);
        header.cells.push(match (group, own) {
            ("", only) | (only, "") => only.to_owned(),
            _ if fold(group) == fold(own) => own.to_owned(),
            _ if fold(group).ends_with(&format!("({})", fold(bare))) => group.to_owned(),
            _ if is_unit_alone(own, units) && !group.ends_with(')') => format!("{group} ({bare})"),
            // The unit of `Speed (mph)` holds for `Road` and `Mud` under it.
            _ if let Some((words, unit)) =
                group.rsplit_once(" (").filter(|_| !own.ends_with(')')) =>
            {
                format!("{words} {own} ({unit}")
            }
            _ => format!("{group} {own}"),
        });
    }
    header
}

/// A browser copies a merged heading as one cell, so each may stand over several columns.
fn stride(upper: &RawRow, lower: &RawRow) -> usize {
    let (groups, columns) = (
        upper.cells.len().saturating_sub(1),
        lower.width().saturating_sub(1),
    );
    let is_packed = groups > 1 && upper.cells[1..].iter().all(|cell| !cell.is_empty());
    if is_packed && columns > groups && columns % groups == 0 {
        columns / groups
    } else {
        1
    }
}
