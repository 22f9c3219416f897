//! Makes a vehicle of one row. Its rules are loaded first, as a cell is read by its input's type.

use super::filled::{FilledCell, filled};
use super::headings::{FleetColumn, Headings, PathStep};
use super::rows::CsvRow;
use crate::engine::vehicle::{Data, Entry, Given, LEFT_OUT, Record, Vehicle, bind_value};
use crate::formats::csv::{Dialect, REMARKS, VERDICT};
use crate::language::check::{CAMPAIGN_KEYS, RESERVED_KEYS};
use crate::language::diagnostic::{Diagnostic, Outcome, error, is_flood, warning};
use crate::language::graph::{DefId, Domain, Graph, Measure, PartId, Role, Type};
use crate::language::source::words::{clip, listed, names_totals};
use crate::language::source::{FileId, Span, limits};
use crate::language::syntax::tree::Name;
use crate::language::syntax::{Affixed, lone_number};
use crate::project::{Options, RulesInUse, Workspace};
use ecow::EcoString;
use indexmap::IndexMap;
use itertools::{Itertools, chain};
use std::collections::BTreeMap;

const NAMES_HELP: &str = "Write the names with no brackets or quotes, and semicolons between them.";
const LIST_HELP: &str = "Write a list as in a vehicle's file, with straight quotes: \
    [\"Rope\", \"Tent\"], or for items [{ item = \"Rope\", count = 2 }, { item = \"Tent\" }].";
const ITEM_HELP: &str = "Write an item as in a vehicle's file, with braces and straight quotes: \
    { item = \"Rope\", count = 2 }.";

pub fn vehicle(
    workspace: &mut Workspace,
    options: &Options,
    (dialect, headings): (Dialect, &Headings),
    row: &CsvRow,
    file: FileId,
) -> Outcome<Vehicle> {
    let (reserved, mut cells): (Vec<FilledCell>, Vec<FilledCell>) = filled(headings, row, file)?
        .into_iter()
        .partition(|cell| cell.column.is_reserved);
    let span = Span::new(file, 0..row.text.len());
    let mut vehicle = Vehicle::from_record(key_record(&reserved, &RESERVED_KEYS)?, span)?;
    let keys = cells
        .iter()
        .filter(|cell| !cell.column.is_result)
        .copied()
        .collect_vec();
    vehicle.inputs = key_record(&keys, &CAMPAIGN_KEYS)?;
    let mut vehicle = workspace.with_base(vehicle, RulesInUse::Named(options))?;
    // A key that is still among the inputs is one of the rules' own, which is read as they are.
    for key in CAMPAIGN_KEYS
        .into_iter()
        .filter(|key| !vehicle.has_key(key))
    {
        cells.retain(|cell| cell.column.is_result || !cell.column.is(key));
    }
    if vehicle.ruleset.is_none() && stands_for_failure(&cells) {
        let problem = error!(
            Fleet,
            "this row only records a vehicle that could not be read"
        );
        let help =
            "Its `errors` cell says why. Correct that vehicle's own file, and delete this row.";
        return Err(problem.at(vehicle.span).help(help).into());
    }
    if vehicle.ruleset.is_none() && options.rules.is_none() {
        let help = "Fill in its `ruleset` cell, or pass --rules.";
        let problem = error!(
            UnknownRuleset,
            "this row does not say which ruleset it is for"
        );
        return Err(problem.at(vehicle.span).help(help).into());
    }
    let rules = workspace.rules(&vehicle, options)?;
    let graph = &rules.program.graph;
    let role = |cell: &FilledCell| cell.column.role(graph);
    let is_remark = |cell: &FilledCell| chain!(REMARKS, [VERDICT]).any(|key| cell.column.is(key));
    cells.retain(|cell| {
        !(cell.column.is_result && role(cell).map_or(is_remark(cell), |role| role != Role::Input))
    });
    let is_title = |cell: &FilledCell| {
        cell.column.is("name") && role(cell) != Some(Role::Input) && !headings.has("title")
    };
    if let Some(at) = cells.iter().position(is_title) {
        vehicle.title = Some(cells.remove(at).text.to_owned());
    }
    // A spreadsheet's row of totals names no ruleset.
    if vehicle.ruleset.is_none() && vehicle.title.as_deref().is_some_and(names_totals) {
        let help = "Delete it. If it is a vehicle, give it another title.";
        let problem = error!(
            Fleet,
            "this row seems to add up the others, and not to be a vehicle"
        );
        return Err(problem.at(vehicle.span).help(help).into());
    }
    let mut reader = RowReader {
        graph,
        dialect,
        problems: Vec::new(),
        warnings: Vec::new(),
    };
    let own = reader.record(PartId::VEHICLE, &cells, 0);
    vehicle
        .inputs
        .retain(|(key, _)| own.iter().all(|(other, _)| other.text != key.text));
    vehicle.inputs.extend(own);
    vehicle.warnings.extend(reader.warnings);
    if reader.problems.is_empty() {
        Ok(vehicle)
    } else {
        Err(reader.problems)
    }
}

/// Tells whether a row of a table of results has errors, and nothing else but its verdict.
fn stands_for_failure(cells: &[FilledCell]) -> bool {
    matches!(cells, [verdict, errors] if verdict.column.is(VERDICT) && errors.column.is("errors"))
}

/// Reads some of the keys that every vehicle may have.
fn key_record(cells: &[FilledCell], keys: &[&str]) -> Result<Record, Diagnostic> {
    let mut record = Record::new();
    for &key in keys {
        let own = cells.iter().filter(|cell| cell.column.is(key));
        let entry = match own.copied().collect_vec()[..] {
            [] => continue,
            [cell] if !matches!(key, "house_rules" | "without" | "waive") => cell.text_entry(),
            [cell] if cell.text.starts_with('[') => cell.literal(NAMES_HELP)?,
            [cell] => {
                let names = cell.counted()?.pieces(true).map(FilledCell::text_entry);
                cell.entry(Data::List(names.collect()))
            }
            [first, second, ..] => return Err(duplicate_columns(first, second)),
        };
        record.push(member(key.into(), entry));
    }
    Ok(record)
}

/// Names an entry of a record. The name is in no cell, so it takes the entry's span.
fn member(text: EcoString, entry: Entry) -> (Name, Entry) {
    let span = entry.span;
    (Name { text, span }, entry)
}

fn duplicate_columns(first: FilledCell, second: FilledCell) -> Diagnostic {
    let heading = clip(&first.column.written, 60);
    error!(Duplicate, "two columns set `{heading}`")
        .label(second.span, "again here")
        .label(first.span, "first here")
        .help("Fill in only one of them.")
}

struct RowReader<'g> {
    graph: &'g Graph,
    dialect: Dialect,
    problems: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl RowReader<'_> {
    /// Reads an item's inputs from the cells whose headings lead to it in `depth` steps.
    fn record(&mut self, part: PartId, cells: &[FilledCell], depth: usize) -> Record {
        let graph = self.graph;
        let mut inputs: IndexMap<DefId, Vec<FilledCell>> = IndexMap::new();
        for &cell in cells {
            if is_flood(&self.problems) {
                break;
            }
            match cell.column.path[depth].find(graph, part) {
                Some(def) if graph[def].role == Role::Input => {
                    inputs.entry(def).or_default().push(cell)
                }
                formula => {
                    self.problems
                        .push(self.not_an_input(part, cell.column, cells, depth, formula))
                }
            }
        }
        let mut record = Record::new();
        for (def, cells) in inputs {
            match self.input(def, &cells, depth) {
                Ok(entry) => record.push(member(graph[def].name.clone(), entry)),
                Err(problem) => self.problems.push(problem),
            }
        }
        record
    }

    fn not_an_input(
        &self,
        part: PartId,
        column: &FleetColumn,
        cells: &[FilledCell],
        depth: usize,
        formula: Option<DefId>,
    ) -> Diagnostic {
        let (graph, heading) = (self.graph, clip(&column.written, 60));
        if formula.is_some() {
            return error!(
                UnknownInput,
                "`{heading}` is worked out by the rules, so a fleet can't set it"
            )
            .at(column.span)
            .help("Delete the column, or start its heading with # to keep it as a note.");
        }
        let names = graph.inputs(part).map(|def| &*graph[def].name);
        // A name that has a column already would then be set twice.
        let is_free = |name: &&str| {
            let mut steps = cells
                .iter()
                .take(limits::MISTAKES)
                .map(|cell| &cell.column.path[depth]);
            column.path[depth].position.is_some()
                || column.path.len() > depth + 1
                || steps.all(|step| step.key != *name)
        };
        error!(UnknownInput, "the heading `{heading}` names no input")
            .at(column.span)
            .help(format!(
                "The inputs are {}. Start a heading with # to keep its column as a note.",
                listed(names.clone(), "and")
            ))
            .suggest(
                &column.path[depth].key,
                names
                    .filter(is_free)
                    .chain(RESERVED_KEYS.into_iter().filter(|_| depth == 0)),
            )
    }

    /// Reads one input's value. A list may have a column for each position; blanks are left out.
    fn input(
        &mut self,
        def: DefId,
        cells: &[FilledCell],
        depth: usize,
    ) -> Result<Entry, Diagnostic> {
        let ty = &self.graph[def].ty;
        let (numbered, plain): (Vec<FilledCell>, Vec<FilledCell>) = cells
            .iter()
            .partition(|cell| cell.column.path[depth].position.is_some());
        match (&numbered[..], &plain[..]) {
            ([], [cell]) if self.leaves_out(def, *cell, depth) => return Ok(cell.text_entry()),
            ([], _) => return self.value(def, ty, cells, depth),
            ([first, ..], [second, ..]) => return Err(duplicate_columns(*first, *second)),
            ([first, ..], _) if !ty.is_list() => {
                return Err(self.wrong_heading_shape(def, first.column, depth));
            }
            _ => {}
        }
        let mut positions: BTreeMap<Option<u32>, Vec<FilledCell>> = BTreeMap::new();
        for &cell in cells {
            let position = cell.column.path[depth].position;
            positions.entry(position).or_default().push(cell);
        }
        let entries = positions
            .values()
            .map(|cells| self.value(def, ty.element(), cells, depth));
        Ok(cells[0].entry(Data::List(entries.try_collect()?)))
    }

    /// Whether a cell is a `--` that the input can make nothing else of, not even a list of one.
    fn leaves_out(&self, def: DefId, cell: FilledCell, depth: usize) -> bool {
        if cell.text != LEFT_OUT || cell.column.path.len() > depth + 1 {
            return false;
        }
        let (graph, mut problems) = (self.graph, Vec::new());
        let Ok(entry) = self.cell(def, &graph[def].ty, cell) else {
            return true;
        };
        bind_value(graph, def, &entry, None, &mut problems);
        let is_looked_up = matches!(graph[def].domain, Domain::Link { .. } | Domain::Section(_));
        let is_idle_item = match (graph[def].ty.element(), &entry.elements()[0].data) {
            (&Type::Item(part), Data::Record(record)) => {
                graph.inputs(part).next().is_some_and(|first| {
                    matches!(
                        bind_value(graph, first, &record[0].1, None, &mut Vec::new()),
                        Given::LeftOut
                    )
                })
            }
            _ => false,
        };
        !problems.is_empty()
            || is_idle_item
            || is_looked_up && graph.texts.key_of(LEFT_OUT).is_none()
    }

    /// Reads a value from one cell, or an item from a cell for each of its inputs.
    fn value(
        &mut self,
        def: DefId,
        ty: &Type,
        cells: &[FilledCell],
        depth: usize,
    ) -> Result<Entry, Diagnostic> {
        let has_more_steps = |cell: &FilledCell| cell.column.path.len() > depth + 1;
        match (ty, cells) {
            (Type::Item(part), _)
                if cells.iter().all(has_more_steps) && depth < limits::NESTING =>
            {
                Ok(cells[0].entry(Data::Record(self.record(*part, cells, depth + 1))))
            }
            (_, [cell]) if !has_more_steps(cell) => {
                self.warnings.extend(self.idle_unit(ty, cell.column));
                self.cell(def, ty, *cell)
            }
            (_, [first, second, ..]) if !cells.iter().all(has_more_steps) => {
                Err(duplicate_columns(*first, *second))
            }
            _ => Err(self.wrong_heading_shape(def, cells[0].column, depth)),
        }
    }

    /// Warns of a heading's unit that the numbers inside an item do not take.
    fn idle_unit(&self, ty: &Type, column: &FleetColumn) -> Option<Diagnostic> {
        let (unit, graph) = (column.unit.as_ref()?, self.graph);
        let &Type::Item(part) = ty.element() else {
            return None;
        };
        let written = lone_number(&format!("1 {unit}"), column.span)?;
        let measured = graph.inputs(part).find(|&def| {
            let measure = graph[def].ty.element().measure();
            measure.is_some_and(|measure| graph.read_lone(&written, measure, column.span).is_ok())
        })?;
        let name = &graph[measured].name;
        let warning = warning!(
            Fleet,
            "this column holds items, so its unit `{unit}` is ignored"
        );
        let help = format!(
            "Take it out of the heading, and write it with each number: {name} = \"2 {unit}\"."
        );
        Some(warning.at(column.span).help(help))
    }

    fn wrong_heading_shape(&self, def: DefId, column: &FleetColumn, depth: usize) -> Diagnostic {
        let (graph, name, ty) = (self.graph, &self.graph[def].name, &self.graph[def].ty);
        let mut steps = column.path.iter().map(PathStep::to_string).collect_vec();
        let position = column.path[depth].position.unwrap_or(1);
        steps[depth] = if ty.is_list() {
            format!("{name}[{position}]")
        } else {
            name.to_string()
        };
        if !matches!(ty.element(), Type::Item(_))
            || matches!(graph[def].domain, Domain::Link { .. })
        {
            steps.truncate(depth + 1);
        }
        let example = steps.join(".");
        let ty = graph.describe(ty);
        error!(
            Fleet,
            "this heading does not fit `{name}`, which takes {ty}"
        )
        .at(column.span)
        .help(format!("Write it as in `{example}`."))
    }

    fn cell(&self, def: DefId, ty: &Type, cell: FilledCell) -> Result<Entry, Diagnostic> {
        let graph = self.graph;
        let data = match ty {
            Type::List(element) if cell.text.starts_with('[') => {
                let mut list = cell.literal(LIST_HELP)?;
                if let (Type::Number(measure), Data::List(entries)) = (&**element, &mut list.data) {
                    entries
                        .iter_mut()
                        .for_each(|entry| give_unit(entry, cell.column, measure));
                }
                return Ok(list);
            }
            Type::List(element) => {
                // Commas separate names that the rules know, unless the names contain commas.
                let is_name = |piece: FilledCell| graph.texts.key_of(piece.text).is_some();
                let at_commas = !matches!(**element, Type::Text | Type::Number(_))
                    && cell.pieces(true).all(is_name)
                    && !cell.pieces(false).all(is_name);
                let read = |piece| self.cell(def, element, piece);
                Data::List(cell.counted()?.pieces(at_commas).map(read).try_collect()?)
            }
            Type::Item(part) if !matches!(graph[def].domain, Domain::Link { .. }) => {
                // A bare name stands for an item with just its first input set.
                let takes_name =
                    |&first: &DefId| graph[first].ty.is_name() && !cell.text.starts_with('{');
                let Some(first) = graph.inputs(*part).next().filter(takes_name) else {
                    return cell.literal(ITEM_HELP);
                };
                Data::Record(vec![member(graph[first].name.clone(), cell.text_entry())])
            }
            Type::Number(measure) => Data::Text(self.number(cell, measure)?),
            _ => return Ok(cell.text_entry()),
        };
        Ok(cell.entry(data))
    }

    /// Gives a number a decimal point, and the heading's unit unless it has its own.
    fn number(&self, cell: FilledCell, measure: &Measure) -> Result<String, Diagnostic> {
        let affixed = Affixed::split(cell.text).filter(|it| self.graph.unit(it.prefix).is_some());
        let digits = affixed.map_or(cell.text, |affixed| affixed.rest);
        let number = self.dialect.number(digits);
        let number = number.map_err(|ambiguous| ambiguous.error(cell.span))?;
        let number = cell.text[..cell.text.len() - digits.len()].to_owned() + &number;
        Ok(with_unit(&number, cell.column, measure).unwrap_or(number))
    }
}

/// Adds the heading's unit to a bare number, unless it is the input's own.
fn with_unit(number: &str, column: &FleetColumn, measure: &Measure) -> Option<String> {
    let unit = column.unit.as_deref();
    // A unit such as `1/s` can head a column, but can't follow a number.
    let unit = unit.filter(|&unit| measure.percent || unit != measure.unit.name())?;
    let space = if unit == "%" { "" } else { " " };
    let is_bare = lone_number(number, column.span)?.is_bare();
    is_bare.then(|| format!("{number}{space}{unit}"))
}

/// Does the same for an element of a list in square brackets.
fn give_unit(entry: &mut Entry, column: &FleetColumn, measure: &Measure) {
    let number = match &entry.data {
        Data::Text(text) => text.trim().to_owned(),
        _ => entry.to_toml(),
    };
    if let Some(number) = with_unit(&number, column, measure) {
        entry.data = Data::Text(number);
    }
}
