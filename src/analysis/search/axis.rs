//! An input that a search varies, and the values that it takes.

use super::lower::Lowerer;
use super::range::{self, Steps};
use crate::engine::build::Build;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Given, Vehicle, bind_value};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::{
    Domain, Graph, Measure, NodeId, PartId, Role, RowId, SectionId, Type, Value,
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
        let (graph, whole) = (
            build.graph,
            range::Substring {
                text: &written.text,
                span: written.span,
            },
        );
        let (name, values) = whole
            .split_once("=")
            .map_or((whole, None), |(name, values)| (name, Some(values)));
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
                "Vary the inputs that it is made of. To keep it within limits, use --where \"{path} <= …\"."
            );
            return Err(problem
                .at(name.span)
                .label(graph[place.def].span, "its formula")
                .help(help)
                .into());
        }
        let target = syntax::formula(&path, name.span).map_err(|_| unknown_input(graph, name))?;
        // An item made by a formula or by dice has no place in the file for the winner's value.
        vehicle
            .clone()
            .put_at(
                &target,
                Entry {
                    span: name.span,
                    data: Data::YesNo(true),
                },
            )
            .map_err(|_| {
                error!(
                    UnknownInput,
                    "`{path}` belongs to an item that the vehicle does not write out"
                )
                .at(name.span)
                .help("Write the item in the vehicle's file first.")
            })?;
        let mut axis = Axis {
            place,
            path,
            target,
            span: written.span,
            values: Values::Listed(Vec::new()),
        };
        if let Some(values) = values {
            axis.values = axis.written_values(graph, values)?;
        }
        Ok(axis)
    }

    fn written_values(&self, graph: &Graph, written: range::Substring) -> Outcome<Values> {
        let ty = &graph[self.place.def].ty;
        if let (Type::Number(measure), Some(range)) = (ty, written.split_once("..")) {
            return Ok(Values::Steps(range::read(graph, measure, range)?));
        }
        let entry = |piece: range::Substring| Entry {
            span: piece.span,
            data: Data::Text(piece.text.trim_matches('"').to_owned()),
        };
        let is_one_name = ty.is_name() && graph.texts.key_of(written.text).is_some();
        let pieces = if is_one_name {
            vec![written]
        } else {
            written.list(ty.measure().is_some())?
        };
        if !is_one_name && written.text.contains("..") && !matches!(ty, Type::Text) {
            let problem = error!(
                BadRange,
                "only a number has a range, and `{}` takes {}",
                self.path,
                graph.describe(ty)
            );
            return Err(problem
                .at(written.span)
                .help("Give its name alone to try every choice, or list some with commas between them.")
                .into());
        }
        self.listed(graph, pieces.into_iter().map(entry))
    }

    /// A value that is listed twice is tried once.
    fn listed(&self, graph: &Graph, entries: impl Iterator<Item = Entry>) -> Outcome<Values> {
        let (mut problems, mut values) = (Vec::new(), IndexMap::new());
        for entry in entries {
            let given = bind_value(graph, self.place.def, &entry, &mut problems);
            let key = if let Given::Text(name) = &given {
                fold(name)
            } else {
                format!("{given:?}")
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
        let rows = |sections: &[SectionId]| {
            sections
                .iter()
                .flat_map(|&section| graph.choosable(section))
                .collect::<Vec<RowId>>()
        };
        let values: Vec<(Data, Given)> = match (&definition.ty, &definition.domain) {
            (Type::Number(measure), Domain::Bounds(bounds)) => {
                return Ok(Values::Steps(self.bounded(measure, bounds, lowerer)?));
            }
            (Type::Number(_), _) => return Err(self.unbounded().into()),
            (Type::YesNo, _) => [false, true]
                .map(|truth| (Data::YesNo(truth), Given::Value(Value::YesNo(truth))))
                .into(),
            (Type::Choice(choices), _) => choices
                .0
                .values()
                .map(|&name| named(graph.texts.get(name), Value::Text(name)))
                .collect(),
            (&Type::Row(table), &Domain::Section(section)) => {
                let section_of = |value| {
                    if let Value::Section(section) = value {
                        Some(section)
                    } else {
                        None
                    }
                };
                let sections = lowerer
                    .possibilities(self.place, section)
                    .map(|all| all.into_iter().filter_map(section_of).collect());
                let rows = rows(
                    &sections
                        .filter(|all: &Vec<_>| !all.is_empty())
                        .unwrap_or_else(|| vec![graph[table].root]),
                );
                let by_name: IndexMap<_, _> = rows
                    .into_iter()
                    .map(|row| (graph.texts.key(graph[row].name), row))
                    .collect();
                by_name
                    .into_values()
                    .map(|row| named(graph.row_name(row), Value::Text(graph[row].name)))
                    .collect()
            }
            (&Type::Row(table), Domain::Any) => {
                // A name that two sections share can't be written in a vehicle's file.
                let is_clear = |&row: &RowId| {
                    graph.rows_named(graph[table].root, graph.texts.key(graph[row].name)) == [row]
                };
                rows(&[graph[table].root])
                    .into_iter()
                    .filter(is_clear)
                    .map(|row| named(graph.row_name(row), Value::Row(row)))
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
            let &(comparison, node) = bounds
                .iter()
                .find(|(comparison, _)| [open, closed].contains(comparison))?;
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
        error!(
            BadRange,
            "the rules give `{}` no fixed range to go through", self.path
        )
        .at(self.span)
        .help(format!(
            "Give one, as in --vary {0}=0..10, or with a step, as in --vary {0}=100..500:50.",
            self.path
        ))
    }

    fn unlisted(&self, graph: &Graph) -> Diagnostic {
        let ty = &graph[self.place.def].ty;
        let help = match (ty, ty.element()) {
            (_, &Type::Item(part))
                if !matches!(graph[self.place.def].domain, Domain::Link { .. }) =>
            {
                let input = graph
                    .inputs(part)
                    .last()
                    .map_or("count", |def| &graph[def].name);
                format!(
                    "Vary an input of an item, as in --vary \"{}{}.{input}\".",
                    self.path,
                    if ty.is_list() { "[1]" } else { "" }
                )
            }
            (Type::List(_), _) => {
                "A whole list can't be varied. Search once for each, giving it with --set."
                    .to_owned()
            }
            _ => format!(
                "List the values to try, as in --vary \"{}=A, B, C\".",
                self.path
            ),
        };
        error!(
            BadRange,
            "`{}` takes {}, so it has no values to go through",
            self.path,
            graph.describe(ty)
        )
        .at(self.span)
        .help(help)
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
    pub fn set(
        &self,
        position: u64,
        vehicle: &mut Vehicle,
        graph: &Graph,
    ) -> Result<(), Diagnostic> {
        let data = match &self.values {
            Values::Listed(all) => all[position as usize].0.clone(),
            Values::Steps(steps)
                if graph[self.place.def]
                    .ty
                    .measure()
                    .is_some_and(|measure| measure.percent) =>
            {
                Data::Text(format!("{}%", digits::clean(steps.at(position) * 100.0)))
            }
            Values::Steps(steps) => Data::Number(steps.at(position)),
        };
        vehicle.put_at(
            &self.target,
            Entry {
                span: self.span,
                data,
            },
        )
    }
}

fn unknown_input(graph: &Graph, name: range::Substring) -> Diagnostic {
    let last = name.text.rsplit('.').next().unwrap_or_default();
    let parts = (0..graph.parts.len() as u32)
        .map(PartId)
        .filter(|part| (part.index() == 0) == (last == name.text));
    let inputs = parts
        .flat_map(|part| graph.inputs(part))
        .map(|def| &*graph[def].name);
    error!(
        UnknownInput,
        "there is no input called `{}` to vary", name.text
    )
    .at(name.span)
    .help(format!(
        "The inputs are {}. Name an item's as in `cargo[2].count`.",
        listed(inputs.clone(), "and")
    ))
    .suggest(last, inputs)
}
