//! Runs the grammar over one stretch of text, and helps to walk what it found.

use super::mistake;
use super::tree::{Expr, Name};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::compose;
use crate::language::source::{Span, limits};
use pest::Parser as _;
use std::cell::Cell;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/wainwright.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Parser<'a> {
    pub text: &'a str,
    pub span: Span,
    depth: Cell<usize>,
    operators: Cell<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, span: Span) -> Parser<'a> {
        Parser {
            text,
            span,
            depth: Cell::new(0),
            operators: Cell::new(0),
        }
    }

    /// Returns the pairs that `rule` matches, or an error in a GM's words.
    pub fn parse_all(&self, rule: Rule) -> Parsed<Children<'a>> {
        if let Some(at) = mistake::too_deep(self.text) {
            return Err(too_deep(self.span.within(at..at + 1)));
        }
        let pairs = Grammar::parse(rule, self.text)
            .map_err(|error| mistake::explain(&error, self.text, self.span))?;
        Ok(Children {
            pairs: pairs.peekable(),
            span: self.span,
        })
    }

    pub fn parse(&self, rule: Rule) -> Parsed<Pair<'a>> {
        self.parse_all(rule)?.next()
    }

    /// Parses without making a diagnostic. It skips the check of depth, so `rule` must not nest.
    pub fn try_parse(&self, rule: Rule) -> Option<Children<'a>> {
        Some(Children {
            pairs: Grammar::parse(rule, self.text).ok()?.peekable(),
            span: self.span,
        })
    }

    pub fn full_span(&self, pair: &Pair) -> Span {
        self.span
            .within(pair.as_span().start()..pair.as_span().end())
    }

    /// Returns a pair's span, up to its [`content_end`].
    pub fn span(&self, pair: &Pair) -> Span {
        self.span.within(pair.as_span().start()..content_end(pair))
    }

    pub fn children(&self, pair: Pair<'a>) -> Children<'a> {
        Children {
            span: self.full_span(&pair),
            pairs: pair.into_inner().peekable(),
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
    let mut last = pair.clone();
    let is_filled = |inner: &Pair| !inner.as_str().is_empty();
    while !matches!(
        last.as_rule(),
        Rule::unit | Rule::quantity | Rule::dice | Rule::die
    ) && let Some(inner) = last.clone().into_inner().rfind(is_filled)
    {
        last = inner;
    }
    last.as_span().end()
}

pub fn too_deep(span: Span) -> Diagnostic {
    let most = limits::NESTING;
    error!(Limit, "this is nested more than {most} levels deep")
        .at(span)
        .help("Give the inner pieces names of their own.")
}

/// The children of a pair, in order.
pub struct Children<'a> {
    pairs: std::iter::Peekable<pest::iterators::Pairs<'a, Rule>>,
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
        self.pairs.next_if(|pair| pair.as_rule() == rule)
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
    pub fn every(&mut self) -> impl Iterator<Item = Pair<'a>> {
        &mut self.pairs
    }

    /// Skips punctuation, and the keywords that the rule already implies.
    fn skip_punctuation(&mut self) {
        use Rule::*;
        let is_silent = |pair: &Pair| {
            matches!(
                pair.as_rule(),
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
        };
        while self.pairs.next_if(is_silent).is_some() {}
    }
}
