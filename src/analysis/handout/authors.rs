//! Finds which house rule wrote, changed or removed a piece of a table.

use super::RemovedRow;
use crate::language::graph::{Content, Graph, RowId, Table};
use crate::language::house::{ChangeTarget, Rule};
use crate::language::source::{Sources, Span};
use crate::language::syntax::tree::{DeclarationKind, Expr, ExprKind};
use crate::project::RuleSelection;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The declarations of the active house rules, by their places in the graph's list.
pub struct Authors<'a>(BTreeMap<usize, Rule<'a>>);

impl<'a> Authors<'a> {
    pub fn new(graph: &Graph, selection: &'a RuleSelection) -> Authors<'a> {
        let active = selection.house_rules().filter_map(|rule| {
            let mut names = graph.house_rules.iter().map(|active| &active.name);
            Some((names.position(|name| *name == rule.name().text)?, rule))
        });
        Authors(active.collect())
    }

    pub fn doc(&self, rule: usize) -> Option<&str> {
        self.0.get(&rule)?.declaration.doc.as_deref()
    }

    /// Finds the house rule within which something is written.
    pub fn at(&self, span: Span) -> Option<usize> {
        let mut rules = self.0.iter();
        let (&index, _) = rules.find(|(_, rule)| rule.declaration.span.contains(span))?;
        Some(index)
    }

    /// Lists the rules that changed a cell, and not those that only brought its row or column.
    pub fn changers(&self, graph: &Graph, row: RowId, index: usize) -> Vec<usize> {
        let (row, cell) = (&graph[row], graph[row].cells[index]);
        let table = &graph[row.table];
        if let Content::Formula(def) = cell.content {
            let steps = graph.steps(def).into_iter();
            return steps
                .filter_map(|step| graph[step].written_by)
                .unique()
                .collect();
        }
        // A die's totals and a redirection are changed by writing the cell again.
        let is_own = |&rule: &usize| {
            row.added_by == Some(rule) || self.at(table.columns[index].span) == Some(rule)
        };
        Vec::from_iter(self.at(cell.span).filter(|rule| !is_own(rule)))
    }

    /// The graph keeps neither the spelling of a removed row nor who removed it.
    pub fn removed(&self, table: &Table, sources: &Sources) -> Vec<RemovedRow> {
        let key = |key: &&Expr| match &key.kind {
            ExprKind::Text(text) => text.to_string(),
            _ => sources.text(key.span).to_owned(),
        };
        let mut removed = Vec::new();
        for (&removed_by, rule) in &self.0 {
            for line in &rule.syntax.body {
                if let DeclarationKind::Remove(target) = &line.kind
                    && let Some(target) = ChangeTarget::read(target)
                    && target.root.text == table.name
                    && !target.keys.is_empty()
                {
                    let name = target.keys.iter().map(key).join(", ");
                    removed.push(RemovedRow { name, removed_by });
                }
            }
        }
        removed
    }
}
