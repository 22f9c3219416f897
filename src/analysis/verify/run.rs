//! Runs examples, and words their failures.

use super::TestTarget;
use super::example::{Claim, Trial, groups, questions};
use crate::engine::build::Build;
use crate::engine::eval::{Place, Program};
use crate::language::diagnostic::{Diagnostic, error};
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
    /// Counts one test, which has passed if it has no problems.
    pub fn count(&mut self, problems: Vec<Diagnostic>) {
        if problems.is_empty() {
            self.passed += 1;
        } else {
            self.failed += 1;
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
    let mut results = TestResults {
        failed: broken.len(),
        ..TestResults::default()
    };
    let outcomes = workspace.threads.map(&groups, |group| {
        run_together(&group.selection, &group.trials)
    });
    outcomes
        .into_iter()
        .flatten()
        .for_each(|problems| results.count(problems));
    let unparsed = target
        .files
        .iter()
        .flat_map(|file| &file.problems)
        .filter(|problem| problem.is_error());
    results
        .problems
        .extend(broken.into_iter().flatten().chain(unparsed.cloned()));
    let claims = groups
        .iter()
        .flat_map(|group| &group.trials)
        .flat_map(|trial| &trial.claims);
    results.misprints = claims
        .filter_map(|claim| Misprint::of(claim.expectation, &workspace.sources))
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
        Err(problems) => trials
            .iter()
            .enumerate()
            .map(|(index, _)| {
                problems[..if index == 0 {
                    problems.len()
                } else {
                    problems.len().min(1)
                }]
                    .to_vec()
            })
            .collect(),
    }
}

impl Trial<'_> {
    fn expected_findings(&self) -> impl Iterator<Item = (FindingKind, &Name)> {
        self.example.body.iter().flat_map(|declaration| {
            let (kind, names) =
                if let DeclarationKind::ExpectFindings(kind, names) = &declaration.kind {
                    (*kind, &names[..])
                } else {
                    (FindingKind::Note, &[][..])
                };
            names.iter().map(move |name| (kind, name))
        })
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
            let wrong: Vec<Diagnostic> = self
                .claims
                .iter()
                .zip(answers)
                .filter_map(|(claim, answers)| {
                    self.check_claim(claim, &answers, &mut build, problems.is_empty())
                })
                .collect();
            problems.extend(wrong);
            problems.extend(self.check_findings(&build));
        }
        problems
    }

    fn within(&self, problem: Diagnostic) -> Diagnostic {
        let title = self.example.title.span;
        if problem.labels.iter().any(|(span, _)| *span == title) {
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
        let answers: Vec<(Value, &Type)> = answers
            .iter()
            .map(|&def| {
                (
                    build.evaluator.value(Place::of_vehicle(def)),
                    &graph[def].ty,
                )
            })
            .collect();
        if let Some(failure) = answers
            .iter()
            .find_map(|(value, _)| build.evaluator.failure(*value))
        {
            let problem = build
                .evaluator
                .diagnose(failure)
                .unwrap_or_else(|| self.failure("this can't be worked out"));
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
        let found = match answers[0] {
            (Value::Number(x), Type::Number(measure)) => measure.show_in_full(x),
            (value, ty) => build.evaluator.show(value, ty),
        };
        let problem = match &claim.expectation.expected {
            Some(expected) => self
                .failure(format!("the rules give {found}"))
                .label(expected.span, "but this is expected"),
            None => self
                .failure("this does not hold")
                .at(claim.expectation.actual.span),
        };
        (!holds).then(|| problem.help("Mend the rule or the example. `about` compares only the digits written, and `printed` records a book's own mistake."))
    }

    fn check_findings(&self, build: &Build) -> Vec<Diagnostic> {
        let checks = || build.graph.parts.iter().flat_map(|part| &part.checks);
        let is_raised = |&(kind, name): &(FindingKind, &Name)| {
            build
                .findings
                .iter()
                .any(|finding| finding.kind == kind && finding.name == name.text)
        };
        let missing = self
            .expected_findings()
            .filter(|expected| !is_raised(expected))
            .map(
                |(kind, name)| match checks().find(|check| check.name == name.text) {
                    Some(check) if check.kind == kind => self
                        .failure(format!("`{}` is not raised", name.text))
                        .label(name.span, "expected here")
                        .label(check.span, "the check"),
                    Some(check) => self
                        .failure(format!(
                            "`{}` is declared as `{}`",
                            name.text,
                            check.kind.word()
                        ))
                        .at(name.span)
                        .label(check.span, "here"),
                    None => self
                        .failure(format!("there is no check called `{}`", name.text))
                        .at(name.span)
                        .suggest(&name.text, checks().map(|check| &*check.name)),
                },
            );
        let surprises = build.findings.iter().filter(|finding| {
            finding.kind != FindingKind::Note
                && !finding.waived
                && self
                    .expected_findings()
                    .all(|(_, name)| name.text != finding.name)
        });
        let surprises = surprises.map(|finding| {
            let kind = finding.kind.word();
            self.failure(format!("it has an unexpected {kind}. {}", finding.message))
                .at(self.example.title.span)
                .label(finding.rule, "the check")
                .help(format!(
                    "If that is right, add `expect {kind} {}`.",
                    finding.name
                ))
        });
        missing.chain(surprises).collect()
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
