//! Fills a formula's numbers in.

use super::Explainer;
use crate::engine::eval::Trace;
use crate::language::graph::{Node, NodeId, Operation, Type, Value};
use crate::language::source::Span;
use crate::language::source::words::clip;
use itertools::Itertools;

const LONGEST_FORMULA: usize = 1_000;

impl Explainer<'_, '_> {
    /// The formula's text, with a value in place of each name, cell, call and sum that it read,
    /// and `…` in place of what it did not need.
    pub fn filled(&mut self, formula: NodeId, trace: &Trace) -> String {
        let graph = self.build.graph;
        let values: rustc_hash::FxHashMap<NodeId, Value> = trace
            .notes
            .iter()
            .map(|note| (note.node, note.value))
            .collect();
        let (whole, mut open, mut fills) = (graph.span(formula), vec![formula], Vec::new());
        while let Some(node) = open.pop() {
            let (Some(&value), span) = (values.get(&node), graph.span(node)) else {
                continue;
            };
            match &graph[node] {
                Node::Constant(_) | Node::Item { .. } | Node::Operation(Operation::Template, _) => {
                }
                // A whole formula that is one sum is more use with its terms.
                Node::Operation(Operation::Reduce(_), list) if span == whole => open.push(list[0]),
                Node::Call(_, arguments)
                    if span == whole
                        && arguments
                            .iter()
                            .all(|&argument| graph.span(argument).end > whole.start) =>
                {
                    open.extend(arguments)
                }
                Node::And(_) | Node::Or(_) | Node::If(..) => graph[node].operands(|operand, _| {
                    if values.contains_key(&operand) || matches!(graph[operand], Node::Constant(_))
                    {
                        open.push(operand);
                    } else if graph.span(operand).start < graph.span(operand).end {
                        fills.push((graph.span(operand), "…".to_owned()));
                    }
                }),
                // A whole formula that is one look-up is more use with its keys.
                Node::Operation(Operation::Lookup, operands) if span == whole => {
                    open.extend(&operands[1..])
                }
                Node::Operation(Operation::PositionOf { .. } | Operation::Range, operands) => {
                    open.extend(operands)
                }
                Node::Arithmetic(..)
                | Node::Apply(..)
                | Node::Compare(..)
                | Node::Not(_)
                | Node::Goal { .. }
                | Node::Operation(
                    Operation::List
                    | Operation::Equal { .. }
                    | Operation::IsOneOf { .. }
                    | Operation::DiceArithmetic(_)
                    | Operation::Roll { .. },
                    _,
                ) => {
                    graph[node].operands(|operand, _| open.push(operand));
                }
                _ => fills.push((span, self.operand(value, &graph.shown_type(node)))),
            }
        }
        fills.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut text, mut at) = (String::new(), whole.start);
        for (span, value) in fills {
            if span.start >= at && whole.contains(span) {
                text.push_str(self.sources.text(Span {
                    start: at,
                    end: span.start,
                    ..whole
                }));
                text.push_str(&value.replace('#', "\u{0}"));
                at = span.end;
            }
        }
        text.push_str(self.sources.text(Span { start: at, ..whole }));
        one_line(&text).replace('\u{0}', "#")
    }

    /// A value as it would stand in a formula.
    fn operand(&mut self, value: Value, ty: &Type) -> String {
        let shown = self.show(value, ty);
        match value {
            Value::Number(x) if x < 0.0 => format!("({shown})"),
            Value::Text(_) | Value::Row(_) | Value::Item(_) => format!("\"{shown}\""),
            Value::List { len: 0, .. } => "[]".to_owned(),
            Value::List { .. } => format!("[{shown}]"),
            _ => shown,
        }
    }
}

/// A formula without its comments and line breaks.
pub fn one_line(text: &str) -> String {
    let code = |line: &'_ str| {
        let comment = line
            .match_indices('#')
            .map(|(at, _)| at)
            .find(|&at| line[..at].matches('"').count().is_multiple_of(2));
        line[..comment.unwrap_or(line.len())].trim().to_owned()
    };
    let text = clip(text, 4 * LONGEST_FORMULA);
    let mut lines = text.lines().map(code).filter(|line| !line.is_empty());
    clip(&lines.join(" "), LONGEST_FORMULA).into_owned()
}
