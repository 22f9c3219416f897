//! House rules as switches: which are on, what holds each on or off, and the rules with and without one.

use super::desk::{Draft, Opened};
use super::edit::Document;
use super::problem::Spot;
use super::refusal::RequestError;
use crate::engine::vehicle::{Data, Record, Vehicle};
use crate::language::graph::{Graph, PartId, Role, Type};
use crate::language::house::Rule;
use crate::language::source::Span;
use crate::language::source::words::listed;
use crate::language::syntax::tree::{DeclarationKind, Name, Relation};
use crate::project::{RuleSelection, file_and_rule, is_path, normalised, relative};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Serialize)]
pub struct Switch {
    name: Arc<str>,
    title: Option<Arc<str>>,
    doc: Option<Arc<str>>,
    at: Option<Spot>,
    on: bool,
    needs: Vec<Arc<str>>,
    /// The rules that are on and need this one.
    needed_by: Vec<String>,
    /// The rules that are on and can't be used with this one.
    rivals: Vec<Rival>,
}

#[derive(Debug, Serialize)]
struct Rival {
    name: String,
    reason: String,
    at: Option<Spot>,
}

pub struct Switches<'o> {
    opened: &'o Opened,
    rules: IndexMap<&'o str, Rule<'o>>,
    on: IndexSet<&'o str>,
}

impl<'o> Switches<'o> {
    pub fn new(opened: &'o Opened) -> Switches<'o> {
        let mut rules = IndexMap::new();
        let files = opened.plan.files().into_iter().chain(opened.spare_files.iter().map(|file| &**file));
        for rule in files.flat_map(Rule::in_file) {
            rules.entry(&*rule.name().text).or_insert(rule);
        }
        let mut switches = Switches { opened, rules, on: IndexSet::new() };
        switches.on = switches.with_needs(opened.plan.wanted.iter().map(|name| &*name.text));
        switches
    }

    pub fn all(&self) -> Vec<Switch> {
        let needs = |rule: Rule<'o>| rule.related(Relation::Needs).map(|needed| needed.text.clone());
        let switch = |(&name, &rule): (&&'o str, &Rule<'o>)| Switch {
            name: rule.name().text.clone(),
            title: rule.syntax.title.as_ref().map(|title| title.text.clone()),
            doc: rule.declaration.doc.clone(),
            at: Spot::new(rule.name().span, "", &self.opened.sources),
            on: self.on.contains(name),
            needs: needs(rule).collect(),
            needed_by: self
                .on
                .iter()
                .filter(|&&other| needs(self.rules[other]).any(|needed| *needed == *name))
                .map(|&other| other.to_owned())
                .collect(),
            rivals: self.rivals(name),
        };
        self.rules.iter().map(switch).collect()
    }

    /// These rules, and all that they need.
    fn with_needs<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> IndexSet<&'o str> {
        let known = |name: &str| self.rules.get_key_value(name).map(|(name, _)| *name);
        let mut all: IndexSet<&str> = names.into_iter().filter_map(known).collect();
        let mut next = 0;
        while let Some(&name) = all.get_index(next) {
            all.extend(self.rules[name].related(Relation::Needs).filter_map(|needed| known(&needed.text)));
            next += 1;
        }
        all
    }

    fn rivals(&self, name: &str) -> Vec<Rival> {
        let mut rivals = Vec::new();
        for ours in self.with_needs([name]) {
            for &theirs in &self.on {
                let Some((span, mut reason)) = self.exclusion(ours, theirs).or_else(|| self.exclusion(theirs, ours))
                else {
                    continue;
                };
                if ours != name {
                    reason = format!("It needs `{ours}`. {reason}");
                }
                rivals.push(Rival { name: theirs.to_owned(), reason, at: Spot::new(span, "", &self.opened.sources) });
            }
        }
        rivals
    }

    /// Where `rule` excludes `other`, and why: in its author's words, or else by what both of them change.
    fn exclusion(&self, rule: &str, other: &str) -> Option<(Span, String)> {
        let line = self.rules[rule].syntax.body.iter().find(|line| {
            matches!(&line.kind, DeclarationKind::Relation(Relation::Excludes, names) if names.iter().any(|name| *name.text == *other))
        })?;
        let shared: Vec<String> =
            self.targets(rule).intersection(&self.targets(other)).map(|target| format!("`{target}`")).collect();
        let why = match &line.doc {
            Some(doc) => format!(". {doc}"),
            None if shared.is_empty() => ".".to_owned(),
            None => format!(": both change {}.", listed(shared, "and")),
        };
        Some((line.span, format!("`{rule}` excludes `{other}`{why}")))
    }

    fn targets(&self, rule: &str) -> IndexSet<&str> {
        let changes = self.rules[rule]
            .syntax
            .body
            .iter()
            .filter_map(|line| if let DeclarationKind::Change(change) = &line.kind { Some(change) } else { None });
        changes.map(|change| self.opened.sources.text(change.target.span)).collect()
    }

    /// What to ask for, so that `name` is on or off and as much as can be of the rest is as it was.
    fn wanted(&self, name: &str, on: bool) -> Result<IndexSet<&'o str>, RequestError> {
        let unknown = || RequestError::unusable(format!("There is no house rule called `{name}`."));
        let (&name, _) = self.rules.get_key_value(name).ok_or_else(unknown)?;
        let barred: Vec<String> =
            if on { self.rivals(name).into_iter().map(|rival| rival.name).collect() } else { vec![name.to_owned()] };
        let is_free =
            |rule: &str| !self.with_needs([rule]).iter().any(|needed| barred.iter().any(|barred| barred == needed));
        let mut wanted = IndexSet::new();
        for asked in self.opened.plan.wanted.iter().map(|asked| &*asked.text) {
            // A campaign that loses one rule gives way to its others.
            let instead = if is_free(asked) { IndexSet::from([asked]) } else { self.with_needs([asked]) };
            wanted.extend(instead.into_iter().filter(|rule| is_free(rule)));
        }
        wanted.extend(on.then_some(name));
        Ok(wanted)
    }

    /// The rules with `name` on or off.
    pub fn plan(&self, name: &str, on: bool) -> Result<RuleSelection, RequestError> {
        let (wanted, mut plan) = (self.wanted(name, on)?, self.opened.plan.clone());
        let files: Vec<_> =
            self.with_needs(wanted.iter().copied()).iter().map(|&rule| self.rules[rule].name().span.file).collect();
        plan.named_files.extend(self.opened.spare_files.iter().filter(|file| files.contains(&file.id)).cloned());
        plan.wanted = wanted.iter().filter_map(|&rule| Some(self.rules.get(rule)?.name().clone())).collect();
        Ok(plan)
    }

    /// The vehicle's text with `name` on or off.
    pub fn switch(&self, draft: &Draft, name: &str, on: bool) -> Result<String, RequestError> {
        let mut wanted = self.wanted(name, on)?;
        let mut entries = Vec::new();
        for entry in &self.opened.vehicle.house_rules {
            let rules = self.named_by(entry, draft.folder());
            if rules.iter().all(|rule| wanted.contains(rule)) {
                entries.push(entry.text.to_string());
            } else {
                entries.extend(rules.iter().filter(|&rule| wanted.contains(rule)).map(|rule| self.entry(rule, draft)));
            }
            wanted.retain(|rule| !rules.contains(rule));
        }
        // A needed rule is found by its name only if its file is in the plan.
        let is_spare =
            |rule: &&str| self.opened.spare_files.iter().any(|file| file.id == self.rules[*rule].name().span.file);
        let spare: Vec<&str> = self.with_needs(wanted.iter().copied()).into_iter().filter(is_spare).collect();
        let file = |rule: &str| self.rules.get(rule).map(|rule| rule.name().span.file);
        let unnamed = spare.into_iter().filter(|&rule| !wanted.iter().any(|&other| file(other) == file(rule)));
        entries.extend(unnamed.chain(wanted.iter().copied()).map(|rule| self.entry(rule, draft)));
        let mut document = Document::parse(&draft.text)?;
        document.set_house_rules(&entries)?;
        Ok(document.text())
    }

    fn path(&self, rule: Rule) -> Option<PathBuf> {
        self.opened.sources.get(rule.name().span.file).path.as_deref().map(normalised)
    }

    /// The rules that one entry of `house_rules` turns on.
    fn named_by(&self, entry: &'o Name, folder: &Path) -> Vec<&'o str> {
        match file_and_rule(&entry.text) {
            (_, Some(rule)) => vec![rule],
            (name, None) if !is_path(name) => vec![name],
            (file, None) => {
                let path = Some(normalised(&folder.join(file.replace('\\', "/"))));
                self.rules.iter().filter(|(_, rule)| self.path(**rule) == path).map(|(name, _)| *name).collect()
            }
        }
    }

    /// How the vehicle names a rule: with its file, unless it is the ruleset's own.
    fn entry(&self, name: &str, draft: &Draft) -> String {
        let is_own = |rule: &&Rule| self.opened.plan.ruleset.files.iter().any(|file| file.id == rule.name().span.file);
        let path = self.rules.get(name).filter(|rule| !is_own(rule)).and_then(|rule| self.path(*rule));
        path.map_or_else(|| name.to_owned(), |path| format!("{}:{name}", relative(draft.folder(), &path)))
    }
}

/// The vehicle without the inputs and waivers that only other house rules know.
pub fn fitted(vehicle: &Vehicle, graph: &Graph) -> Vehicle {
    let mut fitted = vehicle.clone();
    fitted.waive.retain(|name| graph.parts.iter().flat_map(|part| &part.checks).any(|check| check.name == name.text));
    fit_record(&mut fitted.inputs, PartId::VEHICLE, graph);
    fitted
}

fn fit_record(record: &mut Record, part: PartId, graph: &Graph) {
    record.retain_mut(|(key, entry)| {
        let input = graph[part].values.get(&key.text).map(|&def| &graph[def]).filter(|input| input.role == Role::Input);
        if let Some(&Type::Item(inner)) = input.map(|input| input.ty.element()) {
            let items = match &mut entry.data {
                Data::List(items) => items.iter_mut().map(|item| &mut item.data).collect(),
                single => vec![single],
            };
            for item in items {
                if let Data::Record(record) = item {
                    fit_record(record, inner, graph);
                }
            }
        }
        input.is_some()
    });
}
