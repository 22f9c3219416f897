//! Offers what could be typed at the cursor.

use super::meaning::Meaning;
use super::reader::{Context, Reader};
use super::slot::Slot;
use super::tokens::{TokenKind, is_letter};
use crate::language::graph::Role;
use crate::language::source::Span;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What kind of thing a name is, for the icon beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Input,
    Formula,
    Function,
    Table,
    Column,
    Choice,
    Part,
    Check,
    Unit,
    Rules,
    Sheet,
    Example,
    Keyword,
}

#[derive(Debug)]
pub struct Offer {
    pub name: String,
    /// As it must be typed there, with any quotes.
    pub typed: String,
    pub icon: Icon,
    pub summary: String,
    pub doc: Option<Arc<str>>,
}

/// A name as it is written between double quotes.
pub fn escaped(name: &str, is_vehicle: bool) -> String {
    let name = name.replace('\\', "\\\\").replace('"', "\\\"");
    if is_vehicle { name } else { name.replace('{', "\\{") }
}

impl Reader<'_> {
    /// The offers, and the text that one would take the place of.
    pub fn complete(&mut self, cursor: usize) -> Option<(Span, Vec<Offer>)> {
        let index = self.tokens.typing(cursor)?;
        let slot = self.slot(index);
        let choices = if matches!(slot, Slot::Formula) { self.choices(index) } else { Vec::new() };
        let mut seen = FxHashSet::default();
        let all = choices.into_iter().chain(self.candidates(&slot, index));
        let useful = all.filter(|meaning| self.is_useful(meaning, &slot, index));
        let offers = useful.map(|meaning| self.offer(&meaning, &slot, index));
        let offers = offers.filter(|offer| seen.insert((offer.typed.clone(), offer.icon == Icon::Function))).collect();
        Some((self.replaced(index, cursor), offers))
    }

    /// Leaves out the very name that is being typed, and keys that are set already.
    fn is_useful(&self, meaning: &Meaning, slot: &Slot, index: usize) -> bool {
        let is_set = || {
            self.keys_called(&self.name(meaning)).any(|key| key != index && self.item_of(key) == self.item_of(index))
        };
        match meaning {
            Meaning::Value(_) | Meaning::Keyword(_) if matches!(slot, Slot::Input(_)) => !is_set(),
            Meaning::Keyword(_) => self.tokens.sort(index) != Some(TokenKind::Text),
            Meaning::Unit(_) | Meaning::Ruleset(_) => true,
            Meaning::Unfinished(name) => !self.span(0).to(self.span(self.tokens.list.len() - 1)).contains(name.span),
            _ => self.place(meaning) != Some(self.span(index)),
        }
    }

    fn offer(&self, meaning: &Meaning, slot: &Slot, index: usize) -> Offer {
        let name = self.name(meaning).into_owned();
        let before = self.tokens.text[..self.tokens.list[index].range.start].chars().next_back();
        let needs_quotes = match meaning {
            Meaning::Row(_) | Meaning::Choice(..) | Meaning::Item(_) => true,
            _ if matches!(slot, Slot::Input(_)) => {
                matches!(self.ground, Context::Json) || self.is_vehicle() && !name.is_ascii()
            }
            Meaning::Keyword(_) => false,
            _ => self.is_vehicle(),
        };
        let typed = match (self.tokens.sort(index), before) {
            (Some(TokenKind::Text), Some('"')) => escaped(&name, self.is_vehicle()),
            (Some(TokenKind::Text), _) => name.replace('|', if self.is_vehicle() { "|" } else { "\\|" }),
            _ if needs_quotes => format!("\"{}\"", escaped(&name, self.is_vehicle())),
            _ => name.clone(),
        };
        Offer { name, typed, icon: self.icon(meaning), summary: self.summary(meaning), doc: self.doc(meaning) }
    }

    /// A text with no closing quote runs on over what follows, so only the part before the cursor is replaced.
    fn replaced(&self, index: usize, cursor: usize) -> Span {
        let (text, range) = (self.tokens.text, self.tokens.list[index].range.clone());
        let is_quoted = self.tokens.sort(index) == Some(TokenKind::Text) && text[..range.start].ends_with(['"', '\'']);
        let is_closed = text[range.end..].strip_prefix(['"', '\'']).is_some_and(|rest| !rest.starts_with(is_letter));
        let runs_on = is_quoted && (!is_closed || text[range.clone()].contains('\n'));
        let start = range.start.max(super::site::line_around(text, cursor).start);
        Span::new(self.file, start..if runs_on { cursor } else { range.end })
    }

    fn icon(&self, meaning: &Meaning) -> Icon {
        match meaning {
            _ if self.is_function(meaning) => Icon::Function,
            Meaning::Value(def) if self.graph[*def].role == Role::Input => Icon::Input,
            Meaning::Table(_) => Icon::Table,
            Meaning::Column(..) => Icon::Column,
            Meaning::Row(_) | Meaning::Choice(..) | Meaning::Item(_) => Icon::Choice,
            Meaning::Part(_) => Icon::Part,
            Meaning::Check(..) => Icon::Check,
            Meaning::Unit(_) => Icon::Unit,
            Meaning::HouseRule(_) | Meaning::Ruleset(_) => Icon::Rules,
            Meaning::Keyword(_) => Icon::Keyword,
            _ => Icon::Formula,
        }
    }
}
