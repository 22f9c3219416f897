//! Reads the columns of one table, with its decimal mark and the import's units.

use super::cell::half_width;
use super::column::{ColumnRole, ImportedColumn};
use super::decimals;
use super::heading::ImportedHeading;
use super::numbers::with_band_words;
use super::units::Units;
use crate::formats::csv::Dialect;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;

const HELP: &str =
    "The table does not show which it means. Pass `--decimal point` or `--decimal comma`.";

pub struct ColumnReader<'r, 'g> {
    pub dialect: Dialect,
    pub units: &'r mut Units<'g>,
}

impl ColumnReader<'_, '_> {
    pub fn read(
        &mut self,
        heading: &ImportedHeading,
        cells: &[(Span, &str)],
        role: ColumnRole,
    ) -> Result<ImportedColumn, Diagnostic> {
        let (mut written, mut pointed, mut first_ambiguous) = (Vec::new(), Vec::new(), None);
        for &(span, cell) in cells {
            written.push(cell);
            let cell = half_width(cell);
            let cell = if role == ColumnRole::Key {
                with_band_words(&cell)
            } else {
                cell
            };
            pointed.push(
                decimals::pointed(&cell, &self.dialect).unwrap_or_else(|ambiguous| {
                    first_ambiguous.get_or_insert((span, ambiguous));
                    cell
                }),
            );
        }
        let column = ImportedColumn::read(heading, &written, pointed, role, self.units);
        match first_ambiguous {
            Some((span, ambiguous)) if !column.is_words() => {
                let on_page = "The table does not show which it means, so choose its decimal mark.";
                Err(ambiguous.error(span).help(HELP).page_help(on_page))
            }
            _ => Ok(column),
        }
    }
}
