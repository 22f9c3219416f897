//! Lays each definition's nodes out as instructions, the first time that it is needed.

use crate::language::graph::{
    DefId, Domain, Graph, Node, NodeId, Operation, PartId, Role, Type, Value,
};
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};
use std::sync::OnceLock;

/// The instructions of each definition or node, which are laid out when first needed.
type LazyCode = Vec<OnceLock<Box<[Op]>>>;

/// A graph that has passed its checks. Many threads can evaluate it at once.
#[derive(Debug)]
pub struct Program {
    pub graph: Graph,
    plain: LazyCode,
    traced: OnceLock<LazyCode>,
    /// These are without notes, and then with them.
    pieces: [OnceLock<LazyCode>; 2],
}

/// Operands are on the stack. Where there is a `node`, it is what a failure points at.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Constant(Value),
    Broken,
    /// A value of the vehicle's, whose slot needs no item.
    ReadVehicle {
        def: DefId,
        slot: u32,
        node: NodeId,
    },
    Read {
        def: DefId,
        node: NodeId,
    },
    This(PartId),
    Field {
        def: DefId,
        node: NodeId,
    },
    Cell {
        column: u32,
        node: NodeId,
    },
    Local(u32),
    Store(u32),
    Arithmetic(Operator, NodeId),
    /// Arithmetic with a constant on the right.
    ArithmeticBy(Operator, f64, NodeId),
    Apply(Function, NodeId),
    Compare(Comparison),
    Not,
    Jump(u32),
    /// Takes a condition. A failure stays on the stack as the result, and skips to `end`.
    Branch {
        otherwise: u32,
        end: u32,
    },
    /// Goes on only if the top is `on`. Anything else is the result.
    Continue {
        on: bool,
        end: u32,
    },
    Call {
        function: DefId,
        node: NodeId,
    },
    ForStart {
        local: u32,
        end: u32,
    },
    ForNext {
        local: u32,
        done: u32,
    },
    ForEnd {
        local: u32,
    },
    NewItem {
        part: PartId,
        local: u32,
        node: NodeId,
        end: u32,
    },
    Give {
        local: u32,
        def: DefId,
        node: NodeId,
    },
    Suppose {
        node: NodeId,
        end: u32,
    },
    Leave,
    GoalStart {
        node: NodeId,
        end: u32,
    },
    GoalStep {
        node: NodeId,
        again: u32,
    },
    Settle {
        start: DefId,
        pass: DefId,
    },
    Exists(NodeId),
    Operate(NodeId),
    /// An [`Operation::Equal`] whose sides are often rows, which need no more than comparing.
    Equal(NodeId),
    /// Pushes what the vehicle gives for this input and skips its default, if it gives anything.
    Given {
        end: u32,
    },
    Missing,
    /// Holds the value to its definition's domain, whose operands are above it.
    CheckDomain,
    /// Gives the items that a what-if has made again the values that it sets.
    MatchTwins,
    /// Makes this definition the home of any items in its value that have none.
    Adopt,
    Note(NodeId),
    Return,
}

impl Program {
    pub fn new(graph: Graph) -> Program {
        Program {
            plain: vec![OnceLock::new(); graph.definitions.len()],
            traced: OnceLock::new(),
            pieces: Default::default(),
            graph,
        }
    }

    #[inline]
    pub(super) fn code(&self, def: DefId) -> &[Op] {
        self.plain[def.index()].get_or_init(|| self.lay_out(false, |writer| writer.definition(def)))
    }

    /// Gives code that also notes the value of each node.
    pub(super) fn traced_code(&self, def: DefId) -> &[Op] {
        let all = self
            .traced
            .get_or_init(|| vec![OnceLock::new(); self.plain.len()]);
        all[def.index()].get_or_init(|| self.lay_out(true, |writer| writer.definition(def)))
    }

    /// The code of one node on its own.
    pub(super) fn piece_code(&self, node: NodeId, traced: bool) -> &[Op] {
        let all = self.pieces[usize::from(traced)]
            .get_or_init(|| vec![OnceLock::new(); self.graph.nodes.len()]);
        all[node.index()]
            .get_or_init(|| self.lay_out(traced, |writer| writer.after(&[node], Op::Return)))
    }

    fn lay_out(&self, traced: bool, write: impl FnOnce(&mut CodeWriter)) -> Box<[Op]> {
        let (graph, ops) = (&self.graph, Vec::new());
        let mut writer = CodeWriter { graph, ops, traced };
        write(&mut writer);
        // A copy takes a block of just its size, where shrinking would leave a gap.
        writer.ops[..].into()
    }
}

struct CodeWriter<'g> {
    graph: &'g Graph,
    ops: Vec<Op>,
    traced: bool,
}

impl CodeWriter<'_> {
    fn here(&self) -> u32 {
        self.ops.len() as u32
    }

    /// Keeps a place for an instruction that must know where later ones are.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Broken);
        self.ops.len() - 1
    }

    fn definition(&mut self, def: DefId) {
        let definition = &self.graph[def];
        let guard = definition.when.map(|when| {
            self.read(when, self.graph[when].formula.unwrap_or_default());
            self.reserve()
        });
        let given = (definition.role == Role::Input).then(|| self.reserve());
        match definition.formula {
            Some(formula) => self.node(formula),
            None => self.ops.push(Op::Missing),
        }
        if let Some(given) = given {
            self.ops[given] = Op::Given { end: self.here() };
        }
        for change in &definition.item_changes {
            self.ops.push(Op::Store(change.previous));
            self.node(change.result);
        }
        if !matches!(definition.domain, Domain::Any) {
            for node in definition.domain.nodes() {
                self.untraced(node);
            }
            self.ops.push(Op::CheckDomain);
        }
        let has_items = matches!(definition.ty.element(), Type::Item(_));
        if has_items && definition.role != Role::Function && definition.parameters.is_empty() {
            self.ops.push(Op::MatchTwins);
        }
        if has_items && matches!(definition.role, Role::Input | Role::Formula) {
            self.ops.push(Op::Adopt);
        }
        self.ops.push(Op::Return);
        if let Some(guard) = guard {
            let (otherwise, end) = (self.here(), self.here() - 1);
            self.ops[guard] = Op::Branch { otherwise, end };
            self.ops.extend([Op::Constant(Value::Absent), Op::Return]);
        }
    }

    fn untraced(&mut self, node: NodeId) {
        let traced = std::mem::take(&mut self.traced);
        self.node(node);
        self.traced = traced;
    }

    fn read(&mut self, def: DefId, node: NodeId) {
        let (owner, slot) = (self.graph[def].owner, self.graph[def].slot);
        self.ops.push(if owner == PartId::VEHICLE {
            Op::ReadVehicle { def, slot, node }
        } else {
            Op::Read { def, node }
        });
    }

    fn after(&mut self, operands: &[NodeId], op: Op) {
        operands.iter().for_each(|&operand| self.node(operand));
        self.ops.push(op);
    }

    fn node(&mut self, node: NodeId) {
        match &self.graph[node] {
            Node::Broken => self.ops.push(Op::Broken),
            &Node::Constant(value) => self.ops.push(Op::Constant(value)),
            &Node::Read(def) => self.read(def, node),
            &Node::This(part) => self.ops.push(Op::This(part)),
            &Node::Field(of, def) => self.after(&[of], Op::Field { def, node }),
            &Node::Cell(row, column) => self.after(&[row], Op::Cell { column, node }),
            &Node::Local(local) => self.ops.push(Op::Local(local)),
            &Node::Let { local, value, body } => {
                self.after(&[value], Op::Store(local));
                self.node(body);
            }
            Node::Arithmetic(first, rest) => {
                self.node(*first);
                for &(operator, right) in rest {
                    match self.graph[right] {
                        Node::Constant(Value::Number(by)) => {
                            self.ops.push(Op::ArithmeticBy(operator, by, right))
                        }
                        _ => self.after(&[right], Op::Arithmetic(operator, right)),
                    }
                }
            }
            &Node::Apply(function, x) => self.after(&[x], Op::Apply(function, node)),
            &Node::Compare(comparison, left, right) => {
                self.after(&[left, right], Op::Compare(comparison))
            }
            &Node::Not(x) => self.after(&[x], Op::Not),
            Node::And(all) => self.logic(all, true),
            Node::Or(all) => self.logic(all, false),
            Node::If(branches, otherwise) => self.choice(branches, *otherwise),
            &Node::Call(function, ref arguments) => {
                self.after(arguments, Op::Call { function, node })
            }
            &Node::For {
                local,
                list,
                filter,
                each,
            } => self.walk(local, list, filter, each),
            &Node::Item {
                part,
                local,
                parent,
                ref inputs,
            } => {
                self.node(parent);
                let start = self.reserve();
                for &(def, node) in inputs.iter() {
                    self.after(&[node], Op::Give { local, def, node });
                }
                self.ops.push(Op::Local(local));
                self.ops[start] = Op::NewItem {
                    part,
                    local,
                    node,
                    end: self.here(),
                };
            }
            Node::WhatIf(body, settings) => {
                for setting in settings {
                    self.node(setting.item);
                    self.node(setting.value);
                }
                let start = self.reserve();
                self.after(&[*body], Op::Leave);
                let end = self.here();
                self.ops[start] = Op::Suppose { node, end };
            }
            &Node::Goal {
                local,
                from,
                to,
                condition,
                ..
            } => {
                self.after(&[from, to], Op::Broken);
                let again = self.here();
                self.untraced(condition);
                self.ops.push(Op::GoalStep { node, again });
                if self.traced {
                    self.once_more(local, condition);
                }
                let end = self.here();
                self.ops[again as usize - 1] = Op::GoalStart { node, end };
            }
            &Node::Settle { start, pass } => self.ops.push(Op::Settle { start, pass }),
            &Node::Exists(probe) => {
                self.after(&[probe], Op::Exists(probe));
            }
            Node::Operation(Operation::Roll { .. }, operands) => {
                self.node(operands[0]);
                operands[1..].iter().for_each(|&operand| {
                    if self.graph.type_of(operand).is_list() {
                        self.untraced(operand)
                    } else {
                        self.node(operand)
                    }
                });
                self.ops.push(Op::Operate(node));
            }
            Node::Operation(Operation::Equal { as_names: false }, sides) => {
                self.after(sides, Op::Equal(node))
            }
            Node::Operation(_, operands) => self.after(operands, Op::Operate(node)),
        }
        if self.traced {
            self.ops.push(Op::Note(node));
        }
    }

    /// Runs a goal's condition at the answer on the stack, so that a trace shows how it is met.
    fn once_more(&mut self, local: u32, condition: NodeId) {
        self.ops.push(Op::Store(local));
        self.node(condition);
        let (otherwise, end) = (self.here() + 1, self.here() + 2);
        self.ops
            .extend([Op::Branch { otherwise, end }, Op::Local(local)]);
    }

    fn logic(&mut self, all: &[NodeId], on: bool) {
        let mut exits = Vec::new();
        for (index, &condition) in all.iter().enumerate() {
            if index > 0 {
                exits.push(self.reserve());
            }
            self.node(condition);
        }
        let end = self.here();
        for exit in exits {
            self.ops[exit] = Op::Continue { on, end };
        }
    }

    fn choice(&mut self, branches: &[(NodeId, NodeId)], otherwise: NodeId) {
        let mut places = Vec::new();
        for &(condition, then) in branches {
            self.node(condition);
            let branch = self.reserve();
            self.node(then);
            places.push((branch, self.reserve()));
        }
        self.node(otherwise);
        let end = self.here();
        for (branch, jump) in places {
            let otherwise = jump as u32 + 1;
            self.ops[branch] = Op::Branch { otherwise, end };
            self.ops[jump] = Op::Jump(end);
        }
    }

    /// Results pile up on the stack, and become a list at the end.
    fn walk(&mut self, local: u32, list: NodeId, filter: Option<NodeId>, each: NodeId) {
        self.node(list);
        let (start, next) = (self.reserve(), self.reserve());
        if let Some(filter) = filter {
            let (otherwise, end) = (next as u32, next as u32);
            self.after(&[filter], Op::Branch { otherwise, end });
        }
        self.after(&[each], Op::Jump(next as u32));
        let done = self.here();
        self.ops[next] = Op::ForNext { local, done };
        self.ops.push(Op::ForEnd { local });
        let end = self.here();
        self.ops[start] = Op::ForStart { local, end };
    }
}
