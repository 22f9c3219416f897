//! Builds a vehicle with and without some changes, to find what each of them does.

use super::{Options, Workspace};
use crate::diagnostic::{Code, Diagnostic, Outcome, tidy};
use crate::report::{Build, Cause, Diff, Snapshot};
use crate::source::Span;
use crate::vehicle::{Vehicle, bind};

/// A difference, and what could not be worked out on either side.
pub type Compared = (Diff, Vec<Diagnostic>);

impl Workspace {
    /// What the `--with`, `--without` and `--set` of `options` do to a vehicle.
    pub fn compare_options(&mut self, vehicle: &Vehicle, options: &Options) -> Outcome<Compared> {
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
        let names = options.with.iter().map(|name| name.text.to_string());
        let names = names.chain(options.without.iter().map(|name| format!("without {}", name.text)));
        let names = names.chain(options.set.iter().map(|setting| setting.text.to_string()));
        let mut trial =
            |options: Options| (changes > 1).then(|| side(&options).ok()).flatten().map(|(snapshot, _)| snapshot);
        let causes: Vec<Cause> = names
            .enumerate()
            .map(|(index, name)| {
                (name, trial(options.keeping(|other| other == index)), trial(options.keeping(|other| other != index)))
            })
            .collect();
        Ok((
            Diff::new(after.title.clone(), ["Before".into(), "After".into()], &before, &after, &causes),
            tidy(problems),
        ))
    }

    /// Two vehicles, each under the same options.
    pub fn compare_vehicles(&mut self, vehicles: [Vehicle; 2], options: &Options) -> Outcome<Compared> {
        let [first, second] = vehicles.map(|vehicle| self.snapshot(&options.apply(vehicle)?, options));
        match (first, second) {
            (Ok((first, mut problems)), Ok((second, later))) => {
                problems.extend(later);
                let title = format!("{} and {}", first.title, second.title);
                Ok((
                    Diff::new(title, [first.title.clone(), second.title.clone()], &first, &second, &[]),
                    tidy(problems),
                ))
            }
            (first, second) => Err(tidy([first.err(), second.err()].into_iter().flatten().flatten().collect())),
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
