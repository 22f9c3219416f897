//! Fits a tape to a layout, by giving each step its stage, its lanes and its buffer.

use super::{Axes, ColumnId, Layout, Step, Tape};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::iter::zip;

/// Columns start on a cache line and are padded to the end of one, so no loop has a ragged end.
pub const LINE: usize = 8;

#[derive(Debug)]
pub struct Schedule {
    pub layout: Layout,
    pub(super) tables: Vec<Box<[u64]>>,
    pub(super) stages: Vec<Stage>,
    pub(super) spreads: Vec<Box<[u16]>>,
    /// Where the results are, with a lane for every design of the block.
    pub(super) results: Vec<Buffer>,
    /// How many numbers a machine must hold.
    pub size: usize,
    pub steps: usize,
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
        let spread = |(narrow, wide)| {
            let lanes = layout.spreading(narrow, wide).into_iter();
            lanes.map(|lane| lane as u16).collect()
        };
        Schedule {
            tables: tape.tables.iter().cloned().collect(),
            stages,
            spreads: scheduler.spreads.into_iter().map(spread).collect(),
            results: ends.collect(),
            size,
            steps: scheduler.taken.iter().filter(|&&taken| taken).count(),
            layout,
        }
    }
}

impl Scheduler<'_> {
    /// Places every step that these columns still need.
    fn steps(&mut self, columns: &[ColumnId]) {
        let (tape, layout) = (self.tape, self.layout);
        for column in tape.needed(columns, &mut self.taken) {
            let (step, axes) = (tape.step(column), tape.axes(column));
            let operand = |operand: ColumnId| {
                let own = tape.axes(operand);
                let is_spread = layout.must_spread(own, axes);
                self.shaped(operand, layout.shape(if is_spread { axes } else { own }))
            };
            let operands = step.operands().map(operand).collect();
            self.emit(Action::Step(step), column, layout.shape(axes), operands);
        }
    }

    /// Finds or adds the instruction that gives this column's numbers in the lanes of this shape.
    fn shaped(&mut self, column: ColumnId, shape: Axes) -> usize {
        if !self.placed.contains_key(&(column, shape)) {
            let own = self.layout.shape(self.tape.axes(column));
            let (spread, _) = self.spreads.insert_full((own, shape));
            let operands = vec![self.placed[&(column, own)]];
            self.emit(Action::Spread(spread), column, shape, operands);
        }
        self.placed[&(column, shape)]
    }

    fn emit(&mut self, action: Action, column: ColumnId, shape: Axes, operands: Vec<usize>) {
        let (index, stage) = (self.pending.len(), self.stage);
        let turning = self.layout.turning(self.tape.axes(column));
        for &operand in &operands {
            let operand = &mut self.pending[operand];
            let in_step = (operand.stage, operand.turning) == (stage, turning);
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
        self.placed.insert((column, shape), index);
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
