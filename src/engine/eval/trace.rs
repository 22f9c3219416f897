//! Runs one definition again, noting the value of each of its nodes.

use super::memory::Supposed;
use super::{Evaluator, Place};
use crate::language::graph::{Content, Domain, Node, NodeId, Operation, Role, RowId, Value};
use crate::language::quantity::dice::Dice;

/// This is more notes than any explanation could show.
const MOST_NOTES: usize = 100_000;

/// A value to look into: a place, in a what-if if there is one, and a function's arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TraceTarget {
    pub place: Place,
    pub supposed: Supposed,
    pub arguments: Vec<Value>,
}

impl From<Place> for TraceTarget {
    fn from(place: Place) -> TraceTarget {
        TraceTarget {
            place,
            ..TraceTarget::default()
        }
    }
}

/// One evaluation of one node. Its operands' notes come before it.
#[derive(Clone, Debug)]
pub struct TraceEntry {
    pub node: NodeId,
    pub value: Value,
    pub supposed: Supposed,
}

#[derive(Clone, Debug)]
pub struct TracedThrow {
    pub dice: Dice,
    pub total: f64,
    pub row: Option<RowId>,
    pub is_rerolled: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub notes: Vec<TraceEntry>,
    pub throws: Vec<TracedThrow>,
    /// The values of its domain's nodes.
    pub domain: Vec<Value>,
}

/// Something that a traced formula read.
pub struct TracedRead {
    pub note: TraceEntry,
    pub what: ReadTarget,
}

pub enum ReadTarget {
    /// A value, or a call of a function.
    Subject(TraceTarget),
    /// A cell, and its share in an interpolated value.
    Cell {
        row: RowId,
        column: usize,
        share: f64,
    },
}

impl Evaluator<'_> {
    /// Gives the target's value, and how it came about, at no cost to the vehicle's budget.
    pub fn trace(&mut self, target: &TraceTarget) -> (Value, Trace) {
        let (place, supposed, arguments) = (target.place, &target.supposed, &target.arguments);
        let steps = std::mem::take(&mut self.steps);
        if !supposed.is_empty() && !self.graph[place.def].rolls {
            self.enter_what_if(supposed.clone());
        }
        let is_call = self.graph[place.def].role == Role::Function || !arguments.is_empty();
        let known = (!is_call).then(|| self.value(place));
        self.trace = Some(Trace::default());
        if !self.is_supposed(place) {
            self.dice.rewind(place, self.store.next_item());
            self.stack.extend(arguments);
            let code = self.program.traced_code(place.def);
            self.enter(place, code, arguments.len(), None, self.memory.world);
            self.run();
        }
        let result = self.stack.pop().or(self.spent).unwrap_or(Value::Absent);
        if !is_call {
            // Items that are made again must throw the dice of those that they stand for.
            self.adopt(place, result);
        }
        self.memory.leave_all();
        self.steps = steps;
        let trace = self.trace.take().unwrap_or_default();
        (known.unwrap_or(result), trace)
    }

    /// Gives a value's bounds, its section, or the list that it links to and that list's names.
    pub fn domain(&mut self, place: Place) -> Vec<Value> {
        match self.graph[place.def].domain {
            Domain::Any => Vec::new(),
            _ => self.trace(&place.into()).1.domain,
        }
    }

    pub(super) fn note(&mut self, node: NodeId, value: Value) {
        if let Some(trace) = &mut self.trace
            && trace.notes.len() < MOST_NOTES
        {
            trace.notes.push(TraceEntry {
                node,
                value,
                supposed: self.memory.supposed(),
            });
        }
    }

    pub(super) fn note_throw(
        &mut self,
        dice: &Dice,
        total: f64,
        row: Option<RowId>,
        is_rerolled: bool,
    ) {
        if let Some(trace) = &mut self.trace
            && self.frames.len() == 1
            && trace.throws.len() < MOST_NOTES
        {
            trace.throws.push(TracedThrow {
                dice: dice.clone(),
                total,
                row,
                is_rerolled,
            });
        }
    }

    /// The values, calls and cells that a trace of `target` read, in order.
    pub fn readings(&self, target: &TraceTarget, trace: &Trace) -> Vec<TracedRead> {
        let mut latest = rustc_hash::FxHashMap::default();
        let mut readings = Vec::new();
        for note in &trace.notes {
            latest.insert(note.node, note.value);
            let value_of = |node: &NodeId| latest.get(node).copied().unwrap_or(Value::Absent);
            let mut found = |what| {
                let note = note.clone();
                readings.push(TracedRead { note, what })
            };
            let at = |place, arguments| {
                ReadTarget::Subject(TraceTarget {
                    place,
                    supposed: note.supposed.clone(),
                    arguments,
                })
            };
            let nearest = |def| self.nearest(target.place.item, def);
            match &self.graph[note.node] {
                &Node::Read(def) => found(at(nearest(def), Vec::new())),
                Node::Call(def, arguments) => {
                    found(at(nearest(*def), arguments.iter().map(value_of).collect()))
                }
                Node::Field(of, def) if let Value::Item(item) = value_of(of) => {
                    found(at(Place::new(item, *def), Vec::new()))
                }
                Node::Operation(Operation::Given(def), of)
                    if let Value::Item(item) = value_of(&of[0]) =>
                {
                    found(at(Place::new(item, *def), Vec::new()))
                }
                Node::Cell(row, column) => {
                    let column = *column as usize;
                    for (row, share) in self.shares(value_of(row)) {
                        match self.graph[row].cells[column].content {
                            Content::Formula(def) => found(at(Place::of_vehicle(def), Vec::new())),
                            _ => found(ReadTarget::Cell { row, column, share }),
                        }
                    }
                }
                _ => {}
            }
        }
        readings
    }
}
