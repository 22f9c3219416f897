//! The evaluator, which defines what a ruleset means.
//!
//! It works on demand and keeps its own stack. An instruction that needs a value not yet known
//! pushes a frame for it and is tried again once that frame has left its result. A failure is a
//! value like any other, so it hides only what depends on it.

mod allowed;
mod arrange;
mod code;
mod designs;
mod diagnose;
mod different;
mod domain;
mod failure;
mod find;
mod fold;
mod goal;
mod lookup;
mod machine;
mod making;
mod memory;
mod operations;
mod paths;
mod roll;
mod settle;
mod show;
mod store;
mod streams;
mod text;
mod trace;
mod twins;

pub use code::Program;
pub use diagnose::bound_words;
pub use failure::{Cause, Failure};
pub use making::Piece;
pub use paths::{ExactOddsLimit, Paths};
pub use trace::{Landing, ReadTarget, Trace, TraceTarget};

use crate::engine::vehicle::{BoundInput, CarriedDesigns, Design, Given};
use crate::language::graph::{DefId, Domain, Graph, ItemId, NodeId, Part, PartId, Type, Value};
use crate::language::quantity::bisection::Bisection;
use crate::language::source::{Span, limits};
use ecow::EcoString;
use memory::Memory;
use std::sync::Arc;
use store::Store;
pub use store::first_failure;

/// One definition, for one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub item: ItemId,
    pub def: DefId,
}

impl serde::Serialize for Place {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.key())
    }
}

impl Place {
    pub fn new(item: ItemId, def: DefId) -> Place {
        Place { item, def }
    }

    /// Gives a key that is unique within a build, which a path may not be.
    pub fn key(self) -> String {
        format!("{}-{}", self.item.0, self.def.0)
    }

    pub fn of_vehicle(def: DefId) -> Place {
        Place::new(ItemId::VEHICLE, def)
    }
}

/// Evaluates one vehicle at a time. Loading another reuses its memory.
pub struct Evaluator<'p> {
    program: &'p Program,
    pub graph: &'p Graph,
    pub store: Store,
    memory: Memory,
    frames: Vec<machine::Frame<'p>>,
    stack: Vec<Value>,
    solvers: Vec<settle::Solver>,
    bisections: Vec<Bisection>,
    dice: streams::Streams,
    candidates: allowed::Candidates,
    /// For exact odds, this chooses each result in place of the dice.
    pub paths: Option<Box<Paths>>,
    trace: Option<Trace>,
    /// If this is set, it gathers each input that is worked out or asked about, in any what-if.
    pub inputs_read: Option<Vec<Place>>,
    carried: Option<Arc<CarriedDesigns>>,
    title: EcoString,
    waived: Vec<EcoString>,
    steps: u64,
    /// The failure that everything gives once the budget has run out.
    spent: Option<Value>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, design: &Design) -> Evaluator<'p> {
        let mut evaluator = Evaluator {
            program,
            graph: &program.graph,
            store: Store::default(),
            memory: Memory::default(),
            frames: Vec::new(),
            stack: Vec::new(),
            solvers: Vec::new(),
            bisections: Vec::new(),
            dice: streams::Streams::default(),
            candidates: allowed::Candidates::default(),
            paths: None,
            trace: None,
            inputs_read: None,
            carried: None,
            title: EcoString::new(),
            waived: Vec::new(),
            steps: 0,
            spent: None,
        };
        evaluator.load(design);
        evaluator
    }

    /// Forgets everything, and starts on this vehicle.
    pub fn load(&mut self, design: &Design) {
        self.store.clear();
        self.memory.clear();
        self.dice.restart(design.seed);
        self.title.clone_from(&design.title);
        self.waived.clone_from(&design.waived);
        self.carried.clone_from(&design.carried);
        self.steps = design.carried.as_ref().map_or(0, |carried| carried.steps);
        self.spent = None;
        let vehicle = self.new_item(
            PartId::VEHICLE,
            ItemId::VEHICLE,
            DefId::default(),
            design.span,
        );
        self.give_all(vehicle, &design.inputs);
    }

    fn give_all(&mut self, item: ItemId, inputs: &[BoundInput]) {
        for input in inputs {
            let place = Place::new(item, input.def);
            let value = self.take(place, &input.given);
            self.adopt(place, value);
            self.give(place, value, input.span);
        }
    }

    /// What the vehicle gives for a place, as a value.
    pub fn take(&mut self, place: Place, given: &Given) -> Value {
        match given {
            Given::Value(value) => *value,
            Given::Text(text) => self.store.add_text(self.graph, text.clone()),
            Given::Dice(dice) => self.store.add_dice(self.graph, dice.clone()),
            Given::List(all) => {
                let values: Vec<Value> = all.iter().map(|given| self.take(place, given)).collect();
                self.store.add_list(&values)
            }
            Given::Item(..) if !self.has_room(0) => self.exhausted(),
            Given::Item(part, span, inputs) => {
                let item = self.new_item(*part, place.item, place.def, Some(*span));
                self.give_all(item, inputs);
                Value::Item(item)
            }
            Given::LeftOut => Value::Absent,
            Given::Mistaken => self.fail_at(place, None, Cause::Reported),
        }
    }

    /// Sets an input, before anything has read it.
    #[inline]
    pub fn give(&mut self, place: Place, value: Value, span: Span) {
        let (slot, input) = (self.slot(place), &self.graph[place.def]);
        self.memory.give(slot, (value, span));
        // With no condition to meet and no items to adopt, there is nothing to work out.
        let is_plain = input.when.is_none() && matches!(input.domain, Domain::Any);
        if is_plain
            && self.inputs_read.is_none()
            && place.item == ItemId::VEHICLE
            && !matches!(input.ty, Type::List(_) | Type::Item(_))
        {
            self.memory.slots[slot] = (value, memory::State::Known);
        }
    }

    /// Forgets what is given for an input, before anything has read it.
    pub fn leave_out(&mut self, place: Place) {
        self.memory.take_back(self.slot(place));
    }

    /// Gives a list input other elements, before anything has read it.
    pub fn relist(&mut self, place: Place, elements: &[Value]) {
        let (list, span) = (self.store.add_list(elements), self.given_at(place));
        self.store.evict(elements);
        self.adopt(place, list);
        self.give(place, list, span.unwrap_or_default());
    }

    #[inline]
    fn note_input(&mut self, place: Place) {
        if let Some(inputs) = &mut self.inputs_read {
            inputs.push(place);
        }
    }

    /// The part that an item is of.
    pub fn part(&self, item: ItemId) -> &'p Part {
        &self.graph[self.store[item].part]
    }

    /// Where the vehicle sets this input, if it does.
    pub fn given_at(&self, place: Place) -> Option<Span> {
        self.memory.given(self.slot(place)).map(|(_, span)| span)
    }

    pub fn value(&mut self, place: Place) -> Value {
        loop {
            if let Some(value) = self.demand(place) {
                return value;
            }
            self.run();
        }
    }

    /// The value of one piece of a place's formula. It must read no name that the formula binds.
    pub fn value_of_piece(&mut self, place: Place, node: NodeId) -> Value {
        self.enter(place, self.program.piece_code(node, false), 0, None, 0);
        self.run();
        self.stack.pop().or(self.spent).unwrap_or(Value::Absent)
    }

    /// Whether a node gives a whole number.
    pub fn is_whole(&self, node: NodeId) -> bool {
        matches!(self.graph.type_of(node), Type::Number(measure) if measure.whole)
    }

    /// How much work this vehicle has taken so far.
    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// Leaves the vehicle no more than this many steps, and says how many it has taken away.
    pub fn withhold_steps(&mut self, left: u64) -> u64 {
        let withheld = limits::STEPS.saturating_sub(self.steps.saturating_add(left));
        self.steps += withheld;
        withheld
    }

    /// Whether the vehicle has used up its steps or its memory.
    pub fn is_spent(&self) -> bool {
        self.spent.is_some()
    }
}
