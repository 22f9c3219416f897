//! One function for each thing that a user asks, from a request to data.
//! Every face calls these, and nothing below them.

mod build;
mod check;
mod columns;
mod compose;
mod copy;
mod credits;
mod diff;
mod edit;
mod exchange;
mod explain;
mod fix;
mod folder;
mod format;
mod house_rules;
mod impact;
mod keep;
mod list;
mod odds;
mod plot;
mod roll;
mod rules_choices;
mod save;
mod saved_sheets;
mod search;
mod share;
mod switches;
mod tables;

pub use build::Unbuilt;
pub use check::TestReport;
pub use compose::NewHouseRule;
pub use edit::VehicleEdit;
pub use exchange::Received;
pub use fix::FixQuery;
pub use folder::TrialVehicle;
pub use format::InputFile;
pub use plot::PlotRequest;
pub use roll::RollRequest;
pub use save::{Destination, unwritable};
pub use search::SearchQuery;
pub use share::ShareRequest;
pub use switches::rule_in;
pub use tables::ImportRequest;

// The faces know the layers below only by the data that jobs give them.
pub use crate::analysis::built::{BuiltVehicle, Status};
pub use crate::analysis::editor::names::{Card, Icon, Offer, OutlineEntry, outline};
pub use crate::analysis::editor::problems::{CheckUnit, CheckUnitId, Marker};
pub use crate::analysis::editor::{Analysis, OpenFile};
pub use crate::analysis::explain::Explanation;
pub use crate::analysis::form::{Form, InputEdit, PathKey};
pub use crate::analysis::search::{FixResults, Search, SearchResults};
pub use crate::analysis::sheet::Sheet;
pub use crate::engine::build::Finding;
pub use crate::language::syntax::tree::FindingKind;
pub use crate::project::{
    BUILT_IN, CHANGED, Files, Overlay, Overwrite, PACKS, VEHICLE_EXTENSIONS, is_built_in,
    read_limited, unasked_stream, unreadable,
};
#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub use crate::project::{files::MemoryFiles, provide_packs};
pub use house_rules::HouseRulePanel;

use crate::analysis::editor::OpenFiles;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::Outcome;
use crate::language::parallel::Threads;
use crate::language::source::Sources;
use crate::language::source::paths::{display, has_extension};
use crate::project::{LoadedVehicle, Options, RulesInUse, Workspace};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A set of files, and all that is known of them.
/// A diagnostic from a job points into [`Session::sources`].
#[derive(Clone)]
pub struct Session {
    workspace: Workspace,
    open_files: OpenFiles,
}

/// The changes that any job can be asked to make first.
/// Messages call them by the command line's names.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub rules: Option<String>,
    pub with: Vec<String>,
    pub without: Vec<String>,
    /// Each is `NAME=VALUE`.
    pub set: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub enum VehicleSource {
    /// A vehicle that gives no inputs.
    #[default]
    Blank,
    /// A file, or `PACK/NAME`.
    File(PathBuf),
    /// A file, `PACK/NAME`, or a ruleset for a blank vehicle.
    VehicleOrRuleset(String),
    /// A text that is, or is to be, saved at this path.
    Unsaved(PathBuf, String),
    Text {
        text: String,
        is_json: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct VehicleRequest {
    pub source: VehicleSource,
    pub flags: Flags,
}

impl VehicleRequest {
    pub fn unsaved(file: &Path, text: &str) -> VehicleRequest {
        VehicleRequest {
            source: VehicleSource::Unsaved(file.to_path_buf(), text.to_owned()),
            ..VehicleRequest::default()
        }
    }

    fn of_file(file: &Path) -> VehicleRequest {
        VehicleRequest {
            source: VehicleSource::File(file.to_path_buf()),
            ..VehicleRequest::default()
        }
    }
}

impl Session {
    pub fn new(files: Arc<dyn Files>, threads: Threads) -> Session {
        Session {
            workspace: Workspace::new(files, threads),
            open_files: OpenFiles::default(),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.workspace.sources
    }

    pub fn files(&self) -> &Overlay {
        &self.workspace.files
    }

    /// Puts unsaved text in place of a file's or, with `None`, takes it away.
    /// Call [`Session::refresh`] afterwards.
    pub fn set_unsaved(&mut self, path: &Path, bytes: Option<&[u8]>) {
        let key = self.workspace.files.identity(path);
        let unsaved = &mut self.workspace.files.unsaved.0;
        match bytes {
            Some(bytes) => unsaved.insert(key, bytes.to_vec().into()),
            None => unsaved.remove(&key),
        };
    }

    /// Takes in whatever has changed in the files.
    pub fn refresh(&mut self) {
        self.open_files.clear();
        self.workspace.refresh();
    }

    /// Frees the texts of the requests so far, whose diagnostics must have been shown by now.
    pub fn release_requests(&mut self) {
        self.open_files.clear();
        self.workspace.release_requests();
    }

    /// Gives the jobs that help an editor.
    pub fn analysis(&mut self) -> Analysis<'_> {
        // Every compiled ruleset must be freed at the next edit, which would keep the writer
        // waiting.
        self.workspace.most_compiled = 4;
        Analysis::new(&mut self.workspace, &mut self.open_files)
    }

    fn options(&mut self, flags: &Flags) -> Options {
        let workspace = &mut self.workspace;
        let rules = flags.rules.as_ref();
        Options {
            rules: rules.map(|rules| workspace.argument("--rules", rules)),
            set: workspace.arguments("--set", &flags.set),
            with: workspace.arguments("--with", &flags.with),
            without: workspace.arguments("--without", &flags.without),
        }
    }

    fn read_vehicle(&mut self, source: &VehicleSource) -> Outcome<Vehicle> {
        let workspace = &mut self.workspace;
        match source {
            VehicleSource::Blank => Ok(Vehicle::default()),
            VehicleSource::File(path) => workspace.vehicle(path, None),
            VehicleSource::VehicleOrRuleset(name) => {
                let name = workspace.argument("", name);
                workspace.vehicle_or_ruleset(&name)
            }
            VehicleSource::Unsaved(path, text) => {
                let file = workspace.decode(&display(path), Some(path), text.as_bytes(), None)?;
                workspace.parse_vehicle(file, has_extension(path, "json"))
            }
            VehicleSource::Text { text, is_json } => {
                let name = format!("vehicle.{}", if *is_json { "json" } else { "toml" });
                let file = workspace.decode(&name, None, text.as_bytes(), None)?;
                workspace.parse_vehicle(file, *is_json)
            }
        }
    }

    /// Gives the vehicle as it and its bases are written, and what the flags ask for.
    fn read_request(&mut self, request: &VehicleRequest) -> Outcome<(Vehicle, Options)> {
        let options = self.options(&request.flags);
        let vehicle = self.read_vehicle(&request.source)?;
        let vehicle = self
            .workspace
            .with_base(vehicle, RulesInUse::Named(&options))?;
        Ok((vehicle, options))
    }

    fn load(&mut self, request: &VehicleRequest) -> Outcome<LoadedVehicle> {
        let (written, options) = self.read_request(request)?;
        self.workspace.load(written, &options)
    }
}
