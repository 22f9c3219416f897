//! Turns formulas into nodes.

use super::Checker;
use crate::language::diagnostic::{Code, is_flood};
use crate::language::graph::{DefId, DiceId, Measure, Node, NodeId, Operation, Type, Value};
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};
use crate::language::quantity::dice::Dice;
use crate::language::quantity::unit::Unit;
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{Expr, ExprKind, Quantity};

impl Checker<'_> {
    /// Checks a formula, of whatever type it turns out to be.
    pub fn formula(&mut self, formula: &Expr) -> NodeId {
        let span = formula.span;
        if is_flood(&self.problems) || self.drafting && self.failed_drafts > limits::MISTAKES {
            return self.broken(span);
        }
        match &formula.kind {
            ExprKind::Quantity(quantity) => self.quantity(quantity, span),
            ExprKind::Dice(dice) => self.dice(dice.clone(), span),
            ExprKind::YesNo(truth) => {
                self.node(Node::Constant(Value::YesNo(*truth)), Type::YesNo, span)
            }
            ExprKind::Text(text) => {
                let text = self.graph.texts.add(text);
                self.node(Node::Constant(Value::Text(text)), Type::Text, span)
            }
            ExprKind::Template(pieces) => {
                let pieces: Vec<NodeId> = pieces.iter().map(|piece| self.formula(piece)).collect();
                self.operation(Operation::Template, pieces, Type::Text, span)
            }
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Previous => self.previous(None, span),
            ExprKind::Field(of, name) => {
                let of = self.formula(of);
                self.field(of, name, span)
            }
            ExprKind::Index(of, keys) => self.index(of, keys, span),
            ExprKind::Call(function, arguments) => self.call(function, arguments, span),
            ExprKind::Negate(inner) => {
                let inner = self.formula(inner);
                self.keeping_unit(Function::Negate, inner, span)
            }
            ExprKind::Not(inner) => {
                let inner = self.formula_as(inner, &Type::YesNo);
                self.node(Node::Not(inner), Type::YesNo, span)
            }
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, span),
            ExprKind::Compare(comparison, left, right) => {
                self.compare(*comparison, left, right, span)
            }
            ExprKind::IsOneOf(value, among) => self.is_one_of(value, among, span),
            ExprKind::And(all) | ExprKind::Or(all) => {
                let all = all
                    .iter()
                    .map(|condition| self.formula_as(condition, &Type::YesNo))
                    .collect();
                self.node(
                    if matches!(formula.kind, ExprKind::And(_)) {
                        Node::And(all)
                    } else {
                        Node::Or(all)
                    },
                    Type::YesNo,
                    span,
                )
            }
            ExprKind::In(inner, unit) => self.strip_unit(inner, unit, span),
            ExprKind::If(branches, otherwise) => self.conditional(branches, otherwise, None, span),
            ExprKind::List(elements) => self.list_of(elements, None, span),
            ExprKind::Item(settings) => {
                self.record_skipped(settings.iter().map(|setting| &setting.formula));
                let message = "nothing says which part this item is";
                let help =
                    "Give the value a type, as in `spares: list of Load = [{ item = \"Rope\" }]`.";
                self.error(Code::WrongType, span, message, help);
                self.broken(span)
            }
            ExprKind::For(each) => self.for_each(each, None, span),
            ExprKind::WhatIf(body, settings) => self.what_if(body, settings, span),
            ExprKind::Goal(goal) => self.goal(goal, span),
            ExprKind::Roll(roll) => self.roll(roll, span),
        }
    }

    /// Checks a formula that must be of this type. The type reaches into branches and lists, which may need it.
    pub fn formula_as(&mut self, formula: &Expr, ty: &Type) -> NodeId {
        let span = formula.span;
        match (&formula.kind, ty) {
            (ExprKind::If(branches, otherwise), ty) if !ty.is_unknown() => {
                self.conditional(branches, otherwise, Some(ty), span)
            }
            (ExprKind::List(elements), Type::List(element)) => {
                self.list_of(elements, Some(element), span)
            }
            (ExprKind::For(each), Type::List(element)) => self.for_each(each, Some(element), span),
            (ExprKind::Item(inputs), Type::Item(part)) => self.item(*part, inputs, span),
            (ExprKind::Arithmetic(first, rest), Type::List(_))
                if rest.iter().all(|(operator, _)| *operator == Operator::Add) =>
            {
                let lists: Vec<NodeId> = std::iter::once(&**first)
                    .chain(rest.iter().map(|(_, list)| list))
                    .map(|list| self.formula_as(list, ty))
                    .collect();
                self.operation(Operation::List, lists, ty.clone(), span)
            }
            // The declared type is mistaken, so the formula's items could only be reported as having none.
            (_, Type::Unknown)
                if formula.any(&|kind| matches!(kind, ExprKind::Item(_)))
                    && self.type_was_declared() =>
            {
                self.record_skipped([formula]);
                self.broken(span)
            }
            _ => {
                let node = self.formula(formula);
                self.coerce(node, ty)
            }
        }
    }

    fn type_was_declared(&self) -> bool {
        !matches!(
            self.pending
                .get(self.scope.def.index())
                .map(|pending| &pending.typing),
            Some(super::definition::Typing::Inferred(_))
        )
    }

    /// Checks as [`Checker::formula_as`] does, but gives the type's unit to a bare number or a roll that stands alone.
    pub fn lone_formula_as(&mut self, formula: &Expr, ty: &Type) -> NodeId {
        match (&formula.kind, ty) {
            (ExprKind::Quantity(quantity), Type::Number(measure)) if quantity.is_bare() => {
                match self.graph.read_lone(quantity, measure, formula.span) {
                    Ok(x) => {
                        let node = self.number(x, ty.loosened(), formula.span);
                        self.coerce(node, ty)
                    }
                    Err(problem) => self.report(formula.span, problem),
                }
            }
            (ExprKind::Roll(_), Type::Number(measure)) if !measure.percent => {
                self.formula_as(formula, &Type::NUMBER)
            }
            (ExprKind::List(elements), Type::List(element))
                if element.measure().is_some()
                    && elements
                        .iter()
                        .all(|e| matches!(e.kind, ExprKind::Quantity(_))) =>
            {
                let elements: Vec<NodeId> = elements
                    .iter()
                    .map(|number| self.lone_formula_as(number, element))
                    .collect();
                self.operation(Operation::List, elements, ty.clone(), formula.span)
            }
            _ => self.formula_as(formula, ty),
        }
    }

    /// Checks a formula that gives `def` its value.
    pub fn value_for(&mut self, def: DefId, formula: &Expr, lone: bool) -> NodeId {
        let ty = self.type_of_definition(def);
        if !self.takes_name(def) {
            return if lone {
                self.lone_formula_as(formula, &ty)
            } else {
                self.formula_as(formula, &ty)
            };
        }
        let node = self.formula(formula);
        let found = self.ty(node);
        if !found.element().is_name() || found.is_list() != ty.is_list() {
            return self.coerce(node, &ty);
        }
        self.record_choices(node, &ty);
        self.check_name_exists(node, &ty);
        node
    }

    fn quantity(&mut self, quantity: &Quantity, span: Span) -> NodeId {
        match quantity
            .unit
            .as_ref()
            .map_or(Some(Unit::PLAIN), |unit| self.unit(unit))
        {
            Some(unit) => self.number(
                quantity.number(),
                Type::Number(Measure {
                    unit,
                    whole: false,
                    percent: quantity.percent,
                }),
                span,
            ),
            None => self.broken(span),
        }
    }

    pub fn dice(&mut self, dice: Dice, span: Span) -> NodeId {
        let dice = self.dice_value(dice);
        self.node(Node::Constant(dice), Type::Dice, span)
    }

    pub fn dice_value(&mut self, dice: Dice) -> Value {
        self.graph.dice.push(dice);
        Value::Dice(DiceId(self.graph.dice.len() as u32 - 1))
    }

    fn conditional(
        &mut self,
        branches: &[(Expr, Expr)],
        otherwise: &Expr,
        ty: Option<&Type>,
        span: Span,
    ) -> NodeId {
        let conditions: Vec<NodeId> = branches
            .iter()
            .map(|(condition, _)| self.formula_as(condition, &Type::YesNo))
            .collect();
        let results = branches.iter().map(|(_, then)| then).chain([otherwise]);
        let mut results: Vec<NodeId> = results
            .map(|result| {
                if let Some(ty) = ty {
                    self.formula_as(result, ty)
                } else {
                    self.formula(result)
                }
            })
            .collect();
        let ty = ty.cloned().unwrap_or_else(|| self.unify(&mut results));
        let otherwise = results[branches.len()];
        self.node(
            Node::If(conditions.into_iter().zip(results).collect(), otherwise),
            ty,
            span,
        )
    }

    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr, span: Span) -> NodeId {
        let mut sides =
            [self.formula(left), self.formula(right)].map(|side| self.rolled_for_odds(side));
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let as_names = if is_equality {
            self.comparable(&mut sides)
        } else {
            self.unify(&mut sides).is_name()
        };
        let ty = self.ty(sides[0]);
        if ty.is_list() != self.ty(sides[1]).is_list() && !ty.is_unknown() {
            self.mismatch(
                sides[1],
                &self.graph.describe(&ty),
                "To look for something in a list, write `x is one of list`.",
            );
        }
        if matches!(ty, Type::Number(_)) {
            return self.node(
                Node::Compare(comparison, sides[0], sides[1]),
                Type::YesNo,
                span,
            );
        }
        if !is_equality {
            let help = if as_names {
                "Names have no order. Give the table a column of ranks, and compare those."
            } else if matches!(ty, Type::Dice) {
                "Dice become a number when an input's default rolls them, as in `input wear: whole = roll 2d6`."
            } else {
                "Only numbers are larger or smaller than one another."
            };
            self.mismatch(sides[0], "a number", help);
        }
        let equal = self.operation(Operation::Equal { as_names }, sides, Type::YesNo, span);
        if comparison == Comparison::Unequal {
            self.node(Node::Not(equal), Type::YesNo, span)
        } else {
            equal
        }
    }

    /// Readies two sides to be tested for equality, and says whether they are to be matched as names.
    pub fn comparable(&mut self, sides: &mut [NodeId; 2]) -> bool {
        let [left, right] = sides.map(|side| self.ty(side));
        self.record_choices(sides[0], &right);
        self.record_choices(sides[1], &left);
        match (left.element(), right.element()) {
            (Type::Text, Type::Text) => false,
            (Type::Row(a), Type::Row(b)) if a == b => false,
            (a, b) if a.is_name() && b.is_name() => {
                self.check_name_exists(sides[0], b);
                self.check_name_exists(sides[1], a);
                true
            }
            _ => {
                self.unify(sides);
                false
            }
        }
    }

    fn is_one_of(&mut self, value: &Expr, among: &Expr, span: Span) -> NodeId {
        let (value, among) = (self.formula(value), self.formula(among));
        if matches!(self.ty(among), Type::Dice) {
            let value = self.coerce(value, &Type::NUMBER);
            return self.operation(
                Operation::IsOneOf { as_names: false },
                [value, among],
                Type::YesNo,
                span,
            );
        }
        let among = self.as_list(among);
        if self.ty(value).is_list() {
            self.mismatch(
                value,
                "a single value",
                "To test a whole list, write `any(x is one of … for x in list)`.",
            );
        }
        let mut sides = [
            self.operation(
                Operation::List,
                [value],
                self.ty(value).list(),
                self.graph.span(value),
            ),
            among,
        ];
        let as_names = self.comparable(&mut sides);
        self.operation(Operation::IsOneOf { as_names }, sides, Type::YesNo, span)
    }
}
