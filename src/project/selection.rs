//! Decides which ruleset and which house rules a vehicle is built under.

use super::find::{file_and_rule, is_path};
use super::other_rulesets::OtherRulesets;
use super::ruleset::other_ruleset;
use super::{ParsedRuleset, Switches, Workspace, is_built_in};
use crate::engine::vehicle::Vehicle;
use crate::language::check::CheckOptions;
use crate::language::diagnostic::unless;
use crate::language::diagnostic::{Diagnostic, Outcome, error, is_flood};
use crate::language::house::{Catalogue, Layer, Rule, same_name};
use crate::language::source::words::nearest;
use crate::language::source::{FileId, limits};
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
    pub(super) files: Vec<FileId>,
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

impl Workspace {
    /// Selects a ruleset with every file of house rules that belongs to it, and only its standing
    /// rules on. If `also` is a campaign, its rules stand too.
    pub fn whole(
        &mut self,
        ruleset: Arc<ParsedRuleset>,
        also: Option<Arc<ParsedFile>>,
    ) -> Outcome<RuleSelection> {
        let mut selection = RuleSelection::new(ruleset);
        selection.named_files = self.house_files_beside(&selection.ruleset);
        if let Some(file) = also {
            if file.extends().is_some() {
                self.join_campaign(&mut selection, &file)?;
            }
            selection.named_files.extend(self.and_included(&[file]));
        }
        self.find_other_rulesets(&mut selection);
        Ok(selection)
    }

    /// Selects the whole ruleset that a name means, or that the file of house rules which it means
    /// extends.
    pub fn whole_ruleset(&mut self, name: &Name) -> Outcome<RuleSelection> {
        let (ruleset, house_file) = self.open(name, &self.folder_of(name.span))?;
        self.whole(ruleset, house_file)
    }

    /// Selects the vehicle's ruleset and house rules, as the flags leave them.
    pub fn select(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<RuleSelection> {
        let Some(name) = options.rules.as_ref().or(vehicle.ruleset.as_ref()) else {
            let problem = error!(
                UnknownRuleset,
                "the vehicle does not say which ruleset it is for"
            );
            let help = "Add a line such as `ruleset = \"./wagons.rules\"` at its top, or pass --rules. \
                `wainwright list` shows the packs.";
            let mut keys = vehicle
                .inputs
                .iter()
                .map(|(key, _)| key)
                .take(limits::MISTAKES);
            let misspelt = keys.find(|key| nearest(&key.text, ["based_on"]).is_some());
            return Err(match misspelt {
                Some(key) => problem.at(key.span).suggest(&key.text, ["based_on"]).into(),
                None => problem.at(vehicle.span).help(help).into(),
            });
        };
        let folder = self.folder_of(vehicle.span.unwrap_or_default());
        let (ruleset, house_file) = self.open(name, &folder)?;
        let mut selection = RuleSelection::new(ruleset);
        if let Some(file) = house_file {
            self.name_as_ruleset(&mut selection, &file, name)?;
        }
        self.choose_rules(&mut selection, vehicle, &options.with)?;
        self.turn_off(&mut selection, &options.without)?;
        Ok(selection)
    }

    /// A file of house rules that is named as the ruleset turns on all of them, unless it is a
    /// campaign.
    pub(super) fn name_as_ruleset(
        &mut self,
        selection: &mut RuleSelection,
        file: &Arc<ParsedFile>,
        name: &Name,
    ) -> Outcome<()> {
        if self.join_campaign(selection, file)? {
            return Ok(());
        }
        self.turn_on(selection, [name])
    }

    /// Turns on and off what each of a vehicle's files chooses, so that the later wins, and then
    /// turns on the `extra` rules.
    pub fn choose_rules(
        &mut self,
        selection: &mut RuleSelection,
        vehicle: &Vehicle,
        extra: &[Name],
    ) -> Outcome<()> {
        for choices in &vehicle.inherited_rules {
            self.turn_on(selection, &choices.with)?;
            // The base may have been under another campaign, so these need not be on or even exist.
            let off = self.resolve_rules(selection, &choices.without);
            selection.leave_out(off.as_ref().unwrap_or(&choices.without));
        }
        if vehicle.without.is_empty() {
            return self.turn_on(selection, vehicle.house_rules.iter().chain(extra));
        }
        self.turn_on(selection, &vehicle.house_rules)?;
        self.turn_off(selection, &vehicle.without)?;
        self.turn_on(selection, extra)
    }

    /// Adds house rules. Each is a name, a file, or `FILE:RULE`.
    pub fn turn_on<'n>(
        &mut self,
        selection: &mut RuleSelection,
        names: impl IntoIterator<Item = &'n Name>,
    ) -> Outcome<()> {
        let mut problems = Vec::new();
        for name in names {
            if is_flood(&problems) {
                break;
            }
            match self.named_rules(selection, name) {
                Ok(rules) => {
                    selection
                        .lifted
                        .retain(|off| rules.iter().all(|on| on.text != *off));
                    selection.wanted.extend(rules);
                }
                Err(found) => problems.extend(found),
            }
        }
        if selection.has_unknown_rules() {
            selection
                .named_files
                .extend(self.house_files_beside(&selection.ruleset));
        }
        while let Some(file) = self.needed_file(selection) {
            selection.named_files.push(file);
        }
        self.find_other_rulesets(selection);
        unless(problems, ())
    }

    /// A rule may need one from a file beside its own.
    /// Finding that file spares the vehicle from naming it too.
    fn needed_file(&mut self, selection: &RuleSelection) -> Option<Arc<ParsedFile>> {
        if selection.named_files.is_empty() {
            return None;
        }
        let switches = Switches::new(selection, &[]);
        switches.missing_needs().find_map(|needed| {
            let files = self.house_files_in(&self.folder_of(needed.span), &selection.ruleset);
            files.into_iter().find(|file| declares(file, &needed.text))
        })
    }

    fn named_rules(&mut self, selection: &mut RuleSelection, name: &Name) -> Outcome<Vec<Name>> {
        let (path, only) = file_and_rule(&name.text);
        if !is_path(path) {
            return Ok(vec![name.clone()]);
        }
        let file = self.path_of(&Name::new(path, name.span));
        let file = self.parse(&file, Some(name.span))?;
        let (ruleset, mut files) = (&selection.ruleset.about.name, vec![file.clone()]);
        if let Some(header) = file.extends() {
            other_ruleset(header, ruleset).map_or(Ok(()), Err)?;
            files = self.house_files(selection, &file)?;
        } else if !selection.ruleset.holds(file.id) {
            let problem = error!(Header, "`{path}` does not say which ruleset it extends");
            return Err(problem
                .at(name.span)
                .help(format!("Start it with the line `extends {ruleset}`."))
                .into());
        }
        let known = || {
            files
                .iter()
                .flat_map(|file| Rule::in_file(file))
                .map(|rule| &*rule.name().text)
        };
        let chosen = known().filter(|&rule| only.is_none_or(|only| rule == only));
        let rules: Vec<Name> = chosen.map(|rule| Name::new(rule, name.span)).collect();
        if rules.is_empty() && file.problems.is_empty() {
            let called = only.map_or_else(String::new, |only| format!(" called `{only}`"));
            let problem = error!(UnknownHouseRule, "`{path}` has no house rule{called}");
            return Err(problem
                .at(name.span)
                .help("Write one as `house rule NAME \"Title\" { … }`.")
                .suggest(only.unwrap_or(""), known())
                .into());
        }
        // The name alone is kept, and it would mean the campaign's rule.
        let campaign = selection
            .campaign
            .iter()
            .filter(|campaign| campaign.id != file.id);
        for own in campaign
            .flat_map(|campaign| Rule::in_file(campaign))
            .map(Rule::name)
        {
            if let Some(asked) = rules.iter().find(|asked| asked.text == own.text) {
                return Err(same_name(asked, own).help("Rename one of them.").into());
            }
        }
        selection.named_files.extend(files);
        Ok(rules)
    }

    /// Gives the house rules that are named, alone or by their file.
    /// Each must exist, but need not be on.
    pub fn resolve_rules(
        &mut self,
        selection: &mut RuleSelection,
        names: &[Name],
    ) -> Outcome<Vec<Name>> {
        let mut rules = Vec::new();
        for name in names {
            rules.extend(self.named_rules(selection, name)?);
        }
        let catalogue = selection.catalogue(&mut Vec::new());
        for name in &rules {
            catalogue.find(name)?;
        }
        Ok(rules)
    }

    /// Takes house rules out. Each must be on, and needed by none that stays.
    pub fn turn_off(&mut self, selection: &mut RuleSelection, names: &[Name]) -> Outcome<()> {
        if !names.is_empty() {
            let rules = self.resolve_rules(selection, names)?;
            *selection = Switches::new(selection, &[]).without(&rules)?;
        }
        Ok(())
    }
}

pub fn declares(file: &ParsedFile, house_rule: &str) -> bool {
    Rule::in_file(file).any(|rule| *rule.name().text == *house_rule)
}
