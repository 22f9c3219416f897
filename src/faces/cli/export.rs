//! `wainwright export`

use super::console::{Console, Done};
use super::flags::RuleFlags;
use crate::formats::export::{ExportFormat, ExportedContent, Version};
use crate::formats::{html, json};
use crate::jobs::{Session, Status};
use crate::language::diagnostic::error;
use crate::language::source::words::listed;

/// Print a table as the house rules leave it, or a page of all the tables and house rules for players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright export ./wagons.rules Frames --with dwarven-work
  wainwright export ./wagons.rules 'Finds[\"Rare\"]' --format foundry > finds.json
  wainwright export ./wagons.rules --with ./house.rules --format html > rules.html")]
pub struct ExportArgs {
    /// A pack's name, a ruleset's file or folder, or a file of house rules
    ruleset: String,
    /// A table, one section of it (`Finds["Rare"]`), or one of its die columns (`Drives.fast`).
    /// With --format html, leave it out to get them all
    table: Option<String>,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print it
    #[arg(long, default_value = "markdown")]
    format: ExportOutput,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportOutput {
    Markdown,
    Csv,
    /// One page for players, which needs no other file
    Html,
    /// A roll table for Foundry VTT 12 and later
    Foundry,
    /// A roll table in the shape that Foundry VTT 13 saves
    #[value(name = "foundry-13")]
    Foundry13,
}

impl ExportArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let (flags, table) = (self.flags.into(), self.table.as_deref());
        let format = match self.format {
            ExportOutput::Html => {
                let handout = session.handout(&self.ruleset, &flags, table)?;
                console.print(&html::page(&handout.title, &html::handout(&handout)))?;
                return Ok(Status::Fine);
            }
            ExportOutput::Markdown => ExportFormat::Markdown,
            ExportOutput::Csv => ExportFormat::Csv,
            ExportOutput::Foundry => ExportFormat::Foundry(Version::Twelve),
            ExportOutput::Foundry13 => ExportFormat::Foundry(Version::Thirteen),
        };
        let table = table.ok_or_else(|| {
            let help =
                "Name a table after the ruleset, or use --format html for a page of them all.";
            error!(Usage, "this format holds one table, and none is named").help(help)
        })?;
        let exported = session.export(&self.ruleset, &flags, table, format)?;
        match &exported.output {
            ExportedContent::Text(text) => console.print(text)?,
            ExportedContent::Json(table) => console.print(&json::line(table))?,
        }
        if !exported.formulas.is_empty() {
            let cells = listed(&exported.formulas, "and");
            console.say(&format!(
                "Written as a formula, having no value without a vehicle: {cells}."
            ));
        }
        if !exported.linked.is_empty() {
            let sections = listed(&exported.linked, "and");
            console.say(&format!(
                "It links to {sections}, which must be exported too."
            ));
        }
        Ok(Status::Fine)
    }
}
