//! Decides which ruleset and which house rules a vehicle is built under.

use super::find::{file_and_rule, is_path};
use super::ruleset::other_ruleset;
use super::{Options, ParsedRuleset, RuleSelection, Switches, Workspace};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Outcome, error, is_flood, unless};
use crate::language::house::{Rule, same_name};
use crate::language::source::limits;
use crate::language::source::words::nearest;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use std::sync::Arc;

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
            } else if !selection.ruleset.holds(file.id) && self.includer(&file).is_none() {
                // An editor's new file is a part of its ruleset before it is saved.
                Arc::make_mut(&mut selection.ruleset)
                    .files
                    .push(file.clone());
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
            let misspelt = keys
                .clone()
                .find(|key| nearest(&key.text, ["based_on"]).is_some());
            return Err(match misspelt {
                Some(key) => problem.at(key.span).suggest(&key.text, ["based_on"]).into(),
                None => {
                    let on_page = "Add a line such as `ruleset = \"./wagons.rules\"` at its top.";
                    let problem = problem.at(vehicle.span).help(help).page_help(on_page);
                    let near = |key: &&Name| nearest(&key.text, ["ruleset"]).is_some();
                    match keys.find(near) {
                        Some(key) => problem.at(key.span).suggest(&key.text, ["ruleset"]).into(),
                        None => problem.into(),
                    }
                }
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
