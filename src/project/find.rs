//! Finds the ruleset that a name means, and the ruleset that a file belongs to.

use super::{BUILT_IN, Files, ParsedRuleset, Workspace, is_built_in};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::paths::{has_extension, normalised};
use crate::language::source::words::listed;
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{DeclarationKind, Name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folder of the ruleset that a file is a part of.
pub struct Home {
    pub folder: PathBuf,
    /// This is false if the file may just as well be a ruleset of its own that happens to be there.
    pub is_certain: bool,
}

/// Whether a ruleset or a house rule is named by its path.
pub fn is_path(name: &str) -> bool {
    name.contains(['/', '\\'])
        || has_extension(Path::new(name), "rules")
        || matches!(name, "." | "..")
}

/// Splits `FILE.rules:RULE`.
pub fn file_and_rule(entry: &str) -> (&str, Option<&str>) {
    let split = entry
        .rsplit_once(':')
        .filter(|(file, _)| has_extension(file.as_ref(), "rules"));
    split.map_or((entry, None), |(file, rule)| (file, Some(rule)))
}

/// Whether a file starts a ruleset, even with a header that is being retyped.
pub fn starts_ruleset(file: &ParsedFile) -> bool {
    file.declarations
        .iter()
        .any(|declaration| match &declaration.kind {
            DeclarationKind::Header(header) => !header.extends,
            DeclarationKind::Broken(Some(word)) => &*word.text == "ruleset",
            _ => false,
        })
}

/// Whether a file looks like one of house rules whose `extends` is mistyped.
fn has_broken_header(file: &ParsedFile) -> bool {
    let mut kinds = file.declarations.iter().map(|it| &it.kind);
    matches!(kinds.next(), Some(DeclarationKind::Broken(_)))
        && kinds.any(|it| matches!(it, DeclarationKind::HouseRule(_) | DeclarationKind::With(_)))
}

impl Workspace {
    /// Whether a folder's files are one ruleset, which they are if just one starts it and there is
    /// more to it than any of them includes.
    fn is_one_ruleset(&mut self, files: &[Arc<ParsedFile>], has_more_below: bool) -> bool {
        let starts = files.iter().filter(|file| starts_ruleset(file)).count();
        if starts != 1 || has_more_below {
            return starts == 1;
        }
        let included = self.follow_includes(files, &mut Vec::new()).targets;
        let is_loose = |file: &Arc<ParsedFile>| {
            file.header().is_none()
                && !has_broken_header(file)
                && included.values().all(|&id| id != file.id)
        };
        files.iter().any(is_loose)
    }

    /// Finds a file with a header that includes this one, in its folder or the one above.
    pub fn includer(&mut self, file: &ParsedFile) -> Option<Arc<ParsedFile>> {
        let folder = self.folder_of(Span::new(file.id, 0..0));
        let mut near = self.rules_in(&folder);
        near.extend(self.rules_in(&folder.join("..")));
        near.retain(|other| other.header().is_some() && other.id != file.id);
        near.into_iter().find(|other| {
            let all = self.follow_includes(std::slice::from_ref(other), &mut Vec::new());
            all.files.contains_key(&file.id)
        })
    }

    /// The folder that a path written at `span` starts from.
    pub fn folder_of(&self, span: Span) -> PathBuf {
        let mut path = self.path_of_file(span.file);
        path.pop();
        path
    }

    /// The path that is written at `name`.
    /// Either slash will do, so that files can move between systems.
    pub fn path_of(&self, name: &Name) -> PathBuf {
        self.folder_of(name.span)
            .join(name.text.as_str().replace('\\', "/"))
    }

    /// Opens the ruleset that a name means, looking from `folder`.
    /// A file of house rules comes with the one that it extends.
    pub fn open(
        &mut self,
        name: &Name,
        folder: &Path,
    ) -> Outcome<(Arc<ParsedRuleset>, Option<Arc<ParsedFile>>)> {
        let path = if is_path(&name.text) {
            self.path_of(name)
        } else {
            self.locate(name, folder)?
        };
        if !self.files.is_folder(&path) {
            let file = self.parse(&path, Some(name.span))?;
            if let Some(header) = file.extends() {
                return Ok((self.extended(&header.name)?, Some(file)));
            }
        }
        Ok((self.ruleset_at(&path, name.span)?, None))
    }

    /// Opens the ruleset that a file extends, is a part of, or is.
    pub fn ruleset_of(&mut self, file: &ParsedFile) -> Outcome<Arc<ParsedRuleset>> {
        if let Some(header) = file.extends() {
            return self.extended(&header.name);
        }
        let path = match self.home(file) {
            Some(home) => home.folder,
            None if file.header().is_none()
                && let Some(includer) = self.includer(file) =>
            {
                return self.ruleset_of(&includer);
            }
            None => self.path_of_file(file.id),
        };
        self.ruleset_at(&path, Span::new(file.id, 0..0))
    }

    pub fn path_of_file(&self, file: FileId) -> PathBuf {
        self.sources.get(file).path.clone().unwrap_or_default()
    }

    /// Looks in and above a file's folder for the ruleset that it is a part of.
    pub fn home(&mut self, file: &ParsedFile) -> Option<Home> {
        const MOST_LEVELS: usize = 8;
        let is_start = starts_ruleset(file);
        let mut folder = self.path_of_file(file.id);
        for level in 0..if is_start { 1 } else { MOST_LEVELS } {
            folder = normalised(&folder.join(".."));
            let identity = self.files.identity(&folder);
            let is_pack = identity
                .parent()
                .is_some_and(|packs| packs.ends_with("rulesets") || packs.ends_with(BUILT_IN));
            let has_house_rules = self.files.is_folder(&folder.join("house-rules"));
            // Further up, a ruleset is likely to be a stranger unless it is laid out as a pack is.
            if level > 1 && !is_pack && !has_house_rules {
                continue;
            }
            let files = self.rules_in(&folder);
            let starts = files.iter().filter(|file| starts_ruleset(file)).count();
            let is_ruleset = self.is_one_ruleset(&files, level > 0 || has_house_rules)
                && !identity.ends_with("rulesets");
            if is_ruleset || is_pack && starts <= 1 && self.files.is_folder(&folder) {
                return Some(Home {
                    folder,
                    is_certain: is_pack || has_house_rules || level == 0 && !is_start,
                });
            } else if starts > 0 {
                break;
            }
        }
        None
    }

    /// Opens the ruleset that `extends NAME` means: the one beside or above the file, or else the
    /// usual search.
    fn extended(&mut self, name: &Name) -> Outcome<Arc<ParsedRuleset>> {
        let folder = self.folder_of(name.span);
        for (near, is_above) in [(folder.clone(), false), (folder.join(".."), true)] {
            let files = self.rules_in(&near);
            let is_meant = |file: &&Arc<ParsedFile>| {
                file.header()
                    .is_some_and(|header| !header.extends && header.name.text == name.text)
            };
            if let Some(start) = files.iter().find(is_meant) {
                let path = if self.is_one_ruleset(&files, is_above) {
                    near
                } else {
                    self.path_of_file(start.id)
                };
                return self.ruleset_at(&path, name.span);
            }
        }
        let path = self.locate(name, &folder)?;
        self.ruleset_at(&path, name.span)
    }

    /// Finds the files that extend a ruleset of one file, and stand beside it.
    pub fn house_files_beside(&mut self, ruleset: &ParsedRuleset) -> Vec<Arc<ParsedFile>> {
        match ruleset.path.parent() {
            Some(folder) if self.files.is_file(&ruleset.path) => {
                self.house_files_in(folder, ruleset)
            }
            _ => Vec::new(),
        }
    }

    pub fn house_files_in(&mut self, folder: &Path, of: &ParsedRuleset) -> Vec<Arc<ParsedFile>> {
        let mut files = self.rules_in(folder);
        files.retain(|file| of.is_extended_by(file));
        self.and_included(&files)
    }

    /// Adds what these files include. Any that is missing is reported when its includer is used.
    pub fn and_included(&mut self, files: &[Arc<ParsedFile>]) -> Vec<Arc<ParsedFile>> {
        let all = self.follow_includes(files, &mut Vec::new());
        all.files.into_values().collect()
    }

    pub(super) fn locate(&mut self, name: &Name, folder: &Path) -> Result<PathBuf, Diagnostic> {
        let key = (name.text.clone(), folder.to_path_buf());
        let known = self.cache.located.get(&key).cloned();
        let found = known.unwrap_or_else(|| self.search_for(&name.text, folder));
        self.cache.located.insert(key, found.clone());
        found.ok_or_else(|| {
            let packs = self.packs(folder);
            let problem = error!(UnknownRuleset, "there is no ruleset called `{}`", name.text)
                .at(name.span)
                .help(format!(
                    "The packs are {}. Name a ruleset of your own by its path, as in ./wagons.rules.",
                    listed(packs.keys(), "and")
                ))
                .suggest(&name.text, packs.keys().map(String::as_str));
            self.with_backslash_help(problem, &name.text)
        })
    }

    fn search_for(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let mut places = self.pack_folders(folder);
        // Last of all comes a folder or a file of that name right here.
        places.push(folder.to_path_buf());
        for place in places.iter().filter(|_| !name.is_empty()) {
            let (folder, file) = (place.join(name), place.join(format!("{name}.rules")));
            if self.files.is_folder(&folder) {
                return Some(folder);
            } else if self.files.is_file(&file) {
                return Some(file);
            }
        }
        None
    }

    /// Gives each `rulesets` folder from `folder` upward, and then the built-in packs.
    fn pack_folders(&self, folder: &Path) -> Vec<PathBuf> {
        let here = Path::new("");
        let start = if is_built_in(folder) { here } else { folder };
        let [here, start] = [here, start].map(|path| self.files.identity(path));
        let near = |up: &Path| up.strip_prefix(&here).unwrap_or(up).join("rulesets");
        let all = start.ancestors().map(near).chain([BUILT_IN.into()]);
        all.filter(|folder| self.files.is_folder(folder)).collect()
    }

    /// Gives every pack that a bare name finds from `folder`, by name.
    pub fn packs(&self, folder: &Path) -> BTreeMap<String, PathBuf> {
        let folders = self.pack_folders(folder).into_iter().rev();
        folders
            .flat_map(|folder| self.files.list(&folder).unwrap_or_default())
            .filter(|path| self.files.is_folder(path) || has_extension(path, "rules"))
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)))
            .filter(|(name, _)| !name.starts_with('.'))
            .collect()
    }
}
