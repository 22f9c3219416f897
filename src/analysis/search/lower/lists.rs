//! Unrolls lists. An element that only some designs have carries a column that says which.

use super::formula::LoweringFrame;
use super::term::{Element, FAILED};
use super::{Lowered, Lowerer, Term};
use crate::analysis::search::tape::ColumnId;
use crate::language::graph::{NodeId, Operation, Reduction, Value};
use crate::language::quantity::arithmetic::{Comparison, Operator};

impl Lowerer<'_> {
    /// Lists everything that a list might hold. Any other term is its own only element.
    pub(super) fn elements(&mut self, term: &Term) -> Lowered<Vec<Element>> {
        let always = |term| Element {
            present: ColumnId::YES,
            term,
        };
        let elements = match term {
            Term::List(_, elements) => elements.to_vec(),
            Term::Fixed(Value::Failed(_)) => Vec::new(),
            Term::Fixed(list @ Value::List { .. }) => {
                let values = self.evaluator.store.elements(list).iter();
                values.map(|&value| always(Term::Fixed(value))).collect()
            }
            Term::OneOf(place, values)
                if values.iter().any(|it| matches!(it, Value::List { .. })) =>
            {
                let cases: Vec<Term> = values.iter().copied().map(Term::Fixed).collect();
                self.elements_of_cases(*place, &cases)?
            }
            single => vec![always(single.clone())],
        };
        self.spend(elements.len())?;
        Ok(elements)
    }

    fn elements_of_cases(&mut self, place: ColumnId, cases: &[Term]) -> Lowered<Vec<Element>> {
        let mut all = Vec::new();
        for (at, case) in cases.iter().enumerate() {
            let is_wanted = self.is_at(place, at, cases.len());
            all.extend(self.only_where(is_wanted, case)?);
        }
        Ok(all)
    }

    fn only_where(&mut self, condition: ColumnId, term: &Term) -> Lowered<Vec<Element>> {
        let mut elements = self.elements(term)?;
        for element in &mut elements {
            element.present = self.tape.and(condition, element.present);
        }
        Ok(elements)
    }

    pub(super) fn switch_lists(&mut self, place: ColumnId, cases: &[Term]) -> Lowered<Term> {
        let sound = self.switch_soundness(place, cases);
        let elements = self.elements_of_cases(place, cases)?;
        Ok(self.list(sound, elements))
    }

    pub(super) fn list(&mut self, sound: ColumnId, elements: Vec<Element>) -> Term {
        let fixed = |it: &Element| it.term.as_fixed().filter(|_| it.present == ColumnId::YES);
        let values: Option<Vec<Value>> = elements.iter().map(fixed).collect();
        match (self.tape.fixed(sound), values) {
            _ if sound == ColumnId::FAILED => FAILED,
            (Some(_), Some(values)) => Term::Fixed(self.evaluator.store.add_list(&values)),
            _ => Term::List(sound, elements.into()),
        }
    }

    /// Joins these values and lists into one list.
    pub(super) fn gather(&mut self, terms: &[Term]) -> Lowered<Term> {
        let mut elements = Vec::new();
        for term in terms {
            elements.extend(self.elements(term)?);
        }
        let sound = self.all_sound(terms);
        Ok(self.list(sound, elements))
    }

    /// Keeps those items of a list that are newer than their holder.
    pub(super) fn inner(&mut self, holder: &Term, items: &Term) -> Lowered<Term> {
        let holder = holder.as_fixed().and_then(Value::as_item);
        let (sound, mut elements) = (self.soundness(items), self.elements(items)?);
        for element in &mut elements {
            let is_newer = self
                .tabulate_column(std::slice::from_ref(&element.term), |_, item| {
                    Value::YesNo(item[0].as_item() > holder)
                })?;
            element.present = self.tape.and(element.present, is_newer);
        }
        Ok(self.list(sound, elements))
    }

    pub(super) fn walk(
        &mut self,
        local: usize,
        list: NodeId,
        filter: Option<NodeId>,
        each: NodeId,
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        let list = self.formula(list, frame)?;
        let (mut sound, mut results) = (self.soundness(&list), Vec::new());
        for Element { present, term } in self.elements(&list)? {
            frame.locals[local] = term;
            let passes = filter.map_or(Ok(ColumnId::YES), |filter| {
                self.formula_column(filter, frame)
            })?;
            let is_kept = self.tape.and(present, passes);
            if is_kept != ColumnId::NO {
                let result = self.formula(each, frame)?;
                let own = self.soundness(&result);
                let own = self.tape.and(is_kept, own);
                sound = self.tape.after(own, sound);
                results.extend(self.only_where(is_kept, &result)?);
            }
        }
        Ok(self.list(sound, results))
    }

    pub(super) fn reduce(&mut self, reduction: Reduction, list: &Term) -> Lowered<Term> {
        let (sound, elements) = (self.soundness(list), self.elements(list)?);
        let (operator, if_empty) = match reduction {
            Reduction::First => {
                let earlier =
                    |rest, element: Element| self.switch(element.present, vec![rest, element.term]);
                let first = elements.into_iter().try_rfold(FAILED, earlier)?;
                return self.after(sound, first);
            }
            Reduction::Sum | Reduction::Count => (Operator::Add, ColumnId::NO),
            Reduction::Product => (Operator::Multiply, ColumnId::YES),
            Reduction::Any => (Operator::Max, ColumnId::NO),
            Reduction::All => (Operator::Min, ColumnId::YES),
            Reduction::Min => (Operator::Min, ColumnId::FAILED),
            Reduction::Max => (Operator::Max, ColumnId::FAILED),
        };
        let mut total = if_empty;
        let mut has_begun = match if_empty {
            ColumnId::FAILED => ColumnId::NO,
            _ => ColumnId::YES,
        };
        for Element { present, term } in elements {
            let x = match reduction {
                Reduction::Count => ColumnId::YES,
                _ => self.column(&term)?,
            };
            let next = self.tape.arithmetic(operator, total, x);
            let next = self.tape.choose(has_begun, next, x);
            total = self.tape.choose(present, next, total);
            has_begun = self.tape.choose(has_begun, ColumnId::YES, present);
        }
        let total = self.tape.after(sound, total);
        Ok(match reduction {
            Reduction::Any | Reduction::All => self.yes_no(total),
            _ => self.number(total),
        })
    }

    /// Lowers `list[2]` or `list["Body"]`, by letting the evaluator pick from a list of positions.
    pub(super) fn pick(
        &mut self,
        node: NodeId,
        operation: &Operation,
        terms: &[Term],
    ) -> Lowered<Term> {
        let at = usize::from(matches!(operation, Operation::Pick));
        let (sound, elements) = (self.soundness(&terms[at]), self.elements(&terms[at])?);
        if elements.iter().any(|it| it.present != ColumnId::YES) {
            return Err(self.unsupported("a pick from a list whose length varies"));
        }
        let places: Vec<Value> = (0..elements.len())
            .map(|place| Value::Number(place as f64))
            .collect();
        let mut terms = terms.to_vec();
        terms[at] = Term::Fixed(self.evaluator.store.add_list(&places));
        let place = self.operate(node, &terms)?;
        let picked = self.each_case(&place, |_, place| match place {
            Value::Number(place) => Ok(elements[place as usize].term.clone()),
            _ => Ok(FAILED),
        })?;
        self.after(sound, picked)
    }

    /// `wanted` is a list of one value.
    pub(super) fn is_one_of(
        &mut self,
        wanted: &Term,
        list: &Term,
        as_names: bool,
    ) -> Lowered<Term> {
        let sound = self.all_sound(&[wanted.clone(), list.clone()]);
        let mut found = ColumnId::NO;
        let wanted = self.reduce(Reduction::First, wanted)?;
        for Element { present, term } in self.elements(list)? {
            let pair = [wanted.clone(), term];
            let is_same = if pair.iter().any(|term| matches!(term, Term::Number(_))) {
                let (a, b) = (self.column(&pair[0])?, self.column(&pair[1])?);
                self.tape.compare(Comparison::Equal, a, b)
            } else {
                self.tabulate_column(&pair, |evaluator, pair| {
                    Value::YesNo(evaluator.equal(pair[0], pair[1], as_names))
                })?
            };
            let is_here = self.tape.and(present, is_same);
            found = self.tape.choose(found, ColumnId::YES, is_here);
        }
        let found = self.tape.after(sound, found);
        Ok(self.yes_no(found))
    }
}
