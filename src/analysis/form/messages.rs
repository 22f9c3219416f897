//! Findings and mistakes, each handed to the field that causes it.

use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Code, Diagnostic, PlacedProblem};
use crate::language::graph::ItemId;
use crate::language::source::{Sources, Span};
use rustc_hash::FxHashMap;

/// Tracing a finding back takes time, and nobody reads more than these.
const MOST_TRACED: usize = 50;

type ByPlace<K> = FxHashMap<K, Vec<PlacedProblem>>;

pub struct FieldMessages<'s> {
    sources: &'s Sources,
    by_input: ByPlace<Place>,
    by_item: ByPlace<ItemId>,
    /// Each comes with whether a field has shown all that there is to say of it.
    problems: Vec<(Diagnostic, bool)>,
}

impl<'s> FieldMessages<'s> {
    pub fn of(build: &mut Build, sources: &'s Sources) -> FieldMessages<'s> {
        let (mut by_input, mut by_item) = (ByPlace::default(), ByPlace::default());
        for finding in Vec::from_iter(build.findings.iter().take(MOST_TRACED).cloned()) {
            let diagnostic = Diagnostic::error(Code::BrokenRule, finding.message).at(finding.rule);
            let mut message = PlacedProblem::new(&diagnostic, sources);
            message.kind = if finding.waived {
                "waived"
            } else {
                finding.kind.word()
            };
            message.name = Some(finding.name);
            let (blamed, item) = (build.blame(finding.condition), finding.condition.item);
            for &(place, _) in &blamed {
                by_input.entry(place).or_default().push(message.clone());
            }
            if blamed.is_empty() {
                by_item.entry(item).or_default().push(message);
            }
        }
        // The form marks what is missing in its own, calmer way.
        let problems = build
            .problems
            .iter()
            .filter(|own| own.code != Code::MissingInput);
        let problems = problems.take(MOST_TRACED).map(|own| (own.clone(), false));
        FieldMessages {
            sources,
            by_input,
            by_item,
            problems: problems.collect(),
        }
    }

    pub fn on_input(&mut self, place: Place) -> Vec<PlacedProblem> {
        self.by_input.remove(&place).unwrap_or_default()
    }

    pub fn on_item(&mut self, item: ItemId) -> Vec<PlacedProblem> {
        self.by_item.remove(&item).unwrap_or_default()
    }

    /// Gives the mistakes that point at the start of, or into, a key or a value of the vehicle's
    /// file.
    pub fn on_line(&mut self, written: Span) -> Vec<PlacedProblem> {
        let is_here =
            |span: Span| span.file == written.file && written.range().contains(&span.range().start);
        let mut found = Vec::new();
        for (problem, is_shown) in self.problems.iter_mut().filter(|(_, is_shown)| !is_shown) {
            if problem.spans().any(is_here) {
                // A mistake in a rule is listed too, with its place there.
                *is_shown = problem.span().is_some_and(is_here);
                found.push(PlacedProblem::new(problem, self.sources));
            }
        }
        found
    }

    /// Gives an input's own failure, such as a default that is out of bounds, unless a field has
    /// shown it already.
    pub fn like(&mut self, failure: Option<Diagnostic>) -> Option<PlacedProblem> {
        let failure = failure?;
        let mut unshown = self.problems.iter_mut().filter(|(_, is_shown)| !is_shown);
        let (problem, is_shown) = unshown.find(|(own, _)| own.message == failure.message)?;
        *is_shown = true;
        Some(PlacedProblem::new(problem, self.sources))
    }

    /// Gives the mistakes that are no field's own, or all of them.
    pub fn listed(self, all: bool) -> Vec<PlacedProblem> {
        let problems = self
            .problems
            .into_iter()
            .filter(|(_, is_shown)| all || !is_shown);
        PlacedProblem::all(problems.map(|(problem, _)| problem).collect(), self.sources)
    }
}
