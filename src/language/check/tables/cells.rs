//! Reads each cell as its column's type.

use super::draft::{DraftRow, TableDraft};
use crate::language::check::Checker;
use crate::language::check::declare::named;
use crate::language::check::definition::{Body, PendingDefinition};
use crate::language::diagnostic::{Code, Diagnostic, error, is_flood};
use crate::language::graph::{
    self, Content, Definition, Measure, PartId, Role, RowId, TableId, Type, Value,
};
use crate::language::house::{ChangeStep, Origin};
use crate::language::quantity::unit::Unit;
use crate::language::source::words::{is_dash, quoted, yes_or_no};
use crate::language::syntax;
use crate::language::syntax::tree::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl<'a> Checker<'a> {
    pub fn fill_cells(&mut self, table: TableId, draft: &TableDraft<'a>, first: RowId) {
        // Dice are slow to parse, and a long column has few different ones.
        let mut known_dice: FxHashMap<&str, Content> = FxHashMap::default();
        for (row, id) in draft.rows.iter().zip((first.0..).map(RowId)) {
            let cells = (0..draft.columns.len()).map(|column| {
                let span = draft.cell(row, column).map_or(row.span, |cell| cell.span);
                let is_dice = matches!(self.graph[table].columns[column].ty, Type::Dice)
                    && row.changes.is_empty()
                    && !draft.redirects(row);
                let text = draft
                    .cell(row, column)
                    .filter(|_| is_dice)
                    .map(|cell| &*cell.text);
                let content = match text.and_then(|text| known_dice.get(text)) {
                    _ if is_flood(&self.problems) => Content::NotAvailable,
                    Some(&known) => known,
                    None => self.content(table, draft, row, id, column),
                };
                if let (Some(text), Content::Constant(_)) = (text, content) {
                    known_dice.insert(text, content);
                }
                graph::Cell { content, span }
            });
            self.graph[id].cells = cells.collect();
        }
    }

    fn content(
        &mut self,
        table: TableId,
        draft: &TableDraft<'a>,
        row: &DraftRow<'a>,
        id: RowId,
        column: usize,
    ) -> Content {
        let heading = &draft.columns[column];
        let ty = self.graph[table].columns[column].ty.clone();
        let cell = draft.available(row, column);
        if heading.die.is_some() || draft.keys.contains(&column) && ty.measure().is_some() {
            let band = cell.and_then(|cell| self.read_band(cell, &ty, heading.die.as_ref()).ok());
            let point = band.and_then(|band| band.point()).map(Value::Number);
            return point.map_or(Content::NotAvailable, Content::Constant);
        }
        if draft.redirects(row) {
            if let Some(cell) = cell {
                self.record_listed(cell, |checker, names| names.values_of(&checker.graph, &ty));
            }
            return Content::NotAvailable;
        }
        let changes = row.changes.iter().filter(|(changed, _)| *changed == column);
        let changes: Vec<ChangeStep> = changes.map(|(_, step)| step.clone()).collect();
        let span = cell.map_or(row.span, |cell| cell.span);
        let empty = |kind| Some(Expr { span, kind });
        let formula = match cell {
            Some(_) if ty.is_unknown() => None,
            Some(cell) => {
                let read = self.cell_formula(draft, cell, heading, &ty);
                read.map_err(|problem| self.problems.push(problem)).ok()
            }
            None if draft.cell(row, column).is_some() => None,
            None if matches!(ty, Type::Text) => empty(ExprKind::Text("".into())),
            None if ty.is_list() => empty(ExprKind::List(Vec::new())),
            None => {
                if changes.is_empty() && !ty.is_unknown() {
                    self.problems.push(blank(row, column, heading));
                }
                None
            }
        };
        if changes.is_empty() {
            let Some(formula) = &formula else {
                return Content::NotAvailable;
            };
            if let Some(constant) = self.constant_cell(formula, &ty) {
                return constant;
            }
        }
        let text = self.graph.cell_name(id, column).into();
        let history = self.history(&changes, format_args!("`{text}`"));
        let (doc, rule) = (draft.origin.doc.clone(), row.rule);
        let definition = Definition {
            role: Role::Cell,
            ty,
            ..named(PartId::VEHICLE, &Name { text, span }, &Origin { doc, rule })
        };
        let def = self.add_definition(definition, PendingDefinition::default());
        self.pending_mut(def).lone = true;
        let original = formula.map(|formula| {
            let span = formula.span;
            (Body::Parsed(Rc::new(formula)), span, rule)
        });
        self.write_steps(def, original, history);
        Content::Formula(def)
    }

    fn cell_formula(
        &mut self,
        draft: &TableDraft,
        cell: &CellSyntax,
        heading: &HeadingSyntax,
        ty: &Type,
    ) -> Result<Expr, Diagnostic> {
        let CellSyntax { text, span } = cell;
        let kind = match ty {
            _ if ty.is_name() => ExprKind::Text(text.clone()),
            Type::List(element) if element.is_name() && !text.starts_with('[') => {
                self.record_listed(cell, |checker, names| names.values_of(&checker.graph, ty));
                let names = text
                    .split(',')
                    .map(|name| ExprKind::Text(name.trim().into()));
                ExprKind::List(names.map(|kind| Expr { span: *span, kind }).collect())
            }
            Type::YesNo if let Some(truth) = yes_or_no(text) => ExprKind::YesNo(truth),
            Type::Number(measure) if let Some(quantity) = self.cell_figure(cell, measure) => {
                ExprKind::Quantity(quantity)
            }
            Type::Dice if let Some(range) = syntax::dice_range(text, *span) => {
                let (dice, quantity) = (range?, None);
                ExprKind::Dice(DiceSyntax { dice, quantity }.into())
            }
            _ => {
                let formula = syntax::formula(text, *span);
                let start = text.split(is_dash).next().unwrap_or("");
                let starts_with_dice = start.contains(['d', 'D']);
                let is_range = !(text.contains(' ')
                    || matches!(ty, Type::Dice) && starts_with_dice)
                    && text.contains(is_dash)
                    && syntax::key(text, *span)
                        .is_some_and(|key| key.iter().all(|(_, edge)| !edge.is_fraction));
                let is_words = match &formula {
                    Ok(formula) => formula.as_name().is_some_and(|name| {
                        !self.is_value(&name.text) && !self.book.is_broken(&name.text)
                    }),
                    Err(problem) => {
                        problem.code == Code::Syntax
                            && text.starts_with(char::is_alphabetic)
                            && !text.contains(['(', '*', '+'])
                    }
                };
                if is_words {
                    self.record_in_scope(cell, || None);
                }
                let column = &heading.name.text;
                let help = if is_range {
                    "A range belongs in a key, or in a column of type `dice`. \
                     To subtract, put spaces around the minus."
                } else if is_words && heading.ty.is_none() && draft.is_grid {
                    let table = &draft.name.text;
                    &format!("If this grid holds words, start it `table {table}: text`.")
                } else if is_words && heading.ty.is_none() {
                    &format!("If this column holds words, head it `{column}: text`.")
                } else if is_words && matches!(ty, Type::YesNo) {
                    "Write yes or no, a condition, or -- if it is neither."
                } else if is_words && formula.is_err() {
                    "Write a value or a formula, or -- if there is none."
                } else {
                    return formula;
                };
                let problem = error!(
                    BadCell,
                    "{} is not {}",
                    quoted(text),
                    self.graph.describe(ty)
                );
                return Err(problem.at(*span).help(help));
            }
        };
        Ok(Expr { span: *span, kind })
    }

    /// Reads a cell as one number, unless it is also a formula that suits its column.
    /// So `1/2 s` is half a second under `s`, and a division under `1/s`.
    fn cell_figure(&self, cell: &CellSyntax, measure: &Measure) -> Option<Quantity> {
        let CellSyntax { text, span } = cell;
        let figure = self.graph.figure(text, measure, *span)?;
        if figure.is_bare() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(figure);
        }
        let is_known = |name: &str| self.is_value(name) || self.book.is_broken(name);
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let mut words = text
            .split(|c| !is_letter(c))
            .filter(|word| !word.is_empty());
        let first = words.next().unwrap_or("");
        // A sheet prints so many an hour as `5/h`.
        let is_divided = figure.is_bare() && text.contains('/');
        let has_name = !first.starts_with(char::is_numeric) && is_known(first)
            || is_divided && words.next_back().is_some_and(is_known);
        let fits_as_division = || {
            let unit = figure.unit.as_ref().map(|unit| self.graph.read_unit(unit));
            let unit = unit.unwrap_or(Ok(Unit::PLAIN)).ok();
            let divided = unit.and_then(|unit| unit.raised(-1.0));
            divided.is_some_and(|unit| unit.measures_same(&measure.unit))
        };
        let could_be_formula = has_name || figure.is_fraction && fits_as_division();
        (!could_be_formula || syntax::formula(text, *span).is_err()).then_some(figure)
    }

    /// Gives the content of a cell that is written out, and needs no definition of its own.
    fn constant_cell(&mut self, formula: &Expr, ty: &Type) -> Option<Content> {
        if let (Type::Dice, Some(dice)) = (ty, formula.plain_dice()) {
            return Some(Content::Constant(self.dice_value(dice)));
        }
        let (ExprKind::Quantity(_) | ExprKind::Text(_) | ExprKind::YesNo(_)) = formula.kind else {
            return None;
        };
        let nodes = self.graph.nodes.len();
        let node = self.lone_formula_as(formula, ty);
        let content = match self.constant(node) {
            None if self.ty(node).is_unknown() => Some(Content::NotAvailable),
            constant => constant.map(Content::Constant),
        };
        self.discard_nodes(nodes);
        content
    }
}

fn blank(row: &DraftRow, column: usize, heading: &HeadingSyntax) -> Diagnostic {
    let name = &heading.name;
    let problem = error!(BadCell, "this row has no `{}`", name.text);
    let problem = match row.cells.get(column) {
        Some(cell) => problem.label(cell.span, "blank"),
        None => problem.at(row.span).label(name.span, "the column"),
    };
    let help = "Fill it in, write -- if it is not available, \
                or give the column a default, as in `cost: gp = 0`.";
    problem.help(help)
}
