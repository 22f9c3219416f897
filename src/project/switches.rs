//! Turns house rules on and off, for flags and for the workbench alike.

use super::RuleSelection;
use super::select::declares;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::house::Rule;
use crate::language::source::Sources;
use crate::language::source::paths::{normalised, relative};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{Name, Relation};
use indexmap::{IndexMap, IndexSet};
use std::path::Path;
use std::sync::Arc;

pub struct Switches<'a> {
    selection: &'a RuleSelection,
    /// These files extend the ruleset, but are not in the selection.
    spare_files: &'a [Arc<ParsedFile>],
    pub rules: IndexMap<&'a str, Rule<'a>>,
    pub on: IndexSet<&'a str>,
}

/// One rule to turn on or off, with whatever stands in its way.
pub struct Flip<'a> {
    switches: &'a Switches<'a>,
    sources: &'a Sources,
    turned_on: Option<&'a str>,
    turned_off: Vec<&'a str>,
}

impl<'a> Switches<'a> {
    pub fn new(selection: &'a RuleSelection, spare_files: &'a [Arc<ParsedFile>]) -> Switches<'a> {
        let mut rules = IndexMap::new();
        let spare_rules = spare_files.iter().flat_map(|file| Rule::in_file(file));
        for rule in selection.house_rules().chain(spare_rules) {
            rules.entry(&*rule.name().text).or_insert(rule);
        }
        // Where campaigns share a name, it means the rule of the one in use.
        let own = selection
            .campaign
            .iter()
            .flat_map(|file| Rule::in_file(file));
        rules.extend(own.map(|rule| (&*rule.name().text, rule)));
        let mut switches = Switches {
            selection,
            spare_files,
            rules,
            on: IndexSet::new(),
        };
        switches.on = switches.with_needs(selection.asked_names());
        switches
    }

    pub fn stands(&self, rule: &str) -> bool {
        let mut standing = self.selection.standing.iter();
        standing.any(|(name, _)| name.text == rule)
    }

    /// Lists the rules that another of the same name hides.
    pub fn namesakes(&self) -> impl Iterator<Item = Rule<'a>> {
        let spare_rules = self.spare_files.iter().flat_map(|file| Rule::in_file(file));
        spare_rules.filter(|rule| self.rules[&*rule.name().text].name().span != rule.name().span)
    }

    /// Makes each name that a spare file has mean that file's rule, unless it is on already.
    pub fn prefer(&mut self, file: &'a ParsedFile) {
        let rules = Rule::in_file(file).map(|rule| (&*rule.name().text, rule));
        let off = rules.filter(|(name, _)| !self.on.contains(name));
        self.rules.extend(off);
    }

    fn needs(&self, rule: &str) -> impl Iterator<Item = &'a Name> + use<'a> {
        let rule = self.rules.get(rule).copied().into_iter();
        rule.flat_map(|rule| rule.related(Relation::Needs))
    }

    /// Gives those of these rules that exist, and all that they need.
    fn with_needs<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> IndexSet<&'a str> {
        let known = |name: &str| self.rules.get_key_value(name).map(|(name, _)| *name);
        let mut all: IndexSet<&str> = names.into_iter().filter_map(known).collect();
        let mut next = 0;
        while let Some(&name) = all.get_index(next) {
            all.extend(self.needs(name).filter_map(|needed| known(&needed.text)));
            next += 1;
        }
        all
    }

    fn spare_file(&self, rule: &str) -> Option<&'a Arc<ParsedFile>> {
        let file = self.rules.get(rule)?.name().span.file;
        self.spare_files.iter().find(|spare| spare.id == file)
    }

    /// Gives each need of a rule that is on, with that rule.
    pub fn active_needs(&self) -> impl Iterator<Item = (&'a str, &'a Name)> {
        self.on
            .iter()
            .flat_map(|&rule| self.needs(rule).map(move |needed| (rule, needed)))
    }

    pub(super) fn missing_needs(&self) -> impl Iterator<Item = &'a Name> {
        self.active_needs()
            .map(|(_, needed)| needed)
            .filter(|needed| !self.rules.contains_key(&*needed.text))
    }

    /// Gives each pair that can't be used together: `name` or a rule that it needs, and a rule that
    /// is on.
    pub fn conflicts(&self, name: &str) -> Vec<(&'a str, &'a str)> {
        let excludes = |rule: &str, other: &str| {
            self.rules[rule]
                .related(Relation::Excludes)
                .any(|excluded| *excluded.text == *other)
        };
        let ours = self.with_needs([name]).into_iter();
        let pairs = ours.flat_map(|ours| self.on.iter().map(move |&theirs| (ours, theirs)));
        pairs
            .filter(|(ours, theirs)| excludes(ours, theirs) || excludes(theirs, ours))
            .collect()
    }

    /// Turns rules off as a flag does.
    /// Nobody is there to be asked, so it refuses to take other rules with them.
    pub(super) fn without(&self, names: &[Name]) -> Result<RuleSelection, Diagnostic> {
        let mut rest = self.selection.clone();
        rest.leave_out(names);
        let after = Switches::new(&rest, self.spare_files);
        for Name { text: name, span } in names {
            if let Some((rule, needed)) = after
                .active_needs()
                .find(|(_, needed)| needed.text == *name)
            {
                let problem = error!(
                    RuleOrder,
                    "`{name}` can't be turned off, because `{rule}` needs it"
                );
                let problem = problem.at(*span).label(needed.span, "needed here");
                return Err(problem.help(format!("Turn `{rule}` off too.")));
            }
            // A base or the vehicle itself may have turned it off already.
            if !self.on.contains(&**name) && !self.selection.lifted.contains(name) {
                let problem = error!(
                    UnknownHouseRule,
                    "the house rule `{name}` is not on, so it can't be turned off"
                );
                let problem = problem.at(*span);
                return Err(problem.help("Leave this out. `--with` turns a rule on."));
            }
        }
        Ok(rest)
    }

    /// Turns a rule on or off as a switch does, leaving as much as can be of the rest as it was.
    pub fn flip(
        &'a self,
        name: &str,
        on: bool,
        sources: &'a Sources,
    ) -> Result<Flip<'a>, Diagnostic> {
        let Some((&name, _)) = self.rules.get_key_value(name) else {
            return Err(error!(
                UnknownHouseRule,
                "there is no house rule called `{name}`"
            ));
        };
        let rivals = self.conflicts(name).into_iter().map(|(_, rival)| rival);
        let turned_off = if on { rivals.collect() } else { vec![name] };
        Ok(Flip {
            switches: self,
            sources,
            turned_on: on.then_some(name),
            turned_off,
        })
    }
}

impl<'a> Flip<'a> {
    /// Gives the file of a rule that is not the ruleset's own.
    fn path(&self, rule: &str) -> Option<&'a Path> {
        let file = self.switches.rules.get(rule)?.name().span.file;
        let is_outside = !self.switches.selection.ruleset.holds(file);
        self.sources.path(file).filter(|_| is_outside)
    }

    /// A need is found only in the ruleset or beside the rule that has it, so a vehicle must name
    /// any other.
    fn distant_needs(&self, rule: &str) -> IndexSet<&'a str> {
        let folder = |rule: &str| self.path(rule).and_then(Path::parent).map(normalised);
        let mut needs = self.switches.with_needs([rule]);
        needs.retain(|need| folder(need).is_some() && folder(need) != folder(rule));
        needs
    }

    /// Whether a rule was named only as a distant need of one that is turned off.
    /// A switch names such a need after its rule, which tells it from a rule that was on before.
    fn is_left_over(&self, need: &str) -> bool {
        let is_user = |rule: &str| self.distant_needs(rule).contains(need);
        let wanted = self.switches.selection.wanted.iter();
        let wanted = wanted.map(|name| &*name.text);
        let mut earlier = wanted.clone().take_while(|rule| *rule != need);
        let mut staying = wanted.filter(|rule| !self.turned_off.contains(rule));
        earlier.any(|rule| self.turned_off.contains(&rule) && is_user(rule))
            && !staying.any(is_user)
    }

    /// Gives what takes the place of a rule that was asked for.
    fn successors(&self, asked: &'a str) -> Vec<&'a str> {
        let can_stay = |rule: &&str| {
            let needs = self.switches.with_needs([*rule]);
            !self.turned_off.iter().any(|off| needs.contains(off))
        };
        if self.is_left_over(asked) {
            Vec::new()
        } else if can_stay(&asked) {
            vec![asked]
        } else if self.turned_off.contains(&asked) {
            // Whatever was on only for its sake goes with it.
            Vec::new()
        } else {
            // A set that loses one member gives way to its others.
            self.switches
                .with_needs([asked])
                .into_iter()
                .filter(can_stay)
                .collect()
        }
    }

    pub fn selection(&self) -> RuleSelection {
        let (switches, rules) = (self.switches, &self.switches.rules);
        let (mut lifted, mut wanted) = (Vec::new(), Vec::new());
        for (name, layer) in switches.selection.asked() {
            let successors = self.successors(&name.text);
            if !layer.is_standing() {
                wanted.extend(successors);
            } else if successors != [&*name.text] {
                lifted.push(name.text.clone());
                wanted.extend(successors);
            }
        }
        let wanted: IndexSet<&str> = wanted.into_iter().chain(self.turned_on).collect();
        let known = wanted.iter().filter_map(|&rule| rules.get(rule));
        let mut flipped = switches.selection.wanting(known.map(|rule| rule.name()));
        flipped.lifted.extend(lifted);
        flipped.lifted.retain(|off| Some(&**off) != self.turned_on);
        for rule in switches.with_needs(wanted) {
            flipped
                .named_files
                .extend(switches.spare_file(rule).cloned());
        }
        flipped
    }

    /// Whether an entry of the vehicle's can stay as it is written.
    /// It may name a whole file of rules.
    pub fn keeps(&self, entry: &Name) -> bool {
        self.turned_on_by(entry)
            .all(|rule| self.successors(rule) == [rule])
    }

    fn turned_on_by(&self, entry: &Name) -> impl Iterator<Item = &'a str> + use<'a> {
        let (wanted, span) = (self.switches.selection.wanted.iter(), entry.span);
        wanted
            .filter(move |name| name.span == span)
            .map(|name| &*name.text)
    }

    /// Names a rule as a file in `folder` must. A campaign's own rules go by their bare names.
    pub fn entry(&self, rule: &str, folder: &Path) -> String {
        let campaign = self.switches.selection.campaign.as_ref();
        match self
            .path(rule)
            .filter(|_| !campaign.is_some_and(|file| declares(file, rule)))
        {
            Some(path) => format!("{}:{rule}", relative(folder, path)),
            None => rule.to_owned(),
        }
    }

    /// Gives the vehicle's new `house_rules`, as a file in `folder` must write them.
    pub fn entries(&self, vehicle: &Vehicle, folder: &Path) -> Vec<String> {
        let entry = |rule: &str| self.entry(rule, folder);
        let all = vehicle.ruleset.iter().chain(&vehicle.house_rules);
        let kept = all.filter(|old| self.keeps(old));
        let mut named: IndexSet<&str> = kept.flat_map(|old| self.turned_on_by(old)).collect();
        let mut entries = Vec::new();
        let lost_ruleset = vehicle.ruleset.iter().filter(|old| !self.keeps(old));
        for old in lost_ruleset.chain(&vehicle.house_rules) {
            if self.keeps(old) {
                entries.push(old.text.to_string());
            } else {
                let successors = self.turned_on_by(old).flat_map(|old| self.successors(old));
                entries.extend(successors.filter(|rule| named.insert(rule)).map(entry));
            }
        }
        if let Some(rule) = self.turned_on.filter(|rule| !named.contains(rule)) {
            let mut needs = self.distant_needs(rule);
            needs.retain(|need| !named.contains(need));
            entries.extend([rule].into_iter().chain(needs).map(entry));
        }
        entries
    }
}
