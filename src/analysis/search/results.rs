//! What a search has found, as plain data.

use super::space::{Point, Question, Space};
use super::sweep::SearchCounts;
use super::verdict::DesignEvaluator;
use crate::engine::build::Build;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::legality::{Demand, Legality};
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, Problem};
use crate::language::graph::{Node, Role, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

/// At most this many designs are evaluated again, to find what has turned them away.
const MOST_BLAMED: u64 = 10_000;
/// Nor may they take more than this many steps, since the rules may be slow.
const BLAMING_STEPS: u64 = 100_000_000;
/// This many more designs are ranked than are wanted, in case some turn out to lack an input.
pub const SPARES: usize = 50;

/// What a search has found, before its winners are built.
pub struct Findings<'s> {
    pub counts: SearchCounts,
    pub is_stopped: bool,
    pub is_local: bool,
    /// The best is first.
    pub best: Vec<Point>,
    pub front: Option<usize>,
    pub first_failed: Option<Point>,
    /// Designs from all over the space, to show what turns them away.
    pub samples: Box<dyn Iterator<Item = Point> + 's>,
}

#[derive(Debug, Serialize)]
pub struct SearchResults {
    /// How many designs the axes make.
    #[serde(serialize_with = "whole_count")]
    pub designs: f64,
    #[serde(flatten)]
    pub tally: SearchCounts,
    /// Whether it was told to stop before the end.
    pub stopped: bool,
    /// Whether every design was tried, so that none can be better than the winners.
    pub proven: bool,
    /// Whether it searched locally, and may have tried a design more than once.
    #[serde(skip)]
    pub is_local: bool,
    /// With two goals, how many designs are on the trade-off front.
    pub front: Option<usize>,
    pub best: Vec<Winner>,
    /// If none is kept, the checks (or the conditions, if some design is legal), the worst first.
    pub turned_away: Vec<Obstacle>,
    /// One of the designs that can't be worked out.
    pub failure: Option<FailedDesign>,
    /// There is one heading for each of a winner's `cells`.
    #[serde(skip)]
    pub headings: Vec<ResultColumn>,
    /// The title of the vehicle, or else of the ruleset.
    #[serde(skip)]
    pub subject: String,
    /// Each goal as it was written, and whether more of it is better.
    #[serde(skip)]
    pub goals: Vec<(String, bool)>,
}

#[derive(Debug, Default)]
pub struct ResultColumn {
    pub name: String,
    /// The unit of the cells' numbers.
    pub unit: String,
    /// How many bytes follow the digits when one of those numbers is shown.
    pub unit_len: usize,
}

#[derive(Debug, Default)]
pub struct ResultCell {
    pub shown: String,
    pub number: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct Winner {
    /// All that `build` gives for it.
    #[serde(flatten)]
    pub built: Map<String, Json>,
    /// The varied inputs that apply, by path.
    pub varied: Map<String, Json>,
    /// What it adds to each list, by path.
    pub added: Map<String, Json>,
    /// The value of each goal, keyed by its formula as written.
    pub goals: Map<String, Json>,
    /// The varied inputs, the goals, the values that the conditions name, and then what is added.
    /// That comes last since it may be very wide.
    #[serde(skip)]
    pub cells: Vec<ResultCell>,
    #[serde(skip)]
    pub vehicle: Vehicle,
    /// What can't be worked out on the rest of its sheet.
    #[serde(skip)]
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Obstacle {
    pub name: String,
    pub count: u64,
    /// How many designs were looked at: all that were tried, or a sample of them.
    pub of: u64,
}

#[derive(Debug, Serialize)]
pub struct FailedDesign {
    /// Its varied inputs, as a sheet shows them.
    pub design: IndexMap<String, String>,
    pub error: Option<Json>,
    #[serde(skip)]
    pub problem: Option<Diagnostic>,
}

impl SearchResults {
    pub(super) fn new(
        space: &Space,
        mut findings: Findings,
        top: usize,
        sources: &Sources,
    ) -> Outcome<SearchResults> {
        let (about, columns) = (&space.rules.about, columns(space));
        let heading = |(place, name): (&Place, &String)| {
            let measure = space.graph()[place.def].ty.measure();
            let measure = measure.cloned().unwrap_or_default();
            let (_, _, suffix) = measure.pieces(0.0);
            ResultColumn {
                name: name.clone(),
                unit: measure.unit.name(),
                unit_len: suffix.len(),
            }
        };
        let mut headings: Vec<ResultColumn> = columns.iter().map(heading).collect();
        let added = space.additions.iter().map(|it| ResultColumn {
            name: format!("added to {}", it.path),
            ..ResultColumn::default()
        });
        headings.extend(added);
        let mut failure = findings
            .first_failed
            .take()
            .map(|point| failure(space, &point, sources));
        let (mut best, mut tally) = (Vec::new(), findings.counts);
        for point in findings.best.iter().take(top + SPARES) {
            if best.len() == top {
                break;
            }
            match winner(space, point, best.len() + 1, &columns, sources)? {
                (winner, false) => best.push(winner),
                (winner, true) => {
                    (tally.legal, tally.kept, tally.failed) =
                        (tally.legal - 1, tally.kept - 1, tally.failed + 1);
                    let problem = winner.problems.into_iter().next();
                    failure
                        .get_or_insert_with(|| FailedDesign::new(space, point, problem, sources));
                }
            }
        }
        let title = space.vehicle.title.as_ref().or(about.title.as_ref());
        let goal = |goal: &Question| (goal.written.text.to_string(), goal.sign > 0.0);
        Ok(SearchResults {
            designs: space.size(),
            tally,
            stopped: findings.is_stopped,
            proven: !findings.is_local && tally.tried as f64 == space.size(),
            is_local: findings.is_local,
            front: findings.front,
            turned_away: if best.is_empty() && !findings.is_stopped {
                obstacles(space, tally, findings.samples)
            } else {
                Vec::new()
            },
            best,
            failure,
            headings,
            subject: title.unwrap_or(&about.name).clone(),
            goals: space.goals.iter().map(goal).collect(),
        })
    }
}

fn whole_count<S: serde::Serializer>(count: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match *count {
        ..1e18 => serializer.serialize_u64(*count as u64),
        _ => serializer.serialize_f64(*count),
    }
}

/// Lists the values that the table shows, without repeats.
fn columns(space: &Space) -> IndexMap<Place, String> {
    let graph = space.graph();
    let mut columns = IndexMap::new();
    let mut add = |place, name: &str| {
        columns.entry(place).or_insert_with(|| name.to_owned());
    };
    for axis in &space.axes {
        add(axis.place, &axis.path);
    }
    for goal in &space.goals {
        let def = graph.named_by(goal.def).unwrap_or(goal.def);
        add(Place::of_vehicle(def), goal.written.text.trim());
    }
    for condition in &space.conditions {
        // The nodes come last first, and the columns go in the order written.
        let nodes: Vec<_> = graph.nodes_of(graph[condition.def].formula).collect();
        for &node in nodes.iter().rev() {
            if let Node::Read(def) = graph[node]
                && matches!(graph[def].role, Role::Input | Role::Formula)
                && !matches!(graph[def].ty, Type::List(_) | Type::Item(_))
            {
                add(Place::of_vehicle(def), &graph[def].name);
            }
        }
    }
    columns
}

/// Also says whether the whole sheet shows it to be unfinished, which the search could not see.
fn winner(
    space: &Space,
    point: &[u64],
    rank: usize,
    columns: &IndexMap<Place, String>,
    sources: &Sources,
) -> Outcome<(Winner, bool)> {
    let mut vehicle = space.vehicle(point)?;
    let title = vehicle.title.as_deref().unwrap_or("Design");
    vehicle.title = Some(format!("{title} {rank}"));
    let mut build = Build::new(&space.rules.program, &vehicle);
    let cell = |&place: &Place| {
        let value = build.evaluator.value(place);
        if value == Value::Absent {
            return ResultCell::default();
        }
        ResultCell {
            shown: build.evaluator.show(value, &space.graph()[place.def].ty),
            number: value.as_number().map(digits::clean),
        }
    };
    let mut cells: Vec<ResultCell> = columns.keys().map(cell).collect();
    let mut added = Map::new();
    for (addition, slots) in space.slots(point) {
        let shown = addition.show(slots, &mut build.evaluator);
        cells.push(ResultCell {
            shown,
            number: None,
        });
        added.insert(
            addition.path.clone(),
            addition.json(slots, &mut build.evaluator),
        );
    }
    let mut json = |name: &str, place| {
        let value = build.applicable(place)?;
        Some((name.to_owned(), build.value_json(place, value)))
    };
    let (axes, goals) = (space.axes.iter(), space.goals.iter());
    let varied = axes.filter_map(|it| json(&it.path, it.place)).collect();
    let goals = goals.filter_map(|it| json(&it.written.text, Place::of_vehicle(it.def)));
    let goals = goals.collect();
    let Json::Object(built) = build.json(&space.rules.about, sources) else {
        return Err(build.problems);
    };
    build.problems.retain(Diagnostic::is_error);
    let is_unfinished = build.legality() == Legality::Unfinished && !build.evaluator.is_spent();
    let winner = Winner {
        built,
        varied,
        added,
        goals,
        cells,
        vehicle,
        problems: build.problems,
    };
    Ok((winner, is_unfinished))
}

fn failure(space: &Space, point: &[u64], sources: &Sources) -> FailedDesign {
    let mut design_evaluator = DesignEvaluator::new(space);
    design_evaluator.load(point);
    design_evaluator.verdict(&space.requirements);
    FailedDesign::new(space, point, design_evaluator.problem(), sources)
}

impl FailedDesign {
    fn new(
        space: &Space,
        point: &[u64],
        problem: Option<Diagnostic>,
        sources: &Sources,
    ) -> FailedDesign {
        let mut evaluator = Evaluator::new(&space.rules.program, &space.design);
        let mut design = IndexMap::new();
        for (axis, position) in space.positions(point) {
            design.insert(axis.path.clone(), axis.show(position, &mut evaluator));
        }
        for (addition, slots) in space.slots(point) {
            design.insert(
                addition.path.clone(),
                format!("{} added", addition.show(slots, &mut evaluator)),
            );
        }
        FailedDesign {
            design,
            error: problem.as_ref().map(|it| json!(Problem::new(it, sources))),
            problem,
        }
    }
}

fn obstacles(
    space: &Space,
    tally: SearchCounts,
    samples: impl Iterator<Item = Point>,
) -> Vec<Obstacle> {
    let (mut design_evaluator, mut of) = (DesignEvaluator::new(space), 0);
    let mut counts: IndexMap<&str, u64> = IndexMap::new();
    for point in samples.take(tally.tried.min(MOST_BLAMED) as usize) {
        if design_evaluator.steps_taken() > BLAMING_STEPS {
            break;
        }
        design_evaluator.load(&point);
        of += 1;
        // Two parts may each have a check of one name.
        let mut names = IndexSet::new();
        if tally.legal > 0 {
            let unmet = space
                .conditions
                .iter()
                .filter(|it| design_evaluator.is_unmet(it.def));
            names.extend(unmet.map(|it| &*it.written.text));
        } else {
            for requirement in &space.requirements {
                if let Demand::Unbroken(name) = &requirement.demand
                    && design_evaluator.is_broken(requirement)
                {
                    names.insert(name);
                }
            }
        }
        for name in names {
            *counts.entry(name).or_default() += 1;
        }
    }
    counts.sort_by(|a, a_count, b, b_count| (b_count, a).cmp(&(a_count, b)));
    counts
        .into_iter()
        .map(|(name, count)| Obstacle {
            name: name.to_owned(),
            count,
            of,
        })
        .collect()
}
