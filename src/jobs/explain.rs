//! Says where a value comes from.

use super::{BuiltVehicle, Explanation, Session, VehicleRequest};
use crate::analysis::sheet::Figure;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::ItemId;
use crate::language::source::words::fold;
use crate::language::syntax;

pub struct Explained {
    pub explanation: Explanation,
    /// These are about the rules and the vehicle's file.
    pub warnings: Vec<Diagnostic>,
    /// Why the value can't be worked out, if it can't.
    pub failure: Option<Diagnostic>,
}

impl Session {
    /// `question` is a name, a path such as `cargo[2].weight`, any formula, or a label on the sheet.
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
            let warnings = built.build.problems.iter().filter(|it| !it.is_error());
            Ok(Explained {
                explanation,
                warnings: warnings.cloned().collect(),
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
        if let Some(seed) = seed {
            let flag = self.workspace.argument("--seed", &seed.to_string());
            loaded.vehicle.set_seed(seed, flag.span);
        }
        let question = self.workspace.argument("", question);
        let formula = syntax::formula(&question.text, question.span);
        let rules = self.workspace.compile(&loaded.selection)?;
        let mut built = BuiltVehicle::new(&rules, &loaded.vehicle, self.sources());
        built.readable()?;
        if let Some(place) = formula
            .iter()
            .find_map(|path| built.build.evaluator.find(path))
        {
            return read(&mut built, place?);
        }
        let compile = |formula| loaded.selection.compile(&[&formula]);
        match formula.map_err(Vec::from).and_then(compile) {
            Ok(rules) => {
                let place = Place::of_vehicle(rules.graph().questions[0]);
                drop(built);
                let mut built = BuiltVehicle::new(&rules, &loaded.vehicle, self.sources());
                read(&mut built, place)
            }
            Err(problems) => {
                let place = labelled(&mut built, &question.text).ok_or(problems)?;
                read(&mut built, place)
            }
        }
    }
}

/// Finds the figure that the sheet calls `label`. That of an item follows the item's path and a dot.
fn labelled(built: &mut BuiltVehicle, label: &str) -> Option<Place> {
    let (sheet, wanted) = (built.sheet().ok()?, fold(label));
    let evaluator = &built.build.evaluator;
    let is_meant = |figure: &&Figure| {
        let label = match figure.place.item {
            ItemId::VEHICLE => figure.label.clone(),
            item => format!("{}.{}", evaluator.item_path(item), figure.label),
        };
        fold(&label) == wanted || fold(&figure.path) == wanted
    };
    Some(sheet.figures().into_iter().find(is_meant)?.place)
}
