//! What the benchmark and the fuzz targets need of the layers. Nothing here is promised.

pub mod exercise;

pub use crate::analysis::search::totals::{Totals, Workload};

use crate::analysis::search::SearchRequest;
use crate::host::{disk::Disk, threads};
use crate::language::diagnostic::{Style, render};
use crate::project::{Options, Workspace};
use std::sync::Arc;

/// Makes a search of a ruleset from what `--vary` and `--maximize` would take, or gives its
/// problems as text.
pub fn workload(ruleset: &str, vary: &[&str], goals: &[&str]) -> Result<Workload, String> {
    let mut workspace = Workspace::new(Arc::new(Disk), threads::all_cores());
    let name = workspace.argument("", ruleset);
    let [vary, maximize] = [vary, goals].map(|all| {
        all.iter()
            .map(|each| workspace.argument("", each))
            .collect()
    });
    let workload = workspace.vehicle_or_ruleset(&name).and_then(|vehicle| {
        let selection = workspace.select(&vehicle, &Options::default())?;
        Workload::new(
            &selection,
            &vehicle,
            &SearchRequest {
                vary,
                maximize,
                ..SearchRequest::default()
            },
            workspace.threads,
        )
    });
    workload.map_err(|problems| render(&problems, &workspace.sources, Style { colour: false }))
}
