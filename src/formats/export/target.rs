//! Finds the table, the section and the die column that the user asks for.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, SectionId, Table, Value};
use crate::language::source::Span;
use crate::language::source::words::{fold, listed, quoted};
use crate::language::syntax;
use crate::language::syntax::tree::*;
use itertools::Itertools;

pub struct ExportTarget {
    pub section: SectionId,
    pub die: Option<usize>,
    pub span: Span,
}

impl ExportTarget {
    pub fn read(graph: &Graph, wanted: &Name) -> Result<ExportTarget, Diagnostic> {
        let formula =
            syntax::formula(&wanted.text, wanted.span).map_err(|_| unknown_table(graph, wanted))?;
        let (section, die) = match &formula.kind {
            ExprKind::Field(of, name) => {
                let section = section(graph, of, wanted)?;
                (
                    section,
                    Some(die_column(&graph[graph[section].table], name)?),
                )
            }
            _ => (section(graph, &formula, wanted)?, None),
        };
        let span = wanted.span;
        Ok(ExportTarget { section, die, span })
    }
}

fn die_column(table: &Table, wanted: &Name) -> Result<usize, Diagnostic> {
    let name = |column: usize| &table.columns[column].name;
    let found = table.die_columns().find(|&die| *name(die) == wanted.text);
    found.ok_or_else(|| {
        let dice = table.die_columns().map(|die| format!("`{}`", name(die)));
        error!(
            UnknownName,
            "`{}` has no die column called `{}`", table.name, wanted.text
        )
        .at(wanted.span)
        .help(format!("It has {}.", listed(dice, "and")))
    })
}

fn section(graph: &Graph, formula: &Expr, wanted: &Name) -> Result<SectionId, Diagnostic> {
    match &formula.kind {
        ExprKind::Name(name) => {
            let key = fold(&name.text);
            let alike = graph.tables.iter().filter(|table| fold(&table.name) == key);
            let exact = alike.clone().find(|table| table.name == name.text);
            let table = exact.or(alike.exactly_one().ok());
            Ok(table.ok_or_else(|| unknown_table(graph, name))?.root)
        }
        ExprKind::Index(of, keys) => {
            let outer = section(graph, of, wanted)?;
            keys.iter()
                .try_fold(outer, |outer, key| inner(graph, outer, key))
        }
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
    let shown = quoted(&name.text);
    error!(UnknownName, "there is no table called {shown}")
        .at(name.span)
        .offer(&name.text, graph.tables.iter().map(|table| &*table.name))
}
