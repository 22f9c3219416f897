//! What a name can mean, and where each thing is declared.

use super::reader::Reader;
use super::site::{flattened, holding};
use super::slot::Slot;
use super::tokens::TokenKind;
use crate::language::graph::{Choices, Content, DefId, PartId, Role, RowId, TableId, TextId, Type, Value};
use crate::language::source::Span;
use crate::language::source::words::fold;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Name, TypeKind};
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Meaning {
    /// An input, a formula or a function.
    Value(DefId),
    Table(TableId),
    Column(TableId, usize),
    Row(RowId),
    Choice(Arc<Choices>, TextId),
    Part(PartId),
    Check(PartId, usize),
    Unit(Arc<str>),
    HouseRule(Name),
    Ruleset(String),
    /// An argument, or what a `for` or a goal names, by the token that names it.
    Local(usize),
    /// One of a vehicle's items, by the token of its name.
    Item(usize),
    /// A name whose declaration does not parse yet.
    Unfinished(Name),
    /// A function's name, and how it is called.
    BuiltIn(&'static str, &'static str),
    Keyword(&'static str),
}

impl<'a> Reader<'a> {
    /// What the name at a token means.
    pub fn meaning(&self, index: usize) -> Option<Meaning> {
        let sort = self.tokens.sort(index).filter(|sort| matches!(sort, TokenKind::Word | TokenKind::Text))?;
        let (slot, name, span) = (self.slot(index), self.tokens.name(index), self.span(index));
        if matches!(slot, Slot::Nothing | Slot::Start(_)) {
            return self.declared(&name).into_iter().find(|meaning| self.place(meaning) == Some(span));
        }
        let mut found = self.candidates(&slot, index);
        let folded = fold(&name);
        found.retain(|meaning| match meaning {
            Meaning::Row(_) | Meaning::Choice(..) | Meaning::Item(_) => {
                sort == TokenKind::Text && fold(&self.name(meaning)) == folded
            }
            Meaning::Keyword(_) => false,
            _ => self.name(meaning) == name,
        });
        // Functions have names of their own, and two sections can each have a row of one name.
        let is_called = self.tokens.code(index + 1) == "(";
        let rank = |meaning: &Meaning| (self.is_function(meaning) != is_called, self.place(meaning) != Some(span));
        found.into_iter().min_by_key(rank)
    }

    pub fn is_function(&self, meaning: &Meaning) -> bool {
        matches!(*meaning, Meaning::BuiltIn(..))
            || matches!(*meaning, Meaning::Value(def) if self.graph[def].role == Role::Function)
    }

    /// What a declaration here could be declaring under this name.
    fn declared(&self, name: &str) -> Vec<Meaning> {
        let mut all = self.targets();
        all.extend(self.unfinished().chain([Meaning::Unit(name.into()), Meaning::Ruleset(name.into())]));
        all.retain(|meaning| self.name(meaning) == name);
        all
    }

    pub fn name<'m>(&self, meaning: &'m Meaning) -> Cow<'m, str>
    where
        'a: 'm,
    {
        let graph = self.graph;
        Cow::Borrowed(match meaning {
            Meaning::Value(def) => &graph[*def].name,
            Meaning::Table(table) => &graph[*table].name,
            Meaning::Column(table, column) => &graph[*table].columns[*column].name,
            Meaning::Row(row) => graph.row_name(*row),
            Meaning::Choice(_, name) => graph.texts.get(*name),
            Meaning::Part(part) => &graph[*part].name,
            Meaning::Check(part, check) => &graph[*part].checks[*check].name,
            Meaning::Unit(name)
            | Meaning::HouseRule(Name { text: name, .. })
            | Meaning::Unfinished(Name { text: name, .. }) => name,
            Meaning::Ruleset(name) => name,
            Meaning::Local(index) | Meaning::Item(index) => return self.tokens.name(*index),
            Meaning::BuiltIn(name, _) | Meaning::Keyword(name) => name,
        })
    }

    /// Where its name is declared. This is the same under any house rules, so it tells one thing from another.
    pub fn place(&self, meaning: &Meaning) -> Option<Span> {
        let graph = self.graph;
        match meaning {
            Meaning::Value(def) => Some(graph[*def].span),
            Meaning::Table(table) => Some(graph[*table].span),
            Meaning::Column(table, column) => Some(graph[*table].columns[*column].span),
            Meaning::Row(row) => Some(graph[*row].cells.get(*graph[graph[*row].table].keys.last()?)?.span),
            Meaning::Choice(choices, name) => self.choice_place(choices, *name),
            Meaning::Part(part) => Some(graph[*part].span),
            Meaning::Check(part, check) => Some(graph[*part].checks[*check].span),
            Meaning::HouseRule(name) | Meaning::Unfinished(name) => Some(name.span),
            Meaning::Local(index) | Meaning::Item(index) => Some(self.span(*index)),
            Meaning::Unit(name) => self.declarations().find_map(|declaration| match &declaration.kind {
                DeclarationKind::Unit(unit) if unit.name.text == *name => Some(unit.name.span),
                _ => None,
            }),
            Meaning::Ruleset(name) => self.declarations().find_map(|declaration| match &declaration.kind {
                DeclarationKind::Header(header) if !header.extends && *header.name.text == **name => {
                    Some(header.name.span)
                }
                _ => None,
            }),
            Meaning::BuiltIn(..) | Meaning::Keyword(_) => None,
        }
    }

    /// The first cell that holds a choice, or its place in a `one of`.
    fn choice_place(&self, choices: &Arc<Choices>, name: TextId) -> Option<Span> {
        let graph = self.graph;
        if let Some((table, column)) = self.column_of(choices) {
            let is_it = |content| matches!(content, Content::Constant(Value::Text(text)) if graph.texts.key(text) == graph.texts.key(name));
            let cells = graph.rows.iter().filter(|row| row.table == table).filter_map(|row| row.cells.get(column));
            return cells.into_iter().find(|cell| is_it(cell.content)).map(|cell| cell.span);
        }
        graph.definitions.iter().filter(|definition| is_of(&definition.ty, choices)).find_map(|definition| {
            let DeclarationKind::Value(value) = &self.declaration(definition.span)?.kind else { return None };
            let TypeKind::Choices(names) = &value.ty.as_ref()?.kind else { return None };
            let quoted = names.iter().find(|written| *written.text == *graph.texts.get(name))?.span;
            Some(quoted.within(1..quoted.range().len() - 1))
        })
    }

    /// The column whose cells these choices are. Others may borrow them, but those have a type written.
    pub fn column_of(&self, choices: &Arc<Choices>) -> Option<(TableId, usize)> {
        let has_type =
            |name: Span| self.workspace.sources.get(name.file).text[name.end as usize..].trim_start().starts_with(':');
        (0..).map(TableId).zip(&self.graph.tables).find_map(|(id, table)| {
            Some((id, table.columns.iter().position(|column| is_of(&column.ty, choices) && !has_type(column.span))?))
        })
    }

    /// Every declaration, whether its house rule is on or not.
    pub fn declarations(&self) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        self.plan.files().into_iter().flat_map(|file| flattened(&file.declarations))
    }

    pub fn declaration(&self, place: Span) -> Option<&'a Declaration> {
        holding(&self.plan.files().into_iter().find(|file| file.id == place.file)?.declarations, place)
    }
}

fn is_of(ty: &Type, choices: &Arc<Choices>) -> bool {
    matches!(ty.element(), Type::Choice(own) if Arc::ptr_eq(own, choices))
}
