//! A vehicle's house rules as switches: which are on, and what holds each on or off.

use crate::language::diagnostic::LineSpan;
use crate::language::house::Rule;
use crate::language::source::Sources;
use crate::language::source::paths::slashed;
use crate::language::source::words::listed;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Relation};
use crate::project::Switches;
use ecow::EcoString;
use indexmap::IndexSet;
use serde::Serialize;
use std::sync::Arc;

#[derive(Debug, Serialize)]
pub struct Switch {
    /// What a request calls it: its name or, if another rule has that too, `FILE:NAME`.
    id: String,
    name: EcoString,
    title: Option<EcoString>,
    doc: Option<Arc<str>>,
    at: Option<LineSpan>,
    on: bool,
    needs: Vec<EcoString>,
    /// The rules that are on and need this one.
    needed_by: IndexSet<String>,
    /// The rules that are on and can't be used with this one.
    rivals: Vec<Rival>,
    /// The other files that have a rule of this name.
    namesakes: Vec<String>,
    /// Whether it is on for every vehicle of the ruleset or the campaign.
    stands: bool,
}

#[derive(Debug, Serialize)]
struct Rival {
    name: String,
    reason: String,
    at: Option<LineSpan>,
}

pub fn describe_switches(switches: &Switches, sources: &Sources) -> Vec<Switch> {
    let needs: Vec<_> = switches.active_needs().collect();
    let hidden: Vec<Rule> = switches.namesakes().collect();
    let file = |rule: &Rule| {
        sources
            .path(rule.name().span.file)
            .map_or_else(String::new, slashed)
    };
    let describe = |&rule: &Rule| {
        let name = &*rule.name().text;
        let is_hidden = switches.rules[name].name().span != rule.name().span;
        let alike = hidden.iter().filter(|other| other.name().text == name);
        let others = alike.chain([&switches.rules[name]]);
        let others = others.filter(|other| other.name().span != rule.name().span);
        let namesakes: Vec<String> = others.map(file).collect();
        let needed_by = needs
            .iter()
            .filter(|(_, needed)| *needed.text == *name && !is_hidden);
        let conflicts = switches.conflicts(name).into_iter();
        let rivals = conflicts.filter_map(|(ours, theirs)| {
            rival(name, switches.rules[ours], switches.rules[theirs], sources)
        });
        Switch {
            id: match namesakes[..] {
                [] => name.to_owned(),
                _ => format!("{}:{name}", file(&rule)),
            },
            namesakes,
            stands: switches.stands(name) && !is_hidden,
            name: rule.name().text.clone(),
            title: rule.title(),
            doc: rule.declaration.doc.clone(),
            at: LineSpan::new(rule.name().span, "", sources),
            on: switches.on.contains(name) && !is_hidden,
            needs: rule
                .related(Relation::Needs)
                .map(|needed| needed.text.clone())
                .collect(),
            needed_by: needed_by.map(|&(other, _)| other.to_owned()).collect(),
            rivals: rivals.collect(),
        }
    };
    switches
        .rules
        .values()
        .chain(&hidden)
        .map(describe)
        .collect()
}

/// Says why two rules exclude each other: in their author's words, or else by what both of them
/// change.
fn rival(asked: &str, ours: Rule, theirs: Rule, sources: &Sources) -> Option<Rival> {
    let (rule, other) = if exclusion(ours, theirs).is_some() {
        (ours, theirs)
    } else {
        (theirs, ours)
    };
    let line = exclusion(rule, other)?;
    let (own_targets, other_targets) = (targets(rule, sources), targets(other, sources));
    let shared: Vec<String> = own_targets
        .intersection(&other_targets)
        .map(|target| format!("`{target}`"))
        .collect();
    let why = match &line.doc {
        Some(doc) => format!(". {doc}"),
        None if shared.is_empty() => ".".to_owned(),
        None => format!(": both change {}.", listed(shared, "and")),
    };
    let mut reason = format!(
        "`{}` excludes `{}`{why}",
        rule.name().text,
        other.name().text
    );
    if *ours.name().text != *asked {
        reason = format!("It needs `{}`. {reason}", ours.name().text);
    }
    Some(Rival {
        name: theirs.name().text.to_string(),
        reason,
        at: LineSpan::new(line.span, "", sources),
    })
}

fn exclusion<'a>(rule: Rule<'a>, other: Rule) -> Option<&'a Declaration> {
    rule.syntax.body.iter().find(|line| match &line.kind {
        DeclarationKind::Relation(Relation::Excludes, names) => {
            names.iter().any(|name| name.text == other.name().text)
        }
        _ => false,
    })
}

fn targets<'s>(rule: Rule, sources: &'s Sources) -> IndexSet<&'s str> {
    let target = |line: &Declaration| match &line.kind {
        DeclarationKind::Change(change) => Some(sources.text(change.target.span)),
        _ => None,
    };
    rule.syntax.body.iter().filter_map(target).collect()
}
