//! Reads Foundry VTT roll tables, of versions 11 to 13.

mod draws;
mod enrichers;
mod results;

use super::html_text::text_of;
use super::{listed, pointers};
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{RawRow, RawTable};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::quoted;
use crate::language::source::{Sources, Span};
use draws::Draw;
use indexmap::IndexSet;
use itertools::{Itertools, chain, izip};
use serde_json::Value;
use serde_json::value::RawValue;

pub fn is_roll_table(value: &RawValue) -> bool {
    let table: Value = serde_json::from_str(value.get()).unwrap_or_default();
    let is_result = |key: &&str| table["results"][0].get(key).is_some();
    table["results"].is_array()
        && (table.get("formula").is_some()
            || table["results"][0]["range"].is_array()
            || ["weight", "drawn"].iter().all(is_result))
}

/// Gives the address of the document that an id or a UUID names.
fn by_id(uuid: &str) -> String {
    format!("id {}", uuid.rsplit('.').next().unwrap_or(uuid))
}

pub fn read(
    value: &RawValue,
    at: Span,
    sources: &mut Sources,
    notes: &mut Vec<ImportNote>,
) -> RawTable {
    let json: Value = serde_json::from_str(value.get()).unwrap_or_default();
    // Export Data leaves out a table's own id, but records where the table came from.
    let ids = [
        &json["_id"],
        &json["_stats"]["exportSource"]["uuid"],
        &json["_stats"]["compendiumSource"],
        &json["flags"]["core"]["sourceId"],
    ];
    let title = json["name"].as_str().filter(|name| !name.trim().is_empty());
    let ids = ids.into_iter().filter_map(Value::as_str).map(by_id);
    let description = json["description"]
        .as_str()
        .map(|html| enrichers::resolve(&text_of(html)).0);
    let mut table = RawTable {
        title: title.map(str::to_owned),
        description: Vec::from_iter(description.filter(|words| !words.is_empty())),
        addresses: ids.chain(title.map(pointers::by_title)).collect(),
        is_plain: true,
        ..RawTable::default()
    };
    table.header.span = at;
    table.fault = add_rows(&mut table, &json, sources, notes).err();
    table
}

fn add_rows(
    table: &mut RawTable,
    json: &Value,
    sources: &mut Sources,
    notes: &mut Vec<ImportNote>,
) -> Result<(), Diagnostic> {
    let all = json["results"].as_array().map_or(&[][..], Vec::as_slice);
    let read = results::read(all);
    let lines = all.iter().zip(&read).map(|(result, read)| {
        chain!([result["range"].to_string()], read.cells.values().cloned()).collect()
    });
    let (file, name) = (
        &sources.get(table.header.span.file).name,
        table.title.as_deref(),
    );
    let listing = format!("{file}, results of {}", name.unwrap_or("the table"));
    let lines = listed(lines.collect(), &listing, sources);
    let Some(start) = lines.first().map(|line| line.span) else {
        let problem = error!(TableShape, "this roll table has no results").at(table.header.span);
        return Err(problem.help("Add some in Foundry, and export it again."));
    };
    let formula = json["formula"]
        .as_str()
        .filter(|formula| !formula.trim().is_empty());
    let (mut draws, mut grouped) = (Vec::<Draw>::new(), GroupedNotes::default());
    for (number, result, read, line) in izip!(1.., all, read, &lines) {
        if read.is_reworded {
            let outcome = "had a link or a roll in its text, which is written as plain words";
            grouped.add(line.span, || format!("result {number}"), outcome);
        }
        let range = match formula {
            Some(_) => range(result, number),
            None => weighted(result, number, draws.last().map_or(0, |last| last.high)),
        };
        match range.map_err(|problem| problem.at(line.span))? {
            (low, high) if low <= high => draws.push(Draw {
                low,
                high,
                result: read,
                span: line.span,
            }),
            _ => notes.push(line.note("", "has no weight, so it is never drawn and is left out")),
        }
    }
    grouped.move_to(notes);
    if formula.is_none() {
        let note = "the formula is blank, so the weights give the ranges, as in Foundry";
        notes.push((start, note.to_owned()));
    }
    if json["replacement"] == false {
        let note = "Foundry draws these results without replacement. \
            For that, roll them together, as in `roll 2 different` and the table's name";
        notes.push((start, note.to_owned()));
    }
    let mut draws = draws::without_overlaps(draws, notes)?;
    let weights = format!("1d{}", draws.last().map_or(1, |last| last.high));
    let formula = formula.unwrap_or(&weights);
    let heading = draws::with_die(formula, &mut draws, notes).unwrap_or_else(|| {
        let why = "is not plain dice that cover every result, so the table is looked up by a total";
        notes.push((start, format!("{} {why}", quoted(formula))));
        table
            .description
            .push(format!("Looked up by the total of {formula}."));
        "Total".to_owned()
    });
    let headings: IndexSet<&String> = draws
        .iter()
        .flat_map(|draw| draw.result.cells.keys())
        .collect();
    super::size::check_cells(headings.len() * draws.len(), start)?;
    let row = |draw: &Draw| {
        let cell = |&heading: &&String| draw.result.cells.get(heading).cloned().unwrap_or_default();
        RawRow {
            links: draw.result.links.clone().into(),
            ..RawRow::new(
                draw.span,
                chain!([draw.totals()], headings.iter().map(cell)),
            )
        }
    };
    table.rows = draws.iter().map(row).collect_vec();
    table.header = RawRow::new(start, chain!([&heading], headings).cloned());
    Ok(())
}

fn whole(number: &Value) -> Option<i64> {
    let number = number
        .as_f64()
        .or_else(|| number.as_str()?.trim().parse().ok())?;
    (number.fract() == 0.0 && number.abs() < 1e12).then_some(number as i64)
}

fn range(result: &Value, number: usize) -> Result<(i64, i64), Diagnostic> {
    let range = whole(&result["range"][0]).zip(whole(&result["range"][1]));
    range.filter(|(low, high)| low <= high).ok_or_else(|| {
        let help = "Give it one in Foundry, or use Normalize Weights there, \
            and export the table again.";
        error!(
            BadCell,
            "result {number} has no range of two whole numbers, the lower first"
        )
        .help(help)
    })
}

/// Gives a result as many totals as its weight, after those that are `taken`.
fn weighted(result: &Value, number: usize, taken: i64) -> Result<(i64, i64), Diagnostic> {
    let weight = if result["weight"].is_null() {
        Some(1)
    } else {
        whole(&result["weight"])
    };
    let weight = weight.filter(|weight| *weight >= 0).ok_or_else(|| {
        error!(
            BadCell,
            "the weight of result {number} is not a whole number from 0 up"
        )
        .help("Correct it in Foundry, and export the table again.")
    })?;
    Ok((taken + 1, taken + weight))
}
