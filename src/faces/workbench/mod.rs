//! The workbench: a page, and the requests that it makes.
//! They are plain data, so any transport can carry them.
//!
//! The page holds all unsaved work and sends it with each request, so any number of pages can be
//! open.

mod documents;
mod error;
mod progress;
mod questions;
mod search;
mod view;
mod watch;

pub use error::RequestError;
pub use progress::JobProgress;

use crate::formats::html;
use crate::jobs::{Files, Session, VehicleRequest, VehicleSource};
use crate::language::diagnostic::Outcome;
use crate::language::parallel::{Control, Task, Threads};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use watch::{Buffers, Revisions, WatchedSession};

pub struct Workbench {
    files: Arc<dyn Files>,
    folder_name: String,
    threads: Threads,
    /// A request takes this out while it works, so that a slow one never makes another wait.
    idle: Mutex<Option<WatchedSession>>,
    running: progress::RunningJobs,
}

/// The status is one of HTTP's.
pub struct Response {
    pub status: u16,
    pub json: String,
}

pub enum Reply {
    Ready(Response),
    /// Each call does one slice of a long job, and the last gives its response.
    Pending(Box<dyn FnMut(Control) -> Option<Response>>),
}

type RouteResult<T> = Result<T, RequestError>;

/// A vehicle as a page holds it.
#[derive(Deserialize)]
struct Draft {
    /// Where it is, or is to be, saved.
    file: PathBuf,
    text: String,
    #[serde(default)]
    buffers: Buffers,
}

impl Workbench {
    pub fn new(files: Arc<dyn Files>, folder_name: String, threads: Threads) -> Workbench {
        Workbench {
            files,
            folder_name,
            threads,
            idle: Mutex::default(),
            running: Default::default(),
        }
    }

    /// `job` is how a long job is followed and stopped.
    pub fn answer(&self, route: &str, body: serde_json::Value, job: &Arc<JobProgress>) -> Reply {
        let reply = match route {
            "shelf" => Ok(Reply::Ready(Response::of(self.list()))),
            "new" => ready(body, |request| self.new_document(request)),
            "open" => ready(body, |request| self.open(request)),
            "save" => ready(body, |request| self.save(request)),
            "revisions" => ready(body, |request| Ok(self.revisions(request))),
            "view" => ready(body, |request| self.view(request)),
            "explain" => ready(body, |request| self.explain(request)),
            "effect" => ready(body, |request| self.effect(request)),
            "check" => ready(body, |request| self.check(request)),
            "progress" => ready(body, |request| Ok(self.running.follow(request))),
            "plot" => parse(body).and_then(|request| self.plot(request)),
            "odds" => parse(body).and_then(|request| self.odds(request)),
            "search" => parse(body).and_then(|request| self.search(request, job)),
            _ => Err(RequestError::new(404, "The workbench has no such route.")),
        };
        reply.unwrap_or_else(|error| Reply::Ready(error.into()))
    }

    /// Runs a job on the files as a page sees them.
    /// It also gives the files that the outcome rests on.
    fn run<T>(
        &self,
        buffers: &Buffers,
        job: impl FnOnce(&mut Session) -> Outcome<T>,
    ) -> (RouteResult<T>, Revisions) {
        let idle = locked(&self.idle).take();
        let mut watched =
            idle.unwrap_or_else(|| WatchedSession::new(self.files.clone(), self.threads));
        let session = watched.current(buffers);
        let outcome =
            job(session).map_err(|problems| RequestError::of(problems, session.sources()));
        session.release_requests();
        let seen = watched.seen();
        *locked(&self.idle) = Some(watched);
        (outcome, seen)
    }

    fn run_on<T>(
        &self,
        draft: &Draft,
        job: impl FnOnce(&mut Session, VehicleRequest) -> Outcome<T>,
    ) -> RouteResult<T> {
        self.run(&draft.buffers, |session| job(session, draft.request()))
            .0
    }

    /// Gives a session for work whose reading is not worth keeping.
    fn fresh_session(&self) -> Session {
        Session::new(self.files.clone(), self.threads)
    }
}

impl Draft {
    fn request(&self) -> VehicleRequest {
        VehicleRequest {
            source: VehicleSource::Unsaved(self.file.clone(), self.text.clone()),
            ..Default::default()
        }
    }
}

impl Response {
    fn of(answer: impl Serialize) -> Response {
        Response {
            status: 200,
            json: serde_json::to_string(&answer).unwrap_or_default(),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse<Q: DeserializeOwned>(body: serde_json::Value) -> RouteResult<Q> {
    serde_json::from_value(body)
        .map_err(|error| RequestError::unusable(format!("The request can't be read: {error}.")))
}

fn ready<Q: DeserializeOwned, A: Serialize>(
    body: serde_json::Value,
    route: impl FnOnce(Q) -> RouteResult<A>,
) -> RouteResult<Reply> {
    Ok(Reply::Ready(Response::of(route(parse(body)?)?)))
}

fn pending<T: Task + 'static, A: Serialize>(
    task: T,
    finish: impl FnOnce(T) -> RouteResult<A> + 'static,
) -> Reply {
    let mut running = Some((task, finish));
    Reply::Pending(Box::new(move |control| {
        let (task, finish) = running.take_if(|(task, _)| !task.advance(control))?;
        Some(finish(task).map_or_else(Response::from, Response::of))
    }))
}

#[derive(rust_embed::Embed)]
#[folder = "src/faces/workbench/assets/"]
struct Assets;

/// Gives the media type and the bytes of one of the page's own files.
pub fn asset(name: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let name = if name.is_empty() { "index.html" } else { name };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((
        kind,
        if name == "sheet.css" {
            html::STYLE.as_bytes().into()
        } else {
            Assets::get(name)?.data
        },
    ))
}
