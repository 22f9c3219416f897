//! What the benchmark and the fuzz targets need of the stages. Nothing here is promised.

pub mod exercise;

pub use crate::analysis::search::totals::{Totals, Workload};

use crate::analysis::search::SearchRequest;
use crate::language::diagnostic::{Style, render};
use crate::project::{Disk, Options, Workspace};
use std::sync::Arc;

/// A search of a ruleset, with what `--vary` and `--maximize` would take; or its problems, as text.
pub fn workload(ruleset: &str, vary: &[&str], goals: &[&str]) -> Result<Workload, String> {
    let mut workspace = Workspace::new(Arc::new(Disk));
    let name = workspace.argument("", ruleset);
    let [vary, maximize] = [vary, goals].map(|all| all.iter().map(|each| workspace.argument("", each)).collect());
    let workload = workspace.vehicle_or_ruleset(&name).and_then(|vehicle| {
        let plan = workspace.plan(&vehicle, &Options::default())?;
        Workload::new(
            &plan,
            &vehicle,
            &SearchRequest { vary, maximize, ..SearchRequest::default() },
            crate::host::threads::all_cores(),
        )
    });
    workload.map_err(|problems| render(&problems, &workspace.sources, Style { colour: false }))
}
