//! Writes files and folders whole or not at all.

use super::interrupt;
use crate::jobs::{CHANGED, Overwrite};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Makes any folders that the path needs. The path must be absolute.
pub fn file(path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    let _held = interrupt::hold();
    let old = path.metadata().ok();
    if !matches!(overwrite, Overwrite::Never)
        && old.as_ref().is_some_and(|old| old.permissions().readonly())
    {
        return Err(io::ErrorKind::ReadOnlyFilesystem.into());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // The draft is made as an ordinary file, since a temporary one is private to its owner.
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Overwrite::Never = overwrite {
        return Ok(draft.persist_noclobber(path).map(drop)?);
    }
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    match overwrite {
        Overwrite::IfStill(expected) if fs::read(path)? != expected => Err(CHANGED.into()),
        _ => Ok(draft.persist(path).map(drop)?),
    }
}

/// Makes a new folder, or fills an empty one. Each file's path starts from the folder.
pub fn folder(path: &Path, files: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
    let _held = interrupt::hold();
    if path.symlink_metadata().is_ok() && fs::remove_dir(path).is_err() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    let parent = std::path::absolute(path)?
        .parent()
        .map(Path::to_path_buf)
        .unwrap_or_default();
    fs::create_dir_all(&parent)?;
    // The folder is made aside and then moved, so that it appears whole.
    let aside = tempfile::tempdir_in(&parent)?;
    let draft = aside.path().join("draft");
    fill(&draft, files)?;
    fs::rename(draft, path)
}

/// Gives a folder of read-only files, which lasts until [`interrupt::clean_up`] or Ctrl-C.
pub fn temporary_folder(prefix: &str, files: &[(PathBuf, Vec<u8>)]) -> io::Result<PathBuf> {
    let mut temporary = interrupt::hold();
    let folder = tempfile::Builder::new().prefix(prefix).tempdir()?;
    let path = folder.path().to_path_buf();
    fill(&path, files)?;
    for file in files.iter().map(|(name, _)| path.join(name)) {
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions)?;
    }
    temporary.push(folder);
    Ok(path)
}

fn fill(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
