//! Lists, starts, opens and saves files.

use super::watch::{Revisions, hash, revision};
use super::{RequestError, RouteResult, Workbench};
use crate::formats::document::VehicleDocument;
use crate::jobs::{CHANGED, Overwrite, is_built_in, unwritable};
use crate::language::source::paths::{has_extension, slashed, stem};
use crate::language::source::{Sources, with_line_endings_of};
use serde::{Deserialize, Serialize};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct FileView {
    file: String,
    text: String,
    /// This is `None` if the file is not in the folder.
    revision: Option<String>,
    read_only: bool,
}

#[derive(Deserialize)]
pub struct NewBody {
    ruleset: String,
    /// This is given for a file of house rules.
    file: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct OpenBody {
    file: PathBuf,
}

#[derive(Deserialize)]
pub struct SaveBody {
    file: PathBuf,
    text: String,
    /// The revision to replace, or `None` for a new file.
    revision: Option<String>,
    /// The file that it was until now, which the paths in it start from.
    from: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct RevisionsBody {
    paths: Vec<String>,
}

impl FileView {
    fn unsaved(file: &Path, text: String) -> FileView {
        FileView {
            file: slashed(file),
            text,
            revision: None,
            read_only: false,
        }
    }
}

impl Workbench {
    pub(super) fn list(&self) -> impl Serialize {
        let mut listing = serde_json::json!(self.fresh_session().list_folder());
        listing["folder"] = self.folder_name.as_str().into();
        listing
    }

    /// Nothing is written until it is saved.
    pub(super) fn new_document(&self, NewBody { ruleset, file }: NewBody) -> RouteResult<FileView> {
        let Some(file) = file else {
            let mut document = VehicleDocument::parse("")?;
            document.set("title", "New vehicle")?;
            document.set("ruleset", ruleset)?;
            return Ok(FileView::unsaved(
                &self.free_name(Path::new("new-vehicle")),
                document.text(),
            ));
        };
        let stem = stem(&file).to_lowercase();
        let words = stem
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.starts_with(char::is_alphabetic));
        let words: Vec<&str> = words.collect();
        let name = if words.is_empty() {
            "my-rule".to_owned()
        } else {
            words.join("-")
        };
        let text = format!(
            "extends {ruleset}\n\n## Say here why you want this rule.\nhouse rule {name} \"My house rule\" {{\n  \
             # Write a line such as: change NAME = previous * 110%\n}}\n"
        );
        self.check_allowed(&file, &text)?;
        if self.files.is_file(&file) || self.files.is_folder(&file) {
            return Err(taken(&file));
        }
        Ok(FileView::unsaved(&file, text))
    }

    pub(super) fn open(&self, OpenBody { file }: OpenBody) -> RouteResult<FileView> {
        let mut session = self.fresh_session();
        // The revision is taken first, so that if the file changes in between, a save is refused
        // and not let through.
        let revision = revision(session.files(), &file);
        let (text, copy_name) = session
            .open(&file)
            .map_err(|problems| RequestError::of(problems, session.sources()))?;
        Ok(match copy_name {
            Some(name) => FileView::unsaved(&self.free_name(&name), text),
            None => FileView {
                file: slashed(&file),
                text,
                revision,
                read_only: is_built_in(&file),
            },
        })
    }

    /// Replaces only the revision that the page has seen.
    pub(super) fn save(
        &self,
        SaveBody {
            file,
            mut text,
            revision: seen,
            from,
        }: SaveBody,
    ) -> RouteResult<FileView> {
        if let Some((from, to)) = from.as_deref().and_then(Path::parent).zip(file.parent())
            && slashed(from) != slashed(to)
            && has_extension(&file, "toml")
        {
            let mut document = VehicleDocument::parse(&text)?;
            self.fresh_session().relocate(&mut document, from, to);
            text = document.text();
        }
        self.check_allowed(&file, &text)?;
        let changed = || {
            RequestError::conflict(format!(
                "{} has been changed elsewhere since you opened it.",
                slashed(&file)
            ))
        };
        let old = self.files.read(&file).ok();
        let (bytes, overwrite) = match (&old, seen) {
            (Some(old), Some(seen)) if hash(old) == seen => {
                (with_line_endings_of(old, &text), Overwrite::IfStill(old))
            }
            (Some(_), Some(_)) => return Err(changed()),
            _ => (text.clone(), Overwrite::Never),
        };
        self.files
            .write(&file, bytes.as_bytes(), overwrite)
            .map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => taken(&file),
                CHANGED => changed(),
                _ => RequestError::of(unwritable(&file, &error).into(), &Sources::default()),
            })?;
        Ok(FileView {
            file: slashed(&file),
            text,
            revision: Some(hash(bytes.into_bytes())),
            read_only: false,
        })
    }

    pub(super) fn revisions(&self, RevisionsBody { paths }: RevisionsBody) -> Revisions {
        let session = self.fresh_session();
        paths
            .into_iter()
            .map(|path| (path.clone(), revision(session.files(), path.as_ref())))
            .collect()
    }

    fn check_allowed(&self, file: &Path, text: &str) -> RouteResult<()> {
        self.files
            .forbids(file, text.as_bytes())
            .map_or(Ok(()), |reason| Err(RequestError::forbidden(reason)))
    }

    fn free_name(&self, stem: &Path) -> PathBuf {
        let stem = slashed(stem);
        let numbered = (2..).map(|number| format!("{stem}-{number}.toml"));
        let mut names = [format!("{stem}.toml")]
            .into_iter()
            .chain(numbered)
            .map(PathBuf::from);
        names
            .find(|name| !self.files.is_file(name))
            .unwrap_or_default()
    }
}

fn taken(path: &Path) -> RequestError {
    RequestError::conflict(format!("There is already a file called {}.", slashed(path)))
}
