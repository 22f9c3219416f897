//! Finds the best legal designs among every combination of some inputs.
//!
//! [`verdict`] says what is kept, using the ordinary evaluator. [`lower`] turns as much of that as
//! it can into a [`tape`], which a [`runner`] takes blocks of designs through. [`sweep`] gives it
//! every design, and [`improve`] those near the best so far. [`fix`] needs only the evaluator.

mod addition;
#[cfg(test)]
mod agreement;
mod axis;
mod fix;
mod flags;
mod grid;
mod hoisted;
mod holders;
mod improve;
mod lacking;
mod limits;
mod lower;
mod method;
mod multisets;
mod paths;
mod pieces;
mod range;
mod rank;
mod readers;
mod request;
mod results;
mod runner;
mod shortfall;
#[cfg(test)]
mod slices;
mod space;
mod split;
mod sweep;
mod tape;
#[cfg(feature = "internals")]
pub mod totals;
mod values;
mod verdict;

pub use fix::{Fix, FixChange, FixRequest, FixResults, find_fixes};
pub use limits::show_count;
pub use method::{OffTape, SearchMethod};
pub use request::SearchRequest;
pub use results::{ResultCell, ResultColumn, SearchResults};

use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::parallel::{Control, Task};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::project::RuleSelection;
use improve::Improvement;
use rank::{Best, Front, LONGEST_FRONT};
use results::{Findings, SPARES};
use space::Space;
use sweep::{SearchCounts, Sweep, SweepState, Tuning};

/// Unless the request says otherwise, a ranking and a trade-off front give this many winners.
const TOP: usize = 10;
const TOP_OF_FRONT: usize = 200;

/// A search that has passed every check and is ready to run.
pub struct Search {
    space: Space,
    strategy: Strategy,
    /// How many winners to give.
    top: usize,
}

enum Strategy {
    Best(Sweep, SweepState<Best>),
    /// A trade-off between two goals.
    Front(Sweep, SweepState<Front>),
    Improve(Improvement),
}

impl Search {
    /// These are about the rules.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.space.rules.graph().warnings
    }

    pub fn new(
        selection: &RuleSelection,
        vehicle: &Vehicle,
        request: &SearchRequest,
    ) -> Outcome<Search> {
        if let Some(third) = request.maximize.iter().chain(&request.minimize).nth(2) {
            let problem = error!(
                Usage,
                "a search takes one goal, or two to trade against each other"
            );
            let help = "Make it a limit with --where, or join two goals in one formula.";
            let problem = problem.label(third.span, "this is a third");
            return Err(problem.help(help).into());
        }
        let space = Space::new(selection, vehicle, request)?;
        let top = request.top.unwrap_or(if space.goals.len() == 2 {
            TOP_OF_FRONT
        } else {
            TOP
        });
        let sweep = || {
            let grid = limits::grid(&space)?;
            let sample = request.sample.filter(|&sample| sample < grid.size);
            let sweep = Sweep::new(&space, grid, sample, Tuning::default());
            limits::check(&space, &sweep).map(|()| sweep)
        };
        let strategy = match (&space.goals[..], request.improve) {
            ([_, second], Some(_)) => {
                let problem = error!(Usage, "--improve takes one goal");
                let help = "Make the other a limit with --where, or join the two in one formula.";
                return Err(problem
                    .label(second.written.span, "this is a second")
                    .help(help)
                    .into());
            }
            (_, Some(effort)) => Strategy::Improve(Improvement::new(&space, effort, top + SPARES)),
            ([first, second], None) => Strategy::Front(
                sweep()?,
                SweepState::new(Front::new([first.sign, second.sign])),
            ),
            (goals, None) => {
                let sign = goals.first().map_or(0.0, |goal| goal.sign);
                Strategy::Best(sweep()?, SweepState::new(Best::new(sign, top + SPARES)))
            }
        };
        Ok(Search {
            space,
            strategy,
            top,
        })
    }

    /// How many designs it will try or, if it is local, how many rounds it will take.
    pub fn size(&self) -> u64 {
        match &self.strategy {
            Strategy::Best(sweep, _) | Strategy::Front(sweep, _) => sweep.size,
            Strategy::Improve(improvement) => improvement.rounds,
        }
    }

    pub fn method_data(&self) -> SearchMethod<'_> {
        match &self.strategy {
            Strategy::Best(sweep, _) | Strategy::Front(sweep, _) => {
                SearchMethod::new(&self.space, &sweep.split, sweep.vectors)
            }
            Strategy::Improve(it) => SearchMethod::new(&self.space, &it.split, it.vectors),
        }
    }

    /// Gives the best of the designs that were tried. `sources` only say where a problem is.
    pub fn finish(self, sources: &Sources) -> Outcome<SearchResults> {
        let (space, top) = (&self.space, self.top);
        let results = |findings: Findings| SearchResults::new(space, findings, top, sources);
        match self.strategy {
            Strategy::Best(sweep, state) => results(findings(
                space,
                &sweep,
                state.counts,
                Best::winners(state.collectors),
            )),
            Strategy::Front(sweep, state) => {
                let front =
                    Front::winners(state.collectors).ok_or_else(|| front_too_long(space))?;
                let findings = findings(space, &sweep, state.counts, spaced(&front, top));
                results(Findings {
                    front: Some(front.len()),
                    ..findings
                })
            }
            Strategy::Improve(improvement) => results(improvement.findings()),
        }
    }
}

impl Task for Search {
    fn advance(&mut self, control: Control) -> bool {
        match &mut self.strategy {
            Strategy::Best(sweep, state) => sweep.advance(&self.space, state, control),
            Strategy::Front(sweep, state) => sweep.advance(&self.space, state, control),
            Strategy::Improve(improvement) => improvement.advance(&self.space, control),
        }
    }
}

fn findings<'s>(
    space: &'s Space,
    sweep: &'s Sweep,
    counts: SearchCounts,
    best: Vec<u64>,
) -> Findings<'s> {
    let (size, point) = (sweep.grid.size, |design| sweep.point(space, design));
    Findings {
        counts,
        is_stopped: counts.tried < sweep.size,
        is_local: false,
        best: best.into_iter().map(point).collect(),
        front: None,
        first_failed: counts.first_failed.map(point),
        samples: Box::new((0..size).map(move |at| point(grid::shuffled(at, size)))),
    }
}

fn front_too_long(space: &Space) -> Diagnostic {
    let most = digits::full(LONGEST_FRONT as f64);
    error!(Limit, "the trade-off front has more than {most} designs")
        .at(space.goals[0].written.span)
        .help("Round a goal to a step that matters, as in \"floor(speed, 5 mph)\".")
}

/// Picks at most `most` of these, evenly spaced from the first to the last.
fn spaced(all: &[u64], most: usize) -> Vec<u64> {
    let count = most.min(all.len());
    (0..count)
        .map(|at| all[at * (all.len() - 1) / (count - 1).max(1)])
        .collect()
}
