//! Writes a table's headings and cells so that both a person and `import` can read them.

use crate::analysis::table_cells::{CellReading, die_heading, read_cell};
use crate::engine::eval::Evaluator;
use crate::formats::PlainCell;
use crate::formats::import::implies_unit;
use crate::language::graph::{Graph, RowId, Table, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::language::source::words::{label, yes_or_no};
use itertools::Itertools;

pub const NOT_AVAILABLE: &str = "--";

pub struct CellReader<'r> {
    pub evaluator: Evaluator<'r>,
    pub sources: &'r Sources,
    /// The cells that have no value without a vehicle.
    pub formulas: Vec<String>,
}

#[derive(Clone)]
pub struct ExportedCell {
    /// The cell without its unit, for use under a heading that gives it.
    pub bare: PlainCell,
    /// The cell with its unit.
    pub full: String,
}

impl ExportedCell {
    pub fn text(text: &str) -> ExportedCell {
        ExportedCell {
            bare: PlainCell::text(text),
            full: text.to_owned(),
        }
    }
}

/// Writes a heading such as `Capacity (lb)`. It names a type only if the cells suggest another.
pub fn heading<'c>(
    graph: &Graph,
    table: &Table,
    index: usize,
    mut cells: impl Iterator<Item = &'c ExportedCell> + Clone,
) -> String {
    let column = &table.columns[index];
    let is_digit = |c: char| c.is_ascii_digit();
    let is_words = |cell: &ExportedCell| {
        let mut words = cell.full.split(|c: char| !c.is_alphabetic());
        words.any(|word| word.chars().count() > 1)
            && yes_or_no(&cell.full).is_none()
            && !cell.full.contains(is_digit)
    };
    let has_comma = |cell: &ExportedCell| {
        let mut pieces = cell.full.split(',').skip(1);
        pieces.any(|after| after.starts_with(is_digit))
    };
    let filled = cells
        .clone()
        .filter(|cell| !cell.full.is_empty() && cell.full != NOT_AVAILABLE);
    let words = filled.clone().filter(|cell| is_words(cell)).count();
    let are_mostly_words = words > 0 && words * 2 >= filled.count();
    let aside = match (&column.ty, &column.die) {
        (_, Some(die)) => return die_heading(column, die),
        (Type::Number(measure), _) if measure.percent => "%".to_owned(),
        (Type::Number(measure), _)
            if measure.unit.is_plain()
                && (implies_unit(&label(&column.name), graph)
                    || !table.keys.contains(&index)
                        && !cells.any(|cell| cell.bare.number.is_some())) =>
        {
            "number".to_owned()
        }
        (Type::Number(measure), _) => measure.unit.name(),
        (Type::Dice, _) if !cells.any(|cell| cell.full.contains('d')) => "dice".to_owned(),
        (ty, _)
            if ty.is_name()
                && &*column.name != "instead"
                && (cells.clone().any(has_comma) || !are_mostly_words) =>
        {
            "text".to_owned()
        }
        _ => String::new(),
    };
    if aside.is_empty() {
        label(&column.name)
    } else {
        format!("{} ({aside})", label(&column.name))
    }
}

impl<'r> CellReader<'r> {
    pub fn graph(&self) -> &'r Graph {
        self.evaluator.graph
    }

    pub fn cell(&mut self, row: RowId, index: usize) -> ExportedCell {
        let graph = self.graph();
        match read_cell(&mut self.evaluator, self.sources, row, index) {
            CellReading::NotAvailable => ExportedCell::text(NOT_AVAILABLE),
            CellReading::Written(text) => ExportedCell::text(&text),
            CellReading::Value(value) => {
                self.value(value, &graph[graph[row].table].columns[index].ty)
            }
            CellReading::Formula(formula) => {
                self.formulas.push(graph.cell_name(row, index));
                ExportedCell::text(&formula)
            }
        }
    }

    fn value(&mut self, value: Value, ty: &Type) -> ExportedCell {
        match (value, ty.measure()) {
            (Value::Number(x), Some(measure)) => {
                let full = measure.show_in_full(x);
                let bare = if measure.percent {
                    PlainCell::number(digits::clean(x * 100.0), &full)
                } else {
                    PlainCell::plain(x)
                };
                ExportedCell { bare, full }
            }
            (Value::List { .. }, _) => {
                let elements = self.evaluator.store.elements(&value).to_vec();
                let text = |element| self.value(element, ty.element()).full;
                ExportedCell::text(&elements.into_iter().map(text).join(", "))
            }
            _ => ExportedCell::text(&self.evaluator.show(value, ty)),
        }
    }
}
