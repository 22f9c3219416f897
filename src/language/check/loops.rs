//! Finds the loops that every vehicle would meet, and functions that call themselves.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Content, DefId, Graph, Node, NodeId, Operation, Role, Value};
use indexmap::IndexMap;

pub fn find(graph: &Graph, problems: &mut Vec<Diagnostic>) {
    let mut recursive = Vec::new();
    for cycle in cycles(graph, |def| calls(graph, def)) {
        let (name, path) = (&graph[cycle[0]].name, graph.circle_path(&cycle));
        let problem = error!(Recursion, "the function `{name}` calls itself: {path}");
        let help = "Functions can't recurse. Use `sum(… for …)`, a table, \
                    or a value `starting at` a first guess.";
        problems.push(problem.at(graph[cycle[0]].span).help(help));
        recursive.extend(cycle);
    }
    for cycle in cycles(graph, |def| certain_reads(graph, def)) {
        if !cycle.iter().any(|def| recursive.contains(def)) {
            problems.push(graph.circle(&cycle));
        }
    }
}

/// Finds one cycle in each group of definitions that reach one another.
/// It keeps its own stack, since a chain of definitions can be any length.
fn cycles(graph: &Graph, next: impl Fn(DefId) -> Vec<DefId>) -> Vec<Vec<DefId>> {
    let mut found = Vec::new();
    let mut done = vec![false; graph.definitions.len()];
    let mut path: IndexMap<DefId, Vec<DefId>> = IndexMap::new();
    for start in (0..done.len() as u32).map(DefId) {
        if !done[start.index()] {
            path.insert(start, next(start));
        }
        while let Some((&def, rest)) = path.last_mut() {
            match rest.pop() {
                None => {
                    done[def.index()] = true;
                    path.pop();
                }
                Some(read) if done[read.index()] => {}
                Some(read) => match path.get_index_of(&read) {
                    Some(first) => {
                        let cycle: Vec<DefId> = path.drain(first..).map(|(def, _)| def).collect();
                        cycle.iter().for_each(|def| done[def.index()] = true);
                        found.push(cycle);
                    }
                    None => _ = path.insert(read, next(read)),
                },
            }
        }
    }
    found
}

fn calls(graph: &Graph, def: DefId) -> Vec<DefId> {
    let is_function = graph[def].role == Role::Function || !graph[def].parameters.is_empty();
    let called = |node: NodeId| match graph[node] {
        Node::Call(function, _) => Some(function),
        _ => None,
    };
    let body = graph[def].formula.filter(|_| is_function);
    graph.nodes_of(body).filter_map(called).collect()
}

/// Lists what a definition reads in every vehicle. A default does not count, as it can be skipped.
fn certain_reads(graph: &Graph, def: DefId) -> Vec<DefId> {
    let definition = &graph[def];
    if let Some(when) = definition.when {
        return vec![when];
    }
    let mut reads = Vec::new();
    let mut open = definition.domain.nodes();
    if definition.role != Role::Input {
        open.extend(definition.formula);
    }
    while let Some(node) = open.pop() {
        match &graph[node] {
            Node::Read(read) | Node::Call(read, _) | Node::Settle { start: read, .. } => {
                reads.push(*read)
            }
            Node::Operation(Operation::Applies(read), item)
                if matches!(graph[item[0]], Node::This(_)) =>
            {
                reads.extend(graph[*read].when)
            }
            Node::Cell(row, column) => {
                if let Node::Constant(Value::Row(row)) = graph[*row]
                    && let Some(cell) = graph[row].cells.get(*column as usize)
                    && let Content::Formula(cell) = cell.content
                {
                    reads.push(cell);
                }
            }
            _ => {}
        }
        graph[node].operands(|operand, certain| {
            if certain {
                open.push(operand);
            }
        });
    }
    reads
}
