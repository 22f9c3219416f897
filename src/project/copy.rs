//! Gathers the files of a ruleset's copy, so that it works wherever it is put.

use super::{Files, ParsedRuleset, Workspace, is_built_in, is_path};
use crate::engine::vehicle::toml_string;
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::{normalised, relative, stem};
use crate::language::source::with_line_endings_of;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use indexmap::IndexMap;
use itertools::{Itertools, chain};
use std::path::{Path, PathBuf};

/// The path that each file has in the copy, by its identity.
type Places = IndexMap<PathBuf, PathBuf>;

impl Workspace {
    /// Gives each file of a copy in `folder`, with its path from there. What the ruleset includes
    /// from elsewhere comes along, and so do the vehicles of its examples.
    pub fn copied_files(
        &self,
        ruleset: &ParsedRuleset,
        folder: &Path,
    ) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
        let (mut top, mut paths) = (ruleset.path.parent().unwrap_or(&ruleset.path), Vec::new());
        if self.files.is_folder(&ruleset.path) {
            top = &ruleset.path;
            paths = self.files_in(top, &["rules", "toml", "json", "sheet", "md", "txt"])?;
        }
        let identity = |file: &ParsedFile| self.files.identity(&self.path_of_file(file.id));
        let rules: IndexMap<_, _> = ruleset.files.iter().map(|it| (identity(it), it)).collect();
        let examples = ruleset.files.iter().flat_map(|it| example_files(it));
        let examples = examples
            .map(|name| self.path_of(name))
            .filter(|it| self.files.is_file(it));
        let all = chain!(paths, rules.keys().cloned(), examples);
        let places = places(
            &self.files.identity(top),
            all.map(|it| self.files.identity(&it)),
        );
        let mut files = Vec::new();
        for (path, inside) in &places {
            let mut bytes = self.bytes(path)?;
            if let Some(text) = rules
                .get(path)
                .and_then(|it| self.with_paths_moved(it, inside, folder, &places))
            {
                bytes = with_line_endings_of(&bytes, &text).into_bytes();
            }
            files.push((inside.clone(), bytes));
        }
        Ok(files)
    }

    /// Gives a file's text with the paths that it must have at `inside`, if any differs.
    fn with_paths_moved(
        &self,
        file: &ParsedFile,
        inside: &Path,
        folder: &Path,
        places: &Places,
    ) -> Option<String> {
        let (written, here) = (&self.sources.get(file.id).text, inside.parent()?);
        let rulesets = file
            .design_types
            .iter()
            .flatten()
            .filter(|name| is_path(&name.text));
        let names = chain!(file.includes(), example_files(file), rulesets);
        let mut text = written.clone();
        for name in names.sorted_by_key(|name| name.span).rev() {
            let target = self.files.identity(&self.path_of(name));
            let moved = match places.get(&target) {
                Some(place) if normalised(&here.join(&*name.text)) == *place => continue,
                Some(place) => relative(here, place),
                None if is_built_in(&target) => stem(&target),
                // Another ruleset stays where it is, since other rules may carry its designs too.
                None => self.way_to(&target, &folder.join(here)),
            };
            text.replace_range(name.span.range(), &toml_string(&moved).replace('{', "\\{"));
        }
        (text != *written).then_some(text)
    }
}

fn places(top: &Path, paths: impl Iterator<Item = PathBuf>) -> Places {
    let mut places = Places::new();
    for path in paths.unique() {
        let inside = path
            .strip_prefix(top)
            .map(Path::to_path_buf)
            .unwrap_or_else(|_| {
                // Its folder's name keeps two packs' files of one name apart, or else a number does.
                let folder = path.parent().map(stem).unwrap_or_default();
                let folders = chain!([folder.clone()], (2..).map(|n| format!("{folder}-{n}")));
                let name = path.file_name().unwrap_or_default();
                let mut tried = folders.map(|folder| Path::new("included").join(folder).join(name));
                tried
                    .find(|place| !places.values().contains(place))
                    .unwrap_or_default()
            });
        places.insert(path, inside);
    }
    places
}

fn example_files(file: &ParsedFile) -> impl Iterator<Item = &Name> {
    let examples = file.examples().into_iter();
    examples.filter_map(|(example, _)| example.from.as_ref())
}
