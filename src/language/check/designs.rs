//! Checks the `design` type, and what a carrier reads of a design.

use super::Checker;
use super::definition::PendingDefinition;
use super::verdict::VEHICLE_FACTS;
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{
    CARRIED_DESIGN, Check, DefId, Definition, DesignRuleset, Entity, Measure, Namespace, Node,
    NodeId, Operation, OtherRuleset, PartId, Role, Type, Value,
};
use crate::language::source::Span;
use crate::language::source::words::listed;
use crate::language::syntax::tree::{FindingKind, Name};
use itertools::Itertools;

impl Checker<'_> {
    pub fn design_of(&mut self, ruleset: &Name) -> Option<Type> {
        let known = self.book.design_rulesets;
        match known.and_then(|known| known.get(&ruleset.as_written_path())) {
            Some(Ok(other)) => return Some(Type::Design(other.clone())),
            Some(Err(problems)) => self.problems.extend(problems.iter().cloned()),
            None => self.misplaced_design(ruleset.span),
        }
        None
    }

    pub fn misplaced_design(&mut self, span: Span) {
        let help =
            "A vehicle names its designs, through an input such as `input boats: list of design`.";
        self.error(Code::WrongType, span, "this can't hold a design", help);
    }

    /// Says whether a design has a value of this name, which a key of `sort` then reads.
    pub fn design_has(&self, ruleset: &DesignRuleset, name: &str) -> bool {
        matches!(name, "title" | "legal")
            || match ruleset {
                Some(other) => other.values.contains_key(name),
                None => self.graph[PartId::VEHICLE].values.contains_key(name),
            }
    }

    pub fn design_value(
        &mut self,
        of: NodeId,
        ruleset: DesignRuleset,
        name: &Name,
        span: Span,
    ) -> NodeId {
        let text = &*name.text;
        self.record_design_value(&ruleset, name);
        let found = match &ruleset {
            Some(other) => other.values.get(text).map(|(_, ty)| ty.clone()),
            None => {
                let def = self.graph[PartId::VEHICLE].value(text);
                def.map(|def| self.type_of_definition(def).as_carried())
            }
        };
        let ty = match (found, &ruleset) {
            (Some(Some(Type::Number(measure))), Some(other)) => {
                self.shared_measure(measure, other, span)
            }
            (Some(Some(Type::Unknown)), Some(other)) => {
                let message = format!("the type of `{text}` depends on these rules in turn");
                let help = format!(
                    "Give it a type in `{}`, as in `{text}: lb = …`.",
                    other.name
                );
                return self.fail(Code::WrongType, span, message, &help);
            }
            (Some(Some(ty)), _) => ty,
            (Some(None), _) => {
                let message = format!("`{text}` can't be read from a design");
                let help = "Only a number, yes/no, dice or text can. Let the design's own rules \
                            work one out, as in `gun_count = count(guns)`.";
                return self.fail(Code::WrongType, span, message, help);
            }
            (None, _) if text == "title" => Type::Text,
            (None, _) if text == "legal" => Type::YesNo,
            (None, None) if self.book.is_broken(text) => return self.broken(span),
            (None, None) => return self.report(span, self.unknown_field(PartId::VEHICLE, name)),
            (None, Some(other)) => {
                let known = other.values.keys().map(|name| &**name);
                let problem = error!(
                    UnknownName,
                    "a design of `{}` has no value called `{text}`", other.name
                )
                .at(name.span)
                .help(format!("It has {}.", listed(known.clone(), "and")));
                return self.report(span, problem.suggest(text, known));
            }
        };
        let read = Operation::DesignValue(self.graph.texts.add(text));
        self.operation(read, [of], ty, span)
    }

    /// Lists what can be read of a design, for an editor.
    pub fn design_entities(&self, ruleset: &DesignRuleset) -> Vec<Entity> {
        let own = self.graph[PartId::VEHICLE].values.values().copied();
        let own = own.filter(|&def| self.graph[def].ty.as_carried().is_some());
        match ruleset {
            Some(other) => other.entities().chain(VEHICLE_FACTS).collect(),
            None => own.map(Entity::Value).chain(VEHICLE_FACTS).collect(),
        }
    }

    fn record_design_value(&mut self, ruleset: &DesignRuleset, name: &Name) {
        self.record(name, |checker| {
            let all = checker.design_entities(ruleset);
            let found = all.iter().find(|it| it.name(&checker.graph) == name.text);
            (found.cloned(), Namespace::Listed(all.into()))
        });
    }

    /// Takes over another ruleset's unit, unless these rules mean something else by one of its names.
    fn shared_measure(&mut self, mut measure: Measure, other: &OtherRuleset, span: Span) -> Type {
        let differs =
            |name: &&ecow::EcoString| match (other.units.get(*name), self.graph.unit(name)) {
                (Some(theirs), Some(ours)) if self.graph.units.contains_key(*name) => {
                    !theirs.equals(ours)
                }
                (Some(theirs), Some(built_in)) => !theirs.measures_same(built_in),
                _ => false,
            };
        if let Some(name) = measure.unit.names().find(differs) {
            let message = format!(
                "`{}` and these rules define the unit `{name}` differently",
                other.name
            );
            let declared = self.book.units.get(name).map(|unit| unit.name.span);
            let problem = error!(WrongUnit, "{message}")
                .at(span)
                .label(declared, "here it is this");
            let help = "Declare it once, in a file that both rulesets `include`, or rename one.";
            self.problems.push(problem.help(help));
            return Type::Unknown;
        }
        // The carrier's sheet must not show two sizes of one unit, such as a redefined gallon.
        if let Some(own) = measure.unit.respelt(|name| self.graph.unit(name)) {
            measure.whole &= own.equals(&measure.unit);
            measure.unit = own;
        }
        Type::Number(measure)
    }

    /// Adds the violation `carried_design` for each input that takes designs.
    pub fn check_carried_designs(&mut self) {
        let inputs = self
            .graph
            .part_ids()
            .flat_map(|part| self.graph.inputs(part));
        let takes_designs = |&def: &DefId| matches!(self.graph[def].ty.element(), Type::Design(_));
        for input in inputs.filter(takes_designs).collect_vec() {
            let Definition { owner, span, .. } = self.graph[input];
            let designs = self.read(input, span);
            let faults = self.operation(Operation::IllegalDesigns, [designs], Type::Text, span);
            let none = Value::Text(self.graph.texts.add(""));
            let none = self.literal(none, Type::Text, span);
            let equal = Operation::Equal { as_names: false };
            let are_legal = self.operation(equal, [faults, none], Type::YesNo, span);
            let is_broken = self.node(Node::Not(are_legal), Type::YesNo, span);
            let tests = [self.has_value(input, span), is_broken];
            let condition = self.node(Node::And(tests.into()), Type::YesNo, span);
            let check = Check {
                kind: FindingKind::Violation,
                name: CARRIED_DESIGN.into(),
                span,
                condition: self.part_of_check(owner, Role::Condition, condition),
                message: self.part_of_check(owner, Role::Helper, faults),
            };
            self.graph[owner].checks.push(check);
        }
    }

    fn part_of_check(&mut self, owner: PartId, role: Role, formula: NodeId) -> DefId {
        let definition = Definition {
            name: CARRIED_DESIGN.into(),
            span: self.graph.span(formula),
            role,
            owner,
            ty: self.ty(formula),
            formula: Some(formula),
            ..Definition::default()
        };
        self.add_definition(definition, PendingDefinition::default())
    }
}
