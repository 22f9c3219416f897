//! Settles every definition's type, and then compiles its formula.

use super::{Binding, Bound, Checker, Scope};
use crate::language::diagnostic::{Code, error, has_errors};
use crate::language::graph::{DefId, Domain, Node, NodeId, Type};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{Expr, TypeKind, TypeSyntax};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// What is left to do for one definition.
#[derive(Clone, Default)]
pub struct PendingDefinition<'a> {
    pub typing: Typing<'a>,
    pub body: Body<'a>,
    pub bounds: &'a [(Comparison, Expr)],
    /// Whether a bare number, standing alone, takes the declared unit.
    pub lone: bool,
    pub may_roll: bool,
    /// Whether it is the `y` of a sheet's `x of y`.
    pub is_limit: bool,
}

#[derive(Clone, Default)]
pub enum Typing<'a> {
    #[default]
    Known,
    Declared(&'a TypeSyntax),
    Like(DefId),
    /// The type of the first of these formulas that has no mistake.
    /// A change keeps its target's type, so the original comes first.
    Inferred([Option<&'a Expr>; 2]),
}

#[derive(Clone, Default)]
pub enum Body<'a> {
    #[default]
    None,
    Formula(&'a Expr),
    /// A formula that the tree does not hold, such as a cell's.
    Parsed(Rc<Expr>),
    Rolled(DefId),
    Settled {
        start: DefId,
        pass: DefId,
    },
}

impl Checker<'_> {
    /// Gives a definition's type. If it is not settled, the current formula is read again later.
    pub fn type_of_definition(&mut self, def: DefId) -> Type {
        if !self.has_type[def.index()] {
            self.untyped_reads.push(def);
        }
        self.graph[def].ty.clone()
    }

    /// Says whether a definition takes a name that only the vehicle can turn into a row or an item.
    pub fn takes_name(&self, def: DefId) -> bool {
        match self.pending[def.index()].typing {
            Typing::Declared(ty) => matches!(ty.kind, TypeKind::Section(_) | TypeKind::OneOf(_)),
            _ => false,
        }
    }

    /// Settles every definition's type. It keeps its own stack, since a chain can be any length.
    pub fn settle_types(&mut self) {
        let mut open: Vec<DefId> = (0..self.pending.len() as u32).rev().map(DefId).collect();
        let mut path: IndexSet<DefId, FxBuildHasher> = IndexSet::default();
        while let Some(&def) = open.last() {
            if self.has_type[def.index()] {
                open.pop();
                path.shift_remove(&def);
                continue;
            }
            path.insert(def);
            let ty = self.draft_type(def);
            let needs = std::mem::take(&mut self.untyped_reads);
            if let Some(start) = needs.iter().find_map(|need| path.get_index_of(need)) {
                let cycle: Vec<DefId> = path.iter().skip(start).copied().collect();
                let help = "If the loop is meant, give one of them a type and a first guess, \
                            as in `x: lb starting at 0 = …`. If an `if`, a link or a design \
                            keeps it from ever closing, a type alone will do.";
                self.problems.push(self.graph.circle(&cycle).help(help));
                for def in cycle {
                    self.has_type[def.index()] = true;
                    self.pending_mut(def).body = Body::None;
                }
            } else if needs.is_empty() {
                self.graph[def].ty = ty;
                self.has_type[def.index()] = true;
            } else {
                open.extend(needs);
            }
        }
        if self.failed_drafts > limits::MISTAKES {
            let message = "these rules have too many mistakes to look for them all";
            let help = "See that none of the ruleset's files is missing.";
            self.problems.push(error!(Limit, "{message}").help(help));
        }
    }

    /// Reads a definition for its type alone. Its mistakes are reported when it is compiled.
    fn draft_type(&mut self, def: DefId) -> Type {
        let (nodes, problems) = (self.graph.nodes.len(), self.problems.len());
        self.drafting = true;
        self.enter_scope(def);
        let ty = match &self.pending[def.index()].clone().typing {
            Typing::Known => self.graph[def].ty.clone(),
            Typing::Declared(syntax) => self.declared_type(syntax).0,
            Typing::Like(other) => self.type_of_definition(*other),
            Typing::Inferred(formulas) => {
                let mut types = formulas.iter().flatten().map(|formula| {
                    let node = self.formula(formula);
                    self.ty(node).loosened()
                });
                types.find(|ty| !ty.is_unknown()).unwrap_or_default()
            }
        };
        self.drafting = false;
        self.discard_nodes(nodes);
        self.failed_drafts +=
            usize::from(self.untyped_reads.is_empty() && has_errors(&self.problems[problems..]));
        self.problems.truncate(problems);
        ty
    }

    pub fn enter_scope(&mut self, def: DefId) {
        let mut bindings = Vec::new();
        for (local, (name, ty)) in (0..).zip(self.graph[def].parameters.clone()) {
            self.record_local(&name, &ty);
            let name = Bound::Name(name);
            bindings.push(Binding { name, local, ty });
        }
        let definition = &self.graph[def];
        self.scope = Scope {
            def,
            part: definition.owner,
            rule: if self.drafting {
                definition.declared_by
            } else {
                definition.written_by
            },
            bindings,
            locals: definition.parameters.len() as u32,
            may_roll: self.pending[def.index()].may_roll,
            probing: false,
        };
    }

    pub fn compile_definitions(&mut self) {
        // A helper that is added from here on comes with its formula, so the count is taken first.
        let count = self.pending.len() as u32;
        self.record_rejected();
        for def in (0..count).map(DefId) {
            let body = std::mem::take(&mut self.pending_mut(def).body);
            let pending = self.pending[def.index()].clone();
            self.enter_scope(def);
            let (ty, span) = (self.graph[def].ty.clone(), self.graph[def].span);
            let formula = match body {
                Body::None => None,
                Body::Formula(formula) => Some(self.value_for(def, formula, pending.lone)),
                Body::Parsed(formula) => Some(self.value_for(def, &formula, pending.lone)),
                Body::Rolled(step) => Some(self.node(Node::Read(step), ty.clone(), span)),
                Body::Settled { start, pass } => {
                    Some(self.node(Node::Settle { start, pass }, ty.clone(), span))
                }
            };
            self.scope.may_roll = false;
            self.scope.rule = self.graph[def].declared_by;
            let mut domain = match pending.typing {
                Typing::Declared(syntax) => self.declared_type(syntax).1,
                _ => Domain::Any,
            };
            let is_number = matches!(ty.element(), Type::Number(_) | Type::Unknown);
            if let Some((_, bound)) = pending.bounds.first().filter(|_| !is_number) {
                self.not_a_number(&ty, "have bounds", bound.span, "Leave the bounds out.");
                self.record_skipped(pending.bounds.iter().map(|(_, bound)| bound));
            } else if pending.is_limit && (!is_number || ty.is_list()) {
                self.not_a_number(&ty, "be used `of` a limit", span, "Leave out the `of`.");
            } else if !pending.bounds.is_empty() {
                let (ty, mut bounds) = (ty.element().loosened(), Vec::new());
                for (comparison, bound) in pending.bounds {
                    bounds.push((*comparison, self.lone_formula_as(bound, &ty)));
                }
                self.check_bounds(def, &bounds, formula);
                domain = Domain::Bounds(bounds);
            }
            let definition = &mut self.graph[def];
            (definition.formula, definition.locals) = (formula, self.scope.locals);
            if !matches!(domain, Domain::Any) {
                definition.details_mut().domain = domain;
            }
        }
    }

    fn not_a_number(&mut self, found: &Type, what: &str, span: Span, help: &str) {
        let found = self.graph.describe(found);
        let message = format!("only a number can {what}, and this is {found}");
        self.error(Code::WrongType, span, message, help);
    }

    /// Finds the bounds that shut out their own default, or each other.
    fn check_bounds(
        &mut self,
        def: DefId,
        bounds: &[(Comparison, NodeId)],
        default: Option<NodeId>,
    ) {
        let number = |node| self.constant_number(node);
        let name = &self.graph[def].name;
        let fixed = || {
            bounds
                .iter()
                .filter_map(|&(comparison, bound)| Some((comparison, number(bound)?, bound)))
        };
        let is_lower = |comparison| matches!(comparison, Comparison::AtLeast | Comparison::Greater);
        let crossed = fixed()
            .find(|low| is_lower(low.0))
            .and_then(|low| fixed().find(|high| !is_lower(high.0) && !high.0.holds(low.1, high.1)));
        let problem = if let Some((.., high)) = crossed {
            error!(OutOfBounds, "no number fits the bounds of `{name}`")
                .at(self.graph.span(high))
                .help("Write the lower bound first, as in `from 1 to 8`.")
        } else if let Some((default, x)) = default.and_then(|node| Some((node, number(node)?)))
            && let Some((.., bound)) =
                fixed().find(|(comparison, edge, _)| !comparison.holds(x, *edge))
        {
            error!(OutOfBounds, "the default of `{name}` is outside its bounds")
                .label(self.graph.span(default), "the default")
                .label(self.graph.span(bound), "the bound")
                .help("Change one of them.")
        } else {
            return;
        };
        self.problems.push(problem);
    }
}
