//! Draws diagnostics with miette.

use super::excerpt::Excerpt;
use super::{Diagnostic, Severity};
use crate::language::source::words::{clip, counted, printable};
use crate::language::source::{FileId, Sources, Span, limits};
use indexmap::IndexMap;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use std::fmt::{self, Display};

/// A flood of mistakes must not fill the screen.
const MOST_SHOWN: usize = 20;
pub(super) const LONGEST_MESSAGE: usize = 600;
/// This leaves room for a long path.
const LONGEST_WORD: usize = 260;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub colour: bool,
}

pub fn render(diagnostics: &[Diagnostic], sources: &Sources, style: Style) -> String {
    let theme = if style.colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(100)
        .with_context_lines(0)
        .with_links(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation)
        .with_break_words(false);
    let mut out = String::new();
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        draw(&handler, diagnostic, sources, &mut out);
        out.push('\n');
    }
    if diagnostics.len() > MOST_SHOWN {
        let more = counted(diagnostics.len() - MOST_SHOWN, "more problem");
        let at_least = if diagnostics.len() > limits::MISTAKES {
            "at least "
        } else {
            ""
        };
        out.push_str(&format!("… and {at_least}{more}. Correct these first.\n"));
    }
    out
}

/// miette draws one file to a report, so each further file is a report with no heading.
fn draw(
    handler: &GraphicalReportHandler,
    diagnostic: &Diagnostic,
    sources: &Sources,
    out: &mut String,
) {
    let safe = |text: &str| {
        let message = clip(text, LONGEST_MESSAGE);
        printable(
            &message
                .split(' ')
                .map(|word| clip(word, LONGEST_WORD))
                .collect::<Vec<_>>()
                .join(" "),
        )
        .into_owned()
    };
    let mut by_file: IndexMap<FileId, Vec<(Span, String)>> = IndexMap::new();
    for (span, label) in &diagnostic.labels {
        by_file
            .entry(span.file)
            .or_default()
            .push((*span, safe(&clip(label, 100))));
    }
    let count = by_file.len().max(1);
    for index in 0..count {
        let report = Report {
            diagnostic,
            message: (index == 0).then(|| safe(&diagnostic.message)),
            excerpt: by_file
                .get_index(index)
                .map(|(file, labels)| Excerpt::new(sources.get(*file), labels)),
            help: diagnostic
                .help
                .as_deref()
                .filter(|_| index + 1 == count)
                .map(safe),
        };
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, &report).is_err() {
            drawn = format!("{report}\n");
        }
        let is_heading = |line: &&str| index > 0 && !line.contains("╭─");
        for line in drawn
            .lines()
            .skip_while(is_heading)
            .filter(|line| !line.trim().is_empty())
        {
            out.push_str(line.trim_end());
            out.push('\n');
        }
    }
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    message: Option<String>,
    excerpt: Option<(Excerpt, Vec<LabeledSpan>)>,
    help: Option<String>,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.as_deref().unwrap_or(""))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!(
            "{}[{}]",
            self.diagnostic.severity.word(),
            self.diagnostic.code.name()
        )))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|(excerpt, _)| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt
            .as_ref()
            .map(|(_, labels)| Box::new(labels.iter().cloned()) as _)
    }
}
