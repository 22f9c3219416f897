//! The figures behind the charts.

use super::desk::{Draft, WorkbenchState};
use super::jobs::Job;
use super::refusal::RequestError;
use super::switches::{Switches, fitted};
use crate::analysis::odds::{Odds, OddsRequest, OddsTask};
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::Vehicle;
use crate::language::graph::{Measure, Value};
use crate::language::parallel::{Control, Task};
use crate::language::quantity::digits;
use crate::project::CompiledRuleset;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const MOST_POINTS: usize = 200;

#[derive(Deserialize)]
pub struct Plot {
    #[serde(flatten)]
    draft: Draft,
    value: String,
    input: String,
    /// What to set the input to, in turn.
    settings: Vec<String>,
    /// A house rule to plot without and with.
    rule: Option<String>,
}

#[derive(Serialize)]
pub struct Curves {
    unit: String,
    series: Vec<Series>,
}

#[derive(Serialize)]
struct Series {
    name: String,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Point {
    y: Option<f64>,
    shown: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<bool>,
}

pub fn plot(desk: &WorkbenchState, plot: Plot, job: &Arc<Job>) -> Result<Curves, RequestError> {
    let mut opened = desk.open(&plot.draft)?;
    let question = opened.formula(&plot.value)?;
    let mut vehicles = Vec::new();
    for setting in plot.settings.iter().take(MOST_POINTS) {
        let (mut vehicle, setting) =
            (opened.vehicle.clone(), opened.typed(&format!("{}={}", plot.input, toml_edit::Value::from(setting))));
        vehicle.set(&setting.text, setting.span).map_err(|problem| opened.refuse(problem))?;
        vehicles.push(vehicle);
    }
    let plans = match &plot.rule {
        Some(rule) => {
            let switches = Switches::new(&opened);
            vec![
                (format!("Without {rule}"), switches.plan(rule, false)?),
                (format!("With {rule}"), switches.plan(rule, true)?),
            ]
        }
        None => vec![(String::new(), opened.plan.clone())],
    };
    let mut curves = Curves { unit: String::new(), series: Vec::new() };
    let mut refusal = None;
    for (name, plan) in plans {
        // A value that the house rule itself brings has only the one curve.
        let Ok(rules) = plan.compile(&[&question]).map_err(|problems| refusal = Some(opened.refuse(problems))) else {
            continue;
        };
        let graph = &rules.program.graph;
        let ty = &graph[graph.questions[0]].ty;
        let not_a_number = || {
            RequestError::unusable(format!(
                "Only a number can be plotted, and `{}` is {}.",
                plot.value,
                graph.describe(ty)
            ))
        };
        let measure = ty.measure().ok_or_else(not_a_number)?;
        let wanted = vehicles.iter().take_while(|_| !job.cancelled.load(Relaxed));
        curves.series.push(Series { name, points: wanted.map(|vehicle| point(&rules, vehicle, measure)).collect() });
        curves.unit = super::form::unit(measure);
    }
    refusal.filter(|_| curves.series.is_empty()).map_or(Ok(curves), Err)
}

fn point(rules: &CompiledRuleset, vehicle: &Vehicle, measure: &Measure) -> Point {
    let graph = &rules.program.graph;
    let mut build = Build::new(&rules.program, &fitted(vehicle, graph));
    match build.evaluator.value(Place::of_vehicle(graph.questions[0])) {
        Value::Number(x) if build.is_readable => Point {
            y: Some(digits::clean(if measure.percent { x * 100.0 } else { x })),
            shown: measure.show(x),
            legal: Some(build.is_legal),
        },
        _ => Point { y: None, shown: "?".to_owned(), legal: None },
    }
}

#[derive(Deserialize)]
pub struct Chances {
    #[serde(flatten)]
    draft: Draft,
    value: String,
}

#[derive(Serialize)]
pub struct Histogram {
    note: String,
    labels: Vec<String>,
    series: [Series; 1],
}

pub fn odds(
    desk: &WorkbenchState,
    Chances { draft, value }: Chances,
    job: &Arc<Job>,
) -> Result<Histogram, RequestError> {
    let mut opened = desk.open(&draft)?;
    let query = OddsRequest { formula: opened.typed(&value), samples: None, seed: 0 };
    let mut task = OddsTask::new(&opened.plan, &opened.vehicle, &query).map_err(|problems| opened.refuse(problems))?;
    task.run_to_end(Control {
        threads: crate::host::threads::all_cores(),
        stop: &job.cancelled,
        progress: &|_, _| true,
    });
    let odds = task.finish().map_err(|problems| opened.refuse(problems))?;
    let odds = odds.ok_or_else(|| RequestError::unusable("The odds were cancelled."))?;
    let bars = Odds::bars(&[&odds]);
    let points = bars.iter().map(|bar| Point {
        y: Some(digits::clean(bar.chances[0] * 100.0)),
        shown: percent(bar.chances[0]),
        legal: None,
    });
    let series = [Series { name: String::new(), points: points.collect() }];
    Ok(Histogram { note: note(&odds), labels: bars.into_iter().map(|bar| bar.label).collect(), series })
}

fn note(odds: &Odds) -> String {
    let method = odds.sampling.as_ref().map_or("These odds are exact.".to_owned(), |sampling| {
        format!(
            "These odds are from {} vehicles, so each is good to about {}.",
            digits::full(sampling.samples as f64),
            percent(odds.margin)
        )
    });
    let mean = odds
        .mean
        .filter(|_| !odds.percentiles.is_empty())
        .map(|mean| format!("The mean is {}.", odds.measure.show(mean)));
    let failed = odds
        .failures
        .first()
        .map(|failure| format!("In {} of vehicles it has no value: {}.", percent(odds.failed), failure.message));
    [Some(method), mean, failed].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn percent(share: f64) -> String {
    format!("{}%", digits::full(digits::to_significant(share * 100.0, 3)))
}
