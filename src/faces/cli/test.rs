//! `wainwright test`

use super::flags::{RuleFlags, TextOrJson};
use super::save::{Existing, save};
use super::session::{Done, Session, Status};
use crate::analysis::verify::{TestResults, TestTarget, run_examples, saved_sheets};
use crate::language::diagnostic::{Code, Diagnostic, sorted};
use crate::language::source::words::counted;
use crate::project::{display, is_built_in};

/// Run a ruleset's examples, and compare its vehicles with their saved sheets
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright test ./wagons.rules
  wainwright test rulesets/wagons --accept")]
pub struct Test {
    /// A pack's name, a ruleset's file or folder, or a file of house rules
    ruleset: String,
    /// Save the sheet of each file in the ruleset's vehicles folder, as it is now
    #[arg(long, conflicts_with_all = ["with", "without"])]
    accept: bool,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Test {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", &self.ruleset));
        let subject = TestTarget::open(workspace, &name, &options)?;
        subject.plan.compile(&[])?;
        let examples = run_examples(workspace, &subject);
        // Saved sheets are those of the rules as the vehicles name them.
        let is_plain = options.with.is_empty() && options.without.is_empty();
        let sheets = if is_plain { self.try_sheets(session, &subject)? } else { TestResults::default() };

        let problems = sorted(examples.problems.iter().chain(&sheets.problems).cloned().collect());
        session.report(&problems);
        if self.format == TextOrJson::Json {
            let errors: Vec<_> = problems.iter().map(|problem| problem.to_json(&session.workspace.sources)).collect();
            let counts = |tally: &TestResults| serde_json::json!({ "passed": tally.passed, "failed": tally.failed });
            session.print_json(&serde_json::json!({
                "examples": counts(&examples),
                "sheets": counts(&sheets),
                "misprints": examples.misprints,
                "errors": errors,
            }))?;
        } else {
            session.print(&format!("Examples: {} passed, {} failed.\n", examples.passed, examples.failed))?;
            if sheets.passed + sheets.failed > 0 {
                session.print(&format!("Saved sheets: {} passed, {} failed.\n", sheets.passed, sheets.failed))?;
            }
            if !examples.misprints.is_empty() {
                session.print(&format!(
                    "The book prints {} differently.\n",
                    counted(examples.misprints.len(), "figure")
                ))?;
            }
        }
        let status = |problem: &Diagnostic| {
            if matches!(problem.code, Code::FailedExample | Code::ChangedSheet) {
                Status::Illegal
            } else {
                Status::Failed
            }
        };
        Ok(problems.iter().filter(|problem| problem.is_error()).map(status).max().unwrap_or_default())
    }

    fn try_sheets(&self, session: &mut Session, subject: &TestTarget) -> Done<TestResults> {
        let mut tally = TestResults::default();
        for sheet in saved_sheets(&mut session.workspace, subject) {
            let problems = match sheet {
                Ok(sheet) if self.accept && (sheet.is_new || sheet.change.is_some()) => {
                    if is_built_in(&sheet.path) {
                        let problem = Diagnostic::error(Code::Unwritable, "a built-in pack can't be changed");
                        return Err(problem.help("`wainwright copy` makes a copy that can.").into());
                    }
                    save(&sheet.path, sheet.text.as_bytes(), Existing::Replace)?;
                    session.say(&format!("Saved {}.", display(&sheet.path)));
                    Vec::new()
                }
                Ok(sheet) if sheet.is_new => {
                    session.say(&format!("{} is not saved yet; --accept saves it.", display(&sheet.path)));
                    continue;
                }
                Ok(sheet) => sheet.change.into_iter().collect(),
                Err(problems) => problems,
            };
            *(if problems.is_empty() { &mut tally.passed } else { &mut tally.failed }) += 1;
            tally.problems.extend(problems);
        }
        Ok(tally)
    }
}
