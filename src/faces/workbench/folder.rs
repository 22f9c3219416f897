//! The one folder that the workbench may touch, and the only code here that does.

use super::refusal::RequestError;
use crate::project::{Disk, Files, has_extension, is_built_in, normalised};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The rules and vehicle files under `root`, and the built-in packs. Nothing else appears to exist.
pub struct Folder {
    root: PathBuf,
    /// Held from comparing a file to replacing it, so that two pages can't both win.
    saving: Mutex<()>,
}

impl Folder {
    pub fn new(root: &Path) -> io::Result<Folder> {
        std::fs::read_dir(root)?;
        Ok(Folder { root: root.canonicalize()?, saving: Mutex::new(()) })
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    /// Where a path really leads, through every link, if that is inside the folder and not hidden.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        // The path is judged as written first, so that one to another machine is never even looked up.
        let written = Some(normalised(&self.root.join(path))).filter(|path| path.starts_with(&self.root))?;
        let real = written.canonicalize().ok()?;
        real.strip_prefix(&self.root).ok()?.components().all(is_plain).then_some(real.clone())
    }

    /// Changes whenever a file's bytes or a folder's entries do. `None` if there is no such thing.
    pub fn revision(&self, path: &Path) -> Option<String> {
        match self.is_folder(path) {
            true => self.list(path).ok().map(revision),
            false => self.read(path).ok().map(revision),
        }
    }

    /// Writes the whole text or nothing, and only over the revision that the page has seen. Gives the new revision.
    pub fn save(&self, path: &Path, text: &str, seen: Option<&str>) -> Result<String, RequestError> {
        let _saving = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let target = self.target(path, text)?;
        let failed = |error: io::Error| RequestError::unusable(format!("{} can't be saved: {error}.", slashed(path)));
        let old = self.read(path).ok();
        let has_crlf = old.as_ref().is_some_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
        let text = if has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() };
        let folder = target.parent().unwrap_or(&self.root);
        // Opened as any other new file is, so that it is not left readable by its owner alone.
        let mut draft =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).map_err(failed)?;
        draft.write_all(text.as_bytes()).and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
        match (target.symlink_metadata(), seen) {
            (Err(_), _) => draft.persist_noclobber(&target),
            (Ok(_), None) => return Err(taken(path)),
            (Ok(old), _) if old.permissions().readonly() => return Err(failed(io::ErrorKind::PermissionDenied.into())),
            (Ok(old), _) if self.revision(path).as_deref() == seen => {
                draft.as_file().set_permissions(old.permissions()).map_err(failed)?;
                draft.persist(&target)
            }
            _ => {
                return Err(RequestError::conflict(format!(
                    "{} has been changed elsewhere since you opened it.",
                    slashed(path)
                )));
            }
        }
        .map_err(|error| failed(error.error))?;
        Ok(revision(text.into_bytes()))
    }

    /// Whether a new file could be saved there.
    pub fn check_new(&self, path: &Path, text: &str) -> Result<(), RequestError> {
        if self.target(path, text)?.exists() { Err(taken(path)) } else { Ok(()) }
    }

    /// The real file that saving to `path` would write.
    fn target(&self, path: &Path, text: &str) -> Result<PathBuf, RequestError> {
        let outside = || {
            RequestError::forbidden(format!(
                "{} is not in the workbench's folder, or in a folder that exists there.",
                slashed(path)
            ))
        };
        let name = path.file_name().filter(|_| is_ordinary(path)).ok_or_else(outside)?;
        let target = self.inside(path.parent().ok_or_else(outside)?).ok_or_else(outside)?.join(name);
        let target = if target.is_symlink() { self.inside(&target).ok_or_else(outside)? } else { target };
        if !(has_extension(&target, "rules") || has_extension(&target, "toml") && is_vehicle(text)) {
            return Err(RequestError::forbidden(
                "Only a .rules file, or a .toml file that names its `ruleset`, can be saved.",
            ));
        }
        Ok(target)
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if is_built_in(path) {
            return Disk.read(path);
        }
        let real = self.inside(path).filter(|real| is_kept(real) && real.is_file()).ok_or_else(out_of_reach)?;
        let bytes = Disk.read(&real)?;
        let is_ours = has_extension(&real, "rules") || is_vehicle(&encoding_rs::UTF_8.decode(&bytes).0);
        if is_ours { Ok(bytes) } else { Err(out_of_reach()) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if is_built_in(folder) {
            return Disk.list(folder);
        }
        let reachable = |entry: std::fs::DirEntry| {
            let (path, kind) = (folder.join(entry.file_name()), entry.file_type().ok()?);
            // Only a link can lead elsewhere, and following every path would be slow in a large folder.
            let is_ours = if kind.is_symlink() {
                self.is_file(&path) || self.is_folder(&path)
            } else {
                kind.is_dir() || is_kept(&path)
            };
            (is_ours && is_ordinary(entry.file_name().as_ref())).then_some(path)
        };
        let entries = std::fs::read_dir(self.inside(folder).ok_or_else(out_of_reach)?)?;
        let mut entries: Vec<PathBuf> = entries.flatten().filter_map(reachable).collect();
        entries.sort();
        Ok(entries)
    }

    fn is_file(&self, path: &Path) -> bool {
        match is_built_in(path) {
            true => Disk.is_file(path),
            false => is_kept(path) && self.inside(path).is_some_and(|real| is_kept(&real) && real.is_file()),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        if is_built_in(path) { Disk.is_folder(path) } else { self.inside(path).is_some_and(|real| real.is_dir()) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        match is_built_in(path) {
            true => Disk.identity(path),
            false => self.inside(path).unwrap_or_else(|| normalised(&self.root.join(path))),
        }
    }
}

fn revision(contents: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(contents))
}

fn taken(path: &Path) -> RequestError {
    RequestError::conflict(format!("There is already a file called {}.", slashed(path)))
}

fn out_of_reach() -> io::Error {
    io::Error::other("the workbench's folder has no such rules or vehicle file")
}

fn is_plain(part: Component) -> bool {
    matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a path only goes down from the folder, through nothing hidden.
fn is_ordinary(path: &Path) -> bool {
    path.components().all(|part| part == Component::CurDir || is_plain(part))
}

fn is_kept(path: &Path) -> bool {
    ["rules", "toml", "json"].iter().any(|extension| has_extension(path, extension))
}

/// Other programs keep settings in TOML and JSON too. A vehicle, even a broken one, names its ruleset.
fn is_vehicle(text: &str) -> bool {
    text.match_indices("ruleset").any(|(at, key)| {
        let before = text[..at].trim_end_matches(['"', '\'']).trim_end_matches([' ', '\t', '\u{a0}']);
        let after = text[at + key.len()..].trim_start_matches(['"', '\'']).trim_start();
        (before.is_empty() || before.ends_with(['\n', '\r', '{', ','])) && after.starts_with(['=', ':'])
    })
}

/// A path as the page and a vehicle's file write it, on any system.
pub fn slashed(path: &Path) -> String {
    normalised(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
