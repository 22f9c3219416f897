//! `wainwright build`

use super::flags::VehicleFlags;
use super::fleet;
use super::session::{Done, Session};
use super::sheets::{Format, Printer};
use std::path::PathBuf;

/// Print a vehicle's sheet, and say which rules it breaks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright build wagon.toml
  wainwright build wagon.toml --with ./house.rules --set horses=4
  wainwright build wagon.toml --format html > wagon.html
  wainwright build fleet.csv --format csv")]
pub struct Build {
    /// A .toml or .json file, a .csv or .jsonl fleet, a folder of them, or PACK/NAME for a pack's own vehicle
    #[arg(required = true, value_name = "VEHICLE")]
    vehicles: Vec<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print each sheet
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Build {
    pub fn run(self, session: &mut Session) -> Done {
        let options = self.flags.options(&mut session.workspace);
        let mut printer = Printer::new(self.format);
        for path in &self.vehicles {
            fleet::read(session, path, &options, &mut |session, vehicle| {
                let title = vehicle.as_ref().ok().and_then(|vehicle| vehicle.title.clone());
                let vehicle = vehicle.and_then(|vehicle| session.workspace.adjust(vehicle, &options));
                match vehicle.and_then(|vehicle| Ok((session.workspace.rules(&vehicle, &options)?, vehicle))) {
                    Ok((rules, vehicle)) => printer.print(
                        session,
                        &mut crate::engine::build::Build::new(&rules.program, &vehicle),
                        &vehicle,
                        &rules.about,
                    ),
                    Err(problems) => printer.print_failure(session, title.as_deref(), problems),
                }
            })?;
        }
        printer.finish(session)
    }
}
