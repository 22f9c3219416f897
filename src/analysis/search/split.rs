//! Splits a search between the tape and the evaluator.

use super::hoisted::Answers;
use super::lower::{Lowerer, RequirementColumns, Unsupported};
use super::space::{Coordinates, Question, Space};
use super::tape::{Axes, ColumnId, Layout, Schedule, Step, Tape};
use super::verdict::Verdict;
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::language::quantity::arithmetic::Comparison;
use indexmap::IndexMap;

/// Every step has all the lanes when designs are scattered, so fewer stay in the cache. And a loop
/// runs for as long as its slowest lane needs.
const FEWER_LANES: usize = 512;
/// With the evaluator at work a block is slow, and threads and Ctrl-C both wait for the end of one.
const SLOW_LANES: std::ops::RangeInclusive<usize> = 16..=256;
/// One thread's columns may hold this many numbers.
const MOST_NUMBERS: usize = 1 << 20;
/// A value that nothing reads may take this much lowering, to see whether it lacks an input.
const UNREAD_WORK: usize = 2_000;
const ALL_UNREAD_WORK: usize = 50_000;

/// The order in which designs come to the tape.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Grid,
    /// They come by their numbers, from anywhere in the grid.
    Sample,
    /// They come as points, and may be too many to number.
    Points,
}

/// The schedule's results are the verdicts, then the doubts if there are any, then the goals. A
/// doubt marks a design that may need an input which is not given. Only the evaluator can tell.
pub struct Split {
    pub schedule: Schedule,
    pub answers: Answers,
    pub has_doubts: bool,
    /// Every test that a design must pass. The space's others are left for the winners.
    pub requirements: Vec<Requirement>,
    /// Those that the evaluator must run on a design that the tape has not turned away.
    pub open_requirements: Vec<Requirement>,
    /// Whether the evaluator may turn any such design away, and whether it must work out a goal.
    pub has_requirements_left: bool,
    pub has_goals_left: bool,
    /// What the tape can't do, and why.
    pub left: Vec<(String, Unsupported)>,
}

/// The columns of all that could be lowered.
#[derive(Default)]
struct Columns {
    breaches: Vec<ColumnId>,
    doubts: Vec<ColumnId>,
    unwanted: Vec<ColumnId>,
    goals: Vec<ColumnId>,
}

impl Split {
    /// `designs` is about how many will be tried, and `lanes` the most in a block.
    pub fn new(space: &Space, order: Order, designs: f64, mut lanes: usize) -> Split {
        let coordinates = if order == Order::Points {
            Coordinates::Slots
        } else {
            Coordinates::Grid
        };
        let (mut lowerer, mut columns) = (
            Lowerer::new(space, coordinates, designs),
            Columns::default(),
        );
        let (unread, mut requirements): (Vec<_>, Vec<_>) = space
            .requirements
            .iter()
            .cloned()
            .partition(|it| it.demand == Demand::Supplied);
        let (mut open_requirements, mut left) = (Vec::new(), Vec::new());
        for requirement in &requirements {
            match lowerer.requirement(requirement) {
                Ok(lowered) => open_requirements.extend(columns.add(requirement, lowered)),
                Err(unsupported) => {
                    let is_check = matches!(requirement.demand, Demand::Unbroken(_));
                    let kind = if is_check {
                        "the check"
                    } else {
                        "the limits of"
                    };
                    let name = space.graph().full_name(requirement.def);
                    left.push((format!("{kind} `{name}`"), unsupported));
                    open_requirements.push(requirement.clone());
                }
            }
        }
        let mut lower = |question: &Question, kind: &str| {
            let column = lowerer.read_column(Place::of_vehicle(question.def));
            column.map_err(|cause| (format!("the {kind} `{}`", question.written.text), cause))
        };
        let mut passes = Vec::new();
        for condition in &space.conditions {
            match lower(condition, "condition") {
                Ok(column) => passes.push(column),
                Err(cause) => left.push(cause),
            }
        }
        let requirements_left = left.len();
        for goal in &space.goals {
            let column = lower(goal, "goal").map_err(|cause| left.push(cause));
            columns.goals.push(column.unwrap_or(ColumnId::NO));
        }
        let last_work = lowerer.work + ALL_UNREAD_WORK;
        for requirement in unread {
            lowerer.be_thrifty(UNREAD_WORK.min(last_work.saturating_sub(lowerer.work)));
            if let Ok(lowered) = lowerer.requirement(&requirement) {
                open_requirements.extend(columns.add(&requirement, lowered));
                requirements.push(requirement);
            }
        }
        let mut tape = lowerer.tape;
        columns.unwanted = passes.into_iter().map(|passes| tape.not(passes)).collect();

        if order != Order::Grid {
            lanes = lanes.min(FEWER_LANES);
        }
        if !left.is_empty() {
            lanes =
                lanes.min((designs as usize / 4096).clamp(*SLOW_LANES.start(), *SLOW_LANES.end()));
        }
        let counts = space.counts(coordinates);
        let schedule = loop {
            let schedule = columns.schedule(tape.clone(), &counts, lanes, order != Order::Grid);
            if schedule.has_loops() && lanes > FEWER_LANES {
                lanes = FEWER_LANES;
            } else if schedule.size > MOST_NUMBERS && lanes > 8 {
                lanes /= 2;
            } else {
                break schedule;
            }
        };
        Split {
            answers: Answers::new(lowerer.hoisted, schedule.asks(), coordinates),
            schedule,
            has_doubts: !columns.doubts.is_empty(),
            requirements,
            open_requirements,
            has_requirements_left: requirements_left > 0,
            has_goals_left: left.len() > requirements_left,
            left,
        }
    }
}

impl Columns {
    /// Gives the requirement back if the evaluator may have to judge it for some designs.
    fn add(
        &mut self,
        requirement: &Requirement,
        lowered: RequirementColumns,
    ) -> Option<Requirement> {
        let has_doubts = !lowered.doubts.is_empty();
        self.breaches.extend(lowered.breaches);
        self.doubts.extend(lowered.doubts);
        has_doubts.then(|| requirement.clone())
    }

    fn schedule(
        &self,
        mut tape: Tape,
        counts: &[u64],
        lanes: usize,
        is_scattered: bool,
    ) -> Schedule {
        let [mut breaches, doubts, unwanted] =
            [&self.breaches, &self.doubts, &self.unwanted].map(|all| by_axes(&mut tape, all));
        let layout = if is_scattered {
            Layout::scattered(lanes)
        } else {
            let all = [&breaches[..], &doubts, &unwanted, &self.goals].concat();
            Layout::tuned(&tape, &all, counts, lanes)
        };
        for wheel in &layout.wheels {
            // The last block of an axis may have lanes past its end.
            if wheel.width * wheel.turns > counts[wheel.axis] {
                let position = tape.add(Step::Position(wheel.axis));
                let count = tape.constant(counts[wheel.axis] as f64);
                breaches.push(tape.compare(Comparison::AtLeast, position, count));
            }
        }
        let gates = running_total(&mut tape, &layout, breaches);
        let any = |totals: &[ColumnId]| totals.last().copied().unwrap_or(ColumnId::NO);
        let [doubt, unwanted] =
            [doubts, unwanted].map(|all| any(&running_total(&mut tape, &layout, all)));

        let [kept, turned_away, illegal] = [Verdict::Kept, Verdict::Unwanted, Verdict::Illegal]
            .map(|verdict| tape.constant(verdict.code()));
        let goals = self.goals.iter();
        let if_wanted = goals.fold(kept, |verdict, &goal| tape.after(goal, verdict));
        let if_legal = tape.choose(unwanted, turned_away, if_wanted);
        let mut results = vec![tape.choose(any(&gates), illegal, if_legal)];
        if !self.doubts.is_empty() {
            results.push(doubt);
        }
        results.extend(&self.goals);
        Schedule::new(&tape, layout, &gates, &results)
    }
}

/// Joins the columns that depend on the same axes, since that takes no more lanes than each has.
fn by_axes(tape: &mut Tape, columns: &[ColumnId]) -> Vec<ColumnId> {
    let mut groups: IndexMap<Axes, ColumnId> = IndexMap::new();
    for &column in columns {
        let group = groups.entry(tape.axes(column)).or_insert(ColumnId::NO);
        *group = tape.add(Step::Either(*group, column));
    }
    groups.into_values().collect()
}

/// Gives a column for whether the cheapest of these is yes, then either of the cheapest two, etc.
fn running_total(tape: &mut Tape, layout: &Layout, mut columns: Vec<ColumnId>) -> Vec<ColumnId> {
    columns.sort_by_key(|&column| layout.work(tape.axes(column)));
    let total = |total: &mut ColumnId, column| {
        *total = tape.add(Step::Either(*total, column));
        Some(*total)
    };
    columns.into_iter().scan(ColumnId::NO, total).collect()
}
