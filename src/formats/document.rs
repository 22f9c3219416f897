//! Changes a vehicle's TOML in place, so that its comments and layout stay as they were.

use crate::analysis::form::{InputEdit, PathKey};
use crate::language::source::limits;
use crate::language::source::paths::relative;
use crate::project::{file_and_rule, is_path};
use serde_json::Value as Json;
use std::path::Path;
use toml_edit::visit_mut::{VisitMut, visit_value_mut};
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value,
};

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
}

pub struct VehicleDocument(DocumentMut);

impl VehicleDocument {
    pub fn parse(text: &str) -> Result<VehicleDocument, EditError> {
        let document = text.parse().map_err(|_| EditError::Unparsed)?;
        Ok(VehicleDocument(document))
    }

    pub fn ruleset(&self) -> Option<&str> {
        self.0.get("ruleset")?.as_str()
    }

    pub fn apply(&mut self, edit: &InputEdit) -> Result<(), EditError> {
        if edit.path.len() > limits::NESTING {
            return Err(EditError::NoSuchPlace);
        }
        let left = change(self.0.as_table_mut(), &edit.path, &edit.value, true)
            .ok_or(EditError::NoSuchPlace)?;
        self.0.set_trailing(left + raw(Some(self.0.trailing())));
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: impl Into<Json>) -> Result<(), EditError> {
        self.apply(&InputEdit {
            path: vec![PathKey::Name(name.to_owned())],
            value: value.into(),
        })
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

    fn set_names(&mut self, key: &str, entries: &[String]) -> Result<(), EditError> {
        if entries.is_empty() && self.is_as_added(key) {
            return self.set(key, Json::Null);
        }
        let Some(list) = self.0.get_mut(key).and_then(Item::as_array_mut) else {
            return self.set(key, entries);
        };
        let text = |list: &Array, index| Some(list.get(index)?.as_str()?.trim().to_owned());
        for index in (0..list.len()).rev() {
            if text(list, index).is_none_or(|text| !entries.contains(&text)) {
                remove_element(list, index);
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            if text(list, index).as_ref() != Some(entry) {
                insert_element(list, index, entry.into());
            }
        }
        Ok(())
    }

    /// Tells whether a list is missing, or is just as a switch adds it: last, and with no
    /// comment. Such a line goes again with its last rule, so that on and then off leaves the file
    /// as it was.
    fn is_as_added(&self, name: &str) -> bool {
        let last = self.0.iter().filter(|(_, item)| item.is_value()).last();
        let above = above(self.0.as_table(), name);
        let is_added =
            |(key, item): (&str, &Item)| key == name && !item.to_string().contains(['#', '\n']);
        above.is_none_or(|above| above.is_empty() && last.is_some_and(is_added))
    }

    /// Rewrites the vehicle's paths so that they lead to the same files from another folder.
    pub fn relocate(&mut self, from: &Path, to: &Path) {
        for key in ["ruleset", "house_rules", "without"] {
            let values = match self.0.get_mut(key).and_then(Item::as_value_mut) {
                Some(Value::Array(list)) => list.iter_mut().collect(),
                single => Vec::from_iter(single),
            };
            for value in values {
                if let Some(path) = value.as_str().filter(|name| is_path(file_and_rule(name).0)) {
                    let moved = relative(to, &from.join(path.replace('\\', "/")));
                    replace(value, moved.into());
                }
            }
        }
    }

    /// Rewrites each text that `rename` takes for the path of another vehicle.
    pub fn rename_vehicles(&mut self, rename: impl Fn(&str) -> Option<String>) {
        struct Renamer<F>(F);
        impl<F: Fn(&str) -> Option<String>> VisitMut for Renamer<F> {
            fn visit_value_mut(&mut self, value: &mut Value) {
                match value.as_str().and_then(&self.0) {
                    Some(renamed) => replace(value, renamed.into()),
                    None => visit_value_mut(self, value),
                }
            }
        }
        for (_, item) in self.0.iter_mut().filter(|(key, _)| key != "title") {
            Renamer(&rename).visit_item_mut(item);
        }
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

/// Returns the comments and blank lines above a key, if the table has it.
fn above<'t>(table: &'t dyn TableLike, name: &str) -> Option<&'t str> {
    Some(raw(table.key(name)?.leaf_decor().prefix()))
}

/// Returns any comments left with no line to stand above, or `None` if the path leads nowhere.
/// A table `has_headings` unless it is inside braces.
fn change(
    table: &mut dyn TableLike,
    path: &[PathKey],
    new: &Json,
    has_headings: bool,
) -> Option<String> {
    let (PathKey::Name(name), rest) = path.split_first()? else {
        return None;
    };
    if rest.is_empty() {
        match (table.get_mut(name), value(new)) {
            (_, None) => return Some(remove(table, name, has_headings)),
            (Some(Item::Value(old)), Some(new)) => replace(old, new),
            (_, Some(new)) => insert(table, name, laid_out(new, has_headings), has_headings),
        }
        return Some(String::new());
    }
    let is_bare = |item: &Item| {
        item.as_array()
            .is_some_and(|list| list.is_empty() && !raw(Some(list.trailing())).contains('#'))
    };
    let is_first_item = matches!(rest, [PathKey::Position(0)]) && new.is_object();
    if has_headings && is_first_item && table.get(name).is_none_or(is_bare) {
        let comments = format!("\n{}", remove(table, name, true).trim_start());
        let mut first = value(new)?.as_inline_table()?.clone().into_table();
        first.decor_mut().set_prefix(comments);
        table.insert(name, Item::ArrayOfTables([first].into_iter().collect()));
        return Some(String::new());
    }
    if !table.contains_key(name) {
        let empty = match rest[0] {
            PathKey::Position(_) => Array::new().into(),
            PathKey::Name(_) => InlineTable::new().into(),
        };
        insert(table, name, Item::Value(empty), has_headings);
    }
    let item = table.get_mut(name)?;
    let left = match item {
        Item::Table(inner) => change(inner, rest, new, true),
        Item::ArrayOfTables(list) => change_headed(list, rest, new),
        Item::Value(inner) => change_value(inner, rest, new),
        Item::None => None,
    };
    // With no heading left the list would go back to its default, which need not be empty.
    if matches!(item, Item::ArrayOfTables(list) if list.is_empty()) {
        table.insert(name, Item::Value(Array::new().into()));
    }
    left
}

fn change_headed(list: &mut ArrayOfTables, path: &[PathKey], new: &Json) -> Option<String> {
    let (&PathKey::Position(index), rest) = path.split_first()? else {
        return None;
    };
    match value(new) {
        _ if !rest.is_empty() => return change(list.get_mut(index)?, rest, new, true),
        None if index < list.len() => drop(list.remove(index)),
        Some(Value::InlineTable(item)) if index == list.len() => list.push(headed(item)),
        _ => return None,
    }
    Some(String::new())
}

fn change_value(old: &mut Value, path: &[PathKey], new: &Json) -> Option<String> {
    let (list, index, rest) = match (old, path.split_first()?) {
        (Value::InlineTable(inner), _) => return change(inner, path, new, false),
        (Value::Array(list), (&PathKey::Position(index), rest)) => (list, index, rest),
        _ => return None,
    };
    match value(new) {
        _ if !rest.is_empty() => return change_value(list.get_mut(index)?, rest, new),
        None if index < list.len() => remove_element(list, index),
        Some(new) if index == list.len() => insert_element(list, index, new),
        new => replace(list.get_mut(index)?, new?),
    }
    Some(String::new())
}

fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn insert(table: &mut dyn TableLike, name: &str, item: Item, has_headings: bool) {
    // The space before a closing brace belongs to the last value, which is about to get a comma.
    if !has_headings
        && let Some((_, Item::Value(last))) = table.iter_mut().last()
        && raw(last.decor().suffix()) == " "
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(name, item);
}

/// The comments above a line may speak of more than that line, so they move to the next one.
fn remove(table: &mut dyn TableLike, name: &str, has_headings: bool) -> String {
    let mut comments = above(table, name).unwrap_or("").to_owned();
    let value = table.get(name).and_then(Item::as_value);
    let beside = raw(value.and_then(|value| value.decor().suffix())).trim();
    if !beside.is_empty() {
        comments += &format!("{beside}\n");
    }
    let lines = table.iter().filter(|(_, item)| item.is_value());
    let next = lines.skip_while(|(key, _)| *key != name).nth(1);
    let next = next.map(|(key, _)| key.to_owned());
    table.remove(name);
    match next.and_then(|next| table.key_mut(&next)) {
        Some(mut next) if has_headings => {
            let prefix = comments + raw(next.leaf_decor().prefix());
            next.leaf_decor_mut().set_prefix(prefix);
            String::new()
        }
        _ if comments.contains('#') => comments,
        _ => String::new(),
    }
}

/// Returns what stands before the element at `index`, or before the closing bracket. It starts with
/// the previous element's comment.
fn gap(list: &Array, index: usize) -> String {
    let before = list.get(index).map(|element| element.decor().prefix());
    raw(before.unwrap_or(Some(list.trailing()))).to_owned()
}

fn set_gap(list: &mut Array, index: usize, gap: String) {
    match list.get_mut(index) {
        Some(element) => element.decor_mut().set_prefix(gap),
        None => list.set_trailing(gap),
    }
}

/// A last element with no comma owns the comments after it, so this moves them to the list.
fn close(list: &mut Array) {
    if let Some(last) = list.iter_mut().last()
        && raw(last.decor().suffix()).contains('\n')
    {
        let after = raw(last.decor().suffix()).to_owned();
        last.decor_mut().set_suffix("");
        list.set_trailing(after + raw(Some(list.trailing())));
        list.set_trailing_comma(true);
    }
}

fn insert_element(list: &mut Array, index: usize, new: Value) {
    close(list);
    let (after, last) = (gap(list, index), gap(list, list.len().saturating_sub(1)));
    list.insert_formatted(index, new);
    let (before, after) = match (after.split_once('\n'), last.rsplit_once('\n')) {
        (Some((comment, rest)), Some((_, indent))) => {
            let indent = if indent.is_empty() { "  " } else { indent };
            (format!("{comment}\n{indent}"), format!("\n{rest}"))
        }
        _ if index + 1 == list.len() => (if index == 0 { "" } else { " " }.to_owned(), after),
        _ => (after, " ".to_owned()),
    };
    set_gap(list, index, before);
    set_gap(list, index + 1, after);
}

/// Only the comment on the element's own line goes with it.
fn remove_element(list: &mut Array, index: usize) {
    close(list);
    let (before, after) = (gap(list, index), gap(list, index + 1));
    list.remove(index);
    let joined = match (before.rsplit_once('\n'), after.split_once('\n')) {
        (Some((earlier, _)), Some((_, later))) => format!("{earlier}\n{later}"),
        (None, Some(_)) => after,
        (None, None) if index == list.len() => after,
        _ => before,
    };
    set_gap(list, index, joined);
}

/// A list of items goes under headings where it can, since that is the easiest to read and add to.
fn laid_out(value: Value, has_headings: bool) -> Item {
    match value {
        Value::Array(list)
            if has_headings && !list.is_empty() && list.iter().all(Value::is_inline_table) =>
        {
            let items = list.iter().filter_map(Value::as_inline_table);
            Item::ArrayOfTables(items.cloned().map(headed).collect())
        }
        other => Item::Value(other),
    }
}

fn headed(item: InlineTable) -> Table {
    item.into_iter()
        .map(|(name, value)| (name, laid_out(value, true)))
        .collect()
}

fn value(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(n) if n.is_f64() => n.as_f64()?.into(),
        Json::Number(n) => n.as_i64().map_or_else(|| n.to_string().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(all) => Value::Array(all.iter().filter_map(value).collect()),
        Json::Object(all) => Value::InlineTable(
            all.iter()
                .filter_map(|(name, json)| Some((name, value(json)?)))
                .collect(),
        ),
    })
}
