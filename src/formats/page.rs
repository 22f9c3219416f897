//! The workbench as one HTML file: a shell, which is the same in every copy, and then its contents.
//!
//! Users' text is only ever in the contents, as base64, so none of it can be taken for markup.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::Read;

/// `.ci/bundle/build.js` writes this too. The type changes whenever the contents' shape does.
const CONTENTS_TAG: &str = r#"<script id="contents" type="application/x-wainwright-1""#;
const FOR_PLAYERS: &str = " data-players";

#[derive(Serialize, Deserialize)]
pub struct PageContents {
    /// The text of each file, by a name such as `PACK/README.md`.
    pub packs: BTreeMap<String, String>,
    /// Only a page for players has this.
    pub campaign: Option<SharedCampaign>,
}

#[derive(Serialize, Deserialize)]
pub struct SharedCampaign {
    pub title: String,
    pub rules: Vec<SharedRules>,
    /// The text of each file, by its path in the GM's folder.
    pub files: BTreeMap<String, String>,
}

/// A campaign or a ruleset that players can design under.
#[derive(Serialize, Deserialize)]
pub struct SharedRules {
    /// A player's vehicles are kept under this, so a newer page must have the same one.
    pub id: String,
    /// How a vehicle at the top of the folder names it.
    pub ruleset: String,
    /// The name and the title of the ruleset beneath it.
    pub name: String,
    pub title: String,
}

/// Gives an id that no release and no machine may change, and that doesn't give the folder away.
pub fn rules_id(folder: &str, ruleset: &str) -> String {
    let digest = Sha256::digest(format!("{folder}\n{ruleset}"));
    digest[..12].iter().map(|it| format!("{it:02x}")).collect()
}

/// Gives all of a page but its contents, or `None` if it is no page of this release's.
pub fn shell_of(page: &str) -> Option<&str> {
    Some(&page[..page.rfind(CONTENTS_TAG)?])
}

pub fn is_for_players(page: &str) -> bool {
    page.contains(&format!("{FOR_PLAYERS}>")) && page.contains(r#"<script id="contents""#)
}

impl PageContents {
    pub fn pack_names(&self) -> Vec<&str> {
        let rules = self.packs.keys().filter(|name| name.ends_with(".rules"));
        let packs = rules.filter_map(|name| name.split('/').next());
        packs.dedup().collect()
    }

    /// Gives what follows the shell in a page for players.
    pub fn element(&self) -> String {
        let (json, mut packed) = (serde_json::to_vec(self).unwrap_or_default(), Vec::new());
        let mut encoder = GzEncoder::new(&json[..], Compression::best());
        encoder.read_to_end(&mut packed).ok();
        let encoded = BASE64_STANDARD.encode(packed);
        format!("{CONTENTS_TAG}{FOR_PLAYERS}>{encoded}</script>\n")
    }
}

#[cfg(test)]
mod tests {
    /// The digest is from `printf '/home/gm/sea\n./war.rules' | sha256sum`.
    #[test]
    fn an_id_never_changes() {
        let id = super::rules_id("/home/gm/sea", "./war.rules");
        assert_eq!(id, "c57196832a96e63132426d59");
    }
}
