//! Questions that change nothing: where a figure comes from, what a house rule does, and what is wrong with a file.

use super::desk::{Draft, WorkbenchState};
use super::overlay::Buffers;
use super::problem::Problem;
use super::refusal::RequestError;
use super::switches::{Switches, fitted};
use crate::analysis::diff::{Diff, Snapshot};
use crate::analysis::explain::Explanation;
use crate::analysis::verify::{self, TestTarget};
use crate::engine::build::Build;
use crate::formats::html;
use crate::project::{Options, relative};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Fragment {
    html: String,
}

#[derive(Deserialize)]
pub struct Explain {
    #[serde(flatten)]
    draft: Draft,
    /// A figure's path, and then the name of one part of each explanation in turn.
    trail: Vec<String>,
}

pub fn explain(desk: &WorkbenchState, Explain { draft, trail }: Explain) -> Result<Fragment, RequestError> {
    let mut opened = desk.open(&draft)?;
    let rules = opened.rules()?;
    let mut build = Build::new(&rules.program, &opened.vehicle);
    let gone = || RequestError::unusable("That figure is no longer on the sheet.");
    let (first, rest) = trail.split_first().ok_or_else(gone)?;
    let on_sheet =
        build.sheet(&rules.about).figures().iter().find(|figure| figure.path == *first).map(|figure| figure.place);
    let place = on_sheet.or_else(|| build.find(&opened.formula(first).ok()?)?.ok()).ok_or_else(gone)?;
    let mut explanation = build.explain_alone(place, &opened.sources);
    for name in rest {
        let place = links(&explanation).into_iter().find(|part| part.name == *name).and_then(|part| part.place);
        explanation = build.explain_alone(place.ok_or_else(gone)?, &opened.sources);
    }
    let names = links(&explanation).into_iter().filter_map(|part| Some((part.place?, part.name.clone())));
    Ok(Fragment { html: html::explanation(&explanation, names) })
}

/// The parts, however deep, that have explanations of their own.
fn links(explanation: &Explanation) -> Vec<&Explanation> {
    explanation.parts.iter().flat_map(|part| part.place.map(|_| part).into_iter().chain(links(part))).collect()
}

#[derive(Deserialize)]
pub struct Effect {
    #[serde(flatten)]
    draft: Draft,
    rule: String,
}

pub fn effect(desk: &WorkbenchState, Effect { draft, rule }: Effect) -> Result<Fragment, RequestError> {
    let opened = desk.open(&draft)?;
    let switches = Switches::new(&opened);
    let snapshot = |on: bool| -> Result<Snapshot, RequestError> {
        let rules = switches.plan(&rule, on)?.compile(&[]).map_err(|problems| opened.refuse(problems))?;
        Ok(Snapshot::of(&mut Build::new(&rules.program, &fitted(&opened.vehicle, &rules.program.graph))))
    };
    let sides = ["Without", "With"].map(str::to_owned);
    Ok(Fragment { html: html::diff(&Diff::new(rule.clone(), sides, &snapshot(false)?, &snapshot(true)?, &[])) })
}

#[derive(Deserialize)]
pub struct Check {
    file: PathBuf,
    #[serde(default)]
    buffers: Buffers,
}

#[derive(Serialize)]
pub struct Checked {
    problems: Vec<Problem>,
}

/// As `wainwright check`, for one file's house rules, whether they are on or off.
pub fn check(desk: &WorkbenchState, Check { file, buffers }: Check) -> Result<Checked, RequestError> {
    let mut reading = desk.fresh(buffers);
    let checked = reading.workspace.parse(&file, None).map_err(Vec::from).and_then(|file| {
        let ruleset = relative(Path::new(""), &reading.ruleset_of(&file));
        let name = reading.name(&ruleset);
        let subject =
            TestTarget { files: vec![file], ..TestTarget::open(&mut reading.workspace, &name, &Options::default())? };
        Ok(verify::problems(&mut reading.workspace, &subject))
    });
    Ok(Checked { problems: Problem::all(checked.unwrap_or_else(|problems| problems), &reading.workspace.sources) })
}
