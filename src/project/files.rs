//! The one way that files reach the rest of the program.

use crate::language::source::limits;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The folder that the built-in packs appear to be in.
pub const BUILT_IN: &str = "<built in>";

/// Relative paths start from the current folder, whatever that means to the implementation.
pub trait Files: Send + Sync {
    /// A file's bytes, or just over [`limits::FILE_BYTES`] of them.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// A folder's entries, each joined to `folder`.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn is_file(&self, path: &Path) -> bool;
    fn is_folder(&self, path: &Path) -> bool;
    /// An absolute path that is the same for every way of naming one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

#[derive(rust_embed::Embed)]
#[folder = "rulesets/"]
struct Packs;

/// The disk, and the built-in packs under [`BUILT_IN`].
pub struct Disk;

pub fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN)
}

/// A built-in file's name among the embedded ones.
fn embedded(path: &Path) -> Option<String> {
    let path = Some(path).filter(|path| is_built_in(path)).map(normalised)?;
    Some(path.iter().skip(1).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

fn on_disk(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(name) = embedded(path) {
            return Packs::get(&name).map(|file| file.data.into_owned()).ok_or_else(|| io::ErrorKind::NotFound.into());
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(name) = embedded(folder) else {
            return std::fs::read_dir(on_disk(folder))?.map(|entry| Ok(folder.join(entry?.file_name()))).collect();
        };
        let prefix = if name.is_empty() { name } else { name + "/" };
        let inside = Packs::iter().filter_map(|file| Some(folder.join(file.strip_prefix(&prefix)?.split('/').next()?)));
        Ok(inside.collect::<std::collections::BTreeSet<_>>().into_iter().collect())
    }

    fn is_file(&self, path: &Path) -> bool {
        embedded(path).map_or_else(|| path.is_file(), |name| Packs::get(&name).is_some())
    }

    fn is_folder(&self, path: &Path) -> bool {
        if is_built_in(path) {
            self.list(path).is_ok_and(|entries| !entries.is_empty())
        } else {
            on_disk(path).is_dir()
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        if is_built_in(path) {
            return normalised(path);
        }
        on_disk(path)
            .canonicalize()
            .or_else(|_| std::path::absolute(on_disk(path)))
            .unwrap_or_else(|_| path.to_path_buf())
    }
}

/// Without any `.`, or any `..` that can be cancelled.
pub fn normalised(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match (part, tidy.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// How a file in `folder` names `path`, with the slashes that every system reads.
pub fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (normalised(folder), normalised(path));
    let shared = folder.iter().zip(&path).take_while(|(ours, theirs)| ours == theirs).count();
    let up = "../".repeat(folder.iter().count() - shared);
    let down: Vec<_> = path.iter().skip(shared).map(|part| part.to_string_lossy()).collect();
    format!("{}{}", if up.is_empty() { "./" } else { &up }, down.join("/"))
}
