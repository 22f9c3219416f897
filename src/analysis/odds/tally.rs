//! Adds up how often each result comes about.

use crate::engine::eval::{Cause, Evaluator, Failure};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DefId, NodeId, Type, Value};
use crate::language::quantity::digits;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::mem::{Discriminant, discriminant};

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
        match self {
            OddsValue::Number(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    /// Naming an item may throw more dice, so this is part of evaluating the vehicle.
    pub fn observe(value: Value, evaluator: &mut Evaluator) -> Observation {
        if value.is_failure() {
            return Err(value);
        }
        Ok(OddsValue::of(value, evaluator))
    }

    fn of(value: Value, evaluator: &mut Evaluator) -> OddsValue {
        match value {
            Value::Number(x) => OddsValue::from_number(x),
            Value::YesNo(truth) => OddsValue::YesNo(truth),
            Value::List { .. } => {
                let elements = evaluator.store.elements(&value).to_vec();
                let answer = |element| OddsValue::of(element, evaluator).cleaned();
                OddsValue::List(elements.into_iter().map(answer).collect())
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

/// What one vehicle came to: an answer, or else a failure.
pub type Observation = Result<OddsValue, Value>;

impl Tally {
    pub fn count(&mut self, observation: Observation, evaluator: &Evaluator, weight: f64) {
        match observation {
            Ok(answer) => self.add(answer, weight),
            Err(value) => {
                if let Some(failure) = evaluator.failure(value) {
                    self.add_failure(failure, evaluator, weight);
                }
            }
        }
    }

    pub fn add_failure(&mut self, failure: &Failure, evaluator: &Evaluator, weight: f64) {
        let cause = discriminant(&failure.cause);
        let kind = (failure.place.def, failure.node, cause);
        if let Some((_, total)) = self.failures.get_mut(&kind) {
            *total += weight;
        } else if let Some(problem) = evaluator.diagnose(failure) {
            self.failures.insert(kind, (problem, weight));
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
            let entry = self.failures.entry(*kind);
            entry.or_insert_with(|| (problem.clone(), 0.0)).1 += weight * share;
        }
    }

    pub fn absorb(&mut self, other: Tally) {
        self.add_failures(&other, 1.0);
        for (answer, weight) in other.answers {
            self.add(answer, weight);
        }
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
