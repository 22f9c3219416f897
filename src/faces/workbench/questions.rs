//! Questions about one vehicle: explanations, a house rule's effect, its tables, its sheet in any
//! format, and charts.

use super::{Draft, OnDraft, Reply, RequestError, RouteResult, Workbench, pending};
use crate::formats::chart::Histogram;
use crate::formats::html;
use crate::formats::sheets::{SheetFormat, SheetWriter};
use crate::jobs::{PlotRequest, rule_in};
use serde::Deserialize;
use serde_json::{Value as Json, json};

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
    /// A house rule to give the odds without and with.
    rule: Option<String>,
}

#[derive(Deserialize)]
pub struct SheetBody {
    format: SheetFormat,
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

    pub(super) fn tables(&self, draft: Draft) -> RouteResult<Json> {
        let handout = self.run_on(&draft, |session, vehicle| session.handout_for(&vehicle))?;
        Ok(json!({ "html": html::handout(&handout) }))
    }

    pub(super) fn sheet(&self, OnDraft { draft, asked }: OnDraft<SheetBody>) -> RouteResult<Json> {
        let mut writer = SheetWriter::new(asked.format, Default::default(), false);
        let text = self.run_on(&draft, |session, vehicle| {
            session.build(&vehicle, |built| {
                built.readable().map(|built| writer.add(built))
            })?
        })?;
        Ok(json!({ "text": text + &writer.finish() }))
    }

    /// Gives every value with all its digits, so that two engines can be compared to the bit.
    pub(super) fn exact(&self, draft: Draft) -> RouteResult<Json> {
        self.run_on(&draft, |session, vehicle| {
            session.build(&vehicle, |built| {
                built.readable().map(|it| it.exact_values())
            })?
        })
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
            let job = match &asked.rule {
                Some(rule) => session.odds_of_rule(&vehicle, &asked.value, rule),
                None => session.odds(&vehicle, &asked.value, None, 0),
            };
            job.map(|job| (job, session.sources().clone()))
        })?;
        Ok(pending(job, move |job| {
            let report = job.finish().map_err(|it| RequestError::of(it, &sources))?;
            let report =
                report.ok_or_else(|| RequestError::unusable("The odds were cancelled."))?;
            let Some(rule) = asked.rule.as_deref().map(rule_in) else {
                return Ok(Histogram::of(&[(String::new(), report.after)], None));
            };
            let before = report.before.map(|odds| (format!("Without {rule}"), odds));
            let sides = before
                .into_iter()
                .chain([(format!("With {rule}"), report.after)]);
            let why = report.why_no_before.map(|problem| {
                format!(
                    "Without {rule} there are no odds, because {}.",
                    problem.message
                )
            });
            Ok(Histogram::of(&Vec::from_iter(sides), why))
        }))
    }
}
