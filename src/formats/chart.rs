//! The figures behind a page's charts.

use crate::analysis::odds::Odds;
use crate::language::quantity::digits;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Curves {
    pub unit: String,
    pub series: Vec<Series>,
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
    series: [Series; 1],
}

impl Odds {
    pub fn to_histogram(&self) -> Histogram {
        let bars = Odds::bars(&[self]);
        let point = |chance: f64| Point {
            y: Some(digits::clean(chance * 100.0)),
            shown: percent(chance),
            legal: None,
        };
        let series = [Series {
            name: String::new(),
            points: bars.iter().map(|bar| point(bar.chances[0])).collect(),
        }];
        Histogram {
            note: self.note(),
            labels: bars.into_iter().map(|bar| bar.label).collect(),
            series,
        }
    }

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
