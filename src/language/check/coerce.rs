//! Makes a value fit the type that is wanted, or says why it can't.

use super::Checker;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Measure, Node, NodeId, Operation, TableId, TextId, Type, Value};
use crate::language::quantity::arithmetic::{Function, Operator, whole};
use crate::language::quantity::dice::Dice;
use crate::language::quantity::digits;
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
                    Some(&choice) => {
                        self.node(Node::Constant(Value::Text(choice)), wanted.clone(), span)
                    }
                    None => self.unknown_choice(text, wanted, span),
                },
                _ => self.operation(
                    Operation::Choose(choices.clone()),
                    [node],
                    wanted.clone(),
                    span,
                ),
            },
            (Type::Number(from), Type::Dice) if from.unit.is_plain() => match self.constant(node) {
                Some(Value::Number(x)) if let Ok(dice) = Dice::constant(x) => self.dice(dice, span),
                _ => self.operation(
                    Operation::DiceArithmetic([].into()),
                    [node],
                    Type::Dice,
                    span,
                ),
            },
            (Type::Section(..), Type::List(_)) => {
                let rows = self.as_list(node);
                self.coerce(rows, wanted)
            }
            (Type::List(_), Type::List(element)) => {
                self.map(node, span, |checker, each| checker.coerce(each, element))
            }
            _ => {
                self.mismatch(node, &self.graph.describe(wanted), &advice(&found, wanted));
                self.broken(span)
            }
        }
    }

    /// Reports that a node is not what is wanted, unless it is already a mistake.
    pub fn mismatch(&mut self, node: NodeId, wanted: &str, help: &str) -> Type {
        let found = self.ty(node);
        if !found.is_unknown() {
            let message = format!(
                "this is {}, but {wanted} is wanted here",
                self.graph.describe(&found)
            );
            self.error(Code::WrongType, self.graph.span(node), message, help);
        }
        Type::Unknown
    }

    /// Says whether a node is a bare `0`, which is the only number that fits every unit.
    pub fn is_zero(&self, node: NodeId) -> bool {
        self.constant(node) == Some(Value::Number(0.0))
            && self
                .graph
                .type_of(node)
                .measure()
                .is_some_and(|measure| measure.unit.is_plain())
    }

    fn convert(&mut self, node: NodeId, from: &Measure, to: &Measure) -> NodeId {
        let (span, ty) = (self.graph.span(node), Type::Number(to.clone()));
        let Some(factor) = from
            .unit
            .factor_to(&to.unit)
            .or(self.is_zero(node).then_some(1.0))
        else {
            return self.report(span, self.wrong_unit(node, from, to));
        };
        match self.constant(node) {
            Some(Value::Number(x)) if (x * factor).is_finite() => {
                let Some(x) = (if to.whole {
                    whole(x * factor)
                } else {
                    Some(x * factor)
                }) else {
                    let message = format!("{} is not a whole number", to.show_in_full(x * factor));
                    let help = "Write a whole number, or take `whole` out of the type.";
                    self.error(Code::NotWhole, span, message, help);
                    return self.broken(span);
                };
                self.number(x, ty, span)
            }
            _ => {
                let scaled = self.scaled(node, factor, ty.loosened());
                if to.whole && !(from.whole && factor == 1.0) {
                    self.node(Node::Apply(Function::Whole, scaled), ty, span)
                } else {
                    scaled
                }
            }
        }
    }

    fn scaled(&mut self, node: NodeId, factor: f64, ty: Type) -> NodeId {
        if factor == 1.0 {
            return node;
        }
        let span = self.graph.span(node);
        let factor = self.number(factor, Type::NUMBER, span);
        self.node(
            Node::Arithmetic(node, [(Operator::Multiply, factor)].into()),
            ty,
            span,
        )
    }

    fn wrong_unit(&self, node: NodeId, from: &Measure, to: &Measure) -> Diagnostic {
        let describe = |measure: &Measure| {
            self.graph.describe(&Type::Number(Measure {
                whole: false,
                ..measure.clone()
            }))
        };
        let missing = from
            .unit
            .raised(-1.0)
            .and_then(|inverse| to.unit.times_simplified(&inverse))
            .map(|(unit, _)| unit.name());
        let help = match self.constant(node) {
            Some(Value::Number(x)) if from.unit.is_plain() && !from.percent => {
                format!(
                    "Give it its unit: `{} {}`.",
                    digits::full(x).replace(',', "_"),
                    to.unit.name()
                )
            }
            _ if from.unit.is_plain() => {
                format!(
                    "If the number is right, give it its unit: multiply it by `1 {}`.",
                    to.unit.name()
                )
            }
            _ if to.unit.is_plain() => format!(
                "To use the bare number, write `(… in {})`.",
                from.unit.name()
            ),
            _ => {
                match missing.as_deref().map(|unit| {
                    (
                        unit,
                        unit.strip_prefix("1/").filter(|per| !per.contains('/')),
                    )
                }) {
                    Some((_, Some(per))) => {
                        format!("A division by something in {per} may be missing.")
                    }
                    Some((unit, None)) => format!("A factor in {unit} may be missing."),
                    None => "Check the units on both sides.".to_owned(),
                }
            }
        };
        error!(
            WrongUnit,
            "this is {}, but {} is wanted here",
            describe(from),
            describe(to)
        )
        .at(self.graph.span(node))
        .help(help)
    }

    fn row_named(&mut self, node: NodeId, table: TableId) -> NodeId {
        let (span, root, ty) = (
            self.graph.span(node),
            self.graph[table].root,
            Type::Row(table),
        );
        if let Some(Value::Text(text)) = self.constant(node) {
            match self.graph.rows_named(root, self.graph.texts.key(text))[..] {
                [] => return self.unknown_choice(text, &ty, span),
                [row] => return self.node(Node::Constant(Value::Row(row)), ty, span),
                _ => {}
            }
        }
        let section = self.node(
            Node::Constant(Value::Section(root)),
            Type::Section(table, 0),
            span,
        );
        self.operation(Operation::RowNamed, [node, section], ty, span)
    }

    /// Reports text, or a written-out list of it, that names no row or choice of this type.
    pub fn check_name_exists(&mut self, node: NodeId, ty: &Type) {
        match self.graph[node].clone() {
            Node::Operation(Operation::List, elements) => elements
                .iter()
                .for_each(|&element| self.check_name_exists(element, ty)),
            Node::Constant(Value::Text(text)) => {
                let key = self.graph.texts.key(text);
                let exists = match ty.element() {
                    Type::Row(table) => {
                        !self
                            .graph
                            .rows_named(self.graph[*table].root, key)
                            .is_empty()
                            || self.was_removed(*table, text)
                    }
                    Type::Choice(choices) => choices.0.contains_key(&key),
                    _ => true,
                };
                if !exists {
                    self.unknown_choice(text, ty.element(), self.graph.span(node));
                }
            }
            _ => {}
        }
    }

    /// Says whether a house rule removes a row. A comparison with such a row is false, and no mistake.
    fn was_removed(&self, table: TableId, name: TextId) -> bool {
        self.graph[table]
            .removed
            .contains(&self.graph.texts.key(name))
    }

    pub fn unknown_choice(&mut self, text: TextId, ty: &Type, span: Span) -> NodeId {
        if matches!(ty, Type::Row(table) if !self.graph[*table].complete) {
            return self.broken(span);
        }
        let problem = self
            .graph
            .unknown_choice(self.graph.texts.get(text), ty, span);
        let problem = match ty {
            Type::Row(table) if self.was_removed(*table, text) => problem.help(format!(
                "A house rule removes {}. It must also change this.",
                quoted(self.graph.texts.get(text))
            )),
            _ => problem,
        };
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
        let types = || nodes.iter().map(|&node| self.graph.type_of(node));
        match &mut ty {
            Type::Number(measure) => {
                measure.percent &= nodes.iter().all(|&node| {
                    self.is_zero(node) || self.ty(node).measure().is_some_and(|m| m.percent)
                })
            }
            // Names from different tables or lists of choices have only their text in common.
            Type::Choice(_) | Type::Row(_)
                if types().any(|other| {
                    other.is_name()
                        && !matches!(other, Type::Text)
                        && !fits(other, &self.ty(best.unwrap_or_default()))
                }) =>
            {
                ty = Type::Text
            }
            _ => {}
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
        (Type::List(a), Type::List(b)) => fits(a, b),
        _ => false,
    }
}

pub fn advice(found: &Type, wanted: &Type) -> String {
    match (found, wanted) {
        (Type::List(element), Type::YesNo) if matches!(**element, Type::YesNo) => "Use `any(…)` or `all(…)`.",
        (Type::List(_), _) => "Make one value of the list with `sum(…)`, `count(…)`, `max(…)` or `first(…)`.",
        (Type::Section(..), _) => "Look up a row with `Table[key]`, and read its cell with `.column`.",
        (_, Type::List(_)) => "Put it in square brackets to make a list of one.",
        (Type::Row(_) | Type::Item(_), Type::Number(_) | Type::YesNo | Type::Dice) => {
            "Name one of its values after a dot, as in `frame.weight`."
        }
        (Type::Number(_), Type::YesNo) => "Compare it with something, as in `x > 0`.",
        (Type::YesNo, Type::Number(_)) => "Write `if … then 1 else 0`.",
        (Type::Dice, Type::Number(_)) => {
            "Dice become a number when they are rolled: `roll 2d6`, in an input's default or in a question for `odds`."
        }
        (Type::Text, Type::Number(_)) => {
            "Leave the quotes off a number. To join text, put formulas inside it: \"{a} and {b}\"."
        }
        (Type::Text, Type::YesNo) => "Write yes or no without quotes.",
        (_, Type::Text) => "To make text of it, put it in braces inside quotes: \"{…}\".",
        (_, Type::Row(_) | Type::Choice(_)) => "Write its name in quotes.",
        _ => "Change the formula or the declared type, so that they agree.",
    }
    .to_owned()
}
