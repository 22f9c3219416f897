//! Runs a search, and gives each winner as the edits that turn the vehicle into it.

use super::questions::OnDraft;
use super::{JobProgress, Reply, RequestError, RouteResult, Workbench, pending};
use crate::jobs::{InputEdit, PathKey, SearchQuery, SearchResults};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct SearchBody {
    /// The page follows and stops the search by this name.
    job: String,
    vary: Vec<VariedInput>,
    condition: Option<String>,
    #[serde(default)]
    maximize: Vec<String>,
    #[serde(default)]
    minimize: Vec<String>,
}

#[derive(Deserialize)]
struct VariedInput {
    path: Vec<PathKey>,
    /// This is what `--vary` would take.
    written: String,
}

#[derive(Serialize)]
struct WinnerTable {
    headings: Vec<String>,
    winners: Vec<WinnerRow>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct WinnerRow {
    cells: Vec<String>,
    edits: Vec<InputEdit>,
}

impl Workbench {
    pub(super) fn search(
        &self,
        OnDraft { draft, asked }: OnDraft<SearchBody>,
        job: &Arc<JobProgress>,
    ) -> RouteResult<Reply> {
        let SearchBody {
            job: name,
            vary: varied,
            condition,
            maximize,
            minimize,
        } = asked;
        self.running.add(name, job);
        let (search, sources) = self.run_on(&draft, |session, vehicle| {
            let (vary, conditions) = (
                varied.iter().map(|input| input.written.clone()).collect(),
                Vec::from_iter(condition),
            );
            let query = SearchQuery {
                vehicle,
                vary,
                conditions,
                maximize,
                minimize,
                ..SearchQuery::default()
            };
            Ok((session.search(&query)?.0, session.sources().clone()))
        })?;
        job.report(0, search.size());
        Ok(pending(search, move |search| {
            let results = search
                .finish(&sources)
                .map_err(|problems| RequestError::of(problems, &sources))?;
            Ok(table(&results, &varied))
        }))
    }
}

fn table(results: &SearchResults, varied: &[VariedInput]) -> WinnerTable {
    let winners = results.best.iter().map(|winner| WinnerRow {
        cells: winner.cells.iter().map(|cell| cell.shown.clone()).collect(),
        edits: varied
            .iter()
            .map(|input| InputEdit::copying(&winner.vehicle.inputs, &input.path))
            .collect(),
    });
    let mut notes = results.notes();
    if let Some(problem) = results
        .failure
        .as_ref()
        .and_then(|failure| failure.problem.as_ref())
    {
        notes.push(format!(
            "In the first that can't be worked out, {}.",
            problem.message
        ));
    }
    let headings = results
        .headings
        .iter()
        .map(|heading| heading.name.clone())
        .collect();
    WinnerTable {
        headings,
        winners: winners.collect(),
        notes,
    }
}
