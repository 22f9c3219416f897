//! What differs between two builds, and why.

pub mod outline;

use super::built::BuiltVehicle;
use crate::engine::build::Finding;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Diagnostic, Outcome, sorted};
use crate::language::graph::{HouseRule, ItemId, Measure, Role};
use crate::language::quantity::arithmetic::{Operator, same};
use crate::language::quantity::digits;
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
    problems: Vec<Diagnostic>,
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
    pub fn of(built: &mut BuiltVehicle) -> Outcome<Snapshot> {
        let (sheet, build) = (built.sheet()?, &mut built.build);
        let on_sheet: FxHashSet<Place> = sheet.figures().iter().map(|own| own.place).collect();
        let (mut values, mut items) = (IndexMap::new(), FxHashSet::default());
        for item in build.items.clone() {
            items.insert(build.evaluator.item_path(item));
            let name = build.evaluator.item_name(item);
            for (place, value) in build.values(item) {
                let (definition, evaluator) = (&build.graph[place.def], &mut build.evaluator);
                let shown = evaluator.show(value, &definition.ty);
                let holds_items = evaluator.store.held_by(place, &value).next().is_some();
                let entry = SnapshotValue {
                    json: if holds_items {
                        shown.clone().into()
                    } else {
                        build.value_json(place, value)
                    },
                    shown,
                    number: value.as_number().zip(definition.ty.measure().cloned()),
                    item: name.clone().filter(|_| item != ItemId::VEHICLE),
                    is_input: definition.role == Role::Input,
                    on_sheet: on_sheet.contains(&place),
                };
                values.insert(build.evaluator.path(place), entry);
            }
        }
        let keyed = |own: Finding| ((own.name.to_string(), own.item.clone(), own.waived), own);
        Ok(Snapshot {
            title: build.title.clone().unwrap_or_default(),
            house_rules: sheet.house_rules,
            items,
            values,
            findings: sheet.findings.into_iter().map(keyed).collect(),
            legal: sheet.legal,
            problems: build.problems.clone(),
        })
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
    /// What could not be worked out on either side.
    #[serde(skip)]
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The value is null on a side where it does not apply.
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

/// One thing that was changed, with the builds that have it alone and that have all but it, where
/// those are possible.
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
            let differs = |trial: &Option<Snapshot>, from| {
                trial
                    .as_ref()
                    .is_some_and(|trial| trial.differs(from, path))
            };
            let matters = |(_, alone, rest): &&DiffCause| {
                causes.len() == 1 || differs(alone, before) || differs(rest, after)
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
            let ([was, is], both) = (shown, old.zip(new));
            let by = both.and_then(|(old, new)| difference(old, new));
            let (numbers, unit) = numbers(old, new);
            Change {
                numbers,
                unit,
                name: path.clone(),
                item: new.or(old).and_then(|entry| entry.item.clone()),
                before: json(old),
                after: json(new),
                shown: [was, is, by.unwrap_or_default()],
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
            problems: sorted([&before.problems[..], &after.problems].concat()),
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
    let Some((last, (_, measure))) = new
        .or(old)
        .and_then(|last| Some((last, last.number.as_ref()?)))
    else {
        return Default::default();
    };
    let (scale, unit) = if measure.percent {
        (100.0, "%".to_owned())
    } else {
        (1.0, measure.unit.name())
    };
    let [was, is] = [old, new].map(|entry| Some(entry?.as_in(last)? * scale));
    let by = was
        .zip(is)
        .map(|(was, is)| Operator::Subtract.apply(is, was));
    ([was, is, by], unit)
}

fn difference(old: &SnapshotValue, new: &SnapshotValue) -> Option<String> {
    let (was, (is, measure)) = (old.as_in(new)?, new.number.as_ref()?);
    let by = Some(Operator::Subtract.apply(*is, was)).filter(|by| by.is_finite())?;
    let sign = if by > 0.0 { "+" } else { "" };
    let (mut text, share) = (format!("{sign}{}", measure.show(by)), by / was * 100.0);
    if was > 0.0 && share.is_finite() && !measure.percent {
        let share = digits::to_significant(share, if share.abs() < 10.0 { 2 } else { 3 });
        text += &format!(" ({sign}{}%)", digits::full(share));
    }
    Some(text)
}
