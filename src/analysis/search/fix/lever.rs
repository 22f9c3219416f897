//! Finds what can be changed about a design that its broken rules depend on.

use super::change::{Change, Setting, Target, give};
use super::landmarks::Landmarks;
use crate::analysis::search::range::{first_within, last_within};
use crate::analysis::search::shortfall::Breach;
use crate::analysis::search::space::Space;
use crate::analysis::search::values::choices;
use crate::analysis::search::verdict::DesignEvaluator;
use crate::engine::eval::{Cause, Evaluator, Place};
use crate::engine::vehicle::{Data, Given, LEFT_OUT};
use crate::language::graph::{Domain, Measure, Type, Value};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::digits;
use crate::language::source::words::fold;
use indexmap::IndexSet;
use itertools::Itertools;

/// Doing without something is a larger step than taking any other in its place.
const REMOVAL: f64 = 1.5;

/// One thing that a fix may change.
pub struct Lever {
    pub target: Target,
    /// These are for a number.
    pub range: Option<Range>,
    /// Each other setting with the size of the step to it, the smallest first.
    pub settings: Vec<(Setting, f64)>,
}

#[derive(Clone)]
pub struct Range {
    pub current: f64,
    /// The least and the greatest multiple of `grain` that may be tried. Either may be infinite.
    pub ends: [f64; 2],
    /// The least change that a GM would think of making.
    pub grain: f64,
    pub is_whole: bool,
    /// The numbers nearby that tables single out, in rising order.
    pub landmarks: Vec<f64>,
    /// Whether it stops at 0 only because so few figures mean anything below that.
    pub is_floored: bool,
}

impl Range {
    /// Whether it has so few numbers that they are always all tried.
    pub fn is_short(&self) -> bool {
        self.ends[1] - self.ends[0] <= 20.5 * self.grain
    }

    fn new(
        current: f64,
        measure: &Measure,
        bounds: &[(Comparison, f64)],
        landmarks: Vec<f64>,
    ) -> Range {
        let edge = |kinds: [Comparison; 2]| bounds.iter().find(|it| kinds.contains(&it.0)).copied();
        let low = edge([Comparison::Greater, Comparison::AtLeast]);
        let high = edge([Comparison::Less, Comparison::AtMost]);
        let width = low.zip(high).map(|((_, low), (_, high))| high - low);
        let two_digits = |x: f64| libm::exp10(libm::log10(x.abs()).floor() - 1.0);
        let sizes = [Some(current), width]
            .into_iter()
            .flatten()
            .filter(|&x| x != 0.0);
        let unit: f64 = if measure.percent { 0.01 } else { 1.0 };
        let grain = if measure.whole {
            1.0
        } else {
            sizes.map(two_digits).fold(unit, f64::min)
        };
        let is_floored = low.is_none() && current >= 0.0;
        let floor_or_none = if is_floored { 0.0 } else { f64::NEG_INFINITY };
        let ends = [
            low.map_or(floor_or_none, |low| {
                digits::in_full(first_within(low, grain))
            }),
            high.map_or(f64::INFINITY, |high| {
                digits::in_full(last_within(high, grain))
            }),
        ];
        Range {
            current,
            ends,
            grain,
            is_whole: measure.whole,
            landmarks,
            is_floored,
        }
    }
}

impl Lever {
    /// Gives the same number without its floor of 0, if it has one.
    pub fn below_zero(&self) -> Option<Lever> {
        let range = self.range.as_ref().filter(|range| range.is_floored)?;
        let ends = [f64::NEG_INFINITY, range.ends[1].min(-range.grain)];
        Some(Lever {
            target: self.target,
            range: Some(Range {
                ends,
                ..range.clone()
            }),
            settings: Vec::new(),
        })
    }
}

/// Lists the levers that these breaches depend on, in the design that `changes` make.
/// `written` has loaded the vehicle as it is written, and `choose` puts the best to move first.
pub fn levers(
    space: &Space,
    (written, landmarks): (&Evaluator, &Landmarks),
    (changes, breaches): (&[Change], &[Breach]),
    choose: impl FnOnce(&mut Vec<Target>),
    most: usize,
) -> Vec<Lever> {
    let mut design_evaluator = DesignEvaluator::new(space);
    design_evaluator.evaluator.inputs_read = Some(Vec::new());
    design_evaluator.load(&[]);
    let first_unwritten = design_evaluator.evaluator.store.next_item();
    give(changes, &mut design_evaluator.evaluator);
    let mut targets = IndexSet::new();
    for breach in breaches {
        if breach.place.item < first_unwritten {
            design_evaluator.evaluator.value(breach.place);
            let homes = written.homes(breach.place.item);
            targets
                .extend(homes.filter_map(|(list, at)| Some(Target::Element(list, at? as usize))));
        } else {
            // An item that a formula makes has no fixed number, so all of its part are looked at.
            for requirement in space
                .requirements
                .iter()
                .filter(|it| it.def == breach.place.def)
            {
                design_evaluator.breaches(std::slice::from_ref(requirement));
            }
        }
    }
    let evaluator = &mut design_evaluator.evaluator;
    let read = evaluator.inputs_read.take().unwrap_or_default().into_iter();
    let read = read.filter(|place| place.item < first_unwritten);
    for place in read.sorted().dedup() {
        if evaluator.graph[place.def].ty.is_list() {
            let count = written.given_elements(place).len();
            targets.extend((0..count).map(|at| Target::Element(place, at)));
            targets.insert(Target::End(place));
        } else {
            targets.insert(Target::Input(place));
        }
    }
    let mut targets = Vec::from_iter(targets);
    targets.retain(|&target| changes.iter().all(|change| change.target() != target));
    choose(&mut targets);
    targets
        .into_iter()
        .filter_map(|target| lever(evaluator, written, landmarks, target))
        .take(most)
        .collect()
}

fn lever(
    evaluator: &mut Evaluator,
    written: &Evaluator,
    landmarks: &Landmarks,
    target: Target,
) -> Option<Lever> {
    let (graph, place) = (evaluator.graph, target.place());
    let (definition, value) = (&graph[place.def], evaluator.value(place));
    let (mut settings, current) = match target {
        Target::Input(_) => (Vec::new(), written.given(place).unwrap_or(value)),
        Target::Element(_, at) => (
            vec![(Setting::Removed, REMOVAL)],
            written.given_elements(place)[at],
        ),
        // Writing a list would do away with the elements of its default.
        Target::End(_)
            if written.given(place).is_none() && !evaluator.store.elements(&value).is_empty() =>
        {
            return None;
        }
        Target::End(_) => (Vec::new(), Value::Absent),
    };
    let is_optional =
        graph.asks_if_given(place.def).is_some() && !matches!(definition.ty, Type::Text);
    if matches!(target, Target::Input(_)) && is_optional && written.given(place).is_some() {
        settings.push((
            Setting::Value(Data::Text(LEFT_OUT.to_owned()), Given::LeftOut),
            REMOVAL,
        ));
    }
    let mut range = None;
    if let Type::Number(measure) = definition.ty.element() {
        let current = match evaluator.cause(current) {
            Some(&Cause::OutOfBounds(x, _)) => Some(x),
            _ => current.as_number(),
        };
        range = current.map(|current| {
            Range::new(
                current,
                measure,
                &bounds(evaluator, place),
                landmarks.around(place.def, current),
            )
        });
    } else {
        settings.extend(other_choices(evaluator, place, current));
    }
    settings.sort_by(|a, b| a.1.total_cmp(&b.1));
    (range.is_some() || !settings.is_empty()).then_some(Lever {
        target,
        range,
        settings,
    })
}

fn bounds(evaluator: &mut Evaluator, place: Place) -> Vec<(Comparison, f64)> {
    let Domain::Bounds(bounds) = &evaluator.graph[place.def].domain else {
        return Vec::new();
    };
    let edges = bounds.iter().zip(evaluator.domain(place));
    edges
        .filter_map(|(bound, edge)| Some((bound.0, edge.as_number()?)))
        .collect()
}

/// A neighbour in a long table is half as large a step as its far end, which counts as 1.
fn other_choices(evaluator: &mut Evaluator, place: Place, current: Value) -> Vec<(Setting, f64)> {
    let (graph, domain) = (evaluator.graph, evaluator.domain(place));
    let all = match (&graph[place.def].domain, &domain[..]) {
        (Domain::Link { .. }, [_, names @ Value::List { .. }]) => {
            let names = evaluator
                .store
                .elements(names)
                .iter()
                .map(|&name| evaluator.name(name).to_owned());
            names
                .map(|name| (Data::Text(name.clone()), Given::Text(name)))
                .collect()
        }
        _ => choices(
            graph,
            place.def,
            domain.iter().filter_map(|it| it.as_section()).collect(),
        ),
    };
    let name = fold(&evaluator.show(current, graph[place.def].ty.element()));
    let own = all.iter().position(|(data, _)| match data {
        Data::YesNo(truth) => current == Value::YesNo(*truth),
        Data::Text(text) => fold(text) == name,
        _ => false,
    });
    let furthest = all.len().saturating_sub(1) as f64;
    let others = all
        .into_iter()
        .enumerate()
        .filter(|&(at, _)| Some(at) != own);
    let step = |at: usize| own.map_or(1.0, |own| 0.5 + 0.5 * own.abs_diff(at) as f64 / furthest);
    others
        .map(|(at, (data, given))| (Setting::Value(data, given), step(at)))
        .collect()
}
