//! Steers a loop for every lane of a block, by the very rules that the evaluator follows.

use super::LoopKind;
use crate::language::quantity::bisection::{Bisection, Probe};
use crate::language::quantity::convergence::Convergence;
use crate::language::source::limits;
use itertools::izip;
use std::iter::zip;

/// The state of one loop. Each of its vectors of numbers holds a run of lanes for each column.
pub struct Passes {
    kind: LoopKind,
    lanes: usize,
    /// The starts, and later the results of each pass.
    incoming: Vec<f64>,
    variables: Vec<f64>,
    /// For each lane, whether it needs another pass.
    is_open: Vec<bool>,
    count: u32,
    convergence: Vec<Convergence>,
    is_still: Vec<bool>,
    bisections: Vec<Option<Bisection>>,
}

#[derive(PartialEq)]
pub enum AfterPass {
    Again,
    Done,
    /// Only the evaluator can tell what some lane comes to.
    Doubtful,
}

impl Passes {
    pub fn new(kind: LoopKind, variables: usize, lanes: usize) -> Passes {
        Passes {
            kind,
            lanes,
            incoming: vec![0.0; variables.max(2) * lanes],
            variables: vec![0.0; variables * lanes],
            is_open: vec![true; lanes],
            count: 0,
            convergence: Vec::new(),
            is_still: vec![false; variables * lanes],
            bisections: Vec::new(),
        }
    }

    /// Takes a start or a result. One number fills all the lanes.
    pub fn store(&mut self, index: usize, column: &[f64]) {
        let own = &mut self.incoming[index * self.lanes..][..self.lanes];
        match *column {
            [only] => own.fill(only),
            _ => own.copy_from_slice(column),
        }
    }

    pub fn variable(&self, index: usize) -> &[f64] {
        &self.variables[index * self.lanes..][..self.lanes]
    }

    pub fn begin(&mut self) {
        self.count = 0;
        self.is_open.fill(true);
        let size = self.variables.len();
        match self.kind {
            LoopKind::Settle => {
                self.variables.copy_from_slice(&self.incoming[..size]);
                self.convergence.clear();
                self.convergence.resize(size, Convergence::START);
            }
            LoopKind::Seek { greatest, is_whole } => {
                let (froms, tos) = self.incoming.split_at(self.lanes);
                let start = |(&from, &to): (&f64, &f64)| {
                    Bisection::new(from, to, greatest, is_whole)
                        .filter(|_| from.is_finite() && to.is_finite())
                };
                self.bisections = zip(froms, tos).map(start).collect();
                for (variable, search) in zip(&mut self.variables, &self.bisections) {
                    *variable = search.as_ref().map_or(f64::NAN, Bisection::trying);
                }
            }
        }
    }

    /// Moves each open lane on by the results that have been stored.
    pub fn end_pass(&mut self) -> AfterPass {
        self.count += 1;
        match self.kind {
            LoopKind::Settle => self.settle(),
            LoopKind::Seek { .. } => self.seek(),
        }
        match self.kind {
            _ if self.is_open.contains(&true) && self.count < limits::PASSES => AfterPass::Again,
            LoopKind::Settle => self.conclude(),
            LoopKind::Seek { .. } => AfterPass::Done,
        }
    }

    /// Fails every lane, when there is no time to finish.
    pub fn abandon(&mut self) -> AfterPass {
        self.variables.fill(f64::NAN);
        AfterPass::Doubtful
    }

    fn settle(&mut self) {
        let lanes = self.lanes;
        let columns = izip!(
            self.variables.chunks_mut(lanes),
            self.incoming.chunks(lanes),
            self.convergence.chunks_mut(lanes),
            self.is_still.chunks_mut(lanes)
        );
        for (guesses, nexts, convergence, is_still) in columns {
            for (&is_open, guess, &next, convergence, is_still) in
                izip!(&self.is_open, guesses, nexts, convergence, is_still)
            {
                if !is_open {
                    continue;
                }
                (*guess, *is_still) = if guess.is_finite() && next.is_finite() {
                    convergence.advance(*guess, next)
                } else {
                    (next, guess.is_finite() == next.is_finite())
                };
            }
        }
        self.is_open.fill(false);
        for is_still in self.is_still.chunks(lanes) {
            for (is_open, is_still) in zip(&mut self.is_open, is_still) {
                *is_open |= !is_still;
            }
        }
    }

    /// The evaluator fails a whole loop if one of its values never settles. But it knows which
    /// values a design really reads, and here every lane has all that any design might.
    fn conclude(&mut self) -> AfterPass {
        let mut verdict = AfterPass::Done;
        for lane in 0..self.lanes {
            let (mut has_runaway, mut has_answer) = (false, false);
            for at in (lane..self.variables.len()).step_by(self.lanes) {
                let has_failed = !self.variables[at].is_finite();
                if !self.is_still[at] || has_failed && self.convergence[at].has_grown() {
                    self.variables[at] = f64::NAN;
                    has_runaway = true;
                } else {
                    has_answer |= !has_failed;
                }
            }
            if has_runaway && has_answer {
                verdict = AfterPass::Doubtful;
            }
        }
        verdict
    }

    fn seek(&mut self) {
        let lanes = izip!(
            &mut self.is_open,
            &mut self.variables,
            &self.incoming,
            &mut self.bisections
        );
        for (is_open, x, &verdict, search) in lanes.filter(|(is_open, ..)| **is_open) {
            let search = search
                .as_mut()
                .filter(|search| verdict.is_finite() || search.has_answer());
            (*x, *is_open) = match search.map(|search| search.advance(verdict == 1.0)) {
                Some(Probe::Try(next)) => (next, true),
                Some(Probe::Found(answer)) => (answer, false),
                Some(Probe::NeitherEnd(_)) | None => (f64::NAN, false),
            };
        }
    }
}
