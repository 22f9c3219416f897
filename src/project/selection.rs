//! A ruleset with the house rules that stand or are asked for, before it is checked.

use super::other_rulesets::OtherRulesets;
use super::{ParsedRuleset, Switches, is_built_in};
use crate::engine::vehicle::Vehicle;
use crate::language::check::CheckOptions;
use crate::language::diagnostic::{Diagnostic, Outcome, unless};
use crate::language::house::{Catalogue, Layer, Rule};
use crate::language::source::FileId;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use ecow::EcoString;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use std::path::PathBuf;
use std::sync::Arc;

/// What the shared flags ask for.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Option<Name>,
    pub with: Vec<Name>,
    pub without: Vec<Name>,
    /// Each is `NAME=VALUE`.
    pub set: Vec<Name>,
}

impl Options {
    /// Gives the vehicle as `--set` leaves it.
    pub fn apply(&self, mut vehicle: Vehicle) -> Outcome<Vehicle> {
        let set = |setting: &Name| vehicle.set(&setting.text, setting.span).err();
        unless(self.set.iter().filter_map(set).collect(), vehicle)
    }

    pub fn changes_house_rules(&self) -> bool {
        !(self.with.is_empty() && self.without.is_empty())
    }

    /// Leaves the vehicle's house rules as it names them.
    pub fn with_own_house_rules(&self) -> Options {
        Options {
            with: Vec::new(),
            without: Vec::new(),
            ..self.clone()
        }
    }
}

/// A ruleset, and the house rules to turn on.
#[derive(Clone, Debug)]
pub struct RuleSelection {
    pub ruleset: Arc<ParsedRuleset>,
    /// The files of house rules that were named, in or out of the ruleset.
    pub named_files: Vec<Arc<ParsedFile>>,
    /// The latest campaign whose rules stand.
    pub campaign: Option<Arc<ParsedFile>>,
    /// These are in order of their layers.
    pub standing: Vec<(Name, Layer)>,
    /// The standing rules that have been turned off.
    pub lifted: Vec<EcoString>,
    /// Each has the span of the entry that turned it on.
    pub wanted: Vec<Name>,
    pub other_rulesets: Arc<OtherRulesets>,
    pub options: CheckOptions,
}

/// Selections with the same key compile to the same rules, because a [`FileId`] never stands for
/// another text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SelectionKey {
    path: PathBuf,
    pub files: Vec<FileId>,
    /// A name that is written among the rules can mean that file's own rule.
    wanted: Vec<(EcoString, Layer, Option<FileId>)>,
    options: CheckOptions,
}

impl RuleSelection {
    pub fn new(ruleset: Arc<ParsedRuleset>) -> RuleSelection {
        let standing = ruleset.standing_rules.iter();
        RuleSelection {
            standing: standing
                .map(|name| (name.clone(), Layer::RULESET))
                .collect(),
            ruleset,
            named_files: Vec::new(),
            campaign: None,
            lifted: Vec::new(),
            other_rulesets: Arc::default(),
            wanted: Vec::new(),
            options: CheckOptions::default(),
        }
    }

    /// Gives the same files and standing rules, with just these others wanted.
    pub fn wanting<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> RuleSelection {
        RuleSelection {
            wanted: names.into_iter().cloned().collect(),
            ..self.clone()
        }
    }

    /// Works like [`RuleSelection::wanting`], and turns off any standing rule that these exclude, as
    /// a vehicle that used them would have to.
    pub fn trying<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> RuleSelection {
        let mut selection = self.wanting(names);
        if !self.standing.is_empty() {
            let standing = self.wanting([]);
            let switches = Switches::new(&standing, &[]);
            let rivals = selection
                .wanted
                .iter()
                .flat_map(|name| switches.conflicts(&name.text));
            selection
                .lifted
                .extend(rivals.map(|(_, rival)| rival.into()));
        }
        selection
    }

    /// Gives every file once.
    pub fn files(&self) -> Vec<&Arc<ParsedFile>> {
        let mut seen = FxHashSet::default();
        let all = self.ruleset.files.iter().chain(&self.named_files);
        all.filter(|file| seen.insert(file.id)).collect()
    }

    pub fn parsed_files(&self) -> Vec<&ParsedFile> {
        self.files().into_iter().map(|file| &**file).collect()
    }

    /// Gives every house rule in those files, on or off.
    pub fn house_rules(&self) -> impl Iterator<Item = Rule<'_>> {
        // A later release may give a pack a rule whose name a GM has used already, and theirs wins.
        let others = self
            .named_files
            .iter()
            .filter(|_| is_built_in(&self.ruleset.path));
        let others = others.filter(|file| !self.ruleset.holds(file.id));
        let taken = others
            .flat_map(|file| Rule::in_file(file))
            .map(|rule| &rule.name().text);
        let taken: FxHashSet<&EcoString> = taken.collect();
        let all = self.parsed_files().into_iter().flat_map(Rule::in_file);
        all.filter(move |rule| {
            let Name { text, span } = rule.name();
            !(taken.contains(text) && self.ruleset.holds(span.file))
        })
    }

    pub fn catalogue(&self, problems: &mut Vec<Diagnostic>) -> Catalogue<'_> {
        let file = |id| self.parsed_files().into_iter().find(|file| file.id == id);
        let may_share = |a, b| {
            let both = [file(a), file(b)].into_iter().flatten();
            a != b
                && both.clone().all(|file| file.extends().is_some())
                && both.flat_map(ParsedFile::standing_rules).next().is_some()
        };
        let campaign = self.campaign.as_ref().map(|file| file.id);
        Catalogue::new(self.house_rules(), campaign, may_share, problems)
    }

    /// Lists the rules that stand or are wanted, in order of their layers.
    pub fn asked(&self) -> impl Iterator<Item = (&Name, Layer)> {
        let standing = self.standing.iter().map(|(name, layer)| (name, *layer));
        let standing = standing.filter(|(name, _)| !self.lifted.contains(&name.text));
        standing.chain(self.wanted.iter().map(|name| (name, Layer::VEHICLE)))
    }

    pub fn asked_names(&self) -> IndexSet<&str> {
        self.asked().map(|(name, _)| &*name.text).collect()
    }

    pub(super) fn has_unknown_rules(&self) -> bool {
        let mut unknown = self.asked_names();
        if !unknown.is_empty() {
            for rule in self.house_rules() {
                unknown.swap_remove(&*rule.name().text);
            }
        }
        !unknown.is_empty()
    }

    /// Gives those of the wanted rules that are in its files.
    pub fn known(&self) -> impl Iterator<Item = &Name> {
        let names: FxHashSet<&str> = self.house_rules().map(|rule| &*rule.name().text).collect();
        self.wanted
            .iter()
            .filter(move |name| names.contains(&*name.text))
    }

    /// Turns these house rules off, whether or not they were on.
    pub fn leave_out(&mut self, names: &[Name]) {
        self.lifted
            .extend(names.iter().map(|name| name.text.clone()));
        self.wanted
            .retain(|wanted| names.iter().all(|name| name.text != wanted.text));
    }

    pub fn key(&self) -> SelectionKey {
        // A campaign is in the key twice, as is a named file with syntax errors, which all count.
        let (mut files, named) = (self.files(), self.named_files.iter());
        files.extend(named.filter(|file| !file.problems.is_empty()));
        files.extend(&self.campaign);
        let ids: FxHashSet<FileId> = files.iter().map(|file| file.id).collect();
        let among_rules = |name: &Name| Some(name.span.file).filter(|file| ids.contains(file));
        let others = self.other_rulesets.files.iter().copied();
        SelectionKey {
            path: self.ruleset.path.clone(),
            files: files.iter().map(|file| file.id).chain(others).collect(),
            wanted: self
                .asked()
                .map(|(name, layer)| (name.text.clone(), layer, among_rules(name)))
                .collect(),
            options: self.options,
        }
    }
}
