//! Which of a folder's files the workbench may read and write, wherever that folder is.

use super::locked;
use crate::jobs::VEHICLE_EXTENSIONS;
use crate::language::source::paths::{has_any_extension, slashed};
use rustc_hash::FxHashSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

/// It holds the files that have been read, which stay in reach however they are broken afterwards.
#[derive(Default)]
pub struct Reach(Mutex<FxHashSet<PathBuf>>);

impl Reach {
    /// Lets a file be read, if it is one of ours.
    pub fn admit(&self, real: PathBuf, bytes: &[u8]) -> io::Result<()> {
        if !self.is_ours(&real, bytes) {
            return Err(out_of_reach());
        }
        locked(&self.0).insert(real);
        Ok(())
    }

    /// Gives the file that saving to `path` would write, or why that is forbidden.
    /// `real` is where the path leads, if that is inside the folder.
    pub fn target(
        &self,
        path: &Path,
        real: Option<PathBuf>,
        bytes: &[u8],
    ) -> Result<PathBuf, String> {
        match real {
            None => Err(format!("`{}` is not in the workbench's folder.", slashed(path))),
            Some(target) if self.is_ours(&target, bytes) => Ok(target),
            Some(_) => Err(
                "Only a .rules file, or a .toml file that names its `ruleset` or its base, can be saved."
                    .to_owned(),
            ),
        }
    }

    /// Other programs keep settings in TOML and JSON too, so such a file must look like a vehicle,
    /// or have done so before.
    fn is_ours(&self, real: &Path, bytes: &[u8]) -> bool {
        if !has_any_extension(real, &VEHICLE_EXTENSIONS) {
            return is_kept(real);
        }
        real.parent().is_some_and(|it| it.ends_with("vehicles"))
            || is_vehicle(bytes)
            || locked(&self.0).contains(real)
    }
}

pub fn out_of_reach() -> io::Error {
    io::Error::other("the workbench's folder has no such rules or vehicle file")
}

pub fn is_plain(part: Component) -> bool {
    matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a path only goes down from the folder, through nothing hidden.
pub fn is_ordinary(path: &Path) -> bool {
    path.components()
        .all(|part| part == Component::CurDir || is_plain(part))
}

pub fn is_kept(path: &Path) -> bool {
    has_any_extension(path, &["rules", "toml", "json", "sheet"])
}

/// A vehicle, even a broken one, has a key that is or is nearly its `ruleset` or its base.
fn is_vehicle(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.split(['\n', '\r', '{', ',']).any(|entry| {
        let key = entry.split(['=', ':']).next().unwrap_or_default();
        let key = key.trim().trim_matches(['"', '\'']).to_lowercase();
        let is_near = |wanted: &&str| strsim::osa_distance(&key, wanted) <= 1 && key != "rulesets";
        key.len() < 10 && key.len() < entry.len() && ["ruleset", "based_on"].iter().any(is_near)
            || entry.starts_with("ruleset ")
    })
}
