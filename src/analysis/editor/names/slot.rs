//! Says what kind of name can stand at a token, from the words around it.

use super::reader::{Context, Reader, table_named};
use super::tokens::TokenKind;
use crate::language::graph::{PartId, TableId, Type};
use crate::language::syntax::tree::FindingKind;

#[derive(Clone, Debug)]
pub enum Slot {
    /// A new name, or none.
    Nothing,
    /// The first word of a declaration.
    Start(&'static [&'static str]),
    Formula,
    /// A row or a choice.
    Choice,
    /// What follows the dot after a value of this type.
    Member(Type),
    Input(PartId),
    Column(TableId),
    Type,
    Unit,
    /// What a house rule changes or removes.
    Target,
    Table,
    TableOrPart,
    Check(FindingKind),
    HouseRule,
    Ruleset,
}

const FINDINGS: [FindingKind; 4] =
    [FindingKind::Error, FindingKind::Violation, FindingKind::Warning, FindingKind::Note];

fn finding(word: &str) -> Option<FindingKind> {
    FINDINGS.into_iter().find(|kind| kind.word() == word)
}

impl Reader<'_> {
    pub fn slot(&self, index: usize) -> Slot {
        match &self.ground {
            Context::Toml | Context::Json => self.vehicle_slot(index),
            _ if self.tokens.sort(index) == Some(TokenKind::Text) => Slot::Choice,
            Context::Declaration(starts) if index == 0 => Slot::Start(starts),
            Context::Heading(table) if index == 0 || self.tokens.before(index, 1) == "\\" => {
                table.map_or(Slot::Nothing, Slot::Column)
            }
            _ => self.declared_slot(index).unwrap_or_else(|| self.formula_slot(index)),
        }
    }

    /// The slots that the first words of a declaration make.
    fn declared_slot(&self, index: usize) -> Option<Slot> {
        let (tokens, opening) = (&self.tokens, self.opening());
        let before = tokens.before(index, 1);
        let is_listed = tokens.group(index).is_none() && (index == 1 || before == ",");
        Some(match (opening, index) {
            ("needs" | "after" | "excludes" | "with", _) | ("house", 2) => Slot::HouseRule,
            ("extends", 1) => Slot::Ruleset,
            ("ruleset" | "extends" | "house" | "example" | "part" | "source" | "licence", _) => Slot::Nothing,
            ("input" | "function" | "table" | "unit" | "add", 1) => Slot::Nothing,
            (_, 1) if finding(opening).is_some() => Slot::Nothing,
            ("change" | "remove", 1) => Slot::Target,
            ("add", _) => Slot::Table,
            ("extend", _) => Slot::TableOrPart,
            ("given", _) if is_listed => Slot::Input(PartId::VEHICLE),
            ("expect", 2..) if let Some(kind) = finding(tokens.code(1)).filter(|_| index == 2 || is_listed) => {
                Slot::Check(kind)
            }
            ("table", _) if before == "by" || is_listed => Slot::Column(table_named(self.graph, &tokens.name(1))?),
            _ => return None,
        })
    }

    fn formula_slot(&self, index: usize) -> Slot {
        let tokens = &self.tokens;
        match tokens.before(index, 1) {
            "." => self.type_before(index - 1).map_or(Slot::Nothing, Slot::Member),
            "{" | "," if self.is_item(tokens.group(index)) => self.item_slot(index),
            _ => self
                .measure_slot(index)
                .or_else(|| self.continues_unit(index).then_some(Slot::Unit))
                .unwrap_or(Slot::Formula),
        }
    }

    /// Whether a bracket opens an item, and not a sheet's lines.
    fn is_item(&self, open: Option<usize>) -> bool {
        open.is_some_and(|open| self.tokens.code(open) == "{" && !(self.opening() == "sheet" && open == 2))
    }

    /// A key inside `{ … }`.
    pub fn item_slot(&self, index: usize) -> Slot {
        match self.tokens.group(index).and_then(|open| self.wanted(open)) {
            Some(Type::Item(part)) => Slot::Input(part),
            _ => Slot::Nothing,
        }
    }

    /// Where a type or a unit begins.
    fn measure_slot(&self, index: usize) -> Option<Slot> {
        let before = |steps| self.tokens.before(index, steps);
        let has_labels = self.opening() == "sheet" || finding(self.opening()).is_some();
        let follows_number =
            index > 0 && self.tokens.sort(index - 1) == Some(TokenKind::Number) && !self.tokens.starts_line(index);
        match before(1) {
            ":" if !has_labels || matches!(before(3), "least" | "greatest") => Some(Slot::Type),
            "of" if before(2) == "list" && matches!(before(3), ":" | "of") => Some(Slot::Type),
            "whole" if matches!(before(2), ":" | "of") => Some(Slot::Unit),
            "in" if before(3) != "for" => Some(Slot::Unit),
            _ => follows_number.then_some(Slot::Unit),
        }
    }

    /// A unit has no spaces inside: `6 lb/gal` is a quantity, and `6 lb / count` a division.
    fn continues_unit(&self, mut index: usize) -> bool {
        let tokens = &self.tokens;
        while index >= 2
            && tokens.is_any(index - 1, &["/", "*", "·", "^"])
            && tokens.gap(index).is_empty()
            && tokens.gap(index - 1).is_empty()
        {
            index -= 2;
            if self.measure_slot(index).is_some() {
                return true;
            }
        }
        false
    }
}
