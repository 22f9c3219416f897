//! Reads the vehicles that a path holds, one at a time.

use super::session::{Done, Session};
use crate::engine::vehicle::Vehicle;
use crate::formats::fleet::{self, Fleet};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::project::{Options, display};
use std::path::Path;

pub type Each<'a> = dyn FnMut(&mut Session, Outcome<Vehicle>) -> Done<()> + 'a;

/// Calls `each` for every vehicle of a file, a fleet or a folder of them, and for each that can't be read.
pub fn read(session: &mut Session, path: &Path, options: &Options, each: &mut Each) -> Done<()> {
    let mut count = 0;
    let mut counting = |session: &mut Session, vehicle| {
        count += 1;
        each(session, vehicle)
    };
    let is_folder = session.workspace.files.is_folder(path);
    match if is_folder {
        session.workspace.files_in(path, &[&["toml", "json"][..], &fleet::EXTENSIONS].concat())
    } else {
        Ok(vec![path.to_path_buf()])
    } {
        Ok(paths) => paths.iter().try_for_each(|path| read_file(session, path, options, &mut counting))?,
        Err(problem) => counting(session, Err(problem.into()))?,
    }
    if count > 0 {
        return Ok(());
    }
    let problem = Diagnostic::error(Code::Usage, format!("`{}` holds no vehicles", display(path)));
    each(session, Err(problem.help("A vehicle is a .toml or .json file, a row of a .csv file under its headings, or a line of a .jsonl file.").into()))
}

fn read_file(session: &mut Session, path: &Path, options: &Options, each: &mut Each) -> Done<()> {
    if !Fleet::is_at(path) {
        let vehicle = session.workspace.vehicle(path, None);
        return each(session, vehicle);
    }
    let mut fleet = match Fleet::open(&mut session.workspace, path, options) {
        Ok(fleet) => fleet,
        Err(problems) => return each(session, Err(problems)),
    };
    while let Some(vehicle) = fleet.next(&mut session.workspace, options) {
        each(session, vehicle)?;
    }
    Ok(())
}
