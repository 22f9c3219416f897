//! Finds the loops that every vehicle would meet, and functions that call themselves.

use crate::language::diagnostic::{Diagnostic, error, has_errors, warning};
use crate::language::graph::{Content, DefId, Graph, Node, NodeId, Operation, Role, Value};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub fn find(graph: &Graph, problems: &mut Vec<Diagnostic>) {
    let all = || (0..graph.definitions.len() as u32).map(DefId);
    let mut recursive = Vec::new();
    for cycle in cycles(graph, all(), |def| calls(graph, def)) {
        let (name, path) = (&graph[cycle[0]].name, graph.circle_path(&cycle));
        let problem = error!(Recursion, "the function `{name}` calls itself: {path}");
        let help = "Functions can't recurse. Use `sum(… for …)`, a table, \
                    or a value `starting at` a first guess.";
        problems.push(problem.at(graph[cycle[0]].span).help(help));
        recursive.extend(cycle);
    }
    for cycle in cycles(graph, all(), |def| certain_reads(graph, def, false)) {
        if !cycle.iter().any(|def| recursive.contains(def)) {
            problems.push(graph.circle(&cycle));
        }
    }
    if has_errors(problems) {
        return;
    }
    // Two defaults may read each other, so that a vehicle can give either.
    let is_input = |def: &DefId| graph[*def].role == Role::Input;
    for mut cycle in cycles(graph, all().filter(is_input), |def| {
        certain_reads(graph, def, true)
    }) {
        if let Ok(start) = cycle.iter().positions(is_input).exactly_one() {
            cycle.rotate_left(start);
            problems.push(default_reads_itself(graph, &cycle));
        }
    }
}

/// This is a warning, since a vehicle that gives the input can still be built.
fn default_reads_itself(graph: &Graph, cycle: &[DefId]) -> Diagnostic {
    let (name, path) = (graph.full_name(cycle[0]), graph.circle_path(cycle));
    let default = graph[graph.written(cycle[0])].formula;
    let help = "A default is worked out before its input has a value, so this one can never be \
                used. Let it read other values, or leave it out.";
    warning!(Loop, "the default of `{name}` reads itself: {path}")
        .at(default.map(|default| graph.span(default)))
        .help(help)
}

/// Finds one cycle in each group of definitions that reach one another.
/// It keeps its own stack, since a chain of definitions can be any length.
fn cycles(
    graph: &Graph,
    starts: impl Iterator<Item = DefId>,
    next: impl Fn(DefId) -> Vec<DefId>,
) -> Vec<Vec<DefId>> {
    let mut found = Vec::new();
    let mut done = vec![false; graph.definitions.len()];
    let mut path: IndexMap<DefId, Vec<DefId>, FxBuildHasher> = IndexMap::default();
    for start in starts {
        if !done[start.index()] {
            match next(start) {
                reads if reads.iter().all(|read| done[read.index()]) => done[start.index()] = true,
                reads => _ = path.insert(start, reads),
            }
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

/// Lists what a definition reads in every vehicle or, `by_default`, in all that leave its inputs out.
fn certain_reads(graph: &Graph, def: DefId, by_default: bool) -> Vec<DefId> {
    let definition = &graph[def];
    let is_input = definition.role == Role::Input;
    let mut reads = Vec::from_iter(definition.when);
    if definition.when.is_some() && !(by_default && is_input) {
        return reads;
    }
    if definition.role == Role::Verdict {
        // A waiver would spare one vehicle the loop, but the rule is at fault all the same.
        let binding = graph[definition.owner].binding_checks();
        return binding.map(|check| check.condition).collect();
    }
    let mut open = definition.domain.nodes();
    if by_default || !is_input {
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
            // No row can be rolled without passing every part of the `where`.
            &Node::For {
                list,
                filter: Some(filter),
                ..
            } if by_default
                && matches!(graph[list], Node::Operation(Operation::Reachable(_), _)) =>
            {
                match &graph[filter] {
                    Node::And(all) => open.extend(all),
                    _ => open.push(filter),
                }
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
