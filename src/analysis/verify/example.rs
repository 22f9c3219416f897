//! Makes each example into a vehicle, its house rules, and the formulas that test it.

use super::TestTarget;
use crate::engine::vehicle::{Entry, Vehicle};
use crate::language::diagnostic::unless;
use crate::language::diagnostic::{Diagnostic, Outcome, warning};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::source::limits;
use crate::language::syntax::tree::SettingSyntax;
use crate::language::syntax::tree::{DeclarationKind, Example, Expectation, Expr, ExprKind, Name};
use crate::project::{RuleSelection, RulesInUse, Workspace};
use indexmap::IndexMap;
use itertools::Itertools;

pub struct Trial<'a> {
    pub example: &'a Example,
    pub vehicle: Vehicle,
    pub claims: Vec<Claim<'a>>,
}

pub struct Claim<'a> {
    pub expectation: &'a Expectation,
    /// The value, then whether it is the one expected, and then, for `about`, the figure to compare
    /// it with.
    pub questions: Vec<Expr>,
}

impl Trial<'_> {
    /// Warns of each `given` that a later one replaces.
    pub fn overridden(&self) -> Vec<Diagnostic> {
        let lines = self.example.body.iter();
        let settings = lines.flat_map(|line| match &line.kind {
            DeclarationKind::Given(settings) => &settings[..],
            _ => &[],
        });
        let targets = settings
            .map(|setting| &setting.target)
            .take(limits::MISTAKES)
            .collect_vec();
        let replaced = |(index, target): (usize, &&Expr)| {
            let later = targets[index + 1..]
                .iter()
                .find(|later| target.starts_with(later))?;
            let problem = warning!(Ignored, "this example gives one thing twice")
                .label(target.span, "this has no effect")
                .label(later.span, "because of this");
            Some(problem.help("Keep one of them, or write two examples."))
        };
        targets.iter().enumerate().filter_map(replaced).collect()
    }

    /// Whether a warning is about something that the example itself says.
    pub fn is_about(&self, problem: &Diagnostic) -> bool {
        let mut lines = self.example.body.iter();
        problem
            .span()
            .is_some_and(|at| lines.any(|line| line.span.contains(at)))
    }
}

/// Examples that use the same house rules, which are compiled once for them all.
pub struct ExampleGroup<'a> {
    pub selection: RuleSelection,
    pub trials: Vec<Trial<'a>>,
}

/// Gives the examples that could be set up, and what is wrong with each of the others.
pub fn groups<'a>(
    workspace: &mut Workspace,
    target: &'a TestTarget,
) -> (Vec<ExampleGroup<'a>>, Vec<Vec<Diagnostic>>) {
    let (mut groups, mut broken) = (IndexMap::new(), Vec::new());
    let files = target.files.iter();
    let all = files.flat_map(|file| file.examples().into_iter().map(move |it| (file, it)));
    for (file, (example, rule)) in all {
        match target
            .selection_for(workspace, file)
            .and_then(|own| set_up(workspace, target, own, example, rule))
        {
            Ok((selection, trial)) => {
                let (key, trials) = (selection.key(), Vec::new());
                let group = ExampleGroup { selection, trials };
                groups.entry(key).or_insert(group).trials.push(trial);
            }
            Err(problems) => broken.push(problems),
        }
    }
    (groups.into_values().collect(), broken)
}

pub fn questions<'t>(trials: &'t [Trial]) -> Vec<&'t Expr> {
    let claims = trials.iter().flat_map(|trial| &trial.claims);
    claims.flat_map(|claim| &claim.questions).collect()
}

fn set_up<'a>(
    workspace: &mut Workspace,
    target: &TestTarget,
    mut selection: RuleSelection,
    example: &'a Example,
    rule: Option<&Name>,
) -> Outcome<(RuleSelection, Trial<'a>)> {
    let mut vehicle = match &example.from {
        Some(from) => workspace.vehicle(&workspace.path_of(from), Some(from.span))?,
        None => Vehicle::default(),
    };
    vehicle = workspace.with_base(vehicle, RulesInUse::Selected(&selection))?;
    let (mut with, mut claims, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for declaration in &example.body {
        match &declaration.kind {
            DeclarationKind::Given(settings) => {
                let put = |setting: &SettingSyntax| {
                    vehicle.put_at(&setting.target, Entry::from_formula(&setting.formula)?)
                };
                problems.extend(settings.iter().map(put).filter_map(Result::err));
            }
            DeclarationKind::With(names) => with.extend(names),
            DeclarationKind::Expect(expectation) => claims.push(claim(expectation)),
            // The mistake is reported with its file's, and what the example lacks must not be too.
            DeclarationKind::Broken(_) => return Err(Vec::new()),
            _ => {}
        }
    }
    let mut vehicle = workspace.with_base(vehicle, RulesInUse::Selected(&selection))?;
    selection.wanted.clear();
    let own = rule.filter(|rule| with.iter().all(|name| name.text != rule.text));
    problems.extend(
        workspace
            .select_under(&mut selection, &vehicle)
            .err()
            .into_iter()
            .flatten(),
    );
    problems.extend(
        workspace
            .turn_on(&mut selection, with.into_iter().chain(own))
            .err()
            .into_iter()
            .flatten(),
    );
    selection.wanted.extend_from_slice(&target.selection.wanted);
    selection.leave_out(&target.without);
    workspace.fit(&mut vehicle, &selection);
    vehicle.span = Some(example.title.span);
    let trial = Trial {
        example,
        vehicle,
        claims,
    };
    unless(problems, (selection, trial))
}

fn claim(expectation: &Expectation) -> Claim<'_> {
    let actual = &expectation.actual;
    let yes = Expr::new(actual.span, ExprKind::YesNo(true));
    let expected = expectation.expected.clone().unwrap_or(yes);
    let [left, right] = [actual, &expected].map(|side| Box::new(side.clone()));
    let equal = ExprKind::Compare(Comparison::Equal, left, right);
    let mut questions = vec![
        actual.clone(),
        Expr::new(actual.span.to(expected.span), equal),
    ];
    if expectation.about {
        questions.push(expected);
    }
    Claim {
        expectation,
        questions,
    }
}
