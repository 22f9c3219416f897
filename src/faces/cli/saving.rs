//! The `--save` of the commands that rank vehicles.

use super::console::Console;
use crate::jobs::Destination;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::paths::display;
use crate::language::source::words::counted;
use std::path::{Path, PathBuf};

/// The files in a folder are named after the vehicle.
pub fn destination(save: Option<PathBuf>, vehicle: &str) -> Option<Destination> {
    let stem = Path::new(vehicle).file_stem();
    let stem = stem.map_or("design".into(), |stem| stem.to_string_lossy().into_owned());
    save.map(|path| Destination { path, stem })
}

/// Calls `save` if there is a destination, and says what it has done.
pub fn save_to(
    destination: Option<&Destination>,
    console: &mut Console,
    save: impl FnOnce(&Destination) -> Result<usize, Diagnostic>,
) -> Result<(), Diagnostic> {
    if let Some(destination) = destination
        && let count @ 1.. = save(destination)?
    {
        let (count, path) = (counted(count, "vehicle"), display(&destination.path));
        console.say(&format!("Saved {count} in {path}."));
    }
    Ok(())
}
