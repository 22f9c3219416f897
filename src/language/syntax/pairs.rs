//! What the grammar matched, in one flat list. pest's own pairs count references and search for
//! their rule at every step, which makes them slow to walk.

use super::parser::Rule;
use pest::Token;
use std::ops::Range;

/// One rule's match. In a list, the matches inside it follow it directly.
pub struct Match {
    rule: Rule,
    start: usize,
    end: usize,
    /// How many places it takes in the list, with all that is inside it.
    size: usize,
}

/// This stays out of line, so that a profile shows it by name.
#[inline(never)]
pub fn flattened(pairs: pest::iterators::Pairs<Rule>) -> Vec<Match> {
    let tokens = pairs.tokens();
    let mut all: Vec<Match> = Vec::with_capacity(tokens.len() / 2);
    // Until a match ends, its `size` holds the place of the one around it.
    let mut open = 0;
    for token in tokens {
        match token {
            Token::Start { rule, pos } => {
                let (start, end) = (pos.pos(), pos.pos());
                let size = std::mem::replace(&mut open, all.len());
                all.push(Match {
                    rule,
                    start,
                    end,
                    size,
                });
            }
            Token::End { pos, .. } => {
                let size = all.len() - open;
                all[open].end = pos.pos();
                open = std::mem::replace(&mut all[open].size, size);
            }
        }
    }
    all
}

/// A match, with the matches inside it.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    own: &'a Match,
    inner: Pairs<'a>,
}

impl<'a> Pair<'a> {
    pub fn as_rule(&self) -> Rule {
        self.own.rule
    }

    pub fn range(&self) -> Range<usize> {
        self.own.start..self.own.end
    }

    pub fn as_str(&self) -> &'a str {
        &self.inner.text[self.range()]
    }

    pub fn into_inner(self) -> Pairs<'a> {
        self.inner
    }

    /// Gives this pair and then all that are inside it, however deep, in the order of the text.
    pub fn with_descendants(self) -> impl Iterator<Item = Pair<'a>> {
        let Pairs { matches, text } = self.inner;
        let at = move |index| Pairs::new(&matches[index..], text).next();
        std::iter::once(self).chain((0..matches.len()).filter_map(at))
    }
}

/// Pairs that stand side by side.
#[derive(Clone, Copy)]
pub struct Pairs<'a> {
    matches: &'a [Match],
    /// This is the whole of the text that was parsed.
    text: &'a str,
}

impl<'a> Pairs<'a> {
    pub fn new(matches: &'a [Match], text: &'a str) -> Pairs<'a> {
        Pairs { matches, text }
    }

    pub fn next_rule(&self) -> Option<Rule> {
        self.matches.first().map(|next| next.rule)
    }

    pub fn peek(mut self) -> Option<Pair<'a>> {
        self.next()
    }

    /// Takes the next pair, if its rule is wanted.
    pub fn next_if(&mut self, is_wanted: impl FnOnce(Rule) -> bool) -> Option<Pair<'a>> {
        self.next_rule().filter(|&rule| is_wanted(rule))?;
        self.next()
    }
}

impl<'a> Iterator for Pairs<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        let own = self.matches.first()?;
        let inner = Pairs::new(&self.matches[1..own.size], self.text);
        self.matches = &self.matches[own.size..];
        Some(Pair { own, inner })
    }
}
