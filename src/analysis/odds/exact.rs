//! Works odds out exactly, by trying every way that the dice behind a value can fall.

use super::tally::{OddsValue, Tally};
use crate::engine::eval::{Evaluator, ExactOddsLimit, Paths, Place, Program};
use crate::engine::vehicle::Design;
use crate::language::graph::{DefId, NodeId, PartId};
use crate::language::parallel::Control;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A quick first try may take this many steps, and each of the two thorough ones may take `STEPS`.
const QUICK_STEPS: u64 = 200_000;
const STEPS: u64 = 150_000_000;

/// A node of a formula of the vehicle's, which reads no name that the formula binds.
pub type Subformula = (DefId, NodeId);

/// A subformula's chances, and the rolls that decide them. Two that share no roll are independent.
#[derive(Clone, Default)]
pub struct Distribution {
    pub tally: Tally,
    pub rolls: FxHashSet<NodeId>,
}

pub struct Exact<'a> {
    pub evaluator: Evaluator<'a>,
    pub design: &'a Design,
    pub known: FxHashMap<NodeId, Rc<Distribution>>,
    steps_left: u64,
    control: Control<'a>,
}

pub fn tally(
    program: &Program,
    design: &Design,
    control: Control,
) -> Result<Tally, ExactOddsLimit> {
    let mut evaluator = Evaluator::new(program, design);
    evaluator.paths = Some(Box::new(Paths::new(&program.graph)));
    let mut exact = Exact {
        evaluator,
        design,
        known: FxHashMap::default(),
        steps_left: QUICK_STEPS,
        control,
    };
    let question = program.graph.questions[0];
    let formula = program.graph[question].formula.unwrap_or_default();
    let whole = (question, formula);
    let mut distribution = exact.walk(whole);
    if matches!(distribution, Err(ExactOddsLimit::TooMany)) {
        exact.steps_left = STEPS;
        distribution = exact
            .convolved(whole, 0)
            .and_then(|distribution| distribution.ok_or(ExactOddsLimit::TooMany));
    }
    if matches!(distribution, Err(ExactOddsLimit::TooMany)) {
        exact.steps_left = STEPS;
        distribution = exact.walk(whole);
    }
    distribution.map(|distribution| distribution.tally)
}

impl Exact<'_> {
    pub fn spend(&mut self, steps: u64) -> Result<(), ExactOddsLimit> {
        if steps > self.steps_left || self.control.is_stopped() {
            return Err(ExactOddsLimit::TooMany);
        }
        self.steps_left -= steps;
        Ok(())
    }

    /// Evaluates a subformula once for each way that its dice can fall.
    pub fn walk(&mut self, (def, node): Subformula) -> Result<Distribution, ExactOddsLimit> {
        /// Fewer ways than this say little about how many more there are.
        const FAIR_SAMPLE: u64 = 2_000;
        let (mut tally, at_start) = (Tally::default(), self.steps_left);
        let (mut ways, mut covered) = (0, 0.0);
        self.paths().restart();
        loop {
            self.evaluator.load(self.design);
            let value = self.evaluator.value_of_piece(Place::of_vehicle(def), node);
            let observation = OddsValue::observe(value, &mut self.evaluator);
            let chance = self.paths().chance()?;
            tally.count(observation, &self.evaluator, chance);
            let loading = 32 + u64::from(self.evaluator.graph[PartId::VEHICLE].slots) / 4;
            self.spend(self.evaluator.steps_taken() + loading)?;
            (ways, covered) = (ways + 1, covered + 1.0 / self.paths().estimate());
            let is_hopeless = ways >= FAIR_SAMPLE
                && (at_start - self.steps_left) as f64 / covered > 100.0 * STEPS as f64;
            if self.evaluator.is_spent() || tally.is_full() {
                return Err(ExactOddsLimit::TooMany);
            } else if !self.paths().advance() {
                let rolls = std::mem::take(&mut self.paths().rolls);
                return Ok(Distribution { tally, rolls });
            } else if is_hopeless {
                return Err(ExactOddsLimit::TooMany);
            }
        }
    }

    fn paths(&mut self) -> &mut Paths {
        self.evaluator.paths.get_or_insert_default()
    }
}
