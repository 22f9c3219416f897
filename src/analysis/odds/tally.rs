//! Adds up how often each result comes about.

use crate::engine::eval::{Cause, Evaluator, Failure};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DefId, NodeId, Type, Value};
use crate::language::quantity::digits;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::mem::Discriminant;

/// Different answers take no more memory than about this.
const MOST_BYTES: usize = 64 * 1024 * 1024;

/// A value that outlives its vehicle.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(untagged)]
pub enum OddsValue {
    /// A number is kept as its bits, which can be hashed.
    Number(#[serde(serialize_with = "write_number")] u64),
    YesNo(bool),
    Name(Box<str>),
    List(Box<[OddsValue]>),
}

/// Failures of one kind at one place count together, and the first one speaks for them.
type FailureKey = (DefId, Option<NodeId>, Discriminant<Cause>);

/// Weights are chances or, in a sample, counts.
#[derive(Clone, Default)]
pub struct Tally {
    pub answers: IndexMap<OddsValue, f64, FxBuildHasher>,
    pub failures: IndexMap<FailureKey, (Diagnostic, f64), FxBuildHasher>,
    pub bytes: usize,
}

fn write_number<S: serde::Serializer>(bits: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&digits::json(f64::from_bits(*bits)), serializer)
}

impl OddsValue {
    pub fn from_number(x: f64) -> OddsValue {
        // Adding 0 turns −0 into 0.
        OddsValue::Number((x + 0.0).to_bits())
    }

    pub fn number(&self) -> Option<f64> {
        if let OddsValue::Number(bits) = self {
            Some(f64::from_bits(*bits))
        } else {
            None
        }
    }

    fn of(value: Value, evaluator: &mut Evaluator) -> OddsValue {
        match value {
            Value::Number(x) => OddsValue::from_number(x),
            Value::YesNo(truth) => OddsValue::YesNo(truth),
            Value::List { .. } => {
                let elements = evaluator.store.elements(&value).to_vec();
                OddsValue::List(
                    elements
                        .into_iter()
                        .map(|element| OddsValue::of(element, evaluator).cleaned())
                        .collect(),
                )
            }
            _ => OddsValue::Name(evaluator.show(value, &Type::Text).into()),
        }
    }

    /// Removes noise, so that answers which are the same on paper are equal.
    pub fn cleaned(self) -> OddsValue {
        self.number()
            .map_or(self, |x| OddsValue::from_number(digits::clean(x)))
    }

    fn bytes(&self) -> usize {
        size_of::<OddsValue>()
            + match self {
                OddsValue::Name(name) => name.len(),
                OddsValue::List(all) => all.iter().map(OddsValue::bytes).sum(),
                _ => 0,
            }
    }
}

/// What one vehicle came to.
pub enum Observation {
    OddsValue(OddsValue),
    Failure(Value),
}

impl Observation {
    /// Naming an item may throw more dice, so this is part of evaluating the vehicle.
    pub fn of(value: Value, evaluator: &mut Evaluator) -> Observation {
        if value.is_failure() {
            Observation::Failure(value)
        } else {
            Observation::OddsValue(OddsValue::of(value, evaluator))
        }
    }
}

impl Tally {
    pub fn count(&mut self, observation: Observation, evaluator: &Evaluator, weight: f64) {
        match observation {
            Observation::OddsValue(answer) => self.add(answer, weight),
            Observation::Failure(value) => evaluator
                .failure(value)
                .into_iter()
                .for_each(|failure| self.add_failure(failure, evaluator, weight)),
        }
    }

    pub fn add_failure(&mut self, failure: &Failure, evaluator: &Evaluator, weight: f64) {
        let kind = (
            failure.place.def,
            failure.node,
            std::mem::discriminant(&failure.cause),
        );
        match self.failures.get_mut(&kind) {
            Some((_, total)) => *total += weight,
            None => self.failures.extend(
                evaluator
                    .diagnose(failure)
                    .map(|problem| (kind, (problem, weight))),
            ),
        }
    }

    pub fn add(&mut self, answer: OddsValue, weight: f64) {
        let bytes = &mut self.bytes;
        *self.answers.entry(answer).or_insert_with_key(|answer| {
            *bytes += answer.bytes() + 32;
            0.0
        }) += weight;
    }

    /// Adds another's failures, each `share` times as heavy.
    pub fn add_failures(&mut self, other: &Tally, share: f64) {
        for (kind, (problem, weight)) in &other.failures {
            self.failures
                .entry(*kind)
                .or_insert_with(|| (problem.clone(), 0.0))
                .1 += weight * share;
        }
    }

    pub fn absorb(&mut self, other: Tally) {
        self.add_failures(&other, 1.0);
        other
            .answers
            .into_iter()
            .for_each(|(answer, weight)| self.add(answer, weight));
    }

    pub fn numbers(&self) -> impl Iterator<Item = (f64, f64)> {
        self.answers
            .iter()
            .filter_map(|(answer, weight)| Some((answer.number()?, *weight)))
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }
}
