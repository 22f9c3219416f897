//! Vehicles as CSV, a row each. The table is itself a fleet: what was chosen, then what came of it.

use super::PlainCell;
use super::csv::{self, REMARKS, VERDICT};
use crate::analysis::built::BuiltVehicle;
use crate::engine::build::Build;
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Vehicle};
use crate::language::diagnostic::Problem;
use crate::language::graph::{DefId, ItemId, PartId, Role, Type, Value};
use crate::language::source::Sources;
use crate::project::{About, is_built_in};
use indexmap::{IndexMap, IndexSet};
use std::path::Path;

/// The first rows wait, so that one row of headings serves them all, whatever their rules.
const MOST_HELD: usize = 1_000;
const MOST_BYTES_HELD: usize = 64 * 1024 * 1024;
const MOST_ERRORS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ColumnGroup {
    Setting,
    Input,
    Verdict,
    Result,
    Remark,
}

/// One vehicle's cells, by heading.
#[derive(Default)]
pub struct RosterRow(IndexMap<(ColumnGroup, String), PlainCell>);

#[derive(Default)]
pub struct Roster {
    columns: IndexSet<(ColumnGroup, String)>,
    held: Vec<RosterRow>,
    bytes: usize,
    /// How many columns the last row of headings had.
    announced: usize,
}

impl Roster {
    /// The text that is ready to print.
    pub fn add(&mut self, row: RosterRow) -> String {
        self.columns.extend(row.0.keys().cloned());
        self.bytes += row
            .0
            .values()
            .map(|cell| size_of::<(ColumnGroup, String, PlainCell)>() + cell.shown.len())
            .sum::<usize>();
        self.held.push(row);
        if self.announced > 0 || self.held.len() >= MOST_HELD || self.bytes > MOST_BYTES_HELD {
            self.flush()
        } else {
            String::new()
        }
    }

    /// The rows that were waiting. If they need more columns, they start a new table.
    pub fn flush(&mut self) -> String {
        let mut out = String::new();
        if self.columns.len() > self.announced {
            self.columns.sort_by(|a, b| a.0.cmp(&b.0));
            out.push_str(if self.announced > 0 { "\n" } else { "" });
            out += &csv::write_row(
                &self
                    .columns
                    .iter()
                    .map(|(_, heading)| PlainCell::text(heading))
                    .collect::<Vec<_>>(),
            );
            self.announced = self.columns.len();
        }
        let blank = PlainCell::default();
        for row in self.held.drain(..) {
            out += &csv::write_row(
                self.columns
                    .iter()
                    .map(|column| row.0.get(column).unwrap_or(&blank)),
            );
        }
        out
    }
}

impl RosterRow {
    /// Makes the row of a vehicle that can't be built.
    pub fn failed(title: Option<&str>, problems: &[Problem]) -> RosterRow {
        let mut row = RosterRow::default();
        row.text(ColumnGroup::Setting, "title", title.unwrap_or(""));
        row.text(ColumnGroup::Setting, "ruleset", "");
        row.text(ColumnGroup::Verdict, VERDICT, "no");
        let errors = errors(problems);
        REMARKS
            .into_iter()
            .zip(["", "", &errors])
            .for_each(|(heading, text)| row.text(ColumnGroup::Remark, heading, text));
        row
    }

    pub fn of(built: &mut BuiltVehicle) -> RosterRow {
        let problems = built.errors();
        let BuiltVehicle {
            build,
            vehicle,
            about,
            sources,
        } = built;
        let mut row = RosterRow::default();
        row.settings(build, vehicle, about, sources);
        row.inputs(build, vehicle);
        row.results(build);
        // The rules may have a value of the same name, which this must not be taken for.
        let values = &build.graph[PartId::VEHICLE].values;
        let heading = |name: &str| {
            if values.contains_key(name) {
                format!("# {name}")
            } else {
                name.to_owned()
            }
        };
        row.text(
            ColumnGroup::Verdict,
            &heading(VERDICT),
            if build.is_legal { "yes" } else { "no" },
        );
        let findings = build
            .findings
            .iter()
            .map(|finding| format!("{}: {}", finding.heading(), finding.sentence()));
        let (findings, errors) = (findings.collect::<Vec<_>>().join("; "), errors(&problems));
        for (name, text) in
            REMARKS
                .into_iter()
                .zip([build.summary().unwrap_or_default(), findings, errors])
        {
            row.text(ColumnGroup::Remark, &heading(name), &text);
        }
        row
    }

    fn text(&mut self, group: ColumnGroup, heading: &str, text: &str) {
        self.0
            .insert((group, heading.to_owned()), PlainCell::text(text));
    }

    fn settings(&mut self, build: &Build, vehicle: &Vehicle, about: &About, sources: &Sources) {
        let ruleset = match &*about.origin {
            About::BUILT_IN => about.name.clone(),
            path => Path::new(".").join(path).display().to_string(),
        };
        let rules = build.graph.house_rules.iter().map(|rule| {
            let source = sources.get(rule.span.file);
            let is_own = source.path.as_ref().is_none_or(|path| is_built_in(path))
                || Path::new(&source.name).starts_with(&about.origin);
            if is_own {
                rule.name.to_string()
            } else {
                format!("{}:{}", source.name, rule.name)
            }
        });
        let waived: Vec<&str> = vehicle.waive.iter().map(|name| &*name.text).collect();
        self.text(
            ColumnGroup::Setting,
            "title",
            build.title.as_deref().unwrap_or(""),
        );
        self.text(ColumnGroup::Setting, "ruleset", &ruleset);
        self.text(
            ColumnGroup::Setting,
            "house_rules",
            &rules.collect::<Vec<_>>().join("; "),
        );
        self.text(ColumnGroup::Setting, "waive", &waived.join("; "));
        self.text(
            ColumnGroup::Setting,
            "seed",
            &vehicle
                .seed
                .map(|seed| seed.to_string())
                .unwrap_or_default(),
        );
    }

    /// What the vehicle set or the dice chose. A default is left blank, so that it stays one.
    fn inputs(&mut self, build: &mut Build, vehicle: &Vehicle) {
        let graph = build.graph;
        let chosen = crate::analysis::roll::written_out(build, vehicle).inputs;
        let chosen: IndexMap<&str, _> = chosen
            .iter()
            .map(|(name, entry)| (&*name.text, entry))
            .collect();
        for def in graph.inputs(PartId::VEHICLE) {
            let has_value = !matches!(
                build.value(ItemId::VEHICLE, def),
                Value::Absent | Value::Failed(_)
            );
            let cell = match chosen
                .get(&*graph[def].name)
                .map(|entry| (entry, &entry.data))
            {
                None => PlainCell::default(),
                Some((entry, Data::List(_) | Data::Record(_))) => PlainCell::text(entry.to_toml()),
                Some(_) if has_value => cell(build, def),
                // What is out of bounds, or does not apply, stays as it was written.
                Some((_, Data::Text(text))) => PlainCell::text(text),
                Some((_, &Data::Number(x))) => number(x, &graph[def].ty),
                Some((_, &Data::Integer(n))) => number(n as f64, &graph[def].ty),
                Some((entry, _)) => PlainCell::text(entry.to_toml()),
            };
            let ty = Some(&graph[def].ty)
                .filter(|ty| !ty.is_list())
                .unwrap_or(&Type::Text);
            self.0
                .insert((ColumnGroup::Input, heading(&graph[def].name, ty)), cell);
        }
    }

    /// The sheet's figures. One that is not a formula's own is headed as a note, so that a fleet passes over it.
    fn results(&mut self, build: &mut Build) {
        let graph = build.graph;
        let vehicle = &graph[PartId::VEHICLE];
        let lines = vehicle
            .sheet
            .values()
            .flatten()
            .map(|line| (&*line.label, line.value, line.limit));
        let unlisted = vehicle
            .values
            .iter()
            .filter(|_| vehicle.sheet.is_empty())
            .map(|(name, &def)| (&**name, def, None));
        for (label, def, limit) in lines.chain(unlisted) {
            let named = graph
                .named_by(def)
                .filter(|_| graph[def].role == Role::Line)
                .unwrap_or(def);
            let name = match graph[named].role {
                Role::Formula => Some(graph[named].name.to_string()),
                // An input with no default, or with a rolled one, has its value among the inputs.
                Role::Input
                    if graph[named].formula.is_none()
                        || graph.is_rolled(named)
                        || graph[def].ty.is_list() =>
                {
                    None
                }
                Role::Input => Some(format!("# {}", graph[named].name)),
                _ => Some(format!("# {label}")),
            };
            let limit = limit.map(|limit| (format!("# {label} limit"), limit));
            for (name, def) in name.map(|name| (name, def)).into_iter().chain(limit) {
                self.0.insert(
                    (ColumnGroup::Result, heading(&name, &graph[def].ty)),
                    cell(build, def),
                );
            }
        }
    }
}

fn errors(errors: &[Problem]) -> String {
    let worded = |error: &Problem| match error.file.as_ref().zip(error.line) {
        Some((file, line)) => format!("{} ({file}:{line})", error.message),
        None => error.message.clone(),
    };
    errors
        .iter()
        .take(MOST_ERRORS)
        .map(worded)
        .collect::<Vec<_>>()
        .join("; ")
}

fn heading(name: &str, ty: &Type) -> String {
    match ty.measure() {
        Some(measure) if measure.percent => format!("{name} (%)"),
        Some(measure) if !measure.unit.is_plain() => format!("{name} ({})", measure.unit.name()),
        _ => name.to_owned(),
    }
}

fn number(x: f64, ty: &Type) -> PlainCell {
    PlainCell::plain(if ty.measure().is_some_and(|measure| measure.percent) {
        x * 100.0
    } else {
        x
    })
}

fn cell(build: &mut Build, def: DefId) -> PlainCell {
    let ty = &build.graph[def].ty;
    match build.applicable(Place::of_vehicle(def)) {
        Some(Value::Number(x)) => number(x, ty),
        Some(value) => PlainCell::text(build.evaluator.show(value, ty)),
        None => PlainCell::default(),
    }
}
