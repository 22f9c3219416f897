//! Odds as plain data.

use super::tally::{OddsValue, Tally};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{Measure, Type};
use crate::language::quantity::digits::clean;
use crate::project::CompiledRuleset;
use ecow::EcoString;
use indexmap::IndexMap;
use serde::Serialize;

const PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];
/// A margin is this many standard errors, which gives 95% confidence.
const CONFIDENCE: f64 = 1.96;

#[derive(Clone, Debug, Serialize)]
pub struct Odds {
    pub formula: String,
    pub ruleset: String,
    pub house_rules: Vec<EcoString>,
    /// This is `exact` or `sampled`.
    pub method: &'static str,
    #[serde(flatten)]
    pub sampling: Option<Sampling>,
    /// How far any one chance may be out, 19 times in 20.
    pub margin: f64,
    pub unit: Option<String>,
    /// The mean of the outcomes that have a value. For a condition, it is the share that are yes.
    #[serde(serialize_with = "write_mean")]
    pub mean: Option<f64>,
    pub mean_margin: Option<f64>,
    pub percentiles: IndexMap<u8, OddsValue>,
    /// Numbers come in rising order, yes comes before no, and anything else comes likeliest first.
    pub outcomes: Vec<Chance>,
    /// The chance that there is no value, which is what the outcomes leave of 1.
    pub failed: f64,
    pub failures: Vec<Failed>,
    #[serde(skip)]
    pub measure: Measure,
    /// Warnings about the vehicle's file.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sampling {
    /// Why the odds are not exact.
    pub reason: String,
    pub samples: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Chance {
    pub value: OddsValue,
    pub probability: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failed {
    pub code: &'static str,
    /// The message that the first such vehicle gave.
    pub message: String,
    pub probability: f64,
}

impl Odds {
    pub(super) fn new(
        formula: &str,
        rules: &CompiledRuleset,
        mut tally: Tally,
        sampling: Option<Sampling>,
    ) -> Odds {
        let graph = &rules.program.graph;
        let ty = &graph[graph.questions[0]].ty;
        let is_sampled = sampling.is_some();
        let whole = sampling.as_ref().map_or(1.0, |it| it.samples as f64);
        let margin = |deviation: f64, count: f64| {
            if is_sampled {
                clean(CONFIDENCE * deviation / count.sqrt())
            } else {
                0.0
            }
        };
        if matches!(ty, Type::YesNo) {
            tally.add(OddsValue::YesNo(true), 0.0);
            tally.add(OddsValue::YesNo(false), 0.0);
        }
        let failures = tally.failures.values().filter(|(_, weight)| *weight > 0.0);
        let mut failures: Vec<Failed> = failures
            .map(|(problem, weight)| Failed {
                code: problem.code.name(),
                message: problem.message.clone(),
                probability: clean(weight / whole),
            })
            .collect();
        failures.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let moments = moments(&tally);
        let answered: f64 = tally.answers.values().sum();
        let failed = clean(tally.failures.values().map(|(_, it)| it / whole).sum());
        let outcomes = outcomes(tally, whole);
        let measure = ty
            .element()
            .measure()
            .map(Measure::converted)
            .unwrap_or_default();
        let percentile = |percent: u8| {
            let x = quantile(&outcomes, f64::from(percent) / 100.0)?;
            Some((percent, OddsValue::from_number(x)))
        };
        Odds {
            formula: formula.trim().to_owned(),
            ruleset: rules.about.name.clone(),
            house_rules: graph.house_rules.iter().map(|it| it.name.clone()).collect(),
            method: if is_sampled { "sampled" } else { "exact" },
            // An even chance is the hardest to pin down.
            margin: margin(0.5, whole),
            unit: (!measure.unit.is_plain()).then(|| measure.unit.name()),
            mean: moments.map(|(mean, _)| clean(mean)),
            mean_margin: moments.map(|(_, deviation)| margin(deviation, answered)),
            percentiles: PERCENTILES.into_iter().filter_map(percentile).collect(),
            outcomes,
            failed,
            failures,
            sampling,
            measure,
            warnings: Vec::new(),
        }
    }
}

fn write_mean<S: serde::Serializer>(mean: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    mean.map(OddsValue::from_number).serialize(serializer)
}

/// The mean and the standard deviation, if the answers are numbers or conditions.
fn moments(tally: &Tally) -> Option<(f64, f64)> {
    let number = |answer: &OddsValue| match answer {
        OddsValue::YesNo(truth) => Some(f64::from(*truth)),
        _ => answer.number(),
    };
    number(tally.answers.first()?.0)?;
    let total: f64 = tally.answers.values().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        let answers = tally.answers.iter();
        let terms = answers.filter_map(|(it, weight)| Some(of(number(it)?) * (weight / total)));
        terms.sum::<f64>()
    };
    let (mean, size) = (average(&|x| x), average(&f64::abs));
    // Terms that cancel leave noise in place of 0.
    let mean = if mean.abs() < size * 1e-13 { 0.0 } else { mean };
    Some((mean, average(&|x| (x - mean) * (x - mean)).sqrt()))
}

fn outcomes(tally: Tally, whole: f64) -> Vec<Chance> {
    let mut outcomes: Vec<Chance> = tally
        .answers
        .into_iter()
        .map(|(answer, weight)| Chance {
            value: answer.cleaned(),
            probability: weight / whole,
        })
        .collect();
    outcomes.sort_by(|a, b| match (a.value.number(), b.value.number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        _ => a.value.cmp(&b.value),
    });
    outcomes.dedup_by(|again, first| {
        let is_same = again.value == first.value;
        first.probability += if is_same { again.probability } else { 0.0 };
        is_same
    });
    for outcome in &mut outcomes {
        outcome.probability = clean(outcome.probability);
    }
    match outcomes.first().map(|outcome| &outcome.value) {
        Some(OddsValue::Number(_)) => {}
        Some(OddsValue::YesNo(_)) => outcomes.reverse(),
        _ => outcomes.sort_by(|a, b| b.probability.total_cmp(&a.probability)),
    }
    outcomes
}

/// The least number that this share of the outcomes are at or below.
pub fn quantile(outcomes: &[Chance], share: f64) -> Option<f64> {
    let total: f64 = outcomes.iter().map(|outcome| outcome.probability).sum();
    let mut left = share * total * (1.0 - 1e-10);
    let reached = outcomes.iter().find(|outcome| {
        left -= outcome.probability;
        left <= 0.0
    });
    reached.or(outcomes.last())?.value.number()
}
