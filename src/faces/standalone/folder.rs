//! The engine's copy of the folder that a page keeps. The page owns the real one.

use crate::faces::workbench::locked;
use crate::faces::workbench::reach::{Reach, is_kept, is_ordinary, out_of_reach};
use crate::jobs::{CHANGED, Files, MemoryFiles, Overwrite, is_built_in};
use crate::language::source::paths::{has_extension, normalised, slashed};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub struct PageFolder {
    files: Mutex<MemoryFiles>,
    /// In a page for players these are the GM's files, which can't be changed.
    shared: Option<MemoryFiles>,
    /// What has been written since the page last asked.
    written: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    reach: Reach,
}

impl PageFolder {
    pub fn new(shared: Option<MemoryFiles>) -> PageFolder {
        PageFolder {
            files: Mutex::new(shared.clone().unwrap_or_default()),
            shared,
            written: Mutex::default(),
            reach: Reach::default(),
        }
    }

    /// Takes in a file that the page has gained, changed or, with `None`, lost.
    pub fn update(&self, path: &Path, bytes: Option<Vec<u8>>) {
        if !self.is_read_only(path) {
            let files = &mut locked(&self.files).0;
            match bytes {
                Some(bytes) => files.insert(normalised(path), bytes.into()),
                None => files.remove(&normalised(path)),
            };
        }
    }

    pub fn take_written(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        std::mem::take(&mut locked(&self.written))
    }

    fn put(&self, path: PathBuf, bytes: &[u8]) {
        self.update(&path, Some(bytes.to_vec()));
        locked(&self.written).insert(path, bytes.to_vec());
    }

    /// The folder may be downloaded to any system, so its names must be good on all of them.
    fn destination(&self, path: &Path) -> Option<PathBuf> {
        let real = normalised(path);
        let is_portable =
            !slashed(&real).contains(|it: char| it < ' ' || "\\:*?\"<>|".contains(it));
        let is_below_file = real.ancestors().skip(1).any(|it| self.is_file(it));
        (is_ordinary(path) && !is_built_in(&real) && is_portable && !is_below_file).then_some(real)
    }

    fn target(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, String> {
        if self.is_read_only(path) {
            let path = slashed(path);
            return Err(format!("`{path}` is your GM's. Choose another name."));
        } else if self.shared.is_some() && !has_extension(path, "toml") {
            return Err("Only your GM can change the rules.".to_owned());
        }
        self.reach.target(path, self.destination(path), bytes)
    }

    /// Windows and Macs would take two names that differ only in their capitals for one file.
    fn has_namesake(&self, real: &Path) -> bool {
        let wanted = slashed(real).to_lowercase();
        let files = locked(&self.files);
        files.is_folder(real)
            || files
                .0
                .keys()
                .any(|it| slashed(it).to_lowercase() == wanted)
    }
}

impl Files for PageFolder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = locked(&self.files).read(path).map_err(|_| out_of_reach())?;
        if !self.is_read_only(path) {
            self.reach.admit(normalised(path), &bytes)?;
        }
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let files = locked(&self.files);
        let mut entries = files.list(folder)?;
        entries.retain(|path| is_kept(path) || files.is_folder(path));
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        is_kept(path) && locked(&self.files).is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        normalised(path).as_os_str().is_empty() || locked(&self.files).is_folder(path)
    }

    fn is_read_only(&self, path: &Path) -> bool {
        self.shared.as_ref().is_some_and(|it| it.is_file(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        normalised(path)
    }

    fn write(&self, path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
        let real = self.target(path, bytes).map_err(io::Error::other)?;
        match overwrite {
            Overwrite::Never if self.has_namesake(&real) => {
                Err(io::ErrorKind::AlreadyExists.into())
            }
            Overwrite::IfStill(old) if self.read(&real)? != old => Err(CHANGED.into()),
            _ => {
                self.put(real, bytes);
                Ok(())
            }
        }
    }

    fn write_folder(&self, path: &Path, files: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
        let folder = self.destination(path).filter(|_| self.shared.is_none());
        let folder = folder.ok_or(io::ErrorKind::PermissionDenied)?;
        if self.has_namesake(&folder) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        for (name, bytes) in files {
            self.put(folder.join(name), bytes);
        }
        Ok(())
    }

    fn forbids(&self, path: &Path, bytes: &[u8]) -> Option<String> {
        self.target(path, bytes).err()
    }
}
