//! `wainwright check`

use super::flags::{RuleFlags, TextOrJson};
use super::session::{Done, Session, Status};
use crate::analysis::verify::{TestTarget, problems};
use crate::formats::text::columns::safe;
use crate::language::diagnostic::Diagnostic;
use crate::language::house::Rule;
use crate::language::source::words::counted;

/// Find every problem in a ruleset and in each of its house rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright check ./wagons.rules
  wainwright check ./house.rules
  wainwright check ./wagons.rules --with bad-roads --with flat-speed")]
pub struct Check {
    /// A pack's name, a ruleset's file or folder, or a file of house rules
    ruleset: String,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Check {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", &self.ruleset));
        let (rules, problems) = match TestTarget::open(workspace, &name, &options) {
            Ok(subject) => {
                (subject.files.iter().flat_map(|file| Rule::in_file(file)).count(), problems(workspace, &subject))
            }
            Err(problems) => (0, problems),
        };
        session.report(&problems);
        let (errors, warnings): (Vec<&Diagnostic>, Vec<&Diagnostic>) =
            problems.iter().partition(|problem| problem.is_error());
        if self.format == TextOrJson::Json {
            let json = |all: &[&Diagnostic]| {
                all.iter().map(|problem| problem.to_json(&session.workspace.sources)).collect::<Vec<_>>()
            };
            session.print_json(&serde_json::json!({ "errors": json(&errors), "warnings": json(&warnings) }))?;
        } else {
            let found = match (errors.len(), warnings.len()) {
                (0, 0) => "no problems".to_owned(),
                (errors, 0) => counted(errors, "error"),
                (0, warnings) => counted(warnings, "warning"),
                (errors, warnings) => format!("{} and {}", counted(errors, "error"), counted(warnings, "warning")),
            };
            let rules = if rules > 0 { format!(" and its {}", counted(rules, "house rule")) } else { String::new() };
            session.print(&format!("Checked {}{rules}: {found}.\n", safe(&self.ruleset)))?;
        }
        Ok(if errors.is_empty() { Status::Fine } else { Status::Failed })
    }
}
