//! The workbench inside a page that has no server. Each message from the page gets one answer.
//!
//! The page owns the folder and decides what runs next, so the engine can be ended and started
//! again between any two messages.

mod archives;
mod folder;

use super::workbench::{JobProgress, Reply, RequestError, Response, Slices, Workbench, ready};
use crate::formats::page::PageContents;
use crate::jobs::{MemoryFiles, provide_packs};
use crate::language::parallel::{Control, Threads};
use crate::language::source::paths::slashed;
use base64::prelude::{BASE64_STANDARD, Engine};
use folder::PageFolder;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A long job gives way this often, so that the form stays quick while it runs.
const SLICE_MS: f64 = 25.0;

const ONE_THREAD: Threads = Threads {
    count: 1,
    run: |_, work| work(),
};

#[derive(Deserialize)]
pub struct Start {
    contents: PageContents,
    folder_name: String,
    folder_id: String,
}

#[derive(Deserialize)]
struct Message {
    /// This names the request, until it has been answered.
    id: u64,
    /// A message with no route asks for the next slice of a long job.
    route: Option<String>,
    #[serde(default)]
    body: Json,
    /// The files that have changed since the last message, in base64. A lost one is `None`.
    files: BTreeMap<PathBuf, Option<String>>,
    /// The long jobs that the page is still waiting for.
    awaited: Vec<u64>,
}

pub struct Standalone {
    workbench: Workbench,
    folder: Arc<PageFolder>,
    long_jobs: BTreeMap<u64, (Slices, Arc<JobProgress>)>,
    /// Gives the time in milliseconds.
    clock: fn() -> f64,
}

impl Standalone {
    pub fn new(start: Start, clock: fn() -> f64) -> Standalone {
        provide_packs(start.contents.packs);
        let shared = start.contents.campaign.map(|campaign| {
            let files = campaign.files.into_iter();
            let files = files.map(|(path, text)| (path.into(), text.into_bytes().into()));
            MemoryFiles(files.collect())
        });
        let folder = Arc::new(PageFolder::new(shared));
        let mut workbench = Workbench::new(folder.clone(), start.folder_name, ONE_THREAD);
        workbench.origin = start.folder_id;
        Standalone {
            workbench,
            folder,
            long_jobs: BTreeMap::new(),
            clock,
        }
    }

    /// The answer has a `status` and a `body`, unless the job has more slices to do, and the files
    /// that have been `written`.
    pub fn answer(&mut self, message: &[u8]) -> String {
        let response = match serde_json::from_slice(message) {
            Ok(message) => self.respond(message),
            Err(error) => Some(RequestError::unreadable(&error).into()),
        };
        let written = self.folder.take_written().into_iter();
        let written = written.map(|(path, bytes)| (slashed(&path), BASE64_STANDARD.encode(bytes)));
        let written = json!(BTreeMap::from_iter(written));
        match response {
            Some(Response { status, json }) => {
                format!(r#"{{"status":{status},"body":{json},"written":{written}}}"#)
            }
            None => format!(r#"{{"written":{written}}}"#),
        }
    }

    fn respond(&mut self, message: Message) -> Option<Response> {
        for (path, encoded) in message.files {
            let bytes = encoded.and_then(|it| BASE64_STANDARD.decode(it).ok());
            self.folder.update(&path, bytes);
        }
        self.long_jobs.retain(|id, _| message.awaited.contains(id));
        let job = Arc::default();
        let reply = match message.route.as_deref() {
            None => return self.advance(message.id),
            Some("zip") => ready(message.body, archives::zip),
            Some("unzip") => ready(message.body, archives::unzip),
            Some(route) => Ok(self.workbench.answer(route, message.body, &job)),
        };
        match reply {
            Err(error) => Some(error.into()),
            Ok(Reply::Ready(response)) => Some(response),
            Ok(Reply::Pending(slices)) => {
                self.long_jobs.insert(message.id, (slices, job));
                None
            }
        }
    }

    fn advance(&mut self, id: u64) -> Option<Response> {
        let Some((slices, job)) = self.long_jobs.get_mut(&id) else {
            let lost = "This was stopped when the workbench was restarted. Try it again.";
            return Some(RequestError::new(500, lost).into());
        };
        let (clock, end) = (self.clock, (self.clock)() + SLICE_MS);
        let response = slices(Control {
            threads: ONE_THREAD,
            stop: &job.stop,
            progress: &|done, all| {
                job.report(done, all);
                clock() < end
            },
        })?;
        self.long_jobs.remove(&id);
        Some(response)
    }
}
