//! Changes a value that stands after an `=`, and keeps the comments between its elements.

use crate::analysis::form::PathKey;
use serde_json::Value as Json;
use toml_edit::{Array, InlineTable, RawString, Value};

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

pub fn value_at<'v>(value: &'v mut Value, path: &[PathKey]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, key| match key {
        PathKey::Name(name) => value.as_inline_table_mut()?.get_mut(name),
        PathKey::Position(index) => value.as_array_mut()?.get_mut(*index),
    })
}

/// Gives `None` if the path leads nowhere.
pub fn change(old: &mut Value, path: &[PathKey], new: &Json) -> Option<()> {
    let Some((key, rest)) = path.split_first() else {
        replace(old, from_json(new)?);
        return Some(());
    };
    match (old, key) {
        (Value::InlineTable(table), PathKey::Name(name)) => match table.get_mut(name) {
            Some(_) if rest.is_empty() && new.is_null() => remove_member(table, name),
            Some(inner) => change(inner, rest, new)?,
            None if new.is_null() => {}
            None => insert_member(table, name, nested(rest, new)?),
        },
        (Value::Array(list), &PathKey::Position(index)) => match from_json(new) {
            None if rest.is_empty() && index < list.len() => remove_element(list, index),
            Some(new) if rest.is_empty() && index == list.len() => insert_element(list, index, new),
            _ => change(list.get_mut(index)?, rest, new)?,
        },
        _ => return None,
    }
    Some(())
}

/// Gives the value that holds nothing but `new`, at `path`.
pub fn nested(path: &[PathKey], new: &Json) -> Option<Value> {
    Some(match path {
        [] => from_json(new)?,
        [PathKey::Position(0)] => Value::Array([from_json(new)?].into_iter().collect()),
        [PathKey::Name(name), rest @ ..] => {
            Value::InlineTable([(name, nested(rest, new)?)].into_iter().collect())
        }
        _ => return None,
    })
}

fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn insert_member(table: &mut InlineTable, name: &str, value: Value) {
    // The space before a closing brace belongs to the last value, which is about to get a comma.
    if let Some((_, last)) = table.iter_mut().last()
        && raw(last.decor().suffix()) == " "
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(name, value);
}

/// Braces may span lines, and then the comments before a member speak of the line before it.
fn remove_member(table: &mut InlineTable, name: &str) {
    let next = table.iter().skip_while(|(key, _)| *key != name).nth(1);
    let next = next.map(|(key, _)| key.to_owned());
    let Some((key, value)) = table.remove_entry(name) else {
        return;
    };
    let around = [key.leaf_decor().prefix(), value.decor().suffix()].map(raw);
    let comments = around.map(|text| text.rsplit_once('\n').map_or("", |(lines, _)| lines));
    let comments = comments.iter().filter(|text| text.contains('#'));
    let keep = |after: &str| {
        let lines = comments.clone().copied().collect::<Vec<_>>().join("\n");
        let is_closed = lines.is_empty() || after.starts_with('\n');
        lines + if is_closed { "" } else { "\n" } + after
    };
    if let Some(mut next) = next.and_then(|next| table.key_mut(&next)) {
        let prefix = keep(raw(next.leaf_decor().prefix()));
        next.leaf_decor_mut().set_prefix(prefix);
    } else if comments.clone().next().is_some() {
        table.set_trailing(keep(raw(Some(table.trailing()))));
    } else if let Some((_, last)) = table.iter_mut().last() {
        last.decor_mut().set_suffix(around[1]);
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

pub fn insert_element(list: &mut Array, index: usize, new: Value) {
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
pub fn remove_element(list: &mut Array, index: usize) {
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

/// Swaps an element with the next. On lines of their own, each takes its comments along.
pub fn swap_elements(list: &mut Array, index: usize) -> Option<()> {
    close(list);
    let (first, second) = (list.get(index)?.clone(), list.get(index + 1)?.clone());
    replace(list.get_mut(index)?, second);
    replace(list.get_mut(index + 1)?, first);
    let gaps = [0, 1, 2].map(|step| gap(list, index + step));
    if let [Some(before), Some(between), Some(after)] =
        gaps.each_ref().map(|it| it.split_once('\n'))
    {
        set_gap(list, index, format!("{}\n{}", before.0, between.1));
        set_gap(list, index + 1, format!("{}\n{}", after.0, before.1));
        set_gap(list, index + 2, format!("{}\n{}", between.0, after.1));
    }
    Some(())
}

pub fn from_json(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(n) if n.is_f64() => n.as_f64()?.into(),
        Json::Number(n) => n.as_i64().map_or_else(|| n.to_string().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(all) => Value::Array(all.iter().filter_map(from_json).collect()),
        Json::Object(all) => Value::InlineTable(
            all.iter()
                .filter_map(|(name, json)| Some((name, from_json(json)?)))
                .collect(),
        ),
    })
}
