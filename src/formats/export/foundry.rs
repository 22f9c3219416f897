//! Writes a table as a Foundry VTT roll table.

use super::cells::{CellReader, ExportedCell, NOT_AVAILABLE, heading};
use super::target::ExportTarget;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, RowId, Value};
use crate::language::quantity::band::Band;
use crate::language::source::words::{label, listed};
use html_escape::encode_text;
use serde_json::json;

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
    // The name comes first. Dice and the keys of the section say nothing about a result, so they are left out.
    let mut columns: Vec<usize> = (0..table.columns.len())
        .filter(|index| {
            table.columns[*index].die.is_none() && !table.keys[..section.depth].contains(index)
        })
        .collect();
    columns.sort_by_key(|index| !table.keys.contains(index));
    let rows: Vec<Vec<ExportedCell>> = draws
        .iter()
        .map(|(_, row)| {
            columns
                .iter()
                .map(|&index| reader.cell(*row, index))
                .collect()
        })
        .collect();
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
    let results = draws.iter().zip(&rows).enumerate().map(|(index, (([low, high], _), cells))| {
        let text = encode_text(&words(&headings, cells)).into_owned();
        let columns: serde_json::Map<_, _> = headings.iter().zip(cells).map(|((_, heading), cell)| (heading.clone(), json!(cell.bare.shown))).collect();
        let mut result = json!({
            "_id": format!("wainwright{:06}", index + 1), "type": "text", "range": [low, high], "weight": high - low + 1, "drawn": false,
            "img": "icons/svg/d20-black.svg", "flags": { "wainwright": { "text": text, "cells": columns } },
        });
        let own = match version {
            Version::Twelve => vec![("text", json!(text)), ("documentCollection", json!("")), ("documentId", json!(null))],
            Version::Thirteen => vec![("name", json!("")), ("description", json!(text))],
        };
        own.into_iter().for_each(|(key, value)| result[key] = value);
        result
    });
    Ok(json!({
        "name": section.title.replace('"', "") + &target.die.map_or(String::new(), |die| format!(" {}", table.columns[die].name)),
        "description": table.doc.as_ref().map_or(String::new(), |doc| format!("<p>{}</p>", encode_text(doc))),
        "img": "icons/svg/d20-grey.svg", "formula": formula, "replacement": true, "displayRoll": true, "folder": null, "flags": {},
        "results": results.collect::<Vec<_>>(),
    }))
}

/// Describes a result, as in `Squeaky axle (Resale: 90%; Damage: 1d4)`.
fn words(headings: &[(String, String)], cells: &[ExportedCell]) -> String {
    let details = headings
        .iter()
        .zip(cells)
        .skip(1)
        .filter(|(_, cell)| !cell.full.is_empty() && cell.full != NOT_AVAILABLE);
    let details: Vec<String> = details
        .map(|((label, _), cell)| format!("{label}: {}", cell.full))
        .collect();
    let name = cells.first().map_or("", |name| &name.full);
    if details.is_empty() {
        name.to_owned()
    } else {
        format!("{name} ({})", details.join("; "))
    }
}

/// Returns the roll's formula, and the totals that draw each row. With no die column, all rows are equally likely.
fn draws(graph: &Graph, target: &ExportTarget) -> Result<(String, Vec<ResultRange>), Diagnostic> {
    let section = &graph[target.section];
    let table = &graph[section.table];
    let refuse = |cause: &str, help: String| {
        Err(error!(Usage, "`{}` {cause}", section.title)
            .at(target.span)
            .help(help))
    };
    let one_of = |names: Vec<String>| {
        format!(
            "Export one at a time: {}.",
            listed(names.iter().map(|name| format!("`{name}`")), "or")
        )
    };
    if table.is_grid || section.rows.is_empty() {
        return refuse(
            "has no rows to roll on",
            "Export it as Markdown or CSV.".to_owned(),
        );
    }
    if table.die_columns().next().is_none() {
        return Ok((
            format!("1d{}", section.rows.len()),
            (1..)
                .map(|total| [total, total])
                .zip(section.rows.iter().copied())
                .collect(),
        ));
    }
    let mut inner = Vec::new();
    for (_, entry) in section.names.values() {
        if let Value::Section(id) = entry {
            inner.push(graph[*id].title.clone());
        }
    }
    if !inner.is_empty() {
        return refuse("has a roll for each of its sections", one_of(inner));
    }
    let rolled = section
        .faces
        .iter()
        .filter(|(column, _)| target.die.is_none_or(|die| die == **column));
    let rolled: Vec<_> = rolled
        .filter_map(|(&column, faces)| {
            Some((
                &table.columns[column],
                table.columns[column].die.as_ref()?,
                faces,
            ))
        })
        .collect();
    match rolled[..] {
        [] => refuse(
            "has no rows for that die",
            "Export it as Markdown or CSV.".to_owned(),
        ),
        [(_, die, faces)] => Ok((
            die.to_string(),
            faces
                .iter()
                .map(|(band, row)| (totals(band, die.extremes()), *row))
                .collect(),
        )),
        _ => refuse(
            "has several die columns",
            one_of(
                rolled
                    .iter()
                    .map(|(column, ..)| format!("{}.{}", section.title, column.name))
                    .collect(),
            ),
        ),
    }
}

fn totals(band: &Band, (lowest, highest): (i64, i64)) -> [i64; 2] {
    let (low, high) = band.whole_numbers().unwrap_or_default();
    [lowest.max(low as i64), highest.min(high as i64)]
}
