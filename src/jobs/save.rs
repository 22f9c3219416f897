//! Saves files, and works out where `--save` puts vehicles.

use super::{CHANGED, Files, Overwrite, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::VehicleDocument;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::paths::{display, has_any_extension, has_extension};
use crate::project::LoadedVehicle;
use serde_json::Value as Json;
use std::io;
use std::path::{Path, PathBuf};

/// Where `--save` puts some ranked vehicles.
pub struct Destination {
    /// A folder for them all, or one .toml file for the first.
    pub path: PathBuf,
    /// The word that starts each name in a folder.
    pub stem: String,
}

impl Session {
    /// Loads a vehicle whose variations may be saved, so that it names its rules from there.
    pub(super) fn load_to_save(
        &mut self,
        request: &VehicleRequest,
        destination: Option<&Destination>,
    ) -> Outcome<LoadedVehicle> {
        let mut loaded = self.load(request)?;
        if let Some(Destination { path, stem }) = destination {
            // A file that is in the way is found now, and not after a long search.
            let first = numbered_file(path, stem, 1);
            if self.files().is_file(&first) || self.files().is_folder(&first) {
                return Err(unwritable(&first, &io::ErrorKind::AlreadyExists.into()).into());
            }
            loaded.vehicle = self
                .workspace
                .rehomed(&loaded, self.save_folder(path, "the table")?)?;
        }
        Ok(loaded)
    }

    /// Gives the number of vehicles that it has saved.
    pub fn save_ranked<'v>(
        &self,
        Destination { path, stem }: &Destination,
        vehicles: impl Iterator<Item = &'v Vehicle>,
    ) -> Result<usize, Diagnostic> {
        let most = if is_one_file(path) { 1 } else { usize::MAX };
        let save = |(vehicle, rank)| {
            self.save_vehicle(&numbered_file(path, stem, rank), vehicle)
                .map(|()| 1)
        };
        vehicles.take(most).zip(1..).map(save).sum()
    }

    pub fn save(&self, path: &Path, bytes: &[u8], overwrite: Overwrite) -> Result<(), Diagnostic> {
        self.files()
            .write(path, bytes, overwrite)
            .map_err(|error| unwritable(path, &error))
    }

    pub(super) fn save_vehicle(&self, path: &Path, vehicle: &Vehicle) -> Result<(), Diagnostic> {
        let saved = self
            .workspace
            .as_saved(vehicle, path.parent().unwrap_or(path));
        self.save(path, saved.to_toml().as_bytes(), Overwrite::Never)
    }

    /// Takes out of a variant's text whatever of these keys its base gives already.
    pub(super) fn drop_inherited(
        &mut self,
        request: &VehicleRequest,
        document: &mut VehicleDocument,
        keys: &[String],
    ) {
        let Ok(LoadedVehicle {
            mut vehicle,
            selection,
        }) = self.load(request)
        else {
            return;
        };
        let Some(base) = vehicle.base.clone() else {
            return;
        };
        self.workspace.carry_with(
            &mut vehicle,
            &selection,
            std::slice::from_ref(&base.vehicle),
        );
        let folder = self.workspace.folder_of(vehicle.span.unwrap_or_default());
        let saved = self.workspace.as_saved(&vehicle, &folder);
        for key in keys {
            let own: Vec<&str> = saved.waive.iter().map(|name| &*name.text).collect();
            let value = match &**key {
                "waive" if !own.is_empty() => own.into(),
                "waive" => Json::Null,
                "seed" if saved.seed.is_none() => Json::Null,
                _ if vehicle.has_key(key) && !saved.has_key(key) => Json::Null,
                _ => continue,
            };
            document.set(key, value).ok();
        }
    }

    /// Gives the folder that the vehicles of `--save PATH` go in.
    /// `printed` names what the command prints.
    pub(super) fn save_folder<'p>(
        &self,
        path: &'p Path,
        printed: &str,
    ) -> Result<&'p Path, Diagnostic> {
        if is_one_file(path) {
            return Ok(path.parent().unwrap_or(path));
        }
        if self.files().is_file(path) || has_any_extension(path, &["json", "jsonl", "csv"]) {
            let problem = error!(
                Usage,
                "`{}` is neither a folder nor a .toml file",
                display(path)
            );
            let help =
                format!("--save writes TOML. For {printed} in another form, use --format and `>`.");
            return Err(problem.help(help));
        }
        Ok(path)
    }
}

pub(super) fn is_one_file(path: &Path) -> bool {
    has_extension(path, "toml")
}

/// Gives the file that `--save PATH` writes one numbered vehicle to.
pub(super) fn numbered_file(path: &Path, stem: &str, number: u64) -> PathBuf {
    if is_one_file(path) {
        path.to_path_buf()
    } else {
        path.join(format!("{stem}-{number}.toml"))
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let problem = |cause: &str| error!(Unwritable, "`{}` {cause}", display(path));
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            problem("is there already").help("Choose another name, or move it away first.")
        }
        io::ErrorKind::ReadOnlyFilesystem => problem("is read-only")
            .help("It is left as it is. Allow changes to it, or work on a copy."),
        CHANGED => problem("has been changed elsewhere").help("It is left as it is. Try again."),
        kind => problem(&format!("can't be written: {kind}"))
            .help("Check that its folder may be written to, and has room."),
    }
}
