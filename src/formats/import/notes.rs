//! Messages about what an import changed, left out or guessed.

use crate::language::source::Span;
use indexmap::IndexMap;

pub type ImportNote = (Span, String);

/// Says each thing once, at the first place where it holds, and counts the other places.
#[derive(Default)]
pub struct GroupedNotes(IndexMap<&'static str, (Span, String, usize)>);

impl GroupedNotes {
    pub fn add(&mut self, span: Span, subject: impl FnOnce() -> String, predicate: &'static str) {
        let entry = self.0.entry(predicate);
        entry.or_insert_with(|| (span, subject(), 0)).2 += 1;
    }

    pub fn move_to(&mut self, notes: &mut Vec<ImportNote>) {
        for (predicate, (span, subject, count)) in self.0.drain(..) {
            notes.push((
                span,
                format!("{subject} {predicate}{}", and_more(count - 1)),
            ));
        }
    }
}

/// Ends a note that stands for `more` other places too.
pub fn and_more(more: usize) -> String {
    match more {
        0 => String::new(),
        _ => format!(" (and {more} more like it)"),
    }
}
