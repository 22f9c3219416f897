//! Finds the numbers that tables single out for an input. A hull may come in only a few sizes, which
//! no walk along the numbers would hit.

use crate::language::graph::{DefId, Graph, Node, Operation, TableId, Type, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// At most this many are given on each side of a number.
const MOST: usize = 24;

pub struct Landmarks<'g> {
    graph: &'g Graph,
    /// The keys of each table that has rows for single numbers, and nothing between them.
    points: FxHashMap<TableId, Vec<f64>>,
    /// Each value that is itself a key of a look-up, with that table.
    keys: FxHashSet<(DefId, TableId)>,
}

impl<'g> Landmarks<'g> {
    pub fn new(graph: &'g Graph) -> Landmarks<'g> {
        let sections = graph
            .sections
            .iter()
            .filter(|it| !graph[it.table].interpolate);
        let points = sections.flat_map(|section| {
            let bands = section.bands.iter();
            bands.filter_map(|(band, _)| Some((section.table, band.point()?)))
        });
        let mut keys = FxHashSet::default();
        for node in &graph.nodes {
            if let Node::Operation(Operation::Lookup, operands) = node
                && let Node::Constant(Value::Section(section)) = graph[operands[0]]
            {
                keys.extend(operands.iter().filter_map(|&key| match graph[key] {
                    Node::Read(def) | Node::Field(_, def) => Some((def, graph[section].table)),
                    _ => None,
                }));
            }
        }
        Landmarks {
            graph,
            points: points.into_group_map().into_iter().collect(),
            keys,
        }
    }

    /// Lists the nearest keys, in rising order, of the tables that take this input or its unit.
    pub fn around(&self, def: DefId, x: f64) -> Vec<f64> {
        let unit = self.graph[def].ty.element().measure().map(|it| &it.unit);
        let has_unit = |ty: &Type| {
            let units = unit.filter(|unit| !unit.is_plain()).zip(ty.measure());
            units.is_some_and(|(unit, key)| unit.factor_to(&key.unit) == Some(1.0))
        };
        let takes_it = |&id: &TableId| {
            let table = &self.graph[id];
            self.keys.contains(&(def, id))
                || table
                    .keys
                    .iter()
                    .any(|&key| has_unit(&table.columns[key].ty))
        };
        let points = self
            .points
            .iter()
            .filter(|(id, _)| takes_it(id))
            .flat_map(|(_, points)| points);
        let all = points
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let at = all.partition_point(|&point| point < x);
        all[at.saturating_sub(MOST)..all.len().min(at + MOST)].to_vec()
    }
}
