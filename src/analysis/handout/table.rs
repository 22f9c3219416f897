//! Lays one table out as a rulebook would print it.

use super::authors::Authors;
use super::{
    CellKind, HandoutCell, HandoutColumn, HandoutRow, HandoutSection, HandoutTable, wording,
};
use crate::analysis::table_cells::{CellReading, Grid, as_written, die_heading, read_cell};
use crate::engine::eval::Evaluator;
use crate::language::graph::{Column, Content, Graph, RowId, SectionId, Table, Type, Value};
use crate::language::source::Sources;
use crate::language::source::words::{is_dash, label};
use indexmap::IndexMap;
use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

pub struct TableReader<'r> {
    pub evaluator: Evaluator<'r>,
    pub authors: &'r Authors<'r>,
    pub sources: &'r Sources,
}

/// A table's cells, a row of the graph's at a time, with a cell for every column.
type Cells = Vec<Vec<HandoutCell>>;

impl TableReader<'_> {
    pub fn table(&mut self, section: SectionId) -> HandoutTable {
        let graph = self.evaluator.graph;
        let table = &graph[graph[section].table];
        let rows = in_order(graph, section);
        let cells = self.cells(table, &rows);
        let added_by = self.authors.at(table.span);
        let columns = table
            .columns
            .iter()
            .enumerate()
            .map(|(index, column)| HandoutColumn {
                heading: heading(table, column, cells.iter().map(|row| &row[index])),
                numeric: column.ty.measure().is_some() && !is_key_or_die(table, index),
                added_by: self
                    .authors
                    .at(column.span)
                    .filter(|&rule| Some(rule) != added_by),
            });
        let columns = columns.collect_vec();
        let removed = self.authors.removed(table, self.sources);
        let in_cells = cells.iter().flatten();
        let house_rules = chain!(
            added_by,
            columns.iter().filter_map(|column| column.added_by),
            removed.iter().map(|row| row.removed_by),
            in_cells.flat_map(|cell| chain!(cell.added_by, cell.changed_by.clone())),
        );
        let mut laid_out = HandoutTable {
            title: wording::table_title(&table.name),
            text: wording::paragraphs(table.doc.as_deref()),
            house_rules: house_rules.unique().sorted().collect(),
            across: None,
            sections: Vec::new(),
            notes: Vec::new(),
            columns,
            added_by,
            removed,
        };
        if table.is_grid {
            laid_out.fill_grid(table, &cells);
        } else {
            laid_out.fill_sections(table, rows.iter().map(|&row| graph[row].section), cells);
        }
        laid_out.add_notes(table);
        laid_out
    }

    fn cells(&mut self, table: &Table, rows: &[RowId]) -> Cells {
        let graph = self.evaluator.graph;
        // Among bands, a lone number is also left as it is written, under the heading's unit.
        let has_bands = |index: usize| {
            let is_band = |&row: &RowId| graph[row].cells[index].content == Content::NotAvailable;
            table.keys.contains(&index)
                && table.columns[index].ty.measure().is_some()
                && rows.iter().any(is_band)
        };
        let have_bands = (0..table.columns.len()).map(has_bands).collect_vec();
        let table_added_by = self.authors.at(table.span);
        let cells = |&row: &RowId| {
            let cell = |(index, &has_bands)| HandoutCell {
                changed_by: self.authors.changers(graph, row, index),
                added_by: graph[row]
                    .added_by
                    .filter(|&rule| Some(rule) != table_added_by),
                ..self.cell(row, index, has_bands)
            };
            have_bands.iter().enumerate().map(cell).collect()
        };
        rows.iter().map(cells).collect()
    }

    fn cell(&mut self, row: RowId, index: usize, has_bands: bool) -> HandoutCell {
        let graph = self.evaluator.graph;
        let table = &graph[graph[row].table];
        let column = &table.columns[index];
        let is_range = column.die.is_some() || has_bands;
        // A row that sends the roll elsewhere has no figures, but may have words.
        let redirects = !graph[row].instead.is_empty();
        let reading = if has_bands || redirects && column.ty.is_name() {
            as_written(graph, self.sources, row, index)
        } else {
            read_cell(&mut self.evaluator, self.sources, row, index)
        };
        let (kind, shown) = match reading {
            CellReading::Value(value) => (CellKind::Value, self.show(value, &column.ty)),
            CellReading::Formula(formula) => (CellKind::Formula, wording::formula(&formula)),
            CellReading::Written(text) if !text.chars().all(is_dash) => (
                if is_range {
                    CellKind::Range
                } else {
                    CellKind::Value
                },
                text,
            ),
            _ if !is_range && (redirects || is_instead(table, column)) => {
                (CellKind::Value, String::new())
            }
            _ => return HandoutCell::unavailable(),
        };
        HandoutCell {
            shown,
            kind,
            ..HandoutCell::default()
        }
    }

    /// Every number of a handout becomes text here. A list is shown whole, however long it is.
    fn show(&mut self, value: Value, ty: &Type) -> String {
        if let Value::List { len: 1.., .. } = value {
            let elements = self.evaluator.store.elements(&value).to_vec();
            let mut shown = elements.into_iter().map(|it| self.show(it, ty.element()));
            return shown.join(", ");
        }
        self.evaluator.show(value, ty)
    }
}

impl HandoutCell {
    fn unavailable() -> HandoutCell {
        HandoutCell {
            shown: "—".to_owned(),
            kind: CellKind::Unavailable,
            ..HandoutCell::default()
        }
    }
}

impl HandoutTable {
    /// The outer keys become the titles of sections, in place of columns.
    fn fill_sections(
        &mut self,
        table: &Table,
        sections: impl Iterator<Item = SectionId>,
        cells: Cells,
    ) {
        let outer = &table.keys[..table.keys.len().saturating_sub(1)];
        let mut filled = IndexMap::new();
        for (section, row) in sections.zip(cells) {
            let key = |&key: &usize| format!("{}: {}", self.columns[key].heading, row[key].shown);
            let section = filled.entry(section).or_insert_with(|| HandoutSection {
                title: (!outer.is_empty()).then(|| outer.iter().map(key).join(" · ")),
                rows: Vec::new(),
            });
            section.rows.push(HandoutRow {
                added_by: row.first().and_then(|cell| cell.added_by),
                cells: without(row, outer),
            });
        }
        self.sections = filled.into_values().collect();
        self.columns = without(std::mem::take(&mut self.columns), outer);
    }

    fn fill_grid(&mut self, table: &Table, cells: &Cells) {
        let Grid { across, lines } = Grid::of(cells, |cell| &cell.shown);
        // A key is new if the first row to have it was added.
        let rows = lines.into_iter().map(|(key, cells)| {
            let cell = |(cell, across): (Option<&HandoutCell>, &&HandoutCell)| {
                let mut cell = cell.cloned().unwrap_or_else(HandoutCell::unavailable);
                let is_unmarked = ![key.added_by, across.added_by].contains(&cell.added_by);
                cell.changed_by
                    .extend(cell.added_by.filter(|_| is_unmarked));
                cell
            };
            HandoutRow {
                cells: chain!([key.clone()], cells.into_iter().zip(&across).map(cell)).collect(),
                added_by: key.added_by,
            }
        });
        self.sections = vec![HandoutSection {
            title: None,
            rows: rows.collect(),
        }];
        let values = cells.iter().map(|row| &row[2]);
        let unit = unit_to_name(&table.columns[2], values);
        self.notes
            .extend(unit.map(|unit| format!("The figures are in {unit}.")));
        let numeric = self.columns[2].numeric;
        self.across = self.columns.drain(1..).next().map(|column| column.heading);
        self.columns.extend(across.iter().map(|key| HandoutColumn {
            heading: key.shown.clone(),
            numeric,
            added_by: key.added_by,
        }));
    }

    fn add_notes(&mut self, table: &Table) {
        let rows = self.sections.iter().flat_map(|section| &section.rows);
        let has = |kind| {
            rows.clone()
                .flat_map(|row| &row.cells)
                .any(|cell| cell.kind == kind)
        };
        let notes = [
            (
                table.interpolate,
                "For a number between two that are listed, work the figure out in proportion.",
            ),
            (
                has(CellKind::Formula),
                "A figure in italics depends on the vehicle.",
            ),
            (has(CellKind::Unavailable), "A dash means not available."),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies);
        self.notes.extend(notes.map(|(_, note)| note.to_owned()));
    }
}

fn without<T>(all: Vec<T>, indices: &[usize]) -> Vec<T> {
    let kept = all
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !indices.contains(index));
    kept.map(|(_, one)| one).collect()
}

fn is_key_or_die(table: &Table, index: usize) -> bool {
    table.keys.contains(&index) || table.columns[index].die.is_some()
}

fn is_instead(table: &Table, column: &Column) -> bool {
    &*column.name == "instead" && table.die_columns().next().is_some()
}

fn heading<'c>(
    table: &Table,
    column: &Column,
    cells: impl Iterator<Item = &'c HandoutCell>,
) -> String {
    match (&column.die, unit_to_name(column, cells)) {
        (Some(die), _) => die_heading(column, die),
        (_, Some(unit)) => format!("{} ({unit})", label(&column.name)),
        _ if is_instead(table, column) => "Roll instead".to_owned(),
        _ => label(&column.name),
    }
}

/// A figure carries its own unit, but a band or a formula may leave it to the column.
fn unit_to_name<'c>(
    column: &Column,
    mut cells: impl Iterator<Item = &'c HandoutCell>,
) -> Option<String> {
    let unit = &column.ty.measure()?.unit;
    let is_needed = cells.any(|cell| matches!(cell.kind, CellKind::Range | CellKind::Formula));
    (is_needed && !unit.is_plain()).then(|| unit.name())
}

/// A house rule's rows are added at the foot. Among totals or bands, they are moved to where a
/// reader would look for them.
fn in_order(graph: &Graph, section: SectionId) -> Vec<RowId> {
    let table = &graph[graph[section].table];
    if table.is_grid {
        return graph[section].rows.clone();
    }
    let inner = graph[section].rows.iter().map(|&row| graph[row].section);
    let ordered = inner.unique().flat_map(|inner| {
        let (inner, mut rows) = (&graph[inner], graph[inner].rows.clone());
        let order: FxHashMap<RowId, usize> = match inner.faces.values().exactly_one() {
            Ok(faces) => faces.iter().map(|&(_, row)| row).zip(0..).collect(),
            Err(_) => {
                let banded = inner.bands.iter().filter_map(|(_, entry)| match entry {
                    Value::Row(row) => Some(*row),
                    _ => None,
                });
                banded.zip(0..).collect()
            }
        };
        if !rows.iter().map(|&row| graph[row].added_by).all_equal() {
            rows.sort_by_key(|row| order.get(row).copied().unwrap_or(usize::MAX));
        }
        rows
    });
    ordered.collect()
}
