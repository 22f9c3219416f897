//! Splits the search for problems into small units, so that an edit waits only for those that it
//! touches.
//!
//! Each unit answers for one stretch of one file, and all that it finds is shown there.

use super::names::escaped;
use super::{Analysis, OpenFile};
use crate::analysis::built::BuiltVehicle;
use crate::analysis::verify::{TestTarget, run_examples};
use crate::language::diagnostic::{Code, Diagnostic, Severity, sorted};
use crate::language::house::Rule;
use crate::language::source::Span;
use crate::language::source::paths::has_extension;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{
    Declaration, DeclarationKind, FindingKind, HouseRuleSyntax, Name, Relation,
};
use crate::project::{Options, RuleSelection};
use ecow::EcoString;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// This is more than anyone reads, and few enough to send at every keystroke.
const MOST_SHOWN: usize = 200;

pub struct CheckUnit<'a> {
    pub id: CheckUnitId,
    pub stretch: Span,
    /// Where to show a problem that has no place of its own in the stretch.
    anchor: Span,
    kind: CheckUnitKind<'a>,
}

/// A name, and how many of that name come before it. This stays the same from one edit to the next.
pub type CheckUnitId = (EcoString, usize);

enum CheckUnitKind<'a> {
    /// A vehicle, or a file of rules with every house rule off.
    File,
    HouseRule(Rule<'a>),
    Example(&'a Declaration, Option<Rule<'a>>),
}

/// A diagnostic, and where in the open file to show it.
pub struct Marker {
    pub at: Span,
    pub diagnostic: Diagnostic,
    /// Where a near name goes, and how it is typed there.
    pub fix: Option<(Span, String)>,
}

impl OpenFile {
    /// The whole file's unit comes first, and a house rule's comes before those of its examples.
    pub fn check_units(&self) -> Vec<CheckUnit<'_>> {
        let header = self.syntax.as_ref().and_then(|syntax| syntax.header());
        let anchor = header.map_or(Span::new(self.file, 0..0), |header| header.name.span);
        let stretch = Span::new(self.file, 0..u32::MAX as usize);
        let mut units = vec![CheckUnit {
            id: ("".into(), 0),
            stretch,
            anchor,
            kind: CheckUnitKind::File,
        }];
        let mut seen: FxHashMap<EcoString, usize> = FxHashMap::default();
        let mut add = |name: &Name, stretch, kind| {
            let count = seen.entry(name.text.clone()).or_default();
            *count += 1;
            units.push(CheckUnit {
                id: (name.text.clone(), *count),
                stretch,
                anchor: name.span,
                kind,
            });
        };
        let syntax = self.syntax.iter().filter(|_| self.obstacles.is_empty());
        for outer in syntax.flat_map(|syntax| &syntax.declarations) {
            let (mut rule, mut declarations) = (None, std::slice::from_ref(outer));
            if let DeclarationKind::HouseRule(syntax) = &outer.kind {
                let own = *rule.insert(Rule {
                    declaration: outer,
                    syntax,
                });
                add(own.name(), outer.span, CheckUnitKind::HouseRule(own));
                declarations = &syntax.body;
            }
            for declaration in declarations {
                if let DeclarationKind::Example(example) = &declaration.kind {
                    let kind = CheckUnitKind::Example(declaration, rule);
                    add(&example.title, declaration.span, kind);
                }
            }
        }
        units
    }
}

impl Analysis<'_> {
    pub fn markers(&mut self, open: &OpenFile, unit: &CheckUnit) -> Vec<Marker> {
        let mut anchor = unit.anchor;
        let found = match (&unit.kind, &open.syntax) {
            (CheckUnitKind::HouseRule(rule), _) => {
                let checked = self.workspace.check(&open.selection.trying([rule.name()]));
                let before = open.selection.wanting(rule.related(Relation::Needs));
                self.added(checked.problems.clone(), unit, &before)
            }
            (CheckUnitKind::Example(example, rule), _) => {
                let found = self.try_example(open, example, *rule);
                self.added(found, unit, &open.selection.trying(rule.map(Rule::name)))
            }
            (CheckUnitKind::File, Some(syntax)) => self.rules_problems(open, syntax),
            (CheckUnitKind::File, None) => self.vehicle_problems(open, &mut anchor),
        };
        self.place(found, unit.stretch, anchor)
    }

    fn rules_problems(&mut self, open: &OpenFile, syntax: &ParsedFile) -> Vec<Diagnostic> {
        let mut found = [&syntax.problems[..], &open.obstacles].concat();
        if open.obstacles.is_empty() {
            let is_here = |problem: &&Diagnostic| problem.spans().any(|at| at.file == open.file);
            let checked = self.workspace.check(&open.selection);
            found.extend(checked.problems.iter().filter(is_here).cloned());
        }
        sorted(found)
    }

    /// Leaves out the problems elsewhere that were there `before`, since another unit shows those.
    fn added(
        &mut self,
        mut found: Vec<Diagnostic>,
        unit: &CheckUnit,
        before: &RuleSelection,
    ) -> Vec<Diagnostic> {
        for file in before.files() {
            found.retain(|problem| !file.problems.contains(problem));
        }
        let is_own = |problem: &Diagnostic| problem.spans().any(|span| unit.stretch.contains(span));
        if !found.iter().all(is_own) {
            let before = self.workspace.check(before);
            found.retain(|problem| is_own(problem) || !before.problems.contains(problem));
        }
        sorted(found)
    }

    /// Runs one example, as `wainwright test` would if the file held nothing else.
    fn try_example(
        &mut self,
        open: &OpenFile,
        example: &Declaration,
        rule: Option<Rule>,
    ) -> Vec<Diagnostic> {
        let mut declaration = example.clone();
        if let Some(rule) = rule {
            let syntax = HouseRuleSyntax {
                name: rule.name().clone(),
                title: None,
                body: vec![declaration],
            };
            declaration = Declaration {
                span: rule.declaration.span,
                doc: None,
                kind: DeclarationKind::HouseRule(syntax.into()),
            };
        }
        let file = ParsedFile {
            id: open.file,
            declarations: vec![declaration],
            design_types: Vec::new(),
            problems: Vec::new(),
        };
        let target = TestTarget::new(open.selection.clone(), vec![Arc::new(file)]);
        run_examples(self.workspace, &target).problems
    }

    /// Moves the anchor to the vehicle's `ruleset`, which is what leads to a problem in another
    /// file.
    fn vehicle_problems(&mut self, open: &OpenFile, anchor: &mut Span) -> Vec<Diagnostic> {
        let workspace = &mut *self.workspace;
        let is_json = has_extension(&workspace.path_of_file(open.file), "json");
        let vehicle = workspace.parse_vehicle(open.file, is_json);
        let found = vehicle.and_then(|vehicle| {
            let ruleset = vehicle.ruleset.as_ref().map(|name| name.span);
            *anchor = ruleset.or(vehicle.span).unwrap_or(*anchor);
            workspace.build(vehicle, &Options::default(), problems_and_findings)
        });
        found.unwrap_or_else(|problems| problems)
    }

    /// Shows each problem at its first label in the stretch.
    /// Of those that lie elsewhere, one is enough to lead there.
    fn place(&self, found: Vec<Diagnostic>, stretch: Span, anchor: Span) -> Vec<Marker> {
        let mut has_one_elsewhere = false;
        let place = |mut diagnostic: Diagnostic| {
            let own = diagnostic.spans().find(|span| stretch.contains(*span));
            if own.is_none()
                && diagnostic.code != Code::BrokenRule
                && std::mem::replace(&mut has_one_elsewhere, true)
            {
                return None;
            }
            // An example that fails leaves the rules usable.
            if diagnostic.code == Code::FailedExample {
                diagnostic = diagnostic.softened();
            }
            let fix = self
                .fix(&diagnostic)
                .filter(|(span, _)| stretch.contains(*span));
            Some(Marker {
                at: own.unwrap_or(anchor),
                diagnostic,
                fix,
            })
        };
        found
            .into_iter()
            .filter_map(place)
            .take(MOST_SHOWN)
            .collect()
    }

    /// The label may hold more than the mistaken name: its quotes, or the number before a unit.
    fn fix(&self, diagnostic: &Diagnostic) -> Option<(Span, String)> {
        let (fix, label) = (diagnostic.fix.as_ref()?, diagnostic.span()?);
        let written = self.workspace.sources.text(label);
        if diagnostic.code == Code::FailedExample && fix.wrong.is_empty() {
            return Some((label, fix.right.clone()));
        }
        let start = written
            .rfind(&fix.wrong)
            .filter(|_| !fix.wrong.is_empty())?;
        let is_vehicle = !has_extension(&self.workspace.path_of_file(label.file), "rules");
        let typed = if written.starts_with('"') {
            escaped(&fix.right, is_vehicle)
        } else {
            fix.right.clone()
        };
        Some((label.within(start..start + fix.wrong.len()), typed))
    }
}

fn problems_and_findings(BuiltVehicle { build, .. }: &mut BuiltVehicle) -> Vec<Diagnostic> {
    let mut found = sorted(build.problems.clone());
    let findings = build
        .findings
        .iter()
        .filter(|finding| build.is_readable && !finding.waived);
    for finding in findings.take(MOST_SHOWN / 10).cloned().collect::<Vec<_>>() {
        let pointed = build.point_at(&finding);
        found.push(match finding.kind {
            FindingKind::Error | FindingKind::Violation => pointed,
            FindingKind::Warning => pointed.without_help().softened(),
            FindingKind::Note => pointed.without_help().with_severity(Severity::Note),
        });
    }
    found
}
