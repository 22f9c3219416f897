//! Finds the table, the section and the die column that the user asks for.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, SectionId, Value};
use crate::language::source::Span;
use crate::language::source::words::{fold, listed, quoted};
use crate::language::syntax;
use crate::language::syntax::tree::*;

pub struct ExportTarget {
    pub section: SectionId,
    pub die: Option<usize>,
    pub span: Span,
}

impl ExportTarget {
    pub fn read(graph: &Graph, wanted: &Name) -> Result<ExportTarget, Diagnostic> {
        let formula =
            syntax::formula(&wanted.text, wanted.span).map_err(|_| unknown_table(graph, wanted))?;
        let ExprKind::Field(of, name) = &formula.kind else {
            return Ok(ExportTarget {
                section: section(graph, &formula, wanted)?,
                die: None,
                span: wanted.span,
            });
        };
        let section = section(graph, of, wanted)?;
        let table = &graph[graph[section].table];
        let die = table
            .die_columns()
            .find(|&column| table.columns[column].name == name.text)
            .ok_or_else(|| {
                let dice = listed(
                    table
                        .die_columns()
                        .map(|column| format!("`{}`", table.columns[column].name)),
                    "and",
                );
                error!(
                    UnknownName,
                    "`{}` has no die column called `{}`", table.name, name.text
                )
                .at(name.span)
                .help(format!("It has {dice}."))
            })?;
        Ok(ExportTarget {
            section,
            die: Some(die),
            span: wanted.span,
        })
    }
}

fn section(graph: &Graph, formula: &Expr, wanted: &Name) -> Result<SectionId, Diagnostic> {
    match &formula.kind {
        ExprKind::Name(name) => {
            let alike = || {
                graph
                    .tables
                    .iter()
                    .filter(|table| fold(&table.name) == fold(&name.text))
            };
            let table = alike()
                .find(|table| table.name == name.text)
                .or(alike().next().filter(|_| alike().count() == 1));
            table
                .map(|table| table.root)
                .ok_or_else(|| unknown_table(graph, name))
        }
        ExprKind::Index(of, keys) => keys
            .iter()
            .try_fold(section(graph, of, wanted)?, |outer, key| {
                inner(graph, outer, key)
            }),
        _ => Err(unknown_table(graph, wanted)),
    }
}

fn inner(graph: &Graph, outer: SectionId, key: &Expr) -> Result<SectionId, Diagnostic> {
    // A shell takes the quotes off `Finds["Rare"]`.
    let name = match &key.kind {
        ExprKind::Text(text) | ExprKind::Name(Name { text, .. }) => text.to_string(),
        ExprKind::YesNo(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        _ => key
            .plain_number()
            .map_or_else(String::new, |number| number.to_string()),
    };
    let named = graph
        .texts
        .key_of(&name)
        .and_then(|name| graph[outer].named(name));
    match named.or_else(|| graph[outer].numbered(key.plain_number()?)) {
        Some(Value::Section(inner)) => Ok(inner),
        Some(_) => Err(
            error!(Usage, "{} is one row, and not a section", quoted(&name))
                .at(key.span)
                .help(format!("Export `{}`.", graph[outer].title)),
        ),
        None => Err(graph.unknown_key(&name, outer, key.span)),
    }
}

fn unknown_table(graph: &Graph, name: &Name) -> Diagnostic {
    let problem = error!(
        UnknownName,
        "there is no table called {}",
        quoted(&name.text)
    );
    problem
        .at(name.span)
        .offer(&name.text, graph.tables.iter().map(|table| &*table.name))
}
