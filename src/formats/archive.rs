//! A folder as a zip file.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::limits;
use std::io::{self, Cursor, Read, Write};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A path, with the slashes that every system reads, and its bytes.
pub type ArchivedFile = (String, Vec<u8>);

pub fn zip(files: &[ArchivedFile]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Gives the wanted files, and the paths of the others.
pub fn unzip(
    bytes: &[u8],
    name: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(Vec<ArchivedFile>, Vec<String>), Diagnostic> {
    // The sizes that a zip file states may be false, so what is read is counted.
    let mut room = 2 * limits::FILE_BYTES as u64;
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut read = || {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            // Macs write UTF-8 without saying so, and some Windows programs write backslashes.
            let path = str::from_utf8(entry.name_raw()).map(str::to_owned);
            let path = path.or_else(|_| entry.name().map(String::from))?;
            let path = path.replace('\\', "/");
            if is_wanted(&path) && entry.is_file() {
                let (mut entry, mut bytes) = (entry.take(room), Vec::new());
                entry.read_to_end(&mut bytes)?;
                room = entry.limit();
                files.push((path, bytes));
            } else if !path.ends_with('/') {
                others.push(path);
            }
        }
        io::Result::Ok(())
    };
    read().map_err(|_| {
        error!(Unreadable, "`{name}` can't be read as a zip file")
            .help("It may be damaged, or have a password. Unpack it, and open the folder.")
    })?;
    if room == 0 {
        return Err(error!(Limit, "`{name}` unpacks to more than 32 MB")
            .help("Unpack it, and open just the campaign's folder."));
    }
    Ok((files, others))
}
