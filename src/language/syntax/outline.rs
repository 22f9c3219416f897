//! Splits a file into tokens and rows for the formatter. Only spaces and comments lie between them.

use super::layout::{self, is_blank_or_comment};
use super::parser::{Pair, Parser, Rule, content_end};
use super::table::{self, is_ruled};
use crate::language::source::Span;
use std::ops::Range;

/// One declaration.
pub struct Outline {
    /// The tokens up to the declaration's rows, or to the `{` of its block.
    pub tokens: Vec<OutlineToken>,
    pub rest: Rest,
}

pub enum Rest {
    Nothing,
    /// The declarations inside, and the offset of the `}`.
    Block(Vec<Outline>, usize),
    Rows(Vec<OutlineRow>),
}

pub struct OutlineRow {
    /// The row without any comment after it.
    pub range: Range<usize>,
    /// The cells, without their outer spaces.
    pub cells: Vec<Range<usize>>,
    pub is_ruled: bool,
}

pub struct OutlineToken {
    pub range: Range<usize>,
    pub role: TokenRole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenRole {
    /// Anything that stands between spaces, such as a name, an operator or a text of several lines.
    Word,
    Number,
    Unit,
    /// A comma, a colon, a `%`, or a symbol that touches its number.
    Suffix,
    Sign,
    Dot,
    /// The `/` of a division.
    Slash,
    /// A `^`, or the `/` in a unit's definition.
    Joiner,
    Open,
    /// The bracket after a function's or a table's name.
    Call,
    Close,
    OpenBrace,
    CloseBrace,
}

/// Outlines the declarations of a file that parses.
pub fn outline(text: &str) -> Option<Vec<Outline>> {
    block(text, 0..text.len())
}

/// Splits a column's heading into tokens.
pub fn heading(text: &str) -> Option<Vec<OutlineToken>> {
    let parser = Parser::new(text, Span::default());
    let children = parser.parse_all(Rule::heading).ok()?;
    Some(tokens(children.every(), 0))
}

fn block(text: &str, range: Range<usize>) -> Option<Vec<Outline>> {
    let chunks = layout::chunks(&text[range.clone()]);
    let declaration = |chunk: layout::Chunk| declaration(text, shifted(chunk.range, range.start));
    chunks.map(declaration).collect()
}

fn declaration(text: &str, range: Range<usize>) -> Option<Outline> {
    let parser = Parser::new(&text[range.clone()], Span::default());
    let pair = parser.parse(Rule::declaration).ok()?;
    let last = pair.into_inner().last()?;
    let after = range.start + last.range().end..range.end;
    let rest = match last.as_rule() {
        Rule::block => {
            let close = after.start + layout::closing_brace(&text[after.clone()])?;
            Rest::Block(block(text, after.start..close)?, close)
        }
        Rule::rows => Rest::Rows(rows(&text[after.clone()], after.start)?),
        _ => Rest::Nothing,
    };
    let tokens = tokens([pair], range.start);
    Some(Outline { tokens, rest })
}

fn rows(text: &str, offset: usize) -> Option<Vec<OutlineRow>> {
    let row = |(start, line): (usize, &str)| {
        let start = layout::trimmed(line, offset + start).start;
        let line = line.trim();
        let mut cells = table::pieces(line, Span::default())?;
        let tail = cells.pop_if(|tail| is_blank_or_comment(&line[tail.clone()]));
        let end = tail.map_or(line.len(), |tail| tail.start);
        Some(OutlineRow {
            range: start..start + end,
            is_ruled: !cells.is_empty()
                && cells.iter().all(|cell| is_ruled(line[cell.clone()].trim())),
            cells: cells
                .iter()
                .map(|cell| layout::trimmed(&line[cell.clone()], start + cell.start))
                .collect(),
        })
    };
    layout::lines(text)
        .filter(|(_, line)| !is_blank_or_comment(line))
        .map(row)
        .collect()
}

fn tokens<'a>(pairs: impl IntoIterator<Item = Pair<'a>>, offset: usize) -> Vec<OutlineToken> {
    let mut found: Vec<OutlineToken> = Vec::new();
    for outer in pairs {
        let defines_unit = outer.as_rule() == Rule::unit_definition;
        let mut last = Rule::EOI;
        for pair in outer.with_descendants() {
            let start = pair.range().start;
            let done = found.last().map_or(0, |token| token.range.end - offset);
            if start >= done {
                let touches_number = last == Rule::number && start == done;
                let pieces = pieces(&pair, last, touches_number, defines_unit);
                found.extend(pieces.into_iter().map(|(range, role)| OutlineToken {
                    range: shifted(range, offset),
                    role,
                }));
                last = pair.as_rule();
            }
        }
    }
    found
}

/// Returns the tokens that a pair holds itself. The pairs inside it cover the rest of its text.
fn pieces(
    pair: &Pair,
    last: Rule,
    touches_number: bool,
    defines_unit: bool,
) -> Vec<(Range<usize>, TokenRole)> {
    let (start, written) = (pair.range().start, pair.as_str());
    let first = |role| vec![(start..start + 1, role)];
    let role = match (pair.as_rule(), written) {
        _ if written.trim().is_empty() => return Vec::new(),
        (Rule::group | Rule::list, _) => return first(TokenRole::Open),
        (Rule::index | Rule::arguments, _) => return first(TokenRole::Call),
        (Rule::item, _) => return first(TokenRole::OpenBrace),
        (Rule::field, _) => return first(TokenRole::Dot),
        // With no label, the sheet shows the formula as it is written.
        (Rule::formula, _) if last == Rule::sheet_line => {
            return vec![(start..content_end(pair), TokenRole::Word)];
        }
        (Rule::p_open, _) if last == Rule::k_with => TokenRole::Open,
        (Rule::p_open, _) => TokenRole::Call,
        (Rule::p_close | Rule::p_close_square, _) => TokenRole::Close,
        (Rule::p_open_brace | Rule::block, _) => TokenRole::OpenBrace,
        (Rule::p_close_brace, _) => TokenRole::CloseBrace,
        (Rule::p_comma | Rule::p_colon | Rule::percent, _) => TokenRole::Suffix,
        (Rule::prefix, sign) if sign != "not" => TokenRole::Sign,
        (Rule::infix, "/") if !defines_unit => TokenRole::Slash,
        (Rule::infix, "/" | "^") => TokenRole::Joiner,
        (Rule::number, _) => TokenRole::Number,
        (Rule::unit, _) if touches_number && !written.starts_with(char::is_alphabetic) => {
            TokenRole::Suffix
        }
        (Rule::unit, _) => TokenRole::Unit,
        (Rule::quantity, _) if !written.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            TokenRole::Unit
        }
        (Rule::text | Rule::tail | Rule::dice | Rule::die, _) => TokenRole::Word,
        _ if pair.into_inner().next().is_some() => return Vec::new(),
        // A keyword may be several words.
        _ => {
            let word = |word: &str| {
                let at = start + word.as_ptr() as usize - written.as_ptr() as usize;
                (at..at + word.len(), TokenRole::Word)
            };
            return written.split_whitespace().map(word).collect();
        }
    };
    vec![(trimmed(pair), role)]
}

fn trimmed(pair: &Pair) -> Range<usize> {
    layout::trimmed(pair.as_str(), pair.range().start)
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
