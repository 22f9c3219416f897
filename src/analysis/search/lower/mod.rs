//! Lowers formulas to the tape, by evaluating them with the varied inputs left open.
//!
//! Lists are unrolled, calls and what-ifs are written out, and whatever the fixed inputs decide is
//! asked of the evaluator. So is every operation on names, for each name that it might meet.

mod formula;
mod items;
mod lists;
mod lookup;
mod term;

use super::axis::{Axis, Values};
use super::readers::Readers;
use super::tape::{ColumnId, Step, Tape};
use crate::engine::eval::{Cause, Evaluator, Place, Program};
use crate::engine::vehicle::Design;
use crate::language::graph::{DefId, Domain, Graph, ItemId, NodeId, Role, Value};
use crate::language::quantity::arithmetic::Operator;
use formula::LoweringFrame;
pub use items::RequirementColumns;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{replace, swap, take};
use term::{FAILED, Term};

/// Past these limits the evaluator takes over, since it has no limit on depth.
const MOST_WORK: usize = 400_000;
const DEEPEST: usize = 400;
/// A range of no more values than this is handled value by value, like a list of names.
const FEW: u64 = 256;

/// Something that the tape can't express, and the definition that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Unsupported {
    pub what: &'static str,
    pub def: DefId,
}

pub type Lowered<T> = Result<T, Unsupported>;

/// What a place holds.
#[derive(Clone)]
pub struct Known {
    pub applies: ColumnId,
    pub term: Term,
    /// Whether some design might need an input for it that the vehicle does not give.
    pub may_lack_input: bool,
}

/// The vehicle as it is, or a what-if.
#[derive(Default)]
struct LoweredWorld {
    known: FxHashMap<Place, Lowered<Known>>,
    supposed: FxHashMap<Place, Term>,
}

pub struct Lowerer<'p> {
    pub tape: Tape,
    pub evaluator: Evaluator<'p>,
    graph: &'p Graph,
    /// For each definition, whether an axis might change it.
    varies: Vec<bool>,
    /// The axes, and the inputs of the items in `made`.
    given: FxHashMap<Place, Term>,
    /// For each axis that has `--` among its values, where it has any other.
    sometimes_given: FxHashMap<Place, ColumnId>,
    /// Items whose inputs the evaluator does not know.
    made: FxHashSet<ItemId>,
    world: LoweredWorld,
    /// The worlds around this one, the vehicle as it is first.
    outer: Vec<LoweredWorld>,
    current: DefId,
    lacks_input: bool,
    work: usize,
    depth: usize,
}

impl<'p> Lowerer<'p> {
    pub fn new(
        program: &'p Program,
        design: &Design,
        axes: &[Axis],
        readers: &Readers,
    ) -> Lowerer<'p> {
        let mut lowerer = Lowerer {
            tape: Tape::new(),
            evaluator: Evaluator::new(program, design),
            graph: &program.graph,
            varies: readers.of(axes.iter().map(|axis| axis.place.def)),
            given: FxHashMap::default(),
            sometimes_given: FxHashMap::default(),
            made: FxHashSet::default(),
            world: LoweredWorld::default(),
            outer: Vec::new(),
            current: DefId::default(),
            lacks_input: false,
            work: 0,
            depth: 0,
        };
        for (index, axis) in axes.iter().enumerate() {
            let term = lowerer.axis(index, axis);
            lowerer.given.insert(axis.place, term);
        }
        lowerer
    }

    fn axis(&mut self, index: usize, axis: &Axis) -> Term {
        let position = self.tape.add(Step::Position(index));
        match (&axis.values, axis.values.count()) {
            (Values::Steps(steps), count) if count > FEW => {
                let [first, step, scale] =
                    [steps.first, steps.step, steps.scale].map(|x| self.tape.constant(x));
                let way = self.tape.arithmetic(Operator::Multiply, position, step);
                let scaled = self.tape.arithmetic(Operator::Add, first, way);
                Term::Number(self.tape.arithmetic(Operator::Divide, scaled, scale))
            }
            // The axis's values are not known yet, so nothing may be made of them.
            (_, 0) => Term::Words(position),
            (_, count) if axis.can_be_left_out() => {
                let values = (0..count).map(|at| axis.value(at, &mut self.evaluator));
                let values: Vec<Value> = values.collect();
                let left_out = values.iter().position(|&it| it == Value::Absent);
                let is_left_out = self.is_at(position, left_out.unwrap_or(0), values.len());
                self.sometimes_given
                    .insert(axis.place, self.tape.not(is_left_out));
                let stand_in = |value| {
                    if value == Value::Absent {
                        Value::Failed(u32::MAX)
                    } else {
                        value
                    }
                };
                Term::OneOf(position, values.into_iter().map(stand_in).collect())
            }
            (_, 1) => Term::Fixed(axis.value(0, &mut self.evaluator)),
            (_, count) => {
                let values = (0..count).map(|at| axis.value(at, &mut self.evaluator));
                Term::OneOf(position, values.collect())
            }
        }
    }

    pub fn unsupported(&self, what: &'static str) -> Unsupported {
        Unsupported {
            what,
            def: self.current,
        }
    }

    fn spend(&mut self, work: usize) -> Lowered<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK || self.evaluator.is_spent() {
            Err(self.unsupported("too much to write out"))
        } else {
            Ok(())
        }
    }

    /// Lists every value that an input's bound or section might have, if that can be known.
    pub fn possibilities(&mut self, place: Place, node: NodeId) -> Option<Vec<Value>> {
        let term = self.formula(node, &mut LoweringFrame::new(self.graph, place));
        let (_, values) = self.cases(&term.ok()?).ok()?;
        let sound = values.iter().filter(|value| !value.is_failure());
        Some(sound.copied().collect())
    }

    /// Reads a place that holds a number or a yes/no.
    pub fn read_column(&mut self, place: Place) -> Lowered<ColumnId> {
        let term = self.read(place)?;
        self.column(&term)
    }

    /// What a formula gets by reading a place.
    pub fn read(&mut self, place: Place) -> Lowered<Term> {
        let Known { applies, term, .. } = self.place(place)?;
        self.switch(applies, vec![FAILED, term])
    }

    pub fn place(&mut self, place: Place) -> Lowered<Known> {
        if self.graph[place.def].rolls
            && let Some(first) = self.outer.first_mut()
        {
            // Dice are thrown outside every what-if.
            swap(&mut self.world, first);
            let mut outer = take(&mut self.outer);
            let known = self.place(place);
            swap(&mut self.world, &mut outer[0]);
            self.outer = outer;
            return known;
        }
        if let Some(term) = self.world.supposed.get(&place) {
            return Ok(Known {
                applies: ColumnId::YES,
                term: term.clone(),
                may_lack_input: false,
            });
        }
        if !self.world.known.contains_key(&place) {
            let outer = (
                replace(&mut self.current, place.def),
                take(&mut self.lacks_input),
            );
            let unfinished = Err(self.unsupported("a loop"));
            self.world.known.insert(place, unfinished);
            let known = if self.is_fixed(place) {
                self.fixed(place)
            } else {
                self.definition(place)
            };
            let known = known.map(|(applies, term)| Known {
                applies,
                term,
                may_lack_input: self.lacks_input,
            });
            (self.current, self.lacks_input) = outer;
            self.world.known.insert(place, known);
        }
        let known = self.world.known[&place].clone()?;
        self.lacks_input |= known.may_lack_input;
        Ok(known)
    }

    /// Whether the evaluator can work a place out once, for all designs.
    fn is_fixed(&self, place: Place) -> bool {
        !self.varies[place.def.index()] && self.outer.is_empty() && !self.made.contains(&place.item)
    }

    fn fixed(&mut self, place: Place) -> Lowered<(ColumnId, Term)> {
        let value = self.evaluator.value(place);
        self.spend(0)?;
        self.lacks_input = self
            .evaluator
            .cause(value)
            .is_some_and(Cause::is_missing_input);
        Ok(if value == Value::Absent {
            (ColumnId::NO, FAILED)
        } else {
            (ColumnId::YES, Term::Fixed(value))
        })
    }

    fn definition(&mut self, place: Place) -> Lowered<(ColumnId, Term)> {
        let definition = &self.graph[place.def];
        let applies = self.applies(place)?;
        if [ColumnId::NO, ColumnId::FAILED].contains(&applies) {
            return Ok((applies, FAILED));
        }
        let mut frame = LoweringFrame::new(self.graph, place);
        let is_given = self.is_given(place);
        let default = match definition.formula {
            _ if is_given == ColumnId::YES => FAILED,
            Some(formula) => self.formula(formula, &mut frame)?,
            None => {
                self.lacks_input = true;
                FAILED
            }
        };
        let given = self.given(place).unwrap_or(FAILED);
        let mut term = self.switch(is_given, vec![default, given])?;
        for change in &definition.item_changes {
            frame.locals[change.previous as usize] = term;
            term = self.formula(change.result, &mut frame)?;
        }
        Ok((applies, self.check_domain(place, term, &mut frame)?))
    }

    fn applies(&mut self, place: Place) -> Lowered<ColumnId> {
        match self.graph[place.def].when {
            Some(when) if !self.world.supposed.contains_key(&place) => {
                self.read_column(Place::new(place.item, when))
            }
            _ => Ok(ColumnId::YES),
        }
    }

    /// Gives the column that says where the vehicle gives an input.
    pub fn is_given(&self, place: Place) -> ColumnId {
        match self.sometimes_given.get(&place) {
            Some(&column) => column,
            None if self.given(place).is_some() => ColumnId::YES,
            None => ColumnId::NO,
        }
    }

    pub fn given(&self, place: Place) -> Option<Term> {
        if self.graph[place.def].role != Role::Input {
            return None;
        }
        let varied = self.given.get(&place).cloned();
        varied.or_else(|| self.evaluator.given(place).map(Term::Fixed))
    }

    /// Holds a value to its bounds, its section or the list that it links to.
    fn check_domain(
        &mut self,
        place: Place,
        term: Term,
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        let definition = &self.graph[place.def];
        if matches!(definition.domain, Domain::Any) {
            return Ok(term);
        }
        let mut operands = self.formulas(&definition.domain.nodes(), frame)?;
        operands.insert(0, term);
        match &definition.domain {
            Domain::Bounds(bounds) if !definition.ty.is_list() && !self.are_few(&operands) => {
                let (x, mut in_bounds) = (self.column(&operands[0])?, ColumnId::YES);
                for (&(comparison, _), edge) in bounds.iter().zip(&operands[1..]) {
                    let edge = self.column(edge)?;
                    let holds = self.tape.compare(comparison, x, edge);
                    in_bounds = self.tape.choose(holds, in_bounds, ColumnId::FAILED);
                }
                self.after(in_bounds, operands.swap_remove(0))
            }
            _ => self.tabulate(&operands, |evaluator, values| {
                evaluator.checked_in_domain(place, values)
            }),
        }
    }

    /// Whether these terms have so few combinations that a table of them is the quickest way.
    fn are_few(&self, terms: &[Term]) -> bool {
        let count = |term| {
            self.cases(term)
                .map_or(u64::MAX, |(_, values)| values.len() as u64)
        };
        terms.iter().map(count).fold(1, u64::saturating_mul) <= FEW
    }
}
