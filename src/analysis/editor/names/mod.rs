//! Says what the name at a place refers to, and what could be typed there, in no protocol's terms.
//!
//! The answers come from the checker's [`NameIndex`]. The few names that the checker never reads,
//! such as a vehicle's keys, are looked up in its graph by [`mentions`] and [`vehicle`]. Text that
//! does not parse is first put through [`repair`], so that the real parser can read it too.

mod card;
mod complete;
mod mentions;
mod outline;
mod repair;
mod site;
#[cfg(test)]
mod tests;
mod vehicle;

pub use card::Card;
pub use complete::{Icon, Offer, escaped};
pub use outline::{OutlineEntry, outline};
pub use vehicle::sketch;

use super::{Analysis, OpenFile};
use crate::language::graph::{Entity, Graph, NameIndex, Occurrence};
use crate::language::source::Span;
use crate::language::source::words::fold;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{DeclarationKind, Expr, Name, Relation};
use crate::project::{RuleSelection, Workspace};
use indexmap::IndexMap;
use itertools::Itertools;
use mentions::Mentions;
use repair::{Repair, is_letter, word_around};
use site::Site;
use std::sync::Arc;

/// The names of one file. It indexes the repaired text, but answers with spans in the real one.
struct FileNames<'a> {
    workspace: &'a Workspace,
    open: &'a OpenFile,
    graph: &'a Graph,
    index: &'a NameIndex,
    mentions: NameIndex,
    repair: &'a Repair,
}

impl FileNames<'_> {
    /// Finds the name that covers a stretch of the repaired text.
    fn at(&self, range: std::ops::Range<usize>) -> Option<(Span, &Occurrence)> {
        let span = Span::new(self.open.file, range);
        let mention = self.mentions.covering(span);
        let (name, occurrence) = mention.or_else(|| self.index.covering(span))?;
        Some((self.as_written(name), occurrence))
    }

    fn entity_at(&self, offset: usize) -> Option<(Span, &Entity)> {
        let (name, occurrence) = self.at(offset..offset)?;
        Some((name, occurrence.entity.as_ref()?))
    }

    fn resolve(&self, offset: usize) -> Option<(Span, Span)> {
        let (name, entity) = self.entity_at(offset)?;
        Some((name, self.declared_at(entity)?))
    }

    fn declared_at(&self, entity: &Entity) -> Option<Span> {
        Some(self.as_written(entity.declared_at(self.graph)?))
    }

    /// Gives a name's span in the real text, without its quotes.
    fn as_written(&self, mut span: Span) -> Span {
        if span.file == self.open.file {
            span = Span::new(span.file, self.repair.original(span.range()));
        }
        let written = self.workspace.sources.text(span);
        let opened = written.trim_start_matches(['(', ' ']);
        let Some(quote) = opened.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
            return span;
        };
        let (start, inside) = (written.len() - opened.len() + 1, &opened[1..]);
        match inside.trim_end_matches([')', ' ']).strip_suffix(quote) {
            Some(closed) => span.within(start..start + closed.len()),
            // A cell can hold a name such as `"Big" gun`, whose quotes are letters.
            None if inside.contains(quote) => span,
            None => span.within(start..written.len()),
        }
    }
}

impl Analysis<'_> {
    /// Finds the name at a place, and says what it is.
    pub fn describe(&mut self, open: &OpenFile, offset: usize) -> Option<(Span, Card)> {
        let repair = self.repair_at(open, offset)?;
        self.with_names(open, &repair, &[offset], |names| {
            let (name, entity) = names.entity_at(offset)?;
            Some((name, names.card(entity)))
        })?
    }

    /// Finds the name at a place, and where it is declared.
    pub fn resolve(&mut self, open: &OpenFile, offset: usize) -> Option<(Span, Span)> {
        self.at_each(open, [offset], |names, offset| names.resolve(offset))
            .pop()
    }

    /// Finds every name in a file that refers to what is declared at `declared`.
    pub fn uses(&mut self, open: &OpenFile, declared: Span) -> Vec<Span> {
        let sources = &self.workspace.sources;
        let (text, name) = (&sources.get(open.file).text, sources.text(declared));
        // A choice may be written in another case, with other spaces, or with escapes.
        let plain = |text: &str| fold(&text.replace('\\', ""));
        let (wanted, reach) = (plain(name), 3 * name.len());
        let is_spelt_alike = |&(at, c): &(usize, char)| {
            let is_inside =
                is_letter(c) && text[..at].ends_with(|c: char| is_letter(c) && !c.is_ascii_digit());
            !is_inside
                && !c.is_whitespace()
                && plain(&text[at..text.floor_char_boundary(at + reach)]).starts_with(&wanted)
        };
        // Only the house rules and examples that have the spelling need to be checked.
        let starts = text.char_indices().filter(is_spelt_alike);
        let starts = starts.map(|(at, _)| at).collect_vec();
        let resolved = self.at_each(open, starts, |names, offset| names.resolve(offset));
        let uses = resolved.into_iter().filter(|(_, at)| *at == declared);
        uses.map(|(name, _)| name).sorted().dedup().collect()
    }

    /// Asks one question at many places. Those under the same house rules share one check.
    fn at_each<T>(
        &mut self,
        open: &OpenFile,
        offsets: impl IntoIterator<Item = usize>,
        ask: impl Fn(&FileNames, usize) -> Option<T>,
    ) -> Vec<T> {
        let sources = self.workspace.sources.clone();
        let text = &sources.get(open.file).text;
        let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
        for offset in offsets {
            let Some(repair) = self.repair_at(open, offset) else {
                continue;
            };
            let rules = match &open.syntax {
                Some(syntax) => self.house_rules_at(&Site::find(syntax, text, offset)),
                None => Vec::new(),
            };
            let rules = rules.into_iter().map(|rule| rule.text).collect_vec();
            groups.entry((repair, rules)).or_default().push(offset);
        }
        let mut answers = Vec::new();
        for ((repair, _), offsets) in groups {
            self.with_names(open, &repair, &offsets, |names| {
                answers.extend(offsets.iter().filter_map(|&offset| ask(names, offset)));
            });
        }
        answers
    }

    /// Finds what it takes, if anything, for the name at a place to be parsed as it is written.
    fn repair_at(&self, open: &OpenFile, offset: usize) -> Option<Repair> {
        let text = &self.workspace.sources.get(open.file).text;
        let word = word_around(text, offset);
        match &open.syntax {
            Some(syntax) => repair::rules(text, &Site::find(syntax, text, offset), word, None),
            None => repair::vehicle(text, word, &[None]),
        }
    }

    /// Checks the repaired file under the house rules at `offsets`, which must all have the same.
    fn with_names<T>(
        &mut self,
        open: &OpenFile,
        repair: &Repair,
        offsets: &[usize],
        work: impl FnOnce(&FileNames) -> T,
    ) -> Option<T> {
        let text = repair.apply(&self.workspace.sources.get(open.file).text);
        let mut selection = open.selection.clone();
        selection.options.records_names = true;
        let mut syntax = open.syntax.clone();
        let is_reparsed = syntax.is_some() && !repair.is_empty();
        if is_reparsed {
            let repaired = syntax.insert(Arc::new(ParsedFile::parse(open.file, &text)));
            replace_file(&mut selection, repaired);
        }
        let mut sites = Vec::new();
        if let Some(syntax) = &syntax {
            sites.extend(offsets.iter().map(|&at| Site::find(syntax, &text, at)));
            sites.dedup_by_key(|site| site.range.clone());
            selection.wanted = self.house_rules_at(sites.first()?);
        }
        let declarations = sites.iter().filter_map(|site| site.declaration);
        let questions: Vec<Expr> = declarations.flat_map(mentions::questions).collect();
        let (cached, fresh);
        let graph = if is_reparsed || !questions.is_empty() {
            fresh = check_afresh(&selection, &questions)?;
            &fresh
        } else {
            cached = self.graph(&selection);
            cached.graph()?
        };
        let workspace = &*self.workspace;
        let index = graph.names.as_deref()?;
        let mut mentions = Mentions {
            workspace,
            selection: &selection,
            graph,
            index,
            found: NameIndex::default(),
        };
        if syntax.is_none() {
            mentions.vehicle(&vehicle::read(open.file, &text).ok()?, &text);
        }
        for site in &sites {
            mentions.declaration(site);
        }
        Some(work(&FileNames {
            workspace,
            open,
            graph,
            index,
            mentions: mentions.found,
            repair,
        }))
    }

    /// Lists the house rules that are on at a site: the one around it, and those of its example.
    fn house_rules_at(&mut self, site: &Site) -> Vec<Name> {
        let mut wanted = Vec::new();
        // What a rule removes is only there before the rule applies.
        let kind = site.declaration.map(|own| &own.kind);
        let removes = matches!(kind, Some(DeclarationKind::Remove(_)));
        if let Some(rule) = site.rule
            && !removes
        {
            wanted.push(rule.name.clone());
        }
        if let Some(from) = site.example.and_then(|example| example.from.as_ref())
            && let Some(vehicle) = self.open(&self.workspace.path_of(from))
        {
            wanted.extend_from_slice(&vehicle.selection.wanted);
        }
        let in_rule = site.rule.iter().flat_map(|rule| &rule.body);
        for declaration in in_rule.chain(site.example.iter().flat_map(|example| &example.body)) {
            match &declaration.kind {
                DeclarationKind::Relation(Relation::Needs, names) if removes => {
                    wanted.extend_from_slice(names)
                }
                DeclarationKind::With(names) => wanted.extend_from_slice(names),
                _ => {}
            }
        }
        wanted
    }
}

/// Puts a repaired file in place of the real one, under its id, so the result must not be cached.
fn replace_file(selection: &mut RuleSelection, repaired: &Arc<ParsedFile>) {
    let ruleset = Arc::make_mut(&mut selection.ruleset);
    for file in ruleset.files.iter_mut().chain(&mut selection.named_files) {
        if file.id == repaired.id {
            *file = repaired.clone();
        }
    }
}

/// Checks as [`Analysis::graph`] does, but with questions and without the cache.
fn check_afresh(selection: &RuleSelection, questions: &[Expr]) -> Option<Graph> {
    let questions: Vec<&Expr> = questions.iter().collect();
    let check = |wanted| {
        let mut selection = selection.clone();
        selection.wanted = wanted;
        selection.check(&questions, &mut Vec::new())
    };
    check(selection.known().cloned().collect()).or_else(|| check(Vec::new()))
}
