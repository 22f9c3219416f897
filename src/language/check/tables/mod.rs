//! Builds tables: house rules' edits first, then the keys, then the cells.

mod bands;
mod cells;
mod dice;
mod draft;
mod edits;
mod ignored;
mod redirects;
mod sections;

use super::Checker;
use crate::language::graph::{Choices, Column, Table, TableId, Type};
use crate::language::syntax::tree::{HeadingSyntax, TypeKind};
use draft::{DraftRow, TableDraft};
use std::sync::Arc;

impl<'a> Checker<'a> {
    pub fn define_tables(&mut self) {
        let entries = self.book.tables.values();
        let mut drafts: Vec<TableDraft> = entries.clone().map(|entry| self.draft(entry)).collect();
        for (draft, entry) in drafts.iter_mut().zip(entries) {
            self.apply_edits(draft, &entry.edits);
            self.read_dice_by_their_rows(draft);
            self.find_ignored_in(draft);
            let columns = (0..draft.columns.len())
                .map(|index| self.declare_column(draft, index))
                .collect();
            self.graph.tables.push(Table {
                name: draft.name.text.clone(),
                span: draft.name.span,
                doc: entry.origin.doc.clone(),
                columns,
                keys: draft.keys.clone(),
                interpolate: entry.table.interpolate,
                is_grid: draft.is_grid,
                complete: draft.complete && !self.book.is_broken(&draft.name.text),
                removed: std::mem::take(&mut draft.removed),
                ..Table::default()
            });
        }
        // A column's type may be another table's key, and a cell may name another table's row.
        let ids = || (0..).map(TableId).zip(&drafts);
        for (id, draft) in ids() {
            for (index, heading) in draft.columns.iter().enumerate() {
                if let (Type::Nothing, Some(ty)) = (&self.graph[id].columns[index].ty, &heading.ty)
                {
                    self.graph[id].columns[index].ty = self.fixed_type(ty);
                }
            }
        }
        let first_rows: Vec<_> = ids()
            .map(|(id, draft)| self.index_rows(id, draft))
            .collect();
        for ((id, draft), first_row) in ids().zip(first_rows) {
            self.fill_cells(id, draft, first_row);
        }
    }

    /// Makes a column. A type from another table is [`Type::Nothing`] until all have their columns.
    fn declare_column(&mut self, draft: &TableDraft, index: usize) -> Column {
        let HeadingSyntax { name, ty, die, .. } = &draft.columns[index];
        let ty = match ty {
            _ if die.is_some() => Type::WHOLE,
            Some(ty) if matches!(ty.kind, TypeKind::Column(..)) => Type::Nothing,
            Some(ty) => self.fixed_type(ty),
            None if draft.is_instead(index) => Type::Text,
            None if draft.keys.contains(&index) || &*name.text == "name" => {
                let mut choices = Choices::default();
                let is_last_key = draft.keys.last() == Some(&index);
                let is_result = |row: &&DraftRow| !is_last_key || !draft.redirects(row);
                let rows = draft.rows.iter().filter(is_result);
                let cells = rows.filter_map(|row| draft.cell(row, index));
                for cell in cells.clone() {
                    let text = self.graph.texts.add(&cell.text);
                    choices.0.entry(self.graph.texts.key(text)).or_insert(text);
                }
                let choices = Arc::new(choices);
                let own = self.table_named(&draft.name.text);
                let rows_of = own.filter(|_| is_last_key && !draft.is_grid);
                self.record_choice_declarations(&choices, cells, rows_of);
                let mut changes = draft.rows.iter().flat_map(|row| &row.changes);
                if draft.complete && changes.all(|(column, _)| *column != index) {
                    Type::Choice(choices)
                } else {
                    Type::Text
                }
            }
            None => Type::NUMBER,
        };
        let is_design = matches!(ty.element(), Type::Design(_));
        if is_design {
            self.misplaced_design(name.span);
        }
        let ty = if is_design { Type::Unknown } else { ty };
        Column {
            name: name.text.clone(),
            span: name.span,
            ty,
            die: die.clone(),
        }
    }
}
