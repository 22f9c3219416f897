//! Moves one lever, and finds the nearest settings that make a design legal or bring it nearer.

use super::change::{Change, Setting, give};
use super::lever::{Lever, Range};
use crate::analysis::search::shortfall::{Breach, total_distance};
use crate::analysis::search::space::Space;
use crate::analysis::search::verdict::DesignEvaluator;
use crate::language::quantity::digits;
use itertools::Itertools;
use std::sync::Arc;

/// No more of one lever's settings are wanted as fixes.
const MOST_FIXES: usize = 3;
/// Each rung of a number's ladder is this many times as far away as the last: as a rule, and in a hurry.
const STRIDES: [f64; 2] = [4.0, 12.0];
/// A number may be tried this often between its rungs.
const MOST_NARROWING: u64 = 150;
/// A gap between two broken rules is searched down to this share of the grain.
const FINEST: f64 = 1e-3;

/// Judges the designs that some changes make.
pub struct Trials<'s> {
    design_evaluator: DesignEvaluator<'s>,
    pub count: u64,
    /// A wild number can keep a loop from settling, so a design that takes longer than this fails.
    pub most_steps: u64,
}

impl<'s> Trials<'s> {
    pub fn new(space: &'s Space, most_steps: u64) -> Trials<'s> {
        Trials {
            design_evaluator: DesignEvaluator::new(space),
            count: 0,
            most_steps,
        }
    }

    pub fn breaches(&mut self, changes: &[Change]) -> Vec<Breach> {
        self.count += 1;
        self.design_evaluator.load(&[]);
        self.design_evaluator.limit_steps(self.most_steps);
        give(changes, &mut self.design_evaluator.evaluator);
        let space = self.design_evaluator.space;
        self.design_evaluator.breaches(&space.requirements)
    }

    pub fn steps(&self) -> u64 {
        self.design_evaluator.steps_taken()
    }
}

/// One change that has been tried, and what stood in the way after it.
#[derive(Clone)]
pub struct Probe {
    pub change: Change,
    pub breaches: Vec<Breach>,
}

impl Probe {
    fn x(&self) -> f64 {
        match self.change.setting {
            Setting::Number(x) => x,
            _ => f64::NAN,
        }
    }

    fn is_legal(&self) -> bool {
        self.breaches.is_empty()
    }

    pub fn distance(&self) -> f64 {
        total_distance(&self.breaches)
    }

    /// Lists the rules that both break in the same way, as all between them most likely do too.
    fn shared_breaches<'a>(
        &'a self,
        other: &'a Probe,
    ) -> impl Iterator<Item = (&'a Breach, &'a Breach)> {
        let pairs = self.breaches.iter().cartesian_product(&other.breaches);
        pairs.filter(|(a, b)| (a.place, a.sides) == (b.place, b.sides))
    }

    fn is_worse_than(&self, other: &Probe) -> bool {
        self.shared_breaches(other)
            .any(|(own, other)| own.distance > other.distance)
    }
}

/// How much a scan may do.
#[derive(Clone, Copy)]
pub struct Thoroughness {
    /// A number is tried at every grain for this many, each way, before its rungs spread out.
    /// With 0, the scan is in a hurry, and gives up on a way that keeps getting worse.
    pub walk: u64,
    /// A scan ends when its trials have taken this many steps.
    pub steps: u64,
}

pub struct Scan<'t, 's> {
    trials: &'t mut Trials<'s>,
    lever: &'t Arc<Lever>,
    /// The changes that are held, and then room for this lever's.
    changes: Vec<Change>,
    thoroughness: Thoroughness,
    narrowings: u64,
    /// The changes that are enough, the smallest first.
    pub fixes: Vec<Change>,
    /// The changes that are not.
    pub misses: Vec<Probe>,
}

impl<'t, 's> Scan<'t, 's> {
    /// `breaches` are those of the design that `held` makes.
    pub fn new(
        trials: &'t mut Trials<'s>,
        lever: &'t Arc<Lever>,
        (held, breaches): (&[Change], &[Breach]),
        mut thoroughness: Thoroughness,
    ) -> Scan<'t, 's> {
        thoroughness.steps += trials.steps();
        let mut scan = Scan {
            trials,
            lever,
            changes: held.to_vec(),
            thoroughness,
            narrowings: 0,
            fixes: Vec::new(),
            misses: Vec::new(),
        };
        if let Some(range) = &lever.range {
            let change = Change::number(lever, range, range.current);
            let start = Probe {
                change,
                breaches: breaches.to_vec(),
            };
            for direction in [-1.0, 1.0] {
                let fix = scan.climb(range, &start, direction);
                scan.fixes.extend(fix.map(|probe| probe.change));
            }
        }
        for (setting, step) in lever.settings.iter().cloned() {
            if scan.fixes.len() >= MOST_FIXES || scan.is_spent() {
                break;
            }
            let probe = scan.probe(Change {
                lever: lever.clone(),
                setting,
                step,
            });
            if probe.is_legal() {
                scan.fixes.push(probe.change);
            }
        }
        scan.fixes.sort_by(|a, b| a.step.total_cmp(&b.step));
        scan
    }

    fn is_spent(&self) -> bool {
        self.trials.steps() > self.thoroughness.steps
    }

    fn probe(&mut self, change: Change) -> Probe {
        self.changes.push(change.clone());
        let probe = Probe {
            change,
            breaches: self.trials.breaches(&self.changes),
        };
        self.changes.pop();
        if !probe.is_legal() {
            self.misses.push(probe.clone());
        }
        probe
    }

    fn probe_at(&mut self, range: &Range, x: f64) -> Probe {
        self.probe(Change::number(self.lever, range, x))
    }

    /// Goes outward from the current number, and gives the nearest that is legal on that side.
    fn climb(&mut self, range: &Range, start: &Probe, direction: f64) -> Option<Probe> {
        let mut rungs = vec![start.clone()];
        for x in ladder(range, direction, self.thoroughness.walk) {
            if self.is_spent() {
                break;
            }
            let rung = self.probe_at(range, x);
            let has_run_away = self.trials.design_evaluator.evaluator.is_spent();
            let found = self.narrow(range, &rungs[rungs.len() - 1], &rung, range.grain);
            if found.is_some() {
                return found;
            }
            rungs.push(rung);
            let is_wrong_way = matches!(&rungs[..], [.., a, b, c] if b.is_worse_than(a) && c.is_worse_than(b) && c.is_worse_than(start));
            if has_run_away || is_wrong_way && self.thoroughness.walk == 0 && !range.is_short() {
                break;
            }
        }
        // A rule may be kept only in a dip between two rungs, as when more engine stops helping.
        let by_distance =
            |&a: &usize, &b: &usize| rungs[a].distance().total_cmp(&rungs[b].distance());
        let best = (0..rungs.len())
            .min_by(by_distance)
            .filter(|&best| best > 0)?;
        let far = rungs.get(best + 1).unwrap_or(&rungs[best]);
        self.descend(
            range,
            [&rungs[best - 1], &rungs[best], far].map(Probe::clone),
        )
    }

    /// Tries the multiple of `grain` that is nearest to the middle, if one lies between the two.
    fn middle(&mut self, range: &Range, a: &Probe, b: &Probe, grain: f64) -> Option<Probe> {
        let x = digits::in_full(((a.x() / 2.0 + b.x() / 2.0) / grain).round() * grain);
        let is_between = a.x().min(b.x()) < x && x < a.x().max(b.x());
        if !is_between || self.narrowings >= MOST_NARROWING || self.is_spent() {
            return None;
        }
        self.narrowings += 1;
        Some(self.probe_at(range, x))
    }

    /// Finds the legal number nearest to `near`, which is not legal, as far as `far`.
    fn narrow(&mut self, range: &Range, near: &Probe, far: &Probe, grain: f64) -> Option<Probe> {
        if near.shared_breaches(far).next().is_some() {
            return None;
        }
        match self.middle(range, near, far, grain) {
            Some(middle) => self
                .narrow(range, near, &middle, grain)
                .or_else(|| self.narrow(range, &middle, far, grain)),
            None if far.is_legal() => Some(far.clone()),
            None if range.is_whole || grain < 2.0 * FINEST * range.grain => None,
            None => self.narrow(range, near, far, grain / 10.0),
        }
    }

    /// Closes in on the least distance, which lies somewhere around the second of these.
    fn descend(
        &mut self,
        range: &Range,
        [mut near, mut best, mut far]: [Probe; 3],
    ) -> Option<Probe> {
        loop {
            let is_outward = (far.x() - best.x()).abs() > (best.x() - near.x()).abs();
            let middle = self.middle(
                range,
                &best,
                if is_outward { &far } else { &near },
                range.grain,
            )?;
            if middle.is_legal() {
                return self.narrow(
                    range,
                    if is_outward { &best } else { &near },
                    &middle,
                    range.grain,
                );
            }
            match (is_outward, middle.distance() < best.distance()) {
                (true, true) => near = std::mem::replace(&mut best, middle),
                (true, false) => far = middle,
                // A number that only goes on helping has nothing better inside.
                (false, false) if far.x() == best.x() => return None,
                (false, true) => far = std::mem::replace(&mut best, middle),
                (false, false) => near = middle,
            }
        }
    }
}

/// Lists the numbers to try on one side of the current one, from the nearest to the range's end.
fn ladder(range: &Range, direction: f64, walk: u64) -> impl Iterator<Item = f64> {
    // Everything here is counted in grains, and mirrored so that it rises.
    let [a, b] = range
        .ends
        .map(|end| (direction * end / range.grain).round());
    let own = digits::clean(direction * range.current / range.grain);
    let first = (own.floor() + 1.0).max(a.min(b));
    let usual_reach = (100.0 * own.abs()).max(1e4);
    let last = a.max(b).min(first + 1e4 * usual_reach);
    let walk = if range.is_short() {
        f64::INFINITY
    } else {
        walk as f64
    };
    let (stride, least) = (
        STRIDES[usize::from(walk == 0.0)],
        (own.abs() / 32.0).floor(),
    );
    let next = move |&offset: &f64| match offset {
        _ if first + offset >= last => None,
        _ if offset + 1.0 < walk => Some(offset + 1.0),
        _ if offset > usual_reach => Some(last - first),
        _ => Some((stride * (offset + 1.0) - 1.0).max(least).min(last - first)),
    };
    let start = if walk == 0.0 {
        least.min(last - first)
    } else {
        0.0
    };
    let is_open = first <= last && range.ends[0] <= range.ends[1];
    let offsets = std::iter::successors(is_open.then_some(start), next);
    let rungs = offsets
        .map(move |offset| digits::in_full(direction * (first + offset) * range.grain) + 0.0);
    let is_ahead = |&x: &f64| {
        let is_allowed =
            (range.ends[0]..=range.ends[1]).contains(&x) && !(range.is_whole && x.fract() != 0.0);
        is_allowed && direction * (x - range.current) > 0.0
    };
    let is_nearer = move |a: &f64, b: &f64| direction * a <= direction * b;
    let landmarks = range.landmarks.iter().copied().filter(is_ahead);
    let landmarks = landmarks.sorted_by(|a, b| (direction * a).total_cmp(&(direction * b)));
    rungs.merge_by(landmarks, is_nearer).dedup()
}
