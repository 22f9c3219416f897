//! Finds the smallest changes that make an illegal design legal.

mod change;
mod explore;
mod keep;
mod landmarks;
mod lead;
mod lever;
mod report;
mod scan;

pub use report::{Fix, FixChange, FixResults};

use super::request::SearchRequest;
use super::space::{Space, all};
use crate::analysis::columns::{FigureColumn, all_figures};
use crate::engine::build::Build;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Record, Vehicle};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, sorted};
use crate::language::graph::Value;
use crate::language::parallel::Threads;
use crate::language::syntax::tree::Name;
use crate::project::RuleSelection;
use change::{Change, Setting, Target};
use explore::{Explorer, targets};
use itertools::{Itertools, izip};
use keep::Kept;
use report::{Effect, Tried, setting_text, shown_figures};
use rustc_hash::FxHashSet;

const MOST_FIXES: usize = 5;
/// At most this many are built, in case the whole sheet finds fault with some.
const MOST_BUILT: usize = 20;

pub struct FixRequest<'a> {
    /// Each is as it was typed.
    pub keep: Vec<Name>,
    pub conditions: Vec<Name>,
    pub threads: Threads,
    /// Rewrites the paths of the designs among these inputs, so that `--set` would find them.
    pub rehome: &'a dyn Fn(&mut Record),
}

/// Gives the fixes, and the warnings about the rules and the vehicle.
pub fn find_fixes(
    selection: &RuleSelection,
    vehicle: &Vehicle,
    request: &FixRequest,
) -> Outcome<(FixResults, Vec<Diagnostic>)> {
    let conditions = request.conditions.clone();
    let space = Space::new(
        selection,
        vehicle,
        &SearchRequest {
            conditions,
            ..SearchRequest::default()
        },
    )?;
    let mut build = Build::new(&space.rules.program, vehicle);
    let (errors, warnings): (Vec<_>, Vec<_>) = build
        .problems
        .iter()
        .cloned()
        .partition(Diagnostic::is_error);
    // A figure that is missing is for the GM to find, and no fix may make one up.
    if !build.is_readable
        || build.evaluator.is_spent()
        || errors.iter().any(|it| it.code == Code::MissingInput)
    {
        return Err(sorted(errors));
    }
    let (mut written, mut kept) = (
        Evaluator::new(&space.rules.program, &space.design),
        Kept::default(),
    );
    all(request
        .keep
        .iter()
        .map(|name| Ok(kept.add(&mut written, name)?)))?;
    let unmet = unmet(&space, &mut build);
    let about = &space.rules.about;
    let mut results = FixResults {
        title: vehicle
            .title
            .as_ref()
            .or(about.title.as_ref())
            .unwrap_or(&about.name)
            .clone(),
        fine: build.is_legal && unmet.is_empty(),
        broken: build
            .findings
            .iter()
            .filter(|it| it.is_breach())
            .cloned()
            .collect(),
        unmet,
        errors: errors.iter().map(|error| error.message.clone()).collect(),
        ..FixResults::default()
    };
    if results.fine {
        return Ok((results, warnings));
    }
    let mut explorer = Explorer::new(&space, &written, &kept, request.threads);
    explorer.run();
    results.tried = Tried {
        designs: explorer.designs(),
        inputs: explorer
            .gains
            .keys()
            .map(|&target| report::path(&build, target))
            .unique()
            .collect(),
        most_at_once: explorer.most_at_once,
    };
    let figures = all_figures(space.graph());
    let mut builder = FixBuilder {
        before: shown_figures(&mut build, &figures),
        space: &space,
        request,
        build,
        figures,
    };
    let ranked = ranked(explorer.fixes).into_iter().take(MOST_BUILT);
    results.fixes = ranked
        .filter_map(|changes| builder.built(&changes))
        .take(MOST_FIXES)
        .collect();
    Ok((results, warnings))
}

fn unmet(space: &Space, build: &mut Build) -> Vec<String> {
    let conditions = space.conditions.iter();
    let unmet = conditions
        .filter(|it| build.evaluator.value(Place::of_vehicle(it.def)) != Value::YesNo(true));
    unmet.map(|it| it.written.text.trim().to_owned()).collect()
}

/// Puts the fewest changes first, then those that are not near copies, then the smallest steps.
fn ranked(mut fixes: Vec<Vec<Change>>) -> Vec<Vec<Change>> {
    let size = |fix: &[Change]| fix.iter().map(|change| change.step).sum::<f64>();
    fixes.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let (mut seen_inputs, mut seen_targets) = (FxHashSet::default(), FxHashSet::default());
    let likeness = |fix: Vec<Change>| {
        let input = |it: &Change| {
            (
                it.target().place().def,
                matches!(it.setting, Setting::Removed),
            )
        };
        // The same input of another item is a nearer copy than another input, and another value of
        // the very same input is nearer still.
        let same_inputs = !seen_inputs.insert(fix.iter().map(input).sorted().collect_vec());
        let same_targets = !seen_targets.insert(targets(&fix));
        let rank = (fix.len(), same_targets, same_inputs);
        // Two leads often end at the same fix.
        (fix.len() == 1 || !same_targets).then_some((rank, fix))
    };
    let ranked = fixes
        .into_iter()
        .filter_map(likeness)
        .sorted_by_key(|(rank, _)| *rank);
    ranked.map(|(_, fix)| fix).collect()
}

struct FixBuilder<'s> {
    space: &'s Space,
    request: &'s FixRequest<'s>,
    /// This is of the vehicle as it is written, and so are the figures `before`.
    build: Build<'s>,
    figures: Vec<FigureColumn>,
    before: Vec<Option<String>>,
}

impl FixBuilder<'_> {
    /// Builds the whole vehicle that the changes make, and gives them as a fix only if it is legal.
    fn built(&mut self, changes: &[Change]) -> Option<Fix> {
        let mut vehicle = self.space.vehicle.clone();
        let paths = change::write(changes, &mut vehicle, &self.build.evaluator).ok()?;
        let mut build = Build::new(&self.space.rules.program, &vehicle);
        let had_failures = self.build.problems.iter().any(Diagnostic::is_error);
        if !build.is_legal
            || build.has_errors() && !had_failures
            || !unmet(self.space, &mut build).is_empty()
        {
            return None;
        }
        let is_changed = |figure: &FigureColumn| {
            changes
                .iter()
                .any(|it| it.target() == Target::Input(Place::of_vehicle(figure.def)))
        };
        let figures = izip!(
            &self.figures,
            &self.before,
            shown_figures(&mut build, &self.figures)
        );
        let effects = figures
            .filter(|(figure, before, after)| *before != after && !is_changed(figure))
            .map(|(figure, before, after)| Effect {
                name: figure.name.clone(),
                label: figure.label.clone(),
                before: before.clone(),
                after,
            })
            .collect();
        let mut typed = vehicle.clone();
        (self.request.rehome)(&mut typed.inputs);
        let setting = |(path, target)| {
            Some(format!(
                "{path}={}",
                setting_text(typed.entry_at(&target).ok()?)
            ))
        };
        Some(Fix {
            set: paths.into_iter().map(setting).collect::<Option<_>>()?,
            changes: changes
                .iter()
                .map(|change| FixChange::new(&mut self.build, change))
                .collect(),
            effects,
            vehicle,
        })
    }
}
