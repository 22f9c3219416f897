//! Makes each example into a vehicle, its house rules, and the formulas that test it.

use super::TestTarget;
use crate::engine::vehicle::{Entry, Vehicle};
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::syntax::tree::{
    Declaration, DeclarationKind, Example, Expectation, Expr, ExprKind, Name,
};
use crate::project::{RuleSelection, Workspace};
use indexmap::IndexMap;

pub struct Trial<'a> {
    pub example: &'a Example,
    pub vehicle: Vehicle,
    pub claims: Vec<Claim<'a>>,
}

pub struct Claim<'a> {
    pub expectation: &'a Expectation,
    /// The value, then whether it is the one expected, and then, for `about`, the figure to compare it with.
    pub questions: Vec<Expr>,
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
    for (example, rule) in target
        .files
        .iter()
        .flat_map(|file| examples(&file.declarations, None))
    {
        match set_up(workspace, target, example, rule) {
            Ok((selection, trial)) => groups
                .entry(selection.key())
                .or_insert(ExampleGroup {
                    selection,
                    trials: Vec::new(),
                })
                .trials
                .push(trial),
            Err(problems) => broken.push(problems),
        }
    }
    (groups.into_values().collect(), broken)
}

pub fn questions<'t>(trials: &'t [Trial]) -> Vec<&'t Expr> {
    trials
        .iter()
        .flat_map(|trial| &trial.claims)
        .flat_map(|claim| &claim.questions)
        .collect()
}

/// Gives each example, with the house rule that it stands in.
fn examples<'a>(
    declarations: &'a [Declaration],
    rule: Option<&'a Name>,
) -> Vec<(&'a Example, Option<&'a Name>)> {
    let inside = |declaration: &'a Declaration| match &declaration.kind {
        DeclarationKind::Example(example) => vec![(example, rule)],
        DeclarationKind::HouseRule(rule) => examples(&rule.body, Some(&rule.name)),
        _ => Vec::new(),
    };
    declarations.iter().flat_map(inside).collect()
}

fn set_up<'a>(
    workspace: &mut Workspace,
    target: &TestTarget,
    example: &'a Example,
    rule: Option<&Name>,
) -> Outcome<(RuleSelection, Trial<'a>)> {
    let mut vehicle = match &example.from {
        Some(from) => workspace.vehicle(&workspace.path_of(from), Some(from.span))?,
        None => Vehicle::default(),
    };
    vehicle.span = Some(example.title.span);
    let (mut with, mut claims, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for declaration in &example.body {
        match &declaration.kind {
            DeclarationKind::Given(settings) => {
                let put = |setting: &crate::language::syntax::tree::SettingSyntax| {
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
    let mut selection = target.selection.wanting([]);
    let own = rule.filter(|rule| with.iter().all(|name| name.text != rule.text));
    problems.extend(
        workspace
            .turn_on(
                &mut selection,
                vehicle.house_rules.iter().chain(with).chain(own),
            )
            .err()
            .into_iter()
            .flatten(),
    );
    selection
        .wanted
        .extend(target.selection.wanted.iter().cloned());
    selection.leave_out(&target.without);
    if problems.is_empty() {
        Ok((
            selection,
            Trial {
                example,
                vehicle,
                claims,
            },
        ))
    } else {
        Err(problems)
    }
}

fn claim(expectation: &Expectation) -> Claim<'_> {
    let actual = &expectation.actual;
    let (expected, span) = match &expectation.expected {
        Some(expected) => (expected.clone(), actual.span.to(expected.span)),
        None => (
            Expr {
                span: actual.span,
                kind: ExprKind::YesNo(true),
            },
            actual.span,
        ),
    };
    let equal = Expr {
        span,
        kind: ExprKind::Compare(
            Comparison::Equal,
            Box::new(actual.clone()),
            Box::new(expected.clone()),
        ),
    };
    Claim {
        expectation,
        questions: [actual.clone(), equal]
            .into_iter()
            .chain(expectation.about.then_some(expected))
            .collect(),
    }
}
