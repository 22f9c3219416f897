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

pub struct Question {
    pub def: DefId,
    pub written: Name,
}

pub struct Goal {
    pub question: Question,
    /// This is 1 if more is better, and −1 if less is.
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
    pub goals: Vec<Goal>,
}

impl Space {
    pub fn new(
        selection: &RuleSelection,
        vehicle: &Vehicle,
        request: &SearchRequest,
    ) -> Outcome<Space> {
        let written: Vec<&Name> = request
            .conditions
            .iter()
            .chain(&request.maximize)
            .chain(&request.minimize)
            .collect();
        let formulas = all(written
            .iter()
            .map(|question| Ok(syntax::formula(&question.text, question.span)?)))?;
        let rules = selection.compile(&formulas.iter().collect::<Vec<_>>())?;
        let graph = &rules.program.graph;
        let questions = graph.questions.iter().zip(written).enumerate();
        let questions = questions.map(|(at, (&def, written))| {
            question(graph, def, written, at < request.conditions.len())
        });
        let mut conditions = all(questions)?;
        let goals = conditions
            .split_off(request.conditions.len())
            .into_iter()
            .enumerate();
        let goals = goals.map(|(at, question)| Goal {
            question,
            sign: if at < request.maximize.len() {
                1.0
            } else {
                -1.0
            },
        });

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
            goals: goals.collect(),
            rules,
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.rules.program.graph
    }

    /// Writes one design out as a vehicle of its own.
    pub fn vehicle(&self, design: u64) -> Outcome<Vehicle> {
        let mut vehicle = self.vehicle.clone();
        for (index, axis) in self.axes.iter().enumerate() {
            axis.set(
                self.grid.position(design, index),
                &mut vehicle,
                self.graph(),
            )?;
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
    let is_varied = |def: DefId| axes.iter().any(|axis| axis.place == Place::of_vehicle(def));
    let is_given =
        |def: DefId| design.inputs.iter().any(|input| input.def == def) || is_varied(def);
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
    let (mut results, mut problems) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(result) => results.push(result),
            Err(found) => problems.extend(found),
        }
    }
    if problems.is_empty() {
        Ok(results)
    } else {
        Err(problems)
    }
}

fn question(graph: &Graph, def: DefId, written: &Name, is_condition: bool) -> Outcome<Question> {
    let (wanted, help) = match (&graph[def].ty, is_condition) {
        (Type::YesNo, true) | (Type::Number(_), false) => {
            return Ok(Question {
                def,
                written: written.clone(),
            });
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
    let problem = error!(
        WrongType,
        "{wanted}, and this is {}",
        graph.describe(&graph[def].ty)
    );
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
        return Err(problem
            .at(extra.span)
            .help("Fix some of them, in the vehicle's file or with --set.")
            .into());
    }
    let mut build = Build::new(&rules.program, vehicle);
    let mut axes = all(vary
        .iter()
        .map(|written| Axis::read(written, vehicle, &mut build)))?;
    for (index, axis) in axes.iter().enumerate() {
        if let Some(first) = axes[..index].iter().find(|other| other.place == axis.place) {
            let problem = error!(Duplicate, "`{}` is varied twice", axis.path);
            return Err(problem
                .label(axis.span, "again here")
                .label(first.span, "first here")
                .help("Keep one of them.")
                .into());
        }
    }
    // One input's bounds may depend on another's values, so the axes that can be resolved go first.
    loop {
        let mut lowerer = Lowerer::new(&rules.program, design, &axes, readers);
        let mut open: Vec<&mut Axis> = axes
            .iter_mut()
            .filter(|axis| axis.values.count() == 0)
            .collect();
        let (count, mut problems) = (open.len(), Vec::new());
        open.retain_mut(
            |axis| match axis.declared_values(&rules.program.graph, &mut lowerer) {
                Ok(values) => {
                    axis.values = values;
                    false
                }
                Err(found) => {
                    problems.extend(found);
                    true
                }
            },
        );
        match open.len() {
            0 => return Ok(axes),
            left if left == count => return Err(problems),
            _ => {}
        }
    }
}

/// Refuses a grid, saying `why` and how to shrink it.
pub fn too_large(axes: &[Axis], why: &str, can_sample: bool) -> Diagnostic {
    let size: f64 = axes.iter().map(|axis| axis.values.count() as f64).product();
    let mut largest: Vec<&Axis> = axes.iter().collect();
    largest.sort_by_key(|axis| std::cmp::Reverse(axis.values.count()));
    let counts = largest.iter().take(3).map(|axis| {
        format!(
            "`{}` takes {} values",
            axis.path,
            digits::full(axis.values.count() as f64)
        )
    });
    let sample = if can_sample {
        " Or try some of them only, as with --sample 1000000."
    } else {
        ""
    };
    error!(Limit, "this search has {} designs, which is {why}", digits::full(size))
        .at(largest.first().map(|axis| axis.span))
        .help(format!(
            "{}. Vary fewer inputs, or give a shorter range or a larger step, as in 0..1000:50, and then search again around the winner.{sample}",
            listed(counts, "and")
        ))
}
