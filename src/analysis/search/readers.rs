//! Finds the definitions that might be changed by others, without looking at any vehicle.

use super::pieces::Picks;
use crate::engine::eval::Place;
use crate::language::graph::{Content, DefId, Graph, Node, NodeId, PartId, TableId, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each definition, and then for each column of a table, those that might read it.
#[derive(Default)]
pub struct Readers {
    readers: Vec<Vec<Reader>>,
    columns: FxHashMap<(TableId, u32), usize>,
    definitions: usize,
    /// The definitions that hold a `least` or a `greatest`.
    goals: Vec<DefId>,
    /// The definitions that are `starting at` a guess.
    loops: Vec<DefId>,
}

#[derive(Clone, Copy)]
struct Reader {
    index: usize,
    /// Whether it might read the value of another item than its own.
    crosses: bool,
    node: Option<NodeId>,
}

/// What one input of one item might change.
pub struct Reach {
    source: Place,
    /// For each definition, whether it might change in the source's item, and in any other.
    changes: Vec<[bool; 2]>,
    /// The nodes that are known to read some other item than the source's.
    elsewhere: FxHashSet<NodeId>,
}

impl Reach {
    pub fn holds(&self, place: Place) -> bool {
        self.holds_read(place.def.index(), place.item == self.source.item)
    }

    pub fn holds_any(&self, def: DefId) -> bool {
        self.holds_read(def.index(), true)
    }

    fn holds_read(&self, read: usize, may_be_of_source: bool) -> bool {
        let [in_own, in_others] = self.changes[read];
        in_others || in_own && may_be_of_source
    }
}

impl Readers {
    pub fn new(graph: &Graph) -> Readers {
        let definitions = graph.definitions.len();
        let mut all = Readers {
            readers: vec![Vec::new(); definitions],
            definitions,
            ..Readers::default()
        };
        for row in &graph.rows {
            for (column, cell) in row.cells.iter().enumerate() {
                if let Content::Formula(def) = cell.content {
                    let index = all.column(row.table, column as u32);
                    all.readers[def.index()].push(Reader {
                        index,
                        crosses: true,
                        node: None,
                    });
                }
            }
        }
        for (index, definition) in graph.definitions.iter().enumerate() {
            if let Some(when) = definition.when {
                all.readers[when.index()].push(Reader {
                    index,
                    crosses: false,
                    node: None,
                });
            }
            for node in graph.nodes_of(definition.formulas()) {
                match graph[node] {
                    Node::Goal { .. } => all.goals.push(DefId(index as u32)),
                    Node::Settle { .. } => all.loops.push(DefId(index as u32)),
                    _ => {}
                }
                let crosses = crosses(graph, definition.owner, node);
                for read in all.read_at(graph, node) {
                    all.readers[read].push(Reader {
                        index,
                        crosses,
                        node: Some(node),
                    });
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

    fn read_at(&self, graph: &Graph, node: NodeId) -> Vec<usize> {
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
                Vec::from_iter(self.columns.get(&(*table, *column)).copied())
            }
            _ => Vec::new(),
        }
    }

    /// Says for each definition whether working it out might mean seeking a goal.
    pub fn of_goals(&self) -> Vec<bool> {
        self.of(self.goals.iter().copied())
    }

    /// Says for each definition whether working it out might mean solving a loop.
    pub fn of_loops(&self) -> Vec<bool> {
        self.of(self.loops.iter().copied())
    }

    /// Says for each definition whether it is one of these, or might be changed by one.
    pub fn of(&self, changed: impl IntoIterator<Item = DefId>) -> Vec<bool> {
        let changes = self.reach_of_all(changed).changes.into_iter();
        changes
            .take(self.definitions)
            .map(|[_, in_any]| in_any)
            .collect()
    }

    pub fn reach(&self, source: Place, picks: &Picks) -> Reach {
        let others = picks.iter().filter(|&(_, &item)| item != source.item);
        let elsewhere = others.map(|(&node, _)| node).collect();
        Reach {
            source,
            changes: self.spread([source.def], false, &elsewhere),
            elsewhere,
        }
    }

    /// Gives what these definitions might change, in any item.
    pub fn reach_of_all(&self, changed: impl IntoIterator<Item = DefId>) -> Reach {
        let elsewhere = FxHashSet::default();
        Reach {
            source: Place::default(),
            changes: self.spread(changed, true, &elsewhere),
            elsewhere,
        }
    }

    /// Whether one piece of a place's formula is within a reach.
    pub fn reaches_piece(&self, graph: &Graph, reach: &Reach, place: Place, piece: NodeId) -> bool {
        graph.nodes_of([piece]).any(|node| {
            let may_be_of_source = !reach.elsewhere.contains(&node)
                && (place.item == reach.source.item
                    || crosses(graph, graph[place.def].owner, node));
            self.read_at(graph, node)
                .into_iter()
                .any(|read| reach.holds_read(read, may_be_of_source))
        })
    }

    fn spread(
        &self,
        changed: impl IntoIterator<Item = DefId>,
        crosses: bool,
        elsewhere: &FxHashSet<NodeId>,
    ) -> Vec<[bool; 2]> {
        let mut reached = vec![[false; 2]; self.readers.len()];
        let mut open: Vec<(usize, bool)> = changed
            .into_iter()
            .map(|def| (def.index(), crosses))
            .collect();
        while let Some((next, has_crossed)) = open.pop() {
            if !std::mem::replace(&mut reached[next][usize::from(has_crossed)], true) {
                let sees_it = |it: &&Reader| {
                    has_crossed || it.node.is_none_or(|node| !elsewhere.contains(&node))
                };
                let readers = self.readers[next].iter().filter(sees_it);
                open.extend(readers.map(|it| (it.index, has_crossed || it.crosses)));
            }
        }
        reached
    }
}

/// Whether a node of one of this part's formulas might read the value of another item.
fn crosses(graph: &Graph, part: PartId, node: NodeId) -> bool {
    match graph[node] {
        Node::Read(def) | Node::Call(def, _) => graph[def].owner != part,
        _ => true,
    }
}
