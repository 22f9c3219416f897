//! Makes a copy of a pack, or of a vehicle, that can be edited.

use super::Session;
use crate::engine::vehicle::{Vehicle, toml_string};
use crate::formats::document::VehicleDocument;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::{
    has_any_extension, has_extension, normalised, relative, stem,
};
use crate::language::source::with_line_endings_of;
use crate::project::{Files, ParsedRuleset, VEHICLE_EXTENSIONS, built_in_name, is_built_in};
use indexmap::IndexMap;
use itertools::Itertools;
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
        let places = self.places_in_copy(&ruleset, top, paths);
        let mut files = Vec::new();
        for (path, inside) in &places {
            let mut bytes = self.workspace.bytes(path)?;
            if let Some(text) = self.with_includes_moved(&ruleset, path, inside, &places) {
                bytes = with_line_endings_of(&bytes, &text).into_bytes();
            }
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

    /// Gives each file's path in the copy. What the ruleset includes from elsewhere comes along.
    fn places_in_copy(
        &self,
        ruleset: &ParsedRuleset,
        top: &Path,
        mut paths: Vec<PathBuf>,
    ) -> IndexMap<PathBuf, PathBuf> {
        let included = ruleset.included.values().sorted();
        paths.extend(included.map(|&file| self.workspace.path_of_file(file)));
        let (top, mut places) = (self.files().identity(top), IndexMap::new());
        for path in paths
            .iter()
            .map(|path| self.files().identity(path))
            .unique()
        {
            let inside = path.strip_prefix(&top).map_or_else(
                |_| {
                    // Its folder's name keeps two packs' files of one name apart.
                    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
                    let place = |copy: usize| {
                        let suffix = if copy > 1 {
                            format!("-{copy}")
                        } else {
                            String::new()
                        };
                        Path::new("included")
                            .join(folder)
                            .join(format!("{}{suffix}.rules", stem(&path)))
                    };
                    let mut tried = (1..).map(place);
                    tried
                        .find(|it| !places.values().contains(it))
                        .unwrap_or_default()
                },
                Path::to_path_buf,
            );
            places.insert(path, inside);
        }
        places
    }

    /// Gives a file's text with its `include` lines leading into the copy, if any must change.
    fn with_includes_moved(
        &self,
        ruleset: &ParsedRuleset,
        path: &Path,
        inside: &Path,
        places: &IndexMap<PathBuf, PathBuf>,
    ) -> Option<String> {
        let identity = |file| self.files().identity(&self.workspace.path_of_file(file));
        let mut includers = ruleset
            .files
            .iter()
            .filter(|file| file.includes().next().is_some());
        let file = includers.find(|file| identity(file.id) == path)?;
        let (mut text, folder) = (self.sources().get(file.id).text.clone(), inside.parent()?);
        for name in file.includes().collect_vec().into_iter().rev() {
            let target = &places[&identity(*ruleset.included.get(&name.as_written_path())?)];
            if normalised(&folder.join(&*name.text)) != *target {
                let moved = toml_string(&relative(folder, target)).replace('{', "\\{");
                text.replace_range(name.span.range(), &moved);
            }
        }
        (text != self.sources().get(file.id).text).then_some(text)
    }

    /// Rewrites a vehicle's paths so that they lead to the same files from another folder.
    pub fn relocate(&self, document: &mut VehicleDocument, from: &Path, to: &Path) {
        document.relocate(from, to);
        document.rename_vehicles(|name| Some(relative(to, &self.vehicle_beside(from, name)?)));
    }

    /// Finds the base or the design that a text names. The rules may not compile just now, so any
    /// text that is the path of a vehicle's file is taken for one.
    fn vehicle_beside(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name.trim().replace('\\', "/"));
        (has_any_extension(&path, &VEHICLE_EXTENSIONS) && self.files().is_file(&path))
            .then_some(path)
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
            let mut text = with_ruleset(text.as_bytes(), &pack).unwrap_or(text);
            if let (Ok(mut document), Some(folder)) = (VehicleDocument::parse(&text), path.parent())
            {
                document.rename_vehicles(|name| built_in_name(&self.vehicle_beside(folder, name)?));
                text = document.text();
            }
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
