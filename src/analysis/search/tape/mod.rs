//! The tape: a flat list of steps, each of which works out a column with a number for every design.
//!
//! Yes and no are 1 and 0, a name is its place among the names that it could be, and a failure is
//! any number that is not finite. Every step runs for every design, so no step may hide a failure
//! by accident.

mod bounds;
mod kernels;
mod layout;
mod loops;
mod machine;
mod passes;
mod schedule;
mod spread;

pub use kernels::{Vectorized, Vectors};
pub use layout::Layout;
pub use loops::{LoopId, LoopKind};
pub use machine::Machine;
pub use schedule::Schedule;

use crate::language::graph::SectionId;
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};
use bounds::Bounds;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use loops::Loop;
use rustc_hash::FxBuildHasher;

/// The result of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ColumnId(u32);

/// Some of a search's axes, a bit for each. Scattered designs may have more, which share the last.
pub type Axes = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The bits of a number.
    Constant(u64),
    /// How far along this axis the design is, from 0.
    Position(usize),
    /// The entry of one of the tape's tables, by its place.
    Entry(usize, ColumnId),
    /// The place of the band that holds a number.
    Band(SectionId, ColumnId),
    /// The place of the first band that does not end before a number.
    Above(SectionId, ColumnId),
    /// The place of the last entry that is no more than a number, in a table whose entries rise.
    /// The number must never fail.
    Rank(usize, ColumnId),
    /// The answer to one of the oracle's questions, for the combination of axes with this key.
    Ask(usize, ColumnId),
    Arithmetic(Operator, ColumnId, ColumnId),
    /// A sum that is known to need no tolerance.
    Sum(ColumnId, ColumnId),
    Apply(Function, ColumnId),
    Compare(Comparison, ColumnId, ColumnId),
    /// A condition, then what a yes gives, then what a no gives.
    If(ColumnId, ColumnId, ColumnId),
    /// The second, unless the first has failed.
    After(ColumnId, ColumnId),
    /// Yes if either is, even if the other has failed.
    Either(ColumnId, ColumnId),
    Fails(ColumnId),
    /// What one of a loop's variables holds in the current pass.
    Variable(LoopId, u32),
    /// Runs a loop to its end. It has no numbers of its own.
    Loop(LoopId),
    /// What one of the variables holds at the end of this [`Step::Loop`].
    Outcome(ColumnId, u32),
}

#[derive(Clone, Copy, Debug)]
struct StepFacts {
    axes: Axes,
    never_fails: bool,
    bounds: Bounds,
    /// The loops whose variables it depends on, with a bit for each depth.
    loops: u32,
}

/// A step that is asked for twice is kept once, and one that depends on no axis is folded at once.
#[derive(Clone, Debug)]
pub struct Tape {
    steps: IndexMap<Step, StepFacts, FxBuildHasher>,
    /// The bits of each entry. The last is a failure, for any place that is out of reach.
    tables: IndexSet<Box<[u64]>, FxBuildHasher>,
    loops: Vec<Loop>,
    /// How many positions each axis has.
    counts: Vec<u64>,
}

impl ColumnId {
    pub const NO: ColumnId = ColumnId(0);
    pub const YES: ColumnId = ColumnId(1);
    pub const FAILED: ColumnId = ColumnId(2);

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Step {
    /// A loop has more, which [`Tape::operands`] gives.
    fn operands(self) -> impl Iterator<Item = ColumnId> {
        let operands = match self {
            Step::Constant(_) | Step::Position(_) | Step::Variable(..) | Step::Loop(_) => [None; 3],
            Step::Entry(_, a)
            | Step::Band(_, a)
            | Step::Above(_, a)
            | Step::Rank(_, a)
            | Step::Ask(_, a)
            | Step::Apply(_, a)
            | Step::Fails(a)
            | Step::Outcome(a, _) => [Some(a), None, None],
            Step::Arithmetic(_, a, b)
            | Step::Sum(a, b)
            | Step::Compare(_, a, b)
            | Step::After(a, b)
            | Step::Either(a, b) => [Some(a), Some(b), None],
            Step::If(a, b, c) => [Some(a), Some(b), Some(c)],
        };
        operands.into_iter().flatten()
    }
}

impl Tape {
    pub fn new(counts: Vec<u64>) -> Tape {
        let mut tape = Tape {
            steps: IndexMap::default(),
            tables: IndexSet::default(),
            loops: Vec::new(),
            counts,
        };
        for x in [0.0, 1.0, f64::NAN] {
            tape.constant(x);
        }
        tape
    }

    pub fn constant(&mut self, x: f64) -> ColumnId {
        // Adding 0 turns −0 into 0.
        let x = if x.is_finite() { x + 0.0 } else { f64::NAN };
        self.keep(Step::Constant(x.to_bits()))
    }

    /// The number, if it is the same for every design.
    pub fn fixed(&self, column: ColumnId) -> Option<f64> {
        match self.step(column) {
            Step::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn axes(&self, column: ColumnId) -> Axes {
        self.steps[column.index()].axes
    }

    fn step(&self, column: ColumnId) -> Step {
        self.steps
            .get_index(column.index())
            .map_or(Step::Constant(f64::NAN.to_bits()), |(step, _)| *step)
    }

    fn never_fails(&self, column: ColumnId) -> bool {
        self.steps[column.index()].never_fails
    }

    /// The entry at `place`, which is counted from 0.
    pub fn entry(&mut self, entries: &[f64], place: ColumnId) -> ColumnId {
        if entries.iter().map(|x| x.to_bits()).all_equal() {
            let only = self.constant(entries.first().copied().unwrap_or(f64::NAN));
            return self.after(place, only);
        }
        if entries.iter().enumerate().all(|(at, &x)| x == at as f64) {
            return place;
        }
        let table = self.table(entries);
        self.add(Step::Entry(table, place))
    }

    /// The place of the last of these rising entries that is no more than `x`.
    pub fn rank(&mut self, entries: &[f64], x: ColumnId) -> ColumnId {
        let table = self.table(entries);
        self.add(Step::Rank(table, x))
    }

    fn table(&mut self, entries: &[f64]) -> usize {
        let bits = entries.iter().chain(&[f64::NAN]).map(|x| x.to_bits());
        self.tables.insert_full(bits.collect()).0
    }

    pub fn arithmetic(&mut self, operator: Operator, a: ColumnId, b: ColumnId) -> ColumnId {
        self.add(Step::Arithmetic(operator, a, b))
    }

    pub fn choose(&mut self, condition: ColumnId, yes: ColumnId, no: ColumnId) -> ColumnId {
        self.add(Step::If(condition, yes, no))
    }

    pub fn after(&mut self, first: ColumnId, then: ColumnId) -> ColumnId {
        self.add(Step::After(first, then))
    }

    pub fn compare(&mut self, comparison: Comparison, a: ColumnId, b: ColumnId) -> ColumnId {
        self.add(Step::Compare(comparison, a, b))
    }

    /// Gives `then` where the condition is yes, and no elsewhere.
    pub fn and(&mut self, condition: ColumnId, then: ColumnId) -> ColumnId {
        self.choose(condition, then, ColumnId::NO)
    }

    pub fn not(&mut self, truth: ColumnId) -> ColumnId {
        self.choose(truth, ColumnId::NO, ColumnId::YES)
    }

    pub fn add(&mut self, step: Step) -> ColumnId {
        if let Some(simpler) = self.simplify(step) {
            return simpler;
        }
        match step {
            Step::Arithmetic(Operator::Add, a, b)
                if self.bounds(a).adds_plainly(self.bounds(b)) =>
            {
                self.keep(Step::Sum(a, b))
            }
            _ => self.keep(step),
        }
    }

    fn keep(&mut self, step: Step) -> ColumnId {
        if let Some(index) = self.steps.get_index_of(&step) {
            return ColumnId(index as u32);
        }
        let (bounds, is_safe) = self.foresee(step);
        let never_fails = matches!(step, Step::Rank(..) | Step::Fails(_))
            || is_safe && step.operands().all(|it| self.never_fails(it));
        let (mut axes, mut loops) = match step {
            Step::Position(axis) => (1 << axis.min(Axes::BITS as usize - 1), 0),
            Step::Variable(id, _) => (0, 1 << self[id].depth),
            _ => (0, 0),
        };
        for operand in self.operands_of(step) {
            let facts = self.steps[operand.index()];
            (axes, loops) = (axes | facts.axes, loops | facts.loops);
        }
        let facts = StepFacts {
            axes,
            never_fails,
            bounds,
            loops,
        };
        ColumnId(self.steps.insert_full(step, facts).0 as u32)
    }

    /// Lists the columns that must be worked out before this one.
    fn operands(&self, column: ColumnId) -> impl Iterator<Item = ColumnId> {
        self.operands_of(self.step(column))
    }

    fn operands_of(&self, step: Step) -> impl Iterator<Item = ColumnId> {
        let captured = match step {
            Step::Loop(id) => &self[id].captured[..],
            _ => &[],
        };
        step.operands().chain(captured.iter().copied())
    }

    /// A column that already says what this step would.
    fn simplify(&mut self, step: Step) -> Option<ColumnId> {
        use ColumnId as C;
        let folded = match step {
            Step::If(C::YES, same, _)
            | Step::If(C::NO, _, same)
            | Step::If(same, C::YES, C::NO) => return Some(same),
            Step::If(condition, yes, no) if yes == no => return Some(self.after(condition, yes)),
            Step::After(first, then) if self.never_fails(first) || first == then => {
                return Some(then);
            }
            Step::Either(C::NO, same) | Step::Either(same, C::NO) => return Some(same),
            Step::Either(C::YES, _) | Step::Either(_, C::YES) => return Some(C::YES),
            Step::Either(a, b) if a == b => return Some(a),
            Step::Either(..) => return None,
            Step::Fails(column) if self.never_fails(column) => 0.0,
            Step::Fails(C::FAILED) => 1.0,
            Step::If(C::FAILED, ..) => f64::NAN,
            Step::If(..) => return None,
            _ if step.operands().any(|operand| operand == C::FAILED) => f64::NAN,
            Step::Arithmetic(Operator::Add | Operator::Subtract, same, C::NO)
            | Step::Arithmetic(Operator::Add, C::NO, same)
            | Step::Arithmetic(Operator::Multiply | Operator::Divide, same, C::YES)
            | Step::Arithmetic(Operator::Multiply, C::YES, same) => return Some(same),
            Step::Arithmetic(Operator::Multiply, other, C::NO)
            | Step::Arithmetic(Operator::Multiply, C::NO, other) => {
                return Some(self.after(other, C::NO));
            }
            Step::Arithmetic(Operator::Power, x, two) if self.fixed(two) == Some(2.0) => {
                return Some(self.arithmetic(Operator::Multiply, x, x));
            }
            Step::Entry(table, place) => kernels::entry(&self.tables[table], self.fixed(place)?),
            Step::Rank(table, x) => kernels::rank(&self.tables[table], self.fixed(x)?),
            Step::Arithmetic(operator, a, b) => {
                kernels::arithmetic(operator, self.fixed(a)?, self.fixed(b)?)
            }
            Step::Apply(function, x) => kernels::apply(function, self.fixed(x)?),
            Step::Compare(comparison, a, b) => {
                kernels::compare(comparison, self.fixed(a)?, self.fixed(b)?)
            }
            _ => return None,
        };
        Some(self.constant(folded))
    }

    /// Every step that these columns need and that is not yet `taken`, each after its operands.
    fn needed(&self, columns: &[ColumnId], taken: &mut [bool]) -> Vec<ColumnId> {
        let (mut open, mut needed) = (columns.to_vec(), Vec::new());
        while let Some(column) = open.pop() {
            if !std::mem::replace(&mut taken[column.index()], true) {
                needed.push(column);
                open.extend(self.operands(column));
            }
        }
        needed.sort_unstable();
        needed
    }
}
