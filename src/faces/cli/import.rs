//! `wainwright import`

use super::console::{Console, Done};
use super::read_input;
use crate::jobs::{ImportRequest, Session, Status};
use crate::language::source::words::{clip, counted};
use itertools::Itertools;
use std::path::PathBuf;

/// Print the tables of web pages, spreadsheets, Markdown, CSV, JSON or Foundry VTT files as `table`
/// declarations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright import engines.csv
  wainwright import notes.md --rules ./wagons.rules
  wainwright import finds.json gems.json
  wainwright import - --name Engines < pasted.txt")]
pub struct ImportArgs {
    /// The files, or `-` for standard input. A table may link to one in another file
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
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

/// A flood of notes about one file must not fill the screen.
const MOST_NOTES: usize = 1_000;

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
        let files = self
            .files
            .iter()
            .unique()
            .map(|file| read_input(session, file));
        let files: Vec<_> = files.try_collect()?;
        let imported = session.import(&files, request)?;
        console.print(&imported.text)?;
        for notes in imported.notes.chunk_by(|(a, _), (b, _)| a.file == b.file) {
            for (span, note) in notes.iter().take(MOST_NOTES) {
                let place = session.sources().location(*span);
                console.say(&format!("{place}: {}.", clip(note, 500)));
            }
            if let more @ 1.. = notes.len().saturating_sub(MOST_NOTES) {
                console.say(&format!("… and {}.", counted(more, "more note")));
            }
        }
        if imported.problems.is_empty() {
            Ok(Status::Fine)
        } else {
            Err(imported.problems.into())
        }
    }
}
