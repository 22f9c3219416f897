//! Hands the evaluator what the tape can't express, as a column that it fills in once for each
//! combination of the axes behind it.

use super::{Lowered, Lowerer, Term, Unsupported};
use crate::analysis::search::hoisted::{Hoist, Hoisted};
use crate::analysis::search::pieces::stands_alone;
use crate::analysis::search::tape::{ColumnId, Step};
use crate::engine::eval::Place;
use crate::language::graph::{NodeId, Type};
use crate::language::quantity::arithmetic::Operator;

/// The answers to one question, and to all of them, may take this many numbers.
const MOST_ANSWERS: f64 = (1 << 22) as f64;
const MOST_IN_ALL: f64 = (1 << 23) as f64;

impl Lowerer<'_> {
    /// Hoists a number or a yes/no of the vehicle as it is: a place's value, or one piece of its
    /// formula. Anything else is left to whatever reads it.
    pub(super) fn hoist_value(
        &mut self,
        place: Place,
        piece: Option<NodeId>,
        cause: Unsupported,
    ) -> Lowered<Term> {
        let (graph, is_looped) = (self.graph, self.reads_loop[place.def.index()]);
        let is_in_pass = self.world().members.is_some() && is_looped;
        if self.is_in_what_if() || is_in_pass || place.item >= self.first_unwritten {
            return Err(cause);
        }
        let term = match piece.map_or(&graph[place.def].ty, |node| graph.type_of(node)) {
            Type::Number(_) => Term::Number,
            Type::YesNo => Term::YesNo,
            _ => return Err(cause),
        };
        let what = match piece {
            None => Hoist::Value(place),
            // A roll's dice depend on those that its formula has thrown before it.
            Some(node) if !graph[place.def].rolls && stands_alone(graph, node) => {
                Hoist::Piece(place, node)
            }
            Some(_) => return Err(cause),
        };
        let column = self.hoist(what, cause)?;
        self.reads.missing_input |= self.space.may_lack[place.def.index()];
        self.reads.guess |= is_looped;
        Ok(term(column))
    }

    pub(super) fn hoist(&mut self, what: Hoist, cause: Unsupported) -> Lowered<ColumnId> {
        if self.is_thrifty || self.designs == 0.0 {
            return Err(cause);
        }
        let reaches = self.reaches.get_or_insert_with(|| self.space.reaches());
        let behind = reaches
            .iter()
            .enumerate()
            .filter(|(_, reach)| what.depends_on(reach, self.space));
        let dimensions =
            behind.flat_map(|(axis, _)| self.space.dimensions_of(axis, self.coordinates));
        let counts = self.space.counts(self.coordinates);
        let dimensions: Vec<(usize, u64)> = dimensions.map(|it| (it, counts[it])).collect();
        let answers: f64 = dimensions.iter().map(|&(_, count)| count as f64).product();
        let in_all: f64 = self.hoisted.iter().map(|it| it.count() as f64).sum();
        // With nothing to share, the evaluator does better to wait for the designs that pass the rest.
        if 2.0 * answers > self.designs || answers > MOST_ANSWERS || in_all + answers > MOST_IN_ALL
        {
            return Err(cause);
        }
        let mut key = ColumnId::NO;
        for &(dimension, count) in &dimensions {
            let (position, count) = (
                self.tape.add(Step::Position(dimension)),
                self.tape.constant(count as f64),
            );
            let first = self.tape.arithmetic(Operator::Multiply, key, count);
            key = self.tape.arithmetic(Operator::Add, first, position);
        }
        self.hoisted.push(Hoisted {
            what,
            cause,
            dimensions,
        });
        Ok(self.tape.add(Step::Ask(self.hoisted.len() - 1, key)))
    }
}
