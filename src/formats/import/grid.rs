//! Writes a grid, whose headings are the values of a second key.

use super::cell::{CellKind, is_plain_number};
use super::column::ColumnRole;
use super::declaration::{TableDeclaration, typed};
use super::die::{is_roll_heading, names_dice};
use super::heading::{self, ImportedHeading};
use super::names::{self, UniqueNames};
use super::numbers::{is_number, with_band_words};
use super::raw::RawTable;
use super::reader::ColumnReader;
use super::units::Units;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;
use itertools::{Itertools, chain, iproduct, izip};

/// Finds the two keys of a table that a book prints as a grid, with no `\` in its corner.
pub fn implied_keys<'r>(raw: &'r RawTable, units: &Units) -> Option<(&'r str, &'r str)> {
    let (corner, across) = raw.header.cells.split_first()?;
    if across.len() < 2
        || names_dice(corner)
        || is_roll_heading(corner)
        || !across.iter().all_unique()
    {
        return None;
    }
    let is_key = |cell: &String| {
        is_plain_number(cell)
            || is_number(
                &with_band_words(cell),
                &ImportedHeading::default(),
                true,
                units,
            ) && !names_dice(cell)
    };
    let is_code = |cell: &String| is_key(cell) || (1..=2).contains(&cell.chars().count());
    if let Some((down, along)) = corner.split_once('/')
        && (across.iter().all(is_key) || across.len() > 2 && across.iter().all(is_code))
    {
        return Some((down.trim(), along.trim()));
    }
    // A caption such as `Speed by Hull Size` names what runs across.
    let by = raw
        .title
        .as_deref()
        .and_then(|title| title.rsplit_once(" by "));
    let along = by.and_then(|(_, words)| words.split([',', '(']).next()?.rsplit(" and ").next());
    let down = if corner.is_empty() { "row" } else { corner };
    across
        .iter()
        .all(is_key)
        .then(|| (down, along.unwrap_or("column")))
}

/// Tells whether the cells of a grid had to stay text, where columns of their own might not.
pub fn is_mixed(raw: &RawTable, written: &TableDeclaration) -> bool {
    let mut cells = raw.rows.iter().flat_map(|row| row.cells.iter().skip(1));
    written.is_text_grid && cells.any(|cell| CellKind::of(cell).is_figure())
}

pub fn write(
    raw: &RawTable,
    name: &str,
    (down, across): (&str, &str),
    reader: &mut ColumnReader,
) -> Result<TableDeclaration, Diagnostic> {
    let (mut written, mut unique) = (TableDeclaration::default(), UniqueNames::default());
    let (header, width) = (raw.header.span, raw.header.cells.len() - 1);
    let mut key = |heading: &str, cells: Vec<(Span, &str)>| {
        let heading = heading::read(&[heading.to_owned()], reader.units).remove(0);
        let column = reader.read(&heading, &cells, ColumnRole::Key)?;
        let name = unique.take(&names::column(heading.name_for(&column), 0));
        written.add_column(&column, &name, header, |index| cells[index].0);
        Ok::<_, Diagnostic>((typed(&name, column.ty.written()), column.cells))
    };
    let down = key(down, raw.cells(0))?;
    let across = key(
        across,
        (1..=width)
            .map(|at| (header, raw.header.cell(at)))
            .collect(),
    )?;
    let cells = iproduct!(&raw.rows, 1..=width).map(|(row, at)| (row.span, row.cell(at)));
    let cells = cells.collect_vec();
    let body = reader.read(&ImportedHeading::default(), &cells, ColumnRole::GridCells)?;
    written.add_column(&body, "the grid", header, |index| cells[index].0);
    written.is_text_grid = body.is_words();
    written.head(raw, name, &typed("", body.ty.written()));
    let corner = format!("{} \\ {}", down.0, across.0);
    let headings = (&corner, &across.1[..]);
    let rows = chain!([headings], izip!(&down.1, body.cells.chunks(width)));
    let rows = rows.map(|(key, cells)| chain!([key], cells).map(String::as_str).collect());
    let marked = body.marked.chunk_by(|a, b| a / width == b / width);
    let remark = |all: &[usize]| {
        raw.footnotes(
            all[0] / width,
            &all.iter().map(|&at| cells[at].1).collect_vec(),
        )
    };
    written.rows(raw, rows.collect(), marked.map(remark).collect());
    Ok(written)
}
