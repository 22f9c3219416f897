//! What went wrong.

use crate::language::diagnostic::{Diagnostic, Problem, Style, render};
use crate::language::source::Sources;
use std::fmt;

/// Everything that stood in the way of a result. It displays as the command line would show it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    problems: Vec<Problem>,
    drawn: String,
}

impl Error {
    pub(super) fn new(diagnostics: &[Diagnostic], sources: &Sources) -> Error {
        Error {
            problems: Problem::errors(diagnostics, sources),
            drawn: render(diagnostics, sources, Style::default()),
        }
    }

    /// Each mistake.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.drawn.trim_end())
    }
}

// A `main` that returns an error prints it in this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
