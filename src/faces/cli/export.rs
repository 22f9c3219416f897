//! `wainwright export`

use super::flags::RuleFlags;
use super::session::{Done, Session, Status};
use crate::engine::vehicle::Vehicle;
use crate::formats::export::{ExportFormat, ExportedContent, Version, export};
use crate::language::source::words::listed;
use crate::project::Options;

/// Print a table, as the house rules leave it, as Markdown, CSV or a Foundry VTT roll table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright export ./wagons.rules Frames --with dwarven-work
  wainwright export ./wagons.rules 'Finds[\"Rare\"]' --format foundry > finds.json")]
pub struct Export {
    /// A pack's name, a ruleset's file or folder, or a file of house rules
    ruleset: String,
    /// A table, one section of it (`Finds["Rare"]`), or one of its die columns (`Drives.fast`)
    table: String,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print it
    #[arg(long, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Csv,
    /// A roll table for Foundry VTT 12 and later
    Foundry,
    /// A roll table in the shape that Foundry VTT 13 saves
    #[value(name = "foundry-13")]
    Foundry13,
}

impl Export {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let options = Options { rules: Some(workspace.argument("", &self.ruleset)), ..self.flags.options(workspace) };
        let (plan, wanted) = (workspace.plan(&Vehicle::default(), &options)?, workspace.argument("", &self.table));
        let form = match self.format {
            Format::Markdown => ExportFormat::Markdown,
            Format::Csv => ExportFormat::Csv,
            Format::Foundry => ExportFormat::Foundry(Version::Twelve),
            Format::Foundry13 => ExportFormat::Foundry(Version::Thirteen),
        };
        let exported = export(&plan, &wanted, form, &workspace.sources)?;
        match &exported.output {
            ExportedContent::Text(text) => session.print(text)?,
            ExportedContent::Json(table) => session.print_json(table)?,
        }
        if !exported.formulas.is_empty() {
            session.say(&format!(
                "Written as a formula, having no value without a vehicle: {}.",
                listed(&exported.formulas, "and")
            ));
        }
        Ok(Status::Fine)
    }
}
