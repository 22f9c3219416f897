//! Runs the grammar over one stretch of text, and helps to walk what it found.

use super::pairs::{self, Match, Pairs};
use super::tree::{Expr, Name};
use super::{depth, mistake};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::compose;
use crate::language::source::{Span, limits};
use pest::Parser as _;
use std::cell::{Cell, OnceCell};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/wainwright.pest"]
struct Grammar;

pub use super::pairs::Pair;
pub type Parsed<T> = Result<T, Diagnostic>;

/// A parser keeps what it has matched, so it serves for just one parse that succeeds.
pub struct Parser<'a> {
    pub text: &'a str,
    pub span: Span,
    matches: OnceCell<Vec<Match>>,
    depth: Cell<usize>,
    operators: Cell<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, span: Span) -> Parser<'a> {
        Parser {
            text,
            span,
            matches: OnceCell::new(),
            depth: Cell::new(0),
            operators: Cell::new(0),
        }
    }

    /// Returns the pairs that `rule` matches, or an error in a GM's words.
    pub fn parse_all(&self, rule: Rule) -> Parsed<Children<'_>> {
        if let Some(at) = depth::too_many_brackets(self.text) {
            return Err(too_deep(self.span.within(at..at + 1)));
        } else if depth::is_far_too_deep(self.text) {
            return Err(too_deep(self.span));
        }
        let pairs = Grammar::parse(rule, self.text)
            .map_err(|error| mistake::explain(&error, self.text, self.span))?;
        Ok(self.keep(pairs))
    }

    pub fn parse(&self, rule: Rule) -> Parsed<Pair<'_>> {
        self.parse_all(rule)?.next()
    }

    /// Parses without making a diagnostic. It skips the check of depth, so `rule` must not nest.
    pub fn try_parse(&self, rule: Rule) -> Option<Children<'_>> {
        let pairs = Grammar::parse(rule, self.text).ok()?;
        Some(self.keep(pairs))
    }

    fn keep(&self, pairs: pest::iterators::Pairs<Rule>) -> Children<'_> {
        debug_assert!(self.matches.get().is_none());
        let matches = self.matches.get_or_init(|| pairs::flattened(pairs));
        Children {
            pairs: Pairs::new(matches, self.text),
            span: self.span,
        }
    }

    pub fn full_span(&self, pair: &Pair) -> Span {
        self.span.within(pair.range())
    }

    /// Returns a pair's span, up to its [`content_end`].
    pub fn span(&self, pair: &Pair) -> Span {
        self.span.within(pair.range().start..content_end(pair))
    }

    pub fn children(&self, pair: Pair<'a>) -> Children<'a> {
        Children {
            span: self.full_span(&pair),
            pairs: pair.into_inner(),
        }
    }

    pub fn name(&self, pair: Pair) -> Name {
        Name::new(compose(pair.as_str()), self.full_span(&pair))
    }

    /// Builds the formula that is the first child of a pair.
    pub fn inner_formula(&self, pair: Pair<'a>) -> Parsed<Expr> {
        self.formula(self.children(pair).next()?)
    }

    /// Runs `build` `levels` deeper, within the nesting limit.
    pub fn nested<T>(
        &self,
        levels: usize,
        span: Span,
        build: impl FnOnce() -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = self.depth.get();
        if outer == 0 {
            self.operators.set(0);
        }
        // The outermost formula is not itself nested.
        if outer + levels > limits::NESTING + 1 {
            return Err(too_deep(span));
        }
        self.depth.set(outer + levels);
        let built = build();
        self.depth.set(outer);
        built
    }

    pub fn count_operator(&self, span: Span) -> Parsed<()> {
        self.operators.set(self.operators.get() + 1);
        if self.operators.get() <= limits::OPERATORS {
            return Ok(());
        }
        Err(error!(Limit, "this formula has more than 10,000 operators")
            .at(span)
            .help("Split it into several named values."))
    }
}

/// Finds where a pair ends, before the spaces and comments that pest lets trail after it.
pub fn content_end(pair: &Pair) -> usize {
    let mut last = *pair;
    let is_filled = |inner: &Pair| !inner.range().is_empty();
    while !is_tight(last.as_rule())
        && let Some(inner) = last.into_inner().filter(is_filled).last()
    {
        last = inner;
    }
    last.range().end
}

/// Tells whether a rule's match is known to end with a token of its own.
fn is_tight(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        name | infix | number | text | unit | quantity | dice | die
    ) || matches!(rule, field | index | arguments | group | list)
}

pub fn too_deep(span: Span) -> Diagnostic {
    let most = limits::NESTING;
    error!(Limit, "this is nested more than {most} levels deep")
        .at(span)
        .help("Give the inner pieces names of their own.")
}

/// The children of a pair, in order.
pub struct Children<'a> {
    pairs: Pairs<'a>,
    span: Span,
}

impl<'a> Children<'a> {
    /// Takes the next child that is not punctuation.
    pub fn any(&mut self) -> Option<Pair<'a>> {
        self.skip_punctuation();
        self.pairs.next()
    }

    /// Takes the next child, which the grammar guarantees.
    pub fn next(&mut self) -> Parsed<Pair<'a>> {
        let span = self.span;
        self.any()
            .ok_or_else(|| error!(Syntax, "this is not finished").at(span))
    }

    /// Takes the next child, if it is a `rule`.
    pub fn take(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.skip_punctuation();
        self.pairs.next_if(|next| next == rule)
    }

    /// Takes children for as long as they are a `rule`.
    pub fn all(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        std::iter::from_fn(move || self.take(rule))
    }

    /// Builds the next child, if it is a `rule`.
    pub fn optional<T>(
        &mut self,
        rule: Rule,
        build: impl FnOnce(Pair<'a>) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.take(rule).map(build).transpose()
    }

    /// Builds children for as long as they are a `rule`.
    pub fn many<T>(
        &mut self,
        rule: Rule,
        build: impl FnMut(Pair<'a>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut all: Vec<T> = self.all(rule).map(build).collect::<Parsed<_>>()?;
        all.shrink_to_fit();
        Ok(all)
    }

    /// Takes every child that is left, punctuation included.
    pub fn every(self) -> Pairs<'a> {
        self.pairs
    }

    fn skip_punctuation(&mut self) {
        while self.pairs.next_if(is_punctuation).is_some() {}
    }
}

/// The keywords that their rule already implies count as punctuation.
fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        EOI | p_close
            | p_close_brace
            | p_close_square
            | p_colon
            | p_comma
            | p_equals
            | p_open
            | p_open_brace
            | p_quote
            | k_add_to
            | k_as
            | k_by
            | k_change
            | k_design_of
            | k_else
            | k_example
            | k_expect
            | k_extend
            | k_extends
            | k_for
            | k_from
            | k_function
            | k_given
            | k_house_rule
            | k_if
            | k_in
            | k_include
            | k_input
            | k_of
            | k_one_of
            | k_part
            | k_printed
            | k_remove
            | k_roll
            | k_ruleset
            | k_sheet
            | k_show
            | k_starting_at
            | k_summary
            | k_table
            | k_then
            | k_times
            | k_to
            | k_unit
            | k_when
            | k_where
            | k_with
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::keywords::RESERVED;

    fn is_whole(rule: Rule, text: &str) -> bool {
        Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text)
    }

    #[test]
    fn the_quick_forms_of_a_name_let_no_reserved_word_through() {
        for word in RESERVED {
            assert!(!is_whole(Rule::name, word), "{word}");
            for ending in ["_", "s", "2", "é"] {
                assert!(is_whole(Rule::name, &format!("{word}{ending}")), "{word}");
            }
        }
    }

    #[test]
    fn the_quick_forms_of_a_name_take_only_its_letters() {
        let mut capitals = ('\0'..=char::MAX).filter(|&c| pest::unicode::UPPERCASE_LETTER(c));
        assert!(capitals.all(pest::unicode::XID_START));
    }
}
