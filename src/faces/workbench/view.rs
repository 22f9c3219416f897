//! The answer to every edit: the vehicle's new text, its form and its sheet.

use super::watch::Revisions;
use super::{Draft, RouteResult, Workbench};
use crate::formats::document::VehicleDocument;
use crate::formats::html;
use crate::jobs::{BuiltVehicle, Form, HouseRulePanel, InputEdit, PathKey};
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

impl DraftEdit {
    /// Gives the top-level key that it changes.
    fn key(&self) -> Option<String> {
        match self {
            DraftEdit::Input(edit) if let PathKey::Name(key) = edit.path.first()? => {
                Some(key.clone())
            }
            _ => None,
        }
    }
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
        let edited_keys: Vec<String> = edits.iter().filter_map(DraftEdit::key).collect();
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
        if !edited_keys.is_empty() && draft.text.contains("based_on") {
            let mut document = VehicleDocument::parse(&draft.text)?;
            self.run_on(&draft, |session, vehicle| {
                session.drop_inherited(&vehicle, &mut document, &edited_keys);
                Ok(())
            })?;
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
