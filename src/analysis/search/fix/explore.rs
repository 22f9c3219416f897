//! Looks for the smallest sets of changes that make a design legal.
//!
//! Every lever is first moved alone. The changes that help without being enough are leads, and the
//! best leads are then held while the other levers are moved again. Work is counted in the
//! evaluator's steps, so neither the machine nor its threads change what is found.

use super::change::{Change, Target};
use super::keep::Kept;
use super::lever::{Lever, levers};
use super::scan::{Probe, Scan, Thoroughness, Trials};
use crate::analysis::search::shortfall::{Breach, total_distance};
use crate::analysis::search::space::Space;
use crate::engine::eval::Evaluator;
use crate::language::parallel::Threads;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The work is that of judging this many designs, but within these counts of steps.
const DESIGNS: u64 = 2_000;
const STEPS: [u64; 2] = [12_000_000, 60_000_000];
/// Moving each lever alone matters most, and may take this many times the work.
const OVERRUN: u64 = 10;
/// About how many designs it takes to move one lever.
const USUAL_TRIALS: u64 = 12;
/// A changed design may take this many times the steps of the vehicle itself, or at least this many.
/// It must be generous, since one change can put a what-if, with its own loop, inside a loop.
const LEEWAY: u64 = 50;
const LEAST_LEEWAY: u64 = 1_000_000;
const LONGEST_WALK: u64 = 2_000;
const MOST_AT_ONCE: usize = 8;
/// This many different fixes are enough to choose from.
const ENOUGH: usize = 8;

/// Some changes that are not enough yet.
struct Lead {
    changes: Vec<Change>,
    breaches: Vec<Breach>,
    /// Whether it is no nearer than the lead that it came from, and its rank among its lever's.
    order: (bool, usize),
}

/// What one lever gave.
struct Moved {
    fixes: Vec<Change>,
    leads: Vec<Lead>,
    gain: f64,
    designs: u64,
    steps: u64,
}

pub struct Explorer<'s> {
    space: &'s Space,
    written: &'s Evaluator<'s>,
    kept: &'s Kept,
    threads: Threads,
    trials: Trials<'s>,
    /// The steps that one design takes, and that the whole search may.
    cost: u64,
    budget: u64,
    steps: u64,
    designs: u64,
    /// For each lever that has been moved, the most that it has brought any design nearer.
    pub gains: IndexMap<Target, f64>,
    /// The leads of one change, then of two, and so on.
    leads: Vec<Vec<Lead>>,
    pub most_at_once: usize,
    pub fixes: Vec<Vec<Change>>,
}

impl<'s> Explorer<'s> {
    pub fn new(
        space: &'s Space,
        written: &'s Evaluator<'s>,
        kept: &'s Kept,
        threads: Threads,
    ) -> Explorer<'s> {
        Explorer {
            space,
            written,
            kept,
            threads,
            trials: Trials::new(space, u64::MAX),
            cost: 1,
            budget: 0,
            steps: 0,
            designs: 0,
            gains: IndexMap::new(),
            leads: (0..MOST_AT_ONCE).map(|_| Vec::new()).collect(),
            most_at_once: 0,
            fixes: Vec::new(),
        }
    }

    /// How many designs it has judged.
    pub fn designs(&self) -> u64 {
        self.designs + self.trials.count
    }

    fn spent(&self) -> u64 {
        self.steps + self.trials.steps()
    }

    pub fn run(&mut self) {
        let root = Lead {
            changes: Vec::new(),
            breaches: self.trials.breaches(&[]),
            order: (false, 0),
        };
        self.cost = self.trials.steps();
        self.trials.most_steps = (LEEWAY * self.cost).max(LEAST_LEEWAY);
        self.budget = (DESIGNS * self.cost).clamp(STEPS[0], STEPS[1]);
        let mut levers = self.levers(&root);
        levers.truncate((OVERRUN * self.budget / (USUAL_TRIALS * self.cost)).max(1) as usize);
        let numbers = levers.iter().filter(|lever| lever.range.is_some()).count() as u64;
        let spare = (self.budget / self.cost).saturating_sub(USUAL_TRIALS * levers.len() as u64);
        let thoroughness = Thoroughness {
            walk: (spare / (2 * numbers.max(1))).min(LONGEST_WALK),
            steps: (OVERRUN * self.budget / levers.len().max(1) as u64).max(self.budget),
        };
        self.follow(&root, &levers, thoroughness);
        if self.fixes.is_empty() {
            let leads = std::mem::take(&mut self.leads[0]);
            let negative = levers
                .iter()
                .filter_map(|lever| lever.below_zero())
                .map(Arc::new)
                .collect_vec();
            self.follow(
                &root,
                &negative,
                Thoroughness {
                    walk: thoroughness.walk / 8,
                    ..thoroughness
                },
            );
            self.leads[0] = leads;
        }
        let end = (self.spent() + self.budget / 2).max(self.budget * 3 / 2);
        // With a fix in hand, the larger ones are worth less of a wait.
        let early_end = end - self.budget / 4;
        while self.follow_best_leads(if self.fixes.is_empty() {
            end
        } else {
            early_end
        }) {}
    }

    /// Follows one lead of each size, so that the search goes deep as well as wide.
    fn follow_best_leads(&mut self, end: u64) -> bool {
        let mut has_followed = false;
        for held in 1..MOST_AT_ONCE {
            let fewest = self
                .fixes
                .iter()
                .map(Vec::len)
                .min()
                .unwrap_or(MOST_AT_ONCE);
            let as_small = self.fixes.iter().filter(|fix| fix.len() <= held + 1);
            if held > fewest
                || as_small.unique_by(|fix| targets(fix)).count() >= ENOUGH
                || self.spent() >= end
            {
                break;
            }
            let mut leads = std::mem::take(&mut self.leads[held - 1]);
            leads.retain(|lead| !self.repeats_a_fix(lead.changes.iter().map(Change::target)));
            let rank = |lead: &Lead| (lead.order, total_distance(&lead.breaches));
            let best = leads.iter().position_min_by(|a, b| {
                rank(a)
                    .partial_cmp(&rank(b))
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
            let lead = best.map(|best| leads.remove(best));
            self.leads[held - 1] = leads;
            if let Some(lead) = lead {
                let mut levers = self.levers(&lead);
                let promise = |lever: &Lever| {
                    self.gains
                        .get(&lever.target)
                        .copied()
                        .unwrap_or(f64::INFINITY)
                };
                levers.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
                levers.truncate((self.budget / (6 * USUAL_TRIALS * self.cost)).max(4) as usize);
                self.follow(
                    &lead,
                    &levers,
                    Thoroughness {
                        walk: 0,
                        steps: self.budget / 8,
                    },
                );
                has_followed = true;
            }
        }
        has_followed
    }

    /// Whether these levers hold all those of a smaller fix, which makes them a near copy of it.
    fn repeats_a_fix(&self, levers: impl Iterator<Item = Target>) -> bool {
        let levers: FxHashSet<Target> = levers.collect();
        self.fixes
            .iter()
            .any(|fix| fix.iter().all(|change| levers.contains(&change.target())))
    }

    fn levers(&mut self, lead: &Lead) -> Vec<Arc<Lever>> {
        self.steps += 4 * self.cost;
        let held = lead.changes.iter().map(Change::target);
        let all = levers(self.space, self.written, &lead.changes, &lead.breaches).into_iter();
        let is_free = |lever: &Lever| {
            !self.kept.forbids(self.written, lever.target)
                && !self.repeats_a_fix(held.clone().chain([lever.target]))
        };
        all.filter(is_free).map(Arc::new).collect()
    }

    fn follow(&mut self, lead: &Lead, levers: &[Arc<Lever>], thoroughness: Thoroughness) {
        let (space, most_steps) = (self.space, self.trials.most_steps);
        let moved = self.threads.map(levers, |lever| {
            move_lever(Trials::new(space, most_steps), lead, lever, thoroughness)
        });
        for (lever, moved) in levers.iter().zip(moved) {
            self.most_at_once = self.most_at_once.max(lead.changes.len() + 1);
            (self.designs, self.steps) = (self.designs + moved.designs, self.steps + moved.steps);
            let gain = self.gains.entry(lever.target).or_default();
            *gain = gain.max(moved.gain);
            self.leads[lead.changes.len()].extend(moved.leads);
            let wanted = if lead.changes.is_empty() {
                usize::MAX
            } else {
                1
            };
            for change in moved.fixes.into_iter().take(wanted) {
                if lead.changes.is_empty()
                    || self.fixes.len() < 2 * ENOUGH
                    || self
                        .fixes
                        .iter()
                        .all(|fix| fix.len() > lead.changes.len() + 1)
                {
                    let fix = self.shrunk(lead.changes.iter().cloned().chain([change]).collect());
                    self.fixes.push(fix);
                }
            }
        }
    }

    /// A lead goes as far as helps, so it may be more than is needed once the last change is made.
    fn shrunk(&mut self, mut fix: Vec<Change>) -> Vec<Change> {
        for at in (0..fix.len() - 1).rev() {
            let change = fix.remove(at);
            let breaches = self.trials.breaches(&fix);
            if !breaches.is_empty() {
                let thoroughness = Thoroughness {
                    walk: 0,
                    steps: self.budget / 8,
                };
                let scan = Scan::new(
                    &mut self.trials,
                    &change.lever,
                    (&fix, &breaches),
                    thoroughness,
                );
                let smaller = scan.fixes.into_iter().find(|it| it.step < change.step);
                fix.insert(at, smaller.unwrap_or(change));
            }
        }
        fix
    }
}

pub fn targets(fix: &[Change]) -> Vec<Target> {
    fix.iter().map(Change::target).sorted().collect()
}

fn move_lever(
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
    if let Some(mending) = misses
        .iter()
        .position_min_by_key(|probe| unmended(probe))
        .filter(|&at| at > 1)
    {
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
            .take(ENOUGH)
            .enumerate()
            .map(as_lead)
            .collect(),
        fixes,
        gain,
        designs: trials.count,
        steps: trials.steps(),
    }
}
