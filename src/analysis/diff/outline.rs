//! Arranges a difference for reading: what the sheet shows first, and the workings behind it after.

use super::likeness::Likeness;
use super::{Change, ChangeKind, Diff, ItemChange, Telling};
use crate::language::source::words::listed;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use serde::Serialize;

#[derive(Serialize)]
pub struct DiffOutline {
    /// This says how alike the sheets are, if no figure on them differs.
    pub remark: Option<String>,
    /// What differs on the sheet, and then what differs behind it.
    pub parts: [DiffPart; 2],
    pub has_causes: bool,
}

#[derive(Serialize)]
pub struct DiffPart {
    pub heading: &'static str,
    pub rows: Vec<DiffRow>,
    /// The items that only one side has.
    pub items: Vec<Aside>,
    /// The values that only one side has, and that have no row.
    pub workings: Vec<Aside>,
}

#[derive(Serialize)]
pub struct DiffRow {
    pub label: String,
    /// The value before, the value after, and the change.
    pub shown: [String; 3],
    pub cause: String,
    /// Whether a side is too long to stand in a column.
    pub is_prose: bool,
    pub is_summary: bool,
}

#[derive(Serialize)]
pub struct Aside {
    /// `+` or `-`, and what kind of thing follows.
    pub lead: String,
    pub label: String,
    pub text: String,
}

impl Diff {
    pub fn outline(&self) -> DiffOutline {
        let part = |heading, on_sheet: bool| {
            let changes = self.changes.iter().filter(|own| own.is_line == on_sheet);
            let told = |telling| changes.clone().filter(move |own| own.telling == telling);
            let removed = self.items_removed.iter().map(|item| ("-", item));
            let added = self.items_added.iter().map(|item| ("+", item));
            let items = chain!(removed, added).filter(|(_, item)| item.on_sheet == on_sheet);
            let rows = told(Telling::InARow).map(Change::row);
            DiffPart {
                heading,
                rows: rows.sorted_by_key(|row| row.is_prose).collect(),
                items: items.map(|(sign, item)| item.aside(sign)).collect(),
                workings: lone_workings(told(Telling::InAList)),
            }
        };
        let parts = [part("On the sheet", true), part("Behind the sheet", false)];
        let is_shown = !parts[0].rows.is_empty() || !parts[0].items.is_empty();
        DiffOutline {
            remark: (!is_shown).then(|| self.remark()),
            has_causes: self.changes.iter().any(|change| !change.causes.is_empty()),
            parts,
        }
    }

    fn remark(&self) -> String {
        match &self.likeness {
            Likeness::Unlike => "The sheets have the same figures, set out differently.".to_owned(),
            _ if self.changes.is_empty() => "No value differs.".to_owned(),
            Likeness::SameFigures => "No figure on the sheet differs.".to_owned(),
            Likeness::SameBut(others) if others.is_empty() => {
                "Nothing on the sheet differs.".to_owned()
            }
            Likeness::SameBut(others) => {
                let others = listed(others, "and");
                format!("Nothing on the sheet differs but its {others}.")
            }
        }
    }
}

impl DiffPart {
    /// Words each row as in `Speed 4 mph → 5 mph`.
    pub fn rows_in_brief(&self) -> impl Iterator<Item = String> {
        // A stat line repeats the figures, so it is named only if it is all that differs.
        let is_alone = self.rows.len() + self.items.len() == 1;
        let rows = self.rows.iter();
        rows.filter(move |row| is_alone || !row.is_summary)
            .map(|row| format!("{} {} → {}", row.label, row.shown[0], row.shown[1]))
    }
}

/// The values of items are named once for them all.
fn lone_workings<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<Aside> {
    let mut groups: IndexMap<String, IndexSet<String>> = IndexMap::new();
    for change in changes {
        let side = usize::from(change.applies[1]);
        let kind = if change.is_input {
            "Inputs"
        } else {
            "Workings"
        };
        let entry = if change.label == change.own_label {
            format!("{} = {}", change.label, change.shown[side])
        } else {
            change.own_label.clone()
        };
        let lead = format!("{} {kind}", ["-", "+"][side]);
        groups.entry(lead).or_default().insert(entry);
    }
    groups.sort_keys();
    let aside = |(lead, entries): (String, IndexSet<String>)| Aside {
        lead,
        label: String::new(),
        text: entries.iter().join("; "),
    };
    groups.into_iter().map(aside).collect()
}

impl Change {
    fn row(&self) -> DiffRow {
        const LONGEST_CELL: usize = 36;
        let through = if self.through.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.through.join(", "))
        };
        let is_summary = self.kind == ChangeKind::Summary;
        let is_long = |side: &String| side.chars().count() > LONGEST_CELL;
        DiffRow {
            label: self.label.clone(),
            shown: self.shown.clone(),
            cause: self.causes.join(", ") + &through,
            is_prose: is_summary || self.shown[..2].iter().any(is_long),
            is_summary,
        }
    }
}

impl ItemChange {
    fn aside(&self, sign: &str) -> Aside {
        let colon = if self.figures.is_empty() { "" } else { ": " };
        Aside {
            lead: sign.to_owned(),
            label: self.label.clone(),
            text: format!("{}{colon}{}", self.label, self.figures.join(", ")),
        }
    }
}

impl DiffOutline {
    pub fn headings<'a>(&self, first: &'a str, diff: &'a Diff) -> Vec<&'a str> {
        [first, &diff.sides[0], &diff.sides[1], "Change"]
            .into_iter()
            .chain(self.has_causes.then_some("Cause"))
            .collect()
    }
}
