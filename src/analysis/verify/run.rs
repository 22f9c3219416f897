//! Runs examples, and words their failures.

use super::example::ExampleGroup;
use super::example::{Claim, Trial, groups, questions};
use super::{TestTarget, literal};
use crate::engine::build::Build;
use crate::engine::eval::{Place, Program};
use crate::language::diagnostic::{Code, Diagnostic, error, has_errors};
use crate::language::graph::{DefId, Type, Value};
use crate::language::quantity::arithmetic::less;
use crate::language::source::words::quoted;
use crate::language::source::{Location, Sources};
use crate::language::syntax::tree::{
    DeclarationKind, Expectation, Expr, ExprKind, FindingKind, Name,
};
use crate::project::{RuleSelection, Workspace};

#[derive(Debug, Default, serde::Serialize)]
pub struct TestResults {
    pub passed: usize,
    pub failed: usize,
    /// The figures that are recorded as differing from the book's.
    #[serde(skip)]
    pub misprints: Vec<Misprint>,
    #[serde(skip)]
    pub problems: Vec<Diagnostic>,
}

impl TestResults {
    /// Counts one test, which has passed if it has no errors.
    pub fn count(&mut self, problems: Vec<Diagnostic>) {
        if has_errors(&problems) {
            self.failed += 1;
        } else {
            self.passed += 1;
        }
        self.problems.extend(problems);
    }
}

#[derive(Debug, serde::Serialize)]
pub struct Misprint {
    name: String,
    printed: Option<String>,
    reason: String,
    at: Location,
}

impl Misprint {
    fn of(expectation: &Expectation, sources: &Sources) -> Option<Misprint> {
        let printed = expectation.printed.as_ref()?;
        Some(Misprint {
            name: sources.text(expectation.actual.span).to_owned(),
            printed: printed
                .figure
                .as_ref()
                .map(|figure| sources.text(figure.span).to_owned()),
            reason: printed.reason.text.to_string(),
            at: sources.location(expectation.actual.span),
        })
    }
}

pub fn run_examples(workspace: &mut Workspace, target: &TestTarget) -> TestResults {
    let (groups, broken) = groups(workspace, target);
    let mut results = TestResults::default();
    let run = |group: &ExampleGroup| run_together(&group.selection, &group.trials);
    for problems in workspace.threads.map(&groups, run).into_iter().flatten() {
        results.count(problems);
    }
    results.failed += broken.len();
    let unparsed = target.files.iter().flat_map(|file| &file.problems);
    let unparsed = unparsed.filter(|problem| problem.is_error()).cloned();
    let other_problems = broken.into_iter().flatten().chain(unparsed);
    results.problems.extend(other_problems);
    let trials = groups.iter().flat_map(|group| &group.trials);
    let misprint = |claim: &Claim| Misprint::of(claim.expectation, &workspace.sources);
    results.misprints = trials
        .flat_map(|trial| &trial.claims)
        .filter_map(misprint)
        .collect();
    results
}

/// Gives what is wrong with each trial.
fn run_together(selection: &RuleSelection, trials: &[Trial]) -> Vec<Vec<Diagnostic>> {
    match selection.compile(&questions(trials)) {
        Ok(rules) => {
            let mut answers = rules.program.graph.questions.iter().copied();
            trials
                .iter()
                .map(|trial| trial.run(&rules.program, &mut answers))
                .collect()
        }
        // A mistake in one example must not fail the others.
        Err(_) if trials.len() > 1 && selection.compile(&[]).is_ok() => trials
            .chunks(trials.len().div_ceil(2))
            .flat_map(|half| run_together(selection, half))
            .collect(),
        // The first example reports every problem, and one is enough to fail each of the others.
        Err(problems) => {
            let first = Vec::from_iter(problems.first().cloned());
            let all = std::iter::once(problems).chain(std::iter::repeat(first));
            all.take(trials.len()).collect()
        }
    }
}

impl Trial<'_> {
    fn expected_findings(&self) -> impl Iterator<Item = (FindingKind, &Name)> {
        let lines = self
            .example
            .body
            .iter()
            .filter_map(|line| match &line.kind {
                DeclarationKind::ExpectFindings(kind, names) => Some((*kind, names)),
                _ => None,
            });
        lines.flat_map(|(kind, names)| names.iter().map(move |name| (kind, name)))
    }

    /// A vehicle that makes no sense may well have figures that can't be worked out.
    pub fn expects_an_error(&self) -> bool {
        self.expected_findings()
            .any(|(kind, _)| kind == FindingKind::Error)
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Diagnostic {
        error!(
            FailedExample,
            "the example {} fails: {cause}",
            quoted(&self.example.title.text)
        )
    }

    fn run(&self, program: &Program, answers: &mut impl Iterator<Item = DefId>) -> Vec<Diagnostic> {
        let answers: Vec<Vec<DefId>> = self
            .claims
            .iter()
            .map(|claim| answers.take(claim.questions.len()).collect())
            .collect();
        let mut build = Build::new(program, &self.vehicle);
        let errors = build.problems.iter().filter(|problem| {
            problem.is_error() && (!build.is_readable || !self.expects_an_error())
        });
        let mut problems: Vec<Diagnostic> =
            errors.map(|problem| self.within(problem.clone())).collect();
        if build.is_readable {
            let is_sound = problems.is_empty();
            for (claim, answers) in self.claims.iter().zip(answers) {
                problems.extend(self.check_claim(claim, &answers, &mut build, is_sound));
            }
            problems.extend(self.check_findings(&build));
        }
        let is_idle = |it: &Diagnostic| matches!(it.code, Code::UnusedInput | Code::Ignored);
        let idle = build.problems.into_iter().filter(is_idle);
        problems.extend(idle.filter(|it| self.is_about(it)).chain(self.overridden()));
        problems
    }

    fn within(&self, problem: Diagnostic) -> Diagnostic {
        let title = self.example.title.span;
        if problem.spans().any(|span| span == title) {
            problem
        } else {
            problem.label(title, "in this example")
        }
    }

    fn check_claim(
        &self,
        claim: &Claim,
        answers: &[DefId],
        build: &mut Build,
        is_sound: bool,
    ) -> Option<Diagnostic> {
        let graph = build.graph;
        let evaluator = &mut build.evaluator;
        let answer = |&def| (evaluator.value(Place::of_vehicle(def)), &graph[def].ty);
        let answers: Vec<(Value, &Type)> = answers.iter().map(answer).collect();
        if let Some(&(value, _)) = answers.iter().find(|(value, _)| value.is_failure()) {
            let problem = evaluator.problem(value);
            let problem = problem.unwrap_or_else(|| self.failure("this can't be worked out"));
            return is_sound.then(|| problem.label(claim.expectation.actual.span, "expected here"));
        }
        let holds = match (&answers[..], &claim.expectation.expected) {
            (
                [
                    (Value::Number(actual), Type::Number(ours)),
                    _,
                    (Value::Number(expected), Type::Number(theirs)),
                ],
                Some(written),
            ) => {
                let Some(step) = last_digit(written) else {
                    return Some(
                        self.failure("`about` needs a number written out")
                            .at(written.span)
                            .help("Write it as in `about 12.5 kg`."),
                    );
                };
                !less(
                    step / 2.0,
                    (actual * ours.unit.factor_to(&theirs.unit).unwrap_or(1.0) - expected).abs(),
                )
            }
            _ => answers[1].0 == Value::YesNo(true),
        };
        if holds {
            return None;
        }
        let found = match answers[0] {
            (Value::Number(x), Type::Number(measure)) => measure.show_in_full(x),
            (value, ty) => build.evaluator.show(value, ty),
        };
        let problem = match &claim.expectation.expected {
            Some(expected) => {
                let problem = self.failure(format!("the rules give {found}"));
                let problem = problem.label(expected.span, "but this is expected");
                match literal(&mut build.evaluator, answers[0].0, answers[0].1) {
                    Some((right, true)) if !claim.expectation.about => {
                        problem.fixed("", &format!("about {right}"))
                    }
                    Some((right, _)) => problem.fixed("", &right),
                    None => problem,
                }
            }
            None => self
                .failure("this does not hold")
                .at(claim.expectation.actual.span),
        };
        Some(problem.help("Correct the rule or the example. `about` compares only the digits written, and `printed` records a book's own mistake."))
    }

    fn check_findings(&self, build: &Build) -> Vec<Diagnostic> {
        let checks = || build.graph.parts.iter().flat_map(|part| &part.checks);
        let mut problems = Vec::new();
        for (kind, Name { text: name, span }) in self.expected_findings() {
            let mut findings = build.findings.iter();
            if findings.any(|finding| finding.kind == kind && finding.name == *name) {
                continue;
            }
            problems.push(match checks().find(|check| check.name == *name) {
                Some(check) if check.kind == kind => self
                    .failure(format!("`{name}` is not raised"))
                    .label(*span, "expected here")
                    .label(check.span, "the check"),
                Some(check) => self
                    .failure(format!("`{name}` is declared as `{}`", check.kind.word()))
                    .at(*span)
                    .label(check.span, "here"),
                None => self
                    .failure(format!("there is no check called `{name}`"))
                    .at(*span)
                    .suggest(name, checks().map(|check| &*check.name)),
            });
        }
        for finding in &build.findings {
            let (kind, name) = (finding.kind.word(), &finding.name);
            let is_expected = self.expected_findings().any(|(_, own)| own.text == *name);
            if finding.kind != FindingKind::Note && !finding.waived && !is_expected {
                let problem =
                    self.failure(format!("it has an unexpected {kind}. {}", finding.message));
                let problem = problem
                    .at(self.example.title.span)
                    .label(finding.rule, "the check");
                problems
                    .push(problem.help(format!("If that is right, add `expect {kind} {name}`.")));
            }
        }
        problems
    }
}

/// Gives what the last digit of a written number is worth.
fn last_digit(written: &Expr) -> Option<f64> {
    match &written.kind {
        ExprKind::Quantity(quantity) => {
            Some(quantity.precision / if quantity.percent { 100.0 } else { 1.0 })
        }
        ExprKind::Negate(inner) => last_digit(inner),
        _ => None,
    }
}
