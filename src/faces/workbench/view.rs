//! The answer to every edit: the vehicle's new text, its form and its sheet.

use super::watch::Revisions;
use super::{Draft, RouteResult, Workbench};
use crate::formats::document::VehicleDocument;
use crate::formats::html;
use crate::jobs::{BuiltVehicle, Form, HouseRulePanel, InputEdit};
use crate::language::diagnostic::PlacedProblem;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct ViewBody {
    #[serde(flatten)]
    draft: Draft,
    #[serde(default)]
    edits: Vec<DraftEdit>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum DraftEdit {
    Input(InputEdit),
    Switch { rule: String, on: bool },
}

/// Each piece is left out if a mistake stands in its way, and the page keeps the last one.
#[derive(Default, Serialize)]
pub struct View {
    text: String,
    watch: Revisions,
    problems: Vec<PlacedProblem>,
    title: Option<String>,
    ruleset: Option<HouseRulePanel>,
    form: Option<Form>,
    sheet: Option<SheetView>,
}

#[derive(Serialize)]
struct SheetView {
    html: String,
    summary: Option<String>,
    verdict: String,
    legal: bool,
}

impl Workbench {
    pub(super) fn view(&self, ViewBody { mut draft, edits }: ViewBody) -> RouteResult<View> {
        for edit in edits {
            let mut document = VehicleDocument::parse(&draft.text)?;
            match edit {
                DraftEdit::Input(edit) => document.apply(&edit)?,
                DraftEdit::Switch { rule, on } => {
                    document.set_rules(&self.run_on(&draft, |session, vehicle| {
                        session.switch(&vehicle, &rule, on)
                    })?)?
                }
            }
            draft.text = document.text();
        }
        let (mut view, vehicle) = (View::default(), draft.request());
        let (built, watch) = self.run(&draft.buffers, |session| {
            view.title = view
                .ruleset
                .insert(session.house_rules(&vehicle)?)
                .title
                .take();
            session.build(&vehicle, |built| view.show(built))
        });
        if let Err(error) = built {
            view.problems = error.problems;
        }
        Ok(View {
            text: draft.text,
            watch,
            ..view
        })
    }
}

impl View {
    fn show(&mut self, built: &mut BuiltVehicle) {
        self.sheet = built.sheet().ok().map(|mut sheet| {
            // The page shows the errors itself, each with its place.
            sheet.errors.clear();
            SheetView {
                html: html::sheet(&sheet),
                summary: sheet.summary,
                verdict: sheet.verdict,
                legal: sheet.legal,
            }
        });
        let (form, problems) = built.form();
        (self.form, self.problems) = (Some(form), problems);
    }
}
