//! Refuses a search that would never finish, and says how to shrink it.

use super::grid::{Grid, shuffled};
use super::space::{Point, Space};
use super::sweep::Sweep;
use super::verdict::DesignEvaluator;
use crate::engine::legality::Requirement;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::quantity::digits;
use crate::language::source::limits;
use crate::language::source::words::listed;
use itertools::{Itertools, chain};
use std::iter::zip;

/// Each axis of a grid takes one bit of a word, and more would make far too many designs anyway.
const MOST_AXES: usize = 50;
/// A search that is all on the tape may try this many designs.
const MOST_ON_TAPE: u64 = 100_000_000_000;
/// A search may take this many steps of the evaluator, which count the same on every machine.
const MOST_STEPS: f64 = 1e12;
/// Nothing can be hoisted out of the combinations of an `--add`. They may take this many multiplications.
const MOST_ADDING: f64 = 1e13;
/// A loop on the tape is taken to be this many times as quick as on the evaluator.
const TAPE_GAIN: u64 = 100;

pub fn grid(space: &Space) -> Result<Grid, Diagnostic> {
    let grid = space
        .grid()
        .ok_or_else(|| too_large(space, "too many to number", false))?;
    if grid.counts.len() > MOST_AXES {
        let problem = error!(Limit, "a search can vary at most {MOST_AXES} inputs");
        let help = "Fix some of them, in the vehicle's file or with --set. Or use --improve.";
        return Err(problem
            .at(space.axes.get(MOST_AXES).map(|axis| axis.span))
            .help(help));
    }
    Ok(grid)
}

pub fn check(space: &Space, sweep: &Sweep) -> Result<(), Diagnostic> {
    let (split, mut most) = (&sweep.split, MOST_ON_TAPE);
    let is_all_plain =
        split.left.is_empty() && !split.schedule.has_loops() && split.answers.most_runs() == 0;
    if !is_all_plain && sweep.size as f64 * limits::STEPS as f64 > MOST_STEPS {
        let samples =
            (0..sweep.grid.size).map(|at| sweep.point(space, shuffled(at, sweep.grid.size)));
        let steps = steps_a_design(space, &split.requirements, samples);
        let on_evaluator = digits::to_significant(MOST_STEPS / steps, 2) as u64;
        // The tape hands a design that is near the evaluator's own limits back to it.
        let is_runaway = steps > (limits::STEPS / 16) as f64;
        if !split.left.is_empty() || is_runaway || split.answers.most_runs() > on_evaluator {
            most = on_evaluator;
        } else if split.schedule.has_loops() {
            most = most.min(on_evaluator * TAPE_GAIN);
        }
    }
    if !space.additions.is_empty() {
        let varied: f64 = space
            .axes
            .iter()
            .map(|axis| axis.values.count() as f64)
            .product();
        let combinations = digits::to_significant(MOST_ADDING / split.schedule.weight, 2);
        most = most.min((varied * combinations) as u64);
    }
    if sweep.size > most {
        let most = digits::full(most as f64);
        let why = format!("too many to finish: the most for these rules is {most}");
        return Err(too_large(space, &why, true));
    }
    Ok(())
}

/// What it costs the evaluator to judge a design, going by the first few of these.
pub fn steps_a_design(
    space: &Space,
    requirements: &[Requirement],
    samples: impl Iterator<Item = Point>,
) -> f64 {
    let (mut design_evaluator, mut tried) = (DesignEvaluator::new(space), 0);
    for point in samples.take(8) {
        design_evaluator.load(&point);
        design_evaluator.verdict(requirements);
        tried += 1;
        if design_evaluator.steps_taken() > limits::STEPS {
            break;
        }
    }
    design_evaluator.steps_taken() as f64 / f64::from(tried)
}

/// Writes a count of designs, which may have more digits than are known or worth reading.
pub fn show_count(count: f64) -> String {
    match count {
        ..1e15 => digits::full(count),
        _ => format!("more than 10^{}", libm::log10(count.min(f64::MAX)).floor()),
    }
}

fn too_large(space: &Space, why: &str, can_sample: bool) -> Diagnostic {
    let axes = space.axes.iter().map(|axis| (axis.span, "values"));
    let additions = space.additions.iter().map(|it| (it.span(), "combinations"));
    let factors = zip(space.factors(), chain(axes, additions));
    let largest = factors
        .sorted_by(|((_, a), _), ((_, b), _)| b.total_cmp(a))
        .take(3)
        .collect_vec();
    let words = largest
        .iter()
        .map(|((path, count), (_, noun))| format!("`{path}` takes {} {noun}", show_count(*count)));
    let mut help = listed(words, "and") + ". ";
    if space.goals.len() < 2 {
        help += "Add --improve to look for a good design without trying them all. Or vary ";
    } else {
        help += "Vary ";
    }
    help += "fewer inputs, or give a shorter range or a larger step, as in 0..1000:50, \
             and then search again around the winner.";
    if !space.additions.is_empty() {
        help += " A smaller --most helps too.";
    }
    if can_sample {
        help += " Or try some of them only, as with --sample 1000000.";
    }
    if space.goals.len() >= 2 {
        help +=
            " With only one goal, --improve can look for a good design without trying them all.";
    }
    let problem = error!(
        Limit,
        "this search has {} designs, which is {why}",
        show_count(space.size())
    );
    problem
        .at(largest.first().map(|(_, (span, _))| *span))
        .help(help)
        .page_help("Vary fewer inputs, give a shorter range or a larger step, or keep to one goal.")
}
