//! Writes what the dice chose into the vehicle, as if its author had chosen it.

use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Entry, Record, Vehicle};
use crate::language::graph::{ItemId, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::syntax::tree::Name;

/// The vehicle that `build` was made from, with its rolls as inputs and no seed.
pub fn written_out(build: &mut Build, vehicle: &Vehicle) -> Vehicle {
    let (span, rolls) = (vehicle.span.unwrap_or_default(), 0);
    let inputs = Recorder { build, span, rolls }.record(ItemId::VEHICLE, &vehicle.inputs);
    Vehicle {
        seed: None,
        inputs,
        ..vehicle.clone()
    }
}

/// One input's value, as a file would have to give it to keep it.
pub fn as_written(build: &mut Build, place: Place) -> Option<Entry> {
    let (value, span, rolls) = (build.evaluator.value(place), Span::default(), 0);
    Recorder { build, span, rolls }.entry(place, value)
}

struct Recorder<'b, 'p> {
    build: &'b mut Build<'p>,
    span: Span,
    /// How many rolled inputs have been written so far.
    rolls: usize,
}

impl Recorder<'_, '_> {
    /// An item's inputs in the order declared: those `written` for it, and those that dice had a
    /// part in.
    fn record(&mut self, item: ItemId, written: &Record) -> Record {
        let graph = self.build.graph;
        let mut record = Record::new();
        for def in graph.inputs(self.build.evaluator.store[item].part) {
            let (place, name) = (Place { item, def }, &graph[def].name);
            let value = self.build.value(item, def);
            let own = written.iter().find(|(key, _)| key.text == *name);
            // `--` leaves an input to its dice.
            let is_thrown = graph.is_rolled(def) && self.build.evaluator.given_at(place).is_none();
            if let Some((key, entry)) = own.filter(|_| !is_thrown || value == Value::Absent) {
                record.push((key.clone(), self.completed(entry, value)));
                continue;
            }
            let rolls_before = self.rolls;
            let Some(entry) = self.entry(place, value) else {
                continue;
            };
            let is_given = self.build.evaluator.given_at(place).is_some();
            self.rolls += usize::from(!is_given && graph.is_rolled(def));
            if is_given || self.rolls > rolls_before {
                record.push((Name::new(name.clone(), self.span), entry));
            }
        }
        record
    }

    /// The author's own words, with the rolls of any items among them.
    fn completed(&mut self, entry: &Entry, value: Value) -> Entry {
        let data = match (&entry.data, value) {
            (Data::Record(written), Value::Item(item)) => Data::Record(self.record(item, written)),
            (Data::List(entries), Value::List { .. }) => {
                let values = self.build.evaluator.store.elements(&value).to_vec();
                Data::List(
                    entries
                        .iter()
                        .zip(values)
                        .map(|(entry, value)| self.completed(entry, value))
                        .collect(),
                )
            }
            (data, _) => data.clone(),
        };
        Entry {
            span: entry.span,
            data,
        }
    }

    /// Gives a value as a file would write it, or `None` if there is no value.
    fn entry(&mut self, place: Place, value: Value) -> Option<Entry> {
        let evaluator = &mut self.build.evaluator;
        let data = match value {
            Value::Number(x) => number(x, &evaluator.graph[place.def].ty),
            Value::YesNo(truth) => Data::YesNo(truth),
            Value::Text(_) | Value::Row(_) | Value::Dice(_) => {
                Data::Text(evaluator.show(value, &Type::Text))
            }
            Value::Item(item)
                if evaluator.store[item]
                    .home
                    .is_some_and(|(home, _)| home == place)
                    && !evaluator.is_spent() =>
            {
                Data::Record(self.record(item, &Record::new()))
            }
            Value::Item(item) => Data::Text(evaluator.item_name(item)?),
            Value::List { .. } => {
                let values = evaluator.store.elements(&value).to_vec();
                Data::List(
                    values
                        .into_iter()
                        .map(|value| self.entry(place, value))
                        .collect::<Option<_>>()?,
                )
            }
            // A design is never rolled, and the vehicle's own words for it are kept.
            Value::Design(_)
            | Value::Section(_)
            | Value::Between { .. }
            | Value::Absent
            | Value::Failed(_) => {
                return None;
            }
        };
        Some(Entry {
            span: self.span,
            data,
        })
    }
}

/// Keeps every digit but for noise in the very last, since a third must stay a third.
fn number(x: f64, ty: &Type) -> Data {
    let tidy = |x: f64| {
        Some(digits::clean(x))
            .filter(|clean| (clean - x).abs() <= 2.0 * f64::EPSILON * x.abs())
            .unwrap_or(x)
    };
    match ty.element().measure() {
        Some(measure) if measure.percent => Data::Text(format!("{}%", tidy(x * 100.0))),
        _ => Data::Number(tidy(x)),
    }
}
