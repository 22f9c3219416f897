//! Words the look-ups that find nothing, for the checker, the vehicle's reader and the evaluator.

use super::{Graph, Measure, RowId, SectionId, Type, Value};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;
use crate::language::source::words::{listed, quoted};

impl Graph {
    /// Says that a name is no row or choice of this type.
    pub fn unknown_choice(&self, name: &str, ty: &Type, span: Span) -> Diagnostic {
        let shown = quoted(name);
        match ty {
            Type::Row(table) => self.unknown_row(name, self[*table].root, span),
            Type::Choice(choices) => error!(UnknownChoice, "{shown} is not one of the choices")
                .at(span)
                .offer(name, self.choice_names(choices)),
            _ => error!(UnknownChoice, "{shown} is not {}", self.describe(ty)).at(span),
        }
    }

    /// Says that a name does not pick out one row of a section, or of the sections inside it.
    pub fn unknown_row(&self, name: &str, section: SectionId, span: Span) -> Diagnostic {
        let (title, key) = (&self[section].title, self.texts.key_of(name));
        let rows = key.map_or_else(Vec::new, |key| self.rows_named(section, key));
        let is_named = |&row: &RowId| Some(self.texts.key(self[row].name)) == key;
        let shown = quoted(name);
        let problem = if rows.len() > 1 {
            let title_of = |&row: &RowId| format!("`{}`", self[self[row].section].title);
            let sections = listed(rows.iter().map(title_of), "and");
            let help =
                format!("Say which section is meant. An input can have the type `{title}[kind]`.");
            error!(UnknownChoice, "{shown} is a row of {sections}").help(help)
        } else if self[section].rows.iter().any(is_named) {
            let message = format!("{shown} only sends a roll elsewhere, so it can't be chosen");
            error!(UnknownChoice, "{message}").help("Choose one of the rows that it leads to.")
        } else {
            error!(UnknownChoice, "`{title}` has no row called {shown}")
                .offer(name, self.choosable(section).map(|row| self.row_name(row)))
        };
        problem.at(span)
    }

    /// Says that a name is not among a section's next keys.
    pub fn unknown_key(&self, name: &str, section: SectionId, span: Span) -> Diagnostic {
        let title = &self[section].title;
        let problem = error!(NoRow, "`{title}` has nothing under {}", quoted(name));
        problem.at(span).offer(name, self.entry_names(section))
    }

    /// Says that a number is in none of a section's bands.
    pub fn no_band(&self, x: f64, section: SectionId, span: Span) -> Diagnostic {
        let (table, title) = (&self[self[section].table], &self[section].title);
        let measure = table.key(self[section].depth).ty.measure();
        let x_shown = measure.unwrap_or(&Measure::PLAIN).show(x);
        let problem = error!(NoRow, "`{title}` has no row for {x_shown}");
        problem.at(span).help(self.nearest_rows(section, x))
    }

    /// Names the rows on either side of a number that is in none.
    fn nearest_rows(&self, section: SectionId, x: f64) -> String {
        let section = &self[section];
        let after = section.band_at(x);
        let near =
            section.bands[after.saturating_sub(1)..(after + 1).min(section.bands.len())].iter();
        let written = |entry: &Value| {
            let (name, _) = section.names.values().find(|(_, known)| known == entry)?;
            Some(quoted(self.texts.get(*name)))
        };
        let names: Vec<String> = near.filter_map(|(_, entry)| written(entry)).collect();
        match &names[..] {
            [] => "Add a row for it.".to_owned(),
            [only] => format!(
                "The nearest row is {only}. Keep the value within the table, or add a row for it."
            ),
            _ => format!(
                "The nearest rows are {}. Round the value, or add a row for it.",
                listed(names, "and")
            ),
        }
    }
}
