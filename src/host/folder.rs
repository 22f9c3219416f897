//! The one folder that the workbench may touch, and the only code here that does.

use super::disk::Disk;
use crate::jobs::{Files, Overwrite, VEHICLE_EXTENSIONS, is_built_in};
use crate::language::source::paths::{has_any_extension, normalised, slashed};
use rustc_hash::FxHashSet;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The rules, vehicles and saved sheets under `root`. Nothing else appears to exist.
pub struct Folder {
    root: PathBuf,
    /// The files that have been read, which stay in reach however they are broken afterwards.
    seen: Mutex<FxHashSet<PathBuf>>,
}

impl Folder {
    pub fn new(root: &Path) -> io::Result<Folder> {
        std::fs::read_dir(root)?;
        Ok(Folder {
            root: root.canonicalize()?,
            seen: Mutex::default(),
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

    /// Gives the real file that saving to `path` would write, or why that is forbidden.
    fn target(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, String> {
        match self.destination(path) {
            None => Err(format!("`{}` is not in the workbench's folder.", slashed(path))),
            Some(target) if self.is_ours(&target, bytes) => Ok(target),
            Some(_) => Err(
                "Only a .rules file, or a .toml file that names its `ruleset` or its base, can be saved."
                    .to_owned(),
            ),
        }
    }

    /// Other programs keep settings in TOML and JSON too, so such a file must look like a vehicle,
    /// or have done so before.
    fn is_ours(&self, real: &Path, bytes: &[u8]) -> bool {
        if !has_any_extension(real, &VEHICLE_EXTENSIONS) {
            return is_kept(real);
        }
        real.parent().is_some_and(|it| it.ends_with("vehicles"))
            || is_vehicle(bytes)
            || self.seen().contains(real)
    }

    fn seen(&self) -> MutexGuard<'_, FxHashSet<PathBuf>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let real = self
            .inside(path)
            .filter(|real| is_kept(real) && real.is_file())
            .ok_or_else(out_of_reach)?;
        let bytes = Disk.read(&real)?;
        if self.is_ours(&real, &bytes) {
            self.seen().insert(real);
            Ok(Box::new(io::Cursor::new(bytes)))
        } else {
            Err(out_of_reach())
        }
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

fn out_of_reach() -> io::Error {
    io::Error::other("the workbench's folder has no such rules or vehicle file")
}

fn is_plain(part: Component) -> bool {
    matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a path only goes down from the folder, through nothing hidden.
fn is_ordinary(path: &Path) -> bool {
    path.components()
        .all(|part| part == Component::CurDir || is_plain(part))
}

fn is_kept(path: &Path) -> bool {
    has_any_extension(path, &["rules", "toml", "json", "sheet"])
}

/// A vehicle, even a broken one, has a key that is or is nearly its `ruleset` or its base.
fn is_vehicle(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.split(['\n', '\r', '{', ',']).any(|entry| {
        let key = entry.split(['=', ':']).next().unwrap_or_default();
        let key = key.trim().trim_matches(['"', '\'']).to_lowercase();
        let is_near = |wanted: &&str| strsim::osa_distance(&key, wanted) <= 1 && key != "rulesets";
        key.len() < 10 && key.len() < entry.len() && ["ruleset", "based_on"].iter().any(is_near)
            || entry.starts_with("ruleset ")
    })
}
