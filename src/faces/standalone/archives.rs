//! Packs and unpacks zip files for a page.

use crate::faces::workbench::{DroppedFile, RequestError, RouteResult};
use crate::formats::archive;
use crate::language::source::Sources;
use crate::language::source::paths::has_any_extension;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
pub struct ZipBody {
    files: Vec<DroppedFile>,
}

#[derive(Deserialize)]
pub struct UnzipBody {
    file: DroppedFile,
    /// Only files of these kinds are unpacked.
    extensions: Vec<String>,
}

pub fn zip(ZipBody { files }: ZipBody) -> RouteResult<Json> {
    let entry = |file: DroppedFile| file.decoded().map(|it| (it.name, it.bytes));
    let files: Vec<_> = files.into_iter().map(entry).collect::<RouteResult<_>>()?;
    let bytes = archive::zip(&files)
        .map_err(|error| RequestError::unusable(format!("The zip file can't be made: {error}.")))?;
    Ok(json!({ "base64": BASE64_STANDARD.encode(bytes) }))
}

pub fn unzip(UnzipBody { file, extensions }: UnzipBody) -> RouteResult<Json> {
    let (file, extensions) = (
        file.decoded()?,
        Vec::from_iter(extensions.iter().map(|it| &**it)),
    );
    let is_wanted = |path: &str| has_any_extension(path.as_ref(), &extensions);
    let (files, others) = archive::unzip(&file.bytes, &file.name, is_wanted)
        .map_err(|problem| RequestError::of(problem.into(), &Sources::default()))?;
    let entry = |(name, bytes)| json!({ "name": name, "base64": BASE64_STANDARD.encode(bytes) });
    Ok(json!({ "files": Vec::from_iter(files.into_iter().map(entry)), "others": others }))
}
