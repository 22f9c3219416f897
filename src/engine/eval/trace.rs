//! Runs one definition again, noting the value of each of its nodes.

use super::code::Op;
use super::memory::Supposed;
use super::{Evaluator, Piece, Place};
use crate::language::graph::{
    Content, DesignId, Domain, Node, NodeId, Operation, Role, RowId, TextId, Value,
};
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
    pub row: Option<(RowId, Landing)>,
}

/// What became of a throw that landed on a row.
#[derive(Clone, Copy, Debug)]
pub enum Landing {
    Stands,
    /// The row says `again`.
    Again,
    /// A `where` turned the row down.
    Refused,
    /// The row could give nothing that had not come up already.
    Repeat,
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
    /// A value of a carried design, by its name.
    Design(DesignId, TextId, NodeId),
    /// A cell, and its share in an interpolated value.
    Cell {
        row: RowId,
        column: usize,
        share: f64,
    },
}

impl<'p> Evaluator<'p> {
    /// Gives the target's value, and how it came about, at no cost to the vehicle's budget.
    pub fn trace(&mut self, target: &TraceTarget) -> (Value, Trace) {
        let (place, arguments) = (target.place, &target.arguments);
        let steps = self.begin_trace(target);
        let is_call = self.graph[place.def].role == Role::Function || !arguments.is_empty();
        let known = (!is_call).then(|| self.value(place));
        self.trace = Some(Trace::default());
        if !self.is_supposed(place) {
            self.run_traced(target, self.program.traced_code(place.def));
        }
        let (result, trace) = self.end_trace(steps);
        if !is_call {
            // Items that are made again must throw the dice of those that they stand for.
            self.adopt(place, result);
        }
        (known.unwrap_or(result), trace)
    }

    /// Traces one piece of a formula that has made an item, as things stood at the time.
    pub fn trace_piece(&mut self, piece: &Piece) -> (Value, Trace) {
        let target = piece.target();
        let steps = self.begin_trace(&target);
        self.trace = Some(Trace::default());
        self.run_traced(&target, self.program.piece_code(piece.node, true));
        self.end_trace(steps)
    }

    /// Enters the target's what-if, and gives the steps taken so far.
    fn begin_trace(&mut self, target: &TraceTarget) -> u64 {
        let steps = std::mem::take(&mut self.steps);
        if !target.supposed.is_empty() && !self.graph[target.place.def].rolls {
            self.enter_what_if(target.supposed.clone());
        }
        steps
    }

    fn run_traced(&mut self, target: &TraceTarget, code: &'p [Op]) {
        let (place, arguments) = (target.place, &target.arguments);
        self.dice.rewind(place, self.store.next_item());
        self.stack.extend(arguments);
        self.enter(place, code, arguments.len(), None, self.memory.world);
        self.run();
    }

    fn end_trace(&mut self, steps: u64) -> (Value, Trace) {
        let result = self.stack.pop().or(self.spent).unwrap_or(Value::Absent);
        self.memory.leave_all();
        self.steps = steps;
        (result, self.trace.take().unwrap_or_default())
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

    pub(super) fn note_throw(&mut self, dice: &Dice, total: f64, row: Option<(RowId, Landing)>) {
        if let Some(trace) = &mut self.trace
            && self.frames.len() == 1
            && trace.throws.len() < MOST_NOTES
        {
            trace.throws.push(TracedThrow {
                dice: dice.clone(),
                total,
                row,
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
                Node::Operation(Operation::Given(def) | Operation::Applies(def), of)
                    if let Value::Item(item) = value_of(&of[0]) =>
                {
                    found(at(Place::new(item, *def), Vec::new()))
                }
                Node::Operation(Operation::DesignValue(name), of)
                    if let Value::Design(design) = value_of(&of[0]) =>
                {
                    found(ReadTarget::Design(design, *name, note.node))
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
