//! `wainwright diff`

use super::flags::VehicleFlags;
use super::session::{Done, Session, Status};
use super::sheets::Format;
use crate::language::diagnostic::{Code, Diagnostic, has_errors};
use std::path::PathBuf;

/// Show what a house rule or a new value changes, or compare two vehicles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright diff wagon.toml --with bad-roads
  wainwright diff wagon.toml --set horses=4
  wainwright diff wagon.toml coach.toml")]
pub struct Diff {
    /// A vehicle's file
    vehicle: PathBuf,
    /// Another to set beside it; the flags then apply to both
    other: Option<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the differences
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Diff {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let options = self.flags.options(workspace);
        let vehicle = workspace.vehicle(&self.vehicle, None)?;
        let (diff, problems) = match &self.other {
            Some(other) => {
                let other = workspace.vehicle(other, None)?;
                workspace.compare_vehicles([vehicle, other], &options)?
            }
            None if options.with.is_empty() && options.without.is_empty() && options.set.is_empty() => {
                let problem = Diagnostic::error(Code::Usage, "there is nothing to compare the vehicle with");
                return Err(problem.help("Add --with, --without or --set, or name a second vehicle.").into());
            }
            None => workspace.compare_options(&vehicle, &options)?,
        };
        match self.format {
            Format::Text => session.print(&diff.to_text(session.colour))?,
            Format::Json => session.print_json(&diff)?,
            Format::Markdown => session.print(&diff.to_markdown())?,
            Format::Csv => session.print(&diff.to_csv())?,
            Format::Html => session.print(&diff.to_html())?,
            Format::Summary => session.print(&diff.to_summary())?,
        }
        session.report(&problems);
        Ok(if has_errors(&problems) { Status::Failed } else { Status::Fine })
    }
}
