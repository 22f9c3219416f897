//! Makes a copy of a pack, or of a vehicle, that can be edited.

use super::Session;
use crate::engine::vehicle::Vehicle;
use crate::formats::document::VehicleDocument;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::has_extension;
use crate::project::{Files, is_built_in};
use std::path::{Path, PathBuf};

pub struct RulesetCopy {
    pub name: String,
    pub folder: PathBuf,
    /// Whether a bare name finds the copy there, in place of the built-in pack.
    pub replaces_pack: bool,
    /// Each path starts from the folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

impl Session {
    /// Gives the files of the copy, for the host to write all at once.
    pub fn copy(&mut self, ruleset: &str, folder: Option<PathBuf>) -> Outcome<RulesetCopy> {
        let name = self.workspace.argument("", ruleset);
        let (ruleset, _) = self.workspace.open(&name, Path::new(""))?;
        let usual = Path::new("rulesets").join(&ruleset.about.name);
        let folder = folder.unwrap_or_else(|| usual.clone());
        let replaces_pack = folder.ends_with(&usual);
        let mut top = ruleset.path.parent().unwrap_or(&ruleset.path);
        let mut paths = vec![ruleset.path.clone()];
        if self.files().is_folder(&ruleset.path) {
            top = &ruleset.path;
            paths = self
                .workspace
                .files_in(top, &["rules", "toml", "json", "sheet", "md", "txt"])?;
        }
        let mut files = Vec::new();
        for path in &paths {
            let inside = path.strip_prefix(top).unwrap_or(path);
            let mut bytes = self.workspace.bytes(path)?;
            // A vehicle that names its pack would go on using the original.
            if !replaces_pack && has_extension(path, "toml") {
                let up = "../".repeat(inside.iter().count() - 1);
                bytes = with_ruleset(&bytes, if up.is_empty() { "./" } else { &up })
                    .map_or(bytes, String::into_bytes);
            }
            files.push((inside.to_path_buf(), bytes));
        }
        Ok(RulesetCopy {
            name: ruleset.about.name.clone(),
            folder,
            replaces_pack,
            files,
        })
    }

    /// Gives a file's text. A vehicle that is built in or is JSON can't be edited in place, so it
    /// comes as a copy in TOML, with a name for that copy which lacks its extension.
    pub fn open(&mut self, path: &Path) -> Outcome<(String, Option<PathBuf>)> {
        let file = self.workspace.read(path, None)?;
        let text = self.sources().get(file).text.clone();
        if has_extension(path, "json") {
            let vehicle = Vehicle::parse(file, &text, true)?;
            return Ok((vehicle.to_toml(), Some(path.with_extension(""))));
        }
        if is_built_in(path) && has_extension(path, "toml") {
            let pack = path.iter().nth(1).unwrap_or_default().to_string_lossy();
            let text = with_ruleset(text.as_bytes(), &pack).unwrap_or(text);
            return Ok((text, path.file_stem().map(PathBuf::from)));
        }
        Ok((text, None))
    }
}

/// Gives `None` for a file that is no vehicle.
fn with_ruleset(vehicle: &[u8], ruleset: &str) -> Option<String> {
    let mut document = VehicleDocument::parse(str::from_utf8(vehicle).ok()?)
        .ok()
        .filter(VehicleDocument::has_ruleset)?;
    document.set("ruleset", ruleset).ok()?;
    Some(document.text())
}
