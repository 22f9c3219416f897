//! Findings and mistakes, each handed to the field that causes it.

use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::ItemId;
use crate::language::source::Span;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;

/// Tracing a finding back takes time, and nobody reads more than these.
const MOST_TRACED: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub struct FieldMessage {
    kind: &'static str,
    message: String,
    help: Option<String>,
    /// The name of the check, for a finding.
    name: Option<Arc<str>>,
}

#[derive(Default)]
pub struct FieldMessages {
    by_input: FxHashMap<Place, Vec<FieldMessage>>,
    by_item: FxHashMap<ItemId, Vec<FieldMessage>>,
    /// Each, and whether a field has shown all that there is to say of it.
    problems: Vec<(Diagnostic, bool)>,
}

impl FieldMessages {
    pub fn of(build: &mut Build) -> FieldMessages {
        // The form marks what is missing in its own, calmer way.
        let problems = build.problems.iter().filter(|problem| problem.code != Code::MissingInput).take(MOST_TRACED);
        let mut remarks = FieldMessages {
            problems: problems.map(|problem| (problem.clone(), false)).collect(),
            ..FieldMessages::default()
        };
        for finding in build.findings.iter().take(MOST_TRACED).cloned().collect::<Vec<_>>() {
            let kind = if finding.waived { "waived" } else { finding.kind.word() };
            let remark = FieldMessage { kind, message: finding.message, help: None, name: Some(finding.name) };
            let blamed = build.blame(finding.condition);
            for (place, _) in &blamed {
                remarks.by_input.entry(*place).or_default().push(remark.clone());
            }
            if blamed.is_empty() {
                remarks.by_item.entry(finding.condition.item).or_default().push(remark);
            }
        }
        remarks
    }

    pub fn on_input(&mut self, place: Place) -> Vec<FieldMessage> {
        self.by_input.remove(&place).unwrap_or_default()
    }

    pub fn on_item(&mut self, item: ItemId) -> Vec<FieldMessage> {
        self.by_item.remove(&item).unwrap_or_default()
    }

    /// The mistakes that point at the start of, or into, a key or a value of the vehicle's file.
    pub fn on_line(&mut self, written: Span) -> Vec<FieldMessage> {
        let is_here = |span: Span| span.file == written.file && written.range().contains(&span.range().start);
        let mut found = Vec::new();
        for (problem, is_shown) in self.problems.iter_mut().filter(|(_, is_shown)| !is_shown) {
            if problem.labels.iter().any(|(span, _)| is_here(*span)) {
                // A mistake in a rule is listed too, with its place there.
                *is_shown = problem.span().is_some_and(is_here);
                let kind = if problem.is_error() { "error" } else { "warning" };
                found.push(FieldMessage {
                    kind,
                    message: problem.message.clone(),
                    help: problem.help.clone(),
                    name: None,
                });
            }
        }
        found
    }

    pub fn all(self) -> Vec<Diagnostic> {
        self.problems.into_iter().map(|(problem, _)| problem).collect()
    }

    /// The mistakes that are no field's own.
    pub fn rest(self) -> Vec<Diagnostic> {
        self.problems.into_iter().filter(|(_, is_shown)| !is_shown).map(|(problem, _)| problem).collect()
    }
}
