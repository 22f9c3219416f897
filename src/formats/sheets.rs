//! Writes vehicles one after another, in any format.

use super::roster::{Roster, RosterRow};
use super::{html, json};
use crate::analysis::built::BuiltVehicle;
use crate::analysis::diff::Diff;
use crate::analysis::values::failed_json;
use crate::language::diagnostic::Problem;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum SheetFormat {
    /// For a terminal
    #[default]
    Text,
    /// For programs: one object to a line
    Json,
    /// For a wiki or your notes
    Markdown,
    /// For a spreadsheet
    Csv,
    /// One page to read or print, which needs no other file
    Html,
    /// One line to paste into a chat
    Summary,
}

impl Diff {
    pub fn render(&self, format: SheetFormat, colour: bool) -> String {
        match format {
            SheetFormat::Text => self.to_text(colour),
            SheetFormat::Json => json::line(self),
            SheetFormat::Markdown => self.to_markdown(),
            SheetFormat::Csv => self.to_csv(),
            SheetFormat::Html => self.to_html(),
            SheetFormat::Summary => self.to_summary(),
        }
    }
}

/// A writer whose methods give the text that is ready, so that a fleet of any length can be
/// streamed.
#[derive(Default)]
pub struct SheetWriter {
    pub format: SheetFormat,
    colour: bool,
    written: usize,
    roster: Roster,
    /// The title and text of a page's first sheet, which waits in case it is the only one.
    first_sheet: Option<(String, String)>,
}

impl SheetWriter {
    pub fn new(format: SheetFormat, colour: bool) -> SheetWriter {
        SheetWriter {
            format,
            colour,
            ..SheetWriter::default()
        }
    }

    pub fn add(&mut self, built: &mut BuiltVehicle) -> String {
        let BuiltVehicle { build, about, .. } = built;
        match self.format {
            SheetFormat::Json => json::line(&build.json(about, built.sources)),
            _ if !build.is_readable => {
                self.add_failure(built.vehicle.title.as_deref(), &built.errors())
            }
            SheetFormat::Text => self.separated("\n\n", build.sheet(about).to_text(self.colour)),
            SheetFormat::Markdown => self.separated("\n---\n\n", build.sheet(about).to_markdown()),
            SheetFormat::Summary => build.sheet(about).to_summary(),
            SheetFormat::Csv => self.roster.add(RosterRow::of(built)),
            SheetFormat::Html => self.add_to_page(built),
        }
    }

    /// A vehicle with no sheet still has its line or row, so results stay in step with a fleet.
    pub fn add_failure(&mut self, title: Option<&str>, errors: &[Problem]) -> String {
        match self.format {
            SheetFormat::Json => json::line(&failed_json(title, errors)),
            SheetFormat::Csv => self.roster.add(RosterRow::failed(title, errors)),
            _ => String::new(),
        }
    }

    pub fn finish(&mut self) -> String {
        match (self.format, &self.first_sheet) {
            (SheetFormat::Csv, _) => self.roster.flush(),
            (SheetFormat::Html, Some((title, sheet))) => html::page(title, sheet),
            (SheetFormat::Html, None) if self.written > 0 => html::PAGE_END.to_owned(),
            _ => String::new(),
        }
    }

    fn separated(&mut self, separator: &str, sheet: String) -> String {
        self.written += 1;
        if self.written > 1 {
            separator.to_owned() + &sheet
        } else {
            sheet
        }
    }

    fn add_to_page(&mut self, built: &mut BuiltVehicle) -> String {
        self.written += 1;
        let sheet = html::explained_sheet(built, self.written);
        if self.written == 1 {
            let title = built.vehicle.title.as_deref().unwrap_or("Vehicle");
            self.first_sheet = Some((title.to_owned(), sheet));
            return String::new();
        }
        match self.first_sheet.take() {
            Some((title, first)) => {
                html::page_start(&format!("{title}, and others")) + &first + &sheet
            }
            None => sheet,
        }
    }
}
