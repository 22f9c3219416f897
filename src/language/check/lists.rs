//! Checks lists and the items in them.

use super::definition::PendingDefinition;
use super::{Binding, Bound, Checker};
use crate::language::diagnostic::error;
use crate::language::graph::{DefId, Definition, Node, NodeId, Operation, PartId, Role, Type};
use crate::language::quantity::arithmetic::Operator;
use crate::language::source::Span;
use crate::language::syntax::tree::{Expr, ExprKind, For, Name, SettingSyntax};

impl Checker<'_> {
    /// Checks a formula that must be a list. A table stands for its rows.
    pub fn list(&mut self, formula: &Expr) -> NodeId {
        let node = self.formula(formula);
        self.as_list(node)
    }

    pub fn as_list(&mut self, node: NodeId) -> NodeId {
        let span = self.graph.span(node);
        match self.ty(node) {
            Type::List(_) => node,
            Type::Section(table, _) => {
                self.operation(Operation::Rows, [node], Type::Row(table).list(), span)
            }
            _ => {
                let help = "Name a list or a table, or write a list in square brackets.";
                self.mismatch(node, "a list", help);
                self.broken(span)
            }
        }
    }

    /// Makes the list of what `build` makes of each element.
    pub fn map(
        &mut self,
        list: NodeId,
        span: Span,
        build: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let local = self.new_locals(Node::FOR_LOCALS);
        let at = self.graph.span(list);
        let element = self.node(Node::Local(local), self.element_type(list), at);
        let each = build(self, element);
        self.for_node(local, list, None, each, self.ty(each), span)
    }

    /// Makes a walk over a list, which gives a list of `element`.
    pub fn for_node(
        &mut self,
        local: u32,
        list: NodeId,
        filter: Option<NodeId>,
        each: NodeId,
        element: Type,
        span: Span,
    ) -> NodeId {
        self.node(
            Node::For {
                local,
                list,
                filter,
                each,
            },
            element.list(),
            span,
        )
    }

    /// Checks one element of a list, or a list of them, which will be flattened.
    fn element(&mut self, formula: &Expr, ty: Option<&Type>) -> NodeId {
        match (ty, &formula.kind) {
            (None, _) => self.formula(formula),
            (Some(ty), ExprKind::List(_) | ExprKind::For(_)) => {
                self.formula_as(formula, &ty.clone().list())
            }
            (Some(ty), ExprKind::Item(_)) => self.formula_as(formula, ty),
            (Some(ty), ExprKind::If(branches, _))
                if matches!(branches[0].1.kind, ExprKind::Item(_)) =>
            {
                self.formula_as(formula, ty)
            }
            (Some(ty), _) => {
                let node = self.formula(formula);
                self.coerce_elements(node, ty)
            }
        }
    }

    fn coerce_elements(&mut self, node: NodeId, element: &Type) -> NodeId {
        let is_many = matches!(self.ty(node), Type::List(_) | Type::Section(..))
            && !matches!(element, Type::Section(..));
        let ty = element.clone();
        self.coerce(node, &if is_many { ty.list() } else { ty })
    }

    pub fn list_of(&mut self, elements: &[Expr], ty: Option<&Type>, span: Span) -> NodeId {
        let formulas = elements.iter().map(|it| it.element_and_condition().0);
        let mut nodes: Vec<NodeId> = formulas.map(|each| self.element(each, ty)).collect();
        let ty = ty
            .cloned()
            .unwrap_or_else(|| self.unify_elements(&mut nodes));
        self.written_list(elements, nodes, ty.list(), span)
    }

    /// Makes a list of `nodes`, each under the `when` of the element that it was made from.
    pub fn written_list(
        &mut self,
        elements: &[Expr],
        mut nodes: Vec<NodeId>,
        ty: Type,
        span: Span,
    ) -> NodeId {
        for (node, element) in nodes.iter_mut().zip(elements) {
            if let (_, Some(condition)) = element.element_and_condition() {
                let condition = self.formula_as(condition, &Type::YesNo);
                *node = self.only_when(condition, *node, ty.clone(), element.span);
            }
        }
        self.operation(Operation::List, nodes, ty, span)
    }

    /// Makes a list of type `ty` that holds `element` if the condition holds, and is empty if not.
    pub fn only_when(
        &mut self,
        condition: NodeId,
        element: NodeId,
        ty: Type,
        span: Span,
    ) -> NodeId {
        let some = self.operation(
            Operation::List,
            [element],
            ty.clone(),
            self.graph.span(element),
        );
        let none = self.operation(Operation::List, [], ty.clone(), span.within(0..0));
        self.node(Node::If([(condition, some)].into(), none), ty, span)
    }

    /// Makes one list out of single values and lists, and brings them to one type.
    pub fn gather(&mut self, mut nodes: Vec<NodeId>, span: Span) -> NodeId {
        let ty = self.unify_elements(&mut nodes);
        self.operation(Operation::List, nodes, ty.list(), span)
    }

    fn unify_elements(&mut self, nodes: &mut [NodeId]) -> Type {
        if !nodes.iter().any(|&node| self.ty(node).is_list()) {
            return self.unify(nodes);
        }
        // A list and a single value can't be unified, so stand-ins find the common type.
        let (mut stand_ins, problems) = (nodes.to_vec(), self.problems.len());
        for node in &mut stand_ins {
            if let Type::List(element) = self.ty(*node) {
                *node = self.node(Node::Broken, (*element).clone(), self.graph.span(*node));
            }
        }
        let ty = self.unify(&mut stand_ins);
        self.problems.truncate(problems);
        for node in nodes {
            *node = self.coerce_elements(*node, &ty);
        }
        ty
    }

    /// Checks `first + b + c`, where `first` is a list.
    pub fn join(&mut self, first: NodeId, rest: &[(Operator, Expr)], span: Span) -> NodeId {
        let ty = self.ty(first);
        let of_items = matches!(ty.element(), Type::Item(_));
        let mut lists = vec![first];
        for (_, formula) in rest {
            let node = if of_items {
                self.formula_as(formula, &ty)
            } else {
                self.formula(formula)
            };
            if self.ty(node).measure().is_some() {
                self.mismatch(first, "a number", "Add the list up first, with `sum(…)`.");
                self.record_skipped(rest[lists.len()..].iter().map(|(_, formula)| formula));
                return self.broken(span);
            }
            lists.push(self.as_list(node));
        }
        self.gather(lists, span)
    }

    pub fn for_each(&mut self, walk: &For, ty: Option<&Type>, span: Span) -> NodeId {
        let (list, element) = match self.groups(&walk.list) {
            Some(groups) => (groups, self.ty(groups)),
            None => {
                let list = self.list(&walk.list);
                (list, self.element_type(list))
            }
        };
        let local = self.new_locals(Node::FOR_LOCALS);
        let name = Bound::Name(walk.name.clone());
        let (filter, each) = self.with_binding(name, local, element, |checker| {
            let filter = walk.filter.as_ref();
            let filter = filter.map(|filter| checker.formula_as(filter, &Type::YesNo));
            (filter, checker.element(&walk.each, ty))
        });
        let element = ty.cloned().unwrap_or_else(|| self.ty(each));
        self.for_node(local, list, filter, each, element, span)
    }

    /// Checks an item that is written out, such as `{ item = "Rope", count = 2 }`.
    pub fn item(&mut self, part: PartId, settings: &[SettingSyntax], span: Span) -> NodeId {
        let outer = self.graph[part].enclosing.unwrap_or_default();
        let is_item = |binding: &&Binding| matches!(binding.name, Bound::NewItem);
        let (parent, within) = match self.scope.bindings.iter().rfind(is_item) {
            Some(binding) if let Type::Item(within) = binding.ty => {
                let made = Node::Local(binding.local);
                (self.node(made, Type::Item(within), span), within)
            }
            _ => (self.this(self.scope.part, span), self.scope.part),
        };
        if !self.graph.outward(within).any(|part| part == outer) {
            self.for_names_only(|checker| _ = checker.item_inputs(part, 0, settings));
            return self.report(span, self.outside_its_part(part, span));
        }
        let local = self.new_locals(1);
        let inputs = self.item_inputs(part, local, settings).into();
        let item = Node::Item {
            part,
            local,
            parent,
            inputs,
        };
        self.node_in_scope(item, Type::Item(part), span)
    }

    fn item_inputs(
        &mut self,
        part: PartId,
        local: u32,
        settings: &[SettingSyntax],
    ) -> Vec<(DefId, NodeId)> {
        let mut inputs = Vec::new();
        for SettingSyntax { target, formula } in settings {
            if let Some(name) = target.as_name() {
                self.record_input(part, name, settings);
            }
            let Some(def) = self.input_to_set(part, target, &inputs) else {
                self.record_skipped([formula]);
                continue;
            };
            let check_value = |checker: &mut Self| checker.value_for(def, formula, true);
            let value = self.with_binding(Bound::NewItem, local, Type::Item(part), check_value);
            inputs.push((def, value));
        }
        inputs
    }

    fn input_to_set(
        &mut self,
        part: PartId,
        target: &Expr,
        earlier: &[(DefId, NodeId)],
    ) -> Option<DefId> {
        let owner = &self.graph[part];
        let problem = match target.as_name().map(|name| (name, owner.value(&name.text))) {
            Some((name, Some(def))) if earlier.iter().any(|(other, _)| *other == def) => {
                error!(Duplicate, "`{}` is given twice", name.text)
                    .at(name.span)
                    .help("Keep one of them.")
            }
            Some((_, Some(def))) if self.graph[def].role == Role::Input => return Some(def),
            Some((name, None)) if self.book.is_broken(&name.text) => return None,
            Some((name, None)) => self.unknown_field(part, name),
            _ => error!(UnknownInput, "this is not an input of `{}`", owner.name)
                .at(target.span)
                .help("An item is written with its inputs only. The rest is worked out."),
        };
        self.problems.push(problem);
        None
    }

    /// Checks `list[2]` or `list["Body"]`.
    pub fn pick(&mut self, list: NodeId, key: NodeId, span: Span) -> NodeId {
        let element = self.element_type(list);
        self.record_choices(key, &element);
        if !self.ty(key).is_name() {
            let position = self.coerce(key, &Type::WHOLE);
            return self.operation(Operation::Position, [list, position], element, span);
        }
        self.with_shared(list, |checker, list| {
            let names = checker.names_of(list);
            checker.operation(Operation::Pick, [key, list, names], element, span)
        })
    }

    /// Lists the names of a list's elements. Links to one named list share a helper that does so.
    pub fn names_of(&mut self, list: NodeId) -> NodeId {
        let span = self.graph.span(list);
        let def = match self.graph[list] {
            Node::Read(def) if !self.drafting => def,
            _ => return self.list_names(list),
        };
        if let Some(&helper) = self.name_lists.get(&def) {
            return self.read(helper, span);
        }
        let outer_locals = std::mem::take(&mut self.scope.locals);
        let names = self.list_names(list);
        let locals = std::mem::replace(&mut self.scope.locals, outer_locals);
        let Definition { name, owner, .. } = &self.graph[def];
        let helper = Definition {
            name: name.clone(),
            owner: *owner,
            span,
            ty: self.ty(names),
            formula: Some(names),
            locals,
            ..Definition::default()
        };
        let helper = self.add_definition(helper, PendingDefinition::default());
        self.name_lists.insert(def, helper);
        self.read(helper, span)
    }

    fn list_names(&mut self, list: NodeId) -> NodeId {
        let span = self.graph.span(list);
        let names = match self.ty(list).element() {
            Type::Item(part) if self.graph[*part].values.contains_key("name") => {
                // This `name` is written nowhere, so it must stay out of the index.
                let index = self.names.take();
                let text = "name".into();
                let names = self.field(list, &Name { text, span }, span);
                self.names = index;
                names
            }
            _ => list,
        };
        if self.ty(names).element().is_name() {
            return names;
        }
        let help = "Items are picked by their `name`, so their part needs one: `input name: text`.";
        self.mismatch(list, "a list of things with names", help);
        self.broken(span)
    }
}
