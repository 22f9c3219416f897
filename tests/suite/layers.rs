//! Holds the source to the layers in `docs/architecture.md`.

use crate::harness::project;
use std::path::{Path, PathBuf};

/// Each may use itself and those before it.
const CORE: [&str; 6] = [
    "language", "engine", "project", "analysis", "formats", "jobs",
];

/// The faces and the host get their answers from jobs. They know the language only for its messages and threads.
const OUTER: [&str; 7] = [
    "jobs",
    "formats",
    "faces",
    "host",
    "language::diagnostic",
    "language::parallel",
    "language::source",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| {
        if path.is_dir() {
            sources(&path)
        } else {
            vec![path]
        }
    });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

/// Lists each mention of a module that a layer may not use. Tests may take their threads and files from the host.
fn trespasses(layer: &str, allowed: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for path in sources(&project("src").join(layer)) {
        let text = std::fs::read_to_string(&path).unwrap();
        let is_test = text.contains("#[test]");
        for line in text.lines() {
            let is_allowed = |used: &str| {
                allowed.iter().any(|module| used.starts_with(module))
                    || is_test && used.starts_with("host")
            };
            if !line.split("crate::").skip(1).all(is_allowed) {
                found.push(format!("{}: {line}", path.display()));
            }
        }
    }
    found
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let core = (0..CORE.len()).flat_map(|index| trespasses(CORE[index], &CORE[..=index]));
    let outer = ["faces", "host"]
        .into_iter()
        .flat_map(|layer| trespasses(layer, &OUTER));
    let found: Vec<String> = core.chain(outer).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
    assert!(
        !trespasses("jobs", &CORE[..2]).is_empty(),
        "the search finds nothing at all"
    );
}
