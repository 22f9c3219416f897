//! Finds every problem in a ruleset and in each of its house rules, without building a vehicle.

use super::TestTarget;
use super::example::{ExampleGroup, groups, questions};
use crate::engine::vehicle::bind;
use crate::language::diagnostic::{Diagnostic, has_errors, sorted};
use crate::language::house::Rule;
use crate::project::Workspace;
use indexmap::IndexSet;

pub fn problems(workspace: &mut Workspace, target: &TestTarget) -> Vec<Diagnostic> {
    let mut known: IndexSet<Diagnostic> = target
        .files
        .iter()
        .flat_map(|file| file.problems.clone())
        .collect();
    known.extend(check(&ExampleGroup {
        selection: target.selection.clone(),
        trials: Vec::new(),
    }));

    let rules: Vec<Rule> = target
        .files
        .iter()
        .flat_map(|file| Rule::in_file(file))
        .collect();
    let alone = |rule: &Rule| {
        let selection = target.selection.wanting([rule.name()]);
        check(&ExampleGroup {
            selection,
            trials: Vec::new(),
        })
    };
    let mut problems: Vec<Diagnostic> = known.iter().cloned().collect();
    for (rule, found) in rules.iter().zip(workspace.threads.map(&rules, alone)) {
        for problem in found
            .into_iter()
            .filter(|problem| known.insert(problem.clone()))
        {
            let is_in_a_rule = problem.labels.iter().any(|(span, _)| {
                rules
                    .iter()
                    .any(|rule| rule.declaration.span.contains(*span))
            });
            problems.push(if is_in_a_rule {
                problem
            } else {
                problem.label(rule.name().span, "when this house rule is on")
            });
        }
    }

    let (groups, broken) = groups(workspace, target);
    let in_examples = workspace
        .threads
        .map(&groups, check)
        .into_iter()
        .chain(broken)
        .flatten();
    problems.extend(in_examples.filter(|problem| !known.contains(problem)));
    sorted(problems)
}

fn check(group: &ExampleGroup) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if let Some(graph) = group
        .selection
        .check(&questions(&group.trials), &mut problems)
        .filter(|_| !has_errors(&problems))
    {
        for trial in group
            .trials
            .iter()
            .filter(|trial| !trial.expects_an_error())
        {
            bind(&graph, &trial.vehicle, &mut problems);
        }
    }
    problems
}
