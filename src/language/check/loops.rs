//! Finds the loops that every vehicle would meet, and functions that call themselves.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Content, DefId, Graph, Node, NodeId, Operation, Role, Value};
use indexmap::IndexMap;

pub fn find(graph: &Graph, problems: &mut Vec<Diagnostic>) {
    let mut recursive = Vec::new();
    for cycle in cycles(graph, |def| calls(graph, def)) {
        let function = &graph[cycle[0]];
        let problem = error!(
            Recursion,
            "the function `{}` calls itself: {}",
            function.name,
            graph.circle_path(&cycle)
        );
        problems.push(
            problem
                .at(function.span)
                .help("Functions can't recurse. Use `sum(… for …)`, a table, or a value `starting at` a first guess."),
        );
        recursive.extend(cycle);
    }
    for found in cycles(graph, |def| certain_reads(graph, def))
        .iter()
        .filter(|found| !found.iter().any(|def| recursive.contains(def)))
    {
        problems.push(graph.circle(found));
    }
}

/// Finds one cycle in each group of definitions that reach one another. It keeps its own stack, since a chain of
/// definitions can be any length.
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
    let called = |node: NodeId| {
        if let Node::Call(function, _) = graph[node] {
            Some(function)
        } else {
            None
        }
    };
    graph
        .nodes_of(graph[def].formula.filter(|_| is_function))
        .filter_map(called)
        .collect()
}

/// Lists what a definition reads in every vehicle. An input's default does not count, as giving the input skips it.
fn certain_reads(graph: &Graph, def: DefId) -> Vec<DefId> {
    let definition = &graph[def];
    if let Some(when) = definition.when {
        return vec![when];
    }
    let mut reads = Vec::new();
    let mut open = definition.domain.nodes();
    open.extend(
        definition
            .formula
            .filter(|_| definition.role != Role::Input),
    );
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
                    && let Some(Content::Formula(cell)) = graph[row]
                        .cells
                        .get(*column as usize)
                        .map(|cell| cell.content)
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
