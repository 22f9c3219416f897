//! Makes a row for each run of totals that draws the same results.

use super::results::TableResult;
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{LinkKind, RawLink};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;
use crate::language::source::words::counted;
use crate::language::syntax;
use indexmap::IndexMap;
use itertools::{Itertools, chain};

pub struct Draw {
    pub low: i64,
    /// This is `i64::MAX` for the totals that exploding dice reach past every result.
    pub high: i64,
    pub result: TableResult,
    pub span: Span,
}

impl Draw {
    pub fn totals(&self) -> String {
        match (self.low, self.high) {
            (low, i64::MAX) => format!("from {low}"),
            (low, high) if low == high => low.to_string(),
            (low @ ..0, high) => format!("{low} to {high}"),
            (low, high) => format!("{low}-{high}"),
        }
    }
}

/// Foundry gives every result whose range holds the roll, so results that overlap share a row.
pub fn without_overlaps(
    mut draws: Vec<Draw>,
    notes: &mut Vec<ImportNote>,
) -> Result<Vec<Draw>, Diagnostic> {
    const MOST_TOGETHER: usize = 50;
    draws.sort_by_key(|draw| draw.low);
    let edges = draws.iter().flat_map(|draw| [draw.low, draw.high + 1]);
    let (mut rows, mut open) = (Vec::new(), Vec::<&Draw>::new());
    let mut grouped = GroupedNotes::default();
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
        if let count @ 2.. = open.len() {
            let outcome = "at once, so they share a row";
            grouped.add(
                last.span,
                || format!("a roll of {low} draws {count} results"),
                outcome,
            );
        }
        let result = together(open.iter().map(|draw| &draw.result).collect());
        rows.push(Draw {
            low,
            high: end - 1,
            result,
            span: last.span,
        });
    }
    grouped.move_to(notes);
    Ok(rows)
}

fn together(results: Vec<&TableResult>) -> TableResult {
    if let [only] = results[..] {
        return only.clone();
    }
    let mut all = TableResult::default();
    let cells = results.iter().flat_map(|result| &result.cells);
    let mut by_heading: IndexMap<&String, Vec<&String>> = IndexMap::new();
    cells.for_each(|(heading, cell)| by_heading.entry(heading).or_default().push(cell));
    // The results of a row that rolls twice say the same, and need say it only once.
    let are_rolls = results
        .iter()
        .all(|it| it.links.iter().any(|link| link.kind == LinkKind::Roll));
    for (heading, mut cells) in by_heading {
        cells.dedup_by(|a, b| are_rolls && a == b);
        all.cells.insert(heading.clone(), cells.iter().join("; "));
    }
    for result in results {
        if result.links.iter().any(|link| link.kind.may_be_followed()) {
            all.links.extend(result.links.iter().cloned());
        } else {
            all.links.push(RawLink::result(1, result.name()));
        }
    }
    all
}

/// Returns the formula as a die column's heading, if it can be one. It adds a row that rolls again
/// for each total that no result has, as Foundry would.
pub fn with_die(
    formula: &str,
    draws: &mut Vec<Draw>,
    notes: &mut Vec<ImportNote>,
) -> Option<String> {
    // In Foundry an `x` explodes dice and never multiplies them, so `1d6x10` must not parse.
    let formula = syntax::formula(&formula.replace(['x', 'X'], "!"), Span::default());
    let dice = formula.ok()?.plain_dice().filter(|dice| dice.count() > 0)?;
    let (lowest, highest) = dice.extremes();
    if let Some(last) = draws
        .last_mut()
        .filter(|last| dice.explodes() && last.high >= highest)
    {
        last.high = highest;
    }
    let is_impossible = |draw: &Draw| {
        draw.low < lowest
            || draw.high > highest
            || dice.totals_within(draw.low, draw.high).is_none()
    };
    let first = draws.first().filter(|_| !draws.iter().any(is_impossible))?;
    let (span, name) = (first.span, first.result.cells.keys().next()?.clone());
    let starts = chain!([lowest], draws.iter().map(|draw| draw.high + 1));
    let ends = draws.iter().map(|draw| draw.low - 1).chain([highest]);
    let gaps = starts
        .zip(ends)
        .filter_map(|(low, high)| dice.totals_within(low, high));
    let mut grouped = GroupedNotes::default();
    for (low, high) in gaps.collect_vec() {
        let remedy = "so a row is added that rolls again, as Foundry does";
        grouped.add(span, || format!("no result has a roll of {low},"), remedy);
        let cells = [(&*name, "Roll again"), ("Instead", "again")];
        let cells = cells
            .map(|(heading, cell)| (heading.to_owned(), cell.to_owned()))
            .into();
        let result = TableResult {
            cells,
            ..TableResult::default()
        };
        draws.push(Draw {
            low,
            high,
            span,
            result,
        });
    }
    grouped.move_to(notes);
    draws.sort_by_key(|draw| draw.low);
    if let Some(last) = draws.last_mut().filter(|_| dice.explodes()) {
        last.high = i64::MAX;
    }
    Some(dice.heading())
}
