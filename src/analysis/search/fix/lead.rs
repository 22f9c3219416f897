//! Moves one lever from where a lead has got to, and picks the misses that are worth following.

use super::change::Change;
use super::lever::Lever;
use super::scan::{Probe, Scan, Thoroughness, Trials};
use crate::analysis::search::shortfall::{Breach, total_distance};
use itertools::Itertools;
use std::sync::Arc;

/// At most this many of one lever's settings become leads.
const MOST_LEADS: usize = 8;

/// Some changes that are not enough yet.
pub struct Lead {
    pub changes: Vec<Change>,
    pub breaches: Vec<Breach>,
    /// Whether it is no nearer than the lead that it came from, and its rank among its lever's.
    pub order: (bool, usize),
}

/// What one lever gave.
#[derive(Default)]
pub struct Moved {
    pub fixes: Vec<Change>,
    pub leads: Vec<Lead>,
    pub gain: f64,
    pub designs: u64,
    pub steps: u64,
    pub is_cut_short: bool,
}

pub fn move_lever(
    mut trials: Trials,
    lead: &Lead,
    lever: &Arc<Lever>,
    thoroughness: Thoroughness,
) -> Moved {
    let Scan {
        fixes, mut misses, ..
    } = Scan::new(
        &mut trials,
        lever,
        (&lead.changes, &lead.breaches),
        thoroughness,
    );
    let before = total_distance(&lead.breaches);
    let unmended = |probe: &Probe| {
        let is_old = |breach: &&Breach| lead.breaches.iter().any(|old| old.place == breach.place);
        probe.breaches.iter().filter(is_old).count()
    };
    misses.sort_by(|a, b| {
        a.distance()
            .total_cmp(&b.distance())
            .then(a.change.step.total_cmp(&b.change.step))
    });
    let gain = match misses.first() {
        _ if !fixes.is_empty() => before,
        nearest => nearest.map_or(0.0, |probe| before - probe.distance()),
    };
    // A change that mends one rule by breaking another is worth following too.
    if let Some(mending @ 2..) = misses.iter().map(unmended).position_min() {
        misses.swap(1, mending);
    }
    if lever.range.is_some() {
        misses.truncate(2);
        misses.dedup_by_key(|probe| unmended(probe));
    }
    let as_lead = |(rank, probe): (usize, Probe)| {
        let helps = probe.distance() < before || unmended(&probe) < lead.breaches.len();
        let changes = lead.changes.iter().cloned().chain([probe.change]).collect();
        Lead {
            changes,
            breaches: probe.breaches,
            order: (!helps, rank),
        }
    };
    Moved {
        leads: misses
            .into_iter()
            .take(MOST_LEADS)
            .enumerate()
            .map(as_lead)
            .collect(),
        fixes,
        gain,
        designs: trials.count,
        steps: trials.steps(),
        is_cut_short: trials.steps() > thoroughness.steps,
    }
}
