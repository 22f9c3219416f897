//! Requests that write rules for the GM. All but a new ruleset give a file's new text, which the
//! page holds until it is saved.

use super::editor::{EditorBody, utf16_range};
use super::{Draft, OnDraft, RequestError, RouteResult, Workbench};
use crate::formats::rules_text::{Written, inserted_near, name_from};
use crate::jobs::{ImportRequest, InputFile, NewHouseRule, unwritable};
use crate::language::diagnostic::{Outcome, PlacedProblem};
use crate::language::source::Sources;
use crate::language::source::paths::{has_extension, slashed, stem};
use crate::language::source::words::{clip, without_commands};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

const MOST_NOTES: usize = 100;

#[derive(Deserialize)]
pub struct NewRulesetBody {
    title: String,
    /// The pack to copy.
    from: Option<String>,
}

#[derive(Deserialize)]
pub struct CampaignBody {
    into: PathBuf,
}

#[derive(Deserialize)]
pub struct ImportBody {
    /// The file that the tables are to go into.
    #[serde(flatten)]
    into: EditorBody,
    sources: Vec<DroppedFile>,
    name: Option<String>,
    #[serde(default)]
    by: Vec<String>,
    decimal: Option<char>,
    /// The ruleset whose units the tables may use.
    rules: Option<String>,
}

#[derive(Deserialize)]
pub struct DroppedFile {
    name: String,
    base64: String,
}

impl DroppedFile {
    pub fn decoded(self) -> RouteResult<InputFile> {
        let bytes = BASE64_STANDARD.decode(self.base64);
        Ok(InputFile {
            bytes: bytes.map_err(|_| RequestError::unusable("The file did not arrive whole."))?,
            path: PathBuf::from(&self.name),
            name: self.name,
        })
    }
}

fn written(file: &Path, Written { text, selected }: Written) -> Json {
    json!({ "file": slashed(file), "selected": utf16_range(&text, selected), "text": text })
}

impl Workbench {
    /// An unsaved file is seen only in a folder that exists.
    fn check_place(&self, rules: &Path) -> RouteResult<()> {
        self.check_allowed(rules, "")?;
        let folder = rules.parent().unwrap_or(rules);
        if !self.files.is_folder(folder) {
            let message = format!("There is no folder called `{}`.", slashed(folder));
            return Err(RequestError::unusable(message));
        }
        Ok(())
    }

    pub(super) fn new_ruleset(&self, request: NewRulesetBody) -> RouteResult<Json> {
        let copy = self.run_once(&Default::default(), |session| {
            session.start_ruleset(&request.title, request.from.as_deref())
        })?;
        self.files
            .write_folder(&copy.folder, &copy.files)
            .map_err(|error| {
                RequestError::of(unwritable(&copy.folder, &error).into(), &Sources::default())
            })?;
        let mut names = copy.files.iter().map(|(name, _)| name);
        let first = names.find(|name| has_extension(name, "rules"));
        Ok(json!({ "file": first.map(|name| slashed(&copy.folder.join(name))) }))
    }

    pub(super) fn house_rule(
        &self,
        OnDraft { draft, asked }: OnDraft<NewHouseRule>,
    ) -> RouteResult<Json> {
        self.check_place(&asked.into)?;
        let (text, rule) = self.run_once(&draft.buffers, |session| {
            session.start_house_rule(&draft.request(), &asked)
        })?;
        let mut answer = written(&asked.into, text);
        answer["rule"] = rule.into();
        Ok(answer)
    }

    pub(super) fn campaign(
        &self,
        OnDraft { draft, asked }: OnDraft<CampaignBody>,
    ) -> RouteResult<Json> {
        self.check_place(&asked.into)?;
        let (text, vehicle) = self.run_once(&draft.buffers, |session| {
            session.make_campaign(&draft.file, &draft.text, &asked.into)
        })?;
        let mut answer = written(&asked.into, text);
        answer["vehicle"] = vehicle.into();
        Ok(answer)
    }

    pub(super) fn example(&self, draft: Draft) -> RouteResult<Json> {
        let (file, text) = self.run_once(&draft.buffers, |session| {
            session.make_example(&draft.file, &draft.text)
        })?;
        Ok(written(&file, text))
    }

    pub(super) fn import(&self, request: ImportBody) -> RouteResult<Json> {
        let ImportBody {
            into,
            sources,
            name,
            by,
            decimal,
            rules,
        } = request;
        let inputs = sources.into_iter().map(DroppedFile::decoded);
        let inputs: Vec<InputFile> = inputs.collect::<RouteResult<_>>()?;
        self.run_once(&into.buffers, |session| {
            let request = ImportRequest {
                name,
                by,
                decimal,
                rules,
            };
            let imported = session.import(&inputs, request)?;
            let notes = imported
                .notes
                .iter()
                .take(MOST_NOTES)
                .filter_map(|(span, note)| {
                    let line = session.sources().location(*span).line;
                    let note = without_commands(&clip(note, 500))?;
                    Some(format!("Line {line}: {}.", note.trim_end_matches('.')))
                });
            let rule = name_from(&format!("{} tables", stem(&into.file))).unwrap_or_default();
            let new = inserted_near(&into.text, into.offset(), &imported.text, &rule);
            Outcome::Ok(json!({
                "tables": imported.text,
                "notes": Vec::from_iter(notes),
                "problems": PlacedProblem::all(imported.problems, session.sources()),
                "written": written(&into.file, new),
            }))
        })
    }
}
