//! Notes every file that a session looks at, so that the session and the page can both tell when
//! one changes.

use super::{RequestError, RouteResult, locked};
use crate::formats::document::EditError;
use crate::jobs::{Files, Session, is_built_in};
use crate::language::parallel::Threads;
use crate::language::source::paths::{has_any_extension, slashed};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Unsaved texts, by path.
pub type Buffers = BTreeMap<String, String>;

/// What each file or folder was like when it was looked at.
pub type Revisions = BTreeMap<String, Option<String>>;

/// Changes whenever a file's bytes or a folder's entries do.
/// It is `None` if there is no such thing.
pub fn revision(files: &dyn Files, path: &Path) -> Option<String> {
    if files.is_folder(path) {
        // Only the names count, since the entries are spelt however the folder was.
        let entries = files.list(path).ok()?;
        Some(hash(Vec::from_iter(
            entries.iter().map(|it| it.file_name()),
        )))
    } else {
        files.read(path).ok().map(hash)
    }
}

pub fn hash(contents: impl Hash) -> String {
    format!(
        "{:016x}",
        BuildHasherDefault::<DefaultHasher>::default().hash_one(contents)
    )
}

pub struct WatchedSession {
    session: Session,
    files: Arc<WatchedFiles>,
    buffers: Buffers,
}

impl WatchedSession {
    pub fn new(files: Arc<dyn Files>, threads: Threads) -> WatchedSession {
        let files = Arc::new(WatchedFiles {
            files,
            seen: Mutex::default(),
        });
        WatchedSession {
            session: Session::new(files.clone(), threads),
            files,
            buffers: Buffers::new(),
        }
    }

    /// Also gives every file that the session rests on.
    pub fn run<T, E: Into<EditError>>(
        &mut self,
        buffers: &Buffers,
        job: impl FnOnce(&mut Session) -> Result<T, E>,
    ) -> (RouteResult<T>, Revisions) {
        let session = self.current(buffers);
        let outcome =
            job(session).map_err(|error| RequestError::of_edit(error.into(), session.sources()));
        session.release_requests();
        (outcome, locked(&self.files.seen).clone())
    }

    /// Brings the session up to date with the files and with a page's unsaved texts.
    fn current(&mut self, buffers: &Buffers) -> &mut Session {
        if self.buffers == *buffers && self.files.is_as_seen() {
            return &mut self.session;
        }
        locked(&self.files.seen).clear();
        for path in std::mem::replace(&mut self.buffers, buffers.clone()).keys() {
            self.session.set_unsaved(path.as_ref(), None);
        }
        for (path, text) in buffers.iter().map(|(path, text)| (Path::new(path), text)) {
            if has_any_extension(path, &["rules", "toml", "json"]) && !is_built_in(path) {
                self.files.note(path);
                self.session.set_unsaved(path, Some(text.as_bytes()));
            }
        }
        self.session.refresh();
        &mut self.session
    }
}

struct WatchedFiles {
    files: Arc<dyn Files>,
    seen: Mutex<Revisions>,
}

impl WatchedFiles {
    fn is_as_seen(&self) -> bool {
        locked(&self.seen)
            .iter()
            .all(|(path, was)| revision(&*self.files, path.as_ref()) == *was)
    }

    /// A path is noted before it is read, so that an edit in between is never missed.
    fn note(&self, path: &Path) {
        locked(&self.seen)
            .entry(slashed(path))
            .or_insert_with(|| revision(&*self.files, path));
    }
}

impl Files for WatchedFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.note(path);
        self.files.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.note(folder);
        self.files.list(folder)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.note(path);
        self.files.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        // A file's kind says nothing of its text, so only a folder, or the lack of one, is worth
        // watching.
        if !self.files.is_file(path) {
            self.note(path);
        }
        self.files.is_folder(path)
    }

    fn is_read_only(&self, path: &Path) -> bool {
        self.files.is_read_only(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }
}
