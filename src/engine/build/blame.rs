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
            let Some((target, depth)) = open.pop_front() else {
                break;
            };
            let is_too_far = nearest.is_some_and(|nearest| depth > nearest + FURTHER);
            if self.evaluator.is_spent() || is_too_far || blamed.len() >= MOST_BLAMED {
                break;
            }
            let target = TraceTarget {
                place: Place {
                    def: self.graph.written(target.place.def),
                    ..target.place
                },
                ..target
            };
            let (_, trace) = self.evaluator.trace(&target);
            for reading in self.evaluator.readings(&target, &trace) {
                let ReadTarget::Subject(read) = reading.what else {
                    continue;
                };
                if !read.supposed.is_empty() || !seen.insert(read.place) {
                    continue;
                }
                match self.evaluator.given_at(read.place) {
                    // A 0 or a "no" is seldom what broke a rule, unless the rule reads it itself.
                    Some(_)
                        if depth > 0
                            && matches!(
                                reading.note.value,
                                Value::Number(0.0) | Value::YesNo(false)
                            ) => {}
                    Some(span) => {
                        nearest.get_or_insert(depth);
                        blamed.push((read.place, span));
                    }
                    None => open.push_back((read, depth + 1)),
                }
            }
        }
        // A list is named only if no item of it is.
        let holds_blamed = |list: Place| {
            blamed.iter().any(|(other, _)| {
                self.evaluator.store[other.item]
                    .home
                    .is_some_and(|(home, _)| home == list)
            })
        };
        blamed
            .iter()
            .copied()
            .filter(|(place, _)| !holds_blamed(*place))
            .take(MOST_BLAMED)
            .collect()
    }

    /// Makes a finding into a diagnostic that points at the vehicle's lines and at the rule.
    pub fn point_at(&mut self, finding: &Finding) -> Diagnostic {
        let mut problem = Diagnostic::error(Code::BrokenRule, &finding.message);
        let mut lines: Vec<Span> = self
            .blame(finding.condition)
            .into_iter()
            .map(|(_, span)| span)
            .collect();
        if lines.is_empty() {
            lines.extend(self.evaluator.store[finding.condition.item].span);
        }
        for line in lines {
            problem = problem.at(line);
        }
        problem
            .label(finding.rule, "the rule")
            .help(match finding.kind {
                FindingKind::Violation => {
                    format!(
                        "Change the design or, if the GM allows it, add `waive = [\"{}\"]`.",
                        finding.name
                    )
                }
                _ => "Change the vehicle, so that this no longer holds.".to_owned(),
            })
    }

    /// Everything that standard error should say of this vehicle.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        const MOST_POINTED: usize = 21;
        let breaches: Vec<Finding> = self
            .findings
            .iter()
            .filter(|finding| self.is_readable && finding.is_breach())
            .take(MOST_POINTED)
            .cloned()
            .collect();
        let mut all = crate::language::diagnostic::sorted(self.problems.clone());
        all.extend(breaches.iter().map(|finding| self.point_at(finding)));
        all
    }
}
