//! Runs a schedule, one block of designs at a time. Each thread has a machine of its own.

use super::kernels::{self, Vectorized, Vectors};
use super::schedule::{Action, Buffer, Instruction, LINE};
use super::{Axes, Schedule, Step};
use crate::analysis::search::grid::Grid;
use crate::language::graph::Graph;

pub struct Machine<'s> {
    schedule: &'s Schedule,
    graph: &'s Graph,
    grid: &'s Grid,
    vectors: Vectors,
    numbers: Vec<f64>,
    /// Where in `numbers` the first cache line starts.
    base: usize,
    /// For each axis, the position of the block's first lane.
    pub firsts: Vec<u64>,
    /// For a block of scattered designs, their numbers.
    scattered: Vec<f64>,
    /// For each stage, the axes that have turned since it last ran; `None` before it first does.
    turned: Vec<Option<Axes>>,
}

impl<'s> Machine<'s> {
    pub fn new(
        schedule: &'s Schedule,
        graph: &'s Graph,
        grid: &'s Grid,
        vectors: Vectors,
    ) -> Machine<'s> {
        let numbers = vec![0.0; schedule.size + LINE];
        let base = numbers.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LINE;
        Machine {
            schedule,
            graph,
            grid,
            vectors,
            numbers,
            base,
            firsts: vec![0; grid.counts.len()],
            scattered: Vec::new(),
            turned: vec![None; schedule.stages.len()],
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

    fn note(&mut self, axes: Axes) {
        for turned in self.turned.iter_mut().flatten() {
            *turned |= axes;
        }
    }

    /// Works the block out. Returns false, with no results, if a gate turns all of it away.
    pub fn run(&mut self) -> bool {
        self.vectors.run(self)
    }

    pub fn result(&self, index: usize) -> &[f64] {
        self.lanes(self.schedule.results[index])
    }

    #[inline(always)]
    fn lanes(&self, buffer: Buffer) -> &[f64] {
        &self.numbers[self.base + buffer.start..][..buffer.lanes]
    }

    #[inline(always)]
    fn perform(&mut self, instruction: &Instruction) {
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
                return spread_lanes(out, operand(0), &self.schedule.spreads[spread]);
            }
        };
        match step {
            Step::Constant(bits) => out.fill(f64::from_bits(bits)),
            Step::Position(axis) if self.schedule.layout.wheels.is_empty() => {
                let stride = self.grid.strides[axis] as f64;
                let count = self.grid.counts[axis] as f64;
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
            Step::Arithmetic(operator, ..) => {
                kernels::arithmetic_each(out, operator, operand(0), operand(1))
            }
            Step::Apply(function, _) => kernels::apply_each(out, function, operand(0)),
            Step::Compare(comparison, ..) => {
                kernels::compare_each(out, comparison, operand(0), operand(1))
            }
            Step::If(..) => kernels::choose_each(out, operand(0), operand(1), operand(2)),
            Step::After(..) => kernels::each_pair(out, operand(0), operand(1), kernels::after),
            Step::Either(..) => kernels::each_pair(out, operand(0), operand(1), kernels::either),
            Step::Fails(_) => kernels::each(out, operand(0), |x| kernels::truth(!x.is_finite())),
        }
    }
}

#[inline(always)]
fn spread_lanes(out: &mut [f64], narrow: &[f64], lanes: &[u16]) {
    match *narrow {
        [] => {}
        [only] => out.fill(only),
        _ => out
            .iter_mut()
            .zip(lanes)
            .for_each(|(out, &lane)| *out = narrow[usize::from(lane).min(narrow.len() - 1)]),
    }
}

impl Vectorized for &mut Machine<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self) -> bool {
        for (index, stage) in self.schedule.stages.iter().enumerate() {
            let turned = self.turned[index].replace(0);
            for instruction in &stage.instructions {
                if turned.is_none_or(|turned| turned & instruction.turning != 0) {
                    self.perform(instruction);
                }
            }
            if stage.gate.is_some_and(|gate| is_shut(self.lanes(gate))) {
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
