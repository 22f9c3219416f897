//! The values that a varied input takes: those that a flag gives, or all that the rules allow.

use super::axis::Axis;
use super::lower::Lowerer;
use super::range::{self, Steps, Substring};
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Given, Vehicle, bind_value};
use crate::language::diagnostic::{Diagnostic, Outcome, error, unless};
use crate::language::graph::{
    DefId, Domain, Graph, Measure, NodeId, RowId, SectionId, TextId, Type, Value,
};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::digits;
use crate::language::source::words::{fold, listed, quoted};
use indexmap::IndexMap;
use itertools::Itertools;

#[derive(Debug)]
pub enum Values {
    /// Each value as a file writes it and as the evaluator takes it.
    Listed(Vec<(Data, Given)>),
    Steps(Steps),
}

impl Values {
    pub fn count(&self) -> u64 {
        match self {
            Values::Listed(all) => all.len() as u64,
            Values::Steps(steps) => steps.count,
        }
    }

    pub fn given(&self, position: u64) -> Given {
        match self {
            Values::Listed(all) => all[position as usize].1.clone(),
            Values::Steps(steps) => Given::Value(Value::Number(steps.at(position))),
        }
    }

    /// Whether one of them is `--`.
    pub fn can_be_left_out(&self) -> bool {
        matches!(self, Values::Listed(all) if all.iter().any(|(_, it)| matches!(it, Given::LeftOut)))
    }
}

/// Writes a number as a file gives it to an input of this type.
pub fn number_data(x: f64, ty: &Type) -> Data {
    match ty {
        Type::Number(measure) if measure.percent => {
            Data::Text(format!("{}%", digits::clean(x * 100.0)))
        }
        _ => Data::Number(x),
    }
}

/// Lists every yes/no, choice or row of an input or its elements. `sections` narrow its rows.
pub fn choices(graph: &Graph, def: DefId, mut sections: Vec<SectionId>) -> Vec<(Data, Given)> {
    let named = |name: &str, value| (Data::Text(name.to_owned()), Given::Value(value));
    let text = |&name: &TextId| named(graph.texts.get(name), Value::Text(name));
    match (graph[def].ty.element(), &graph[def].domain) {
        (Type::YesNo, _) => [false, true]
            .map(|truth| (Data::YesNo(truth), Given::Value(Value::YesNo(truth))))
            .into(),
        (Type::Choice(choices), _) => choices.0.values().map(text).collect(),
        (&Type::Row(table), Domain::Section(_)) => {
            if sections.is_empty() {
                sections.push(graph[table].root);
            }
            let rows = sections.into_iter().flat_map(|it| graph.choosable(it));
            let names = rows.map(|row| graph[row].name);
            let by_key: IndexMap<_, _> = names.map(|it| (graph.texts.key(it), it)).collect();
            by_key.values().map(text).collect()
        }
        (&Type::Row(table), Domain::Any) => {
            let root = graph[table].root;
            // A name that two sections share can't be written in a vehicle's file.
            let is_clear =
                |&row: &RowId| graph.rows_named(root, graph.texts.key(graph[row].name)) == [row];
            let rows = graph.choosable(root).filter(is_clear);
            rows.map(|row| named(graph.row_name(row), Value::Row(row)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Writes each element of a value as a file would, for an input of the type `wanted`.
pub fn written_elements(
    evaluator: &mut Evaluator,
    value: Value,
    ty: &Type,
    wanted: &Type,
) -> Vec<Data> {
    let elements = evaluator.store.elements(&value).to_vec();
    let written = |element| match (element, ty.element(), wanted) {
        (Value::Number(x), Type::Number(own), Type::Number(other))
            if own.unit.factor_to(&other.unit) == Some(1.0) =>
        {
            number_data(x, wanted)
        }
        (Value::Number(x), Type::Number(own), _) => Data::Text(own.spell(x)),
        (Value::YesNo(truth), ..) => Data::YesNo(truth),
        (_, ty, _) => Data::Text(evaluator.show(element, ty)),
    };
    elements.into_iter().map(written).collect()
}

impl Axis {
    fn flag_name(&self) -> &'static str {
        if self.target.is_some() {
            "--vary"
        } else {
            "--add"
        }
    }

    /// Reads `A..B`, `A..B:STEP` or `A, B, C`. `declared` is asked only for a range of names.
    pub fn written_values(
        &self,
        graph: &Graph,
        vehicle: &Vehicle,
        written: Substring,
        mut declared: impl FnMut() -> Outcome<Values>,
    ) -> Outcome<Values> {
        if let (Type::Number(measure), Some(range)) = (&self.ty, written.split_once("..")) {
            return Ok(Values::Steps(range::read(graph, measure, range)?));
        }
        let is_one_name =
            |piece: Substring| self.ty.is_name() && graph.texts.key_of(piece.text).is_some();
        let pieces = if is_one_name(written) {
            vec![written]
        } else {
            written.list(self.ty.measure().is_some())?
        };
        let mut entries = Vec::new();
        for piece in pieces {
            let is_name = is_one_name(piece) || matches!(self.ty, Type::Text | Type::Design(_));
            match piece.split_unquoted("..").filter(|_| !is_name) {
                Some(ends) => {
                    entries.extend(self.names_between(graph, ends.into(), &mut declared)?)
                }
                None if is_one_name(piece) => {
                    entries.push(Entry::new(piece.span, Data::Text(piece.text.to_owned())))
                }
                None => entries.push(Entry::new(
                    piece.span,
                    Data::Text(piece.unquoted().text.to_owned()),
                )),
            }
        }
        self.bound(graph, vehicle, entries)
    }

    fn names_between(
        &self,
        graph: &Graph,
        ends: [Substring; 2],
        declared: impl FnOnce() -> Outcome<Values>,
    ) -> Outcome<Vec<Entry>> {
        let (path, span) = (&self.path, ends[0].span.to(ends[1].span));
        if !self.ty.is_name() {
            let ty = graph.describe(&self.ty);
            let problem = error!(
                BadRange,
                "only numbers, rows and choices have a range, and `{path}` takes {ty}"
            );
            let help =
                "Give its name alone to try every choice, or list some with commas between them.";
            return Err(problem.at(span).help(help).into());
        }
        let all = match declared()? {
            Values::Listed(all) => all,
            Values::Steps(_) => Vec::new(),
        };
        let names = all.iter().filter_map(|(data, _)| match data {
            Data::Text(name) => Some(name.as_str()),
            _ => None,
        });
        let [first, last] = ends.map(Substring::unquoted).map(|end| {
            names
                .clone()
                .position(|name| fold(name) == fold(end.text))
                .ok_or_else(|| {
                    let problem = error!(
                        BadRange,
                        "{} is not one of the values of `{path}`",
                        quoted(end.text)
                    );
                    let help = format!(
                        "A range runs between two of {}.",
                        listed(names.clone(), "and")
                    );
                    problem
                        .at(end.span)
                        .help(help)
                        .suggest(end.text, names.clone())
                })
        });
        let (first, last) = (first?, last?);
        if last < first {
            let [first, last] = ends.map(|end| quoted(end.unquoted().text));
            let problem = error!(
                BadRange,
                "this range runs backward: {last} comes before {first}"
            );
            return Err(problem.at(span).help("Write the earlier one first.").into());
        }
        Ok(all[first..=last]
            .iter()
            .map(|(data, _)| Entry::new(span, data.clone()))
            .collect())
    }

    /// Takes the values from a formula, which is worked out for the vehicle as it is written.
    pub fn formula_values(
        &self,
        evaluator: &mut Evaluator,
        vehicle: &Vehicle,
        formula: DefId,
    ) -> Outcome<Values> {
        let (graph, value) = (evaluator.graph, evaluator.value(Place::of_vehicle(formula)));
        if let Some(problem) = evaluator.problem(value) {
            return Err(problem.into());
        }
        let span = graph[formula]
            .formula
            .map_or(self.span, |node| graph.span(node));
        let all = written_elements(evaluator, value, &graph[formula].ty, &self.ty);
        if all.is_empty() {
            let problem = error!(
                BadRange,
                "this formula gives `{}` no values to try", self.path
            );
            return Err(problem.at(span).help("Loosen its condition.").into());
        }
        let entries = all.into_iter().map(|data| Entry::new(span, data));
        // They all stand at one place, so the first mistake speaks for the rest.
        self.bound(graph, vehicle, entries.collect())
            .map_err(|problems| problems[..1].to_vec())
    }

    /// A value that is listed twice is tried once.
    fn bound(&self, graph: &Graph, vehicle: &Vehicle, entries: Vec<Entry>) -> Outcome<Values> {
        let (mut problems, mut values, def) = (Vec::new(), IndexMap::new(), self.place.def);
        for entry in entries {
            let mut bind = |entry| bind_value(graph, def, entry, Some(vehicle), &mut problems);
            let given = if self.ty.is_list() == graph[def].ty.is_list() {
                bind(&entry)
            } else {
                match bind(&Entry::new(entry.span, Data::List(vec![entry.clone()]))) {
                    Given::List(mut only) => only.swap_remove(0),
                    mistaken => mistaken,
                }
            };
            let key = match &given {
                Given::Text(name) => fold(name),
                _ => format!("{given:?}"),
            };
            values.entry(key).or_insert((entry.data, given));
        }
        unless(problems, Values::Listed(values.into_values().collect()))
    }

    /// Every value that the rules allow at this place, under any values of the other axes.
    pub fn declared_values(&self, place: Place, lowerer: &mut Lowerer) -> Outcome<Values> {
        let graph = lowerer.evaluator.graph;
        let sections = match (&self.ty, &graph[place.def].domain) {
            (Type::Number(measure), Domain::Bounds(bounds)) => {
                return Ok(Values::Steps(
                    self.bounded(place, measure, bounds, lowerer)?,
                ));
            }
            (Type::Number(_), _) => return Err(self.unbounded().into()),
            (Type::List(_), _) => return Err(self.unlisted(graph).into()),
            (_, &Domain::Section(section)) => lowerer.possibilities(place, section),
            _ => None,
        };
        let sections = sections.into_iter().flatten().filter_map(Value::as_section);
        let values = choices(graph, place.def, sections.collect_vec());
        if values.is_empty() {
            return Err(self.unlisted(graph).into());
        }
        Ok(Values::Listed(values))
    }

    fn bounded(
        &self,
        place: Place,
        measure: &Measure,
        bounds: &[(Comparison, NodeId)],
        lowerer: &mut Lowerer,
    ) -> Result<Steps, Diagnostic> {
        let mut widest = |open: Comparison, closed: Comparison, wider: fn(f64, f64) -> f64| {
            let &(comparison, node) = bounds.iter().find(|it| [open, closed].contains(&it.0))?;
            let edges = lowerer.possibilities(place, node)?.into_iter();
            let edge = edges.filter_map(|edge| edge.as_number()).reduce(wider)?;
            Some((comparison, edge))
        };
        let low = widest(Comparison::Greater, Comparison::AtLeast, f64::min);
        let high = widest(Comparison::Less, Comparison::AtMost, f64::max);
        low.zip(high)
            .and_then(|(low, high)| Steps::within(measure, low, high))
            .ok_or_else(|| self.unbounded())
    }

    fn unbounded(&self) -> Diagnostic {
        let (path, flag) = (&self.path, self.flag_name());
        let help = format!(
            "Give one, as in {flag} {path}=0..10, or with a step, as in {flag} {path}=100..500:50."
        );
        error!(
            BadRange,
            "the rules give `{path}` no fixed range to go through"
        )
        .at(self.span)
        .help(help)
    }

    fn unlisted(&self, graph: &Graph) -> Diagnostic {
        let (path, ty, flag) = (&self.path, &self.ty, self.flag_name());
        let domain = &graph[self.place.def].domain;
        let help = match ty.element() {
            &Type::Item(part) if !matches!(domain, Domain::Link { .. }) => {
                let input = graph.inputs(part).last();
                let input = input.map_or("count", |def| &graph[def].name);
                let index = if ty.is_list() { "[1]" } else { "" };
                &format!("Vary an input of an item, as in --vary \"{path}{index}.{input}\".")
            }
            _ if ty.is_list() => {
                "A whole list can't be varied. Add to it with --add, or search once for each, giving it with --set."
            }
            _ => &format!("List the values to try, as in {flag} \"{path}=A, B, C\"."),
        };
        let ty = graph.describe(ty);
        error!(
            BadRange,
            "`{path}` takes {ty}, so it has no values to go through"
        )
        .at(self.span)
        .help(help)
    }
}
