//! `wainwright new`

use super::console::{Console, Done};
use super::flags::RuleFlags;
use crate::jobs::{Session, Status};

/// Print a commented vehicle to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wainwright new ./wagons.rules > wagon.toml")]
pub struct NewArgs {
    /// A pack's name, or a ruleset's file or folder
    ruleset: String,
    #[command(flatten)]
    flags: RuleFlags,
}

impl NewArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        console.print(&session.starter(&self.ruleset, self.flags.into())?)?;
        Ok(Status::Fine)
    }
}
