//! A difference as text: what the sheet shows first, and the workings behind it after.

use super::columns::{Cell, align, paragraph, strong};
use super::{Change, Diff};
use crate::graph::HouseRule;
use indexmap::{IndexMap, IndexSet};

/// More house rules than this are named without their titles.
const MOST_TITLES: usize = 5;

impl Diff {
    pub fn to_text(&self, colour: bool) -> String {
        let rules = rules('+', &self.house_rules_added) + &rules('-', &self.house_rules_removed);
        let values = if self.changes.is_empty() { "  No value differs.\n".to_owned() } else { self.table() };
        let blocks = [
            format!("{}\n{rules}", strong(&self.title, colour)),
            values,
            self.whole_items(),
            self.lone_workings(),
            self.findings_text(),
            format!("{}\n", strong(self.verdict(), colour)),
        ];
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn table(&self) -> String {
        let changes =
            self.changes.iter().filter(|change| !change.with_its_item && (change.on_sheet || change.sign().is_none()));
        let (shown, workings): (Vec<&Change>, Vec<&Change>) = changes.partition(|change| change.on_sheet);
        let has_causes = self.changes.iter().any(|change| !change.causes.is_empty());
        let mut rows = Vec::new();
        for (heading, changes) in [("On the sheet", shown), ("Behind the sheet", workings)] {
            if !changes.is_empty() {
                rows.extend((!rows.is_empty()).then(Vec::new));
                let headings =
                    [heading, &self.sides[0], &self.sides[1], "Change", if has_causes { "Cause" } else { "" }];
                rows.push(headings.map(Cell::text).to_vec());
                rows.extend(changes.into_iter().map(row));
            }
        }
        let is_hidden = !self.changes.iter().any(|change| change.on_sheet);
        let remark = is_hidden.then(|| "Nothing on the sheet differs.".to_owned());
        let gap = (is_hidden && !rows.is_empty()).then(String::new);
        let lines = remark.into_iter().chain(gap).chain(align(&rows));
        lines.map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
    }

    /// A line for each item that only one side has, with what the sheet says of it.
    fn whole_items(&self) -> String {
        let mut items: IndexMap<(&str, &str), Vec<&Change>> = IndexMap::new();
        for change in self.changes.iter().filter(|change| change.with_its_item) {
            let item = change.name.rsplit_once('.').map_or("", |(item, _)| item);
            items.entry((change.sign().unwrap_or_default(), item)).or_default().push(change);
        }
        let mut out = String::new();
        for ((sign, item), mut changes) in items {
            let name = changes[0].item.as_ref().map_or_else(String::new, |name| format!(" ({name})"));
            let is_shown = changes[0].on_sheet;
            changes.retain(|change| if is_shown { change.on_sheet } else { change.is_input });
            let figures = changes.iter().filter(|change| change.own_name() != "name").map(|change| change.setting());
            paragraph(
                &mut out,
                &format!("  {sign} "),
                &format!("{item}{name}: {}", figures.collect::<Vec<_>>().join(", ")),
            );
        }
        out
    }

    /// The values off the sheet that only one side has. Those of items are named once for them all.
    fn lone_workings(&self) -> String {
        let mut groups: IndexMap<String, IndexSet<String>> = IndexMap::new();
        for change in self.changes.iter().filter(|change| !change.on_sheet && !change.with_its_item) {
            let Some(sign) = change.sign() else { continue };
            let lead = format!("  {sign} {:<11}", if change.is_input { "Inputs" } else { "Workings" });
            let entry = if change.name.contains('.') { change.own_name().to_owned() } else { change.setting() };
            groups.entry(lead).or_default().insert(entry);
        }
        groups.sort_keys();
        let mut out = String::new();
        groups.into_iter().for_each(|(lead, entries)| paragraph(&mut out, &lead, &Vec::from_iter(entries).join("; ")));
        out
    }

    fn findings_text(&self) -> String {
        let mut out = String::new();
        for (sign, findings) in [('+', &self.findings_added), ('-', &self.findings_removed)] {
            for finding in findings {
                paragraph(&mut out, &format!("  {sign} {:<11}", finding.heading()), &finding.sentence());
            }
        }
        out
    }
}

impl Change {
    /// `+` if only the second side has it, and `-` if only the first.
    fn sign(&self) -> Option<&'static str> {
        self.applies.iter().position(|applies| !applies).map(|missing| ["+", "-"][missing])
    }

    fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Its name, and its value on the one side that has it.
    fn setting(&self) -> String {
        format!("{} = {}", self.own_name(), self.shown[usize::from(self.applies[1])])
    }
}

fn row(change: &Change) -> Vec<Cell> {
    let through = if change.through.is_empty() { String::new() } else { format!(" ({})", change.through.join(", ")) };
    let (name, causes) = (format!("  {}", change.label()), change.causes.join(", ") + &through);
    [&name].into_iter().chain(&change.shown).chain([&causes]).map(|text| Cell::text(text)).collect()
}

fn rules(sign: char, rules: &[HouseRule]) -> String {
    let (mut out, lead) = (String::new(), format!("  {sign} "));
    if rules.len() > MOST_TITLES {
        paragraph(&mut out, &lead, &rules.iter().map(|rule| &*rule.name).collect::<Vec<_>>().join(", "));
        return out;
    }
    for rule in rules {
        let title = rule.title.as_ref().map_or_else(String::new, |title| format!(": {title}"));
        paragraph(&mut out, &lead, &format!("{}{title}", rule.name));
    }
    out
}
