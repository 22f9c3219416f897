//! Failures, which are cheap to make and only worded if they are reported.

use super::{Evaluator, Place};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{
    DefId, DesignId, NodeId, Reduction, Role, RowId, SectionId, TextId, Value,
};
use crate::language::quantity::arithmetic::{Comparison, Fault};
use crate::language::quantity::dice::DiceFault;

#[derive(Debug)]
pub struct Failure {
    /// What was being worked out.
    pub place: Place,
    /// The node of its formula that failed. This is `None` if the fault is in the value as a whole.
    pub node: Option<NodeId>,
    pub cause: Cause,
    /// Whether a formula has read it. An input that is missing matters only then.
    pub is_needed: bool,
}

#[derive(Debug)]
pub enum Cause {
    /// A mistake that an earlier stage has reported.
    Reported,
    MissingInput,
    NoSeed,
    OutOfBounds(f64, Box<[(Comparison, f64)]>),
    Arithmetic(Fault),
    Dice(DiceFault),
    RollCount(f64),
    NothingToRoll(SectionId),
    NothingPasses(SectionId),
    /// The count of different rows that is wanted, and the count that can come up.
    TooFewRows(SectionId, usize, usize),
    EndlessRoll(SectionId),
    DoesNotApply(Place),
    NoRow(SectionId, Value),
    NotAvailable(RowId, usize),
    BetweenRows,
    UnknownRow(SectionId, Value),
    UnknownChoice(Value),
    BadLink {
        name: Value,
        names: Value,
        twice: bool,
    },
    NoPosition(f64, usize),
    NotInList(Value),
    LongRange(f64, f64),
    Empty(Reduction),
    /// A design's value has failed, for this reason.
    InDesign(Diagnostic),
    NotInDesign(DesignId, TextId),
    /// The design's own house rules have declared the value with another type.
    UnlikeInDesign(DesignId, TextId),
    Circle(Box<[Place]>),
    Unsettled {
        places: Box<[Place]>,
        grows: bool,
    },
    NoGoal(f64, f64),
    EmptyRange(f64, f64),
    /// A what-if sets this, and the item's list is different inside the what-if.
    LostItem(Place),
    WhatIfsTooDeep(Box<[Place]>),
    ItemsTooDeep,
    OutOfSteps,
    OutOfMemory,
}

impl Cause {
    /// Whether `exists` answers no to this failure, and does not pass it on.
    pub(super) fn is_absence(&self) -> bool {
        matches!(
            self,
            Cause::DoesNotApply(_)
                | Cause::NoRow(..)
                | Cause::NotInDesign(..)
                | Cause::NotAvailable(..)
                | Cause::NoPosition(..)
                | Cause::BadLink { twice: false, .. }
        )
    }

    pub fn is_missing_input(&self) -> bool {
        matches!(self, Cause::MissingInput | Cause::NoSeed)
    }
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn fail(&mut self, node: NodeId, cause: Cause) -> Value {
        self.fail_at(self.current_place(), Some(node), cause)
    }

    #[cold]
    pub(super) fn fail_at(&mut self, place: Place, node: Option<NodeId>, cause: Cause) -> Value {
        self.store.bytes += size_of::<Failure>();
        self.store.failures.push(Failure {
            place,
            node,
            is_needed: !cause.is_missing_input(),
            cause,
        });
        Value::Failed(self.store.failures.len() as u32 - 1)
    }

    /// Hands a failure to the formula that has read it.
    #[cold]
    pub(super) fn pass_on(&mut self, failure: u32) -> Value {
        // A sheet only shows an input, and a roll that nobody needs does not need its own inputs.
        let is_idle = |def: DefId| {
            self.graph[def].role == Role::Line || self.graph.is_rolled(def) || self.graph[def].rolls
        };
        if self.trace.is_none()
            && let Some(frame) = self.frames.last()
            && !is_idle(frame.place.def)
        {
            self.store.failures[failure as usize].is_needed = true;
        }
        Value::Failed(failure)
    }

    pub fn failure(&self, value: Value) -> Option<&Failure> {
        match value {
            Value::Failed(failure) => self.store.failures.get(failure as usize),
            _ => None,
        }
    }

    pub fn cause(&self, value: Value) -> Option<&Cause> {
        self.failure(value).map(|failure| &failure.cause)
    }
}
