//! Says what a name is: its declaration, type, unit and notes, and the house rules that change it.

use super::FileNames;
use super::site::{holding, line_around, line_before};
use crate::language::graph::{DefId, Entity, PartId, Role, Type};
use crate::language::house::ChangeTarget;
use crate::language::quantity::digits;
use crate::language::quantity::standard::STANDARD;
use crate::language::source::Span;
use crate::language::source::words::{clip, counted, fold, label, listed, single_spaced};
use crate::language::syntax::layout;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Expr, ExprKind};
use ecow::EcoString;
use itertools::Itertools;
use std::sync::Arc;

#[derive(Debug, serde::Serialize)]
pub struct Card {
    /// The declaration, as the rules write it.
    pub written: Option<String>,
    /// One sentence, with names in backticks.
    pub summary: String,
    pub doc: Option<Arc<str>>,
    pub changes: Vec<Amendment>,
}

/// What one house rule does to something.
#[derive(Debug, serde::Serialize)]
pub struct Amendment {
    pub rule: EcoString,
    pub title: Option<EcoString>,
    pub written: String,
}

impl FileNames<'_> {
    pub fn card(&self, entity: &Entity) -> Card {
        let declared = self.declared_at(entity);
        let declaration = declared.and_then(|place| self.declaration(place));
        let written = match entity {
            Entity::Row(_) => declared.and_then(|name| self.written_row(name)),
            Entity::BuiltIn { usage, .. } => Some((*usage).to_owned()),
            Entity::Column(..) | Entity::Choice(..) | Entity::Local(..) | Entity::Item(_) => None,
            _ => declaration.map(|declaration| self.written(declaration.span, 8)),
        };
        let rule = self.open.selection.house_rules().find(|rule| {
            declaration.is_some_and(|own| {
                rule.declaration.span != own.span && rule.declaration.span.contains(own.span)
            })
        });
        let mut summary = self.summary(entity) + ".";
        if let Some(rule) = rule
            && !matches!(entity, Entity::Local(..))
        {
            summary += &format!(" It comes from the house rule `{}`.", rule.name().text);
        }
        Card {
            written,
            summary,
            doc: self.doc(entity),
            changes: self.amendments(entity),
        }
    }

    pub fn doc(&self, entity: &Entity) -> Option<Arc<str>> {
        match *entity {
            Entity::Value(def) => self.graph[def].doc.clone(),
            Entity::Table(table) | Entity::Column(table, _) => self.graph[table].doc.clone(),
            Entity::Row(_) | Entity::Choice(..) | Entity::Local(..) | Entity::Item(_) => None,
            _ => self.declaration(self.declared_at(entity)?)?.doc.clone(),
        }
    }

    pub fn summary(&self, entity: &Entity) -> String {
        let graph = self.graph;
        let typed = |what: String, ty: &Type| match ty {
            Type::Unknown => what,
            _ => format!("{what}: {}", graph.describe(ty)),
        };
        match entity {
            Entity::Value(def) => typed(self.role(*def), &graph[*def].ty),
            Entity::Table(table) => {
                let table = &graph[*table];
                let keys = (0..table.keys.len()).map(|key| format!("`{}`", table.key(key).name));
                let noun = if table.is_grid { "cell" } else { "row" };
                let size = counted(graph[table.root].rows.len(), noun);
                format!("Table of {size}, looked up by {}", listed(keys, "and"))
            }
            Entity::Column(table, column) => typed(
                format!("Column of `{}`", graph[*table].name),
                &graph[*table].columns[*column].ty,
            ),
            Entity::Row(row) => format!("Row of `{}`", graph[graph[*row].section].title),
            Entity::Choice(_, choices) => {
                format!("Choice: {}", graph.describe(&Type::Choice(choices.clone())))
            }
            Entity::Part(part) => format!(
                "Part with {}",
                counted(graph.inputs(*part).count(), "input")
            ),
            Entity::Check(part, check) => {
                label(graph[*part].checks[*check].kind.word()) + &self.of(*part)
            }
            Entity::Unit(name, _) => self.unit_summary(name),
            Entity::HouseRule(_) => "House rule".to_owned(),
            Entity::Ruleset(..) => "Ruleset".to_owned(),
            Entity::Local(_, ty) => typed("Name inside this formula".to_owned(), ty),
            Entity::Item(_) => "Item of this vehicle".to_owned(),
            Entity::Unfinished(_) => "Its declaration has a mistake".to_owned(),
            Entity::BuiltIn { usage, .. } if usage.contains('(') => "Built-in function".to_owned(),
            Entity::BuiltIn { .. } => "Built-in value, which every vehicle has".to_owned(),
            Entity::DesignValue(_, ty) => typed("Value of the design".to_owned(), ty),
            Entity::Keyword(_) => String::new(),
        }
    }

    fn declaration(&self, name: Span) -> Option<&Declaration> {
        let files = self.open.selection.files();
        let file = files.into_iter().find(|file| file.id == name.file)?;
        holding(&file.declarations, name)
    }

    fn of(&self, part: PartId) -> String {
        match part {
            PartId::VEHICLE => String::new(),
            _ => format!(" of `{}`", self.graph[part].name),
        }
    }

    fn role(&self, def: DefId) -> String {
        let role = match self.graph[def].role {
            Role::Input if self.graph[def].formula.is_none() => "Input with no default",
            Role::Input => "Input",
            Role::Function => "Function",
            _ => "Formula",
        };
        role.to_owned() + &self.of(self.graph[def].owner)
    }

    /// Describes a unit. A built-in one is shown in the first metric unit that measures the same.
    fn unit_summary(&self, name: &str) -> String {
        const METRIC: [&str; 13] = [
            "kg", "m", "s", "m2", "L", "kph", "N", "kJ", "kW", "kPa", "deg", "t", "h",
        ];
        let is_own = self.graph.units.contains_key(name);
        let Some(unit) = STANDARD.get(name).filter(|_| !is_own) else {
            return "Unit".to_owned();
        };
        let same = METRIC
            .into_iter()
            .find_map(|other| Some((other, unit.factor_to(STANDARD.get(other)?)?)));
        match same.filter(|&(other, _)| other != name) {
            Some((other, factor)) => format!("Built-in unit: {} {other}", digits::full(factor)),
            None => "Built-in unit".to_owned(),
        }
    }

    /// Quotes at most `most` lines of a declaration, moved to the margin.
    fn written(&self, span: Span, most: usize) -> String {
        let text = &self.workspace.sources.get(span.file).text;
        let margin = line_before(text, span.start as usize);
        let mut lines = layout::lines(&text[span.range()])
            .map(|(_, line)| clip(line.strip_prefix(margin).unwrap_or(line), 200));
        let shown = lines.by_ref().take(most).join("\n");
        let has_more = lines.next().is_some() && most > 1;
        shown + if has_more { "\n  …" } else { "" }
    }

    /// Quotes the row that holds `span`, under its headings.
    fn written_row(&self, span: Span) -> Option<String> {
        let rows = match &self.declaration(span)?.kind {
            DeclarationKind::Table(table) => &table.rows,
            DeclarationKind::AddRows(_, rows) => rows,
            _ => return None,
        };
        let text = &self.workspace.sources.get(span.file).text;
        let line = |span: Span| clip(text[line_around(text, span.start as usize)].trim(), 200);
        let headings = line(rows.headings.first()?.name.span);
        Some(format!("{headings}\n{}", line(span)))
    }

    /// Lists what house rules do to an entity. It reads their text, so none has to be turned on.
    fn amendments(&self, entity: &Entity) -> Vec<Amendment> {
        let mut found = Vec::new();
        for rule in self.open.selection.house_rules() {
            let mut all = rule.syntax.body.iter().map(|own| ("", own)).collect_vec();
            for outer in &rule.syntax.body {
                if let DeclarationKind::Extend(part, body) = &outer.kind {
                    all.extend(body.iter().map(|inner| (&*part.text, inner)));
                }
            }
            all.retain(|(part, declaration)| self.amends(declaration, part, entity));
            for (_, declaration) in all {
                let written = if matches!(declaration.kind, DeclarationKind::Change(_)) {
                    single_spaced(self.workspace.sources.text(declaration.span))
                } else {
                    self.written(declaration.span, 1)
                };
                found.push(Amendment {
                    rule: rule.name().text.clone(),
                    title: rule.title(),
                    written: clip(written.trim_end_matches([' ', '{']), 100).into_owned(),
                });
            }
        }
        found
    }

    /// Says whether a house rule's declaration, which may extend `part`, works on an entity.
    fn amends(&self, declaration: &Declaration, part: &str, entity: &Entity) -> bool {
        let graph = self.graph;
        let target = match &declaration.kind {
            DeclarationKind::Change(change) => ChangeTarget::read(&change.target),
            DeclarationKind::Remove(target) => ChangeTarget::read(target),
            DeclarationKind::AddRows(root, _)
            | DeclarationKind::AddColumns(root, _)
            | DeclarationKind::Extend(root, _) => Some(ChangeTarget::named(root)),
            _ => None,
        };
        let Some(target) = target else { return false };
        let (root, field) = (&*target.root.text, target.field.map(|field| &*field.text));
        let (owner, name) = field.map_or((part, root), |field| {
            (if root == "vehicle" { "" } else { root }, field)
        });
        let is_key = |key: &&Expr| match &key.kind {
            ExprKind::Text(key) => fold(key) == fold(entity.name(graph)),
            _ => false,
        };
        let is_in = |own: PartId| *graph[own].name == *owner && entity.name(graph) == name;
        match *entity {
            Entity::Value(def) => {
                is_in(graph[def].owner)
                    && target.parameters.is_some() == (graph[def].role == Role::Function)
                    && !matches!(declaration.kind, DeclarationKind::Remove(_))
            }
            Entity::Check(own, _) => match &declaration.kind {
                DeclarationKind::Change(change) if change.formula.is_some() => false,
                _ => is_in(own),
            },
            Entity::Table(_) | Entity::Part(_) => entity.name(graph) == root,
            Entity::Column(table, _) => {
                *graph[table].name == *root && field == Some(entity.name(graph))
            }
            Entity::Row(row) => {
                *graph[graph[row].table].name == *root && target.keys.last().is_some_and(is_key)
            }
            _ => false,
        }
    }
}
