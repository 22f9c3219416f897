//! Checks a house rule's change to one item of a list, as in `change lines["Hull"].mass = …`.
//!
//! Asking whether an item is in the list would close a loop whenever the list's formula reads its
//! own items. So an item is known by its name, and by the formulas that can pass it to the list.

use super::{Bound, Checker};
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{
    DefId, Entity, ItemChange, Namespace, Node, NodeId, Operation, PartId, Role, Type, Value,
};
use crate::language::house::{ChangeStep, ItemEdit};
use crate::language::source::words::{fold, quoted};
use crate::language::syntax::tree::{ExprKind, Name};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use std::sync::Arc;

/// Where the items of a list can come from.
#[derive(Default)]
struct ItemSources {
    definitions: IndexSet<DefId>,
    /// The `{ … }` that make them.
    makers: Vec<NodeId>,
}

impl<'a> Checker<'a> {
    pub fn compile_item_changes(&mut self) {
        let mut targets: IndexMap<_, (Name, Vec<ChangeStep<'a>>)> = IndexMap::new();
        for edit in &self.book.item_edits {
            match self.item_target(edit) {
                Some((list, name, def)) => {
                    let target = targets.entry((list, fold(&name.text), def));
                    target
                        .or_insert((name, Vec::new()))
                        .1
                        .push(edit.step.clone());
                }
                None => self.record_skipped([edit.step.formula]),
            }
        }
        for ((list, _, def), (name, steps)) in targets {
            let sources = self.item_sources(list);
            self.check_could_have(list, &sources, &name);
            let sources = Arc::new(sources.definitions.into_iter().sorted().collect_vec());
            let what = format!("`{}` of {}", self.graph[def].name, quoted(&name.text));
            let history = self.history(&steps, &what);
            for step in history.replacement.iter().chain(&history.additions) {
                self.change_item(list, def, &sources, &name, step);
            }
        }
    }

    /// Finds the list, the item's name, and the value that changes.
    fn item_target(&mut self, edit: &ItemEdit) -> Option<(DefId, Name, DefId)> {
        let owner = PartId(edit.part as u32);
        let list = self.graph[owner].value(&edit.list.text)?;
        self.record(edit.list, |_| {
            (Some(Entity::Value(list)), Namespace::Values(owner))
        });
        let (ty, name) = (self.graph[list].ty.clone(), &edit.list.text);
        let (message, help) = match (ty.element(), &edit.key.kind, edit.field) {
            (Type::Unknown, ..) => return None,
            (&Type::Item(part), ExprKind::Text(key), Some(field)) if ty.is_list() => {
                let def = self.graph[part].value(&field.text);
                self.record(field, |_| (def.map(Entity::Value), Namespace::Values(part)));
                let naming = self.graph[part].value("name");
                match def {
                    None => {
                        self.problems.push(self.unknown_field(part, field));
                        return None;
                    }
                    Some(_) if naming.is_none_or(|name| !self.graph[name].ty.is_name()) => (
                        format!("the items of `{name}` have no names to pick one by"),
                        "Give their part one: `input name: text`.".to_owned(),
                    ),
                    Some(_) if def == naming => (
                        "an item's name can't be changed, since it is picked by it".to_owned(),
                        format!("Change `{name}` as a whole."),
                    ),
                    Some(def) => return Some((list, Name::new(key.clone(), edit.key.span), def)),
                }
            }
            (Type::Item(_), ..) if ty.is_list() => (
                "a change is made to one value of an item, which is picked by its name".to_owned(),
                format!("Write it as in `change {name}[\"Hull\"].mass = …`."),
            ),
            _ => (
                format!("`{name}` is neither a table nor a list of items"),
                format!("Change it as a whole: `change {name} = …`."),
            ),
        };
        self.error(Code::NoTarget, edit.step.target, message, &help);
        None
    }

    fn change_item(
        &mut self,
        list: DefId,
        def: DefId,
        sources: &Arc<Vec<DefId>>,
        name: &Name,
        step: &ChangeStep,
    ) {
        let (part, holder) = (self.graph[def].owner, self.graph[list].owner);
        let (ty, span) = (self.graph[def].ty.clone(), step.formula.span);
        let Some(naming) = self.graph[part].value("name") else {
            return;
        };
        self.enter_scope(def);
        // The formula is written beside the list, so it reads the names that are in sight there.
        let is_inside = self.graph.outward(part).contains(&holder);
        self.scope.part = if is_inside { holder } else { PartId::VEHICLE };
        (self.scope.rule, self.scope.may_roll) = (Some(step.rule), false);
        self.scope.locals = self.graph[def].locals;
        let previous = self.new_locals(1);
        let formula = self.with_binding(Bound::Previous, previous, ty.clone(), |checker| {
            checker.value_for(def, step.formula, true)
        });
        let (this, wanted) = (self.this(part, span), self.graph.texts.add(&name.text));
        let wanted = self.literal(Value::Text(wanted), Type::Text, name.span);
        let names = [self.read(naming, span), wanted];
        let tests = [
            self.operation(
                Operation::ComesFrom(sources.clone()),
                [this],
                Type::YesNo,
                span,
            ),
            self.operation(
                Operation::Equal { as_names: true },
                names,
                Type::YesNo,
                span,
            ),
        ];
        let is_meant = self.node(Node::And(tests.into()), Type::YesNo, span);
        let unchanged = self.node(Node::Local(previous), ty.clone(), span);
        let result = self.node(Node::If([(is_meant, formula)].into(), unchanged), ty, span);
        self.graph[def].locals = self.scope.locals;
        self.graph[def].details_mut().item_changes.push(ItemChange {
            previous,
            formula,
            result,
            rule: step.rule,
            doc: step.doc.clone(),
        });
    }

    /// Follows a list's items back through the formulas that only pass them on.
    fn item_sources(&self, list: DefId) -> ItemSources {
        let graph = &self.graph;
        let &Type::Item(part) = graph[list].ty.element() else {
            return ItemSources::default();
        };
        let has_items =
            |node| matches!(graph.type_of(node).element(), &Type::Item(it) if it == part);
        let mut sources = ItemSources::default();
        sources.definitions.insert(list);
        let mut next = 0;
        while let Some(&def) = sources.definitions.get_index(next) {
            let (mut open, mut bound) = (Vec::from_iter(graph[def].formula), IndexMap::new());
            while let Some(node) = open.pop() {
                match graph[node] {
                    _ if !has_items(node) => {}
                    Node::Item { .. } => sources.makers.push(node),
                    Node::Read(read) | Node::Field(_, read) => _ = sources.definitions.insert(read),
                    Node::Call(function, ref arguments) => {
                        sources.definitions.insert(function);
                        open.extend(arguments);
                    }
                    // What a local holds is passed on only if the result is that local.
                    Node::For {
                        local,
                        list: value,
                        each: body,
                        ..
                    }
                    | Node::Let { local, value, body } => {
                        bound.insert(local, value);
                        open.push(body);
                    }
                    Node::Local(local) => open.extend(bound.swap_remove(&local)),
                    _ => graph[node].operands(|operand, _| open.push(operand)),
                }
            }
            next += 1;
        }
        sources
    }

    /// Reports a name that no item of the list can have, as far as the formulas tell.
    fn check_could_have(&mut self, list: DefId, sources: &ItemSources, name: &Name) {
        let graph = &self.graph;
        let is_open = |&def: &DefId| {
            graph[def].role == Role::Input
                || graph
                    .nodes_of(graph[def].formula)
                    .any(|it| matches!(graph[it], Node::Broken))
        };
        let name_of = |&maker: &NodeId| match &graph[maker] {
            Node::Item { part, inputs, .. } => {
                let naming = graph[*part].value("name")?;
                let given = inputs.iter().find(|(def, _)| *def == naming);
                given.map(|(_, name)| *name).or(graph[naming].formula)
            }
            _ => None,
        };
        let text_of = |node: NodeId| match graph[node] {
            Node::Constant(Value::Text(text)) => Some(graph.texts.get(text)),
            Node::Constant(Value::Row(row)) => Some(graph.row_name(row)),
            _ => None,
        };
        let wanted = fold(&name.text);
        let could_be = |node: NodeId| match &graph[node] {
            Node::Operation(Operation::Template, pieces) => {
                let mut fixed = pieces.iter().filter_map(|&piece| text_of(piece));
                fixed.all(|piece| wanted.contains(&fold(piece)))
            }
            _ => text_of(node).is_none_or(|text| fold(text) == wanted),
        };
        let names = || sources.makers.iter().map(name_of);
        if sources.definitions.iter().any(is_open) || names().any(|it| it.is_none_or(could_be)) {
            return;
        }
        let what = format!(
            "item of `{}` called {}",
            graph[list].name,
            quoted(&name.text)
        );
        let problem = error!(
            NoTarget,
            "this house rule works on an {what}, and no vehicle has one"
        );
        let known = names().flatten().filter_map(text_of).collect_vec();
        let problem = problem.at(name.span).label(graph[list].span, "the list");
        self.problems.push(match known[..] {
            [] => problem.help("Write the item's name as the sheet shows it."),
            _ => problem.offer(&name.text, known),
        });
    }
}
