//! Diagnostics as the page shows them.

use super::folder::slashed;
use crate::language::diagnostic::{Diagnostic, sorted};
use crate::language::source::words::clip;
use crate::language::source::{Sources, Span};
use serde::Serialize;

const MOST_SHOWN: usize = 50;
const LONGEST: usize = 600;

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    kind: &'static str,
    message: String,
    help: Option<String>,
    /// The first is where the mistake is.
    places: Vec<Spot>,
}

/// A stretch of one line. Lines count from 1, and columns from 0 in UTF-16, as a browser's text does.
#[derive(Clone, Debug, Serialize)]
pub struct Spot {
    file: String,
    line: usize,
    from: usize,
    to: usize,
    label: String,
}

impl Problem {
    pub fn plain(message: String) -> Problem {
        Problem { kind: "error", message, help: None, places: Vec::new() }
    }

    pub fn new(diagnostic: &Diagnostic, sources: &Sources) -> Problem {
        Problem {
            kind: if diagnostic.is_error() { "error" } else { "warning" },
            message: clip(&diagnostic.message, LONGEST).into_owned(),
            help: diagnostic.help.as_ref().map(|help| clip(help, LONGEST).into_owned()),
            places: diagnostic.labels.iter().filter_map(|(span, label)| Spot::new(*span, label, sources)).collect(),
        }
    }

    pub fn all(diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Problem> {
        sorted(diagnostics).iter().take(MOST_SHOWN).map(|diagnostic| Problem::new(diagnostic, sources)).collect()
    }
}

impl Spot {
    /// `None` for what was typed into a box, and is in no file.
    pub fn new(span: Span, label: &str, sources: &Sources) -> Option<Spot> {
        let source = sources.get(span.file);
        let index = source.line_index(span.start);
        let line = source.line_range(index);
        let column = |at: u32| {
            let before = source.text.get(line.start..line.end.min(at as usize));
            before.map_or(0, |before| before.encode_utf16().count())
        };
        let (file, label) = (slashed(source.path.as_ref()?), clip(label, LONGEST).into_owned());
        Some(Spot { file, line: index + 1, from: column(span.start), to: column(span.end), label })
    }
}
