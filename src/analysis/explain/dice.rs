//! Words the throws behind a rolled value.

use super::{Explainer, MOST_PARTS};
use crate::engine::eval::Trace;
use crate::language::graph::RowId;
use crate::language::source::words::{counted, listed};

impl Explainer<'_, '_> {
    pub fn throws(&self, trace: &Trace) -> Vec<String> {
        let graph = self.build.graph;
        let outcome = |row: RowId, is_rerolled: bool| {
            let next = listed(
                graph[row]
                    .instead
                    .iter()
                    .map(|&section| &graph[section].title),
                "and",
            );
            let then = match (graph[row].instead.is_empty(), is_rerolled) {
                (true, false) => String::new(),
                (true, true) => ", which fails the `where`, so roll again".to_owned(),
                (false, true) => ", so roll again".to_owned(),
                (false, false) => format!(", so roll on {next}"),
            };
            format!(
                " on {}: {}{then} ({})",
                graph[graph[row].section].title,
                graph.row_name(row),
                self.sources.location(graph[row].span)
            )
        };
        let throws = trace
            .throws
            .iter()
            .filter(|throw| !throw.dice.handfuls.is_empty());
        let mut notes: Vec<String> = throws
            .clone()
            .take(MOST_PARTS)
            .map(|throw| {
                format!(
                    "{} rolled {}{}.",
                    throw.dice,
                    throw.total,
                    throw
                        .row
                        .map(|row| outcome(row, throw.is_rerolled))
                        .unwrap_or_default()
                )
            })
            .collect();
        notes.extend(
            throws
                .count()
                .checked_sub(MOST_PARTS + 1)
                .map(|more| format!("And {}.", counted(more + 1, "more throw"))),
        );
        notes
    }
}
