//! Changes a vehicle's TOML in place. Each edit replaces only its own stretch of the text, so the
//! comments and layout around it stay as they were.

mod difference;
mod inline;
mod lines;
mod splice;
#[cfg(test)]
mod tests;

pub use difference::edits_between;

use crate::analysis::form::{InputEdit, PathKey};
use crate::engine::vehicle::toml::standardised;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::paths::relative;
use crate::language::source::{limits, with_line_feeds};
use crate::project::{file_and_rule, is_path};
use lines::Lines;
use serde_json::Value as Json;
use splice::{Cursor, Splice, Step};
use std::path::Path;
use toml_edit::visit::{Visit, visit_value};
use toml_edit::{Array, Document, Item, Value};

/// The rules that a vehicle's file is to name.
pub struct NamedRules {
    /// This is `None` if the ruleset stays as it is written.
    pub ruleset: Option<String>,
    pub house_rules: Vec<String>,
    /// This is `None` if there is nothing that `without` could turn off.
    pub without: Option<Vec<String>>,
}

#[derive(Debug)]
pub enum EditError {
    /// The file is not TOML as it stands.
    Unparsed,
    /// The edit's path leads nowhere.
    NoSuchPlace,
    /// The edit needs the rules, and these stand in the way.
    Refused(Vec<Diagnostic>),
}

impl From<Vec<Diagnostic>> for EditError {
    fn from(problems: Vec<Diagnostic>) -> EditError {
        EditError::Refused(problems)
    }
}

pub struct VehicleDocument {
    /// Its text always ends in a line break.
    parsed: Document<String>,
    lacks_last_break: bool,
}

impl VehicleDocument {
    pub fn parse(text: &str) -> Result<VehicleDocument, EditError> {
        let mut text = with_line_feeds(text.trim_start_matches('\u{feff}'));
        let lacks_last_break = !text.is_empty() && !text.ends_with('\n');
        if lacks_last_break {
            text.push('\n');
        }
        // Any vehicle that builds can be edited, and one that is standard TOML is left as it is.
        let parsed =
            Document::parse(text.clone()).or_else(|_| Document::parse(standardised(&text)));
        Ok(VehicleDocument {
            parsed: parsed.map_err(|_| EditError::Unparsed)?,
            lacks_last_break,
        })
    }

    pub fn text(&self) -> String {
        let text = self.parsed.raw();
        let shortened = text.strip_suffix('\n').filter(|_| self.lacks_last_break);
        shortened.unwrap_or(text).to_owned()
    }

    pub fn ruleset(&self) -> Option<&str> {
        self.parsed.get("ruleset")?.as_str()
    }

    pub fn apply(&mut self, edit: &InputEdit) -> Result<(), EditError> {
        if edit.path.len() > limits::NESTING {
            return Err(EditError::NoSuchPlace);
        }
        self.take(self.cursor().change(edit))
    }

    pub fn apply_all(&mut self, edits: &[InputEdit]) -> Result<(), EditError> {
        edits.iter().try_for_each(|edit| self.apply(edit))
    }

    /// Moves an element of a list to the position `to` or, with none, puts a copy after it.
    pub fn rearrange(&mut self, path: &[PathKey], to: Option<usize>) -> Result<(), EditError> {
        self.take(self.cursor().rearrange(path, to))
    }

    pub fn set(&mut self, name: &str, value: impl Into<Json>) -> Result<(), EditError> {
        self.apply(&InputEdit {
            path: vec![PathKey::Name(name.to_owned())],
            value: value.into(),
        })
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self.parsed.raw(), self.parsed.as_table())
    }

    fn take(&mut self, step: Option<Step>) -> Result<(), EditError> {
        let (splices, next) = step.ok_or(EditError::NoSuchPlace)?;
        self.splice(splices)?;
        next.map_or(Ok(()), |edit| self.apply(&edit))
    }

    fn splice(&mut self, mut splices: Vec<Splice>) -> Result<(), EditError> {
        let (old, mut new, mut done) = (self.parsed.raw(), String::new(), 0);
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        for (range, text) in splices {
            new += &old[done..range.start.max(done)];
            new += &text;
            done = range.end.max(done);
        }
        self.parsed = Document::parse(new + &old[done..]).map_err(|_| EditError::NoSuchPlace)?;
        Ok(())
    }

    /// Names these rules, and touches only the entries that differ.
    pub fn set_rules(&mut self, rules: &NamedRules) -> Result<(), EditError> {
        if let Some(ruleset) = &rules.ruleset {
            self.set("ruleset", &**ruleset)?;
        }
        // A list that is to go may stand above one that goes too.
        let lists = [
            ("without", rules.without.as_ref()),
            ("house_rules", Some(&rules.house_rules)),
        ];
        for (key, entries) in lists
            .into_iter()
            .chain(lists)
            .filter_map(|(key, it)| Some((key, it?)))
        {
            self.set_names(key, entries)?;
        }
        Ok(())
    }

    /// Makes a list hold just these names, and touches only the entries that differ.
    pub fn set_names(&mut self, key: &str, entries: &[String]) -> Result<(), EditError> {
        if entries.is_empty() && self.is_as_added(key) {
            return self.set(key, Json::Null);
        }
        let Some(Item::Value(old @ Value::Array(_))) = self.parsed.get(key) else {
            return self.set(key, entries);
        };
        let text = |list: &Array, index| Some(list.get(index)?.as_str()?.trim().to_owned());
        let splice = self.cursor().rewrite(old, |list| {
            let list = list.as_array_mut()?;
            for index in (0..list.len()).rev() {
                if text(list, index).is_none_or(|text| !entries.contains(&text)) {
                    inline::remove_element(list, index);
                }
            }
            for (index, entry) in entries.iter().enumerate() {
                if text(list, index).as_ref() != Some(entry) {
                    inline::insert_element(list, index, entry.into());
                }
            }
            while list.len() > entries.len() {
                inline::remove_element(list, entries.len());
            }
            Some(())
        });
        self.splice(Vec::from_iter(splice))
    }

    /// Tells whether a list is missing, or is just as a switch adds it: last, and with no
    /// comment. Such a line goes again with its last rule, so that on and then off leaves the file
    /// as it was.
    fn is_as_added(&self, name: &str) -> bool {
        let lines = Lines(self.parsed.raw());
        self.parsed
            .get(name)
            .and_then(Item::span)
            .is_none_or(|span| {
                let line = lines.around(span);
                lines.values(self.parsed.as_table()).last() == Some(&line)
                    && lines.comment_above(line.start).is_none()
                    && lines.before_blanks(line.start) == line.start
                    && !lines.0[line].trim_end().contains(['#', '\n'])
            })
    }

    /// Rewrites the vehicle's paths so that they lead to the same files from another folder.
    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let names_rules = |key: &str| ["ruleset", "house_rules", "without"].contains(&key);
        self.rename(names_rules, |name| {
            let moved = || relative(to, &from.join(name.replace('\\', "/")));
            is_path(file_and_rule(name).0).then(moved)
        });
    }

    pub fn rename_rule(&mut self, old: &str, new: &str) {
        let names_rules = |key: &str| ["house_rules", "without"].contains(&key);
        self.rename(names_rules, |name| (name.trim() == old).then(|| new.into()));
    }

    /// Rewrites each text that `rename` takes for the path of another vehicle.
    pub fn rename_vehicles(&mut self, rename: impl Fn(&str) -> Option<String>) {
        self.rename(|key| key != "title", rename);
    }

    fn rename(&mut self, is_meant: impl Fn(&str) -> bool, rename: impl Fn(&str) -> Option<String>) {
        struct Renamer<F>(F, Vec<Splice>);
        impl<F: Fn(&str) -> Option<String>> Visit<'_> for Renamer<F> {
            fn visit_value(&mut self, value: &Value) {
                match value.span().zip(value.as_str().and_then(&self.0)) {
                    Some((span, name)) => self.1.push((span, Value::from(name).to_string())),
                    None => visit_value(self, value),
                }
            }
        }
        let mut renamer = Renamer(rename, Vec::new());
        for (_, item) in self.parsed.iter().filter(|(key, _)| is_meant(key)) {
            renamer.visit_item(item);
        }
        // One text in place of another always parses.
        self.splice(renamer.1).ok();
    }
}
