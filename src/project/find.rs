//! Finds the ruleset that a name or a path means.

use super::{BUILT_IN, ParsedRuleset, Workspace, display, has_extension, is_built_in};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::source::words::listed;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Whether a ruleset or a house rule is named by its path.
pub fn is_path(name: &str) -> bool {
    name.contains(['/', '\\']) || has_extension(Path::new(name), "rules") || matches!(name, "." | "..")
}

/// Splits `FILE.rules:RULE`.
pub fn file_and_rule(entry: &str) -> (&str, Option<&str>) {
    let split = entry.rsplit_once(':').filter(|(file, _)| has_extension(file.as_ref(), "rules"));
    split.map_or((entry, None), |(file, rule)| (file, Some(rule)))
}

impl Workspace {
    /// The path that is written at `name`. Either slash will do, so that files can move between systems.
    pub fn path_of(&self, name: &Name) -> PathBuf {
        self.folder_of(name.span).join(name.text.replace('\\', "/"))
    }

    /// The ruleset that a name means, looking from `folder`; or, for a file of house rules, the one that it extends, and the file.
    pub fn open(&mut self, name: &Name, folder: &Path) -> Outcome<(Arc<ParsedRuleset>, Option<Arc<ParsedFile>>)> {
        let path = if is_path(&name.text) { self.path_of(name) } else { self.locate(name, folder)? };
        if self.files.is_folder(&path) {
            return Ok((self.ruleset_at(&path, name)?, None));
        }
        let file = self.parse(&path, Some(name.span))?;
        match file.header().filter(|header| header.extends) {
            Some(header) => Ok((self.extended(&header.name)?, Some(file))),
            None => Ok((self.ruleset_at(&path, name)?, None)),
        }
    }

    /// The ruleset that `extends NAME` means: the one beside or above the file, or else the usual search.
    pub fn extended(&mut self, name: &Name) -> Outcome<Arc<ParsedRuleset>> {
        let folder = self.folder_of(name.span);
        for near in [folder.clone(), folder.join("..")] {
            let mut paths: Vec<PathBuf> = self
                .files
                .list(&near)
                .unwrap_or_default()
                .into_iter()
                .filter(|path| has_extension(path, "rules"))
                .collect();
            paths.sort();
            let files: Vec<(PathBuf, Arc<ParsedFile>)> =
                paths.into_iter().filter_map(|path| Some((path.clone(), self.parse(&path, None).ok()?))).collect();
            let heads = || {
                files.iter().filter_map(|(path, file)| Some((path, file.header().filter(|header| !header.extends)?)))
            };
            if let Some((path, _)) = heads().find(|(_, header)| header.name.text == name.text) {
                let is_folder =
                    heads().count() == 1 && (near != folder || files.iter().any(|(_, file)| file.header().is_none()));
                return self.ruleset_at(if is_folder { &near } else { path }, name);
            }
        }
        let path = self.locate(name, &folder)?;
        self.ruleset_at(&path, name)
    }

    pub(super) fn locate(&mut self, name: &Name, folder: &Path) -> Result<PathBuf, Diagnostic> {
        let key = (name.text.clone(), folder.to_path_buf());
        let found = self.located.get(&key).cloned().unwrap_or_else(|| {
            // Last of all comes a folder or a file of that name right here.
            let places = self.pack_folders(folder).into_iter().chain([folder.to_path_buf()]);
            let mut candidates =
                places.flat_map(|place| [place.join(&*name.text), place.join(format!("{}.rules", name.text))]);
            candidates.find(|path| {
                !name.text.is_empty()
                    && if has_extension(path, "rules") { self.files.is_file(path) } else { self.files.is_folder(path) }
            })
        });
        self.located.insert(key, found.clone());
        found.ok_or_else(|| {
            let packs = self.packs(folder);
            Diagnostic::error(Code::UnknownRuleset, format!("there is no ruleset called `{}`", name.text))
                .at(name.span, "")
                .help(format!(
                    "The packs are {}. Name a ruleset of your own by its path, as in ./wagons.rules.",
                    listed(packs.keys(), "and")
                ))
                .suggest(&name.text, packs.keys().map(String::as_str))
        })
    }

    /// Each `rulesets` folder from `folder` upward, and then the built-in packs.
    fn pack_folders(&self, folder: &Path) -> Vec<PathBuf> {
        let here = self.files.identity(Path::new(""));
        let start = if is_built_in(folder) { here.clone() } else { self.files.identity(folder) };
        let near = |folder: &Path| folder.strip_prefix(&here).unwrap_or(folder).join("rulesets");
        start
            .ancestors()
            .map(near)
            .chain([PathBuf::from(BUILT_IN)])
            .filter(|folder| self.files.is_folder(folder))
            .collect()
    }

    /// Every pack that a bare name finds from `folder`, by name.
    pub fn packs(&self, folder: &Path) -> std::collections::BTreeMap<String, PathBuf> {
        let entries =
            self.pack_folders(folder).into_iter().rev().flat_map(|folder| self.files.list(&folder).unwrap_or_default());
        let packs = entries.filter(|path| self.files.is_folder(path) || has_extension(path, "rules"));
        packs
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)))
            .filter(|(name, _)| !name.starts_with('.'))
            .collect()
    }

    /// What a sheet says of where its ruleset came from.
    pub(super) fn origin(path: &Path) -> String {
        if is_built_in(path) { crate::project::About::BUILT_IN.to_owned() } else { display(path) }
    }
}
