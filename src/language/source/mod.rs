//! Source texts, and places in them.

pub mod limits;
pub mod paths;
pub mod words;

use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

/// One text among the [`Sources`].
/// An id is never given to a second text, and the default names none.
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
        Span {
            file,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    /// Gives the stretch from the start of this span to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        Span {
            end: other.end.max(self.end),
            ..self
        }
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
    /// Where it was read from. The paths that it mentions are relative to this.
    pub path: Option<PathBuf>,
    /// Every line ends in a plain `\n`, whatever the file used.
    pub text: String,
    /// The number of the first line: 1, unless this is a line of a fleet.
    pub first_line: usize,
    line_starts: OnceLock<Vec<u32>>,
}

/// Ends every line with `\n`, whichever system wrote it.
pub fn with_line_feeds(text: &str) -> String {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.to_owned(),
    }
}

impl Source {
    pub fn new(name: impl Into<String>, path: Option<&Path>, text: &str) -> Source {
        Source {
            name: name.into(),
            path: path.map(Path::to_path_buf),
            text: with_line_feeds(text),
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

    /// The line that holds a byte, and its column in UTF-16 as editors and browsers count.
    /// Both start from 0.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.line_index(offset as u32);
        (
            line,
            self.text[self.line_range(line).start..offset]
                .encode_utf16()
                .count(),
        )
    }

    /// The bytes of a line, without its line break.
    pub fn line_range(&self, index: usize) -> std::ops::Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(index).map_or(self.text.len(), |&at| at as usize);
        start
            ..starts
                .get(index + 1)
                .map_or(self.text.len(), |&at| at as usize - 1)
    }
}

/// The texts that spans point into. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    texts: FxHashMap<FileId, Arc<Source>>,
    last_id: u32,
}

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        let file = self.reserve();
        self.texts.insert(file, Arc::new(source));
        file
    }

    /// Makes an id for text that is parsed, but that no message will quote.
    pub fn reserve(&mut self) -> FileId {
        self.last_id = self.last_id.saturating_add(1);
        FileId(self.last_id)
    }

    /// Frees a text, so that a fleet of any length takes the memory of one vehicle.
    pub fn release(&mut self, file: FileId) {
        self.texts.remove(&file);
    }

    pub fn retain(&mut self, is_kept: impl Fn(FileId) -> bool) {
        self.texts.retain(|&file, _| is_kept(file));
    }

    /// A text that has been freed is empty, so a stale span can never point into another file.
    pub fn get(&self, file: FileId) -> &Source {
        static NOWHERE: LazyLock<Source> = LazyLock::new(|| Source::new("", None, ""));
        self.texts.get(&file).map_or(&NOWHERE, |source| source)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.texts.values().map(|source| &**source)
    }

    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.get(file).path.as_deref()
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or("")
    }

    pub fn location(&self, span: Span) -> Location {
        let source = self.get(span.file);
        Location {
            file: source.name.clone(),
            line: source.first_line + source.line_index(span.start),
        }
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

/// Gives new text the line endings of the file that it will replace.
pub fn with_line_endings_of(old: &[u8], text: &str) -> String {
    let has_crlf = encoding_rs::UTF_8.decode(old).0.contains("\r\n");
    if has_crlf {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_span_never_points_into_a_later_text() {
        let mut sources = Sources::default();
        let first = sources.add(Source::new("first", None, "one"));
        sources.release(first);
        let second = sources.add(Source::new("second", None, "two"));
        let texts =
            [FileId::default(), first, second].map(|file| sources.text(Span::new(file, 0..3)));
        assert_eq!(texts, ["", "", "two"]);
    }
}
