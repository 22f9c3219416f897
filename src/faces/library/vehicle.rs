//! A vehicle, not yet read.

use crate::jobs::VehicleSource;
use std::path::PathBuf;

/// A vehicle's inputs. They are read, and any mistake in them is found, when a ruleset builds it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vehicle {
    pub(super) source: VehicleSource,
    pub(super) settings: Vec<String>,
}

impl Vehicle {
    /// Makes a vehicle that gives no inputs yet.
    pub fn new() -> Vehicle {
        Vehicle::default()
    }

    /// Names a `.toml` or `.json` file, or `PACK/NAME` for a built-in pack's own vehicle.
    pub fn from_file(path: impl Into<PathBuf>) -> Vehicle {
        Vehicle {
            source: VehicleSource::File(path.into()),
            settings: Vec::new(),
        }
    }

    /// Takes the text of a TOML file.
    pub fn from_toml(text: impl Into<String>) -> Vehicle {
        Vehicle {
            source: VehicleSource::Text {
                text: text.into(),
                is_json: false,
            },
            settings: Vec::new(),
        }
    }

    /// Takes the text of a JSON file.
    pub fn from_json(text: impl Into<String>) -> Vehicle {
        Vehicle {
            source: VehicleSource::Text {
                text: text.into(),
                is_json: true,
            },
            settings: Vec::new(),
        }
    }

    /// Gives an input a value, as `--set` does: `set("horses", 2)`, `set("cargo[1].weight", "1.5
    /// t")`.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl std::fmt::Display) -> Vehicle {
        self.settings.push(format!("{name}={value}"));
        self
    }
}
