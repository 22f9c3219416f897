//! What a search asks, checked against the rules: the designs to try, and what is wanted of them.

use super::axis::Axis;
use super::grid::Grid;
use super::lower::Lowerer;
use super::readers::Readers;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::engine::vehicle::{Design, Vehicle, bind};
use crate::language::diagnostic::{Diagnostic, Outcome, error, has_errors};
use crate::language::graph::{DefId, Graph, PartId, Type};
use crate::language::quantity::digits;
use crate::language::source::words::listed;
use crate::language::syntax;
use crate::language::syntax::tree::Name;
use crate::project::{CompiledRuleset, RuleSelection};
use itertools::{Itertools, chain};
use std::iter::{repeat, zip};

/// Each axis takes one bit of a word, and more would make far too many designs anyway.
const MOST_AXES: usize = 50;

/// What the flags of `search` ask for, each as it was typed.
#[derive(Clone, Debug, Default)]
pub struct SearchRequest {
    /// `NAME`, `NAME=A..B`, `NAME=A..B:STEP` or `NAME=A, B, C`.
    pub vary: Vec<Name>,
    pub conditions: Vec<Name>,
    pub maximize: Vec<Name>,
    pub minimize: Vec<Name>,
    /// How many winners to give.
    pub top: Option<usize>,
    /// If this is set, only so many designs are tried, from all over the grid.
    pub sample: Option<u64>,
}

/// A condition or a goal.
pub struct Question {
    pub def: DefId,
    pub written: Name,
    /// This is 1 if more is better, −1 if less is, and 0 for a condition.
    pub sign: f64,
}

pub struct Space {
    pub rules: CompiledRuleset,
    pub vehicle: Vehicle,
    pub design: Design,
    pub readers: Readers,
    pub axes: Vec<Axis>,
    pub grid: Grid,
    pub requirements: Vec<Requirement>,
    pub conditions: Vec<Question>,
    pub goals: Vec<Question>,
}

impl Space {
    pub fn new(
        selection: &RuleSelection,
        vehicle: &Vehicle,
        request: &SearchRequest,
    ) -> Outcome<Space> {
        let asked = chain!(
            zip(&request.conditions, repeat(0.0)),
            zip(&request.maximize, repeat(1.0)),
            zip(&request.minimize, repeat(-1.0))
        );
        let parse = |(written, _): (&Name, f64)| Ok(syntax::formula(&written.text, written.span)?);
        let formulas = all(asked.clone().map(parse))?;
        let rules = selection.compile(&formulas.iter().collect_vec())?;
        let graph = &rules.program.graph;
        let questions = zip(&graph.questions, asked);
        let mut conditions = all(questions.map(|(&def, asked)| question(graph, def, asked)))?;
        let goals = conditions.split_off(request.conditions.len());

        let mut problems = Vec::new();
        let design = bind(graph, vehicle, &mut problems);
        if has_errors(&problems) {
            return Err(problems);
        }
        let readers = Readers::new(graph);
        let axes = axes(&rules, vehicle, &design, &request.vary, &readers)?;
        let grid = Grid::new(axes.iter().map(|axis| axis.values.count()).collect())
            .ok_or_else(|| too_large(&axes, "too many to number", false))?;
        let requirements = requirements(graph, &design, &axes, &readers);
        Ok(Space {
            vehicle: vehicle.clone(),
            design,
            readers,
            axes,
            grid,
            requirements,
            conditions,
            goals,
            rules,
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.rules.program.graph
    }

    /// Lists each axis with a design's position on it.
    #[inline]
    pub fn positions(&self, design: u64) -> impl Iterator<Item = (&Axis, u64)> {
        let axes = self.axes.iter().enumerate();
        axes.map(move |(index, axis)| (axis, self.grid.position(design, index)))
    }

    /// Writes one design out as a vehicle of its own.
    pub fn vehicle(&self, design: u64) -> Outcome<Vehicle> {
        let mut vehicle = self.vehicle.clone();
        for (axis, position) in self.positions(design) {
            axis.set(position, &mut vehicle, self.graph())?;
        }
        Ok(vehicle)
    }
}

/// Lists the requirements that some design of the search might not meet.
fn requirements(
    graph: &Graph,
    design: &Design,
    axes: &[Axis],
    readers: &Readers,
) -> Vec<Requirement> {
    let is_given = |def: DefId| match axes
        .iter()
        .find(|axis| axis.place == Place::of_vehicle(def))
    {
        Some(axis) => !axis.can_be_left_out(),
        None => design.inputs.iter().any(|input| input.def == def),
    };
    let has_no_default = |def: DefId| graph[def].formula.is_none() || graph.is_rolled(def);
    let inputs = (0..graph.parts.len() as u32).flat_map(|part| graph.inputs(PartId(part)));
    let may_lack = readers.of(inputs.filter(|&def| has_no_default(def) && !is_given(def)));
    // A goal costs dozens of builds, which is too much only to see whether it lacks an input.
    let seeks_goal = readers.of_goals();
    let mut all = Requirement::all(graph, design);
    all.retain(|Requirement { def, demand }| {
        *demand != Demand::Supplied || may_lack[def.index()] && !seeks_goal[def.index()]
    });
    all
}

/// Gives all the results, or else all their problems.
fn all<T>(outcomes: impl Iterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let (results, problems): (_, Vec<_>) = outcomes.partition_result();
    if problems.is_empty() {
        Ok(results)
    } else {
        Err(problems.concat())
    }
}

fn question(graph: &Graph, def: DefId, (written, sign): (&Name, f64)) -> Outcome<Question> {
    let (wanted, help) = match (&graph[def].ty, sign == 0.0) {
        (Type::YesNo, true) | (Type::Number(_), false) => {
            let written = written.clone();
            return Ok(Question { def, written, sign });
        }
        (_, true) => (
            "a condition must be yes or no",
            "Compare it with something, and put quotes around it all: --where \"cost <= 500 gp\".",
        ),
        (_, false) => (
            "a goal must be a number",
            "Name a number, or write a formula that gives one.",
        ),
    };
    let found = graph.describe(&graph[def].ty);
    let problem = error!(WrongType, "{wanted}, and this is {found}");
    Err(problem.at(written.span).help(help).into())
}

fn axes(
    rules: &CompiledRuleset,
    vehicle: &Vehicle,
    design: &Design,
    vary: &[Name],
    readers: &Readers,
) -> Outcome<Vec<Axis>> {
    if let Some(extra) = vary.get(MOST_AXES) {
        let problem = error!(Limit, "a search can vary at most {MOST_AXES} inputs");
        let help = "Fix some of them, in the vehicle's file or with --set.";
        return Err(problem.at(extra.span).help(help).into());
    }
    let mut build = Build::new(&rules.program, vehicle);
    let read = |written| Axis::read(written, vehicle, &mut build);
    let mut axes = all(vary.iter().map(read))?;
    for (index, axis) in axes.iter().enumerate() {
        if let Some(first) = axes[..index].iter().find(|other| other.place == axis.place) {
            let problem = error!(Duplicate, "`{}` is varied twice", axis.path)
                .label(axis.span, "again here")
                .label(first.span, "first here");
            return Err(problem.help("Keep one of them.").into());
        }
    }
    // One input's bounds may depend on another's values, so the axes that can be resolved go first.
    loop {
        let mut lowerer = Lowerer::new(&rules.program, design, &axes, readers);
        let (mut has_progressed, mut problems) = (false, Vec::new());
        for axis in axes.iter_mut().filter(|axis| axis.values.count() == 0) {
            match axis.declared_values(&rules.program.graph, &mut lowerer) {
                Ok(values) => (axis.values, has_progressed) = (values, true),
                Err(found) => problems.extend(found),
            }
        }
        if problems.is_empty() {
            return Ok(axes);
        } else if !has_progressed {
            return Err(problems);
        }
    }
}

/// Refuses a grid, saying `why` and how to shrink it.
pub fn too_large(axes: &[Axis], why: &str, can_sample: bool) -> Diagnostic {
    let count = |axis: &Axis| axis.values.count() as f64;
    let size = digits::full(axes.iter().map(count).product());
    let mut largest: Vec<&Axis> = axes.iter().collect();
    largest.sort_by_key(|axis| std::cmp::Reverse(axis.values.count()));
    let words =
        |axis: &&Axis| format!("`{}` takes {} values", axis.path, digits::full(count(axis)));
    let counts = listed(largest.iter().take(3).map(words), "and");
    let sample = if can_sample {
        " Or try some of them only, as with --sample 1000000."
    } else {
        ""
    };
    let help = format!(
        "{counts}. Vary fewer inputs, or give a shorter range or a larger step, as in 0..1000:50, \
         and then search again around the winner.{sample}"
    );
    let problem = error!(Limit, "this search has {size} designs, which is {why}");
    problem.at(largest.first().map(|axis| axis.span)).help(help)
}
