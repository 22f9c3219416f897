//! Questions about the whole folder.

use super::watch::Buffers;
use super::{Draft, OnDraft, RouteResult, Workbench};
use crate::language::diagnostic::Outcome;
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
pub struct FolderBody {
    #[serde(default)]
    buffers: Buffers,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum ImpactBody {
    OfRule {
        rule: String,
        #[serde(flatten)]
        draft: Draft,
    },
    OfBuffers(FolderBody),
}

#[derive(Deserialize)]
pub struct DesignsBody {
    ruleset: String,
}

impl Workbench {
    pub(super) fn list(&self) -> Json {
        let mut listing = json!(self.saved_session().list_folder());
        listing["folder"] = self.folder_name.as_str().into();
        listing["folder_id"] = self.folder_id.as_str().into();
        listing
    }

    pub(super) fn list_rules(&self, FolderBody { buffers }: FolderBody) -> RouteResult<Json> {
        let (rules, _) = self.run(&buffers, |session| Outcome::Ok(session.list_rules()));
        Ok(json!({ "rules": rules? }))
    }

    /// Gives all that the first page shows of the folder's own files.
    pub(super) fn compare(&self, FolderBody { buffers }: FolderBody) -> RouteResult<Json> {
        let (found, watch) = self.fresh_session().run(&buffers, |session| {
            Outcome::Ok((session.compare_folder(), session.list_rules()))
        });
        let (comparison, rules) = found?;
        Ok(json!({ "comparison": comparison, "rules": rules, "watch": watch }))
    }

    pub(super) fn impact(&self, request: ImpactBody) -> RouteResult<Json> {
        Ok(json!(match request {
            ImpactBody::OfRule { rule, draft } => self.run_once(&draft.buffers, |session| {
                session.impact_of_rule(&draft.request(), &rule)
            })?,
            ImpactBody::OfBuffers(FolderBody { buffers }) => self
                .run_once(&buffers, |session| {
                    Outcome::Ok(self.saved_session().impact_of_files(session))
                })?,
        }))
    }

    pub(super) fn designs(
        &self,
        OnDraft { draft, asked }: OnDraft<DesignsBody>,
    ) -> RouteResult<Json> {
        let designs = self.run_once(&draft.buffers, |session| {
            Outcome::Ok(session.list_designs(&draft.file, &asked.ruleset))
        })?;
        Ok(json!({ "designs": designs }))
    }
}
