//! Gives the packs' credits and terms.

use super::Session;
use crate::language::source::paths::stem;
use crate::project::{BUILT_IN, Files};
use serde::Serialize;
use std::path::Path;

/// The files in which a pack gives its credits and terms.
pub(super) const CREDIT_FILES: [&str; 2] = ["README.md", "LICENSE.md"];

#[derive(Serialize)]
pub struct PackCredits {
    title: String,
    source: Option<String>,
    licence: Option<String>,
    /// Each is a file's name and its text.
    texts: Vec<(&'static str, String)>,
}

impl Session {
    pub fn pack_credits(&mut self) -> Vec<PackCredits> {
        let packs = self.files().list(BUILT_IN.as_ref()).unwrap_or_default();
        let credits = |pack: &Path| {
            let about = self.about(pack).unwrap_or_default();
            let text = |name| {
                let bytes = self.files().read(&pack.join(name)).ok()?;
                Some((name, String::from_utf8(bytes).ok()?))
            };
            PackCredits {
                title: about.title.unwrap_or_else(|| stem(pack)),
                source: about.source,
                licence: about.licence,
                texts: CREDIT_FILES.into_iter().filter_map(text).collect(),
            }
        };
        packs.iter().map(AsRef::as_ref).map(credits).collect()
    }
}
