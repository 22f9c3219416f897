//! Builds a vehicle with and without some changes, to find what each of them does.

use super::{BuiltVehicle, Session, VehicleRequest, VehicleSource};
use crate::analysis::diff::{Diff, DiffCause, Snapshot};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, error, sorted};
use crate::language::house::Rule;
use crate::language::source::paths::has_extension;
use crate::language::syntax::tree::Name;
use crate::project::{CompiledRuleset, Options, drop_undeclared_inputs, file_and_rule};
use std::sync::Arc;

/// Each needed house rule costs one more build.
const MOST_CREDITED: usize = 100;

pub struct Compared {
    pub diff: Diff,
    /// What could not be worked out on either side.
    pub problems: Vec<Diagnostic>,
}

type Side = (Snapshot, Vec<Diagnostic>);

impl Session {
    /// Compares a vehicle as it is written with what the flags make of it.
    pub fn diff_flags(&mut self, request: &VehicleRequest) -> Outcome<Compared> {
        let (written, mut options) = self.read_request(request)?;
        options.with = self.one_by_one(&options.with);
        let with = options
            .with
            .iter()
            .map(|name| file_and_rule(&name.text))
            .map(|(all, rule)| rule.unwrap_or(all));
        let without = options
            .without
            .iter()
            .map(|name| format!("without {}", name.text));
        let set = options.set.iter().map(|setting| setting.text.to_string());
        let changes: Vec<String> = with.map(str::to_owned).chain(without).chain(set).collect();
        if changes.is_empty() {
            let problem = error!(Usage, "there is nothing to compare the vehicle with");
            return Err(problem
                .help("Add --with, --without or --set, or name a second vehicle.")
                .into());
        }
        let unchanged = keeping(&options, |_| false);
        let changed = options.apply(written.clone())?;
        let ends = [
            self.workspace.rules(&written, &unchanged)?,
            self.workspace.rules(&changed, &options)?,
        ];
        // A setting that the changed rules have no use for is a mistake, and must not be dropped without a word.
        let mut own_inputs = written.clone();
        drop_undeclared_inputs(&mut own_inputs, &ends[1], &ends);
        let after = self.workspace.build(own_inputs, &options, side)??;

        let mut trial = |options: &Options| {
            let (loaded, _) = self
                .workspace
                .load_beside(written.clone(), options, &ends)?;
            let rules = self.workspace.compile(&loaded.selection)?;
            self.side(&rules, &loaded.vehicle)
        };
        let before = trial(&unchanged)?;
        let mut causes: Vec<DiffCause> = Vec::new();
        for (index, name) in changes.iter().enumerate() {
            let [alone, rest] = [true, false].map(|is_alone| {
                let options = keeping(&options, |other| (other == index) == is_alone);
                if changes.len() > 1 {
                    trial(&options).ok().map(|(snapshot, _)| snapshot)
                } else {
                    None
                }
            });
            causes.push((name.clone(), alone, rest));
        }
        let mut diff = Diff::new(
            after.0.title.clone(),
            ["Before".into(), "After".into()],
            &before.0,
            &after.0,
            &causes,
        );
        let mut needed = diff.house_rules_added.clone();
        needed.retain(|rule| options.with.iter().all(|name| name.text != rule.name));
        for rule in needed.iter().take(MOST_CREDITED) {
            let with = vec![Name {
                text: rule.name.clone(),
                span: rule.span,
            }];
            if let Ok((alone, _)) = trial(&Options {
                with,
                ..unchanged.clone()
            }) {
                diff.credit(&rule.name, &before.0, &alone);
            }
        }
        Ok(Compared {
            diff,
            problems: sorted([before.1, after.1].concat()),
        })
    }

    /// Compares two vehicles, each under the same flags.
    pub fn diff_vehicles(
        &mut self,
        request: &VehicleRequest,
        other: &VehicleSource,
    ) -> Outcome<Compared> {
        let (first, options) = self.read_request(request)?;
        let vehicles = [first, self.read_vehicle(other)?];
        match vehicles.map(|vehicle| self.workspace.build(vehicle, &options, side)?) {
            [Ok((first, early)), Ok((second, late))] => {
                let titles = [first.title.clone(), second.title.clone()];
                let diff = Diff::new(titles.join(" and "), titles, &first, &second, &[]);
                Ok(Compared {
                    diff,
                    problems: sorted([early, late].concat()),
                })
            }
            sides => Err(sorted(
                sides
                    .into_iter()
                    .filter_map(Result::err)
                    .flatten()
                    .collect(),
            )),
        }
    }

    /// Compares a vehicle without and with one house rule, whether that is on or off now.
    pub fn diff_rule(&mut self, request: &VehicleRequest, rule: &str) -> Outcome<Diff> {
        let loaded = self.load(request)?;
        let [without, with] = self
            .without_and_with(&loaded, rule)?
            .map(|side| self.workspace.compile(&side));
        let ends = [without?, with?];
        let snapshot = |rules: &Arc<CompiledRuleset>| {
            let mut vehicle = loaded.vehicle.clone();
            drop_undeclared_inputs(&mut vehicle, rules, &ends);
            self.side(rules, &vehicle).map(|(snapshot, _)| snapshot)
        };
        let sides = ["Without".into(), "With".into()];
        Ok(Diff::new(
            rule.to_owned(),
            sides,
            &snapshot(&ends[0])?,
            &snapshot(&ends[1])?,
            &[],
        ))
    }

    fn side(&self, rules: &CompiledRuleset, vehicle: &Vehicle) -> Outcome<Side> {
        side(&mut BuiltVehicle::new(rules, vehicle, self.sources()))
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
                all.extend(Rule::in_file(&file).map(|rule| Name {
                    text: spelt(rule).into(),
                    span: name.span,
                }));
            }
            if all.len() == count {
                all.push(name.clone());
            }
        }
        all
    }
}

fn side(built: &mut BuiltVehicle) -> Outcome<Side> {
    let build = &mut built.readable()?.build;
    Ok((Snapshot::of(build), build.problems.clone()))
}

/// Keeps only some of the changes, which are numbered through `with`, `without` and then `set`.
fn keeping(options: &Options, is_kept: impl Fn(usize) -> bool) -> Options {
    let mut numbers = 0..;
    let [with, without, set] = [&options.with, &options.without, &options.set].map(|names| {
        names
            .iter()
            .filter(|_| numbers.next().is_some_and(&is_kept))
            .cloned()
            .collect()
    });
    Options {
        rules: options.rules.clone(),
        with,
        without,
        set,
    }
}
