//! A list that a search adds to, and the kinds of element that it may add.

use super::axis::{Axis, MOST_VARIED};
use super::multisets::Multisets;
use super::paths::{self, Purpose};
use super::range::Substring;
use super::values::{Values, written_elements};
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{BoundInput, Data, Entry, Given, Vehicle};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{DefId, Domain, Graph, ItemId, PartId, Role, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::source::words::listed;
use crate::language::syntax::tree::{Expr, Name};
use itertools::Itertools;
use serde_json::{Map, Value as Json};
use std::sync::OnceLock;

const ADDING: Purpose = Purpose {
    to_do: "add to",
    done: "added to",
};

#[derive(Debug)]
pub struct Addition {
    pub list: Place,
    pub path: String,
    target: Expr,
    /// This is `None` for a list of rows, or of anything else that is not an item.
    pub part: Option<PartId>,
    /// Each combination of their values is one kind. A list that holds no items has just one.
    pub inputs: Vec<Axis>,
    pub most: usize,
    multisets: OnceLock<Multisets>,
}

impl Addition {
    /// Gives an addition for each list that an `--add` names. They have no values yet.
    pub fn named(
        evaluator: &mut Evaluator,
        vehicle: &Vehicle,
        name: Substring,
        (flag, span): (usize, Span),
    ) -> Result<Vec<Addition>, Diagnostic> {
        let (items, rest) = paths::starts(evaluator, name, ADDING)?;
        let addition = |item| {
            let (graph, (list, input)) = (evaluator.graph, list_and_input(evaluator, item, rest)?);
            let path = evaluator.path(list);
            let axis = Axis {
                place: Place {
                    def: input.unwrap_or(list.def),
                    ..list
                },
                path: input.map_or(path.clone(), |def| format!("{path}.{}", graph[def].name)),
                target: None,
                ty: input
                    .map_or(graph[list.def].ty.element(), |def| &graph[def].ty)
                    .clone(),
                flag,
                span,
                values: Values::Listed(Vec::new()),
            };
            Ok(Addition {
                list,
                path,
                target: paths::target(evaluator, vehicle, list, name.span)?,
                part: input.map(|def| graph[def].owner),
                inputs: vec![axis],
                most: 1,
                multisets: OnceLock::new(),
            })
        };
        items
            .into_iter()
            .take(MOST_VARIED + 1)
            .map(addition)
            .collect()
    }

    pub fn span(&self) -> Span {
        self.inputs[0].span
    }

    /// Writes the list into a vehicle that leaves it to its default, so that it can be added to.
    pub fn write_list(
        &self,
        evaluator: &mut Evaluator,
        vehicle: &mut Vehicle,
    ) -> Result<(), Diagnostic> {
        if evaluator.given_at(self.list).is_some() {
            return Ok(());
        }
        let (value, ty) = (evaluator.value(self.list), &self.inputs[0].ty);
        let elements = match value {
            Value::List { len: 1.., .. } if self.part.is_some() => {
                let problem = error!(
                    UnknownInput,
                    "the vehicle does not write out the items of `{}`", self.path
                );
                let help = "They come from its default. Write them in the vehicle's file first, or give `[]` for none.";
                return Err(problem.at(self.span()).help(help));
            }
            Value::List { .. } => written_elements(evaluator, value, ty, ty),
            _ => Vec::new(),
        };
        let entry = |data| Entry::new(self.span(), data);
        vehicle.put_at(
            &self.target,
            entry(Data::List(elements.into_iter().map(entry).collect())),
        )
    }

    /// An empty slot holds this number, which is one past the last kind.
    pub fn kinds(&self) -> u64 {
        self.inputs
            .iter()
            .map(|axis| axis.values.count())
            .fold(1, u64::saturating_mul)
    }

    pub fn count(&self) -> f64 {
        Multisets::count(self.kinds(), self.most)
    }

    pub fn multisets(&self) -> &Multisets {
        self.multisets
            .get_or_init(|| Multisets::new(self.kinds(), self.most))
    }

    /// The position that a kind has on one of the inputs. The first input changes slowest.
    pub fn position(&self, kind: u64, input: usize) -> u64 {
        let mut counts = self.inputs[input..].iter().map(|axis| axis.values.count());
        let own = counts.next().unwrap_or(1);
        kind / counts.product::<u64>() % own
    }

    pub fn filled(&self, slots: &[u64]) -> impl Iterator<Item = u64> {
        let kinds = self.kinds();
        slots.iter().copied().filter(move |&kind| kind < kinds)
    }

    /// Lists the inputs that a kind gives, each with its position.
    fn settings(&self, kind: u64) -> impl Iterator<Item = (&Axis, u64)> {
        let all = self
            .inputs
            .iter()
            .enumerate()
            .map(move |(index, axis)| (axis, self.position(kind, index)));
        all.filter(|(axis, at)| !matches!(&axis.values, Values::Listed(all) if matches!(all[*at as usize].1, Given::LeftOut)))
    }

    /// Adds what the slots hold to the design that the evaluator has just loaded.
    pub fn give(&self, slots: &[u64], evaluator: &mut Evaluator) {
        let mut elements = evaluator.given_elements(self.list);
        for kind in self.filled(slots) {
            let input = |(axis, at): (&Axis, u64)| BoundInput {
                def: axis.place.def,
                given: axis.values.given(at),
                span: axis.span,
            };
            let given = match self.part {
                Some(part) => {
                    Given::Item(part, self.span(), self.settings(kind).map(input).collect())
                }
                None => self.inputs[0].values.given(kind),
            };
            elements.push(evaluator.take(self.list, &given));
        }
        evaluator.relist(self.list, &elements);
    }

    /// Adds what the slots hold to a vehicle.
    pub fn write(
        &self,
        slots: &[u64],
        vehicle: &mut Vehicle,
        graph: &Graph,
    ) -> Result<(), Diagnostic> {
        let input = |(axis, at): (&Axis, u64)| {
            (
                Name::new(graph[axis.place.def].name.clone(), axis.span),
                axis.entry(at),
            )
        };
        let entry = |kind| match self.part {
            Some(_) => Entry::new(
                self.span(),
                Data::Record(self.settings(kind).map(input).collect()),
            ),
            None => self.inputs[0].entry(kind),
        };
        if let Data::List(entries) = &mut vehicle.entry_at(&self.target)?.data {
            entries.extend(self.filled(slots).map(entry));
        }
        Ok(())
    }

    /// Gives words such as `2 × Laser, Radar`.
    pub fn show(&self, slots: &[u64], evaluator: &mut Evaluator) -> String {
        let graph = evaluator.graph;
        let run = |(count, kind): (usize, u64)| {
            let mut settings = self
                .settings(kind)
                .map(|(axis, at)| (&graph[axis.place.def].name, axis.show(at, evaluator)));
            let first = settings.next().map(|(_, value)| value).unwrap_or_default();
            let rest = settings
                .map(|(name, value)| format!("{name} {value}"))
                .join(", ");
            let times = if count > 1 {
                format!("{count} × ")
            } else {
                String::new()
            };
            if rest.is_empty() {
                format!("{times}{first}")
            } else {
                format!("{times}{first} ({rest})")
            }
        };
        let shown = self.filled(slots).dedup_with_count().map(run).join(", ");
        if shown.is_empty() {
            "nothing".to_owned()
        } else {
            shown
        }
    }

    /// Gives each added element: an item as the inputs that were chosen for it.
    pub fn json(&self, slots: &[u64], evaluator: &mut Evaluator) -> Json {
        let graph = evaluator.graph;
        let element = |kind| {
            let mut inputs = self.settings(kind).map(|(axis, at)| {
                let json = match axis.value(at, evaluator) {
                    Value::Number(x) => digits::json(x),
                    Value::YesNo(truth) => truth.into(),
                    _ => axis.show(at, evaluator).into(),
                };
                (graph[axis.place.def].name.to_string(), json)
            });
            match self.part {
                Some(_) => Map::from_iter(inputs).into(),
                None => inputs.next().map_or(Json::Null, |(_, json)| json),
            }
        };
        self.filled(slots).map(element).collect()
    }
}

/// Reads `LIST.INPUT`, or `LIST` alone. For items, that means the input which names them.
fn list_and_input(
    evaluator: &mut Evaluator,
    start: ItemId,
    name: Substring,
) -> Result<(Place, Option<DefId>), Diagnostic> {
    let graph = evaluator.graph;
    let (list, input) = match paths::input_of_list(evaluator, start, name) {
        Some((list, part, input)) => {
            let def = graph[part]
                .value(input.text)
                .filter(|&def| graph[def].role == Role::Input);
            (
                list,
                Some(def.ok_or_else(|| unknown_input(graph, part, input))?),
            )
        }
        None => (paths::find(evaluator, start, name, ADDING)?, None),
    };
    paths::must_be_input(evaluator, list, name.span, ADDING)?;
    let (definition, path) = (&graph[list.def], evaluator.path(list));
    let is_link = matches!(definition.domain, Domain::Link { .. });
    match *definition.ty.element() {
        _ if !definition.ty.is_list() => {
            let problem = error!(
                WrongType,
                "`{path}` is not a list, so nothing can be added to it"
            );
            Err(problem
                .at(name.span)
                .help(format!("To try its values, use --vary {path}.")))
        }
        Type::Item(_) if is_link && input.is_some() => {
            let problem = error!(
                WrongType,
                "`{path}` only names items that stand in another list"
            );
            Err(problem.at(name.span).help(format!(
                "List the names to add, as in --add \"{path}=A, B\"."
            )))
        }
        Type::Item(part) if !is_link => {
            let names = |&def: &DefId| matches!(graph[def].ty, Type::Row(_) | Type::Choice(_));
            let input = input.or_else(|| graph.inputs(part).find(names));
            Ok((
                list,
                Some(input.ok_or_else(|| unknown_input(graph, part, name))?),
            ))
        }
        _ => Ok((list, None)),
    }
}

fn unknown_input(graph: &Graph, part: PartId, name: Substring) -> Diagnostic {
    let inputs = graph.inputs(part).map(|def| &*graph[def].name);
    let (part, names) = (&graph[part].name, listed(inputs.clone(), "and"));
    let problem = error!(
        UnknownInput,
        "this names no input of `{part}` to choose for the new items"
    );
    let help =
        format!("Name the list and then an input, as in `cargo.kind`. The inputs are {names}.");
    problem.at(name.span).help(help).suggest(name.text, inputs)
}
