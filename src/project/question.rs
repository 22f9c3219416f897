//! Answers a question about a vehicle: any name, path or formula.

use super::{Options, Workspace};
use crate::analysis::explain::Explanation;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, sorted};
use crate::language::source::Sources;
use crate::language::syntax;
use crate::language::syntax::tree::Name;

/// An explanation, and why its value can't be worked out, if it can't.
pub type Answer = (Explanation, Option<Diagnostic>);

impl Workspace {
    pub fn explain(&mut self, vehicle: &Vehicle, options: &Options, question: &Name, depth: usize) -> Outcome<Answer> {
        let formula = syntax::formula(&question.text, question.span)?;
        let rules = self.rules(vehicle, options)?;
        let mut build = Build::new(&rules.program, vehicle);
        if !build.is_readable {
            return Err(sorted(build.problems));
        }
        if let Some(place) = build.find(&formula) {
            return Ok(answer(&mut build, place?, depth, &self.sources));
        }
        let rules = self.plan(vehicle, options)?.compile(&[&formula])?;
        let place = Place::of_vehicle(rules.program.graph.questions[0]);
        Ok(answer(&mut Build::new(&rules.program, vehicle), place, depth, &self.sources))
    }
}

fn answer(build: &mut Build, place: Place, depth: usize, sources: &Sources) -> Answer {
    let value = build.evaluator.value(place);
    let problem = build.evaluator.failure(value).and_then(|failure| build.evaluator.diagnose(failure));
    (build.explain(place, depth, sources), problem)
}
