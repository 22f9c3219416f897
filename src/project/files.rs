//! The one way that files reach the core, and the sets of files that need no disk.

use super::packs::EmbeddedPacks;
use crate::language::source::limits;
use crate::language::source::paths::{normalised, relative, slashed};
use itertools::Itertools;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folder that the built-in packs appear to be in.
pub const BUILT_IN: &str = "<built in>";

pub fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN)
}

/// Gives `PACK/NAME` for a built-in pack's vehicle.
pub fn built_in_name(path: &Path) -> Option<String> {
    let path = normalised(path);
    let pack = path.strip_prefix(BUILT_IN).ok()?.iter().next()?;
    Some(format!(
        "{}/{}",
        pack.to_str()?,
        path.file_stem()?.to_str()?
    ))
}

/// Names a vehicle's file as another in `folder` must. Both paths must start from one place.
pub fn written_from(folder: &Path, vehicle: &Path) -> String {
    match built_in_name(vehicle) {
        Some(name) => name,
        None if vehicle.is_absolute() && !folder.is_absolute() => slashed(vehicle),
        None => relative(folder, vehicle),
    }
}

/// Relative paths start from the current folder, whatever that means to the implementation.
pub trait Files: Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    /// Gives a folder's entries, each joined to `folder`, less any pipes and devices.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn is_file(&self, path: &Path) -> bool;
    fn is_folder(&self, path: &Path) -> bool;
    /// Whether a path leads to a pipe or a device, which could keep its reader waiting for ever.
    fn is_stream(&self, _path: &Path) -> bool {
        false
    }
    /// Whether a file is someone else's, so that it can only be read or copied.
    fn is_read_only(&self, _path: &Path) -> bool {
        false
    }
    /// Gives a path that is the same for every way of naming one file, before and after that file
    /// is made.
    fn identity(&self, path: &Path) -> PathBuf;

    /// Gives a file's bytes, or just over [`limits::FILE_BYTES`] of them.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_limited(self.open(path)?)
    }

    /// Writes the whole file or nothing.
    fn write(&self, _path: &Path, _bytes: &[u8], _overwrite: Overwrite) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Makes a new folder, whole or not at all. Each file's path starts from the folder.
    fn write_folder(&self, _path: &Path, _files: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Says why these bytes could never be written there, if that is known in advance.
    fn forbids(&self, _path: &Path, _bytes: &[u8]) -> Option<String> {
        None
    }
}

/// Whether a write may replace a file. A read-only file is never replaced.
#[derive(Clone, Copy)]
pub enum Overwrite<'a> {
    Never,
    Always,
    /// The file must still hold these bytes, or else the write fails with [`CHANGED`].
    IfStill(&'a [u8]),
}

/// The error for a file that someone else has changed in the meantime.
pub const CHANGED: io::ErrorKind = io::ErrorKind::ResourceBusy;

/// The error for a pipe or a device that the user has not asked for by name.
pub fn unasked_stream() -> io::Error {
    io::Error::other("it is a pipe or a device")
}

/// Stops just past the limit, so that an endless stream is refused quickly.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Files that are held in memory, by their normalised paths.
#[derive(Clone, Default, PartialEq)]
pub struct MemoryFiles(pub BTreeMap<PathBuf, Cow<'static, [u8]>>);

impl MemoryFiles {
    /// Gives each file below a folder, as a path from that folder.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = normalised(folder);
        let later = self.0.range(folder.clone()..).map(|(path, _)| path);
        later
            .map_while(move |path| path.strip_prefix(&folder).ok())
            .filter(|rest| !rest.as_os_str().is_empty())
    }
}

impl Files for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = self.0.get(&normalised(path)).cloned();
        let bytes = bytes.ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = self.below(folder).filter_map(|rest| rest.iter().next());
        Ok(names.dedup().map(|name| folder.join(name)).collect())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&normalised(path))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.below(path).next().is_some()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        normalised(path)
    }
}

/// What the core sees: unsaved texts, over the built-in packs and the host's files.
#[derive(Clone)]
pub struct Overlay {
    pub(super) host: Arc<dyn Files>,
    /// These are keyed by [`Files::identity`].
    pub unsaved: MemoryFiles,
}

impl Overlay {
    fn saved(&self, path: &Path) -> &dyn Files {
        if is_built_in(path) {
            &EmbeddedPacks
        } else {
            &*self.host
        }
    }

    /// Whether a path gives a built-in pack's file, just as it was built in.
    pub(super) fn is_as_built_in(&self, path: &Path) -> bool {
        is_built_in(path)
            && self
                .unsaved_key(path)
                .is_none_or(|key| !self.unsaved.is_file(&key))
    }

    /// Finding an identity takes a look at the disk, which is spared when nothing is unsaved.
    fn unsaved_key(&self, path: &Path) -> Option<PathBuf> {
        (!self.unsaved.0.is_empty()).then(|| self.identity(path))
    }
}

impl Files for Overlay {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        match self.unsaved_key(path) {
            Some(key) if self.unsaved.is_file(&key) => self.unsaved.open(&key),
            _ => self.saved(path).open(path),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.is_as_built_in(path) {
            return EmbeddedPacks.read(path);
        }
        read_limited(self.open(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = self.saved(folder).list(folder)?;
        if let Some(key) = self.unsaved_key(folder) {
            let paths = self.unsaved.below(&key).map(|rest| folder.join(rest));
            let is_new = |path: &PathBuf| path.parent() == Some(folder) && !entries.contains(path);
            entries.extend(paths.filter(is_new).collect_vec());
        }
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.saved(path).is_file(path)
            || self
                .unsaved_key(path)
                .is_some_and(|key| self.unsaved.is_file(&key))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.saved(path).is_folder(path)
    }

    fn is_stream(&self, path: &Path) -> bool {
        self.saved(path).is_stream(path)
    }

    fn is_read_only(&self, path: &Path) -> bool {
        is_built_in(path) || self.host.is_read_only(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.saved(path).identity(path)
    }

    fn write(&self, path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
        self.saved(path).write(path, bytes, overwrite)
    }
}
