//! Runs the examples and the saved sheets, and says how each failure could be accepted.

use super::{OnDraft, RouteResult, Workbench};
use crate::jobs::{Flags, Session, TestReport, is_built_in};
use crate::language::diagnostic::{Code, Diagnostic, LineSpan, Outcome, PlacedProblem};
use crate::language::source::paths::slashed;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::path::Path;

const MOST_FAILURES: usize = 100;

#[derive(Deserialize)]
pub struct TestBody {
    /// The sheets to save as the rules give them now.
    #[serde(default)]
    accept: Vec<String>,
}

#[derive(Serialize)]
struct Failure {
    problem: PlacedProblem,
    /// The saved sheet that differs.
    sheet: Option<String>,
    /// The change to an example that would make it pass.
    correction: Option<Correction>,
}

#[derive(Serialize)]
struct Correction {
    at: LineSpan,
    old: String,
    new: String,
}

impl Workbench {
    pub(super) fn test(&self, OnDraft { draft, asked }: OnDraft<TestBody>) -> RouteResult<Json> {
        let flags = Flags::default();
        let targets = self.run_once(&draft.buffers, |session| {
            let targets = session.test_targets(&draft.request())?;
            // A saved sheet must be what the saved rules give, so unsaved ones have no part in it.
            if let Some(ruleset) = targets.first().filter(|_| !asked.accept.is_empty()) {
                let accepts = |path: &Path| asked.accept.contains(&slashed(path));
                let mut saved = self.saved_session();
                let report = saved.test_accepting(ruleset, &flags, &accepts);
                let problems = report.map_or_else(|problems| problems, |report| report.diagnostics);
                if let Some(problem) = problems.iter().find(|it| it.code == Code::Unwritable) {
                    return Err(Diagnostic::error(problem.code, &problem.message).into());
                }
            }
            let run = |target: String| {
                let report = session
                    .test(&target, &flags, false)
                    .unwrap_or_else(|diagnostics| TestReport {
                        diagnostics,
                        ..TestReport::default()
                    });
                describe(&target, &report, session)
            };
            Outcome::Ok(Vec::from_iter(targets.into_iter().map(run)))
        })?;
        Ok(json!({ "targets": targets }))
    }
}

fn describe(target: &str, report: &TestReport, session: &Session) -> Json {
    let sources = session.sources();
    let correction = |problem: &Diagnostic| {
        let (fix, span) = (problem.fix.as_ref()?, problem.span()?);
        let old = sources.text(span).to_owned();
        let is_editable = !is_built_in(sources.path(span.file)?) && !old.contains('\n');
        let at = LineSpan::new(span, "", sources)?;
        let new = fix.right.clone();
        (is_editable && fix.wrong.is_empty()).then_some(Correction { at, old, new })
    };
    let failure = |problem: &Diagnostic| {
        let sheet = report.changed.iter().find(|(_, own)| own == problem);
        Failure {
            problem: PlacedProblem::new(problem, sources),
            sheet: sheet.map(|(path, _)| slashed(path)),
            correction: correction(problem),
        }
    };
    let failures = report.diagnostics.iter().take(MOST_FAILURES).map(failure);
    json!({
        "name": target,
        "examples": report.examples,
        "sheets": report.sheets,
        "misprints": report.misprints.len(),
        "unsaved": Vec::from_iter(report.unsaved.iter().map(|path| slashed(path))),
        "failures": Vec::from_iter(failures),
    })
}
