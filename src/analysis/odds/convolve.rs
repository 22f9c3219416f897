//! Takes a formula apart where its terms share no dice, and combines their chances.
//!
//! Ten inputs of `1d20` fall in 10^13 ways, but adding them one at a time is ten short sums.

use super::exact::{Distribution, Exact, Subformula};
use super::tally::{OddsValue, Tally};
use crate::engine::eval::{Cause, ExactOddsLimit, Failure, Place};
use crate::language::graph::{
    Domain, Node, NodeId, Operation, PartId, Reduction, Role, Type, Value,
};
use crate::language::quantity::arithmetic::{Fault, Operator};
use crate::language::source::limits;
use std::rc::Rc;

/// What adding one pair of results to a tally costs, in the evaluator's steps.
const PAIR: u64 = 4;

/// This holds `None` if the subformula can't be taken apart.
type Attempt = Result<Option<Distribution>, ExactOddsLimit>;

impl Exact<'_> {
    pub fn convolved(&mut self, subformula: Subformula, depth: usize) -> Attempt {
        if depth > limits::NESTING {
            return Ok(None);
        }
        let (graph, (def, node)) = (self.evaluator.graph, self.source(subformula));
        match &graph[node] {
            Node::Arithmetic(first, rest) => self.chain((def, *first), rest.iter().copied(), depth),
            &Node::Compare(comparison, left, right) => {
                let left = self.distribution((def, left), depth)?;
                let right = self.distribution((def, right), depth)?;
                self.joined(&left, &right, (def, node), |a, b| {
                    Ok(OddsValue::YesNo(comparison.holds(a, b)))
                })
            }
            &Node::Apply(function, x) => {
                let x = self.distribution((def, x), depth)?;
                self.joined(&x, &independent([(0.0, 1.0)]), (def, node), |x, _| {
                    finite(function.apply(x)).ok_or_else(|| function.fault(x))
                })
            }
            Node::Operation(Operation::Reduce(reduction), list) => {
                let operator = match reduction {
                    Reduction::Sum => Operator::Add,
                    Reduction::Product => Operator::Multiply,
                    Reduction::Min => Operator::Min,
                    Reduction::Max => Operator::Max,
                    _ => return Ok(None),
                };
                self.reduced(operator, (def, list[0]), depth)
            }
            _ => Ok(None),
        }
    }

    fn distribution(
        &mut self,
        subformula: Subformula,
        depth: usize,
    ) -> Result<Rc<Distribution>, ExactOddsLimit> {
        let subformula = self.source(subformula);
        if let Some(known) = self.known.get(&subformula.1) {
            return Ok(known.clone());
        }
        let distribution = Rc::new(match self.convolved(subformula, depth + 1)? {
            Some(distribution) => distribution,
            None => self.walk(subformula)?,
        });
        self.known.insert(subformula.1, distribution.clone());
        Ok(distribution)
    }

    /// Follows a name to its formula, unless a `when`, a domain or a given value could change it.
    fn source(&self, subformula: Subformula) -> Subformula {
        let graph = self.evaluator.graph;
        let step = |&(_, node): &Subformula| {
            let Node::Read(def) = graph[node] else {
                return None;
            };
            let definition = &graph[def];
            let is_plain = definition.owner == PartId::VEHICLE
                && definition.when.is_none()
                && matches!(definition.domain, Domain::Any);
            let is_given = definition.role == Role::Input
                && self.design.inputs.iter().any(|input| input.def == def);
            Some((def, definition.formula.filter(|_| is_plain && !is_given)?))
        };
        std::iter::successors(Some(subformula), step)
            .take(limits::NESTING)
            .last()
            .unwrap_or(subformula)
    }

    fn chain(
        &mut self,
        first: Subformula,
        rest: impl Iterator<Item = (Operator, NodeId)>,
        depth: usize,
    ) -> Attempt {
        let mut total = Distribution::clone(&*self.distribution(first, depth)?);
        for (operator, node) in rest {
            let term = (first.0, node);
            let distribution = self.distribution(term, depth)?;
            let Some(next) = self.joined(&total, &distribution, term, calculate(operator))? else {
                return Ok(None);
            };
            total = next;
        }
        Ok(Some(total))
    }

    /// Works through a list that is written out, or that is one throw made a fixed number of times.
    fn reduced(&mut self, operator: Operator, list: Subformula, depth: usize) -> Attempt {
        let (graph, (def, node)) = (self.evaluator.graph, self.source(list));
        let is_number = |&term: &NodeId| matches!(graph.type_of(term), Type::Number(_));
        match &graph[node] {
            Node::Operation(Operation::List, terms)
                if !terms.is_empty() && terms.iter().all(is_number) =>
            {
                let rest = terms[1..].iter().map(|&term| (operator, term));
                self.chain((def, terms[0]), rest, depth)
            }
            Node::Operation(Operation::Roll { many: true, .. }, operands)
                if let Node::Constant(Value::Dice(dice)) =
                    graph[self.source((def, operands[0])).1] =>
            {
                let times = self.distribution((def, operands[1]), depth)?;
                let count = times.tally.numbers().next().filter(|(count, _)| {
                    times.rolls.is_empty() && (1.0..=limits::DICE.into()).contains(count)
                });
                let (Some((count, _)), Some(chances)) = (count, graph.dice[dice.index()].chances())
                else {
                    return Ok(None);
                };
                let once = independent(chances.into_iter().map(|(x, chance)| (x as f64, chance)));
                let mut total = once.clone();
                for _ in 1..count as u32 {
                    let Some(next) = self.joined(&total, &once, list, calculate(operator))? else {
                        return Ok(None);
                    };
                    total = next;
                }
                total.rolls.insert(node);
                Ok(Some(total))
            }
            _ => Ok(None),
        }
    }

    /// Joins every pair of results, if the two are independent. A fault is the subformula's.
    fn joined(
        &mut self,
        left: &Distribution,
        right: &Distribution,
        (def, node): Subformula,
        join: impl Fn(f64, f64) -> Result<OddsValue, Fault>,
    ) -> Attempt {
        if !left.rolls.is_disjoint(&right.rolls) {
            return Ok(None);
        }
        let pairs = left.tally.answers.len() as u64 * right.tally.answers.len() as u64;
        self.spend(PAIR * pairs + (left.rolls.len() + right.rolls.len()) as u64)?;
        let mut tally = Tally::default();
        tally.add_failures(&left.tally, 1.0);
        tally.add_failures(&right.tally, left.tally.answers.values().sum());
        for (a, a_chance) in left.tally.numbers() {
            for (b, b_chance) in right.tally.numbers() {
                match join(a, b) {
                    Ok(answer) => tally.add(answer, a_chance * b_chance),
                    Err(fault) => {
                        let failure = Failure {
                            place: Place::of_vehicle(def),
                            node: Some(node),
                            cause: Cause::Arithmetic(fault),
                            is_needed: true,
                        };
                        tally.add_failure(&failure, &self.evaluator, a_chance * b_chance);
                    }
                }
            }
            if tally.is_full() {
                return Err(ExactOddsLimit::TooMany);
            }
        }
        let rolls = &left.rolls | &right.rolls;
        Ok(Some(Distribution { tally, rolls }))
    }
}

/// Makes a distribution of these numbers and chances, which shares no roll with any other.
fn independent(chances: impl IntoIterator<Item = (f64, f64)>) -> Distribution {
    let mut distribution = Distribution::default();
    for (x, chance) in chances {
        distribution.tally.add(OddsValue::from_number(x), chance);
    }
    distribution
}

fn finite(x: f64) -> Option<OddsValue> {
    x.is_finite().then(|| OddsValue::from_number(x))
}

fn calculate(operator: Operator) -> impl Fn(f64, f64) -> Result<OddsValue, Fault> {
    move |a, b| finite(operator.apply(a, b)).ok_or_else(|| operator.fault(a, b))
}
