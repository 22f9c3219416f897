//! Builds a vehicle, or every vehicle of some files, fleets and folders.

use super::{BuiltVehicle, Flags, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::fleet::Fleet;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::Sources;
use crate::language::source::paths::display;
use crate::project::{FLEET_EXTENSIONS, Files, LoadedVehicle, Options, VEHICLE_EXTENSIONS};
use std::path::{Path, PathBuf};

/// A vehicle of a fleet that never got as far as being built.
pub struct Unbuilt<'a> {
    pub title: Option<String>,
    pub problems: Vec<Diagnostic>,
    pub sources: &'a Sources,
}

/// This is handed each vehicle in turn, and ends the job by giving an error.
type EachVehicle<'a, E> = dyn FnMut(Result<&mut BuiltVehicle, Unbuilt>) -> Result<(), E> + 'a;

impl Session {
    /// Finds the ruleset and house rules that the flags name, and checks that they compile.
    pub fn compile(&mut self, flags: &Flags) -> Outcome<()> {
        let options = self.options(flags);
        self.workspace
            .rules(&Vehicle::default(), &options)
            .map(drop)
    }

    pub fn build<T>(
        &mut self,
        request: &VehicleRequest,
        read: impl FnOnce(&mut BuiltVehicle) -> T,
    ) -> Outcome<T> {
        let (written, options) = self.read_request(request)?;
        self.workspace.build(written, &options, read)
    }

    pub(super) fn build_loaded<T>(
        &mut self,
        loaded: &LoadedVehicle,
        read: impl FnOnce(&mut BuiltVehicle) -> T,
    ) -> Outcome<T> {
        let rules = self.workspace.compile(&loaded.selection)?;
        Ok(read(&mut BuiltVehicle::new(
            &rules,
            &loaded.vehicle,
            self.sources(),
        )))
    }

    /// A vehicle that can't be read or built does not stop the rest.
    pub fn build_all<E>(
        &mut self,
        paths: &[PathBuf],
        flags: &Flags,
        each: &mut EachVehicle<E>,
    ) -> Result<(), E> {
        let options = self.options(flags);
        let extensions = [&VEHICLE_EXTENSIONS[..], &FLEET_EXTENSIONS].concat();
        for path in paths {
            let mut files = Ok(vec![path.clone()]);
            if self.files().is_folder(path) {
                files = self.workspace.files_in(path, &extensions);
            }
            let mut is_empty = true;
            let mut build = |session: &mut Session, vehicle| {
                is_empty = false;
                session.build_one(vehicle, &options, each)
            };
            for file in files.iter().flatten() {
                if !Fleet::is_at(file) {
                    let vehicle = self.workspace.vehicle(file, None);
                    build(self, vehicle)?;
                    continue;
                }
                match Fleet::open(&mut self.workspace, file, &options) {
                    Ok(mut fleet) => {
                        while let Some(vehicle) = fleet.next(&mut self.workspace, &options) {
                            build(self, vehicle)?;
                        }
                    }
                    Err(problems) => build(self, Err(problems))?,
                }
            }
            if is_empty {
                let problem = files.err().unwrap_or_else(|| no_vehicles(path));
                self.build_one(Err(problem.into()), &options, each)?;
            }
        }
        Ok(())
    }

    fn build_one<E>(
        &mut self,
        vehicle: Outcome<Vehicle>,
        options: &Options,
        each: &mut EachVehicle<E>,
    ) -> Result<(), E> {
        let workspace = &mut self.workspace;
        let title = vehicle.iter().find_map(|vehicle| vehicle.title.clone());
        let read = |built: &mut BuiltVehicle| each(Ok(built));
        let built = vehicle.and_then(|vehicle| workspace.build(vehicle, options, read));
        built.unwrap_or_else(|problems| {
            each(Err(Unbuilt {
                title,
                problems,
                sources: &workspace.sources,
            }))
        })
    }
}

fn no_vehicles(path: &Path) -> Diagnostic {
    let help = "A vehicle is a .toml or .json file, a row of a .csv file under its headings, or a line of a .jsonl file.";
    error!(Usage, "`{}` holds no vehicles", display(path)).help(help)
}
