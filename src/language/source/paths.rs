//! Paths as text. Nothing here looks at a disk.

use std::path::{Component, Path, PathBuf};

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// The file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Gives `STEM.toml` or, if that is taken, the first of `STEM-2.toml` and so on that is not.
pub fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}-{number}.toml"));
    let mut names = [format!("{stem}.toml")].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Removes every `.`, and every `..` that can be cancelled.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match (part, normal.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

/// The path as messages show it.
pub fn display(path: &Path) -> String {
    let shown = normalised(path).display().to_string();
    if shown.is_empty() {
        ".".to_owned()
    } else {
        shown
    }
}

/// The path with the slashes that every system reads.
pub fn slashed(path: &Path) -> String {
    normalised(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// How a file in `folder` names `path`, with the slashes that every system reads.
pub fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (normalised(folder), normalised(path));
    let shared = folder
        .iter()
        .zip(&path)
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    let up = "../".repeat(folder.iter().count() - shared);
    let down: Vec<_> = path
        .iter()
        .skip(shared)
        .map(|part| part.to_string_lossy())
        .collect();
    format!(
        "{}{}",
        if up.is_empty() { "./" } else { &up },
        down.join("/")
    )
}
