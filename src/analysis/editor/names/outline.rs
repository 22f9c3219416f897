//! A file's declarations, as a table of contents.

use super::Icon;
use super::site::body;
use crate::language::source::words::{clip, single_spaced};
use crate::language::source::{Sources, Span};
use crate::language::syntax::tree::{Declaration, Kind};

#[derive(Debug)]
pub struct Heading {
    pub name: String,
    pub detail: String,
    pub icon: Icon,
    pub name_span: Span,
    pub span: Span,
    pub inside: Vec<Heading>,
}

pub fn outline(declarations: &[Declaration], sources: &Sources) -> Vec<Heading> {
    declarations.iter().filter_map(|declaration| heading(declaration, sources)).collect()
}

fn heading(declaration: &Declaration, sources: &Sources) -> Option<Heading> {
    let (name_span, icon, detail) = match &declaration.kind {
        Kind::Header(header) => {
            (header.name.span, Icon::Rules, header.title.as_ref().map_or("extends", |title| &title.text))
        }
        Kind::Unit(unit) => (unit.name.span, Icon::Unit, "unit"),
        Kind::Table(table) => (table.name.span, Icon::Table, "table"),
        Kind::Part(name, _) => (name.span, Icon::Part, "part"),
        Kind::Value(value) => {
            let icon = match (value.is_input, &value.parameters) {
                (true, _) => Icon::Input,
                (false, Some(_)) => Icon::Function,
                (false, None) => Icon::Formula,
            };
            (value.name.span, icon, value.ty.as_ref().map_or("", |ty| sources.text(ty.span)))
        }
        Kind::Check(check) => (check.name.span, Icon::Check, check.kind.word()),
        Kind::Sheet(title, _) => (title.span, Icon::Sheet, "sheet"),
        Kind::Example(example) => (example.title.span, Icon::Example, "example"),
        Kind::HouseRule(rule) => {
            (rule.name.span, Icon::Rules, rule.title.as_ref().map_or("house rule", |title| &title.text))
        }
        Kind::Change(change) => (change.target.span, Icon::Formula, "change"),
        Kind::Remove(target) => (target.span, Icon::Formula, "remove"),
        Kind::AddRows(name, _) => (name.span, Icon::Table, "add to"),
        Kind::AddColumns(name, _) => (name.span, Icon::Table, "extend"),
        Kind::Extend(name, _) => (name.span, Icon::Part, "extend"),
        // It keeps its place while it is being rewritten.
        Kind::Broken(Some(name)) => (name.span, Icon::Formula, "unfinished"),
        _ => return None,
    };
    let one_line = |text: &str| clip(&single_spaced(text), 80).into_owned();
    let written = one_line(sources.text(name_span));
    let unquoted =
        written.strip_prefix('"').map(|title| title.trim_end_matches('"')).filter(|title| !title.trim().is_empty());
    Some(Heading {
        name: unquoted.unwrap_or(&written).to_owned(),
        detail: one_line(detail),
        icon,
        name_span,
        span: declaration.span,
        inside: outline(body(declaration).unwrap_or(&[]), sources),
    })
}
