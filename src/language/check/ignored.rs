//! Looks through a sound graph for things that are written and can have no effect.

use crate::language::diagnostic::{Diagnostic, warning};
use crate::language::graph::{
    Content, DefId, Graph, Node, NodeId, Operation, PartId, Role, Setting, Type, Value,
};
use crate::language::source::limits;
use crate::language::source::words::{listed, quoted};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Each what-if may reach the whole graph, so all of them share this many visits to a node.
const MOST_VISITS: usize = 2_000_000;

pub fn find(graph: &Graph, problems: &mut Vec<Diagnostic>) {
    let mut visits_left = MOST_VISITS;
    // An example may well ask whether something makes no difference.
    let asked = graph.questions.iter().filter_map(|&def| graph[def].formula);
    let asked: FxHashSet<NodeId> = graph.nodes_of(asked).collect();
    let nodes = (0..).map(NodeId).zip(&graph.nodes);
    let in_formulas = nodes.filter_map(|(id, node)| match *node {
        Node::WhatIf(body, ref settings) if !asked.contains(&id) => {
            idle_what_if(graph, body, settings, &mut visits_left)
        }
        Node::Goal {
            local, condition, ..
        } => unread_goal(graph, local, condition),
        _ => None,
    });
    let parts = || (0..graph.parts.len() as u32).map(PartId);
    let inputs = parts().flat_map(|part| graph.inputs(part));
    let found = in_formulas
        .chain(inputs.filter_map(|input| unused_default(graph, input)))
        .chain(parts().skip(1).flat_map(|part| hidden_columns(graph, part)))
        .chain(checks_never_run(graph));
    problems.extend(found.take(limits::MISTAKES));
}

/// One setting among several may be there for a house rule to read, so only none at all is a mistake.
fn idle_what_if(
    graph: &Graph,
    body: NodeId,
    settings: &[Setting],
    visits_left: &mut usize,
) -> Option<Diagnostic> {
    let set: FxHashSet<DefId> = settings.iter().map(|setting| setting.def).collect();
    let (mut seen, mut open) = (FxHashSet::default(), VecDeque::from([body]));
    while let Some(node) = open.pop_front() {
        *visits_left = visits_left.checked_sub(1)?;
        for def in possible_reads(graph, node, visits_left) {
            let definition = &graph[def];
            // A formula that a house rule has replaced may well have read it.
            if set.contains(&def) || !definition.replaced.is_empty() {
                return None;
            }
            // Dice fall outside every what-if.
            if seen.insert(def) && !definition.rolls {
                open.extend(definition.formulas());
                open.extend(definition.when.and_then(|when| graph[when].formula));
            }
        }
        graph[node].operands(|operand, _| open.push_back(operand));
    }
    let names = settings
        .iter()
        .map(|it| format!("`{}`", graph.full_name(it.def)));
    let problem = warning!(Ignored, "this what-if changes nothing").label(
        graph.span(body),
        format!("this does not depend on {}", listed(names, "or")),
    );
    Some(problem.help("Set a value that it reads. Dice are thrown once, outside every what-if."))
}

/// Lists the definitions that a node may read by itself, for any vehicle.
fn possible_reads(graph: &Graph, node: NodeId, visits_left: &mut usize) -> Vec<DefId> {
    match graph[node] {
        Node::Read(def) | Node::Field(_, def) | Node::Call(def, _) => vec![def],
        Node::Operation(ref operation, _) if let Some(def) = operation.asks_about() => vec![def],
        Node::Settle { start, pass } => vec![start, pass],
        Node::Cell(row, column) if let &Type::Row(table) = graph.type_of(row) => {
            let rows = graph[graph[table].root].rows.iter();
            *visits_left = visits_left.saturating_sub(rows.len());
            rows.filter_map(|&row| match graph[row].cells[column as usize].content {
                Content::Formula(def) => Some(def),
                _ => None,
            })
            .collect()
        }
        Node::Operation(ref operation, ref pieces) if operation.writes_text() => pieces
            .iter()
            .filter_map(|&piece| match graph.type_of(piece).element() {
                &Type::Item(part) => graph[part].value("name"),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn unread_goal(graph: &Graph, local: u32, condition: NodeId) -> Option<Diagnostic> {
    let mut nodes = graph.nodes_of([condition]);
    if nodes.any(|node| matches!(graph[node], Node::Local(read) if read == local)) {
        return None;
    }
    let help = "Put the value being tried into the condition, as in \
                `least p from 1 to 9 where (speed with (power = p)) >= 40`.";
    let problem = warning!(
        Ignored,
        "this condition is the same for every value in the range"
    );
    Some(problem.at(graph.span(condition)).help(help))
}

fn unused_default(graph: &Graph, input: DefId) -> Option<Diagnostic> {
    let (condition, default) = (
        graph[graph[input].when?].formula?,
        graph[graph.written(input)].formula?,
    );
    let Node::Operation(Operation::Given(asked), item) = &graph[condition] else {
        return None;
    };
    let name = &graph[input].name;
    // Empty text says no more than that the input is optional.
    let is_blank = matches!(graph[default], Node::Constant(Value::Text(text)) if graph.texts.get(text).is_empty());
    (*asked == input && !is_blank && matches!(graph[item[0]], Node::This(_))).then(|| {
        warning!(Ignored, "the default of `{name}` is never used")
            .at(graph.span(default))
            .label(graph.span(condition), "it applies only when it is given")
            .help("Leave out the default, or the `when`.")
    })
}

/// A table of items has one column for each label.
fn hidden_columns(graph: &Graph, part: PartId) -> Vec<Diagnostic> {
    let (mut columns, mut problems) = (FxHashMap::default(), Vec::new());
    for line in graph[part].sheet.values().flatten() {
        let Some(first) = columns.insert(&line.label, line.value) else {
            continue;
        };
        let (label, [first, last]) = (
            quoted(&line.label),
            [first, line.value].map(|it| &graph[it]),
        );
        // That is how a house rule puts its own figure in a column.
        if first.declared_by == last.declared_by && first.name != last.name {
            let problem = warning!(Ignored, "two columns are called {label}")
                .label(first.span, "this is not shown")
                .label(last.span, "this is");
            problems.push(problem.help("Give one of them another label."));
        }
    }
    problems
}

/// Only the items that a named value holds are checked.
fn checks_never_run(graph: &Graph) -> Vec<Diagnostic> {
    let named = graph.definitions.iter();
    let named = named.filter(|def| matches!(def.role, Role::Input | Role::Formula));
    let mut seen: FxHashSet<PartId> = named
        .filter_map(|def| match def.ty.element() {
            &Type::Item(part) => Some(part),
            _ => None,
        })
        .collect();
    let mut problems = Vec::new();
    for (node, &span) in graph.nodes.iter().zip(&graph.spans) {
        if let &Node::Item { part, .. } = node
            && let Some(check) = graph[part].checks.first()
            && seen.insert(part)
        {
            let name = &graph[part].name;
            let problem = warning!(
                Ignored,
                "the checks of `{name}` never run, since no value holds its items"
            )
            .at(check.span)
            .label(span, "this item is not checked");
            problems.push(problem.help(format!(
                "Give the items a name, as in `extras: list of {name} = …`."
            )));
        }
    }
    problems
}
