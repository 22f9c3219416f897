//! Keeps track of the rows that `roll 3 different Finds` can still give.

use crate::language::graph::{Graph, RowId, SectionId};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Undrawn {
    rows: FxHashSet<RowId>,
    /// For each section, how many of its own rows are left.
    own: FxHashMap<SectionId, usize>,
    /// For each section, those that have a row which leads to it.
    sources: FxHashMap<SectionId, FxHashSet<SectionId>>,
    /// The sections on which a roll can still end at a new row.
    live: FxHashSet<SectionId>,
}

impl Undrawn {
    /// `rows` are those that a roll on `start`, by `column`, may give.
    pub fn new(graph: &Graph, start: SectionId, column: usize, rows: Vec<RowId>) -> Undrawn {
        let mut undrawn = Undrawn {
            rows: rows.iter().copied().collect(),
            own: FxHashMap::default(),
            sources: FxHashMap::default(),
            live: FxHashSet::default(),
        };
        for row in rows {
            *undrawn.own.entry(graph[row].section).or_default() += 1;
        }
        for section in graph.reachable(start) {
            let landings = graph.landings(section, column);
            for &target in landings.flat_map(|row| &graph[row].instead) {
                undrawn.sources.entry(target).or_default().insert(section);
            }
        }
        undrawn.find_live();
        undrawn
    }

    pub fn is_live(&self, section: SectionId) -> bool {
        self.live.contains(&section)
    }

    /// Tells whether a roll that lands here can give nothing new, and so is thrown again.
    pub fn is_spent(&self, graph: &Graph, row: RowId) -> bool {
        match &graph[row].instead[..] {
            [] => !self.rows.contains(&graph.first_named(row)),
            sections => !sections.iter().any(|&section| self.is_live(section)),
        }
    }

    /// Takes a row out, and returns the steps that this cost.
    pub fn draw(&mut self, graph: &Graph, row: RowId) -> u64 {
        if self.rows.remove(&row)
            && let Some(left) = self.own.get_mut(&graph[row].section)
        {
            *left -= 1;
            if *left == 0 {
                return self.find_live();
            }
        }
        1
    }

    fn find_live(&mut self) -> u64 {
        self.own.retain(|_, left| *left > 0);
        self.live.clear();
        let (mut open, mut steps) = (Vec::from_iter(self.own.keys().copied()), 0);
        while let Some(section) = open.pop() {
            if self.live.insert(section) {
                open.extend(self.sources.get(&section).into_iter().flatten());
            }
            steps += 1;
        }
        steps
    }
}
