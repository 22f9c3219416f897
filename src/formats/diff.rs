//! What differs between two builds, in each format.

use super::text::columns::safe;
use super::{PlainCell, PlainTable, html, markdown};
use crate::analysis::diff::outline::DiffRow;
use crate::analysis::diff::{Change, Diff};
use crate::engine::build::Finding;
use crate::language::source::words::listed;
use itertools::{Itertools, chain};

impl Diff {
    pub fn to_markdown(&self) -> String {
        let outline = self.outline();
        let cells = |row: &DiffRow| {
            let [before, after, change] = &row.shown;
            [&row.label, before, after, change, &row.cause].map(PlainCell::text)
        };
        let tables = outline.tables.iter().map(|(heading, rows)| {
            let headings = outline.headings(heading, self);
            markdown::grid(&PlainTable::new(headings, rows.iter().map(cells)))
        });
        let asides = chain!(&outline.items, &outline.workings)
            .map(|aside| markdown::paragraph(&format!("{} {}", aside.lead, aside.text)));
        let findings = self.findings().map(|(is_new, finding)| {
            markdown::finding(finding, if is_new { " (new)" } else { " (gone)" })
        });
        let blocks = [
            markdown::heading(1, &self.title),
            chain!(outline.remark.map(markdown::paragraph), tables, asides).join("\n"),
            findings.collect(),
            markdown::verdict(self.verdict()),
        ];
        blocks.iter().filter(|block| !block.is_empty()).join("\n")
    }

    /// Writes a row for each value, with bare numbers, then for each finding and the verdict.
    pub fn to_csv(&self) -> String {
        let [before, after] = &self.sides;
        let headings = ["name", "item", before, after, "change", "unit", "cause"];
        let value = |change: &Change| {
            let side = |side: usize, json: &serde_json::Value| match change.numbers[side] {
                Some(number) => PlainCell::plain(number),
                None if json.is_null() => PlainCell::default(),
                None => PlainCell::text(&change.shown[side]),
            };
            [
                PlainCell::text(&change.name),
                PlainCell::text(change.item.as_deref().unwrap_or("")),
                side(0, &change.before),
                side(1, &change.after),
                change.numbers[2].map(PlainCell::plain).unwrap_or_default(),
                PlainCell::text(&change.unit),
                PlainCell::text(change.causes.join("; ")),
            ]
        };
        let words = |name: &str, item: &str, [before, after]: [&str; 2]| {
            [name, item, before, after, "", "", ""].map(PlainCell::text)
        };
        let finding = |(is_new, finding): (bool, &Finding)| {
            let mut sides = [&finding.message, ""];
            sides.rotate_left(is_new.into());
            let name = format!("{} {}", finding.heading().to_lowercase(), finding.name);
            words(&name, finding.item.as_deref().unwrap_or(""), sides)
        };
        let legal = self.legal.map(|legal| if legal { "yes" } else { "no" });
        let rows = chain!(
            self.changes.iter().map(value),
            self.findings().map(finding),
            [words("legal", "", legal)]
        );
        PlainTable::new(headings, rows).to_csv()
    }

    /// Writes a whole page.
    pub fn to_html(&self) -> String {
        html::page(&self.title, &html::diff(self))
    }

    pub fn to_summary(&self) -> String {
        let changes = self.changes.iter().map(|change| {
            let [before, after, _] = &change.shown;
            format!("{} {before} → {after}", change.label())
        });
        let changes = if self.changes.is_empty() {
            "no value differs".to_owned()
        } else {
            listed(changes, "and")
        };
        safe(&format!("{}: {changes}. {}", self.title, self.verdict())) + "\n"
    }

    /// Lists each finding that only one side has, and whether that is the second.
    fn findings(&self) -> impl Iterator<Item = (bool, &Finding)> {
        let removed = self.findings_removed.iter().map(|finding| (false, finding));
        let added = self.findings_added.iter().map(|finding| (true, finding));
        added.chain(removed)
    }
}
