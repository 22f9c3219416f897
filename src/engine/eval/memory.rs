//! Remembers each result, by definition, item and world.
//!
//! A world is the vehicle as it is, a what-if, or one pass of a loop. The first has a slot for
//! everything; the others hold only what they come to need.

use super::machine::Frame;
use super::{Cause, Evaluator, Place, first_failure};
use crate::language::graph::{Node, NodeId, Value};
use crate::language::source::{Span, limits};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What a result in a further world costs, in steps, which also bounds their memory.
const REMEMBERING: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Unknown,
    Running,
    Known,
    /// The result depends on a loop. Other loops' passes redo it, so all loops move together.
    Looped,
}

pub type Supposed = Rc<Vec<(Place, Value)>>;

pub struct World {
    results: FxHashMap<usize, (Value, State)>,
    /// The world that this one was entered from.
    outer: usize,
    /// What this what-if, and those around it, set.
    pub supposed: Supposed,
    /// A pass has a solver. It keeps any result that owes nothing to the loop in the outer world.
    pub solver: Option<usize>,
    what_if: Option<NodeId>,
}

#[derive(Default)]
pub struct Memory {
    pub slots: Vec<(Value, State)>,
    /// For each slot, its place in `givens` counted from 1, or 0. Most slots are not given.
    given: Vec<u32>,
    givens: Vec<(Value, Span)>,
    /// What what-ifs have set, by slot, in the items that were made inside them.
    pinned: FxHashMap<usize, Value>,
    /// World 0 is the vehicle as it is, and any other is `further[world - 1]`.
    pub world: usize,
    further: Vec<World>,
    /// Counts reads of values that depend on a loop, so that a frame can tell if it made one.
    pub guesses_read: u64,
}

impl Memory {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.given.clear();
        self.givens.clear();
        self.pinned.clear();
        self.leave_all();
    }

    pub fn add_slots(&mut self, count: usize) -> usize {
        let base = self.slots.len();
        self.slots
            .resize(base + count, (Value::Absent, State::Unknown));
        self.given.resize(base + count, 0);
        base
    }

    #[inline]
    pub fn given(&self, slot: usize) -> Option<(Value, Span)> {
        let index = (self.given[slot] as usize).wrapping_sub(1);
        self.givens.get(index).copied()
    }

    #[inline]
    pub fn give(&mut self, slot: usize, given: (Value, Span)) {
        match self.given[slot] {
            0 => {
                self.givens.push(given);
                self.given[slot] = self.givens.len() as u32;
            }
            place => self.givens[place as usize - 1] = given,
        }
    }

    pub fn take_back(&mut self, slot: usize) {
        self.given[slot] = 0;
        self.slots[slot] = (Value::Absent, State::Unknown);
    }

    pub fn current(&self) -> Option<&World> {
        self.further.get(self.world.wrapping_sub(1))
    }

    pub fn supposed(&self) -> Supposed {
        self.current()
            .map(|world| world.supposed.clone())
            .unwrap_or_default()
    }

    /// Finds the innermost what-if that is being worked out.
    pub fn what_if(&self) -> Option<NodeId> {
        self.further.iter().rev().find_map(|world| world.what_if)
    }

    pub fn enter(&mut self, supposed: Supposed, solver: Option<usize>) {
        self.further.push(World {
            results: FxHashMap::default(),
            outer: self.world,
            supposed,
            solver,
            what_if: None,
        });
        self.world = self.further.len();
    }

    pub fn leave(&mut self) {
        self.world = self.further.pop().map_or(0, |world| world.outer);
    }

    pub fn leave_all(&mut self) {
        self.further.clear();
        self.world = 0;
    }

    /// Empties the current world, for a loop's next pass.
    pub fn forget(&mut self) {
        self.further[self.world - 1].results.clear();
    }

    #[inline]
    fn get(&self, world: usize, slot: usize) -> (Value, State) {
        match world {
            0 => self.slots[slot],
            _ => self.further[world - 1]
                .results
                .get(&slot)
                .copied()
                .unwrap_or((Value::Absent, State::Unknown)),
        }
    }

    #[inline]
    fn set(&mut self, world: usize, slot: usize, result: (Value, State)) {
        match world {
            0 => self.slots[slot] = result,
            _ => drop(self.further[world - 1].results.insert(slot, result)),
        }
    }

    /// If the current world is a pass, gives the world that its loop is being solved for.
    #[inline]
    fn home(&self) -> Option<usize> {
        self.current()
            .filter(|world| world.solver.is_some())
            .map(|world| world.outer)
    }

    #[inline]
    pub fn recall(&self, slot: usize) -> (Value, State) {
        let shared = self
            .home()
            .map(|home| self.get(home, slot))
            .filter(|(_, state)| *state == State::Known);
        shared.unwrap_or_else(|| self.get(self.world, slot))
    }

    #[inline]
    pub fn remember(&mut self, slot: usize, value: Value, looped: bool) {
        let world = self.home().filter(|_| !looped).unwrap_or(self.world);
        let state = if looped { State::Looped } else { State::Known };
        self.set(world, slot, (value, state));
    }
}

fn places(frames: &[Frame]) -> Box<[Place]> {
    frames.iter().map(|frame| frame.place).collect()
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn slot(&self, place: Place) -> usize {
        self.store[place.item].base + self.graph[place.def].slot as usize
    }

    /// Gives a place's value if it is known. Otherwise it pushes a frame to work it out.
    #[inline]
    pub(super) fn demand(&mut self, place: Place) -> Option<Value> {
        let (slot, caller_world) = (self.slot(place), self.memory.world);
        if caller_world != 0 && self.graph[place.def].rolls {
            self.memory.world = 0;
        }
        let value = match self.memory.recall(slot) {
            (value, State::Known) => value,
            (value, State::Looped) => {
                self.memory.guesses_read += 1;
                value
            }
            _ if self.spent.is_some() => self.exhausted(),
            (_, State::Running) => self.circle(place),
            _ if self.memory.world != 0
                && let Some(&value) = self.memory.pinned.get(&slot) =>
            {
                value
            }
            (_, State::Unknown) => {
                self.start(place, slot, caller_world);
                return None;
            }
        };
        self.memory.world = caller_world;
        Some(value)
    }

    #[inline(always)]
    pub(super) fn start(&mut self, place: Place, slot: usize, caller_world: usize) {
        let world = self.memory.world;
        self.steps += if world == 0 { 0 } else { REMEMBERING };
        self.memory
            .set(world, slot, (Value::Absent, State::Running));
        let code = self.program.code(place.def);
        self.enter(place, code, 0, Some(slot), caller_world);
    }

    /// The failure for reading a place that is still being worked out.
    #[cold]
    fn circle(&mut self, place: Place) -> Value {
        let start = self.frames.iter().rposition(|frame| frame.place == place);
        let circle = places(&self.frames[start.unwrap_or(0)..]);
        self.steps += circle.len() as u64;
        self.store.bytes += size_of_val(&*circle);
        self.fail_at(place, None, Cause::Circle(circle))
    }

    /// Enters the what-if of `node`, whose items and values are on the stack.
    pub(super) fn suppose(&mut self, node: NodeId) -> Result<(), Value> {
        let Node::WhatIf(_, settings) = &self.graph[node] else {
            return Ok(());
        };
        let operands = self.stack.split_off(self.stack.len() - 2 * settings.len());
        if let Some(failure) = first_failure(&operands) {
            return Err(failure);
        }
        if self.memory.further.len() >= limits::NESTING {
            let (place, outer) = (self.current_place(), &self.frames[..self.frames.len() - 1]);
            let start = outer.iter().rposition(|frame| frame.place == place);
            let circle = start.map(|start| places(&outer[start..]));
            return Err(self.fail(node, Cause::WhatIfsTooDeep(circle.unwrap_or_default())));
        }
        let mut supposed: indexmap::IndexMap<Place, Value, rustc_hash::FxBuildHasher> =
            self.memory.supposed().iter().copied().collect();
        for (setting, pair) in settings.iter().zip(operands.chunks(2)) {
            if let [Value::Item(item), value] = *pair {
                supposed.insert(Place::new(item, setting.def), value);
            }
        }
        self.enter_what_if(Rc::new(supposed.into_iter().collect()));
        self.memory.further[self.memory.world - 1].what_if = Some(node);
        Ok(())
    }

    pub(super) fn enter_what_if(&mut self, supposed: Supposed) {
        self.steps += REMEMBERING * (1 + supposed.len() as u64);
        self.memory.enter(supposed.clone(), None);
        for &(place, value) in supposed.iter() {
            self.memory.remember(self.slot(place), value, false);
        }
    }

    /// Sets a value of an item for as long as it lasts, which is within the current what-if.
    pub(super) fn pin(&mut self, place: Place, value: Value) {
        self.memory.pinned.insert(self.slot(place), value);
        // The formula that made the item may have read it already.
        let (base, count) = (self.store[place.item].base, self.part(place.item).slots);
        self.steps += u64::from(count);
        for world in [Some(self.memory.world), self.memory.home()]
            .into_iter()
            .flatten()
        {
            if let Some(world) = self.memory.further.get_mut(world.wrapping_sub(1)) {
                (base..base + count as usize).for_each(|slot| _ = world.results.remove(&slot));
            }
        }
    }

    pub fn is_pinned(&self, place: Place) -> bool {
        self.memory.pinned.contains_key(&self.slot(place))
    }

    /// Whether the vehicle, or a what-if, sets this place.
    pub(super) fn is_set(&self, place: Place) -> bool {
        self.given_at(place).is_some() || self.is_supposed(place)
    }

    pub(super) fn is_supposed(&self, place: Place) -> bool {
        self.memory.current().is_some_and(|world| {
            world.supposed.iter().any(|(set, _)| *set == place) || self.is_pinned(place)
        })
    }
}
