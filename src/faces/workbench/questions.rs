//! Requests that change nothing: explanations, a house rule's effect, a file's problems, and
//! charts.

use super::watch::Buffers;
use super::{Draft, Reply, RequestError, RouteResult, Workbench, pending};
use crate::formats::html;
use crate::jobs::{Flags, PlotRequest};
use crate::language::diagnostic::PlacedProblem;
use crate::language::source::paths::slashed;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::path::PathBuf;

/// A question about a vehicle.
#[derive(Deserialize)]
pub struct OnDraft<Q> {
    #[serde(flatten)]
    pub(super) draft: Draft,
    #[serde(flatten)]
    pub(super) asked: Q,
}

#[derive(Deserialize)]
pub struct ExplainBody {
    trail: Vec<String>,
}

#[derive(Deserialize)]
pub struct EffectBody {
    rule: String,
}

#[derive(Deserialize)]
pub struct OddsBody {
    value: String,
}

#[derive(Deserialize)]
pub struct CheckBody {
    file: PathBuf,
    #[serde(default)]
    buffers: Buffers,
}

impl Workbench {
    pub(super) fn explain(
        &self,
        OnDraft { draft, asked }: OnDraft<ExplainBody>,
    ) -> RouteResult<Json> {
        let explanation = self.run_on(&draft, |session, vehicle| {
            session.explain_trail(&vehicle, &asked.trail)
        })?;
        Ok(json!({ "html": html::explanation(&explanation) }))
    }

    pub(super) fn effect(
        &self,
        OnDraft { draft, asked }: OnDraft<EffectBody>,
    ) -> RouteResult<Json> {
        let diff = self.run_on(&draft, |session, vehicle| {
            session.diff_rule(&vehicle, &asked.rule)
        })?;
        Ok(json!({ "html": html::diff(&diff) }))
    }

    pub(super) fn check(&self, CheckBody { file, buffers }: CheckBody) -> RouteResult<Json> {
        let (problems, _) = self.run(&buffers, |session| {
            let report = session.check(&slashed(&file), &Flags::default());
            Ok(PlacedProblem::all(report.diagnostics, session.sources()))
        });
        Ok(json!({ "problems": problems? }))
    }

    pub(super) fn plot(
        &self,
        OnDraft { draft, asked }: OnDraft<PlotRequest>,
    ) -> RouteResult<Reply> {
        let job = self.run_on(&draft, |session, vehicle| session.plot(&vehicle, &asked))?;
        Ok(pending(job, |job| Ok(job.curves)))
    }

    pub(super) fn odds(&self, OnDraft { draft, asked }: OnDraft<OddsBody>) -> RouteResult<Reply> {
        let (job, sources) = self.run_on(&draft, |session, vehicle| {
            Ok((
                session.odds(&vehicle, &asked.value, None, 0)?,
                session.sources().clone(),
            ))
        })?;
        Ok(pending(job, move |job| match job.finish() {
            Ok(Some(report)) => Ok(report.after.to_histogram()),
            Ok(None) => Err(RequestError::unusable("The odds were cancelled.")),
            Err(problems) => Err(RequestError::of(problems, &sources)),
        }))
    }
}
