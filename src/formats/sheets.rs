//! Writes vehicles one after another, in any format.

use super::comparison::Batch;
use super::roster::{Roster, RosterRow};
use super::{html, json};
use crate::analysis::built::BuiltVehicle;
use crate::analysis::columns::ColumnChoice;
use crate::analysis::comparison::ComparedVehicle;
use crate::analysis::diff::Diff;
use crate::analysis::values::failed_json;
use crate::language::diagnostic::Problem;

#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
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

impl SheetFormat {
    /// Tells whether it can compare vehicles by figures that the user chooses.
    pub fn has_columns(self) -> bool {
        matches!(
            self,
            SheetFormat::Markdown | SheetFormat::Csv | SheetFormat::Html
        )
    }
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
    pub columns: ColumnChoice,
    colour: bool,
    written: usize,
    roster: Roster,
    batch: Batch,
}

impl SheetWriter {
    pub fn new(format: SheetFormat, columns: ColumnChoice, colour: bool) -> SheetWriter {
        SheetWriter {
            format,
            columns,
            colour,
            ..SheetWriter::default()
        }
    }

    pub fn add(&mut self, built: &mut BuiltVehicle) -> String {
        if self.compares() {
            let vehicle = ComparedVehicle::of(built, self.written + 1, &mut self.columns);
            let has_sheet = vehicle.has_sheet && self.format == SheetFormat::Html;
            let sheet = has_sheet.then(|| html::explained_sheet(built, vehicle.number));
            return self.add_compared(vehicle, sheet, &built.errors());
        }
        let BuiltVehicle { build, about, .. } = built;
        match self.format {
            SheetFormat::Json => json::line(&build.json(about, built.sources)),
            _ if !build.is_readable => {
                self.add_failure(built.vehicle.title.as_deref(), &built.errors())
            }
            SheetFormat::Markdown => self.separated("\n---\n\n", build.sheet(about).to_markdown()),
            SheetFormat::Summary => build.sheet(about).to_summary(),
            SheetFormat::Csv => self.roster.add(RosterRow::of(built)),
            _ => self.separated("\n\n", build.sheet(about).to_text(self.colour)),
        }
    }

    /// A vehicle with no sheet still has its line or row, so results stay in step with a fleet.
    pub fn add_failure(&mut self, title: Option<&str>, errors: &[Problem]) -> String {
        match self.format {
            _ if self.compares() => {
                let vehicle = ComparedVehicle::unbuilt(title, errors, self.written + 1);
                self.add_compared(vehicle, None, errors)
            }
            SheetFormat::Json => json::line(&failed_json(title, errors)),
            SheetFormat::Csv => self.roster.add(RosterRow::failed(title, errors)),
            _ => String::new(),
        }
    }

    pub fn finish(&mut self) -> String {
        match self.format {
            SheetFormat::Csv => self.roster.flush(),
            _ if self.compares() => self.write_batch(true),
            _ => String::new(),
        }
    }

    fn compares(&self) -> bool {
        self.format == SheetFormat::Html || self.format.has_columns() && self.columns.is_chosen()
    }

    fn separated(&mut self, separator: &str, sheet: String) -> String {
        self.written += 1;
        if self.written > 1 {
            separator.to_owned() + &sheet
        } else {
            sheet
        }
    }

    fn add_compared(
        &mut self,
        vehicle: ComparedVehicle,
        sheet: Option<String>,
        errors: &[Problem],
    ) -> String {
        self.written += 1;
        if self.format == SheetFormat::Csv {
            return self.roster.add(RosterRow::compared(&vehicle, errors));
        }
        // A full batch waits for the next vehicle, since only that shows that it is not the last.
        let ready = self.batch.is_full().then(|| self.write_batch(false));
        self.batch.add(vehicle, sheet);
        ready.unwrap_or_default()
    }

    fn write_batch(&mut self, is_last: bool) -> String {
        match self.format {
            SheetFormat::Html => self.batch.write_html(&self.columns, is_last),
            _ => self.batch.write_markdown(&self.columns),
        }
    }
}
