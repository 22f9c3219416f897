//! `wainwright explain`

use super::flags::{TextOrJson, VehicleFlags};
use super::session::{Done, Session, Status};

/// Show where a number comes from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright explain wagon.toml speed
  wainwright explain wagon.toml \"cargo[2].weight\" --depth 3
  wainwright explain wagon.toml \"cost / horses\"")]
pub struct Explain {
    /// A vehicle's file, or a ruleset
    vehicle: String,
    /// A value's name, the path to an item's value, or any formula
    name: String,
    /// How many levels of formulas to open
    #[arg(long, default_value_t = 1)]
    depth: usize,
    /// Throw the dice from this seed
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the explanation
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Explain {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let options = self.flags.options(workspace);
        let (name, question) = (workspace.argument("", &self.vehicle), workspace.argument("", &self.name));
        let mut vehicle = workspace.adjusted(&name, &options)?;
        vehicle.seed = self.seed.or(vehicle.seed);
        let (explanation, problem) = workspace.explain(&vehicle, &options, &question, self.depth)?;
        session.report(&vehicle.warnings);
        match self.format {
            TextOrJson::Text => session.print(&explanation.to_text(session.colour))?,
            TextOrJson::Json => session.print_json(&explanation)?,
        }
        problem.map_or(Ok(Status::Fine), |problem| Err(problem.into()))
    }
}
