//! Reads the one declaration, cell or vehicle that the cursor is in, with the checked rules to hand.

use super::site::{CellSite, Site};
use super::tokens::{TokenKind, Tokens};
use crate::language::graph::{Graph, PartId, TableId, Type};
use crate::language::source::{FileId, Span};
use crate::project::{RuleSelection, Workspace};
use std::cell::Cell;

pub struct Reader<'a> {
    pub workspace: &'a Workspace,
    pub plan: &'a RuleSelection,
    pub graph: &'a Graph,
    pub file: FileId,
    pub tokens: Tokens<'a>,
    pub ground: Context,
    /// The part whose names a formula here reads first.
    pub part: PartId,
    /// How many steps have gone into the type that is being followed.
    pub effort: Cell<usize>,
}

/// What kind of text the tokens are.
pub enum Context {
    /// A declaration, and the words that may start one there.
    Declaration(&'static [&'static str]),
    Heading(Option<TableId>),
    /// A cell that holds this type.
    Cell(Type),
    Toml,
    Json,
}

#[rustfmt::skip]
mod starts {
    pub const RULESET: &[&str] = &[
        "input", "table", "part", "function", "unit", "error", "violation", "warning", "note", "sheet", "summary",
        "example", "house rule", "ruleset", "extends", "source", "licence",
    ];
    pub const RULE: &[&str] = &[
        "change", "add to", "remove", "extend", "needs", "after", "excludes", "input", "table", "part", "function",
        "unit", "error", "violation", "warning", "note", "sheet", "summary", "example",
    ];
    pub const PART: &[&str] = &["input", "function", "part", "error", "violation", "warning", "note", "sheet"];
    pub const EXTENSION: &[&str] =
        &["change", "remove", "input", "function", "part", "error", "violation", "warning", "note", "sheet"];
    pub const EXAMPLE: &[&str] = &["given", "expect", "with"];
}

impl<'a> Reader<'a> {
    pub fn of_vehicle(workspace: &'a Workspace, plan: &'a RuleSelection, graph: &'a Graph, file: FileId) -> Reader<'a> {
        let tokens = Tokens::of_vehicle(&workspace.sources.get(file).text);
        let ground = if tokens.code(0) == "{" { Context::Json } else { Context::Toml };
        Reader { workspace, plan, graph, file, tokens, ground, part: PartId::VEHICLE, effort: Cell::new(0) }
    }

    pub fn of_rules(
        workspace: &'a Workspace,
        plan: &'a RuleSelection,
        graph: &'a Graph,
        site: &Site,
        at: Span,
    ) -> Reader<'a> {
        let (text, offset) = (&workspace.sources.get(at.file).text, at.start as usize);
        let (tokens, ground) = match site.cell(text, offset) {
            Some(cell) => read_cell(graph, text, cell, offset),
            None => (Tokens::of_rules(text, site.range.clone()), Context::Declaration(starts_at(site))),
        };
        let part_named = |name: &str| graph.parts.iter().position(|part| *part.name == *name);
        // The formula of `change Load.weight` reads the names of `Load`.
        let owner = (tokens.code(0) == "change" && tokens.code(2) == ".").then(|| part_named(&tokens.name(1)));
        let part = PartId(owner.unwrap_or_else(|| part_named(&site.part?.text)).unwrap_or(0) as u32);
        Reader { workspace, plan, graph, file: at.file, tokens, ground, part, effort: Cell::new(0) }
    }

    pub fn span(&self, index: usize) -> Span {
        Span::new(self.file, self.tokens.list[index].range.clone())
    }

    pub fn is_vehicle(&self) -> bool {
        matches!(self.ground, Context::Toml | Context::Json)
    }

    /// The word that says what kind of declaration this is. A formula has none, even if it is called `table`.
    pub fn opening(&self) -> &'a str {
        let is_formula = self.tokens.is_any(1, &[":", "=", "when", "starting"]);
        if matches!(self.ground, Context::Declaration(_)) && !is_formula { self.tokens.code(0) } else { "" }
    }

    /// Whether a token is the `=` of a setting, or the `:` that JSON has for it.
    pub fn is_equals(&self, index: usize) -> bool {
        self.tokens.code(index) == if matches!(self.ground, Context::Json) { ":" } else { "=" }
    }
}

fn starts_at(site: &Site) -> &'static [&'static str] {
    match (site.example, site.rule, site.part) {
        (Some(_), ..) => starts::EXAMPLE,
        (_, Some(_), Some(_)) => starts::EXTENSION,
        (_, Some(_), None) => starts::RULE,
        (_, None, Some(_)) => starts::PART,
        (_, None, None) => starts::RULESET,
    }
}

pub fn table_named(graph: &Graph, name: &str) -> Option<TableId> {
    graph.tables.iter().position(|table| &*table.name == name).map(|index| TableId(index as u32))
}

fn read_cell<'a>(graph: &Graph, text: &'a str, cell: CellSite, offset: usize) -> (Tokens<'a>, Context) {
    let opening = Tokens::of_rules(text, cell.opening.clone());
    let table = table_named(
        graph,
        &crate::language::source::words::compose(opening.code(if opening.code(0) == "add" { 2 } else { 1 })),
    );
    let is_grid = table.is_some_and(|table| graph[table].is_grid);
    if cell.is_heading && !(is_grid && cell.index > 0) {
        return (Tokens::of_rules(text, cell.range), Context::Heading(table));
    }
    let heading = Tokens::of_rules(text, cell.heading);
    let column = table.map(|table| &graph[table]).and_then(|table| {
        let name = (heading.sort(0) == Some(TokenKind::Word)).then(|| heading.name(0));
        let index = match (is_grid, name.as_deref()) {
            (true, _) if cell.is_heading => 1,
            (true, _) => cell.index.min(1) * 2,
            // An `instead` cell names sections, which are the values of the first key.
            (_, Some("instead")) if table.keys.len() > 1 => {
                return Some(table.columns[table.keys[0]].ty.clone().list());
            }
            (_, name) => table.column(name?)?,
        };
        Some(table.columns[index].ty.clone())
    });
    let ty = column.unwrap_or_default();
    let is_names = ty.element().is_name() && !(ty.is_list() && text[cell.range.clone()].trim_start().starts_with('['));
    let tokens = match is_names {
        true => Tokens::of_names(text, cell.range, ty.is_list(), offset),
        false => Tokens::of_rules(text, cell.range),
    };
    (tokens, Context::Cell(ty))
}
