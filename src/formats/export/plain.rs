//! Writes a table as Markdown or CSV.

use super::cells::{CellReader, ExportedCell, NOT_AVAILABLE, heading};
use crate::analysis::table_cells::Grid;
use crate::formats::{PlainCell, PlainTable};
use crate::language::graph::{self, SectionId};
use crate::language::source::words::{is_dash, listed};
use itertools::{Itertools, chain};

pub fn markdown(reader: &mut CellReader, section: SectionId) -> String {
    let graph = reader.graph();
    let table = &graph[graph[section].table];
    let mut notes: Vec<String> = table.doc.iter().map(|doc| doc.to_string()).collect();
    if !graph.house_rules.is_empty() {
        let names = graph.house_rules.iter().map(|rule| &rule.name);
        notes.push(format!("House rules: {}.", listed(names, "and")));
    }
    let printed = PlainTable {
        title: graph[section].title.clone(),
        notes,
        ..rows(reader, section, |cell| cell)
    };
    hidden_clauses(table) + &printed.to_markdown()
}

pub fn csv(reader: &mut CellReader, section: SectionId) -> String {
    // A spreadsheet would take `1-3` for the first of March.
    let is_whole = |end: &str| end.trim().parse::<u32>().is_ok();
    let undated = |cell: ExportedCell| match cell.full.split_once(is_dash) {
        Some((low, high)) if is_whole(low) && is_whole(high) => {
            ExportedCell::text(&format!("{} to {}", low.trim(), high.trim()))
        }
        _ => cell,
    };
    rows(reader, section, undated).to_csv()
}

/// Writes the clauses that a Markdown table can't show, as comments that `import` reads.
fn hidden_clauses(table: &graph::Table) -> String {
    let name = |&key: &usize| &*table.columns[key].name;
    let names = table.keys.iter().map(name).collect_vec();
    let is_usual = table.is_grid
        || table.keys == [0] && table.columns[0].die.is_none()
        || names == ["name"] && table.columns[0].die.is_some();
    let mut comments = String::new();
    if !is_usual {
        comments += &format!("<!-- by {} -->\n", names.join(", "));
    }
    if table.interpolate {
        comments += "<!-- interpolate -->\n";
    }
    comments
}

/// `range` rewrites the cells that may be ranges of numbers.
fn rows(
    reader: &mut CellReader,
    section: SectionId,
    range: impl Fn(ExportedCell) -> ExportedCell,
) -> PlainTable {
    let graph = reader.graph();
    let table = &graph[graph[section].table];
    let mut cell = |row, index: usize| match reader.cell(row, index) {
        cell if table.columns[index].ty.is_name() => cell,
        cell => range(cell),
    };
    let columns = 0..table.columns.len();
    let cells = |&row: &_| columns.clone().map(|index| cell(row, index)).collect_vec();
    let rows = graph[section].rows.iter().map(cells).collect_vec();
    let headings = columns
        .map(|index| heading(graph, table, index, rows.iter().map(|row| &row[index])))
        .collect_vec();
    if table.is_grid {
        let measure = table.columns[2].ty.measure();
        let is_percent = measure.is_some_and(|measure| measure.percent);
        return grid(&headings, &rows, is_percent);
    }
    let bare = |row: Vec<ExportedCell>| row.into_iter().map(|cell| cell.bare);
    PlainTable::new(headings, rows.into_iter().map(bare))
}

/// Each of `rows` is a key down, a key across, and their cell.
fn grid(headings: &[String], rows: &[Vec<ExportedCell>], is_percent: bool) -> PlainTable {
    let Grid { across, lines } = Grid::of(rows, |cell| &cell.full);
    let plain = |cell: Option<&ExportedCell>| match cell {
        None => PlainCell::text(NOT_AVAILABLE),
        Some(cell) if cell.full == cell.bare.shown && !is_percent => cell.bare.clone(),
        // No heading gives the cells' unit.
        Some(cell) => PlainCell::text(&cell.full),
    };
    let lines = lines.into_iter();
    let lines = lines.map(|(key, cells)| chain!([key.bare.clone()], cells.into_iter().map(plain)));
    let corner = format!("{} \\ {}", headings[0], headings[1]);
    let keys = across.iter().map(|key| &key.bare.shown);
    PlainTable::new(chain!([&corner], keys), lines)
}
