//! Says so when a mistake may come from a ruleset's own name hiding a newer built-in one.

use super::Checker;
use crate::language::graph::{DefId, Role};
use crate::language::source::{Span, limits};

/// The built-in names that the first release lacked, and that rulesets are free to use.
const NEWER_VALUES: [&str; 2] = ["title", "legal"];
const NEWER_FUNCTIONS: [&str; 6] = ["sort", "group", "distinct", "position", "join", "lower"];

impl Checker<'_> {
    /// Notes that the name or the call at `span` means `def`.
    pub fn note_use(&mut self, def: DefId, span: Span) {
        let definition = &self.graph[def];
        let newer = match definition.role {
            Role::Function => &NEWER_FUNCTIONS[..],
            _ => &NEWER_VALUES,
        };
        if newer.contains(&&*definition.name)
            && !self.drafting
            && self.hiding_names.len() < limits::MISTAKES
        {
            self.hiding_names.push((span, def));
        }
    }

    pub fn point_at_hiding_names(&mut self) {
        for problem in self
            .problems
            .iter_mut()
            .filter(|problem| problem.is_error())
        {
            let Some(at) = problem.span() else { continue };
            let is_near = |(used, _): &&(Span, DefId)| used.contains(at) || at.contains(*used);
            if let Some(&(_, def)) = self.hiding_names.iter().find(is_near) {
                let own = &self.graph[def];
                let label = format!("this takes the place of the built-in `{}`", own.name);
                *problem = problem.clone().label(own.span, label);
            }
        }
    }
}
