//! Lowers values `starting at` a guess, and `least` and `greatest`.

use super::formula::LoweringFrame;
use super::{Lowered, LoweredWorld, Lowerer, Term};
use crate::analysis::search::tape::{LoopId, LoopKind, Step};
use crate::engine::eval::Place;
use crate::language::graph::{Node, NodeId, Type};
use indexmap::IndexMap;
use itertools::Itertools;

/// At most this many passes are written out, for the sake of values that settle whatever the design.
const MOST_UNROLLED: usize = 12;
/// Loops that are nested deeper than this could hardly finish.
const MOST_NESTED: u32 = 6;

/// The looped values, keyed by their formulas' places. Each joins when a pass first reads it.
pub type Members = IndexMap<Place, Member>;

#[derive(Clone)]
pub struct Member {
    start: Term,
    guess: Term,
}

impl Member {
    fn new(start: Term) -> Member {
        Member {
            guess: start.clone(),
            start,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn settle(&mut self, start: Place, pass: Place) -> Lowered<Term> {
        self.reads.guess = true;
        let world = self.world();
        let member = world
            .members
            .as_ref()
            .and_then(|members| members.get(&pass));
        if let Some(term) = member.map(|it| &it.guess).or(world.settled.get(&pass)) {
            return Ok(term.clone());
        }
        let first = self.read(start)?;
        if self.world().members.is_some() && self.place(start)?.reads.guess {
            return Err(self.unsupported("a first guess that is on a loop itself"));
        }
        if let Some(members) = &mut self.world_mut().members {
            members.insert(pass, Member::new(first.clone()));
            return Ok(first);
        }
        let mut members = Members::from([(pass, Member::new(first))]);
        // A late member restarts the loop, as it does on the evaluator.
        while !self.solve(&mut members)? {
            members
                .values_mut()
                .for_each(|it| it.guess = it.start.clone());
        }
        let wanted = members[0].guess.clone();
        let settled = members.into_iter().map(|(place, it)| (place, it.guess));
        self.world_mut().settled.extend(settled);
        Ok(wanted)
    }

    /// Leaves what each member comes to as its guess. Returns false if one has joined late.
    fn solve(&mut self, members: &mut Members) -> Lowered<bool> {
        for round in 0..=MOST_UNROLLED {
            let count = members.len();
            let results = self.pass(members)?;
            if round > 0 && members.len() > count {
                return Ok(false);
            }
            let moving = self.moving(members, &results).collect_vec();
            if moving.is_empty() {
                break;
            }
            if round == MOST_UNROLLED || moving.iter().all(|&at| results[at].as_fixed().is_none()) {
                return self.iterate(members, moving);
            }
            for (member, result) in members.values_mut().zip(results) {
                member.guess = result;
            }
        }
        Ok(true)
    }

    /// Makes a loop on the tape, with a variable for each member that moves.
    fn iterate(&mut self, members: &mut Members, mut moving: Vec<usize>) -> Lowered<bool> {
        // The value that was asked for must fail if the loop does, so it is always a variable.
        if !moving.contains(&0) {
            moving.push(0);
        }
        loop {
            let mut open = members.clone();
            let (id, results) = self.in_loop(|lowerer, id| {
                for (&at, variable) in moving.iter().zip(0..) {
                    open[at].guess = lowerer.looped(members, at, Step::Variable(id, variable))?;
                }
                lowerer.pass(&mut open)
            })?;
            if open.len() > members.len() {
                *members = open;
                return Ok(false);
            }
            let count = moving.len();
            moving.extend(self.moving(members, &results));
            moving = moving.into_iter().unique().collect();
            if moving.len() > count {
                continue;
            }
            let starts = moving
                .iter()
                .map(|&at| self.column(&members[at].guess))
                .try_collect()?;
            let results = moving
                .iter()
                .map(|&at| self.column(&results[at]))
                .try_collect()?;
            let outcomes = self.tape.close_loop(id, LoopKind::Settle, starts, results);
            for (at, outcome) in moving.into_iter().zip(outcomes) {
                members[at].guess = match open[at].guess {
                    Term::YesNo(_) => Term::YesNo(outcome),
                    _ => Term::Number(outcome),
                };
            }
            return Ok(true);
        }
    }

    fn looped(&mut self, members: &Members, at: usize, variable: Step) -> Lowered<Term> {
        match members
            .get_index(at)
            .map(|(place, _)| &self.graph[place.def].ty)
        {
            Some(Type::Number(_)) => Ok(Term::Number(self.tape.add(variable))),
            Some(Type::YesNo) => Ok(Term::YesNo(self.tape.add(variable))),
            _ => Err(self.unsupported("a loop of names, text or lists")),
        }
    }

    /// Gives what one pass makes of each member.
    fn pass(&mut self, members: &mut Members) -> Lowered<Vec<Term>> {
        self.worlds.push(LoweredWorld {
            supposed: self.world().supposed.clone(),
            members: Some(std::mem::take(members)),
            ..LoweredWorld::default()
        });
        let mut done = 0;
        let results = std::iter::from_fn(|| {
            let (&place, _) = self.world().members.as_ref()?.get_index(done)?;
            done += 1;
            Some(self.read(place))
        });
        let results = results.collect();
        *members = self
            .worlds
            .pop()
            .and_then(|world| world.members)
            .unwrap_or_default();
        results
    }

    /// Lists the members whose results may not be their guesses.
    fn moving(&mut self, members: &Members, results: &[Term]) -> impl Iterator<Item = usize> {
        members
            .values()
            .zip(results)
            .positions(|(member, result)| match (&member.guess, result) {
                (&Term::Fixed(a), &Term::Fixed(b)) if a.as_number().is_none() => {
                    !(a.is_failure() && b.is_failure() || self.evaluator.equal(a, b, false))
                }
                (guess, result) => guess != result,
            })
    }

    pub(super) fn seek(&mut self, node: NodeId, frame: &mut LoweringFrame) -> Lowered<Term> {
        let Node::Goal {
            greatest,
            local,
            from,
            to,
            condition,
        } = self.graph[node]
        else {
            return Ok(super::FAILED);
        };
        let ends = vec![
            self.formula_column(from, frame)?,
            self.formula_column(to, frame)?,
        ];
        let (id, verdict) = self.in_loop(|lowerer, id| {
            frame.locals[local as usize] = Term::Number(lowerer.tape.add(Step::Variable(id, 0)));
            lowerer.formula_column(condition, frame)
        })?;
        let is_whole = self.evaluator.is_whole(node);
        let kind = LoopKind::Seek { greatest, is_whole };
        Ok(Term::Number(
            self.tape.close_loop(id, kind, ends, vec![verdict])[0],
        ))
    }

    fn in_loop<T>(
        &mut self,
        lower: impl FnOnce(&mut Self, LoopId) -> Lowered<T>,
    ) -> Lowered<(LoopId, T)> {
        if self.open_loops >= MOST_NESTED || self.is_thrifty {
            return Err(self.unsupported("loops nested too deep"));
        }
        let id = self.tape.open_loop(self.open_loops);
        self.open_loops += 1;
        let body = lower(self, id);
        self.open_loops -= 1;
        Ok((id, body?))
    }
}
