//! Saves files, and works out where `--save` puts vehicles.

use super::{CHANGED, Files, Overwrite, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::VehicleDocument;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::paths::{display, has_any_extension, has_extension};
use crate::project::LoadedVehicle;
use serde_json::Value as Json;
use std::io;
use std::path::{Path, PathBuf};

impl Session {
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
    pub fn drop_inherited(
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
