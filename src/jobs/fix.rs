//! Finds the smallest changes that make a vehicle legal.

use super::{Destination, FixResults, Session, Status, VehicleRequest};
use crate::analysis::search::{FixRequest, find_fixes};
use crate::language::diagnostic::{Diagnostic, Outcome};
use std::path::Path;

/// Each field is described by the flag of its name.
#[derive(Default)]
pub struct FixQuery {
    pub vehicle: VehicleRequest,
    pub keep: Vec<String>,
    pub conditions: Vec<String>,
    pub save: Option<Destination>,
}

impl Session {
    /// Gives the fixes, and the warnings about the rules and the vehicle.
    pub fn fix(&mut self, query: &FixQuery) -> Outcome<(FixResults, Vec<Diagnostic>)> {
        let loaded = self.load_to_save(&query.vehicle, query.save.as_ref())?;
        let keep = self.workspace.arguments("--keep", &query.keep);
        let conditions = self.workspace.arguments("--where", &query.conditions);
        let (workspace, carried) = (&self.workspace, loaded.vehicle.carried.as_deref());
        let request = FixRequest {
            keep,
            conditions,
            threads: workspace.threads,
            rehome: &|inputs| workspace.rehome_designs(inputs, carried, Path::new(".")),
        };
        find_fixes(&loaded.selection, &loaded.vehicle, &request)
    }
}

impl FixResults {
    pub fn status(&self) -> Status {
        if self.fine || !self.fixes.is_empty() {
            Status::Fine
        } else {
            Status::Illegal
        }
    }
}
