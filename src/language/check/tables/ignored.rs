//! Warns of what a table says to no effect.

use super::draft::TableDraft;
use crate::language::check::Checker;
use crate::language::syntax::tree::TypeKind;

impl Checker<'_> {
    pub fn find_ignored_in(&mut self, draft: &TableDraft) {
        for (_, heading, _) in draft.dice() {
            if let Some(ty) = &heading.ty
                && !matches!(ty.kind, TypeKind::Whole(None))
            {
                let message = "a die column holds ranges of totals, so this type is not used";
                self.ignored(ty.span, message, "Leave it out.");
            }
        }
        let is_read = |column: usize| {
            let heading = &draft.columns[column];
            heading.die.is_some() || draft.keys.contains(&column) || draft.is_instead(column)
        };
        for row in draft.rows.iter().filter(|row| draft.redirects(row)) {
            // Words there still tell a reader what the row is for.
            let is_figure = |&column: &usize| {
                let own = row.cells.get(column);
                own.is_some_and(|cell| cell.text.starts_with(|c: char| ('1'..='9').contains(&c)))
            };
            let unread = (0..draft.columns.len()).filter(|&column| !is_read(column));
            for cell in unread
                .filter(is_figure)
                .filter_map(|it| draft.cell(row, it))
            {
                let message = "this row only sends a roll elsewhere, so its figures are never read";
                let help = "Leave the cell blank, or empty the row's `instead` cell.";
                self.ignored(cell.span, message, help);
            }
        }
    }
}
