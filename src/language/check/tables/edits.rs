//! Makes the house rules' edits to a table.

use super::draft::{DraftRow, TableDraft};
use crate::language::check::Checker;
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{Measure, Type};
use crate::language::house::{ChangeStep, RuleId, TableEdit};
use crate::language::quantity::arithmetic::same;
use crate::language::source::Span;
use crate::language::source::words::{counted, fold, listed, quoted, yes_or_no};
use crate::language::syntax::tree::{
    CellSyntax, Expr, ExprKind, HeadingSyntax, Name, Rows, TypeKind,
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::discriminant;

impl<'a> Checker<'a> {
    pub fn apply_edits(&mut self, draft: &mut TableDraft<'a>, edits: &[(RuleId, TableEdit<'a>)]) {
        let (rules, mut removed) = (&self.book.rules, Vec::new());
        for layer in edits.chunk_by(|(a, _), (b, _)| rules.layer(*a) == rules.layer(*b)) {
            self.apply_layer(draft, layer, &mut removed);
        }
        self.rewrite_rolling_cells(draft);
    }

    fn apply_layer(
        &mut self,
        draft: &mut TableDraft<'a>,
        edits: &[(RuleId, TableEdit<'a>)],
        removed: &mut Vec<(DraftRow<'a>, Span)>,
    ) {
        // Each rule removes rows before it adds any. Cells change last, once they are all there.
        let edits = edits.iter().sorted_by_key(|(rule, edit)| match edit {
            TableEdit::AddColumns(_) => (0, *rule, 0),
            TableEdit::Remove { .. } => (1, *rule, 0),
            TableEdit::AddRows(_) => (1, *rule, 1),
            TableEdit::Change { .. } => (2, *rule, 0),
        });
        let mut extensions = Vec::new();
        for (rule, edit) in edits.as_slice() {
            match edit {
                TableEdit::AddColumns(rows) => {
                    if let Some(columns) = self.add_columns(draft, rows) {
                        extensions.push((*rows, columns));
                    }
                }
                TableEdit::Remove { keys, span } => self.remove_rows(draft, keys, *span, removed),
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
            self.fill_columns(draft, rows, &columns, removed);
        }
        for (_, edit) in edits {
            if let TableEdit::Change { keys, column, step } = edit {
                self.change_cells(draft, keys, *column, step, removed);
            }
        }
    }

    /// Finds where each column of some added rows belongs.
    fn matching_columns(&mut self, draft: &TableDraft, rows: &Rows) -> Option<Vec<usize>> {
        let (table, first) = (&draft.name.text, &rows.headings[0].name);
        if rows.across.is_some() != draft.is_grid {
            let problem = error!(TableShape, "these rows are not laid out as `{table}` is")
                .at(first.span)
                .label(draft.columns[0].name.span, "its first heading")
                .help("Copy the table's line of headings.");
            self.problems.push(problem);
            return None;
        }
        self.check_headings(&rows.headings);
        let across = rows.across.iter().map(|(across, _)| across);
        let headings = rows.headings.iter().chain(across);
        let columns = headings.map(|heading| self.matching_column(draft, heading));
        // Every heading is looked up, so that each unknown one is reported.
        let columns: Vec<usize> = columns.collect_vec().into_iter().collect::<Option<_>>()?;
        if draft.is_grid && columns != [0, 1] {
            let message = format!("the keys of `{table}` run the other way");
            let help = "Copy the table's first heading.";
            self.error(Code::TableShape, first.span, message, help);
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
        let [default, usual] = [heading, theirs].map(|of| Some(&of.default.as_ref()?.text));
        if let (Some(ours), Some(usual)) = (&heading.ty, &theirs.ty)
            && !differs
            && (ours.lists, discriminant(&ours.kind)) != (usual.lists, discriminant(&usual.kind))
            && self.heading_measure(heading).is_none()
        {
            let problem = error!(
                Ignored,
                "this column keeps the type that it has in `{}`", draft.name.text
            )
            .label(ours.span, "this is not used")
            .label(usual.span, "in the table");
            self.warn(problem.help("Write the heading's name alone."));
        }
        if differs || default.is_some() && default != usual {
            let table = &draft.name.text;
            let problem = error!(
                TableShape,
                "this heading does not match the one in `{table}`"
            )
            .label(heading.name.span, "here")
            .label(theirs.name.span, "in the table");
            let help = "Copy the heading, or write its name alone. \
                        A cell can have a unit of its own, as in `2 t`.";
            self.problems.push(problem.help(help));
        }
        Some(column)
    }

    /// Gives the unit that a heading declares, if it declares a number.
    fn heading_measure(&mut self, heading: &HeadingSyntax) -> Option<Measure> {
        let ty = heading.ty.as_ref()?;
        match ty.kind {
            TypeKind::Named(_) | TypeKind::Whole(_) => self.fixed_type(ty).measure().cloned(),
            _ => None,
        }
    }

    /// Adds the headings of `extend TABLE`, and says where each of its columns belongs.
    fn add_columns(&mut self, draft: &mut TableDraft, rows: &Rows) -> Option<Vec<usize>> {
        let key_names = || draft.keys.iter().map(|&key| &draft.columns[key].name.text);
        let has_keys = key_names().all(|key| rows.headings.iter().any(|own| own.name.text == *key));
        if draft.is_grid || rows.across.is_some() || !has_keys && !rows.rows.is_empty() {
            let help = if draft.is_grid {
                "A grid takes new rows and columns alike with `add to`.".to_owned()
            } else {
                format!("Begin with {}.", listed(key_names(), "and"))
            };
            let table = &draft.name.text;
            let message = format!("these columns can't be matched to the rows of `{table}`");
            self.error(Code::TableShape, rows.headings[0].name.span, message, &help);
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
        let keys_of = |row| {
            let keys = (0..draft.keys.len()).map(|depth| fold(&draft.key(row, depth).text));
            keys.collect_vec()
        };
        let mut by_keys: FxHashMap<Vec<String>, Vec<usize>> = FxHashMap::default();
        by_keys.extend(removed.iter().map(|(row, _)| (keys_of(row), Vec::new())));
        for (index, row) in draft.rows.iter().enumerate() {
            by_keys.entry(keys_of(row)).or_default().push(index);
        }
        let position = |key| columns.iter().position(|column| column == key);
        let key_cells = draft.keys.iter().filter_map(position).collect_vec();
        let mut filled = FxHashSet::default();
        for cells in &rows.rows {
            let keys = key_cells.iter().map(|&at| &cells[at]).collect_vec();
            let folded: Vec<String> = keys.iter().map(|key| fold(&key.text)).collect();
            let Some(indices) = by_keys.get(&folded) else {
                let last = keys[keys.len() - 1];
                self.report_missing(draft, &last.text, keys.len() - 1, last.span);
                continue;
            };
            if !filled.insert(folded) {
                let message = "this row is listed twice";
                self.error(Code::Duplicate, cells[0].span, message, "Keep one of them.");
            }
            for ((&column, cell), &index) in columns.iter().zip(cells).cartesian_product(indices) {
                if !draft.keys.contains(&column) {
                    draft.set_cell(index, column, cell.clone());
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
        if !self.has_row(draft, keys)
            && removed.iter().any(|(row, _)| self.is_row(draft, row, keys))
        {
            return;
        }
        for index in self.find_rows(draft, keys, span, removed).into_iter().rev() {
            let row = draft.rows.remove(index);
            let name = self.graph.texts.add(&draft.row_name(&row).text);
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
                let is_range = draft.columns[column].die.is_some() || draft.is_instead(column);
                let rows = self.find_rows(draft, keys, step.target, removed);
                let mut has_effect = rows.is_empty();
                for index in rows {
                    let row = &draft.rows[index];
                    // A change to many cells leaves alone those that are not available.
                    if one_row || draft.available(row, column).is_some() {
                        has_effect |= is_range || !draft.redirects(row);
                        draft.rows[index].changes.push((column, step.clone()));
                    }
                }
                if !has_effect {
                    let help = "Cells that are blank or `--` are changed one at a time, and a \
                                row with an `instead` cell has no figures.";
                    self.ignored(step.target, "this change reaches no cell", help);
                }
                return;
            }
            (name, None) if column.is_some() => draft.unknown_column(name),
            _ => {
                let (table, last) = (&draft.name.text, &draft.columns[draft.columns.len() - 1]);
                let message = "this names a whole row, and a change is made to one cell";
                let help = format!(
                    "Add the column, as in `change {table}[…].{} = …`.",
                    last.name.text
                );
                error!(NoTarget, "{message}").at(step.target).help(help)
            }
        };
        self.problems.push(problem);
    }

    /// Die ranges and redirects shape the table, so a change to one rewrites the cell's text.
    fn rewrite_rolling_cells(&mut self, draft: &mut TableDraft<'a>) {
        let columns: Vec<usize> = (0..draft.columns.len())
            .filter(|&column| draft.columns[column].die.is_some() || draft.is_instead(column))
            .collect();
        for (row, column) in (0..draft.rows.len()).cartesian_product(columns) {
            let changes = &mut draft.rows[row].changes;
            let steps = changes.extract_if(.., |(changed, _)| *changed == column);
            let history = self.history(&steps.map(|(_, step)| step).collect_vec(), "this cell");
            for step in history.replacement.iter().chain(&history.additions) {
                let Expr { span, kind } = step.formula;
                let ExprKind::Text(text) = kind else {
                    let message =
                        "a die range or an `instead` cell is changed by writing it out in quotes";
                    self.error(Code::BadCell, *span, message, "Write it as in \"01-50\".");
                    continue;
                };
                let (text, span) = (text.clone(), *span);
                draft.set_cell(row, column, CellSyntax { text, span });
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
        let is_named = |row| self.is_row(draft, row, keys);
        let found = draft.rows.iter().positions(is_named).collect_vec();
        if !found.is_empty() || keys.is_empty() {
            return found;
        }
        let name = &draft.name.text;
        if keys.len() > draft.keys.len() {
            let message = format!("`{name}` has only {}", counted(draft.keys.len(), "key"));
            let help = "A column is named after a dot.";
            self.error(Code::NoTarget, span, message, help);
        } else if let Some((_, at)) = removed.iter().find(|old| self.is_row(draft, &old.0, keys)) {
            let message = format!("one house rule changes a row of `{name}` that another removes");
            let problem = error!(Clash, "{message}")
                .label(span, "changed here")
                .label(*at, "removed here");
            self.problems.push(problem.help("Turn one of them off."));
        } else {
            let is_missing = |&depth: &usize| !self.has_row(draft, &keys[..=depth]);
            let depth = (0..keys.len()).find(is_missing).unwrap_or(0);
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
        let known = draft.rows.iter().map(|row| &*draft.key(row, depth).text);
        let known: indexmap::IndexSet<&str> = known.collect();
        let what = format!("row of `{}` called {}", draft.name.text, quoted(written));
        let problem = error!(
            NoTarget,
            "this house rule works on a {what}, and there is none"
        );
        if draft.complete {
            self.problems.push(problem.at(span).offer(written, known));
        }
    }

    fn has_row(&mut self, draft: &TableDraft, keys: &[&Expr]) -> bool {
        draft.rows.iter().any(|row| self.is_row(draft, row, keys))
    }

    /// Says whether these keys name a row.
    /// A number names a closed band that holds it, or an open one with that edge.
    fn is_row(&mut self, draft: &TableDraft, row: &DraftRow, keys: &[&Expr]) -> bool {
        keys.len() <= draft.keys.len()
            && keys.iter().enumerate().all(|(depth, key)| {
                let (cell, heading) = (draft.key(row, depth), &draft.columns[draft.keys[depth]]);
                match &key.kind {
                    ExprKind::Text(text) => fold(text) == fold(&cell.text),
                    ExprKind::YesNo(truth) => yes_or_no(&cell.text) == Some(*truth),
                    ExprKind::Quantity(quantity) => {
                        let measure = self.heading_measure(heading).unwrap_or_default();
                        let x = self.graph.read_lone(quantity, &measure, key.span);
                        let band =
                            self.read_band(cell, &Type::Number(measure), heading.die.as_ref());
                        let (Ok(x), Ok(band)) = (x, band) else {
                            return false;
                        };
                        band.holds(x) && band.low.xor(band.high).is_none_or(|edge| same(edge.at, x))
                    }
                    _ => false,
                }
            })
    }
}
