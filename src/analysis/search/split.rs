//! Splits a search between the tape and the evaluator.

use super::lower::{Lowered, Lowerer, Unsupported};
use super::space::Space;
use super::sweep::Tuning;
use super::tape::{Axes, ColumnId, Layout, Schedule, Step, Tape};
use super::verdict::Verdict;
use crate::engine::legality::{Demand, Requirement};
use crate::language::graph::{DefId, ItemId, PartId};
use crate::language::quantity::arithmetic::Comparison;
use indexmap::{IndexMap, IndexSet};

/// Every step has all the lanes when designs are scattered, so fewer stay in the cache.
const SCATTERED_LANES: usize = 512;
/// With the evaluator at work a block is slow, and threads and Ctrl-C both wait for the end of one.
const SLOW_LANES: usize = 64;
/// One thread's columns may hold this many numbers.
const MOST_NUMBERS: usize = 1 << 20;

/// The schedule's results are the verdicts, then the doubts if there are any, then the goals. A
/// doubt marks a design that may need an input which is not given. Only the evaluator can tell.
pub struct Split {
    pub schedule: Schedule,
    pub has_doubts: bool,
    /// The tests that the evaluator must run on a design that the tape has not turned away.
    pub requirements: Vec<Requirement>,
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
    pub fn new(space: &Space, is_scattered: bool, tuning: Tuning) -> Split {
        let graph = space.graph();
        let mut lowerer = Lowerer::new(
            &space.rules.program,
            &space.design,
            &space.axes,
            &space.readers,
        );
        let allowed = |def: DefId| {
            if tuning.uses_tape {
                Ok(())
            } else {
                Err(Unsupported {
                    what: "no use of the tape",
                    def,
                })
            }
        };
        let (mut columns, mut requirements, mut left) =
            (Columns::default(), Vec::new(), Vec::new());
        let items = allowed(DefId::default()).and_then(|()| lowerer.items());
        for requirement in &space.requirements {
            match allowed(requirement.def)
                .and_then(|()| lower_requirement(&mut lowerer, requirement, &items))
            {
                Ok((breaches, doubts)) => {
                    if !doubts.is_empty() {
                        requirements.push(requirement.clone());
                    }
                    columns.breaches.extend(breaches);
                    columns.doubts.extend(doubts);
                }
                Err(unsupported) => {
                    let kind = if matches!(requirement.demand, Demand::Unbroken(_)) {
                        "the check "
                    } else {
                        ""
                    };
                    left.push((
                        format!("{kind}`{}`", graph.full_name(requirement.def)),
                        unsupported,
                    ));
                    requirements.push(requirement.clone());
                }
            }
        }
        let mut lower = |def, flag: &str, text: &str, left: &mut Vec<_>| match allowed(def)
            .and_then(|()| lowerer.question(def))
        {
            Ok(column) => Some(column),
            Err(unsupported) => {
                left.push((format!("{flag} `{text}`"), unsupported));
                None
            }
        };
        let passes: Vec<ColumnId> = space
            .conditions
            .iter()
            .filter_map(|it| lower(it.def, "the condition", &it.written.text, &mut left))
            .collect();
        let requirements_left = left.len();
        let goals = space.goals.iter().map(|goal| {
            lower(
                goal.question.def,
                "the goal",
                &goal.question.written.text,
                &mut left,
            )
        });
        columns.goals = goals.map(|goal| goal.unwrap_or(ColumnId::NO)).collect();
        let mut tape = lowerer.tape;
        columns.unwanted = passes.into_iter().map(|passes| tape.not(passes)).collect();

        let mut lanes = if is_scattered {
            tuning.lanes.min(SCATTERED_LANES)
        } else {
            tuning.lanes
        };
        if !left.is_empty() {
            lanes = lanes.min(SLOW_LANES.max(space.grid.size as usize / 4096));
        }
        let schedule = loop {
            let schedule = columns.schedule(tape.clone(), &space.grid.counts, lanes, is_scattered);
            if schedule.size <= MOST_NUMBERS || lanes <= 8 {
                break schedule;
            }
            lanes /= 2;
        };
        let (has_requirements_left, has_goals_left) =
            (requirements_left > 0, left.len() > requirements_left);
        Split {
            schedule,
            has_doubts: !columns.doubts.is_empty(),
            requirements,
            has_requirements_left,
            has_goals_left,
            left,
        }
    }
}

/// Gives the breaches and the doubts of one requirement, for each item that might be held to it.
fn lower_requirement(
    lowerer: &mut Lowerer,
    requirement: &Requirement,
    items: &Lowered<IndexSet<(ItemId, ColumnId)>>,
) -> Lowered<(Vec<ColumnId>, Vec<ColumnId>)> {
    let part = lowerer.evaluator.graph[requirement.def].owner;
    let items: Vec<(ItemId, ColumnId)> = match items {
        _ if part == PartId::VEHICLE => vec![(ItemId::VEHICLE, ColumnId::YES)],
        Ok(items) => items
            .iter()
            .copied()
            .filter(|&(item, _)| lowerer.evaluator.store[item].part == part)
            .collect(),
        Err(unsupported) => return Err(*unsupported),
    };
    let outcomes = items
        .into_iter()
        .map(|(item, is_held)| lowerer.requirement(requirement, item, is_held))
        .collect::<Lowered<Vec<_>>>()?;
    let (breaches, doubts) = (
        outcomes.iter().map(|it| it.breach),
        outcomes.iter().map(|it| it.doubt),
    );
    Ok((
        breaches.filter(|&it| it != ColumnId::NO).collect(),
        doubts.filter(|&it| it != ColumnId::NO).collect(),
    ))
}

impl Columns {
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
            Layout::tuned(
                &tape,
                &[&breaches[..], &doubts, &unwanted, &self.goals].concat(),
                counts,
                lanes,
            )
        };
        for wheel in layout
            .wheels
            .iter()
            .filter(|wheel| wheel.width * wheel.turns > counts[wheel.axis])
        {
            // The last block of an axis may have lanes past its end.
            let (position, count) = (
                tape.add(Step::Position(wheel.axis)),
                tape.constant(counts[wheel.axis] as f64),
            );
            breaches.push(tape.add(Step::Compare(Comparison::AtLeast, position, count)));
        }
        let gates = running_total(&mut tape, &layout, breaches);
        let mut any = |columns| {
            running_total(&mut tape, &layout, columns)
                .pop()
                .unwrap_or(ColumnId::NO)
        };
        let (doubt, unwanted, breach) = (
            any(doubts),
            any(unwanted),
            gates.last().copied().unwrap_or(ColumnId::NO),
        );

        let [kept, turned_away, illegal] = [Verdict::Kept, Verdict::Unwanted, Verdict::Illegal]
            .map(|verdict| tape.constant(verdict.code()));
        let if_wanted = self
            .goals
            .iter()
            .fold(kept, |verdict, &goal| tape.after(goal, verdict));
        let if_legal = tape.choose(unwanted, turned_away, if_wanted);
        let verdict = tape.choose(breach, illegal, if_legal);
        let mut results = vec![verdict];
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
