//! `wainwright build`

use super::console::{Console, Done};
use super::flags::VehicleFlags;
use super::sheets::{Printer, SheetFlags};
use crate::jobs::Session;
use std::path::PathBuf;

/// Print a vehicle's sheet, and say which rules it breaks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright build wagon.toml
  wainwright build wagon.toml --with ./house.rules --set horses=4
  wainwright build wagon.toml --format html > wagon.html
  wainwright build fleet.csv --format csv
  wainwright build wagons --format html --columns speed,price > wagons.html")]
pub struct BuildArgs {
    /// A .toml or .json file, a .csv or .jsonl fleet, a folder of them, or PACK/NAME for a pack's
    /// own vehicle
    #[arg(required = true, value_name = "VEHICLE")]
    vehicles: Vec<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    #[command(flatten)]
    sheets: SheetFlags,
}

impl BuildArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let mut printer = Printer::new(self.sheets.writer(session, console)?, console);
        session.build_all(
            &self.vehicles,
            &self.flags.into(),
            &mut |vehicle| match vehicle {
                Ok(built) => printer.print(built),
                Err(unbuilt) => printer.print_failure(unbuilt),
            },
        )?;
        printer.finish()
    }
}
