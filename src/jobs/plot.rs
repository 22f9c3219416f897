//! Works out one value over a range of one input.

use super::{Session, VehicleRequest};
use crate::analysis::form::unit_label;
use crate::engine::build::Build;
use crate::engine::vehicle::{CarriedDesigns, Vehicle, toml_string};
use crate::formats::chart::{Curves, Point, Series};
use crate::language::diagnostic::Outcome;
use crate::language::diagnostic::error;
use crate::language::graph::ItemId;
use crate::language::parallel::{Control, Task};
use crate::language::quantity::digits;
use crate::language::syntax;
use crate::project::{CompiledRuleset, drop_undeclared_inputs};
use itertools::izip;
use serde::Deserialize;
use std::sync::Arc;

const MOST_POINTS: usize = 200;

#[derive(Deserialize)]
pub struct PlotRequest {
    value: String,
    input: String,
    /// The input is set to each of these in turn.
    settings: Vec<String>,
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
    done: usize,
}

impl Session {
    pub fn plot(&mut self, vehicle: &VehicleRequest, request: &PlotRequest) -> Outcome<PlotJob> {
        let (mut loaded, mut job) = (self.load(vehicle)?, PlotJob::default());
        let value = self.workspace.argument("", &request.value);
        let question = syntax::formula(&value.text, value.span)?;
        for setting in request.settings.iter().take(MOST_POINTS) {
            let setting = self
                .workspace
                .argument("", &format!("{}={}", request.input, toml_string(setting)));
            let mut vehicle = loaded.vehicle.clone();
            vehicle.set(&setting.text, setting.span)?;
            job.vehicles.push(vehicle);
        }
        let selections = match &request.rule {
            Some(rule) => {
                let [without, with] = self.without_and_with(&loaded, rule)?;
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
        (!job.rules.is_empty()).then_some(job).ok_or(problems)
    }
}

impl Task for PlotJob {
    fn advance(&mut self, control: Control) -> bool {
        while !control.is_stopped()
            && let Some(vehicle) = self.vehicles.get(self.done)
        {
            for (rules, carried, series) in
                izip!(&self.rules, &self.carried, &mut self.curves.series)
            {
                let mut vehicle = vehicle.clone();
                vehicle.carried.clone_from(carried);
                drop_undeclared_inputs(&mut vehicle, rules, &self.rules);
                series.points.push(point(rules, &vehicle));
            }
            self.done += 1;
            if !(control.progress)(self.done as u64, self.vehicles.len() as u64) {
                return true;
            }
        }
        false
    }
}

fn point(rules: &CompiledRuleset, vehicle: &Vehicle) -> Point {
    let question = rules.graph().questions[0];
    let mut build = Build::new(&rules.program, vehicle);
    let x = build.value(ItemId::VEHICLE, question).as_number();
    let known = x
        .filter(|_| build.is_readable)
        .zip(rules.graph()[question].ty.measure());
    Point {
        y: known.map(|(x, measure)| digits::clean(measure.shown_number(x))),
        shown: known.map_or("?".to_owned(), |(x, measure)| measure.show(x)),
        legal: known.map(|_| build.is_legal),
    }
}
