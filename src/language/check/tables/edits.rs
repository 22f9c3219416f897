//! Makes the house rules' edits to a table.

use super::draft::{DraftRow, TableDraft, is_not_available};
use crate::language::check::Checker;
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{Measure, Type};
use crate::language::house::{ChangeStep, History, RuleId, TableEdit};
use crate::language::quantity::arithmetic::same;
use crate::language::source::Span;
use crate::language::source::words::{counted, fold, listed, quoted, yes_or_no};
use crate::language::syntax::tree::{
    CellSyntax, Expr, ExprKind, HeadingSyntax, Name, Rows, TypeKind,
};

impl<'a> Checker<'a> {
    pub fn apply_edits(&mut self, draft: &mut TableDraft<'a>, edits: &[(RuleId, TableEdit<'a>)]) {
        // Each rule removes its rows before it adds any. Cells change last, once every row and column is there.
        let stage = |(rule, edit): &&(RuleId, TableEdit)| match edit {
            TableEdit::AddColumns(_) => (0, *rule, 0),
            TableEdit::Remove { .. } => (1, *rule, 0),
            TableEdit::AddRows(_) => (1, *rule, 1),
            TableEdit::Change { .. } => (2, *rule, 0),
        };
        let mut edits: Vec<&(RuleId, TableEdit)> = edits.iter().collect();
        edits.sort_by_key(stage);
        let mut extensions = Vec::new();
        let mut removed = Vec::new();
        for (rule, edit) in &edits {
            match edit {
                TableEdit::AddColumns(rows) => {
                    if let Some(columns) = self.add_columns(draft, rows) {
                        extensions.push((*rows, columns));
                    }
                }
                TableEdit::Remove { keys, span } => {
                    self.remove_rows(draft, keys, *span, &mut removed)
                }
                TableEdit::AddRows(rows) => match self.matching_columns(draft, rows) {
                    Some(columns) => {
                        draft.add_rows(rows, &columns, Some(*rule), &mut self.problems)
                    }
                    None => draft.complete = false,
                },
                TableEdit::Change { .. } => {}
            }
        }
        for (rows, columns) in extensions {
            self.fill_columns(draft, rows, &columns, &removed);
        }
        for (_, edit) in edits {
            if let TableEdit::Change { keys, column, step } = edit {
                self.change_cells(draft, keys, *column, step, &removed);
            }
        }
        self.rewrite_rolling_cells(draft);
    }

    /// Finds where each column of some added rows belongs.
    fn matching_columns(&mut self, draft: &TableDraft, rows: &Rows) -> Option<Vec<usize>> {
        let first = &rows.headings[0].name;
        if rows.across.is_some() != draft.is_grid {
            let problem = error!(
                TableShape,
                "these rows are not laid out as `{}` is", draft.name.text
            );
            self.problems.push(
                problem
                    .at(first.span)
                    .label(draft.columns[0].name.span, "its first heading")
                    .help("Copy the table's line of headings."),
            );
            return None;
        }
        self.check_headings(&rows.headings);
        let headings = rows
            .headings
            .iter()
            .chain(rows.across.iter().map(|(across, _)| across));
        let columns: Vec<Option<usize>> = headings
            .map(|heading| self.matching_column(draft, heading))
            .collect();
        let columns: Vec<usize> = columns.into_iter().collect::<Option<_>>()?;
        if draft.is_grid && columns != [0, 1] {
            let message = format!("the keys of `{}` run the other way", draft.name.text);
            self.error(
                Code::TableShape,
                first.span,
                message,
                "Copy the table's first heading.",
            );
            return None;
        }
        Some(columns)
    }

    fn matching_column(&mut self, draft: &TableDraft, heading: &HeadingSyntax) -> Option<usize> {
        let Some(column) = draft.column(&heading.name.text) else {
            self.problems.push(draft.unknown_column(&heading.name));
            return None;
        };
        let theirs = &draft.columns[column];
        let differs = match (self.heading_measure(heading), self.heading_measure(theirs)) {
            (Some(ours), theirs) => {
                let theirs = theirs.unwrap_or_default();
                !ours.unit.equals(&theirs.unit) || ours.percent != theirs.percent
            }
            (None, _) => heading.die.is_some() && heading.die != theirs.die,
        };
        let redefaults = heading.default.as_ref().is_some_and(|ours| {
            theirs
                .default
                .as_ref()
                .is_none_or(|theirs| theirs.text != ours.text)
        });
        if differs || redefaults {
            let problem = error!(
                TableShape,
                "this heading does not match the one in `{}`", draft.name.text
            );
            let help = "Copy the heading, or write its name alone. A cell can have a unit of its own, as in `2 t`.";
            self.problems.push(
                problem
                    .label(heading.name.span, "here")
                    .label(theirs.name.span, "in the table")
                    .help(help),
            );
        }
        Some(column)
    }

    /// Gives the unit that a heading declares, if it declares a number.
    fn heading_measure(&mut self, heading: &HeadingSyntax) -> Option<Measure> {
        let ty = heading
            .ty
            .as_ref()
            .filter(|ty| matches!(ty.kind, TypeKind::Named(_) | TypeKind::Whole(_)))?;
        self.fixed_type(ty).measure().cloned()
    }

    /// Adds the headings of `extend TABLE`, and says where each of its columns belongs.
    fn add_columns(&mut self, draft: &mut TableDraft, rows: &Rows) -> Option<Vec<usize>> {
        let key_names: Vec<String> = draft
            .keys
            .iter()
            .map(|&key| draft.columns[key].name.text.to_string())
            .collect();
        let has_keys = key_names.iter().all(|key| {
            rows.headings
                .iter()
                .any(|heading| *heading.name.text == **key)
        });
        if draft.is_grid || rows.across.is_some() || !has_keys && !rows.rows.is_empty() {
            let help = if draft.is_grid {
                "A grid takes new rows and columns alike with `add to`.".to_owned()
            } else {
                format!("Begin with {}.", listed(&key_names, "and"))
            };
            let message = format!(
                "these columns can't be matched to the rows of `{}`",
                draft.name.text
            );
            self.error(Code::TableShape, rows.headings[0].name.span, message, help);
            draft.complete = false;
            return None;
        }
        let columns = rows
            .headings
            .iter()
            .map(|heading| match draft.column(&heading.name.text) {
                Some(key) if draft.keys.contains(&key) => key,
                Some(column) => {
                    self.check_headings(&[draft.columns[column].clone(), heading.clone()]);
                    column
                }
                None => {
                    draft.columns.push(heading.clone());
                    draft.columns.len() - 1
                }
            });
        Some(columns.collect())
    }

    fn fill_columns(
        &mut self,
        draft: &mut TableDraft,
        rows: &Rows,
        columns: &[usize],
        removed: &[(DraftRow, Span)],
    ) {
        let keys_of = |draft: &TableDraft, row: &DraftRow| {
            (0..draft.keys.len())
                .map(|depth| fold(&draft.key(row, depth).text))
                .collect::<Vec<_>>()
        };
        let mut by_keys: rustc_hash::FxHashMap<Vec<String>, Vec<usize>> = removed
            .iter()
            .map(|(row, _)| (keys_of(draft, row), Vec::new()))
            .collect();
        draft
            .rows
            .iter()
            .enumerate()
            .for_each(|(index, row)| by_keys.entry(keys_of(draft, row)).or_default().push(index));
        let mut filled = rustc_hash::FxHashSet::default();
        for cells in &rows.rows {
            let keys: Vec<&CellSyntax> = draft
                .keys
                .iter()
                .filter_map(|key| Some(&cells[columns.iter().position(|column| column == key)?]))
                .collect();
            let folded: Vec<String> = keys.iter().map(|key| fold(&key.text)).collect();
            let Some(indices) = by_keys.get(&folded) else {
                let last = keys[keys.len() - 1];
                self.report_missing(draft, &last.text, keys.len() - 1, last.span);
                continue;
            };
            if !filled.insert(folded) {
                self.error(
                    Code::Duplicate,
                    cells[0].span,
                    "this row is listed twice",
                    "Keep one of them.",
                );
            }
            for (&column, cell) in columns
                .iter()
                .zip(cells)
                .filter(|(column, _)| !draft.keys.contains(column))
            {
                for &index in indices {
                    let row = &mut draft.rows[index].cells;
                    row.resize(draft.columns.len(), None);
                    row[column] = Some(cell.clone());
                }
            }
        }
    }

    fn remove_rows(
        &mut self,
        draft: &mut TableDraft<'a>,
        keys: &[&Expr],
        span: Span,
        removed: &mut Vec<(DraftRow<'a>, Span)>,
    ) {
        // Two rules may agree in removing a row.
        if !draft.rows.iter().any(|row| self.is_row(draft, row, keys))
            && removed.iter().any(|(row, _)| self.is_row(draft, row, keys))
        {
            return;
        }
        for index in self.find_rows(draft, keys, span, removed).into_iter().rev() {
            let row = draft.rows.remove(index);
            let name = self
                .graph
                .texts
                .add(&draft.key(&row, draft.keys.len() - 1).text);
            draft.removed.push(self.graph.texts.key(name));
            removed.push((row, span));
        }
    }

    fn change_cells(
        &mut self,
        draft: &mut TableDraft<'a>,
        keys: &[&Expr],
        column: Option<&Name>,
        step: &ChangeStep<'a>,
        removed: &[(DraftRow, Span)],
    ) {
        let changed = match column {
            Some(name) => (name, draft.column(&name.text)),
            None if draft.is_grid => (draft.name, Some(2)),
            None => (draft.name, None),
        };
        let problem = match changed {
            (name, Some(key)) if draft.keys.contains(&key) && draft.columns[key].die.is_none() => {
                error!(NoTarget, "a key can't be changed")
                    .at(name.span)
                    .help("`remove` the row, and `add to` the table a new one.")
            }
            (_, Some(column)) => {
                let one_row = keys.len() == draft.keys.len();
                for index in self.find_rows(draft, keys, step.target, removed) {
                    // A change to many cells leaves alone those that are not available.
                    if one_row
                        || draft
                            .cell(&draft.rows[index], column)
                            .is_some_and(|cell| !is_not_available(cell))
                    {
                        draft.rows[index].changes.push((column, step.clone()));
                    }
                }
                return;
            }
            (name, None) if column.is_some() => draft.unknown_column(name),
            _ => error!(
                NoTarget,
                "this names a whole row, and a change is made to one cell"
            )
            .at(step.target)
            .help(format!(
                "Add the column, as in `change {}[…].{} = …`.",
                draft.name.text,
                draft.columns[draft.columns.len() - 1].name.text
            )),
        };
        self.problems.push(problem);
    }

    /// Die ranges and redirects shape the table, so a change to one rewrites the cell's text.
    fn rewrite_rolling_cells(&mut self, draft: &mut TableDraft) {
        let columns: Vec<usize> = (0..draft.columns.len())
            .filter(|&column| draft.columns[column].die.is_some() || draft.is_instead(column))
            .collect();
        for (row, column) in
            (0..draft.rows.len()).flat_map(|row| columns.iter().map(move |&column| (row, column)))
        {
            let row = &mut draft.rows[row];
            let steps: Vec<ChangeStep> = row
                .changes
                .extract_if(.., |(changed, _)| *changed == column)
                .map(|(_, step)| step)
                .collect();
            let history = History::of(&steps, "this cell", &self.book.rules, &mut self.problems);
            for step in history.replacement.iter().chain(&history.additions) {
                let ExprKind::Text(text) = &step.formula.kind else {
                    let message =
                        "a die range or an `instead` cell is changed by writing it out in quotes";
                    self.error(
                        Code::BadCell,
                        step.formula.span,
                        message,
                        "Write it as in \"01-50\".",
                    );
                    continue;
                };
                row.cells.resize(draft.columns.len(), None);
                row.cells[column] = Some(CellSyntax {
                    text: text.clone(),
                    span: step.formula.span,
                });
            }
        }
    }

    /// Finds the rows under these keys, and reports it if there are none.
    fn find_rows(
        &mut self,
        draft: &TableDraft,
        keys: &[&Expr],
        span: Span,
        removed: &[(DraftRow, Span)],
    ) -> Vec<usize> {
        let found: Vec<usize> = (0..draft.rows.len())
            .filter(|&index| self.is_row(draft, &draft.rows[index], keys))
            .collect();
        if !found.is_empty() || keys.is_empty() {
            return found;
        }
        let name = &draft.name.text;
        if keys.len() > draft.keys.len() {
            let message = format!("`{name}` has only {}", counted(draft.keys.len(), "key"));
            self.error(
                Code::NoTarget,
                span,
                message,
                "A column is named after a dot.",
            );
        } else if let Some((_, removal)) = removed
            .iter()
            .find(|(row, _)| self.is_row(draft, row, keys))
        {
            let problem = error!(
                Clash,
                "one house rule changes a row of `{name}` that another removes"
            );
            self.problems.push(
                problem
                    .label(span, "changed here")
                    .label(*removal, "removed here")
                    .help("Turn one of them off."),
            );
        } else {
            let depth = (0..keys.len())
                .find(|&depth| {
                    !draft
                        .rows
                        .iter()
                        .any(|row| self.is_row(draft, row, &keys[..=depth]))
                })
                .unwrap_or(0);
            let written = match &keys[depth].kind {
                ExprKind::Text(text) => text.to_string(),
                ExprKind::Name(name) => name.text.to_string(),
                _ => keys[depth]
                    .plain_number()
                    .map_or_else(String::new, |x| x.to_string()),
            };
            self.report_missing(draft, &written, depth, keys[depth].span);
        }
        found
    }

    fn report_missing(&mut self, draft: &TableDraft, written: &str, depth: usize, span: Span) {
        let known: indexmap::IndexSet<&str> = draft
            .rows
            .iter()
            .map(|row| &*draft.key(row, depth).text)
            .collect();
        let problem = error!(
            NoTarget,
            "this house rule works on a row of `{}` called {}, and there is none",
            draft.name.text,
            quoted(written)
        );
        if draft.complete {
            self.problems
                .push(problem.at(span).offer(written, known.iter().copied()));
        }
    }

    /// Says whether these keys name a row. A number names a closed band that holds it, or an open one with that edge.
    fn is_row(&mut self, draft: &TableDraft, row: &DraftRow, keys: &[&Expr]) -> bool {
        keys.len() <= draft.keys.len()
            && keys.iter().enumerate().all(|(depth, key)| {
                let (cell, heading) = (draft.key(row, depth), &draft.columns[draft.keys[depth]]);
                match &key.kind {
                    ExprKind::Text(text) => fold(text) == fold(&cell.text),
                    ExprKind::YesNo(truth) => yes_or_no(&cell.text) == Some(*truth),
                    ExprKind::Quantity(quantity) => {
                        let measure = self.heading_measure(heading).unwrap_or_default();
                        let band = self.graph.read_lone(quantity, &measure, key.span).ok().zip(
                            self.read_band(cell, &Type::Number(measure), heading.die.as_ref())
                                .ok(),
                        );
                        band.is_some_and(|(x, band)| {
                            band.holds(x)
                                && band.low.xor(band.high).is_none_or(|edge| same(edge.at, x))
                        })
                    }
                    _ => false,
                }
            })
    }
}
