//! Keeps the evaluator's answers to what the tape can't express. Each is worked out when a design
//! first needs it, and is then shared by every design and thread that has the same inputs behind it.

use super::lower::Unsupported;
use super::readers::Reach;
use super::space::{Coordinates, Space};
use super::verdict::DesignEvaluator;
use crate::engine::eval::Place;
use crate::engine::legality::Requirement;
use crate::language::graph::{DefId, NodeId, Value};
use itertools::Itertools;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// No answer has these bits, since a failure is stored as the ordinary NaN.
const UNKNOWN: u64 = u64::MAX;
const OVER_BUDGET: u64 = u64::MAX - 1;

pub enum Hoist {
    Value(Place),
    /// One piece of a place's formula, which reads no name that the rest binds.
    Piece(Place, NodeId),
    /// Whether any item breaks this requirement.
    Breach(Requirement),
}

pub struct Hoisted {
    pub what: Hoist,
    pub cause: Unsupported,
    /// Each dimension behind it, and that one's count. In a key, the first changes slowest.
    pub dimensions: Vec<(usize, u64)>,
}

pub struct Answers {
    hoisted: Vec<Hoisted>,
    /// There is one for each key of each of `hoisted`, or none if the tape never asks that.
    known: Vec<Box<[AtomicU64]>>,
    coordinates: Coordinates,
}

impl Hoist {
    pub fn def(&self) -> DefId {
        match self {
            Hoist::Value(place) | Hoist::Piece(place, _) => place.def,
            Hoist::Breach(requirement) => requirement.def,
        }
    }

    pub fn depends_on(&self, reach: &Reach, space: &Space) -> bool {
        match self {
            Hoist::Value(place) => reach.holds(*place),
            Hoist::Piece(place, node) => {
                space
                    .readers
                    .reaches_piece(space.graph(), reach, *place, *node)
            }
            Hoist::Breach(Requirement { def, .. }) => {
                let route = space.holders.route(space.graph()[*def].owner);
                route
                    .values()
                    .flatten()
                    .chain([def])
                    .any(|&def| reach.holds_any(def))
            }
        }
    }

    fn answer(&self, design_evaluator: &mut DesignEvaluator) -> u64 {
        let value = match self {
            Hoist::Value(place) => design_evaluator.evaluator.value(*place),
            Hoist::Piece(place, node) => design_evaluator.evaluator.value_of_piece(*place, *node),
            Hoist::Breach(requirement) => design_evaluator.breach(requirement),
        };
        match value {
            _ if design_evaluator.evaluator.is_spent() => OVER_BUDGET,
            Value::Number(x) => x.to_bits(),
            Value::YesNo(truth) => f64::from(truth).to_bits(),
            _ => f64::NAN.to_bits(),
        }
    }
}

impl Hoisted {
    pub fn count(&self) -> u64 {
        self.dimensions.iter().map(|&(_, count)| count).product()
    }
}

impl Answers {
    pub fn new(
        hoisted: Vec<Hoisted>,
        asked: impl Iterator<Item = usize>,
        coordinates: Coordinates,
    ) -> Answers {
        let mut known: Vec<Box<[AtomicU64]>> = hoisted.iter().map(|_| Box::default()).collect();
        for ask in asked {
            known[ask] = (0..hoisted[ask].count())
                .map(|_| AtomicU64::new(UNKNOWN))
                .collect();
        }
        Answers {
            hoisted,
            known,
            coordinates,
        }
    }

    pub fn asked(&self) -> impl Iterator<Item = &Hoisted> {
        self.hoisted
            .iter()
            .zip(&self.known)
            .filter(|(_, known)| !known.is_empty())
            .map(|(it, _)| it)
    }

    /// The most designs that the evaluator will be given.
    pub fn most_runs(&self) -> u64 {
        self.asked()
            .unique_by(|it| &it.dimensions)
            .map(Hoisted::count)
            .sum()
    }

    /// Serves as the tape's oracle.
    pub fn fill(
        &self,
        ask: usize,
        (keys, out): (&[f64], &mut [f64]),
        design_evaluator: &mut DesignEvaluator,
        stop: &AtomicBool,
    ) -> bool {
        let mut is_sure = true;
        for (out, &key) in out.iter_mut().zip(keys) {
            // A lane past the end of an axis has no design.
            let Some(answer) = self.known[ask].get(key as usize) else {
                *out = f64::NAN;
                continue;
            };
            if answer.load(Relaxed) == UNKNOWN && !stop.load(Relaxed) {
                self.work_out(ask, key as usize, design_evaluator);
            }
            let bits = answer.load(Relaxed);
            is_sure &= bits < OVER_BUDGET;
            *out = f64::from_bits(bits);
        }
        is_sure
    }

    /// The questions with the same dimensions are likely to share their work, so they go together.
    fn work_out(&self, ask: usize, key: usize, design_evaluator: &mut DesignEvaluator) {
        let (space, dimensions) = (design_evaluator.space, &self.hoisted[ask].dimensions);
        let (mut positions, mut rest) = (vec![0; space.counts(self.coordinates).len()], key as u64);
        for &(dimension, count) in dimensions.iter().rev() {
            (positions[dimension], rest) = (rest % count, rest / count);
        }
        let point = space.point(positions, self.coordinates);
        design_evaluator.load(&point);
        for (hoisted, known) in self.hoisted.iter().zip(&self.known) {
            if hoisted.dimensions == *dimensions && !known.is_empty() {
                if design_evaluator.evaluator.is_spent() {
                    design_evaluator.load(&point);
                }
                known[key].store(hoisted.what.answer(design_evaluator), Relaxed);
            }
        }
    }
}
