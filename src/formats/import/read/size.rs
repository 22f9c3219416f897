//! Measures a file before it is read, since its tables take far more memory than its bytes.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::{Span, limits};
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

const HELP: &str = "Copy the table to a file of its own, or split it.";

/// The cells and lines of one file, blank or not.
pub const MOST_CELLS: usize = 4_000_000;

pub const MOST_COLUMNS: usize = 1_000;

pub fn too_wide(row: Span) -> Diagnostic {
    let problem = error!(Limit, "this row has more than 1,000 cells").at(row);
    problem.help("Turn the table on its side, or split it.")
}

/// Refuses a file whose short rows or merged cells would have to be filled out too far.
pub fn check_cells(cells: usize, at: Span) -> Result<(), Diagnostic> {
    if cells > MOST_CELLS {
        return Err(error!(Limit, "this file has more than 4 million cells")
            .at(at)
            .help(HELP));
    }
    Ok(())
}

pub fn too_many_cells(name: &str) -> Diagnostic {
    too_large(name, "has more than 4 million cells")
}

fn too_large(name: &str, cause: &str) -> Diagnostic {
    error!(Limit, "`{name}` {cause}").help(HELP)
}

/// Counts the marks that could end a cell, in whichever format the text proves to be.
pub fn check_text(text: &str, name: &str) -> Result<(), Diagnostic> {
    let count = |mark: &u8| text.bytes().filter(|byte| byte == mark).count();
    let delimiters = b",;|\t".iter().map(count).max().unwrap_or(0);
    if delimiters + count(&b'\n') > MOST_CELLS {
        return Err(too_many_cells(name));
    }
    Ok(())
}

/// Unpacks a zip file to nowhere, since the sizes that it states may be false.
/// What is no zip file, or is damaged, is left for its own reader to refuse.
pub fn check_archive(bytes: &[u8], name: &str) -> Result<(), Diagnostic> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else {
        return Ok(());
    };
    let mut room = limits::MEMORY as u64;
    for index in 0..archive.len() {
        if let Ok(part) = archive.by_index(index) {
            let mut part = part.take(room);
            io::copy(&mut part, &mut io::sink()).ok();
            room = part.limit();
        }
        if room == 0 {
            return Err(too_large(name, "unpacks to more than 256 MB"));
        }
    }
    Ok(())
}
