//! Runs a schedule, one block of designs at a time. Each thread has a machine of its own.

use super::kernels::{self, Vectorized, Vectors};
use super::passes::{AfterPass, Passes};
use super::schedule::{Action, Buffer, Instruction, LINE};
use super::{Axes, Schedule, Step};
use crate::analysis::search::grid::Grid;
use crate::language::graph::Graph;

/// One block's loops may run this many instructions. Then the evaluator, with its limits, takes over.
const MOST_REPEATED: usize = 2_000_000;

/// Answers a [`Step::Ask`]: it takes the question and the keys, and fills in the answers.
/// It returns false if some of them can't be trusted.
pub type Oracle<'o> = dyn FnMut(usize, &[f64], &mut [f64]) -> bool + 'o;

pub struct Machine<'s> {
    schedule: &'s Schedule,
    graph: &'s Graph,
    /// Designs that are too many to number have none.
    grid: Option<&'s Grid>,
    vectors: Vectors,
    numbers: Vec<f64>,
    /// Where in `numbers` the first cache line starts.
    base: usize,
    /// For each axis, the position of the block's first lane.
    pub firsts: Vec<u64>,
    /// For a block of scattered designs, their numbers or, with no grid, a column for each axis.
    scattered: Vec<f64>,
    /// For each stage, the axes that have turned since it last ran; `None` before it first does.
    turned: Vec<Option<Axes>>,
    loops: Vec<Passes>,
    repeated: usize,
    /// For each instruction whose result is in doubt, the axes whose turning will replace it.
    doubts: Vec<Axes>,
}

impl<'s> Machine<'s> {
    pub fn new(
        schedule: &'s Schedule,
        graph: &'s Graph,
        grid: Option<&'s Grid>,
        vectors: Vectors,
    ) -> Machine<'s> {
        let numbers = vec![0.0; schedule.size + LINE];
        let base = numbers.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LINE;
        let loops = schedule.loops.iter();
        Machine {
            schedule,
            graph,
            grid,
            vectors,
            numbers,
            base,
            firsts: vec![0; schedule.layout.wheels.len()],
            scattered: Vec::new(),
            turned: vec![None; schedule.stages.len()],
            loops: loops
                .map(|it| Passes::new(it.kind, it.variables, it.lanes))
                .collect(),
            repeated: 0,
            doubts: Vec::new(),
        }
    }

    /// Turns the wheels to one of the layout's blocks.
    pub fn turn_to(&mut self, mut block: u64) {
        let mut turned = 0;
        let wheels = self.schedule.layout.wheels.iter().rev();
        for wheel in wheels.filter(|wheel| wheel.turns > 1) {
            let first = block % wheel.turns * wheel.width;
            block /= wheel.turns;
            turned |= Axes::from(std::mem::replace(&mut self.firsts[wheel.axis], first) != first)
                << wheel.axis;
        }
        self.note(turned);
    }

    /// Makes these designs the block.
    pub fn scatter(&mut self, designs: &[u64]) {
        self.scattered.clear();
        self.scattered
            .extend(designs.iter().map(|&design| design as i64 as f64));
        self.note(Axes::MAX);
    }

    /// Makes the designs with these positions the block.
    pub fn scatter_points(&mut self, points: &[Vec<u64>]) {
        let (lanes, axes) = (
            self.schedule.layout.lanes,
            points.first().map_or(0, Vec::len),
        );
        self.scattered.resize(axes * lanes, 0.0);
        for (lane, point) in points.iter().enumerate() {
            for (axis, &position) in point.iter().enumerate() {
                self.scattered[axis * lanes + lane] = position as i64 as f64;
            }
        }
        self.note(Axes::MAX);
    }

    fn note(&mut self, axes: Axes) {
        self.doubts.retain(|turning| turning & axes == 0);
        for turned in self.turned.iter_mut().flatten() {
            *turned |= axes;
        }
    }

    /// Works the block out. Returns false, with no results, if a gate turns all of it away.
    pub fn run(&mut self, oracle: &mut Oracle) -> bool {
        self.repeated = 0;
        self.vectors.run((self, oracle))
    }

    /// Whether some of the block's failures may be the tape's own, and no fault of the designs.
    pub fn is_in_doubt(&self) -> bool {
        !self.doubts.is_empty()
    }

    pub fn result(&self, index: usize) -> &[f64] {
        self.lanes(self.schedule.results[index])
    }

    #[inline(always)]
    fn lanes(&self, buffer: Buffer) -> &[f64] {
        &self.numbers[self.base + buffer.start..][..buffer.lanes]
    }

    /// Does a loop's own instruction, and says how many instructions to go back by.
    #[inline(never)]
    fn steer(&mut self, instruction: &Instruction) -> usize {
        let span =
            |buffer: Buffer| self.base + buffer.start..self.base + buffer.start + buffer.lanes;
        match instruction.action {
            Action::Store(index, at) => {
                self.loops[index].store(at, &self.numbers[span(instruction.operands[0])])
            }
            Action::Load(index, at) => {
                self.numbers[span(instruction.out)].copy_from_slice(self.loops[index].variable(at))
            }
            Action::Begin(index) => self.loops[index].begin(),
            Action::Repeat(index, back) => {
                self.repeated += back;
                let outcome = match self.loops[index].end_pass() {
                    AfterPass::Again if self.repeated > MOST_REPEATED => {
                        self.loops[index].abandon()
                    }
                    outcome => outcome,
                };
                match outcome {
                    AfterPass::Again => return back,
                    AfterPass::Doubtful => doubt(&mut self.doubts, instruction),
                    AfterPass::Done => {}
                }
            }
            Action::Step(_) | Action::Spread(_) => {}
        }
        0
    }

    #[inline(always)]
    fn perform(&mut self, instruction: &Instruction, oracle: &mut Oracle) {
        let (before, rest) = self.numbers[self.base..].split_at_mut(instruction.out.start);
        let (out, after) = rest.split_at_mut(instruction.out.padded());
        let after_start = instruction.out.start + out.len();
        let operand = |at: usize| {
            let buffer = instruction.operands[at];
            buffer
                .start
                .checked_sub(after_start)
                .map_or_else(|| &before[buffer.start..], |start| &after[start..])
                .split_at(buffer.padded())
                .0
        };
        let step = match instruction.action {
            Action::Step(step) => step,
            Action::Spread(spread) => {
                return self.schedule.spreads[spread].apply(out, operand(0));
            }
            _ => return,
        };
        match step {
            Step::Constant(bits) => out.fill(f64::from_bits(bits)),
            Step::Position(axis) if self.schedule.layout.wheels.is_empty() => {
                let Some(grid) = self.grid else {
                    return kernels::each(
                        out,
                        &self.scattered[axis * instruction.out.lanes..],
                        |at| at,
                    );
                };
                let (stride, count) = (grid.strides[axis] as f64, grid.counts[axis] as f64);
                let (per_stride, per_round) = (1.0 / stride, 1.0 / (stride * count));
                // The half keeps each product further from a whole number than rounding moves it.
                let position = |design: f64| {
                    ((design + 0.5) * per_stride).floor()
                        - ((design + 0.5) * per_round).floor() * count
                };
                kernels::each(out, &self.scattered, position);
            }
            Step::Position(axis) => {
                let first = self.firsts[axis] as f64;
                out.iter_mut()
                    .zip(0_i32..)
                    .for_each(|(out, lane)| *out = first + f64::from(lane));
            }
            Step::Entry(table, _) => {
                let table = &*self.schedule.tables[table];
                kernels::each(out, operand(0), |place| kernels::entry(table, place));
            }
            Step::Band(section, _) => {
                kernels::each(out, operand(0), |x| kernels::band(&self.graph[section], x))
            }
            Step::Above(section, _) => {
                let above = |x| kernels::after(x, self.graph[section].band_at(x) as f64);
                kernels::each(out, operand(0), above)
            }
            Step::Rank(table, _) => {
                let table = &*self.schedule.tables[table];
                kernels::each(out, operand(0), |x| kernels::rank(table, x));
            }
            Step::Ask(ask, _) => {
                if !oracle(ask, &operand(0)[..instruction.out.lanes], out) {
                    doubt(&mut self.doubts, instruction);
                }
            }
            Step::Variable(..) | Step::Loop(_) | Step::Outcome(..) => {}
            Step::Arithmetic(operator, ..) => {
                kernels::arithmetic_each(out, operator, operand(0), operand(1))
            }
            Step::Apply(function, _) => kernels::apply_each(out, function, operand(0)),
            Step::Compare(comparison, ..) => {
                kernels::compare_each(out, comparison, operand(0), operand(1))
            }
            Step::If(..) => kernels::choose_each(out, operand(0), operand(1), operand(2)),
            Step::Sum(..) => kernels::each_pair(out, operand(0), operand(1), |a, b| a + b),
            Step::After(..) => kernels::each_pair(out, operand(0), operand(1), kernels::after),
            Step::Either(..) => kernels::each_pair(out, operand(0), operand(1), kernels::either),
            Step::Fails(_) => kernels::each(out, operand(0), |x| kernels::truth(!x.is_finite())),
        }
    }
}

fn doubt(doubts: &mut Vec<Axes>, instruction: &Instruction) {
    if !doubts.contains(&instruction.turning) {
        doubts.push(instruction.turning);
    }
}

impl Vectorized for (&mut Machine<'_>, &mut Oracle<'_>) {
    type Output = bool;

    #[inline(always)]
    fn run(self) -> bool {
        let (machine, oracle) = self;
        for (index, stage) in machine.schedule.stages.iter().enumerate() {
            let (turned, mut next) = (machine.turned[index].replace(0), 0);
            while let Some(instruction) = stage.instructions.get(next) {
                next += 1;
                match instruction.action {
                    _ if turned.is_some_and(|turned| turned & instruction.turning == 0) => {}
                    Action::Step(_) | Action::Spread(_) => machine.perform(instruction, oracle),
                    _ => next -= machine.steer(instruction),
                }
            }
            if stage.gate.is_some_and(|gate| is_shut(machine.lanes(gate))) {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
fn is_shut(gate: &[f64]) -> bool {
    gate.chunks(4 * LINE)
        .all(|lanes| lanes.iter().fold(true, |shut, &lane| shut & (lane == 1.0)))
}
