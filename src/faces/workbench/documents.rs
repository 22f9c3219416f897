//! Starts, opens and saves files.

use super::watch::{Buffers, Revisions, hash, revision};
use super::{RequestError, RouteResult, Workbench};
use crate::formats::document::VehicleDocument;
use crate::formats::rules_text::{house_rule, name_from};
use crate::jobs::{CHANGED, Files, Overwrite, TrialVehicle, unwritable};
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::{has_extension, slashed, stem, unused_name};
use crate::language::source::{Source, Sources, limits, with_line_endings_of};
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
    /// The names of the page's unsaved files, which a new one must not have.
    #[serde(default)]
    taken: Vec<String>,
}

#[derive(Deserialize)]
pub struct OpenBody {
    file: PathBuf,
    #[serde(default)]
    taken: Vec<String>,
    /// Whether to give the file itself, where a copy in TOML would be given otherwise.
    #[serde(default)]
    verbatim: bool,
}

#[derive(Deserialize)]
pub struct TrialBody {
    file: Option<PathBuf>,
    #[serde(default)]
    ruleset: String,
    #[serde(default)]
    taken: Vec<String>,
    #[serde(default)]
    buffers: Buffers,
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
    /// Nothing is written until it is saved.
    pub(super) fn new_document(&self, request: NewBody) -> RouteResult<FileView> {
        let NewBody {
            ruleset,
            file,
            taken,
        } = request;
        let Some(file) = file else {
            let mut document = VehicleDocument::parse("")?;
            document.set("title", "New vehicle")?;
            document.set("ruleset", ruleset)?;
            return Ok(self.unnamed("new-vehicle".as_ref(), &taken, document.text()));
        };
        let name = name_from(&stem(&file)).unwrap_or_else(|| "my-rule".to_owned());
        let rule = house_rule(&name, "My house rule", None, None);
        let text = format!("extends {ruleset}\n\n{rule}");
        self.check_allowed(&file, &text)?;
        if self.files.is_file(&file) || self.files.is_folder(&file) {
            return Err(name_taken(&file));
        }
        Ok(FileView::unsaved(&file, text))
    }

    pub(super) fn open(&self, request: OpenBody) -> RouteResult<FileView> {
        let OpenBody {
            file,
            taken,
            verbatim,
        } = request;
        let mut session = self.saved_session();
        // The revision is taken first, so that if the file changes in between, a save is refused
        // and not let through.
        let revision = revision(session.files(), &file);
        let text = match session.open(&file) {
            Ok((text, None)) => text,
            Ok((text, Some(name))) if !verbatim => return Ok(self.unnamed(&name, &taken, text)),
            // However broken a file is, it can be mended only if it opens.
            opened => match session.files().read(&file) {
                Ok(bytes) if bytes.len() <= limits::FILE_BYTES => {
                    Source::new("", None, &encoding_rs::UTF_8.decode(&bytes).0).text
                }
                _ => {
                    return Err(RequestError::of(
                        opened.err().unwrap_or_default(),
                        session.sources(),
                    ));
                }
            },
        };
        Ok(FileView {
            file: slashed(&file),
            text,
            revision,
            read_only: session.files().is_read_only(&file) || has_extension(&file, "sheet"),
        })
    }

    pub(super) fn variant(&self, OpenBody { file, taken, .. }: OpenBody) -> RouteResult<FileView> {
        let text = self.run_once(&Buffers::new(), |session| session.start_variant(&file))?;
        let name = file.with_file_name(format!("{}-variant", stem(&file)));
        Ok(self.unnamed(&name, &taken, text))
    }

    /// Gives a vehicle to show beside a file of rules or, with none, to try a ruleset on.
    pub(super) fn trial(&self, request: TrialBody) -> RouteResult<FileView> {
        let TrialBody {
            file,
            ruleset,
            taken,
            buffers,
        } = request;
        let trial = self.run_once(&buffers, |session| {
            Outcome::Ok(match &file {
                Some(file) => session.trial_vehicle(file),
                None => TrialVehicle::Scratch(session.scratch_vehicle(&ruleset)),
            })
        })?;
        match trial {
            TrialVehicle::Scratch(text) => Ok(self.unnamed("trial".as_ref(), &taken, text)),
            TrialVehicle::File(file) => self.open(OpenBody {
                file,
                taken,
                verbatim: false,
            }),
        }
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
            self.saved_session().relocate(&mut document, from, to);
            text = document.text();
        }
        self.check_allowed(&file, &text)?;
        let changed = || {
            RequestError::conflict(format!(
                "`{}` has been changed elsewhere since you opened it.",
                slashed(&file)
            ))
        };
        let old = self.files.read(&file).ok();
        if text.contains('\u{fffd}') && old.iter().any(|old| encoding_rs::UTF_8.decode(old).2) {
            return Err(RequestError::unusable(format!(
                "`{}` has letters that could not be read, which show as \u{fffd}. \
                 Type them again before you save.",
                slashed(&file)
            )));
        }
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
                ErrorKind::AlreadyExists => name_taken(&file),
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
        let session = self.saved_session();
        paths
            .into_iter()
            .map(|path| (path.clone(), revision(session.files(), path.as_ref())))
            .collect()
    }

    pub(super) fn check_allowed(&self, file: &Path, text: &str) -> RouteResult<()> {
        self.files
            .forbids(file, text.as_bytes())
            .map_or(Ok(()), |reason| Err(RequestError::forbidden(reason)))
    }

    /// Gives a vehicle that is in no file, under a name that neither the folder nor the page has.
    fn unnamed(&self, stem: &Path, taken: &[String], text: String) -> FileView {
        let is_taken =
            |name: &str| taken.iter().any(|it| it == name) || self.files.is_file(name.as_ref());
        FileView::unsaved(unused_name(&slashed(stem), is_taken).as_ref(), text)
    }
}

fn name_taken(path: &Path) -> RequestError {
    RequestError::conflict(format!(
        "There is already a file called `{}`.",
        slashed(path)
    ))
}
