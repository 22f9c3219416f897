//! Checks names, types and units, and builds the expression graph.
//!
//! Units come first, then tables, then a definition for everything that is computed. Types are
//! settled for all definitions before any formula is kept, so their order never matters.

mod advice;
mod arithmetic;
mod arrange;
mod builtins;
mod coerce;
mod declare;
mod declared_type;
mod definition;
mod designs;
mod formula;
mod fractions;
mod ignored;
mod index;
mod item_changes;
mod item_sources;
mod lists;
mod lookup;
mod loops;
mod names;
mod own_names;
mod redefined_units;
mod roll;
mod styled_types;
mod styles;
mod tables;
mod units;
mod verdict;
mod what_if;

pub use builtins::built_in_entities;
pub use declare::{CAMPAIGN_KEYS, RESERVED_KEYS};

use crate::language::diagnostic::{Code, Diagnostic, has_errors, sorted};
use crate::language::graph::{
    DefId, Graph, HouseRule, NameIndex, Node, NodeId, Operation, PartId, Type, Value,
};
use crate::language::house::{ByName, ChangeStep, History, Rulebook, ValueEntry};
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{Expr, Name};
use definition::PendingDefinition;
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Display;

/// Every vehicle repeats these warnings, so the rest are left to `check`.
const MOST_DOUBTS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CheckOptions {
    /// Whether questions may roll dice of their own, which only makes sense for odds.
    pub questions_roll: bool,
    /// Whether to record what each name means, which only an editor needs.
    pub records_names: bool,
}

/// Checks a rulebook. The graph is whole only if there is no error, but an editor can use any.
/// Each of `questions` becomes a definition of the vehicle's, listed in [`Graph::questions`].
pub fn check<'a>(
    mut book: Rulebook<'a>,
    questions: &[&'a Expr],
    options: CheckOptions,
    problems: &mut Vec<Diagnostic>,
) -> Graph {
    let parts = book.parts.values_mut();
    let undeclared = parts.map(|part| std::mem::take(&mut part.values)).collect();
    let book = &book;
    let mut checker = Checker {
        book,
        undeclared,
        graph: Graph::default(),
        problems: Vec::new(),
        pending: Vec::new(),
        has_type: Vec::new(),
        untyped_reads: Vec::new(),
        drafting: false,
        failed_drafts: 0,
        scope: Scope::default(),
        broken_units: FxHashSet::default(),
        stale_units: FxHashMap::default(),
        last_fraction: None,
        name_lists: FxHashMap::default(),
        verdicts: IndexMap::new(),
        changes_to_every_item: FxHashMap::default(),
        hiding_names: Vec::new(),
        names: options.records_names.then(|| index::new_index(book)),
    };
    for (id, rule) in book.rules.iter().enumerate() {
        let (Name { text: name, span }, title) = (rule.name().clone(), rule.title());
        checker.graph.house_rules.push(HouseRule {
            name,
            title,
            span,
            layer: book.rules.layer(id),
        });
    }
    checker.define_units();
    checker.declare_parts();
    checker.define_tables();
    checker.declare_values();
    checker.declare_questions(questions, options.questions_roll);
    checker.settle_types();
    checker.compile_definitions();
    checker.compile_item_changes();
    checker.check_carried_designs();
    checker.define_verdicts();
    checker.apply_styles();
    checker.point_at_hiding_names();
    checker.finish_index();
    checker.pending = Vec::new();
    loops::find(&checker.graph, &mut checker.problems);
    if !has_errors(&checker.problems) {
        ignored::find(&checker.graph, &mut checker.problems);
    }
    problems.append(&mut checker.problems);
    let doubts = problems.iter().filter(|problem| problem.doubts_figures());
    checker.graph.warnings = sorted(doubts.take(MOST_DOUBTS).cloned());
    checker.graph
}

struct Checker<'a> {
    book: &'a Rulebook<'a>,
    /// Each part's values, which are taken from the book so that they are freed once declared.
    undeclared: Vec<ByName<ValueEntry<'a>>>,
    graph: Graph,
    problems: Vec<Diagnostic>,
    /// These two run parallel to the graph's definitions.
    pending: Vec<PendingDefinition<'a>>,
    has_type: Vec<bool>,
    /// The definitions that the current formula reads before their types are settled.
    untyped_reads: Vec<DefId>,
    /// Whether the current formula is read only for its type, and then thrown away.
    drafting: bool,
    /// How many drafted formulas have had a mistake.
    failed_drafts: usize,
    scope: Scope,
    /// Units whose definitions are mistaken, so that their uses are not reported too.
    broken_units: FxHashSet<EcoString>,
    /// Built-in units that go by one which the ruleset redefines, each with that redefinition.
    stale_units: FxHashMap<&'static str, &'a Name>,
    /// The latest `1/2 kg`, and how to write what it probably means.
    last_fraction: Option<(Span, String)>,
    /// For each list that is linked to, the helper that lists its names.
    name_lists: FxHashMap<DefId, DefId>,
    /// The changes to the values of parts. These are kept only if some rule changes one item.
    changes_to_every_item: FxHashMap<DefId, Vec<ChangeStep<'a>>>,
    /// Each use of a ruleset's own name that hides a built-in one.
    hiding_names: Vec<(Span, DefId)>,
    /// The verdict of each part that `legal` reaches. This is empty unless a formula reads it.
    verdicts: IndexMap<PartId, DefId>,
    names: Option<Box<NameIndex>>,
}

/// What the formula that is being checked can see.
#[derive(Default)]
struct Scope {
    def: DefId,
    part: PartId,
    /// The house rule that wrote the formula.
    rule: Option<usize>,
    /// The innermost binding is last.
    bindings: Vec<Binding>,
    locals: u32,
    may_roll: bool,
    /// Whether the formula is inside `exists`, where a missing row is an answer and no mistake.
    probing: bool,
}

struct Binding {
    name: Bound,
    local: u32,
    ty: Type,
}

enum Bound {
    Name(Name),
    /// The row that a `where` tests, whose columns are names.
    Columns,
    /// The element that a key of `sort` or `group` is of. Its values are names, and it is `this`.
    Element,
    /// What `previous` means in a change to one item.
    Previous,
    /// An item being written out, which encloses the items inside it.
    NewItem,
}

impl<'a> Checker<'a> {
    fn node(&mut self, node: Node, ty: Type, span: Span) -> NodeId {
        self.graph.nodes.push(node);
        self.graph.types.push(ty);
        self.graph.spans.push(span);
        NodeId(self.graph.nodes.len() as u32 - 1)
    }

    /// Adds an item or a call, whose operands an explanation may have to work out by themselves.
    fn node_in_scope(&mut self, node: Node, ty: Type, span: Span) -> NodeId {
        let node = self.node(node, ty, span);
        if !self.drafting && !self.scope.bindings.is_empty() {
            let locals = self.scope.bindings.iter().map(|binding| binding.local);
            self.graph.visible_locals.insert(node, locals.collect());
        }
        node
    }

    /// Forgets every node from the `first` on, which nothing may refer to.
    fn discard_nodes(&mut self, first: usize) {
        self.graph.nodes.truncate(first);
        self.graph.types.truncate(first);
        self.graph.spans.truncate(first);
    }

    fn operation(
        &mut self,
        operation: Operation,
        operands: impl Into<Box<[NodeId]>>,
        ty: Type,
        span: Span,
    ) -> NodeId {
        self.node(Node::Operation(operation, operands.into()), ty, span)
    }

    fn literal(&mut self, value: Value, ty: Type, span: Span) -> NodeId {
        self.node(Node::Constant(value), ty, span)
    }

    /// Makes a stand-in for something whose mistake is reported elsewhere.
    fn broken(&mut self, span: Span) -> NodeId {
        self.node(Node::Broken, Type::Unknown, span)
    }

    /// Reports the usual kind of mistake, which is at one place and needs no label.
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>, help: &str) {
        let problem = Diagnostic::error(code, message);
        self.problems.push(problem.at(span).help(help));
    }

    /// Warns that something has no effect.
    fn ignored(&mut self, span: Span, message: impl Into<String>, help: &str) {
        let problem = Diagnostic::error(Code::Ignored, message).at(span);
        self.warn(problem.help(help));
    }

    /// A large table could otherwise give a warning for every cell.
    fn warn(&mut self, problem: Diagnostic) {
        if self.problems.len() < limits::MISTAKES {
            self.problems.push(problem.softened());
        }
    }

    /// Reports the usual kind of mistake, and makes a stand-in for the formula that has it.
    fn fail(&mut self, code: Code, span: Span, message: impl Into<String>, help: &str) -> NodeId {
        self.error(code, span, message, help);
        self.broken(span)
    }

    /// Reports a mistake, and makes a stand-in for the formula at `span`.
    fn report(&mut self, span: Span, problem: Diagnostic) -> NodeId {
        self.problems.push(problem);
        self.broken(span)
    }

    fn ty(&self, node: NodeId) -> Type {
        self.graph.type_of(node).clone()
    }

    fn element_type(&self, list: NodeId) -> Type {
        self.graph.type_of(list).element().clone()
    }

    fn history(&mut self, changes: &[ChangeStep<'a>], what: impl Display) -> History<'a> {
        // Only a clash between changes needs the name, and most values have no changes.
        let what = if changes.is_empty() {
            String::new()
        } else {
            what.to_string()
        };
        History::of(changes, &what, &self.book.rules, &mut self.problems)
    }

    fn constant_number(&self, node: NodeId) -> Option<f64> {
        self.constant(node)?.as_number()
    }

    fn constant(&self, node: NodeId) -> Option<Value> {
        match self.graph[node] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn new_locals(&mut self, count: u32) -> u32 {
        self.scope.locals += count;
        self.scope.locals - count
    }

    /// Runs `build` with one more thing in scope.
    fn with_binding<T>(
        &mut self,
        name: Bound,
        local: u32,
        ty: Type,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Bound::Name(name) = &name {
            self.record_local(name, &ty);
        }
        self.scope.bindings.push(Binding { name, local, ty });
        let built = build(self);
        self.scope.bindings.pop();
        built
    }

    /// Lets `body` use `value` more than once, while it is computed only once.
    fn with_shared(
        &mut self,
        value: NodeId,
        body: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        if let Node::Constant(_) | Node::Read(_) | Node::Local(_) = self.graph[value] {
            return body(self, value);
        }
        let local = self.new_locals(1);
        let shared = self.node(Node::Local(local), self.ty(value), self.graph.span(value));
        let body = body(self, shared);
        let node = Node::Let { local, value, body };
        self.node(node, self.ty(body), self.graph.span(body))
    }
}
