//! Finds the inputs that some design of a search might need and not be given.

use super::space::Space;
use crate::engine::vehicle::{BoundInput, Given};
use crate::language::graph::{DefId, Node, PartId};
use rustc_hash::FxHashSet;

pub fn inputs(space: &Space) -> FxHashSet<DefId> {
    let graph = space.graph();
    let has_no_default = |&def: &DefId| graph[def].formula.is_none() || graph.is_rolled(def);
    let required: Vec<Vec<DefId>> = (0..graph.parts.len() as u32)
        .map(|part| graph.inputs(PartId(part)).filter(has_no_default).collect())
        .collect();
    let mut lacking = FxHashSet::default();
    let mut note = |part: PartId, given: FxHashSet<DefId>| {
        lacking.extend(
            required[part.index()]
                .iter()
                .filter(|def| !given.contains(def)),
        );
    };
    let defs = |inputs: &[BoundInput]| {
        inputs
            .iter()
            .map(|input| input.def)
            .collect::<FxHashSet<_>>()
    };

    let mut own = defs(&space.design.inputs);
    own.extend(space.axes.iter().map(|axis| axis.place.def));
    note(PartId::VEHICLE, own);
    let mut open: Vec<&Given> = space
        .design
        .inputs
        .iter()
        .map(|input| &input.given)
        .collect();
    while let Some(given) = open.pop() {
        match given {
            Given::List(elements) => open.extend(elements),
            Given::Item(part, _, inputs) => {
                note(*part, defs(inputs));
                open.extend(inputs.iter().map(|input| &input.given));
            }
            _ => {}
        }
    }
    for node in &graph.nodes {
        if let Node::Item { part, inputs, .. } = node {
            note(*part, inputs.iter().map(|&(def, _)| def).collect());
        }
    }
    for addition in &space.additions {
        if let Some(part) = addition.part {
            note(
                part,
                addition.inputs.iter().map(|axis| axis.place.def).collect(),
            );
        }
    }
    let axes = space
        .additions
        .iter()
        .flat_map(|it| &it.inputs)
        .chain(&space.axes);
    let left_out = axes.filter(|axis| axis.values.can_be_left_out());
    lacking.extend(left_out.map(|axis| axis.place.def).filter(has_no_default));
    lacking
}
