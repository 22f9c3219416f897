//! Reads a spreadsheet's workbook, each cell as it is shown but with all its digits.

mod ods;
mod sheet;
mod shown;
mod xls;
mod xlsx;

use super::{Contents, size, split};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::Sources;
use crate::language::source::words::quoted;
use sheet::Worksheet;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use zip::ZipArchive;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

enum WorkbookFault {
    Unreadable,
    /// This holds the title of the sheet.
    TooLarge(String),
}

impl<E: std::error::Error> From<E> for WorkbookFault {
    fn from(_: E) -> WorkbookFault {
        WorkbookFault::Unreadable
    }
}

/// What a format's reader gives each sheet to, so that only one is in memory at a time.
type SheetTaker<'t> = &'t mut dyn FnMut(Worksheet) -> Result<(), WorkbookFault>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub fn workbook(bytes: &[u8], name: &str, sources: &mut Sources) -> Outcome<Contents> {
    size::check_archive(bytes, name)?;
    let (mut contents, mut faults, mut cells) = (Contents::default(), Vec::new(), 0);
    let mut take = |sheet: Worksheet| {
        let title = sheet.title.clone();
        let listing = format!("{name}, sheet {title}");
        let rows = sheet.rows(&listing, sources, &mut contents.notes, &mut faults)?;
        cells += rows.iter().map(|row| row.cells.len().max(1)).sum::<usize>();
        if cells > size::MOST_CELLS {
            return Err(WorkbookFault::TooLarge(title));
        }
        let number = title.strip_prefix("Sheet");
        let is_named = !number.is_some_and(|it| it.trim().bytes().all(|b| b.is_ascii_digit()));
        for mut table in split::tables(rows, true, &mut contents.notes) {
            table.title = table.title.or_else(|| is_named.then(|| title.clone()));
            contents.tables.push(table);
        }
        Ok(())
    };
    let archive = ZipArchive::new(Cursor::new(bytes));
    let read = || match archive {
        _ if bytes.starts_with(COMPOUND_FILE) => xls::read(bytes, &mut take),
        Ok(archive) if archive.index_for_name(ods::CONTENT).is_some() => {
            ods::read(bytes, &mut take)
        }
        _ => xlsx::read(bytes, &mut take),
    };
    // calamine panics on some damaged files. What it had read by then is dropped with the error.
    let read = catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(WorkbookFault::Unreadable));
    read.map_err(|fault| explain(fault, name))?;
    contents.blame(faults);
    Ok(contents)
}

fn explain(fault: WorkbookFault, name: &str) -> Diagnostic {
    match fault {
        WorkbookFault::Unreadable => error!(
            Unreadable,
            "`{name}` can't be read as an xlsx workbook, or as xls or ods"
        )
        .help("Save it again as xlsx or as \"CSV UTF-8\", with no password."),
        WorkbookFault::TooLarge(title) => {
            let title = quoted(&title);
            error!(
                Limit,
                "with the sheet {title}, `{name}` holds more than 16 MB, or 4 million cells"
            )
            .help("Copy the table to a workbook of its own.")
        }
    }
}
