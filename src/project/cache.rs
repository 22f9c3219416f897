//! The one cache: what has been parsed, found and compiled.

use super::{CheckedRules, Files, ParsedRuleset, SelectionKey, Workspace};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::Outcome;
use crate::language::source::{FileId, Source};
use crate::language::syntax::ParsedFile;
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Only `vehicles` points into a vehicle or a request, so it goes when those texts are freed.
#[derive(Clone, Default)]
pub struct Cache {
    /// Files and rulesets are keyed by [`Files::identity`].
    pub parsed: FxHashMap<PathBuf, Arc<ParsedFile>>,
    pub rulesets: FxHashMap<PathBuf, Arc<ParsedRuleset>>,
    /// Where each bare name leads from each folder.
    pub located: FxHashMap<(EcoString, PathBuf), Option<PathBuf>>,
    pub nearby_rules: Option<Vec<Arc<ParsedFile>>>,
    /// The bases and carried designs, which every row of a fleet may name again.
    pub vehicles: FxHashMap<PathBuf, Outcome<Vehicle>>,
    /// The most recently used comes last.
    pub checked: IndexMap<SelectionKey, Arc<CheckedRules>, FxBuildHasher>,
}

impl Workspace {
    /// Takes in what has changed.
    /// A file whose text is the same keeps its id, and so all that was compiled from it.
    pub fn refresh(&mut self) {
        let Cache {
            mut parsed,
            mut checked,
            ..
        } = std::mem::take(&mut self.cache);
        parsed.retain(|_, file| self.is_unchanged(file.id));
        let kept: FxHashSet<FileId> = parsed.values().map(|file| file.id).collect();
        checked.retain(|key, _| key.files.iter().all(|file| kept.contains(file)));
        self.cache = Cache {
            parsed,
            checked,
            ..Cache::default()
        };
        self.release_requests();
    }

    /// Frees the texts of vehicles and of what was typed.
    pub fn release_requests(&mut self) {
        let kept: FxHashSet<FileId> = self.cache.parsed.values().map(|file| file.id).collect();
        self.cache.vehicles.clear();
        self.sources.retain(|file| kept.contains(&file));
    }

    fn is_unchanged(&self, file: FileId) -> bool {
        let old = self.sources.get(file);
        let bytes = old
            .path
            .as_ref()
            .and_then(|path| self.files.read(path).ok());
        bytes.is_some_and(|bytes| {
            Source::new("", None, &encoding_rs::UTF_8.decode(&bytes).0).text == old.text
        })
    }
}
