//! Finds what a name means.

use super::{Binding, Bound, Checker};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{DefId, Entity, Node, NodeId, Part, PartId, Type, Value};
use crate::language::source::Span;
use crate::language::source::words::{counted, fold};
use crate::language::syntax::tree::{Expr, ExprKind, Name, Relation};
use indexmap::IndexMap;
use std::sync::Arc;

impl Checker<'_> {
    pub fn name(&mut self, name: &Name, span: Span) -> NodeId {
        let text = &*name.text;
        let binds = |bound: &Bound, ty: &Type| match (bound, ty) {
            (Bound::Name(bound), _) => bound.text == name.text,
            (Bound::Columns, Type::Row(table)) => self.graph[*table].column(text).is_some(),
            _ => false,
        };
        if let Some(index) = self
            .scope
            .bindings
            .iter()
            .rposition(|binding| binds(&binding.name, &binding.ty))
        {
            let Binding { local, ty, .. } = &self.scope.bindings[index];
            let local = self.node(Node::Local(*local), ty.clone(), span);
            if matches!(self.scope.bindings[index].name, Bound::Columns) {
                return self.field(local, name, span);
            }
            self.record(name, |checker| {
                (
                    checker.scope.bindings[index].entity(),
                    checker.namespace_in_scope(),
                )
            });
            return local;
        }
        if let Some(def) = self.nearest_definition(name, |part| &part.values) {
            self.record_in_scope(name, || Some(Entity::Value(def)));
            return self.read(def, span);
        }
        let table = self.table_named(text);
        self.record_in_scope(name, || table.map(Entity::Table));
        if let Some(table) = table {
            return self.node(
                Node::Constant(Value::Section(self.graph[table].root)),
                Type::Section(table, 0),
                span,
            );
        }
        match text {
            "vehicle" => self.this(PartId::VEHICLE, span),
            "this" => self.this(self.scope.part, span),
            _ if self.book.broken.contains_key(text) => self.broken(span),
            _ => match (Expr {
                span,
                kind: ExprKind::Name(name.clone()),
            })
            .plain_dice()
            {
                Some(dice) => self.dice(dice, span),
                None => self.report(span, self.unknown_name(name)),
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

    /// Says whether any part has a value of this name, or the formula binds it.
    pub fn is_value(&self, name: &str) -> bool {
        self.book
            .parts
            .values()
            .any(|part| part.values.contains_key(name))
            || self
                .scope
                .bindings
                .iter()
                .any(|b| matches!(&b.name, Bound::Name(bound) if *bound.text == *name))
    }

    /// Finds the nearest definition of a name, unless a house rule has put that one ahead of the one that was meant.
    fn nearest_definition(
        &mut self,
        name: &Name,
        among: fn(&Part) -> &IndexMap<Arc<str>, DefId>,
    ) -> Option<DefId> {
        let graph = &self.graph;
        let mut found = graph
            .outward(self.scope.part)
            .filter_map(|part| among(&graph[part]).get(&name.text).copied());
        let inner = found.next()?;
        let Some(outer) = found.next() else {
            return Some(inner);
        };
        let Some(adding_rule) = self.graph[inner].declared_by else {
            return Some(inner);
        };
        let knows_of_rule = |reader| {
            reader == adding_rule
                || self
                    .book
                    .rules
                    .reached(reader, &[Relation::Needs, Relation::After])
                    .contains(&adding_rule)
        };
        if self.scope.rule.is_some_and(knows_of_rule) {
            return Some(inner);
        }
        let (rule, part) = (
            self.book.rules.name(adding_rule),
            &self.graph[self.graph[inner].owner].name,
        );
        self.problems.push(
            error!(
                Capture,
                "the house rule `{rule}` gives `{part}` its own `{}`, but `{part}` already reads another", name.text
            )
            .label(self.graph[inner].span, "the new name")
            .label(name.span, "this would change its meaning")
            .help("Give the new value another name, and `change` the formulas that should use it."),
        );
        Some(outer)
    }

    fn unknown_name(&self, name: &Name) -> Diagnostic {
        let text = &*name.text;
        let problem = error!(UnknownName, "nothing is called `{text}`").at(name.span);
        let parts = self.graph.outward(self.scope.part);
        if parts
            .clone()
            .any(|part| self.graph[part].functions.contains_key(text))
        {
            return problem.help(format!(
                "`{text}` is a function. Call it with parentheses: `{text}(…)`."
            ));
        }
        if self.book.parts.contains_key(text) {
            return problem.help(format!("`{text}` is a part. Read its items through an input that holds them, such as `input items: list of {text}`."));
        }
        if let Some(part) = self
            .graph
            .parts
            .iter()
            .take(200)
            .find(|part| part.values.contains_key(text))
        {
            return problem.help(format!(
                "Each `{}` has its own `{text}`. Read it through a list of them, as in `sum(items.{text})`.",
                part.name
            ));
        }
        let bound = self.scope.bindings.iter().filter_map(|binding| {
            if let Bound::Name(name) = &binding.name {
                Some(&*name.text)
            } else {
                None
            }
        });
        let known = parts
            .flat_map(|part| self.graph[part].values.keys())
            .chain(self.book.tables.keys())
            .map(|name| &**name);
        let help = if self
            .graph
            .rows
            .iter()
            .take(2_000)
            .any(|row| fold(self.graph.texts.get(row.name)) == fold(text))
        {
            format!("The name of a row goes in quotes: \"{text}\".")
        } else if self.graph.unit(text).is_some() {
            format!("A unit follows a number on the same line, as in `1 {text}`.")
        } else {
            format!("Declare it, as in `{text} = …` or `input {text}: number`.")
        };
        problem.help(help).suggest(text, bound.chain(known))
    }

    /// Reads what came before a house rule's change. A function gets the same arguments unless others are given.
    pub fn previous(&mut self, arguments: Option<&[Expr]>, span: Span) -> NodeId {
        // A rejected formula belongs to no definition, and the rules may have none.
        let Some(definition) = self.graph.definitions.get(self.scope.def.index()) else {
            return self.broken(span);
        };
        let Some(previous) = definition.previous.filter(|_| !self.drafting) else {
            let (message, help) = if definition.written_by == definition.declared_by {
                let message = "`previous` only means something in a house rule's `change`";
                (message.to_owned(), "Name the value that is meant.")
            } else {
                let message = format!("`{}` has no earlier value to build on", definition.name);
                (message, "Give it a value without `previous`.")
            };
            self.record_skipped(arguments.into_iter().flatten());
            return self.report(
                span,
                Diagnostic::error(Code::UnknownName, message)
                    .at(span)
                    .help(help),
            );
        };
        if let Some(arguments) = arguments {
            return self.call_definition(previous, arguments, span);
        }
        let (types, ty): (Vec<Type>, _) = (
            definition
                .parameters
                .iter()
                .map(|(_, ty)| ty.clone())
                .collect(),
            definition.ty.clone(),
        );
        if types.is_empty() {
            return self.read(previous, span);
        }
        let same = types
            .into_iter()
            .enumerate()
            .map(|(local, ty)| {
                self.node(
                    Node::Local(local as u32),
                    ty,
                    Span {
                        end: span.start,
                        ..span
                    },
                )
            })
            .collect();
        self.node(Node::Call(previous, same), ty, span)
    }

    pub fn call(&mut self, function: &Expr, arguments: &[Expr], span: Span) -> NodeId {
        match &function.kind {
            ExprKind::Previous => self.previous(Some(arguments), span),
            ExprKind::Name(name) => match self.nearest_definition(name, |part| &part.functions) {
                Some(def) => {
                    self.record_in_scope(name, || Some(Entity::Value(def)));
                    self.call_definition(def, arguments, span)
                }
                None => self.built_in(name, arguments, span),
            },
            _ => {
                self.record_skipped([function].into_iter().chain(arguments));
                let problem = error!(
                    Syntax,
                    "only a function's name can be followed by parentheses"
                );
                self.report(
                    span,
                    problem
                        .label(function.span, "this is not one")
                        .help("To multiply, write a `*` before the `(`."),
                )
            }
        }
    }

    fn call_definition(&mut self, def: DefId, arguments: &[Expr], span: Span) -> NodeId {
        let function = &self.graph[def];
        let parameters = function.parameters.clone();
        if parameters.len() != arguments.len() {
            let names: Vec<&str> = parameters.iter().map(|(name, _)| &*name.text).collect();
            let problem = error!(
                Arguments,
                "`{}` takes {}, not {}",
                function.name,
                counted(names.len(), "argument"),
                arguments.len()
            );
            let help = format!("Write `{}({})`.", function.name, names.join(", "));
            self.for_names_only(|checker| {
                for (position, argument) in arguments.iter().enumerate() {
                    checker.formula_as(
                        argument,
                        parameters
                            .get(position)
                            .map_or(&Type::Unknown, |(_, ty)| ty),
                    );
                }
            });
            return self.report(span, problem.at(span).help(help));
        }
        let arguments = arguments
            .iter()
            .zip(&parameters)
            .map(|(argument, (_, ty))| self.formula_as(argument, ty))
            .collect();
        let ty = self.type_of_definition(def);
        self.node(Node::Call(def, arguments), ty, span)
    }

    /// Finds the item and the definition that `x`, `vehicle.x` or `item.x` names.
    pub fn place(&mut self, node: NodeId) -> Option<(NodeId, DefId)> {
        match self.graph[node] {
            Node::Read(def) => Some((self.this(self.graph[def].owner, self.graph.span(node)), def)),
            Node::Field(item, def) => Some((item, def)),
            _ => None,
        }
    }
}
