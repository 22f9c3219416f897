//! Looks up a vehicle's keys and values, as the vehicle's own reader gives them.

use super::mentions::Mentions;
use super::site::line_before;
use crate::engine::vehicle::{Data, Entry, Record, Vehicle, json, toml};
use crate::language::check::{CAMPAIGN_KEYS, RESERVED_KEYS};
use crate::language::diagnostic::Outcome;
use crate::language::graph::{
    DefId, Domain, Entity, Namespace, Node, Operation, PartId, SectionId, Type, Value,
};
use crate::language::source::{FileId, Span};
use crate::language::syntax::layout;
use crate::language::syntax::tree::{FindingKind, Name};

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn read(file: FileId, text: &str) -> Outcome<Record> {
    if is_json(text) {
        Ok(json::read(file, text)?)
    } else {
        toml::read(file, text)
    }
}

/// Finds the ruleset and house rules that a vehicle's file names, even if the rest can't be read.
pub fn sketch(file: FileId, text: &str) -> Vehicle {
    let based_on = texts_given_for("based_on", file, text).into_iter().take(1);
    let as_input = |Name { text, span }| {
        (
            Name::new("based_on", span),
            Entry::new(span, Data::Text(text.to_string())),
        )
    };
    Vehicle {
        span: Some(Span::new(file, 0..0)),
        inputs: based_on.map(as_input).collect(),
        ruleset: texts_given_for("ruleset", file, text).into_iter().next(),
        house_rules: texts_given_for("house_rules", file, text),
        ..Vehicle::default()
    }
}

fn texts_given_for(key: &str, file: FileId, text: &str) -> Vec<Name> {
    const QUOTES: [char; 2] = ['"', '\''];
    let is_outermost = |at: usize| {
        if !is_json(text) {
            let before = line_before(text, at).trim_end_matches(QUOTES);
            return before.trim().is_empty();
        }
        let code = || layout::code(&text[..at]);
        let count = |bracket| code().filter(|&(_, c)| c == bracket).count();
        text[..at].ends_with('"') && count('{') == count('}') + 1
    };
    let value_of = |(at, _): (usize, &str)| {
        let after = text[at + key.len()..].trim_start_matches(QUOTES);
        let value = after.trim_start().strip_prefix(['=', ':'])?;
        is_outermost(at).then_some(value.trim_start())
    };
    let mut rest = text.match_indices(key).find_map(value_of).unwrap_or("");
    let (is_list, mut names) = (rest.starts_with('['), Vec::new());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if QUOTES.contains(&c) {
            let start = text.len() - rest.len();
            let length = rest.find([c, '\n']).unwrap_or(rest.len());
            names.push(Name {
                text: rest[..length].trim().into(),
                span: Span::new(file, start..start + length),
            });
            rest = rest.get(length + 1..).unwrap_or("");
        } else if c == '#' {
            rest = rest.trim_start_matches(|c| c != '\n');
        }
        if !is_list || matches!(c, ']' | '=' | ':') {
            break;
        }
    }
    names
}

fn as_name(entry: &Entry) -> Option<Name> {
    let Data::Text(text) = &entry.data else {
        return None;
    };
    let (text, span) = (text.trim().into(), entry.span);
    Some(Name { text, span })
}

fn text_of(record: &Record, key: &str) -> Option<Name> {
    as_name(&record.iter().find(|(name, _)| &*name.text == key)?.1)
}

/// The vehicle or one of its items, as it is written.
struct WrittenItem<'r> {
    part: PartId,
    record: &'r Record,
    /// The position of the item that holds this one.
    holder: Option<usize>,
}

impl Mentions<'_> {
    pub fn vehicle(&mut self, record: &Record, text: &str) {
        for (key, entry) in record {
            for name in entry.elements().iter().filter_map(as_name) {
                match &*key.text {
                    "ruleset" => self.ruleset(&name, false),
                    "house_rules" | "without" => self.house_rule(&name),
                    "waive" => self.check(&name, FindingKind::Violation),
                    _ => {}
                }
            }
        }
        self.inputs(record, &[&RESERVED_KEYS[..], &CAMPAIGN_KEYS].concat(), text);
    }

    /// Records the keys and values of a vehicle and its items. `text` is its file's, if it has one.
    pub fn inputs(&mut self, record: &Record, reserved: &[&'static str], text: &str) {
        let graph = self.graph;
        let mut items = vec![WrittenItem {
            part: PartId::VEHICLE,
            record,
            holder: None,
        }];
        let mut values = Vec::new();
        let mut next = 0;
        while let Some(item) = items.get(next) {
            let (part, record, is_vehicle) = (item.part, item.record, item.holder.is_none());
            // A heading such as `[[cargo]]` is all of its entry's span, and may be written again.
            let is_set = |name: &str| {
                let mut entries = record.iter();
                entries.any(|(key, entry)| *key.text == *name && !entry.span.contains(key.span))
            };
            let reserved = if is_vehicle { reserved } else { &[] };
            let inputs = graph.inputs(part).map(Entity::Value);
            let keys = inputs.chain(reserved.iter().copied().map(Entity::Keyword));
            let unset = Namespace::Listed(keys.filter(|key| !is_set(key.name(graph))).collect());
            for (key, entry) in record {
                let def = graph[part].value(&key.text);
                let mut note = |span| {
                    let entity = def.map(Entity::Value);
                    self.found.insert(span, entity, Some(unset.clone()))
                };
                note(key.span);
                let Some(def) = def else { continue };
                for element in entry.elements() {
                    let (Data::Record(record), &Type::Item(part)) =
                        (&element.data, graph[def].ty.element())
                    else {
                        values.extend(as_name(element).map(|name| (next, def, name)));
                        continue;
                    };
                    items.push(WrittenItem {
                        part,
                        record,
                        holder: Some(next),
                    });
                    // The reader keeps the key of only the first of several such headings.
                    let written = text.get(element.span.range()).unwrap_or("");
                    if written.starts_with("[[")
                        && let Some(at) = written.rfind(&*key.text)
                    {
                        note(element.span.within(at..at + key.text.len()));
                    }
                }
            }
            next += 1;
        }
        for (item, def, name) in values {
            match (&graph[def].domain, graph[def].ty.element()) {
                (Domain::Link { .. }, &Type::Item(part)) => {
                    let linked = items.iter().filter(|item| item.part == part);
                    let names = linked.filter_map(|item| text_of(item.record, "name"));
                    self.among(&name, names.map(Entity::Item));
                }
                (_, Type::YesNo) => _ = self.among(&name, ["true", "false"].map(Entity::Keyword)),
                (_, ty) => {
                    let rows = self.section_for(def, &items, item).map(Namespace::Rows);
                    self.choice(&name, rows.or_else(|| self.index.values_of(graph, ty)));
                }
            }
        }
    }

    /// Finds the section for an input of type `Finds[kind]`, if its item or a holder gives `kind`.
    fn section_for(&self, input: DefId, items: &[WrittenItem], item: usize) -> Option<SectionId> {
        let graph = self.graph;
        let Domain::Section(node) = graph[input].domain else {
            return None;
        };
        let (root, keys) = match &graph[node] {
            Node::Operation(Operation::Lookup, operands) => operands.split_first()?,
            _ => (&node, &[][..]),
        };
        let Node::Constant(Value::Section(root)) = graph[*root] else {
            return None;
        };
        let outward = || std::iter::successors(Some(&items[item]), |own| Some(&items[own.holder?]));
        keys.iter().try_fold(root, |section, &key| {
            let name = match graph[key] {
                Node::Constant(Value::Text(name)) => graph.texts.get(name),
                Node::Constant(Value::Row(row)) => graph.row_name(row),
                Node::Read(def) => {
                    let owner = outward().find(|item| item.part == graph[def].owner)?;
                    &text_of(owner.record, &graph[def].name)?.text
                }
                _ => return None,
            };
            graph.subsection(section, name)
        })
    }
}
