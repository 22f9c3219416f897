//! Writes rules for a GM: a first ruleset, a house rule, a campaign or an example.
//! Nothing is saved here. Each job that tries its text out leaves that unsaved in the session.

use super::copy::RulesetCopy;
use super::{Files, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::{EditError, NamedRules, VehicleDocument};
use crate::formats::example::{ExampleSource, example};
use crate::formats::rules_text::{self, Written, name_from};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::house::{Layer, Rule};
use crate::language::source::paths::{display, relative, slashed};
use crate::language::syntax::ParsedFile;
use crate::project::{LoadedVehicle, RuleSelection, Switches, is_built_in, written_from};
use itertools::Itertools;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct NewHouseRule {
    /// The file that it goes at the end of, which need not exist.
    pub into: PathBuf,
    title: String,
    /// What it is to change, and the formula that the rules have for that.
    change: Option<(String, String)>,
}

fn needs_a_word() -> Diagnostic {
    error!(Usage, "A name needs a word that starts with a letter.")
}

impl Session {
    /// Gives the files of a new ruleset or, with `from`, of a copy of that pack.
    pub fn start_ruleset(&mut self, title: &str, from: Option<&str>) -> Outcome<RulesetCopy> {
        let name = name_from(title).ok_or_else(needs_a_word)?;
        if from != Some(&name) && self.workspace.packs(Path::new("")).contains_key(&name) {
            let problem = error!(Usage, "There is already a ruleset called `{name}`.");
            return Err(problem.help("Choose another name.").into());
        }
        let folder = Path::new("rulesets").join(&name);
        if let Some(pack) = from {
            return self.copy(pack, Some(folder));
        }
        let [rules, vehicle] = rules_text::first_ruleset(&name, title.trim());
        let files = vec![
            (format!("{name}.rules").into(), rules.into_bytes()),
            ("vehicles/trial.toml".into(), vehicle.into_bytes()),
        ];
        Ok(RulesetCopy {
            name,
            folder,
            replaces_pack: true,
            files,
        })
    }

    /// Gives the text of a vehicle that starts from this one, and stands beside it.
    pub fn start_variant(&mut self, base: &Path) -> Result<String, EditError> {
        let title = self
            .workspace
            .vehicle(base, None)?
            .title
            .unwrap_or_default();
        let mut document = VehicleDocument::parse("")?;
        document.set("title", format!("{title} variant"))?;
        document.set(
            "based_on",
            written_from(base.parent().unwrap_or(base), base),
        )?;
        Ok(document.text())
    }

    /// Gives the text of a file of house rules for this ruleset, which need not exist yet.
    fn house_file(&mut self, path: &Path, selection: &RuleSelection) -> Outcome<String> {
        let name = &selection.ruleset.about.name;
        let is_blank = |bytes: Vec<u8>| bytes.trim_ascii().is_empty();
        if !self.files().is_file(path) || self.files().read(path).is_ok_and(is_blank) {
            return Ok(format!("extends {name}\n"));
        }
        let file = self.workspace.parse(path, None)?;
        if !selection.ruleset.is_extended_by(&file) && !selection.ruleset.holds(file.id) {
            let problem = error!(Usage, "`{}` does not extend `{name}`.", display(path));
            return Err(problem.help("Choose another file.").into());
        }
        Ok(self.sources().get(file.id).text.clone())
    }

    fn try_text(&mut self, path: &Path, text: &str) -> Outcome<Arc<ParsedFile>> {
        self.set_unsaved(path, Some(text.as_bytes()));
        self.refresh();
        Ok(self.workspace.parse(path, None)?)
    }

    /// Gives the file's new text, and what a switch calls the rule.
    pub fn start_house_rule(
        &mut self,
        vehicle: &VehicleRequest,
        new: &NewHouseRule,
    ) -> Outcome<(Written, String)> {
        let selection = self.load_leniently(vehicle)?.0.selection;
        let (old, spare_files) = (
            self.house_file(&new.into, &selection)?,
            self.spare_files(&selection),
        );
        let switches = Switches::new(&selection, &spare_files);
        let stem = name_from(&new.title).ok_or_else(needs_a_word)?;
        let mut names = [stem.clone()]
            .into_iter()
            .chain((2..).map(|n| format!("{stem}-no{n}")));
        let name = names
            .find(|name| !switches.rules.contains_key(&**name))
            .unwrap_or(stem.clone());
        let change = new
            .change
            .as_ref()
            .map(|(target, formula)| (&**target, &**formula));
        let write = |needs: Option<&str>| {
            let rule = rules_text::house_rule(&name, new.title.trim(), needs, change);
            let mut written = rules_text::appended(&old, &rule);
            let end = written.text.len() - "\n}\n".len();
            written.selected = end - change.map_or(0, |_| "previous".len())..end;
            written
        };
        // What it changes may itself come from a house rule, which it then needs.
        let others = switches.on.iter().copied().filter(|_| change.is_some());
        let mut needs = [None].into_iter().chain(others.map(Some));
        let found = needs.find(|&needs| self.is_sound(&new.into, &write(needs).text, &name));
        Ok((
            write(found.flatten()),
            format!("{}:{name}", slashed(&new.into)),
        ))
    }

    /// Whether a house rule compiles by itself.
    fn is_sound(&mut self, path: &Path, text: &str, rule: &str) -> bool {
        let mut compile = || {
            let file = self.try_text(path, text).ok()?;
            let ruleset = self.workspace.ruleset_of(&file).ok()?;
            let mut selection = self.workspace.whole(ruleset, Some(file.clone())).ok()?;
            let rule = Rule::in_file(&file).find(|own| own.name().text == rule)?;
            self.workspace.turn_on(&mut selection, [rule.name()]).ok()?;
            self.workspace.compile(&selection).ok()
        };
        compile().is_some()
    }

    /// Makes the rules that a vehicle has on stand for a campaign. It gives the campaign's text,
    /// and the vehicle's once it has joined.
    pub fn make_campaign(
        &mut self,
        file: &Path,
        text: &str,
        into: &Path,
    ) -> Result<(Written, String), EditError> {
        let selection = self.load(&VehicleRequest::unsaved(file, text))?.selection;
        let chosen = selection
            .asked()
            .filter(|(_, layer)| *layer != Layer::RULESET);
        let chosen = chosen.map(|(name, _)| &*name.text).unique().collect_vec();
        if chosen.is_empty() {
            let problem = error!(Usage, "A campaign needs at least one house rule.");
            return Err(vec![problem.help("Switch some on first.")].into());
        }
        let written = rules_text::with_standing_rules(&self.house_file(into, &selection)?, &chosen);
        let errata = selection.ruleset.standing_rules.iter();
        let lifted = errata.filter(|name| selection.lifted.contains(&name.text));
        let mut document = VehicleDocument::parse(text)?;
        document.set_rules(&NamedRules {
            ruleset: Some(relative(file.parent().unwrap_or(file), into)),
            house_rules: Vec::new(),
            without: (!selection.lifted.is_empty())
                .then(|| lifted.map(|name| name.text.to_string()).collect()),
        })?;
        self.try_text(into, &written.text)?;
        let joined = self.build(&VehicleRequest::unsaved(file, &document.text()), |_| ());
        let help =
            "A campaign can use the ruleset's house rules, and those of the files beside its own.";
        joined.map_err(|found| found.into_iter().map(|it| it.help(help)).collect_vec())?;
        Ok((written, document.text()))
    }

    /// Writes a vehicle as an example, in the file where its rules are found by name.
    pub fn make_example(&mut self, file: &Path, text: &str) -> Outcome<(PathBuf, Written)> {
        let loaded = self.load(&VehicleRequest::unsaved(file, text))?;
        let LoadedVehicle { vehicle, selection } = &loaded;
        let outside = selection
            .named_files
            .iter()
            .filter(|it| !selection.ruleset.holds(it.id));
        let outside = outside.unique_by(|it| it.id).collect_vec();
        let own = selection.ruleset.files.iter();
        let own = own.filter(|it| it.extends().is_none() && !is_built_in(&selection.ruleset.path));
        let editable = outside.iter().copied().filter(|it| it.extends().is_some());
        let home = editable.chain(own.max_by_key(|it| it.examples().len()));
        let home = home
            .map(|it| (it, self.workspace.path_of_file(it.id)))
            .find(|(_, path)| !is_built_in(path));
        let (home, into) = home.unzip();
        let into = into
            .unwrap_or_else(|| format!("{}-examples.rules", selection.ruleset.about.name).into());
        let folder = into.parent().unwrap_or(&into);
        let is_home = |file: &Arc<ParsedFile>| home.is_some_and(|home| home.id == file.id);
        let stands_alone = selection.lifted.is_empty()
            && outside.iter().all(|it| is_home(it))
            && selection.campaign.iter().all(is_home);
        let whole = Vehicle {
            base: None,
            ..vehicle.clone()
        };
        let given = self.workspace.as_saved(&whole, folder);
        let source = if stands_alone {
            let wanted = selection.wanted.iter().map(|name| &*name.text);
            ExampleSource::Given(&given, wanted.unique().collect())
        } else if self.open(file).is_ok_and(|(saved, _)| saved == text) {
            ExampleSource::File(relative(folder, file))
        } else {
            let problem = error!(Usage, "Save the vehicle first.");
            return Err(problem
                .help("With these house rules, an example must start from its file.")
                .into());
        };
        let example = self.build_loaded(&loaded, |built| {
            let mut errors = built.build.problems.clone();
            errors.retain(Diagnostic::is_error);
            errors
                .is_empty()
                .then(|| example(built, source))
                .ok_or(errors)
        })??;
        let old = self.house_file(&into, selection)?;
        Ok((into, rules_text::appended(&old, &example)))
    }
}
