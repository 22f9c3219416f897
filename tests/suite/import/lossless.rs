//! Every cell of the input is in the output as it is shown, or a note says what happened to it.

use super::import;
use super::writers::files;
use crate::harness::Run;
use crate::properties::holds;
use itertools::Itertools;
use proptest::prelude::*;
use std::cell::Cell;

#[rustfmt::skip]
const HEADINGS: [&str; 14] = [
    "Mass (kg)", "Cost", "Notes", "Share (%)", "Tons", "Price (Cr)", "Damage", "Speed (kt)",
    "TL", "100", "200", "Fast (d6)", "3d6!", "Space (BVU)",
];

/// The kinds of cell that books and spreadsheets have. A column is mostly of one kind.
#[rustfmt::skip]
const KINDS: [&str; 16] = [
    "[1-9][0-9]{0,2}", "-?[0-9]\\.[0-9][1-9]", "[1-9],[0-9]{3}", "M?Cr[1-9][0-9]?", "[x×][1-9](\\.5)?",
    "([1-9] )?[1-3]/[2-8]|[1-9]?[½¼]", "[1-9][0-9]?%( of hull)?", "[1-9] (kg|t|kgs|tons|m)", "\\$[1-9][KM]?",
    "[1-3][dD](6|F|6!|6kh1|6x10)?(\\+1)?", "[1-3]-[4-9]|[1-9]\\+", "[1-9][*†]", "yes|no|Y|N|✓", "|-|—|n/a",
    "See below|Special|[1-9] per ton|3-Jan", "[A-Z][a-zé車 ,;:'\"*_`#|<>&\\[\\]()\\\\~=]{0,8}[a-z]",
];

fn column(rows: usize) -> impl Strategy<Value = Vec<String>> {
    (0..KINDS.len(), 0..KINDS.len()).prop_flat_map(move |(usual, odd)| {
        prop::collection::vec(prop_oneof![6 => KINDS[usual], 1 => KINDS[odd]], rows)
    })
}

fn table() -> impl Strategy<Value = Vec<Vec<String>>> {
    let headings = prop::sample::subsequence(&HEADINGS[..], 1..5).prop_shuffle();
    (headings, 1..7_usize).prop_flat_map(|(headings, rows)| {
        prop::collection::vec(column(rows), headings.len()).prop_map(move |columns| {
            let header = ["Name"].iter().chain(&headings).map(|it| it.to_string());
            let row = |at: usize| {
                let cells = columns
                    .iter()
                    .map(|cells| cells[at].split_whitespace().join(" "));
                [format!("Item {}", char::from(b'A' + at as u8))]
                    .into_iter()
                    .chain(cells)
                    .collect()
            };
            [header.collect()]
                .into_iter()
                .chain((0..rows).map(row))
                .collect()
        })
    })
}

fn printed_rows(run: &Run) -> Vec<Vec<String>> {
    let lines = run.out.lines().filter_map(|line| line.strip_prefix("  |"));
    let cells = |line: &str| {
        let line = line.replace("\\|", "\0");
        line.split('|')
            .map(|cell| cell.trim().replace('\0', "|"))
            .collect()
    };
    lines.map(cells).collect()
}

/// What is left of a cell without its numbers. One note stands for all the cells that share it.
fn marks(cell: &str) -> String {
    cell.replace(|c: char| c.is_numeric() || ",. ".contains(c), "")
}

fn is_noted(cell: &str, run: &Run) -> bool {
    let changed = run
        .err
        .lines()
        .filter_map(|line| line.split_once(", \"")?.1.split_once("\" is written"));
    let has_footnote = |line: &str| line.contains("has footnotes") && line.contains(cell);
    changed
        .into_iter()
        .any(|(old, _)| marks(old) == marks(cell))
        || run.out.lines().any(has_footnote)
}

#[test]
fn every_cell_is_printed_or_noted() {
    let refused = Cell::new(0);
    holds(120, table(), |rows| {
        let runs = files(&rows).map(|(name, bytes)| (name, import(name, bytes, "")));
        for (name, run) in &runs {
            let context = format!("{name}\n{rows:?}\n{}{}", run.out, run.err);
            if run.status != 0 {
                assert!(run.err.contains("stops at row"), "{context}");
                refused.set(refused.get() + 1);
                continue;
            }
            let printed = printed_rows(run);
            for row in &rows[1..] {
                let Some(own) = printed.iter().find(|own| own[0] == row[0]) else {
                    assert!(run.err.contains(&format!("\"{}", row[0])), "{context}");
                    continue;
                };
                // The cells that are printed as they stand must keep their order.
                let mut rest = own.iter();
                for cell in row.iter().filter(|cell| !cell.is_empty()) {
                    match rest.clone().position(|printed| printed == cell) {
                        _ if is_noted(cell, run) => {}
                        Some(at) => _ = rest.nth(at),
                        None => panic!("{cell} is lost from {context}"),
                    }
                }
            }
            for heading in &rows[0] {
                let words = heading.to_lowercase();
                let first = words.split(' ').next().unwrap();
                assert!(
                    run.out.to_lowercase().contains(first.trim_end_matches('!')),
                    "{context}"
                );
                assert!(!heading.contains('!') || run.out.contains('!'), "{context}");
            }
        }
        // A file of data has no layout to undo, so JSON alone may differ.
        let laid_out = runs.iter().filter(|(name, _)| *name != "t.json");
        assert!(
            laid_out.clone().map(|(_, run)| &run.out).all_equal(),
            "{:#?}",
            laid_out.collect_vec()
        );
    });
    // Refusing every table would lose no cell either.
    assert!(refused.get() <= 30, "{} of 600 were refused", refused.get());
}
