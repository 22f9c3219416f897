//! Finds what a name means.

use super::declare::usage;
use super::{Binding, Bound, Checker};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{DefId, Entity, Node, NodeId, Part, PartId, Role, Type};
use crate::language::source::Span;
use crate::language::source::words::{counted, fold};
use crate::language::syntax::tree::{Expr, ExprKind, Name, Relation};
use crate::language::syntax::{Affixed, named_dice};
use ecow::EcoString;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

impl Checker<'_> {
    pub fn name(&mut self, name: &Name, span: Span) -> NodeId {
        let text = &*name.text;
        let binds = |binding: &Binding| match (&binding.name, &binding.ty) {
            (Bound::Name(bound), _) => bound.text == name.text,
            (Bound::Columns | Bound::Element, Type::Row(table)) => {
                self.graph[*table].column(text).is_some()
            }
            (Bound::Element, Type::Item(part)) => self.graph[*part].values.contains_key(text),
            (Bound::Element, Type::Design(ruleset)) => self.design_has(ruleset, text),
            _ => false,
        };
        if let Some(index) = self.scope.bindings.iter().rposition(binds) {
            let Binding { local, ty, .. } = &self.scope.bindings[index];
            let local = self.node(Node::Local(*local), ty.clone(), span);
            if !matches!(self.scope.bindings[index].name, Bound::Name(_)) {
                return self.field(local, name, span);
            }
            self.record(name, |checker| {
                let entity = checker.scope.bindings[index].entity();
                (entity, checker.namespace_in_scope())
            });
            return local;
        }
        if let Some(def) = self.nearest_definition(name, |part| &part.values) {
            self.record_in_scope(name, || Some(Entity::Value(def)));
            self.note_use(def, span);
            return self.read(def, span);
        }
        let table = self.table_named(text);
        self.record_in_scope(name, || table.map(Entity::Table));
        if let Some(table) = table {
            return self.whole_table(table, span);
        }
        match text {
            "vehicle" => self.this(PartId::VEHICLE, span),
            "this" => self
                .innermost(|bound| matches!(bound, Bound::Element), span)
                .unwrap_or_else(|| self.this(self.scope.part, span)),
            _ if self.book.is_broken(text) => self.broken(span),
            _ if let Some(fact) = self.about_the_vehicle(name, span) => fact,
            _ => match named_dice(text) {
                Some(dice) => self.dice(dice, span),
                None => {
                    let problem = self.unknown_name(name);
                    self.report(span, self.with_price_advice(problem, text))
                }
            },
        }
    }

    /// Reads the innermost binding of a kind, if there is one.
    fn innermost(&mut self, is_wanted: fn(&Bound) -> bool, span: Span) -> Option<NodeId> {
        let mut bindings = self.scope.bindings.iter();
        let Binding { local, ty, .. } = bindings.rfind(|binding| is_wanted(&binding.name))?;
        Some(self.node(Node::Local(*local), ty.clone(), span))
    }

    /// A cell may say `Cr500`, which in a formula is a name.
    fn with_price_advice(&self, problem: Diagnostic, name: &str) -> Diagnostic {
        match Affixed::split(name).filter(|it| self.graph.units.contains_key(it.prefix)) {
            Some(Affixed { prefix, rest, .. }) if rest.parse::<u64>().is_ok() => problem.help(
                format!("In a formula the unit follows its number: `{rest} {prefix}`."),
            ),
            _ => problem,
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
        self.undeclared
            .iter()
            .any(|values| values.contains_key(name))
            || self
                .graph
                .parts
                .iter()
                .any(|part| part.values.contains_key(name))
            || self.bound_names().contains(name)
    }

    fn bound_names(&self) -> impl Iterator<Item = &str> {
        let bindings = self.scope.bindings.iter();
        bindings.filter_map(|binding| match &binding.name {
            Bound::Name(name) => Some(&*name.text),
            _ => None,
        })
    }

    /// Finds the nearest definition of a name, unless a house rule's hides the one that was meant.
    fn nearest_definition(
        &mut self,
        name: &Name,
        among: fn(&Part) -> &IndexMap<EcoString, DefId, FxBuildHasher>,
    ) -> Option<DefId> {
        let (graph, rules) = (&self.graph, &self.book.rules);
        let mut found = graph
            .outward(self.scope.part)
            .filter_map(|part| among(&graph[part]).get(&name.text).copied());
        let inner = found.next()?;
        let (Some(outer), Some(adding_rule)) = (found.next(), graph[inner].declared_by) else {
            return Some(inner);
        };
        let knows_of_rule = |reader| {
            let relations = [Relation::Needs, Relation::After];
            reader == adding_rule
                || rules.layer(adding_rule) < rules.layer(reader)
                || rules.reached(reader, &relations).contains(&adding_rule)
        };
        if self.scope.rule.is_some_and(knows_of_rule) {
            return Some(inner);
        }
        let (rule, part) = (rules.name(adding_rule), &graph[graph[inner].owner].name);
        let problem = error!(
            Capture,
            "the house rule `{rule}` gives `{part}` its own `{}`, \
             but `{part}` already reads another",
            name.text
        )
        .label(graph[inner].span, "the new name")
        .label(name.span, "this would change its meaning")
        .help("Give the new value another name, and `change` the formulas that should use it.");
        self.problems.push(problem);
        Some(outer)
    }

    fn unknown_name(&self, name: &Name) -> Diagnostic {
        let (graph, text) = (&self.graph, &*name.text);
        let problem = error!(UnknownName, "nothing is called `{text}`").at(name.span);
        let parts = || graph.outward(self.scope.part).map(|part| &graph[part]);
        let has_value = |part: &&Part| part.values.contains_key(text);
        let help = if parts().any(|part| part.functions.contains_key(text)) {
            format!("`{text}` is a function. Call it with parentheses: `{text}(…)`.")
        } else if self.book.parts.contains_key(text) {
            format!(
                "`{text}` is a part. Read its items through an input that holds them, \
                 such as `input items: list of {text}`."
            )
        } else if let Some(part) = graph.parts.iter().take(200).find(has_value) {
            let name = &part.name;
            format!(
                "Each `{name}` has its own `{text}`. {}",
                self.way_to(part, text)
            )
        } else {
            let values = parts().flat_map(|part| part.values.keys());
            let elements = self
                .scope
                .bindings
                .iter()
                .filter_map(|binding| match binding {
                    Binding {
                        name: Bound::Element,
                        ty: Type::Item(part),
                        ..
                    } => Some(*part),
                    _ => None,
                });
            let values = values.chain(elements.flat_map(|part| graph[part].values.keys()));
            let known = values.chain(self.book.tables.keys()).map(|name| &**name);
            // A formula that took its own name would only be told of the loop.
            let own = graph.definitions.get(self.scope.def.index());
            let own =
                own.filter(|own| matches!(own.role, Role::Input | Role::Formula | Role::Step));
            let known = known.filter(|&name| own.is_none_or(|own| &*own.name != name));
            let problem = problem.help(self.undeclared_advice(text));
            return problem.suggest(text, self.bound_names().chain(known));
        };
        problem.help(help)
    }

    /// Says how a formula here can read one of a part's values.
    fn way_to(&self, part: &Part, name: &str) -> String {
        let graph = &self.graph;
        let in_scope = graph.outward(self.scope.part);
        let mut values =
            in_scope.flat_map(|part| graph[part].values.values().map(|&def| &graph[def]));
        let holder = values.find(
            |def| matches!(def.ty.element(), &Type::Item(held) if graph[held].name == part.name),
        );
        let is_number = part
            .value(name)
            .is_some_and(|def| graph[def].ty.measure().is_some());
        match holder {
            Some(list) if list.ty.is_list() && is_number => {
                format!(
                    "Read it through a list of them, as in `sum({}.{name})`.",
                    list.name
                )
            }
            Some(holder) => format!("Read it through what holds them: `{}.{name}`.", holder.name),
            None => "Read it through an input that holds them, after a dot.".to_owned(),
        }
    }

    fn undeclared_advice(&self, text: &str) -> String {
        let mut rows = self.graph.rows.iter().take(2_000);
        if rows.any(|row| fold(self.graph.texts.get(row.name)) == fold(text)) {
            format!("The name of a row goes in quotes: \"{text}\".")
        } else if self.graph.unit(text).is_some() {
            format!("A unit follows a number on the same line, as in `1 {text}`.")
        } else {
            format!("Declare it, as in `{text} = …` or `input {text}: number`.")
        }
    }

    /// Reads what came before a house rule's change. A function's arguments pass on by default.
    pub fn previous(&mut self, arguments: Option<&[Expr]>, span: Span) -> NodeId {
        if arguments.is_none()
            && let Some(value) = self.innermost(|bound| matches!(bound, Bound::Previous), span)
        {
            return value;
        }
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
            return self.fail(Code::UnknownName, span, message, help);
        };
        if let Some(arguments) = arguments {
            return self.call_definition(previous, arguments, span);
        }
        if definition.parameters.is_empty() {
            return self.read(previous, span);
        }
        let (parameters, ty) = (definition.parameters.clone(), definition.ty.clone());
        let pass_on = |(local, (_, ty))| self.node(Node::Local(local), ty, span.within(0..0));
        let same = (0..).zip(parameters).map(pass_on).collect();
        self.node_in_scope(Node::Call(previous, same), ty, span)
    }

    pub fn call(&mut self, function: &Expr, arguments: &[Expr], span: Span) -> NodeId {
        match &function.kind {
            ExprKind::Previous => self.previous(Some(arguments), span),
            ExprKind::Name(name) => match self.nearest_definition(name, |part| &part.functions) {
                Some(def) => {
                    self.record_in_scope(name, || Some(Entity::Value(def)));
                    self.note_use(def, span);
                    self.call_definition(def, arguments, span)
                }
                None => self.built_in(name, arguments, span),
            },
            _ => {
                self.record_skipped([function].into_iter().chain(arguments));
                let message = "only a function's name can be followed by parentheses";
                let problem = error!(Syntax, "{message}")
                    .label(function.span, "this is not one")
                    .help("To multiply, write a `*` before the `(`.");
                self.report(span, problem)
            }
        }
    }

    fn call_definition(&mut self, def: DefId, arguments: &[Expr], span: Span) -> NodeId {
        let function = &self.graph[def];
        let parameters = function.parameters.clone();
        if parameters.len() != arguments.len() {
            let takes = counted(parameters.len(), "argument");
            let message = format!("`{}` takes {takes}, not {}", function.name, arguments.len());
            let help = format!("Write `{}`.", usage(function));
            self.for_names_only(|checker| {
                let mut types = parameters.iter().map(|(_, ty)| ty);
                for argument in arguments {
                    checker.formula_as(argument, types.next().unwrap_or(&Type::Unknown));
                }
            });
            return self.fail(Code::Arguments, span, message, &help);
        }
        let arguments = arguments
            .iter()
            .zip(&parameters)
            .map(|(argument, (_, ty))| self.formula_as(argument, ty))
            .collect();
        let ty = self.type_of_definition(def);
        self.node_in_scope(Node::Call(def, arguments), ty, span)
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
