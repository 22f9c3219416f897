//! Runs a search, and gives each winner as the edits that turn the vehicle into it.

use super::desk::{Draft, WorkbenchState};
use super::edit::{Edit, Key};
use super::form::json;
use super::jobs::Job;
use super::refusal::RequestError;
use crate::analysis::search::{Search, SearchRequest, SearchResults};
use crate::engine::vehicle::{Data, Entry, Record};
use crate::language::parallel::{Control, Task};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Quest {
    #[serde(flatten)]
    draft: Draft,
    /// A name to follow and stop it by.
    job: String,
    vary: Vec<Axis>,
    condition: Option<String>,
    #[serde(default)]
    maximize: Vec<String>,
    #[serde(default)]
    minimize: Vec<String>,
}

#[derive(Deserialize)]
struct Axis {
    path: Vec<Key>,
    /// As `--vary` takes it.
    written: String,
}

#[derive(Serialize)]
pub struct Results {
    headings: Vec<String>,
    winners: Vec<Winner>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Winner {
    cells: Vec<String>,
    edits: Vec<Edit>,
}

pub fn search(desk: &WorkbenchState, quest: Quest, job: &Arc<Job>) -> Result<Results, RequestError> {
    desk.jobs.add(quest.job, job);
    let mut opened = desk.open(&quest.draft)?;
    let request = SearchRequest {
        vary: quest.vary.iter().map(|axis| opened.typed(&axis.written)).collect(),
        conditions: quest.condition.iter().map(|text| opened.typed(text)).collect(),
        maximize: quest.maximize.iter().map(|text| opened.typed(text)).collect(),
        minimize: quest.minimize.iter().map(|text| opened.typed(text)).collect(),
        top: None,
        sample: None,
    };
    let mut search =
        Search::new(&opened.plan, &opened.vehicle, &request).map_err(|problems| opened.refuse(problems))?;
    // One core is left for the form and the browser.
    let cores = crate::host::threads::all_cores();
    let threads = cores.at_most(cores.count - 1);
    job.report(0, search.size());
    let progress = |tried, all| {
        job.report(tried, all);
        true
    };
    search.run_to_end(Control { threads, stop: &job.cancelled, progress: &progress });
    let found = search.finish(&opened.sources).map_err(|problems| opened.refuse(problems))?;
    Ok(results(&found, &quest.vary))
}

fn results(found: &SearchResults, axes: &[Axis]) -> Results {
    let winners = found.best.iter().map(|winner| {
        let edit = |axis: &Axis| Edit {
            path: axis.path.clone(),
            value: entry(&winner.vehicle.inputs, &axis.path).map(json).into(),
        };
        Winner {
            cells: winner.cells.iter().map(|cell| cell.shown.clone()).collect(),
            edits: axes.iter().map(edit).collect(),
        }
    });
    let failure = found.failure.iter().filter_map(|failure| failure.problem.as_ref());
    let failure = failure.map(|problem| format!("In the first that can't be worked out, {}.", problem.message));
    Results {
        headings: found.headings.iter().map(|heading| heading.name.clone()).collect(),
        winners: winners.collect(),
        notes: found.notes().into_iter().chain(failure).collect(),
    }
}

fn entry<'r>(record: &'r Record, path: &[Key]) -> Option<&'r Entry> {
    let (Key::Name(name), mut rest) = path.split_first()? else { return None };
    let mut found = &record.iter().find(|(key, _)| *key.text == **name)?.1;
    if let (Data::List(entries), [Key::Position(index), after @ ..]) = (&found.data, rest) {
        (found, rest) = (entries.get(*index)?, after);
    }
    match &found.data {
        Data::Record(inner) if !rest.is_empty() => entry(inner, rest),
        _ => rest.is_empty().then_some(found),
    }
}
