//! Writes a fleet's comparison, as a Markdown table or at the head of a page of its sheets.

use super::{PlainCell, PlainTable, html};
use crate::analysis::columns::ColumnChoice;
use crate::analysis::comparison::{ComparedVehicle, Comparison, ComparisonRow, ComparisonTable};
use itertools::{Itertools, chain};
use std::mem::take;

/// The vehicles that wait for the comparison that must come before them. A fleet may be of any
/// length, so a very long one is written in batches, each with a comparison of its own.
#[derive(Default)]
pub struct Batch {
    vehicles: Vec<ComparedVehicle>,
    sheets: Vec<String>,
    bytes: usize,
    /// How many batches have been written.
    written: usize,
}

impl Batch {
    pub fn add(&mut self, vehicle: ComparedVehicle, sheet: Option<String>) {
        let shown = vehicle.figures.iter().filter_map(|it| it.shown.as_ref());
        let texts = chain!(&sheet, shown, [&vehicle.title]);
        self.bytes += texts.map(String::len).sum::<usize>();
        self.vehicles.push(vehicle);
        self.sheets.extend(sheet);
    }

    pub fn is_full(&self) -> bool {
        super::roster::is_too_much_to_hold(self.vehicles.len(), self.bytes)
    }

    pub fn write_markdown(&mut self, choice: &ColumnChoice) -> String {
        let gap = if self.written > 0 { "\n" } else { "" };
        let tables = self.compare(choice).tables;
        gap.to_owned() + &tables.iter().map(|it| plain(it).to_markdown()).join("\n")
    }

    /// One vehicle alone gets only its sheet, unless figures were chosen for it.
    pub fn write_html(&mut self, choice: &ColumnChoice, is_last: bool) -> String {
        let (Some(first), Some(last)) = (self.vehicles.first(), self.vehicles.last()) else {
            return String::new();
        };
        if last.number == 1 && is_last && !choice.is_chosen() {
            let sheet = self.sheets.first();
            return sheet.map_or_else(String::new, |sheet| html::page(&first.title, sheet));
        }
        let mut out = match (first.number, last.number) {
            (1, 1) if is_last => html::page_start(&first.title),
            (1, _) => html::page_start(&format!("{}, and others", first.title)),
            _ => String::new(),
        };
        let is_whole = first.number == 1 && is_last;
        let range = (!is_whole).then_some([first.number, last.number]);
        let comparison = self.compare(choice);
        out += &html::comparison(&comparison, self.written, range, is_last);
        let way_back = html::link_to_comparison(self.written);
        for sheet in take(&mut self.sheets) {
            out.extend([&*way_back, &sheet]);
        }
        out + if is_last { html::PAGE_END } else { "" }
    }

    fn compare(&mut self, choice: &ColumnChoice) -> Comparison {
        (self.bytes, self.written) = (0, self.written + 1);
        Comparison::of(take(&mut self.vehicles), choice)
    }
}

fn plain(table: &ComparisonTable) -> PlainTable {
    let row = |row: &ComparisonRow| {
        let title = match &row.told_apart_by {
            Some(place) => format!("{} ({place})", row.vehicle.title),
            None => row.vehicle.title.clone(),
        };
        let cells = row
            .cells
            .iter()
            .zip(&table.columns)
            .map(|(cell, column)| PlainCell {
                shown: cell.clone().unwrap_or_default(),
                // Markdown only asks whether there is a number, in order to set its column to the right.
                number: column.numeric.then_some(0.0),
            });
        let [title, verdict] = [title, verdict(&row.vehicle)].map(PlainCell::text);
        chain!([title], cells, [verdict]).collect_vec()
    };
    let labels = table.columns.iter().map(|column| &*column.label);
    PlainTable::new(
        chain!(["Vehicle"], labels, ["Verdict"]),
        table.rows.iter().map(row),
    )
}

fn verdict(vehicle: &ComparedVehicle) -> String {
    let word = match (vehicle.failed, vehicle.legal) {
        (true, _) => "Has errors",
        (_, true) => "Legal",
        (_, false) => "Not legal",
    };
    match (&vehicle.reason, vehicle.more_reasons) {
        (None, _) => word.to_owned(),
        (Some(reason), 0) => format!("{word}: {reason}"),
        (Some(reason), more) => format!("{word}: {reason} (and {more} more)"),
    }
}
