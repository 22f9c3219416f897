//! The one folder that the workbench may touch, and the only code here that does.

use super::disk::Disk;
use crate::jobs::{Files, Overwrite};
use crate::language::source::paths::{has_any_extension, has_extension, normalised, slashed};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The rules and vehicle files under `root`. Nothing else appears to exist.
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: &Path) -> io::Result<Folder> {
        std::fs::read_dir(root)?;
        Ok(Folder {
            root: root.canonicalize()?,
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

    /// Gives the real file that saving to `path` would write, or why that is forbidden.
    fn target(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, String> {
        let reached = || {
            let name = path.file_name().filter(|_| is_ordinary(path))?;
            let target = self.inside(path.parent()?)?.join(name);
            if target.is_symlink() {
                self.inside(&target)
            } else {
                Some(target)
            }
        };
        match reached() {
            None => Err(format!(
                "{} is not in the workbench's folder, or in a folder that exists there.",
                slashed(path)
            )),
            Some(target) if has_extension(&target, "rules") => Ok(target),
            Some(target) if has_extension(&target, "toml") && is_vehicle(bytes) => Ok(target),
            Some(_) => Err(
                "Only a .rules file, or a .toml file that names its `ruleset` or its base, can be saved."
                    .to_owned(),
            ),
        }
    }
}

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let real = self
            .inside(path)
            .filter(|real| is_kept(real) && real.is_file())
            .ok_or_else(out_of_reach)?;
        let bytes = Disk.read(&real)?;
        let is_ours = has_extension(&real, "rules") || is_vehicle(&bytes);
        if is_ours {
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
    has_any_extension(path, &["rules", "toml", "json"])
}

/// Other programs keep settings in TOML and JSON too.
/// A vehicle, even a broken one, names its ruleset or its base.
fn is_vehicle(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut keys = ["ruleset", "based_on"]
        .into_iter()
        .flat_map(|key| text.match_indices(key));
    keys.any(|(at, key)| {
        let before = text[..at]
            .trim_end_matches(['"', '\''])
            .trim_end_matches([' ', '\t', '\u{a0}']);
        let after = text[at + key.len()..]
            .trim_start_matches(['"', '\''])
            .trim_start();
        (before.is_empty() || before.ends_with(['\n', '\r', '{', ',']))
            && after.starts_with(['=', ':'])
    })
}
