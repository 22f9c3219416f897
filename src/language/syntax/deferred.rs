//! Puts off parsing what a build seldom looks at: examples, and the insides of house rules.

use super::declaration;
use super::tree::{DeclarationKind, Example, HouseRuleSyntax, Name};
use crate::language::source::Span;
use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;
use std::sync::OnceLock;

/// When a file's examples and house rules are parsed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    AtOnce,
    /// Each waits until it is first looked at. Nobody is told of its mistakes, so this is only for
    /// text that is known to have none.
    OnDemand,
}

/// A declaration, or the text that it will be parsed from.
#[derive(Clone)]
pub(super) struct Deferred<T> {
    parsed: OnceLock<T>,
    source: Option<(Box<str>, Span)>,
}

impl<T> Deferred<T> {
    pub fn parsed(declaration: T) -> Deferred<T> {
        let (parsed, source) = (declaration.into(), None);
        Deferred { parsed, source }
    }

    pub fn unparsed(text: &str, span: Span) -> Deferred<T> {
        let (parsed, source) = (OnceLock::new(), Some((text.into(), span)));
        Deferred { parsed, source }
    }

    pub fn if_parsed(&mut self) -> Option<&mut T> {
        self.parsed.get_mut()
    }

    /// Is false only if the declaration lacks this word. It parses nothing.
    pub fn may_have(&self, word: &str) -> bool {
        let source = self.source.as_ref();
        source.is_none_or(|(text, _)| text.contains(word))
    }

    /// `blank` stands in for text that has a mistake after all.
    fn get(
        &self,
        unwrap: fn(DeclarationKind) -> Option<Deferred<T>>,
        blank: impl FnOnce() -> T,
    ) -> &T {
        let parse = || {
            let (text, span) = self.source.as_ref()?;
            let kind = declaration::alone(text, *span).ok()?;
            unwrap(kind)?.parsed.into_inner()
        };
        self.parsed.get_or_init(|| parse().unwrap_or_else(blank))
    }
}

/// This reads as an [`Example`], whether or not it has been parsed yet.
#[derive(Clone)]
pub struct LazyExample(pub(super) Deferred<Example>);

impl Deref for LazyExample {
    type Target = Example;

    fn deref(&self) -> &Example {
        let unwrap = |kind| match kind {
            DeclarationKind::Example(example) => Some(example.0),
            _ => None,
        };
        self.0.get(unwrap, || Example {
            title: Name::new("", Span::default()),
            from: None,
            body: Vec::new(),
        })
    }
}

/// This reads as a [`HouseRuleSyntax`], whether or not it has been parsed yet.
#[derive(Clone)]
pub struct LazyHouseRule {
    /// Every build lists the names, so reading this one parses nothing.
    pub name: Name,
    pub(super) whole: Deferred<HouseRuleSyntax>,
}

impl From<HouseRuleSyntax> for Box<LazyHouseRule> {
    fn from(rule: HouseRuleSyntax) -> Self {
        let (name, whole) = (rule.name.clone(), Deferred::parsed(rule));
        Box::new(LazyHouseRule { name, whole })
    }
}

impl Deref for LazyHouseRule {
    type Target = HouseRuleSyntax;

    fn deref(&self) -> &HouseRuleSyntax {
        let unwrap = |kind| match kind {
            DeclarationKind::HouseRule(rule) => Some(rule.whole),
            _ => None,
        };
        self.whole.get(unwrap, || HouseRuleSyntax {
            name: self.name.clone(),
            title: None,
            body: Vec::new(),
        })
    }
}

impl Debug for LazyExample {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Debug for LazyHouseRule {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::super::ParsedFile;
    use super::*;
    use crate::language::house::Rule;
    use crate::language::source::FileId;

    fn read(text: &str) -> ParsedFile {
        ParsedFile::read(FileId::default(), text, Reading::OnDemand)
    }

    #[test]
    fn an_example_waits_until_it_is_looked_at() {
        let file = read("example \"Empty\" {\n  expect 1 = 1\n}\n");
        let DeclarationKind::Example(example) = &file.declarations[0].kind else {
            panic!("{file:?}");
        };
        assert!(example.0.parsed.get().is_none());
        assert_eq!((&*example.title.text, example.body.len()), ("Empty", 1));
    }

    #[test]
    fn a_house_rule_gives_its_name_and_keeps_the_rest_for_later() {
        let file = read("house rule slow \"Slow\" {\n  change speed = 1\n}\n");
        let rule = Rule::in_file(&file).next().unwrap();
        assert_eq!(rule.name().text, "slow");
        assert!(rule.syntax.whole.parsed.get().is_none());
        assert_eq!(rule.syntax.body.len(), 1);
    }

    #[test]
    fn a_design_inside_a_house_rule_is_found_at_once() {
        let file = read("house rule boats {\n  input boat: design of ships\n}\n");
        assert_eq!(file.design_types.len(), 1);
    }
}
