//! How likely each value of a formula is, over every way that the dice can fall.

mod convolve;
mod exact;
pub mod histogram;
mod sample;
mod summary;
mod tally;

pub use summary::Odds;

use crate::engine::build::Build;
use crate::engine::eval::{ExactOddsLimit, Place};
use crate::engine::vehicle::{Vehicle, bind};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::graph::{Graph, Type};
use crate::language::syntax::tree::{Expr, ExprKind, FindingKind, Name, RollSyntax};
use crate::project::{CompiledRuleset, RuleSelection};
use std::sync::atomic::{AtomicBool, Ordering};
use summary::Sampling;

pub struct OddsRequest {
    pub formula: Name,
    /// Samples this many vehicles, and makes no attempt to be exact.
    pub samples: Option<u64>,
    /// For sampling.
    pub seed: u64,
}

/// How a caller follows the work, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub cancelled: &'a AtomicBool,
    /// Told how many vehicles have been sampled, and of how many.
    pub progress: &'a dyn Fn(u64, u64),
}

impl Watch<'_> {
    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// The odds for a vehicle that leaves some inputs to the dice; `None` if the work was cancelled.
pub fn odds(plan: &RuleSelection, vehicle: &Vehicle, query: &OddsRequest, watch: Watch) -> Outcome<Option<Odds>> {
    let rules = compile(plan, &query.formula)?;
    let (program, graph) = (&rules.program, &rules.program.graph);
    let vehicle = Vehicle { seed: None, ..vehicle.clone() };
    let warnings = vet(&rules, &vehicle)?;
    let (design, question) = (bind(graph, &vehicle, &mut Vec::new()), graph.questions[0]);
    let exact = match query.samples {
        Some(_) => Err("a sample was asked for".to_owned()),
        None => exact::tally(program, &design, question, watch).map_err(|obstacle| reason(obstacle, graph)),
    };
    let (tally, sampling) = match exact {
        Ok(tally) => (tally, None),
        Err(reason) => {
            let Some((tally, samples)) = sample::tally(program, &design, question, query, watch)? else {
                return Ok(None);
            };
            (tally, Some(Sampling { reason, samples, seed: query.seed }))
        }
    };
    if tally.answers.is_empty() {
        return Err(tally.failures.into_values().map(|(problem, _)| problem).collect());
    }
    Ok(Some(Odds { warnings, ..Odds::new(&query.formula.text, &rules, tally, sampling) }))
}

/// The formula may roll dice of its own. If it is itself dice, or a table, that is rolled.
fn compile(plan: &RuleSelection, written: &Name) -> Outcome<CompiledRuleset> {
    let mut plan = plan.clone();
    plan.options.questions_roll = true;
    let formula = crate::language::syntax::formula(&written.text, written.span)?;
    let is_plainly_dice = formula.plain_dice().is_some() && formula.any(&|kind| matches!(kind, ExprKind::Dice(_)));
    if !is_plainly_dice {
        let rules = plan.compile(&[&formula])?;
        let graph = &rules.program.graph;
        if !matches!(graph[graph.questions[0]].ty, Type::Dice | Type::Section(..)) {
            return Ok(rules);
        }
    }
    let span = formula.span;
    plan.compile(&[&Expr {
        span,
        kind: ExprKind::Roll(Box::new(RollSyntax { times: None, what: formula, filter: None })),
    }])
}

/// Refuses a vehicle whose file is at fault however the dice fall, and gives the warnings about it.
fn vet(rules: &CompiledRuleset, vehicle: &Vehicle) -> Outcome<Vec<Diagnostic>> {
    let mut build = Build::new(&rules.program, vehicle);
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        std::mem::take(&mut build.problems).into_iter().partition(Diagnostic::is_error);
    if !build.is_readable {
        return Err(errors);
    }
    let graph = build.graph;
    errors.clear();
    for item in build.items.clone() {
        for place in graph.inputs(build.evaluator.store[item].part).map(|def| Place { item, def }) {
            let value = build.evaluator.value(place);
            let failure = build
                .evaluator
                .failure(value)
                .filter(|failure| failure.place == place && build.evaluator.given_at(place).is_some());
            errors.extend(failure.and_then(|failure| build.evaluator.diagnose(failure)));
        }
    }
    errors.extend(build.findings.iter().filter(|finding| finding.kind == FindingKind::Error).map(|finding| {
        Diagnostic::error(Code::BrokenRule, &finding.message)
            .at(finding.rule, "this rule")
            .help("Change the vehicle, or leave that input to the dice.")
    }));
    if errors.is_empty() { Ok(warnings) } else { Err(errors) }
}

fn reason(obstacle: ExactOddsLimit, graph: &Graph) -> String {
    match obstacle {
        ExactOddsLimit::OpenEnded(section) => {
            format!("a roll on {} can lead to more rolls without end", graph[section].title)
        }
        ExactOddsLimit::TooMany => "the dice can fall in too many ways to try them all".to_owned(),
    }
}
