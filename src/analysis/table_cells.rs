//! Reads a table's cells as the house rules leave them, with no vehicle in mind.

use super::explain::fill::one_line;
use crate::engine::eval::{Evaluator, Place, Program};
use crate::language::diagnostic::Outcome;
use crate::language::graph::{Column, Content, DefId, Graph, PartId, Role, RowId, Value};
use crate::language::quantity::dice::Dice;
use crate::language::source::Sources;
use crate::language::source::words::{clip, fold, label, single_spaced};
use crate::language::syntax;
use crate::project::RuleSelection;
use indexmap::IndexMap;

pub enum CellReading {
    NotAvailable,
    /// A die's totals, a band or a redirection, as its author wrote it.
    Written(String),
    Value(Value),
    /// A formula that has no value without a vehicle.
    Formula(String),
}

/// Compiles the rules without the inputs' defaults, so that a cell that depends on the vehicle is
/// read as a formula, and not as one vehicle's value.
pub fn without_vehicle(selection: &RuleSelection) -> Outcome<Program> {
    let mut graph = selection.graph(&[])?;
    for def in &mut graph.definitions {
        if def.role == Role::Input && def.owner == PartId::VEHICLE {
            def.formula = None;
        }
    }
    Ok(Program::new(graph))
}

pub fn read_cell(
    evaluator: &mut Evaluator,
    sources: &Sources,
    row: RowId,
    index: usize,
) -> CellReading {
    let graph = evaluator.graph;
    let table = &graph[graph[row].table];
    let (column, content) = (&table.columns[index], graph[row].cells[index].content);
    let redirects = !graph[row].instead.is_empty();
    let is_key = table.keys.contains(&index);
    let is_copied = column.die.is_some()
        || content == Content::NotAvailable
            && (is_key && column.ty.measure().is_some()
                || redirects && (is_key || &*column.name == "instead"));
    match content {
        _ if is_copied => as_written(graph, sources, row, index),
        Content::NotAvailable => CellReading::NotAvailable,
        Content::Constant(value) => CellReading::Value(value),
        Content::Formula(def) => match evaluator.value(Place::of_vehicle(def)) {
            value if value.is_failure() => CellReading::Formula(formula(graph, sources, def)),
            value => CellReading::Value(value),
        },
    }
}

pub fn as_written(graph: &Graph, sources: &Sources, row: RowId, index: usize) -> CellReading {
    let (row, span) = (&graph[row], graph[row].cells[index].span);
    // A cell that was left blank has the span of its whole row.
    if span == row.span && !graph[row.table].is_grid && row.cells.len() > 1 {
        return CellReading::NotAvailable;
    }
    let text = sources.text(span);
    // A house rule's `change` writes the cell in quotes.
    let unquoted = || text.strip_prefix('"')?.strip_suffix('"');
    let text = unquoted()
        .filter(|_| !row.span.contains(span))
        .unwrap_or(text);
    CellReading::Written(text.replace("\\|", "|"))
}

/// Writes a heading such as `2d6` or `Fast (d100)`.
pub fn die_heading(column: &Column, die: &Dice) -> String {
    if syntax::formula(&column.name, column.span).is_ok_and(|it| it.plain_dice().is_some()) {
        die.heading()
    } else {
        format!("{} ({})", label(&column.name), die.heading())
    }
}

/// A grid as it is printed. The graph holds it as a row for each of its cells.
pub struct Grid<'c, Cell> {
    pub across: Vec<&'c Cell>,
    /// Each key down, with a cell for each key across unless there is none.
    pub lines: Vec<(&'c Cell, Vec<Option<&'c Cell>>)>,
}

impl<'c, Cell> Grid<'c, Cell> {
    /// Each of `rows` is a key down, a key across, and their cell.
    pub fn of(rows: &'c [Vec<Cell>], text: impl Fn(&Cell) -> &str) -> Self {
        let keys = |side: usize| {
            let mut keys = IndexMap::new();
            for row in rows {
                keys.entry(fold(text(&row[side]))).or_insert(&row[side]);
            }
            keys
        };
        let (down, across) = (keys(0), keys(1));
        let blank = |&key: &&'c Cell| (key, vec![None; across.len()]);
        let mut lines: Vec<_> = down.values().map(blank).collect();
        for row in rows {
            let line = down.get_index_of(&fold(text(&row[0])));
            let column = across.get_index_of(&fold(text(&row[1])));
            if let Some((line, column)) = line.zip(column) {
                lines[line].1[column] = Some(&row[2]);
            }
        }
        let across = across.into_values().collect();
        Grid { across, lines }
    }
}

/// Writes a cell's formula, with each house rule's change substituted into it.
fn formula(graph: &Graph, sources: &Sources, def: DefId) -> String {
    const LONGEST: usize = 2_000;
    let steps = graph
        .steps(def)
        .into_iter()
        .filter_map(|step| graph[step].formula)
        .map(|node| one_line(sources.text(graph.span(node))));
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
