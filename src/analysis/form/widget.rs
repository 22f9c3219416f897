//! The kinds of control that a field can have.

use super::FormItem;
use crate::engine::eval::bound_words;
use crate::language::graph::{Domain, Measure, Value};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::digits;
use crate::language::source::words::{fold, listed, yes_or_no};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
#[serde(tag = "control", rename_all = "snake_case")]
pub enum Widget {
    Number {
        unit: String,
        whole: bool,
        bounds: Option<String>,
        /// This and the bounds are the numbers that would be typed in its box.
        now: Option<f64>,
        least: Option<f64>,
        most: Option<f64>,
    },
    Choice {
        choices: Vec<String>,
    },
    YesNo,
    Text,
    Design {
        /// The name of the ruleset that it must be under, unless that is the vehicle's own.
        of: Option<String>,
    },
    Items {
        part: String,
        items: Vec<FormItem>,
        more: usize,
    },
    /// The file sets it, but the rules have no use for it.
    #[default]
    #[serde(rename = "stray")]
    Undeclared,
}

impl Widget {
    /// Gives a choice as the rules spell it, whatever its case in the file.
    pub fn spelling(&self, text: String) -> String {
        match self {
            Widget::Choice { choices } if !choices.contains(&text) => choices
                .iter()
                .find(|choice| fold(choice) == fold(&text))
                .cloned()
                .unwrap_or(text),
            Widget::YesNo => {
                yes_or_no(&text).map_or(text, |truth| if truth { "yes" } else { "no" }.to_owned())
            }
            _ => text,
        }
    }
}

pub fn number(value: Value, measure: &Measure, domain: &Domain, limits: &[Value]) -> Widget {
    let bounds = if let Domain::Bounds(bounds) = domain {
        &bounds[..]
    } else {
        &[]
    };
    let known = |(bound, limit): (&(Comparison, _), &Value)| Some((bound.0, limit.as_number()?));
    let edges: Vec<(Comparison, f64)> = bounds.iter().zip(limits).filter_map(known).collect();
    let typed = |x: f64| digits::clean(measure.scaled(x));
    let edge = |is_upper: bool| {
        let found = edges.iter().find(|(comparison, _)| {
            matches!(comparison, Comparison::Less | Comparison::AtMost) == is_upper
        });
        found.map(|&(_, x)| typed(x))
    };
    let words = edges.iter().map(|(comparison, x)| {
        format!(
            "{} {}",
            bound_words(*comparison),
            measure.loosened().show(*x)
        )
    });
    Widget::Number {
        unit: unit_label(measure),
        whole: measure.whole,
        bounds: (!edges.is_empty()).then(|| listed(words, "and")),
        now: value.as_number().map(typed),
        least: edge(false),
        most: edge(true),
    }
}

pub fn unit_label(measure: &Measure) -> String {
    let (before, _, after) = measure.loosened().pieces(1.0);
    (before + &after).trim().to_owned()
}
