//! Reads Foundry VTT roll tables, of versions 11 to 13.

use super::markup::from_html;
use super::{Contents, listed};
use crate::formats::import::raw::{ImportNote, RawRow, RawTable};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, error};
use crate::language::source::words::{counted, quoted};
use crate::language::source::{Sources, Span};
use crate::language::syntax;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain, izip};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct RollTable {
    name: Option<String>,
    description: Option<String>,
    formula: Option<String>,
    results: Vec<Value>,
}

/// The cells of one result, by their headings.
type ResultCells = IndexMap<String, String>;

struct TableResult {
    low: i64,
    high: i64,
    cells: ResultCells,
    span: Span,
}

pub fn is_json(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == '[' || c.is_whitespace())
        .starts_with('{')
}

pub fn read(text: &str, whole: Span, sources: &mut Sources) -> Outcome<Contents> {
    let tables = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|only| vec![only])
    };
    let tables: Vec<RollTable> = tables.map_err(|error| {
        let line = sources
            .get(whole.file)
            .line_range(error.line().saturating_sub(1));
        let cause = if error.is_data() {
            "this is JSON, but not a Foundry roll table with a list of `results`"
        } else {
            "this JSON is damaged or cut short"
        };
        Diagnostic::error(Code::Unreadable, cause)
            .at(whole.within(line))
            .help("In Foundry, right-click the roll table and choose Export Data.")
    })?;
    let mut contents = Contents::default();
    for table in tables {
        let name = table.name.as_deref().unwrap_or("the table");
        let listing = format!("{}, results of {name}", sources.get(whole.file).name);
        let raw = read_table(table, whole, &listing, sources, &mut contents.notes)?;
        contents.tables.push(raw);
    }
    Ok(contents)
}

fn read_table(
    table: RollTable,
    whole: Span,
    listing: &str,
    sources: &mut Sources,
    notes: &mut Vec<ImportNote>,
) -> Outcome<RawTable> {
    let exported: Option<Vec<ResultCells>> = table.results.iter().map(exported_cells).collect();
    let all_cells = exported.unwrap_or_else(|| table.results.iter().map(cells).collect());
    let lines = table.results.iter().zip(&all_cells).map(|(result, cells)| {
        chain!([result["range"].to_string()], cells.values().cloned()).collect()
    });
    let lines = listed(lines.collect(), listing, sources);
    let mut draws = Vec::new();
    for (number, result, cells, line) in izip!(1.., &table.results, all_cells, &lines) {
        let edge = |at: usize| {
            let edge = result["range"][at].as_f64()?;
            (edge.fract() == 0.0 && edge.abs() < 1e15).then_some(edge as i64)
        };
        let Some((low, high)) = edge(0).zip(edge(1)).filter(|(low, high)| low <= high) else {
            let problem = error!(
                BadCell,
                "result {number} has no range of two whole numbers, the lower first"
            );
            let help = "Give it one in Foundry, or use Normalize Weights there, \
                and export the table again.";
            return Err(problem.at(line.span).help(help).into());
        };
        draws.push(TableResult {
            low,
            high,
            cells,
            span: line.span,
        });
    }
    let start = lines.first().map_or(whole.within(0..0), |line| line.span);
    let mut draws = without_overlaps(draws, notes)?;
    let formula = table
        .formula
        .filter(|formula| !formula.trim().is_empty())
        .unwrap_or_else(|| format!("d{}", draws.last().map_or(1, |last| last.high)));
    let mut description = Vec::from_iter(table.description.as_deref().map(from_html));
    description.retain(|words| !words.is_empty());
    let heading = with_die(&formula, &mut draws, notes).unwrap_or_else(|| {
        let why = "is not plain dice that cover every result, so the table is looked up by a total";
        notes.push((start, format!("{} {why}", quoted(&formula))));
        description.push(format!("Looked up by the total of {formula}."));
        "Total".to_owned()
    });
    let headings: IndexSet<&String> = draws.iter().flat_map(|draw| draw.cells.keys()).collect();
    let row = |draw: &TableResult| {
        let range = match (draw.low, draw.high) {
            (low, high) if low == high => low.to_string(),
            (low @ ..0, high) => format!("{low} to {high}"),
            (low, high) => format!("{low}-{high}"),
        };
        let cell = |&heading: &&String| draw.cells.get(heading).cloned().unwrap_or_default();
        RawRow::new(draw.span, chain!([range], headings.iter().map(cell)))
    };
    Ok(RawTable {
        title: table.name,
        description,
        header: RawRow::new(start, chain!([&heading], headings.iter().copied()).cloned()),
        rows: draws.iter().map(row).collect(),
        ..RawTable::default()
    })
}

/// Reads the columns that `export` stores in a result. They hold only while its text is unedited.
fn exported_cells(result: &Value) -> Option<ResultCells> {
    let own = &result["flags"]["wainwright"];
    let is_unedited = [&result["text"], &result["description"]].contains(&&own["text"])
        && result["name"].as_str().is_none_or(str::is_empty);
    ResultCells::deserialize(&own["cells"])
        .ok()
        .filter(|_| is_unedited)
}

fn cells(result: &Value) -> ResultCells {
    let field = |name: &str| Some(result[name].as_str()?.trim()).filter(|text| !text.is_empty());
    let texts = chain!(
        field("name").map(str::to_owned),
        field("text").map(from_html),
        field("description").map(from_html)
    );
    let texts: IndexSet<String> = texts.filter(|text| !text.is_empty()).collect();
    let in_collection = || {
        let collection = field("documentCollection").or(field("collection"))?;
        let id = field("documentId").or(field("resultId"))?;
        Some(format!("{collection}.{id}"))
    };
    let first = texts.first().cloned().unwrap_or_default();
    let mut cells = ResultCells::from([("Result".to_owned(), first)]);
    if texts.len() > 1 {
        cells.insert("Description".to_owned(), texts.iter().skip(1).join(" "));
    }
    let link = field("documentUuid").map(str::to_owned);
    if let Some(link) = link.or_else(in_collection) {
        cells.insert("Link".to_owned(), link);
    }
    cells
}

/// Foundry gives every result whose range holds the roll, so results that overlap share a row.
fn without_overlaps(
    mut draws: Vec<TableResult>,
    notes: &mut Vec<ImportNote>,
) -> Result<Vec<TableResult>, Diagnostic> {
    const MOST_TOGETHER: usize = 50;
    draws.sort_by_key(|draw| draw.low);
    let edges = draws.iter().flat_map(|draw| [draw.low, draw.high + 1]);
    let (mut rows, mut open) = (Vec::new(), Vec::<&TableResult>::new());
    let mut waiting = draws.iter().peekable();
    for (low, end) in edges.sorted().dedup().tuple_windows() {
        open.retain(|draw| draw.high >= low);
        open.extend(waiting.peeking_take_while(|draw| draw.low == low));
        let Some(last) = open.last() else { continue };
        if open.len() > MOST_TOGETHER {
            let results = counted(open.len(), "result");
            return Err(error!(Overlap, "a roll of {low} draws {results} at once")
                .at(last.span)
                .help("Use Normalize Weights in Foundry, and export the table again."));
        }
        let mut cells = ResultCells::new();
        for (heading, cell) in open.iter().flat_map(|draw| &draw.cells) {
            cells
                .entry(heading.clone())
                .and_modify(|all| *all += &format!("; {cell}"))
                .or_insert_with(|| cell.clone());
        }
        if let count @ 2.. = open.len() {
            let note =
                format!("a roll of {low} draws {count} results at once, so they share a row");
            notes.push((last.span, note));
        }
        rows.push(TableResult {
            low,
            high: end - 1,
            cells,
            span: last.span,
        });
    }
    Ok(rows)
}

/// Returns the formula as a die column's heading, if it can be one. It adds a row that rolls again
/// for each total that no result has, as Foundry would.
fn with_die(
    formula: &str,
    draws: &mut Vec<TableResult>,
    notes: &mut Vec<ImportNote>,
) -> Option<String> {
    let dice = syntax::formula(formula, Span::default())
        .ok()?
        .plain_dice()?;
    let heading = Some(dice.heading()).filter(|it| !it.contains(['+', '-', '*', '!', 'k', 'F']))?;
    let (lowest, highest) = dice.extremes();
    let can_give = |low: i64, high: i64| {
        let is_possible = |&total: &i64| dice.can_give(total as f64, &mut 1000) == Some(true);
        (low..=high)
            .find(is_possible)
            .zip((low..=high).rfind(is_possible))
    };
    let span = draws.first()?.span;
    if draws.iter().any(|draw| {
        draw.low < lowest || draw.high > highest || can_give(draw.low, draw.high).is_none()
    }) {
        return None;
    }
    let starts = chain!([lowest], draws.iter().map(|draw| draw.high + 1));
    let ends = draws.iter().map(|draw| draw.low - 1).chain([highest]);
    let gaps = starts
        .zip(ends)
        .filter_map(|(low, high)| can_give(low, high));
    let first = draws[0].cells.keys().next()?.clone();
    for (low, high) in gaps.collect_vec() {
        let remedy = "so a row is added that rolls again, as Foundry does";
        notes.push((span, format!("no result has a roll of {low}, {remedy}")));
        draws.push(TableResult {
            low,
            high,
            span,
            cells: ResultCells::from([
                (first.clone(), "Roll again".to_owned()),
                ("Instead".to_owned(), "again".to_owned()),
            ]),
        });
    }
    draws.sort_by_key(|draw| draw.low);
    Some(heading)
}
