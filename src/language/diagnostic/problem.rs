//! A diagnostic as plain data, which outlives the sources that it points into.

use super::render::LONGEST_MESSAGE;
use super::{Diagnostic, sorted};
use crate::language::source::paths::slashed;
use crate::language::source::words::{clip, without_commands};
use crate::language::source::{Sources, Span};
use ecow::EcoString;
use serde::Serialize;

/// One mistake in the rules or in a vehicle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Its kind, such as `unknown-name`. The manual lists them.
    pub code: String,
    /// The cause.
    pub message: String,
    /// The fix.
    pub help: Option<String>,
    /// The file that it is in.
    pub file: Option<String>,
    /// The line that it is on, counted from 1.
    pub line: Option<usize>,
}

/// A problem with all that a page needs in order to mark it.
#[derive(Clone, Debug, Serialize)]
pub struct PlacedProblem {
    #[serde(flatten)]
    problem: Problem,
    pub kind: &'static str,
    /// The name of the check, if this is a finding.
    pub name: Option<EcoString>,
    /// The first place is where the mistake is.
    places: Vec<LineSpan>,
}

/// A stretch of one line. Lines count from 1, and columns from 0 in UTF-16.
#[derive(Clone, Debug, Serialize)]
pub struct LineSpan {
    file: String,
    line: usize,
    from: usize,
    to: usize,
    label: String,
}

impl Problem {
    pub(crate) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Problem {
        let location = diagnostic.span().map(|span| sources.location(span));
        let (file, line) = location.map(|at| (at.file, at.line)).unzip();
        let (message, help) = (diagnostic.message.clone(), diagnostic.help.clone());
        Problem {
            code: diagnostic.code.name().to_owned(),
            message,
            help,
            file,
            line,
        }
    }

    pub(crate) fn errors(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Problem> {
        let errors = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error());
        errors.map(|error| Problem::new(error, sources)).collect()
    }

    pub(crate) fn warnings(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Problem> {
        let warnings = diagnostics
            .iter()
            .filter(|diagnostic| !diagnostic.is_error());
        warnings
            .map(|warning| Problem::new(warning, sources))
            .collect()
    }
}

impl PlacedProblem {
    pub fn new(diagnostic: &Diagnostic, sources: &Sources) -> PlacedProblem {
        let mut problem = Problem::new(diagnostic, sources);
        problem.help = match diagnostic.page_help {
            Some(help) => Some(help.to_owned()),
            None => problem.help.as_deref().and_then(without_commands),
        };
        for text in problem.help.iter_mut().chain([&mut problem.message]) {
            *text = clip(text, LONGEST_MESSAGE).into_owned();
        }
        let places = diagnostic
            .labels
            .iter()
            .filter_map(|(span, label)| LineSpan::new(*span, label, sources));
        PlacedProblem {
            problem,
            kind: diagnostic.severity.word(),
            name: None,
            places: places.collect(),
        }
    }

    /// Gives as many as anyone would read, in reading order.
    pub fn all(diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<PlacedProblem> {
        const MOST_SHOWN: usize = 50;
        sorted(diagnostics)
            .iter()
            .take(MOST_SHOWN)
            .map(|diagnostic| PlacedProblem::new(diagnostic, sources))
            .collect()
    }
}

impl LineSpan {
    /// Gives `None` for what was typed into a box, and is in no file.
    pub fn new(span: Span, label: &str, sources: &Sources) -> Option<LineSpan> {
        let source = sources.get(span.file);
        let (line, from) = source.position(span.start);
        let (_, to) = source.position(span.end.min(source.line_range(line).end as u32));
        let (file, label) = (
            slashed(source.path.as_ref()?),
            clip(label, LONGEST_MESSAGE).into_owned(),
        );
        Some(LineSpan {
            file,
            line: line + 1,
            from,
            to,
            label,
        })
    }
}
