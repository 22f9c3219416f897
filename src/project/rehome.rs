//! Names a vehicle's rules so that they are found from the folder that it is saved in.

use super::find::is_path;
use super::{RuleSelection, Workspace, is_built_in, normalised, relative};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::house::Rule;
use crate::language::source::Span;
use crate::language::syntax::tree::Name;
use std::path::{Path, PathBuf};

impl Workspace {
    /// The vehicle as a file in `folder` must have it, to be built under `plan` with no flags.
    pub fn rehomed(&mut self, vehicle: &Vehicle, plan: &RuleSelection, folder: &Path) -> Result<Vehicle, Diagnostic> {
        let span = vehicle.span.unwrap_or_default();
        let beside = self.house_files_beside(&plan.ruleset);
        let mut house_rules = indexmap::IndexSet::new();
        for wanted in &plan.wanted {
            let file =
                plan.named_files.iter().find(|file| Rule::in_file(file).any(|rule| rule.name().text == wanted.text));
            let foreign = file.filter(|file| !plan.ruleset.files.iter().chain(&beside).any(|own| own.id == file.id));
            house_rules.insert(match foreign.and_then(|file| self.sources.get(file.id).path.as_deref()) {
                Some(path) => format!("{}:{}", self.way_to(path, folder), wanted.text),
                None => wanted.text.to_string(),
            });
        }
        Ok(Vehicle {
            ruleset: Some(self.ruleset_from(&plan.ruleset.path, folder, span)?),
            house_rules: house_rules.into_iter().map(|text| Name { text: text.into(), span }).collect(),
            ..vehicle.clone()
        })
    }

    /// A pack's bare name, if that finds it; else the ruleset's path.
    fn ruleset_from(&mut self, path: &Path, folder: &Path, span: Span) -> Result<Name, Diagnostic> {
        let bare = Name { text: path.file_stem().unwrap_or_default().to_string_lossy().into(), span };
        let is_pack = is_built_in(path) || path.parent().is_some_and(|parent| parent.ends_with("rulesets"));
        let found = (is_pack && !is_path(&bare.text)).then(|| self.locate(&bare, &self.settled(folder)).ok()).flatten();
        match found {
            Some(found) if self.files.identity(&found) == self.files.identity(path) => Ok(bare),
            Some(found) if is_built_in(path) => {
                let message = format!(
                    "a vehicle saved there would use `{}`, and not the built-in `{}`",
                    super::display(&found),
                    bare.text
                );
                Err(Diagnostic::error(Code::Unwritable, message)
                    .help("Save it somewhere else, or use that ruleset now."))
            }
            _ => Ok(Name { text: self.way_to(path, folder).into(), span }),
        }
    }

    /// A path from `folder`, with the slashes that every system reads.
    fn way_to(&self, path: &Path, folder: &Path) -> String {
        let (path, folder) = (self.files.identity(path), self.settled(folder));
        let shared = path.iter().zip(&folder).take_while(|(a, b)| a == b).count();
        // With only the root in common, the two will never be moved together.
        if shared == 0 || path.iter().take(shared).collect::<PathBuf>().parent().is_none() {
            return path.to_string_lossy().into_owned();
        }
        relative(&folder, &path)
    }

    /// A folder's identity, even if it is yet to be made.
    fn settled(&self, folder: &Path) -> PathBuf {
        let existing = folder.ancestors().find(|folder| self.files.is_folder(folder)).unwrap_or(folder);
        normalised(&self.files.identity(existing).join(folder.strip_prefix(existing).unwrap_or(folder)))
    }
}
