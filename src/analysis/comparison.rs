//! Vehicles side by side, as plain data that any format can lay out.

use super::built::{BuiltVehicle, Status};
use super::columns::{ColumnChoice, FigureColumn};
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::Problem;
use crate::language::graph::Type;
use crate::language::source::words::clip;
use crate::language::source::{Sources, Span};
use crate::project::About;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Comparison {
    /// Rulesets have different figures, so each has a table, unless the columns were chosen.
    pub tables: Vec<ComparisonTable>,
    pub legal: usize,
    pub illegal: usize,
    pub failed: usize,
}

#[derive(Debug, Serialize)]
pub struct ComparisonTable {
    /// The ruleset, if the table is of just one.
    pub ruleset: Option<String>,
    pub columns: Vec<ComparisonColumn>,
    pub rows: Vec<ComparisonRow>,
}

#[derive(Debug, Serialize)]
pub struct ComparisonColumn {
    pub label: String,
    pub numeric: bool,
}

#[derive(Debug, Serialize)]
pub struct ComparisonRow {
    #[serde(flatten)]
    pub vehicle: ComparedVehicle,
    /// Where it is written, if another vehicle has the same title.
    pub told_apart_by: Option<String>,
    /// There is one for each column, which is `None` where the vehicle has no such figure.
    pub cells: Vec<Option<String>>,
}

/// All that a comparison keeps of one vehicle.
#[derive(Debug, Default, Serialize)]
pub struct ComparedVehicle {
    /// Its place in the fleet, from 1.
    pub number: usize,
    pub title: String,
    pub has_sheet: bool,
    pub legal: bool,
    pub failed: bool,
    /// Its first error, or else the first rule that it breaks.
    pub reason: Option<String>,
    /// How many more of those it has.
    pub more_reasons: usize,
    #[serde(skip)]
    pub figures: Vec<ComparedFigure>,
    #[serde(skip)]
    ruleset: Option<About>,
    #[serde(skip)]
    written_at: Option<String>,
}

#[derive(Debug)]
pub struct ComparedFigure {
    pub column: FigureColumn,
    pub ty: Type,
    /// The value with its unit, or `None` if it does not apply to this vehicle.
    pub shown: Option<String>,
    pub number: Option<f64>,
}

impl ComparedVehicle {
    /// Whether it is legal, and has no errors.
    pub fn is_sound(&self) -> bool {
        self.legal && !self.failed
    }

    pub fn of(built: &mut BuiltVehicle, number: usize, choice: &mut ColumnChoice) -> Self {
        let (errors, failed) = (built.errors(), built.status() == Status::Failed);
        let build = &mut built.build;
        let mut columns = choice.columns(build.graph);
        columns.retain(|_| build.is_readable);
        let figures = columns.into_iter().map(|column| figure(build, column));
        let mut vehicle = ComparedVehicle {
            figures: figures.collect(),
            has_sheet: build.is_readable,
            legal: build.is_legal,
            failed,
            ruleset: Some(built.about.clone()),
            written_at: written_at(built.vehicle.span, built.sources),
            ..ComparedVehicle::unbuilt(build.title.as_deref(), &errors, number)
        };
        if errors.is_empty() {
            let breaches = build.findings.iter().filter(|found| found.is_breach());
            vehicle.give_reasons(breaches.map(|breach| &*breach.message));
        }
        vehicle
    }

    /// A vehicle whose title could not be read is called by the place of its first error.
    pub fn unbuilt(title: Option<&str>, errors: &[Problem], number: usize) -> Self {
        let place = |error: &Problem| Some(format!("{}:{}", error.file.as_ref()?, error.line?));
        let written_at = errors.first().and_then(place);
        let title = title.filter(|title| !title.trim().is_empty());
        let title = title.map(str::to_owned).or_else(|| written_at.clone());
        let mut vehicle = ComparedVehicle {
            number,
            title: title.unwrap_or_else(|| format!("Vehicle {number}")),
            failed: true,
            written_at,
            ..ComparedVehicle::default()
        };
        vehicle.give_reasons(errors.iter().map(|error| &*error.message));
        vehicle
    }

    fn give_reasons<'r>(&mut self, mut reasons: impl Iterator<Item = &'r str>) {
        const LONGEST: usize = 300;
        self.reason = reasons.next().map(|first| clip(first, LONGEST).into());
        self.more_reasons = reasons.count();
    }
}

fn written_at(span: Option<Span>, sources: &Sources) -> Option<String> {
    let source = sources.get(span?.file);
    source.path.as_ref()?;
    Some(match source.first_line {
        1 => source.name.clone(),
        line => format!("{}:{line}", source.name),
    })
}

/// Every figure of a comparison becomes text here.
fn figure(build: &mut Build, column: FigureColumn) -> ComparedFigure {
    let ty = build.graph[column.def].ty.clone();
    let value = build.applicable(Place::of_vehicle(column.def));
    ComparedFigure {
        shown: value.map(|value| build.evaluator.show(value, &ty)),
        number: value.and_then(|value| value.as_number()),
        column,
        ty,
    }
}

impl Comparison {
    pub fn of(vehicles: Vec<ComparedVehicle>, choice: &ColumnChoice) -> Comparison {
        let count = |test: fn(&&ComparedVehicle) -> bool| vehicles.iter().filter(test).count();
        let (failed, legal) = (count(|it| it.failed), count(|it| it.is_sound()));
        let illegal = vehicles.len() - failed - legal;
        let ruleset = |vehicle: &ComparedVehicle| {
            let about = vehicle.ruleset.as_ref()?;
            Some((about.name.clone(), about.title.clone()))
        };
        let is_mixed = !vehicles.iter().filter_map(ruleset).all_equal();
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for vehicle in vehicles {
            let key = ruleset(&vehicle).filter(|_| is_mixed && !choice.is_chosen());
            groups.entry(key).or_default().push(vehicle);
        }
        groups.sort_by_key(|ruleset, _| ruleset.is_none());
        let table = |group| ComparisonTable::of(group, choice.is_chosen());
        Comparison {
            tables: groups.into_values().map(table).collect(),
            legal,
            illegal,
            failed,
        }
    }
}

impl ComparisonTable {
    /// A column that is empty all the way down is left out, unless it was chosen.
    fn of(vehicles: Vec<ComparedVehicle>, is_chosen: bool) -> ComparisonTable {
        let figures = vehicles.iter().flat_map(|vehicle| &vehicle.figures);
        let figures = figures.filter(|figure| is_chosen || figure.shown.is_some());
        let mut columns = IndexMap::new();
        for ComparedFigure { column, ty, .. } in figures.sorted_by_key(|it| it.column.position) {
            let heading = || ComparisonColumn {
                label: column.label.clone(),
                numeric: ty.measure().is_some(),
            };
            columns.entry(column.key.clone()).or_insert_with(heading);
        }
        let rulesets = vehicles.iter().filter_map(|it| it.ruleset.as_ref());
        let mut rulesets = rulesets.map(|about| about.title.as_ref().unwrap_or(&about.name));
        let ruleset = rulesets.all_equal_value().ok().cloned();
        let titles = vehicles.iter().counts_by(|vehicle| vehicle.title.clone());
        let row = |vehicle: ComparedVehicle| {
            let cell = |key: &String| {
                let figure = vehicle.figures.iter().find(|it| it.column.key == *key);
                figure?.shown.clone()
            };
            let has_namesake = titles.get(&vehicle.title) > Some(&1);
            ComparisonRow {
                cells: columns.keys().map(cell).collect(),
                told_apart_by: vehicle.written_at.clone().filter(|_| has_namesake),
                vehicle,
            }
        };
        ComparisonTable {
            ruleset,
            rows: vehicles.into_iter().map(row).collect(),
            columns: columns.into_values().collect(),
        }
    }
}
