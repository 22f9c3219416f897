//! The one line to paste into a chat.

use super::text::columns::safe;
use crate::analysis::sheet::Sheet;
use itertools::Itertools;

impl Sheet {
    /// Writes the ruleset's `summary` or, if it has none, the sheet's first figures.
    pub fn to_summary(&self) -> String {
        const MOST_FIGURES: usize = 8;
        let figures = self.single_figures().take(MOST_FIGURES);
        let mut figures = figures.map(|figure| format!("{} {}", figure.label, figure.shown));
        let summary = self.summary.clone().unwrap_or_else(|| figures.join(", "));
        let verdict = if self.legal { "" } else { " (not legal)" };
        safe(&format!("{}{verdict}: {summary}", self.title)) + "\n"
    }
}
