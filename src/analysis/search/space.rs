//! What a search asks, checked against the rules: the designs to try, and what is wanted of them.

use super::addition::Addition;
use super::axis::Axis;
use super::grid::Grid;
use super::holders::Holders;
use super::readers::{Reach, Readers};
use super::request::SearchRequest;
use super::{flags, lacking, pieces};
use crate::engine::eval::Place;
use crate::engine::legality::{Demand, Requirement};
use crate::engine::vehicle::{Design, Vehicle, bind};
use crate::language::diagnostic::{Outcome, error, has_errors};
use crate::language::graph::{DefId, Graph, Type};
use crate::language::syntax;
use crate::language::syntax::tree::Name;
use crate::project::{CompiledRuleset, RuleSelection};
use itertools::{Itertools, chain};
use std::iter::{repeat, zip};
use std::ops::Range;

/// One design: its position on each axis, and then the kind in each slot of each addition.
pub type Point = Vec<u64>;

/// How a design is laid out along dimensions. Each axis is always one.
#[derive(Clone, Copy, PartialEq)]
pub enum Coordinates {
    /// Each addition is one more, which numbers its combinations.
    Grid,
    /// Each slot of each addition is one more, as in a [`Point`].
    Slots,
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
    pub holders: Holders,
    pub axes: Vec<Axis>,
    pub additions: Vec<Addition>,
    /// For each definition, whether some design might need an input for it that is not given.
    pub may_lack: Vec<bool>,
    /// The requirements that some design might not meet.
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
        let value_formulas = flags::formulas(selection, request)?;
        let texts = asked
            .clone()
            .map(|(written, _)| (&*written.text, written.span));
        let texts = texts.chain(value_formulas.iter().flatten().map(|it| (it.text, it.span)));
        let formulas = all(texts.map(|(text, span)| Ok(syntax::formula(text, span)?)))?;
        let rules = selection.compile(&formulas.iter().collect_vec())?;
        let graph = &rules.program.graph;
        let mut defs = graph.questions.iter().copied();
        let questions = zip(asked, &mut defs).map(|(asked, def)| question(graph, def, asked));
        let mut conditions = all(questions)?;
        let value_formulas = value_formulas
            .iter()
            .map(|it| it.and_then(|_| defs.next()))
            .collect_vec();
        let mut space = Space {
            vehicle: vehicle.clone(),
            design: bound(graph, vehicle)?,
            readers: Readers::new(graph),
            holders: Holders::new(graph),
            axes: Vec::new(),
            additions: Vec::new(),
            may_lack: Vec::new(),
            requirements: Vec::new(),
            goals: conditions.split_off(request.conditions.len()),
            conditions,
            rules,
        };
        flags::read(&mut space, request, &value_formulas)?;
        space.may_lack = space.readers.of(lacking::inputs(&space));
        // A goal costs dozens of builds, which is too much only to see whether it lacks an input.
        let seeks_goal = space.readers.of_goals();
        space.requirements = Requirement::all(space.graph(), &space.design);
        space.requirements.retain(|Requirement { def, demand }| {
            *demand != Demand::Supplied || space.may_lack[def.index()] && !seeks_goal[def.index()]
        });
        Ok(space)
    }

    pub fn graph(&self) -> &Graph {
        &self.rules.program.graph
    }

    /// Lists the place of each axis, and then of each list that is added to.
    pub fn varied(&self) -> impl Iterator<Item = Place> {
        let lists = self.additions.iter().map(|addition| addition.list);
        self.axes.iter().map(|axis| axis.place).chain(lists)
    }

    /// Says what each of [`Space::varied`] might change.
    pub fn reaches(&self) -> Vec<Reach> {
        let picks = pieces::picks(self);
        self.varied()
            .map(|place| self.readers.reach(place, &picks))
            .collect()
    }

    /// Lists the path of each of [`Space::varied`], and how many ways it can be.
    pub fn factors(&self) -> impl Iterator<Item = (&str, f64)> {
        let axes = self
            .axes
            .iter()
            .map(|axis| (&*axis.path, axis.values.count() as f64));
        axes.chain(self.additions.iter().map(|it| (&*it.path, it.count())))
    }

    /// How many designs there are. This is exact if a grid could hold them.
    pub fn size(&self) -> f64 {
        self.factors()
            .map(|(_, count)| count)
            .product::<f64>()
            .min(f64::MAX)
    }

    pub fn grid(&self) -> Option<Grid> {
        Grid::new(self.counts(Coordinates::Grid))
    }

    /// How many positions each dimension has.
    pub fn counts(&self, coordinates: Coordinates) -> Vec<u64> {
        if coordinates == Coordinates::Grid {
            return self.factors().map(|(_, count)| count as u64).collect();
        }
        let slots = self
            .additions
            .iter()
            .flat_map(|it| vec![it.kinds() + 1; it.most]);
        self.axes
            .iter()
            .map(|axis| axis.values.count())
            .chain(slots)
            .collect()
    }

    /// The dimensions of one of [`Space::varied`], by its number.
    pub fn dimensions_of(&self, varied: usize, coordinates: Coordinates) -> Range<usize> {
        match varied.checked_sub(self.axes.len()) {
            Some(addition) if coordinates == Coordinates::Slots => {
                let earlier: usize = self.additions[..addition].iter().map(|it| it.most).sum();
                let start = self.axes.len() + earlier;
                start..start + self.additions[addition].most
            }
            _ => varied..varied + 1,
        }
    }

    pub fn point(&self, mut positions: Vec<u64>, coordinates: Coordinates) -> Point {
        if coordinates == Coordinates::Grid {
            for (addition, number) in zip(&self.additions, positions.split_off(self.axes.len())) {
                positions.extend(addition.multisets().slots(number));
            }
        }
        positions
    }

    /// Lists each axis with a design's position on it.
    pub fn positions(&self, point: &[u64]) -> impl Iterator<Item = (&Axis, u64)> {
        zip(&self.axes, point.iter().copied())
    }

    /// Lists each addition with a design's slots for it.
    pub fn slots<'a>(
        &'a self,
        point: &'a [u64],
    ) -> impl Iterator<Item = (&'a Addition, &'a [u64])> {
        let slots = |index| &point[self.dimensions_of(index, Coordinates::Slots)];
        zip(&self.additions, (self.axes.len()..).map(slots))
    }

    /// Writes one design out as a vehicle of its own.
    pub fn vehicle(&self, point: &[u64]) -> Outcome<Vehicle> {
        let mut vehicle = self.vehicle.clone();
        for (axis, position) in self.positions(point) {
            if let Some(target) = &axis.target {
                vehicle.put_at(target, axis.entry(position))?;
            }
        }
        for (addition, slots) in self.slots(point) {
            addition.write(slots, &mut vehicle, self.graph())?;
        }
        Ok(vehicle)
    }
}

pub fn bound(graph: &Graph, vehicle: &Vehicle) -> Outcome<Design> {
    let mut problems = Vec::new();
    let design = bind(graph, vehicle, &mut problems);
    if has_errors(&problems) {
        Err(problems)
    } else {
        Ok(design)
    }
}

/// Gives all the results, or else all their problems.
pub fn all<T>(outcomes: impl Iterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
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
            "Compare it with something. Put quotes around it all: --where \"cost <= 500 gp\".",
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
