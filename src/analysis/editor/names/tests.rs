//! Names are read here without the grammar, so the checker is the judge of every name in the built-in packs.

use crate::analysis::editor::desk::Desk;
use crate::language::graph::{Graph, Node, NodeId, Role, Type};
use crate::language::source::Span;
use crate::project::{BUILT_IN, RuleSelection};
use std::collections::BTreeMap;
use std::path::Path;

/// Each name that the checker read, and the declaration that it took it for.
fn checked_names(graph: &Graph, desk: &Desk) -> Vec<(Span, Span)> {
    let read = |id: NodeId| {
        let place = match graph[id] {
            Node::Read(def) | Node::Field(_, def) if matches!(graph[def].role, Role::Input | Role::Formula) => {
                graph[def].span
            }
            Node::Call(def, _) if graph[def].role == Role::Function => graph[def].span,
            Node::Cell(row, column) if let Type::Row(table) = graph.type_of(row) => {
                graph[*table].columns[column as usize].span
            }
            _ => return None,
        };
        let (span, sources) = (graph.span(id), &desk.workspace.sources);
        let (written, name) = (sources.text(span), sources.text(place));
        let start = if matches!(graph[id], Node::Call(..)) { 0 } else { written.len().checked_sub(name.len())? };
        let is_named = written.get(start..)?.starts_with(name) && !written[..start].ends_with(super::is_letter);
        is_named.then(|| (span.within(start..start + name.len()), place))
    };
    (0..graph.nodes.len() as u32).map(NodeId).filter_map(read).collect()
}

#[test]
fn every_name_in_the_packs_means_what_the_checker_says() {
    let mut desk = Desk::new();
    let mut names = BTreeMap::new();
    for pack in desk.workspace.packs(Path::new(BUILT_IN)).into_values() {
        let page = desk.page(&desk.workspace.files_in(&pack, &["rules"]).unwrap()[0]).unwrap();
        let rules = page.plan.house_rules().map(|rule| vec![rule.name().clone()]);
        for wanted in [Vec::new()].into_iter().chain(rules) {
            let checked = desk.check(&RuleSelection { wanted, ..page.plan.clone() });
            for (name, place) in checked_names(checked.graph.as_ref().unwrap(), &desk) {
                names.entry(name).or_insert(place);
            }
        }
    }
    assert!(names.len() > 1_000);
    let mut wrong = Vec::new();
    for (name, place) in names {
        let page = desk.page(&desk.path(name.file).unwrap()).unwrap();
        if desk.resolve(&page, name.start as usize) != Some((name, place)) {
            wrong.push(format!("{}: {}", desk.workspace.sources.location(name), desk.workspace.sources.text(name)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
