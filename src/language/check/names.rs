//! Finds what a name means.

use super::{Binding, Bound, Checker};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::{DefId, Entity, Node, NodeId, PartId, Type, Value};
use crate::language::source::Span;
use crate::language::source::words::{counted, fold};
use crate::language::syntax::tree::{Expr, ExprKind, Name, Relation};

impl Checker<'_> {
    pub fn name(&mut self, name: &Name, span: Span) -> NodeId {
        let text = &*name.text;
        let binds = |bound: &Bound, ty: &Type| match (bound, ty) {
            (Bound::Name(bound), _) => bound.text == name.text,
            (Bound::Columns, Type::Row(table)) => self.graph[*table].column(text).is_some(),
            _ => false,
        };
        if let Some(index) = self.scope.bindings.iter().rposition(|binding| binds(&binding.name, &binding.ty)) {
            let Binding { local, ty, .. } = &self.scope.bindings[index];
            let local = self.node(Node::Local(*local), ty.clone(), span);
            if matches!(self.scope.bindings[index].name, Bound::Columns) {
                return self.field(local, name, span);
            }
            self.record(name, |checker| (checker.scope.bindings[index].entity(), checker.namespace_in_scope()));
            return local;
        }
        if let Some(def) = self.value_named(name) {
            self.record_in_scope(name, || Some(Entity::Value(def)));
            return self.read(def, span);
        }
        let table = self.table_named(text);
        self.record_in_scope(name, || table.map(Entity::Table));
        if let Some(table) = table {
            return self.node(Node::Constant(Value::Section(self.graph[table].root)), Type::Section(table, 0), span);
        }
        match text {
            "vehicle" => self.this(PartId::VEHICLE, span),
            "this" => self.this(self.scope.part, span),
            _ if self.book.broken.contains_key(text) => self.broken(span),
            _ => match (Expr { span, kind: ExprKind::Name(name.clone()) }).plain_dice() {
                Some(dice) => self.dice(dice, span),
                None => self.refuse(span, self.unknown_name(name)),
            },
        }
    }

    pub fn read(&mut self, def: DefId, span: Span) -> NodeId {
        let ty = self.type_of_definition(def);
        self.node(Node::Read(def), ty, span)
    }

    pub fn this(&mut self, part: PartId, span: Span) -> NodeId {
        self.node(Node::This(part), Type::Item(part), span)
    }

    /// Whether any part has a value of this name.
    pub fn is_value(&self, name: &str) -> bool {
        self.book.parts.values().any(|part| part.values.contains_key(name))
            || self.scope.bindings.iter().any(|b| matches!(&b.name, Bound::Name(bound) if *bound.text == *name))
    }

    fn value_named(&mut self, name: &Name) -> Option<DefId> {
        let found: Vec<DefId> = self
            .graph
            .outward(self.scope.part)
            .filter_map(|part| self.graph[part].values.get(&name.text).copied())
            .take(2)
            .collect();
        self.innermost(name, &found)
    }

    pub fn function_named(&mut self, name: &Name) -> Option<DefId> {
        let found: Vec<DefId> = self
            .graph
            .outward(self.scope.part)
            .filter_map(|part| self.graph[part].functions.get(&name.text).copied())
            .take(2)
            .collect();
        self.innermost(name, &found)
    }

    /// The first of the meanings in reach, unless a house rule has slipped it in ahead of the one that was meant.
    fn innermost(&mut self, name: &Name, found: &[DefId]) -> Option<DefId> {
        let [inner, outer] = *found else { return found.first().copied() };
        let Some(adder) = self.graph[inner].declared_by else { return Some(inner) };
        let aware = |reader| {
            reader == adder || self.book.rules.reached(reader, &[Relation::Needs, Relation::After]).contains(&adder)
        };
        if self.scope.rule.is_some_and(aware) {
            return Some(inner);
        }
        let (rule, part) = (self.book.rules.name(adder), &self.graph[self.graph[inner].owner].name);
        self.problems.push(
            Diagnostic::error(
                Code::Capture,
                format!(
                    "the house rule `{rule}` gives `{part}` its own `{}`, but `{part}` already reads another",
                    name.text
                ),
            )
            .at(self.graph[inner].span, "the new name")
            .at(name.span, "this would change its meaning")
            .help("Give the new value another name, and `change` the formulas that should use it."),
        );
        Some(outer)
    }

    fn unknown_name(&self, name: &Name) -> Diagnostic {
        let text = &*name.text;
        let problem = Diagnostic::error(Code::UnknownName, format!("nothing is called `{text}`")).at(name.span, "");
        let parts = self.graph.outward(self.scope.part);
        if parts.clone().any(|part| self.graph[part].functions.contains_key(text)) {
            return problem.help(format!("`{text}` is a function. Call it with parentheses: `{text}(…)`."));
        }
        if self.book.parts.contains_key(text) {
            return problem.help(format!("`{text}` is a part. Read its items through an input that holds them, such as `input items: list of {text}`."));
        }
        if let Some(part) = self.graph.parts.iter().take(200).find(|part| part.values.contains_key(text)) {
            return problem.help(format!(
                "Each `{}` has its own `{text}`. Read it through a list of them, as in `sum(items.{text})`.",
                part.name
            ));
        }
        let bound = self
            .scope
            .bindings
            .iter()
            .filter_map(|binding| if let Bound::Name(name) = &binding.name { Some(&*name.text) } else { None });
        let known =
            parts.flat_map(|part| self.graph[part].values.keys()).chain(self.book.tables.keys()).map(|name| &**name);
        let help = if self.graph.rows.iter().take(2_000).any(|row| fold(self.graph.texts.get(row.name)) == fold(text)) {
            format!("The name of a row goes in quotes: \"{text}\".")
        } else if self.graph.unit(text).is_some() {
            format!("A unit follows a number on the same line, as in `1 {text}`.")
        } else {
            format!("Declare it, as in `{text} = …` or `input {text}: number`.")
        };
        problem.help(help).suggest(text, bound.chain(known))
    }

    /// What came before a house rule's change. In a function, it is called with the same arguments unless others are given.
    pub fn previous(&mut self, arguments: Option<&[Expr]>, span: Span) -> NodeId {
        // A rejected formula belongs to no definition, and the rules may have none.
        let Some(definition) = self.graph.definitions.get(self.scope.def.index()) else { return self.broken(span) };
        let Some(previous) = definition.previous.filter(|_| !self.drafting) else {
            let (message, help) = if definition.written_by == definition.declared_by {
                let message = "`previous` only means something in a house rule's `change`";
                (message.to_owned(), "Name the value that is meant.")
            } else {
                let message = format!("`{}` has no earlier value to build on", definition.name);
                (message, "Give it a value without `previous`.")
            };
            self.record_skipped(arguments.into_iter().flatten());
            return self.refuse(span, Diagnostic::error(Code::UnknownName, message).at(span, "").help(help));
        };
        if let Some(arguments) = arguments {
            return self.call_definition(previous, arguments, span);
        }
        let (types, ty): (Vec<Type>, _) =
            (definition.parameters.iter().map(|(_, ty)| ty.clone()).collect(), definition.ty.clone());
        if types.is_empty() {
            return self.read(previous, span);
        }
        let same = types
            .into_iter()
            .enumerate()
            .map(|(local, ty)| self.node(Node::Local(local as u32), ty, Span { end: span.start, ..span }))
            .collect();
        self.node(Node::Call(previous, same), ty, span)
    }

    pub fn call(&mut self, function: &Expr, arguments: &[Expr], span: Span) -> NodeId {
        match &function.kind {
            ExprKind::Previous => self.previous(Some(arguments), span),
            ExprKind::Name(name) => match self.function_named(name) {
                Some(def) => {
                    self.record_in_scope(name, || Some(Entity::Value(def)));
                    self.call_definition(def, arguments, span)
                }
                None => self.built_in(name, arguments, span),
            },
            _ => {
                self.record_skipped([function].into_iter().chain(arguments));
                let problem = Diagnostic::error(Code::Syntax, "only a function's name can be followed by parentheses");
                self.refuse(
                    span,
                    problem.at(function.span, "this is not one").help("To multiply, write a `*` before the `(`."),
                )
            }
        }
    }

    fn call_definition(&mut self, def: DefId, arguments: &[Expr], span: Span) -> NodeId {
        let function = &self.graph[def];
        let parameters = function.parameters.clone();
        if parameters.len() != arguments.len() {
            let names: Vec<&str> = parameters.iter().map(|(name, _)| &*name.text).collect();
            let problem = Diagnostic::error(
                Code::Arguments,
                format!("`{}` takes {}, not {}", function.name, counted(names.len(), "argument"), arguments.len()),
            );
            let help = format!("Write `{}({})`.", function.name, names.join(", "));
            self.for_names_only(|checker| {
                for (position, argument) in arguments.iter().enumerate() {
                    checker.wanted(argument, parameters.get(position).map_or(&Type::Unknown, |(_, ty)| ty));
                }
            });
            return self.refuse(span, problem.at(span, "").help(help));
        }
        let arguments =
            arguments.iter().zip(&parameters).map(|(argument, (_, ty))| self.wanted(argument, ty)).collect();
        let ty = self.type_of_definition(def);
        self.node(Node::Call(def, arguments), ty, span)
    }

    /// The item and the definition that `x`, `vehicle.x` or `item.x` names.
    pub fn place(&mut self, node: NodeId) -> Option<(NodeId, DefId)> {
        match self.graph[node] {
            Node::Read(def) => Some((self.this(self.graph[def].owner, self.graph.span(node)), def)),
            Node::Field(item, def) => Some((item, def)),
            _ => None,
        }
    }
}
