//! Checks calls of the built-in functions.

use super::Checker;
use super::verdict::VEHICLE_FACTS;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    Arrangement, Entity, Measure, Node, NodeId, Operation, Reduction, Role, Type, Value,
};
use crate::language::quantity::arithmetic::{Function, Operator, less};
use crate::language::quantity::standard::STANDARD;
use crate::language::quantity::unit::Unit;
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
    Arrange(Arrangement),
    Position,
    Join,
    Lower,
    Dice,
    Given,
    Exists,
}

/// How each built-in function is called. Messages, hover and completion all read this.
const BUILT_INS: &[(&str, Signature)] = &[
    ("min(a, b, …)", Extreme(Operator::Min, Reduction::Min)),
    ("max(a, b, …)", Extreme(Operator::Max, Reduction::Max)),
    ("abs(x)", KeepsUnit(Function::Abs)),
    (
        "clamp(x, lowest, highest)",
        Alike(&[Operator::Max, Operator::Min]),
    ),
    ("mod(x, divisor)", Alike(&[Operator::Mod])),
    (
        "round(x) or round(x, step)",
        Rounding(Function::Round, Operator::RoundTo),
    ),
    (
        "floor(x) or floor(x, step)",
        Rounding(Function::Floor, Operator::FloorTo),
    ),
    (
        "ceil(x) or ceil(x, step)",
        Rounding(Function::Ceil, Operator::CeilTo),
    ),
    ("sqrt(x)", Root(Function::Sqrt, 2.0)),
    ("cbrt(x)", Root(Function::Cbrt, 3.0)),
    ("log10(x)", Plain(Function::Log10)),
    ("ln(x)", Plain(Function::Ln)),
    ("exp(x)", Plain(Function::Exp)),
    ("sin(angle)", OfAngle(Function::Sin)),
    ("cos(angle)", OfAngle(Function::Cos)),
    ("tan(angle)", OfAngle(Function::Tan)),
    ("asin(x)", ToAngle(Function::Asin)),
    ("acos(x)", ToAngle(Function::Acos)),
    ("atan(x)", ToAngle(Function::Atan)),
    ("sum(list)", Reduce(Reduction::Sum)),
    ("product(list)", Reduce(Reduction::Product)),
    ("count(list)", Reduce(Reduction::Count)),
    ("any(list)", Reduce(Reduction::Any)),
    ("all(list)", Reduce(Reduction::All)),
    ("first(list)", Reduce(Reduction::First)),
    (
        "sort(list) or sort(list by key, …)",
        Arrange(Arrangement::Sort),
    ),
    ("group(list by key, …)", Arrange(Arrangement::Group)),
    ("distinct(list)", Arrange(Arrangement::Distinct)),
    ("position(x, list)", Position),
    (
        "join(list, between) or join(list, between, before_last)",
        Join,
    ),
    ("lower(text)", Lower),
    ("dice(count, sides)", Dice),
    ("given(input)", Given),
    ("exists(x)", Exists),
];

fn name_in(usage: &str) -> &str {
    usage.split_once('(').map_or(usage, |(name, _)| name)
}

fn entity(usage: &'static str) -> Entity {
    let name = name_in(usage);
    Entity::BuiltIn { name, usage }
}

pub fn built_in_entities() -> impl Iterator<Item = Entity> {
    BUILT_INS
        .iter()
        .map(|(usage, _)| entity(usage))
        .chain(VEHICLE_FACTS)
}

fn find(name: &str) -> Option<&'static (&'static str, Signature)> {
    let mut all = BUILT_INS.iter();
    all.find(|(usage, _)| usage.starts_with(name) && name_in(usage) == name)
}

impl Checker<'_> {
    pub fn record_built_in(&mut self, name: &Name) {
        self.record_in_scope(name, || find(&name.text).map(|(usage, _)| entity(usage)));
    }

    pub fn built_in(&mut self, name: &Name, arguments: &[Expr], span: Span) -> NodeId {
        let text = &*name.text;
        let found = find(text);
        self.record_built_in(name);
        if let Some((_, signature)) = found
            && let Some(call) = self.built_in_call(signature, name, arguments, span)
        {
            return call;
        }
        self.record_skipped(arguments);
        if self.book.is_broken(&name.text) {
            return self.broken(span);
        }
        let Some((usage, _)) = found else {
            return self.report(span, self.unknown_function(name));
        };
        let message = format!("`{text}` has the wrong number of arguments");
        self.fail(Code::Arguments, span, message, &format!("Write {usage}."))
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
                let nodes = self.formulas(arguments);
                let call = self.fold(operators, nodes, span);
                self.check_clamp(call);
                call
            }
            (&Rounding(function, _), [x]) => self.rounding(function, name, x, span),
            (&Rounding(_, operator), [_, _]) => {
                let nodes = self.formulas(arguments);
                self.fold(&[operator], nodes, span)
            }
            (&Root(function, degree), [x]) => self.root(function, degree, x, span),
            (&Plain(function), [x]) => self.apply(function, x, Type::NUMBER, Type::NUMBER, span),
            (&OfAngle(function), [x]) => self.apply(function, x, degrees(), Type::NUMBER, span),
            (&ToAngle(function), [x]) => self.apply(function, x, Type::NUMBER, degrees(), span),
            (Reduce(Reduction::Count), [_, _, ..]) => return None,
            (&Reduce(reduction), [_, ..]) => self.reduce(reduction, arguments, span),
            (Arrange(Arrangement::Group), [list]) => {
                self.for_names_only(|it| _ = it.arrange(Arrangement::Group, list, span));
                let message = "`group` can only stand after the `in` of a `for`";
                let help = "Make something of each group, as in \
                            `[count(g) for g in group(guns by kind)]`.";
                self.fail(Code::Misplaced, span, message, help)
            }
            (&Arrange(arrangement), [list]) => self.arrange(arrangement, list, span),
            (Position, [x, list]) => {
                let (x, list) = (self.formula(x), self.formula(list));
                let (sides, as_names) = self.searchable(x, list, "Write `position(x, list)`.");
                self.operation(Operation::PositionOf { as_names }, sides, Type::WHOLE, span)
            }
            (Join, [list, between @ ..]) if matches!(between.len(), 1 | 2) => {
                let mut operands = vec![self.list(list)];
                operands.extend(between.iter().map(|it| self.formula_as(it, &Type::Text)));
                self.operation(Operation::Join, operands, Type::Text, span)
            }
            (Lower, [text]) => {
                let text = self.formula_as(text, &Type::Text);
                self.operation(Operation::Lower, [text], Type::Text, span)
            }
            (Dice, [count, sides]) => {
                let operands = [count, sides].map(|x| self.formula_as(x, &Type::WHOLE));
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
            let help = format!("A table is looked up with square brackets: `{text}[…]`.");
            return problem.help(help);
        }
        let parts = self.graph.outward(self.scope.part);
        let declared = parts.flat_map(|part| self.graph[part].functions.keys());
        let built_in = BUILT_INS.iter().map(|(usage, _)| name_in(usage));
        let known = declared.map(|name| &**name).chain(built_in);
        let help = if self.is_value(text) {
            "To multiply, write a `*` before the `(`.".to_owned()
        } else {
            format!("Declare it, as in `function {text}(x) = …`.")
        };
        problem.help(help).suggest(text, known)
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
        let ty = unit.map_or(Type::Unknown, Type::quantity);
        self.node(Node::Apply(function, x), ty, span)
    }

    fn rounding(&mut self, function: Function, name: &Name, x: &Expr, span: Span) -> NodeId {
        let x = self.formula(x);
        let Some(measure) = self.measure(x) else {
            return self.broken(span);
        };
        if measure.unit.is_plain() && !measure.percent {
            return self.node(Node::Apply(function, x), Type::WHOLE, span);
        }
        let step = measure.spell(if measure.percent { 0.01 } else { 1.0 });
        let (name, what) = (&name.text, self.graph.describe(&Type::Number(measure)));
        let message = format!("`{name}` needs a step to round {what} to");
        let help = format!("Write `{name}(…, {step})`.");
        self.fail(Code::Arguments, span, message, &help)
    }

    /// Checks numbers of one kind, with these operators between them.
    fn fold(&mut self, operators: &[Operator], mut nodes: Vec<NodeId>, span: Span) -> NodeId {
        let ty = self.unify(&mut nodes);
        if self.measure(nodes[0]).is_none() {
            return self.broken(span);
        }
        let first = nodes.remove(0);
        let rest = operators.iter().copied().cycle().zip(nodes).collect();
        self.node(Node::Arithmetic(first, rest), ty, span)
    }

    fn check_clamp(&mut self, call: NodeId) {
        if let Node::Arithmetic(_, bounds) = &self.graph[call]
            && let [(Operator::Max, low), (Operator::Min, high)] = bounds[..]
            && let (Some(low), Some(high)) = (self.constant_number(low), self.constant_number(high))
            && less(high, low)
        {
            let message =
                "this `clamp` always gives its last number, which is below the one before";
            let help = "Write the lower bound first: `clamp(x, lowest, highest)`.";
            self.ignored(self.graph.span(call), message, help);
        }
    }

    fn extreme(
        &mut self,
        operator: Operator,
        reduction: Reduction,
        arguments: &[Expr],
        span: Span,
    ) -> NodeId {
        let nodes = self.formulas(arguments);
        if !nodes.iter().any(|&node| self.ty(node).is_list()) {
            return self.fold(&[operator], nodes, span);
        }
        let list = match nodes[..] {
            [only] => only,
            _ => self.gather(nodes, span),
        };
        self.reduce_list(reduction, list, span)
    }

    fn reduce(&mut self, reduction: Reduction, arguments: &[Expr], span: Span) -> NodeId {
        let list = match arguments {
            [only] => self.list(only),
            _ => self.list_of(arguments, None, span),
        };
        self.reduce_list(reduction, list, span)
    }

    fn reduce_list(&mut self, reduction: Reduction, mut list: NodeId, span: Span) -> NodeId {
        let is_filtered = matches!(self.graph[list], Node::For { filter, .. } if filter.is_some());
        let ty = match (reduction, self.element_type(list)) {
            (Reduction::Count, Type::YesNo) if !is_filtered => {
                let help = "Put the test after `if`: `count(x for x in list if …)`.";
                self.mismatch(list, "a list of things to count", help)
            }
            (Reduction::Count, _) => Type::WHOLE,
            (Reduction::First, element) => element,
            (Reduction::Any | Reduction::All, _) => {
                list = self.coerce(list, &Type::YesNo.list());
                Type::YesNo
            }
            (Reduction::Product, Type::Number(Measure { percent, .. })) => {
                list = self.coerce(list, &Type::NUMBER.list());
                Type::Number(Measure::new(Unit::PLAIN, percent))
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
        let place = self.place(node);
        match place.filter(|&(_, def)| self.graph[def].role == Role::Input) {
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
                | Node::Constant(Value::Row(_) | Value::Section(_))
                | Node::Operation(
                    Operation::Lookup
                    | Operation::Position
                    | Operation::Pick
                    | Operation::DesignValue(_),
                    _,
                ),
            ) => node,
            _ => {
                let message = "`exists` asks about a named value, a look-up or a cell, \
                               and this is none of them";
                let help = "To ask whether a list has anything in it, write `count(…) > 0`.";
                self.error(Code::Arguments, x.span, message, help);
                return self.broken(span);
            }
        };
        self.node(Node::Exists(probe), Type::YesNo, span)
    }
}
