//! Says where a value comes from.

use super::{BuiltVehicle, Explanation, Session, VehicleRequest};
use crate::engine::eval::Place;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::syntax;

pub struct Explained {
    pub explanation: Explanation,
    /// These are about the vehicle's file.
    pub warnings: Vec<Diagnostic>,
    /// Why the value can't be worked out, if it can't.
    pub failure: Option<Diagnostic>,
}

impl Session {
    /// `question` is a name, a path such as `cargo[2].weight`, or any formula.
    /// `seed` replaces the vehicle's own.
    pub fn explain(
        &mut self,
        request: &VehicleRequest,
        question: &str,
        depth: usize,
        seed: Option<u64>,
    ) -> Outcome<Explained> {
        self.find(request, question, seed, |built, place| {
            let evaluator = &mut built.build.evaluator;
            let value = evaluator.value(place);
            let failure = evaluator.problem(value);
            let explanation = built.build.explain(place, depth, built.sources);
            Ok(Explained {
                explanation,
                warnings: built.vehicle.warnings.clone(),
                failure,
            })
        })
    }

    /// Explains one value alone, for a page.
    /// `trail` is a figure's path, and then one part of each explanation in turn.
    pub fn explain_trail(
        &mut self,
        request: &VehicleRequest,
        trail: &[String],
    ) -> Outcome<Explanation> {
        let gone = || error!(UnknownName, "That figure is no longer on the sheet.");
        let (first, rest) = trail.split_first().ok_or_else(gone)?;
        let follow = |built: &mut BuiltVehicle, place| {
            let mut explanation = built.build.explain_alone(place, built.sources);
            for name in rest {
                let mut links = explanation.links().into_iter();
                let (place, _) = links.find(|(_, own)| own == name).ok_or_else(gone)?;
                explanation = built.build.explain_alone(place, built.sources);
            }
            Ok(explanation)
        };
        // A labelled line of the sheet has a path that is no formula.
        let on_sheet = self.build(request, |built| {
            let sheet = built.sheet().ok()?;
            let figure = sheet.figures().into_iter().find(|own| own.path == *first)?;
            Some(follow(built, figure.place))
        })?;
        on_sheet.unwrap_or_else(|| {
            self.find(request, first, None, follow)
                .map_err(|_| gone().into())
        })
    }

    /// Builds the vehicle, and finds the value that a question asks about.
    fn find<T>(
        &mut self,
        request: &VehicleRequest,
        question: &str,
        seed: Option<u64>,
        read: impl FnOnce(&mut BuiltVehicle, Place) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut loaded = self.load(request)?;
        loaded.vehicle.seed = seed.or(loaded.vehicle.seed);
        let question = self.workspace.argument("", question);
        let formula = syntax::formula(&question.text, question.span)?;
        let rules = self.workspace.compile(&loaded.selection)?;
        let mut built = BuiltVehicle::new(&rules, &loaded.vehicle, self.sources());
        if let Some(place) = built.readable()?.build.find(&formula) {
            return read(&mut built, place?);
        }
        let rules = loaded.selection.compile(&[&formula])?;
        let place = Place::of_vehicle(rules.graph().questions[0]);
        read(
            &mut BuiltVehicle::new(&rules, &loaded.vehicle, self.sources()),
            place,
        )
    }
}
