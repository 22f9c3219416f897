//! Words a loop, whether the checker or the evaluator finds it.

use super::{DefId, Graph, PartId, Role};
use crate::language::diagnostic::{Diagnostic, error};

/// How much of a long loop is spelled out, and how much of it is pointed at.
const MOST_NAMED: usize = 12;
const MOST_LABELLED: usize = 4;

/// Joins the names on a loop, as in `a → b → a`.
fn circle_path(mut names: Vec<String>) -> String {
    names.dedup();
    if names.len() > 1 && names.first() == names.last() {
        names.pop();
    }
    let first = names.first().cloned();
    if names.len() > MOST_NAMED {
        let more = format!("… {} more", names.len() - MOST_NAMED);
        names.splice(MOST_NAMED.., [more]);
    }
    names.extend(first);
    names.join(" → ")
}

impl Graph {
    /// Gives a definition's name, with its part's if it is in one.
    pub fn full_name(&self, def: DefId) -> String {
        let definition = &self[def];
        match definition.owner {
            PartId::VEHICLE => definition.name.to_string(),
            part => format!("{}.{}", self[part].name, definition.name),
        }
    }

    pub fn circle_path(&self, circle: &[DefId]) -> String {
        circle_path(circle.iter().map(|&def| self.full_name(def)).collect())
    }

    pub fn circle(&self, circle: &[DefId]) -> Diagnostic {
        let named = circle.iter().map(|&def| (def, self.full_name(def)));
        self.named_circle(named.collect())
    }

    /// Reports a loop. Each definition on it reads the next, and comes with the name to show.
    pub fn named_circle(&self, circle: Vec<(DefId, String)>) -> Diagnostic {
        let path = circle_path(circle.iter().map(|(_, name)| name.clone()).collect());
        let (first, name) = circle.first().cloned().unwrap_or_default();
        let mut problem = error!(Loop, "`{name}` depends on itself: {path}");
        let has_one_name = circle.iter().all(|(_, other)| *other == name);
        let mut labelled = Vec::new();
        for (index, (def, name)) in circle.iter().enumerate() {
            let (next, definition) = (&circle[(index + 1) % circle.len()].1, &self[*def]);
            // A house rule's step is best shown where that rule wrote it.
            let changed = definition
                .formula
                .filter(|_| definition.written_by != definition.declared_by);
            let span = changed.map_or(definition.span, |formula| self.span(formula));
            if (next != name || has_one_name)
                && labelled.len() < MOST_LABELLED
                && !labelled.contains(&span)
            {
                labelled.push(span);
                problem = problem.label(span, format!("reads `{next}`"));
            }
        }
        let shadows = circle.len() == 1
            && self[first].owner != PartId::VEHICLE
            && self[PartId::VEHICLE].values.contains_key(&self[first].name);
        problem.help(if shadows {
            format!(
                "Inside a part, `{0}` means the part's own. \
                 Write `vehicle.{0}` for the vehicle's.",
                self[first].name
            )
        } else if circle
            .iter()
            .any(|(def, _)| self[*def].role == Role::Verdict)
        {
            "`legal` runs every violation and error, so nothing that they read can read it. \
             A warning or a note can."
                .to_owned()
        } else if circle.len() == 1 && self[first].written_by != self[first].declared_by {
            "In a house rule's `change`, the value as it was is called `previous`.".to_owned()
        } else if !circle
            .iter()
            .any(|(def, _)| self[*def].role == Role::Formula)
            && let Some((_, input)) = circle
                .iter()
                .find(|(def, _)| self[*def].role == Role::Input)
        {
            format!(
                "Give `{input}` in the vehicle, or change the rules so that the circle is broken."
            )
        } else {
            let help = "If the loop is meant, give one of them a first guess, \
                        as in `x: lb starting at 0 = …`, and it will be solved.";
            help.to_owned()
        })
    }
}
