//! The built-in packs, as files that are looked up where they lie in the program.

use super::files::{BUILT_IN, Files, MemoryFiles};
use crate::language::source::paths::{normalised, slashed};
use itertools::Itertools;
use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub struct EmbeddedPacks;

#[cfg(not(all(feature = "page-engine", target_family = "wasm")))]
mod store {
    use std::borrow::Cow;

    #[derive(rust_embed::Embed)]
    #[folder = "rulesets/"]
    struct Rulesets;

    pub fn names() -> impl Iterator<Item = Cow<'static, str>> {
        Rulesets::iter()
    }

    pub fn get(name: &str) -> Option<Cow<'static, [u8]>> {
        Some(Rulesets::get(name)?.data)
    }
}

/// A page's engine holds no packs itself, so that a page for players can leave some out.
#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub mod store {
    use std::borrow::Cow;
    use std::collections::BTreeMap;
    use std::sync::OnceLock;

    static TEXTS: OnceLock<BTreeMap<String, String>> = OnceLock::new();

    /// This must come before any job.
    pub fn provide_packs(texts: BTreeMap<String, String>) {
        TEXTS.get_or_init(|| texts);
    }

    pub fn names() -> impl Iterator<Item = Cow<'static, str>> {
        TEXTS.get().into_iter().flatten().map(|it| it.0.into())
    }

    pub fn get(name: &str) -> Option<Cow<'static, [u8]>> {
        Some(TEXTS.get()?.get(name)?.as_bytes().into())
    }
}

/// Every file of every pack. It is slow to gather, so it is only for those who need them all.
pub static PACKS: LazyLock<MemoryFiles> = LazyLock::new(|| {
    let root = Path::new(BUILT_IN);
    let file = |name: Cow<str>| Some((root.join(&*name), store::get(&name)?));
    MemoryFiles(store::names().filter_map(file).collect())
});

/// The files' names, such as `PACK/vehicles/NAME.toml`, in order.
static NAMES: LazyLock<Vec<Cow<str>>> = LazyLock::new(|| store::names().sorted().collect());

/// Spells a path as [`NAMES`] would.
fn name_of(path: &Path) -> Option<String> {
    let path = slashed(path);
    match path.strip_prefix(BUILT_IN)? {
        "" => Some(String::new()),
        rest => rest.strip_prefix('/').map(str::to_owned),
    }
}

fn file_name(path: &Path) -> Option<String> {
    name_of(path).filter(|name| NAMES.binary_search(&name.into()).is_ok())
}

/// Gives each file below a folder, by its name from that folder.
fn below(folder: &Path) -> impl Iterator<Item = &'static str> {
    name_of(folder).into_iter().flat_map(|mut prefix| {
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let later = &NAMES[NAMES.partition_point(|name| **name < *prefix)..];
        later.iter().map_while(move |it| it.strip_prefix(&*prefix))
    })
}

impl Files for EmbeddedPacks {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(io::Cursor::new(self.read(path)?)))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = file_name(path).and_then(|name| store::get(&name));
        Ok(file.ok_or(io::ErrorKind::NotFound)?.into_owned())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = below(folder).filter_map(|rest| rest.split('/').next());
        Ok(names.dedup().sorted().map(|it| folder.join(it)).collect())
    }

    fn is_file(&self, path: &Path) -> bool {
        file_name(path).is_some()
    }

    fn is_folder(&self, path: &Path) -> bool {
        below(path).next().is_some()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        normalised(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::parallel::Threads;
    use crate::language::source::paths::has_extension;
    use crate::language::syntax::ParsedFile;
    use crate::project::Workspace;
    use std::sync::Arc;

    const BROKEN: &[u8] = b"example \"Broken\" {\n  expect 1 +\n}\n";

    fn workspace(files: MemoryFiles) -> Workspace {
        let run = |_, work: &(dyn Fn() + Sync)| work();
        Workspace::new(Arc::new(files), Threads { count: 1, run })
    }

    fn rules_files() -> impl Iterator<Item = &'static PathBuf> {
        PACKS.0.keys().filter(|path| has_extension(path, "rules"))
    }

    #[test]
    fn looking_a_file_up_agrees_with_gathering_them_all() {
        let answers = |files: &dyn Files, path: &Path| {
            let kind = (files.is_file(path), files.is_folder(path));
            (kind, files.list(path).ok(), files.read(path).ok())
        };
        let known = PACKS.0.keys().flat_map(|path| path.ancestors()).unique();
        for path in known.filter(|path| path.starts_with(BUILT_IN)) {
            let odd = [path.join("x/.."), path.join("x"), path.with_extension("")];
            for path in odd.iter().map(PathBuf::as_path).chain([path]) {
                assert!(
                    answers(&EmbeddedPacks, path) == answers(&*PACKS, path),
                    "{path:?}"
                );
            }
        }
    }

    /// Their examples and house rules are parsed on demand, where a mistake would go unreported.
    #[test]
    fn the_packs_have_no_mistakes_and_read_the_same_on_demand() {
        let mut workspace = workspace(MemoryFiles::default());
        for path in rules_files() {
            let lazy = workspace.parse(path, None).unwrap();
            let eager = ParsedFile::parse(lazy.id, &workspace.sources.get(lazy.id).text);
            assert!(eager.problems.is_empty(), "{path:?}: {:?}", eager.problems);
            assert!(format!("{lazy:?}") == format!("{eager:?}"), "{path:?}");
        }
    }

    #[test]
    fn a_users_file_and_an_edit_of_a_pack_are_parsed_at_once() {
        let (own, edited) = (Path::new("own.rules"), rules_files().next().unwrap());
        let broken = |path: &Path| MemoryFiles([(path.into(), BROKEN.into())].into());
        let mut workspace = workspace(broken(own));
        workspace.files.unsaved = broken(edited);
        for path in [own, edited] {
            assert_eq!(workspace.parse(path, None).unwrap().problems.len(), 1);
        }
    }
}
