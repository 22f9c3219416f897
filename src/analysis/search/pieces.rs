//! Looks at pieces of formulas on their own.

use super::space::Space;
use crate::engine::eval::{Evaluator, Place};
use crate::language::graph::{DefId, Graph, ItemId, Node, NodeId, Operation, PartId};
use rustc_hash::{FxHashMap, FxHashSet};

/// For a piece such as `cargo[2].weight`, the one item that it reads in every design and what-if.
pub type Picks = FxHashMap<NodeId, ItemId>;

pub fn picks(space: &Space) -> Picks {
    let (graph, mut picks) = (space.graph(), Picks::default());
    let settings = graph.nodes.iter().flat_map(|node| match node {
        Node::WhatIf(_, settings) => &settings[..],
        _ => &[],
    });
    let changed = settings
        .map(|it| it.def)
        .chain(space.varied().map(|it| it.def));
    let unsteady = space.readers.reach_of_all(changed);
    let mut evaluator = Evaluator::new(&space.rules.program, &space.design);
    let first_unwritten = evaluator.store.next_item();
    let defs = (0..graph.definitions.len() as u32).map(DefId);
    for place in defs
        .filter(|&def| graph[def].owner == PartId::VEHICLE)
        .map(Place::of_vehicle)
    {
        for node in graph.nodes_of(graph[place.def].formulas()) {
            if let Node::Field(of, _) = graph[node]
                && matches!(
                    graph[of],
                    Node::Read(_) | Node::Operation(Operation::Position | Operation::Pick, _)
                )
                && stands_alone(graph, of)
                && !space.readers.reaches_piece(graph, &unsteady, place, of)
                && let Some(item) = evaluator.value_of_piece(place, of).as_item()
                && item < first_unwritten
            {
                picks.insert(node, item);
            }
        }
    }
    picks
}

/// Whether a piece of a formula binds every local that it reads.
pub fn stands_alone(graph: &Graph, piece: NodeId) -> bool {
    let mut bound = FxHashSet::default();
    graph.nodes_of([piece]).all(|node| match graph[node] {
        Node::Local(local) => bound.contains(&local),
        Node::Let { local, .. }
        | Node::For { local, .. }
        | Node::Item { local, .. }
        | Node::Goal { local, .. } => {
            bound.insert(local);
            true
        }
        _ => true,
    })
}
