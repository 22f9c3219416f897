//! Checks calls of the built-in functions.

use super::Checker;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::{Measure, Node, NodeId, Operation, Reduction, Role, Type};
use crate::language::quantity::arithmetic::{Function, Operator};
use crate::language::quantity::standard::STANDARD;
use crate::language::source::Span;
use crate::language::syntax::tree::{Expr, Name};

/// Each function, and how it is called.
pub const BUILT_INS: [(&str, &str); 28] = [
    ("min", "min(a, b, …)"),
    ("max", "max(a, b, …)"),
    ("abs", "abs(x)"),
    ("clamp", "clamp(x, lowest, highest)"),
    ("mod", "mod(x, divisor)"),
    ("round", "round(x) or round(x, step)"),
    ("floor", "floor(x) or floor(x, step)"),
    ("ceil", "ceil(x) or ceil(x, step)"),
    ("sqrt", "sqrt(x)"),
    ("cbrt", "cbrt(x)"),
    ("log10", "log10(x)"),
    ("ln", "ln(x)"),
    ("exp", "exp(x)"),
    ("sin", "sin(angle)"),
    ("cos", "cos(angle)"),
    ("tan", "tan(angle)"),
    ("asin", "asin(x)"),
    ("acos", "acos(x)"),
    ("atan", "atan(x)"),
    ("sum", "sum(list)"),
    ("product", "product(list)"),
    ("count", "count(list)"),
    ("any", "any(list)"),
    ("all", "all(list)"),
    ("first", "first(list)"),
    ("dice", "dice(count, sides)"),
    ("given", "given(input)"),
    ("exists", "exists(x)"),
];

impl Checker<'_> {
    pub fn built_in(&mut self, name: &Name, arguments: &[Expr], span: Span) -> NodeId {
        let degrees = || Type::quantity(STANDARD["deg"].clone());
        match (&*name.text, arguments) {
            ("min", [_, ..]) => self.extreme(Operator::Min, Reduction::Min, arguments, span),
            ("max", [_, ..]) => self.extreme(Operator::Max, Reduction::Max, arguments, span),
            ("abs", [x]) => {
                let x = self.formula(x);
                self.keeping_unit(Function::Abs, x, span)
            }
            ("clamp", [_, _, _]) => self.alike(&[Operator::Max, Operator::Min], arguments, span),
            ("mod", [_, _]) => self.alike(&[Operator::Mod], arguments, span),
            ("round", [x]) => self.rounding(Function::Round, name, x, span),
            ("floor", [x]) => self.rounding(Function::Floor, name, x, span),
            ("ceil", [x]) => self.rounding(Function::Ceil, name, x, span),
            ("round", [_, _]) => self.alike(&[Operator::RoundTo], arguments, span),
            ("floor", [_, _]) => self.alike(&[Operator::FloorTo], arguments, span),
            ("ceil", [_, _]) => self.alike(&[Operator::CeilTo], arguments, span),
            ("sqrt", [x]) => self.root(Function::Sqrt, 2.0, x, span),
            ("cbrt", [x]) => self.root(Function::Cbrt, 3.0, x, span),
            ("log10", [x]) => self.apply(Function::Log10, x, Type::NUMBER, Type::NUMBER, span),
            ("ln", [x]) => self.apply(Function::Ln, x, Type::NUMBER, Type::NUMBER, span),
            ("exp", [x]) => self.apply(Function::Exp, x, Type::NUMBER, Type::NUMBER, span),
            ("sin", [x]) => self.apply(Function::Sin, x, degrees(), Type::NUMBER, span),
            ("cos", [x]) => self.apply(Function::Cos, x, degrees(), Type::NUMBER, span),
            ("tan", [x]) => self.apply(Function::Tan, x, degrees(), Type::NUMBER, span),
            ("asin", [x]) => self.apply(Function::Asin, x, Type::NUMBER, degrees(), span),
            ("acos", [x]) => self.apply(Function::Acos, x, Type::NUMBER, degrees(), span),
            ("atan", [x]) => self.apply(Function::Atan, x, Type::NUMBER, degrees(), span),
            ("sum", [_, ..]) => self.reduce(Reduction::Sum, arguments, span),
            ("product", [_, ..]) => self.reduce(Reduction::Product, arguments, span),
            ("count", [_]) => self.reduce(Reduction::Count, arguments, span),
            ("any", [_, ..]) => self.reduce(Reduction::Any, arguments, span),
            ("all", [_, ..]) => self.reduce(Reduction::All, arguments, span),
            ("first", [_, ..]) => self.reduce(Reduction::First, arguments, span),
            ("dice", [count, sides]) => {
                let operands = [self.wanted(count, &Type::WHOLE), self.wanted(sides, &Type::WHOLE)];
                self.operation(Operation::MakeDice, operands, Type::Dice, span)
            }
            ("given", [input]) => self.given(input, span),
            ("exists", [x]) => self.exists(x, span),
            _ if self.book.broken.contains(&name.text) => self.broken(span),
            _ => self.refuse(span, self.bad_call(name, span)),
        }
    }

    fn bad_call(&self, name: &Name, span: Span) -> Diagnostic {
        let text = &*name.text;
        if let Some((_, usage)) = BUILT_INS.iter().find(|(known, _)| *known == text) {
            return Diagnostic::error(Code::Arguments, format!("`{text}` has the wrong number of arguments"))
                .at(span, "")
                .help(format!("Write {usage}."));
        }
        let problem =
            Diagnostic::error(Code::UnknownName, format!("there is no function called `{text}`")).at(name.span, "");
        if self.book.tables.contains_key(text) {
            return problem.help(format!("A table is looked up with square brackets: `{text}[…]`."));
        }
        let declared =
            self.graph.outward(self.scope.part).flat_map(|part| self.graph[part].functions.keys()).map(|name| &**name);
        let help = if self.is_value(text) {
            "To multiply, write a `*` before the `(`.".to_owned()
        } else {
            format!("Declare it, as in `function {text}(x) = …`.")
        };
        problem.help(help).suggest(text, declared.chain(BUILT_INS.map(|(name, _)| name)))
    }

    fn apply(&mut self, function: Function, x: &Expr, takes: Type, gives: Type, span: Span) -> NodeId {
        let x = self.wanted(x, &takes);
        self.node(Node::Apply(function, x), gives, span)
    }

    fn root(&mut self, function: Function, degree: f64, x: &Expr, span: Span) -> NodeId {
        let x = self.formula(x);
        let unit = self.measure(x).and_then(|measure| self.sensible(measure.unit.raised(1.0 / degree), span));
        self.node(Node::Apply(function, x), unit.map_or(Type::Unknown, Type::quantity), span)
    }

    fn rounding(&mut self, function: Function, name: &Name, x: &Expr, span: Span) -> NodeId {
        let x = self.formula(x);
        let Some(measure) = self.measure(x) else { return self.broken(span) };
        if measure.unit.is_plain() && !measure.percent {
            return self.node(Node::Apply(function, x), Type::WHOLE, span);
        }
        let step = if measure.percent { "1%".to_owned() } else { format!("1 {}", measure.unit.name()) };
        let problem = Diagnostic::error(
            Code::Arguments,
            format!("`{}` needs a step to round {} to", name.text, self.graph.describe(&Type::Number(measure))),
        );
        self.refuse(span, problem.at(span, "").help(format!("Write `{}(…, {step})`.", name.text)))
    }

    /// Operators between numbers of one kind.
    fn alike(&mut self, operators: &[Operator], arguments: &[Expr], span: Span) -> NodeId {
        let nodes = arguments.iter().map(|argument| self.formula(argument)).collect();
        self.fold(operators, nodes, span)
    }

    fn fold(&mut self, operators: &[Operator], mut nodes: Vec<NodeId>, span: Span) -> NodeId {
        let ty = self.unify(&mut nodes);
        if self.measure(nodes[0]).is_none() {
            return self.broken(span);
        }
        self.node(
            Node::Arithmetic(nodes[0], operators.iter().copied().cycle().zip(nodes[1..].iter().copied()).collect()),
            ty,
            span,
        )
    }

    fn extreme(&mut self, operator: Operator, reduction: Reduction, arguments: &[Expr], span: Span) -> NodeId {
        let nodes: Vec<NodeId> = arguments.iter().map(|argument| self.formula(argument)).collect();
        if !nodes.iter().any(|&node| self.ty(node).is_list()) {
            return self.fold(&[operator], nodes, span);
        }
        let list = if let [only] = nodes[..] { only } else { self.gather(nodes, span) };
        self.reduce_list(reduction, list, span)
    }

    fn reduce(&mut self, reduction: Reduction, arguments: &[Expr], span: Span) -> NodeId {
        let list = if let [only] = arguments { self.list(only) } else { self.list_of(arguments, None, span) };
        self.reduce_list(reduction, list, span)
    }

    fn reduce_list(&mut self, reduction: Reduction, mut list: NodeId, span: Span) -> NodeId {
        let element = self.ty(list).element().clone();
        let ty = match (reduction, element) {
            (Reduction::Count, Type::YesNo) if !matches!(self.graph[list], Node::For { filter: Some(_), .. }) => self
                .mismatch(list, "a list of things to count", "Put the test after `if`: `count(x for x in list if …)`."),
            (Reduction::Count, _) => Type::WHOLE,
            (Reduction::First, element) => element,
            (Reduction::Any | Reduction::All, _) => {
                list = self.coerce(list, &Type::YesNo.list());
                Type::YesNo
            }
            (Reduction::Product, Type::Number(Measure { percent, .. })) => {
                list = self.coerce(list, &Type::NUMBER.list());
                Type::Number(Measure { percent, ..Measure::PLAIN })
            }
            (_, element @ Type::Number(_)) => element,
            (_, Type::Nothing) => Type::NUMBER,
            _ => self.mismatch(list, "a list of numbers", "Name one value of each element, as in `sum(cargo.weight)`."),
        };
        self.operation(Operation::Reduce(reduction), [list], ty, span)
    }

    fn given(&mut self, input: &Expr, span: Span) -> NodeId {
        let node = self.formula(input);
        match self.place(node).filter(|&(_, def)| self.graph[def].role == Role::Input) {
            Some((item, def)) => self.operation(Operation::Given(def), [item], Type::YesNo, span),
            None if self.ty(node).is_unknown() => self.node(Node::Broken, Type::YesNo, span),
            None => {
                let problem = Diagnostic::error(
                    Code::Arguments,
                    "`given` asks whether the vehicle sets an input, and this is not one",
                );
                self.refuse(span, problem.at(input.span, "").help("To ask whether a value applies, write `exists(…)`."))
            }
        }
    }

    fn exists(&mut self, x: &Expr, span: Span) -> NodeId {
        let probing = std::mem::replace(&mut self.scope.probing, true);
        let node = self.formula(x);
        self.scope.probing = probing;
        let probe = match (self.place(node), &self.graph[node]) {
            (Some((item, def)), _) => self.operation(Operation::Applies(def), [item], Type::YesNo, x.span),
            (
                _,
                Node::Broken
                | Node::Cell(..)
                | Node::Let { .. }
                | Node::Constant(crate::language::graph::Value::Row(_) | crate::language::graph::Value::Section(_)),
            ) => node,
            (_, Node::Operation(Operation::Lookup | Operation::Position | Operation::Pick, _)) => node,
            _ => {
                let problem = Diagnostic::error(
                    Code::Arguments,
                    "`exists` asks about a named value, a look-up or a cell, and this is none of them",
                );
                return self.refuse(
                    span,
                    problem.at(x.span, "").help("To ask whether a list has anything in it, write `count(…) > 0`."),
                );
            }
        };
        self.node(Node::Exists(probe), Type::YesNo, span)
    }
}
