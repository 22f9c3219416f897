//! Decides which rules a vehicle is built under, and compiles them.

use super::find::{file_and_rule, is_path};
use super::ruleset::other_ruleset;
use super::{About, ParsedRuleset, Workspace, has_extension};
use crate::engine::eval::Program;
use crate::engine::vehicle::Vehicle;
use crate::language::check::{CheckOptions, check};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, has_errors, sorted};
use crate::language::graph::Graph;
use crate::language::house::{self, Catalogue, Rule};
use crate::language::source::FileId;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{DeclarationKind, Expr, Name, Relation};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What the shared flags ask for.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Option<Name>,
    pub with: Vec<Name>,
    pub without: Vec<Name>,
    /// Each is `NAME=VALUE`.
    pub set: Vec<Name>,
}

/// A ruleset, and the house rules to turn on.
#[derive(Clone, Debug)]
pub struct RuleSelection {
    pub ruleset: Arc<ParsedRuleset>,
    /// Files of house rules that were named, in or out of the ruleset.
    pub named_files: Vec<Arc<ParsedFile>>,
    pub wanted: Vec<Name>,
    pub options: CheckOptions,
}

/// A ruleset under its house rules, checked and ready to run.
#[derive(Debug)]
pub struct CompiledRuleset {
    pub about: About,
    pub program: Program,
}

pub type SelectionKey = (Vec<FileId>, Vec<Arc<str>>, CheckOptions);

impl Options {
    /// The vehicle as `--set` leaves it.
    pub fn apply(&self, mut vehicle: Vehicle) -> Outcome<Vehicle> {
        let problems: Vec<Diagnostic> =
            self.set.iter().filter_map(|setting| vehicle.set(&setting.text, setting.span).err()).collect();
        if problems.is_empty() { Ok(vehicle) } else { Err(problems) }
    }
}

impl RuleSelection {
    pub fn new(ruleset: Arc<ParsedRuleset>) -> RuleSelection {
        RuleSelection { ruleset, named_files: Vec::new(), wanted: Vec::new(), options: CheckOptions::default() }
    }

    /// Every file, once.
    pub fn files(&self) -> Vec<&ParsedFile> {
        let all = self.ruleset.files.iter().chain(&self.named_files).map(|file| (file.id, &**file));
        all.collect::<indexmap::IndexMap<_, _>>().into_values().collect()
    }

    /// Every house rule in those files, on or off.
    pub fn house_rules(&self) -> impl Iterator<Item = Rule<'_>> {
        self.files().into_iter().flat_map(Rule::in_file)
    }

    /// Those of the wanted rules that are in its files.
    pub fn known(&self) -> impl Iterator<Item = &Name> {
        let names: FxHashSet<&str> = self.house_rules().map(|rule| &*rule.name().text).collect();
        self.wanted.iter().filter(move |name| names.contains(&*name.text))
    }

    /// Stops wanting these house rules, whether or not they were wanted.
    pub fn leave_out(&mut self, names: &[Name]) {
        self.wanted.retain(|wanted| names.iter().all(|name| name.text != wanted.text));
    }

    /// Plans with the same key give the same rules.
    pub fn key(&self) -> SelectionKey {
        (
            self.files().iter().map(|file| file.id).collect(),
            self.wanted.iter().map(|name| name.text.clone()).collect(),
            self.options,
        )
    }

    /// Checks the rules, giving as much of a graph as can be made. Mistakes in what is switched off are left out.
    pub fn check(&self, questions: &[&Expr], problems: &mut Vec<Diagnostic>) -> Option<Graph> {
        let files = self.files();
        let selection = Catalogue::new(files.iter().copied(), problems).select(&self.wanted);
        let on: FxHashSet<_> =
            selection.iter().flat_map(|selection| selection.iter()).map(|rule| rule.declaration.span).collect();
        for file in files.iter().filter(|file| !file.problems.is_empty()) {
            let is_aside = file.header().is_some_and(|header| header.extends)
                && selection.is_ok()
                && !self.named_files.iter().any(|named| named.id == file.id);
            let counts = |problem: &&Diagnostic| {
                let at = problem.span().unwrap_or_default();
                let declaration = file
                    .declarations
                    .get(file.declarations.partition_point(|declaration| declaration.span.end < at.start));
                match declaration.map(|declaration| (&declaration.kind, declaration.span)) {
                    Some((DeclarationKind::HouseRule(_), span)) => on.contains(&span),
                    Some((DeclarationKind::Example(_), _)) => false,
                    _ => !is_aside,
                }
            };
            problems.extend(file.problems.iter().filter(counts).cloned());
        }
        // A house rule whose first line did not parse is reported as that, and not as unknown too.
        let is_broken = |name: &str| {
            files
                .iter()
                .flat_map(|file| &file.declarations)
                .any(|d| matches!(&d.kind, DeclarationKind::Broken(Some(broken)) if *broken.text == *name))
        };
        let is_noise = |problem: &Diagnostic| {
            problem.code == Code::UnknownHouseRule
                && self.wanted.iter().any(|name| Some(name.span) == problem.span() && is_broken(&name.text))
        };
        let selection =
            selection.map_err(|found| problems.extend(found.into_iter().filter(|problem| !is_noise(problem)))).ok()?;
        let book = house::apply(&files, selection, problems);
        Some(check(&book, questions, self.options, problems))
    }

    /// Each of `questions` becomes a value of the vehicle's, listed in the graph's `questions`.
    pub fn compile(&self, questions: &[&Expr]) -> Outcome<CompiledRuleset> {
        Ok(CompiledRuleset { about: self.ruleset.about.clone(), program: Program::new(self.graph(questions)?) })
    }

    /// The whole graph, or else the errors.
    pub fn graph(&self, questions: &[&Expr]) -> Outcome<Graph> {
        let mut problems = Vec::new();
        let graph = self.check(questions, &mut problems).filter(|_| !has_errors(&problems));
        graph.ok_or_else(|| sorted(problems.into_iter().filter(Diagnostic::is_error).collect()))
    }
}

impl Workspace {
    /// The compiled rules for a vehicle, shared among all that use the same ones.
    pub fn rules(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<Arc<CompiledRuleset>> {
        const MOST_KEPT: usize = 64;
        let plan = self.plan(vehicle, options)?;
        let key = plan.key();
        if let Some(rules) = self.compiled.get(&key) {
            return Ok(rules.clone());
        }
        let rules = Arc::new(plan.compile(&[])?);
        if self.compiled.len() >= MOST_KEPT {
            self.compiled.clear();
        }
        self.compiled.insert(key, rules.clone());
        Ok(rules)
    }

    /// The ruleset that a name means, with every file of house rules that belongs to it, and none of them on.
    /// If the name is that of a file of house rules, that file comes too.
    pub fn whole_ruleset(&mut self, name: &Name) -> Outcome<(RuleSelection, Option<Arc<ParsedFile>>)> {
        let (ruleset, house_file) = self.open(name, &self.folder_of(name.span))?;
        let mut named_files = self.house_files_beside(&ruleset);
        named_files.extend(house_file.clone());
        Ok((RuleSelection { named_files, ..RuleSelection::new(ruleset) }, house_file))
    }

    /// The vehicle's ruleset and house rules, as the flags leave them.
    pub fn plan(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<RuleSelection> {
        let name = options.rules.as_ref().or(vehicle.ruleset.as_ref()).ok_or_else(|| {
            Diagnostic::error(Code::UnknownRuleset, "the vehicle does not say which ruleset it is for")
                .maybe_at(vehicle.span, "")
                .help("Add a line such as `ruleset = \"./wagons.rules\"` at its top, or pass --rules. `wainwright list` shows the packs.")
        })?;
        let folder = vehicle.span.map(|span| self.folder_of(span)).unwrap_or_default();
        let (ruleset, house_file) = self.open(name, &folder)?;
        let mut plan = RuleSelection::new(ruleset);
        if house_file.is_some() {
            self.turn_on(&mut plan, [name])?;
        }
        self.turn_on(&mut plan, vehicle.house_rules.iter().chain(&options.with))?;
        self.turn_off(&mut plan, &options.without)?;
        Ok(plan)
    }

    /// Adds house rules: each a name, a file, or `FILE:RULE`.
    pub fn turn_on<'n>(&mut self, plan: &mut RuleSelection, names: impl IntoIterator<Item = &'n Name>) -> Outcome<()> {
        let mut problems = Vec::new();
        for name in names {
            match self.named_rules(plan, name) {
                Ok(rules) => plan.wanted.extend(rules),
                Err(found) => problems.extend(found),
            }
        }
        if plan.known().count() < plan.wanted.len() {
            plan.named_files.extend(self.house_files_beside(&plan.ruleset));
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// For a ruleset that is one file, the files beside it that extend it.
    pub fn house_files_beside(&mut self, ruleset: &ParsedRuleset) -> Vec<Arc<ParsedFile>> {
        let folder = ruleset.path.parent().filter(|_| self.files.is_file(&ruleset.path));
        let mut paths = folder.and_then(|folder| self.files.list(folder).ok()).unwrap_or_default();
        paths.sort();
        let files =
            paths.iter().filter(|path| has_extension(path, "rules")).filter_map(|path| self.parse(path, None).ok());
        files
            .filter(|file| {
                file.header().is_some_and(|header| header.extends && *header.name.text == ruleset.about.name)
            })
            .collect()
    }

    fn named_rules(&mut self, plan: &mut RuleSelection, name: &Name) -> Outcome<Vec<Name>> {
        let (path, only) = file_and_rule(&name.text);
        if !is_path(path) {
            return Ok(vec![name.clone()]);
        }
        let file = self.parse(&self.path_of(&Name { text: path.into(), span: name.span }), Some(name.span))?;
        let is_own = plan.ruleset.files.iter().any(|own| own.id == file.id);
        match file.header().filter(|header| header.extends) {
            Some(header) => other_ruleset(header, &plan.ruleset.about.name).map_or(Ok(()), Err)?,
            None if is_own => {}
            None => {
                let problem =
                    Diagnostic::error(Code::Header, format!("`{path}` does not say which ruleset it extends"))
                        .at(name.span, "");
                return Err(problem
                    .help(format!("Start it with the line `extends {}`.", plan.ruleset.about.name))
                    .into());
            }
        }
        let mut rules: Vec<Name> =
            Rule::in_file(&file).map(|rule| Name { text: rule.name().text.clone(), span: name.span }).collect();
        let known: Vec<Arc<str>> = rules.iter().map(|rule| rule.text.clone()).collect();
        rules.retain(|rule| only.is_none_or(|only| *rule.text == *only));
        if rules.is_empty() && file.problems.is_empty() {
            let called = only.map_or_else(String::new, |only| format!(" called `{only}`"));
            let problem = Diagnostic::error(Code::UnknownHouseRule, format!("`{path}` has no house rule{called}"))
                .at(name.span, "");
            return Err(problem
                .help("Write one as `house rule NAME \"Title\" { … }`.")
                .suggest(only.unwrap_or(""), known.iter().map(|name| &**name))
                .into());
        }
        plan.named_files.push(file);
        Ok(rules)
    }

    /// Takes out the house rules that are named, alone or by their file, on or not, and gives their own names.
    pub fn take_out(&mut self, plan: &mut RuleSelection, names: &[Name]) -> Outcome<Vec<Name>> {
        let mut off = Vec::new();
        for name in names {
            off.extend(self.named_rules(plan, name)?);
        }
        let catalogue = Catalogue::new(plan.files(), &mut Vec::new());
        for name in &off {
            catalogue.find(name)?;
        }
        plan.leave_out(&off);
        Ok(off)
    }

    /// Takes house rules out. Each must be on, and needed by none that stays.
    pub fn turn_off(&mut self, plan: &mut RuleSelection, names: &[Name]) -> Outcome<()> {
        if names.is_empty() {
            return Ok(());
        }
        let listed = plan.wanted.clone();
        let off = self.take_out(plan, names)?;
        let catalogue = Catalogue::new(plan.files(), &mut Vec::new());
        let still_on: Vec<Rule> =
            catalogue.select(&plan.wanted).iter().flat_map(|selection| selection.iter()).collect();
        for name in &off {
            let mut needs =
                still_on.iter().flat_map(|&rule| rule.related(Relation::Needs).map(move |needed| (rule, needed)));
            if let Some((rule, needed)) = needs.find(|(_, needed)| needed.text == name.text) {
                let problem = Diagnostic::error(
                    Code::RuleOrder,
                    format!("`{}` can't be turned off, because `{}` needs it", name.text, rule.name().text),
                );
                return Err(problem
                    .at(name.span, "")
                    .at(needed.span, "needed here")
                    .help(format!("Turn `{}` off too.", rule.name().text))
                    .into());
            }
            if !listed.iter().any(|wanted| wanted.text == name.text)
                && !catalogue.select(&listed).is_ok_and(|was| was.iter().any(|rule| rule.name().text == name.text))
            {
                let problem = Diagnostic::error(
                    Code::UnknownHouseRule,
                    format!("the house rule `{}` is not on, so it can't be turned off", name.text),
                );
                return Err(problem.at(name.span, "").help("Leave this out. `--with` turns a rule on.").into());
            }
        }
        Ok(())
    }
}
