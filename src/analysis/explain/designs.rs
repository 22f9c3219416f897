//! Follows a value into the file of a carried design.

use super::{Explainer, Explanation, MOST_OPENED, ValueOrigin};
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::language::graph::{DesignId, NodeId, PartId, TextId};

/// Building a design again counts as opening this many values.
const OPENED_BY_A_BUILD: usize = 50;

impl Explainer<'_, '_> {
    /// `node` is where the carrier reads the value.
    pub(super) fn design_value(
        &mut self,
        id: DesignId,
        name: TextId,
        node: NodeId,
        depth: usize,
    ) -> Explanation {
        let graph = self.build.graph;
        let (text, design) = (
            graph.texts.get(name),
            self.build.evaluator.design(id).cloned(),
        );
        let value = self.build.evaluator.read_design(id, name, node);
        let mut heading = Explanation {
            name: text.to_owned(),
            item: design.as_ref().map(|design| design.title.clone()),
            shown: self.show(value, &graph.shown_type(node)),
            origin: ValueOrigin::Formula,
            ..Explanation::default()
        };
        let Some(built) = design
            .as_ref()
            .and_then(|design| design.built.as_ref().ok())
        else {
            heading.notes.push("Its design can't be built.".to_owned());
            return heading;
        };
        let key = (format!("{text} of design {}", id.0), None, None, None);
        let is_repeat = self
            .opened
            .get(&key)
            .is_some_and(|&earlier| earlier >= depth);
        let opened = self.opened.len() + self.opened_elsewhere + OPENED_BY_A_BUILD;
        let def = built.program.graph[PartId::VEHICLE].value(text);
        let Some(def) = def.filter(|_| opened < MOST_OPENED && !(is_repeat && depth > 0)) else {
            heading.at = built.vehicle.span.map(|span| self.sources.location(span));
            if def.is_none() && text == "title" {
                heading.origin = ValueOrigin::Given;
            }
            heading.notes.extend(
                built
                    .fault
                    .iter()
                    .filter(|_| text == "legal")
                    .map(|it| format!("It is not legal: {it}")),
            );
            heading
                .notes
                .extend(is_repeat.then(|| "Explained above.".to_owned()));
            return heading;
        };
        self.opened.insert(key, depth);
        let mut build = Build::new(&built.program, &built.vehicle);
        // Its values have no place on the carrier's sheet, so none is left shut for a click to open.
        let mut inner = Explainer::new(&mut build, self.sources, false);
        (inner.level, inner.opened_elsewhere) = (self.level, opened);
        let explanation = inner.subject(&Place::of_vehicle(def).into(), depth);
        self.opened_elsewhere +=
            OPENED_BY_A_BUILD + inner.opened.len() + inner.opened_elsewhere - opened;
        Explanation {
            item: heading.item,
            ..explanation
        }
    }
}
