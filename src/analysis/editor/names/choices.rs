//! Lists the rows, choices or items that a text could name.

use super::meaning::Meaning;
use super::reader::Reader;
use super::slot::Slot;
use super::tokens::TokenKind;
use crate::language::graph::{DefId, Domain, Node, NodeId, Operation, PartId, SectionId, TableId, TextId, Type, Value};

impl Reader<'_> {
    pub fn choices(&self, index: usize) -> Vec<Meaning> {
        match self.wanted(index) {
            Some(Type::Section(table, depth)) => self.keys(table, depth, index),
            Some(Type::Row(table)) => self.rows(self.own_section(index).unwrap_or(self.graph[table].root)),
            Some(Type::Item(part))
                if self
                    .input_for(index)
                    .is_some_and(|(_, def)| matches!(self.graph[def].domain, Domain::Link { .. })) =>
            {
                self.items(part)
            }
            ty => self.names_of(&ty.unwrap_or_default()),
        }
    }

    fn names_of(&self, ty: &Type) -> Vec<Meaning> {
        let graph = self.graph;
        match ty {
            Type::Row(table) => self.rows(graph[*table].root),
            Type::Choice(choices) => match self.column_of(choices) {
                Some((table, column)) if graph[table].keys.last() == Some(&column) && !graph[table].is_grid => {
                    self.rows(graph[table].root)
                }
                _ => choices.0.values().map(|&name| Meaning::Choice(choices.clone(), name)).collect(),
            },
            Type::YesNo if self.is_vehicle() => vec![Meaning::Keyword("true"), Meaning::Keyword("false")],
            Type::YesNo => vec![Meaning::Keyword("yes"), Meaning::Keyword("no")],
            _ => Vec::new(),
        }
    }

    fn rows(&self, section: SectionId) -> Vec<Meaning> {
        self.graph.choosable(section).map(Meaning::Row).collect()
    }

    /// The keys that can stand in `Table[…]`, after the keys that are written before them.
    fn keys(&self, id: TableId, depth: usize, index: usize) -> Vec<Meaning> {
        let (graph, tokens, table) = (self.graph, &self.tokens, &self.graph[id]);
        let Some(column) = table.keys.get(depth).map(|&key| &table.columns[key]) else { return Vec::new() };
        let mut earlier: Vec<usize> = tokens.earlier(index).filter(|&other| tokens.code(other) != ",").collect();
        earlier.reverse();
        let written = earlier.iter().map(|&key| self.text_key(key));
        let section = self.descend(table.root, written).filter(|_| earlier.len() == depth);
        let is_own =
            matches!(&column.ty, Type::Choice(choices) if self.column_of(choices).is_some_and(|(own, _)| own == id));
        if depth + 1 == table.keys.len() && !table.is_grid && (is_own || matches!(column.ty, Type::Text)) {
            return self.rows(section.unwrap_or(table.root));
        }
        let mut names = self.names_of(&column.ty);
        let is_there = |name: &str, section: SectionId| {
            graph.texts.key_of(name).is_some_and(|key| graph[section].named(key).is_some())
        };
        names.retain(|meaning| section.is_none_or(|section| is_there(&self.name(meaning), section)));
        names
    }

    fn text_key(&self, index: usize) -> Option<TextId> {
        self.graph.texts.key_of(&self.tokens.name(index)).filter(|_| self.tokens.sort(index) == Some(TokenKind::Text))
    }

    fn descend(&self, from: SectionId, mut keys: impl Iterator<Item = Option<TextId>>) -> Option<SectionId> {
        keys.try_fold(from, |section, key| match self.graph[section].named(key?)? {
            Value::Section(inner) => Some(inner),
            _ => None,
        })
    }

    /// The key that a value is given for, and its input.
    fn input_for(&self, value: usize) -> Option<(usize, DefId)> {
        let key = self.key_of(value)?;
        let Meaning::Value(def) = self.meaning(key)? else { return None };
        Some((key, def))
    }

    /// For an input of a type such as `Finds[kind]`, the section that the `kind` beside it picks.
    fn own_section(&self, value: usize) -> Option<SectionId> {
        let (key, def) = self.input_for(value)?;
        let Domain::Section(node) = self.graph[def].domain else { return None };
        let (root, keys) = match &self.graph[node] {
            Node::Operation(Operation::Lookup, operands) => operands.split_first()?,
            _ => (&node, &[][..]),
        };
        let Node::Constant(Value::Section(root)) = self.graph[*root] else { return None };
        self.descend(root, keys.iter().map(|&node| self.given_name(node, key, def)))
    }

    /// The name that a node comes to, if it is written out, or is an input given near the key of `asking`.
    fn given_name(&self, node: NodeId, key: usize, asking: DefId) -> Option<TextId> {
        let graph = self.graph;
        let def = match graph[node] {
            Node::Constant(Value::Text(name)) => return Some(graph.texts.key(name)),
            Node::Constant(Value::Row(row)) => return Some(graph.texts.key(graph[row].name)),
            Node::Read(def) => def,
            _ => return None,
        };
        let is_near = |&other: &usize| match graph[def].owner == graph[asking].owner {
            true => self.item_of(other) == self.item_of(key),
            false => matches!(self.slot(other), Slot::Input(part) if part == graph[def].owner),
        };
        let given =
            self.keys_called(&graph[def].name).filter(is_near).min_by_key(|&other| (other > key, other.abs_diff(key)));
        self.text_key(given? + 2)
    }

    /// The items of a part that this file gives a name.
    fn items(&self, part: PartId) -> Vec<Meaning> {
        let named = self.keys_called("name").filter(|&key| self.tokens.sort(key + 2) == Some(TokenKind::Text));
        named
            .filter(|&key| matches!(self.slot(key), Slot::Input(own) if own == part))
            .map(|key| Meaning::Item(key + 2))
            .collect()
    }
}
