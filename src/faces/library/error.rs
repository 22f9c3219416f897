//! What went wrong.

use crate::language::diagnostic::{Diagnostic, Style, render};
use crate::language::source::Sources;
use std::fmt;

/// Everything that stood in the way of a result. It displays as the command line would show it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    problems: Vec<Problem>,
    drawn: String,
}

/// One mistake in the rules or in a vehicle.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Error {
    pub(super) fn new(diagnostics: &[Diagnostic], sources: &Sources) -> Error {
        Error { problems: Problem::all(diagnostics, sources), drawn: render(diagnostics, sources, Style::default()) }
    }

    /// Each mistake.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl Problem {
    pub(super) fn all(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Problem> {
        let problem = |diagnostic: &Diagnostic| {
            let (file, line) =
                diagnostic.span().map(|span| sources.location(span)).map(|at| (at.file, at.line)).unzip();
            let (message, help) = (diagnostic.message.clone(), diagnostic.help.clone());
            Problem { code: diagnostic.code.name().to_owned(), message, help, file, line }
        };
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(problem).collect()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.drawn.trim_end())
    }
}

// The same, since this is what a `main` that returns it prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
