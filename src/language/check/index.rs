//! Fills the name index as names are resolved. Without an index, each of these returns at once.

use super::{Binding, Bound, Checker, Scope};
use crate::language::graph::{
    ChoiceDeclarations, Choices, DefId, Entity, NameIndex, Namespace, Node, NodeId, Operation,
    PartId, SectionId, TableId, Type, Value,
};
use crate::language::house::{Rulebook, TableEdit};
use crate::language::syntax::tree::{CellSyntax, Expr, Name, SettingSyntax};
use ecow::EcoString;
use std::sync::Arc;

/// Starts an index with the declarations that the graph does not keep.
pub fn new_index(book: &Rulebook) -> Box<NameIndex> {
    let mut index = NameIndex {
        unfinished: book.broken.values().copied().cloned().collect(),
        ..NameIndex::default()
    };
    for unit in book.units.values() {
        for name in unit.symbol.iter().chain([&unit.name]) {
            index.units.insert(name.text.clone(), unit.name.span);
        }
    }
    Box::new(index)
}

impl Binding {
    pub fn entity(&self) -> Option<Entity> {
        let Bound::Name(name) = &self.name else {
            return None;
        };
        Some(Entity::Local(name.clone(), self.ty.clone()))
    }
}

impl Checker<'_> {
    /// Records what a name refers to, and the namespace in which it was looked up.
    #[inline]
    pub fn record(
        &mut self,
        name: &Name,
        resolve: impl FnOnce(&Self) -> (Option<Entity>, Namespace),
    ) {
        if self.names.is_some() {
            let (entity, namespace) = resolve(self);
            let broken = self.book.broken.get(&name.text);
            let entity = entity.or_else(|| broken.map(|&name| Entity::Unfinished(name.clone())));
            if let Some(names) = &mut self.names {
                names.insert(name.span, entity, Some(namespace));
            }
        }
    }

    /// Records a name that stands alone in a formula.
    #[inline]
    pub fn record_in_scope(&mut self, name: &Name, entity: impl FnOnce() -> Option<Entity>) {
        self.record(name, |checker| (entity(), checker.namespace_in_scope()));
    }

    pub fn namespace_in_scope(&self) -> Namespace {
        let mut locals = Vec::new();
        for binding in self.scope.bindings.iter().rev() {
            locals.extend(binding.entity());
            match (&binding.name, &binding.ty) {
                (Bound::Columns | Bound::Element, &Type::Row(table)) => {
                    locals.extend(self.graph.column_entities(table))
                }
                (Bound::Element, &Type::Item(part)) => {
                    locals.extend(self.graph[part].values.values().copied().map(Entity::Value))
                }
                (Bound::Element, Type::Design(ruleset)) => {
                    locals.extend(self.design_entities(ruleset))
                }
                _ => {}
            }
        }
        Namespace::Formula(self.scope.part, locals)
    }

    pub fn record_local(&mut self, name: &Name, ty: &Type) {
        if let Some(names) = &mut self.names {
            names.declare(name.span, Entity::Local(name.clone(), ty.clone()));
        }
    }

    /// Finds the unit that a name or a symbol stands for, even if its definition is mistaken.
    pub fn unit_entity(&self, name: &EcoString) -> Option<Entity> {
        let declared = self.names.as_ref()?.units.get(name).copied();
        (declared.is_some() || self.graph.unit(name).is_some())
            .then(|| Entity::Unit(name.clone(), declared))
    }

    /// Records a key of an item. The inputs that its other `settings` give can't stand there.
    pub fn record_input(&mut self, part: PartId, name: &Name, settings: &[SettingSyntax]) {
        self.record(name, |Checker { graph, .. }| {
            let keys = || settings.iter().filter_map(|each| each.target.as_name());
            let is_unset = |&def: &DefId| keys().all(|key| key.text != graph[def].name);
            let unset = graph.inputs(part).filter(is_unset).map(Entity::Value);
            let entity = graph[part].value(&name.text).map(Entity::Value);
            (entity, Namespace::Listed(unset.collect()))
        });
    }

    pub fn record_choice_declarations<'n>(
        &mut self,
        choices: &Arc<Choices>,
        written: impl IntoIterator<Item = &'n Name>,
        rows_of: Option<TableId>,
    ) {
        let Some(index) = &mut self.names else { return };
        let mut names: Vec<Name> = Vec::new();
        for name in written {
            let key = self.graph.texts.key_of(&name.text);
            if key.and_then(|key| choices.0.get_index_of(&key)) == Some(names.len()) {
                names.push(name.clone());
                index.declare(name.span, Entity::Choice(name.clone(), choices.clone()));
            }
        }
        index.choices.push(ChoiceDeclarations {
            choices: choices.clone(),
            names,
            rows_of,
        });
    }

    /// Records the texts in a node as rows or choices, if the type that is wanted has those.
    #[inline]
    pub fn record_choices(&mut self, node: NodeId, wanted: &Type) {
        if let Some(names) = &self.names
            && let Some(namespace) = names.values_of(&self.graph, wanted)
        {
            self.record_texts(node, &namespace);
        }
    }

    /// Records the keys of a look-up in `of`. Each key that is written out narrows the next.
    pub fn record_keys(&mut self, of: NodeId, table: TableId, depth: usize, keys: &[NodeId]) {
        let mut section = self.constant(of).and_then(Value::as_section);
        for (&key, depth) in keys.iter().zip(depth..) {
            let Some(names) = &self.names else { return };
            if let Some(namespace) = names.keys_of(&self.graph, table, depth, section) {
                self.record_texts(key, &namespace);
            }
            section = match (section, self.constant(key)) {
                (Some(section), Some(Value::Text(text))) => {
                    self.graph.subsection(section, self.graph.texts.get(text))
                }
                _ => None,
            };
        }
    }

    fn record_texts(&mut self, node: NodeId, namespace: &Namespace) {
        let Some(names) = &mut self.names else { return };
        let span = self.graph.span(node);
        let inner = match &self.graph[node] {
            Node::Constant(Value::Text(text)) => {
                let entity = names.find_choice(&self.graph, namespace, self.graph.texts.get(*text));
                return names.insert(span, entity, Some(namespace.clone()));
            }
            Node::Broken if let Some(unknown) = names.occurrences.get_mut(&span) => {
                unknown.expected = Some(namespace.clone());
                return;
            }
            Node::Operation(Operation::List, elements) => elements.to_vec(),
            Node::If(branches, otherwise) => {
                let results = branches.iter().map(|(_, then)| *then);
                results.chain([*otherwise]).collect()
            }
            _ => return,
        };
        for node in inner {
            self.record_texts(node, namespace);
        }
    }

    /// Records each of the names that a cell lists with commas.
    pub fn record_listed(
        &mut self,
        cell: &CellSyntax,
        among: impl FnOnce(&Self, &NameIndex) -> Option<Namespace>,
    ) {
        let Some(namespace) = self.names.as_ref().and_then(|names| among(self, names)) else {
            return;
        };
        let mut offset = 0;
        for piece in cell.text.split(',') {
            let Some(names) = &mut self.names else { return };
            let start = offset + piece.len() - piece.trim_start().len();
            let span = cell.span.within(start..start + piece.trim().len());
            let entity = names.find_choice(&self.graph, &namespace, piece.trim());
            names.insert(span, entity, Some(namespace.clone()));
            offset += piece.len() + 1;
        }
    }

    /// Records the sections that an `instead` cell names, which are among those of `parent`.
    pub fn record_redirects(&mut self, cell: &CellSyntax, parent: SectionId) {
        self.record_listed(cell, |Checker { graph, .. }, names| {
            let section = &graph[parent];
            names.keys_of(graph, section.table, section.depth, Some(parent))
        });
    }

    /// Checks something that a mistake would leave unread, only so that its names are recorded.
    pub fn for_names_only(&mut self, check: impl FnOnce(&mut Self)) {
        if self.names.is_some() && !self.drafting {
            let problems = self.problems.len();
            check(self);
            self.problems.truncate(problems);
        }
    }

    pub fn record_skipped<'e>(&mut self, formulas: impl IntoIterator<Item = &'e Expr>) {
        self.for_names_only(|checker| _ = checker.formulas(formulas));
    }

    /// Records the formulas that may never be compiled, such as a change to a missing cell.
    /// It must run first, so that those which are compiled are recorded again in their own scope.
    pub fn record_rejected(&mut self) {
        self.for_names_only(|checker| {
            let edits = checker.book.tables.values().flat_map(|table| &table.edits);
            let cell_changes = edits.filter_map(|(_, edit)| match edit {
                TableEdit::Change { step, .. } => Some((PartId::VEHICLE.index(), step.formula)),
                _ => None,
            });
            for (part, formula) in cell_changes.chain(checker.book.rejected.iter().copied()) {
                checker.scope = Scope {
                    part: PartId(part as u32),
                    ..Scope::default()
                };
                checker.formula(formula);
            }
        });
    }

    /// Adds the declarations, and hands the index to the graph.
    pub fn finish_index(&mut self) {
        let Some(mut names) = self.names.take() else {
            return;
        };
        let graph = &self.graph;
        let unfinished = names.unfinished.iter().cloned();
        let mut declared: Vec<Entity> = unfinished.map(Entity::Unfinished).collect();
        for (name, unit) in &self.book.units {
            declared.push(Entity::Unit(name.clone(), Some(unit.name.span)));
        }
        for (id, table) in (0..).map(TableId).zip(&graph.tables) {
            // A grid's cells are a column declared at the table's name, so the table comes later.
            declared.extend(graph.column_entities(id));
            declared.push(Entity::Table(id));
            let last_key = names.keys_of(graph, id, table.keys.len() - 1, None);
            if matches!(last_key, Some(Namespace::Rows(rows)) if rows == table.root) {
                declared.extend(graph[table.root].rows.iter().copied().map(Entity::Row));
            }
        }
        for id in graph.part_ids() {
            declared.extend(graph.member_entities(id));
        }
        declared.extend(graph.part_entities());
        for mut entity in declared {
            if let Some(span) = entity.declared_at(graph) {
                // A die table may list one result twice, and the first row stands for both.
                if let Entity::Row(row) = &mut entity {
                    *row = graph.first_named(*row);
                }
                names.declare(span, entity);
            }
        }
        self.graph.names = Some(names);
    }
}
