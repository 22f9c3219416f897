//! One population of designs, which improves by itself for a round at a time.

use super::moves::{Moves, Random};
use crate::analysis::search::rank::Score;
use crate::analysis::search::runner::{BlockOutcome, Runner};
use crate::analysis::search::shortfall::total_distance;
use crate::analysis::search::space::Point;
use crate::analysis::search::sweep::SearchCounts;
use crate::analysis::search::verdict::Verdict;
use std::cmp::Reverse;
use std::collections::BTreeSet;

const POOL: usize = 48;
/// While nothing is kept, the evaluator measures how near this many designs of each block come.
const MEASURED: usize = 24;
/// An island starts afresh after this many blocks with no gain, or as many as its gains took.
const PATIENCE: u64 = 60;

/// Whether a design is kept, and then its goal or else how near it comes. More is better.
type Fitness = (bool, Score);

/// The best designs, the best first. It holds one of each fitness, so near copies can't fill it.
#[derive(Clone, Default)]
pub struct Pool(Vec<(Fitness, Point)>);

impl Pool {
    /// A design takes the place of its equal, so that a search can drift across a level stretch.
    fn offer(&mut self, fitness: Fitness, point: &Point) {
        if self.0.len() == POOL && self.0[POOL - 1].0 > fitness {
            return;
        }
        match self.0.binary_search_by(|(own, _)| fitness.cmp(own)) {
            Ok(at) => self.0[at].1.clone_from(point),
            Err(at) => self.0.insert(at, (fitness, point.clone())),
        }
        self.0.truncate(POOL);
    }

    fn take_best(&mut self, other: &Pool) {
        if let Some((fitness, point)) = other.0.first() {
            self.offer(*fitness, point);
        }
    }

    fn best(&self) -> Option<Fitness> {
        self.0.first().map(|(fitness, _)| *fitness)
    }

    /// The better designs are the likelier.
    fn pick(&self, random: &mut Random) -> Option<&Point> {
        let among = random.index(self.0.len()) + 1;
        self.0.get(random.index(among)).map(|(_, point)| point)
    }
}

/// A kept design's score, how many things it adds, and the design. The least is the best.
pub type Ranked = (Reverse<Score>, usize, Point);

/// What all the islands of a search have in common.
pub struct Shared<'s> {
    pub moves: &'s Moves,
    /// The best of each island in each round so far.
    pub archive: &'s Pool,
    pub lanes: usize,
    pub winners: usize,
    /// What the tape's part in a design costs, in steps of the evaluator.
    pub tape_steps: f64,
}

pub struct Island {
    random: Random,
    pool: Pool,
    /// The best design of each earlier start.
    peaks: Pool,
    pub winners: BTreeSet<Ranked>,
    pub counts: SearchCounts,
    pub first_failed: Option<Point>,
    /// The steps that it may still take, which a long block may leave below 0.
    pub allowance: f64,
    starts: u64,
    /// The blocks since it last started afresh, and how many of them it took to find its best.
    age: u64,
    best_age: u64,
}

impl Island {
    pub fn new(number: u64) -> Island {
        Island {
            random: Random::new(number),
            pool: Pool::default(),
            peaks: Pool::default(),
            winners: BTreeSet::new(),
            counts: SearchCounts::default(),
            first_failed: None,
            allowance: 0.0,
            starts: number,
            age: 0,
            best_age: 0,
        }
    }

    pub fn lend_to(&self, archive: &mut Pool) {
        for (fitness, point) in &self.peaks.0 {
            archive.offer(*fitness, point);
        }
        archive.take_best(&self.pool);
    }

    /// Runs blocks until the allowance is used up, or the search is stopped.
    pub fn run(&mut self, shared: &Shared, runner: &mut Runner) {
        let mut points = vec![Point::new(); shared.lanes];
        while self.allowance > 0.0 {
            let (best, steps) = (self.pool.best(), runner.design_evaluator.steps_taken());
            self.breed(shared, &mut points);
            runner.machine.scatter_points(&points);
            match runner.run(points.len(), |lane| points[lane].clone()) {
                BlockOutcome::Stopped => return,
                BlockOutcome::Shut => {}
                BlockOutcome::Judged => self.take(shared, runner, &points),
            }
            if self.pool.best().is_none_or(|(is_kept, _)| !is_kept) {
                self.measure(runner, &points);
            }
            self.counts.tried += points.len() as u64;
            let steps = runner.design_evaluator.steps_taken() - steps;
            self.allowance -= steps as f64 + shared.tape_steps * points.len() as f64;
            self.age += 1;
            if self.pool.best() > best {
                self.best_age = self.age;
            } else if self.age - self.best_age > PATIENCE.max(self.best_age) {
                self.peaks.take_best(&std::mem::take(&mut self.pool));
                (self.starts, self.age, self.best_age) = (self.starts + 1, 0, 0);
            }
        }
    }

    fn breed(&mut self, shared: &Shared, points: &mut [Point]) {
        let (random, moves) = (&mut self.random, shared.moves);
        // Every other start works on its own, so that one good design can't draw them all in.
        let borrows = self.starts % 2 == 1;
        for point in &mut *points {
            let lender = if borrows && random.one_in(4) {
                shared.archive
            } else {
                &self.pool
            };
            match self.pool.pick(random) {
                Some(parent) if !random.one_in(64) => {
                    point.clone_from(parent);
                    moves.change(point, lender.pick(random).unwrap_or(parent), random);
                }
                _ => moves.sample(point, random),
            }
        }
        if self.counts.tried == 0 {
            points[0].clone_from(&moves.home);
        }
    }

    fn take(&mut self, shared: &Shared, runner: &Runner, points: &[Point]) {
        let (space, verdicts) = (
            runner.design_evaluator.space,
            &runner.column(0)[..points.len()],
        );
        self.counts.add(SearchCounts::of(verdicts));
        for (lane, point) in points.iter().enumerate() {
            if verdicts[lane].is_nan() && self.first_failed.is_none() {
                self.first_failed = Some(point.clone());
            }
            if verdicts[lane] != Verdict::Kept.code() {
                continue;
            }
            let score = Score::new(
                space
                    .goals
                    .first()
                    .map_or(0.0, |goal| goal.sign * runner.column(1)[lane]),
            );
            self.pool.offer((true, score), point);
            let is_full = self.winners.len() >= shared.winners;
            if !is_full
                || self
                    .winners
                    .last()
                    .is_some_and(|(worst, ..)| score >= worst.0)
            {
                let added = space
                    .slots(point)
                    .map(|(list, slots)| list.filled(slots).count())
                    .sum();
                self.winners.insert((Reverse(score), added, point.clone()));
                if self.winners.len() > shared.winners {
                    self.winners.pop_last();
                }
            }
        }
    }

    fn measure(&mut self, runner: &mut Runner, points: &[Point]) {
        for point in points.iter().take(MEASURED) {
            runner.design_evaluator.load(point);
            let breaches = runner.design_evaluator.breaches(&runner.split.requirements);
            self.pool
                .offer((false, Score::new(-total_distance(&breaches))), point);
        }
    }
}
