//! Turns `--vary`, `--add` and `--most` into a space's axes and additions.

use super::addition::Addition;
use super::axis::{Axis, MOST_VARIED};
use super::lower::Lowerer;
use super::range::Substring;
use super::request::SearchRequest;
use super::space::{Coordinates, Space, bound};
use super::values::Values;
use crate::engine::eval::Evaluator;
use crate::language::diagnostic::{Diagnostic, Outcome, error, unless};
use crate::language::graph::{DefId, Type};
use crate::language::quantity::digits;
use crate::language::source::words::counted;
use crate::project::RuleSelection;
use indexmap::IndexMap;
use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

/// Each kind takes room in every slot of its list.
const MOST_KINDS: u64 = 100_000;

/// Gives each flag's formula, if it has one: values in brackets, or after a second `=`.
pub fn formulas<'r>(
    selection: &RuleSelection,
    request: &'r SearchRequest,
) -> Outcome<Vec<Option<Substring<'r>>>> {
    let marked = |(_, values): (_, Option<Substring<'r>>)| {
        values.filter(|it| it.text.starts_with(['[', '=']))
    };
    let mut formulas = request.varied().map(marked).collect_vec();
    if formulas.iter().any(Option::is_some) {
        // A row's own name may begin in the same way, and so may free text.
        let graph = selection.graph(&[])?;
        let is_name = |piece: Substring| graph.texts.key_of(piece.text).is_some();
        for (formula, (name, _)) in formulas.iter_mut().zip(request.varied()) {
            let input = name.text.rsplit('.').next().unwrap_or_default();
            let mut defs = graph.parts.iter().filter_map(|part| part.value(input));
            let takes_text = defs.any(|def| matches!(graph[def].ty, Type::Text));
            let is_text =
                |it: Substring| takes_text && !it.text.contains('"') && !it.text.contains(" for ");
            let values =
                formula.filter(|&it| !is_name(it) && !is_name(it.split_off(",").0) && !is_text(it));
            *formula =
                values.map(|it| it.part(usize::from(it.text.starts_with('='))..it.text.len()));
        }
    }
    Ok(formulas)
}

/// `formulas` has the definition of each flag's formula.
pub fn read(space: &mut Space, request: &SearchRequest, formulas: &[Option<DefId>]) -> Outcome<()> {
    let program = space.rules.program.clone();
    let mut evaluator = Evaluator::new(&program, &space.design);
    let mut problems = name_inputs(space, request, &mut evaluator)?;
    let written = request.varied().map(|(_, values)| values).collect_vec();
    let given = |(_, axis): (_, &Axis)| {
        let values = match (formulas[axis.flag], written[axis.flag]) {
            (Some(formula), _) => axis.formula_values(&mut evaluator, &space.vehicle, formula),
            // A range of names is read later, since it needs the values that the rules allow.
            (None, Some(values)) if !(axis.ty.is_name() && values.text.contains("..")) => axis
                .written_values(&program.graph, &space.vehicle, values, || {
                    Ok(Values::Listed(Vec::new()))
                }),
            _ => return None,
        };
        values.map_err(|found| problems.extend(found)).ok()
    };
    let given = inputs(space).map(given).collect();
    fill(space, unless(once_each(problems), given)?)?;
    // One input's bounds may depend on another's values, so the axes that can be resolved go first.
    while inputs(space).any(|(_, axis)| axis.values.count() == 0) {
        let (found, problems) = declared(space, &written);
        if found.iter().all(Option::is_none) {
            return Err(problems);
        }
        fill(space, found)?;
    }
    Ok(())
}

/// Gives the space an axis or an addition for each flag that names one. Returns the mistakes of
/// the other flags, so that they can be reported with any in the values.
fn name_inputs(
    space: &mut Space,
    request: &SearchRequest,
    evaluator: &mut Evaluator,
) -> Outcome<Vec<Diagnostic>> {
    let spans = chain(&request.vary, &request.add).map(|flag| flag.span);
    let (mut additions, mut problems) = (Vec::new(), Vec::new());
    for ((name, _), flag) in request.varied().zip(spans.enumerate()) {
        let named = if flag.0 < request.vary.len() {
            Axis::named(evaluator, &space.vehicle, name, flag).map(|axes| space.axes.extend(axes))
        } else {
            Addition::named(evaluator, &space.vehicle, name, flag).map(|it| additions.extend(it))
        };
        problems.extend(named.err());
    }
    let most = if problems.is_empty() {
        &request.most[..]
    } else {
        &[]
    };
    space.additions = by_list(additions, most)?;
    check_inputs(space)?;
    for addition in &space.additions {
        addition.write_list(evaluator, &mut space.vehicle)?;
    }
    if !space.additions.is_empty() {
        space.design = bound(space.graph(), &space.vehicle)?;
    }
    Ok(problems)
}

/// Every item of a `[*]` is likely to have the same mistake.
fn once_each(problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    problems.into_iter().unique_by(Diagnostic::span).collect()
}

/// Works out the values that need the rules' own, for each input that has none yet.
fn declared(
    space: &Space,
    written: &[Option<Substring>],
) -> (Vec<Option<Values>>, Vec<Diagnostic>) {
    let (mut lowerer, mut problems) = (Lowerer::new(space, Coordinates::Slots, 0.0), Vec::new());
    let values = |(addition, axis): (Option<&Addition>, &Axis)| {
        if axis.values.count() > 0 {
            return None;
        }
        let place = addition.map_or(axis.place, |it| lowerer.sample_place(it, axis));
        let mut declared = || axis.declared_values(place, &mut lowerer);
        let values = match written[axis.flag] {
            Some(values) => axis.written_values(space.graph(), &space.vehicle, values, declared),
            None => declared(),
        };
        values.map_err(|found| problems.extend(found)).ok()
    };
    let found = inputs(space).map(values).collect();
    (found, once_each(problems))
}

fn inputs(space: &Space) -> impl Iterator<Item = (Option<&Addition>, &Axis)> {
    let added = space
        .additions
        .iter()
        .flat_map(|it| it.inputs.iter().map(move |axis| (Some(it), axis)));
    space.axes.iter().map(|axis| (None, axis)).chain(added)
}

/// `found` runs parallel to [`inputs`].
fn fill(space: &mut Space, found: Vec<Option<Values>>) -> Result<(), Diagnostic> {
    let added = space.additions.iter_mut().flat_map(|it| &mut it.inputs);
    for (axis, values) in space.axes.iter_mut().chain(added).zip(found) {
        if let Some(values) = values {
            axis.values = values;
        }
    }
    let Some(addition) = space.additions.iter().find(|it| it.kinds() > MOST_KINDS) else {
        return Ok(());
    };
    let (path, most) = (&addition.path, digits::full(MOST_KINDS as f64));
    let problem = error!(
        Limit,
        "there are more than {most} kinds of thing to add to `{path}`"
    );
    Err(problem
        .at(addition.span())
        .help("Give a shorter range, or a larger step."))
}

/// Joins the flags that add to one list, so that each new item has all their inputs chosen.
fn by_list(additions: Vec<Addition>, most: &[usize]) -> Result<Vec<Addition>, Diagnostic> {
    let mut lists: IndexMap<_, Addition> = IndexMap::new();
    for addition in additions {
        match lists.get_mut(&addition.list) {
            Some(first) => first.inputs.extend(addition.inputs),
            None => _ = lists.insert(addition.list, addition),
        }
    }
    if most.len() > 1 && most.len() != lists.len() {
        let (counts, lists) = (most.len(), counted(lists.len(), "list"));
        let problem = error!(Usage, "--most is given {counts} times, for {lists}");
        return Err(problem.help("Give it once for all the lists, or once for each."));
    }
    for (addition, &most) in lists.values_mut().zip(most.iter().cycle()) {
        addition.most = most;
    }
    Ok(lists.into_values().collect())
}

fn check_inputs(space: &Space) -> Result<(), Diagnostic> {
    if let Some((_, extra)) = inputs(space).nth(MOST_VARIED) {
        let most = digits::full(MOST_VARIED as f64);
        let problem = error!(Limit, "a search can vary at most {most} inputs");
        return Err(problem
            .at(extra.span)
            .help("Fix some of them, in the vehicle's file or with --set."));
    }
    let mut seen = FxHashMap::default();
    for (_, axis) in inputs(space) {
        if let Some(first) = seen.insert(&axis.path, axis.span) {
            let problem = error!(Duplicate, "`{}` is varied twice", axis.path)
                .label(axis.span, "again here")
                .label(first, "first here");
            return Err(problem.help("Keep one of them."));
        }
    }
    Ok(())
}
