//! The one line to paste into a chat.

use super::text::columns::safe;
use crate::analysis::sheet::{Line, Sheet};

impl Sheet {
    /// The ruleset's `summary` or, if it has none, the sheet's first figures.
    pub fn to_summary(&self) -> String {
        const MOST_FIGURES: usize = 8;
        let figures = || {
            let figures = self
                .sections
                .iter()
                .flat_map(|section| &section.lines)
                .filter_map(Line::figure);
            let figures = figures
                .take(MOST_FIGURES)
                .map(|figure| format!("{} {}", figure.label, figure.shown));
            figures.collect::<Vec<_>>().join(", ")
        };
        let verdict = if self.legal { "" } else { " (not legal)" };
        safe(&format!(
            "{}{verdict}: {}",
            self.title,
            self.summary.clone().unwrap_or_else(figures)
        )) + "\n"
    }
}
