//! Lists a file's declarations, as a table of contents.

use super::Icon;
use super::site::body;
use crate::language::source::words::{clip, single_spaced};
use crate::language::source::{Sources, Span};
use crate::language::syntax::tree::{Declaration, DeclarationKind, Name};

#[derive(Debug)]
pub struct OutlineEntry {
    pub name: String,
    pub detail: String,
    pub icon: Icon,
    pub name_span: Span,
    pub span: Span,
    pub inside: Vec<OutlineEntry>,
}

pub fn outline(declarations: &[Declaration], sources: &Sources) -> Vec<OutlineEntry> {
    let entry = |declaration| heading(declaration, sources);
    declarations.iter().filter_map(entry).collect()
}

fn title_or<'a>(title: &'a Option<Name>, otherwise: &'a str) -> &'a str {
    title.as_ref().map_or(otherwise, |title| &title.text)
}

fn heading(declaration: &Declaration, sources: &Sources) -> Option<OutlineEntry> {
    let (name_span, icon, detail) = match &declaration.kind {
        DeclarationKind::Header(header) => (
            header.name.span,
            Icon::Rules,
            title_or(&header.title, "extends"),
        ),
        DeclarationKind::Unit(unit) => (unit.name.span, Icon::Unit, "unit"),
        DeclarationKind::Table(table) => (table.name.span, Icon::Table, "table"),
        DeclarationKind::Part(name, _) => (name.span, Icon::Part, "part"),
        DeclarationKind::Value(value) => {
            let icon = match (value.is_input, &value.parameters) {
                (true, _) => Icon::Input,
                (false, Some(_)) => Icon::Function,
                (false, None) => Icon::Formula,
            };
            let ty = value.ty.as_ref().map_or("", |ty| sources.text(ty.span));
            (value.name.span, icon, ty)
        }
        DeclarationKind::Check(check) => (check.name.span, Icon::Check, check.kind.word()),
        DeclarationKind::Sheet(title, _) => (title.span, Icon::Sheet, "sheet"),
        DeclarationKind::Example(example) => (example.title.span, Icon::Example, "example"),
        DeclarationKind::HouseRule(rule) => (
            rule.name.span,
            Icon::Rules,
            title_or(&rule.title, "house rule"),
        ),
        DeclarationKind::Change(change) => (change.target.span, Icon::Formula, "change"),
        DeclarationKind::Remove(target) => (target.span, Icon::Formula, "remove"),
        DeclarationKind::RemoveSheet(title) => (title.span, Icon::Sheet, "remove sheet"),
        DeclarationKind::Include(path) => (path.span, Icon::Rules, "include"),
        DeclarationKind::AddRows(name, _) => (name.span, Icon::Table, "add to"),
        DeclarationKind::AddColumns(name, _) => (name.span, Icon::Table, "extend"),
        DeclarationKind::Extend(name, _) => (name.span, Icon::Part, "extend"),
        // A declaration keeps its place while it is being rewritten.
        DeclarationKind::Broken(Some(name)) => (name.span, Icon::Formula, "unfinished"),
        _ => return None,
    };
    let one_line = |text: &str| clip(&single_spaced(text), 80).into_owned();
    let written = one_line(sources.text(name_span));
    let unquoted = written
        .strip_prefix('"')
        .map(|title| title.trim_end_matches('"'))
        .filter(|title| !title.trim().is_empty());
    Some(OutlineEntry {
        name: unquoted.unwrap_or(&written).to_owned(),
        detail: one_line(detail),
        icon,
        name_span,
        span: declaration.span,
        inside: outline(body(declaration).unwrap_or(&[]), sources),
    })
}
