//! `wainwright diff`

use super::console::{Console, Done};
use super::flags::VehicleFlags;
use crate::formats::sheets::SheetFormat;
use crate::jobs::{Session, Status, VehicleRequest, VehicleSource};
use crate::language::diagnostic::has_errors;
use std::path::PathBuf;

/// Show what a house rule or a new value changes, or compare two vehicles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright diff wagon.toml --with bad-roads
  wainwright diff wagon.toml --set horses=4
  wainwright diff wagon.toml coach.toml")]
pub struct DiffArgs {
    /// A vehicle's file
    vehicle: PathBuf,
    /// Another to set beside it; the flags then apply to both
    other: Option<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the differences
    #[arg(long, default_value = "text")]
    format: SheetFormat,
}

impl DiffArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let request = VehicleRequest {
            source: VehicleSource::File(self.vehicle),
            flags: self.flags.into(),
        };
        let diff = match self.other {
            Some(other) => session.diff_vehicles(&request, &VehicleSource::File(other))?,
            None => session.diff_flags(&request)?,
        };
        console.print(&diff.render(self.format, console.colour))?;
        console.report(&diff.problems, session.sources());
        Ok(if has_errors(&diff.problems) {
            Status::Failed
        } else {
            Status::Fine
        })
    }
}
