//! A difference as text.

use super::columns::{AlignedCell, align, paragraph, strong};
use crate::analysis::diff::Diff;
use crate::analysis::diff::outline::{Aside, DiffOutline, DiffRow};
use crate::language::graph::HouseRule;

/// More house rules than this are named without their titles.
const MOST_TITLES: usize = 5;

impl Diff {
    pub fn to_text(&self, colour: bool) -> String {
        let outline = self.outline();
        let rules = rules('+', &self.house_rules_added) + &rules('-', &self.house_rules_removed);
        let blocks = [
            format!("{}\n{rules}", strong(&self.title, colour)),
            outline
                .remark
                .map(|remark| format!("  {remark}\n"))
                .unwrap_or_default(),
            self.tables(&outline),
            asides(&outline.items, 2),
            asides(&outline.workings, 13),
            self.findings_text(),
            format!("{}\n", strong(self.verdict(), colour)),
        ];
        blocks
            .into_iter()
            .filter(|block| !block.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// They share their columns.
    fn tables(&self, outline: &DiffOutline) -> String {
        let cells = |row: &DiffRow| {
            let label = format!("  {}", row.label);
            [&label]
                .into_iter()
                .chain(&row.shown)
                .chain([&row.cause])
                .map(|text| AlignedCell::text(text))
                .collect()
        };
        let mut lines = Vec::new();
        for (heading, rows) in &outline.tables {
            lines.extend((!lines.is_empty()).then(Vec::new));
            lines.push(
                outline
                    .headings(heading, self)
                    .into_iter()
                    .map(AlignedCell::text)
                    .collect(),
            );
            lines.extend(rows.iter().map(cells));
        }
        align(&lines)
            .iter()
            .map(|line| {
                if line.is_empty() {
                    "\n".to_owned()
                } else {
                    format!("  {line}\n")
                }
            })
            .collect()
    }

    fn findings_text(&self) -> String {
        let mut out = String::new();
        for (sign, findings) in [('+', &self.findings_added), ('-', &self.findings_removed)] {
            for finding in findings {
                paragraph(
                    &mut out,
                    &format!("  {sign} {:<11}", finding.heading()),
                    &finding.sentence(),
                );
            }
        }
        out
    }
}

fn asides(asides: &[Aside], width: usize) -> String {
    let mut out = String::new();
    asides
        .iter()
        .for_each(|aside| paragraph(&mut out, &format!("  {:<width$}", aside.lead), &aside.text));
    out
}

fn rules(sign: char, rules: &[HouseRule]) -> String {
    let (mut out, lead) = (String::new(), format!("  {sign} "));
    if rules.len() > MOST_TITLES {
        paragraph(
            &mut out,
            &lead,
            &rules
                .iter()
                .map(|rule| &*rule.name)
                .collect::<Vec<_>>()
                .join(", "),
        );
        return out;
    }
    for rule in rules {
        let title = rule
            .title
            .as_ref()
            .map_or_else(String::new, |title| format!(": {title}"));
        paragraph(&mut out, &lead, &format!("{}{title}", rule.name));
    }
    out
}
