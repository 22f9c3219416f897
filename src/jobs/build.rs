//! Builds a vehicle, or every vehicle of some files, fleets and folders.

use super::{BuiltVehicle, Flags, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::fleet::{self, Fleet};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::Sources;
use crate::language::source::paths::display;
use crate::project::{Files, Options, VEHICLE_EXTENSIONS};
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

    /// A vehicle that can't be read or built does not stop the rest.
    pub fn build_all<E>(
        &mut self,
        paths: &[PathBuf],
        flags: &Flags,
        each: &mut EachVehicle<E>,
    ) -> Result<(), E> {
        let options = self.options(flags);
        let extensions = [&VEHICLE_EXTENSIONS[..], &fleet::EXTENSIONS].concat();
        for path in paths {
            let is_folder = self.workspace.files.is_folder(path);
            let files = if is_folder {
                self.workspace.files_in(path, &extensions)
            } else {
                Ok(vec![path.clone()])
            };
            let mut count = 0;
            for file in files.iter().flatten() {
                count += self.build_file(file, &options, each)?;
            }
            if count == 0 {
                let problem = files.err().unwrap_or_else(|| no_vehicles(path));
                self.build_one(Err(problem.into()), &options, each)?;
            }
        }
        Ok(())
    }

    /// Gives the number of vehicles that the file holds.
    fn build_file<E>(
        &mut self,
        path: &Path,
        options: &Options,
        each: &mut EachVehicle<E>,
    ) -> Result<usize, E> {
        let vehicle = if Fleet::is_at(path) {
            match Fleet::open(&mut self.workspace, path, options) {
                Ok(fleet) => return self.build_fleet(fleet, options, each),
                Err(problems) => Err(problems),
            }
        } else {
            self.workspace.vehicle(path, None)
        };
        self.build_one(vehicle, options, each).map(|()| 1)
    }

    fn build_fleet<E>(
        &mut self,
        mut fleet: Fleet,
        options: &Options,
        each: &mut EachVehicle<E>,
    ) -> Result<usize, E> {
        let mut count = 0;
        while let Some(vehicle) = fleet.next(&mut self.workspace, options) {
            self.build_one(vehicle, options, each)?;
            count += 1;
        }
        Ok(count)
    }

    fn build_one<E>(
        &mut self,
        vehicle: Outcome<Vehicle>,
        options: &Options,
        each: &mut EachVehicle<E>,
    ) -> Result<(), E> {
        let title = vehicle
            .as_ref()
            .ok()
            .and_then(|vehicle| vehicle.title.clone());
        let built = vehicle.and_then(|vehicle| {
            self.workspace
                .build(vehicle, options, |built| each(Ok(built)))
        });
        built.unwrap_or_else(|problems| {
            each(Err(Unbuilt {
                title,
                problems,
                sources: self.sources(),
            }))
        })
    }
}

fn no_vehicles(path: &Path) -> Diagnostic {
    let help = "A vehicle is a .toml or .json file, a row of a .csv file under its headings, or a line of a .jsonl file.";
    error!(Usage, "`{}` holds no vehicles", display(path)).help(help)
}
