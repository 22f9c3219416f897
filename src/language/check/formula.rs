//! Turns formulas into nodes.

use super::Checker;
use super::definition::Typing;
use crate::language::diagnostic::{Code, is_flood};
use crate::language::graph::{DefId, DiceId, Measure, Node, NodeId, Operation, Type, Value};
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};
use crate::language::quantity::dice::Dice;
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
            ExprKind::Dice(written) => match &written.quantity {
                Some(quantity) if self.graph.knows_unit_of(quantity) => {
                    self.quantity(quantity, span)
                }
                _ => self.dice(written.dice.clone(), span),
            },
            ExprKind::YesNo(truth) => self.literal(Value::YesNo(*truth), Type::YesNo, span),
            ExprKind::Text(text) => {
                let text = self.graph.texts.add(text);
                self.literal(Value::Text(text), Type::Text, span)
            }
            ExprKind::Template(pieces) => {
                let pieces = self.formulas(pieces);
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
                let all = self.formulas_as(all, &Type::YesNo).into();
                let node = match formula.kind {
                    ExprKind::And(_) => Node::And(all),
                    _ => Node::Or(all),
                };
                self.node(node, Type::YesNo, span)
            }
            ExprKind::In(inner, unit) => self.strip_unit(inner, unit, span),
            ExprKind::If(branches, otherwise) => self.conditional(branches, otherwise, None, span),
            ExprKind::List(elements) => self.list_of(elements, None, span),
            ExprKind::When(..) => self.list_of(std::slice::from_ref(formula), None, span),
            ExprKind::Range(first, last) => self.range(first, last, span),
            ExprKind::By(list, _) => {
                self.record_skipped([&**list]);
                let message = "only the built-in `sort` and `group` take `by`";
                let help = "If this ruleset has a function of that name, it is used in their \
                            place. Rename it to use them.";
                self.fail(Code::Arguments, span, message, help)
            }
            ExprKind::Item(settings) => {
                self.record_skipped(settings.iter().map(|setting| &setting.formula));
                let message = "nothing says which part this item is";
                let help =
                    "Give the value a type, as in `spares: list of Load = [{ item = \"Rope\" }]`.";
                self.fail(Code::WrongType, span, message, help)
            }
            ExprKind::For(each) => self.for_each(each, None, span),
            ExprKind::WhatIf(body, settings) => self.what_if(body, settings, span),
            ExprKind::Goal(goal) => self.goal(goal, span),
            ExprKind::Roll(roll) => self.roll(roll, span),
        }
    }

    pub fn formulas<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Vec<NodeId> {
        all.into_iter().map(|each| self.formula(each)).collect()
    }

    fn formulas_as<'e>(
        &mut self,
        all: impl IntoIterator<Item = &'e Expr>,
        ty: &Type,
    ) -> Vec<NodeId> {
        let check = |each| self.formula_as(each, ty);
        all.into_iter().map(check).collect()
    }

    /// Checks a formula that must be of this type, which reaches into its branches and lists.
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
                let lists = std::iter::once(&**first).chain(rest.iter().map(|(_, list)| list));
                let lists = self.formulas_as(lists, ty);
                self.operation(Operation::List, lists, ty.clone(), span)
            }
            // The declared type is mistaken, so the items would only be reported as having none.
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
        let pending = self.pending.get(self.scope.def.index());
        pending.is_none_or(|pending| !matches!(pending.typing, Typing::Inferred(_)))
    }

    /// Checks as [`Checker::formula_as`] does, but a lone number or roll takes the type's unit.
    pub fn lone_formula_as(&mut self, formula: &Expr, ty: &Type) -> NodeId {
        let is_quantity = |element: &Expr| {
            matches!(
                element.element_and_condition().0.kind,
                ExprKind::Quantity(_)
            )
        };
        match (&formula.kind, ty) {
            (ExprKind::Quantity(quantity), Type::Number(measure)) if quantity.is_bare() => {
                match self.graph.read_lone(quantity, measure, formula.span) {
                    Ok(x) => {
                        let node = self.literal(Value::Number(x), ty.loosened(), formula.span);
                        self.coerce(node, ty)
                    }
                    Err(problem) => self.report(formula.span, problem),
                }
            }
            (ExprKind::Roll(_), Type::Number(measure)) if !measure.percent => {
                self.formula_as(formula, &Type::NUMBER)
            }
            (ExprKind::List(elements), Type::List(element))
                if element.measure().is_some() && elements.iter().all(is_quantity) =>
            {
                let numbers = elements.iter().map(|it| it.element_and_condition().0);
                let nodes = numbers
                    .map(|it| self.lone_formula_as(it, element))
                    .collect();
                self.written_list(elements, nodes, ty.clone(), formula.span)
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
        let Some(unit) = self.unit_of(quantity) else {
            return self.broken(span);
        };
        let ty = Type::Number(Measure::new(unit, quantity.percent));
        self.literal(Value::Number(quantity.number()), ty, span)
    }

    pub fn dice(&mut self, dice: Dice, span: Span) -> NodeId {
        let dice = self.dice_value(dice);
        self.literal(dice, Type::Dice, span)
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
        let conditions = branches.iter().map(|(condition, _)| condition);
        let conditions = self.formulas_as(conditions, &Type::YesNo);
        let results = branches.iter().map(|(_, then)| then).chain([otherwise]);
        let mut results = match ty {
            Some(ty) => self.formulas_as(results, ty),
            None => self.formulas(results),
        };
        let ty = ty.cloned().unwrap_or_else(|| self.unify(&mut results));
        let otherwise = results[branches.len()];
        let branches = conditions.into_iter().zip(results).collect();
        self.node(Node::If(branches, otherwise), ty, span)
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
            let help = "To look for something in a list, write `x is one of list`.";
            self.mismatch(sides[1], &self.graph.describe(&ty), help);
        }
        if matches!(ty, Type::Number(_)) {
            let node = Node::Compare(comparison, sides[0], sides[1]);
            return self.node(node, Type::YesNo, span);
        }
        if !is_equality {
            let help = if as_names {
                "Names have no order. Compare their places, as in `position(a, Table) < position(b, Table)`."
            } else if matches!(ty, Type::Dice) {
                "Dice become a number when an input's default rolls them, \
                 as in `input wear: whole = roll 2d6`."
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

    /// Readies two sides for a test of equality, and says whether they are matched as names.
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

    /// Readies a value and a list for the one to be looked for in the other.
    pub fn searchable(&mut self, value: NodeId, list: NodeId, help: &str) -> ([NodeId; 2], bool) {
        let list = self.as_list(list);
        let (ty, at) = (self.ty(value), self.graph.span(value));
        if ty.is_list() {
            self.mismatch(value, "a single value", help);
        }
        let alone = self.operation(Operation::List, [value], ty.list(), at);
        let mut sides = [alone, list];
        let as_names = self.comparable(&mut sides);
        (sides, as_names)
    }

    fn is_one_of(&mut self, value: &Expr, among: &Expr, span: Span) -> NodeId {
        let (value, among) = (self.formula(value), self.formula(among));
        if matches!(self.ty(among), Type::Dice) {
            let value = self.coerce(value, &Type::NUMBER);
            let operation = Operation::IsOneOf { as_names: false };
            return self.operation(operation, [value, among], Type::YesNo, span);
        }
        let help = "To test a whole list, write `any(x is one of … for x in list)`.";
        let (sides, as_names) = self.searchable(value, among, help);
        self.operation(Operation::IsOneOf { as_names }, sides, Type::YesNo, span)
    }
}
