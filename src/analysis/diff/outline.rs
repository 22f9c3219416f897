//! Arranges a difference for reading: what the sheet shows first, and the workings behind it after.

use super::{Change, Diff};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

#[derive(Serialize)]
pub struct DiffOutline {
    /// This says so if no value differs, or none on the sheet does.
    pub remark: Option<&'static str>,
    /// Each table comes with its heading.
    pub tables: Vec<(&'static str, Vec<DiffRow>)>,
    pub has_causes: bool,
    /// The items that only one side has.
    pub items: Vec<Aside>,
    /// The values off the sheet that only one side has.
    pub workings: Vec<Aside>,
}

#[derive(Serialize)]
pub struct DiffRow {
    pub label: String,
    /// The value before, the value after, and the change.
    pub shown: [String; 3],
    pub cause: String,
}

#[derive(Serialize)]
pub struct Aside {
    /// `+` or `-`, and what kind of thing follows.
    pub lead: String,
    pub text: String,
}

impl Diff {
    pub fn outline(&self) -> DiffOutline {
        let table = |(heading, on_sheet): (&'static str, bool)| {
            let is_row = |change: &&Change| {
                change.on_sheet == on_sheet
                    && !change.with_its_item
                    && (on_sheet || change.sign().is_none())
            };
            let rows: Vec<DiffRow> = self
                .changes
                .iter()
                .filter(is_row)
                .map(Change::row)
                .collect();
            (!rows.is_empty()).then_some((heading, rows))
        };
        let is_hidden = !self.changes.iter().any(|change| change.on_sheet);
        DiffOutline {
            remark: is_hidden.then_some(if self.changes.is_empty() {
                "No value differs."
            } else {
                "Nothing on the sheet differs."
            }),
            tables: [("On the sheet", true), ("Behind the sheet", false)]
                .into_iter()
                .filter_map(table)
                .collect(),
            has_causes: self.changes.iter().any(|change| !change.causes.is_empty()),
            items: self.whole_items(),
            workings: self.lone_workings(),
        }
    }

    /// Each item has what the sheet says of it.
    fn whole_items(&self) -> Vec<Aside> {
        let mut items: IndexMap<(&str, &str), Vec<&Change>> = IndexMap::new();
        for change in self.changes.iter().filter(|change| change.with_its_item) {
            let item = change.name.rsplit_once('.').map_or("", |(item, _)| item);
            items
                .entry((change.sign().unwrap_or_default(), item))
                .or_default()
                .push(change);
        }
        let aside = |((sign, item), mut changes): ((&str, &str), Vec<&Change>)| {
            let name = changes[0]
                .item
                .as_ref()
                .map_or_else(String::new, |name| format!(" ({name})"));
            let is_shown = changes[0].on_sheet;
            changes.retain(|change| {
                if is_shown {
                    change.on_sheet
                } else {
                    change.is_input
                }
            });
            let figures = changes
                .iter()
                .filter(|change| change.own_name() != "name")
                .map(|change| change.setting());
            Aside {
                lead: sign.to_owned(),
                text: format!("{item}{name}: {}", figures.collect::<Vec<_>>().join(", ")),
            }
        };
        items.into_iter().map(aside).collect()
    }

    /// The values of items are named once for them all.
    fn lone_workings(&self) -> Vec<Aside> {
        let mut groups: IndexMap<String, IndexSet<String>> = IndexMap::new();
        for change in self
            .changes
            .iter()
            .filter(|change| !change.on_sheet && !change.with_its_item)
        {
            let Some(sign) = change.sign() else { continue };
            let lead = format!(
                "{sign} {}",
                if change.is_input {
                    "Inputs"
                } else {
                    "Workings"
                }
            );
            let entry = if change.name.contains('.') {
                change.own_name().to_owned()
            } else {
                change.setting()
            };
            groups.entry(lead).or_default().insert(entry);
        }
        groups.sort_keys();
        groups
            .into_iter()
            .map(|(lead, entries)| Aside {
                lead,
                text: Vec::from_iter(entries).join("; "),
            })
            .collect()
    }
}

impl Change {
    fn row(&self) -> DiffRow {
        let through = if self.through.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.through.join(", "))
        };
        DiffRow {
            label: self.label(),
            shown: self.shown.clone(),
            cause: self.causes.join(", ") + &through,
        }
    }

    /// Gives `+` if only the second side has it, and `-` if only the first.
    fn sign(&self) -> Option<&'static str> {
        self.applies
            .iter()
            .position(|applies| !applies)
            .map(|missing| ["+", "-"][missing])
    }

    fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Its name, and its value on the one side that has it.
    fn setting(&self) -> String {
        format!(
            "{} = {}",
            self.own_name(),
            self.shown[usize::from(self.applies[1])]
        )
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
