//! Finds where the items of a list can come from, without looking at any vehicle.

use super::Checker;
use crate::language::diagnostic::error;
use crate::language::graph::{DefId, Node, NodeId, Operation, Role, Type, Value};
use crate::language::source::words::{fold, quoted};
use crate::language::syntax::tree::Name;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

#[derive(Default)]
pub struct ItemSources {
    pub definitions: IndexSet<DefId>,
    /// The `{ … }` that make them.
    makers: Vec<NodeId>,
}

impl Checker<'_> {
    /// Follows a list's items back through the formulas that only pass them on.
    pub fn item_sources(&self, list: DefId) -> ItemSources {
        let graph = &self.graph;
        let &Type::Item(part) = graph[list].ty.element() else {
            return ItemSources::default();
        };
        let has_items =
            |node| matches!(graph.type_of(node).element(), &Type::Item(it) if it == part);
        let mut sources = ItemSources::default();
        sources.definitions.insert(list);
        let mut next = 0;
        while let Some(&def) = sources.definitions.get_index(next) {
            let (mut open, mut bound) = (Vec::from_iter(graph[def].formula), IndexMap::new());
            while let Some(node) = open.pop() {
                match graph[node] {
                    _ if !has_items(node) => {}
                    Node::Item { .. } => sources.makers.push(node),
                    Node::Read(read) | Node::Field(_, read) => _ = sources.definitions.insert(read),
                    Node::Call(function, ref arguments) => {
                        sources.definitions.insert(function);
                        open.extend(arguments);
                    }
                    // What a local holds is passed on only if the result is that local.
                    Node::For {
                        local,
                        list: value,
                        each: body,
                        ..
                    }
                    | Node::Let { local, value, body } => {
                        bound.insert(local, value);
                        open.push(body);
                    }
                    Node::Local(local) => open.extend(bound.swap_remove(&local)),
                    _ => graph[node].operands(|operand, _| open.push(operand)),
                }
            }
            next += 1;
        }
        sources
    }

    /// Reports a name that no item of the list can have, as far as the formulas tell.
    pub fn check_could_have(&mut self, list: DefId, sources: &ItemSources, name: &Name) {
        let graph = &self.graph;
        let is_open = |&def: &DefId| {
            graph[def].role == Role::Input
                || graph
                    .nodes_of(graph[def].formula)
                    .any(|it| matches!(graph[it], Node::Broken))
        };
        let name_of = |&maker: &NodeId| match &graph[maker] {
            Node::Item { part, inputs, .. } => {
                let naming = graph[*part].value("name")?;
                let given = inputs.iter().find(|(def, _)| *def == naming);
                given.map(|(_, name)| *name).or(graph[naming].formula)
            }
            _ => None,
        };
        let text_of = |node: NodeId| match graph[node] {
            Node::Constant(Value::Text(text)) => Some(graph.texts.get(text)),
            Node::Constant(Value::Row(row)) => Some(graph.row_name(row)),
            _ => None,
        };
        let wanted = fold(&name.text);
        let could_be = |node: NodeId| match &graph[node] {
            Node::Operation(Operation::Template, pieces) => {
                let mut fixed = pieces.iter().filter_map(|&piece| text_of(piece));
                fixed.all(|piece| wanted.contains(&fold(piece)))
            }
            _ => text_of(node).is_none_or(|text| fold(text) == wanted),
        };
        let names = || sources.makers.iter().map(name_of);
        if sources.definitions.iter().any(is_open) || names().any(|it| it.is_none_or(could_be)) {
            return;
        }
        let what = format!(
            "item of `{}` called {}",
            graph[list].name,
            quoted(&name.text)
        );
        let problem = error!(
            NoTarget,
            "this house rule works on an {what}, and no vehicle has one"
        );
        let known = names().flatten().filter_map(text_of).collect_vec();
        let problem = problem.at(name.span).label(graph[list].span, "the list");
        self.problems.push(match known[..] {
            [] => problem.help("Write the item's name as the sheet shows it."),
            _ => problem.offer(&name.text, known),
        });
    }
}
