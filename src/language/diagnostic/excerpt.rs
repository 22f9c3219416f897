//! The labelled lines of one file, made short and safe before miette sees them.

use crate::language::source::words::is_control;
use crate::language::source::{Source, Span};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::collections::BTreeMap;

/// This many bytes of a long line are kept, before and after the start of its first label.
const BEFORE: usize = 90;
const AFTER: usize = 110;

/// Lines with no label are left empty, so that the others keep their numbers.
#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    first_line: usize,
}

impl Excerpt {
    pub fn new(source: &Source, labels: &[(Span, String)]) -> (Excerpt, Vec<LabeledSpan>) {
        let mut by_line: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, (span, _)) in labels.iter().enumerate() {
            by_line
                .entry(source.line_index(span.start))
                .or_default()
                .push(index);
        }
        let first = by_line.keys().next().copied().unwrap_or(0);
        let (mut text, mut spans, mut at_line) = (String::new(), Vec::new(), first);
        for (&line, indices) in &by_line {
            text.extend(std::iter::repeat_n('\n', line - at_line));
            at_line = line;
            let whole = source.line_range(line);
            let focus = labels[indices[0]].0.start as usize;
            let start = source
                .text
                .floor_char_boundary(focus.saturating_sub(BEFORE).max(whole.start));
            let end = source
                .text
                .floor_char_boundary((focus + AFTER).min(whole.end));
            text.push_str(if start > whole.start { "…" } else { "" });
            let offset = text.len();
            let place = |at: u32| {
                let at = source
                    .text
                    .floor_char_boundary((at as usize).clamp(start, end));
                offset + visible(&source.text[start..at]).len()
            };
            for &index in indices {
                let (span, label) = &labels[index];
                let label = Some(label.clone()).filter(|label| !label.is_empty());
                let range = place(span.start)..place(span.end);
                spans.push(if index == 0 {
                    LabeledSpan::new_primary_with_span(label, range)
                } else {
                    LabeledSpan::new_with_span(label, range)
                });
            }
            text.push_str(&visible(&source.text[start..end]));
            text.push_str(if end < whole.end { "…" } else { "" });
        }
        text.push('\n');
        (
            Excerpt {
                name: visible(&source.name),
                text,
                first_line: source.first_line - 1 + first,
            },
            spans,
        )
    }
}

fn visible(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c != '\t' && is_control(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let before = self
            .text
            .get(..span.offset())
            .ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let last = span.offset() + span.len();
        let end = self
            .text
            .get(last..)
            .and_then(|rest| rest.find('\n'))
            .map_or(self.text.len(), |at| last + at + 1);
        let lines = &self.text[start..end];
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            lines.as_bytes(),
            (start..end).into(),
            self.first_line + before.matches('\n').count(),
            before[start..].chars().count(),
            lines.lines().count(),
        )))
    }
}
