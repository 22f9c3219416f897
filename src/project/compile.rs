//! Checks and compiles a ruleset under its house rules.

use super::include::in_written_order;
use super::{About, Options, RuleSelection, Workspace};
use crate::engine::eval::Program;
use crate::engine::vehicle::Vehicle;
use crate::language::check::check;
use crate::language::diagnostic::{Code, Diagnostic, Outcome, has_errors, sorted};
use crate::language::graph::Graph;
use crate::language::house::{self, ActiveRules};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{DeclarationKind, Expr};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A ruleset under its house rules, ready to run.
#[derive(Debug)]
pub struct CompiledRuleset {
    pub about: About,
    pub program: Arc<Program>,
}

impl CompiledRuleset {
    pub fn graph(&self) -> &Graph {
        &self.program.graph
    }
}

/// As much of a ruleset as can be compiled, and its problems.
/// An editor can use it even if some are errors.
pub struct CheckedRules {
    rules: Option<Arc<CompiledRuleset>>,
    pub problems: Vec<Diagnostic>,
}

impl CheckedRules {
    pub(super) fn new(selection: &RuleSelection) -> CheckedRules {
        let mut problems = Vec::new();
        let graph = selection.check(&[], &mut problems);
        let rules = graph.map(|graph| Arc::new(selection.compiled(graph)));
        CheckedRules { rules, problems }
    }

    /// Gives `None` only if the house rules can't be put in order.
    pub fn graph(&self) -> Option<&Graph> {
        self.rules.as_deref().map(CompiledRuleset::graph)
    }
}

impl RuleSelection {
    /// Gives as much of a graph as can be made. Mistakes in what is switched off are left out.
    pub fn check(&self, questions: &[&Expr], problems: &mut Vec<Diagnostic>) -> Option<Graph> {
        let files = self.parsed_files();
        let asked = self.asked().collect_vec();
        let active = self.catalogue(problems).select(&asked);
        for file in files.iter().filter(|file| !file.problems.is_empty()) {
            problems.extend(self.syntax_problems(file, active.as_ref().ok()));
        }
        match active {
            Ok(active) => {
                let own = in_written_order(&self.ruleset.files, &self.ruleset.included);
                let others = files
                    .iter()
                    .filter(|file| file.extends().is_some() && !self.ruleset.holds(file.id));
                let declarations = own
                    .into_iter()
                    .chain(others.flat_map(|it| &it.declarations));
                let mut book = house::apply(declarations, active, problems);
                book.design_rulesets = Some(&self.other_rulesets.named);
                Some(check(book, questions, self.options, problems))
            }
            Err(mut found) => {
                found.retain(|problem| !self.is_about_unparsed_rule(problem));
                problems.extend(found);
                None
            }
        }
    }

    /// Gives those of a file's syntax errors that matter under the active house rules.
    fn syntax_problems(&self, file: &ParsedFile, active: Option<&ActiveRules>) -> Vec<Diagnostic> {
        let active_rules = active.iter().flat_map(|all| all.iter());
        let on: FxHashSet<_> = active_rules.map(|rule| rule.declaration.span).collect();
        let is_named = self.named_files.iter().any(|named| named.id == file.id);
        let is_unused = file.extends().is_some() && active.is_some() && !is_named;
        let matters = |problem: &&Diagnostic| {
            let (at, all) = (problem.span().unwrap_or_default(), &file.declarations);
            let holder = all.get(all.partition_point(|other| other.span.end < at.start));
            match holder.map(|holder| (&holder.kind, holder.span)) {
                Some((DeclarationKind::HouseRule(_), span)) => on.contains(&span),
                Some((DeclarationKind::Example(_), _)) => false,
                _ => !is_unused,
            }
        };
        file.problems.iter().filter(matters).cloned().collect()
    }

    /// A house rule whose first line did not parse is reported as that, and not as unknown too.
    fn is_about_unparsed_rule(&self, problem: &Diagnostic) -> bool {
        let is_unparsed = |name: &str| {
            let mut all = self.files().into_iter().flat_map(|file| &file.declarations);
            all.any(|other| matches!(&other.kind, DeclarationKind::Broken(Some(meant)) if *meant.text == *name))
        };
        problem.code == Code::UnknownHouseRule
            && self
                .asked()
                .any(|(name, _)| Some(name.span) == problem.span() && is_unparsed(&name.text))
    }

    /// Each of `questions` becomes a value of the vehicle's, listed in the graph's `questions`.
    pub fn compile(&self, questions: &[&Expr]) -> Outcome<CompiledRuleset> {
        Ok(self.compiled(self.graph(questions)?))
    }

    /// Gives the whole graph, or else the errors.
    pub fn graph(&self, questions: &[&Expr]) -> Outcome<Graph> {
        let mut problems = Vec::new();
        let graph = self.check(questions, &mut problems);
        sound(graph, &problems)
    }

    fn compiled(&self, graph: Graph) -> CompiledRuleset {
        let standing = self.standing.iter().map(|(name, _)| &name.text);
        let lifted = standing.filter(|name| graph.house_rules.iter().all(|on| on.name != **name));
        let about = About {
            campaign: self.campaign.as_ref().map(|file| file.id),
            lifted: lifted.unique().map(ToString::to_string).collect(),
            ..self.ruleset.about.clone()
        };
        CompiledRuleset {
            about,
            program: Arc::new(Program::new(graph)),
        }
    }
}

fn sound<T>(result: Option<T>, problems: &[Diagnostic]) -> Outcome<T> {
    let errors = problems.iter().filter(|problem| problem.is_error());
    let result = result.filter(|_| !has_errors(problems));
    result.ok_or_else(|| sorted(errors.cloned()))
}

impl Workspace {
    /// Checks each selection once, however many vehicles and requests use it.
    pub fn check(&mut self, selection: &RuleSelection) -> Arc<CheckedRules> {
        if !selection.knows_other_rulesets() {
            let mut selection = selection.clone();
            self.find_other_rulesets(&mut selection);
            return self.check(&selection);
        }
        let (key, kept) = (selection.key(), &mut self.cache.checked);
        if let Some(index) = kept.get_index_of(&key) {
            kept.move_index(index, kept.len() - 1);
            return kept[kept.len() - 1].clone();
        }
        let checked = Arc::new(CheckedRules::new(selection));
        // With no graph, the problems point at whoever named the house rules, and so would not suit
        // the next asker.
        // A ruleset that was not found may be there next time, though no file in the key changes.
        let are_found = selection.other_rulesets.named.values().all(Result::is_ok);
        if checked.rules.is_some() && are_found {
            kept.insert(key, checked.clone());
            kept.drain(..kept.len().saturating_sub(self.most_compiled));
        }
        checked
    }

    pub fn compile(&mut self, selection: &RuleSelection) -> Outcome<Arc<CompiledRuleset>> {
        let checked = self.check(selection);
        sound(checked.rules.clone(), &checked.problems)
    }

    /// Compiles the rules that a vehicle is under, as the flags leave them.
    pub fn rules(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<Arc<CompiledRuleset>> {
        let selection = self.select(vehicle, options)?;
        self.compile(&selection)
    }
}
