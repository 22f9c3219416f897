//! The workbench: a page, and the requests that it makes.
//! They are plain data, so any transport can carry them.
//!
//! The page holds all unsaved work and sends it with each request, so any number of pages can be
//! open.

mod compose;
mod documents;
mod editor;
mod error;
mod folder;
mod progress;
mod questions;
pub mod reach;
mod search;
mod sharing;
mod testing;
mod view;
mod watch;

#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub use compose::DroppedFile;
pub use error::RequestError;
pub use progress::JobProgress;

use crate::formats::document::EditError;
use crate::formats::html;
use crate::jobs::{Files, Session, VehicleRequest};
use crate::language::parallel::{Control, Task, Threads};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use watch::{Buffers, Revisions, WatchedSession};

pub struct Workbench {
    /// This tells the folder from every other for as long as it stays where it is.
    pub origin: String,
    /// A built page without its contents. Sharing needs it, unless the workbench is in one.
    pub shell: Option<String>,
    files: Arc<dyn Files>,
    folder_name: String,
    threads: Threads,
    /// This tells the folder from any other that is served at the same address.
    folder_id: String,
    /// A request takes one out while it works, so that a slow one never makes another wait.
    idle: Mutex<Vec<WatchedSession>>,
    running: progress::RunningJobs,
}

/// The status is one of HTTP's.
pub struct Response {
    pub status: u16,
    pub json: String,
}

pub enum Reply {
    Ready(Response),
    Pending(Slices),
}

/// Each call does one slice of a long job, and the last gives its response.
pub type Slices = Box<dyn FnMut(Control) -> Option<Response>>;

pub type RouteResult<T> = Result<T, RequestError>;

/// A vehicle as a page holds it.
#[derive(Deserialize)]
struct Draft {
    /// Where it is, or is to be, saved.
    file: PathBuf,
    text: String,
    #[serde(default)]
    buffers: Buffers,
}

/// A question about a vehicle.
#[derive(Deserialize)]
struct OnDraft<Q> {
    #[serde(flatten)]
    draft: Draft,
    #[serde(flatten)]
    asked: Q,
}

impl Workbench {
    pub fn new(files: Arc<dyn Files>, folder_name: String, threads: Threads) -> Workbench {
        let root = files.identity("".as_ref());
        Workbench {
            origin: root.to_string_lossy().into_owned(),
            shell: None,
            folder_id: watch::hash(root),
            files,
            folder_name,
            threads,
            idle: Mutex::default(),
            running: Default::default(),
        }
    }

    /// `job` is how a long job is followed and stopped.
    pub fn answer(&self, route: &str, body: serde_json::Value, job: &Arc<JobProgress>) -> Reply {
        let is_elsewhere = |id: &str| id != self.folder_id;
        let reply = match route {
            _ if body["folder_id"].as_str().is_some_and(is_elsewhere) => Err(RequestError::new(
                421,
                "The workbench is now running in another folder. Start it in this page's folder \
                 again to carry on, or reload the page to work in the new one.",
            )),
            "shelf" => Ok(Reply::Ready(Response::of(self.list()))),
            "new" => ready(body, |request| self.new_document(request)),
            "open" => ready(body, |request| self.open(request)),
            "save" => ready(body, |request| self.save(request)),
            "revisions" => ready(body, |request| Ok(self.revisions(request))),
            "view" => ready(body, |request| self.view(request)),
            "explain" => ready(body, |request| self.explain(request)),
            "effect" => ready(body, |request| self.effect(request)),
            "check" => ready(body, |request| self.check(request)),
            "rules" => ready(body, |request| self.list_rules(request)),
            "compare" => ready(body, |request| self.compare(request)),
            "impact" => ready(body, |request| self.impact(request)),
            "designs" => ready(body, |request| self.designs(request)),
            "trial" => ready(body, |request| self.trial(request)),
            "variant" => ready(body, |request| self.variant(request)),
            "new-ruleset" => ready(body, |request| self.new_ruleset(request)),
            "house-rule" => ready(body, |request| self.house_rule(request)),
            "campaign" => ready(body, |request| self.campaign(request)),
            "example" => ready(body, |request| self.example(request)),
            "import" => ready(body, |request| self.import(request)),
            "complete" => ready(body, |request| self.complete(request)),
            "hover" => ready(body, |request| self.hover(request)),
            "format" => ready(body, |request| self.format(request)),
            "tables" => ready(body, |request| self.tables(request)),
            "sheet" => ready(body, |request| self.sheet(request)),
            "test" => ready(body, |request| self.test(request)),
            "fix" => ready(body, |request| self.fix(request)),
            "exact" => ready(body, |request| self.exact(request)),
            "share-choices" => Ok(Reply::Ready(Response::of(self.share_choices()))),
            "share" => ready(body, |request| self.share(request)),
            "credits" => ready(body, |_: serde_json::Value| self.credits()),
            "send" => ready(body, |request| self.send(request)),
            "receive" => ready(body, |request| self.receive(request)),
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
    fn run<T, E: Into<EditError>>(
        &self,
        buffers: &Buffers,
        job: impl FnOnce(&mut Session) -> Result<T, E>,
    ) -> (RouteResult<T>, Revisions) {
        const MOST_IDLE: usize = 3;
        let idle = locked(&self.idle).pop();
        let mut watched = idle.unwrap_or_else(|| self.fresh_session());
        let answer = watched.run(buffers, job);
        let mut idle = locked(&self.idle);
        if idle.len() < MOST_IDLE {
            idle.push(watched);
        }
        answer
    }

    fn run_on<T, E: Into<EditError>>(
        &self,
        draft: &Draft,
        job: impl FnOnce(&mut Session, VehicleRequest) -> Result<T, E>,
    ) -> RouteResult<T> {
        self.run(&draft.buffers, |session| job(session, draft.request()))
            .0
    }

    /// Runs a job that would leave a session with more to watch than any edit needs, or with
    /// unsaved texts of its own.
    fn run_once<T, E: Into<EditError>>(
        &self,
        buffers: &Buffers,
        job: impl FnOnce(&mut Session) -> Result<T, E>,
    ) -> RouteResult<T> {
        self.fresh_session().run(buffers, job).0
    }

    fn fresh_session(&self) -> WatchedSession {
        WatchedSession::new(self.files.clone(), self.threads)
    }

    /// Gives a session that sees only what is saved, and can write.
    fn saved_session(&self) -> Session {
        Session::new(self.files.clone(), self.threads)
    }
}

impl Draft {
    fn request(&self) -> VehicleRequest {
        VehicleRequest::unsaved(&self.file, &self.text)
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

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse<Q: DeserializeOwned>(body: serde_json::Value) -> RouteResult<Q> {
    serde_json::from_value(body).map_err(|error| RequestError::unreadable(&error))
}

pub fn ready<Q: DeserializeOwned, A: Serialize>(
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
