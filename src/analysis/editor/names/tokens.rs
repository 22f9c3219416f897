//! Splits a stretch of text into words and marks. Unlike the grammar, it takes whatever has been typed so far.

use std::borrow::Cow;
use std::ops::Range;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    Mark,
    /// What stands between quotes, or in a cell of names.
    Text,
    /// The words of a text that has formulas inside.
    Prose,
    /// The `{` before such a formula.
    Insert,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub sort: TokenKind,
    pub range: Range<usize>,
    /// The bracket that it is inside, or that it closes.
    pub group: Option<usize>,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token>,
    comments: Vec<Range<usize>>,
    is_vehicle: bool,
}

/// The words after which names take hyphens.
const HYPHENATED: [&str; 7] = ["needs", "after", "excludes", "with", "extends", "house", "ruleset"];

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str, is_vehicle: bool) -> Tokens<'a> {
        Tokens { text, list: Vec::new(), comments: Vec::new(), is_vehicle }
    }

    pub fn of_rules(text: &'a str, range: Range<usize>) -> Tokens<'a> {
        Tokens::new(&text[..range.end], false).read(range.start)
    }

    pub fn of_vehicle(text: &'a str) -> Tokens<'a> {
        Tokens::new(text, true).read(0)
    }

    /// A cell of bare names: one, or several with commas between.
    pub fn of_names(text: &'a str, cell: Range<usize>, is_list: bool, cursor: usize) -> Tokens<'a> {
        let mut tokens = Tokens::new(text, false);
        let mut start = cell.start;
        for piece in text[cell].split(|c| is_list && c == ',') {
            let (first, end) = (start + piece.len() - piece.trim_start().len(), start + piece.len());
            let range = if first == end { cursor.clamp(start, end) } else { first };
            tokens.push(TokenKind::Text, range..range + piece.trim().len());
            start = end + 1;
        }
        tokens
    }

    fn push(&mut self, sort: TokenKind, range: Range<usize>) -> usize {
        self.list.push(Token { sort, range: range.clone(), group: None });
        range.end
    }

    fn read(mut self, mut at: usize) -> Tokens<'a> {
        let text = self.text;
        let run =
            |from: usize, test: &dyn Fn(char) -> bool| text[from..].find(|c| !test(c)).map_or(text.len(), |n| from + n);
        // For each open brace, whether it is inside a text.
        let mut braces: Vec<bool> = Vec::new();
        while let Some(c) = text[at..].chars().next() {
            at = match c {
                '#' => {
                    self.comments.push(at..run(at, &|c| c != '\n'));
                    run(at, &|c| c != '\n')
                }
                '"' => self.quoted(at + 1, c, TokenKind::Text, &mut braces),
                '\'' if self.is_vehicle => self.quoted(at + 1, c, TokenKind::Text, &mut braces),
                '}' if braces.pop() == Some(true) => {
                    self.push(TokenKind::Mark, at..at + 1);
                    self.quoted(at + 1, '"', TokenKind::Prose, &mut braces)
                }
                '0'..='9' => {
                    self.push(TokenKind::Number, at..run(at, &|c| c.is_ascii_digit() || matches!(c, '_' | '.')))
                }
                c if c.is_whitespace() => at + c.len_utf8(),
                c if is_letter(c) => {
                    let hyphens = self.is_any(0, &HYPHENATED) && !self.is_any(1, &["=", ":", "when"]);
                    self.push(TokenKind::Word, at..run(at, &|c| is_letter(c) || hyphens && c == '-'))
                }
                '=' | '!' | '<' | '>' if text[at + 1..].starts_with('=') => self.push(TokenKind::Mark, at..at + 2),
                c => {
                    braces.extend((c == '{').then_some(false));
                    self.push(TokenKind::Mark, at..at + c.len_utf8())
                }
            };
        }
        self.find_groups();
        self
    }

    /// Reads a text up to its closing quote or its next formula, and says where to go on from.
    fn quoted(&mut self, start: usize, quote: char, sort: TokenKind, braces: &mut Vec<bool>) -> usize {
        let mut escaped = false;
        let stop = self.text[start..].char_indices().find(|&(_, c)| {
            let stops = !escaped && (c == quote || c == if self.is_vehicle { '\n' } else { '{' });
            escaped = !escaped && c == '\\' && quote == '"';
            stops
        });
        let end = stop.map_or(self.text.len(), |(at, _)| start + at);
        match stop {
            Some((_, '{')) => {
                braces.push(true);
                self.push(TokenKind::Prose, start..end);
                self.push(TokenKind::Insert, end..end + 1)
            }
            Some(_) => self.push(sort, start..end) + 1,
            None => self.push(sort, start..end),
        }
    }

    fn find_groups(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..self.list.len() {
            let Token { sort, range, .. } = self.list[index].clone();
            // A bracket left open above must not swallow the rest of a vehicle.
            if self.is_vehicle
                && sort == TokenKind::Word
                && !range.is_empty()
                && self.text[..range.start].ends_with('\n')
            {
                open.clear();
            }
            self.list[index].group = open.last().copied();
            if sort == TokenKind::Insert || self.is_any(index, &["(", "[", "{"]) {
                open.push(index);
            } else if self.is_any(index, &[")", "]", "}"]) {
                open.pop();
            }
        }
    }

    /// The name under the cursor, or just before it.
    pub fn touching(&self, cursor: usize) -> Option<usize> {
        let first = self.list.partition_point(|token| token.range.end < cursor);
        let near = (first..self.list.len()).take_while(|&index| self.list[index].range.start <= cursor);
        near.filter(|&index| matches!(self.list[index].sort, TokenKind::Word | TokenKind::Text)).last()
    }

    /// The name being typed at the cursor, which is added if none of it is there yet.
    pub fn typing(&mut self, cursor: usize) -> Option<usize> {
        if let Some(index) = self.touching(cursor) {
            return Some(index);
        }
        let index = self.list.partition_point(|token| token.range.start < cursor);
        let is_busy = |token: &Token| match token.sort {
            TokenKind::Text | TokenKind::Prose => (token.range.start..=token.range.end + 1).contains(&cursor),
            TokenKind::Number => (token.range.start + 1..=token.range.end).contains(&cursor),
            _ => token.range.start < cursor && cursor < token.range.end,
        };
        let in_comment = self.comments.iter().any(|comment| comment.start < cursor && cursor <= comment.end);
        if in_comment || self.list.iter().any(is_busy) {
            return None;
        }
        self.list.insert(index, Token { sort: TokenKind::Word, range: cursor..cursor, group: None });
        self.find_groups();
        Some(index)
    }

    pub fn sort(&self, index: usize) -> Option<TokenKind> {
        self.list.get(index).map(|token| token.sort)
    }

    /// A word or a mark as it is written; nothing for any other token.
    pub fn code(&self, index: usize) -> &'a str {
        let token = self.list.get(index).filter(|token| matches!(token.sort, TokenKind::Word | TokenKind::Mark));
        token.map_or("", |token| &self.text[token.range.clone()])
    }

    /// The word or mark that stands `steps` before a token.
    pub fn before(&self, index: usize, steps: usize) -> &'a str {
        index.checked_sub(steps).map_or("", |index| self.code(index))
    }

    pub fn is_any(&self, index: usize, words: &[&str]) -> bool {
        words.contains(&self.code(index))
    }

    /// What a word or a text says.
    pub fn name(&self, index: usize) -> Cow<'a, str> {
        let written = &self.text[self.list[index].range.clone()];
        match written.contains('\\') {
            true => Cow::Owned(written.replace("\\\"", "\"").replace("\\|", "|")),
            false => crate::language::source::words::compose(written),
        }
    }

    pub fn group(&self, index: usize) -> Option<usize> {
        self.list[index].group
    }

    /// The bracket that a token is inside, as it is written.
    pub fn bracket(&self, index: usize) -> &'a str {
        self.group(index).map_or("", |open| self.code(open))
    }

    /// The brackets around a token, from the inside out.
    pub fn groups(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.group(index), |&open| self.group(open))
    }

    /// The tokens before this one and inside the same brackets, the nearest first.
    pub fn earlier(&self, index: usize) -> impl Iterator<Item = usize> {
        let group = self.group(index);
        (group.map_or(0, |open| open + 1)..index).rev().filter(move |&other| self.group(other) == group)
    }

    /// The first token from this one on that is one of `stops` or closes its brackets; else the end.
    pub fn until(&self, index: usize, stops: &[&str]) -> usize {
        let Some(group) = self.list.get(index).map(|token| token.group) else { return index };
        let is_stop = |other: usize| self.is_any(other, stops) || self.is_any(other, &[")", "]", "}"]);
        (index..self.list.len()).find(|&other| self.group(other) == group && is_stop(other)).unwrap_or(self.list.len())
    }

    /// What lies between a token and the one before it.
    pub fn gap(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |before| self.list[before].range.end);
        &self.text[start..self.list[index].range.start]
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.gap(index).contains('\n')
    }
}
