//! Checks calls of the built-in functions.

use super::Checker;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    Entity, Measure, Node, NodeId, Operation, Reduction, Role, Type, Value,
};
use crate::language::quantity::arithmetic::{Function, Operator};
use crate::language::quantity::standard::STANDARD;
use crate::language::source::Span;
use crate::language::syntax::tree::{Expr, Name};
use Signature::*;

/// How a call of a built-in function is checked.
enum Signature {
    /// The least or greatest of any numbers and lists.
    Extreme(Operator, Reduction),
    KeepsUnit(Function),
    /// Numbers of one kind, with one of these operators between each two.
    Alike(&'static [Operator]),
    /// The function rounds a plain number, and the operator rounds to a step.
    Rounding(Function, Operator),
    Root(Function, f64),
    Plain(Function),
    OfAngle(Function),
    ToAngle(Function),
    Reduce(Reduction),
    Dice,
    Given,
    Exists,
}

/// Each built-in function's name, how it is called, and its signature. Messages, hover and completion all read this.
const BUILT_INS: &[(&str, &str, Signature)] = &[
    (
        "min",
        "min(a, b, …)",
        Extreme(Operator::Min, Reduction::Min),
    ),
    (
        "max",
        "max(a, b, …)",
        Extreme(Operator::Max, Reduction::Max),
    ),
    ("abs", "abs(x)", KeepsUnit(Function::Abs)),
    (
        "clamp",
        "clamp(x, lowest, highest)",
        Alike(&[Operator::Max, Operator::Min]),
    ),
    ("mod", "mod(x, divisor)", Alike(&[Operator::Mod])),
    (
        "round",
        "round(x) or round(x, step)",
        Rounding(Function::Round, Operator::RoundTo),
    ),
    (
        "floor",
        "floor(x) or floor(x, step)",
        Rounding(Function::Floor, Operator::FloorTo),
    ),
    (
        "ceil",
        "ceil(x) or ceil(x, step)",
        Rounding(Function::Ceil, Operator::CeilTo),
    ),
    ("sqrt", "sqrt(x)", Root(Function::Sqrt, 2.0)),
    ("cbrt", "cbrt(x)", Root(Function::Cbrt, 3.0)),
    ("log10", "log10(x)", Plain(Function::Log10)),
    ("ln", "ln(x)", Plain(Function::Ln)),
    ("exp", "exp(x)", Plain(Function::Exp)),
    ("sin", "sin(angle)", OfAngle(Function::Sin)),
    ("cos", "cos(angle)", OfAngle(Function::Cos)),
    ("tan", "tan(angle)", OfAngle(Function::Tan)),
    ("asin", "asin(x)", ToAngle(Function::Asin)),
    ("acos", "acos(x)", ToAngle(Function::Acos)),
    ("atan", "atan(x)", ToAngle(Function::Atan)),
    ("sum", "sum(list)", Reduce(Reduction::Sum)),
    ("product", "product(list)", Reduce(Reduction::Product)),
    ("count", "count(list)", Reduce(Reduction::Count)),
    ("any", "any(list)", Reduce(Reduction::Any)),
    ("all", "all(list)", Reduce(Reduction::All)),
    ("first", "first(list)", Reduce(Reduction::First)),
    ("dice", "dice(count, sides)", Dice),
    ("given", "given(input)", Given),
    ("exists", "exists(x)", Exists),
];

pub fn built_in_entities() -> impl Iterator<Item = Entity> {
    BUILT_INS
        .iter()
        .map(|&(name, usage, _)| Entity::BuiltIn { name, usage })
}

impl Checker<'_> {
    pub fn built_in(&mut self, name: &Name, arguments: &[Expr], span: Span) -> NodeId {
        let found = BUILT_INS.iter().find(|(known, ..)| **known == *name.text);
        self.record_in_scope(name, || {
            found.map(|&(name, usage, _)| Entity::BuiltIn { name, usage })
        });
        if let Some((.., signature)) = found
            && let Some(call) = self.built_in_call(signature, name, arguments, span)
        {
            return call;
        }
        self.record_skipped(arguments);
        if self.book.broken.contains_key(&name.text) {
            return self.broken(span);
        }
        let Some((_, usage, _)) = found else {
            return self.report(span, self.unknown_function(name));
        };
        let message = format!("`{}` has the wrong number of arguments", name.text);
        self.error(Code::Arguments, span, message, format!("Write {usage}."));
        self.broken(span)
    }

    /// Checks a call, or gives `None` if it has the wrong number of arguments.
    fn built_in_call(
        &mut self,
        signature: &Signature,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Option<NodeId> {
        let degrees = || Type::quantity(STANDARD["deg"].clone());
        Some(match (signature, arguments) {
            (&Extreme(operator, reduction), [_, ..]) => {
                self.extreme(operator, reduction, arguments, span)
            }
            (&KeepsUnit(function), [x]) => {
                let x = self.formula(x);
                self.keeping_unit(function, x, span)
            }
            (Alike(operators), [_, rest @ ..]) if rest.len() == operators.len() => {
                self.same_kind(operators, arguments, span)
            }
            (&Rounding(function, _), [x]) => self.rounding(function, name, x, span),
            (&Rounding(_, operator), [_, _]) => self.same_kind(&[operator], arguments, span),
            (&Root(function, degree), [x]) => self.root(function, degree, x, span),
            (&Plain(function), [x]) => self.apply(function, x, Type::NUMBER, Type::NUMBER, span),
            (&OfAngle(function), [x]) => self.apply(function, x, degrees(), Type::NUMBER, span),
            (&ToAngle(function), [x]) => self.apply(function, x, Type::NUMBER, degrees(), span),
            (Reduce(Reduction::Count), [_, _, ..]) => return None,
            (&Reduce(reduction), [_, ..]) => self.reduce(reduction, arguments, span),
            (Dice, [count, sides]) => {
                let operands = [
                    self.formula_as(count, &Type::WHOLE),
                    self.formula_as(sides, &Type::WHOLE),
                ];
                self.operation(Operation::MakeDice, operands, Type::Dice, span)
            }
            (Given, [input]) => self.given(input, span),
            (Exists, [x]) => self.exists(x, span),
            _ => return None,
        })
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let text = &*name.text;
        let problem = error!(UnknownName, "there is no function called `{text}`").at(name.span);
        if self.book.tables.contains_key(text) {
            return problem.help(format!(
                "A table is looked up with square brackets: `{text}[…]`."
            ));
        }
        let declared = self
            .graph
            .outward(self.scope.part)
            .flat_map(|part| self.graph[part].functions.keys())
            .map(|name| &**name);
        let help = if self.is_value(text) {
            "To multiply, write a `*` before the `(`.".to_owned()
        } else {
            format!("Declare it, as in `function {text}(x) = …`.")
        };
        problem.help(help).suggest(
            text,
            declared.chain(BUILT_INS.iter().map(|(name, ..)| *name)),
        )
    }

    fn apply(
        &mut self,
        function: Function,
        x: &Expr,
        takes: Type,
        gives: Type,
        span: Span,
    ) -> NodeId {
        let x = self.formula_as(x, &takes);
        self.node(Node::Apply(function, x), gives, span)
    }

    fn root(&mut self, function: Function, degree: f64, x: &Expr, span: Span) -> NodeId {
        let x = self.formula(x);
        let unit = self.measure(x).and_then(|measure| {
            self.require_sensible_unit(measure.unit.raised(1.0 / degree), span)
        });
        self.node(
            Node::Apply(function, x),
            unit.map_or(Type::Unknown, Type::quantity),
            span,
        )
    }

    fn rounding(&mut self, function: Function, name: &Name, x: &Expr, span: Span) -> NodeId {
        let x = self.formula(x);
        let Some(measure) = self.measure(x) else {
            return self.broken(span);
        };
        if measure.unit.is_plain() && !measure.percent {
            return self.node(Node::Apply(function, x), Type::WHOLE, span);
        }
        let step = if measure.percent {
            "1%".to_owned()
        } else {
            format!("1 {}", measure.unit.name())
        };
        let message = format!(
            "`{}` needs a step to round {} to",
            name.text,
            self.graph.describe(&Type::Number(measure))
        );
        self.error(
            Code::Arguments,
            span,
            message,
            format!("Write `{}(…, {step})`.", name.text),
        );
        self.broken(span)
    }

    /// Checks numbers of one kind, with these operators between them.
    fn same_kind(&mut self, operators: &[Operator], arguments: &[Expr], span: Span) -> NodeId {
        let nodes = arguments
            .iter()
            .map(|argument| self.formula(argument))
            .collect();
        self.fold(operators, nodes, span)
    }

    fn fold(&mut self, operators: &[Operator], mut nodes: Vec<NodeId>, span: Span) -> NodeId {
        let ty = self.unify(&mut nodes);
        if self.measure(nodes[0]).is_none() {
            return self.broken(span);
        }
        self.node(
            Node::Arithmetic(
                nodes[0],
                operators
                    .iter()
                    .copied()
                    .cycle()
                    .zip(nodes[1..].iter().copied())
                    .collect(),
            ),
            ty,
            span,
        )
    }

    fn extreme(
        &mut self,
        operator: Operator,
        reduction: Reduction,
        arguments: &[Expr],
        span: Span,
    ) -> NodeId {
        let nodes: Vec<NodeId> = arguments
            .iter()
            .map(|argument| self.formula(argument))
            .collect();
        if !nodes.iter().any(|&node| self.ty(node).is_list()) {
            return self.fold(&[operator], nodes, span);
        }
        let list = if let [only] = nodes[..] {
            only
        } else {
            self.gather(nodes, span)
        };
        self.reduce_list(reduction, list, span)
    }

    fn reduce(&mut self, reduction: Reduction, arguments: &[Expr], span: Span) -> NodeId {
        let list = if let [only] = arguments {
            self.list(only)
        } else {
            self.list_of(arguments, None, span)
        };
        self.reduce_list(reduction, list, span)
    }

    fn reduce_list(&mut self, reduction: Reduction, mut list: NodeId, span: Span) -> NodeId {
        let element = self.ty(list).element().clone();
        let ty = match (reduction, element) {
            (Reduction::Count, Type::YesNo)
                if !matches!(
                    self.graph[list],
                    Node::For {
                        filter: Some(_),
                        ..
                    }
                ) =>
            {
                self.mismatch(
                    list,
                    "a list of things to count",
                    "Put the test after `if`: `count(x for x in list if …)`.",
                )
            }
            (Reduction::Count, _) => Type::WHOLE,
            (Reduction::First, element) => element,
            (Reduction::Any | Reduction::All, _) => {
                list = self.coerce(list, &Type::YesNo.list());
                Type::YesNo
            }
            (Reduction::Product, Type::Number(Measure { percent, .. })) => {
                list = self.coerce(list, &Type::NUMBER.list());
                Type::Number(Measure {
                    percent,
                    ..Measure::PLAIN
                })
            }
            (_, element @ Type::Number(_)) => element,
            (_, Type::Nothing) => Type::NUMBER,
            _ => self.mismatch(
                list,
                "a list of numbers",
                "Name one value of each element, as in `sum(cargo.weight)`.",
            ),
        };
        self.operation(Operation::Reduce(reduction), [list], ty, span)
    }

    fn given(&mut self, input: &Expr, span: Span) -> NodeId {
        let node = self.formula(input);
        match self
            .place(node)
            .filter(|&(_, def)| self.graph[def].role == Role::Input)
        {
            Some((item, def)) => self.operation(Operation::Given(def), [item], Type::YesNo, span),
            None if self.ty(node).is_unknown() => self.node(Node::Broken, Type::YesNo, span),
            None => {
                let message = "`given` asks whether the vehicle sets an input, and this is not one";
                let help = "To ask whether a value applies, write `exists(…)`.";
                self.error(Code::Arguments, input.span, message, help);
                self.broken(span)
            }
        }
    }

    fn exists(&mut self, x: &Expr, span: Span) -> NodeId {
        let probing = std::mem::replace(&mut self.scope.probing, true);
        let node = self.formula(x);
        self.scope.probing = probing;
        let probe = match (self.place(node), &self.graph[node]) {
            (Some((item, def)), _) => {
                self.operation(Operation::Applies(def), [item], Type::YesNo, x.span)
            }
            (
                _,
                Node::Broken
                | Node::Cell(..)
                | Node::Let { .. }
                | Node::Constant(Value::Row(_) | Value::Section(_)),
            ) => node,
            (_, Node::Operation(Operation::Lookup | Operation::Position | Operation::Pick, _)) => {
                node
            }
            _ => {
                let message = "`exists` asks about a named value, a look-up or a cell, and this is none of them";
                let help = "To ask whether a list has anything in it, write `count(…) > 0`.";
                self.error(Code::Arguments, x.span, message, help);
                return self.broken(span);
            }
        };
        self.node(Node::Exists(probe), Type::YesNo, span)
    }
}
