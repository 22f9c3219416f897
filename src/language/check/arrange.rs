//! Checks the forms that make and order lists: ranges, `sort`, `group` and `distinct`.

use super::{Bound, Checker};
use crate::language::diagnostic::Code;
use crate::language::graph::{Arrangement, Node, NodeId, Operation, PartId, Type};
use crate::language::quantity::arithmetic::{Function, whole};
use crate::language::source::Span;
use crate::language::syntax::tree::{Expr, ExprKind};

impl Checker<'_> {
    pub fn range(&mut self, first: &Expr, last: &Expr, span: Span) -> NodeId {
        let mut ends = [self.formula(first), self.formula(last)];
        self.unify(&mut ends);
        let Some(measure) = self.measure(ends[0]) else {
            return self.broken(span);
        };
        let is_fraction = |&&end: &&NodeId| {
            self.constant_number(end)
                .is_some_and(|x| whole(x).is_none())
        };
        if let Some(&end) = ends.iter().find(is_fraction) {
            let help = "For smaller steps, divide each number, as in `[i / 2 for i in [3 to 8]]`.";
            return self.fail(
                Code::NotWhole,
                self.graph.span(end),
                "a range's ends must be whole numbers",
                help,
            );
        }
        let ty = Type::whole(measure.unit);
        let ends = ends.map(|end| self.coerce(end, &ty));
        self.operation(Operation::Range, ends, ty.list(), span)
    }

    /// Checks what a `for` walks, if that is a call of the built-in `group`.
    pub fn groups(&mut self, formula: &Expr) -> Option<NodeId> {
        let ExprKind::Call(function, arguments) = &formula.kind else {
            return None;
        };
        let name = function.as_name().filter(|name| name.text == "group")?;
        let declares = |part: PartId| self.graph[part].functions.contains_key(&name.text);
        let is_own = self.graph.outward(self.scope.part).any(declares);
        let [list] = &arguments[..] else { return None };
        if is_own || self.book.is_broken(&name.text) {
            return None;
        }
        self.record_built_in(name);
        Some(self.arrange(Arrangement::Group, list, formula.span))
    }

    /// Checks a list and any keys after its `by`. With none, each element is its own key.
    pub fn arrange(&mut self, arrangement: Arrangement, argument: &Expr, span: Span) -> NodeId {
        let (list, keys) = match &argument.kind {
            ExprKind::By(list, keys) if arrangement != Arrangement::Distinct => {
                (&**list, &keys[..])
            }
            _ => (argument, &[][..]),
        };
        let list = self.list(list);
        let ty = self.ty(list);
        if ty.is_unknown() {
            // The keys read the elements' values, and would only be reported as unknown names.
            return self.broken(span);
        }
        self.with_shared(list, |checker, list| {
            let mut operands = vec![list];
            if keys.is_empty() {
                checker.check_key(arrangement, list, ty.element());
                operands.push(list);
            }
            for key in keys {
                operands.push(checker.keys_of(arrangement, list, key));
            }
            checker.operation(Operation::Arrange(arrangement), operands, ty, span)
        })
    }

    /// Makes the list of one key's values.
    fn keys_of(&mut self, arrangement: Arrangement, list: NodeId, key: &Expr) -> NodeId {
        let (local, element) = (self.new_locals(Node::FOR_LOCALS), self.element_type(list));
        let each = self.with_binding(Bound::Element, local, element, |it| it.key_formula(key));
        let ty = self.ty(each);
        self.check_key(arrangement, each, &ty);
        self.for_node(local, list, None, each, ty, key.span)
    }

    fn key_formula(&mut self, key: &Expr) -> NodeId {
        let ExprKind::Negate(inner) = &key.kind else {
            return self.formula(key);
        };
        let inner = self.formula(inner);
        if !self.ty(inner).is_name() {
            return self.keeping_unit(Function::Negate, inner, key.span);
        }
        let help = "Only a number can be reversed. For rows, write `-position(row, Table)`.";
        self.mismatch(inner, "a number", help);
        self.broken(key.span)
    }

    fn check_key(&mut self, arrangement: Arrangement, node: NodeId, ty: &Type) {
        let help = match ty {
            Type::List(_) | Type::Section(..) => {
                "A key is one value for each element. Make one of a list with `count(…)`, \
                 `sum(…)` or `join(…)`."
            }
            Type::Item(_) | Type::Design(_) if arrangement == Arrangement::Sort => {
                "Say which value gives the order, as in `sort(guns by mass)`."
            }
            Type::Dice if arrangement == Arrangement::Sort => {
                "Dice have no order. Sort by a number, a name or a row."
            }
            _ => return,
        };
        let wanted = match arrangement {
            Arrangement::Sort => "something that has an order",
            _ => "a single value",
        };
        self.mismatch(node, wanted, help);
    }
}
