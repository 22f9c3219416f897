//! The folder as one page sees it: with its unsaved rules laid over it, and a note of all that was looked at.

use super::folder::{Folder, slashed};
use crate::project::{Files, has_extension, is_built_in};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Unsaved texts, by path.
pub type Buffers = BTreeMap<String, String>;

/// What each file or folder was like when it was looked at.
pub type Revisions = BTreeMap<String, Option<String>>;

pub struct Overlay {
    folder: Arc<Folder>,
    buffers: Buffers,
    seen: Mutex<Revisions>,
}

impl Overlay {
    pub fn new(folder: Arc<Folder>, buffers: Buffers) -> Overlay {
        Overlay { folder, buffers, seen: Mutex::default() }
    }

    /// Whether reading everything again, under these buffers, would find the same.
    pub fn is_current(&self, buffers: &Buffers) -> bool {
        self.buffers == *buffers && self.seen().iter().all(|(path, was)| self.folder.revision(path.as_ref()) == *was)
    }

    pub fn seen(&self) -> MutexGuard<'_, Revisions> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Noted before it is read, so that an edit in between is never missed.
    fn note(&self, path: &Path) {
        if !is_built_in(path) {
            self.seen().entry(slashed(path)).or_insert_with(|| self.folder.revision(path));
        }
    }

    fn buffers(&self) -> impl Iterator<Item = (&Path, &String)> {
        let all = self.buffers.iter().map(|(path, text)| (Path::new(path), text));
        all.filter(|(path, _)| has_extension(path, "rules") && !is_built_in(path))
    }

    fn buffer(&self, path: &Path) -> Option<&String> {
        self.buffers().find(|(own, _)| self.identity(own) == self.identity(path)).map(|(_, text)| text)
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        self.buffer(path).map_or_else(|| self.folder.read(path), |text| Ok(text.clone().into_bytes()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.note(folder);
        let mut entries = self.folder.list(folder)?;
        let is_here = |path: &Path| path.parent().is_some_and(|own| self.identity(own) == self.identity(folder));
        let unsaved = self.buffers().filter(|(path, _)| is_here(path) && !self.folder.is_file(path));
        entries.extend(unsaved.filter_map(|(path, _)| Some(folder.join(path.file_name()?))));
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.note(path);
        self.folder.is_file(path) || self.buffer(path).is_some()
    }

    fn is_folder(&self, path: &Path) -> bool {
        // A file's kind says nothing of its text, so only a folder, or the lack of one, is worth watching.
        if !self.folder.is_file(path) {
            self.note(path);
        }
        self.folder.is_folder(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.folder.identity(path)
    }
}
