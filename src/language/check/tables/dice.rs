//! Settles which die a heading means, where only its rows can tell.

use super::draft::TableDraft;
use crate::language::check::Checker;
use crate::language::diagnostic::error;
use crate::language::graph::Type;
use crate::language::quantity::band::Band;
use crate::language::quantity::dice::Dice;

impl Checker<'_> {
    pub fn read_dice_by_their_rows(&mut self, draft: &mut TableDraft) {
        for column in 0..draft.columns.len() {
            let Some(die) = &draft.columns[column].die else {
                continue;
            };
            let cells = draft.rows.iter();
            let cells = cells.filter_map(|row| draft.available(row, column));
            let band = |cell| self.read_band(cell, &Type::WHOLE, None).unwrap_or_default();
            let is_below_111 =
                |band: Band| band.low.iter().chain(&band.high).any(|it| it.at < 111.0);
            if Some(die) == Dice::of_digits(666).as_ref()
                && cells.clone().map(band).any(is_below_111)
            {
                let heading = &mut draft.columns[column];
                heading.die = Dice::new(1.0, 666.0).ok();
                let problem = error!(
                    AmbiguousNumber,
                    "`d666` is three dice read as digits, but these rows are for one die of 666 sides"
                );
                let help = "That one die is rolled. To say so, write `1d666`.";
                self.warn(problem.at(heading.name.span).help(help));
            } else {
                let ranges = cells.filter(|cell| cell.text.starts_with('0')).map(band);
                let ranges = ranges.filter_map(|band| band.whole_numbers());
                if let Some(from_zero) = die.counted_from_zero(ranges) {
                    draft.columns[column].die = Some(from_zero);
                }
            }
        }
    }
}
