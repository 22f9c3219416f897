//! Finds the keys and values of a vehicle's file, in TOML or JSON, however much of it is typed.

use super::reader::{Context, Reader};
use super::slot::Slot;
use super::tokens::{TokenKind, Tokens};
use crate::engine::vehicle::Vehicle;
use crate::language::graph::{PartId, Type};
use crate::language::source::{FileId, Span};
use crate::language::syntax::tree::{FindingKind, Name};

/// The ruleset and house rules that a vehicle's file names, even if the rest can't be read.
pub fn sketch(file: FileId, text: &str) -> Vehicle {
    let tokens = Tokens::of_vehicle(text);
    let top = (tokens.code(0) == "{").then_some(0);
    let values = |key: &str| -> Vec<Name> {
        let is_key = |&index: &usize| {
            tokens.group(index) == top && tokens.is_any(index + 1, &["=", ":"]) && tokens.name(index) == key
        };
        let Some(value) = (0..tokens.list.len()).find(is_key).map(|key| key + 2) else { return Vec::new() };
        let inside = (value + 1..tokens.list.len()).take_while(|&index| tokens.group(index) == Some(value));
        let texts = inside.chain([value]).filter(|&index| tokens.sort(index) == Some(TokenKind::Text));
        let name = |index| Name {
            text: tokens.name(index).trim().into(),
            span: Span::new(file, tokens.list[index].range.clone()),
        };
        texts.map(name).collect()
    };
    Vehicle {
        span: Some(Span::new(file, 0..0)),
        ruleset: values("ruleset").pop(),
        house_rules: values("house_rules"),
        ..Vehicle::default()
    }
}

impl Reader<'_> {
    pub fn vehicle_slot(&self, index: usize) -> Slot {
        let tokens = &self.tokens;
        let inputs = |ty| if let Some(Type::Item(part)) = ty { Slot::Input(part) } else { Slot::Nothing };
        match tokens.before(index, 1) {
            "." => inputs(self.type_before(index - 1)),
            "[" if tokens.groups(index).last().is_some_and(|open| self.is_heading(open)) => {
                Slot::Input(PartId::VEHICLE)
            }
            "{" | "," if tokens.bracket(index) == "{" => self.item_slot(index),
            _ if tokens.group(index).is_none() && tokens.starts_line(index) => match self.heading_above(index) {
                Some(open) => {
                    inputs(self.type_before(tokens.until(open + if tokens.code(open + 1) == "[" { 2 } else { 1 }, &[])))
                }
                None => Slot::Input(PartId::VEHICLE),
            },
            _ => match self.key_of(index).filter(|&key| self.is_top(key)).map(|key| tokens.name(key)).as_deref() {
                Some("ruleset") => Slot::Ruleset,
                Some("house_rules") => Slot::HouseRule,
                Some("waive") => Slot::Check(FindingKind::Violation),
                _ => Slot::Choice,
            },
        }
    }

    /// Whether a token opens `[engine]` or `[[cargo]]`.
    fn is_heading(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        matches!(self.ground, Context::Toml)
            && tokens.code(index) == "["
            && tokens.group(index).is_none()
            && tokens.starts_line(index)
    }

    fn heading_above(&self, index: usize) -> Option<usize> {
        (0..index).rev().find(|&other| self.is_heading(other))
    }

    /// The brace or heading whose item a key belongs to.
    pub fn item_of(&self, key: usize) -> Option<usize> {
        self.tokens.group(key).or_else(|| self.heading_above(key))
    }

    /// Whether a key is the vehicle's own, and no item's.
    pub fn is_top(&self, key: usize) -> bool {
        self.is_vehicle() && self.item_of(key) == matches!(self.ground, Context::Json).then_some(0)
    }

    /// The key that a value is given for, on its own or in a list.
    pub fn key_of(&self, value: usize) -> Option<usize> {
        let is_listed = self.tokens.bracket(value) == "[" && matches!(self.tokens.before(value, 1), "[" | ",");
        let start = if is_listed { self.tokens.group(value)? } else { value };
        start.checked_sub(2).filter(|&key| self.is_equals(key + 1))
    }

    /// Every key of this name that is given a value.
    pub fn keys_called(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.tokens.list.len().saturating_sub(2))
            .filter(move |&key| self.is_equals(key + 1) && self.tokens.name(key) == name)
    }
}
