//! What a formula comes to when some inputs are left open.

use super::interpolation::Share;
use super::{Lowered, Lowerer};
use crate::analysis::search::tape::ColumnId;
use crate::engine::eval::{Evaluator, first_failure};
use crate::language::graph::Value;
use crate::language::quantity::arithmetic::{Comparison, Operator};
use itertools::{Itertools, iproduct};
use std::rc::Rc;
use std::slice::from_ref;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A value that is the same for every design.
    Fixed(Value),
    /// One of a few values, by its place among them.
    OneOf(ColumnId, Rc<[Value]>),
    Number(ColumnId),
    YesNo(ColumnId),
    /// Text that holds numbers. The column only says whether it fails.
    Words(ColumnId),
    /// A column that says whether it fails, and everything that it might hold.
    List(ColumnId, Rc<[Element]>),
    /// A column that says whether it fails, and the rows that a look-up may fall on or between.
    Between(ColumnId, Rc<[Share]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub present: ColumnId,
    pub term: Term,
}

/// The tape does not say why a design fails. The evaluator is asked, for the one that is reported.
pub const FAILED: Term = Term::Fixed(Value::Failed(u32::MAX));

impl Term {
    pub fn as_fixed(&self) -> Option<Value> {
        match self {
            Term::Fixed(value) => Some(*value),
            _ => None,
        }
    }
    pub fn is_enumerable(&self) -> bool {
        matches!(self, Term::Fixed(_) | Term::OneOf(..) | Term::YesNo(_))
    }
}

fn as_number(value: Value) -> Option<f64> {
    match value {
        Value::Number(x) => Some(x),
        Value::YesNo(truth) => Some(truth.into()),
        Value::Failed(_) => Some(f64::NAN),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn number(&self, column: ColumnId) -> Term {
        self.settled(column, Value::Number)
            .unwrap_or(Term::Number(column))
    }

    pub(super) fn yes_no(&self, column: ColumnId) -> Term {
        self.settled(column, |x| Value::YesNo(x == 1.0))
            .unwrap_or(Term::YesNo(column))
    }

    fn settled(&self, column: ColumnId, value: fn(f64) -> Value) -> Option<Term> {
        match self.tape.fixed(column)? {
            x if x.is_finite() => Some(Term::Fixed(value(x))),
            _ => Some(FAILED),
        }
    }

    /// Turns a number or a yes/no into a column.
    pub fn column(&mut self, term: &Term) -> Lowered<ColumnId> {
        if let Term::Number(column) | Term::YesNo(column) = *term {
            return Ok(column);
        }
        let (place, values) = self.cases(term)?;
        self.spend(values.len() / 16)?;
        let numbers: Option<Vec<f64>> = values.iter().copied().map(as_number).collect();
        let numbers = numbers.ok_or(self.unsupported("a value that is not a number"))?;
        Ok(self.tape.entry(&numbers, place))
    }

    /// A column that fails just where the term does.
    pub fn soundness(&mut self, term: &Term) -> ColumnId {
        match term {
            Term::Fixed(Value::Failed(_)) => ColumnId::FAILED,
            Term::Fixed(_) => ColumnId::NO,
            Term::OneOf(place, values) => {
                let sound = |value: &Value| if value.is_failure() { f64::NAN } else { 0.0 };
                let entries: Vec<f64> = values.iter().map(sound).collect();
                self.tape.entry(&entries, *place)
            }
            Term::Number(column)
            | Term::YesNo(column)
            | Term::Words(column)
            | Term::List(column, _)
            | Term::Between(column, _) => *column,
        }
    }

    /// Makes the term fail wherever `first` does.
    pub(super) fn after(&mut self, first: ColumnId, term: Term) -> Lowered<Term> {
        let place = self.tape.after(first, ColumnId::NO);
        self.switch(place, vec![term])
    }

    /// Every value that a term might be, and the column that says which.
    pub(super) fn cases(&self, term: &Term) -> Lowered<(ColumnId, Rc<[Value]>)> {
        match term {
            Term::Fixed(value) => Ok((ColumnId::NO, [*value].into())),
            Term::OneOf(place, values) => Ok((*place, values.clone())),
            Term::YesNo(truth) => Ok((*truth, [Value::YesNo(false), Value::YesNo(true)].into())),
            Term::Number(_) => {
                Err(self.unsupported("dice, a range or a position made of a varying number"))
            }
            Term::Between(..) => Err(self.unsupported("a point between rows as a whole")),
            Term::Words(_) => Err(self.unsupported("text made of a varying number")),
            Term::List(..) => {
                Err(self
                    .unsupported("a `sort`, `group`, `distinct` or `position` of a varying list"))
            }
        }
    }

    /// Applies `lower` to each value that a term might be. A failure is passed on.
    pub(super) fn each_case(
        &mut self,
        term: &Term,
        mut lower: impl FnMut(&mut Self, Value) -> Lowered<Term>,
    ) -> Lowered<Term> {
        self.each_combination(from_ref(term), |lowerer, values| lower(lowerer, values[0]))
    }

    /// Asks the evaluator about each combination of the values that these terms might be.
    pub(super) fn tabulate(
        &mut self,
        terms: &[Term],
        mut ask: impl FnMut(&mut Evaluator, &[Value]) -> Value,
    ) -> Lowered<Term> {
        self.each_combination(terms, |lowerer, values| {
            Ok(Term::Fixed(ask(&mut lowerer.evaluator, values)))
        })
    }

    /// Does what [`Lowerer::tabulate`] does, for a number or a yes/no.
    pub(super) fn tabulate_column(
        &mut self,
        terms: &[Term],
        ask: impl FnMut(&mut Evaluator, &[Value]) -> Value,
    ) -> Lowered<ColumnId> {
        let term = self.tabulate(terms, ask)?;
        self.column(&term)
    }

    /// Does what [`Lowerer::each_case`] does, for several terms at once.
    pub(super) fn each_combination(
        &mut self,
        terms: &[Term],
        mut lower: impl FnMut(&mut Self, &[Value]) -> Lowered<Term>,
    ) -> Lowered<Term> {
        let (mut place, mut combinations) = (ColumnId::NO, vec![Vec::new()]);
        for term in terms {
            let (own, values) = self.cases(term)?;
            self.spend(combinations.len() * values.len() * terms.len())?;
            let count = self.tape.constant(values.len() as f64);
            let first = self.tape.arithmetic(Operator::Multiply, place, count);
            place = self.tape.arithmetic(Operator::Add, first, own);
            let pairs = iproduct!(&combinations, values.iter());
            combinations = pairs
                .map(|(start, &last)| [start, &[last][..]].concat())
                .collect();
        }
        let case = |values: &Vec<Value>| match first_failure(values) {
            Some(failure) => Ok(Term::Fixed(failure)),
            None => lower(self, values),
        };
        let cases = combinations.iter().map(case).try_collect()?;
        self.switch(place, cases)
    }

    /// The case at `place`, which is counted from 0.
    pub(super) fn switch(&mut self, place: ColumnId, mut cases: Vec<Term>) -> Lowered<Term> {
        if let Some(at) = self.tape.fixed(place) {
            return Ok(if at.is_finite() && (at as usize) < cases.len() {
                cases.swap_remove(at as usize)
            } else {
                FAILED
            });
        }
        if let Some(values) = cases.iter().map(Term::as_fixed).collect() {
            return Ok(self.one_of(place, values));
        }
        let any = |test: fn(&Term) -> bool| cases.iter().any(test);
        if any(|case| matches!(case, Term::List(..))) {
            return self.switch_lists(place, &cases);
        }
        if any(|case| matches!(case, Term::Between(..))) {
            return self.switch_shares(place, &cases);
        }
        if any(|case| matches!(case, Term::Words(_))) {
            return Ok(Term::Words(self.switch_soundness(place, &cases)));
        }
        let is_number = any(|case| matches!(case, Term::Number(_)));
        if is_number || any(|case| matches!(case, Term::YesNo(_))) {
            let columns: Vec<_> = cases.iter().map(|case| self.column(case)).try_collect()?;
            let column = self.switch_columns(place, &columns);
            return Ok(if is_number {
                self.number(column)
            } else {
                self.yes_no(column)
            });
        }
        let (mut all, mut places) = (Vec::new(), Vec::new());
        for case in &cases {
            let (own, values) = self.cases(case)?;
            self.spend(values.len())?;
            let first = self.tape.constant(all.len() as f64);
            places.push(self.tape.arithmetic(Operator::Add, first, own));
            all.extend_from_slice(&values);
        }
        let place = self.switch_columns(place, &places);
        Ok(self.one_of(place, all.into()))
    }

    /// Each value is kept once, so that what is made of them stays small.
    fn one_of(&mut self, place: ColumnId, values: Rc<[Value]>) -> Term {
        const MOST_COMPARED: usize = 64;
        let (mut distinct, mut places) = (Vec::new(), Vec::new());
        for &value in values.iter() {
            let same = |known: &Value| *known == value || known.is_failure() && value.is_failure();
            let known = distinct.iter().take(MOST_COMPARED).position(same);
            let at = known.unwrap_or(distinct.len());
            if at == distinct.len() {
                distinct.push(value);
            }
            places.push(at as f64);
        }
        // Fewer cases cost one more step, which is worth it only if they are far fewer.
        if distinct.len() > 1 && 2 * distinct.len() > values.len().max(8) - 4 {
            return Term::OneOf(place, values);
        }
        match self.tape.entry(&places, place) {
            ColumnId::NO => Term::Fixed(distinct[0]),
            ColumnId::FAILED => FAILED,
            place => Term::OneOf(place, distinct.into()),
        }
    }

    /// A column that fails just where the case at `place` does.
    pub(super) fn switch_soundness(&mut self, place: ColumnId, cases: &[Term]) -> ColumnId {
        let columns = cases.iter().map(|case| self.soundness(case)).collect_vec();
        self.switch_columns(place, &columns)
    }

    /// A table gives the fixed cases, and each other column is chosen over it where it is wanted.
    fn switch_columns(&mut self, place: ColumnId, columns: &[ColumnId]) -> ColumnId {
        if let [no, yes] = *columns {
            return self.tape.choose(place, yes, no);
        }
        let fixed = columns.iter().map(|&it| self.tape.fixed(it).unwrap_or(0.0));
        let mut result = self.tape.entry(&fixed.collect_vec(), place);
        for (at, &column) in columns.iter().enumerate() {
            if self.tape.fixed(column).is_none() {
                let is_wanted = self.is_at(place, at, columns.len());
                result = self.tape.choose(is_wanted, column, result);
            }
        }
        result
    }

    /// Whether `place`, which is one of `count`, is this one.
    pub(super) fn is_at(&mut self, place: ColumnId, at: usize, count: usize) -> ColumnId {
        match (at, count) {
            (_, 1) => self.tape.after(place, ColumnId::YES),
            (1, 2) => place,
            _ => {
                let at = self.tape.constant(at as f64);
                self.tape.compare(Comparison::Equal, place, at)
            }
        }
    }
}
