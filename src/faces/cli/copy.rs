//! `wainwright copy`

use super::save::{Existing, save, unwritable};
use super::session::{Done, Session, Status};
use crate::language::diagnostic::Diagnostic;
use crate::project::{Workspace, display, has_extension, unreadable};
use std::io;
use std::path::{Path, PathBuf};

/// Make a copy of a pack that you can edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright copy PACK
  wainwright copy PACK my-campaign")]
pub struct Copy {
    /// A pack's name
    ruleset: String,
    /// Where to put it; by default rulesets/NAME, where it is used in place of the built-in pack
    folder: Option<PathBuf>,
}

impl Copy {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let name = workspace.argument("", &self.ruleset);
        let (ruleset, _) = workspace.open(&name, Path::new(""))?;
        let usual = Path::new("rulesets").join(&ruleset.about.name);
        let folder = self.folder.unwrap_or_else(|| usual.clone());
        let is_usual = folder.ends_with(&usual);
        if folder.symlink_metadata().is_ok() && std::fs::remove_dir(&folder).is_err() {
            return Err(unwritable(&folder, &io::ErrorKind::AlreadyExists.into()).into());
        }
        // The copy is made aside and then moved, so that it appears whole.
        let failed = |error: io::Error| unwritable(&folder, &error);
        let parent = std::path::absolute(&folder).map_err(failed)?.parent().map(Path::to_path_buf).unwrap_or_default();
        std::fs::create_dir_all(&parent).map_err(failed)?;
        let draft = tempfile::tempdir_in(&parent).map_err(failed)?;
        copy(workspace, &ruleset.path, &draft.path().join("copy"), is_usual)?;
        std::fs::rename(draft.path().join("copy"), &folder).map_err(failed)?;

        let (name, shown) = (&ruleset.about.name, display(&folder));
        session.say(&match is_usual {
            true => format!("Copied {name} to {shown}. Vehicles beside or below its rulesets folder now use the copy."),
            false => format!("Copied {name} to {shown}. A vehicle uses the copy by naming its path as the ruleset."),
        });
        Ok(Status::Fine)
    }
}

fn copy(workspace: &Workspace, from: &Path, to: &Path, is_usual: bool) -> Result<(), Diagnostic> {
    let is_folder = workspace.files.is_folder(from);
    let paths = if is_folder {
        workspace.files_in(from, &["rules", "toml", "json", "sheet", "md", "txt"])?
    } else {
        vec![from.to_path_buf()]
    };
    for path in paths {
        let inside = path.strip_prefix(if is_folder { from } else { from.parent().unwrap_or(from) }).unwrap_or(&path);
        let bytes = workspace.files.read(&path).map_err(|error| unreadable(&path, &error))?;
        let renamed = (!is_usual && has_extension(&path, "toml")).then(|| pointed_at_copy(&bytes, inside)).flatten();
        save(&to.join(inside), &renamed.unwrap_or(bytes), Existing::Refuse)?;
    }
    Ok(())
}

/// A vehicle that names its pack would go on using the original.
fn pointed_at_copy(vehicle: &[u8], inside: &Path) -> Option<Vec<u8>> {
    let mut document: toml_edit::DocumentMut = std::str::from_utf8(vehicle).ok()?.parse().ok()?;
    let up = "../".repeat(inside.components().count() - 1);
    *document.get_mut("ruleset")? = toml_edit::value(if up.is_empty() { "./" } else { &up });
    Some(document.to_string().into_bytes())
}
