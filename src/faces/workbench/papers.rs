//! Starts, opens and saves files.

use super::desk::WorkbenchState;
use super::edit::Document;
use super::folder::slashed;
use super::overlay::Revisions;
use super::refusal::RequestError;
use crate::engine::vehicle::Vehicle;
use crate::project::{Files, Workspace, has_extension, is_built_in};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Paper {
    file: String,
    text: String,
    /// `None` if it is not in the folder.
    revision: Option<String>,
    read_only: bool,
}

impl Paper {
    fn unsaved(file: &Path, text: String) -> Paper {
        Paper { file: slashed(file), text, revision: None, read_only: false }
    }
}

#[derive(Deserialize)]
pub struct New {
    ruleset: String,
    /// Given for a file of house rules.
    file: Option<PathBuf>,
}

/// Nothing is written until it is saved.
pub fn new(desk: &WorkbenchState, New { ruleset, file }: New) -> Result<Paper, RequestError> {
    let Some(file) = file else {
        let mut document = Document::parse("")?;
        document.set("title", "New vehicle")?;
        document.set("ruleset", ruleset)?;
        return Ok(Paper::unsaved(&free_name(desk, Path::new("new-vehicle")), document.text()));
    };
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<&str> =
        stem.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let name = if words.is_empty() { "my-rule".to_owned() } else { words.join("-") };
    let text = format!(
        "extends {ruleset}\n\n## Say here why you want this rule.\nhouse rule {name} \"My house rule\" {{\n  \
         # Write a line such as: change NAME = previous * 110%\n}}\n"
    );
    desk.folder.check_new(&file, &text)?;
    Ok(Paper::unsaved(&file, text))
}

#[derive(Deserialize)]
pub struct Open {
    file: PathBuf,
}

/// A built-in pack's vehicle, or one in JSON, opens as a copy in TOML.
pub fn open(desk: &WorkbenchState, Open { file }: Open) -> Result<Paper, RequestError> {
    // Taken first: if the file changes in between, a save is refused rather than let through.
    let revision = desk.folder.revision(&file);
    let mut workspace = Workspace::new(desk.folder.clone());
    let id = workspace.read(&file, None).map_err(|problem| RequestError::of(problem, &workspace.sources))?;
    let text = workspace.sources.get(id).text.clone();
    if has_extension(&file, "json") {
        let vehicle =
            Vehicle::parse(id, &text, true).map_err(|problems| RequestError::of(problems, &workspace.sources))?;
        return Ok(Paper::unsaved(&free_name(desk, &file.with_extension("")), vehicle.to_toml()));
    }
    if is_built_in(&file) && has_extension(&file, "toml") {
        let mut document = Document::parse(&text)?;
        document.set("ruleset", file.iter().nth(1).unwrap_or_default().to_string_lossy())?;
        return Ok(Paper::unsaved(&free_name(desk, file.file_stem().unwrap_or_default().as_ref()), document.text()));
    }
    Ok(Paper { file: slashed(&file), text, revision, read_only: is_built_in(&file) })
}

fn free_name(desk: &WorkbenchState, stem: &Path) -> PathBuf {
    let name = |number: usize| {
        PathBuf::from(format!(
            "{}{}.toml",
            slashed(stem),
            if number > 1 { format!("-{number}") } else { String::new() }
        ))
    };
    (1..).map(name).find(|name| !desk.folder.is_file(name)).unwrap_or_default()
}

#[derive(Deserialize)]
pub struct Save {
    file: PathBuf,
    text: String,
    /// The revision to replace, or `None` for a new file.
    revision: Option<String>,
    /// The file that it was until now, which the paths in it start from.
    from: Option<PathBuf>,
}

pub fn save(desk: &WorkbenchState, Save { file, mut text, revision, from }: Save) -> Result<Paper, RequestError> {
    let folders = from.as_deref().and_then(Path::parent).zip(file.parent());
    if let Some((from, to)) = folders.filter(|(from, to)| slashed(from) != slashed(to) && has_extension(&file, "toml"))
    {
        let mut document = Document::parse(&text)?;
        document.relocate(from, to);
        text = document.text();
    }
    let revision = desk.folder.save(&file, &text, revision.as_deref())?;
    Ok(Paper { file: slashed(&file), text, revision: Some(revision), read_only: false })
}

#[derive(Deserialize)]
pub struct Watched {
    paths: Vec<String>,
}

pub fn revisions(desk: &WorkbenchState, Watched { paths }: Watched) -> Result<Revisions, RequestError> {
    Ok(paths.into_iter().map(|path| (path.clone(), desk.folder.revision(path.as_ref()))).collect())
}
