//! Source texts, and places in them.

pub mod limits;
pub mod words;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// One text among the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A stretch of one text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: std::ops::Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        Span { end: other.end.max(self.end), ..self }
    }

    /// The stretch at `range`, counted from this span's start.
    pub fn within(self, range: std::ops::Range<usize>) -> Span {
        let start = self.start as usize;
        Span::new(self.file, start + range.start..start + range.end)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A file, a line of a fleet, or a piece of the command line.
#[derive(Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Where it was read from; the paths that it mentions are relative to this.
    pub path: Option<PathBuf>,
    /// Every line ends in a plain `\n`, whatever the file used.
    pub text: String,
    /// The number of the first line: 1, unless this is a line of a fleet.
    pub first_line: usize,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, path: Option<&Path>, text: &str) -> Source {
        Source {
            name: name.into(),
            path: path.map(Path::to_path_buf),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            first_line: 1,
            line_starts: OnceLock::new(),
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    /// The line that holds a byte, counted from 0.
    pub fn line_index(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its line break.
    pub fn line_range(&self, index: usize) -> std::ops::Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(index).map_or(self.text.len(), |&at| at as usize);
        start..starts.get(index + 1).map_or(self.text.len(), |&at| at as usize - 1)
    }
}

/// Every text read so far. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(Arc::new(source));
        FileId(self.0.len() as u32 - 1)
    }

    /// Makes an id for text that is parsed, but that no message will quote.
    pub fn reserve(&mut self) -> FileId {
        self.add(Source::new("", None, ""))
    }

    /// Reuses a slot, so that a fleet of any length takes the memory of one vehicle.
    pub fn replace(&mut self, file: FileId, source: Source) {
        self.0[file.0 as usize] = Arc::new(source);
    }

    /// Forgets every text that was added after `last`.
    pub fn keep_up_to(&mut self, last: Option<FileId>) {
        self.0.truncate(last.map_or(0, |file| file.0 as usize + 1));
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or("")
    }

    pub fn location(&self, span: Span) -> Location {
        let source = self.get(span.file);
        Location { file: source.name.clone(), line: source.first_line + source.line_index(span.start) }
    }
}

/// A file and a line, as a person would look them up.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
