//! What `fix` has found, as plain data.

use super::change::{Change, Target};
use crate::analysis::columns::FigureColumn;
use crate::engine::build::{Build, Finding};
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Entry, Vehicle};
use crate::language::graph::Value;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct FixResults {
    pub title: String,
    /// Whether the vehicle needs no fix: it is legal, and meets every condition.
    pub fine: bool,
    /// The rules that it breaks.
    pub broken: Vec<Finding>,
    /// The conditions that it does not meet, as they were written.
    pub unmet: Vec<String>,
    /// The messages about whatever else keeps it from being legal, such as an input's bounds.
    pub errors: Vec<String>,
    /// The smallest is first.
    pub fixes: Vec<Fix>,
    pub tried: Tried,
}

#[derive(Debug, Default, Serialize)]
pub struct Tried {
    pub designs: u64,
    /// The paths of the inputs and items that were changed.
    pub inputs: Vec<String>,
    pub most_at_once: usize,
}

#[derive(Debug, Serialize)]
pub struct Fix {
    /// Each is `NAME=VALUE`, as `--set` takes it.
    pub set: Vec<String>,
    pub changes: Vec<FixChange>,
    /// The lines of the sheet that it changes, those of the summary first.
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub vehicle: Vehicle,
}

/// The values are as a sheet shows them.
#[derive(Debug, Serialize)]
pub struct FixChange {
    pub path: String,
    /// The name of the item that the input belongs to, unless that is what changes.
    pub item: Option<String>,
    /// This is `None` for an element that is added.
    pub before: Option<String>,
    /// This is `None` for an element that is removed.
    pub after: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Effect {
    pub name: String,
    pub label: String,
    /// Each is `None` where the line does not apply.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub fn path(build: &Build, target: Target) -> String {
    let path = build.evaluator.path(target.place());
    match target {
        Target::Element(_, at) => format!("{path}[{}]", at + 1),
        _ => path,
    }
}

impl FixChange {
    /// `build` is of the vehicle as it is written.
    pub fn new(build: &mut Build, change: &Change) -> FixChange {
        let (path, place) = (path(build, change.target()), change.target().place());
        let (evaluator, ty) = (&mut build.evaluator, build.graph[place.def].ty.element());
        let before = match change.target() {
            Target::Input(_) => evaluator
                .given(place)
                .or_else(|| Some(evaluator.value(place))),
            Target::Element(_, at) => evaluator.given_elements(place).get(at).copied(),
            Target::End(_) => None,
        };
        let after = change.value(evaluator);
        let mut show = |value| match (value, ty.measure()) {
            (Value::Absent, _) => "nothing".to_owned(),
            // A style's rounding could hide the whole change.
            (Value::Number(x), Some(measure)) => measure.show_exactly(x),
            _ => evaluator.show(value, ty),
        };
        let (before, after) = (before.map(&mut show), after.map(&mut show));
        FixChange {
            path,
            item: evaluator
                .item_name(place.item)
                .filter(|name| Some(name) != before.as_ref()),
            before,
            after,
        }
    }
}

/// Shows each figure as the sheet does.
pub fn shown_figures(build: &mut Build, figures: &[FigureColumn]) -> Vec<Option<String>> {
    let shown = |figure: &FigureColumn| {
        let value = build.applicable(Place::of_vehicle(figure.def))?;
        Some(build.evaluator.show(value, &build.graph[figure.def].ty))
    };
    figures.iter().map(shown).collect()
}

/// Writes a value as `--set` takes it.
pub fn setting_text(entry: &Entry) -> String {
    let is_plain = |text: &str| {
        text.trim() == text
            && !text.starts_with(['[', '{', '"'])
            && !text.contains(char::is_control)
    };
    match &entry.data {
        Data::Text(text) if is_plain(text) => text.clone(),
        Data::YesNo(true) => "yes".to_owned(),
        Data::YesNo(false) => "no".to_owned(),
        _ => entry.to_toml(),
    }
}
