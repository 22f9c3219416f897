//! Splits the search for problems into small jobs, so that an edit waits only for those that it touches.
//!
//! Each job answers for one stretch of one file, and all that it finds is shown there.

use super::desk::{Desk, Page};
use super::names::escaped;
use crate::analysis::verify::{TestTarget, run_examples};
use crate::engine::build::Build;
use crate::language::diagnostic::{Code, Diagnostic, sorted};
use crate::language::house::Rule;
use crate::language::source::Span;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{Declaration, DeclarationKind, FindingKind, HouseRuleSyntax, Name, Relation};
use crate::project::{Options, RuleSelection};
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::Arc;

/// More than anyone reads, and few enough to send at every keystroke.
const MOST_SHOWN: usize = 200;

pub struct Job<'a> {
    /// Tells it from the file's other jobs, from one edit to the next.
    pub label: Label,
    pub stretch: Span,
    /// Where to show a problem that has no place of its own in the stretch.
    anchor: Span,
    task: Task<'a>,
}

/// A name, and how many of that name come before it.
pub type Label = (Arc<str>, usize);

enum Task<'a> {
    /// A vehicle; or a file of rules, with every house rule off.
    File,
    HouseRule(Rule<'a>),
    Example(&'a Declaration, Option<Rule<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Error,
    Warning,
    Note,
}

pub struct Problem {
    pub at: Span,
    pub weight: Weight,
    pub diagnostic: Diagnostic,
    /// A near name: where it goes, and how it is typed there.
    pub fix: Option<(Span, String)>,
}

impl Page {
    /// The whole file's job comes first, and a house rule's before those of its examples.
    pub fn jobs(&self) -> Vec<Job<'_>> {
        let (start, whole) = (Span::new(self.file, 0..0), Span::new(self.file, 0..u32::MAX as usize));
        let header = self.syntax.as_ref().and_then(|syntax| Some(syntax.header()?.name.span));
        let mut jobs =
            vec![Job { label: ("".into(), 0), stretch: whole, anchor: header.unwrap_or(start), task: Task::File }];
        let mut seen: FxHashMap<Arc<str>, usize> = FxHashMap::default();
        let mut add = |name: &Name, stretch, task| {
            let count = seen.entry(name.text.clone()).and_modify(|count| *count += 1).or_insert(1);
            jobs.push(Job { label: (name.text.clone(), *count), stretch, anchor: name.span, task });
        };
        for outer in self.syntax.iter().filter(|_| self.obstacles.is_empty()).flat_map(|syntax| &syntax.declarations) {
            let rule = if let DeclarationKind::HouseRule(syntax) = &outer.kind {
                Some(Rule { declaration: outer, syntax })
            } else {
                None
            };
            if let Some(rule) = rule {
                add(rule.name(), outer.span, Task::HouseRule(rule));
            }
            for declaration in rule.map_or(std::slice::from_ref(outer), |rule| &rule.syntax.body) {
                if let DeclarationKind::Example(example) = &declaration.kind {
                    add(&example.title, declaration.span, Task::Example(declaration, rule));
                }
            }
        }
        jobs
    }

    fn with<'n>(&self, rules: impl IntoIterator<Item = &'n Name>) -> RuleSelection {
        RuleSelection { wanted: rules.into_iter().cloned().collect(), ..self.plan.clone() }
    }
}

impl Desk {
    pub fn run(&mut self, page: &Page, job: &Job) -> Vec<Problem> {
        let found = match (&job.task, &page.syntax) {
            (Task::HouseRule(rule), _) => {
                let found = self.check(&page.with([rule.name()])).problems.clone();
                self.added(found, page, job, &page.with(rule.related(Relation::Needs)))
            }
            (Task::Example(example, rule), _) => {
                let found = self.try_example(page, example, *rule);
                self.added(found, page, job, &page.with(rule.map(Rule::name)))
            }
            (Task::File, Some(syntax)) => self.rules_problems(page, syntax),
            (Task::File, None) => return self.vehicle_problems(page),
        };
        self.place(found.into_iter().map(weighed), job.stretch, job.anchor)
    }

    fn rules_problems(&mut self, page: &Page, syntax: &ParsedFile) -> Vec<Diagnostic> {
        let mut found = [&syntax.problems[..], &page.obstacles].concat();
        if page.obstacles.is_empty() {
            let is_here = |problem: &&Diagnostic| problem.labels.iter().any(|(span, _)| span.file == page.file);
            found.extend(self.check(&page.plan).problems.iter().filter(is_here).cloned());
        }
        sorted(found)
    }

    /// Leaves out the problems elsewhere that were there `before`, since another job shows those.
    fn added(&mut self, mut found: Vec<Diagnostic>, page: &Page, job: &Job, before: &RuleSelection) -> Vec<Diagnostic> {
        let unparsed: Vec<&Diagnostic> = page.plan.files().into_iter().flat_map(|file| &file.problems).collect();
        found.retain(|problem| !unparsed.contains(&problem));
        let is_own = |problem: &Diagnostic| problem.labels.iter().any(|(span, _)| job.stretch.contains(*span));
        if !found.iter().all(is_own) {
            let before = self.check(before);
            found.retain(|problem| is_own(problem) || !before.problems.contains(problem));
        }
        sorted(found)
    }

    /// Runs one example, as `wainwright test` would if the file held nothing else.
    fn try_example(&mut self, page: &Page, example: &Declaration, rule: Option<Rule>) -> Vec<Diagnostic> {
        let declaration = rule.map_or_else(
            || example.clone(),
            |rule| {
                let kind = DeclarationKind::HouseRule(HouseRuleSyntax {
                    name: rule.name().clone(),
                    title: None,
                    body: vec![example.clone()],
                });
                Declaration { span: rule.declaration.span, doc: None, kind }
            },
        );
        let file = ParsedFile { id: page.file, declarations: vec![declaration], problems: Vec::new() };
        let subject =
            TestTarget { plan: page.plan.clone(), files: vec![Arc::new(file)], without: Vec::new(), is_whole: false };
        run_examples(&mut self.workspace, &subject).problems
    }

    fn vehicle_problems(&mut self, page: &Page) -> Vec<Problem> {
        let Some(path) = self.path(page.file) else { return Vec::new() };
        let mut anchor = None;
        let found =
            self.build(&path, &mut anchor).unwrap_or_else(|problems| problems.into_iter().map(weighed).collect());
        // Building reads the file afresh, so its places are in a source of their own.
        let spans = found.iter().flat_map(|(problem, _)| &problem.labels).map(|(span, _)| *span);
        let own = anchor.or_else(|| spans.into_iter().find(|span| self.path(span.file).as_ref() == Some(&path)));
        let anchor = own.unwrap_or(Span::new(page.file, 0..0));
        self.place(found, Span::new(anchor.file, 0..u32::MAX as usize), anchor)
    }

    fn build(&mut self, path: &Path, anchor: &mut Option<Span>) -> Result<Vec<(Diagnostic, Weight)>, Vec<Diagnostic>> {
        let vehicle = self.workspace.vehicle(path, None)?;
        *anchor = vehicle.ruleset.as_ref().map(|name| name.span).or(vehicle.span);
        let rules = self.workspace.rules(&vehicle, &Options::default())?;
        let mut build = Build::new(&rules.program, &vehicle);
        let mut found: Vec<_> = sorted(build.problems.clone()).into_iter().map(weighed).collect();
        let findings = build.findings.iter().filter(|finding| build.is_readable && !finding.waived);
        for finding in findings.take(MOST_SHOWN / 10).cloned().collect::<Vec<_>>() {
            let pointed = build.point_at(&finding);
            let advice = || {
                pointed
                    .labels
                    .iter()
                    .fold(Diagnostic::warning(pointed.code, &pointed.message), |advice, (span, label)| {
                        advice.at(*span, label)
                    })
            };
            found.push(match finding.kind {
                FindingKind::Error | FindingKind::Violation => (pointed, Weight::Error),
                FindingKind::Warning => (advice(), Weight::Warning),
                FindingKind::Note => (advice(), Weight::Note),
            });
        }
        Ok(found)
    }

    /// Shows each problem at its first label in the stretch. Of those that lie elsewhere, one is enough to lead there.
    fn place(
        &self,
        found: impl IntoIterator<Item = (Diagnostic, Weight)>,
        stretch: Span,
        anchor: Span,
    ) -> Vec<Problem> {
        let mut has_stray = false;
        let place = |(diagnostic, weight): (Diagnostic, Weight)| {
            let own = diagnostic.labels.iter().map(|(span, _)| *span).find(|span| stretch.contains(*span));
            if own.is_none() && diagnostic.code != Code::BrokenRule && std::mem::replace(&mut has_stray, true) {
                return None;
            }
            let fix = self.fix(&diagnostic).filter(|(span, _)| stretch.contains(*span));
            Some(Problem { at: own.unwrap_or(anchor), weight, diagnostic, fix })
        };
        found.into_iter().filter_map(place).take(MOST_SHOWN).collect()
    }

    /// The label may hold more than the mistaken name: its quotes, or the number before a unit.
    fn fix(&self, diagnostic: &Diagnostic) -> Option<(Span, String)> {
        let (fix, label) = (diagnostic.fix.as_ref()?, diagnostic.span()?);
        let written = self.workspace.sources.text(label);
        let start = written.rfind(&fix.wrong).filter(|_| !fix.wrong.is_empty())?;
        let is_vehicle = !self.workspace.sources.get(label.file).name.ends_with(".rules");
        let typed = if written.starts_with('"') { escaped(&fix.right, is_vehicle) } else { fix.right.clone() };
        Some((label.within(start..start + fix.wrong.len()), typed))
    }
}

/// An example that fails leaves the rules usable.
fn weighed(problem: Diagnostic) -> (Diagnostic, Weight) {
    let weight =
        if problem.is_error() && problem.code != Code::FailedExample { Weight::Error } else { Weight::Warning };
    (problem, weight)
}
