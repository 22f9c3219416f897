//! Finds every problem in a ruleset and in each of its house rules, without building a vehicle.

use super::TestTarget;
use super::example::Trial;
use super::example::{ExampleGroup, groups, questions};
use crate::engine::vehicle::bind;
use crate::language::diagnostic::{Code, Diagnostic, Severity, has_errors, sorted};
use crate::language::house::Rule;
use crate::language::syntax::tree::Relation;
use crate::project::RuleSelection;
use crate::project::Workspace;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub fn problems(workspace: &mut Workspace, target: &TestTarget) -> Vec<Diagnostic> {
    let unparsed = target.files.iter().flat_map(|file| file.problems.clone());
    let mut known: IndexSet<Diagnostic> = unparsed.chain(check(&target.selection, &[])).collect();
    let mut campaigns = FxHashMap::default();
    for file in &target.files {
        match target.selection_for(workspace, file) {
            Ok(own) if own.standing.len() > target.selection.standing.len() => {
                known.extend(check(&own, &[]));
                campaigns.insert(file.id, own);
            }
            other => known.extend(other.err().into_iter().flatten()),
        }
    }
    let beside = |rule: &Rule| {
        campaigns
            .get(&rule.name().span.file)
            .unwrap_or(&target.selection)
    };
    let mut problems: Vec<Diagnostic> = known.iter().cloned().collect();

    let rules = target.house_rules();
    let alone = |rule: &Rule| check(&beside(rule).trying([rule.name()]), &[]);
    let is_in_a_rule = |at| rules.iter().any(|rule| rule.declaration.span.contains(at));
    for (rule, mut found) in rules.iter().zip(workspace.threads.map(&rules, alone)) {
        found.retain(|problem| known.insert(problem.clone()));
        for mut problem in found {
            if !problem.spans().any(is_in_a_rule) {
                problem = problem.label(rule.name().span, "when this house rule is on");
            }
            problems.push(problem);
        }
    }

    // A rule is tried with those that it comes after only to see that it does come after them.
    let in_turn = |rule: &Rule| {
        let mut wanted = rule.related(Relation::After).collect_vec();
        if wanted.is_empty() {
            return Vec::new();
        }
        wanted.push(rule.name());
        check(&beside(rule).trying(wanted), &[])
    };
    let found = workspace.threads.map(&rules, in_turn).into_iter().flatten();
    problems.extend(found.filter(|it| it.code == Code::Ignored && known.insert(it.clone())));

    let (groups, broken) = groups(workspace, target);
    let together = |group: &ExampleGroup| check(&group.selection, &group.trials);
    let in_examples = [workspace.threads.map(&groups, together), broken].concat();
    let in_examples = in_examples.into_iter().flatten();
    problems.extend(in_examples.filter(|problem| !known.contains(problem)));
    // A default that reads itself stops no vehicle that gives the input, but it is still a mistake.
    sorted(problems.into_iter().map(|problem| match problem.code {
        Code::Loop => problem.with_severity(Severity::Error),
        _ => problem,
    }))
}

fn check(selection: &RuleSelection, trials: &[Trial]) -> Vec<Diagnostic> {
    let mut problems: Vec<Diagnostic> = trials.iter().flat_map(Trial::overridden).collect();
    let graph = selection.check(&questions(trials), &mut problems);
    if let Some(graph) = graph.filter(|_| !has_errors(&problems)) {
        for trial in trials.iter().filter(|trial| !trial.expects_an_error()) {
            bind(&graph, &trial.vehicle, &mut problems);
            problems.extend(
                trial
                    .vehicle
                    .carried
                    .iter()
                    .flat_map(|carried| carried.errors()),
            );
        }
    }
    problems
}
