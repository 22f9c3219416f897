//! A difference as text.

use super::columns::{AlignedCell, align, optional, paragraph, strong};
use crate::analysis::diff::Diff;
use crate::analysis::diff::outline::{Aside, DiffOutline, DiffRow};
use crate::language::graph::HouseRule;
use itertools::Itertools;

/// More house rules than this are named without their titles.
const MOST_TITLES: usize = 5;

impl Diff {
    pub fn to_text(&self, colour: bool) -> String {
        let outline = self.outline();
        let rules = rules('+', &self.house_rules_added) + &rules('-', &self.house_rules_removed);
        let blocks = [
            format!("{}\n{rules}", strong(&self.title, colour)),
            optional("  ", &outline.remark, "\n"),
            self.tables(&outline),
            asides(&outline.items, 2),
            asides(&outline.workings, 13),
            self.findings_text(),
            format!("{}\n", strong(self.verdict(), colour)),
        ];
        blocks.iter().filter(|block| !block.is_empty()).join("\n")
    }

    /// Lays the tables out together, so that they share their columns.
    fn tables(&self, outline: &DiffOutline) -> String {
        let cells = |row: &DiffRow| {
            let [before, after, change] = &row.shown;
            AlignedCell::row([
                &*format!("  {}", row.label),
                before,
                after,
                change,
                &row.cause,
            ])
        };
        let mut lines = Vec::new();
        for (heading, rows) in &outline.tables {
            lines.extend((!lines.is_empty()).then(Vec::new));
            lines.push(AlignedCell::row(outline.headings(heading, self)));
            lines.extend(rows.iter().map(cells));
        }
        let indented = |line: &String| match &**line {
            "" => "\n".to_owned(),
            line => format!("  {line}\n"),
        };
        align(&lines).iter().map(indented).collect()
    }

    fn findings_text(&self) -> String {
        let mut out = String::new();
        for (sign, findings) in [('+', &self.findings_added), ('-', &self.findings_removed)] {
            for finding in findings {
                let lead = format!("  {sign} {:<11}", finding.heading());
                paragraph(&mut out, &lead, &finding.sentence());
            }
        }
        out
    }
}

fn asides(asides: &[Aside], width: usize) -> String {
    let mut out = String::new();
    for aside in asides {
        paragraph(&mut out, &format!("  {:<width$}", aside.lead), &aside.text);
    }
    out
}

fn rules(sign: char, rules: &[HouseRule]) -> String {
    let (mut out, lead) = (String::new(), format!("  {sign} "));
    if rules.len() > MOST_TITLES {
        let names = rules.iter().map(|rule| &rule.name).join(", ");
        paragraph(&mut out, &lead, &names);
        return out;
    }
    for rule in rules {
        let title = optional(": ", &rule.title, "");
        paragraph(&mut out, &lead, &format!("{}{title}", rule.name));
    }
    out
}
