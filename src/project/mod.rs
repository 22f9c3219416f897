//! Finds and reads rulesets, house rules and vehicles. All reading goes through [`Files`].

mod compare;
mod files;
mod find;
mod question;
mod rehome;
mod rules;
mod ruleset;

pub use files::{BUILT_IN, Disk, Files, is_built_in, normalised, relative};
pub use find::{file_and_rule, is_path};
pub use rules::{CompiledRuleset, Options, RuleSelection, SelectionKey};
pub use ruleset::{About, ParsedRuleset};

use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::source::{FileId, Source, Sources, Span, limits};
use crate::language::syntax::tree::Name;
use crate::language::syntax::{ParsedFile, parse_together};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads each file once. Later edits are seen only after [`Workspace::reread`].
#[derive(Clone)]
pub struct Workspace {
    pub files: Arc<dyn Files>,
    pub sources: Sources,
    parsed: FxHashMap<PathBuf, Arc<ParsedFile>>,
    rulesets: FxHashMap<PathBuf, Outcome<Arc<ParsedRuleset>>>,
    located: FxHashMap<(Arc<str>, PathBuf), Option<PathBuf>>,
    compiled: FxHashMap<rules::SelectionKey, Arc<CompiledRuleset>>,
}

impl Workspace {
    pub fn new(files: Arc<dyn Files>) -> Workspace {
        Workspace {
            files,
            sources: Sources::default(),
            parsed: FxHashMap::default(),
            rulesets: FxHashMap::default(),
            located: FxHashMap::default(),
            compiled: FxHashMap::default(),
        }
    }

    /// Something typed on the command line, as a source that a message can point into.
    pub fn argument(&mut self, flag: &str, value: &str) -> Name {
        let lead = if flag.is_empty() { String::new() } else { format!("{flag} ") };
        let file = self.sources.add(Source::new("command line", None, &format!("{lead}{value}")));
        let text = &self.sources.get(file).text;
        Name { text: text[lead.len()..].into(), span: Span::new(file, lead.len()..text.len()) }
    }

    /// A file's text. `named_at` is where its path is written.
    pub fn read(&mut self, path: &Path, named_at: Option<Span>) -> Result<FileId, Diagnostic> {
        let bytes = self.files.read(path).map_err(|error| unreadable(path, &error).maybe_at(named_at, ""))?;
        self.decode(&display(path), Some(path), &bytes, named_at)
    }

    /// The text of bytes that have been read already.
    pub fn decode(
        &mut self,
        name: &str,
        path: Option<&Path>,
        bytes: &[u8],
        named_at: Option<Span>,
    ) -> Result<FileId, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            let problem =
                Diagnostic::error(Code::Limit, format!("`{name}` is larger than 16 MB")).maybe_at(named_at, "");
            return Err(
                problem.help("Split it into several files. Many vehicles can go in a .jsonl fleet of any size.")
            );
        }
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let file = self.sources.add(Source::new(name, path, &text));
        match self.sources.get(file).text.find(['\u{fffd}', '\0']).filter(|_| is_garbled || text.contains('\0')) {
            Some(at) => Err(not_text(name)
                .at(Span::new(file, at..self.sources.get(file).text.ceil_char_boundary(at + 1)), "this can't be read")),
            None => Ok(file),
        }
    }

    pub fn parse(&mut self, path: &Path, named_at: Option<Span>) -> Result<Arc<ParsedFile>, Diagnostic> {
        let key = self.files.identity(path);
        if let Some(file) = self.parsed.get(&key) {
            return Ok(file.clone());
        }
        let id = self.read(path, named_at)?;
        let file = Arc::new(ParsedFile::parse(id, &self.sources.get(id).text));
        self.parsed.insert(key, file.clone());
        Ok(file)
    }

    /// Those of the files that can be read, in order.
    fn parse_each(
        &mut self,
        paths: &[PathBuf],
        named_at: Span,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<ParsedFile>> {
        let keys: Vec<PathBuf> = paths.iter().map(|path| self.files.identity(path)).collect();
        let mut unparsed = indexmap::IndexMap::new();
        for (path, key) in paths.iter().zip(&keys) {
            if !self.parsed.contains_key(key) && !unparsed.contains_key(key) {
                unparsed.extend(
                    self.read(path, Some(named_at)).map(|id| (key, id)).map_err(|problem| problems.push(problem)),
                );
            }
        }
        let mut files = parse_together(&Vec::from_iter(unparsed.values().copied()), &self.sources);
        files.sort_by_key(|file| file.id);
        self.parsed.extend(unparsed.into_keys().cloned().zip(files.into_iter().map(Arc::new)));
        keys.iter().filter_map(|key| self.parsed.get(key).cloned()).collect()
    }

    /// Takes in what has changed, parsing only the files whose text is new. Spans found before this mean nothing after it.
    pub fn reread(&mut self) {
        let mut fresh = Workspace { sources: self.sources.clone(), ..Workspace::new(self.files.clone()) };
        for (path, file) in &self.parsed {
            let Ok(id) = fresh.read(path, None) else { continue };
            let (old, text) = (self.sources.get(file.id), &fresh.sources.get(id).text);
            if old.text == *text {
                fresh.parsed.insert(path.clone(), file.clone());
            } else {
                fresh.parsed.insert(path.clone(), Arc::new(ParsedFile::parse(file.id, text)));
                fresh.sources.replace(file.id, Source::new(&old.name, old.path.as_deref(), text));
            }
        }
        fresh.sources.keep_up_to(fresh.parsed.values().map(|file| file.id).max());
        *self = fresh;
    }

    /// Reads a vehicle's file. One with no title takes the file's name.
    pub fn vehicle(&mut self, path: &Path, named_at: Option<Span>) -> Outcome<Vehicle> {
        let path = self.vehicle_path(path);
        if has_extension(&path, "rules") || self.files.is_folder(&path) {
            let problem = Diagnostic::error(Code::Usage, format!("`{}` is not a vehicle's file", display(&path)))
                .maybe_at(named_at, "");
            return Err(problem
                .help("A vehicle is a .toml or .json file. `wainwright new` with a ruleset prints one to start from.")
                .into());
        }
        let file = self.read(&path, named_at)?;
        let mut vehicle = Vehicle::parse(file, &self.sources.get(file).text, has_extension(&path, "json"))?;
        vehicle.title = vehicle.title.or_else(|| Some(path.file_stem()?.to_string_lossy().into_owned()));
        Ok(vehicle)
    }

    /// The vehicle that a name means or, if it means a ruleset, an empty vehicle for that.
    pub fn vehicle_or_ruleset(&mut self, name: &Name) -> Outcome<Vehicle> {
        let path = self.vehicle_path(&self.path_of(name));
        if ["toml", "json"].iter().any(|extension| has_extension(&path, extension)) {
            return self.vehicle(&path, None);
        }
        Ok(Vehicle { span: Some(name.span), ruleset: Some(name.clone()), ..Vehicle::default() })
    }

    /// `PACK/NAME` is a built-in pack's vehicle, unless there is such a file.
    fn vehicle_path(&self, path: &Path) -> PathBuf {
        let built_in = path
            .parent()
            .zip(path.file_stem())
            .map(|(pack, name)| Path::new(BUILT_IN).join(pack).join("vehicles").join(name).with_extension("toml"));
        built_in
            .filter(|built_in| !self.files.is_file(path) && self.files.is_file(built_in))
            .unwrap_or_else(|| path.to_path_buf())
    }

    /// The folder that a path written at `span` starts from.
    pub fn folder_of(&self, span: Span) -> PathBuf {
        self.sources.get(span.file).path.as_deref().and_then(Path::parent).map(Path::to_path_buf).unwrap_or_default()
    }

    /// The files in a folder and those inside it that have one of these extensions, in order of their paths.
    pub fn files_in(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
        let (mut found, mut open) = (Vec::new(), vec![folder.to_path_buf()]);
        // A link can lead back to a folder that has been seen.
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(folder) = open.pop() {
            if !seen.insert(self.files.identity(&folder)) {
                continue;
            }
            for path in self.files.list(&folder).map_err(|error| unreadable(&folder, &error))? {
                match path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                    true => {}
                    false if self.files.is_folder(&path) => open.push(path),
                    false => {
                        found.extend(extensions.iter().any(|extension| has_extension(&path, extension)).then_some(path))
                    }
                }
            }
        }
        found.sort();
        Ok(found)
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A path as messages show it.
pub fn display(path: &Path) -> String {
    Some(normalised(path).display().to_string()).filter(|shown| !shown.is_empty()).unwrap_or_else(|| ".".to_owned())
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let (cause, help) = match error.kind() {
        std::io::ErrorKind::NotFound => {
            ("there is no such file".to_owned(), "Check the spelling. A path in a file starts from that file's folder.")
        }
        std::io::ErrorKind::PermissionDenied => ("permission is denied".to_owned(), "Check who may read it."),
        _ => (error.to_string(), "Check that it is an ordinary file."),
    };
    Diagnostic::error(Code::Unreadable, format!("`{}` can't be read: {cause}", display(path))).help(help)
}

pub fn not_text(name: &str) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("`{name}` is not UTF-8 text"))
        .help("Save it as plain text, with the encoding UTF-8.")
}
