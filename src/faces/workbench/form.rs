//! The form for one vehicle: each input that applies to it, with the choices and bounds that it has just now.

use super::edit::Key;
use super::remarks::{FieldMessage, FieldMessages};
use crate::analysis::roll::as_written;
use crate::engine::build::Build;
use crate::engine::eval::{Place, bound_words};
use crate::engine::vehicle::{Data, Entry, Record};
use crate::language::graph::{DefId, Domain, ItemId, Measure, Type, Value};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::language::source::words::{fold, label, listed, yes_or_no};
use crate::language::syntax::tree::Name;
use serde::Serialize;
use serde_json::Value as Json;
use std::sync::Arc;

/// A rule can make far more items than anyone could look through.
const MOST_ITEMS: usize = 1_000;

#[derive(Debug, Default, Serialize)]
pub struct Field {
    /// As a formula would reach it: `cargo[2].count`.
    id: String,
    path: Vec<Key>,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<Arc<str>>,
    /// The house rule that asks for it or, for the vehicle's own, the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(flatten)]
    control: Control,
    list: bool,
    /// What the vehicle's file says: text for a box or, for a list, for each box.
    given: Option<Vec<String>>,
    /// What it comes to, if the file says nothing.
    shown: Option<String>,
    /// What to write in the file to keep that.
    #[serde(skip_serializing_if = "Json::is_null")]
    keep: Json,
    rolled: bool,
    /// Whether a formula is waiting for it.
    needed: bool,
    remarks: Vec<FieldMessage>,
}

#[derive(Debug, Default, Serialize)]
#[serde(tag = "control", rename_all = "snake_case")]
enum Control {
    Number {
        unit: String,
        whole: bool,
        bounds: Option<String>,
        least: Option<f64>,
        most: Option<f64>,
    },
    Choice {
        choices: Vec<String>,
    },
    YesNo,
    Text,
    Items {
        part: String,
        items: Vec<Item>,
        more: usize,
    },
    /// The file sets it, but the rules have no use for it.
    #[default]
    Stray,
}

#[derive(Debug, Serialize)]
struct Item {
    id: String,
    path: Vec<Key>,
    title: Option<String>,
    fields: Vec<Field>,
    remarks: Vec<FieldMessage>,
}

pub fn form(build: &mut Build, inputs: &Record, remarks: &mut FieldMessages, sources: &Sources) -> Vec<Field> {
    FormBuilder { build, remarks, sources, room: MOST_ITEMS }.fields(ItemId::VEHICLE, &[], inputs)
}

struct FormBuilder<'a, 'p> {
    build: &'a mut Build<'p>,
    remarks: &'a mut FieldMessages,
    sources: &'a Sources,
    room: usize,
}

impl FormBuilder<'_, '_> {
    fn fields(&mut self, item: ItemId, path: &[Key], record: &[(Name, Entry)]) -> Vec<Field> {
        let graph = self.build.graph;
        let within = |name: &str| [path, &[Key::Name(name.to_owned())]].concat();
        let mut strays: Vec<&(Name, Entry)> = record.iter().collect();
        let mut fields = Vec::new();
        for def in graph.inputs(self.build.evaluator.store[item].part) {
            let (place, name) = (Place { item, def }, &graph[def].name);
            if self.build.evaluator.value(place) != Value::Absent || graph.asks_if_given(def).is_some() {
                let written = strays.iter().position(|(key, _)| key.text == *name).map(|index| strays.remove(index));
                fields.push(self.field(place, within(name), written));
            }
        }
        let owner = if item == ItemId::VEHICLE { String::new() } else { self.build.evaluator.item_path(item) + "." };
        let stray = |(key, entry): &(Name, Entry)| Field {
            id: format!("{owner}{}", key.text),
            path: within(&key.text),
            label: label(&key.text),
            given: Some(box_text(entry, None).into_iter().collect()),
            remarks: self.remarks.on_line(key.span),
            ..Field::default()
        };
        strays.into_iter().take(MOST_ITEMS).map(stray).chain(fields).collect()
    }

    fn field(&mut self, place: Place, path: Vec<Key>, written: Option<&(Name, Entry)>) -> Field {
        let graph = self.build.graph;
        let (input, value) = (&graph[place.def], self.build.evaluator.value(place));
        let entries = written
            .map(|(_, entry)| if let Data::List(all) = &entry.data { &all[..] } else { std::slice::from_ref(entry) });
        let control = self.control(place, &path, entries.unwrap_or_default());
        let mut remarks = self.remarks.on_input(place);
        if let Some((key, entry)) = written {
            remarks.extend(self.remarks.on_line(key.span).into_iter().chain(self.remarks.on_line(entry.span)));
        }
        let failure = self.build.evaluator.failure(value);
        let has_value = failure.is_none() && value != Value::Absent;
        let rolled = graph.is_rolled(place.def);
        // A roll fails in a step of its own, and not at its input.
        let needed = failure.is_some_and(|failure| {
            (failure.place == place || rolled && written.is_none())
                && failure.is_needed
                && failure.cause.is_missing_input()
        });
        let is_kept_whole = rolled || input.ty.is_list() || matches!(control, Control::Items { .. });
        let text = |entry: &Entry| box_text(entry, input.ty.element().measure()).map(|text| control.spelling(text));
        Field {
            id: self.build.evaluator.path(place),
            path,
            label: label(&input.name),
            help: input.doc.clone().or_else(|| match input.ty.element() {
                Type::Item(part) if matches!(control, Control::Items { .. }) => graph[*part].doc.clone(),
                _ => None,
            }),
            group: self.group(place.def),
            list: input.ty.is_list(),
            given: entries.map(|entries| entries.iter().filter_map(text).collect()),
            shown: has_value.then(|| self.build.evaluator.show(value, &input.ty)),
            keep: if written.is_none() && has_value && is_kept_whole {
                as_written(self.build, place).map_or(Json::Null, |entry| json(&entry))
            } else {
                Json::Null
            },
            control,
            rolled,
            needed,
            remarks,
        }
    }

    fn group(&self, def: DefId) -> Option<String> {
        let (graph, input) = (self.build.graph, &self.build.graph[def]);
        if let Some(rule) = input.declared_by {
            return Some(format!("House rule: {}", graph.house_rules[rule].name));
        }
        let file = self.sources.get(input.span.file).path.as_ref()?.file_stem()?.to_string_lossy();
        let words = file.trim_start_matches(|c: char| !c.is_alphabetic()).replace('-', " ");
        (input.owner == crate::language::graph::PartId::VEHICLE).then(|| label(&words))
    }

    fn control(&mut self, place: Place, path: &[Key], entries: &[Entry]) -> Control {
        let graph = self.build.graph;
        let input = &graph[place.def];
        let limits = self.build.evaluator.domain(place);
        let rows = |section| graph.choosable(section).map(|row| graph.row_name(row).to_owned()).collect();
        let evaluator = &self.build.evaluator;
        let choices = match (&input.domain, &limits[..], input.ty.element()) {
            (Domain::Link { .. }, [_, names @ Value::List { .. }], _) => {
                evaluator.store.elements(names).iter().map(|&name| evaluator.name(name).to_owned()).collect()
            }
            (Domain::Link { .. }, ..) => return Control::Text,
            (Domain::Section(_), &[Value::Section(section)], _) => rows(section),
            (.., Type::Row(table)) => rows(graph[*table].root),
            (.., Type::Choice(choices)) => graph.choice_names(choices).map(str::to_owned).collect(),
            (.., Type::Number(measure)) => return number(measure, &input.domain, &limits),
            (.., Type::YesNo) => return Control::YesNo,
            (.., Type::Item(part)) => return self.items(place, label(&graph[*part].name), path, entries),
            _ => return Control::Text,
        };
        Control::Choice { choices }
    }

    fn items(&mut self, place: Place, part: String, path: &[Key], entries: &[Entry]) -> Control {
        let value = self.build.evaluator.value(place);
        let held: Vec<ItemId> = self.build.evaluator.store.held_by(place, &value).collect();
        let shown = held.len().min(self.room);
        self.room -= shown;
        let item = |&item: &ItemId| {
            let position =
                self.build.evaluator.store[item].home.and_then(|(_, position)| position).map(|at| at as usize);
            let path: Vec<Key> = path.iter().cloned().chain(position.map(Key::Position)).collect();
            let record = match entries.get(position.unwrap_or(0)).map(|entry| &entry.data) {
                Some(Data::Record(record)) => &record[..],
                _ => &[],
            };
            Item {
                id: self.build.evaluator.item_path(item),
                title: self.build.evaluator.item_name(item),
                fields: self.fields(item, &path, record),
                remarks: self.remarks.on_item(item),
                path,
            }
        };
        Control::Items { part, items: held[..shown].iter().map(item).collect(), more: held.len() - shown }
    }
}

impl Control {
    /// A choice as the rules spell it, whatever its case in the file.
    fn spelling(&self, text: String) -> String {
        match self {
            Control::Choice { choices } if !choices.contains(&text) => {
                choices.iter().find(|choice| fold(choice) == fold(&text)).cloned().unwrap_or(text)
            }
            Control::YesNo => yes_or_no(&text).map_or(text, |truth| if truth { "yes" } else { "no" }.to_owned()),
            _ => text,
        }
    }
}

fn number(measure: &Measure, domain: &Domain, limits: &[Value]) -> Control {
    let bounds = if let Domain::Bounds(bounds) = domain { &bounds[..] } else { &[] };
    let known = |(&(comparison, _), limit): (&(Comparison, _), &Value)| {
        if let Value::Number(x) = limit { Some((comparison, *x)) } else { None }
    };
    let edges: Vec<(Comparison, f64)> = bounds.iter().zip(limits).filter_map(known).collect();
    let edge = |is_upper: bool| {
        let found = edges
            .iter()
            .find(|(comparison, _)| matches!(comparison, Comparison::Less | Comparison::AtMost) == is_upper);
        found.map(|(_, x)| digits::clean(if measure.percent { x * 100.0 } else { *x }))
    };
    let words = edges.iter().map(|(comparison, x)| format!("{} {}", bound_words(*comparison), measure.show(*x)));
    Control::Number {
        unit: unit(measure),
        whole: measure.whole,
        bounds: (!edges.is_empty()).then(|| listed(words, "and")),
        least: edge(false),
        most: edge(true),
    }
}

pub fn unit(measure: &Measure) -> String {
    let (before, _, after) = measure.pieces(1.0, digits::full);
    (before + &after).trim().to_owned()
}

/// A percentage's box has its sign outside it.
fn box_text(entry: &Entry, measure: Option<&Measure>) -> Option<String> {
    let is_percent = measure.is_some_and(|measure| measure.percent);
    let plain = |x: f64| if is_percent { digits::clean(x * 100.0) } else { x }.to_string();
    Some(match &entry.data {
        Data::Text(text) if is_percent => text.trim_end_matches(['%', ' ']).to_owned(),
        Data::Text(text) => text.clone(),
        Data::Integer(n) => plain(*n as f64),
        Data::Number(x) => plain(*x),
        Data::YesNo(truth) => truth.to_string(),
        _ => return None,
    })
}

/// A value as an edit gives it.
pub fn json(entry: &Entry) -> Json {
    match &entry.data {
        Data::Number(x) if x.fract() == 0.0 && x.abs() < 1e15 => (*x as i64).into(),
        Data::Number(x) => (*x).into(),
        Data::Integer(n) => (*n as i64).into(),
        Data::YesNo(truth) => (*truth).into(),
        Data::List(entries) => entries.iter().map(json).collect(),
        Data::Record(record) => record.iter().map(|(name, entry)| (name.text.to_string(), json(entry))).collect(),
        _ => box_text(entry, None).into(),
    }
}
