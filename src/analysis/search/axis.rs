//! An input that a search varies.

use super::paths::{self, Purpose};
use super::range::Substring;
use super::values::{Values, number_data};
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Given, Vehicle};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{Type, Value};
use crate::language::source::Span;
use crate::language::syntax::tree::Expr;

/// Lowering takes time with the square of this, where one input's bounds depend on another's.
pub const MOST_VARIED: usize = 1_000;

const VARYING: Purpose = Purpose {
    to_do: "vary",
    done: "varied",
};

#[derive(Debug)]
pub struct Axis {
    /// For an input of added items, only the definition counts.
    pub place: Place,
    /// The path by which a formula would reach it, such as `cargo[2].count`.
    pub path: String,
    /// Where it is written in the vehicle. An addition writes its own inputs.
    pub target: Option<Expr>,
    /// This is the type of a list's elements, if they are what is added.
    pub ty: Type,
    /// The number of the flag that names it, among all that vary or add.
    pub flag: usize,
    pub span: Span,
    pub values: Values,
}

impl Axis {
    /// Gives an axis for each input that a `--vary` names. They have no values yet.
    pub fn named(
        evaluator: &mut Evaluator,
        vehicle: &Vehicle,
        name: Substring,
        (flag, span): (usize, Span),
    ) -> Result<Vec<Axis>, Diagnostic> {
        let (items, rest) = paths::starts(evaluator, name, VARYING)?;
        let axis = |item| {
            let place = paths::find(evaluator, item, rest, VARYING)?;
            paths::must_be_input(evaluator, place, name.span, VARYING)?;
            Ok(Axis {
                place,
                path: evaluator.path(place),
                target: Some(paths::target(evaluator, vehicle, place, name.span)?),
                ty: evaluator.graph[place.def].ty.clone(),
                flag,
                span,
                values: Values::Listed(Vec::new()),
            })
        };
        // One more than the limit is enough to be refused.
        items.into_iter().take(MOST_VARIED + 1).map(axis).collect()
    }

    /// A `--` among its values is given as [`Value::Absent`].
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

    /// Gives one of the values as a file writes it.
    pub fn entry(&self, position: u64) -> Entry {
        let data = match &self.values {
            Values::Listed(all) => all[position as usize].0.clone(),
            Values::Steps(steps) => number_data(steps.at(position), &self.ty),
        };
        Entry::new(self.span, data)
    }

    /// Gives one of the values as a sheet shows it.
    pub fn show(&self, position: u64, evaluator: &mut Evaluator) -> String {
        match (self.value(position, evaluator), self.entry(position).data) {
            (Value::Absent, Data::Text(dashes)) => dashes,
            (value, _) => evaluator.show(value, &self.ty),
        }
    }

    /// Finds the position of the value that the vehicle has, or of the nearest number.
    pub fn position_in(&self, evaluator: &mut Evaluator) -> u64 {
        let own = evaluator.value(self.place);
        match (&self.values, own) {
            (Values::Steps(steps), Value::Number(x)) => steps.nearest(x),
            (Values::Steps(_), _) => 0,
            (Values::Listed(all), _) => {
                let own = evaluator.show(own, &self.ty);
                (0..all.len() as u64)
                    .find(|&at| self.show(at, evaluator) == own)
                    .unwrap_or(0)
            }
        }
    }
}
