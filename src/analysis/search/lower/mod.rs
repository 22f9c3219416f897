//! Lowers formulas to the tape, by evaluating them with the varied inputs left open.
//!
//! Lists are unrolled, calls and what-ifs are written out, and whatever the fixed inputs decide is
//! asked of the evaluator. So is every operation on names, for each name that it might meet.

mod axes;
mod formula;
mod hoist;
mod interpolation;
mod items;
mod lists;
mod lookup;
mod loops;
mod term;

use super::hoisted::Hoisted;
use super::readers::Reach;
use super::space::{Coordinates, Space};
use super::tape::{ColumnId, Tape};
use crate::engine::eval::{Cause, Evaluator, Place};
use crate::language::graph::{DefId, Domain, Graph, ItemId, NodeId, PartId, Role, Value};
use formula::LoweringFrame;
pub use items::RequirementColumns;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{replace, take};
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
    pub reads: Reads,
}

/// What working a place out has involved.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    /// Whether some design might need an input for it that the vehicle does not give.
    pub missing_input: bool,
    /// Whether it depends on a loop, so that each pass of any loop must work it out again.
    guess: bool,
}

/// The vehicle as it is, a what-if, or one pass of a loop in the world before it.
#[derive(Default)]
struct LoweredWorld {
    known: FxHashMap<Place, Lowered<Known>>,
    supposed: FxHashMap<Place, Term>,
    /// What the loops that have been solved come to, by their formulas' places.
    settled: FxHashMap<Place, Term>,
    /// Only a pass has these.
    members: Option<loops::Members>,
}

pub struct Lowerer<'s> {
    pub tape: Tape,
    pub evaluator: Evaluator<'s>,
    pub hoisted: Vec<Hoisted>,
    space: &'s Space,
    graph: &'s Graph,
    coordinates: Coordinates,
    /// How many designs will be tried, which says what is worth hoisting.
    designs: f64,
    /// For each definition, whether an axis might change it, and whether it might read a loop.
    varies: Vec<bool>,
    reads_loop: Vec<bool>,
    /// What each axis might change. This is found when the first thing is hoisted.
    reaches: Option<Vec<Reach>>,
    /// The axes, and the inputs of the items in `made`.
    given: FxHashMap<Place, Term>,
    /// For each axis that has `--` among its values, where it has any other.
    sometimes_given: FxHashMap<Place, ColumnId>,
    /// Items whose inputs the evaluator does not know.
    made: FxHashSet<ItemId>,
    /// Every evaluator gives the same numbers to the items before this one.
    first_unwritten: ItemId,
    held: FxHashMap<PartId, Lowered<items::HeldItems>>,
    /// The first is the vehicle as it is, and the last is the current one.
    worlds: Vec<LoweredWorld>,
    current: DefId,
    reads: Reads,
    open_loops: u32,
    /// A thrifty lowerer makes no loops and hoists nothing.
    is_thrifty: bool,
    pub work: usize,
    most_work: usize,
    depth: usize,
}

impl<'s> Lowerer<'s> {
    pub fn new(space: &'s Space, coordinates: Coordinates, designs: f64) -> Lowerer<'s> {
        let evaluator = Evaluator::new(&space.rules.program, &space.design);
        let mut lowerer = Lowerer {
            tape: Tape::new(space.counts(coordinates)),
            first_unwritten: evaluator.store.next_item(),
            evaluator,
            hoisted: Vec::new(),
            space,
            graph: space.graph(),
            coordinates,
            designs,
            varies: space.readers.of(space.varied().map(|place| place.def)),
            reads_loop: space.readers.of_loops(),
            reaches: None,
            given: FxHashMap::default(),
            sometimes_given: FxHashMap::default(),
            made: FxHashSet::default(),
            held: FxHashMap::default(),
            worlds: vec![LoweredWorld::default()],
            current: DefId::default(),
            reads: Reads::default(),
            open_loops: 0,
            is_thrifty: false,
            work: 0,
            most_work: MOST_WORK,
            depth: 0,
        };
        lowerer.open_axes();
        lowerer
    }

    /// From now on it gives up on whatever takes more than this much work, or would be slow to run.
    pub fn be_thrifty(&mut self, work: usize) {
        self.is_thrifty = true;
        self.most_work = MOST_WORK.min(self.work.saturating_add(work));
    }

    fn world(&self) -> &LoweredWorld {
        &self.worlds[self.worlds.len() - 1]
    }

    fn world_mut(&mut self) -> &mut LoweredWorld {
        let last = self.worlds.len() - 1;
        &mut self.worlds[last]
    }

    fn is_in_what_if(&self) -> bool {
        self.worlds[1..].iter().any(|world| world.members.is_none())
    }

    pub fn unsupported(&self, what: &'static str) -> Unsupported {
        Unsupported {
            what,
            def: self.current,
        }
    }

    fn spend(&mut self, work: usize) -> Lowered<()> {
        let total = self.work.saturating_add(work);
        self.work = total.min(self.most_work + 1);
        if total > self.most_work || self.evaluator.is_spent() {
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
        if self.graph[place.def].rolls && self.worlds.len() > 1 {
            // Dice are thrown outside every what-if and loop.
            let inner = self.worlds.split_off(1);
            let known = self.place(place);
            self.worlds.extend(inner);
            return known;
        }
        if let Some(term) = self.world().supposed.get(&place) {
            return Ok(Known {
                applies: ColumnId::YES,
                term: term.clone(),
                reads: Reads::default(),
            });
        }
        let known = self.recall(place).unwrap_or_else(|| self.work_out(place))?;
        self.reads.missing_input |= known.reads.missing_input;
        self.reads.guess |= known.reads.guess;
        Ok(known)
    }

    /// The world that keeps whatever owes nothing to a loop. A pass leaves that to the one before it.
    fn home(&self) -> usize {
        self.worlds.len() - 1 - usize::from(self.world().members.is_some())
    }

    fn recall(&self, place: Place) -> Option<Lowered<Known>> {
        let shared = self.worlds[self.home()].known.get(&place);
        let shared = shared.filter(|known| known.as_ref().is_ok_and(|it| !it.reads.guess));
        shared.or_else(|| self.world().known.get(&place)).cloned()
    }

    fn work_out(&mut self, place: Place) -> Lowered<Known> {
        let outer = (replace(&mut self.current, place.def), take(&mut self.reads));
        let unfinished = Err(self.unsupported("a value that may read itself"));
        self.world_mut().known.insert(place, unfinished);
        let known = if self.is_fixed(place) {
            self.fixed(place)
        } else {
            self.definition(place)
        };
        let reads = self.reads;
        let known = known.map(|(applies, term)| Known {
            applies,
            term,
            reads,
        });
        (self.current, self.reads) = outer;
        let world = match known {
            Ok(_) if !reads.guess => self.home(),
            _ => self.worlds.len() - 1,
        };
        self.worlds[world].known.insert(place, known.clone());
        known
    }

    /// Whether the evaluator can work a place out once, for all designs.
    fn is_fixed(&self, place: Place) -> bool {
        let is_in_pass = self.world().members.is_some() && self.reads_loop[place.def.index()];
        !(self.varies[place.def.index()]
            || is_in_pass
            || self.is_in_what_if()
            || self.made.contains(&place.item))
    }

    fn fixed(&mut self, place: Place) -> Lowered<(ColumnId, Term)> {
        let value = self.evaluator.value(place);
        self.spend(0)?;
        self.reads = Reads {
            missing_input: self
                .evaluator
                .cause(value)
                .is_some_and(Cause::is_missing_input),
            guess: self.reads_loop[place.def.index()],
        };
        Ok(if value == Value::Absent {
            (ColumnId::NO, FAILED)
        } else {
            (ColumnId::YES, Term::Fixed(value))
        })
    }

    fn definition(&mut self, place: Place) -> Lowered<(ColumnId, Term)> {
        let applies = self.applies(place)?;
        if [ColumnId::NO, ColumnId::FAILED].contains(&applies) {
            return Ok((applies, FAILED));
        }
        let term = self
            .own_value(place)
            .or_else(|cause| self.hoist_value(place, None, cause))?;
        Ok((applies, term))
    }

    fn own_value(&mut self, place: Place) -> Lowered<Term> {
        let definition = &self.graph[place.def];
        let mut frame = LoweringFrame::new(self.graph, place);
        let is_given = self.is_given(place);
        let default = match definition.formula {
            _ if is_given == ColumnId::YES => FAILED,
            Some(formula) => self.formula(formula, &mut frame)?,
            None => {
                self.reads.missing_input = true;
                FAILED
            }
        };
        let given = self.given(place).unwrap_or(FAILED);
        let mut term = self.switch(is_given, vec![default, given])?;
        for change in &definition.item_changes {
            frame.locals[change.previous as usize] = term;
            term = self.formula(change.result, &mut frame)?;
        }
        self.check_domain(place, term, &mut frame)
    }

    fn applies(&mut self, place: Place) -> Lowered<ColumnId> {
        match self.graph[place.def].when {
            Some(when) if !self.world().supposed.contains_key(&place) => {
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
        operands.insert(0, term.clone());
        let Term::List(mut sound, elements) = term else {
            return self.check_element(place, &operands, definition.ty.is_list());
        };
        let (edges, mut elements) = (self.all_sound(&operands[1..]), elements.to_vec());
        sound = self.tape.after(edges, sound);
        for element in &mut elements {
            operands[0] = element.term.clone();
            element.term = self.check_element(place, &operands, false)?;
            let own = self.soundness(&element.term);
            let own = self.tape.and(element.present, own);
            sound = self.tape.after(own, sound);
        }
        Ok(self.list(sound, elements))
    }

    /// The first operand is the value, and the rest are its domain's.
    fn check_element(&mut self, place: Place, operands: &[Term], is_list: bool) -> Lowered<Term> {
        match &self.graph[place.def].domain {
            Domain::Bounds(bounds) if !is_list && !self.are_few(operands) => {
                let (x, mut in_bounds) = (self.column(&operands[0])?, ColumnId::YES);
                for (&(comparison, _), edge) in bounds.iter().zip(&operands[1..]) {
                    let edge = self.column(edge)?;
                    let holds = self.tape.compare(comparison, x, edge);
                    in_bounds = self.tape.choose(holds, in_bounds, ColumnId::FAILED);
                }
                self.after(in_bounds, operands[0].clone())
            }
            _ => self.tabulate(operands, |evaluator, values| {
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
