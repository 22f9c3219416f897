//! Makes a vehicle of one row. What a cell means depends on its input's type, so the row's rules are loaded first.

use super::headings::{FleetColumn, Headings};
use super::rows::CsvRow;
use crate::engine::vehicle::{Data, Entry, Record, Vehicle, toml};
use crate::formats::csv::{Dialect, REMARKS, VERDICT};
use crate::language::check::RESERVED_KEYS;
use crate::language::diagnostic::{Code, Diagnostic, Outcome, error};
use crate::language::graph::{DefId, Domain, Graph, PartId, Role, Type};
use crate::language::source::words::{clip, listed, names_totals};
use crate::language::source::{FileId, Span, limits};
use crate::language::syntax::lone_number;
use crate::language::syntax::tree::Name;
use crate::project::{Options, Workspace};
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// A cell that is not blank.
#[derive(Clone, Copy)]
struct FilledCell<'a> {
    column: &'a FleetColumn,
    text: &'a str,
    span: Span,
}

pub fn vehicle(
    workspace: &mut Workspace,
    options: &Options,
    (dialect, headings): (Dialect, &Headings),
    row: &CsvRow,
    file: FileId,
) -> Outcome<Vehicle> {
    let (reserved, mut cells): (Vec<FilledCell>, Vec<FilledCell>) = filled(headings, row, file)?
        .into_iter()
        .partition(|cell| cell.column.reserved().is_some());
    let mut vehicle = Vehicle::from_record(
        reserved_record(&reserved)?,
        Span::new(file, 0..row.text.len()),
    )?;
    if vehicle.ruleset.is_none() && options.rules.is_none() {
        let problem = error!(
            UnknownRuleset,
            "this row does not say which ruleset it is for"
        );
        return Err(problem
            .at(vehicle.span)
            .help("Fill in its `ruleset` cell, or pass --rules.")
            .into());
    }
    let rules = workspace.rules(&vehicle, options)?;
    let graph = &rules.program.graph;
    let role = |cell: &FilledCell| {
        cell.column.path[0]
            .find(graph, PartId::VEHICLE)
            .map(|def| graph[def].role)
    };
    let is_remark = |cell: &FilledCell| {
        REMARKS
            .iter()
            .chain([&VERDICT])
            .any(|key| cell.column.is(key))
    };
    cells.retain(|cell| {
        !(cell.column.is_result && role(cell).map_or(is_remark(cell), |role| role != Role::Input))
    });
    let is_title = |cell: &FilledCell| {
        cell.column.is("name") && role(cell) != Some(Role::Input) && !headings.has("title")
    };
    if let Some(at) = cells.iter().position(is_title) {
        vehicle.title = Some(cells.remove(at).text.to_owned());
    }
    if vehicle.title.as_deref().is_some_and(names_totals) {
        let problem = error!(
            Fleet,
            "this row seems to add up the others, and not to be a vehicle"
        );
        return Err(problem
            .at(vehicle.span)
            .help("Delete it. If it is a vehicle, give it another title.")
            .into());
    }
    let mut reader = RowReader {
        graph,
        dialect,
        problems: Vec::new(),
    };
    vehicle.inputs = reader.record(PartId::VEHICLE, &cells, 0);
    if reader.problems.is_empty() {
        Ok(vehicle)
    } else {
        Err(reader.problems)
    }
}

fn filled<'a>(
    headings: &'a Headings,
    row: &'a CsvRow,
    file: FileId,
) -> Result<Vec<FilledCell<'a>>, Diagnostic> {
    if let Some(at) = row.unclosed {
        return Err(error!(
            Fleet,
            "this quote is never closed, so the rows after it can't be read"
        )
        .at(Span::new(file, at..at + 1))
        .help("End the cell with another. Inside quotes, a quote is written twice."));
    }
    let mut filled = Vec::new();
    for (index, cell) in row
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.text.is_empty())
    {
        let span = Span::new(file, cell.at.clone());
        let Some(column) = headings
            .columns
            .get(index)
            .filter(|column| !column.written.is_empty())
        else {
            return Err(error!(Fleet, "this cell has no heading above it").at(span).help(
                "Give its column a heading. If a cell before it has a comma or a semicolon inside, put that cell in quotes.",
            ));
        };
        if !column.is_note {
            filled.push(FilledCell {
                column,
                text: &cell.text,
                span,
            });
        }
    }
    Ok(filled)
}

/// Reads the reserved keys, which every vehicle may have.
fn reserved_record(cells: &[FilledCell]) -> Result<Record, Diagnostic> {
    let mut record = Record::new();
    for key in RESERVED_KEYS {
        let own: Vec<FilledCell> = cells
            .iter()
            .filter(|cell| cell.column.is(key))
            .copied()
            .collect();
        let entry = match own[..] {
            [] => continue,
            [cell] if !matches!(key, "house_rules" | "waive") => {
                cell.entry(Data::Text(cell.text.to_owned()))
            }
            [cell] if cell.text.starts_with('[') => cell.literal()?,
            [cell] => cell.entry(Data::List(
                cell.pieces(true)
                    .map(|piece| cell.entry(Data::Text(piece.text.to_owned())))
                    .collect(),
            )),
            [first, second, ..] => return Err(duplicate_columns(first, second)),
        };
        record.push((
            Name {
                text: key.into(),
                span: entry.span,
            },
            entry,
        ));
    }
    Ok(record)
}

fn duplicate_columns(first: FilledCell, second: FilledCell) -> Diagnostic {
    error!(
        Duplicate,
        "two columns set `{}`",
        clip(&first.column.written, 60)
    )
    .label(second.span, "again here")
    .label(first.span, "first here")
    .help("Fill in only one of them.")
}

impl<'a> FilledCell<'a> {
    fn entry(self, data: Data) -> Entry {
        Entry {
            span: self.span,
            data,
        }
    }

    /// Parses a list or an item that is written as in a vehicle's file.
    fn literal(self) -> Result<Entry, Diagnostic> {
        // Doubled quotes shift the offsets within the cell, so every piece gets the span of the whole cell.
        fn relocated(data: Data, span: Span) -> Entry {
            let data = match data {
                Data::List(all) => Data::List(
                    all.into_iter()
                        .map(|entry| relocated(entry.data, span))
                        .collect(),
                ),
                Data::Record(all) => Data::Record(
                    all.into_iter()
                        .map(|(key, entry)| (Name { span, ..key }, relocated(entry.data, span)))
                        .collect(),
                ),
                data => data,
            };
            Entry { span, data }
        }
        const HELP: &str = "Write a list as in a vehicle's file, with straight quotes: [{ item = \"Rope\", count = 2 }, { item = \"Tent\" }].";
        match toml::value(self.text, self.span) {
            Ok(entry) => Ok(relocated(entry.data, self.span)),
            Err(problem) => Err(Diagnostic::error(problem.code, &problem.message)
                .at(self.span)
                .help(HELP)),
        }
    }

    fn pieces(self, at_commas: bool) -> impl Iterator<Item = FilledCell<'a>> {
        let pieces = self
            .text
            .split(move |c| matches!(c, ';' | '\n') || at_commas && c == ',');
        pieces
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(move |text| FilledCell { text, ..self })
    }
}

struct RowReader<'g> {
    graph: &'g Graph,
    dialect: Dialect,
    problems: Vec<Diagnostic>,
}

impl RowReader<'_> {
    /// Reads an item's inputs from the cells whose headings lead to it in `depth` steps.
    fn record(&mut self, part: PartId, cells: &[FilledCell], depth: usize) -> Record {
        let graph = self.graph;
        let mut inputs: IndexMap<DefId, Vec<FilledCell>> = IndexMap::new();
        for &cell in cells {
            match cell.column.path[depth].find(graph, part) {
                Some(def) if graph[def].role == Role::Input => {
                    inputs.entry(def).or_default().push(cell)
                }
                formula => self
                    .problems
                    .push(self.not_an_input(part, cell.column, depth, formula)),
            }
        }
        let mut record = Record::new();
        for (def, cells) in inputs {
            match self.input(def, &cells, depth) {
                Ok(entry) => record.push((
                    Name {
                        text: graph[def].name.clone(),
                        span: entry.span,
                    },
                    entry,
                )),
                Err(problem) => self.problems.push(problem),
            }
        }
        record
    }

    fn not_an_input(
        &self,
        part: PartId,
        column: &FleetColumn,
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
        error!(UnknownInput, "the heading `{heading}` names no input")
            .at(column.span)
            .help(format!(
                "The inputs are {}. Start a heading with # to keep its column as a note.",
                listed(names.clone(), "and")
            ))
            .suggest(
                &column.path[depth].key,
                names.chain(RESERVED_KEYS.into_iter().filter(|_| depth == 0)),
            )
    }

    /// Reads one input's value. A list may have a column for each position, and the blank ones are left out.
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
            ([], _) => return self.value(def, ty, cells, depth),
            ([first, ..], [second, ..]) => return Err(duplicate_columns(*first, *second)),
            ([first, ..], _) if !ty.is_list() => {
                return Err(self.wrong_heading_shape(def, first.column));
            }
            _ => {}
        }
        let mut positions: BTreeMap<Option<u32>, Vec<FilledCell>> = BTreeMap::new();
        for &cell in cells {
            positions
                .entry(cell.column.path[depth].position)
                .or_default()
                .push(cell);
        }
        let entries = positions
            .values()
            .map(|cells| self.value(def, ty.element(), cells, depth));
        Ok(cells[0].entry(Data::List(entries.collect::<Result<_, _>>()?)))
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
            (_, [cell]) if !has_more_steps(cell) => self.cell(def, ty, *cell),
            (_, [first, second, ..]) if !cells.iter().all(has_more_steps) => {
                Err(duplicate_columns(*first, *second))
            }
            _ => Err(self.wrong_heading_shape(def, cells[0].column)),
        }
    }

    fn wrong_heading_shape(&self, def: DefId, column: &FleetColumn) -> Diagnostic {
        let (graph, name, ty) = (self.graph, &self.graph[def].name, &self.graph[def].ty);
        let position = if ty.is_list() { "[1]" } else { "" };
        let inner = if let Type::Item(part) = ty.element() {
            graph.inputs(*part).next()
        } else {
            None
        };
        let inner = inner.map_or_else(String::new, |inner| format!(".{}", graph[inner].name));
        error!(
            Fleet,
            "this heading does not fit `{name}`, which takes {}",
            graph.describe(ty)
        )
        .at(column.span)
        .help(format!("Write it as in `{name}{position}{inner}`."))
    }

    fn cell(&self, def: DefId, ty: &Type, cell: FilledCell) -> Result<Entry, Diagnostic> {
        let graph = self.graph;
        let data = match ty {
            Type::List(_) if cell.text.starts_with('[') => return cell.literal(),
            Type::List(element) => {
                // Commas separate names that the rules know, unless the names themselves contain commas.
                let is_name = |piece: FilledCell| graph.texts.key_of(piece.text).is_some();
                let at_commas = !matches!(**element, Type::Text | Type::Number(_))
                    && cell.pieces(true).all(is_name)
                    && !cell.pieces(false).all(is_name);
                Data::List(
                    cell.pieces(at_commas)
                        .map(|piece| self.cell(def, element, piece))
                        .collect::<Result<_, _>>()?,
                )
            }
            Type::Item(part) if !matches!(graph[def].domain, Domain::Link { .. }) => {
                // A bare name stands for an item with just its first input set.
                let takes_name =
                    |&first: &DefId| graph[first].ty.is_name() && !cell.text.starts_with('{');
                let Some(first) = graph.inputs(*part).next().filter(takes_name) else {
                    return cell.literal();
                };
                Data::Record(vec![(
                    Name {
                        text: graph[first].name.clone(),
                        span: cell.span,
                    },
                    cell.entry(Data::Text(cell.text.to_owned())),
                )])
            }
            Type::Number(_) => Data::Text(self.number(cell)?),
            _ => Data::Text(cell.text.to_owned()),
        };
        Ok(cell.entry(data))
    }

    /// Gives a number a decimal point, and the heading's unit unless it has its own.
    fn number(&self, cell: FilledCell) -> Result<String, Diagnostic> {
        let number = self.dialect.number(cell.text).map_err(|ambiguous| {
            Diagnostic::error(Code::AmbiguousNumber, ambiguous.cause())
                .at(cell.span)
                .help(ambiguous.fix())
        })?;
        let is_bare = || lone_number(&number, cell.span).is_some_and(|quantity| quantity.is_bare());
        Ok(match cell.column.unit.as_deref().filter(|_| is_bare()) {
            Some("%") => format!("{number}%"),
            Some(unit) => format!("{number} {unit}"),
            None => number.into_owned(),
        })
    }
}
