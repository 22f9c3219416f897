//! Collects the formatter's output, and copies the comments and blank lines that lie between pieces of code.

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
            read: 0,
            done: Vec::new(),
            line: OutputLine::default(),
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
        let mut between = self.text[self.read..at].split('\n');
        self.line.comment = between.next().unwrap_or("").trim();
        self.done.push(std::mem::replace(
            &mut self.line,
            OutputLine {
                indent,
                ..OutputLine::default()
            },
        ));
        between.next_back();
        for line in between {
            // A comment goes with what follows, unless it is tucked under what came before.
            let indent = if closes {
                indent + STEP
            } else if layout::indentation(line) > written {
                above.max(indent)
            } else {
                indent
            };
            self.done.push(OutputLine {
                indent,
                code: String::new(),
                comment: line.trim(),
            });
        }
        self.read = at;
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
        self.finish_comments();
        let is_blank = |line: &OutputLine| line.code.is_empty() && line.comment.is_empty();
        let first = self
            .done
            .iter()
            .position(|line| !is_blank(line))
            .unwrap_or(0);
        let end = self
            .done
            .iter()
            .rposition(|line| !is_blank(line))
            .map_or(0, |last| last + 1);
        let has_both = |line: &OutputLine| !line.code.is_empty() && !line.comment.is_empty();
        let mut out = String::with_capacity(self.text.len());
        // Comments that end neighbouring lines start in one column.
        for run in self.done[first..end].chunk_by(|a, b| has_both(a) && has_both(b)) {
            let width = |line: &OutputLine| line.indent + line.code.width();
            let column = run
                .iter()
                .filter(|line| has_both(line))
                .map(width)
                .filter(|&width| width <= WIDEST)
                .max();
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

    /// Carries over what follows the last declaration.
    fn finish_comments(&mut self) {
        let above = self.line.indent;
        let mut rest = self.text[self.read..].split('\n');
        self.line.comment = rest.next().unwrap_or("").trim();
        self.done.push(std::mem::take(&mut self.line));
        self.done.extend(rest.map(|line| OutputLine {
            indent: if layout::indentation(line) > 0 {
                above
            } else {
                0
            },
            code: String::new(),
            comment: line.trim(),
        }));
    }
}
