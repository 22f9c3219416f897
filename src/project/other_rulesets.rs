//! Finds and checks the rulesets that `design of` names.

use super::{CheckedRules, ParsedRuleset, RuleSelection, Workspace};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::{DesignRuleset, DesignRulesets, OtherRuleset};
use crate::language::source::{FileId, limits};
use crate::language::syntax::design_types;
use crate::language::syntax::tree::{DeclarationKind, Name};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct OtherRulesets {
    pub named: DesignRulesets,
    /// An edit to any of these files can change the types that a carrier reads.
    pub files: IndexSet<FileId>,
}

type Found = (Outcome<DesignRuleset>, Vec<FileId>);

/// What is known while one selection's other rulesets, and theirs in turn, are checked.
#[derive(Default)]
struct Search {
    open: Vec<Option<FileId>>,
    /// Each is checked once, so that rulesets which all name each other take no longer.
    done: FxHashMap<Option<FileId>, Found>,
}

impl RuleSelection {
    /// Tells without compiling, since most vehicles are under rules that have no designs on.
    pub fn has_designs(&self) -> bool {
        let mut files = self.files();
        files.retain(|file| !file.design_types.is_empty());
        if files.is_empty() {
            return false;
        }
        let asked: Vec<_> = self.asked().collect();
        let active = self.catalogue(&mut Vec::new()).select(&asked);
        let active = active.unwrap_or_default();
        let declarations = files.into_iter().flat_map(|file| &file.declarations);
        let always = declarations.filter(|it| !matches!(it.kind, DeclarationKind::HouseRule(_)));
        always
            .chain(active.iter().map(|rule| rule.declaration))
            .any(|declaration| !design_types(std::slice::from_ref(declaration)).is_empty())
    }

    fn unfound_rulesets(&self) -> Vec<Name> {
        let files = self.ruleset.files.iter().chain(&self.named_files);
        let names = files.flat_map(|file| file.design_types.iter().flatten());
        let is_new = |name: &&Name| {
            !self
                .other_rulesets
                .named
                .contains_key(&name.as_written_path())
        };
        names.filter(is_new).cloned().collect()
    }

    pub(super) fn knows_other_rulesets(&self) -> bool {
        self.unfound_rulesets().is_empty()
    }
}

impl Workspace {
    /// A ruleset that is missing or unsound is reported by the checker, if the type is in use.
    pub fn find_other_rulesets(&mut self, selection: &mut RuleSelection) {
        self.find_others(selection, &mut Search::default());
    }

    fn find_others(&mut self, selection: &mut RuleSelection, search: &mut Search) {
        let names = selection.unfound_rulesets();
        if names.is_empty() {
            return;
        }
        let mut named = selection.other_rulesets.named.clone();
        let mut files = selection.other_rulesets.files.clone();
        search.open.push(selection.ruleset.identity());
        for name in names {
            let (ruleset, its_files) = match self.open(&name, &self.folder_of(name.span)) {
                Ok((other, _)) if other.identity() == selection.ruleset.identity() => {
                    (Ok(None), Vec::new())
                }
                Ok((other, _)) => self.other_ruleset(other, &name, search),
                Err(problems) => (Err(problems), Vec::new()),
            };
            let point =
                |problem: Diagnostic| problem.by_way_of(name.span, "its designs are carried here");
            let ruleset = ruleset.map_err(|problems| problems.into_iter().map(point).collect());
            named.insert(name.as_written_path(), ruleset);
            files.extend(its_files);
        }
        search.open.pop();
        selection.other_rulesets = Arc::new(OtherRulesets { named, files });
    }

    fn other_ruleset(
        &mut self,
        ruleset: Arc<ParsedRuleset>,
        name: &Name,
        search: &mut Search,
    ) -> Found {
        let identity = ruleset.identity();
        if let Some(found) = search.done.get(&identity) {
            return found.clone();
        }
        let mut selection = RuleSelection::new(ruleset);
        if selection.has_unknown_rules() {
            selection.named_files = self.house_files_beside(&selection.ruleset);
        }
        if search.open.len() > limits::NESTING {
            return (
                Err(super::include::too_many_links("designs", name).into()),
                Vec::new(),
            );
        }
        // Rulesets may carry each other's designs. The one that closes the circle is checked with
        // no other, which leaves out only the types that it would have to infer from them.
        let closes_circle = search.open.contains(&identity);
        let checked = if closes_circle {
            Arc::new(CheckedRules::new(&selection))
        } else {
            self.find_others(&mut selection, search);
            self.check(&selection)
        };
        let ParsedRuleset { about, path, .. } = &*selection.ruleset;
        let errors = checked
            .problems
            .iter()
            .filter(|it| it.is_error() && !closes_circle);
        let errors: Vec<Diagnostic> = errors.take(3).cloned().collect();
        let other = match checked.graph() {
            Some(graph) if errors.is_empty() => Ok(Some(Arc::new(OtherRuleset::new(
                &about.name,
                path.clone(),
                graph,
            )))),
            _ if errors.is_empty() => {
                Err(error!(Header, "`{}` can't be checked", about.name).into())
            }
            _ => Err(errors),
        };
        let found = (other, selection.key().files);
        search.done.insert(identity, found.clone());
        found
    }
}
