//! `wainwright import`

use super::session::{Done, Session, Status};
use crate::formats::import::read::{self, Contents};
use crate::formats::import::{ImportOptions, import};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::graph::Graph;
use crate::language::source::limits;
use crate::language::source::words::{clip, counted};
use crate::project::{Workspace, has_extension};
use std::path::{Path, PathBuf};

/// Print the tables of a Markdown, CSV, tab-separated, xlsx or Foundry VTT file as `table` declarations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright import engines.csv
  wainwright import notes.md --rules ./wagons.rules
  wainwright import - --name Engines < pasted.txt")]
pub struct Import {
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

impl Import {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let contents = contents(workspace, &self.file)?;
        let rules = self.rules.map(|rules| workspace.argument("--rules", &rules));
        let plan = rules.map(|rules| workspace.whole_ruleset(&rules)).transpose()?;
        let (compiled, nothing) = (plan.as_ref().map(|(plan, _)| plan.compile(&[])).transpose()?, Graph::default());
        let wishes = ImportOptions {
            name: self.name,
            file_stem: self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            by: self.by,
            decimal: self.decimal.map(|mark| if mark == Decimal::Point { '.' } else { ',' }),
            files: plan.iter().flat_map(|(plan, _)| plan.files()).collect(),
            graph: compiled.as_ref().map_or(&nothing, |rules| &rules.program.graph),
        };
        let imported = import(contents, &wishes, &mut workspace.sources)?;
        session.print(&imported.text)?;
        for (span, note) in imported.notes.iter().take(MOST_NOTES) {
            session.say(&format!("{}: {}.", session.workspace.sources.location(*span), clip(note, 300)));
        }
        if imported.notes.len() > MOST_NOTES {
            session.say(&format!("… and {}.", counted(imported.notes.len() - MOST_NOTES, "more note")));
        }
        if imported.problems.is_empty() { Ok(Status::Fine) } else { Err(imported.problems.into()) }
    }
}

fn contents(workspace: &mut Workspace, path: &Path) -> Outcome<Contents> {
    let (name, bytes) = super::piped::read(workspace, path)?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(Diagnostic::error(Code::Limit, format!("`{name}` is larger than 16 MB"))
            .help("Import one table at a time.")
            .into());
    }
    let contents = if read::is_workbook(&bytes) {
        read::workbook(&bytes, &name, &mut workspace.sources)?
    } else {
        let file = workspace.decode(&name, Some(path), &bytes, None)?;
        read::text(&mut workspace.sources, file, has_extension(path, "csv"))?
    };
    if contents.tables.is_empty() {
        let problem = Diagnostic::error(Code::TableShape, format!("no table was found in `{name}`"));
        return Err(problem.help("A table needs a row of headings, and tabs, commas, semicolons or bars between its cells. Spaces alone do not show where a cell ends.").into());
    }
    Ok(contents)
}
