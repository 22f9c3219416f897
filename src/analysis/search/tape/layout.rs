//! Cuts the grid into blocks, and picks the order of its axes that leaves the least to work out.
//!
//! The last axes of the order lie side by side in a block's lanes. The others turn between blocks,
//! like the wheels of an odometer. A step has lanes only for the axes that it depends on, and runs
//! again only when one of them has turned.

use super::spread::{Run, Spread};
use super::{Axes, ColumnId, Step, Tape};
use crate::language::quantity::arithmetic::{Function, Operator};
use std::collections::BTreeMap;

/// What it costs to start a step, in lanes of plain arithmetic.
const OVERHEAD: f64 = 40.0;
/// What it costs to move one of a loop's variables on, in one lane.
const STEERING: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Layout {
    /// The slowest wheel is first. If there are none, a block is a list of unrelated designs.
    pub wheels: Vec<Wheel>,
    pub lanes: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    pub axis: usize,
    /// How many of the axis's values a block holds. With `turns` it may run past the axis's end.
    pub width: u64,
    pub turns: u64,
}

impl Layout {
    pub fn scattered(lanes: usize) -> Layout {
        Layout {
            wheels: Vec::new(),
            lanes,
        }
    }

    /// Finds the best order that swapping two axes at a time can reach.
    pub fn tuned(tape: &Tape, results: &[ColumnId], counts: &[u64], most_lanes: usize) -> Layout {
        let loads = loads(tape, results);
        let mut order: Vec<usize> = (0..counts.len()).collect();
        let cost = |order: &[usize]| Layout::ordered(order, counts, most_lanes).cost(&loads);
        let mut least = cost(&order);
        loop {
            let swaps = (0..order.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let swapped = swaps.map(|(a, b)| {
                let mut order = order.clone();
                order.swap(a, b);
                (cost(&order), order)
            });
            match swapped.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(best) if best.0 < 0.99 * least => (least, order) = best,
                _ => return Layout::ordered(&order, counts, most_lanes),
            }
        }
    }

    fn ordered(order: &[usize], counts: &[u64], most_lanes: usize) -> Layout {
        let mut room = most_lanes as u64;
        let wheel = |&axis: &usize| {
            let turns = counts[axis].div_ceil(room);
            let width = counts[axis].div_ceil(turns);
            room = if turns == 1 { room / width } else { 1 };
            Wheel { axis, width, turns }
        };
        let mut wheels: Vec<Wheel> = order.iter().rev().map(wheel).collect();
        wheels.reverse();
        Layout {
            lanes: wheels.iter().map(|wheel| wheel.width as usize).product(),
            wheels,
        }
    }

    fn cost(&self, loads: &[(Load, f64)]) -> f64 {
        let cost = |(load, weight): &(Load, f64)| {
            let weight = match load.read_by {
                Some(reader) if !self.must_spread(load.axes, reader) => return 0.0,
                Some(reader) => weight * self.run(load.axes, reader).weight(),
                None => *weight,
            };
            let lanes = self.len(self.shape(load.read_by.unwrap_or(load.axes)));
            self.runs(load.axes) * (OVERHEAD + weight * lanes as f64)
        };
        loads.iter().map(cost).sum()
    }

    /// How often a step that depends on these axes runs in a whole sweep.
    pub(super) fn runs(&self, axes: Axes) -> f64 {
        let wheels = self.wheels.iter().rev();
        let wheels = wheels.skip_while(|wheel| wheel.turns == 1 || axes & 1 << wheel.axis == 0);
        wheels.map(|wheel| wheel.turns as f64).product()
    }

    /// A rough measure of the work of a step that depends on these axes.
    pub fn work(&self, axes: Axes) -> u64 {
        (self.runs(axes) * self.len(self.shape(axes)) as f64) as u64
    }

    pub fn blocks(&self) -> u64 {
        self.wheels.iter().map(|wheel| wheel.turns).product()
    }

    fn those(&self, axes: Axes, test: fn(&Wheel) -> bool) -> Axes {
        if self.wheels.is_empty() && axes != 0 {
            return Axes::MAX;
        }
        let wheels = self.wheels_of(axes).filter(|wheel| test(wheel));
        wheels.fold(0, |all, wheel| all | 1 << wheel.axis)
    }

    /// Those of these axes that differ from lane to lane.
    pub(super) fn shape(&self, axes: Axes) -> Axes {
        self.those(axes, |wheel| wheel.width > 1)
    }

    /// Those of these axes that differ from block to block.
    pub(super) fn turning(&self, axes: Axes) -> Axes {
        self.those(axes, |wheel| wheel.turns > 1)
    }

    pub(super) fn must_spread(&self, operand: Axes, reader: Axes) -> bool {
        ![0, self.shape(reader)].contains(&self.shape(operand))
    }

    pub(super) fn len(&self, shape: Axes) -> usize {
        match shape {
            Axes::MAX => self.lanes,
            _ => self.wheels_of(shape).map(|it| it.width as usize).product(),
        }
    }

    fn wheels_of(&self, shape: Axes) -> impl Iterator<Item = &Wheel> {
        let wheels = self.wheels.iter();
        wheels.filter(move |wheel| shape & 1 << wheel.axis != 0)
    }

    /// For each lane of a shape, the weighted sum of its places on the shape's axes.
    pub fn offsets(&self, shape: Axes, weight: impl Fn(usize) -> u64) -> Vec<u64> {
        self.wheels_of(shape).fold(vec![0], |offsets, wheel| {
            let weight = weight(wheel.axis);
            offsets
                .iter()
                .flat_map(|offset| (0..wheel.width).map(move |place| offset + place * weight))
                .collect()
        })
    }

    /// Finds the longest runs of the wider shape's lanes that repeat or copy those of the narrower.
    fn run(&self, narrow: Axes, wide: Axes) -> Run {
        let is_repeated = |wheel: &Wheel| narrow & 1 << wheel.axis == 0;
        let mut inner_first = self
            .wheels
            .iter()
            .rev()
            .filter(|it| wide & 1 << it.axis != 0 && it.width > 1)
            .peekable();
        let Some(repeats) = inner_first.peek().map(|wheel| is_repeated(wheel)) else {
            return Run {
                len: self.len(wide),
                repeats: true,
            };
        };
        let alike = inner_first.take_while(|wheel| is_repeated(wheel) == repeats);
        Run {
            len: alike.map(|wheel| wheel.width as usize).product(),
            repeats,
        }
    }

    pub(super) fn spread(&self, narrow: Axes, wide: Axes) -> Spread {
        let lanes = self.offsets(wide, |axis| {
            let mut wheels = self.wheels_of(narrow);
            match wheels.find(|wheel| wheel.axis == axis) {
                Some(_) => wheels.map(|wheel| wheel.width).product(),
                None => 0,
            }
        });
        let run = self.run(narrow, wide);
        let starts = lanes.into_iter().step_by(run.len).map(|lane| lane as u16);
        Spread {
            starts: starts.collect(),
            run,
        }
    }
}

/// The work of the steps that depend on these axes or, with `read_by`, of spreading their lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    axes: Axes,
    read_by: Option<Axes>,
}

fn loads(tape: &Tape, results: &[ColumnId]) -> Vec<(Load, f64)> {
    let mut loads: BTreeMap<Load, f64> = BTreeMap::new();
    let mut add =
        |axes, read_by, weight| *loads.entry(Load { axes, read_by }).or_default() += weight;
    for column in tape.needed(results, &mut vec![false; tape.steps.len()]) {
        let axes = tape.axes(column);
        add(axes, None, weight(tape, column));
        for operand in tape.operands(column) {
            add(tape.axes(operand), Some(axes), 1.0);
        }
    }
    // The results are then read for every design.
    for &result in results {
        add(tape.axes(result), Some(Axes::MAX), 1.0);
    }
    add(Axes::MAX, None, 4.0);
    loads.into_iter().collect()
}

/// The cost of one lane of a step, where a multiplication costs 1.
pub(super) fn weight(tape: &Tape, column: ColumnId) -> f64 {
    use {Function as F, Operator as O};
    match tape.step(column) {
        Step::Loop(id) => {
            let pass: f64 = tape[id].body.iter().map(|&it| weight(tape, it)).sum();
            tape[id].kind.usual_passes() * (pass + STEERING * tape[id].results.len() as f64)
        }
        Step::Rank(..) | Step::Ask(..) => 30.0,
        Step::Arithmetic(O::Multiply, ..)
        | Step::Sum(..)
        | Step::Position(_)
        | Step::If(..)
        | Step::After(..)
        | Step::Either(..) => 1.0,
        Step::Arithmetic(O::Divide | O::Mod | O::RoundTo | O::FloorTo | O::CeilTo, ..)
        | Step::Apply(F::Sqrt, _) => 6.0,
        Step::Apply(F::Negate | F::Abs | F::Round | F::Floor | F::Ceil | F::Whole, _) => 2.0,
        Step::Band(..) | Step::Above(..) | Step::Arithmetic(O::Power, ..) | Step::Apply(..) => {
            100.0
        }
        _ => 2.0,
    }
}
