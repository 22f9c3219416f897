//! Looks for the smallest sets of changes that make a design legal.
//!
//! Every lever is first moved alone. The changes that help without being enough are leads, and the
//! best leads are then held while the other levers are moved again. Work is counted in the
//! evaluator's steps, so neither the machine nor its threads change what is found.

use super::change::{Change, Target};
use super::keep::Kept;
use super::landmarks::Landmarks;
use super::lead::{Lead, Moved, move_lever};
use super::lever::{Lever, levers};
use super::scan::{Scan, Thoroughness, Trials};
use crate::analysis::search::shortfall::total_distance;
use crate::analysis::search::space::Space;
use crate::engine::eval::Evaluator;
use crate::language::parallel::Threads;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The work is that of judging this many designs, but within these counts of steps.
const DESIGNS: u64 = 2_000;
const STEPS: [u64; 2] = [9_000_000, 40_000_000];
/// Moving each lever alone matters most, and may take this many steps if it must.
const STEPS_ALONE: u64 = 250_000_000;
/// Following one lead takes about this share of the work.
const LEADS: u64 = 10;
const MOST_LEVERS: u64 = 2_000;
/// About how many designs it takes to move one lever.
const USUAL_TRIALS: u64 = 12;
/// A changed design may take this many times the steps of the vehicle itself, or at least this many.
/// It must be generous, since one change can put a what-if, with its own loop, inside a loop.
const LEEWAY: u64 = 50;
const LEAST_LEEWAY: u64 = 1_000_000;
/// What it costs to list one of a lever's settings, in steps.
const LISTING: u64 = 20;
const LONGEST_WALK: u64 = 2_000;
const MOST_AT_ONCE: usize = 8;
/// This many different fixes are enough to choose from.
const ENOUGH: usize = 6;

pub struct Explorer<'s> {
    space: &'s Space,
    written: &'s Evaluator<'s>,
    kept: &'s Kept,
    landmarks: Landmarks<'s>,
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
            landmarks: Landmarks::new(space.graph()),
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
        let levers = self.levers(&root, STEPS_ALONE);
        let numbers = levers.iter().filter(|lever| lever.range.is_some()).count() as u64;
        let spare = (self.budget / self.cost).saturating_sub(USUAL_TRIALS * levers.len() as u64);
        let walk = (spare / (2 * numbers.max(1))).min(LONGEST_WALK);
        self.follow(
            &root,
            &levers,
            Thoroughness {
                walk,
                steps: STEPS_ALONE,
            },
        );
        if self.fixes.is_empty() {
            let leads = std::mem::take(&mut self.leads[0]);
            let negative = levers.iter().filter_map(|lever| lever.below_zero());
            let thoroughness = Thoroughness {
                walk: walk / 8,
                steps: self.budget,
            };
            self.follow(&root, &negative.map(Arc::new).collect_vec(), thoroughness);
            self.leads[0] = leads;
        }
        let end = (self.spent() + self.budget / 2).max(self.budget * 2);
        // With a fix in hand, the larger ones are worth less of a wait.
        let early_end = end - self.budget / 4;
        while self.spent()
            < if self.fixes.is_empty() {
                end
            } else {
                early_end
            }
            && self.follow_best_leads()
        {}
    }

    /// Follows one lead of each size, so that the search goes deep as well as wide.
    fn follow_best_leads(&mut self) -> bool {
        let mut has_followed = false;
        for held in 1..MOST_AT_ONCE {
            let fewest = self.fixes.iter().map(Vec::len).min();
            let as_small = self.fixes.iter().filter(|fix| fix.len() <= held + 1);
            if fewest.is_some_and(|fewest| held > fewest)
                || as_small.unique_by(|fix| targets(fix)).count() >= ENOUGH
            {
                break;
            }
            if let Some(lead) = self.take_best_lead(held) {
                let steps = self.budget / LEADS;
                let levers = self.levers(&lead, steps);
                self.follow(
                    &lead,
                    &levers,
                    Thoroughness {
                        walk: 0,
                        steps: 2 * steps,
                    },
                );
                has_followed = true;
            }
        }
        has_followed
    }

    fn take_best_lead(&mut self, held: usize) -> Option<Lead> {
        let mut leads = std::mem::take(&mut self.leads[held - 1]);
        leads.retain(|lead| !self.repeats_a_fix(lead.changes.iter().map(Change::target)));
        let distance = |lead: &Lead| total_distance(&lead.breaches);
        let best = leads.iter().position_min_by(|a, b| {
            a.order
                .cmp(&b.order)
                .then(distance(a).total_cmp(&distance(b)))
        });
        let lead = best.map(|best| leads.remove(best));
        self.leads[held - 1] = leads;
        lead
    }

    /// Whether these levers hold all those of a smaller fix, which makes them a near copy of it.
    fn repeats_a_fix(&self, levers: impl Iterator<Item = Target>) -> bool {
        let levers: FxHashSet<Target> = levers.collect();
        self.fixes
            .iter()
            .any(|fix| fix.iter().all(|change| levers.contains(&change.target())))
    }

    /// Gives as many levers as these steps can move: first the untried, then the most helpful.
    fn levers(&mut self, lead: &Lead, steps: u64) -> Vec<Arc<Lever>> {
        let held = lead.changes.iter().map(Change::target);
        let choose = |targets: &mut Vec<Target>| {
            targets.retain(|&target| {
                !self.kept.forbids(self.written, target)
                    && !self.repeats_a_fix(held.clone().chain([target]))
            });
            let promise = |target| self.gains.get(&target).copied().unwrap_or(f64::INFINITY);
            targets.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)));
        };
        let most = (steps / (USUAL_TRIALS * self.cost)).clamp(4, MOST_LEVERS) as usize;
        let levers = levers(
            self.space,
            (self.written, &self.landmarks),
            (&lead.changes, &lead.breaches),
            choose,
            most,
        );
        self.steps += 4 * self.cost
            + levers
                .iter()
                .map(|it| LISTING * it.settings.len() as u64)
                .sum::<u64>();
        levers.into_iter().map(Arc::new).collect()
    }

    /// Shares the steps out evenly, and then what is left among the levers that needed more.
    fn move_levers(&mut self, lead: &Lead, levers: &[Arc<Lever>], all: Thoroughness) -> Vec<Moved> {
        let (space, most_steps, start) = (self.space, self.trials.most_steps, self.steps);
        let mut moved: Vec<Moved> = levers.iter().map(|_| Moved::default()).collect();
        let (mut open, mut last_share) = ((0..levers.len()).collect_vec(), 0);
        while let Some(steps) = all
            .steps
            .saturating_sub(self.steps - start)
            .checked_div(open.len() as u64)
            && steps > 2 * last_share
        {
            let thoroughness = Thoroughness { steps, ..all };
            let each = |&at: &usize| {
                move_lever(
                    Trials::new(space, most_steps),
                    lead,
                    &levers[at],
                    thoroughness,
                )
            };
            for (&at, own) in open.iter().zip(self.threads.map(&open, each)) {
                (self.designs, self.steps) = (self.designs + own.designs, self.steps + own.steps);
                moved[at] = own;
            }
            open.retain(|&at| moved[at].is_cut_short);
            last_share = steps;
        }
        moved
    }

    /// `thoroughness` has the steps for all the levers together.
    fn follow(&mut self, lead: &Lead, levers: &[Arc<Lever>], thoroughness: Thoroughness) {
        for (lever, moved) in levers
            .iter()
            .zip(self.move_levers(lead, levers, thoroughness))
        {
            self.most_at_once = self.most_at_once.max(lead.changes.len() + 1);
            let gain = self.gains.entry(lever.target).or_default();
            *gain = gain.max(moved.gain);
            self.leads[lead.changes.len()].extend(moved.leads);
            let size = lead.changes.len() + 1;
            let has_room =
                self.fixes.len() < 2 * ENOUGH || self.fixes.iter().all(|fix| fix.len() > size);
            let wanted = if size == 1 {
                usize::MAX
            } else {
                usize::from(has_room)
            };
            for change in moved.fixes.into_iter().take(wanted) {
                let fix = self.shrunk(lead.changes.iter().cloned().chain([change]).collect());
                self.fixes.push(fix);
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
                    steps: self.budget / (4 * LEADS),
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
