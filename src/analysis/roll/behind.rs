//! Finds the rolls that another rests on.

use crate::engine::build::Build;
use crate::engine::eval::{Place, ReadTarget, TraceTarget};
use crate::language::graph::Role;
use indexmap::IndexSet;

const MOST_TRACED: usize = 5_000;

impl Build<'_> {
    /// Lists `input`, and each input that its roll, its bounds or its condition leads back to.
    /// The trail ends at any that the vehicle gives.
    pub fn inputs_behind(&mut self, input: Place) -> IndexSet<Place> {
        let (graph, evaluator) = (self.graph, &mut self.evaluator);
        let (mut inputs, mut seen) = (IndexSet::new(), IndexSet::new());
        let mut open = vec![TraceTarget::from(input)];
        while let Some(mut target) = open.pop().filter(|_| seen.len() < MOST_TRACED) {
            let place = target.place;
            if !seen.insert(format!("{target:?}")) {
                continue;
            }
            if graph[place.def].role == Role::Input {
                inputs.insert(place);
                open.extend(
                    evaluator.store[place.item]
                        .home
                        .map(|(list, _)| list.into()),
                );
                if evaluator.given_at(place).is_some() && !evaluator.is_made(place.item) {
                    continue;
                }
                // A list is written out with all that its items have rolled.
                let value = evaluator.value(place);
                for item in evaluator.store.held_by(place, &value) {
                    let own = graph.inputs(evaluator.store[item].part);
                    open.extend(own.map(|def| Place::new(item, def).into()));
                }
            }
            let condition = graph[place.def].when.map(|def| Place::new(place.item, def));
            open.extend(condition.map(TraceTarget::from));
            let trace = match evaluator.piece_giving(place) {
                Some(piece) => {
                    target = piece.target();
                    evaluator.trace_piece(&piece).1
                }
                None => evaluator.trace(&target).1,
            };
            for reading in evaluator.readings(&target, &trace) {
                if let ReadTarget::Subject(read) = reading.what {
                    open.push(read);
                }
            }
        }
        inputs
    }
}
