//! The type of every node. Most share a few, so each is kept once.

use super::Type;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct NodeTypes {
    of_nodes: Vec<u32>,
    distinct: Vec<Type>,
    positions: FxHashMap<Identity, u32>,
}

/// A type's kind and what it holds. An address stays its own, since `distinct` keeps it in use.
type Identity = (std::mem::Discriminant<Type>, usize, u32);

fn identity(ty: &Type) -> Identity {
    let (first, second) = match ty {
        Type::Unknown | Type::Nothing | Type::YesNo | Type::Text | Type::Dice => (0, 0),
        Type::Number(measure) => {
            let flags = u32::from(measure.whole) * 2 + u32::from(measure.percent);
            (measure.unit.address(), flags)
        }
        Type::Choice(choices) => (Arc::as_ptr(choices).addr(), 0),
        Type::List(element) => (Arc::as_ptr(element).addr(), 0),
        Type::Design(ruleset) => (ruleset.as_ref().map_or(0, |it| Arc::as_ptr(it).addr()), 0),
        Type::Row(table) => (table.index(), 0),
        Type::Section(table, depth) => (table.index(), *depth),
        Type::Item(part) => (part.index(), 0),
    };
    (std::mem::discriminant(ty), first, second)
}

impl NodeTypes {
    #[inline]
    pub fn get(&self, node: usize) -> &Type {
        &self.distinct[self.of_nodes[node] as usize]
    }

    pub fn push(&mut self, ty: Type) {
        let position = self.positions.entry(identity(&ty)).or_insert_with(|| {
            self.distinct.push(ty);
            self.distinct.len() as u32 - 1
        });
        self.of_nodes.push(*position);
    }

    /// Gives one node a type that no other shares.
    pub fn replace(&mut self, node: usize, ty: Type) {
        self.of_nodes[node] = self.distinct.len() as u32;
        self.distinct.push(ty);
    }

    /// Forgets the types of all but the first `nodes`.
    pub fn truncate(&mut self, nodes: usize) {
        self.of_nodes.truncate(nodes);
    }
}
