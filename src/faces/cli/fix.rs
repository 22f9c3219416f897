//! `wainwright fix`

use super::console::{Console, Done};
use super::flags::{TextOrJson, VehicleFlags};
use super::saving::{destination, save_to};
use crate::jobs::{FixQuery, Session};
use std::path::PathBuf;

/// List the smallest changes that make an illegal vehicle legal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright fix wagon.toml
  wainwright fix wagon.toml --keep cargo --where \"cost <= 80 gp\"
  wainwright fix wagon.toml --keep \"cargo[1].count\" --save fixed.toml")]
pub struct FixArgs {
    /// A vehicle's file, or PACK/NAME for a pack's own vehicle
    vehicle: String,
    /// Leave this input, list or item as it is (repeats)
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,
    /// Offer only the fixes after which this holds (repeats)
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Also write the vehicle with the first fix as this new .toml file, or with each fix in this
    /// folder
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the fixes
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl FixArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let query = FixQuery {
            save: destination(self.save, &self.vehicle),
            vehicle: self.flags.on(self.vehicle),
            keep: self.keep,
            conditions: self.conditions,
        };
        let (results, warnings) = session.fix(&query)?;
        console.report(&warnings, session.sources());
        let printed = console.print_as(self.format, &results, |colour| results.to_text(colour));
        let vehicles = results.fixes.iter().map(|fix| &fix.vehicle);
        save_to(query.save.as_ref(), console, |to| {
            session.save_ranked(to, vehicles)
        })?;
        if query.save.is_some() && results.fixes.is_empty() {
            console.say("There is no fix to save, so nothing was written.");
        }
        printed.and(Ok(results.status()))
    }
}
