//! What there is to open: the folder's vehicles and rulesets, and the built-in packs.

use super::desk::{Reading, WorkbenchState};
use super::folder::slashed;
use super::refusal::RequestError;
use crate::language::syntax::ParsedFile;
use crate::project::{Workspace, is_built_in, normalised, relative};
use serde::Serialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub struct FolderListing {
    folder: String,
    packs: Vec<Pack>,
    vehicles: Vec<Listed>,
}

#[derive(Serialize)]
struct Pack {
    /// As a vehicle at the top of the folder would name it.
    ruleset: String,
    name: String,
    title: Option<String>,
    built_in: bool,
    examples: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    file: String,
    title: String,
    ruleset: String,
}

pub fn shelf(desk: &WorkbenchState, _: IgnoredAny) -> Result<FolderListing, RequestError> {
    let mut reading = desk.fresh(Default::default());
    let mut packs = own_rulesets(&mut reading);
    for (name, path) in reading.workspace.packs(Path::new("")) {
        let ruleset = reading.name(&name);
        let about = reading.workspace.ruleset_at(&path, &ruleset).ok().map(|ruleset| ruleset.about.clone());
        let examples = reading.workspace.files_in(&path.join("vehicles"), &["toml"]).unwrap_or_default();
        let examples = if is_built_in(&path) { listed(&mut reading.workspace, examples) } else { Vec::new() };
        let title = about.and_then(|about| about.title);
        packs.push(Pack { ruleset: name.clone(), name, title, built_in: is_built_in(&path), examples });
    }
    let mut vehicles = desk.files(&["toml", "json"]);
    vehicles.retain(|path| desk.folder.revision(path).is_some());
    Ok(FolderListing { folder: desk.folder.name(), packs, vehicles: listed(&mut reading.workspace, vehicles) })
}

/// The folder's rulesets, other than those in `rulesets/`, which a bare name finds.
fn own_rulesets(reading: &mut Reading) -> Vec<Pack> {
    let files = reading.rules_files();
    let pack = |file: Arc<ParsedFile>| {
        let header = file.header().filter(|header| !header.extends)?;
        let path = normalised(&reading.ruleset_of(&file));
        let (name, title) = (header.name.text.to_string(), header.title.as_ref().map(|title| title.text.to_string()));
        let ruleset = relative(Path::new(""), &path);
        (path.parent() != Some(Path::new("rulesets"))).then(|| Pack {
            ruleset,
            name,
            title,
            built_in: false,
            examples: Vec::new(),
        })
    };
    files.into_iter().filter_map(pack).collect()
}

/// A vehicle that can't be read is listed too, so that it can be opened and mended.
fn listed(workspace: &mut Workspace, paths: Vec<PathBuf>) -> Vec<Listed> {
    let list = |path: PathBuf| {
        let (vehicle, file) = (workspace.vehicle(&path, None).unwrap_or_default(), slashed(&path));
        let ruleset = vehicle.ruleset.map_or_else(|| "has a mistake".to_owned(), |name| name.text.to_string());
        Listed { title: vehicle.title.unwrap_or_else(|| file.clone()), ruleset, file }
    };
    paths.into_iter().take(MOST_LISTED).map(list).collect()
}
