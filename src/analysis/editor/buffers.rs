//! The files as the editor has them, over those on the disk.

use crate::project::{Disk, Files, is_built_in};
use rustc_hash::FxHashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of each open file, by its [`identity`].
#[derive(Clone, Default)]
pub struct Buffers(pub FxHashMap<PathBuf, Arc<str>>);

/// As [`Files::identity`], and the same before and after a new file is first saved.
pub fn identity(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()).filter(|_| !is_built_in(path) && !path.exists()) {
        Some((folder, name)) => Disk.identity(folder).join(name),
        None => Disk.identity(path),
    }
}

impl Files for Buffers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&identity(path)).map_or_else(|| Disk.read(path), |text| Ok(text.as_bytes().to_vec()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let (mut entries, own) = (Disk.list(folder)?, identity(folder));
        let unsaved = self.0.keys().filter(|path| path.parent() == Some(&own) && !Disk.is_file(path));
        entries.extend(unsaved.filter_map(|path| Some(folder.join(path.file_name()?))));
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path) || self.0.contains_key(&identity(path))
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }
}
