//! Notices a fixed number that the dice it stands in for could not have given.

use super::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Diagnostic, warning};
use crate::language::graph::{Graph, Node, NodeId, Operation, Value};
use crate::language::quantity::arithmetic::{Function, Operator};

/// What a default does to its roll afterwards, from the last operation to the first.
type Adjustments = Vec<(Operator, f64)>;

impl Build<'_> {
    /// Gives only a warning, since a GM may overrule the dice unless an `error` check forbids it.
    pub(super) fn unrollable(&mut self, place: Place) -> Option<Diagnostic> {
        let graph = self.graph;
        let given = self.evaluator.given_at(place)?;
        if !graph.is_rolled(place.def) {
            return None;
        }
        let x = self.evaluator.value(place).as_number()?;
        let (roll, Value::Dice(dice), adjustments) = self.sole_roll(place)? else {
            return None;
        };
        let dice = self.evaluator.store.dice(graph, dice);
        let total = adjustments.iter().try_fold(x, |x, &(operator, by)| {
            Some(inverse(operator)?.apply(x, by))
        })?;
        if !total.is_finite() || dice.can_give(total, &mut 10_000)? {
            return None;
        }
        let adjusted = |total: i64| {
            let in_order = adjustments.iter().rev();
            in_order.fold(total as f64, |x, (operator, by)| operator.apply(x, *by))
        };
        let (measure, (low, high)) = (graph[place.def].ty.measure()?, dice.extremes());
        let (a, b) = (adjusted(low), adjusted(high));
        let (low, high) = (a.min(b), a.max(b));
        let reach = match (measure.loosened().show(low), measure.loosened().show(high)) {
            (least, greatest) if least == greatest => format!("this is always {least}"),
            _ if dice.explodes() => "these dice never add up to that".to_owned(),
            (least, greatest) if (low..=high).contains(&x) => {
                format!("this goes in steps, from {least} to {greatest}")
            }
            (least, greatest) => format!("this gives from {least} to {greatest}"),
        };
        let (path, x) = (self.evaluator.path(place), measure.show_in_full(x));
        let problem = warning!(
            Unrollable,
            "`{path}` is {x}, which a roll of {dice} could not give"
        )
        .at(given);
        let help = "It is used as it stands. Correct it, or delete it to let the dice choose.";
        Some(problem.label(graph.span(roll), reach).help(help))
    }

    /// Finds the roll that an input's default makes, if it only does arithmetic on one roll.
    fn sole_roll(&mut self, input: Place) -> Option<(NodeId, Value, Adjustments)> {
        let graph = self.graph;
        let mut place = Place::new(input.item, graph.written(input.def));
        let (whole, mut adjustments) = (graph[place.def].formula?, Vec::new());
        let mut node = whole;
        loop {
            let mut value =
                |node| (!rolls(graph, node)).then(|| self.evaluator.value_of_piece(place, node));
            node = match &graph[node] {
                &Node::Apply(Function::Whole, x) => x,
                &Node::Read(step) if graph[place.def].previous == Some(step) => {
                    place.def = step;
                    graph[step].formula?
                }
                Node::Arithmetic(first, rest) => {
                    for &(operator, by) in rest.iter().rev() {
                        adjustments.push((operator, value(by)?.as_number()?));
                    }
                    *first
                }
                Node::If(branches, otherwise) => {
                    let mut conditions = branches
                        .iter()
                        .map(|&(condition, then)| (value(condition), then));
                    match conditions.find(|(truth, _)| *truth != Some(Value::YesNo(false))) {
                        Some((Some(Value::YesNo(true)), then)) => then,
                        Some(_) => return None,
                        None => *otherwise,
                    }
                }
                Node::Operation(Operation::Roll { many: false, .. }, what) => {
                    return Some((whole, value(what[0])?, adjustments));
                }
                _ => return None,
            };
        }
    }
}

/// Whether a piece of a default rolls dice, or reads an earlier stage that may.
fn rolls(graph: &Graph, node: NodeId) -> bool {
    graph.nodes_of([node]).any(|node| match graph[node] {
        Node::Operation(Operation::Roll { .. }, _) => true,
        Node::Read(def) => graph[def].rolls,
        _ => false,
    })
}

fn inverse(operator: Operator) -> Option<Operator> {
    match operator {
        Operator::Add => Some(Operator::Subtract),
        Operator::Subtract => Some(Operator::Add),
        Operator::Multiply => Some(Operator::Divide),
        Operator::Divide => Some(Operator::Multiply),
        _ => None,
    }
}
