//! Writes a table as a Foundry VTT roll table.

use super::cells::{CellReader, ExportedCell, NOT_AVAILABLE, heading};
use super::target::ExportTarget;
use crate::formats::text::columns::optional;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, RowId, SectionId, Value};
use crate::language::quantity::band::Band;
use crate::language::source::words::{fingerprint, label, listed};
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

/// The dice of a roll table, and what each total draws.
struct Draws {
    formula: String,
    /// The die column, if the table has one.
    column: Option<usize>,
    ranges: Vec<ResultRange>,
}

/// A document that a result points at.
struct Link {
    uuid: String,
    name: String,
}

/// Also lists the other sections that the roll table links to.
pub fn roll_table(
    reader: &mut CellReader,
    target: &ExportTarget,
    version: Version,
) -> Result<(serde_json::Value, Vec<String>), Diagnostic> {
    let graph = reader.graph();
    let (section, mut draws) = (&graph[target.section], draws(graph, target)?);
    // Foundry throws again by itself when a total has no result.
    draws
        .ranges
        .retain(|(_, row)| graph[*row].instead[..] != [target.section]);
    let table = &graph[section.table];
    // The name comes first. Dice, the section's keys and `instead` are left out, as they describe no result.
    let is_instead =
        |index: usize| draws.column.is_some() && table.column("instead") == Some(index);
    let mut columns: Vec<usize> = (0..table.columns.len())
        .filter(|&index| {
            table.columns[index].die.is_none()
                && !table.keys[..section.depth].contains(&index)
                && !is_instead(index)
        })
        .collect();
    columns.sort_by_key(|index| !table.keys.contains(index));
    let mut cells = |row| columns.iter().map(|&at| reader.cell(row, at)).collect_vec();
    let rows = draws
        .ranges
        .iter()
        .map(|&(_, row)| cells(row))
        .collect_vec();
    let heading = |(at, &index): (usize, &usize)| {
        let cells = rows.iter().map(|row| &row[at]);
        (
            label(&table.columns[index].name),
            heading(graph, table, index, cells),
        )
    };
    let headings = columns.iter().enumerate().map(heading).collect_vec();
    let link_to = |section: SectionId| {
        let die = draws
            .column
            .map(|column| &table.columns[graph.die_of(section, column)].name);
        let title = graph[section].title.replace('"', "");
        let id = fingerprint(&format!("{title}{}", optional(".", &die, "")));
        let named = target.die.map(|die| &table.columns[die].name);
        Link {
            uuid: format!("RollTable.{id:016x}"),
            name: title + &optional(" ", &named, ""),
        }
    };
    let mut results = Vec::new();
    for (([low, high], row), cells) in zip(&draws.ranges, &rows) {
        let mut links = graph[*row]
            .instead
            .iter()
            .map(|&to| Some(link_to(to)))
            .collect_vec();
        if links.is_empty() {
            links.push(document(&headings, cells));
        }
        let columns: serde_json::Map<_, _> = zip(&headings, cells)
            .map(|((_, heading), cell)| (heading.clone(), json!(cell.bare.shown)))
            .collect();
        for link in links {
            let mut result = json!({
                "_id": format!("wainwright{:06}", results.len() + 1), "type": "text",
                "range": [low, high], "weight": high - low + 1, "drawn": false,
                "img": "icons/svg/d20-black.svg", "flags": { "wainwright": { "text": "", "cells": columns } },
            });
            describe(
                &mut result,
                &encode_text(&words(&headings, cells)),
                link,
                version,
            );
            results.push(result);
        }
    }
    let linked = draws
        .ranges
        .iter()
        .flat_map(|(_, row)| &graph[*row].instead)
        .unique();
    let linked = linked
        .filter(|&&to| to != target.section)
        .map(|&to| graph[to].title.clone());
    let own = link_to(target.section);
    let roll_table = json!({
        "_id": own.uuid.rsplit('.').next(), "name": own.name,
        "description": optional("<p>", &table.doc.as_ref().map(encode_text), "</p>"),
        "img": "icons/svg/d20-grey.svg", "formula": draws.formula, "replacement": true,
        "displayRoll": true, "folder": null, "flags": {}, "results": results,
    });
    Ok((roll_table, linked.collect()))
}

/// Finds the document whose address `import` left in a row's `link` column.
fn document(headings: &[(String, String)], cells: &[ExportedCell]) -> Option<Link> {
    let (_, address) = zip(headings, cells).find(|((label, _), _)| label == "Link")?;
    let (_, id) = address.full.rsplit_once('.')?;
    let is_id = id.len() == 16 && !address.full.contains([' ', '/', ';']);
    is_id.then(|| Link {
        uuid: address.full.clone(),
        name: cells[0].full.clone(),
    })
}

/// Gives a result its words and its link, in the fields that this version has for them.
fn describe(result: &mut serde_json::Value, words: &str, link: Option<Link>, version: Version) {
    let mut set = |key: &str, value: &str| result[key] = json!(value);
    let text = match (&link, version) {
        (Some(link), Version::Twelve) => &encode_text(&link.name),
        _ => words,
    };
    let (collection, id) = link
        .as_ref()
        .and_then(|link| link.uuid.rsplit_once('.'))
        .unzip();
    // A pack is named `module.pack`, and a UUID may add the kind of document to that.
    let pack = collection.map(|it| {
        it.trim_start_matches("Compendium.")
            .split('.')
            .take(2)
            .join(".")
    });
    let is_in_pack = pack.as_ref().is_some_and(|pack| pack.contains('.'));
    if link.is_some() {
        set(
            "type",
            if is_in_pack && version == Version::Twelve {
                "pack"
            } else {
                "document"
            },
        );
    }
    if version == Version::Twelve {
        set("text", text);
        set("documentCollection", pack.as_deref().unwrap_or(""));
        result["documentId"] = json!(id);
    } else {
        set("name", link.as_ref().map_or("", |link| &link.name));
        set("description", text);
        if let Some(Link { uuid, .. }) = &link {
            let lead = if is_in_pack { "Compendium." } else { "" };
            set(
                "documentUuid",
                &format!("{lead}{}", uuid.trim_start_matches("Compendium.")),
            );
        }
    }
    result["flags"]["wainwright"]["text"] = json!(text);
}

/// Describes a result, as in `Squeaky axle (Resale: 90%; Damage: 1d4)`.
fn words(headings: &[(String, String)], cells: &[ExportedCell]) -> String {
    let details = zip(headings, cells)
        .skip(1)
        .filter(|(_, cell)| !cell.full.is_empty() && cell.full != NOT_AVAILABLE)
        .filter(|((label, _), _)| label != "Link" || document(headings, cells).is_none())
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
fn draws(graph: &Graph, target: &ExportTarget) -> Result<Draws, Diagnostic> {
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
        let formula = format!("1d{}", section.rows.len());
        return Ok(Draws {
            formula,
            column: None,
            ranges: draws.collect(),
        });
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
            rolled.push((index, die, faces));
        }
    }
    match rolled[..] {
        [] => refuse("has no rows for that die", AS_TEXT),
        [(column, die, faces)] => {
            let draws = faces
                .iter()
                .map(|(band, row)| (totals(band, die.extremes()), *row));
            // Foundry writes exploding dice with an `x`.
            let formula = die.to_string().replace('!', "x");
            Ok(Draws {
                formula,
                column: Some(column),
                ranges: draws.collect(),
            })
        }
        _ => {
            let names = rolled
                .iter()
                .map(|(index, ..)| format!("{}.{}", section.title, table.columns[*index].name));
            refuse("has several die columns", &one_of(names.collect()))
        }
    }
}

fn totals(band: &Band, (lowest, highest): (i64, i64)) -> [i64; 2] {
    let (low, high) = band.whole_numbers().unwrap_or_default();
    [lowest.max(low as i64), highest.min(high as i64)]
}
