//! One small change to a vehicle, and how it is made: on the evaluator, and in the file.

use super::lever::{Lever, Range};
use crate::analysis::search::values::number_data;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Given, Vehicle, bind_value};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{Graph, Value};
use crate::language::source::Span;
use crate::language::syntax::{self, tree::Expr};
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// What a lever changes: an input, or one element of a list by its place in the vehicle's file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Input(Place),
    Element(Place, usize),
    /// A new element, at the end.
    End(Place),
}

impl Target {
    pub fn place(self) -> Place {
        let (Target::Input(place) | Target::Element(place, _) | Target::End(place)) = self;
        place
    }
}

#[derive(Clone)]
pub enum Setting {
    Number(f64),
    /// A value as a file writes it and as the evaluator takes it.
    Value(Data, Given),
    Removed,
}

#[derive(Clone)]
pub struct Change {
    pub lever: Arc<Lever>,
    pub setting: Setting,
    /// How large a change it is. A number's is relative, so 1 takes it to or from nothing.
    pub step: f64,
}

impl Change {
    pub fn number(lever: &Arc<Lever>, range: &Range, x: f64) -> Change {
        Change {
            lever: lever.clone(),
            setting: Setting::Number(x),
            step: (x - range.current).abs() / x.abs().max(range.current.abs()),
        }
    }

    pub fn target(&self) -> Target {
        self.lever.target
    }

    pub fn value(&self, evaluator: &mut Evaluator) -> Option<Value> {
        match &self.setting {
            Setting::Number(x) => Some(Value::Number(*x)),
            Setting::Value(_, given) => Some(evaluator.take(self.target().place(), given)),
            Setting::Removed => None,
        }
    }

    fn entry(&self, graph: &Graph, span: Span) -> Option<Entry> {
        let def = self.target().place().def;
        let data = match (&self.setting, &graph[def].ty) {
            (Setting::Removed, _) => return None,
            (Setting::Value(data, _), _) => data.clone(),
            (&Setting::Number(x), ty) => {
                // The unit is written too, unless it is one that a file can't spell.
                let measure = ty.measure().filter(|measure| !measure.unit.is_plain());
                let spelt = measure.map(|measure| Entry::new(span, Data::Text(measure.spell(x))));
                let reads_back = |entry: &Entry| matches!(bind_value(graph, def, entry, None, &mut Vec::new()), Given::Value(Value::Number(read)) if read == x);
                spelt
                    .filter(reads_back)
                    .map_or_else(|| number_data(x, ty.element()), |entry| entry.data)
            }
        };
        Some(Entry::new(span, data))
    }
}

/// Lists each list whose elements these change, once.
fn lists(changes: &[Change]) -> impl Iterator<Item = Place> {
    let of_lists = changes
        .iter()
        .filter(|it| !matches!(it.target(), Target::Input(_)));
    of_lists.map(|it| it.target().place()).unique()
}

/// Makes the changes to one list's elements. `make` gives `None` for one that is removed.
fn edited<T>(
    list: Place,
    elements: Vec<T>,
    changes: &[Change],
    mut make: impl FnMut(&Change) -> Option<T>,
) -> Vec<T> {
    let mut elements = elements.into_iter().map(Some).collect_vec();
    for change in changes.iter().filter(|it| it.target().place() == list) {
        match change.target() {
            Target::Element(_, at) => elements[at] = make(change),
            Target::End(_) => elements.push(make(change)),
            Target::Input(_) => {}
        }
    }
    elements.into_iter().flatten().collect()
}

/// Makes the changes to the vehicle that the evaluator has just loaded.
pub fn give(changes: &[Change], evaluator: &mut Evaluator) {
    for change in changes {
        let Target::Input(place) = change.target() else {
            continue;
        };
        match change.value(evaluator) {
            Some(Value::Absent) => evaluator.leave_out(place),
            Some(value) => evaluator.give(place, value, Span::default()),
            None => {}
        }
    }
    for list in lists(changes) {
        let elements = evaluator.given_elements(list);
        let elements = edited(list, elements, changes, |change| change.value(evaluator));
        evaluator.relist(list, &elements);
    }
}

/// Makes the changes in a vehicle, which `evaluator` has loaded as it was. Gives the path of each
/// input that now differs, but for those inside a list that does.
pub fn write(
    changes: &[Change],
    vehicle: &mut Vehicle,
    evaluator: &Evaluator,
) -> Result<Vec<(String, Expr)>, Diagnostic> {
    let (graph, span) = (evaluator.graph, vehicle.span.unwrap_or_default());
    let target = |place| syntax::formula(&evaluator.path(place), span);
    for change in changes {
        if let (Target::Input(place), Some(entry)) = (change.target(), change.entry(graph, span)) {
            vehicle.put_at(&target(place)?, entry)?;
        }
    }
    // An inner list goes first, while the positions in its path still hold.
    for list in lists(changes).sorted_by_key(|list| Reverse(evaluator.store[list.item].depth)) {
        let target = target(list)?;
        let elements = match vehicle.entry_at(&target).map(|entry| &entry.data) {
            Ok(Data::List(elements)) => elements.clone(),
            _ => Vec::new(),
        };
        let elements = edited(list, elements, changes, |change| change.entry(graph, span));
        vehicle.put_at(&target, Entry::new(span, Data::List(elements)))?;
    }
    let is_in_list = |place: &Place| {
        evaluator
            .homes(place.item)
            .any(|(home, _)| lists(changes).contains(&home))
    };
    let places = changes
        .iter()
        .map(|change| change.target().place())
        .unique();
    let outermost = places.filter(|place| !is_in_list(place));
    outermost
        .map(|place| Ok((evaluator.path(place), target(place)?)))
        .collect()
}
