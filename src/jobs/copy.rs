//! Makes a copy of a pack, or of a vehicle, that can be edited.

use super::Session;
use crate::engine::vehicle::Vehicle;
use crate::formats::document::VehicleDocument;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::{has_any_extension, has_extension, relative};
use crate::project::{Files, VEHICLE_EXTENSIONS, built_in_name, is_built_in};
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
        let mut files = self.workspace.copied_files(&ruleset, &folder)?;
        for (inside, bytes) in &mut files {
            // A vehicle that names its pack would go on using the original.
            if !replaces_pack && has_extension(inside, "toml") {
                let up = "../".repeat(inside.iter().count() - 1);
                if let Some(text) = with_ruleset(bytes, if up.is_empty() { "./" } else { &up }) {
                    *bytes = text.into_bytes();
                }
            }
        }
        Ok(RulesetCopy {
            name: ruleset.about.name.clone(),
            folder,
            replaces_pack,
            files,
        })
    }

    /// Rewrites a vehicle's paths so that they lead to the same files from another folder.
    pub fn relocate(&self, document: &mut VehicleDocument, from: &Path, to: &Path) {
        document.relocate(from, to);
        document.rename_vehicles(|name| Some(relative(to, &self.vehicle_beside(from, name)?)));
    }

    /// Finds the base or the design that a text names. The rules may not compile just now, so any
    /// text that is the path of a vehicle's file is taken for one.
    pub(super) fn vehicle_beside(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name.trim().replace('\\', "/"));
        (has_any_extension(&path, &VEHICLE_EXTENSIONS) && self.files().is_file(&path))
            .then_some(path)
    }

    /// Gives a file's text. A vehicle that is built in, is the GM's or is JSON can't be edited in
    /// place, so it comes as a copy in TOML, with a name for that copy which lacks its extension.
    pub fn open(&mut self, path: &Path) -> Outcome<(String, Option<PathBuf>)> {
        let file = self.workspace.read(path, None)?;
        let text = self.sources().get(file).text.clone();
        if has_extension(path, "json") {
            let vehicle = Vehicle::parse(file, &text, true)?;
            return Ok((vehicle.to_toml(), Some(path.with_extension(""))));
        }
        if is_built_in(path) && has_extension(path, "toml") {
            let pack = path.iter().nth(1).unwrap_or_default().to_string_lossy();
            let mut text = with_ruleset(text.as_bytes(), &pack).unwrap_or(text);
            if let (Ok(mut document), Some(folder)) = (VehicleDocument::parse(&text), path.parent())
            {
                document.rename_vehicles(|name| built_in_name(&self.vehicle_beside(folder, name)?));
                text = document.text();
            }
            return Ok((text, path.file_stem().map(PathBuf::from)));
        }
        let is_copied = has_extension(path, "toml") && self.files().is_read_only(path);
        Ok((text, is_copied.then(|| path.with_extension(""))))
    }
}

/// Gives `None` for a file that is no vehicle, or that names a file such as a campaign's, whose path
/// holds good in the copy.
fn with_ruleset(vehicle: &[u8], ruleset: &str) -> Option<String> {
    let mut document = VehicleDocument::parse(str::from_utf8(vehicle).ok()?)
        .ok()
        .filter(|document| {
            document
                .ruleset()
                .is_some_and(|own| !has_extension(own.as_ref(), "rules"))
        })?;
    document.set("ruleset", ruleset).ok()?;
    Some(document.text())
}
