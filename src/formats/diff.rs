//! What differs between two builds, in each format.

use super::text::columns::safe;
use super::{PlainCell, PlainTable, html, markdown};
use crate::analysis::diff::outline::DiffRow;
use crate::analysis::diff::{Change, Diff};
use crate::engine::build::Finding;
use crate::language::source::words::listed;

impl Diff {
    pub fn to_markdown(&self) -> String {
        let outline = self.outline();
        let cells = |row: &DiffRow| {
            [&row.label]
                .into_iter()
                .chain(&row.shown)
                .chain([&row.cause])
                .map(PlainCell::text)
                .collect()
        };
        let tables = outline.tables.iter().map(|(heading, rows)| {
            let headings = outline
                .headings(heading, self)
                .into_iter()
                .map(str::to_owned)
                .collect();
            markdown::grid(&PlainTable {
                headings,
                rows: rows.iter().map(cells).collect(),
                ..PlainTable::default()
            })
        });
        let asides = outline.items.iter().chain(&outline.workings);
        let asides =
            asides.map(|aside| markdown::paragraph(&format!("{} {}", aside.lead, aside.text)));
        let values = outline
            .remark
            .map(markdown::paragraph)
            .into_iter()
            .chain(tables)
            .chain(asides);
        let values = values.collect::<Vec<_>>().join("\n");
        let findings = self.findings().map(|(is_new, finding)| {
            markdown::finding(finding, if is_new { " (new)" } else { " (gone)" })
        });
        let blocks = [
            markdown::heading(1, &self.title),
            values,
            findings.collect(),
            markdown::verdict(self.verdict()),
        ];
        blocks
            .into_iter()
            .filter(|block| !block.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A row for each value, with bare numbers; then one for each finding, and one for the verdict.
    pub fn to_csv(&self) -> String {
        let yes_no = |truth| PlainCell::text(if truth { "yes" } else { "no" });
        let value = |change: &Change| {
            let side = |side: usize, json: &serde_json::Value| match change.numbers[side] {
                Some(number) => PlainCell::plain(number),
                None if json.is_null() => PlainCell::default(),
                None => PlainCell::text(&change.shown[side]),
            };
            let (name, item) = (
                PlainCell::text(&change.name),
                PlainCell::text(change.item.as_deref().unwrap_or("")),
            );
            let by = change.numbers[2].map(PlainCell::plain).unwrap_or_default();
            let (unit, causes) = (
                PlainCell::text(&change.unit),
                PlainCell::text(change.causes.join("; ")),
            );
            vec![
                name,
                item,
                side(0, &change.before),
                side(1, &change.after),
                by,
                unit,
                causes,
            ]
        };
        let finding = |(is_new, finding): (bool, &Finding)| {
            let mut sides = [PlainCell::text(&finding.message), PlainCell::default()];
            sides.rotate_left(is_new.into());
            let name = format!("{} {}", finding.heading().to_lowercase(), finding.name);
            [name, finding.item.clone().unwrap_or_default()]
                .map(PlainCell::text)
                .into_iter()
                .chain(sides)
                .collect()
        };
        let legal = vec![
            PlainCell::text("legal"),
            PlainCell::default(),
            yes_no(self.legal[0]),
            yes_no(self.legal[1]),
        ];
        let headings = [
            "name",
            "item",
            &self.sides[0],
            &self.sides[1],
            "change",
            "unit",
            "cause",
        ]
        .map(str::to_owned);
        let mut rows: Vec<Vec<PlainCell>> = self
            .changes
            .iter()
            .map(value)
            .chain(self.findings().map(finding))
            .chain([legal])
            .collect();
        rows.iter_mut()
            .for_each(|row| row.resize(headings.len(), PlainCell::default()));
        PlainTable {
            headings: headings.into(),
            rows,
            ..PlainTable::default()
        }
        .to_csv()
    }

    /// A whole page.
    pub fn to_html(&self) -> String {
        html::page(&self.title, &html::diff(self))
    }

    pub fn to_summary(&self) -> String {
        let changes = self.changes.iter().map(|change| {
            format!(
                "{} {} → {}",
                change.label(),
                change.shown[0],
                change.shown[1]
            )
        });
        let changes = if self.changes.is_empty() {
            "no value differs".to_owned()
        } else {
            listed(changes, "and")
        };
        safe(&format!("{}: {changes}. {}", self.title, self.verdict())) + "\n"
    }

    /// Each finding that only one side has, and whether that is the second.
    fn findings(&self) -> impl Iterator<Item = (bool, &Finding)> {
        let removed = self.findings_removed.iter().map(|finding| (false, finding));
        self.findings_added
            .iter()
            .map(|finding| (true, finding))
            .chain(removed)
    }
}
