//! The form for one vehicle: each input that applies to it, with the choices and bounds that it has
//! just now.

mod entries;
mod figures;
mod messages;
mod widget;

pub use entries::{InputEdit, PathKey, as_json};
pub use widget::unit_label;

use super::built::BuiltVehicle;
use crate::analysis::roll::as_written;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Entry, Record};
use crate::language::diagnostic::PlacedProblem;
use crate::language::graph::{DefId, Domain, ItemId, PartId, Type, Value};
use crate::language::source::Sources;
use crate::language::source::paths::stem;
use crate::language::source::words::{label, part_label};
use crate::language::syntax::tree::Name;
use crate::project::written_from;
use ecow::EcoString;
use entries::box_text;
use figures::{OfferedFigure, offered_figures};
use messages::FieldMessages;
use serde::Serialize;
use serde_json::Value as Json;
use std::sync::Arc;
use widget::{Widget, number};

/// A rule can make far more items than anyone could look through.
const MOST_ITEMS: usize = 1_000;

#[derive(Serialize)]
pub struct Form {
    fields: Vec<Field>,
    waived: Vec<EcoString>,
    /// This is text, since a browser's numbers can't hold every seed.
    seed: Option<String>,
    /// The names to offer wherever a formula is asked for.
    values: Vec<EcoString>,
    figures: Vec<OfferedFigure>,
}

#[derive(Debug, Default, Serialize)]
pub struct Field {
    /// This is `None` if the rules have no such input.
    #[serde(skip)]
    pub place: Option<Place>,
    /// This is how a formula would reach it: `cargo[2].count`.
    id: String,
    pub path: Vec<PathKey>,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<Arc<str>>,
    /// The house rule that asks for it or, for the vehicle's own, the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    by_house_rule: bool,
    #[serde(flatten)]
    control: Widget,
    list: bool,
    /// What the vehicle's file says: text for a box or, for a list, for each box.
    pub given: Option<Vec<String>>,
    /// What it comes to, if the file says nothing.
    shown: Option<String>,
    /// What to write in the file to keep that.
    #[serde(skip_serializing_if = "Json::is_null")]
    pub keep: Json,
    pub rolled: bool,
    /// Whether a formula is waiting for it.
    needed: bool,
    /// Whether a search or a plot can vary it or, if it is a list, a search can add to it.
    varies: bool,
    remarks: Vec<PlacedProblem>,
}

#[derive(Debug, Serialize)]
pub struct FormItem {
    id: String,
    path: Vec<PathKey>,
    title: Option<String>,
    fields: Vec<Field>,
    remarks: Vec<PlacedProblem>,
}

impl BuiltVehicle<'_> {
    /// Gives the form, and the problems that none of its fields shows.
    pub fn form(&mut self) -> (Form, Vec<PlacedProblem>) {
        let (build, vehicle, sources) = (&mut self.build, self.vehicle, self.sources);
        let (graph, is_readable) = (build.graph, build.is_readable);
        let mut builder = FormBuilder {
            messages: FieldMessages::of(build, sources),
            build,
            sources,
            room: MOST_ITEMS,
        };
        let values = graph[PartId::VEHICLE].values.iter();
        let values =
            values.filter(|&(_, &def)| !matches!(graph[def].ty, Type::List(_) | Type::Item(_)));
        // What a base gives is shown as a default is, since the vehicle's own file does not say it.
        let (mut inherited, own): (Record, Record) = vehicle
            .inputs
            .iter()
            .cloned()
            .partition(|(key, _)| vehicle.inherits(key));
        if let (Some(carried), Some(file)) = (
            &vehicle.carried,
            vehicle.span.and_then(|it| sources.path(it.file)),
        ) {
            carried.rename(&mut inherited, |_, path| {
                written_from(file.parent().unwrap_or(file), path)
            });
        }
        let mut fields = builder.fields(ItemId::VEHICLE, &[], &own);
        for (key, entry) in inherited.iter().filter(|(_, entry)| !entry.is_left_out()) {
            if let Some(field) = fields.iter_mut().find(|field| field.id == key.text) {
                (field.keep, field.rolled) = (as_json(entry), false);
            }
        }
        let form = Form {
            fields,
            waived: vehicle.waive.iter().map(|name| name.text.clone()).collect(),
            seed: vehicle.seed.map(|seed| seed.to_string()),
            values: values.map(|(name, _)| name.clone()).collect(),
            figures: offered_figures(graph, sources),
        };
        // With no sheet, what stands in its way is said in its place too.
        (form, builder.messages.listed(!is_readable))
    }
}

impl Form {
    /// Lists every field, each before those of its items.
    pub fn all_fields(&self) -> Vec<&Field> {
        let (mut all, mut open) = (Vec::new(), Vec::from_iter(self.fields.iter().rev()));
        while let Some(field) = open.pop() {
            all.push(field);
            if let Widget::Items { items, .. } = &field.control {
                open.extend(items.iter().flat_map(|item| &item.fields).rev());
            }
        }
        all
    }
}

struct FormBuilder<'a, 'p> {
    build: &'a mut Build<'p>,
    messages: FieldMessages<'a>,
    sources: &'a Sources,
    room: usize,
}

impl FormBuilder<'_, '_> {
    fn fields(&mut self, item: ItemId, path: &[PathKey], record: &[(Name, Entry)]) -> Vec<Field> {
        let graph = self.build.graph;
        let within = |name: &str| [path, &[PathKey::Name(name.to_owned())]].concat();
        let mut undeclared: Vec<&(Name, Entry)> = record.iter().collect();
        let mut fields = Vec::new();
        for def in graph.inputs(self.build.evaluator.store[item].part) {
            let (place, name) = (Place { item, def }, &graph[def].name);
            if self.build.evaluator.value(place) != Value::Absent
                || graph.asks_if_given(def).is_some()
            {
                let written = undeclared
                    .iter()
                    .position(|(key, _)| key.text == *name)
                    .map(|index| undeclared.remove(index));
                fields.push(self.field(place, within(name), written));
            }
        }
        let owner = if item == ItemId::VEHICLE {
            String::new()
        } else {
            self.build.evaluator.item_path(item) + "."
        };
        let undeclared_field = |(key, entry): &(Name, Entry)| Field {
            id: format!("{owner}{}", key.text),
            path: within(&key.text),
            label: label(&key.text),
            given: Some(box_text(entry, None).into_iter().collect()),
            remarks: self.messages.on_line(key.span),
            ..Field::default()
        };
        undeclared
            .into_iter()
            .take(MOST_ITEMS)
            .map(undeclared_field)
            .chain(fields)
            .collect()
    }

    fn field(
        &mut self,
        place: Place,
        path: Vec<PathKey>,
        written: Option<&(Name, Entry)>,
    ) -> Field {
        let graph = self.build.graph;
        let (input, value) = (&graph[place.def], self.build.evaluator.value(place));
        let is_left_out = |entry: &Entry| entry.is_left_out() && input.ty.is_list();
        let entries = written.filter(|(_, entry)| !is_left_out(entry));
        let entries = entries.map(|(_, entry)| entry.elements());
        let control = self.control(place, &path, entries.unwrap_or_default());
        let mut remarks = self.messages.on_input(place);
        if let Some((key, entry)) = written {
            remarks.extend(self.messages.on_line(key.span));
            remarks.extend(self.messages.on_line(entry.span));
        }
        let failure = self.build.evaluator.failure(value);
        if failure.is_some_and(|failure| failure.place == place) {
            remarks.extend(self.messages.like(self.build.evaluator.problem(value)));
        }
        let has_value = failure.is_none() && value != Value::Absent;
        let rolled = graph.is_rolled(place.def);
        // A roll fails in a step of its own, and not at its input.
        let needed = failure.is_some_and(|failure| {
            (failure.place == place || rolled && written.is_none())
                && failure.is_needed
                && failure.cause.is_missing_input()
        });
        let is_kept_whole = rolled || input.ty.is_list() || matches!(control, Widget::Items { .. });
        let text = |entry: &Entry| {
            box_text(entry, input.ty.element().measure()).map(|text| control.spelling(text))
        };
        Field {
            place: Some(place),
            varies: self.can_vary(place, &control),
            id: self.build.evaluator.path(place),
            path,
            label: label(&input.name),
            help: input.doc.clone().or_else(|| match input.ty.element() {
                Type::Item(part) if matches!(control, Widget::Items { .. }) => {
                    graph[*part].doc.clone()
                }
                _ => None,
            }),
            group: self.group(place.def),
            by_house_rule: input.declared_by.is_some(),
            list: input.ty.is_list(),
            given: entries.map(|entries| entries.iter().filter_map(text).collect()),
            // It stands in the box, where a number is typed in the declared unit.
            shown: has_value.then(|| self.build.evaluator.show(value, &input.ty.styled(None))),
            keep: if entries.is_none() && has_value && is_kept_whole {
                as_written(self.build, place).map_or(Json::Null, |entry| as_json(&entry))
            } else {
                Json::Null
            },
            control,
            rolled,
            needed,
            remarks,
        }
    }

    fn can_vary(&self, place: Place, control: &Widget) -> bool {
        let (graph, evaluator) = (self.build.graph, &self.build.evaluator);
        // Only an item that the vehicle writes out can be changed.
        let home = evaluator.store[place.item].home;
        let is_written = home.is_none_or(|(list, _)| evaluator.given_at(list).is_some());
        let input = &graph[place.def];
        let is_named = |def: DefId| matches!(graph[def].ty, Type::Row(_) | Type::Choice(_));
        is_written
            && !matches!(input.domain, Domain::Link { .. })
            && match (control, input.ty.element()) {
                (Widget::Choice { choices }, _) => !choices.is_empty(),
                (Widget::Number { .. } | Widget::YesNo, _) => !input.ty.is_list(),
                (Widget::Items { .. }, &Type::Item(part)) => {
                    input.ty.is_list() && graph.inputs(part).any(is_named)
                }
                _ => false,
            }
    }

    fn group(&self, def: DefId) -> Option<String> {
        let (graph, input) = (self.build.graph, &self.build.graph[def]);
        if let Some(rule) = input.declared_by {
            return Some(format!("House rule: {}", graph.house_rules[rule].name));
        }
        let file = stem(self.sources.path(input.span.file)?);
        let words = file
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .replace('-', " ");
        (input.owner == PartId::VEHICLE).then(|| label(&words))
    }

    fn control(&mut self, place: Place, path: &[PathKey], entries: &[Entry]) -> Widget {
        let graph = self.build.graph;
        let input = &graph[place.def];
        let limits = self.build.evaluator.domain(place);
        let value = self.build.evaluator.value(place);
        let rows = |section| {
            graph
                .choosable(section)
                .map(|row| graph.row_name(row).to_owned())
                .collect()
        };
        let evaluator = &self.build.evaluator;
        let choices = match (&input.domain, &limits[..], input.ty.element()) {
            (Domain::Link { .. }, [_, names @ Value::List { .. }], _) => evaluator
                .store
                .elements(names)
                .iter()
                .map(|&name| evaluator.name(name).to_owned())
                .collect(),
            (Domain::Link { .. }, ..) => return Widget::Text,
            (Domain::Section(_), &[Value::Section(section)], _) => rows(section),
            (.., Type::Row(table)) => rows(graph[*table].root),
            (.., Type::Choice(choices)) => graph.choice_names(choices).map(str::to_owned).collect(),
            (.., Type::Number(measure)) => return number(value, measure, &input.domain, &limits),
            (.., Type::YesNo) => return Widget::YesNo,
            (.., Type::Item(part)) => {
                return self.items(place, part_label(&graph[*part].name), path, entries);
            }
            (.., Type::Design(ruleset)) => {
                let of = ruleset.as_ref().map(|ruleset| ruleset.name.to_string());
                return Widget::Design { of };
            }
            _ => return Widget::Text,
        };
        Widget::Choice { choices }
    }

    fn items(&mut self, place: Place, part: String, path: &[PathKey], entries: &[Entry]) -> Widget {
        let value = self.build.evaluator.value(place);
        let held: Vec<ItemId> = self.build.evaluator.store.held_by(place, &value).collect();
        let shown = held.len().min(self.room);
        self.room -= shown;
        let item = |&item: &ItemId| {
            let position = self.build.evaluator.store[item]
                .home
                .and_then(|(_, position)| position)
                .map(|at| at as usize);
            let path: Vec<PathKey> = path
                .iter()
                .cloned()
                .chain(position.map(PathKey::Position))
                .collect();
            let record = match entries.get(position.unwrap_or(0)).map(|entry| &entry.data) {
                Some(Data::Record(record)) => &record[..],
                _ => &[],
            };
            FormItem {
                id: self.build.evaluator.item_path(item),
                title: self.build.evaluator.item_name(item),
                fields: self.fields(item, &path, record),
                remarks: self.messages.on_item(item),
                path,
            }
        };
        Widget::Items {
            part,
            items: held[..shown].iter().map(item).collect(),
            more: held.len() - shown,
        }
    }
}
