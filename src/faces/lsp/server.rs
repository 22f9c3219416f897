//! Follows the editor's documents, and decides what to check next.
//!
//! An edit is answered at once with the problems of its own file, and of the house rule or example that it is in.
//! Every other job waits for a pause in the typing, and they run one at a time, so that the editor never waits long.

use super::board::{DiagnosticStore, Notice};
use super::documents::{Document, Documents, Splice, lines_of};
use crate::analysis::editor::desk::{Desk, Page};
use crate::analysis::editor::problems::Job;
use crate::project::{has_extension, is_built_in};
use gen_lsp_types::{PublishDiagnosticsParams, Uri};
use indexmap::{IndexMap, IndexSet};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(200);

pub struct Server {
    pub desk: Desk,
    pub documents: Documents,
    pub board: DiagnosticStore,
    /// Documents that are owed diagnostics, each with its last edit.
    edited: IndexMap<PathBuf, Option<Splice>>,
    /// When to begin on everything else.
    sweep_at: Option<Instant>,
    /// Each file that the sweep has left, and its next job.
    sweep: VecDeque<(PathBuf, usize)>,
}

impl Server {
    pub fn new() -> Server {
        let (documents, board) = Default::default();
        Server { desk: Desk::new(), documents, board, edited: IndexMap::new(), sweep_at: None, sweep: VecDeque::new() }
    }

    pub fn edit(&mut self, uri: Uri, version: i32, text: &str) {
        let (path, text) = (self.documents.path(&uri), Arc::<str>::from(text));
        let splice =
            self.documents.open.shift_remove(&path).map(|old| Splice::between(&lines_of(&old.text), &lines_of(&text)));
        if let Some(splice) = splice {
            self.board.follow(&path, splice);
        }
        self.desk.edit(&path, Some(text.clone()));
        self.documents.open.insert(path.clone(), Document { uri, version, text });
        self.edited.insert(path, splice);
        self.outdate();
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = self.documents.path(uri);
        self.documents.open.shift_remove(&path);
        self.edited.shift_remove(&path);
        self.desk.edit(&path, None);
        self.outdate();
    }

    /// Anything on the disk may have changed.
    pub fn outdate(&mut self) {
        self.desk.outdate();
        self.sweep.clear();
        self.sweep_at = Some(Instant::now() + PAUSE);
    }

    /// When there is next something to check.
    pub fn due(&self) -> Option<Instant> {
        if self.edited.is_empty() && self.sweep.is_empty() { self.sweep_at } else { Some(Instant::now()) }
    }

    /// Does the next piece of work.
    pub fn step(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !self.edited.is_empty() {
            return self.answer_edits();
        }
        if self.sweep_at.take().is_some() {
            return self.begin_sweep();
        }
        let Some((path, next)) = self.sweep.pop_front() else { return Vec::new() };
        let page = self.desk.page(&path);
        let jobs = page.as_deref().map(Page::jobs).unwrap_or_default();
        if let Some((page, job)) = page.as_deref().zip(jobs.get(next)) {
            self.run(&path, page, job);
            self.sweep.push_front((path.clone(), next + 1));
        } else {
            self.board.keep(&path, |label| jobs.iter().any(|job| job.label == *label));
        }
        self.board.news(&path, &self.documents, false)
    }

    pub fn answer_edits(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut news = Vec::new();
        for (path, splice) in std::mem::take(&mut self.edited) {
            let page = self.desk.page(&path);
            let jobs = page.as_deref().map(Page::jobs).unwrap_or_default();
            self.board.keep(&path, |label| jobs.iter().any(|job| job.label == *label));
            if let Some((page, (whole, inner))) = page.as_deref().zip(jobs.split_first()) {
                let source = self.desk.workspace.sources.get(page.file);
                let holds = |job: &&Job, line: u32| {
                    (source.line_index(job.stretch.start)..=source.line_index(job.stretch.end))
                        .contains(&(line as usize))
                };
                let touched = splice.and_then(|splice| inner.iter().rfind(|job| holds(job, splice.start)));
                for job in [whole].into_iter().chain(touched) {
                    self.run(&path, page, job);
                }
            }
            news.extend(self.board.news(&path, &self.documents, page.is_some()));
        }
        news
    }

    /// Queues the open documents, and then the other files of their rules. Any other file's diagnostics are taken down.
    fn begin_sweep(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut paths: IndexSet<PathBuf> = self.documents.open.keys().rev().cloned().collect();
        for path in paths.clone() {
            let Some(page) = self.desk.page(&path) else { continue };
            // Whoever has only a vehicle open hears of a mistake in its rules from that vehicle.
            let others = self.desk.neighbours(&page).into_iter().filter(|_| has_extension(&path, "rules"));
            paths.extend(others.filter(|other| !is_built_in(other)));
        }
        let gone: Vec<PathBuf> = self.board.paths().into_iter().filter(|path| !paths.contains(path)).collect();
        self.sweep = paths.into_iter().map(|path| (path, 0)).collect();
        let clear = |path: &PathBuf| {
            self.board.keep(path, |_| false);
            self.board.news(path, &self.documents, false)
        };
        gone.iter().flat_map(clear).collect()
    }

    fn run(&mut self, path: &Path, page: &Page, job: &Job) {
        let problems = self.desk.run(page, job);
        let notices =
            problems.iter().map(|problem| Notice::new(problem, path, &self.desk.workspace.sources, &self.documents));
        self.board.post(path, job.label.clone(), notices.collect());
    }
}
