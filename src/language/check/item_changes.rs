//! Checks a house rule's change to one item of a list, as in `change lines["Hull"].mass = …`.
//!
//! Asking whether an item is in the list would close a loop whenever the list's formula reads its
//! own items. So an item is known by its name, and by the formulas that can pass it to the list.

use super::{Bound, Checker};
use crate::language::diagnostic::Code;
use crate::language::graph::{
    DefId, Entity, ItemChange, Namespace, Node, NodeId, Operation, PartId, Role, Type, Value,
};
use crate::language::house::{ChangeStep, ItemEdit};
use crate::language::source::Span;
use crate::language::source::words::{fold, quoted};
use crate::language::syntax::tree::{ExprKind, Name};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// One value of the items of a list that have this name.
struct ChangedItem {
    list: DefId,
    def: DefId,
    sources: Arc<Vec<DefId>>,
    name: Name,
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
        let mut earlier: FxHashMap<(String, DefId), FxHashSet<DefId>> = FxHashMap::default();
        for ((list, key, def), (name, steps)) in targets {
            let sources = self.item_sources(list);
            self.check_could_have(list, &sources, &name);
            // An item that is in two lists must not start again, and lose the first list's changes.
            let seen = earlier.entry((key, def)).or_default();
            let is_first = sources
                .definitions
                .iter()
                .all(|source| !seen.contains(source));
            seen.extend(&sources.definitions);
            let sources = Arc::new(sources.definitions.into_iter().sorted().collect_vec());
            let item = ChangedItem {
                list,
                def,
                sources,
                name,
            };
            let to_all = self.changes_to_every_item.get(&def).cloned();
            match to_all.filter(|_| is_first && self.graph.written(def) == def) {
                Some(to_all) => self.change_along_with(&item, &steps, to_all),
                None => self.change_item(&item, &steps, None, false),
            }
        }
    }

    /// Puts an item's own changes in order with those to its whole part, as a cell's are with its
    /// column's. A change to an input's default misses an item that gives the input.
    fn change_along_with(
        &mut self,
        item: &ChangedItem,
        own: &[ChangeStep<'a>],
        mut all: Vec<ChangeStep<'a>>,
    ) {
        all.extend_from_slice(own);
        all.sort_by_key(|step| (step.rule, step.target));
        if self.graph[item.def].role != Role::Input {
            return self.change_item(item, &all, None, true);
        }
        self.change_item(item, own, Some(true), false);
        let problems = self.problems.len();
        self.change_item(item, &all, Some(false), true);
        self.problems.truncate(problems);
    }

    /// Applies changes to the item, if it gives the input just as `gives` says. With `restarts`,
    /// they begin from the book's formula, since those to the whole part are among them.
    fn change_item(
        &mut self,
        item: &ChangedItem,
        steps: &[ChangeStep<'a>],
        gives: Option<bool>,
        restarts: bool,
    ) {
        let what = format!(
            "`{}` of {}",
            self.graph[item.def].name,
            quoted(&item.name.text)
        );
        let history = self.history(steps, &what);
        for (index, step) in history
            .replacement
            .iter()
            .chain(&history.additions)
            .enumerate()
        {
            let restarts = restarts && index == 0;
            let (previous, formula) = self.changed_formula(item, step);
            let (ty, span) = (self.ty(formula), step.formula.span);
            let mut changed = formula;
            if restarts && history.replacement.is_none() {
                let value = self.read(self.graph.steps(item.def)[0], span);
                changed = self.node(
                    Node::Let {
                        local: previous,
                        value,
                        body: formula,
                    },
                    ty.clone(),
                    span,
                );
            }
            let is_meant = self.is_meant(item, gives, span);
            let unchanged = self.node(Node::Local(previous), ty.clone(), span);
            let result = self.node(Node::If([(is_meant, changed)].into(), unchanged), ty, span);
            let definition = &mut self.graph[item.def];
            definition.locals = self.scope.locals;
            definition.details_mut().item_changes.push(ItemChange {
                previous,
                formula,
                result,
                restarts,
                rule: step.rule,
                doc: step.doc.clone(),
            });
        }
    }

    /// Checks a change's formula, and gives it after the local that it reads as `previous`.
    fn changed_formula(&mut self, item: &ChangedItem, step: &ChangeStep) -> (u32, NodeId) {
        let (def, holder) = (item.def, self.graph[item.list].owner);
        self.enter_scope(def);
        let to_all = self.changes_to_every_item.get(&def).into_iter().flatten();
        // An item's own change is written beside its list, and reads the names in sight there.
        if !to_all.map(|other| other.target).contains(&step.target) {
            let is_inside = self.graph.outward(self.scope.part).contains(&holder);
            self.scope.part = if is_inside { holder } else { PartId::VEHICLE };
        }
        (self.scope.rule, self.scope.may_roll) = (Some(step.rule), false);
        self.scope.locals = self.graph[def].locals;
        let (previous, ty) = (self.new_locals(1), self.graph[def].ty.clone());
        let check = |checker: &mut Self| checker.value_for(def, step.formula, true);
        (
            previous,
            self.with_binding(Bound::Previous, previous, ty, check),
        )
    }

    fn is_meant(&mut self, item: &ChangedItem, gives: Option<bool>, span: Span) -> NodeId {
        let part = self.graph[item.def].owner;
        let (this, wanted) = (self.this(part, span), self.graph.texts.add(&item.name.text));
        let wanted = self.literal(Value::Text(wanted), Type::Text, item.name.span);
        let names = [self.read(self.graph[part].values["name"], span), wanted];
        let mut tests = vec![
            self.operation(
                Operation::ComesFrom(item.sources.clone()),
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
        if let Some(gives) = gives {
            let given = self.operation(Operation::Given(item.def), [this], Type::YesNo, span);
            tests.push(if gives {
                given
            } else {
                self.node(Node::Not(given), Type::YesNo, span)
            });
        }
        self.node(Node::And(tests.into()), Type::YesNo, span)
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
}
