//! Finds the best legal designs among every combination of some inputs.
//!
//! [`judge`] defines what is kept, on the ordinary evaluator. [`lower`] turns as much of that as it can
//! into a [`tape`], which [`sweep`] runs over blocks of designs.

#[cfg(test)]
mod agreement;
mod axis;
mod findings;
mod grid;
mod judge;
mod lower;
mod range;
mod rank;
mod reach;
mod space;
mod split;
mod sweep;
mod tape;
#[cfg(feature = "internals")]
pub mod totals;
mod wording;

pub use findings::SearchResults;
pub use space::SearchRequest;
pub use sweep::Control;

use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::quantity::digits;
use crate::language::source::{Sources, limits};
use crate::project::RuleSelection;
use judge::DesignEvaluator;
use rank::{Best, Front, LONGEST_FRONT};
use space::{Space, too_large};
use sweep::{Sweep, Tuning};

/// The designs that a search may try on the tape alone.
const MOST_ON_TAPE: u64 = 100_000_000_000;
/// The steps that it may ask of the evaluator. Steps and not seconds, so that every machine refuses the same searches.
const MOST_STEPS: f64 = 1e12;
/// What it costs to load a design, in steps.
const LOADING: u64 = 1_000;
/// The winners that are given unless the request says otherwise: of a ranking, and of a trade-off front.
const TOP: usize = 10;
const TOP_OF_FRONT: usize = 200;

/// A search that has passed every check and is ready to run.
pub struct Search {
    space: Space,
    sweep: Sweep,
    top: Option<usize>,
}

impl Search {
    pub fn new(plan: &RuleSelection, vehicle: &Vehicle, request: &SearchRequest) -> Outcome<Search> {
        if let Some(third) = request.maximize.iter().chain(&request.minimize).nth(2) {
            let problem = Diagnostic::error(Code::Usage, "a search takes one goal, or two to trade against each other");
            return Err(problem
                .at(third.span, "this is a third")
                .help("Make it a limit with --where, or join two goals in one formula.")
                .into());
        }
        let space = Space::new(plan, vehicle, request)?;
        let sweep = Sweep::new(&space, request.sample.filter(|&sample| sample < space.grid.size), Tuning::default());
        let most = if sweep.split.left.is_empty() { MOST_ON_TAPE } else { most_on_evaluator(&space, &sweep) };
        if sweep.size > most {
            let why = format!("too many to finish: the most for these rules is {}", digits::full(most as f64));
            return Err(too_large(&space.axes, &why, true).into());
        }
        Ok(Search { space, sweep, top: request.top })
    }

    /// How many designs it will try.
    pub fn size(&self) -> u64 {
        self.sweep.size
    }

    /// `sources` are only for saying where a problem is.
    pub fn run(&self, control: Control, sources: &Sources) -> Outcome<SearchResults> {
        let Search { space, sweep, top } = self;
        let (tally, designs, front) = if let [first, second] = &space.goals[..] {
            let (tally, fronts) = sweep.run(space, control, || Front::new(first, second));
            let front = Front::winners(fronts).ok_or_else(|| {
                Diagnostic::error(
                    Code::Limit,
                    format!("the trade-off front has more than {} designs", digits::full(LONGEST_FRONT as f64)),
                )
                .at(first.question.written.span, "")
                .help("Round a goal to a step that matters, as in \"floor(speed, 5 mph)\".")
            })?;
            (tally, spaced(&front, top.unwrap_or(TOP_OF_FRONT)), Some(front.len()))
        } else {
            let (tally, bests) = sweep.run(space, control, || Best::new(space.goals.first(), top.unwrap_or(TOP)));
            (tally, Best::winners(bests), None)
        };
        SearchResults::new(self, tally, &designs, front, sources)
    }
}

/// How many designs the evaluator may be given, going by what a few of them cost.
fn most_on_evaluator(space: &Space, sweep: &Sweep) -> u64 {
    let (mut judge, mut goals) = (DesignEvaluator::new(space), vec![0.0; space.goals.len()]);
    let (mut tried, mut steps) = (0, 0);
    while tried < space.grid.size.min(16) && steps < limits::STEPS {
        judge.load(space.grid.shuffled(tried));
        judge.fate(&sweep.split.tests, &mut goals);
        (tried, steps) = (tried + 1, steps + LOADING + judge.evaluator.steps_taken());
    }
    digits::to_significant(MOST_STEPS * tried as f64 / steps as f64, 2) as u64
}

/// At most `most` of these, evenly spaced from the first to the last.
fn spaced(all: &[u64], most: usize) -> Vec<u64> {
    let count = most.min(all.len());
    (0..count).map(|at| all[at * (all.len() - 1) / (count - 1).max(1)]).collect()
}
