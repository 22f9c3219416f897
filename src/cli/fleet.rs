//! Reads the vehicles that a path holds, one at a time.

use super::session::{Done, Session};
use crate::diagnostic::{Code, Diagnostic, Outcome};
use crate::load::{display, has_extension, not_text, unreadable};
use crate::source::{Source, limits};
use crate::vehicle::Vehicle;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub type Each<'a> = dyn FnMut(&mut Session, Outcome<Vehicle>) -> Done<()> + 'a;

/// Calls `each` for every vehicle of a file, a fleet or a folder of them, and for each that can't be read.
pub fn read(session: &mut Session, path: &Path, each: &mut Each) -> Done<()> {
    let mut count = 0;
    let mut counting = |session: &mut Session, vehicle| {
        count += 1;
        each(session, vehicle)
    };
    let is_folder = session.workspace.files.is_folder(path);
    match if is_folder {
        session.workspace.files_in(path, &["toml", "json", "jsonl"])
    } else {
        Ok(vec![path.to_path_buf()])
    } {
        Ok(paths) => paths.iter().try_for_each(|path| read_file(session, path, &mut counting))?,
        Err(problem) => counting(session, Err(problem.into()))?,
    }
    if count > 0 {
        return Ok(());
    }
    let problem = Diagnostic::error(Code::Usage, format!("`{}` holds no vehicles", display(path)));
    each(session, Err(problem.help("A vehicle is a .toml or .json file, or a line of a .jsonl file.").into()))
}

fn read_file(session: &mut Session, path: &Path, each: &mut Each) -> Done<()> {
    if has_extension(path, "jsonl") {
        return read_lines(session, path, each);
    }
    let vehicle = session.workspace.vehicle(path, None);
    each(session, vehicle)
}

fn read_lines(session: &mut Session, path: &Path, each: &mut Each) -> Done<()> {
    let mut reader = match std::fs::File::open(path) {
        Ok(file) => BufReader::new(
            encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(file),
        ),
        Err(error) => return each(session, Err(unreadable(path, &error).into())),
    };
    let name = display(path);
    let file = session.workspace.sources.add(Source::new(&name, Some(path), ""));
    for number in 1.. {
        let mut line = Vec::new();
        match reader.by_ref().take(limits::FILE_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length <= limits::FILE_BYTES => {}
            Ok(_) => {
                return each(
                    session,
                    Err(Diagnostic::error(Code::Limit, format!("line {number} of `{name}` is longer than 16 MB"))
                        .into()),
                );
            }
            Err(error) => return each(session, Err(unreadable(path, &error).into())),
        }
        let vehicle = match std::str::from_utf8(&line).map(str::trim_end) {
            Ok("") => continue,
            Ok(text) => {
                let mut source = Source::new(&name, Some(path), text);
                source.first_line = number;
                session.workspace.sources.replace(file, source);
                Vehicle::parse(file, &session.workspace.sources.get(file).text, true)
            }
            Err(_) => Err(not_text(&format!("{name}:{number}")).into()),
        };
        each(
            session,
            vehicle.map(|vehicle| Vehicle {
                title: vehicle.title.or_else(|| Some(format!("{name}:{number}"))),
                ..vehicle
            }),
        )?;
    }
    Ok(())
}
