//! Runs instructions.

use super::code::Op;
use super::memory::State;
use super::{Cause, Evaluator, Place};
use crate::language::graph::{Content, DefId, ItemId, NodeId, Value};
use crate::language::quantity::arithmetic::Operator;
use crate::language::source::limits;

pub struct Frame<'p> {
    pub code: &'p [Op],
    pub next: usize,
    pub place: Place,
    /// Where its locals start on the stack.
    pub base: usize,
    /// The world to go back to.
    pub caller_world: usize,
    /// The count of guesses read when the frame began. If that grows, the result depends on a loop.
    pub guesses_read: u64,
    /// Where its result is remembered. A function's has no slot, and goes on the stack.
    pub slot: Option<usize>,
}

impl<'p> Evaluator<'p> {
    /// Starts on a definition, whose `arguments` are on top of the stack.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        place: Place,
        code: &'p [Op],
        arguments: usize,
        slot: Option<usize>,
        caller_world: usize,
    ) {
        let base = self.stack.len() - arguments;
        let locals = self.graph[place.def].locals as usize;
        if locals > arguments {
            self.stack.resize(base + locals, Value::Absent);
        }
        self.steps += (code.len() + locals) as u64;
        self.frames.push(Frame {
            code,
            next: 0,
            place,
            base,
            caller_world,
            guesses_read: self.memory.guesses_read,
            slot,
        });
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value::Absent)
    }

    #[inline]
    fn top(&self) -> Value {
        self.stack[self.stack.len() - 1]
    }

    #[inline]
    fn set_top(&mut self, value: Value) {
        let top = self.stack.len() - 1;
        self.stack[top] = value;
    }

    /// Runs until no frame is left.
    pub(super) fn run(&mut self) {
        while !self.frames.is_empty() {
            if self.spent.is_some() || !self.has_room(0) {
                return self.abandon();
            }
            self.resume();
        }
    }

    /// Runs the top frame until it ends, or must wait for another.
    ///
    /// The commonest instructions take numbers apart and change them in place. Copying a whole
    /// value that has just been written would stall the processor.
    #[inline(always)]
    fn resume(&mut self) {
        let depth = self.frames.len() - 1;
        let Frame {
            code,
            mut next,
            place: Place { item, def },
            base,
            ..
        } = self.frames[depth];
        // Gives the value, or else leaves this instruction to be tried again.
        macro_rules! ready {
            ($attempt:expr) => {
                match $attempt {
                    Some(value) => value,
                    None => return self.frames[depth].next = next - 1,
                }
            };
        }
        loop {
            let op = &code[next];
            next += 1;
            match *op {
                Op::Constant(value) => self.stack.push(value),
                Op::ReadVehicle { def, slot, node } => {
                    match (self.memory.world, &self.memory.slots[slot as usize]) {
                        (0, &(Value::Number(x), State::Known)) => self.stack.push(Value::Number(x)),
                        (0, &(Value::Row(row), State::Known)) => self.stack.push(Value::Row(row)),
                        (0, (_, State::Unknown)) if self.spent.is_none() => {
                            self.frames[depth].next = next - 1;
                            return self.start(Place::of_vehicle(def), slot as usize, 0);
                        }
                        _ => {
                            let value = ready!(self.read(Place::of_vehicle(def), node));
                            self.stack.push(value);
                        }
                    }
                }
                Op::Read { def, node } => {
                    let value = ready!(self.read(self.nearest(item, def), node));
                    self.stack.push(value);
                }
                Op::This(part) => self
                    .stack
                    .push(Value::Item(self.store.enclosing(item, part))),
                Op::Field { def, node } => {
                    if let Value::Item(item) = self.top() {
                        let value = ready!(self.read(Place { item, def }, node));
                        self.set_top(value);
                    }
                }
                Op::Cell { column, node } => {
                    if let Some(top) = self.stack.last_mut()
                        && let Value::Row(row) = *top
                        && let Content::Constant(value) =
                            &self.graph[row].cells[column as usize].content
                    {
                        *top = *value;
                    } else {
                        let value = ready!(self.cell(self.top(), column as usize, node));
                        self.set_top(value);
                    }
                }
                Op::Local(local) => self.stack.push(self.stack[base + local as usize]),
                Op::Store(local) => self.stack[base + local as usize] = self.pop(),
                Op::Arithmetic(operator, node) => match self.stack[..] {
                    [.., Value::Number(b)] => {
                        self.stack.pop();
                        self.calculate(operator, b, node);
                    }
                    _ => self.keep_first_failure(),
                },
                Op::ArithmeticBy(operator, b, node) => self.calculate(operator, b, node),
                Op::Apply(function, node) => {
                    if let Value::Number(x) = self.top() {
                        let y = function.apply(x);
                        let value = if y.is_finite() {
                            Value::Number(y)
                        } else {
                            self.fail(node, Cause::Arithmetic(function.fault(x)))
                        };
                        self.set_top(value);
                    }
                }
                Op::Compare(comparison) => match self.stack[..] {
                    [.., Value::Number(a), Value::Number(b)] => {
                        self.stack.pop();
                        self.set_top(Value::YesNo(comparison.holds(a, b)));
                    }
                    _ => self.keep_first_failure(),
                },
                Op::Not => {
                    if let Value::YesNo(truth) = self.top() {
                        self.set_top(Value::YesNo(!truth));
                    }
                }
                Op::Jump(to) => next = to as usize,
                Op::Branch { otherwise, end } => match self.pop() {
                    Value::YesNo(true) => {}
                    Value::YesNo(false) => next = otherwise as usize,
                    failure => {
                        self.stack.push(failure);
                        next = end as usize;
                    }
                },
                Op::Continue { on, end } => match self.top() {
                    Value::YesNo(truth) if truth == on => drop(self.pop()),
                    _ => next = end as usize,
                },
                Op::Call { function, .. } => {
                    self.frames[depth].next = next;
                    return self.enter(
                        self.nearest(item, function),
                        self.program.code(function),
                        self.graph[function].parameters.len(),
                        None,
                        self.memory.world,
                    );
                }
                Op::ForStart { local, end } => match self.top() {
                    list @ Value::List { .. } => {
                        self.pop();
                        let (state, height) = (base + local as usize, self.stack.len() as u32);
                        self.stack[state + 1] = list;
                        self.stack[state + 2] = Value::List {
                            start: height,
                            len: 0,
                        };
                    }
                    _ => next = end as usize,
                },
                Op::ForNext { local, done } => {
                    self.steps += u64::from(done) - next as u64;
                    if self.steps > limits::STEPS || self.spent.is_some() {
                        return;
                    }
                    match &mut self.stack[base + local as usize + 1] {
                        Value::List { start, len } if *len > 0 => {
                            let element = self.store.elements[*start as usize];
                            (*start, *len) = (*start + 1, *len - 1);
                            self.stack[base + local as usize] = element;
                        }
                        _ => next = done as usize,
                    }
                }
                Op::ForEnd { local } => {
                    if let Value::List { start, .. } = self.stack[base + local as usize + 2] {
                        let list = self.gather(start as usize);
                        self.stack.truncate(start as usize);
                        self.stack.push(list);
                    }
                }
                Op::NewItem {
                    part,
                    local,
                    node,
                    end,
                } => match self.top() {
                    Value::Item(parent)
                        if self.store[parent].depth < limits::NESTING && self.has_room(0) =>
                    {
                        self.pop();
                        self.make_item(part, parent, node, base + local as usize);
                    }
                    _ => {
                        let failure = if self.has_room(0) {
                            self.fail(node, Cause::ItemsTooDeep)
                        } else {
                            self.exhausted()
                        };
                        self.set_top(failure);
                        next = end as usize;
                    }
                },
                Op::Give { local, def, node } => {
                    if let (value, Value::Item(item)) =
                        (self.pop(), self.stack[base + local as usize])
                    {
                        self.give(Place { item, def }, value, self.graph.span(node));
                    }
                }
                Op::Suppose { node, end } => {
                    if let Err(failure) = self.suppose(node) {
                        self.stack.push(failure);
                        next = end as usize;
                    }
                }
                Op::Leave => self.memory.leave(),
                Op::GoalStart { node, end } => {
                    if let Err(failure) = self.start_goal(node, base) {
                        self.stack.push(failure);
                        next = end as usize;
                    }
                }
                Op::GoalStep { node, again } => match self.step_goal(node, base) {
                    Some(answer) => self.stack.push(answer),
                    None => {
                        self.steps += next as u64 - u64::from(again);
                        return self.frames[depth].next = again as usize;
                    }
                },
                Op::Settle { start, pass } => {
                    let value =
                        ready!(self.settle(Place::new(item, start), Place::new(item, pass)));
                    self.stack.push(value);
                }
                Op::Exists(probe) => self.set_top(self.exists(self.top(), probe)),
                Op::Equal(_) if let [.., Value::Row(a), Value::Row(b)] = self.stack[..] => {
                    self.steps += 1;
                    self.stack.pop();
                    self.set_top(Value::YesNo(a == b));
                }
                Op::Operate(node) | Op::Equal(node) => ready!(self.operate(node)),
                Op::Given { end } => {
                    self.note_input(Place { item, def });
                    if let Some((value, _)) = self.memory.given(self.slot(Place { item, def })) {
                        self.stack.push(value);
                        next = end as usize;
                    }
                }
                Op::Missing | Op::Broken => {
                    let cause = if matches!(op, Op::Missing) {
                        Cause::MissingInput
                    } else {
                        Cause::Reported
                    };
                    let failure = self.fail_at(Place { item, def }, None, cause);
                    self.stack.push(failure);
                }
                Op::CheckDomain => self.check_domain(Place { item, def }),
                Op::MatchTwins => {
                    let value = self.match_twins(Place { item, def }, self.top());
                    self.set_top(value);
                }
                Op::Adopt => self.adopt(Place { item, def }, self.top()),
                Op::Note(node) => self.note(node, self.top()),
                // Work that ran over the budget may be incomplete, so its result is not kept.
                Op::Return if self.steps > limits::STEPS => return,
                Op::Return => return self.finish(),
            }
        }
    }

    #[inline(always)]
    fn calculate(&mut self, operator: Operator, b: f64, node: NodeId) {
        if let [.., Value::Number(a)] = &mut self.stack[..] {
            let result = operator.apply(*a, b);
            if result.is_finite() {
                *a = result;
            } else {
                let fault = operator.fault(*a, b);
                let failure = self.fail(node, Cause::Arithmetic(fault));
                self.set_top(failure);
            }
        }
    }

    /// Replaces two operands, of which one at least has failed, with the first failure.
    #[cold]
    fn keep_first_failure(&mut self) {
        let second = self.pop();
        if !self.top().is_failure() {
            self.set_top(second);
        }
    }

    /// Finds a definition's place in the nearest item of its part, looking from `item` outward.
    #[inline]
    pub fn nearest(&self, item: ItemId, def: DefId) -> Place {
        Place::new(self.store.enclosing(item, self.graph[def].owner), def)
    }

    /// Gives what a formula gets by reading a place, or `None` if a frame must run first.
    pub(super) fn read(&mut self, place: Place, node: NodeId) -> Option<Value> {
        Some(match self.demand(place)? {
            Value::Absent => self.fail(node, Cause::DoesNotApply(place)),
            Value::Failed(failure) => self.pass_on(failure),
            value => value,
        })
    }

    #[inline(always)]
    fn finish(&mut self) {
        let Some(frame) = self.frames.pop() else {
            return;
        };
        let is_looped = self.memory.guesses_read != frame.guesses_read;
        match (frame.slot, &self.stack[..]) {
            (Some(slot), &[.., Value::Number(x)]) if self.memory.world == 0 && !is_looped => {
                self.memory.slots[slot] = (Value::Number(x), State::Known);
                self.stack.truncate(frame.base);
            }
            (slot, _) => {
                let value = self.pop();
                self.stack.truncate(frame.base);
                match slot {
                    Some(slot) => self.memory.remember(slot, value, is_looped),
                    None => self.stack.push(value),
                }
            }
        }
        self.memory.world = frame.caller_world;
    }

    /// Whether the budget allows more steps, and this many more bytes.
    #[inline]
    pub(super) fn has_room(&self, bytes: usize) -> bool {
        self.steps <= limits::STEPS && self.store.bytes.saturating_add(bytes) <= limits::MEMORY
    }

    /// Ends the vehicle's budget.
    #[cold]
    pub(super) fn exhausted(&mut self) -> Value {
        let cause = if self.steps > limits::STEPS {
            Cause::OutOfSteps
        } else {
            Cause::OutOfMemory
        };
        let place = self.current_place();
        let failure = self
            .spent
            .unwrap_or_else(|| self.fail_at(place, None, cause));
        *self.spent.insert(failure)
    }

    /// Drops all unfinished work, once the budget is spent.
    #[cold]
    fn abandon(&mut self) {
        self.exhausted();
        self.frames.clear();
        self.stack.clear();
        self.solvers.clear();
        self.bisections.clear();
        self.memory.leave_all();
    }
}
