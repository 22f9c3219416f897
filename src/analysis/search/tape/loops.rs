//! Loops on the tape. A loop's body is just the steps that depend on its variables, so whatever
//! its passes have in common is worked out once, before it.

use super::{ColumnId, Step, Tape};
use rustc_hash::FxHashSet;
use std::iter::chain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoopId(u32);

#[derive(Clone, Copy, Debug, Default)]
pub enum LoopKind {
    /// Each variable has a start, and takes its result of one pass into the next.
    #[default]
    Settle,
    /// The two starts are the ends of a range, and the one result is a condition's verdict on the
    /// one variable.
    Seek { greatest: bool, is_whole: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// How many loops were open around it.
    pub depth: u32,
    pub kind: LoopKind,
    pub starts: Vec<ColumnId>,
    pub results: Vec<ColumnId>,
    /// The steps of a pass, each after its operands.
    pub body: Vec<ColumnId>,
    /// The columns that it reads from outside.
    pub captured: Vec<ColumnId>,
}

impl LoopKind {
    /// About how many passes such a loop takes, for estimates of work.
    pub(super) fn usual_passes(self) -> f64 {
        match self {
            LoopKind::Settle => 20.0,
            LoopKind::Seek { is_whole: true, .. } => 12.0,
            LoopKind::Seek { .. } => 50.0,
        }
    }
}

impl std::ops::Index<LoopId> for Tape {
    type Output = Loop;
    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }
}

impl Tape {
    /// Starts a loop inside `depth` others, so that its [`Step::Variable`]s can be used.
    pub fn open_loop(&mut self, depth: u32) -> LoopId {
        self.loops.push(Loop {
            depth,
            ..Loop::default()
        });
        LoopId(self.loops.len() as u32 - 1)
    }

    /// Ends a loop, and gives a column for what each variable comes to.
    pub fn close_loop(
        &mut self,
        id: LoopId,
        kind: LoopKind,
        starts: Vec<ColumnId>,
        results: Vec<ColumnId>,
    ) -> Vec<ColumnId> {
        let (depth, variables) = (self[id].depth, results.len() as u32);
        let (mut body, mut captured) = (Vec::new(), Vec::new());
        let mut open: Vec<ColumnId> = chain(&starts, &results).copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(column) = open.pop() {
            if !seen.insert(column) {
                continue;
            }
            if self.steps[column.index()].loops & 1 << depth == 0 {
                captured.push(column);
            } else {
                body.push(column);
                open.extend(self.operands(column));
            }
        }
        body.sort_unstable();
        self.loops[id.0 as usize] = Loop {
            depth,
            kind,
            starts,
            results,
            body,
            captured,
        };
        let whole = self.keep(Step::Loop(id));
        let outcome = |variable| self.keep(Step::Outcome(whole, variable));
        (0..variables).map(outcome).collect()
    }

    pub(super) fn is_in_loop(&self, column: ColumnId) -> bool {
        self.steps[column.index()].loops != 0
    }
}
