//! Words the look-ups that find nothing, for the checker, the vehicle's reader and the evaluator alike.

use super::{Graph, SectionId, Type, Value};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;
use crate::language::source::words::{listed, quoted};

impl Graph {
    /// Says that a name is no row or choice of this type.
    pub fn unknown_choice(&self, name: &str, ty: &Type, span: Span) -> Diagnostic {
        match ty {
            Type::Row(table) => self.unknown_row(name, self[*table].root, span),
            Type::Choice(choices) => {
                let problem = error!(UnknownChoice, "{} is not one of the choices", quoted(name));
                problem.at(span).offer(name, self.choice_names(choices))
            }
            _ => error!(
                UnknownChoice,
                "{} is not {}",
                quoted(name),
                self.describe(ty)
            )
            .at(span),
        }
    }

    /// Says that a name does not pick out one row of a section, or of the sections inside it.
    pub fn unknown_row(&self, name: &str, section: SectionId, span: Span) -> Diagnostic {
        let (title, key) = (&self[section].title, self.texts.key_of(name));
        let rows = key
            .map(|key| self.rows_named(section, key))
            .unwrap_or_default();
        if rows.len() > 1 {
            let sections = listed(
                rows.iter()
                    .map(|&row| format!("`{}`", self[self[row].section].title)),
                "and",
            );
            let problem = error!(UnknownChoice, "{} is a row of {sections}", quoted(name));
            return problem.at(span).help(format!(
                "Say which section is meant. An input can have the type `{title}[kind]`."
            ));
        }
        if self[section]
            .rows
            .iter()
            .any(|&row| Some(self.texts.key(self[row].name)) == key)
        {
            let problem = error!(
                UnknownChoice,
                "{} only sends a roll elsewhere, so it can't be chosen",
                quoted(name)
            );
            return problem
                .at(span)
                .help("Choose one of the rows that it leads to.");
        }
        let problem = error!(
            UnknownChoice,
            "`{title}` has no row called {}",
            quoted(name)
        );
        problem
            .at(span)
            .offer(name, self.choosable(section).map(|row| self.row_name(row)))
    }

    /// Says that a name is not among a section's next keys.
    pub fn unknown_key(&self, name: &str, section: SectionId, span: Span) -> Diagnostic {
        let section = &self[section];
        let problem = error!(
            NoRow,
            "`{}` has nothing under {}",
            section.title,
            quoted(name)
        );
        problem.at(span).offer(
            name,
            section
                .names
                .values()
                .map(|(name, _)| self.texts.get(*name)),
        )
    }

    /// Says that a number is in none of a section's bands.
    pub fn no_band(&self, x: f64, section: SectionId, span: Span) -> Diagnostic {
        let table = &self[self[section].table];
        let measure = table.columns[table.keys[self[section].depth]]
            .ty
            .measure()
            .cloned()
            .unwrap_or_default();
        let problem = error!(
            NoRow,
            "`{}` has no row for {}",
            self[section].title,
            measure.show(x)
        );
        problem.at(span).help(self.nearest_rows(section, x))
    }

    /// Names the rows on either side of a number that is in none.
    fn nearest_rows(&self, section: SectionId, x: f64) -> String {
        let section = &self[section];
        let after = section.band_at(x);
        let near =
            section.bands[after.saturating_sub(1)..(after + 1).min(section.bands.len())].iter();
        let written = |entry: &Value| {
            section
                .names
                .values()
                .find(|(_, known)| known == entry)
                .map(|(name, _)| quoted(self.texts.get(*name)))
        };
        let names: Vec<String> = near.filter_map(|(_, entry)| written(entry)).collect();
        match names.len() {
            0 => "Add a row for it.".to_owned(),
            1 => format!(
                "The nearest row is {}. Keep the value within the table, or add a row for it.",
                names[0]
            ),
            _ => format!(
                "The nearest rows are {}. Round the value, or add a row for it.",
                listed(names, "and")
            ),
        }
    }
}
