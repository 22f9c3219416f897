//! Builds a vehicle with and without some changes, to find what each of them does.

use super::{BuiltVehicle, Session, VehicleRequest, VehicleSource};
use crate::analysis::diff::{Comparison, Diff, DiffCause, Snapshot};
use crate::language::diagnostic::{Outcome, error, sorted};
use crate::language::house::Rule;
use crate::language::source::paths::has_extension;
use crate::language::syntax::tree::Name;
use crate::project::{Options, RulesInUse, drop_undeclared_inputs, file_and_rule};

/// Each needed house rule costs one more build.
const MOST_CREDITED: usize = 100;

impl Session {
    /// Compares a vehicle as it is written with what the flags make of it.
    pub fn diff_flags(&mut self, request: &VehicleRequest) -> Outcome<Diff> {
        let (written, mut options) = self.read_request(request)?;
        options.with = self.one_by_one(&options.with);
        let changes = change_names(&options);
        if changes.is_empty() {
            let problem = error!(Usage, "there is nothing to compare the vehicle with");
            let help = "Add --with, --without or --set, or name a second vehicle.";
            return Err(problem.help(help).into());
        }
        let (workspace, unchanged) = (&mut self.workspace, keeping(&options, |_| false));
        let changed = options.apply(written.clone())?;
        let changed = workspace.with_base(changed, RulesInUse::Named(&options))?;
        let ends = [
            workspace.rules(&written, &unchanged)?,
            workspace.rules(&changed, &options)?,
        ];
        // Only the file's own inputs are dropped without a word, and never a setting.
        let mut own_inputs = written.clone();
        drop_undeclared_inputs(&mut own_inputs, &ends[1], &ends);
        let after = workspace.build(own_inputs, &options, Snapshot::of)??;

        let mut trial = |options: &Options| {
            let (loaded, _) = workspace.load_beside(written.clone(), options, &ends)?;
            let (rules, sources) = (workspace.compile(&loaded.selection)?, &workspace.sources);
            Snapshot::of(&mut BuiltVehicle::new(&rules, &loaded.vehicle, sources))
        };
        let before = trial(&unchanged)?;
        let mut causes: Vec<DiffCause> = Vec::new();
        for (index, name) in changes.iter().enumerate() {
            let [alone, rest] = [true, false].map(|is_alone| {
                let options = keeping(&options, |other| (other == index) == is_alone);
                (changes.len() > 1).then(|| trial(&options).ok())?
            });
            causes.push((name.clone(), alone, rest));
        }
        let sides = ["Before".into(), "After".into()];
        let comparison = Comparison::new(&before, &after, &causes);
        let mut diff = comparison.diff(after.title.clone(), sides);
        let mut needed = diff.house_rules_added.clone();
        needed.retain(|rule| options.with.iter().all(|name| name.text != rule.name));
        for rule in needed.iter().take(MOST_CREDITED) {
            let mut just_this = unchanged.clone();
            just_this.with.push(Name::new(rule.name.clone(), rule.span));
            if let Ok(alone) = trial(&just_this) {
                comparison.credit(&mut diff, &rule.name, &alone);
            }
        }
        Ok(diff)
    }

    /// Compares two vehicles, each under the same flags.
    pub fn diff_vehicles(
        &mut self,
        request: &VehicleRequest,
        other: &VehicleSource,
    ) -> Outcome<Diff> {
        let (first, options) = self.read_request(request)?;
        let vehicles = [first, self.read_vehicle(other)?];
        match vehicles.map(|vehicle| self.workspace.build(vehicle, &options, Snapshot::of)?) {
            [Ok(first), Ok(second)] => {
                let titles = [first.title.clone(), second.title.clone()];
                let title = titles.join(" and ");
                Ok(Comparison::new(&first, &second, &[]).diff(title, titles))
            }
            sides => Err(sorted(sides.into_iter().filter_map(Result::err).flatten())),
        }
    }

    /// Compares a vehicle without and with one house rule, whether that is on or off now.
    pub fn diff_rule(&mut self, request: &VehicleRequest, rule: &str) -> Outcome<Diff> {
        let sides = self.sides_of_rule(request, rule)?;
        let [without, with] = sides.map(|side| self.build_loaded(&side, Snapshot::of)?);
        let sides = ["Without".into(), "With".into()];
        Ok(Comparison::new(&without?, &with?, &[]).diff(rule.to_owned(), sides))
    }

    /// Spells each file of house rules out as `FILE:RULE`s, so that each rule can be a cause.
    fn one_by_one(&mut self, names: &[Name]) -> Vec<Name> {
        let mut all = Vec::new();
        for name in names {
            let (path, count) = (self.workspace.path_of(name), all.len());
            if has_extension(&path, "rules")
                && let Ok(file) = self.workspace.parse(&path, None)
            {
                let spelt = |rule: Rule| format!("{}:{}", name.text, rule.name().text);
                all.extend(Rule::in_file(&file).map(|rule| Name::new(spelt(rule), name.span)));
            }
            if all.len() == count {
                all.push(name.clone());
            }
        }
        all
    }
}

/// Names each change, in the order that [`keeping`] numbers them.
fn change_names(options: &Options) -> Vec<String> {
    let with = options.with.iter().map(|name| file_and_rule(&name.text));
    let with = with.map(|(all, rule)| rule.unwrap_or(all).to_owned());
    let without = options
        .without
        .iter()
        .map(|off| format!("without {}", off.text));
    let set = options.set.iter().map(|setting| setting.text.to_string());
    with.chain(without).chain(set).collect()
}

/// Keeps only some of the changes, which are numbered through `with`, `without` and then `set`.
fn keeping(options: &Options, is_kept: impl Fn(usize) -> bool) -> Options {
    let (mut kept, mut numbers) = (options.clone(), 0..);
    for names in [&mut kept.with, &mut kept.without, &mut kept.set] {
        names.retain(|_| numbers.next().is_some_and(&is_kept));
    }
    kept
}
