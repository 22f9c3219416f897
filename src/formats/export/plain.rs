//! Writes a table as Markdown or CSV.

use super::cells::{CellReader, ExportedCell, NOT_AVAILABLE, heading};
use crate::formats::{PlainCell, PlainTable};
use crate::language::graph::{self, SectionId};
use crate::language::source::words::{fold, is_dash, listed};
use indexmap::IndexMap;

pub fn markdown(reader: &mut CellReader, section: SectionId) -> String {
    let graph = reader.graph();
    let table = &graph[graph[section].table];
    let mut notes: Vec<String> = table.doc.iter().map(|doc| doc.to_string()).collect();
    if !graph.house_rules.is_empty() {
        notes.push(format!(
            "House rules: {}.",
            listed(graph.house_rules.iter().map(|rule| &rule.name), "and")
        ));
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
    let undated = |cell: ExportedCell| match cell.full.split_once(is_dash) {
        Some((low, high))
            if [low, high]
                .iter()
                .all(|end| end.trim().parse::<u32>().is_ok()) =>
        {
            ExportedCell::text(&format!("{} to {}", low.trim(), high.trim()))
        }
        _ => cell,
    };
    rows(reader, section, undated).to_csv()
}

/// Writes the clauses that a Markdown table can't show, as comments that `import` reads.
fn hidden_clauses(table: &graph::Table) -> String {
    let names: Vec<&str> = table
        .keys
        .iter()
        .map(|&key| &*table.columns[key].name)
        .collect();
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
    let rows: Vec<Vec<ExportedCell>> = graph[section]
        .rows
        .iter()
        .map(|&row| {
            (0..table.columns.len())
                .map(|index| cell(row, index))
                .collect()
        })
        .collect();
    let headings: Vec<String> = (0..table.columns.len())
        .map(|index| heading(table, index, rows.iter().map(|row| &row[index])))
        .collect();
    if table.is_grid {
        return grid(
            &headings,
            &rows,
            table.columns[2]
                .ty
                .measure()
                .is_some_and(|measure| measure.percent),
        );
    }
    PlainTable {
        headings,
        rows: rows
            .into_iter()
            .map(|row| row.into_iter().map(|cell| cell.bare).collect())
            .collect(),
        ..PlainTable::default()
    }
}

/// Each of `rows` is a key down, a key across, and their cell.
fn grid(headings: &[String], rows: &[Vec<ExportedCell>], is_percent: bool) -> PlainTable {
    let keys = |side: usize| {
        rows.iter()
            .map(|row| (fold(&row[side].full), &row[side].bare))
            .collect::<IndexMap<_, _>>()
    };
    let (down, across) = (keys(0), keys(1));
    let mut lines: Vec<Vec<PlainCell>> = down
        .values()
        .map(|&key| {
            [key.clone()]
                .into_iter()
                .chain(across.keys().map(|_| PlainCell::text(NOT_AVAILABLE)))
                .collect()
        })
        .collect();
    for row in rows {
        if let (Some(line), Some(column)) = (
            down.get_index_of(&fold(&row[0].full)),
            across.get_index_of(&fold(&row[1].full)),
        ) {
            // No heading gives the cells' unit.
            let is_plain = row[2].full == row[2].bare.shown && !is_percent;
            lines[line][column + 1] = if is_plain {
                row[2].bare.clone()
            } else {
                PlainCell::text(&row[2].full)
            };
        }
    }
    let corner = format!("{} \\ {}", headings[0], headings[1]);
    PlainTable {
        headings: [corner]
            .into_iter()
            .chain(across.values().map(|key| key.shown.clone()))
            .collect(),
        rows: lines,
        ..PlainTable::default()
    }
}
