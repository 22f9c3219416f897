//! `wainwright copy`

use super::console::{Console, Done};
use crate::host;
use crate::jobs::{Session, Status, unwritable};
use crate::language::source::paths::display;
use std::path::PathBuf;

/// Make a copy of a pack that you can edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright copy PACK
  wainwright copy PACK my-campaign")]
pub struct CopyArgs {
    /// A pack's name
    ruleset: String,
    /// Where to put it; by default rulesets/NAME, where it is used in place of the built-in pack
    folder: Option<PathBuf>,
}

impl CopyArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let copy = session.copy(&self.ruleset, self.folder)?;
        host::save::folder(&copy.folder, &copy.files)
            .map_err(|error| unwritable(&copy.folder, &error))?;
        let use_of_it = if copy.replaces_pack {
            "Vehicles beside or below its rulesets folder now use the copy."
        } else {
            "A vehicle uses the copy by naming its path as the ruleset."
        };
        console.say(&format!(
            "Copied {} to {}. {use_of_it}",
            copy.name,
            display(&copy.folder)
        ));
        Ok(Status::Fine)
    }
}
