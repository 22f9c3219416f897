//! Builds a vehicle with and without some changes, to find what each of them does.

use super::{Options, Workspace, has_extension};
use crate::analysis::diff::{Diff, DiffCause, Snapshot};
use crate::engine::build::Build;
use crate::engine::vehicle::{Vehicle, bind};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, sorted};
use crate::language::graph::HouseRule;
use crate::language::house::Rule;
use crate::language::source::Span;
use crate::language::syntax::tree::Name;

/// Each needed house rule costs one more build.
const MOST_CREDITED: usize = 100;

/// A difference, and what could not be worked out on either side.
pub type Compared = (Diff, Vec<Diagnostic>);

impl Workspace {
    /// What the `--with`, `--without` and `--set` of `options` do to a vehicle.
    pub fn compare_options(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<Compared> {
        let options = &Options { with: self.one_by_one(&options.with), ..options.clone() };
        let changes = options.with.len() + options.without.len() + options.set.len();
        let unchanged = options.keeping(|_| false);
        // The inputs and violations that only one side's house rules declare are no mistake on the other.
        let (early, late) = (self.strays(vehicle, &unchanged)?, self.strays(vehicle, options)?);
        let mistaken: Vec<Span> = late
            .into_iter()
            .filter(|span| early.contains(span) || vehicle.span.is_none_or(|own| own.file != span.file))
            .collect();
        let mut side = |options: &Options| {
            let mut strays = self.strays(vehicle, options)?;
            strays.retain(|span| !mistaken.contains(span));
            self.snapshot(&options.apply(vehicle.clone())?.without(&strays), options)
        };
        let ((before, mut problems), (after, later)) = (side(&unchanged)?, side(options)?);
        problems.extend(later);
        let names = options.with.iter().map(|name| name.text.rsplit(':').next().unwrap_or_default().to_owned());
        let names = names.chain(options.without.iter().map(|name| format!("without {}", name.text)));
        let names = names.chain(options.set.iter().map(|setting| setting.text.to_string()));
        let mut trial =
            |options: Options| (changes > 1).then(|| side(&options).ok()).flatten().map(|(snapshot, _)| snapshot);
        let causes: Vec<DiffCause> = names
            .enumerate()
            .map(|(index, name)| {
                (name, trial(options.keeping(|other| other == index)), trial(options.keeping(|other| other != index)))
            })
            .collect();
        let mut diff = Diff::new(after.title.clone(), ["Before".into(), "After".into()], &before, &after, &causes);
        let is_named = |rule: &&HouseRule| options.with.iter().any(|name| name.text == rule.name);
        for rule in diff.house_rules_added.clone().iter().filter(|rule| !is_named(rule)).take(MOST_CREDITED) {
            let with = vec![Name { text: rule.name.clone(), span: rule.span }];
            if let Ok((alone, _)) = side(&Options { with, ..unchanged.clone() }) {
                diff.credit(&rule.name, &before, &alone);
            }
        }
        Ok((diff, sorted(problems)))
    }

    /// The same house rules, with each file spelled out as `FILE:RULE`s, so that each rule can be a cause.
    fn one_by_one(&mut self, names: &[Name]) -> Vec<Name> {
        let mut all = Vec::new();
        for name in names {
            let file =
                has_extension(name.text.as_ref().as_ref(), "rules").then(|| self.parse(&self.path_of(name), None).ok());
            let rules = file.iter().flatten().flat_map(|file| Rule::in_file(file));
            let rules: Vec<Name> = rules
                .map(|rule| Name { text: format!("{}:{}", name.text, rule.name().text).into(), span: name.span })
                .collect();
            all.extend(if rules.is_empty() { vec![name.clone()] } else { rules });
        }
        all
    }

    /// The vehicle or ruleset that a name means, as the flags leave it.
    pub fn adjusted(&mut self, name: &Name, options: &Options) -> Outcome<Vehicle> {
        self.vehicle_or_ruleset(name).and_then(|vehicle| self.adjust(vehicle, options))
    }

    /// The vehicle as the flags leave it. What it says to a house rule that `--without` turns off is ignored, with a warning.
    pub fn adjust(&mut self, vehicle: Vehicle, options: &Options) -> Outcome<Vehicle> {
        if options.without.is_empty() {
            return options.apply(vehicle);
        }
        let mut idle = self.strays(&vehicle, options)?;
        let mistaken = self.strays(&vehicle, &Options { without: Vec::new(), ..options.clone() });
        let mistaken =
            mistaken.or_else(|_| self.strays(&vehicle, &options.keeping(|_| false))).unwrap_or_else(|_| idle.clone());
        idle.retain(|span| !mistaken.contains(span));
        let warning = |&span: &Span| {
            let message =
                format!("`{}` belongs to a house rule that is turned off, so it is ignored", self.sources.text(span));
            Diagnostic::warning(Code::UnusedInput, message).at(span, "")
        };
        Ok(Vehicle { warnings: idle.iter().map(warning).collect(), ..options.apply(vehicle)?.without(&idle) })
    }

    /// Two vehicles, each under the same options.
    pub fn compare_vehicles(&mut self, vehicles: [Vehicle; 2], options: &Options) -> Outcome<Compared> {
        let [first, second] = vehicles.map(|vehicle| {
            let vehicle = self.adjust(vehicle, options)?;
            self.snapshot(&vehicle, options)
        });
        match (first, second) {
            (Ok((first, mut problems)), Ok((second, later))) => {
                problems.extend(later);
                let title = format!("{} and {}", first.title, second.title);
                Ok((
                    Diff::new(title, [first.title.clone(), second.title.clone()], &first, &second, &[]),
                    sorted(problems),
                ))
            }
            (first, second) => Err(sorted([first.err(), second.err()].into_iter().flatten().flatten().collect())),
        }
    }

    fn snapshot(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<(Snapshot, Vec<Diagnostic>)> {
        let rules = self.rules(vehicle, options)?;
        let mut build = Build::new(&rules.program, vehicle);
        if !build.is_readable {
            return Err(build.diagnostics());
        }
        Ok((Snapshot::of(&mut build), build.problems))
    }

    /// Where the vehicle names an input or a violation that these rules do not have.
    fn strays(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<Vec<Span>> {
        let vehicle = options.apply(vehicle.clone())?;
        let mut problems = Vec::new();
        bind(&self.rules(&vehicle, options)?.program.graph, &vehicle, &mut problems);
        Ok(problems
            .iter()
            .filter(|problem| matches!(problem.code, Code::UnknownInput | Code::BadWaiver))
            .filter_map(Diagnostic::span)
            .collect())
    }
}

impl Options {
    /// Only some of the changes, numbered through `with`, `without` and then `set`.
    fn keeping(&self, is_kept: impl Fn(usize) -> bool) -> Options {
        let mut number = 0..;
        let [with, without, set] = [&self.with, &self.without, &self.set]
            .map(|names| names.iter().filter(|_| number.next().is_some_and(&is_kept)).cloned().collect());
        Options { rules: self.rules.clone(), with, without, set }
    }
}
