//! Groups outcomes into few enough bars to take in at a glance.

use super::Odds;
use super::summary::quantile;
use super::tally::OddsValue;
use crate::language::graph::Measure;
use crate::language::quantity::arithmetic::{floor, less};
use crate::language::quantity::digits;
use crate::language::source::words::clip;
use indexmap::IndexMap;

/// Up to this many outcomes each get a bar.
const MOST_BARS: usize = 40;
/// More numbers than that go into at most this many ranges, besides one for each tail.
const MOST_RANGES: f64 = 20.0;
const TAIL: f64 = 0.001;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Bar {
    pub label: String,
    /// There is one chance for each of the odds that are compared.
    pub chances: Vec<f64>,
}

impl Odds {
    /// Makes bars that suit all of these odds, which are for one formula. Failures get no bar.
    pub fn bars(all: &[&Odds]) -> Vec<Bar> {
        let Some(measure) = all.last().map(|odds| &odds.measure) else {
            return Vec::new();
        };
        let mut chances: IndexMap<&OddsValue, Vec<f64>> = IndexMap::new();
        let is_numeric = all.iter().all(|odds| !odds.percentiles.is_empty());
        for (index, odds) in all.iter().enumerate().rev() {
            // Names come likeliest first, so only the first few of each can get a bar.
            for outcome in odds.outcomes.iter().take(MOST_BARS + 1) {
                chances
                    .entry(&outcome.value)
                    .or_insert_with(|| vec![0.0; all.len()])[index] = outcome.probability;
            }
        }
        if is_numeric && chances.len() > MOST_BARS {
            return ranges(all, measure);
        } else if is_numeric {
            chances.sort_by(|a, _, b, _| {
                a.number()
                    .unwrap_or(0.0)
                    .total_cmp(&b.number().unwrap_or(0.0))
            });
        }
        let shown: Vec<&OddsValue> = chances.into_keys().take(MOST_BARS).collect();
        let mut bars: Vec<Bar> = shown
            .iter()
            .map(|answer| Bar {
                label: label(answer, measure),
                chances: vec![0.0; all.len()],
            })
            .collect();
        let mut others = Bar {
            label: "(any other)".to_owned(),
            chances: vec![0.0; all.len()],
        };
        for (index, odds) in all.iter().enumerate() {
            for outcome in &odds.outcomes {
                let bar = shown
                    .iter()
                    .position(|&answer| *answer == outcome.value)
                    .map_or(&mut others, |at| &mut bars[at]);
                bar.chances[index] += outcome.probability;
            }
        }
        if others.chances.iter().any(|&chance| chance > 0.0) {
            bars.push(others);
        }
        bars
    }
}

fn label(answer: &OddsValue, measure: &Measure) -> String {
    match answer {
        OddsValue::Number(bits) => measure.show(f64::from_bits(*bits)),
        OddsValue::YesNo(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        OddsValue::Name(name) => clip(name, 44).into_owned(),
        OddsValue::List(all) if all.is_empty() => "none".to_owned(),
        OddsValue::List(all) => clip(
            &all.iter()
                .take(44)
                .map(|answer| label(answer, measure))
                .collect::<Vec<_>>()
                .join(", "),
            44,
        )
        .into_owned(),
    }
}

/// Each bar is labelled with the least and the greatest outcome in it, so no edge is in doubt.
fn ranges(all: &[&Odds], measure: &Measure) -> Vec<Bar> {
    let edges = edges(all);
    let mut ranges = vec![(f64::MAX, f64::MIN, vec![0.0; all.len()]); edges.len() + 1];
    for (index, odds) in all.iter().enumerate() {
        for (x, chance) in odds
            .outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.value.number()?, outcome.probability)))
        {
            let (least, greatest, chances) =
                &mut ranges[edges.partition_point(|&edge| !less(x, edge))];
            (*least, *greatest) = (least.min(x), greatest.max(x));
            chances[index] += chance;
        }
    }
    let bar = |(least, greatest, chances): (f64, f64, Vec<f64>)| {
        let (before, digits, after) = measure.pieces(least, digits::sensible);
        let from = if least == greatest {
            String::new()
        } else {
            format!(
                "{before}{digits}{} to ",
                if measure.percent { &after } else { "" }
            )
        };
        Bar {
            label: from + &measure.show(greatest),
            chances,
        }
    };
    ranges
        .into_iter()
        .filter(|(least, greatest, _)| least <= greatest)
        .map(bar)
        .collect()
}

/// Picks round edges, evenly spaced or, under a long tail such as prices have, at 1, 2, 5, 10…
fn edges(all: &[&Odds]) -> Vec<f64> {
    let quantiles = |share: f64| {
        all.iter()
            .filter_map(move |odds| quantile(&odds.outcomes, share))
    };
    let between = |from: f64, to: f64| {
        (
            quantiles(from).fold(f64::MAX, f64::min),
            quantiles(to).fold(f64::MIN, f64::max),
        )
    };
    let (low, high) = between(TAIL, 1.0 - TAIL);
    let (low, high) = if low < high {
        (low, high)
    } else {
        between(0.0, 1.0)
    };
    let round_numbers = |from: f64, multiples: &'static [f64]| {
        let decades = (libm::log10(from).floor().max(-300.0) as i32..309)
            .map(|power| libm::pow(10.0, power.into()));
        decades.flat_map(move |decade| multiples.iter().map(move |multiple| multiple * decade))
    };
    if low > 0.0 && high > 50.0 * low && quantiles(0.5).all(|median| median < high / 10.0) {
        let multiples: &[f64] = if high / low < 1e9 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        return round_numbers(low, multiples)
            .skip_while(|&edge| edge <= low)
            .take_while(|&edge| edge <= high)
            .take(MOST_BARS)
            .collect();
    }
    let least_width = high / MOST_RANGES - low / MOST_RANGES;
    let width = round_numbers(least_width, &[1.0, 2.0, 5.0])
        .find(|&width| width >= least_width)
        .unwrap_or(least_width);
    let first = floor(low / width);
    (0..=MOST_RANGES as u32 + 1)
        .map(|step| (first + f64::from(step)) * width)
        .take_while(|&edge| edge <= high + width)
        .collect()
}
