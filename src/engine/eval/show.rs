//! Writes values and places for people.

use super::{Evaluator, Place};
use crate::language::graph::{ItemId, Measure, NodeId, Type, Value};
use crate::language::source::words::listed;
use itertools::Itertools;

impl Evaluator<'_> {
    /// Gives the path by which a formula would reach a place, such as `cargo[2].weight`.
    pub fn path(&self, place: Place) -> String {
        let name = &self.graph[place.def].name;
        if place.item == ItemId::VEHICLE {
            name.to_string()
        } else {
            format!("{}.{name}", self.item_path(place.item))
        }
    }

    pub fn item_path(&self, item: ItemId) -> String {
        match self.store[item].home {
            Some((home, Some(index))) => format!("{}[{}]", self.path(home), index + 1),
            Some((home, None)) => self.path(home),
            None if item == ItemId::VEHICLE => "vehicle".to_owned(),
            None => self.part(item).name.to_string(),
        }
    }

    pub(super) fn name_place(&self, item: ItemId) -> Option<Place> {
        let def = self.part(item).values.get("name")?;
        Some(Place::new(item, *def))
    }

    /// Finds what an item is called by: its `name`, or else its first input that names anything.
    pub(super) fn naming_place(&self, item: ItemId) -> Option<Place> {
        self.name_place(item).or_else(|| {
            let mut inputs = self.graph.inputs(self.store[item].part);
            let names = |ty: &Type| ty.is_name() || matches!(ty, Type::Design(_));
            let def = inputs.find(|&def| names(&self.graph[def].ty))?;
            Some(Place::new(item, def))
        })
    }

    pub fn item_name(&mut self, item: ItemId) -> Option<String> {
        if item == ItemId::VEHICLE {
            return None;
        }
        let place = self.naming_place(item)?;
        let name = self.value(place);
        Some(self.name(name).to_owned()).filter(|name| !name.is_empty())
    }

    /// A value as a sheet shows it. A long list is cut short.
    pub fn show(&mut self, value: Value, ty: &Type) -> String {
        const MOST: usize = 40;
        match value {
            Value::List { len: 0, .. } => "none".to_owned(),
            Value::List { len, .. } => {
                let first = self.store.elements(&value)[..MOST.min(len as usize)].to_vec();
                let shown = first.iter().map(|&x| self.show(x, ty.element())).join(", ");
                match len as usize - first.len() {
                    0 => shown,
                    more => format!("{shown}, and {more} more"),
                }
            }
            Value::Item(item) => self.item_name(item).unwrap_or_else(|| self.item_path(item)),
            _ => self.show_to(value, ty, 0),
        }
    }

    /// Finds the decimal places that tell apart the figures of a text, which are on the stack.
    pub(super) fn places_in_text(&self, pieces: &[NodeId], start: usize) -> usize {
        let figure = |(&piece, value): (&NodeId, &Value)| {
            value.as_number().zip(self.graph.type_of(piece).measure())
        };
        let figures = pieces.iter().zip(&self.stack[start..]).filter_map(figure);
        Measure::places_apart(&figures.collect_vec())
    }

    /// Works like [`Evaluator::show`], for a value that needs nothing more worked out.
    /// It rounds to no fewer than `places` decimals.
    pub(super) fn show_to(&self, value: Value, ty: &Type, places: usize) -> String {
        match value {
            Value::Number(x) => ty.measure().unwrap_or(&Measure::PLAIN).show_to(x, places),
            Value::YesNo(_) | Value::Text(_) | Value::Row(_) | Value::Design(_) => {
                self.name(value).to_owned()
            }
            Value::Dice(dice) => self.store.dice(self.graph, dice).to_string(),
            Value::Section(section) => self.graph[section].title.clone(),
            Value::Between { .. } => {
                let shares = self.shares(value);
                let names = shares.iter().map(|&(row, _)| self.graph.row_name(row));
                format!("between {}", listed(names, "and"))
            }
            Value::Item(item) => self.item_path(item),
            Value::List { .. } => "a list".to_owned(),
            Value::Absent => "does not apply".to_owned(),
            Value::Failed(_) => "?".to_owned(),
        }
    }
}
