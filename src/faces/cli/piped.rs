//! Reads a file that may be `-`, for standard input.

use crate::language::diagnostic::Diagnostic;
use crate::language::source::limits;
use crate::project::{Workspace, display, unreadable};
use std::io::Read;
use std::path::Path;

/// What messages call it, and its bytes, or just over the limit of them.
pub fn read(workspace: &Workspace, path: &Path) -> Result<(String, Vec<u8>), Diagnostic> {
    let read = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin()
            .take(limits::FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map(|_| ("standard input".to_owned(), bytes))
    } else {
        workspace.files.read(path).map(|bytes| (display(path), bytes))
    };
    read.map_err(|error| unreadable(path, &error))
}
