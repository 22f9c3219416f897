//! `wainwright check`

use super::console::{Console, Done};
use super::flags::{RuleFlags, TextOrJson};
use crate::formats::text::columns::safe;
use crate::jobs::{Session, Status};
use crate::language::source::words::counted;

/// Find every problem in a ruleset and in each of its house rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright check ./wagons.rules
  wainwright check ./house.rules
  wainwright check ./wagons.rules --with bad-roads --with flat-speed")]
pub struct CheckArgs {
    /// A pack's name, a ruleset's file or folder, or a file of house rules
    ruleset: String,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl CheckArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let report = session.check(&self.ruleset, &self.flags.into());
        console.report(&report.diagnostics, session.sources());
        let found = match (report.errors.len(), report.warnings.len()) {
            (0, 0) => "no problems".to_owned(),
            (errors, 0) => counted(errors, "error"),
            (0, warnings) => counted(warnings, "warning"),
            (errors, warnings) => format!(
                "{} and {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            ),
        };
        let mut checked = self.ruleset;
        if report.house_rules > 0 {
            checked += &format!(" and its {}", counted(report.house_rules, "house rule"));
        }
        if let Some(ruleset) = &report.part_of {
            checked += &format!(", as part of {ruleset}");
        }
        console.print_as(self.format, &report, |_| {
            format!("Checked {}: {found}.\n", safe(&checked))
        })?;
        Ok(if report.errors.is_empty() {
            Status::Fine
        } else {
            Status::Failed
        })
    }
}
