//! Runs a search or a fix, and gives each design that it finds as the vehicle's new text.

use super::{Draft, JobProgress, OnDraft, Reply, RequestError, RouteResult, Workbench, pending};
use crate::formats::document::EditError;
use crate::jobs::{FixQuery, InputEdit, PathKey, Search, SearchQuery, SearchResults, Session};
use crate::language::diagnostic::{Code, Outcome};
use crate::language::source::words::without_commands;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::sync::Arc;

/// More designs than this may keep a page waiting for minutes.
const MOST_TO_WAIT_FOR: u64 = 50_000_000;

#[derive(Deserialize)]
pub struct SearchBody {
    /// The page follows and stops the search by this name.
    job: String,
    vary: Vec<VariedInput>,
    #[serde(default)]
    add: Vec<AddedList>,
    condition: Option<String>,
    #[serde(default)]
    conditions: Vec<String>,
    #[serde(default)]
    maximize: Vec<String>,
    #[serde(default)]
    minimize: Vec<String>,
    #[serde(default)]
    method: Method,
    effort: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Every,
    Improve,
    /// It tries every design, unless they are too many.
    Either,
}

#[derive(Deserialize)]
struct VariedInput {
    path: Vec<PathKey>,
    /// This is what `--vary` would take.
    written: String,
}

#[derive(Deserialize)]
struct AddedList {
    /// This is what `--add` would take.
    written: String,
    most: usize,
}

#[derive(Serialize)]
struct WinnerTable {
    headings: Vec<String>,
    winners: Vec<WinnerRow>,
    notes: Vec<String>,
    improved: bool,
    stopped: bool,
}

#[derive(Serialize)]
struct WinnerRow {
    cells: Vec<String>,
    /// These set its varied inputs.
    edits: Vec<InputEdit>,
    /// This is the whole vehicle, with any parts that it adds.
    text: String,
}

impl SearchBody {
    fn start(&self, session: &mut Session, draft: &Draft) -> Outcome<Search> {
        let mut query = SearchQuery {
            vehicle: draft.request(),
            vary: self.vary.iter().map(|it| it.written.clone()).collect(),
            add: self.add.iter().map(|it| it.written.clone()).collect(),
            most: self.add.iter().map(|it| it.most).collect(),
            conditions: self
                .conditions
                .iter()
                .chain(&self.condition)
                .cloned()
                .collect(),
            maximize: self.maximize.clone(),
            minimize: self.minimize.clone(),
            ..SearchQuery::default()
        };
        if self.method != Method::Improve {
            let search = session.search(&query).map(|(search, _)| search);
            let is_too_large = match &search {
                Ok(search) => search.size() > MOST_TO_WAIT_FOR,
                Err(problems) => problems.iter().all(|problem| problem.code == Code::Limit),
            };
            let can_improve = query.maximize.len() + query.minimize.len() < 2;
            if !(is_too_large && can_improve && self.method == Method::Either) {
                return search;
            }
        }
        query.improve = Some(self.effort.unwrap_or(1).clamp(1, 1_000));
        Ok(session.search(&query)?.0)
    }
}

impl Workbench {
    pub(super) fn search(
        &self,
        OnDraft { draft, asked }: OnDraft<SearchBody>,
        job: &Arc<JobProgress>,
    ) -> RouteResult<Reply> {
        self.running.add(asked.job.clone(), job);
        let (search, mut session) = self.run_on(&draft, |session, _| {
            let search = asked.start(session, &draft);
            search.map(|search| (search, session.clone()))
        })?;
        job.report(0, search.size());
        Ok(pending(search, move |search| {
            let finish = || {
                let results = search.finish(session.sources())?;
                let vehicles = results.best.iter().map(|winner| &winner.vehicle);
                let texts = session.rewritten(&draft.file, &draft.text, vehicles)?;
                Ok(table(&results, &asked.vary, texts))
            };
            finish().map_err(|error| RequestError::of_edit(error, session.sources()))
        }))
    }

    pub(super) fn fix(&self, draft: Draft) -> RouteResult<Json> {
        self.run_on(&draft, |session, vehicle| {
            let (results, _) = session.fix(&FixQuery {
                vehicle,
                ..FixQuery::default()
            })?;
            let vehicles = results.fixes.iter().map(|fix| &fix.vehicle);
            let texts = session.rewritten(&draft.file, &draft.text, vehicles)?;
            let fixes = results.fixes.iter().zip(texts).map(|(fix, text)| {
                json!({ "changes": fix.changes, "effects": fix.effects, "text": text })
            });
            Ok::<_, EditError>(json!({ "fixes": Vec::from_iter(fixes) }))
        })
    }
}

fn table(results: &SearchResults, varied: &[VariedInput], texts: Vec<String>) -> WinnerTable {
    let winners = results
        .best
        .iter()
        .zip(texts)
        .map(|(winner, text)| WinnerRow {
            cells: winner.cells.iter().map(|cell| cell.shown.clone()).collect(),
            edits: varied
                .iter()
                .map(|input| InputEdit::copying(&winner.vehicle.inputs, &input.path))
                .collect(),
            text,
        });
    let mut notes = Vec::from_iter(results.notes().iter().filter_map(|it| without_commands(it)));
    let failure = results.failure.as_ref();
    if let Some(problem) = failure.and_then(|failure| failure.problem.as_ref()) {
        let why = &problem.message;
        notes.push(format!("In the first that can't be worked out, {why}."));
    }
    if results.stopped && !results.is_local {
        let caveat =
            "Those were picked from all over the range, and a better one may be among the rest.";
        notes.insert(1, caveat.to_owned());
    }
    WinnerTable {
        headings: results.headings.iter().map(|it| it.name.clone()).collect(),
        winners: winners.collect(),
        notes,
        improved: results.is_local,
        stopped: results.stopped,
    }
}
