//! The answer to every edit: the vehicle's new text, its form and its sheet.

use super::desk::{Draft, Opened, WorkbenchState};
use super::edit::{Document, Edit};
use super::folder::slashed;
use super::form::{Field, form};
use super::overlay::Revisions;
use super::problem::Problem;
use super::refusal::RequestError;
use super::remarks::FieldMessages;
use super::switches::{Switch, Switches};
use crate::engine::build::Build;
use crate::formats::html;
use crate::language::graph::{PartId, Type};
use crate::project::CompiledRuleset;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    draft: Draft,
    #[serde(default)]
    edits: Vec<Change>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Change {
    Value(Edit),
    Switch { rule: String, on: bool },
}

/// Each piece is left out if a mistake stands in its way, and the page keeps the last one.
#[derive(Default, Serialize)]
pub struct View {
    text: String,
    watch: Revisions,
    problems: Vec<Problem>,
    title: Option<String>,
    ruleset: Option<Ruleset>,
    form: Option<Form>,
    sheet: Option<Sheet>,
}

#[derive(Serialize)]
struct Ruleset {
    name: String,
    files: Vec<String>,
    switches: Vec<Switch>,
}

#[derive(Serialize)]
struct Form {
    fields: Vec<Field>,
    waived: Vec<Arc<str>>,
    /// As text, since a browser's numbers can't hold every seed.
    seed: Option<String>,
    /// The names to offer wherever a formula is asked for.
    values: Vec<Arc<str>>,
}

#[derive(Serialize)]
struct Sheet {
    html: String,
    summary: Option<String>,
    verdict: String,
    legal: bool,
}

pub fn view(desk: &WorkbenchState, Request { mut draft, edits }: Request) -> Result<View, RequestError> {
    for change in edits {
        draft.text = match change {
            Change::Value(edit) => Document::parse(&draft.text)?.with(&[edit])?,
            Change::Switch { rule, on } => Switches::new(&desk.open(&draft)?).switch(&draft, &rule, on)?,
        };
    }
    let (opened, watch) = desk.watch(&draft);
    let view = View { text: draft.text, watch, ..View::default() };
    let opened = match opened {
        Ok(opened) => opened,
        Err(refusal) => return Ok(View { problems: refusal.into_problems(), ..view }),
    };
    let view = View { title: opened.vehicle.title.clone(), ruleset: Some(ruleset(&opened)), ..view };
    Ok(match opened.rules() {
        Ok(rules) => built(&opened, &rules, view),
        Err(refusal) => View { problems: refusal.into_problems(), ..view },
    })
}

fn ruleset(opened: &Opened) -> Ruleset {
    let files = opened.plan.files().into_iter().chain(opened.spare_files.iter().map(|file| &**file));
    Ruleset {
        name: opened.plan.ruleset.about.name.clone(),
        files: files.filter_map(|file| opened.sources.get(file.id).path.as_deref().map(slashed)).collect(),
        switches: Switches::new(opened).all(),
    }
}

fn built(opened: &Opened, rules: &CompiledRuleset, view: View) -> View {
    let (vehicle, graph) = (&opened.vehicle, &rules.program.graph);
    let mut build = Build::new(&rules.program, vehicle);
    // The page shows the errors itself, each with its place.
    let sheet =
        build.is_readable.then(|| crate::analysis::sheet::Sheet { errors: Vec::new(), ..build.sheet(&rules.about) });
    let sheet = sheet.map(|sheet| Sheet {
        html: html::sheet(&sheet),
        summary: sheet.summary,
        verdict: sheet.verdict,
        legal: sheet.legal,
    });
    let mut remarks = FieldMessages::of(&mut build);
    let values = graph[PartId::VEHICLE]
        .values
        .iter()
        .filter(|&(_, &def)| !matches!(graph[def].ty, Type::List(_) | Type::Item(_)));
    let form = Form {
        fields: form(&mut build, &vehicle.inputs, &mut remarks, &opened.sources),
        waived: vehicle.waive.iter().map(|name| name.text.clone()).collect(),
        seed: vehicle.seed.map(|seed| seed.to_string()),
        values: values.map(|(name, _)| name.clone()).collect(),
    };
    // With no sheet, what stands in its way is said in its place too.
    let problems = if build.is_readable { remarks.rest() } else { remarks.all() };
    View { problems: Problem::all(problems, &opened.sources), form: Some(form), sheet, ..view }
}
