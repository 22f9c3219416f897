//! Makes a value fit the type that is wanted, or says why it can't.

use super::Checker;
use super::advice::{advice, has_everyday_factor, missing_factor};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    Measure, Node, NodeId, Operation, RowId, TableId, TextId, Type, Value,
};
use crate::language::quantity::arithmetic::{Function, Operator, whole};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::quoted;
use std::sync::Arc;

impl Checker<'_> {
    pub fn coerce(&mut self, node: NodeId, wanted: &Type) -> NodeId {
        self.record_choices(node, wanted);
        let (found, span) = (self.ty(node), self.graph.span(node));
        match (&found, wanted) {
            (Type::Number(from), Type::Number(to)) => self.convert(node, from, to),
            _ if fits(&found, wanted) => node,
            (Type::Row(_), Type::Text) => {
                self.operation(Operation::NameOf, [node], Type::Text, span)
            }
            (from, Type::Row(table)) if from.is_name() => self.row_named(node, *table),
            (from, Type::Choice(choices)) if from.is_name() => match self.constant(node) {
                Some(Value::Text(text)) => match choices.0.get(&self.graph.texts.key(text)) {
                    Some(&choice) => self.literal(Value::Text(choice), wanted.clone(), span),
                    None => self.unknown_choice(text, wanted, span),
                },
                _ => {
                    let choose = Operation::Choose(choices.clone());
                    self.operation(choose, [node], wanted.clone(), span)
                }
            },
            (Type::Number(from), Type::Dice) if from.unit.is_plain() => match self.constant(node) {
                Some(Value::Number(x)) if let Ok(dice) = Dice::constant(x) => self.dice(dice, span),
                _ => {
                    let as_dice = Operation::DiceArithmetic(Arc::default());
                    self.operation(as_dice, [node], Type::Dice, span)
                }
            },
            (Type::Section(..), Type::List(_)) => {
                let rows = self.as_list(node);
                self.coerce(rows, wanted)
            }
            (Type::List(_), Type::List(element)) => {
                self.map(node, span, |checker, each| checker.coerce(each, element))
            }
            _ => {
                self.mismatch(node, &self.graph.describe(wanted), advice(&found, wanted));
                self.broken(span)
            }
        }
    }

    /// Reports that a node is not what is wanted, unless it is already a mistake.
    pub fn mismatch(&mut self, node: NodeId, wanted: &str, help: &str) -> Type {
        let found = self.ty(node);
        if !found.is_unknown() {
            let found = self.graph.describe(&found);
            let message = format!("this is {found}, but {wanted} is wanted here");
            self.error(Code::WrongType, self.graph.span(node), message, help);
        }
        Type::Unknown
    }

    /// Says whether a node is a bare `0`, which is the only number that fits every unit.
    pub fn is_zero(&self, node: NodeId) -> bool {
        self.constant_number(node) == Some(0.0)
            && matches!(self.graph.type_of(node), Type::Number(measure) if measure.unit.is_plain())
    }

    fn convert(&mut self, node: NodeId, from: &Measure, to: &Measure) -> NodeId {
        let (span, ty) = (self.graph.span(node), Type::Number(to.clone()));
        let factor = from.unit.factor_to(&to.unit);
        let Some(factor) = factor.or(self.is_zero(node).then_some(1.0)) else {
            return self.report(span, self.wrong_unit(node, from, to));
        };
        let constant = self.constant_number(node).map(|x| x * factor);
        if let Some(x) = constant.filter(|x| x.is_finite()) {
            let Some(x) = (if to.whole { whole(x) } else { Some(x) }) else {
                let message = format!("{} is not a whole number", to.show_in_full(x));
                let help = "Write a whole number, or take `whole` out of the type.";
                return self.fail(Code::NotWhole, span, message, help);
            };
            let is_same = from.unit.address() == to.unit.address();
            if is_same && (from.whole, from.percent) == (to.whole, to.percent) {
                return node;
            }
            return self.literal(Value::Number(x), ty, span);
        }
        let mut scaled = node;
        if factor != 1.0 {
            let factor = self.literal(Value::Number(factor), Type::NUMBER, span);
            let product = Node::Arithmetic(node, [(Operator::Multiply, factor)].into());
            scaled = self.node(product, ty.loosened(), span);
        }
        if to.whole && !(from.whole && factor == 1.0) {
            return self.node(Node::Apply(Function::Whole, scaled), ty, span);
        }
        scaled
    }

    fn wrong_unit(&self, node: NodeId, from: &Measure, to: &Measure) -> Diagnostic {
        let help = match self.constant_number(node) {
            _ if let Some(advice) = self.fraction_advice(self.graph.span(node)) => advice,
            Some(x) if from.unit.is_plain() && !from.percent => {
                format!("Give it its unit: `{}`.", to.spell(x))
            }
            _ if from.unit.is_plain() => {
                let one = to.spell(1.0);
                format!("If the number is right, give it its unit: multiply it by `{one}`.")
            }
            _ if to.unit.is_plain() => {
                format!(
                    "To use the bare number, write `(… in {})`.",
                    from.unit.name()
                )
            }
            Some(x) if !has_everyday_factor(&from.unit, &to.unit) => {
                format!(
                    "Write it in the unit that is wanted, as in `{}`.",
                    to.spell(x)
                )
            }
            _ => missing_factor("It", &from.unit, &to.unit),
        };
        let describe = |measure: &Measure| self.graph.describe(&Type::Number(measure.loosened()));
        let (found, wanted) = (describe(from), describe(to));
        let problem = error!(WrongUnit, "this is {found}, but {wanted} is wanted here");
        problem.at(self.graph.span(node)).help(help)
    }

    fn row_named(&mut self, node: NodeId, table: TableId) -> NodeId {
        let (span, ty) = (self.graph.span(node), Type::Row(table));
        if let Some(Value::Text(text)) = self.constant(node) {
            match self.rows_named(table, text)[..] {
                [] => return self.unknown_choice(text, &ty, span),
                [row] => return self.literal(Value::Row(row), ty, span),
                _ => {}
            }
        }
        let section = self.whole_table(table, span);
        self.operation(Operation::RowNamed, [node, section], ty, span)
    }

    fn rows_named(&self, table: TableId, name: TextId) -> Vec<RowId> {
        let graph = &self.graph;
        graph.rows_named(graph[table].root, graph.texts.key(name))
    }

    pub fn whole_table(&mut self, table: TableId, span: Span) -> NodeId {
        let root = Value::Section(self.graph[table].root);
        self.literal(root, Type::Section(table, 0), span)
    }

    /// Reports text, or a written-out list of it, that names no row or choice of this type.
    pub fn check_name_exists(&mut self, node: NodeId, ty: &Type) {
        match self.graph[node].clone() {
            Node::Operation(Operation::List, elements) => elements
                .iter()
                .for_each(|&element| self.check_name_exists(element, ty)),
            Node::Constant(Value::Text(text)) => {
                let exists = match ty.element() {
                    &Type::Row(table) => {
                        !self.rows_named(table, text).is_empty() || self.was_removed(table, text)
                    }
                    Type::Choice(choices) => choices.0.contains_key(&self.graph.texts.key(text)),
                    _ => true,
                };
                if !exists {
                    self.unknown_choice(text, ty.element(), self.graph.span(node));
                }
            }
            _ => {}
        }
    }

    /// Says whether a house rule removes a row. Comparing with such a row is false, and no mistake.
    fn was_removed(&self, table: TableId, name: TextId) -> bool {
        let key = self.graph.texts.key(name);
        self.graph[table].removed.contains(&key)
    }

    pub fn unknown_choice(&mut self, text: TextId, ty: &Type, span: Span) -> NodeId {
        if matches!(ty, Type::Row(table) if !self.graph[*table].complete) {
            return self.broken(span);
        }
        let name = self.graph.texts.get(text);
        let mut problem = self.graph.unknown_choice(name, ty, span);
        if matches!(ty, Type::Row(table) if self.was_removed(*table, text)) {
            let name = quoted(name);
            problem = problem.help(format!(
                "A house rule removes {name}. It must also change this."
            ));
        }
        self.report(span, problem)
    }

    /// Brings several values to one type, which is that of the first value with the highest rank.
    pub fn unify(&mut self, nodes: &mut [NodeId]) -> Type {
        let rank = |node: NodeId| match self.graph.type_of(node).element() {
            Type::Unknown => 5,
            Type::Nothing => 0,
            Type::Number(_) if self.is_zero(node) => 1,
            Type::Text if self.constant(node).is_some() => 1,
            Type::Text | Type::Dice => 4,
            Type::Choice(_) => 3,
            _ => 2,
        };
        let best = nodes.iter().copied().rev().max_by_key(|&node| rank(node));
        let mut ty = best.map_or(Type::Nothing, |best| self.ty(best).loosened());
        let is_foreign = |&node: &NodeId| {
            let other = self.graph.type_of(node);
            matches!(other, Type::Choice(_) | Type::Row(_)) && !fits(other, &ty)
        };
        // Names from different tables or lists of choices have only their text in common.
        if ty.is_name() && nodes.iter().any(is_foreign) {
            ty = Type::Text;
        }
        if let Type::Number(measure) = &mut ty {
            measure.percent &= nodes.iter().all(|&node| {
                self.is_zero(node) || self.ty(node).measure().is_some_and(|m| m.percent)
            });
        }
        for node in nodes {
            *node = self.coerce(*node, &ty);
        }
        ty
    }
}

/// Says whether a value of one type can be used as the other, just as it is.
fn fits(found: &Type, wanted: &Type) -> bool {
    match (found, wanted) {
        (Type::Unknown | Type::Nothing, _) | (_, Type::Unknown) => true,
        (Type::YesNo, Type::YesNo)
        | (Type::Text | Type::Choice(_), Type::Text)
        | (Type::Dice, Type::Dice) => true,
        (Type::Number(a), Type::Number(b)) => a.unit.equals(&b.unit) && (a.whole || !b.whole),
        (Type::Choice(a), Type::Choice(b)) => Arc::ptr_eq(a, b),
        (Type::Row(a), Type::Row(b)) => a == b,
        (Type::Section(a, at), Type::Section(b, other)) => (a, at) == (b, other),
        (Type::Item(a), Type::Item(b)) => a == b,
        (Type::Design(a), Type::Design(b)) => {
            a.as_ref().map(|other| &other.path) == b.as_ref().map(|other| &other.path)
        }
        (Type::List(a), Type::List(b)) => fits(a, b),
        _ => false,
    }
}
