//! Names a vehicle's rules so that they are found from the folder that it is saved in.

use super::select::declares;
use super::{Files, LoadedVehicle, RuleSelection, Workspace, built_in_name, is_built_in, is_path};
use crate::engine::vehicle::{Base, CarriedDesigns, Record, Vehicle};
use crate::language::diagnostic::Diagnostic;
use crate::language::diagnostic::error;
use crate::language::source::paths::{display, relative, stem};
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// Gives the vehicle as a file in `folder` must have it, to be built under the same rules with
    /// no flags.
    pub fn rehomed(
        &mut self,
        loaded: &LoadedVehicle,
        folder: &Path,
    ) -> Result<Vehicle, Diagnostic> {
        let LoadedVehicle { vehicle, selection } = loaded;
        let span = vehicle.span.unwrap_or_default();
        let beside = self.house_files_beside(&selection.ruleset);
        let campaign = selection.campaign.as_ref();
        let mut unchosen = RuleSelection::new(selection.ruleset.clone());
        if let Some(file) = campaign {
            self.join_campaign(&mut unchosen, file).ok();
        }
        let found_by_name: Vec<FileId> = unchosen
            .files()
            .into_iter()
            .chain(&beside)
            .map(|it| it.id)
            .collect();
        let inherited = Vehicle {
            inherited_rules: vehicle.inherited_rules.clone(),
            ..Vehicle::default()
        };
        self.choose_rules(&mut unchosen, &inherited, &[]).ok();
        let entry = |rule: &&str| {
            let mut files = selection.named_files.iter();
            let file = files.find(|file| declares(file, rule));
            let foreign = file.filter(|file| !found_by_name.contains(&file.id));
            match foreign.and_then(|file| self.sources.path(file.id)) {
                Some(path) => Name::new(format!("{}:{rule}", self.way_to(path, folder)), span),
                None => Name::new(*rule, span),
            }
        };
        let (on, before) = (selection.asked_names(), unchosen.asked_names());
        let mut rehomed = Vehicle {
            house_rules: on.difference(&before).map(entry).collect(),
            without: before
                .difference(&on)
                .map(|rule| Name::new(*rule, span))
                .collect(),
            ..vehicle.clone()
        };
        rehomed.ruleset = match campaign {
            _ if self.has_ruleset_of_base(loaded) => None,
            Some(file) => Some(Name::new(
                self.way_to(&self.path_of_file(file.id), folder),
                span,
            )),
            None => Some(self.ruleset_from(&selection.ruleset.path, folder, span)?),
        };
        Ok(rehomed)
    }

    /// Whether the base names the very ruleset or campaign that is in use.
    fn has_ruleset_of_base(
        &mut self,
        LoadedVehicle { vehicle, selection }: &LoadedVehicle,
    ) -> bool {
        let named = vehicle
            .base
            .as_ref()
            .and_then(|base| base.vehicle.ruleset.as_ref());
        let opened = named.and_then(|name| self.open(name, &self.folder_of(name.span)).ok());
        let id = |file: &Option<Arc<ParsedFile>>| file.as_ref().map(|file| file.id);
        opened.is_some_and(|(ruleset, house_file)| {
            ruleset.identity() == selection.ruleset.identity()
                && id(&house_file) == id(&selection.campaign)
        })
    }

    /// Gives the inputs that a file in `folder` must have: only those that differ from the base's.
    pub fn as_saved(&self, vehicle: &Vehicle, folder: &Path) -> Vehicle {
        let mut saved = vehicle.clone();
        let carried = vehicle.carried.as_deref();
        self.rehome_designs(&mut saved.inputs, carried, folder);
        if let Some(base) = &vehicle.base {
            let mut inherited = base.vehicle.clone();
            self.rehome_designs(&mut inherited.inputs, carried, folder);
            saved.drop_inherited(&inherited);
            saved.base = Some(Arc::new(Base {
                name: Name::new(
                    self.way_to_vehicle(&base.name, &base.path, folder),
                    base.name.span,
                ),
                path: base.path.clone(),
                vehicle: Vehicle::default(),
            }));
        }
        saved
    }

    pub fn rehome_designs(
        &self,
        inputs: &mut Record,
        carried: Option<&CarriedDesigns>,
        folder: &Path,
    ) {
        if let Some(carried) = carried {
            carried.rename(inputs, |name, path| self.way_to_vehicle(name, path, folder));
        }
    }

    /// A pack's vehicle is written `PACK/NAME`, if it is built in or was written so.
    fn way_to_vehicle(&self, name: &Name, path: &Path, folder: &Path) -> String {
        match built_in_name(path) {
            Some(short) => short,
            None if self.files.identity(&self.path_of(name)) != self.files.identity(path) => {
                name.text.to_string()
            }
            None => self.way_to(path, folder),
        }
    }

    /// Gives a pack's bare name if that finds it from `folder`, and otherwise the ruleset's path.
    pub fn ruleset_from(
        &mut self,
        path: &Path,
        folder: &Path,
        span: Span,
    ) -> Result<Name, Diagnostic> {
        let bare = Name::new(stem(path), span);
        let is_pack = is_built_in(path)
            || path
                .parent()
                .is_some_and(|parent| parent.ends_with("rulesets"));
        if is_pack
            && !is_path(&bare.text)
            && let Ok(found) = self.locate(&bare, &self.files.identity(folder))
        {
            if self.files.identity(&found) == self.files.identity(path) {
                return Ok(bare);
            } else if is_built_in(path) {
                let (found, pack) = (display(&found), bare.text);
                let problem = error!(
                    Unwritable,
                    "a vehicle saved there would use `{found}`, and not the built-in `{pack}`"
                );
                let help = "Save it somewhere else, or use that ruleset now.";
                return Err(problem.help(help));
            }
        }
        Ok(Name::new(self.way_to(path, folder), span))
    }

    /// Gives a path from `folder`, with the slashes that every system reads.
    pub(super) fn way_to(&self, path: &Path, folder: &Path) -> String {
        let (path, folder) = (self.files.identity(path), self.files.identity(folder));
        let shared = path.iter().zip(&folder).take_while(|(a, b)| a == b);
        let shared: PathBuf = shared.map(|(part, _)| part).collect();
        // With only the root in common, the two will never be moved together.
        if path.is_absolute() && shared.parent().is_none() {
            return path.to_string_lossy().into_owned();
        }
        relative(&folder, &path)
    }
}
