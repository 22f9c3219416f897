//! Reads texts and folders, and parses files of rules.

use super::{Files, Workspace, unasked_stream};
use crate::engine::vehicle::backslash_help;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::paths::{display, has_any_extension, has_extension};
use crate::language::source::{FileId, Source, Span, limits};
use crate::language::syntax::tree::Name;
use crate::language::syntax::{ParsedFile, Reading};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// Makes a source of something that was typed, so that a message can point into it.
    pub fn argument(&mut self, flag: &str, value: &str) -> Name {
        let lead = format!("{flag} ");
        let lead = lead.trim_start();
        let source = Source::new("command line", None, &format!("{lead}{value}"));
        let file = self.sources.add(source);
        let text = &self.sources.get(file).text;
        Name::new(&text[lead.len()..], Span::new(file, lead.len()..text.len()))
    }

    pub fn arguments(&mut self, flag: &str, values: &[String]) -> Vec<Name> {
        values
            .iter()
            .map(|value| self.argument(flag, value))
            .collect()
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.files.read(path);
        bytes.map_err(|error| unreadable(path, &error))
    }

    /// Reads a file's text. `named_at` is where its path is written.
    pub fn read(&mut self, path: &Path, named_at: Option<Span>) -> Result<FileId, Diagnostic> {
        // A file may come from a stranger, so the only pipe that it can name is the user's own.
        let is_named_by_file = named_at.is_some_and(|at| self.sources.path(at.file).is_some());
        if is_named_by_file && path != Path::new("/dev/stdin") && self.files.is_stream(path) {
            return Err(unreadable(path, &unasked_stream()).at(named_at));
        }
        let bytes = self
            .bytes(path)
            .map_err(|problem| self.with_backslash_help(problem.at(named_at), &display(path)))?;
        self.decode(&display(path), Some(path), &bytes, named_at)
    }

    /// Explains why nothing is found by a name, if a Windows path's backslashes are the likely cause.
    pub(super) fn with_backslash_help(&self, problem: Diagnostic, name: &str) -> Diagnostic {
        let written = problem.span().map_or("", |span| self.sources.text(span));
        let has_lost_slashes = matches!(
            name.as_bytes(),
            [drive, b':', next, ..] if drive.is_ascii_alphabetic() && !b"/\\".contains(next)
        );
        if written.starts_with('"') && has_control_escape(written) {
            problem.help(backslash_help(written.trim_matches('"')))
        } else if has_lost_slashes || !cfg!(windows) && name.contains('\\') {
            problem.help("Write / for each backslash. A shell takes backslashes out, and only Windows reads them in a path.")
        } else {
            problem
        }
    }

    /// Makes a source of bytes that have been read already.
    pub fn decode(
        &mut self,
        name: &str,
        path: Option<&Path>,
        bytes: &[u8],
        named_at: Option<Span>,
    ) -> Result<FileId, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            let problem = error!(Limit, "`{name}` is larger than 16 MB");
            let help = "Rules can be split into several files in one folder. Many vehicles can go in a .jsonl fleet of any size.";
            return Err(problem.at(named_at).help(help));
        }
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let file = self.sources.add(Source::new(name, path, &text));
        let text = &self.sources.get(file).text;
        if (is_garbled || text.contains('\0'))
            && let Some(at) = text.find(['\u{fffd}', '\0'])
        {
            return Err(not_text(name).label(
                Span::new(file, at..text.ceil_char_boundary(at + 1)),
                "this can't be read",
            ));
        }
        Ok(file)
    }

    pub fn parse(
        &mut self,
        path: &Path,
        named_at: Option<Span>,
    ) -> Result<Arc<ParsedFile>, Diagnostic> {
        let key = self.files.identity(path);
        if let Some(file) = self.cache.parsed.get(&key) {
            return Ok(file.clone());
        }
        let id = self.read(path, named_at)?;
        let file = self.parsed(id);
        self.cache.parsed.insert(key, file.clone());
        Ok(file)
    }

    /// A test shows that the built-in packs have no mistakes, so only they are parsed on demand.
    fn parsed(&self, id: FileId) -> Arc<ParsedFile> {
        let reading = match self.sources.path(id) {
            Some(path) if self.files.is_as_built_in(path) => Reading::OnDemand,
            _ => Reading::AtOnce,
        };
        Arc::new(ParsedFile::read(id, &self.sources.get(id).text, reading))
    }

    /// Parses files in parallel, since parsing is most of the time that a build under a large
    /// ruleset takes.
    pub(super) fn parse_all(
        &mut self,
        paths: &[PathBuf],
        named_at: Option<Span>,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<ParsedFile>> {
        // Less text than this is parsed sooner than a thread starts.
        const BYTES_FOR_A_THREAD: usize = 16 * 1024;
        let keys: Vec<PathBuf> = paths.iter().map(|path| self.files.identity(path)).collect();
        let mut unparsed = IndexMap::new();
        for (path, key) in paths.iter().zip(&keys) {
            if !self.cache.parsed.contains_key(key) && !unparsed.contains_key(key) {
                match self.read(path, named_at) {
                    Ok(id) => drop(unparsed.insert(key.clone(), id)),
                    Err(problem) => problems.push(problem),
                }
            }
        }
        let ids: Vec<FileId> = unparsed.values().copied().collect();
        let bytes: usize = ids.iter().map(|&id| self.sources.get(id).text.len()).sum();
        let threads = self.threads.at_most(bytes / BYTES_FOR_A_THREAD);
        let files = threads.map(&ids, |&id| self.parsed(id));
        self.cache.parsed.extend(unparsed.into_keys().zip(files));
        keys.iter()
            .filter_map(|key| self.cache.parsed.get(key).cloned())
            .collect()
    }

    /// Parses the readable files of rules that are directly in a folder.
    pub(super) fn rules_in(&mut self, folder: &Path) -> Vec<Arc<ParsedFile>> {
        let mut paths = self.files.list(folder).unwrap_or_default();
        paths.retain(|path| has_extension(path, "rules"));
        paths.sort();
        self.parse_all(&paths, None, &mut Vec::new())
    }

    /// Finds the files in and below a folder that have one of these extensions, in order of their
    /// paths.
    pub fn files_in(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
        let (mut found, obstacle) = self.walk(folder, extensions, usize::MAX);
        found.sort();
        obstacle.map_or(Ok(found), Err)
    }

    /// Finds such files near the current folder, the nearest first.
    /// That may be a home folder, so this looks only so far.
    pub fn nearby(&self, extensions: &[&str]) -> Vec<PathBuf> {
        const MOST_FOLDERS: usize = 100;
        self.walk(Path::new(""), extensions, MOST_FOLDERS).0
    }

    pub fn nearby_rules(&mut self) -> Vec<Arc<ParsedFile>> {
        let known = self.cache.nearby_rules.take();
        let files = known
            .unwrap_or_else(|| self.parse_all(&self.nearby(&["rules"]), None, &mut Vec::new()));
        self.cache.nearby_rules.insert(files).clone()
    }

    /// Gives the files that it finds, and the error of the first folder that can't be read.
    fn walk(
        &self,
        top: &Path,
        extensions: &[&str],
        most_folders: usize,
    ) -> (Vec<PathBuf>, Option<Diagnostic>) {
        let (mut found, mut obstacle) = (Vec::new(), None);
        let mut open = VecDeque::from([top.to_path_buf()]);
        // A link can lead back to a folder that has been seen.
        let mut seen = FxHashSet::default();
        while let Some(folder) = open.pop_front().filter(|_| seen.len() < most_folders) {
            if !seen.insert(self.files.identity(&folder)) {
                continue;
            }
            let entries = self.files.list(&folder).unwrap_or_else(|error| {
                obstacle.get_or_insert(unreadable(&folder, &error));
                Vec::new()
            });
            for path in entries.into_iter().filter(|path| !is_hidden(path)) {
                if self.files.is_folder(&path) {
                    open.push_back(path);
                } else if has_any_extension(&path, extensions) {
                    found.push(path);
                }
            }
        }
        (found, obstacle)
    }
}

/// Whether text in double quotes has a backslash that makes an invisible character of a letter.
fn has_control_escape(written: &str) -> bool {
    let unpaired = written.replace("\\\\", "");
    let mut escaped = unpaired.split('\\').skip(1);
    escaped.any(|rest| rest.starts_with(['b', 'e', 'f', 'n', 'r', 't', 'x']))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let (cause, help) = match error.kind() {
        std::io::ErrorKind::NotFound => (
            "there is no such file".to_owned(),
            "Check the spelling. A path in a file starts from that file's folder.",
        ),
        std::io::ErrorKind::PermissionDenied => {
            ("permission is denied".to_owned(), "Check who may read it.")
        }
        _ => (error.to_string(), "Check that it is an ordinary file."),
    };
    error!(Unreadable, "`{}` can't be read: {cause}", display(path)).help(help)
}

pub fn not_text(name: &str) -> Diagnostic {
    let is_own = [".rules", ".toml", ".json", ".jsonl"]
        .iter()
        .any(|it| name.ends_with(it));
    let help = if is_own {
        "Save it as plain text, with the encoding UTF-8."
    } else {
        "Save it as plain text, with the encoding UTF-8. In Excel, save it as \"CSV UTF-8\"."
    };
    error!(Unreadable, "`{name}` is not UTF-8 text").help(help)
}
