//! The one shape of every message: the cause, the places, and the fix.

mod code;
mod excerpt;
mod problem;
mod render;

pub use code::Code;
pub use problem::{LineSpan, PlacedProblem, Problem};
pub use render::{Style, render};

use crate::language::source::words::{listed, nearest, quoted};
use crate::language::source::{Span, limits};
use itertools::Itertools;

/// Makes an error from the name of its [`Code`], and then what `format!` takes.
macro_rules! error {
    ($code:ident, $($message:tt)+) => {{
        use $crate::language::diagnostic::{Code, Diagnostic};
        Diagnostic::error(Code::$code, format!($($message)+))
    }};
}

macro_rules! warning {
    ($($error:tt)+) => { $crate::language::diagnostic::error!($($error)+).softened() };
}

pub(crate) use {error, warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
    /// Only an editor shows these, for a ruleset's own notes.
    Note,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// The details are boxed, so that a `Result` that holds one stays small.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Details {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first is where the mistake is; the others may be in other files.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// This takes the place of a help that speaks of flags or commands, which a page lacks.
    pub page_help: Option<&'static str>,
    pub fix: Option<Fix>,
}

/// A near name to put in place of a mistaken one, which stands somewhere in the first label.
/// For a failed example `wrong` is empty, and `right` replaces all of that label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub wrong: String,
    pub right: String,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            code,
            message,
            labels: Vec::new(),
            help: None,
            page_help: None,
            fix: None,
        }))
    }

    /// Turns this into a warning.
    pub fn softened(self) -> Diagnostic {
        self.with_severity(Severity::Warning)
    }

    pub fn with_severity(mut self, severity: Severity) -> Diagnostic {
        self.0.severity = severity;
        self
    }

    pub fn without_help(mut self) -> Diagnostic {
        (self.0.help, self.0.page_help) = (None, None);
        self
    }

    /// Points at a place, if it is known.
    pub fn at(self, span: impl Into<Option<Span>>) -> Diagnostic {
        self.label(span, "")
    }

    /// Points at a place with a few words about it.
    pub fn label(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Diagnostic {
        if let Some(span) = span.into() {
            self.0.labels.push((span, label.into()));
        }
        self
    }

    /// Points at what led to another file. A long chain of files keeps only its nearest links.
    pub fn by_way_of(self, span: Span, label: &str) -> Diagnostic {
        const MOST_LABELS: usize = 6;
        if self.labels.len() >= MOST_LABELS || self.spans().contains(&span) {
            return self;
        }
        self.label(span, label)
    }

    pub fn with_message(mut self, message: String) -> Diagnostic {
        self.0.message = message;
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        (self.0.help, self.0.page_help) = (Some(help.into()), None);
        self
    }

    /// Call this after [`Diagnostic::help`].
    pub fn page_help(mut self, help: &'static str) -> Diagnostic {
        self.0.page_help = Some(help);
        self
    }

    /// Offers the known name nearest to `wrong`, in place of any other help.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let Some(near) = nearest(wrong, known) else {
            return self;
        };
        self.fixed(wrong, near)
            .help(format!("Did you mean `{near}`?"))
    }

    /// Offers the nearest choice, or else lists them.
    pub fn offer<'a>(
        self,
        wrong: &str,
        choices: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Diagnostic {
        match nearest(wrong, choices.clone()) {
            Some(near) => self
                .fixed(wrong, near)
                .help(format!("Did you mean {}?", quoted(near))),
            None => self.help(format!(
                "The choices are {}.",
                listed(choices.into_iter().map(quoted), "and")
            )),
        }
    }

    pub fn fixed(mut self, wrong: &str, right: &str) -> Diagnostic {
        self.0.fix = Some(Fix {
            wrong: wrong.to_owned(),
            right: right.to_owned(),
        });
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }

    /// Gives every place that this points at.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.labels.iter().map(|(span, _)| *span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether this warns that the rules do not do what they seem to say, so that every
    /// vehicle's figures are in doubt.
    pub fn doubts_figures(&self) -> bool {
        !self.is_error() && matches!(self.code, Code::Ignored | Code::AmbiguousNumber)
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// A result, or everything that stood in its way.
pub type Outcome<T> = Result<T, Vec<Diagnostic>>;

/// Gives the value only if there are no problems.
pub fn unless<T>(problems: Vec<Diagnostic>, value: T) -> Outcome<T> {
    problems.is_empty().then_some(value).ok_or(problems)
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Whether so much is wrong already that nothing more need be looked at.
pub fn is_flood(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.len() > limits::MISTAKES && diagnostics.last().is_some_and(Diagnostic::is_error)
}

/// Puts diagnostics in reading order, each once.
pub fn sorted(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let unique = diagnostics.into_iter().unique();
    unique
        .sorted_by_key(|d| (!d.is_error(), d.span()))
        .collect()
}
