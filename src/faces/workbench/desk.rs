//! Turns what a page holds into a vehicle and its rules, keeping compiled rules for as long as their files stand.

use super::folder::Folder;
use super::jobs::Jobs;
use super::overlay::{Buffers, Overlay, Revisions};
use super::refusal::RequestError;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::source::{FileId, Source, Sources, Span};
use crate::language::syntax::tree::{Expr, Name};
use crate::language::syntax::{self, ParsedFile};
use crate::project::{CompiledRuleset, Files, Options, RuleSelection, Workspace, has_extension, normalised};
use serde::Deserialize;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A vehicle as a page holds it. The server remembers no page, so any number can be open.
#[derive(Clone, Debug, Deserialize)]
pub struct Draft {
    /// Where it is, or is to be, saved.
    pub file: PathBuf,
    pub text: String,
    #[serde(default)]
    pub buffers: Buffers,
}

impl Draft {
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }
}

pub struct WorkbenchState {
    pub folder: Arc<Folder>,
    pub jobs: Jobs,
    /// A request takes it out while it works, so that a slow one never makes another wait.
    kept: Mutex<Option<Reading>>,
}

/// All that has been read of the folder.
pub struct Reading {
    pub workspace: Workspace,
    files: Arc<Overlay>,
    /// The source that each vehicle takes in turn.
    slot: FileId,
    rules_files: Option<Vec<PathBuf>>,
}

/// A vehicle and the rules that it names, which may yet fail to compile.
pub struct Opened {
    pub vehicle: Vehicle,
    pub plan: RuleSelection,
    pub rules: Outcome<Arc<CompiledRuleset>>,
    /// The folder's files that extend the ruleset and are not in the plan.
    pub spare_files: Vec<Arc<ParsedFile>>,
    pub sources: Sources,
}

impl WorkbenchState {
    pub fn new(folder: Folder) -> WorkbenchState {
        WorkbenchState { folder: Arc::new(folder), jobs: Jobs::default(), kept: Mutex::new(None) }
    }

    /// For work whose reading is not worth keeping.
    pub fn fresh(&self, buffers: Buffers) -> Reading {
        Reading::new(self.folder.clone(), buffers)
    }

    /// As [`WorkbenchState::open`], with the files that the outcome rests on.
    pub fn watch(&self, draft: &Draft) -> (Result<Opened, RequestError>, Revisions) {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = kept().take();
        let current = earlier.filter(|reading| reading.files.is_current(&draft.buffers));
        let mut reading = current.unwrap_or_else(|| self.fresh(draft.buffers.clone()));
        let outcome = reading.open(draft).map_err(|problems| RequestError::of(problems, &reading.workspace.sources));
        let seen = reading.files.seen().clone();
        // A workspace remembers its failures, and those point into a vehicle that is about to be replaced.
        if outcome.is_ok() {
            *kept() = Some(reading);
        }
        (outcome, seen)
    }

    pub fn open(&self, draft: &Draft) -> Result<Opened, RequestError> {
        self.watch(draft).0
    }

    /// The folder's files with these extensions, the nearest first.
    pub fn files(&self, extensions: &[&str]) -> Vec<PathBuf> {
        find(&*self.folder, extensions)
    }
}

impl Reading {
    fn new(folder: Arc<Folder>, buffers: Buffers) -> Reading {
        let files = Arc::new(Overlay::new(folder, buffers));
        let mut workspace = Workspace::new(files.clone());
        let slot = workspace.sources.add(Source::new("", None, ""));
        Reading { workspace, files, slot, rules_files: None }
    }

    fn open(&mut self, draft: &Draft) -> Outcome<Opened> {
        let source = Source::new(super::folder::slashed(&draft.file), Some(&draft.file), &draft.text);
        self.workspace.sources.replace(self.slot, source);
        let mut vehicle = Vehicle::parse(self.slot, &self.workspace.sources.get(self.slot).text, false)?;
        vehicle.title = vehicle.title.or_else(|| Some(draft.file.file_stem()?.to_string_lossy().into_owned()));
        let plan = self.workspace.plan(&vehicle, &Options::default())?;
        let rules = self.workspace.rules(&vehicle, &Options::default());
        let in_plan = plan.files();
        let mut spare_files = self.rules_files();
        spare_files.retain(|file| {
            let extends =
                file.header().is_some_and(|header| header.extends && *header.name.text == plan.ruleset.about.name);
            extends && !in_plan.iter().any(|own| own.id == file.id)
        });
        Ok(Opened { vehicle, plan, rules, spare_files, sources: self.workspace.sources.clone() })
    }

    /// Every readable `.rules` file in the folder.
    pub fn rules_files(&mut self) -> Vec<Arc<ParsedFile>> {
        let paths = self.rules_files.get_or_insert_with(|| find(&*self.files, &["rules"]));
        paths.iter().filter_map(|path| self.workspace.parse(path, None).ok()).collect()
    }

    /// The path of the ruleset that a file is, or is part of. A file of house rules stands for itself.
    pub fn ruleset_of(&mut self, file: &ParsedFile) -> PathBuf {
        let path = self.workspace.sources.get(file.id).path.clone().unwrap_or_default();
        let Some(header) = file.header() else {
            let heads =
                self.rules_files().into_iter().filter(|other| other.header().is_some_and(|header| !header.extends));
            let rulesets: Vec<PathBuf> = heads.map(|head| self.ruleset_of(&head)).collect();
            return rulesets
                .into_iter()
                .rfind(|ruleset| normalised(&path).starts_with(normalised(ruleset)))
                .unwrap_or(path);
        };
        let own = Some(&header.name).filter(|_| !header.extends).and_then(|name| self.workspace.extended(name).ok());
        own.map_or(path, |ruleset| ruleset.path.clone())
    }

    /// A name from the page, as a path from the top of the folder would be written.
    pub fn name(&mut self, text: &str) -> Name {
        self.workspace.sources.replace(self.slot, Source::new("", None, text));
        Name { text: text.into(), span: Span::new(self.slot, 0..text.len()) }
    }
}

/// The workbench may be started in a home folder, so it looks only so far.
fn find(files: &dyn Files, extensions: &[&str]) -> Vec<PathBuf> {
    const MOST_FOLDERS: usize = 100;
    let (mut found, mut open) = (Vec::new(), VecDeque::from([PathBuf::new()]));
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(folder) = open.pop_front().filter(|_| seen.len() < MOST_FOLDERS) {
        if !seen.insert(files.identity(&folder)) {
            continue;
        }
        for path in files.list(&folder).unwrap_or_default() {
            if extensions.iter().any(|extension| has_extension(&path, extension)) {
                found.push(path);
            } else if path.extension().is_none() || files.is_folder(&path) {
                open.push_back(path);
            }
        }
    }
    found
}

impl Opened {
    pub fn refuse(&self, problems: impl Into<Vec<Diagnostic>>) -> RequestError {
        RequestError::of(problems, &self.sources)
    }

    pub fn rules(&self) -> Result<Arc<CompiledRuleset>, RequestError> {
        self.rules.clone().map_err(|problems| self.refuse(problems))
    }

    /// Something typed into a box, as a source that a message can point into.
    pub fn typed(&mut self, text: &str) -> Name {
        let file = self.sources.add(Source::new("the workbench", None, text.trim()));
        let text = &self.sources.get(file).text;
        Name { text: text.as_str().into(), span: Span::new(file, 0..text.len()) }
    }

    pub fn formula(&mut self, text: &str) -> Result<Expr, RequestError> {
        let typed = self.typed(text);
        syntax::formula(&typed.text, typed.span).map_err(|problem| self.refuse(problem))
    }
}
