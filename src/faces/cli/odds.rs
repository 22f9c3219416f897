//! `wainwright odds`

use super::flags::{TextOrJson, VehicleFlags};
use super::session::{Done, Session, Status};
use crate::analysis::odds::{self, OddsRequest, OddsTask};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::Outcome;
use crate::language::parallel::{Control, Task};
use crate::project::{Options, RuleSelection};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::AtomicBool;

/// Show how likely each value of a formula is
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright odds exp fuel_type
  wainwright odds exp \"base_speed >= 50 hex/unit\"
  wainwright odds half-done.toml speed --with ./house.rules
  wainwright odds exp \"max(roll 2 times 1d20)\"")]
pub struct Odds {
    /// A ruleset, or a vehicle's file that settles some things
    #[arg(value_name = "RULESET_OR_VEHICLE")]
    vehicle: String,
    /// A value's name, a condition, dice, or any formula
    formula: String,
    /// Sample this many vehicles, even if the odds could be exact
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    samples: Option<u64>,
    /// Take another sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the odds
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(serde::Serialize)]
struct Comparison<'a> {
    #[serde(flatten)]
    after: &'a odds::Odds,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'a odds::Odds>,
}

impl Odds {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", &self.vehicle));
        let query =
            OddsRequest { formula: workspace.argument("", &self.formula), samples: self.samples, seed: self.seed };
        let written = workspace.vehicle_or_ruleset(&name)?;
        let vehicle = workspace.adjust(written.clone(), &options)?;
        let Some(after) = watched(&workspace.plan(&vehicle, &options)?, &vehicle, &query)? else {
            return Ok(Status::Failed);
        };
        let mut before = None;
        if !(options.with.is_empty() && options.without.is_empty()) {
            let vehicle = options.apply(written)?;
            let plan = workspace.plan(&vehicle, &Options { with: Vec::new(), without: Vec::new(), ..options });
            match plan.and_then(|plan| watched(&plan, &vehicle, &query)) {
                Ok(odds) => before = odds,
                Err(problems) => {
                    let cause = problems.first().map_or("", |problem| &problem.message);
                    session.say(&format!("There are no odds from before the change of house rules: {cause}."));
                }
            }
        }
        match self.format {
            TextOrJson::Text => session.print(&after.to_text(before.as_ref(), session.colour))?,
            TextOrJson::Json => session.print_json(&Comparison { after: &after, before: before.as_ref() })?,
        }
        session.report(&after.warnings);
        Ok(Status::Fine)
    }
}

/// Shows a progress bar on a terminal, once there is sampling to do.
fn watched(plan: &RuleSelection, vehicle: &Vehicle, query: &OddsRequest) -> Outcome<Option<odds::Odds>> {
    let style = ProgressStyle::with_template("Sampling {wide_bar} {human_pos} of {human_len}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |done, all| {
        bar.set_length(all);
        bar.set_position(done);
        true
    };
    let (mut task, threads) = (OddsTask::new(plan, vehicle, query)?, crate::host::threads::all_cores());
    task.run_to_end(Control { threads, stop: &AtomicBool::new(false), progress: &progress });
    bar.finish_and_clear();
    task.finish()
}
