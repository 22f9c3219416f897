//! Proposes which columns key a table. The checker then says which proposal holds.

use super::draft::TypedTable;
use super::found::is_dashes;
use super::names;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::words::{fold, quoted};
use rustc_hash::FxHashMap;

/// Rows that need more keys than this to tell them apart are probably duplicates.
const MOST_KEYS: usize = 3;

/// Lists the possible sets of key columns, the likeliest first.
pub fn proposals(draft: &TypedTable) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let found = draft.found;
    if !found.by.is_empty() {
        return Ok(vec![found.by.iter().map(|wanted| named(draft, wanted)).collect::<Result<_, _>>()?]);
    }
    let all = 0..draft.columns.len();
    let is_filled =
        |column: usize| found.rows.iter().all(|row| !row.cell(column).is_empty() && !is_dashes(row.cell(column)));
    let is_called_name = |&column: &usize| draft.plain_name(column, &draft.columns[column]) == "name";
    let others = || all.clone().skip(1).filter(|&column| !draft.is_die(column) && is_filled(column));
    let words =
        || others().filter(|&column| draft.columns[column].is_words() && !draft.headings[column].written.is_empty());
    if draft.is_die(0) {
        // A row of a die table is best identified by a column of words.
        let name = all.clone().find(is_called_name).or_else(|| words().next());
        return Ok(name.into_iter().chain([0]).map(|key| vec![key]).collect());
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    found.rows.iter().for_each(|row| *counts.entry(fold(row.cell(0))).or_default() += 1);
    let repeated: usize = counts.values().filter(|&&count| count > 1).sum();
    let mut proposals = vec![vec![0]];
    // One repeated name is a mistake, but many mean that the first column divides the table into sections.
    if repeated * 2 > found.rows.len()
        && (repeated > 2 || words().next() == Some(1) || draft.is_die(1.min(all.end - 1)))
    {
        proposals.extend(words().find(is_called_name).map(|name| {
            [0].into_iter().chain(others().take_while(|&key| key < name).take(MOST_KEYS - 2)).chain([name]).collect()
        }));
        proposals.extend((1..MOST_KEYS).map(|more| [0].into_iter().chain(others().take(more)).collect()));
        proposals.extend(all.clone().find(|&column| draft.is_die(column)).map(|die| vec![0, die]));
    }
    proposals.dedup();
    Ok(proposals)
}

fn named(draft: &TypedTable, wanted: &str) -> Result<usize, Diagnostic> {
    let names: Vec<String> =
        (0..draft.columns.len()).map(|index| draft.plain_name(index, &draft.columns[index])).collect();
    let is_it = |&index: &usize| {
        [&names[index], &draft.headings[index].written].iter().any(|name| fold(name) == fold(wanted))
            || names[index] == names::column(wanted, 1)
    };
    (0..names.len()).find(is_it).ok_or_else(|| {
        let problem = Diagnostic::error(
            Code::UnknownName,
            format!("`{}` has no column called {} to be a key", draft.name, quoted(wanted)),
        );
        problem.at(draft.found.header.span, "").offer(wanted, names.iter().map(String::as_str))
    })
}
