//! Writes a table as a Foundry VTT roll table.

use super::cells::{CellReader, ExportedCell, NOT_AVAILABLE, heading};
use super::target::ExportTarget;
use crate::formats::text::columns::optional;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, RowId, Value};
use crate::language::quantity::band::Band;
use crate::language::source::words::{label, listed};
use html_escape::encode_text;
use itertools::Itertools;
use serde_json::json;
use std::iter::zip;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// Later versions of Foundry read this format too.
    Twelve,
    Thirteen,
}

/// The lowest and the highest total that draw a row.
type ResultRange = ([i64; 2], RowId);

pub fn roll_table(
    reader: &mut CellReader,
    target: &ExportTarget,
    version: Version,
) -> Result<serde_json::Value, Diagnostic> {
    let graph = reader.graph();
    let (section, (formula, draws)) = (&graph[target.section], draws(graph, target)?);
    let table = &graph[section.table];
    // The name comes first. Dice and the section's keys are left out, as they describe no result.
    let mut columns: Vec<usize> = (0..table.columns.len())
        .filter(|index| {
            table.columns[*index].die.is_none() && !table.keys[..section.depth].contains(index)
        })
        .collect();
    columns.sort_by_key(|index| !table.keys.contains(index));
    let mut cells = |row| columns.iter().map(|&at| reader.cell(row, at)).collect_vec();
    let rows = draws.iter().map(|&(_, row)| cells(row)).collect_vec();
    let headings: Vec<(String, String)> = columns
        .iter()
        .enumerate()
        .map(|(at, &index)| match &*table.columns[index].name {
            // The sections that this column names are not in this roll table.
            "instead" => ("Roll instead".to_owned(), "Roll instead".to_owned()),
            name => (
                label(name),
                heading(table, index, rows.iter().map(|row| &row[at])),
            ),
        })
        .collect();
    let mut results = Vec::new();
    for (([low, high], _), cells) in zip(&draws, &rows) {
        let text = encode_text(&words(&headings, cells)).into_owned();
        let columns: serde_json::Map<_, _> = zip(&headings, cells)
            .map(|((_, heading), cell)| (heading.clone(), json!(cell.bare.shown)))
            .collect();
        let mut result = json!({
            "_id": format!("wainwright{:06}", results.len() + 1), "type": "text",
            "range": [low, high], "weight": high - low + 1, "drawn": false,
            "img": "icons/svg/d20-black.svg",
            "flags": { "wainwright": { "text": text, "cells": columns } },
        });
        if version == Version::Twelve {
            result["text"] = json!(text);
            result["documentCollection"] = json!("");
            result["documentId"] = json!(null);
        } else {
            result["name"] = json!("");
            result["description"] = json!(text);
        }
        results.push(result);
    }
    let die = target.die.map(|die| &table.columns[die].name);
    Ok(json!({
        "name": section.title.replace('"', "") + &optional(" ", &die, ""),
        "description": optional("<p>", &table.doc.as_ref().map(encode_text), "</p>"),
        "img": "icons/svg/d20-grey.svg", "formula": formula, "replacement": true,
        "displayRoll": true, "folder": null, "flags": {}, "results": results,
    }))
}

/// Describes a result, as in `Squeaky axle (Resale: 90%; Damage: 1d4)`.
fn words(headings: &[(String, String)], cells: &[ExportedCell]) -> String {
    let details = zip(headings, cells)
        .skip(1)
        .filter(|(_, cell)| !cell.full.is_empty() && cell.full != NOT_AVAILABLE)
        .map(|((label, _), cell)| format!("{label}: {}", cell.full))
        .join("; ");
    let name = cells.first().map_or("", |name| &name.full);
    if details.is_empty() {
        name.to_owned()
    } else {
        format!("{name} ({details})")
    }
}

/// Returns the roll's formula and each row's totals. With no die column, rows are equally likely.
fn draws(graph: &Graph, target: &ExportTarget) -> Result<(String, Vec<ResultRange>), Diagnostic> {
    let section = &graph[target.section];
    let table = &graph[section.table];
    const AS_TEXT: &str = "Export it as Markdown or CSV.";
    let refuse = |cause: &str, help: &str| {
        let problem = error!(Usage, "`{}` {cause}", section.title);
        Err(problem.at(target.span).help(help))
    };
    let one_of = |names: Vec<String>| {
        let names = names.iter().map(|name| format!("`{name}`"));
        format!("Export one at a time: {}.", listed(names, "or"))
    };
    if table.is_grid || section.rows.is_empty() {
        return refuse("has no rows to roll on", AS_TEXT);
    }
    if table.die_columns().next().is_none() {
        let draws = zip(1.., &section.rows).map(|(total, row)| ([total, total], *row));
        return Ok((format!("1d{}", section.rows.len()), draws.collect()));
    }
    let mut inner = Vec::new();
    for (_, entry) in section.names.values() {
        if let Value::Section(id) = entry {
            inner.push(graph[*id].title.clone());
        }
    }
    if !inner.is_empty() {
        return refuse("has a roll for each of its sections", &one_of(inner));
    }
    let mut rolled = Vec::new();
    for (&index, faces) in &section.faces {
        let column = &table.columns[index];
        if let Some(die) = &column.die
            && target.die.is_none_or(|wanted| wanted == index)
        {
            rolled.push((&column.name, die, faces));
        }
    }
    match rolled[..] {
        [] => refuse("has no rows for that die", AS_TEXT),
        [(_, die, faces)] => {
            let draws = faces
                .iter()
                .map(|(band, row)| (totals(band, die.extremes()), *row));
            Ok((die.to_string(), draws.collect()))
        }
        _ => {
            let names = rolled
                .iter()
                .map(|(name, ..)| format!("{}.{name}", section.title));
            refuse("has several die columns", &one_of(names.collect()))
        }
    }
}

fn totals(band: &Band, (lowest, highest): (i64, i64)) -> [i64; 2] {
    let (low, high) = band.whole_numbers().unwrap_or_default();
    [lowest.max(low as i64), highest.min(high as i64)]
}
