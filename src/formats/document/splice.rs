//! Turns an edit into the few stretches of text that it replaces.

use super::inline;
use super::lines::{Lines, commented_out};
use crate::analysis::form::{InputEdit, PathKey};
use crate::engine::vehicle::toml_key;
use itertools::Itertools;
use serde_json::Value as Json;
use std::ops::Range;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, Value};

pub type Splice = (Range<usize>, String);

/// The splices, and any edit that must follow once they are made.
pub type Step = (Vec<Splice>, Option<InputEdit>);

/// A table of the document, with what is needed to write into it.
pub struct Cursor<'d> {
    lines: Lines<'d>,
    table: &'d Table,
    /// The keys that lead to it, as they are written.
    keys: Vec<String>,
    /// The table whose heading it stands under, and how many of the keys that heading has.
    section: (&'d Table, usize),
}

impl<'d> Cursor<'d> {
    pub fn new(text: &'d str, root: &'d Table) -> Cursor<'d> {
        Cursor {
            lines: Lines(text),
            table: root,
            keys: Vec::new(),
            section: (root, 0),
        }
    }

    /// Follows a path through headings and dotted keys. It gives the key that it stops at, and the
    /// rest of the path.
    fn follow<'p>(&mut self, mut path: &'p [PathKey]) -> Option<(&'p str, &'p [PathKey])> {
        loop {
            let (PathKey::Name(name), rest) = path.split_first()? else {
                return None;
            };
            (self.table, path) = match (self.table.get(name), rest) {
                (Some(Item::Table(table)), [_, ..]) => (table, rest),
                (Some(Item::ArrayOfTables(list)), [PathKey::Position(index), _, ..]) => {
                    (list.get(*index)?, &rest[1..])
                }
                _ => return Some((name, rest)),
            };
            self.keys.push(toml_key(name));
            if !self.table.is_dotted() {
                self.section = (self.table, self.keys.len());
            }
        }
    }

    /// Gives `None` if the path leads nowhere.
    pub fn change(mut self, edit: &InputEdit) -> Option<Step> {
        let (name, rest) = self.follow(&edit.path)?;
        let new = &edit.value;
        let then = |path: &[PathKey], value: &Json| InputEdit {
            path: path.to_vec(),
            value: value.clone(),
        };
        let again = (!new.is_null()).then(|| then(&edit.path, new));
        let splice = match (self.table.get(name), rest) {
            (None, [] | [PathKey::Name(_), ..]) if new.is_null() => return Some((vec![], None)),
            (None, _) => self.insert(name, &inline::nested(rest, new)?)?,
            (Some(Item::Value(old)), []) if new.is_null() => self.remove_line(name, old)?,
            (Some(Item::Value(old)), _)
                if self.is_bare_list(old)
                    && inline::nested(rest, new).is_some_and(|new| items(&new).is_some()) =>
            {
                return Some((vec![self.remove_line(name, old)?], again));
            }
            (Some(Item::Value(old)), _) => self.rewrite(old, |it| inline::change(it, rest, new))?,
            (Some(headed), []) => return Some((self.cut(self.lines.blocks_of(headed)), again)),
            (Some(Item::ArrayOfTables(list)), &[PathKey::Position(index)]) if new.is_null() => {
                // With no heading left the list would go back to its default, which need not be empty.
                let list_path = &edit.path[..edit.path.len() - 1];
                let emptied = (list.len() == 1).then(|| then(list_path, &Json::Array(vec![])));
                return Some((self.cut(self.lines.blocks(list.get(index)?)), emptied));
            }
            (Some(Item::ArrayOfTables(list)), &[PathKey::Position(index)])
                if index == list.len() =>
            {
                let end = self.lines.blocks(list.iter().last()?).pop()?.end;
                let item = inline::from_json(new)?;
                (
                    end..end,
                    headed(&self.heading(name), item.as_inline_table()?),
                )
            }
            _ => return None,
        };
        Some((vec![splice], None))
    }

    /// Moves the element at `path` to the position `to` or, with none, puts a copy after it.
    pub fn rearrange(mut self, path: &[PathKey], to: Option<usize>) -> Option<Step> {
        let (name, rest) = self.follow(path)?;
        let (&PathKey::Position(from), inside) = rest.split_last()? else {
            return None;
        };
        let splices = match self.table.get(name)? {
            Item::ArrayOfTables(list) if inside.is_empty() => self.move_headed(list, from, to)?,
            Item::Value(old) => vec![self.rewrite(old, |value| {
                move_inline(inline::value_at(value, inside)?.as_array_mut()?, from, to)
            })?],
            _ => return None,
        };
        Some((splices, None))
    }

    fn move_headed(
        &self,
        list: &ArrayOfTables,
        from: usize,
        to: Option<usize>,
    ) -> Option<Vec<Splice>> {
        let blocks = self.lines.blocks(list.get(from)?);
        let texts = blocks.iter().map(|block| &self.lines.0[block.clone()]);
        let text = texts.map(|text| format!("\n{text}")).collect();
        let beside = self.lines.blocks(list.get(to.unwrap_or(from))?);
        let at = match to {
            Some(to) if to == from => return Some(Vec::new()),
            Some(to) if to < from => self.lines.before_blanks(beside.first()?.start),
            _ => beside.last()?.end,
        };
        let mut splices = vec![(at..at, text)];
        if to.is_some() {
            splices.extend(self.cut(blocks));
        }
        Some(splices)
    }

    /// Changes what stands after a key's `=`.
    pub fn rewrite(
        &self,
        old: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<Splice> {
        let mut value: Value = self.lines.0[old.span()?].parse().ok()?;
        change(&mut value)?;
        Some((old.span()?, value.to_string().trim().to_owned()))
    }

    fn cut(&self, blocks: Vec<Range<usize>>) -> Vec<Splice> {
        let whole = |block: Range<usize>| self.lines.before_blanks(block.start)..block.end;
        let splices = blocks.into_iter().map(|it| (whole(it), String::new()));
        splices.collect()
    }

    fn is_bare_list(&self, value: &Value) -> bool {
        let has_comment = |span: Range<usize>| self.lines.0[span].contains('#');
        value.as_array().is_some_and(Array::is_empty) && !value.span().is_some_and(has_comment)
    }

    fn heading(&self, name: &str) -> String {
        self.keys.iter().chain([&toml_key(name)]).join(".")
    }

    fn key(&self, name: &str) -> String {
        let dotted = self.keys[self.section.1..].iter();
        dotted.chain([&toml_key(name)]).join(".")
    }

    /// A line that has a comment stays, as `# armor =`, so that the comment keeps its subject and
    /// the next value finds its place.
    fn remove_line(&self, name: &str, value: &Value) -> Option<Splice> {
        let (span, text) = (value.span()?, self.lines.0);
        let line = self.lines.around(span.clone());
        let (start, end) = (&text[line.start..span.start], &text[span.end..line.end]);
        let above = self.lines.comment_above(line.start);
        let is_explained = above.is_some_and(|it| commented_out(it, &self.key(name)).is_none());
        if !is_explained && !end.contains('#') {
            return Some((line, String::new()));
        }
        let indent = &start[..start.len() - start.trim_start().len()];
        Some((line, format!("{indent}# {}{end}", start.trim())))
    }

    fn insert(&self, name: &str, value: &Value) -> Option<Splice> {
        let ((section, depth), text) = (self.section, self.lines.0);
        if let Some(items) = items(value) {
            // At the very end, a heading can't come between a commented input and its vehicle.
            let blocks = (depth > 0).then(|| self.lines.blocks(section));
            let end = blocks.map_or(Some(text.len()), |it| Some(it.last()?.end))?;
            let heading = self.heading(name);
            let items = items.iter().map(|item| headed(&heading, item));
            return Some((end..end, items.collect()));
        }
        let (key, value) = (self.key(name), value.to_string());
        let new_line = format!("{key} = {}\n", value.trim());
        let start = match self.lines.heading(section) {
            _ if depth == 0 => 0,
            Some(heading) => heading.end,
            None => {
                let at = self.lines.blocks(section).first()?.start;
                let heading = self.keys[..depth].join(".");
                return Some((at..at, format!("[{heading}]\n{new_line}\n")));
            }
        };
        let mut at = self.lines.values(section).pop().map_or(start, |it| it.end);
        for line in self.lines.comments(start, section) {
            let Some((written, rest)) = commented_out(&text[line.clone()], &key) else {
                continue;
            };
            if rest.trim().is_empty() || rest.trim_start().starts_with('#') {
                let indent = text[line.clone()].split('#').next()?;
                let (written, value) = (written.trim_start(), value.trim());
                return Some((line, format!("{indent}{written}= {value}{rest}")));
            }
            at = line.end;
        }
        Some((at..at, new_line))
    }
}

fn move_inline(list: &mut Array, from: usize, to: Option<usize>) -> Option<()> {
    let element = list.get(from)?.clone();
    match to {
        Some(to) if to < from => (to..from)
            .rev()
            .try_for_each(|at| inline::swap_elements(list, at))?,
        Some(to) => (from..to).try_for_each(|at| inline::swap_elements(list, at))?,
        None => inline::insert_element(list, from + 1, element.decorated("", "")),
    }
    Some(())
}

/// A list of items goes under headings, since that is the easiest to read and add to.
fn items(value: &Value) -> Option<Vec<&InlineTable>> {
    let list = value.as_array().filter(|list| !list.is_empty())?;
    list.iter().map(Value::as_inline_table).collect()
}

fn headed(heading: &str, item: &InlineTable) -> String {
    let (mut own, mut inner) = (format!("\n[[{heading}]]\n"), String::new());
    for (name, value) in item {
        let key = toml_key(name);
        match items(value) {
            Some(all) => inner.extend(all.iter().map(|it| headed(&format!("{heading}.{key}"), it))),
            None => own += &format!("{key} = {}\n", value.to_string().trim()),
        }
    }
    own + &inner
}
