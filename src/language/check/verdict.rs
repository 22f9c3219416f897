//! Defines `title` and `legal`, which every vehicle has unless its rules use those names.
//!
//! `legal` is written out as ordinary nodes, so that what-ifs, explanations and search need know
//! nothing of it.

use super::Checker;
use super::definition::PendingDefinition;
use crate::language::graph::{
    Check, DefId, Definition, Domain, Entity, Node, NodeId, Operation, PartId, Reduction, Role,
    Type,
};
use crate::language::source::Span;
use crate::language::syntax::tree::{FindingKind, Name};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// What an editor knows `title` and `legal` as.
pub const VEHICLE_FACTS: [Entity; 2] = [
    Entity::BuiltIn {
        name: "title",
        usage: "title: text",
    },
    Entity::BuiltIn {
        name: "legal",
        usage: "legal: yes/no",
    },
];

impl Checker<'_> {
    /// Reads `title` or `legal`. Any other name gives `None`.
    pub fn about_the_vehicle(&mut self, name: &Name, span: Span) -> Option<NodeId> {
        let fact = VEHICLE_FACTS
            .into_iter()
            .find(|fact| fact.name(&self.graph) == name.text)?;
        self.record_in_scope(name, || Some(fact));
        Some(match &*name.text {
            "title" => self.operation(Operation::Title, [], Type::Text, span),
            _ => {
                let verdict = self.verdict_of(PartId::VEHICLE, span);
                self.read(verdict, span)
            }
        })
    }

    /// Declares a part's verdict. Its formula is written once every type is known.
    fn verdict_of(&mut self, owner: PartId, span: Span) -> DefId {
        if let Some(&verdict) = self.verdicts.get(&owner) {
            return verdict;
        }
        let mut verdict = Definition {
            name: "legal".into(),
            span,
            role: Role::Verdict,
            owner,
            ty: Type::YesNo,
            ..Definition::default()
        };
        let doc = "It is yes if no error is raised, and no violation that is not waived.";
        verdict.details_mut().doc = Some(doc.into());
        let verdict = self.add_definition(verdict, PendingDefinition::default());
        self.verdicts.insert(owner, verdict);
        verdict
    }

    pub fn define_verdicts(&mut self) {
        if self.verdicts.is_empty() {
            return;
        }
        let judged = self.judged_parts();
        let mut next = 0;
        while let Some((&part, &verdict)) = self.verdicts.get_index(next) {
            self.enter_scope(verdict);
            let span = self.graph[verdict].span;
            let checks = self.graph[part].binding_checks().cloned().collect_vec();
            let mut passes = checks.iter().map(|it| self.passes(it, span)).collect_vec();
            for def in self.graph[part].values.values().copied().collect_vec() {
                if self.has_domain(def) {
                    let this = [self.this(part, span)];
                    passes.push(self.operation(Operation::IsAllowed(def), this, Type::YesNo, span));
                }
                if let Some(held) = self.held_part(def).filter(|held| judged.contains(held)) {
                    passes.push(self.verdicts_of_items(def, held, span));
                }
            }
            let passes = self.operation(Operation::List, passes, Type::YesNo.list(), span);
            let all = self.operation(
                Operation::Reduce(Reduction::All),
                [passes],
                Type::YesNo,
                span,
            );
            let verdict = &mut self.graph[verdict];
            (verdict.formula, verdict.locals) = (Some(all), self.scope.locals);
            next += 1;
        }
    }

    fn has_domain(&self, def: DefId) -> bool {
        self.graph[def].role == Role::Input && !matches!(self.graph[def].domain, Domain::Any)
    }

    fn held_part(&self, def: DefId) -> Option<PartId> {
        match (self.graph[def].ty.element(), &self.graph[def].domain) {
            (&Type::Item(part), Domain::Any) if part != PartId::VEHICLE => Some(part),
            _ => None,
        }
    }

    /// Finds the parts whose items can be at fault, or can hold one that is. A list of any others
    /// is left unread, so that it is free to read `legal` itself.
    fn judged_parts(&self) -> FxHashSet<PartId> {
        let mut holders = vec![Vec::new(); self.graph.parts.len()];
        let mut open = Vec::new();
        for part in self.graph.part_ids() {
            let values = || self.graph[part].values.values().copied();
            for held in values().filter_map(|def| self.held_part(def)) {
                holders[held.index()].push(part);
            }
            if self.graph[part].binding_checks().next().is_some()
                || values().any(|it| self.has_domain(it))
            {
                open.push(part);
            }
        }
        let mut judged = FxHashSet::default();
        while let Some(part) = open.pop() {
            if judged.insert(part) {
                open.extend(&holders[part.index()]);
            }
        }
        judged
    }

    fn passes(&mut self, check: &Check, span: Span) -> NodeId {
        let raised = self.read(check.condition, span);
        let passes = self.node(Node::Not(raised), Type::YesNo, span);
        if check.kind != FindingKind::Violation {
            return passes;
        }
        let waived = Operation::Waived(self.graph.texts.add(&check.name));
        let waived = self.operation(waived, [], Type::YesNo, span);
        self.node(Node::Or([waived, passes].into()), Type::YesNo, span)
    }

    fn verdicts_of_items(&mut self, holder: DefId, held: PartId, span: Span) -> NodeId {
        let owner = self.graph[holder].owner;
        let (this, value) = (self.this(owner, span), self.read(holder, span));
        let items = self.operation(
            Operation::Inner,
            [this, value],
            Type::Item(held).list(),
            span,
        );
        let verdict = self.verdict_of(held, span);
        let verdicts = self.map(items, span, |checker, item| {
            checker.node(Node::Field(item, verdict), Type::YesNo, span)
        });
        let is_there = self.has_value(holder, span);
        self.only_when(is_there, verdicts, Type::YesNo.list(), span)
    }

    /// Asks whether a value can be read. Reading an input that is left out would make it required.
    pub fn has_value(&mut self, def: DefId, span: Span) -> NodeId {
        let Definition { owner, formula, .. } = self.graph[def];
        let this = self.this(owner, span);
        let is_given = formula.is_none().then_some(Operation::Given(def));
        let tests = is_given.into_iter().chain([Operation::Applies(def)]);
        let tests = tests.map(|test| self.operation(test, [this], Type::YesNo, span));
        let tests = Node::And(tests.collect());
        self.node(tests, Type::YesNo, span)
    }
}
