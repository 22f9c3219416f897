//! The diagnostics on show, by file and by the job that found them.

use super::documents::{Documents, Splice};
use crate::analysis::editor::problems::{Label, Problem, Weight};
use crate::language::source::Sources;
use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, TextEdit, Uri,
};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub diagnostic: Diagnostic,
    pub fix: Option<TextEdit>,
}

#[derive(Default)]
pub struct DiagnosticStore {
    files: IndexMap<PathBuf, Sheet>,
}

#[derive(Default)]
struct Sheet {
    found: IndexMap<Label, Vec<Notice>>,
    /// What the editor was last told, and under which name.
    told: Option<(Uri, Vec<Diagnostic>)>,
}

impl Notice {
    pub fn new(problem: &Problem, path: &Path, sources: &Sources, documents: &Documents) -> Notice {
        let (lines, found) = (documents.lines(path, sources.get(problem.at.file)), &problem.diagnostic);
        let (own, others): (Vec<_>, Vec<_>) = found.labels.iter().partition(|(span, _)| *span == problem.at);
        let related = others.into_iter().filter_map(|(span, label)| {
            let message = if label.is_empty() { "here".to_owned() } else { label.clone() };
            Some(DiagnosticRelatedInformation { location: documents.location(sources, *span)?, message })
        });
        // Not every editor shows related places, so a problem that lies elsewhere says where.
        let elsewhere = found
            .span()
            .filter(|_| own.is_empty() && found.code != crate::language::diagnostic::Code::BrokenRule)
            .map(|span| {
                let at = sources.location(span);
                format!(" (in {}, line {})", Path::new(&at.file).file_name().unwrap_or_default().display(), at.line)
            });
        let help = found.help.as_ref().map(|help| format!("\n{help}"));
        let diagnostic = Diagnostic {
            range: lines.range(problem.at),
            severity: Some(match problem.weight {
                Weight::Error => DiagnosticSeverity::Error,
                Weight::Warning => DiagnosticSeverity::Warning,
                Weight::Note => DiagnosticSeverity::Information,
            }),
            code: Some(Code::String(found.code.name().to_owned())),
            source: Some("wainwright".to_owned()),
            message: [found.message.clone(), elsewhere.unwrap_or_default(), help.unwrap_or_default()].concat().into(),
            related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        };
        let fix =
            problem.fix.as_ref().map(|(span, typed)| TextEdit { range: lines.range(*span), new_text: typed.clone() });
        Notice { diagnostic, fix }
    }
}

impl DiagnosticStore {
    pub fn post(&mut self, path: &Path, job: Label, notices: Vec<Notice>) {
        self.files.entry(path.to_path_buf()).or_default().found.insert(job, notices);
    }

    /// Takes down what was found by jobs that a file no longer has.
    pub fn keep(&mut self, path: &Path, is_kept: impl Fn(&Label) -> bool) {
        if let Some(sheet) = self.files.get_mut(path) {
            sheet.found.retain(|label, _| is_kept(label));
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    /// Keeps what was found beside its text until its job is run again, so that nothing flickers meanwhile.
    pub fn follow(&mut self, path: &Path, splice: Splice) {
        let follow = |mut notice: Notice| {
            notice.diagnostic.range = splice.moved(notice.diagnostic.range)?;
            notice.fix = notice.fix.and_then(|fix| Some(TextEdit { range: splice.moved(fix.range)?, ..fix }));
            Some(notice)
        };
        for notices in self.files.get_mut(path).into_iter().flat_map(|sheet| sheet.found.values_mut()) {
            *notices = std::mem::take(notices).into_iter().filter_map(follow).collect();
        }
    }

    /// In reading order, each once.
    pub fn notices(&self, path: &Path) -> Vec<&Notice> {
        let mut all: Vec<&Notice> =
            self.files.get(path).into_iter().flat_map(|sheet| sheet.found.values().flatten()).collect();
        all.sort_by_key(|notice| notice.diagnostic.range);
        all.dedup();
        all
    }

    /// What the editor must be told of a file: nothing if it knows already, unless it is `owed` an answer to an edit.
    pub fn news(&mut self, path: &Path, documents: &Documents, owed: bool) -> Vec<PublishDiagnosticsParams> {
        let diagnostics: Vec<Diagnostic> =
            self.notices(path).into_iter().map(|notice| notice.diagnostic.clone()).collect();
        let told = &mut self.files.entry(path.to_path_buf()).or_default().told;
        let Some(uri) = (owed || told.is_some() || !diagnostics.is_empty()).then(|| documents.uri(path)).flatten()
        else {
            return Vec::new();
        };
        let before = told.replace((uri.clone(), diagnostics.clone()));
        if !owed && before == *told {
            return Vec::new();
        }
        // A file that was reached through a link may be opened under another name.
        let renamed = before.filter(|(old, shown)| *old != uri && !shown.is_empty());
        let cleared = renamed.map(|(uri, _)| PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
        let version = documents.open.get(path).map(|document| document.version);
        cleared.into_iter().chain([PublishDiagnosticsParams { uri, version, diagnostics }]).collect()
    }
}
