//! A project: it finds and reads rulesets, house rules and vehicles, and compiles each set of rules
//! once.

mod base;
mod cache;
mod campaign;
mod carry;
mod compile;
mod copy;
pub mod files;
mod find;
mod include;
mod missing_rules;
mod other_rulesets;
mod packs;
mod read;
mod rehome;
mod ruleset;
mod select;
mod selection;
mod switches;
mod vehicle;

pub use base::RulesInUse;
pub use compile::{CheckedRules, CompiledRuleset};
pub use files::{
    BUILT_IN, CHANGED, Files, Overlay, Overwrite, built_in_name, is_built_in, read_limited,
    unasked_stream, written_from,
};
pub use find::{file_and_rule, is_path, starts_ruleset};
pub use packs::PACKS;
#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub use packs::store::provide_packs;
pub use read::{not_text, unreadable};
pub use ruleset::{About, ParsedRuleset};
pub use selection::{Options, RuleSelection, SelectionKey};
pub use switches::Switches;
pub use vehicle::{FLEET_EXTENSIONS, LoadedVehicle, VEHICLE_EXTENSIONS, drop_undeclared_inputs};

use crate::language::parallel::Threads;
use crate::language::source::Sources;
use std::sync::Arc;

/// Reads each file of rules once. Later edits are seen only after [`Workspace::refresh`].
#[derive(Clone)]
pub struct Workspace {
    pub files: Overlay,
    pub threads: Threads,
    pub sources: Sources,
    /// How many compiled rulesets the cache may hold.
    pub most_compiled: usize,
    cache: cache::Cache,
}

impl Workspace {
    pub fn new(host: Arc<dyn Files>, threads: Threads) -> Workspace {
        let (sources, cache, unsaved) = Default::default();
        Workspace {
            files: Overlay { host, unsaved },
            threads,
            sources,
            most_compiled: 64,
            cache,
        }
    }
}
