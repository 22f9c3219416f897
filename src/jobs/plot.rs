//! Works out one value over a range of one input.

use super::switches::rule_in;
use super::{Session, VehicleRequest};
use crate::analysis::form::unit_label;
use crate::engine::build::Build;
use crate::engine::vehicle::{CarriedDesigns, Vehicle, toml_string};
use crate::formats::chart::{Curves, Point, Series};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::{ItemId, Measure};
use crate::language::parallel::{Control, Task};
use crate::language::quantity::digits;
use crate::language::syntax;
use crate::project::{CompiledRuleset, LoadedVehicle, drop_undeclared_inputs};
use itertools::{Itertools, chain, izip};
use serde::Deserialize;
use std::sync::Arc;

const MOST_POINTS: usize = 200;
const STEPS: f64 = 40.0;

#[derive(Deserialize)]
pub struct PlotRequest {
    value: String,
    input: String,
    /// The input is set to each of these in turn.
    #[serde(default)]
    settings: Vec<String>,
    /// Or it takes round steps from one of these to the other, which may have units.
    range: Option<[String; 2]>,
    /// A house rule to plot without and with.
    rule: Option<String>,
}

#[derive(Default)]
pub struct PlotJob {
    pub curves: Curves,
    /// Each series has its rules here, with the value as their one question.
    rules: Vec<Arc<CompiledRuleset>>,
    /// And here it has the vehicle's designs, as they are under those rules.
    carried: Vec<Option<Arc<CarriedDesigns>>>,
    vehicles: Vec<Vehicle>,
    /// Whether it has been said why a series has a gap.
    has_note: Vec<bool>,
    done: usize,
}

impl Session {
    pub fn plot(&mut self, vehicle: &VehicleRequest, request: &PlotRequest) -> Outcome<PlotJob> {
        let (mut loaded, mut job) = (self.load(vehicle)?, PlotJob::default());
        let value = self.workspace.argument("", &request.value);
        let question = syntax::formula(&value.text, value.span)?;
        job.curves.labels = request.settings.iter().take(MOST_POINTS).cloned().collect();
        if let Some([from, to]) = &request.range {
            let (from, measure) = self.read_end(&loaded, &request.input, from)?;
            let (to, _) = self.read_end(&loaded, &request.input, to)?;
            if from >= to {
                return Err(error!(Usage, "From must be less than To.").into());
            }
            let xs = job.curves.xs.insert(round_steps(from, to, measure.whole));
            let sign = if measure.percent { "%" } else { "" };
            job.curves.labels = xs.iter().map(|x| format!("{x}{sign}")).collect();
        }
        for setting in &job.curves.labels {
            job.vehicles
                .push(self.with_setting(&loaded, &request.input, setting)?);
        }
        let selections = match &request.rule {
            Some(rule) => {
                let [without, with] = self.without_and_with(&loaded, rule)?;
                let rule = rule_in(rule);
                vec![
                    (format!("Without {rule}"), without),
                    (format!("With {rule}"), with),
                ]
            }
            None => vec![(String::new(), loaded.selection)],
        };
        let mut problems = Vec::new();
        for (name, selection) in selections {
            // A value that the house rule itself brings has only the one curve.
            let rules = match selection.compile(&[&question]) {
                Ok(rules) => rules,
                Err(found) => {
                    let why = found.iter().take(1).map(|it| note(&name, "no curve", it));
                    job.curves.notes.extend(why);
                    problems = found;
                    continue;
                }
            };
            let ty = &rules.graph()[rules.graph().questions[0]].ty;
            let Some(measure) = ty.measure() else {
                let (value, found) = (&request.value, rules.graph().describe(ty));
                let problem = error!(
                    WrongType,
                    "Only a number can be plotted, and `{value}` is {found}."
                );
                return Err(problem.into());
            };
            job.curves.unit = unit_label(&measure.as_shown().0);
            job.curves.series.push(Series {
                name,
                points: Vec::new(),
            });
            job.rules.push(Arc::new(rules));
            self.workspace
                .carry_with(&mut loaded.vehicle, &selection, &job.vehicles);
            job.carried.push(loaded.vehicle.carried.clone());
        }
        job.has_note = vec![false; job.rules.len()];
        (!job.rules.is_empty()).then_some(job).ok_or(problems)
    }

    fn with_setting(
        &mut self,
        loaded: &LoadedVehicle,
        input: &str,
        text: &str,
    ) -> Outcome<Vehicle> {
        let setting = format!("{input}={}", toml_string(text));
        let setting = self.workspace.argument("", &setting);
        let mut vehicle = loaded.vehicle.clone();
        vehicle.set(&setting.text, setting.span)?;
        Ok(vehicle)
    }

    /// Reads one end of a range as the input itself would, and gives the number for its box.
    fn read_end(
        &mut self,
        loaded: &LoadedVehicle,
        input: &str,
        text: &str,
    ) -> Outcome<(f64, Measure)> {
        let path = self.workspace.argument("", input);
        let path = syntax::formula(&path.text, path.span)?;
        let end = LoadedVehicle {
            vehicle: self.with_setting(loaded, input, text)?,
            selection: loaded.selection.clone(),
        };
        self.build_loaded(&end, |built| {
            let build = &mut built.readable()?.build;
            let mut number = || {
                let place = build.evaluator.find(&path)?.ok()?;
                let measure = build.graph[place.def].ty.measure()?;
                let x = measure.scaled(build.evaluator.given(place)?.as_number()?);
                Some((digits::clean(x), measure.clone()))
            };
            number().ok_or_else(|| error!(WrongType, "From and To must be numbers.").into())
        })?
    }
}

impl Task for PlotJob {
    fn advance(&mut self, control: Control) -> bool {
        while !control.is_stopped()
            && let Some(vehicle) = self.vehicles.get(self.done)
        {
            let Curves {
                series,
                notes,
                labels,
                ..
            } = &mut self.curves;
            for (rules, carried, series, has_note) in
                izip!(&self.rules, &self.carried, series, &mut self.has_note)
            {
                let mut vehicle = vehicle.clone();
                vehicle.carried.clone_from(carried);
                drop_undeclared_inputs(&mut vehicle, rules, &self.rules);
                let (point, problem) = point(rules, &vehicle);
                series.points.push(point);
                if let Some(problem) = problem.filter(|_| !*has_note) {
                    let gap = format!("no figure at {}", labels[self.done]);
                    notes.push(note(&series.name, &gap, &problem));
                    *has_note = true;
                }
            }
            self.done += 1;
            if !(control.progress)(self.done as u64, self.vehicles.len() as u64) {
                return true;
            }
        }
        false
    }
}

/// Also gives the reason, if the point has no figure.
fn point(rules: &CompiledRuleset, vehicle: &Vehicle) -> (Point, Option<Diagnostic>) {
    let question = rules.graph().questions[0];
    let mut build = Build::new(&rules.program, vehicle);
    let value = build.value(ItemId::VEHICLE, question);
    let x = value.as_number().filter(|_| build.is_readable);
    let known = x.zip(rules.graph()[question].ty.measure());
    let point = Point {
        y: known.map(|(x, measure)| digits::clean(measure.shown_number(x))),
        shown: known.map_or("?".to_owned(), |(x, measure)| measure.show(x)),
        legal: known.map(|_| build.is_legal),
    };
    let problem = match build.is_readable {
        true => build.evaluator.problem(value),
        false => build.problems.into_iter().find(Diagnostic::is_error),
    };
    (point, problem)
}

fn note(series: &str, lack: &str, problem: &Diagnostic) -> String {
    let lead = match series {
        "" => "There".to_owned(),
        _ => format!("{series}, there"),
    };
    format!("{lead} is {lack}, because {}.", problem.message)
}

/// Gives both ends, and about [`STEPS`] round numbers between them.
fn round_steps(from: f64, to: f64, is_whole: bool) -> Vec<f64> {
    let least = (to - from) / STEPS;
    let size = libm::pow(10.0, libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|times| times * size);
    let step = steps.find(|&step| step >= least).unwrap_or(10.0 * size);
    let step = if is_whole { step.max(1.0) } else { step };
    let nth = |n: u8| digits::clean(((from / step).ceil() + f64::from(n)) * step);
    let between = (0..=STEPS as u8).map(nth).filter(|&x| from < x && x < to);
    chain!([from], between, [to]).dedup().collect()
}
