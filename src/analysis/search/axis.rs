//! An input that a search varies, and the values that it takes.

use super::lower::Lowerer;
use super::range::{self, Steps, Substring};
use crate::engine::build::Build;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Given, Vehicle, bind_value};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::{
    Domain, Graph, Measure, NodeId, PartId, Role, RowId, TextId, Type, Value,
};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::source::words::{fold, listed};
use crate::language::syntax;
use crate::language::syntax::tree::{Expr, Name};
use indexmap::IndexMap;

#[derive(Debug)]
pub struct Axis {
    pub place: Place,
    /// The path by which a formula would reach it, such as `cargo[2].count`.
    pub path: String,
    target: Expr,
    pub span: Span,
    pub values: Values,
}

#[derive(Debug)]
pub enum Values {
    /// Each value as a file writes it and as the evaluator takes it. Declared ones are added later.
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
}

impl Axis {
    /// Reads `NAME`, `NAME=A..B`, `NAME=A..B:STEP` or `NAME=A, B, C`.
    pub fn read(written: &Name, vehicle: &Vehicle, build: &mut Build) -> Outcome<Axis> {
        let graph = build.graph;
        let (name, values) = Substring::new(&written.text, written.span).split_off("=");
        let found = syntax::formula(name.text, name.span)
            .ok()
            .and_then(|path| build.find(&path));
        let place = found.ok_or_else(|| unknown_input(graph, name))??;
        let path = build.evaluator.path(place);
        if graph[place.def].role != Role::Input {
            let problem = error!(
                UnknownInput,
                "`{path}` is worked out by the rules, so it can't be varied"
            );
            let help = format!(
                "Vary the inputs that it is made of. \
                 To keep it within limits, use --where \"{path} <= …\"."
            );
            let problem = problem
                .at(name.span)
                .label(graph[place.def].span, "its formula");
            return Err(problem.help(help).into());
        }
        let target = syntax::formula(&path, name.span).map_err(|_| unknown_input(graph, name))?;
        // An item made by a formula or by dice has no place in the file for the winner's value.
        let trial = Entry::new(name.span, Data::YesNo(true));
        if vehicle.clone().put_at(&target, trial).is_err() {
            let problem = error!(
                UnknownInput,
                "`{path}` belongs to an item that the vehicle does not write out"
            );
            let help = "Write the item in the vehicle's file first.";
            return Err(problem.at(name.span).help(help).into());
        }
        let mut axis = Axis {
            place,
            path,
            target,
            span: written.span,
            values: Values::Listed(Vec::new()),
        };
        if let Some(values) = values {
            axis.values = axis.written_values(graph, vehicle, values)?;
        }
        Ok(axis)
    }

    fn written_values(
        &self,
        graph: &Graph,
        vehicle: &Vehicle,
        written: Substring,
    ) -> Outcome<Values> {
        let ty = &graph[self.place.def].ty;
        if let (Type::Number(measure), Some(range)) = (ty, written.split_once("..")) {
            return Ok(Values::Steps(range::read(graph, measure, range)?));
        }
        let is_one_name = ty.is_name() && graph.texts.key_of(written.text).is_some();
        let pieces = if is_one_name {
            vec![written]
        } else {
            written.list(ty.measure().is_some())?
        };
        if !is_one_name
            && written.text.contains("..")
            && !matches!(ty, Type::Text | Type::Design(_))
        {
            let (path, ty) = (&self.path, graph.describe(ty));
            let problem = error!(
                BadRange,
                "only a number has a range, and `{path}` takes {ty}"
            );
            let help =
                "Give its name alone to try every choice, or list some with commas between them.";
            return Err(problem.at(written.span).help(help).into());
        }
        // A value that is listed twice is tried once.
        let (mut problems, mut values) = (Vec::new(), IndexMap::new());
        for Substring { text, span } in pieces {
            let entry = Entry::new(span, Data::Text(text.trim_matches('"').to_owned()));
            let given = bind_value(graph, self.place.def, &entry, Some(vehicle), &mut problems);
            let key = match &given {
                Given::Text(name) => fold(name),
                _ => format!("{given:?}"),
            };
            values.entry(key).or_insert((entry.data, given));
        }
        if problems.is_empty() {
            Ok(Values::Listed(values.into_values().collect()))
        } else {
            Err(problems)
        }
    }

    /// Every value that the rules allow, under any values of the other axes.
    pub fn declared_values(&self, graph: &Graph, lowerer: &mut Lowerer) -> Outcome<Values> {
        let definition = &graph[self.place.def];
        let named = |name: &str, value| (Data::Text(name.to_owned()), Given::Value(value));
        let text = |&name: &TextId| named(graph.texts.get(name), Value::Text(name));
        let values: Vec<(Data, Given)> = match (&definition.ty, &definition.domain) {
            (Type::Number(measure), Domain::Bounds(bounds)) => {
                return Ok(Values::Steps(self.bounded(measure, bounds, lowerer)?));
            }
            (Type::Number(_), _) => return Err(self.unbounded().into()),
            (Type::YesNo, _) => [false, true]
                .map(|truth| (Data::YesNo(truth), Given::Value(Value::YesNo(truth))))
                .into(),
            (Type::Choice(choices), _) => choices.0.values().map(text).collect(),
            (&Type::Row(table), &Domain::Section(section)) => {
                let values = lowerer.possibilities(self.place, section);
                let mut sections = Vec::new();
                for value in values.into_iter().flatten() {
                    if let Value::Section(section) = value {
                        sections.push(section);
                    }
                }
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
                let is_clear = |&row: &RowId| {
                    graph.rows_named(root, graph.texts.key(graph[row].name)) == [row]
                };
                let rows = graph.choosable(root).filter(is_clear);
                rows.map(|row| named(graph.row_name(row), Value::Row(row)))
                    .collect()
            }
            _ => Vec::new(),
        };
        if values.is_empty() {
            return Err(self.unlisted(graph).into());
        }
        Ok(Values::Listed(values))
    }

    fn bounded(
        &self,
        measure: &Measure,
        bounds: &[(Comparison, NodeId)],
        lowerer: &mut Lowerer,
    ) -> Result<Steps, Diagnostic> {
        let mut widest = |open: Comparison, closed: Comparison, wider: fn(f64, f64) -> f64| {
            let &(comparison, node) = bounds.iter().find(|it| [open, closed].contains(&it.0))?;
            let edges = lowerer.possibilities(self.place, node)?.into_iter();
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
        let path = &self.path;
        let help = format!(
            "Give one, as in --vary {path}=0..10, or with a step, as in --vary {path}=100..500:50."
        );
        error!(
            BadRange,
            "the rules give `{path}` no fixed range to go through"
        )
        .at(self.span)
        .help(help)
    }

    fn unlisted(&self, graph: &Graph) -> Diagnostic {
        let (path, input) = (&self.path, &graph[self.place.def]);
        let (ty, domain) = (&input.ty, &input.domain);
        let help = match ty.element() {
            &Type::Item(part) if !matches!(domain, Domain::Link { .. }) => {
                let input = graph.inputs(part).last();
                let input = input.map_or("count", |def| &graph[def].name);
                let index = if ty.is_list() { "[1]" } else { "" };
                &format!("Vary an input of an item, as in --vary \"{path}{index}.{input}\".")
            }
            _ if ty.is_list() => {
                "A whole list can't be varied. Search once for each, giving it with --set."
            }
            _ => &format!("List the values to try, as in --vary \"{path}=A, B, C\"."),
        };
        let ty = graph.describe(ty);
        error!(
            BadRange,
            "`{path}` takes {ty}, so it has no values to go through"
        )
        .at(self.span)
        .help(help)
    }

    /// Whether one of its values is `--`, which [`Axis::value`] gives as [`Value::Absent`].
    pub fn can_be_left_out(&self) -> bool {
        matches!(&self.values, Values::Listed(all) if all.iter().any(|(_, it)| matches!(it, Given::LeftOut)))
    }

    #[inline]
    pub fn value(&self, position: u64, evaluator: &mut Evaluator) -> Value {
        match &self.values {
            Values::Steps(steps) => Value::Number(steps.at(position)),
            Values::Listed(all) => match &all[position as usize].1 {
                Given::Value(value) => *value,
                given => evaluator.take(self.place, given),
            },
        }
    }

    /// Writes one of the values into a vehicle.
    pub fn set(&self, at: u64, vehicle: &mut Vehicle, graph: &Graph) -> Result<(), Diagnostic> {
        let data = match (&self.values, &graph[self.place.def].ty) {
            (Values::Listed(all), _) => all[at as usize].0.clone(),
            (Values::Steps(steps), Type::Number(measure)) if measure.percent => {
                Data::Text(format!("{}%", digits::clean(steps.at(at) * 100.0)))
            }
            (Values::Steps(steps), _) => Data::Number(steps.at(at)),
        };
        vehicle.put_at(&self.target, Entry::new(self.span, data))
    }
}

fn unknown_input(graph: &Graph, name: Substring) -> Diagnostic {
    let last = name.text.rsplit('.').next().unwrap_or_default();
    let parts = (0..graph.parts.len() as u32).map(PartId);
    let inputs = parts
        .filter(|&part| (part == PartId::VEHICLE) == (last == name.text))
        .flat_map(|part| graph.inputs(part))
        .map(|def| &*graph[def].name);
    let (text, names) = (name.text, listed(inputs.clone(), "and"));
    let help = format!("The inputs are {names}. Name an item's as in `cargo[2].count`.");
    let problem = error!(UnknownInput, "there is no input called `{text}` to vary");
    problem.at(name.span).help(help).suggest(last, inputs)
}
