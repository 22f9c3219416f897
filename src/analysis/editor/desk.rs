//! The files being worked on: which ruleset each belongs to, and what has been checked since the last edit.

use super::buffers::{Buffers, identity};
use super::names::sketch;
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::graph::Graph;
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{DeclarationKind, Name};
use crate::project::{BUILT_IN, Options, ParsedRuleset, RuleSelection, SelectionKey, Workspace, has_extension};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub struct Desk {
    pub workspace: Workspace,
    buffers: Buffers,
    /// Whether anything has changed since the workspace read it.
    is_stale: bool,
    pages: FxHashMap<PathBuf, Option<Rc<Page>>>,
    checked: IndexMap<SelectionKey, Rc<Checked>>,
}

/// A file of rules or a vehicle, with the rules that it is read under.
pub struct Page {
    pub file: FileId,
    /// A vehicle has none.
    pub syntax: Option<Arc<ParsedFile>>,
    pub plan: RuleSelection,
    /// Why its ruleset can't be had. The plan then holds this file alone.
    pub obstacles: Vec<Diagnostic>,
}

pub struct Checked {
    pub graph: Option<Graph>,
    pub problems: Vec<Diagnostic>,
}

impl Desk {
    pub fn new() -> Desk {
        let workspace = Workspace::new(Arc::new(Buffers::default()));
        Desk {
            workspace,
            buffers: Buffers::default(),
            is_stale: false,
            pages: FxHashMap::default(),
            checked: IndexMap::new(),
        }
    }

    /// Puts an editor's text in place of a file's or, with `None`, goes back to what is on the disk.
    pub fn edit(&mut self, path: &Path, text: Option<Arc<str>>) {
        match text {
            Some(text) => self.buffers.0.insert(path.to_path_buf(), text),
            None => self.buffers.0.remove(path),
        };
        self.outdate();
    }

    pub fn outdate(&mut self) {
        self.is_stale = true;
    }

    /// `None` if the file can't be read, or is TOML or JSON that has nothing to do with vehicles.
    pub fn page(&mut self, path: &Path) -> Option<Rc<Page>> {
        if std::mem::take(&mut self.is_stale) {
            self.pages.clear();
            self.checked.clear();
            self.workspace.files = Arc::new(self.buffers.clone());
            self.workspace.reread();
        }
        let path = identity(path);
        if !self.pages.contains_key(&path) {
            let page = if has_extension(&path, "rules") { self.rules_page(&path) } else { self.vehicle_page(&path) };
            self.pages.insert(path.clone(), page.map(Rc::new));
        }
        self.pages[&path].clone()
    }

    /// A page's own file, and then the other files of its rules.
    pub fn neighbours(&self, page: &Page) -> Vec<PathBuf> {
        let files = [page.file].into_iter().chain(page.plan.files().into_iter().map(|file| file.id));
        files.filter_map(|file| self.path(file)).collect()
    }

    pub fn path(&self, file: FileId) -> Option<PathBuf> {
        self.workspace.sources.get(file).path.as_deref().map(identity)
    }

    fn rules_page(&mut self, path: &Path) -> Option<Page> {
        let syntax = self.workspace.parse(path, None).ok()?;
        let ruleset = match syntax.header().filter(|header| header.extends) {
            Some(header) => self.workspace.extended(&header.name),
            None => {
                let home = self.home(path, &syntax);
                self.workspace.ruleset_at(&home, &Name { text: "".into(), span: Span::new(syntax.id, 0..0) })
            }
        };
        let plan = ruleset.map(|ruleset| {
            let mut named_files = self.workspace.house_files_beside(&ruleset);
            named_files.push(syntax.clone());
            RuleSelection { named_files, ..RuleSelection::new(ruleset) }
        });
        Some(Page::new(syntax.id, Some(syntax), plan))
    }

    /// The folder whose ruleset a file is a part of, or else the file itself.
    fn home(&mut self, path: &Path, syntax: &ParsedFile) -> PathBuf {
        for folder in path.ancestors().skip(1).take(if is_head(syntax) { 1 } else { 2 }) {
            let paths = self.workspace.files.list(folder).unwrap_or_default();
            let rules = paths.iter().filter(|path| has_extension(path, "rules"));
            let files: Vec<Arc<ParsedFile>> = rules.filter_map(|path| self.workspace.parse(path, None).ok()).collect();
            let heads = files.iter().filter(|file| is_head(file)).count();
            let has_more = !is_head(syntax)
                || files.iter().any(|file| file.header().is_none())
                || self.workspace.files.is_folder(&folder.join("house-rules"));
            let is_pack = folder.parent().is_some_and(|packs| packs.ends_with("rulesets") || packs.ends_with(BUILT_IN));
            match heads {
                0 | 1 if is_pack => return folder.to_path_buf(),
                1 if has_more && !folder.ends_with("rulesets") => return folder.to_path_buf(),
                0 => {}
                _ => break,
            }
        }
        path.to_path_buf()
    }

    fn vehicle_page(&mut self, path: &Path) -> Option<Page> {
        let file = self.workspace.read(path, None).ok()?;
        let mut vehicle = sketch(file, &self.workspace.sources.get(file).text);
        if vehicle.ruleset.is_none() && !path.parent().is_some_and(|folder| folder.ends_with("vehicles")) {
            return None;
        }
        let house_rules = std::mem::take(&mut vehicle.house_rules);
        let plan = self.workspace.plan(&vehicle, &Options::default()).map(|mut plan| {
            // A house rule that is half typed must not cost the vehicle the others. It is reported when the vehicle is built.
            self.workspace.turn_on(&mut plan, &house_rules).ok();
            plan.named_files.extend(self.workspace.house_files_beside(&plan.ruleset));
            plan
        });
        Some(Page::new(file, None, plan))
    }

    pub fn check(&mut self, plan: &RuleSelection) -> Rc<Checked> {
        // Each holds a whole graph, and all must be freed at the next edit.
        const MOST_KEPT: usize = 4;
        let key = plan.key();
        let checked = self.checked.shift_remove(&key).unwrap_or_else(|| {
            let mut problems = Vec::new();
            Rc::new(Checked { graph: plan.check(&[], &mut problems), problems })
        });
        self.checked.drain(..self.checked.len().saturating_sub(MOST_KEPT - 1));
        self.checked.insert(key, checked.clone());
        checked
    }

    /// The rules under as many of a plan's house rules as can be turned on.
    pub fn graph(&mut self, plan: &RuleSelection) -> Rc<Checked> {
        let checked = self.check(&RuleSelection { wanted: plan.known().cloned().collect(), ..plan.clone() });
        if checked.graph.is_some() {
            checked
        } else {
            self.check(&RuleSelection { wanted: Vec::new(), ..plan.clone() })
        }
    }
}

impl Page {
    fn new(file: FileId, syntax: Option<Arc<ParsedFile>>, plan: Outcome<RuleSelection>) -> Page {
        let alone = || ParsedRuleset {
            about: Default::default(),
            path: PathBuf::new(),
            files: syntax.iter().cloned().collect(),
        };
        let (plan, obstacles) =
            plan.map_or_else(|problems| (RuleSelection::new(Arc::new(alone())), problems), |plan| (plan, Vec::new()));
        Page { file, syntax, plan, obstacles }
    }
}

/// Whether a file starts a ruleset, even with a header that is being retyped.
fn is_head(file: &ParsedFile) -> bool {
    file.declarations.iter().any(|declaration| match &declaration.kind {
        DeclarationKind::Header(header) => !header.extends,
        DeclarationKind::Broken(Some(word)) => &*word.text == "ruleset",
        _ => false,
    })
}
