//! What differs between two builds, and why.

pub mod outline;

use crate::engine::build::{Build, Finding};
use crate::engine::eval::Place;
use crate::language::graph::{HouseRule, ItemId, Measure, Role, Value};
use crate::language::quantity::arithmetic::{Operator, same};
use crate::language::quantity::digits;
use crate::project::About;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Every value of a build by its path, free of the rules that made it.
pub struct Snapshot {
    pub title: String,
    house_rules: Vec<HouseRule>,
    values: IndexMap<String, SnapshotValue>,
    /// The path of each item.
    items: FxHashSet<String>,
    findings: IndexMap<(String, Option<String>, bool), Finding>,
    legal: bool,
}

struct SnapshotValue {
    shown: String,
    number: Option<(f64, Measure)>,
    json: serde_json::Value,
    item: Option<String>,
    is_input: bool,
    on_sheet: bool,
}

impl SnapshotValue {
    /// This number in the other's unit, if both are numbers of one kind.
    fn as_in(&self, other: &SnapshotValue) -> Option<f64> {
        let ((x, measure), (_, theirs)) = (self.number.as_ref()?, other.number.as_ref()?);
        Some(x * measure.unit.factor_to(&theirs.unit)?)
    }
}

impl Snapshot {
    pub fn of(build: &mut Build) -> Snapshot {
        let on_sheet: FxHashSet<Place> = build
            .sheet(&About::default())
            .figures()
            .iter()
            .map(|figure| figure.place)
            .collect();
        let mut values = IndexMap::new();
        for item in build.items.clone() {
            let name = build
                .evaluator
                .item_name(item)
                .filter(|_| item != ItemId::VEHICLE);
            for (place, value) in build.values(item) {
                let entry =
                    Snapshot::entry(build, place, value, name.clone(), on_sheet.contains(&place));
                values.insert(build.evaluator.path(place), entry);
            }
        }
        let findings = build
            .findings
            .iter()
            .map(|finding| {
                (
                    (
                        finding.name.to_string(),
                        finding.item.clone(),
                        finding.waived,
                    ),
                    finding.clone(),
                )
            })
            .collect();
        Snapshot {
            title: build.title.clone().unwrap_or_default(),
            house_rules: build.graph.house_rules.clone(),
            items: build
                .items
                .iter()
                .map(|&item| build.evaluator.item_path(item))
                .collect(),
            values,
            findings,
            legal: build.is_legal,
        }
    }

    fn entry(
        build: &mut Build,
        place: Place,
        value: Value,
        item: Option<String>,
        on_sheet: bool,
    ) -> SnapshotValue {
        let ty = &build.graph[place.def].ty;
        let shown = build.evaluator.show(value, ty);
        let number = if let Value::Number(x) = value {
            ty.measure().map(|measure| (x, measure.clone()))
        } else {
            None
        };
        let holds_items = build
            .evaluator
            .store
            .held_by(place, &value)
            .next()
            .is_some();
        SnapshotValue {
            json: if holds_items {
                shown.clone().into()
            } else {
                build.value_json(place, value)
            },
            shown,
            number,
            item,
            is_input: build.graph[place.def].role == Role::Input,
            on_sheet,
        }
    }

    fn rules_missing_from(&self, other: &Snapshot) -> Vec<HouseRule> {
        let theirs: FxHashSet<&str> = other.house_rules.iter().map(|rule| &*rule.name).collect();
        self.house_rules
            .iter()
            .filter(|rule| !theirs.contains(&*rule.name))
            .cloned()
            .collect()
    }

    fn differs(&self, other: &Snapshot, path: &str) -> bool {
        match (self.values.get(path), other.values.get(path)) {
            (Some(ours), Some(theirs)) => ours
                .as_in(theirs)
                .zip(theirs.number.as_ref())
                .map_or(ours.json != theirs.json, |(x, (y, _))| !same(x, *y)),
            (ours, theirs) => ours.is_some() != theirs.is_some(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Diff {
    pub title: String,
    /// What to call the two sides.
    pub sides: [String; 2],
    pub house_rules_added: Vec<HouseRule>,
    pub house_rules_removed: Vec<HouseRule>,
    /// Those on the sheet come first.
    pub changes: Vec<Change>,
    pub findings_added: Vec<Finding>,
    pub findings_removed: Vec<Finding>,
    pub legal: [bool; 2],
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// Null on a side where it does not apply.
    pub before: serde_json::Value,
    pub after: serde_json::Value,
    /// The two as a sheet shows them, and the difference: `+40 kg (+2%)`.
    pub shown: [String; 3],
    pub causes: Vec<String>,
    /// Of the house rules that the causes need, those that change it even alone.
    pub through: Vec<String>,
    pub on_sheet: bool,
    #[serde(skip)]
    pub is_input: bool,
    /// Whether each side has it.
    #[serde(skip)]
    pub applies: [bool; 2],
    /// Whether its whole item is on one side only.
    #[serde(skip)]
    pub with_its_item: bool,
    /// The same three as bare numbers, all in `unit`.
    #[serde(skip)]
    pub numbers: [Option<f64>; 3],
    #[serde(skip)]
    pub unit: String,
}

impl Change {
    /// Its path, and the name of the item that it belongs to.
    pub fn label(&self) -> String {
        self.item.as_ref().map_or_else(
            || self.name.clone(),
            |item| format!("{} ({item})", self.name),
        )
    }
}

/// One thing that was changed, with the builds that have it alone and that have all but it, where those are possible.
pub type DiffCause = (String, Option<Snapshot>, Option<Snapshot>);

impl Diff {
    pub fn new(
        title: String,
        sides: [String; 2],
        before: &Snapshot,
        after: &Snapshot,
        causes: &[DiffCause],
    ) -> Diff {
        let paths: indexmap::IndexSet<&String> =
            after.values.keys().chain(before.values.keys()).collect();
        let change = |path: &String| {
            let (old, new) = (before.values.get(path), after.values.get(path));
            let matters = |(_, alone, without): &&DiffCause| {
                causes.len() == 1
                    || alone
                        .as_ref()
                        .is_some_and(|alone| alone.differs(before, path))
                    || without
                        .as_ref()
                        .is_some_and(|rest| rest.differs(after, path))
            };
            let json = |entry: Option<&SnapshotValue>| {
                entry.map_or(serde_json::Value::Null, |entry| entry.json.clone())
            };
            let mut shown =
                [old, new].map(|entry| entry.map_or("—".to_owned(), |entry| entry.shown.clone()));
            if shown[0] == shown[1]
                && let (Some((x, a)), Some((y, b))) = (
                    old.and_then(|e| e.number.as_ref()),
                    new.and_then(|e| e.number.as_ref()),
                )
            {
                shown = [a.show_in_full(*x), b.show_in_full(*y)];
            }
            let [was, is] = shown;
            let (numbers, unit) = numbers(old, new);
            Change {
                numbers,
                unit,
                name: path.clone(),
                item: new.or(old).and_then(|entry| entry.item.clone()),
                before: json(old),
                after: json(new),
                shown: [
                    was,
                    is,
                    old.zip(new)
                        .and_then(|(old, new)| difference(old, new))
                        .unwrap_or_default(),
                ],
                causes: causes
                    .iter()
                    .filter(matters)
                    .map(|(name, ..)| name.clone())
                    .collect(),
                through: Vec::new(),
                on_sheet: old.iter().chain(&new).any(|entry| entry.on_sheet),
                applies: [old.is_some(), new.is_some()],
                is_input: new.or(old).is_some_and(|entry| entry.is_input),
                with_its_item: path.rsplit_once('.').is_some_and(|(item, _)| {
                    before.items.contains(item) != after.items.contains(item)
                }),
            }
        };
        let only = |ours: &Snapshot, theirs: &Snapshot| {
            ours.findings
                .iter()
                .filter(|(key, _)| !theirs.findings.contains_key(*key))
                .map(|(_, finding)| finding.clone())
                .collect()
        };
        let mut changes: Vec<Change> = paths
            .into_iter()
            .filter(|path| before.differs(after, path))
            .map(change)
            .collect();
        changes.sort_by_key(|change| (!change.on_sheet, change.name.contains('.')));
        Diff {
            title,
            sides,
            house_rules_added: after.rules_missing_from(before),
            house_rules_removed: before.rules_missing_from(after),
            changes,
            findings_added: only(after, before),
            findings_removed: only(before, after),
            legal: [before.legal, after.legal],
        }
    }

    /// Notes which of the changes a needed house rule makes by itself.
    pub fn credit(&mut self, rule: &str, before: &Snapshot, alone: &Snapshot) {
        for change in self
            .changes
            .iter_mut()
            .filter(|change| alone.differs(before, &change.name))
        {
            change.through.push(rule.to_owned());
        }
    }

    pub fn verdict(&self) -> &'static str {
        match self.legal {
            [true, true] => "Both are legal.",
            [true, false] => "Only the first is legal.",
            [false, true] => "Only the second is legal.",
            [false, false] => "Neither is legal.",
        }
    }
}

fn numbers(old: Option<&SnapshotValue>, new: Option<&SnapshotValue>) -> ([Option<f64>; 3], String) {
    let Some(
        last @ SnapshotValue {
            number: Some((_, measure)),
            ..
        },
    ) = new.or(old)
    else {
        return Default::default();
    };
    let (scale, unit) = if measure.percent {
        (100.0, "%".to_owned())
    } else {
        (1.0, measure.unit.name())
    };
    let [was, is] = [old, new].map(|entry| Some(entry?.as_in(last)? * scale));
    (
        [
            was,
            is,
            was.zip(is)
                .map(|(was, is)| Operator::Subtract.apply(is, was)),
        ],
        unit,
    )
}

fn difference(old: &SnapshotValue, new: &SnapshotValue) -> Option<String> {
    let (was, (is, measure)) = (old.as_in(new)?, new.number.as_ref()?);
    let by = Some(Operator::Subtract.apply(*is, was)).filter(|by| by.is_finite())?;
    let sign = if by > 0.0 { "+" } else { "" };
    let share =
        Some(by / was * 100.0).filter(|share| was > 0.0 && share.is_finite() && !measure.percent);
    let share = share.map_or_else(String::new, |share| {
        format!(
            " ({sign}{}%)",
            digits::full(digits::to_significant(
                share,
                if share.abs() < 10.0 { 2 } else { 3 }
            ))
        )
    });
    Some(format!("{sign}{}{share}", measure.show(by)))
}
