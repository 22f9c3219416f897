//! Help for whoever edits a file: its problems, and what its names mean.
//! Nothing here knows a protocol.

pub mod names;
pub mod problems;

use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::source::paths::has_extension;
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::project::{
    CheckedRules, Files, Options, ParsedRuleset, RuleSelection, RulesInUse, Workspace,
};
use indexmap::IndexSet;
use names::sketch;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files that have been asked about since the last change, by their identities.
pub type OpenFiles = FxHashMap<PathBuf, Option<Arc<OpenFile>>>;

/// Answers an editor's questions about the files as they now stand.
pub struct Analysis<'a> {
    workspace: &'a mut Workspace,
    open_files: &'a mut OpenFiles,
}

/// A file of rules or a vehicle, with the rules that it is read under.
pub struct OpenFile {
    pub file: FileId,
    /// A vehicle has none.
    pub syntax: Option<Arc<ParsedFile>>,
    selection: RuleSelection,
    /// These say why its ruleset can't be opened. The selection then holds this file alone.
    obstacles: Vec<Diagnostic>,
}

impl<'a> Analysis<'a> {
    pub fn new(workspace: &'a mut Workspace, open_files: &'a mut OpenFiles) -> Analysis<'a> {
        Analysis {
            workspace,
            open_files,
        }
    }

    /// Gives `None` if the file can't be read, or is TOML or JSON that has nothing to do with
    /// vehicles.
    pub fn open(&mut self, path: &Path) -> Option<Arc<OpenFile>> {
        let key = self.workspace.files.identity(path);
        if let Some(known) = self.open_files.get(&key) {
            return known.clone();
        }
        let opened = if has_extension(path, "rules") {
            self.open_rules(path)
        } else {
            self.open_vehicle(path)
        };
        self.open_files
            .entry(key)
            .or_insert(opened.map(Arc::new))
            .clone()
    }

    /// Gives a file's own identity, and then those of the other files of its rules.
    pub fn neighbours(&self, open: &OpenFile) -> Vec<PathBuf> {
        let others = open.selection.files().into_iter().map(|file| file.id);
        let paths = [open.file]
            .into_iter()
            .chain(others)
            .filter_map(|file| self.workspace.sources.path(file));
        paths
            .map(|path| self.workspace.files.identity(path))
            .collect()
    }

    /// Finds the declaration of the name at a place, and its uses in the files of the same rules
    /// and in `others`.
    pub fn references(
        &mut self,
        open: &OpenFile,
        offset: usize,
        others: Vec<PathBuf>,
    ) -> Option<(Span, Vec<Span>)> {
        let (_, declared) = self.resolve(open, offset)?;
        let paths: IndexSet<PathBuf> = self.neighbours(open).into_iter().chain(others).collect();
        let mut uses = Vec::new();
        for path in paths {
            if let Some(other) = self.open(&path) {
                uses.extend(self.uses(&other, declared));
            }
        }
        Some((declared, uses))
    }

    fn open_rules(&mut self, path: &Path) -> Option<OpenFile> {
        let syntax = self.workspace.parse(path, None).ok()?;
        let ruleset = self.workspace.ruleset_of(&syntax);
        let selection =
            ruleset.and_then(|ruleset| self.workspace.whole(ruleset, Some(syntax.clone())));
        Some(OpenFile::new(syntax.id, Some(syntax), selection))
    }

    fn open_vehicle(&mut self, path: &Path) -> Option<OpenFile> {
        let file = self.workspace.read(path, None).ok()?;
        let mut vehicle = sketch(file, &self.workspace.sources.get(file).text);
        let rules = RulesInUse::Named(&Options::default());
        vehicle = self
            .workspace
            .with_base(vehicle.clone(), rules)
            .unwrap_or(vehicle);
        if vehicle.ruleset.is_none()
            && !vehicle.has_key("based_on")
            && !path.parent()?.ends_with("vehicles")
        {
            return None;
        }
        let house_rules = std::mem::take(&mut vehicle.house_rules);
        let mut selection = self.workspace.select(&vehicle, &Options::default());
        if let Ok(selection) = &mut selection {
            // A half-typed house rule must not cost the vehicle the others. A build reports it.
            self.workspace.turn_on(selection, &house_rules).ok();
            let beside = self.workspace.house_files_beside(&selection.ruleset);
            selection.named_files.extend(beside);
        }
        Some(OpenFile::new(file, None, selection))
    }

    /// Checks the rules under as many of the wanted house rules as can be turned on.
    fn graph(&mut self, selection: &RuleSelection) -> Arc<CheckedRules> {
        let checked = self.workspace.check(&selection.wanting(selection.known()));
        if checked.graph().is_some() {
            checked
        } else {
            self.workspace.check(&selection.wanting([]))
        }
    }
}

impl OpenFile {
    fn new(file: FileId, syntax: Option<Arc<ParsedFile>>, rules: Outcome<RuleSelection>) -> Self {
        let mut obstacles = Vec::new();
        let selection = rules.unwrap_or_else(|problems| {
            obstacles = problems;
            let files = syntax.iter().cloned().collect();
            RuleSelection::new(Arc::new(ParsedRuleset {
                files,
                ..ParsedRuleset::default()
            }))
        });
        OpenFile {
            file,
            syntax,
            selection,
            obstacles,
        }
    }
}
