//! Puts the styles of `show` into the types of what a reader sees.

use crate::language::graph::{Content, DefId, Graph, Node, Style, TableId, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum StyleTarget {
    Value(DefId),
    Column(TableId, usize),
}

/// Gives each value and column its own style over that of its unit.
pub fn style_values(graph: &mut Graph, own: &FxHashMap<StyleTarget, Style>) {
    let styled = |graph: &Graph, ty: &Type, target| {
        let mut style = graph.unit_style(ty).cloned();
        if let Some(own) = own.get(&target) {
            Arc::make_mut(style.get_or_insert_default()).overlay(own);
        }
        style.map(|style| ty.styled(Some(style)))
    };
    for def in (0..graph.definitions.len() as u32).map(DefId) {
        if let Some(ty) = styled(graph, &graph[def].ty, StyleTarget::Value(def)) {
            graph[def].ty = ty;
        }
    }
    let mut served: Vec<(DefId, Type)> = Vec::new();
    for table in (0..graph.tables.len() as u32).map(TableId) {
        for column in 0..graph[table].columns.len() {
            let target = StyleTarget::Column(table, column);
            let Some(ty) = styled(graph, &graph[table].columns[column].ty, target) else {
                continue;
            };
            for &row in &graph[graph[table].root].rows {
                if let Content::Formula(cell) = graph[row].cells[column].content {
                    served.push((cell, ty.clone()));
                }
            }
            graph[table].columns[column].ty = ty;
        }
    }
    for target in own.keys() {
        if let &StyleTarget::Value(def) = target {
            served.push((def, graph[def].ty.clone()));
        }
    }
    for (def, ty) in served {
        for step in graph.steps(def) {
            graph[step].ty = ty.clone();
        }
    }
}

/// Styles the figures of summaries, messages and sheet lines. A named text is a value, which
/// `show` must not change.
pub fn style_readers_text(graph: &mut Graph) {
    let messages = graph
        .parts
        .iter()
        .flat_map(|part| &part.checks)
        .map(|check| check.message);
    let lines = graph
        .parts
        .iter()
        .flat_map(|part| part.sheet.values().flatten());
    let limits = lines
        .clone()
        .filter_map(|line| Some((line.value, line.limit?)))
        .collect_vec();
    let shown = messages
        .chain(graph.summary)
        .chain(lines.map(|line| line.value))
        .collect_vec();
    for &def in shown.iter().chain(&graph.questions.clone()) {
        let Some(formula) = graph[def].formula else {
            continue;
        };
        if graph[def].ty.element().measure().is_some() {
            graph[def].ty = graph[def]
                .ty
                .styled(graph.shown_type(formula).style().cloned());
        }
    }
    for (value, limit) in limits {
        graph[limit].ty = graph[value].ty.clone();
    }
    let mut open = shown
        .iter()
        .filter_map(|&def| graph[def].formula)
        .collect_vec();
    while let Some(node) = open.pop() {
        match graph[node].clone() {
            Node::Operation(operation, pieces) if operation.writes_text() => {
                for piece in pieces {
                    let ty = graph.shown_type(piece);
                    if ty.style().is_some() {
                        graph.types.replace(piece.index(), ty);
                    }
                    open.push(piece);
                }
            }
            // Text that is compared or looked up decides something, and is not for a reader.
            other if matches!(graph.type_of(node).element(), Type::Text) => {
                other.operands(|it, _| open.push(it))
            }
            _ => {}
        }
    }
}
