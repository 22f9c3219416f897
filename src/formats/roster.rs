//! Vehicles as CSV, a row each. The table is itself a fleet: what was chosen, then what came of it.

use super::PlainCell;
use super::csv::{self, Dialect, REMARKS, VERDICT};
use super::fleet::{heading_key, verbatim};
use super::text::columns::optional;
use crate::analysis::built::BuiltVehicle;
use crate::analysis::comparison::ComparedVehicle;
use crate::engine::build::{Build, Finding};
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Entry, Given, Vehicle, bind_value, toml_string};
use crate::language::diagnostic::Problem;
use crate::language::graph::{DefId, Graph, ItemId, Node, Operation, PartId, Role, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::language::source::words::fold;
use crate::project::{About, is_built_in, written_from};
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use std::iter::zip;
use std::path::Path;

const MOST_ERRORS: usize = 20;

/// Vehicles wait so that one row of headings serves them all, but a fleet may outgrow the memory.
pub fn is_too_much_to_hold(vehicles: usize, bytes: usize) -> bool {
    vehicles >= 1_000 || bytes > 64 * 1024 * 1024
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ColumnGroup {
    Setting,
    Input,
    /// A figure that the user chose, by its place among those chosen.
    Chosen(usize),
    Verdict,
    Result,
    Remark,
}

enum RosterCell {
    Plain(PlainCell),
    /// An input's number, which keeps all its digits since it is read back.
    Exact(f64),
}

/// One vehicle's cells, by heading.
#[derive(Default)]
pub struct RosterRow(IndexMap<(ColumnGroup, String), RosterCell>);

#[derive(Default)]
pub struct Roster {
    columns: IndexSet<(ColumnGroup, String)>,
    held: Vec<RosterRow>,
    bytes: usize,
    /// How many columns the last row of headings had.
    announced: usize,
    /// Whether a text such as `1,5` would make a reader doubt that `1.125` is a decimal.
    is_in_doubt: bool,
}

impl Roster {
    /// Takes a row, and returns the text that is ready to print.
    pub fn add(&mut self, row: RosterRow) -> String {
        self.columns.extend(row.0.keys().cloned());
        for cell in row.0.values() {
            self.bytes += size_of::<(ColumnGroup, String, RosterCell)>();
            if let RosterCell::Plain(cell) = cell {
                self.bytes += cell.shown.len();
            }
        }
        self.held.push(row);
        if self.announced > 0 || is_too_much_to_hold(self.held.len(), self.bytes) {
            self.flush()
        } else {
            String::new()
        }
    }

    /// Writes the rows that were waiting. If they need more columns, they start a new table.
    pub fn flush(&mut self) -> String {
        let (mut out, is_start) = (String::new(), self.announced == 0);
        if self.columns.len() > self.announced {
            self.columns.sort_by(|a, b| a.0.cmp(&b.0));
            out.push_str(if self.announced > 0 { "\n" } else { "" });
            let headings = self.columns.iter().map(|(_, text)| PlainCell::text(text));
            out += &csv::write_row(&headings.collect_vec());
            self.announced = self.columns.len();
        }
        let mut rows = self.held_rows();
        if is_start && Dialect::of(&(out.clone() + &rows)).number("1.125").is_err() {
            self.is_in_doubt = true;
            rows = self.held_rows();
        }
        self.held.clear();
        out + &rows
    }

    fn held_rows(&self) -> String {
        let write = |row: &RosterRow| {
            let cell = |column| match row.0.get(column) {
                Some(RosterCell::Plain(cell)) => csv::write_cell(cell),
                Some(&RosterCell::Exact(x)) => exact(x, self.is_in_doubt),
                None => String::new(),
            };
            self.columns.iter().map(cell).join(",") + "\n"
        };
        self.held.iter().map(write).collect()
    }
}

/// Writes every digit but for noise in the very last. A fourth decimal shows a point to be one.
fn exact(x: f64, is_in_doubt: bool) -> String {
    let is_noise = (digits::clean(x) - x).abs() <= 2.0 * f64::EPSILON * x.abs();
    let written = if is_noise { digits::json(x) } else { x.into() }.to_string();
    match written.split_once('.') {
        Some((_, decimals)) if is_in_doubt && decimals.len() == 3 && !decimals.contains('e') => {
            written + "0"
        }
        _ => written,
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

    /// Makes a row of only the chosen figures, which is not enough to build the vehicle again.
    pub fn compared(vehicle: &ComparedVehicle, problems: &[Problem]) -> RosterRow {
        let mut row = RosterRow::default();
        row.text(ColumnGroup::Setting, "title", &vehicle.title);
        for figure in &vehicle.figures {
            let cell = match figure.number {
                Some(x) => PlainCell::plain(scaled(x, &figure.ty)),
                None => PlainCell::text(figure.shown.as_deref().unwrap_or("")),
            };
            let group = ColumnGroup::Chosen(figure.column.position);
            let column = (group, heading(&figure.column.name, &figure.ty));
            row.0.insert(column, RosterCell::Plain(cell));
        }
        row.text(
            ColumnGroup::Verdict,
            VERDICT,
            if vehicle.legal { "yes" } else { "no" },
        );
        row.text(ColumnGroup::Remark, "errors", &errors(problems));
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
            if values
                .keys()
                .any(|own| own.len() == name.len() && heading_key(own) == name)
            {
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
        let cell = RosterCell::Plain(PlainCell::text(text));
        self.0.insert((group, heading.to_owned()), cell);
    }

    fn setting(&mut self, key: &str, text: &str) {
        let text = if text.is_empty() {
            ""
        } else {
            &verbatim::write(text)
        };
        self.text(ColumnGroup::Setting, key, text);
    }

    /// A path may hold the marks that part names, and then only a list in brackets will do.
    fn names(&mut self, key: &str, names: &[String]) {
        let is_plain =
            |name: &String| !name.contains([',', ';', '[']) && verbatim::write(name) == *name;
        let text = if names.iter().all(is_plain) {
            names.join("; ")
        } else {
            format!(
                "[{}]",
                names.iter().map(|name| toml_string(name)).join(", ")
            )
        };
        self.text(ColumnGroup::Setting, key, &text);
    }

    fn settings(&mut self, build: &Build, vehicle: &Vehicle, about: &About, sources: &Sources) {
        let campaign = about.campaign.map(|file| &*sources.get(file).name);
        let ruleset = match campaign.unwrap_or(&about.origin) {
            About::BUILT_IN => about.name.clone(),
            path => Path::new(".").join(path).display().to_string(),
        };
        let chosen = build
            .graph
            .house_rules
            .iter()
            .filter(|rule| !rule.layer.is_standing());
        let rules = chosen.map(|rule| {
            let source = sources.get(rule.span.file);
            let is_own = source.path.as_ref().is_none_or(|path| is_built_in(path))
                || Path::new(&source.name).starts_with(&about.origin);
            if is_own {
                rule.name.to_string()
            } else {
                format!("{}:{}", source.name, rule.name)
            }
        });
        let waived = vehicle.waive.iter().map(|name| name.text.to_string());
        self.setting("title", build.title.as_deref().unwrap_or(""));
        self.setting("ruleset", &ruleset);
        self.names("house_rules", &rules.collect_vec());
        if !about.lifted.is_empty() {
            self.names("without", &about.lifted);
        }
        self.names("waive", &waived.collect_vec());
        self.setting("seed", &optional("", &vehicle.seed, ""));
    }

    /// Adds what the vehicle set or the dice chose. A default is left blank, so that it stays one.
    fn inputs(&mut self, build: &mut Build, vehicle: &Vehicle) {
        let graph = build.graph;
        // Where writing a roll out could change the vehicle, the seed has to stand for it.
        let mut chosen = if vehicle.seed.is_some() && asks_if_roll_is_given(graph) {
            vehicle.inputs.clone()
        } else {
            crate::analysis::roll::written_out(build, vehicle).inputs
        };
        if let Some(carried) = &vehicle.carried {
            carried.rename(&mut chosen, |_, path| written_from(Path::new(""), path));
        }
        let chosen: IndexMap<&str, _> = chosen
            .iter()
            .map(|(name, entry)| (&*name.text, entry))
            .collect();
        for def in graph.inputs(PartId::VEHICLE) {
            let (name, ty) = (&graph[def].name, &graph[def].ty);
            let cell = match chosen.get(&**name) {
                Some(entry) => input_cell(build, def, entry),
                None => RosterCell::Plain(PlainCell::default()),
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
                self.0.insert(column, RosterCell::Plain(cell(build, def)));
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

/// Gives a number in the unit of its heading.
fn scaled(x: f64, ty: &Type) -> f64 {
    ty.measure().map_or(x, |measure| measure.scaled(x))
}

fn asks_if_roll_is_given(graph: &Graph) -> bool {
    let asks = |node: &Node| matches!(*node, Node::Operation(Operation::Given(def), _) if graph.is_rolled(def));
    graph.nodes.iter().any(asks)
}

/// Writes what was chosen for an input, even if that is out of bounds or does not apply.
fn input_cell(build: &mut Build, def: DefId, entry: &Entry) -> RosterCell {
    let (graph, ty) = (build.graph, &build.graph[def].ty);
    let written = match &entry.data {
        Data::List(_) | Data::Record(_) => {
            return RosterCell::Plain(PlainCell::text(entry.to_toml()));
        }
        Data::Text(text) => text.clone(),
        Data::Integer(n) => n.to_string(),
        Data::Number(x) => x.to_string(),
        _ => entry.to_toml(),
    };
    if let Given::Value(Value::Number(x)) = bind_value(graph, def, entry, None, &mut Vec::new()) {
        return RosterCell::Exact(scaled(x, ty));
    }
    let value = build.value(ItemId::VEHICLE, def);
    let shown = build.evaluator.show(value, ty);
    // A row that was picked by a number may have a name that does not pick it.
    let is_same = match value {
        Value::Absent | Value::Failed(_) => false,
        Value::YesNo(_) | Value::Dice(_) => true,
        _ => fold(&shown) == fold(&written),
    };
    let text = if is_same { shown } else { written };
    RosterCell::Plain(PlainCell::text(verbatim::write(&text)))
}

fn cell(build: &mut Build, def: DefId) -> PlainCell {
    let ty = &build.graph[def].ty;
    match build.applicable(Place::of_vehicle(def)) {
        Some(Value::Number(x)) => PlainCell::plain(scaled(x, ty)),
        Some(value) => PlainCell::text(build.evaluator.show(value, ty)),
        None => PlainCell::default(),
    }
}
