//! Follows a value through lists of items, and into the formulas that make them.

use super::{Explainer, Explanation, FormulaStep};
use crate::engine::eval::{Piece, Place, ReadTarget, Trace, TraceTarget};
use crate::language::graph::{DefId, Graph, ItemChange, Node, NodeId, Operation, Role, Value};
use rustc_hash::FxHashSet;

pub fn has_roll(graph: &Graph, formula: NodeId) -> bool {
    let mut nodes = graph.nodes_of([formula]);
    nodes.any(|node| matches!(graph[node], Node::Operation(Operation::Roll { .. }, _)))
}

impl<'p> Explainer<'_, 'p> {
    /// Adds the formula that gives a made item one of its inputs, and gathers what that reads.
    pub(super) fn making_step(
        &mut self,
        piece: Piece,
        def: DefId,
        explanation: &mut Explanation,
        readings: &mut Vec<ReadTarget>,
    ) {
        let graph = self.build.graph;
        let (span, maker) = (graph.span(piece.node), piece.place());
        let mut step = FormulaStep {
            house_rule: self.rule(graph[maker.def].written_by),
            doc: None,
            formula: self.written(span),
            filled: None,
            shown: Some(explanation.shown.clone()),
            at: self.sources.location(span),
        };
        let is_changed = !graph[def].item_changes.is_empty();
        let (mut open, mut seen) = (vec![piece], FxHashSet::default());
        while let Some(piece) = open.pop() {
            if !seen.insert(piece.key()) {
                continue;
            }
            let target = piece.target();
            // Dice fall in turn, so only the whole formula can show which throw was this one.
            if has_roll(graph, piece.node) {
                readings.push(ReadTarget::Subject(target.place.into()));
                continue;
            }
            let evaluator = &mut self.build.evaluator;
            let (value, trace) = evaluator.trace_piece(&piece);
            let read = evaluator.readings(&target, &trace).into_iter();
            readings.extend(read.map(|reading| reading.what));
            for note in &trace.notes {
                // An item's own values are among the readings already.
                if let Node::Local(local) = graph[note.node]
                    && !matches!(note.value, Value::Item(_))
                {
                    open.extend(evaluator.piece_binding(&piece, local));
                }
            }
            if seen.len() == 1 {
                if is_changed {
                    step.shown = Some(self.show(value, &graph[def].ty));
                }
                let filled = self.filled(piece.node, &trace);
                step.filled = Some(filled).filter(|filled| *filled != step.formula);
            }
        }
        explanation.steps.push(step);
    }

    /// Adds each change that a house rule makes to this very item, and gathers what they read.
    pub(super) fn item_change_steps(
        &mut self,
        subject: &TraceTarget,
        explanation: &mut Explanation,
        readings: &mut Vec<ReadTarget>,
    ) {
        let graph = self.build.graph;
        let definition = &graph[subject.place.def];
        for (change, value, trace) in self.item_changes(subject) {
            let span = graph.span(change.formula);
            let formula = self.written(span);
            explanation.steps.push(FormulaStep {
                house_rule: self.rule(Some(change.rule)),
                doc: change.doc.as_deref().map(str::to_owned),
                filled: Some(self.filled(change.formula, &trace)).filter(|it| *it != formula),
                formula,
                shown: Some(self.show(value, &definition.ty)),
                at: self.sources.location(span),
            });
            let read = self.build.evaluator.readings(subject, &trace).into_iter();
            readings.extend(read.map(|reading| reading.what));
        }
    }

    /// Lists the changes that reach this item, each with its result and its own part of the trace.
    pub(super) fn item_changes(
        &mut self,
        subject: &TraceTarget,
    ) -> Vec<(&'p ItemChange, Value, Trace)> {
        let graph = self.build.graph;
        let made = |change: &'p ItemChange| {
            let (value, trace) = self.trace_of(subject, change.formula);
            Some((change, value?, trace))
        };
        graph[subject.place.def]
            .item_changes
            .iter()
            .filter_map(made)
            .collect()
    }

    /// Traces a value, and keeps only what one of its formulas did. That may not have run at all.
    pub(super) fn trace_of(
        &mut self,
        subject: &TraceTarget,
        formula: NodeId,
    ) -> (Option<Value>, Trace) {
        let (_, mut trace) = self.build.evaluator.trace(subject);
        let own: FxHashSet<NodeId> = self.build.graph.nodes_of([formula]).collect();
        trace.notes.retain(|note| own.contains(&note.node));
        (trace.notes.last().map(|note| note.value), trace)
    }

    /// A list that is simply written out says nothing beside the values read from its items, and
    /// nor does an empty one.
    pub(super) fn drop_walked_lists(&mut self, readings: &mut Vec<ReadTarget>) {
        let (graph, evaluator) = (self.build.graph, &mut self.build.evaluator);
        let place_of = |read: &ReadTarget| match read {
            ReadTarget::Subject(read) => Some(read.place),
            _ => None,
        };
        // The names by which items are picked only repeat their list.
        let is_names =
            |place: Place| graph[place.def].role == Role::Helper && graph[place.def].ty.is_list();
        readings.retain(|read| !place_of(read).is_some_and(is_names));
        let values = readings.iter().filter_map(place_of);
        let values = values.filter(|place| !graph[place.def].ty.is_list());
        let home = |place: Place| Some(evaluator.store[place.item].home?.0);
        let walked: FxHashSet<Place> = values.filter_map(home).collect();
        if walked.is_empty() {
            return;
        }
        readings.retain(|read| {
            let ReadTarget::Subject(TraceTarget {
                place, supposed, ..
            }) = read
            else {
                return true;
            };
            let definition = &graph[place.def];
            let is_written_out = match (evaluator.piece_giving(*place), definition.formula) {
                (Some(piece), _) => is_list_of_items(graph, piece.node),
                _ if evaluator.given_at(*place).is_some() => true,
                (None, default) => default.is_some_and(|list| is_list_of_items(graph, list)),
            };
            let is_listed = definition.role == Role::Input
                && definition.ty.is_list()
                && supposed.is_empty()
                && is_written_out;
            !is_listed
                || !walked.contains(place)
                    && !matches!(evaluator.value(*place), Value::List { len: 0, .. })
        });
    }
}

fn is_list_of_items(graph: &Graph, node: NodeId) -> bool {
    let is_item = |&element: &NodeId| matches!(graph[element], Node::Item { .. });
    matches!(&graph[node], Node::Operation(Operation::List, all) if all.iter().all(is_item))
}
