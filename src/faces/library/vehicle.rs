//! A vehicle, not yet read.

use crate::engine::vehicle;
use crate::language::diagnostic::Outcome;
use crate::project::{Options, Workspace};
use std::path::PathBuf;

/// A vehicle's inputs. They are read, and any mistake in them is found, when a [`Ruleset`](crate::Ruleset) builds it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vehicle {
    file: File,
    settings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
enum File {
    #[default]
    None,
    Path(PathBuf),
    Text(&'static str, String),
}

impl Vehicle {
    /// One that gives no inputs yet.
    pub fn new() -> Vehicle {
        Vehicle::default()
    }

    /// A `.toml` or `.json` file, or `PACK/NAME` for a built-in pack's own vehicle.
    pub fn from_file(path: impl Into<PathBuf>) -> Vehicle {
        Vehicle { file: File::Path(path.into()), settings: Vec::new() }
    }

    /// The text of a TOML file.
    pub fn from_toml(text: impl Into<String>) -> Vehicle {
        Vehicle { file: File::Text("vehicle.toml", text.into()), settings: Vec::new() }
    }

    /// The text of a JSON file.
    pub fn from_json(text: impl Into<String>) -> Vehicle {
        Vehicle { file: File::Text("vehicle.json", text.into()), settings: Vec::new() }
    }

    /// Gives an input a value, as `--set` does: `set("horses", 2)`, `set("cargo[1].weight", "1.5 t")`.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl std::fmt::Display) -> Vehicle {
        self.settings.push(format!("{name}={value}"));
        self
    }

    pub(super) fn read(&self, workspace: &mut Workspace) -> Outcome<vehicle::Vehicle> {
        let vehicle = match &self.file {
            File::None => vehicle::Vehicle::default(),
            File::Path(path) => workspace.vehicle(path, None)?,
            File::Text(name, text) => {
                let file = workspace.decode(name, None, text.as_bytes(), None)?;
                vehicle::Vehicle::parse(file, &workspace.sources.get(file).text, name.ends_with("json"))?
            }
        };
        let set = self.settings.iter().map(|setting| workspace.argument("", setting)).collect();
        Options { set, ..Options::default() }.apply(vehicle)
    }
}
