//! The nodes of the graph.

use super::{Choices, DefId, NodeId, PartId, TextId, Value};
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};
use std::sync::Arc;

/// One step of a formula. Runs of operators are flat, so a formula is safe to walk by recursion.
/// An `Arc<Vec<_>>` is a thin pointer, and stands where a boxed slice would enlarge every node.
#[derive(Clone, Debug)]
pub enum Node {
    /// Stands for a mistake that has been reported. A graph that holds one is not run.
    Broken,
    Constant(Value),
    /// A definition's value for the nearest item, from this one outward, of its owner.
    Read(DefId),
    /// The nearest item of this part, from this one outward.
    This(PartId),
    Field(NodeId, DefId),
    /// A row's cell, by column.
    Cell(NodeId, u32),
    /// An argument, or what a `for`, a `Let`, an `Item` or a `Goal` binds.
    Local(u32),
    Let {
        local: u32,
        value: NodeId,
        body: NodeId,
    },
    /// A run of operators, worked from left to right. A conversion of units is a multiplication.
    Arithmetic(NodeId, Box<[(Operator, NodeId)]>),
    Apply(Function, NodeId),
    Compare(Comparison, NodeId, NodeId),
    Not(NodeId),
    And(Box<[NodeId]>),
    Or(Box<[NodeId]>),
    If(Box<[(NodeId, NodeId)]>, NodeId),
    Call(DefId, Box<[NodeId]>),
    /// A walk over a list. It takes [`Node::FOR_LOCALS`] locals, of which the first is the element.
    For {
        local: u32,
        list: NodeId,
        filter: Option<NodeId>,
        each: NodeId,
    },
    /// Makes an item, which `local` holds while its inputs are worked out.
    Item {
        part: PartId,
        local: u32,
        parent: NodeId,
        inputs: Arc<Vec<(DefId, NodeId)>>,
    },
    WhatIf(NodeId, Box<[Setting]>),
    Goal {
        greatest: bool,
        local: u32,
        from: NodeId,
        to: NodeId,
        condition: NodeId,
    },
    /// A value on a loop, which begins as `start` and becomes `pass` until it stops changing.
    Settle {
        start: DefId,
        pass: DefId,
    },
    /// A test that is false if the look-ups, cells and reads that lead to its operand find nothing.
    Exists(NodeId),
    /// Needs all its operands, and fails if any does.
    Operation(Operation, Box<[NodeId]>),
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub item: NodeId,
    pub def: DefId,
    pub value: NodeId,
}

/// An operation that needs all its operands. Each variant's comment lists those operands.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Elements, or lists of them.
    List,
    /// A list.
    Reduce(Reduction),
    /// A list and a position, counted from 1.
    Position,
    /// The first and the last of a run of whole numbers.
    Range,
    /// A list, and for each key a list of that key's values.
    Arrange(Arrangement),
    /// A list of one value, and the list to find it in.
    PositionOf { as_names: bool },
    /// A list, what goes between its elements, and what goes before the last.
    Join,
    /// A text.
    Lower,
    /// There are no operands.
    Title,
    /// There are no operands. It asks whether the vehicle waives the violation of this name.
    Waived(TextId),
    /// An item, and a value of its own. It gives the items there that are newer, and so may be held.
    Inner,
    /// An item. It asks whether what is given for this input is allowed.
    IsAllowed(DefId),
    /// An item. It asks whether one of these definitions, which are in order, made or was given it.
    ComesFrom(Arc<Vec<DefId>>),
    /// A design. It reads the value of this name.
    DesignValue(TextId),
    /// A design, or a list of them. It gives a sentence on each that is illegal, or else no text.
    IllegalDesigns,
    /// A name, a list, and the names of its elements.
    Pick,
    /// Two values that are not numbers. As names, their case and spacing make no difference.
    Equal { as_names: bool },
    /// A number and dice; or a list of one value, and the list to find it in.
    IsOneOf { as_names: bool },
    /// Pieces of any type.
    Template,
    /// A section and its keys.
    Lookup,
    /// A section.
    Rows,
    /// A row.
    NameOf,
    /// A name and a section, which may hold further sections.
    RowNamed,
    /// A name.
    Choose(Arc<Choices>),
    /// An item.
    Given(DefId),
    /// An item.
    Applies(DefId),
    /// A count and the sides.
    MakeDice,
    /// Dice and whole numbers, with one of these operators between each two.
    DiceArithmetic(Arc<Vec<Operator>>),
    /// A section: every row that rolling on it could end at.
    /// Of rows that have the same cells in these columns, one may stand for all.
    Reachable(Option<Arc<Vec<usize>>>),
    /// Dice or a section; how many times, if `many`; and the rows allowed, if there is a `where`.
    /// With `different`, no row comes up twice.
    Roll {
        column: u32,
        many: bool,
        different: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Sort,
    /// This gives the only list that holds lists, and only a `for` ever reads it.
    Group,
    Distinct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    Count,
    Any,
    All,
    First,
}

impl Operation {
    /// Gives the value of its item that this asks about.
    pub fn asks_about(&self) -> Option<DefId> {
        match *self {
            Operation::Given(def) | Operation::Applies(def) | Operation::IsAllowed(def) => {
                Some(def)
            }
            _ => None,
        }
    }

    /// Says whether it writes its operands out as text, which shows an item by its name.
    pub fn writes_text(&self) -> bool {
        matches!(self, Operation::Template | Operation::Join)
    }
}

impl Node {
    /// A `for` keeps three locals: the element, the rest of the list, and where the results begin.
    pub const FOR_LOCALS: u32 = 3;

    /// Visits each operand, saying whether it is always evaluated with this node, in its what-if.
    pub fn operands(&self, mut visit: impl FnMut(NodeId, bool)) {
        match self {
            Node::Broken
            | Node::Constant(_)
            | Node::Read(_)
            | Node::This(_)
            | Node::Local(_)
            | Node::Settle { .. } => {}
            Node::Field(of, _)
            | Node::Cell(of, _)
            | Node::Apply(_, of)
            | Node::Not(of)
            | Node::Exists(of) => visit(*of, true),
            Node::Compare(_, first, second) => {
                visit(*first, true);
                visit(*second, true);
            }
            Node::Let { value, body, .. } => {
                visit(*value, true);
                visit(*body, true);
            }
            Node::Arithmetic(first, rest) => {
                visit(*first, true);
                rest.iter().for_each(|(_, right)| visit(*right, true));
            }
            Node::And(all) | Node::Or(all) => all
                .iter()
                .enumerate()
                .for_each(|(index, node)| visit(*node, index == 0)),
            Node::If(branches, otherwise) => {
                for (index, (condition, then)) in branches.iter().enumerate() {
                    visit(*condition, index == 0);
                    visit(*then, false);
                }
                visit(*otherwise, false);
            }
            Node::Call(_, all) | Node::Operation(_, all) => {
                all.iter().for_each(|node| visit(*node, true))
            }
            Node::For {
                list, filter, each, ..
            } => {
                visit(*list, true);
                filter.iter().for_each(|node| visit(*node, false));
                visit(*each, false);
            }
            Node::Item { parent, inputs, .. } => {
                visit(*parent, true);
                inputs.iter().for_each(|(_, value)| visit(*value, true));
            }
            Node::WhatIf(body, settings) => {
                for setting in settings {
                    visit(setting.item, true);
                    visit(setting.value, true);
                }
                visit(*body, false);
            }
            Node::Goal {
                from,
                to,
                condition,
                ..
            } => [*from, *to, *condition]
                .into_iter()
                .for_each(|node| visit(node, true)),
        }
    }
}
