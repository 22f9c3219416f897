//! Takes a formula apart where its terms share no dice, and combines their chances.
//!
//! Ten inputs of `1d20` fall in 10^13 ways, but adding them one at a time is ten short sums.

use super::exact::{Exact, Piece, Spread};
use super::tally::{Answer, Tally};
use crate::engine::eval::{Cause, ExactOddsLimit, Failure, Place};
use crate::language::graph::{Domain, Node, Operation, PartId, Reduction, Role, Type, Value};
use crate::language::quantity::arithmetic::{Fault, Operator};
use crate::language::source::limits;
use std::rc::Rc;

/// What adding one pair of results to a tally costs, in the evaluator's steps.
const PAIR: u64 = 4;

/// `None` if the piece can't be taken apart.
type Attempt = Result<Option<Spread>, ExactOddsLimit>;

impl Exact<'_> {
    pub fn convolved(&mut self, piece: Piece, depth: usize) -> Attempt {
        if depth > limits::NESTING {
            return Ok(None);
        }
        let (graph, (def, node)) = (self.evaluator.graph, self.source(piece));
        match &graph[node] {
            Node::Arithmetic(first, rest) => {
                self.chain((def, *first), rest.iter().map(|&(operator, term)| (operator, (def, term))), depth)
            }
            &Node::Compare(comparison, left, right) => {
                let (left, right) = (self.spread((def, left), depth)?, self.spread((def, right), depth)?);
                self.joined(&left, &right, (def, node), |a, b| Ok(Answer::YesNo(comparison.holds(a, b))))
            }
            &Node::Apply(function, x) => {
                let x = self.spread((def, x), depth)?;
                self.joined(&x, &certain(0.0), (def, node), |x, _| {
                    finite(function.apply(x)).ok_or_else(|| function.fault(x))
                })
            }
            Node::Operation(Operation::Reduce(reduction), list) => match reduction {
                Reduction::Sum => self.reduced(Operator::Add, (def, list[0]), depth),
                Reduction::Product => self.reduced(Operator::Multiply, (def, list[0]), depth),
                Reduction::Min => self.reduced(Operator::Min, (def, list[0]), depth),
                Reduction::Max => self.reduced(Operator::Max, (def, list[0]), depth),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn spread(&mut self, piece: Piece, depth: usize) -> Result<Rc<Spread>, ExactOddsLimit> {
        let piece = self.source(piece);
        if let Some(known) = self.known.get(&piece.1) {
            return Ok(known.clone());
        }
        let spread = Rc::new(match self.convolved(piece, depth + 1)? {
            Some(spread) => spread,
            None => self.walk(piece)?,
        });
        self.known.insert(piece.1, spread.clone());
        Ok(spread)
    }

    /// The formula that a name stands for, where nothing comes between the two.
    fn source(&self, piece: Piece) -> Piece {
        let graph = self.evaluator.graph;
        let step = |&(_, node): &Piece| {
            let Node::Read(def) = graph[node] else { return None };
            let definition = &graph[def];
            let is_plain = definition.owner == PartId::VEHICLE
                && definition.when.is_none()
                && matches!(definition.domain, Domain::Any);
            let is_given = definition.role == Role::Input && self.design.inputs.iter().any(|input| input.def == def);
            Some((def, definition.formula.filter(|_| is_plain && !is_given)?))
        };
        std::iter::successors(Some(piece), step).take(limits::NESTING).last().unwrap_or(piece)
    }

    fn chain(&mut self, first: Piece, rest: impl Iterator<Item = (Operator, Piece)>, depth: usize) -> Attempt {
        let mut total = Spread::clone(&*self.spread(first, depth)?);
        for (operator, term) in rest {
            let spread = self.spread(term, depth)?;
            let Some(next) = self.joined(&total, &spread, term, calculate(operator))? else { return Ok(None) };
            total = next;
        }
        Ok(Some(total))
    }

    /// Works through a list that is written out, or that is one throw made a fixed number of times.
    fn reduced(&mut self, operator: Operator, list: Piece, depth: usize) -> Attempt {
        let (graph, (def, node)) = (self.evaluator.graph, self.source(list));
        match &graph[node] {
            Node::Operation(Operation::List, terms)
                if !terms.is_empty() && terms.iter().all(|&term| matches!(graph.type_of(term), Type::Number(_))) =>
            {
                self.chain((def, terms[0]), terms[1..].iter().map(|&term| (operator, (def, term))), depth)
            }
            Node::Operation(Operation::Roll { many: true, .. }, operands)
                if let Node::Constant(Value::Dice(dice)) = graph[self.source((def, operands[0])).1] =>
            {
                let times = self.spread((def, operands[1]), depth)?;
                let count = times
                    .tally
                    .numbers()
                    .next()
                    .filter(|(count, _)| times.rolls.is_empty() && (1.0..=limits::DICE.into()).contains(count));
                let (Some((count, _)), Some(chances)) = (count, graph.dice[dice.index()].chances()) else {
                    return Ok(None);
                };
                let mut once = Spread::default();
                chances
                    .into_iter()
                    .for_each(|(total, chance)| once.tally.add(Answer::from_number(total as f64), chance));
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

    /// Every pair of results, if the two are independent. Arithmetic that fails is blamed on the piece.
    fn joined(
        &mut self,
        left: &Spread,
        right: &Spread,
        (def, node): Piece,
        join: impl Fn(f64, f64) -> Result<Answer, Fault>,
    ) -> Attempt {
        if !left.rolls.is_disjoint(&right.rolls) {
            return Ok(None);
        }
        self.spend(
            PAIR * left.tally.answers.len() as u64 * right.tally.answers.len() as u64
                + (left.rolls.len() + right.rolls.len()) as u64,
        )?;
        let mut tally = Tally::default();
        tally.add_failures(&left.tally, 1.0);
        tally.add_failures(&right.tally, left.tally.answers.values().sum());
        for (a, a_chance) in left.tally.numbers() {
            for (b, b_chance) in right.tally.numbers() {
                match join(a, b) {
                    Ok(answer) => tally.add(answer, a_chance * b_chance),
                    Err(fault) => {
                        let (place, cause) = (Place::of_vehicle(def), Cause::Arithmetic(fault));
                        let failure = Failure { place, node: Some(node), cause, is_needed: true };
                        tally.add_failure(&failure, &self.evaluator, a_chance * b_chance);
                    }
                }
            }
            if tally.is_full() {
                return Err(ExactOddsLimit::TooMany);
            }
        }
        Ok(Some(Spread { tally, rolls: &left.rolls | &right.rolls }))
    }
}

fn certain(x: f64) -> Spread {
    let mut spread = Spread::default();
    spread.tally.add(Answer::from_number(x), 1.0);
    spread
}

fn finite(x: f64) -> Option<Answer> {
    x.is_finite().then(|| Answer::from_number(x))
}

fn calculate(operator: Operator) -> impl Fn(f64, f64) -> Result<Answer, Fault> {
    move |a, b| finite(operator.apply(a, b)).ok_or_else(|| operator.fault(a, b))
}
