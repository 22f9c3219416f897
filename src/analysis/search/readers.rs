//! Finds the definitions that might be changed by others, without looking at any vehicle.

use crate::language::graph::{Content, DefId, Graph, Node, NodeId, TableId, Type};
use rustc_hash::FxHashMap;

/// For each definition, and then for each column of a table, those that might read it.
#[derive(Default)]
pub struct Readers {
    readers: Vec<Vec<usize>>,
    columns: FxHashMap<(TableId, u32), usize>,
    definitions: usize,
    /// The definitions that hold a `least` or a `greatest`.
    goals: Vec<DefId>,
}

impl Readers {
    pub fn new(graph: &Graph) -> Readers {
        let definitions = graph.definitions.len();
        let mut all = Readers {
            readers: vec![Vec::new(); definitions],
            definitions,
            ..Readers::default()
        };
        for (reader, definition) in graph.definitions.iter().enumerate() {
            if let Some(when) = definition.when {
                all.readers[when.index()].push(reader);
            }
            for node in graph.nodes_of(definition.formulas()) {
                if matches!(graph[node], Node::Goal { .. }) {
                    all.goals.push(DefId(reader as u32));
                }
                for read in all.read_at(graph, node) {
                    all.readers[read].push(reader);
                }
            }
        }
        for row in &graph.rows {
            for (column, cell) in row.cells.iter().enumerate() {
                if let Content::Formula(def) = cell.content {
                    let column = all.column(row.table, column as u32);
                    all.readers[def.index()].push(column);
                }
            }
        }
        all
    }

    fn column(&mut self, table: TableId, column: u32) -> usize {
        *self.columns.entry((table, column)).or_insert_with(|| {
            self.readers.push(Vec::new());
            self.readers.len() - 1
        })
    }

    fn read_at(&mut self, graph: &Graph, node: NodeId) -> Vec<usize> {
        let name_of_item = |&piece: &NodeId| match graph.type_of(piece).element() {
            Type::Item(part) => graph[*part].values.get("name").map(|name| name.index()),
            _ => None,
        };
        match &graph[node] {
            Node::Read(def) | Node::Field(_, def) | Node::Call(def, _) => vec![def.index()],
            Node::Operation(operation, _) if let Some(def) = operation.asks_about() => {
                vec![def.index()]
            }
            Node::Settle { start, pass } => vec![start.index(), pass.index()],
            Node::Operation(operation, pieces) if operation.writes_text() => {
                pieces.iter().filter_map(name_of_item).collect()
            }
            Node::Cell(row, column) if let Type::Row(table) = graph.type_of(*row) => {
                vec![self.column(*table, *column)]
            }
            _ => Vec::new(),
        }
    }

    /// Says for each definition whether working it out might mean seeking a goal.
    pub fn of_goals(&self) -> Vec<bool> {
        self.of(self.goals.iter().copied())
    }

    /// Says for each definition whether it is one of these, or might be changed by one.
    pub fn of(&self, changed: impl IntoIterator<Item = DefId>) -> Vec<bool> {
        let mut reached = vec![false; self.readers.len()];
        let mut open: Vec<usize> = changed.into_iter().map(DefId::index).collect();
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut reached[next], true) {
                open.extend(&self.readers[next]);
            }
        }
        reached.truncate(self.definitions);
        reached
    }
}
