//! Writes a table's headings and cells so that both a person and `import` can read them.

use crate::engine::eval::{Evaluator, Place};
use crate::formats::PlainCell;
use crate::formats::import::implies_unit;
use crate::language::graph::{Content, DefId, Graph, RowId, Table, Type, Value};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::language::source::words::{clip, label, single_spaced, yes_or_no};
use crate::language::syntax;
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
        (_, Some(die)) => {
            let dice = die.heading();
            if syntax::formula(&column.name, column.span).is_ok_and(|it| it.plain_dice().is_some())
            {
                return dice;
            }
            dice
        }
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
        let (table, cell) = (&graph[graph[row].table], graph[row].cells[index]);
        let column = &table.columns[index];
        let redirects = !graph[row].instead.is_empty();
        let is_key = table.keys.contains(&index);
        // A die's totals, bands and redirections are copied as they were written.
        let is_copied = column.die.is_some()
            || matches!(cell.content, Content::NotAvailable)
                && (is_key && column.ty.measure().is_some()
                    || redirects && (is_key || &*column.name == "instead"));
        // A cell that was left blank has the span of its whole row.
        let is_blank = cell.span == graph[row].span && !table.is_grid;
        match cell.content {
            _ if is_copied && is_blank => ExportedCell::text(NOT_AVAILABLE),
            _ if is_copied => ExportedCell::text(&self.sources.text(cell.span).replace("\\|", "|")),
            Content::NotAvailable => ExportedCell::text(NOT_AVAILABLE),
            Content::Constant(value) => self.value(value, &column.ty),
            Content::Formula(def) => match self.evaluator.value(Place::of_vehicle(def)) {
                value if !value.is_failure() => self.value(value, &column.ty),
                _ => {
                    self.formulas.push(graph.cell_name(row, index));
                    ExportedCell::text(&self.formula(def))
                }
            },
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

    /// Writes a cell's formula, with each house rule's change substituted into it.
    fn formula(&self, def: DefId) -> String {
        const LONGEST: usize = 2_000;
        let graph = self.graph();
        let steps = graph
            .steps(def)
            .into_iter()
            .filter_map(|step| graph[step].formula)
            .map(|node| self.sources.text(graph.span(node)));
        steps.fold(String::new(), |before, step| {
            let is_letter = |c: char| c.is_alphanumeric() || c == '_';
            let words = step.split_inclusive(|c| !is_letter(c)).map(|piece| {
                match piece.strip_prefix("previous") {
                    Some(rest) if !rest.starts_with(is_letter) => format!("({before}){rest}"),
                    _ => piece.to_owned(),
                }
            });
            clip(&single_spaced(&words.collect::<String>()), LONGEST).into_owned()
        })
    }
}
