//! Collects the formatter's output, and copies the comments and blank lines between pieces of code.

use crate::language::syntax::layout;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// The spaces in one level of indentation.
pub const STEP: usize = 2;
/// Anything wider is ignored when aligning, so that one long line can't pad out thousands.
pub const WIDEST: usize = 100;

#[derive(Default)]
struct OutputLine<'t> {
    indent: usize,
    code: String,
    comment: &'t str,
}

#[derive(Default)]
pub struct FormattedText<'t> {
    pub text: &'t str,
    /// The offset up to which `text` has been consumed.
    read: usize,
    done: Vec<OutputLine<'t>>,
    line: OutputLine<'t>,
}

impl<'t> FormattedText<'t> {
    pub fn new(text: &'t str) -> FormattedText<'t> {
        FormattedText {
            text,
            ..FormattedText::default()
        }
    }

    /// Tells whether the author ended a line between what has been written and `at`.
    pub fn breaks_before(&self, at: usize) -> bool {
        self.text[self.read..at].contains('\n')
    }

    /// Returns the author's indentation of the line that starts at `at`.
    pub fn indentation_at(&self, at: usize) -> usize {
        layout::indentation(self.text[self.read..at].rsplit('\n').next().unwrap_or(""))
    }

    pub fn indent(&self) -> usize {
        self.line.indent
    }

    /// Starts the line for the code at `at`. `closes` says whether that code closes a bracket.
    pub fn start_line(&mut self, at: usize, indent: usize, closes: bool) {
        let (above, written) = (self.line.indent, self.indentation_at(at));
        // A comment goes with what follows, unless it is tucked under what came before.
        let comment_indent = |width| match width {
            _ if closes => indent + STEP,
            width if width > written => above.max(indent),
            _ => indent,
        };
        let mut between = self.text[self.read..at].split('\n');
        let beside = between.next();
        between.next_back();
        self.end_line(beside.into_iter().chain(between), comment_indent);
        (self.line.indent, self.read) = (indent, at);
    }

    /// Ends the current line with the first of `comments`, and gives each of the others a line.
    /// `indent` turns the author's indentation into the new one.
    fn end_line(
        &mut self,
        mut comments: impl Iterator<Item = &'t str>,
        indent: impl Fn(usize) -> usize,
    ) {
        self.line.comment = comments.next().unwrap_or("").trim();
        self.done.push(std::mem::take(&mut self.line));
        self.done.extend(comments.map(|line| OutputLine {
            indent: indent(layout::indentation(line)),
            code: String::new(),
            comment: line.trim(),
        }));
    }

    pub fn copy(&mut self, range: Range<usize>, spaced: bool) {
        self.replace(range.end, &self.text[range], spaced);
    }

    /// Writes `code` in place of the text up to `end`.
    pub fn replace(&mut self, end: usize, code: &str, spaced: bool) {
        if spaced && !self.line.code.is_empty() {
            self.line.code.push(' ');
        }
        self.line.code.push_str(code);
        self.read = end;
    }

    pub fn finish(mut self) -> String {
        let (above, rest) = (self.line.indent, self.text[self.read..].split('\n'));
        self.end_line(rest, |width| if width > 0 { above } else { 0 });
        let is_blank = |line: &OutputLine| line.code.is_empty() && line.comment.is_empty();
        while self.done.pop_if(|line| is_blank(line)).is_some() {}
        let first = self.done.iter().take_while(|line| is_blank(line)).count();
        let has_both = |line: &OutputLine| !line.code.is_empty() && !line.comment.is_empty();
        let mut out = String::with_capacity(self.text.len());
        // Comments that end neighbouring lines start in one column.
        for run in self.done[first..].chunk_by(|a, b| has_both(a) && has_both(b)) {
            let width = |line: &OutputLine| line.indent + line.code.width();
            let widths = run.iter().filter(|line| has_both(line)).map(width);
            let column = widths.filter(|&width| width <= WIDEST).max();
            for line in run {
                out.push_str(&" ".repeat(if is_blank(line) { 0 } else { line.indent }));
                out.push_str(&line.code);
                if has_both(line) {
                    out.push_str(&" ".repeat(1 + column.unwrap_or(0).saturating_sub(width(line))));
                }
                out.push_str(line.comment);
                out.push('\n');
            }
        }
        out
    }
}
