//! Describes the throws behind a rolled value.

use super::{Explainer, MOST_PARTS};
use crate::engine::eval::{Landing, Trace};
use crate::language::graph::RowId;
use crate::language::source::words::{counted, listed};

impl Explainer<'_, '_> {
    pub fn throws(&self, trace: &Trace) -> Vec<String> {
        let throws = trace
            .throws
            .iter()
            .filter(|throw| !throw.dice.handfuls.is_empty());
        let mut notes = Vec::new();
        for throw in throws.clone().take(MOST_PARTS) {
            let row = throw.row.map(|(row, landing)| self.landing(row, landing));
            let (dice, row) = (&throw.dice, row.unwrap_or_default());
            notes.push(format!("{dice} rolled {}{row}.", throw.total));
        }
        if let more @ 1.. = throws.count().saturating_sub(MOST_PARTS) {
            notes.push(format!("And {}.", counted(more, "more throw")));
        }
        notes
    }

    fn landing(&self, id: RowId, landing: Landing) -> String {
        let (graph, row) = (self.build.graph, &self.build.graph[id]);
        let next = row.instead.iter().map(|&section| &graph[section].title);
        let then = match landing {
            Landing::Stands if row.instead.is_empty() => String::new(),
            Landing::Stands => format!(", so roll on {}", listed(next, "and")),
            Landing::Again => ", so roll again".to_owned(),
            Landing::Refused => ", which fails the `where`, so roll again".to_owned(),
            Landing::Repeat => ", which gives nothing new, so roll again".to_owned(),
        };
        let (table, at) = (&graph[row.section].title, self.sources.location(row.span));
        format!(" on {table}: {}{then} ({at})", graph.row_name(id))
    }
}
