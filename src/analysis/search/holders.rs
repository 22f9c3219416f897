//! Finds the values that can hold items, as opposed to those that only refer to them.

use crate::language::graph::{DefId, Domain, Graph, Node, PartId, Role, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each part, the values that can hold its items, with their owners.
pub struct Holders(Vec<Vec<(PartId, DefId)>>);

/// For each part on the way from the vehicle to some other, its values that lead there.
pub type Route = FxHashMap<PartId, Vec<DefId>>;

impl Holders {
    pub fn new(graph: &Graph) -> Holders {
        let mut holders = vec![Vec::new(); graph.parts.len()];
        for &def in graph.parts.iter().flat_map(|part| part.values.values()) {
            if let Type::Item(part) = graph[def].ty.element()
                && can_hold(graph, def)
            {
                holders[part.index()].push((graph[def].owner, def));
            }
        }
        Holders(holders)
    }

    pub fn route(&self, part: PartId) -> Route {
        let (mut route, mut open) = (Route::default(), vec![part]);
        let mut seen = FxHashSet::from_iter([part]);
        while let Some(next) = open.pop() {
            for &(owner, def) in &self.0[next.index()] {
                route.entry(owner).or_default().push(def);
                if seen.insert(owner) {
                    open.push(owner);
                }
            }
        }
        route
    }
}

/// An item belongs to the first named value that has it, so a formula holds only what it makes.
fn can_hold(graph: &Graph, def: DefId) -> bool {
    let is_named = |def: DefId| matches!(graph[def].role, Role::Input | Role::Formula);
    if graph[def].role == Role::Input && !matches!(graph[def].domain, Domain::Link { .. }) {
        return true;
    }
    let (mut open, mut seen) = (vec![def], FxHashSet::default());
    while let Some(next) = open.pop() {
        for node in graph.nodes_of(graph[next].formulas()) {
            match graph[node] {
                Node::Item { .. } | Node::Settle { .. } => return true,
                Node::Cell(..) if matches!(graph.type_of(node).element(), Type::Item(_)) => {
                    return true;
                }
                Node::Read(read) | Node::Call(read, _) | Node::Field(_, read)
                    if !is_named(read) && seen.insert(read) =>
                {
                    open.push(read)
                }
                _ => {}
            }
        }
    }
    false
}
