//! Lowers look-ups that may fall between rows, and the cells that are read there.

use super::term::FAILED;
use super::{Lowered, Lowerer, Term};
use crate::analysis::search::tape::{ColumnId, Step};
use crate::language::graph::{NodeId, SectionId, Type, Value};
use crate::language::quantity::arithmetic::{Function, Operator};
use std::slice::from_ref;

/// A row, or a section on the way to one, that a point between rows may draw on.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub present: ColumnId,
    pub entry: Term,
    weight: ColumnId,
}

impl Share {
    fn whole(entry: Term) -> Share {
        Share {
            present: ColumnId::YES,
            entry,
            weight: ColumnId::YES,
        }
    }
}

impl Lowerer<'_> {
    /// The terms are a section and then its keys.
    pub(super) fn interpolate(&mut self, terms: &[Term]) -> Lowered<Term> {
        let mut shares = vec![Share::whole(terms[0].clone())];
        for key in &terms[1..] {
            self.spend(shares.len())?;
            for share in std::mem::take(&mut shares) {
                if let Term::Number(x) = *key {
                    shares.extend(self.divide(share, x)?);
                } else if self.cases(key)?.1.iter().any(|it| it.as_number().is_some()) {
                    let x = self.column(key)?;
                    shares.extend(self.divide(share, x)?);
                } else {
                    let entry = self.lookup(&[share.entry, key.clone()])?;
                    shares.push(Share { entry, ..share });
                }
            }
        }
        let mut sound = ColumnId::NO;
        for share in &shares {
            let own = self.soundness(&share.entry);
            let own = self.tape.and(share.present, own);
            sound = self.tape.after(own, sound);
        }
        Ok(Term::Between(sound, shares.into()))
    }

    /// Divides a share between the entries on either side of `x`, unless one of them holds it.
    fn divide(&mut self, share: Share, x: ColumnId) -> Lowered<[Share; 2]> {
        let graph = self.graph;
        // Each of these is worked out for every section that the share might be.
        let mut by_section = |lower: &dyn Fn(&mut Self, SectionId) -> Lowered<Term>| {
            self.each_case(&share.entry, |lowerer, entry| match entry {
                Value::Section(section) => lower(lowerer, section),
                _ => Ok(FAILED),
            })
        };
        let is_between = by_section(&|lowerer, section| {
            let band = lowerer.tape.add(Step::Band(section, x));
            Ok(Term::YesNo(lowerer.tape.add(Step::Fails(band))))
        })?;
        let held = by_section(&|lowerer, section| lowerer.entry(section, &Term::Number(x)))?;
        let mut neighbour = |back: usize, read: fn(f64, Value) -> Value| {
            by_section(&|lowerer, section| {
                let bands = &graph[section].bands;
                let case = |above: usize| {
                    let point = |at: usize| bands.get(at)?.0.point();
                    point(above.wrapping_sub(1)).zip(point(above))?;
                    Some(Term::Fixed(read(
                        point(above - back)?,
                        bands[above - back].1,
                    )))
                };
                lowerer.spend(bands.len())?;
                let cases = (0..=bands.len()).map(|above| case(above).unwrap_or(FAILED));
                let above = lowerer.tape.add(Step::Above(section, x));
                lowerer.switch(above, cases.collect())
            })
        };
        let (below, above) = (
            neighbour(1, |_, entry| entry)?,
            neighbour(0, |_, entry| entry)?,
        );
        let (low, high) = (
            neighbour(1, |at, _| Value::Number(at))?,
            neighbour(0, |at, _| Value::Number(at))?,
        );
        let (is_between, low, high) = (
            self.column(&is_between)?,
            self.column(&low)?,
            self.column(&high)?,
        );
        let width = self.tape.arithmetic(Operator::Subtract, high, low);
        let [below_weight, above_weight] = [(high, x), (x, low)].map(|(a, b)| {
            let way = self.tape.arithmetic(Operator::Subtract, a, b);
            let scaled = self.tape.arithmetic(Operator::Multiply, share.weight, way);
            self.tape.arithmetic(Operator::Divide, scaled, width)
        });
        let first = Share {
            present: share.present,
            entry: self.switch(is_between, vec![held, below])?,
            weight: self.tape.choose(is_between, below_weight, share.weight),
        };
        let second = Share {
            present: self.tape.and(share.present, is_between),
            entry: above,
            weight: above_weight,
        };
        Ok([first, second])
    }

    /// Lists the rows that a row, or a point between rows, may draw on.
    pub(super) fn shares(&mut self, row: &Term) -> Lowered<Vec<Share>> {
        if let Term::Between(_, shares) = row {
            return Ok(shares.to_vec());
        }
        let (_, values) = self.cases(row)?;
        if !values.iter().any(|it| matches!(it, Value::Between { .. })) {
            return Ok(vec![Share::whole(row.clone())]);
        }
        let most = values
            .iter()
            .map(|&it| self.evaluator.shares(it).len())
            .max();
        let share = |at: usize| {
            let mut part = |read: fn(Value, f64) -> Value, missing: Term| {
                self.each_case(row, |lowerer, row| {
                    let share = lowerer.evaluator.shares(row).get(at).copied();
                    Ok(share.map_or(missing.clone(), |(row, weight)| {
                        Term::Fixed(read(Value::Row(row), weight))
                    }))
                })
            };
            let present = part(|_, _| Value::YesNo(true), Term::Fixed(Value::YesNo(false)))?;
            let entry = part(|row, _| row, FAILED)?;
            let weight = part(|_, weight| Value::Number(weight), FAILED)?;
            Ok(Share {
                present: self.column(&present)?,
                entry,
                weight: self.column(&weight)?,
            })
        };
        (0..most.unwrap_or(0)).map(share).collect()
    }

    pub(super) fn switch_shares(&mut self, place: ColumnId, cases: &[Term]) -> Lowered<Term> {
        let mut all = Vec::new();
        for (at, case) in cases.iter().enumerate() {
            let is_wanted = self.is_at(place, at, cases.len());
            for share in self.shares(case)? {
                let present = self.tape.and(is_wanted, share.present);
                all.push(Share { present, ..share });
            }
        }
        self.spend(all.len())?;
        Ok(Term::Between(
            self.switch_soundness(place, cases),
            all.into(),
        ))
    }

    /// Reads a cell of a row, or of a point between rows.
    pub(super) fn cell(&mut self, row: &Term, column: usize, node: NodeId) -> Lowered<Term> {
        let shares = self.shares(row)?;
        if shares == from_ref(&Share::whole(row.clone())) {
            return self.row_cell(row, column, node);
        }
        let blend = if matches!(self.graph.type_of(node), Type::Number(_)) {
            self.weighed(&shares, column, node)?
        } else {
            self.agreed(&shares, column, node)?
        };
        let sound = self.soundness(row);
        self.after(sound, blend)
    }

    fn weighed(&mut self, shares: &[Share], column: usize, node: NodeId) -> Lowered<Term> {
        let mut total = ColumnId::NO;
        for share in shares {
            let cell = self.row_cell(&share.entry, column, node)?;
            let x = self.column(&cell)?;
            let part = self.tape.arithmetic(Operator::Multiply, x, share.weight);
            let more = self.tape.arithmetic(Operator::Add, total, part);
            total = self.tape.choose(share.present, more, total);
        }
        if self.evaluator.is_whole(node) {
            let whole = self.tape.add(Step::Apply(Function::Whole, total));
            total = self.tape.after(whole, total);
        }
        Ok(self.number(total))
    }

    /// What is not a number can be read between rows only if they agree on it.
    fn agreed(&mut self, shares: &[Share], column: usize, node: NodeId) -> Lowered<Term> {
        let (mut agreed, mut has_begun) = (FAILED, ColumnId::NO);
        for share in shares {
            let cell = self.row_cell(&share.entry, column, node)?;
            let both = self.each_combination(&[agreed.clone(), cell.clone()], |_, pair| {
                Ok(if pair[0] == pair[1] {
                    Term::Fixed(pair[0])
                } else {
                    FAILED
                })
            })?;
            let next = self.switch(has_begun, vec![cell, both])?;
            agreed = self.switch(share.present, vec![agreed, next])?;
            has_begun = self.tape.choose(has_begun, ColumnId::YES, share.present);
        }
        Ok(agreed)
    }
}
