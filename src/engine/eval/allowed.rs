//! The rows that a `where` lets stand.
//!
//! A `where` is tried on every row that the roll could reach. Most rows of a long table have the
//! same cells in the columns that it reads, so it is tried on only one row of each such group.

use super::Evaluator;
use super::different::Undrawn;
use crate::language::graph::{Graph, Node, NodeId, Operation, RowId, SectionId, Value};
use rustc_hash::FxHashMap;

/// A row is compared with only this many groups, so that unlike rows don't take quadratic time.
const MOST_GROUPS: usize = 32;
const MOST_KEPT: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Allowed<'g> {
    /// The rows that passed, or [`Value::Absent`] if there is no `where`.
    pub rows: Value,
    columns: Option<&'g [usize]>,
    /// The rows that have not come up yet, if none may come up twice.
    pub undrawn: Option<&'g Undrawn>,
}

/// The rows that each `where` is tried on, for each section. They hold for every vehicle.
#[derive(Default)]
pub struct Candidates {
    /// Each list comes with the number of rows that it stands for.
    lists: FxHashMap<(NodeId, SectionId), (Vec<Value>, usize)>,
    kept: usize,
}

impl<'g> Allowed<'g> {
    /// Narrows these rows to those that have not come up yet.
    pub fn among(self, undrawn: Option<&'g Undrawn>) -> Allowed<'g> {
        Allowed { undrawn, ..self }
    }

    /// `rows` is the value of the node `filter`.
    pub fn new(graph: &'g Graph, rows: Value, filter: NodeId) -> Allowed<'g> {
        let columns = match graph[filter] {
            Node::For { list, .. }
                if let Node::Operation(Operation::Reachable(columns), _) = &graph[list] =>
            {
                columns.as_deref().map(Vec::as_slice)
            }
            _ => None,
        };
        Allowed {
            rows,
            columns,
            undrawn: None,
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn candidates(
        &mut self,
        node: NodeId,
        section: SectionId,
        columns: Option<&[usize]>,
    ) -> Value {
        let graph = self.graph;
        if self.candidates.kept > MOST_KEPT {
            self.candidates = Candidates::default();
        }
        let Candidates { lists, kept } = &mut self.candidates;
        let (rows, all) = lists.entry((node, section)).or_insert_with(|| {
            let (mut rows, mut all) = (Vec::new(), 0);
            let sections = graph.reachable(section).into_iter();
            for &row in sections.flat_map(|section| &graph[section].rows) {
                let is_alike = |&other: &Value| stands_for(graph, other, row, columns);
                if graph[row].instead.is_empty() && !rows.iter().take(MOST_GROUPS).any(is_alike) {
                    rows.push(Value::Row(row));
                }
                all += 1;
            }
            *kept += rows.len() + 4;
            (rows, all)
        });
        // A vehicle is charged the same, whatever came before it.
        self.steps += *all as u64;
        let list = self.store.add_list(rows);
        if self.has_room(0) {
            list
        } else {
            self.exhausted()
        }
    }

    pub(super) fn allows(&self, allowed: Allowed, row: RowId) -> bool {
        let is_alike = |&passed: &Value| stands_for(self.graph, passed, row, allowed.columns);
        allowed.rows == Value::Absent || self.store.elements(&allowed.rows).iter().any(is_alike)
    }
}

fn stands_for(graph: &Graph, other: Value, row: RowId, columns: Option<&[usize]>) -> bool {
    let Value::Row(other) = other else {
        return false;
    };
    let is_alike =
        |&column: &usize| graph[other].cells[column].content == graph[row].cells[column].content;
    other == row || columns.is_some_and(|columns| columns.iter().all(is_alike))
}
