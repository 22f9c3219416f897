//! A built vehicle's values, as plain data.

use super::built::BuiltVehicle;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::Problem;
use crate::language::graph::{ItemId, PartId, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::project::About;
use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

impl Build<'_> {
    pub fn json(&mut self, about: &About, sources: &Sources) -> Json {
        let graph = self.graph;
        let units = |part: PartId| -> Map<String, Json> {
            let unit = |ty: &Type| {
                ty.element()
                    .measure()
                    .filter(|measure| !measure.unit.is_plain())
                    .map(|measure| measure.unit.name().into())
            };
            graph[part]
                .values
                .iter()
                .filter_map(|(name, &def)| Some((name.to_string(), unit(&graph[def].ty)?)))
                .collect()
        };
        let part_units: Map<String, Json> = (1..graph.parts.len() as u32)
            .map(PartId)
            .map(|part| (graph[part].name.to_string(), units(part).into()))
            .collect();
        let values = if self.is_readable {
            self.item_json(ItemId::VEHICLE, digits::json)
        } else {
            Map::new()
        };
        let mut own_units = units(PartId::VEHICLE);
        own_units.retain(|name, _| values.contains_key(name));
        let mut json = json!({
            "title": self.title,
            "ruleset": about.name,
            "ruleset_from": about.origin,
            "house_rules": graph.house_rules.iter().map(|rule| &rule.name).collect::<Vec<_>>(),
            "legal": self.is_legal,
            "summary": self.summary(),
            "values": values,
            "units": own_units,
            "part_units": part_units,
            "findings": if self.is_readable { &self.findings[..] } else { &[] },
            "errors": Problem::errors(&self.problems, sources),
            "warnings": Problem::warnings(&self.problems, sources),
        });
        if let Some(seed) = self.seed {
            json["seed"] = seed.into();
        }
        json
    }

    /// Gives the values of an item that apply and can be worked out.
    fn known_values(&mut self, item: ItemId) -> Vec<(Place, Value)> {
        let mut values = self.values(item);
        values.retain(|(_, value)| !value.is_failure());
        values
    }

    fn item_json(&mut self, item: ItemId, number: fn(f64) -> Json) -> Map<String, Json> {
        let (graph, values) = (self.graph, self.known_values(item).into_iter());
        let name = |place: Place| graph[place.def].name.to_string();
        values
            .map(|(place, value)| (name(place), self.written(place, value, number)))
            .collect()
    }

    pub fn value_json(&mut self, place: Place, value: Value) -> Json {
        self.written(place, value, digits::json)
    }

    /// An item is written out where it is held, and by name wherever else it is referred to.
    fn written(&mut self, place: Place, value: Value, number: fn(f64) -> Json) -> Json {
        match value {
            Value::Number(x) => number(x),
            Value::YesNo(truth) => truth.into(),
            Value::List { .. } => self
                .evaluator
                .store
                .elements(&value)
                .to_vec()
                .into_iter()
                .map(|element| self.written(place, element, number))
                .collect(),
            Value::Item(item)
                if self.evaluator.store[item]
                    .home
                    .is_some_and(|(home, _)| home == place)
                    && !self.evaluator.is_spent() =>
            {
                self.item_json(item, number).into()
            }
            Value::Absent | Value::Failed(_) => Json::Null,
            _ => self.evaluator.show(value, &Type::Text).into(),
        }
    }
}

/// Gives the shape of [`Build::json`] to a vehicle that never got as far as being built.
pub fn failed_json(title: Option<&str>, errors: &[Problem]) -> Json {
    json!({
        "title": title, "ruleset": null, "ruleset_from": null, "house_rules": [], "legal": false, "summary": null,
        "values": {}, "units": {}, "part_units": {}, "findings": [], "errors": errors, "warnings": [],
    })
}

impl BuiltVehicle<'_> {
    pub fn json(&mut self) -> Json {
        self.build.json(self.about, self.sources)
    }

    /// Gives the values as [`Build::json`] does, but with no number rounded.
    pub fn exact_values(&mut self) -> Json {
        self.build.item_json(ItemId::VEHICLE, Json::from).into()
    }

    /// Gives every value that applies, by its path: as a sheet shows it, and as a number if it is
    /// one.
    pub fn values(&mut self) -> IndexMap<String, (String, Option<f64>)> {
        let (build, mut values) = (&mut self.build, IndexMap::new());
        for item in build.items.clone() {
            for (place, value) in build.known_values(item) {
                let number = value.as_number().map(digits::clean);
                let shown = build.evaluator.show(value, &build.graph[place.def].ty);
                values.insert(build.evaluator.path(place), (shown, number));
            }
        }
        values
    }
}
