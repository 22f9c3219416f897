//! Splits text into declarations by their indentation, so that each is parsed alone.

use std::ops::Range;

/// One declaration's text, and the `##` lines above it.
pub struct Chunk {
    pub range: Range<usize>,
    pub doc: Option<String>,
}

/// Returns each line with its offset.
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    text.split('\n')
        .map(move |line| (line.as_ptr() as usize - text.as_ptr() as usize, line))
}

/// Finds `text` without its outer spaces, given that it starts at `offset`.
pub fn trimmed(text: &str, offset: usize) -> Range<usize> {
    // Table cells are mostly padding, and bytes are quicker to pass over than characters.
    let rest = text.trim_ascii_start().trim_start();
    let start = offset + text.len() - rest.len();
    start..start + rest.trim_ascii_end().trim_end().len()
}

/// Tells whether a text is blank, or only a comment.
pub fn is_blank_or_comment(text: &str) -> bool {
    matches!(text.trim_start().chars().next(), None | Some('#'))
}

/// Measures a line's indentation. A tab reaches the next multiple of four.
pub fn indentation(line: &str) -> usize {
    let spaces = line.chars().take_while(|c| c.is_whitespace());
    spaces.fold(0, |width, c| match c {
        '\t' => width / 4 * 4 + 4,
        _ => width + 1,
    })
}

pub fn chunks(text: &str) -> impl Iterator<Item = Chunk> {
    let mut lines = lines(text);
    let mut open: Option<Chunk> = None;
    let mut doc: Vec<&str> = Vec::new();
    let mut level = 0;
    std::iter::from_fn(move || {
        for (offset, line) in lines.by_ref() {
            let range = trimmed(line, offset);
            let content = &text[range.clone()];
            // A banner of hashes is decoration.
            if let Some(text) = content.strip_prefix("##")
                && !text.starts_with('#')
            {
                doc.push(text.trim());
            }
            if content.is_empty() || content.starts_with('#') {
                continue;
            }
            let (indent, doc) = (indentation(line), std::mem::take(&mut doc));
            // Nothing can start with a row or a closing bracket, so these need no indentation.
            let continues = indent > level || content.starts_with(['|', '}', ']', ')']);
            if let Some(chunk) = open.as_mut().filter(|_| continues) {
                chunk.range.end = range.end;
                continue;
            }
            level = indent;
            let doc = (!doc.is_empty()).then(|| doc.join("\n"));
            if let Some(finished) = open.replace(Chunk { range, doc }) {
                return Some(finished);
            }
        }
        open.take()
    })
}

/// Returns the characters that are neither in quotes nor in a comment, with their offsets.
/// An opening quote is included, to stand for its text.
pub fn code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quoted, mut comment, mut escaped) = (false, false, false);
    text.char_indices().filter(move |&(_, c)| {
        let was_code = !quoted && !comment;
        match c {
            _ if escaped => escaped = false,
            '\n' => comment = false,
            '\\' if quoted => escaped = true,
            '"' if !comment => quoted = !quoted,
            '#' if was_code => comment = true,
            _ => {}
        }
        was_code && !comment
    })
}

/// Finds the `}` that closes a block. `body` is what follows its `{`.
pub fn closing_brace(body: &str) -> Option<usize> {
    let (offset, line) = lines(body).next_back()?;
    // Quotes and hashes are literal in a row.
    let skipped = if line.trim_start().starts_with('|') {
        line.rfind('|')?
    } else {
        0
    };
    let (at, last) = code(&line[skipped..])
        .filter(|(_, c)| !c.is_whitespace())
        .last()?;
    (last == '}').then_some(offset + skipped + at)
}
