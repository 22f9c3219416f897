//! `wainwright import`

use super::console::{Console, Done};
use super::read_input;
use crate::jobs::{ImportRequest, Session, Status};
use crate::language::source::words::{clip, counted};
use std::path::PathBuf;

/// Print the tables of a Markdown, CSV, tab-separated, xlsx or Foundry VTT file as `table`
/// declarations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright import engines.csv
  wainwright import notes.md --rules ./wagons.rules
  wainwright import - --name Engines < pasted.txt")]
pub struct ImportArgs {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// Call the table this, whatever its title
    #[arg(long)]
    name: Option<String>,
    /// The columns that tell the rows apart, if the first does not
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<String>,
    /// What marks the decimals, if the numbers do not show it
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The ruleset that the tables are for, whose units and values they may use
    #[arg(long, value_name = "NAME_OR_PATH")]
    rules: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

/// A flood of notes must not fill the screen.
const MOST_NOTES: usize = 200;

impl ImportArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let decimal = self
            .decimal
            .map(|mark| if mark == Decimal::Point { '.' } else { ',' });
        let request = ImportRequest {
            name: self.name,
            by: self.by,
            decimal,
            rules: self.rules,
        };
        let imported = session.import(&read_input(session, &self.file)?, request)?;
        console.print(&imported.text)?;
        for (span, note) in imported.notes.iter().take(MOST_NOTES) {
            console.say(&format!(
                "{}: {}.",
                session.sources().location(*span),
                clip(note, 300)
            ));
        }
        if imported.notes.len() > MOST_NOTES {
            console.say(&format!(
                "… and {}.",
                counted(imported.notes.len() - MOST_NOTES, "more note")
            ));
        }
        if imported.problems.is_empty() {
            Ok(Status::Fine)
        } else {
            Err(imported.problems.into())
        }
    }
}
