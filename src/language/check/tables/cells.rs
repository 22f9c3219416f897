//! Reads each cell as its column's type.

use super::draft::{DraftRow, TableDraft, is_not_available};
use crate::language::check::Checker;
use crate::language::check::declare::named;
use crate::language::check::definition::PendingDefinition;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    self, Content, Definition, PartId, Role, RowId, TableId, Type, Value,
};
use crate::language::house::{ChangeStep, History, Origin};
use crate::language::source::words::{is_dash, quoted, yes_or_no};
use crate::language::syntax;
use crate::language::syntax::tree::*;
use std::borrow::Cow;

impl<'a> Checker<'a> {
    pub fn fill_cells(&mut self, table: TableId, draft: &TableDraft<'a>, first: RowId) {
        for (row, id) in draft.rows.iter().zip((first.0..).map(RowId)) {
            let cells = (0..draft.columns.len()).map(|column| {
                let span = draft.cell(row, column).map_or(row.span, |cell| cell.span);
                graph::Cell {
                    content: self.content(table, draft, row, id, column),
                    span,
                }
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
        let (heading, ty) = (
            &draft.columns[column],
            self.graph[table].columns[column].ty.clone(),
        );
        let cell = draft
            .cell(row, column)
            .filter(|cell| !is_not_available(cell));
        if heading.die.is_some() || draft.keys.contains(&column) && ty.measure().is_some() {
            let point = cell.and_then(|cell| {
                self.read_band(cell, &ty, heading.die.as_ref())
                    .ok()?
                    .point()
            });
            return point.map_or(Content::NotAvailable, |x| {
                Content::Constant(Value::Number(x))
            });
        }
        if draft.redirects(row) {
            if let Some(cell) = cell {
                self.record_listed(cell, |checker, names| names.values_of(&checker.graph, &ty));
            }
            return Content::NotAvailable;
        }
        let changes: Vec<ChangeStep> = row
            .changes
            .iter()
            .filter(|(changed, _)| *changed == column)
            .map(|(_, step)| step.clone())
            .collect();
        let formula = match cell {
            Some(cell) => self.cell_formula(cell, heading, &ty),
            None if draft.cell(row, column).is_some() => None,
            None if matches!(ty, Type::Text) => Some(Expr {
                span: row.span,
                kind: ExprKind::Text("".into()),
            }),
            None if ty.is_list() => Some(Expr {
                span: row.span,
                kind: ExprKind::List(Vec::new()),
            }),
            None => {
                if changes.is_empty() && !ty.is_unknown() {
                    self.problems.push(blank(row, column, heading));
                }
                None
            }
        };
        if changes.is_empty() {
            match &formula {
                None => return Content::NotAvailable,
                Some(formula) if let Some(constant) = self.constant_cell(formula, &ty) => {
                    return constant;
                }
                Some(_) => {}
            }
        }
        let name = self.graph.cell_name(id, column);
        let history = History::of(
            &changes,
            &format!("`{name}`"),
            &self.book.rules,
            &mut self.problems,
        );
        let origin = Origin {
            rule: row.rule,
            ..draft.origin.clone()
        };
        let name = Name {
            text: name.into(),
            span: cell.map_or(row.span, |cell| cell.span),
        };
        let def = self.add_definition(
            Definition {
                role: Role::Cell,
                ty,
                ..named(PartId::VEHICLE, &name, &origin)
            },
            PendingDefinition {
                lone: true,
                ..PendingDefinition::default()
            },
        );
        self.write_steps(
            def,
            formula.map(|formula| (Cow::Owned(formula), row.rule)),
            history,
        );
        Content::Formula(def)
    }

    /// Reads a cell as a formula, or gives `None` once it has been reported as unreadable.
    fn cell_formula(
        &mut self,
        cell: &CellSyntax,
        heading: &HeadingSyntax,
        ty: &Type,
    ) -> Option<Expr> {
        let CellSyntax { text, span } = cell;
        let kind = match ty {
            Type::Unknown => return None,
            _ if ty.is_name() => ExprKind::Text(text.clone()),
            Type::List(element) if element.is_name() && !text.starts_with('[') => {
                self.record_listed(cell, |checker, names| {
                    names.values_of(&checker.graph, element)
                });
                let names = text
                    .split(',')
                    .map(|name| ExprKind::Text(name.trim().into()));
                ExprKind::List(names.map(|kind| Expr { span: *span, kind }).collect())
            }
            Type::YesNo if let Some(truth) = yes_or_no(text) => ExprKind::YesNo(truth),
            Type::Number(_) if let Some(quantity) = syntax::lone_number(text, *span) => {
                ExprKind::Quantity(quantity)
            }
            Type::Dice if let Some(range) = syntax::dice_range(text, *span) => match range {
                Ok(dice) => ExprKind::Dice(dice),
                Err(problem) => {
                    self.problems.push(problem);
                    return None;
                }
            },
            _ => {
                let formula = syntax::formula(text, *span);
                let starts_with_dice = text
                    .split(is_dash)
                    .next()
                    .is_some_and(|start| start.contains(['d', 'D']));
                let is_range = !(text.contains(' ')
                    || matches!(ty, Type::Dice) && starts_with_dice)
                    && text.contains(is_dash)
                    && syntax::key(text, *span).is_some();
                let is_words = match &formula {
                    Ok(formula) => formula.as_name().is_some_and(|name| {
                        !self.is_value(&name.text) && !self.book.broken.contains_key(&name.text)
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
                let problem = match formula {
                    _ if is_range => unreadable(cell, ty, &self.graph).help("A range belongs in a key, or in a column of type `dice`. To subtract, put spaces around the minus."),
                    _ if is_words && heading.ty.is_none() => unreadable(cell, ty, &self.graph).help(format!("If this column holds words, head it `{}: text`.", heading.name.text)),
                    _ if is_words && matches!(ty, Type::YesNo) => unreadable(cell, ty, &self.graph).help("Write yes or no, a condition, or -- if it is neither."),
                    Ok(formula) => return Some(formula),
                    Err(_) if is_words => unreadable(cell, ty, &self.graph).help("Write a value or a formula, or -- if there is none."),
                    Err(problem) => problem,
                };
                self.problems.push(problem);
                return None;
            }
        };
        Some(Expr { span: *span, kind })
    }

    /// Gives the content of a cell that is written out, and needs no definition of its own.
    fn constant_cell(&mut self, formula: &Expr, ty: &Type) -> Option<Content> {
        if let (Type::Dice, Some(dice)) = (ty, formula.plain_dice()) {
            return Some(Content::Constant(self.dice_value(dice)));
        }
        if !matches!(
            formula.kind,
            ExprKind::Quantity(_) | ExprKind::Text(_) | ExprKind::YesNo(_)
        ) {
            return None;
        }
        let node = self.lone_formula_as(formula, ty);
        match self.constant(node) {
            None if self.ty(node).is_unknown() => Some(Content::NotAvailable),
            constant => constant.map(Content::Constant),
        }
    }
}

fn unreadable(cell: &CellSyntax, ty: &Type, graph: &graph::Graph) -> Diagnostic {
    error!(
        BadCell,
        "{} is not {}",
        quoted(&cell.text),
        graph.describe(ty)
    )
    .at(cell.span)
}

fn blank(row: &DraftRow, column: usize, heading: &HeadingSyntax) -> Diagnostic {
    let name = &heading.name;
    let problem = error!(BadCell, "this row has no `{}`", name.text);
    let problem = match row.cells.get(column).and_then(Option::as_ref) {
        Some(cell) => problem.label(cell.span, "blank"),
        None => problem.at(row.span).label(name.span, "the column"),
    };
    problem.help("Fill it in, write -- if it is not available, or give the column a default, as in `cost: gp = 0`.")
}
