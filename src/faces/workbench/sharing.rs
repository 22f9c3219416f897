//! Makes a page for players, and carries their vehicles back.

use super::compose::DroppedFile;
use super::watch::Buffers;
use super::{Draft, RequestError, RouteResult, Workbench};
use crate::formats::document::EditError;
use crate::formats::html;
use crate::formats::vehicle_code;
use crate::jobs::{InputFile, Received, ShareRequest};
use crate::language::diagnostic::Outcome;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
pub struct ReceiveBody {
    /// A code, a link that holds one, or the text of a vehicle.
    #[serde(default)]
    pasted: String,
    dropped: Option<DroppedFile>,
    /// The campaign to judge it by, if several would do.
    rules: Option<String>,
    #[serde(default)]
    taken: Vec<String>,
    #[serde(default)]
    buffers: Buffers,
}

#[derive(Serialize)]
pub struct ReceivedView {
    #[serde(flatten)]
    received: Received,
    html: Option<String>,
}

impl Workbench {
    /// The players' page is this shell and then the contents. A page with no server is its own shell.
    pub(super) fn share_choices(&self) -> Json {
        let choices = self.saved_session().rules_choices();
        json!({ "rules": choices, "shell": self.shell })
    }

    pub(super) fn share(&self, request: ShareRequest) -> RouteResult<Json> {
        let contents = self.run_once(&Buffers::new(), |session| {
            session.share(request, &self.origin)
        })?;
        let files = contents.campaign.iter().flat_map(|it| it.files.keys());
        Ok(json!({
            "contents": contents.element(),
            "files": Vec::from_iter(files),
            "packs": contents.pack_names(),
        }))
    }

    pub(super) fn credits(&self) -> RouteResult<Json> {
        let credits = self.run(&Buffers::new(), |it| Outcome::Ok(it.pack_credits()));
        Ok(json!({ "packs": credits.0? }))
    }

    pub(super) fn send(&self, draft: Draft) -> RouteResult<Json> {
        let files = self.run_on(&draft, |session, _| session.send(&draft.file, &draft.text))?;
        Ok(json!({ "code": vehicle_code::encode(&files), "files": files }))
    }

    pub(super) fn receive(&self, request: ReceiveBody) -> RouteResult<ReceivedView> {
        let input = match request.dropped {
            Some(file) => file.decoded()?,
            None => InputFile {
                name: "vehicle.toml".to_owned(),
                path: "vehicle.toml".into(),
                // A chat program's marks for a block of code may be copied along with it.
                bytes: Vec::from_iter(
                    (request.pasted.split_inclusive('\n'))
                        .filter(|line| !["```", "```toml"].contains(&line.trim()))
                        .flat_map(str::bytes),
                ),
            },
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&input.bytes);
        let coded = vehicle_code::decode(&text);
        if coded.is_none() && !text.contains(['=', '{']) {
            return Err(RequestError::unusable(
                "This is neither a vehicle nor its code. A code starts with `wainwright1-`.",
            ));
        }
        let received = self.run_once(&request.buffers, |session| {
            let files = match coded {
                Some(files) => files.map_err(|problem| EditError::Refused(problem.into()))?,
                None => vec![session.read_sent(&input)?],
            };
            session.receive(&files, &request.taken, request.rules.as_deref())
        })?;
        let html = received.sheet.as_ref().map(html::sheet);
        Ok(ReceivedView { received, html })
    }
}
