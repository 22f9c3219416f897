//! Proposes which columns key a table. The checker then says which proposal holds.

use super::cell::{is_given, starts_as_dice};
use super::names;
use super::typed::TypedTable;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::{fold, is_dash, quoted};
use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

/// Rows that need more keys than this to tell them apart are probably duplicates.
const MOST_KEYS: usize = 3;

/// Lists the possible sets of key columns, the likeliest first.
pub fn proposals(table: &TypedTable) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let raw = table.raw;
    if !raw.by.is_empty() {
        let keys = raw.by.iter().map(|wanted| named(table, wanted));
        return Ok(vec![keys.try_collect()?]);
    }
    let all = 0..table.columns.len();
    let is_called_name =
        |&column: &usize| table.plain_name(column, &table.columns[column]) == "name";
    let is_usable = |&column: &usize| !table.is_die(column) && raw.column(column).all(is_given);
    let others = || (1..all.end).filter(is_usable);
    let is_words = |&column: &usize| {
        table.columns[column].is_words() && !table.headings[column].written.is_empty()
    };
    let words = || others().filter(is_words);
    if table.is_die(0) {
        // A row of a die table is best identified by a column of words.
        let partly = || others().find(|&column| table.columns[column].aside.is_some());
        let name = all
            .clone()
            .find(is_called_name)
            .or_else(|| words().next())
            .or_else(partly);
        return Ok(chain!(name, [0]).map(|key| vec![key]).collect());
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for cell in raw.column(0) {
        *counts.entry(fold(cell)).or_default() += 1;
    }
    let repeated: usize = counts.values().filter(|&&count| count > 1).sum();
    let mut proposals = vec![vec![0]];
    let named_column = words().find(is_called_name);
    // Dice name no row, and the keys of a JSON object may come in any order.
    if raw.column(0).all(starts_as_dice) || raw.is_plain && !is_words(&0) {
        proposals.splice(0..0, named_column.map(|name| vec![name]));
    }
    // A book may put an item's level before its name, and list it again for each level.
    if let Some(name) = words().next().filter(|_| raw.column(0).all(is_level)) {
        if !raw.column(name).map(fold).all_unique() {
            proposals.push(vec![name, 0]);
        } else if repeated > 0 {
            proposals.push(vec![name]);
        }
    }
    if repeated > 0 {
        let level = others().find(|&column| names_level(&table.headings[column].written));
        proposals.extend(level.map(|level| vec![0, level]));
    }
    // One repeated name is a mistake, but many mean that the first column marks sections.
    if repeated * 2 > raw.rows.len()
        && (repeated > 2 || words().next() == Some(1) || table.is_die(1.min(all.end - 1)))
    {
        if let Some(name) = named_column {
            let between = others().take_while(|&key| key < name).take(MOST_KEYS - 2);
            proposals.push(chain!([0], between, [name]).collect());
        }
        proposals.extend((1..MOST_KEYS).map(|more| chain!([0], others().take(more)).collect()));
        let die = all.clone().find(|&column| table.is_die(column));
        proposals.extend(die.map(|die| vec![0, die]));
    }
    proposals.extend(named_column.filter(|_| repeated > 0).map(|name| vec![name]));
    Ok(proposals.into_iter().unique().collect())
}

/// Tells whether a cell is a whole number, or that and above, as in `6+`.
fn is_level(cell: &str) -> bool {
    cell.trim_end_matches('+').parse::<u8>().is_ok()
        || cell
            .split_once(is_dash)
            .is_some_and(|(low, high)| [low, high].iter().all(|it| it.trim().parse::<u8>().is_ok()))
}

fn names_level(heading: &str) -> bool {
    let heading = fold(heading);
    matches!(
        &*heading,
        "tl" | "lvl" | "tech" | "tier" | "rank" | "grade" | "mark"
    ) || heading.ends_with("level")
}

fn named(table: &TypedTable, wanted: &str) -> Result<usize, Diagnostic> {
    let names: Vec<String> = (0..table.columns.len())
        .map(|index| table.plain_name(index, &table.columns[index]))
        .collect();
    let is_it = |&index: &usize| {
        fold(&names[index]) == fold(wanted)
            || fold(&table.headings[index].written) == fold(wanted)
            || names[index] == names::column(wanted, 1)
    };
    (0..names.len()).find(is_it).ok_or_else(|| {
        let (name, shown) = (&table.name, quoted(wanted));
        error!(
            UnknownName,
            "`{name}` has no column called {shown} to be a key"
        )
        .at(table.raw.header.span)
        .offer(wanted, names.iter().map(String::as_str))
    })
}
