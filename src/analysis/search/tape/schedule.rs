//! Fits a tape to a layout, by giving each step its stage, its lanes and its buffer.

use super::layout::weight;
use super::spread::Spread;
use super::{Axes, ColumnId, Layout, LoopId, LoopKind, Step, Tape};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::iter::zip;

/// Columns start on a cache line and are padded to the end of one, so no loop has a ragged end.
pub const LINE: usize = 8;

#[derive(Debug)]
pub struct Schedule {
    pub layout: Layout,
    pub(super) tables: Vec<Box<[u64]>>,
    pub(super) stages: Vec<Stage>,
    pub(super) spreads: Vec<Spread>,
    pub(super) loops: Vec<LoopShape>,
    /// Where the results are, with a lane for every design of the block.
    pub(super) results: Vec<Buffer>,
    /// How many numbers a machine must hold.
    pub size: usize,
    pub steps: usize,
    /// About how many multiplications a design would cost if nothing were hoisted.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopShape {
    pub kind: LoopKind,
    pub variables: usize,
    pub lanes: usize,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub instructions: Vec<Instruction>,
    /// If this is yes in all its lanes, the rest of the block is skipped.
    pub gate: Option<Buffer>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub action: Action,
    /// The instruction runs again when one of these axes has turned.
    pub turning: Axes,
    pub operands: [Buffer; 3],
    pub out: Buffer,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Step(Step),
    /// Repeats its operand's lanes, by one of the schedule's `spreads`.
    Spread(usize),
    /// Hands its operand to one of the schedule's `loops`, as the start or result of this number.
    Store(usize, usize),
    /// Gives one of a loop's variables.
    Load(usize, usize),
    Begin(usize),
    /// Ends a loop's pass, and goes back by this many instructions if it needs another.
    Repeat(usize, usize),
}

/// A stretch of a machine's numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Buffer {
    pub start: usize,
    pub lanes: usize,
}

impl Buffer {
    #[inline(always)]
    pub fn padded(self) -> usize {
        if self.lanes == 1 {
            1
        } else {
            self.lanes.next_multiple_of(LINE)
        }
    }
}

/// An instruction that has no buffer yet. Its operands are the indexes of earlier ones.
struct PendingInstruction {
    action: Action,
    stage: usize,
    turning: Axes,
    lanes: usize,
    operands: Vec<usize>,
    /// Its last reader, if all its readers run whenever it does. Its buffer is free after that.
    last_reader: Option<usize>,
}

struct Scheduler<'a> {
    tape: &'a Tape,
    layout: &'a Layout,
    pending: Vec<PendingInstruction>,
    stage: usize,
    /// The index of the instruction that gives each column in each shape.
    placed: FxHashMap<(ColumnId, Axes), usize>,
    spreads: IndexSet<(Axes, Axes)>,
    /// For each column, whether it has been placed.
    taken: Vec<bool>,
    loops: IndexMap<LoopId, LoopShape>,
    /// The first instruction of the innermost loop that is being placed.
    loop_start: usize,
    steps: usize,
    weight: f64,
}

impl Schedule {
    /// Each of `gates` ends a stage, and the `results` come last.
    pub fn new(tape: &Tape, layout: Layout, gates: &[ColumnId], results: &[ColumnId]) -> Schedule {
        let mut scheduler = Scheduler {
            tape,
            layout: &layout,
            pending: Vec::new(),
            stage: 0,
            placed: FxHashMap::default(),
            spreads: IndexSet::new(),
            taken: vec![false; tape.steps.len()],
            loops: IndexMap::new(),
            loop_start: 0,
            steps: 0,
            weight: 0.0,
        };
        let mut ends = Vec::new();
        for &gate in gates {
            scheduler.steps(&[gate]);
            ends.push(scheduler.shaped(gate, layout.shape(tape.axes(gate))));
            scheduler.stage += 1;
        }
        scheduler.steps(results);
        for &result in results {
            ends.push(scheduler.shaped(result, layout.shape(Axes::MAX)));
        }
        let mut pending = scheduler.pending;
        ends.iter().for_each(|&end| pending[end].last_reader = None);

        let (buffers, size) = allocate(&pending);
        let mut stages: Vec<Stage> = (0..=gates.len()).map(|_| Stage::default()).collect();
        for (instruction, &out) in pending.iter().zip(&buffers) {
            let mut operands = [Buffer::default(); 3];
            for (operand, &from) in zip(&mut operands, &instruction.operands) {
                *operand = buffers[from];
            }
            stages[instruction.stage].instructions.push(Instruction {
                action: instruction.action,
                turning: instruction.turning,
                operands,
                out,
            });
        }
        let mut ends = ends.into_iter().map(|end| buffers[end]);
        for stage in &mut stages[..gates.len()] {
            stage.gate = ends.next();
        }
        let spread = |(narrow, wide)| layout.spread(narrow, wide);
        Schedule {
            tables: tape.tables.iter().cloned().collect(),
            stages,
            spreads: scheduler.spreads.into_iter().map(spread).collect(),
            results: ends.collect(),
            size,
            steps: scheduler.steps,
            weight: scheduler.weight,
            loops: scheduler.loops.into_values().collect(),
            layout,
        }
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }

    /// Lists the questions that it puts to the oracle.
    pub fn asks(&self) -> impl Iterator<Item = usize> {
        let instructions = self.stages.iter().flat_map(|stage| &stage.instructions);
        instructions.filter_map(|instruction| match instruction.action {
            Action::Step(Step::Ask(ask, _)) => Some(ask),
            _ => None,
        })
    }
}

impl Scheduler<'_> {
    /// Places every step that these columns still need.
    fn steps(&mut self, columns: &[ColumnId]) {
        for column in self.tape.needed(columns, &mut self.taken) {
            self.weight += weight(self.tape, column);
            self.place(column, self.tape.axes(column));
        }
    }

    /// A step inside a loop has the loop's `axes`, since it depends on them through the variables.
    fn place(&mut self, column: ColumnId, axes: Axes) {
        let (tape, shape) = (self.tape, self.layout.shape(axes));
        self.steps += 1;
        let load = |id, variable| {
            let index = self.loops.get_index_of(&id).unwrap_or_default();
            (Action::Load(index, variable as usize), Vec::new())
        };
        let (action, operands) = match tape.step(column) {
            Step::Loop(id) => return self.place_loop(id, axes),
            Step::Variable(id, variable) => load(id, variable),
            Step::Outcome(whole, variable) if let Step::Loop(id) = tape.step(whole) => {
                load(id, variable)
            }
            step => {
                let operands = step.operands().map(|it| self.operand(it, axes));
                (Action::Step(step), operands.collect())
            }
        };
        let index = self.emit(action, axes, shape, operands);
        self.placed.insert((column, shape), index);
    }

    fn place_loop(&mut self, id: LoopId, axes: Axes) {
        let (own, shape) = (&self.tape[id], self.layout.shape(axes));
        let (kind, variables, lanes) = (own.kind, own.results.len(), self.layout.len(shape));
        let (index, _) = self.loops.insert_full(
            id,
            LoopShape {
                kind,
                variables,
                lanes,
            },
        );
        // Whatever must be spread for the loop is spread once, before it.
        for &column in &own.captured {
            self.operand(column, axes);
        }
        self.store(index, &own.starts, axes);
        let start = self.emit(Action::Begin(index), axes, 0, Vec::new()) + 1;
        let outer_start = std::mem::replace(&mut self.loop_start, start);
        for &column in &own.body {
            self.place(column, axes);
        }
        self.store(index, &own.results, axes);
        let back = self.pending.len() + 1 - start;
        self.emit(Action::Repeat(index, back), axes, 0, Vec::new());
        self.loop_start = outer_start;
    }

    fn store(&mut self, index: usize, columns: &[ColumnId], axes: Axes) {
        for (at, &column) in columns.iter().enumerate() {
            let operand = self.operand(column, axes);
            self.emit(Action::Store(index, at), axes, 0, vec![operand]);
        }
    }

    /// Finds or adds the instruction that gives a column to a step which depends on these axes.
    fn operand(&mut self, column: ColumnId, reader: Axes) -> usize {
        let own = self.tape.axes(column);
        let is_wide = self.tape.is_in_loop(column) || self.layout.must_spread(own, reader);
        self.shaped(
            column,
            self.layout.shape(if is_wide { reader } else { own }),
        )
    }

    /// Finds or adds the instruction that gives this column's numbers in the lanes of this shape.
    fn shaped(&mut self, column: ColumnId, shape: Axes) -> usize {
        if !self.placed.contains_key(&(column, shape)) {
            let axes = self.tape.axes(column);
            let own = self.layout.shape(axes);
            let (spread, _) = self.spreads.insert_full((own, shape));
            let operands = vec![self.placed[&(column, own)]];
            let index = self.emit(Action::Spread(spread), axes, shape, operands);
            self.placed.insert((column, shape), index);
        }
        self.placed[&(column, shape)]
    }

    fn emit(&mut self, action: Action, axes: Axes, shape: Axes, operands: Vec<usize>) -> usize {
        let (index, stage) = (self.pending.len(), self.stage);
        let turning = self.layout.turning(axes);
        for &from in &operands {
            let operand = &mut self.pending[from];
            let in_step =
                (operand.stage, operand.turning) == (stage, turning) && from >= self.loop_start;
            operand.last_reader = operand.last_reader.and(in_step.then_some(index));
        }
        let lanes = self.layout.len(shape);
        self.pending.push(PendingInstruction {
            action,
            stage,
            turning,
            lanes,
            operands,
            last_reader: Some(index),
        });
        index
    }
}

/// Gives each instruction a buffer, and their total size. Short-lived columns share buffers.
fn allocate(pending: &[PendingInstruction]) -> (Vec<Buffer>, usize) {
    let (mut buffers, mut size) = (Vec::<Buffer>::new(), 0_usize);
    let mut free: FxHashMap<usize, Vec<Buffer>> = FxHashMap::default();
    for (index, instruction) in pending.iter().enumerate() {
        let (lanes, last_reader) = (instruction.lanes, instruction.last_reader);
        let shared = last_reader.and_then(|_| free.get_mut(&lanes)?.pop());
        buffers.push(shared.unwrap_or_else(|| {
            let start = size.next_multiple_of(if lanes == 1 { 1 } else { LINE });
            let buffer = Buffer { start, lanes };
            size = buffer.start + buffer.padded();
            buffer
        }));
        for (at, &operand) in instruction.operands.iter().enumerate() {
            if pending[operand].last_reader == Some(index)
                && !instruction.operands[..at].contains(&operand)
            {
                let buffer = buffers[operand];
                free.entry(buffer.lanes).or_default().push(buffer);
            }
        }
    }
    (buffers, size)
}
