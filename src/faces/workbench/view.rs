//! The answer to every edit: the vehicle's new text, its form and its sheet.

use super::watch::Revisions;
use super::{Draft, RouteResult, Workbench};
use crate::formats::document::EditError;
use crate::formats::html;
use crate::jobs::{BuiltVehicle, Form, HouseRulePanel, Session, VehicleEdit, VehicleRequest};
use crate::language::diagnostic::{Outcome, PlacedProblem};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct ViewBody {
    #[serde(flatten)]
    draft: Draft,
    #[serde(default)]
    edits: Vec<VehicleEdit>,
}

/// Each piece is left out if a mistake stands in its way, and the page keeps the last one.
#[derive(Default, Serialize)]
pub struct View {
    text: String,
    /// What the edits have taken out of the vehicle along with a house rule.
    dropped: Vec<String>,
    watch: Revisions,
    /// Two views with the same text and the same fingerprint are of the same design.
    fingerprint: Option<String>,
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
    pub(super) fn view(&self, ViewBody { draft, edits }: ViewBody) -> RouteResult<View> {
        let (view, watch) = self.run(&draft.buffers, |session| {
            let edited = session.edit_vehicle(&draft.file, draft.text, &edits)?;
            let mut view = View::default();
            if let Err(problems) =
                view.fill(session, &VehicleRequest::unsaved(&draft.file, &edited.text))
            {
                view.problems = PlacedProblem::all(problems, session.sources());
            }
            (view.text, view.dropped) = (edited.text, edited.dropped);
            Ok::<_, EditError>(view)
        });
        Ok(View { watch, ..view? })
    }
}

impl View {
    fn fill(&mut self, session: &mut Session, vehicle: &VehicleRequest) -> Outcome<()> {
        let panel = self.ruleset.insert(session.house_rules(vehicle)?);
        self.title = panel.title.take();
        self.fingerprint = Some(format!("{:x}", panel.fingerprint));
        if !panel.missing.is_empty() {
            // There can be no sheet, but the rest of the vehicle can still be worked on.
            self.form = session
                .build_leniently(vehicle, |built| built.form().0)
                .ok();
        }
        session.build(vehicle, |built| self.show(built))
    }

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
