//! Names a value as a house rule's `change` must.

use super::{Explainer, ValueOrigin};
use crate::engine::eval::Place;
use crate::language::graph::{Content, DefId, PartId, Role, RowId};
use crate::language::syntax::quoted_text;
use itertools::Itertools;

impl Explainer<'_, '_> {
    /// Gives `None` where no house rule could make a difference, or no page is there to offer one.
    pub(super) fn change_target(&mut self, place: Place, origin: ValueOrigin) -> Option<String> {
        let (graph, evaluator) = (self.build.graph, &mut self.build.evaluator);
        let definition = &graph[place.def];
        if !self.is_alone || matches!(origin, ValueOrigin::Given | ValueOrigin::Supposed) {
            return None;
        }
        let full_name = |def: DefId| match graph[def].owner {
            PartId::VEHICLE => graph[def].name.to_string(),
            part => format!("{}.{}", graph[part].name, graph[def].name),
        };
        if evaluator.piece_giving(place).is_some() {
            let (list, Some(_)) = evaluator.store[place.item].home? else {
                return None;
            };
            let has_name = graph[definition.owner].value("name").is_some();
            let name = quoted_text(&evaluator.item_name(place.item)?);
            let is_reached = graph[list.def].owner == PartId::VEHICLE && definition.name != "name";
            return (has_name && is_reached)
                .then(|| format!("{}[{name}].{}", graph[list.def].name, definition.name));
        }
        definition.formula?;
        match definition.role {
            Role::Input | Role::Formula => Some(full_name(place.def)),
            Role::Function => {
                let mut parameters = definition.parameters.iter().map(|(name, _)| &name.text);
                Some(format!(
                    "{}({})",
                    full_name(place.def),
                    parameters.join(", ")
                ))
            }
            Role::Cell => Some(definition.name.to_string()),
            _ => None,
        }
    }

    /// A row's keys can't be changed, and a cell that is not available has nothing to start from.
    pub(super) fn cell_target(&self, row: RowId, column: usize) -> Option<String> {
        let graph = self.build.graph;
        let table = &graph[graph[row].table];
        let is_figure = !table.keys.contains(&column) && table.columns[column].die.is_none();
        let is_there = matches!(graph[row].cells[column].content, Content::Constant(_));
        (self.is_alone && is_figure && is_there).then(|| graph.cell_name(row, column))
    }
}
