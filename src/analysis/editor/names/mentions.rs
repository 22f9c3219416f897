//! Looks up the names outside formulas: rulesets, house rules, their targets, and expected checks.

use super::site::Site;
use crate::engine::vehicle::{Entry, Record};
use crate::language::graph::{Entity, Graph, NameIndex, Namespace, PartId, Role, Table, TableId};
use crate::language::house::ChangeTarget;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::source::Span;
use crate::language::source::words::fold;
use crate::language::syntax::tree::{
    Declaration, DeclarationKind, Expr, ExprKind, FindingKind, Name, Rows,
};
use crate::project::{RuleSelection, Workspace};
use itertools::Itertools;

pub struct Mentions<'a> {
    pub workspace: &'a Workspace,
    pub selection: &'a RuleSelection,
    pub graph: &'a Graph,
    pub index: &'a NameIndex,
    pub found: NameIndex,
}

/// Gives the formulas in a line of an example, which the checker reads only if it is asked to.
pub fn questions(declaration: &Declaration) -> Vec<Expr> {
    let span = declaration.span;
    let formula = |kind| Expr { span, kind };
    match &declaration.kind {
        // A what-if names and sets inputs just as `given` does.
        DeclarationKind::Given(settings) => {
            let body = Box::new(formula(ExprKind::YesNo(true)));
            vec![formula(ExprKind::WhatIf(body, settings.clone()))]
        }
        DeclarationKind::Expect(expectation) => {
            let printed = expectation.printed.iter().flat_map(|book| &book.figure);
            let mut questions = vec![expectation.actual.clone()];
            for figure in expectation.expected.iter().chain(printed) {
                let [left, right] = [&expectation.actual, figure].map(|side| side.clone().into());
                questions.push(formula(ExprKind::Compare(Comparison::Equal, left, right)));
            }
            questions
        }
        _ => Vec::new(),
    }
}

impl Mentions<'_> {
    /// Records a name as the first of the candidates that has its spelling.
    pub fn among(
        &mut self,
        name: &Name,
        candidates: impl IntoIterator<Item = Entity>,
    ) -> Option<Entity> {
        let candidates: Vec<Entity> = candidates.into_iter().collect();
        let is_named = |entity: &&Entity| match entity {
            Entity::Item(item) => fold(&item.text) == fold(&name.text),
            Entity::Keyword(_) => false,
            _ => *entity.name(self.graph) == *name.text,
        };
        let entity = candidates.iter().find(is_named).cloned().or_else(|| {
            let mut unfinished = self.index.unfinished.iter();
            let found = unfinished.find(|other| other.text == name.text)?;
            Some(Entity::Unfinished(found.clone()))
        });
        let listed = Namespace::Listed(candidates.into());
        self.found.insert(name.span, entity.clone(), Some(listed));
        entity
    }

    /// Records a text as one of a namespace's rows or choices.
    pub fn choice(&mut self, name: &Name, namespace: Option<Namespace>) {
        if let Some(namespace) = namespace {
            let entity = self.index.find_choice(self.graph, &namespace, &name.text);
            self.found.insert(name.span, entity, Some(namespace));
        }
    }

    pub fn house_rule(&mut self, name: &Name) {
        let names = self.selection.house_rules().map(|rule| rule.name().clone());
        self.among(name, names.map(Entity::HouseRule));
    }

    /// Records a ruleset's name, which is that of the one in use or of a pack.
    pub fn ruleset(&mut self, name: &Name, allows_own: bool) {
        let files = self.selection.files().into_iter();
        let own = files
            .filter_map(|file| file.header())
            .find(|header| !header.extends)
            .map(|header| &header.name);
        let packs = self.workspace.packs(&self.workspace.folder_of(name.span));
        let allowed = own.filter(|_| allows_own).map(|own| own.text.clone());
        let names = allowed.into_iter().chain(packs.into_keys().map(Into::into));
        let declared_at = |name: &str| own.filter(|own| *own.text == *name).map(|own| own.span);
        let rulesets = names.map(|name| Entity::Ruleset(name.clone(), declared_at(&name)));
        self.among(name, rulesets);
    }

    pub fn check(&mut self, name: &Name, kind: FindingKind) {
        let graph = self.graph;
        let checks = graph.part_ids().flat_map(|part| {
            let of_kind = graph[part].checks.iter().positions(|own| own.kind == kind);
            of_kind.map(move |check| Entity::Check(part, check))
        });
        self.among(name, checks);
    }

    pub fn declaration(&mut self, site: &Site) {
        let (graph, Some(declaration)) = (self.graph, site.declaration) else {
            return;
        };
        let part = site
            .part
            .and_then(|name| graph.part_ids().find(|&part| graph[part].name == name.text));
        let part = part.unwrap_or(PartId::VEHICLE);
        match &declaration.kind {
            DeclarationKind::Header(header) if header.extends => self.ruleset(&header.name, true),
            DeclarationKind::Header(header) => {
                let Name { text, span } = header.name.clone();
                self.found.declare(span, Entity::Ruleset(text, Some(span)));
            }
            DeclarationKind::HouseRule(rule) => {
                let name = rule.name.clone();
                self.found.declare(name.span, Entity::HouseRule(name));
            }
            DeclarationKind::Relation(_, names) | DeclarationKind::With(names) => {
                names.iter().for_each(|name| self.house_rule(name))
            }
            DeclarationKind::ExpectFindings(kind, names) => {
                names.iter().for_each(|name| self.check(name, *kind))
            }
            DeclarationKind::Given(settings) => {
                let mut record = Record::new();
                for setting in settings {
                    if let Some(key) = setting.target.as_name()
                        && let Ok(entry) = Entry::from_formula(&setting.formula)
                    {
                        record.push((key.clone(), entry));
                    }
                }
                self.inputs(&record, &[], "");
            }
            DeclarationKind::Change(change) => {
                self.target(&change.target, part, change.formula.is_none())
            }
            DeclarationKind::Include(path) => {
                let file = self.selection.ruleset.included.get(&path.as_written_path());
                let start = file.map(|&file| Span::new(file, 0..0));
                self.found
                    .declare(path.span, Entity::Ruleset(path.text.clone(), start));
            }
            DeclarationKind::Remove(target) => self.target(target, part, true),
            DeclarationKind::Table(table) => {
                let is_it = |other: &Table| other.span == table.name.span;
                if let Some(id) = graph.tables.iter().position(is_it) {
                    for key in &table.by {
                        self.among(key, graph.column_entities(TableId(id as u32)));
                    }
                }
            }
            DeclarationKind::Extend(name, _) => {
                _ = self.among(name, graph.part_entities().chain(graph.table_entities()))
            }
            DeclarationKind::AddRows(name, rows) => {
                if let Some(Entity::Table(table)) = self.among(name, graph.table_entities()) {
                    self.headings(table, rows);
                }
            }
            DeclarationKind::AddColumns(name, rows) => {
                if let Some(Entity::Table(table)) =
                    self.among(name, graph.table_entities().chain(graph.part_entities()))
                {
                    self.headings(table, rows);
                    self.extended_rows(table, rows);
                }
            }
            _ => {}
        }
    }

    fn headings(&mut self, table: TableId, rows: &Rows) {
        let across = rows.across.iter().map(|(across, _)| across);
        for heading in rows.headings.iter().chain(across) {
            self.among(&heading.name, self.graph.column_entities(table));
        }
    }

    /// Records the cells that say which row each line of an `extend` belongs to.
    fn extended_rows(&mut self, table: TableId, rows: &Rows) {
        let Table { keys, columns, .. } = &self.graph[table];
        let position = |&key: &usize| {
            let mut headings = rows.headings.iter();
            headings.position(|heading| heading.name.text == columns[key].name)
        };
        let positions = keys.iter().map_while(position).collect_vec();
        for cells in &rows.rows {
            self.keys(table, positions.iter().map(|&at| Some(cells[at].clone())));
        }
    }

    /// Records a table's keys, of which those that are not texts are `None`.
    fn keys(&mut self, table: TableId, keys: impl Iterator<Item = Option<Name>>) {
        let mut section = Some(self.graph[table].root);
        for (depth, key) in keys.enumerate() {
            let Some(key) = key else {
                section = None;
                continue;
            };
            self.choice(&key, self.index.keys_of(self.graph, table, depth, section));
            section = section.and_then(|section| self.graph.subsection(section, &key.text));
        }
    }

    /// Records what `change` or `remove` works on. A value, function and check can share a name.
    fn target(&mut self, target: &Expr, part: PartId, may_be_check: bool) {
        let (graph, Some(target)) = (self.graph, ChangeTarget::read(target)) else {
            return;
        };
        // The checker has recorded a change to one item of a list.
        if !target.keys.is_empty() && graph[part].value(&target.root.text).is_some() {
            return;
        }
        let is_less_likely = |entity: &Entity| match entity {
            Entity::Value(def) => {
                (graph[*def].role == Role::Function) != target.parameters.is_some()
            }
            _ => !may_be_check,
        };
        let members = |part| {
            let members = graph.member_entities(part);
            members.sorted_by_key(is_less_likely).collect_vec()
        };
        let mut roots = Vec::from_iter(graph.table_entities().chain(graph.part_entities()));
        if target.field.is_none() && target.keys.is_empty() {
            roots.splice(0..0, members(part));
        }
        let fields = match self.among(target.root, roots) {
            _ if &*target.root.text == "vehicle" => members(PartId::VEHICLE),
            Some(Entity::Part(part)) => members(part),
            Some(Entity::Table(table)) => {
                let text = |key: &&Expr| match &key.kind {
                    ExprKind::Text(text) => Some(Name::new(text.clone(), key.span)),
                    _ => None,
                };
                self.keys(table, target.keys.iter().map(text));
                graph.column_entities(table).collect()
            }
            _ => return,
        };
        if let Some(field) = target.field {
            self.among(field, fields);
        }
    }
}
