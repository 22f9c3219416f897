//! The house rules that could be turned on, and the order of those that are.

use super::duplicate;
use crate::language::diagnostic::{Diagnostic, Outcome, error, is_flood};
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{Declaration, DeclarationKind, LazyHouseRule, Name, Relation};
use ecow::EcoString;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub declaration: &'a Declaration,
    pub syntax: &'a LazyHouseRule,
}

impl<'a> Rule<'a> {
    pub fn in_file(file: &'a ParsedFile) -> impl Iterator<Item = Rule<'a>> {
        file.declarations
            .iter()
            .filter_map(|declaration| match &declaration.kind {
                DeclarationKind::HouseRule(syntax) => Some(Rule {
                    declaration,
                    syntax,
                }),
                _ => None,
            })
    }

    pub fn name(self) -> &'a Name {
        &self.syntax.name
    }

    pub fn title(self) -> Option<EcoString> {
        self.syntax.title.as_ref().map(|title| title.text.clone())
    }

    /// Lists the rules that this one needs, comes after or excludes.
    pub fn related(self, relation: Relation) -> impl Iterator<Item = &'a Name> {
        let body = self.syntax.body.iter();
        body.flat_map(move |declaration| match &declaration.kind {
            DeclarationKind::Relation(kind, names) if *kind == relation => names.as_slice(),
            _ => &[],
        })
    }
}

pub struct Catalogue<'a> {
    /// Campaigns are written apart, so each may have a rule of one name.
    rules: IndexMap<&'a str, Vec<Rule<'a>>>,
    /// The campaign in use, whose rule a name means if it could mean several.
    campaign: Option<FileId>,
}

impl<'a> Catalogue<'a> {
    /// `may_share` says whether two files may each have a rule of one name.
    pub fn new(
        all: impl IntoIterator<Item = Rule<'a>>,
        campaign: Option<FileId>,
        may_share: impl Fn(FileId, FileId) -> bool,
        problems: &mut Vec<Diagnostic>,
    ) -> Catalogue<'a> {
        let mut rules: IndexMap<&str, Vec<Rule>> = IndexMap::new();
        for rule in all {
            let (name, namesakes) = (rule.name(), rules.entry(&rule.name().text).or_default());
            let mut others = namesakes.iter().map(|other| other.name());
            match others.find(|other| !may_share(other.span.file, name.span.file)) {
                Some(first) => problems.push(same_name(name, first).help("Rename one of them.")),
                None => namesakes.push(rule),
            }
        }
        Catalogue { rules, campaign }
    }

    pub fn find(&self, name: &Name) -> Result<Rule<'a>, Diagnostic> {
        let text = &*name.text;
        match self.rules.get(text).map_or(&[][..], Vec::as_slice) {
            [] => {
                let help = "`wainwright list` with the ruleset's name shows its house rules. \
                            Name a file of your own by its path, as in ./mine.rules.";
                let problem = error!(UnknownHouseRule, "there is no house rule called `{text}`");
                Err(problem
                    .at(name.span)
                    .help(help)
                    .suggest(text, self.rules.keys().copied()))
            }
            [only] => Ok(*only),
            all @ [first, second, ..] => {
                let in_file = |file| all.iter().find(|rule| rule.name().span.file == file);
                let nearest = in_file(name.span.file).or_else(|| in_file(self.campaign?));
                nearest.copied().ok_or_else(|| {
                    let help = format!("Name its campaign as the ruleset, or its file too, as in ./mine.rules:{text}.");
                    same_name(second.name(), first.name()).label(name.span, "which is meant here?").help(help)
                })
            }
        }
    }

    /// Turns on the `wanted` rules and all that they need, in the order in which they apply.
    /// They must be in order of their layers. A rule is in the first layer that has it or needs it.
    pub fn select(&self, wanted: &[(&Name, Layer)]) -> Outcome<ActiveRules<'a>> {
        let mut problems = Vec::new();
        let mut on: IndexMap<&str, (Rule, Span)> = IndexMap::new();
        let mut layers = FxHashMap::default();
        let mut open: Vec<(&Name, Layer)> = wanted.iter().rev().copied().collect();
        while let Some((name, layer)) = open.pop().filter(|_| !is_flood(&problems)) {
            match self.find(name) {
                Ok(rule) if let Some((first, _)) = on.get(&*name.text) => {
                    if first.name().span != rule.name().span {
                        let help = "They can't both be on. Rename one of them.";
                        problems.push(same_name(rule.name(), first.name()).help(help));
                    }
                }
                Ok(rule) => {
                    on.insert(&rule.name().text, (rule, name.span));
                    layers.insert(&*rule.name().text, layer);
                    open.extend(rule.related(Relation::Needs).map(|need| (need, layer)));
                }
                Err(problem) => problems.push(problem),
            }
        }
        let mut rivals = IndexSet::new();
        for (index, &(rule, turned_on)) in on.values().enumerate() {
            let mentioned = rule
                .related(Relation::After)
                .chain(rule.related(Relation::Excludes));
            problems.extend(mentioned.filter_map(|name| self.find(name).err()));
            for rival in rule.related(Relation::Excludes) {
                if let Some((other, _, &(_, rival_on))) = on.get_full(&*rival.text)
                    && rivals.insert((index.min(other), index.max(other)))
                {
                    problems.push(excluded(rule.name(), turned_on, rival, rival_on));
                }
            }
        }
        match in_order(wanted.iter().map(|(name, _)| *name), &on) {
            Ok(mut rules) if problems.is_empty() => {
                rules.sort_by_key(|name, _| layers[name]);
                let layers = rules.keys().map(|name| layers[name]).collect();
                return Ok(ActiveRules { rules, layers });
            }
            Ok(_) => {}
            Err(problem) => problems.push(problem),
        }
        Err(problems)
    }
}

pub fn same_name(again: &Name, first: &Name) -> Diagnostic {
    let message = format!("two house rules are called `{}`", again.text);
    duplicate(message, again.span, first.span)
}

fn excluded(rule: &Name, turned_on: Span, rival: &Name, rival_on: Span) -> Diagnostic {
    let (one, other) = (&rule.text, &rival.text);
    let message = format!("the house rules `{one}` and `{other}` can't be used together");
    error!(Excluded, "{message}")
        .label(turned_on, format!("turns on `{one}`"))
        .label(rival_on, format!("turns on `{other}`"))
        .label(rival.span, format!("`{one}` excludes it"))
        .help("Turn one of them off.")
}

/// Puts each rule after those that it needs or comes after, and otherwise in the order asked for.
fn in_order<'a, 'n>(
    wanted: impl Iterator<Item = &'n Name>,
    on: &IndexMap<&'a str, (Rule<'a>, Span)>,
) -> Result<IndexMap<&'a str, Rule<'a>>, Diagnostic> {
    let earlier = |rule: Rule<'a>| {
        rule.related(Relation::Needs)
            .chain(rule.related(Relation::After))
    };
    let mut order = IndexMap::new();
    for name in wanted {
        let Some(&(rule, _)) = on.get(&*name.text) else {
            continue;
        };
        let mut path = IndexMap::from([(&*rule.name().text, (rule, earlier(rule)))]);
        while let Some((&name, (rule, rest))) = path.last_mut() {
            let rule = *rule;
            let Some(next) = rest.next() else {
                order.insert(name, rule);
                path.pop();
                continue;
            };
            if let Some(start) = path.get_index_of(&*next.text) {
                let circle = path.keys().skip(start).chain([&&*next.text]).join(" → ");
                let problem = error!(
                    RuleOrder,
                    "these house rules each wait for the next: {circle}"
                );
                return Err(problem
                    .label(next.span, "this closes the circle")
                    .help("Remove one `needs` or `after`, so that one of them can come first."));
            }
            if !order.contains_key(&*next.text)
                && let Some(&(rule, _)) = on.get(&*next.text)
            {
                path.insert(&rule.name().text, (rule, earlier(rule)));
            }
        }
    }
    Ok(order)
}

/// An active house rule, by its place in the order.
pub type RuleId = usize;

/// A set of house rules that apply together. To a later layer, what it leaves is the book's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Layer(pub u8);

impl Layer {
    pub const RULESET: Layer = Layer(0);
    /// The campaigns of a design's carriers follow its own.
    pub const CAMPAIGN: Layer = Layer(1);
    pub const VEHICLE: Layer = Layer(u8::MAX);

    pub fn next(self) -> Layer {
        Layer(self.0.saturating_add(1).min(Layer::VEHICLE.0 - 1))
    }

    pub fn is_standing(self) -> bool {
        self != Layer::VEHICLE
    }
}

/// The active house rules, in order.
#[derive(Clone, Default)]
pub struct ActiveRules<'a> {
    rules: IndexMap<&'a str, Rule<'a>>,
    layers: Vec<Layer>,
}

impl<'a> ActiveRules<'a> {
    pub fn iter(&self) -> impl Iterator<Item = Rule<'a>> {
        self.rules.values().copied()
    }

    pub fn get(&self, rule: RuleId) -> Rule<'a> {
        self.rules[rule]
    }

    pub fn layer(&self, rule: RuleId) -> Layer {
        self.layers[rule]
    }

    pub fn name(&self, rule: RuleId) -> &'a str {
        &self.rules[rule].name().text
    }

    /// Lists the rules that `later` reaches through these relations, directly or by way of others.
    pub fn reached(&self, later: RuleId, relations: &[Relation]) -> IndexSet<RuleId> {
        let mut seen = IndexSet::from([later]);
        let mut next = 0;
        while let Some(&rule) = seen.get_index(next) {
            let related = relations
                .iter()
                .flat_map(|&relation| self.rules[rule].related(relation));
            seen.extend(related.filter_map(|name| self.rules.get_index_of(&*name.text)));
            next += 1;
        }
        seen.swap_remove(&later);
        seen
    }
}
