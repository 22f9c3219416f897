//! Cuts text into words, numbers and marks, so that spacing and wrapping make no difference.

use super::numbers::WrittenNumber;
use crate::formats::text::sheet::BOX;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

struct Token {
    start: u32,
    end: u32,
    /// The first token from this one on that is not part of a rule, a border or a bullet.
    next_plain: u32,
    /// Whether a line starts between this token and `next_plain`, or at either.
    ends_line: bool,
    /// How many line breaks stand between the token before and this one.
    breaks: u8,
}

pub struct Tokens {
    pub text: String,
    all: Vec<Token>,
}

impl Tokens {
    pub fn of(text: impl Into<String>) -> Tokens {
        let (text, mut all): (String, Vec<Token>) = (text.into(), Vec::new());
        let (mut start, mut breaks) = (0, 0_u8);
        for spaced in text.split_inclusive(char::is_whitespace) {
            let word = spaced.trim_end();
            let is_ornament = is_ornament(word, breaks > 0);
            // A figure is the same whether or not `show` gives it a plus sign.
            let unsigned = word.strip_prefix('+');
            let mut rest = unsigned
                .filter(|it| it.contains(|c: char| c.is_ascii_digit()))
                .unwrap_or(word);
            while !rest.is_empty() {
                let (at, len) = (start + word.len() - rest.len(), token_len(rest));
                let is_ornament = is_ornament || rest.starts_with(is_border);
                all.push(Token {
                    start: at as u32,
                    end: (at + len) as u32,
                    next_plain: all.len() as u32 + u32::from(is_ornament),
                    ends_line: breaks > 0,
                    breaks: std::mem::take(&mut breaks),
                });
                rest = &rest[len..];
            }
            start += spaced.len();
            breaks = breaks.saturating_add(spaced.ends_with('\n').into());
        }
        let mut following = (all.len() as u32, true);
        for (index, token) in all.iter_mut().enumerate().rev() {
            if token.next_plain as usize > index {
                token.next_plain = following.0;
                token.ends_line |= following.1;
            }
            following = (token.next_plain, token.ends_line);
        }
        Tokens { text, all }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Gives a token's text, which is empty past the last one.
    pub fn spelling(&self, at: usize) -> &str {
        &self.text[self.bytes(at..at + 1)]
    }

    pub fn number(&self, at: usize) -> Option<WrittenNumber> {
        WrittenNumber::read(self.spelling(at)).map(|(_, number)| number)
    }

    /// Counts the line breaks just before a token.
    pub fn breaks(&self, at: usize) -> u8 {
        self.all.get(at).map_or(1, |token| token.breaks)
    }

    /// Finds the first token from `at` on that is not an ornament.
    pub fn past_ornaments(&self, at: usize) -> usize {
        self.all.get(at).map_or(at, |own| own.next_plain as usize)
    }

    /// Tells whether nothing but ornaments is left of the line, from `at` on.
    pub fn ends_line(&self, at: usize) -> bool {
        self.all.get(at).is_none_or(|token| token.ends_line)
    }

    /// Finds the first token of the line after the one that holds `at`.
    pub fn next_line(&self, at: usize) -> usize {
        (at + 1..).find(|&at| self.breaks(at) > 0).unwrap_or(at)
    }

    /// Gives the bytes that some tokens cover.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let tokens = self.all.get(tokens).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(0..0, |(first, last)| {
            first.start as usize..last.end as usize
        })
    }

    /// Gives the columns of a terminal that a token covers, unless it is very far to the right.
    pub fn columns(&self, at: usize) -> Option<Range<usize>> {
        const FURTHEST: usize = 1_000;
        let start = self.bytes(at..at + 1).start;
        let from = self.text.ceil_char_boundary(start.saturating_sub(FURTHEST));
        let indent = self.text[from..start].rsplit_once('\n')?.1.width();
        Some(indent..indent + self.spelling(at).width())
    }
}

/// Measures the token that starts `word`.
fn token_len(word: &str) -> usize {
    if let Some((len, _)) = WrittenNumber::read(word) {
        return len;
    }
    let run = |is_kind: fn(char) -> bool| word.len() - word.trim_start_matches(is_kind).len();
    let first = word.chars().next().map_or(1, char::len_utf8);
    let len = run(char::is_alphabetic).max(run(|c| c.is_ascii_digit()));
    len.max(first)
}

fn is_border(c: char) -> bool {
    matches!(c, '|' | BOX | '\u{2500}'..='\u{259f}')
}

/// A lone dash may be a value or a sign, so it is a bullet only at the start of a line.
fn is_ornament(word: &str, starts_line: bool) -> bool {
    let is_stroke = |c: char| "-=_.*~+#:·•…–—".contains(c) || is_border(c);
    word.chars().all(is_stroke)
        && (starts_line || word.chars().count() >= 3 || matches!(word, "·" | "•"))
}
