//! Keeps what a carrier can read of a design that has been built.

use super::Build;
use crate::engine::eval::{Cause, Place};
use crate::engine::vehicle::CarriedValue;
use crate::language::graph::{CARRIED_DESIGN, PartId, Value};
use crate::language::source::words::{clip, quoted};
use ecow::EcoString;
use rustc_hash::FxHashMap;

impl Build<'_> {
    pub fn carried_values(&mut self) -> FxHashMap<EcoString, CarriedValue> {
        let graph = self.graph;
        let values = graph[PartId::VEHICLE].values.iter();
        let readable = values.filter(|&(_, &def)| graph[def].ty.as_carried().is_some());
        let carried = |(name, &def): (&EcoString, _)| {
            Some((name.clone(), self.carried_value(Place::of_vehicle(def))?))
        };
        readable.filter_map(carried).collect()
    }

    fn carried_value(&mut self, place: Place) -> Option<CarriedValue> {
        let (graph, value) = (self.graph, self.evaluator.value(place));
        let evaluator = &self.evaluator;
        Some(match value {
            Value::Number(x) => {
                CarriedValue::Number(x, graph[place.def].ty.measure()?.unit.clone())
            }
            Value::YesNo(truth) => CarriedValue::YesNo(truth),
            Value::Text(_) | Value::Row(_) => CarriedValue::Text(evaluator.name(value).to_owned()),
            Value::Dice(dice) => CarriedValue::Dice(evaluator.store.dice(graph, dice).clone()),
            // A failure that began in a design of its own says so already.
            Value::Failed(_) => CarriedValue::Failed(match evaluator.cause(value)? {
                Cause::InDesign(_) => evaluator.problem(value)?,
                Cause::Reported => self.problems.iter().find(|it| it.is_error())?.clone(),
                _ => {
                    let (problem, title) = (evaluator.problem(value)?, self.title.as_deref()?);
                    let message = format!("in the design {}, {}", quoted(title), problem.message);
                    let file = evaluator.store[place.item].span?;
                    problem.with_message(message).by_way_of(file, "this design")
                }
            }),
            _ => CarriedValue::Absent,
        })
    }

    /// Says in a sentence why it is not legal.
    pub fn fault(&self) -> Option<String> {
        let breach = self.findings.iter().find(|finding| finding.is_breach());
        let fault = match breach {
            _ if self.is_legal => return None,
            // Its own message would repeat the whole chain of carriers.
            Some(breach) if breach.name == CARRIED_DESIGN => "it carries an illegal design itself.",
            Some(breach) => &breach.message,
            None => "it can't be fully checked.",
        };
        Some(clip(fault, 300).into_owned())
    }
}
