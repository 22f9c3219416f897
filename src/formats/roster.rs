//! Vehicles as CSV, a row each. The table is itself a fleet: what was chosen, then what came of it.

use super::PlainCell;
use super::csv::{self, REMARKS, VERDICT};
use super::text::columns::optional;
use crate::analysis::built::BuiltVehicle;
use crate::engine::build::{Build, Finding};
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Vehicle};
use crate::language::diagnostic::Problem;
use crate::language::graph::{DefId, ItemId, PartId, Role, Type, Value};
use crate::language::source::Sources;
use crate::project::{About, is_built_in};
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use std::iter::zip;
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
    /// Takes a row, and returns the text that is ready to print.
    pub fn add(&mut self, row: RosterRow) -> String {
        self.columns.extend(row.0.keys().cloned());
        for cell in row.0.values() {
            self.bytes += size_of::<(ColumnGroup, String, PlainCell)>() + cell.shown.len();
        }
        self.held.push(row);
        if self.announced > 0 || self.held.len() >= MOST_HELD || self.bytes > MOST_BYTES_HELD {
            self.flush()
        } else {
            String::new()
        }
    }

    /// Writes the rows that were waiting. If they need more columns, they start a new table.
    pub fn flush(&mut self) -> String {
        let mut out = String::new();
        if self.columns.len() > self.announced {
            self.columns.sort_by(|a, b| a.0.cmp(&b.0));
            out.push_str(if self.announced > 0 { "\n" } else { "" });
            let headings = self.columns.iter().map(|(_, text)| PlainCell::text(text));
            out += &csv::write_row(&headings.collect_vec());
            self.announced = self.columns.len();
        }
        let blank = PlainCell::default();
        for row in self.held.drain(..) {
            let cell = |column| row.0.get(column).unwrap_or(&blank);
            out += &csv::write_row(self.columns.iter().map(cell));
        }
        out
    }
}

impl RosterRow {
    /// Makes the row of a vehicle that can't be built.
    pub fn failed(title: Option<&str>, problems: &[Problem]) -> RosterRow {
        let mut row = RosterRow::default();
        row.setting("title", title.unwrap_or(""));
        row.setting("ruleset", "");
        row.text(ColumnGroup::Verdict, VERDICT, "no");
        for (heading, text) in zip(REMARKS, ["", "", &errors(problems)]) {
            row.text(ColumnGroup::Remark, heading, text);
        }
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
        let verdict = if build.is_legal { "yes" } else { "no" };
        row.text(ColumnGroup::Verdict, &heading(VERDICT), verdict);
        let worded = |finding: &Finding| format!("{}: {}", finding.heading(), finding.sentence());
        let findings = build.findings.iter().map(worded).join("; ");
        let summary = build.summary().unwrap_or_default();
        for (name, text) in zip(REMARKS, [summary, findings, errors(&problems)]) {
            row.text(ColumnGroup::Remark, &heading(name), &text);
        }
        row
    }

    fn text(&mut self, group: ColumnGroup, heading: &str, text: &str) {
        self.0
            .insert((group, heading.to_owned()), PlainCell::text(text));
    }

    fn setting(&mut self, key: &str, text: &str) {
        self.text(ColumnGroup::Setting, key, text);
    }

    fn settings(&mut self, build: &Build, vehicle: &Vehicle, about: &About, sources: &Sources) {
        let ruleset = match &*about.origin {
            About::BUILT_IN => about.name.clone(),
            path => Path::new(".").join(path).display().to_string(),
        };
        let mut rules = build.graph.house_rules.iter().map(|rule| {
            let source = sources.get(rule.span.file);
            let is_own = source.path.as_ref().is_none_or(|path| is_built_in(path))
                || Path::new(&source.name).starts_with(&about.origin);
            if is_own {
                rule.name.to_string()
            } else {
                format!("{}:{}", source.name, rule.name)
            }
        });
        let mut waived = vehicle.waive.iter().map(|name| &name.text);
        self.setting("title", build.title.as_deref().unwrap_or(""));
        self.setting("ruleset", &ruleset);
        self.setting("house_rules", &rules.join("; "));
        self.setting("waive", &waived.join("; "));
        self.setting("seed", &optional("", &vehicle.seed, ""));
    }

    /// Adds what the vehicle set or the dice chose. A default is left blank, so that it stays one.
    fn inputs(&mut self, build: &mut Build, vehicle: &Vehicle) {
        let graph = build.graph;
        let chosen = crate::analysis::roll::written_out(build, vehicle).inputs;
        let chosen: IndexMap<&str, _> = chosen
            .iter()
            .map(|(name, entry)| (&*name.text, entry))
            .collect();
        for def in graph.inputs(PartId::VEHICLE) {
            let (name, ty) = (&graph[def].name, &graph[def].ty);
            let value = build.value(ItemId::VEHICLE, def);
            let cell = match chosen.get(&**name) {
                None => PlainCell::default(),
                Some(entry) => match &entry.data {
                    Data::List(_) | Data::Record(_) => PlainCell::text(entry.to_toml()),
                    _ if !matches!(value, Value::Absent | Value::Failed(_)) => cell(build, def),
                    // What is out of bounds, or does not apply, stays as it was written.
                    Data::Text(text) => PlainCell::text(text),
                    &Data::Number(x) => number(x, ty),
                    &Data::Integer(n) => number(n as f64, ty),
                    _ => PlainCell::text(entry.to_toml()),
                },
            };
            let ty = if ty.is_list() { &Type::Text } else { ty };
            self.0.insert((ColumnGroup::Input, heading(name, ty)), cell);
        }
    }

    /// Adds the sheet's figures. Any but a formula's own is headed as a note, which a fleet skips.
    fn results(&mut self, build: &mut Build) {
        let graph = build.graph;
        let vehicle = &graph[PartId::VEHICLE];
        let lines = vehicle.sheet.values().flatten();
        let lines = lines.map(|line| (&*line.label, line.value, line.limit));
        let unlisted = vehicle.values.iter().filter(|_| vehicle.sheet.is_empty());
        let unlisted = unlisted.map(|(name, &def)| (&**name, def, None));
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
            for (name, def) in chain!(name.zip(Some(def)), limit) {
                let column = (ColumnGroup::Result, heading(&name, &graph[def].ty));
                self.0.insert(column, cell(build, def));
            }
        }
    }
}

fn errors(errors: &[Problem]) -> String {
    let worded = |error: &Problem| match error.file.as_ref().zip(error.line) {
        Some((file, line)) => format!("{} ({file}:{line})", error.message),
        None => error.message.clone(),
    };
    errors.iter().take(MOST_ERRORS).map(worded).join("; ")
}

fn heading(name: &str, ty: &Type) -> String {
    match ty.measure() {
        Some(measure) if measure.percent => format!("{name} (%)"),
        Some(measure) if !measure.unit.is_plain() => format!("{name} ({})", measure.unit.name()),
        _ => name.to_owned(),
    }
}

fn number(x: f64, ty: &Type) -> PlainCell {
    let is_percent = ty.measure().is_some_and(|measure| measure.percent);
    PlainCell::plain(if is_percent { x * 100.0 } else { x })
}

fn cell(build: &mut Build, def: DefId) -> PlainCell {
    let ty = &build.graph[def].ty;
    match build.applicable(Place::of_vehicle(def)) {
        Some(Value::Number(x)) => number(x, ty),
        Some(value) => PlainCell::text(build.evaluator.show(value, ty)),
        None => PlainCell::default(),
    }
}
