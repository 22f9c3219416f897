//! Finds the lines of a vehicle that matter to a broken rule.

use super::{Build, Finding};
use crate::engine::eval::{Place, ReadTarget, TraceTarget};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::Value;
use crate::language::source::Span;
use crate::language::syntax::tree::FindingKind;
use indexmap::IndexSet;

const MOST_BLAMED: usize = 3;
const MOST_TRACED: usize = 200;
/// How much further than the nearest input another may be, and still be named.
const FURTHER: usize = 1;

impl Build<'_> {
    /// Finds the inputs set by the vehicle that are nearest behind a value, the nearest first.
    pub fn blame(&mut self, place: Place) -> Vec<(Place, Span)> {
        let mut seen = IndexSet::from([place]);
        let mut open = std::collections::VecDeque::from([(TraceTarget::from(place), 0)]);
        let (mut blamed, mut nearest) = (Vec::new(), None);
        for _ in 0..MOST_TRACED {
            let Some((mut target, depth)) = open.pop_front() else {
                break;
            };
            let is_too_far = nearest.is_some_and(|nearest| depth > nearest + FURTHER);
            if self.evaluator.is_spent() || is_too_far || blamed.len() >= MOST_BLAMED {
                break;
            }
            target.place.def = self.graph.written(target.place.def);
            let (_, trace) = match self.evaluator.piece_giving(target.place) {
                Some(piece) if !self.graph[piece.place().def].rolls => {
                    target = piece.target();
                    self.evaluator.trace_piece(&piece)
                }
                _ => self.evaluator.trace(&target),
            };
            for reading in self.evaluator.readings(&target, &trace) {
                let ReadTarget::Subject(read) = reading.what else {
                    continue;
                };
                if !read.supposed.is_empty() || !seen.insert(read.place) {
                    continue;
                }
                // A 0 or a "no" is seldom what broke a rule, unless the rule reads it itself.
                let is_blank =
                    matches!(reading.note.value, Value::Number(0.0) | Value::YesNo(false));
                let line = self.evaluator.given_at(read.place);
                match line.filter(|_| !self.evaluator.is_made(read.place.item)) {
                    Some(_) if depth > 0 && is_blank => {}
                    Some(span) => {
                        nearest.get_or_insert(depth);
                        blamed.push((read.place, span));
                    }
                    None => open.push_back((read, depth + 1)),
                }
            }
        }
        // A list is named only if no item of it is.
        let home = |(place, _): &(Place, Span)| Some(self.evaluator.store[place.item].home?.0);
        let lists: Vec<Place> = blamed.iter().filter_map(home).collect();
        blamed.retain(|(place, _)| !lists.contains(place));
        blamed.truncate(MOST_BLAMED);
        blamed
    }

    /// Points a diagnostic at the vehicle's lines that are nearest behind a value.
    pub(super) fn at_blamed(&mut self, problem: Diagnostic, place: Place) -> Diagnostic {
        let lines = self.blame(place).into_iter().map(|(_, span)| span);
        lines.fold(problem, Diagnostic::at)
    }

    /// Makes a finding into a diagnostic that points at the vehicle's lines and at the rule.
    pub fn point_at(&mut self, finding: &Finding) -> Diagnostic {
        let problem = Diagnostic::error(Code::BrokenRule, &finding.message);
        let mut problem = self.at_blamed(problem, finding.condition);
        if problem.labels.is_empty() {
            problem = problem.at(self.evaluator.store[finding.condition.item].span);
        }
        let help = match finding.kind {
            FindingKind::Violation => format!(
                "Change the design: `wainwright fix` lists the smallest changes. \
                 Or, if the GM allows it, add `waive = [\"{}\"]`.",
                finding.name
            ),
            _ => "Change the vehicle, so that this no longer holds: `wainwright fix` lists the smallest changes.".to_owned(),
        };
        problem.label(finding.rule, "the rule").help(help)
    }

    /// Everything that standard error should say of this vehicle.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        const MOST_POINTED: usize = 21;
        let findings = self.findings.iter();
        let breaches = findings.filter(|finding| self.is_readable && finding.is_breach());
        let breaches: Vec<Finding> = breaches.take(MOST_POINTED).cloned().collect();
        let mut all = crate::language::diagnostic::sorted(self.problems.clone());
        all.extend(breaches.iter().map(|finding| self.point_at(finding)));
        all
    }
}
