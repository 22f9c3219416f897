//! Lists what could stand in a slot, the likeliest first. Completion offers them all, and a name means the first that it matches.

use super::meaning::Meaning;
use super::reader::Reader;
use super::slot::Slot;
use super::typing::JOINERS;
use crate::language::check::{BUILT_INS, RESERVED_KEYS};
use crate::language::graph::{PartId, TableId, Type};
use crate::language::quantity::standard::STANDARD;
use crate::language::syntax::tree::DeclarationKind;

const TYPES: [&str; 8] = ["number", "whole", "percent", "yes/no", "text", "dice", "list of", "one of"];

fn keywords(words: &'static [&'static str]) -> impl Iterator<Item = Meaning> {
    words.iter().map(|word| Meaning::Keyword(word))
}

impl Reader<'_> {
    pub fn candidates(&self, slot: &Slot, index: usize) -> Vec<Meaning> {
        let graph = self.graph;
        match slot {
            Slot::Nothing => Vec::new(),
            Slot::Start(words) => keywords(words).collect(),
            Slot::Formula => self.in_reach(index),
            Slot::Choice => self.choices(index),
            Slot::Member(Type::Item(part)) if index == 3 && matches!(self.opening(), "change" | "remove") => {
                self.changeable(*part).collect()
            }
            Slot::Member(ty) => self.members(ty),
            Slot::Input(part) => {
                let reserved = keywords(if self.is_top(index) { &RESERVED_KEYS } else { &[] });
                graph.inputs(*part).map(Meaning::Value).chain(reserved).collect()
            }
            Slot::Column(table) => self.members(&Type::Row(*table)),
            Slot::Type => keywords(&TYPES).chain(self.tables()).chain(self.parts()).chain(self.units()).collect(),
            Slot::Unit => self.units().chain(keywords(&JOINERS)).collect(),
            Slot::Target => self.targets(),
            Slot::Table => self.tables().collect(),
            Slot::TableOrPart => self.parts().chain(self.tables()).collect(),
            Slot::Check(kind) => {
                let all = (0..graph.parts.len() as u32).flat_map(|part| self.checks(PartId(part)));
                all.filter(|check| matches!(*check, Meaning::Check(part, at) if graph[part].checks[at].kind == *kind))
                    .collect()
            }
            Slot::HouseRule => {
                let rules = self.plan.house_rules();
                rules.map(|rule| Meaning::HouseRule(rule.name().clone())).collect()
            }
            Slot::Ruleset => {
                let packs = self.workspace.packs(&self.workspace.folder_of(self.span(index))).into_keys();
                let own =
                    Some(self.plan.ruleset.about.name.clone()).filter(|name| !name.is_empty() && !self.is_vehicle());
                own.into_iter().chain(packs).map(Meaning::Ruleset).collect()
            }
        }
    }

    /// What a formula can name, in the order in which the checker looks.
    fn in_reach(&self, index: usize) -> Vec<Meaning> {
        let parts = self.graph.outward(self.part).map(|part| &self.graph[part]);
        let values = parts.flat_map(|part| part.values.values().chain(part.functions.values()));
        let built_in = BUILT_INS.into_iter().map(|(name, call)| Meaning::BuiltIn(name, call));
        let words = keywords(&JOINERS).chain(keywords(&["vehicle", "is one of"]));
        let declared = values.copied().map(Meaning::Value).chain(self.tables()).chain(self.unfinished());
        self.locals(index).into_iter().chain(declared).chain(built_in).chain(words).collect()
    }

    pub fn members(&self, ty: &Type) -> Vec<Meaning> {
        match *ty {
            Type::Item(part) => self.graph[part].values.values().copied().map(Meaning::Value).collect(),
            Type::Row(table) | Type::Section(table, _) => {
                (0..self.graph[table].columns.len()).map(|column| Meaning::Column(table, column)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn targets(&self) -> Vec<Meaning> {
        self.changeable(self.part).chain(self.tables()).chain(self.parts()).collect()
    }

    fn changeable(&self, id: PartId) -> impl Iterator<Item = Meaning> {
        let part = &self.graph[id];
        part.values.values().chain(part.functions.values()).copied().map(Meaning::Value).chain(self.checks(id))
    }

    fn checks(&self, part: PartId) -> impl Iterator<Item = Meaning> + use<> {
        (0..self.graph[part].checks.len()).map(move |check| Meaning::Check(part, check))
    }

    fn tables(&self) -> impl Iterator<Item = Meaning> {
        (0..self.graph.tables.len() as u32).map(|table| Meaning::Table(TableId(table)))
    }

    fn parts(&self) -> impl Iterator<Item = Meaning> {
        (1..self.graph.parts.len() as u32).map(|part| Meaning::Part(PartId(part)))
    }

    fn units(&self) -> impl Iterator<Item = Meaning> {
        let all = self.graph.units.keys().cloned().chain(STANDARD.keys().map(|&name| name.into()));
        all.filter(|name| name.starts_with(char::is_alphabetic)).map(Meaning::Unit)
    }

    pub fn unfinished(&self) -> impl Iterator<Item = Meaning> {
        let broken = self.declarations().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Broken(name) => name.clone(),
            _ => None,
        });
        // A line that declares nothing, such as a `change`, is known by its first word.
        let is_name = |name: &str| {
            !matches!(
                name,
                "change"
                    | "remove"
                    | "given"
                    | "expect"
                    | "needs"
                    | "after"
                    | "excludes"
                    | "with"
                    | "sheet"
                    | "summary"
                    | "example"
            )
        };
        broken.filter(move |name| is_name(&name.text)).map(Meaning::Unfinished)
    }
}
