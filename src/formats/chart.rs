//! The figures behind a page's charts.

use crate::analysis::odds::Odds;
use crate::language::quantity::digits;
use itertools::Itertools;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Curves {
    pub unit: String,
    pub series: Vec<Series>,
    /// The input's setting at each point.
    pub labels: Vec<String>,
    /// The same as numbers, if a range was asked for.
    pub xs: Option<Vec<f64>>,
    /// Why a curve, or some of its points, are missing.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Serialize)]
pub struct Point {
    pub y: Option<f64>,
    pub shown: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<bool>,
}

#[derive(Serialize)]
pub struct Histogram {
    note: String,
    labels: Vec<String>,
    series: Vec<Series>,
}

impl Histogram {
    /// Each of the odds comes with its name.
    pub fn of(all: &[(String, Odds)], remark: Option<String>) -> Histogram {
        let bars = Odds::bars(&all.iter().map(|(_, odds)| odds).collect_vec());
        let point = |chance: f64| Point {
            y: Some(digits::clean(chance * 100.0)),
            shown: percent(chance),
            legal: None,
        };
        let series = all.iter().enumerate().map(|(index, (name, _))| Series {
            name: name.clone(),
            points: bars.iter().map(|bar| point(bar.chances[index])).collect(),
        });
        let notes = all.iter().map(|(name, odds)| match &**name {
            "" => odds.note(),
            _ => format!("{name}. {}", odds.note()),
        });
        Histogram {
            note: notes.chain(remark).join(" "),
            series: series.collect(),
            labels: bars.into_iter().map(|bar| bar.label).collect(),
        }
    }
}

impl Odds {
    fn note(&self) -> String {
        let mut note = "These odds are exact.".to_owned();
        if let Some(sampling) = &self.sampling {
            let (samples, margin) = (digits::full(sampling.samples as f64), percent(self.margin));
            note = format!(
                "These odds are from {samples} vehicles, so each is good to about {margin}."
            );
        }
        if let Some(mean) = self.mean.filter(|_| !self.percentiles.is_empty()) {
            note += &format!(" The mean is {}.", self.measure.show(mean));
        }
        if let Some(failure) = self.failures.first() {
            let (share, why) = (percent(self.failed), &failure.message);
            note += &format!(" In {share} of vehicles it has no value: {why}.");
        }
        note
    }
}

fn percent(share: f64) -> String {
    digits::full(digits::to_significant(share * 100.0, 3)) + "%"
}
