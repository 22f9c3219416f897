//! What differs between two builds, in each format.

use super::text::columns::{optional, safe};
use super::{PlainCell, PlainTable, html, markdown};
use crate::analysis::diff::outline::DiffRow;
use crate::analysis::diff::{Change, Diff, ItemChange};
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
        let mut body = Vec::from_iter(outline.remark.as_deref().map(markdown::paragraph));
        for part in &outline.parts {
            if !part.rows.is_empty() {
                let headings = outline.headings(part.heading, self);
                let table = PlainTable::new(headings, part.rows.iter().map(cells));
                body.push(markdown::grid(&table));
            } else if !part.items.is_empty() {
                body.push(markdown::heading(2, part.heading));
            }
            for aside in chain!(&part.items, &part.workings) {
                let text = format!("{} {}", aside.lead, aside.text);
                body.push(markdown::paragraph(&text));
            }
        }
        let findings = self.findings().flat_map(|sides| match sides {
            [Some(before), Some(after)] => vec![(before, " (was)"), (after, " (now)")],
            [before, after] => {
                let (before, after) = (before.zip(Some(" (gone)")), after.zip(Some(" (new)")));
                chain!(before, after).collect()
            }
        });
        let findings = findings.map(|(finding, remark)| markdown::finding(finding, remark));
        let blocks = [
            markdown::heading(1, &self.title),
            body.join("\n"),
            findings.collect(),
            markdown::verdict(self.verdict()),
        ];
        blocks.iter().filter(|block| !block.is_empty()).join("\n")
    }

    /// Writes a row for each value, with bare numbers, then for each item, finding and the verdict.
    pub fn to_csv(&self) -> String {
        let [before, after] = &self.sides;
        let headings = [
            "name", "item", before, after, "change", "unit", "cause", "label",
        ];
        let value = |change: &Change| {
            let side = |side: usize, json: &serde_json::Value| match change.numbers[side] {
                Some(number) => PlainCell::plain(number),
                None if json.is_null() => PlainCell::default(),
                None => PlainCell::text(json.as_str().unwrap_or(&change.shown[side])),
            };
            [
                PlainCell::text(&change.name),
                PlainCell::text(change.item.as_deref().unwrap_or("")),
                side(0, &change.before),
                side(1, &change.after),
                change.numbers[2].map(PlainCell::plain).unwrap_or_default(),
                PlainCell::text(&change.unit),
                PlainCell::text(change.causes.join("; ")),
                PlainCell::text(&change.label),
            ]
        };
        let words = |name: &str, item: &str, [before, after]: [&str; 2]| {
            [name, item, before, after, "", "", "", ""].map(PlainCell::text)
        };
        let item = |change: &ItemChange, [before, after]: [&str; 2]| {
            let (item, cause) = (change.item.as_deref(), change.causes.join("; "));
            let (name, item, label) = (&*change.name, item.unwrap_or(""), &change.label);
            [name, item, before, after, "", "", &cause, label].map(PlainCell::text)
        };
        let finding = |sides: [Option<&Finding>; 2]| {
            let last = sides[1].or(sides[0])?;
            let name = format!("{} {}", last.heading().to_lowercase(), last.name);
            let sides = sides.map(|side| side.map_or("", |finding| &finding.message));
            Some(words(&name, last.item.as_deref().unwrap_or(""), sides))
        };
        let legal = self.legal.map(|legal| if legal { "yes" } else { "no" });
        let rows = chain!(
            self.changes.iter().filter(|own| !own.is_repeat).map(value),
            self.items_removed
                .iter()
                .map(|own| item(own, ["yes", "no"])),
            self.items_added.iter().map(|own| item(own, ["no", "yes"])),
            self.findings().filter_map(finding),
            [words("legal", "", legal)]
        );
        PlainTable::new(headings, rows).to_csv()
    }

    /// Writes a whole page.
    pub fn to_html(&self) -> String {
        html::page(&self.title, &html::diff(self))
    }

    /// Names what differs on the sheet or, if nothing does, what differs behind it.
    pub fn to_summary(&self) -> String {
        let outline = self.outline();
        let part = &outline.parts[usize::from(outline.remark.is_some())];
        let items = part.items.iter().map(|item| match &*item.lead {
            "+" => format!("{} added", item.label),
            _ => format!("{} removed", item.label),
        });
        let changes = chain!(items, part.rows_in_brief()).collect_vec();
        let changes = (!changes.is_empty()).then(|| listed(changes, "and"));
        let said = match (&outline.remark, changes) {
            (Some(remark), changes) => {
                let mut remark = remark.clone();
                remark[..1].make_ascii_lowercase();
                remark + &optional(" Behind it: ", &changes, ".")
            }
            (None, changes) => optional("", &changes, "."),
        };
        safe(&format!("{}: {said} {}", self.title, self.verdict())) + "\n"
    }

    /// Lists each finding that comes, goes or changes, as each side has it.
    fn findings(&self) -> impl Iterator<Item = [Option<&Finding>; 2]> {
        let changed = self.findings_changed.iter();
        chain!(
            self.findings_added.iter().map(|own| [None, Some(own)]),
            self.findings_removed.iter().map(|own| [Some(own), None]),
            changed.map(|own| [Some(&own.before), Some(&own.after)])
        )
    }
}
