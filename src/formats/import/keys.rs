//! Proposes which columns key a table. The checker then says which proposal holds.

use super::names;
use super::raw::is_dashes;
use super::typed::TypedTable;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::{fold, quoted};
use rustc_hash::FxHashMap;

/// Rows that need more keys than this to tell them apart are probably duplicates.
const MOST_KEYS: usize = 3;

/// Lists the possible sets of key columns, the likeliest first.
pub fn proposals(table: &TypedTable) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let raw = table.raw;
    if !raw.by.is_empty() {
        return Ok(vec![
            raw.by
                .iter()
                .map(|wanted| named(table, wanted))
                .collect::<Result<_, _>>()?,
        ]);
    }
    let all = 0..table.columns.len();
    let is_filled = |column: usize| {
        raw.rows
            .iter()
            .all(|row| !row.cell(column).is_empty() && !is_dashes(row.cell(column)))
    };
    let is_called_name =
        |&column: &usize| table.plain_name(column, &table.columns[column]) == "name";
    let others = || {
        all.clone()
            .skip(1)
            .filter(|&column| !table.is_die(column) && is_filled(column))
    };
    let words = || {
        others().filter(|&column| {
            table.columns[column].is_words() && !table.headings[column].written.is_empty()
        })
    };
    if table.is_die(0) {
        // A row of a die table is best identified by a column of words.
        let name = all.clone().find(is_called_name).or_else(|| words().next());
        return Ok(name.into_iter().chain([0]).map(|key| vec![key]).collect());
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    raw.rows
        .iter()
        .for_each(|row| *counts.entry(fold(row.cell(0))).or_default() += 1);
    let repeated: usize = counts.values().filter(|&&count| count > 1).sum();
    let mut proposals = vec![vec![0]];
    // One repeated name is a mistake, but many mean that the first column divides the table into sections.
    if repeated * 2 > raw.rows.len()
        && (repeated > 2 || words().next() == Some(1) || table.is_die(1.min(all.end - 1)))
    {
        proposals.extend(words().find(is_called_name).map(|name| {
            [0].into_iter()
                .chain(others().take_while(|&key| key < name).take(MOST_KEYS - 2))
                .chain([name])
                .collect()
        }));
        proposals.extend(
            (1..MOST_KEYS).map(|more| [0].into_iter().chain(others().take(more)).collect()),
        );
        proposals.extend(
            all.clone()
                .find(|&column| table.is_die(column))
                .map(|die| vec![0, die]),
        );
    }
    proposals.dedup();
    Ok(proposals)
}

fn named(table: &TypedTable, wanted: &str) -> Result<usize, Diagnostic> {
    let names: Vec<String> = (0..table.columns.len())
        .map(|index| table.plain_name(index, &table.columns[index]))
        .collect();
    let is_it = |&index: &usize| {
        [&names[index], &table.headings[index].written]
            .iter()
            .any(|name| fold(name) == fold(wanted))
            || names[index] == names::column(wanted, 1)
    };
    (0..names.len()).find(is_it).ok_or_else(|| {
        let problem = error!(
            UnknownName,
            "`{}` has no column called {} to be a key",
            table.name,
            quoted(wanted)
        );
        problem
            .at(table.raw.header.span)
            .offer(wanted, names.iter().map(String::as_str))
    })
}
