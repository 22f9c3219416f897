//! `wainwright new`

use super::flags::RuleFlags;
use super::session::{Done, Session, Status};
use crate::analysis::describe::Inputs;
use crate::engine::vehicle::Vehicle;
use std::path::Path;

/// Print a commented vehicle to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wainwright new ./wagons.rules > wagon.toml")]
pub struct New {
    /// A pack's name, or a ruleset's file or folder
    ruleset: String,
    #[command(flatten)]
    flags: RuleFlags,
}

impl New {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let options = self.flags.options(workspace);
        let vehicle = Vehicle { ruleset: Some(workspace.argument("", &self.ruleset)), ..Vehicle::default() };
        let plan = workspace.plan(&vehicle, &options)?;
        let rules = plan.compile(&[])?;
        // Naming a file turns on all of it, so with some left out the rest are named one by one.
        let on = if options.without.is_empty() {
            options.with
        } else {
            workspace.rehomed(&vehicle, &plan, Path::new("."))?.house_rules
        };
        let house_rules: Vec<&str> = on.iter().map(|name| &*name.text).collect();
        let starter = Inputs::of(&rules.program.graph, &workspace.sources).starter(&self.ruleset, &house_rules);
        session.print(&starter)?;
        Ok(Status::Fine)
    }
}
