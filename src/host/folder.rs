//! The one folder that the workbench may touch, and the only code here that does.

use super::disk::Disk;
use crate::faces::workbench::reach::{Reach, is_kept, is_ordinary, is_plain, out_of_reach};
use crate::jobs::{Files, Overwrite, is_built_in};
use crate::language::source::paths::normalised;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The rules, vehicles and saved sheets under `root`. Nothing else appears to exist.
pub struct Folder {
    root: PathBuf,
    reach: Reach,
}

impl Folder {
    pub fn new(root: &Path) -> io::Result<Folder> {
        std::fs::read_dir(root)?;
        Ok(Folder {
            root: root.canonicalize()?,
            reach: Reach::default(),
        })
    }

    pub fn name(&self) -> String {
        self.root
            .file_name()
            .unwrap_or(self.root.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// Gives where a path really leads, through every link, if that is inside the folder and not
    /// hidden.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        // The path is judged as written first, so that one to another machine is never even looked
        // up.
        let written =
            Some(normalised(&self.root.join(path))).filter(|path| path.starts_with(&self.root))?;
        let real = written.canonicalize().ok()?;
        real.strip_prefix(&self.root)
            .ok()?
            .components()
            .all(is_plain)
            .then_some(real.clone())
    }

    /// Gives where a file or a folder is, or would be made.
    fn destination(&self, path: &Path) -> Option<PathBuf> {
        if !is_ordinary(path) || is_built_in(&normalised(path)) {
            return None;
        }
        let exists = |start: &&Path| self.root.join(start).symlink_metadata().is_ok();
        let start = path.ancestors().find(exists)?;
        let mut real = self.inside(start)?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    }

    fn target(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, String> {
        self.reach.target(path, self.destination(path), bytes)
    }
}

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let real = self
            .inside(path)
            .filter(|real| is_kept(real) && real.is_file())
            .ok_or_else(out_of_reach)?;
        let bytes = Disk.read(&real)?;
        self.reach.admit(real, &bytes)?;
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let reachable = |entry: std::fs::DirEntry| {
            let (path, kind) = (folder.join(entry.file_name()), entry.file_type().ok()?);
            // Only a link can lead elsewhere, and following every path would be slow in a large
            // folder.
            let is_ours = if kind.is_symlink() {
                self.is_file(&path) || self.is_folder(&path)
            } else {
                kind.is_dir() || kind.is_file() && is_kept(&path)
            };
            (is_ours && is_ordinary(entry.file_name().as_ref())).then_some(path)
        };
        let entries = std::fs::read_dir(self.inside(folder).ok_or_else(out_of_reach)?)?;
        let mut entries: Vec<PathBuf> = entries.flatten().filter_map(reachable).collect();
        entries.sort();
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        is_kept(path)
            && self
                .inside(path)
                .is_some_and(|real| is_kept(&real) && real.is_file())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.inside(path).is_some_and(|real| real.is_dir())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.inside(path)
            .unwrap_or_else(|| normalised(&self.root.join(path)))
    }

    fn write(&self, path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
        super::save::file(
            &self.target(path, bytes).map_err(io::Error::other)?,
            bytes,
            overwrite,
        )
    }

    fn write_folder(&self, path: &Path, files: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
        let stays_inside = files.iter().all(|(name, _)| is_ordinary(name));
        let real = self
            .destination(path)
            .filter(|it| stays_inside && *it != self.root);
        super::save::folder(&real.ok_or(io::ErrorKind::PermissionDenied)?, files)
    }

    fn forbids(&self, path: &Path, bytes: &[u8]) -> Option<String> {
        self.target(path, bytes).err()
    }
}
