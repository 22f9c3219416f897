//! Works out one value over a range of one input.

use super::{Session, VehicleRequest};
use crate::analysis::form::unit_label;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::{Vehicle, toml_string};
use crate::formats::chart::{Curves, Point, Series};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::graph::Value;
use crate::language::parallel::{Control, Task};
use crate::language::quantity::digits;
use crate::language::syntax;
use crate::project::{CompiledRuleset, drop_undeclared_inputs};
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
    vehicles: Vec<Vehicle>,
    done: usize,
}

impl Session {
    pub fn plot(&mut self, vehicle: &VehicleRequest, request: &PlotRequest) -> Outcome<PlotJob> {
        let (loaded, mut job) = (self.load(vehicle)?, PlotJob::default());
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
                let message = format!("Only a number can be plotted, and `{value}` is {found}.");
                return Err(Diagnostic::error(Code::WrongType, message).into());
            };
            job.curves.unit = unit_label(measure);
            job.curves.series.push(Series {
                name,
                points: Vec::new(),
            });
            job.rules.push(Arc::new(rules));
        }
        if job.rules.is_empty() {
            Err(problems)
        } else {
            Ok(job)
        }
    }
}

impl Task for PlotJob {
    fn advance(&mut self, control: Control) -> bool {
        while let Some(vehicle) = self
            .vehicles
            .get(self.done)
            .filter(|_| !control.is_stopped())
        {
            for (rules, series) in self.rules.iter().zip(&mut self.curves.series) {
                let mut vehicle = vehicle.clone();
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
    let (question, mut build) = (
        rules.graph().questions[0],
        Build::new(&rules.program, vehicle),
    );
    match (
        build.evaluator.value(Place::of_vehicle(question)),
        rules.graph()[question].ty.measure(),
    ) {
        (Value::Number(x), Some(measure)) if build.is_readable => Point {
            y: Some(digits::clean(if measure.percent { x * 100.0 } else { x })),
            shown: measure.show(x),
            legal: Some(build.is_legal),
        },
        _ => Point {
            y: None,
            shown: "?".to_owned(),
            legal: None,
        },
    }
}
