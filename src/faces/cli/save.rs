//! Writes files whole or not at all.

use crate::language::diagnostic::{Code, Diagnostic};
use crate::project::{display, has_extension};
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
}

/// Makes any folders that the path needs.
pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    write(path, bytes, existing).map_err(|error| unwritable(path, &error))
}

fn write(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    // A link is followed, so that it is its target that is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    // Made as an ordinary file, since a temporary one is private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if existing == Existing::Refuse {
        return Ok(draft.persist_noclobber(&path).map(drop)?);
    }
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.persist(&path).map(drop)?)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Diagnostic::error(Code::Unwritable, format!("`{}` is there already", display(path)))
                .help("Choose another name, or move it away first.")
        }
        _ => Diagnostic::error(Code::Unwritable, format!("`{}` can't be written: {}", display(path), error.kind()))
            .help("Check that its folder may be written to, and has room."),
    }
}

/// The folder that the vehicles of `--save PATH` go in. `printed` names what the command prints.
pub fn folder_for<'p>(path: &'p Path, printed: &str) -> Result<&'p Path, Diagnostic> {
    if has_extension(path, "toml") {
        Ok(path.parent().unwrap_or(path))
    } else if path.is_file() || ["json", "jsonl", "csv"].iter().any(|extension| has_extension(path, extension)) {
        let problem =
            Diagnostic::error(Code::Usage, format!("`{}` is neither a folder nor a .toml file", display(path)));
        Err(problem.help(format!("--save writes TOML. For {printed} in another form, use --format and `>`.")))
    } else {
        Ok(path)
    }
}
