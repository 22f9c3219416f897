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
use crate::engine::vehicle::{Design, Vehicle, bind};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::graph::{Graph, Type};
use crate::language::parallel::{Control, Task};
use crate::language::syntax::tree::{Expr, ExprKind, FindingKind, Name, RollSyntax};
use crate::project::{CompiledRuleset, RuleSelection};
use sample::Sample;
use summary::Sampling;
use tally::Tally;

pub struct OddsRequest {
    pub formula: Name,
    /// If this is set, so many vehicles are sampled, with no attempt to be exact.
    pub samples: Option<u64>,
    /// The seed matters only if the odds are sampled.
    pub seed: u64,
}

/// Works out the odds for a vehicle that leaves some inputs to the dice.
pub struct OddsTask {
    formula: String,
    rules: CompiledRuleset,
    design: Design,
    warnings: Vec<Diagnostic>,
    stage: OddsStage,
    tally: Tally,
    sample: Sample,
    /// Why the odds are sampled, if they are.
    reason: Option<String>,
}

enum OddsStage {
    /// The attempt to be exact has a budget of steps, and no slice ends inside it.
    Exact,
    Sampling,
    Finished,
    Failed(Diagnostic),
    Stopped,
}

impl OddsTask {
    pub fn new(
        selection: &RuleSelection,
        vehicle: &Vehicle,
        request: &OddsRequest,
    ) -> Outcome<OddsTask> {
        let rules = compile(selection, &request.formula)?;
        let vehicle = Vehicle {
            seed: None,
            ..vehicle.clone()
        };
        Ok(OddsTask {
            formula: request.formula.text.to_string(),
            warnings: validate(&rules, &vehicle)?,
            design: bind(&rules.program.graph, &vehicle, &mut Vec::new()),
            rules,
            stage: match request.samples {
                Some(_) => OddsStage::Sampling,
                None => OddsStage::Exact,
            },
            tally: Tally::default(),
            sample: Sample::new(request.samples, request.seed),
            reason: request.samples.map(|_| "a sample was asked for".to_owned()),
        })
    }

    /// Gives `None` if the task was stopped or left unfinished.
    pub fn finish(self) -> Outcome<Option<Odds>> {
        match self.stage {
            OddsStage::Finished => {}
            OddsStage::Failed(problem) => return Err(problem.into()),
            OddsStage::Exact | OddsStage::Sampling | OddsStage::Stopped => return Ok(None),
        }
        if self.tally.answers.is_empty() {
            let failures = self.tally.failures.into_values();
            return Err(failures.map(|(problem, _)| problem).collect());
        }
        let sampling = self.reason.map(|reason| Sampling {
            reason,
            samples: self.sample.size,
            seed: self.sample.seed,
        });
        Ok(Some(Odds {
            warnings: self.warnings,
            ..Odds::new(&self.formula, &self.rules, self.tally, sampling)
        }))
    }

    fn try_exact(&mut self, control: Control) -> OddsStage {
        match exact::tally(&self.rules.program, &self.design, control) {
            Ok(tally) => {
                self.tally = tally;
                OddsStage::Finished
            }
            Err(limit) => {
                self.reason = Some(reason(limit, &self.rules.program.graph));
                OddsStage::Sampling
            }
        }
    }

    fn sample_batch(&mut self, control: Control) -> OddsStage {
        if self.sample.is_complete(&self.tally) {
            return OddsStage::Finished;
        }
        let (program, tally) = (&self.rules.program, &mut self.tally);
        match self.sample.add_batch(program, &self.design, tally, control) {
            _ if control.is_stopped() => OddsStage::Stopped,
            Ok(()) => OddsStage::Sampling,
            Err(problem) => OddsStage::Failed(problem),
        }
    }
}

impl Task for OddsTask {
    fn advance(&mut self, control: Control) -> bool {
        loop {
            self.stage = match self.stage {
                OddsStage::Exact => self.try_exact(control),
                OddsStage::Sampling => self.sample_batch(control),
                _ => return false,
            };
            if matches!(self.stage, OddsStage::Sampling)
                && !(control.progress)(self.sample.size, self.sample.wanted())
            {
                return true;
            }
        }
    }
}

/// The formula may roll dice of its own. If it is itself dice, or a table, that is rolled.
fn compile(selection: &RuleSelection, written: &Name) -> Outcome<CompiledRuleset> {
    let mut selection = selection.clone();
    selection.options.questions_roll = true;
    let formula = crate::language::syntax::formula(&written.text, written.span)?;
    let is_dice = |kind: &ExprKind| matches!(kind, ExprKind::Dice(it) if it.quantity.is_none());
    let is_plainly_dice = formula.plain_dice().is_some() && formula.any(&is_dice);
    if !is_plainly_dice {
        let rules = selection.compile(&[&formula])?;
        let graph = &rules.program.graph;
        if !matches!(graph[graph.questions[0]].ty, Type::Dice | Type::Section(..)) {
            return Ok(rules);
        }
    }
    let span = formula.span;
    let kind = ExprKind::Roll(Box::new(RollSyntax {
        times: None,
        different: false,
        what: formula,
        filter: None,
    }));
    selection.compile(&[&Expr { span, kind }])
}

/// Refuses a vehicle whose file is at fault however the dice fall, and gives the warnings about it.
fn validate(rules: &CompiledRuleset, vehicle: &Vehicle) -> Outcome<Vec<Diagnostic>> {
    let mut build = Build::new(&rules.program, vehicle);
    let problems = build.problems.into_iter();
    let (mut errors, warnings): (Vec<_>, _) = problems.partition(Diagnostic::is_error);
    if !build.is_readable {
        return Err(errors);
    }
    errors.clear();
    let evaluator = &mut build.evaluator;
    for item in build.items {
        for def in build.graph.inputs(evaluator.store[item].part) {
            let place = Place { item, def };
            let value = evaluator.value(place);
            if let Some(failure) = evaluator.failure(value)
                && failure.place == place
                && evaluator.given_at(place).is_some()
            {
                errors.extend(evaluator.diagnose(failure));
            }
        }
    }
    for finding in build.findings {
        if finding.kind == FindingKind::Error {
            let problem = Diagnostic::error(Code::BrokenRule, finding.message)
                .label(finding.rule, "this rule");
            errors.push(problem.help("Change the vehicle, or leave that input to the dice."));
        }
    }
    if errors.is_empty() {
        Ok(warnings)
    } else {
        Err(errors)
    }
}

fn reason(limit: ExactOddsLimit, graph: &Graph) -> String {
    match limit {
        ExactOddsLimit::OpenEnded(section) => {
            let title = &graph[section].title;
            format!("a roll on {title} can lead to more rolls without end")
        }
        ExactOddsLimit::Explodes => "dice that explode have no highest total".to_owned(),
        ExactOddsLimit::TooMany => "the dice can fall in too many ways to try them all".to_owned(),
    }
}
