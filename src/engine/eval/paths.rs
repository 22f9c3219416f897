//! Stands in for the dice, and takes every way that they can fall, one way for each evaluation.
//!
//! Each evaluation repeats the last one's choices up to the latest that has another option left.
//! So only the rolls that a value reads are ever tried.

use super::allowed::Allowed;
use super::{Evaluator, Place};
use crate::language::graph::{Graph, ItemId, Node, NodeId, RowId, SectionId, Value};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::Dice;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// At most this many options are kept for reuse, which bounds their memory.
const MOST_KEPT: usize = 1_000_000;

/// Why the ways can't all be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExactOddsLimit {
    /// A roll on this section can lead back to it for ever.
    OpenEnded(SectionId),
    Explodes,
    TooMany,
}

fn chances(dice: &Dice) -> Result<Vec<(i64, f64)>, ExactOddsLimit> {
    if dice.explodes() {
        return Err(ExactOddsLimit::Explodes);
    }
    dice.chances().ok_or(ExactOddsLimit::TooMany)
}

/// What one throw can come to, with the chance of each.
type Alternatives = Rc<[(Value, f64)]>;

#[derive(PartialEq, Eq, Hash)]
enum Throw {
    /// The roll's node is part of the key if its total is only ever compared with a constant.
    Dice(Dice, Option<NodeId>),
    /// A section, its die column, and the rows that are thrown again.
    Section(SectionId, usize, Vec<RowId>),
}

#[derive(Default)]
pub struct Paths {
    /// Each throw on the current way, and the option taken there.
    forks: Vec<(Alternatives, usize)>,
    passed: usize,
    known: FxHashMap<Throw, Alternatives>,
    kept: usize,
    /// The rolls that are compared with a constant at once, and whether the roll is on the left.
    tests: FxHashMap<NodeId, (Comparison, f64, bool)>,
    streams: FxHashMap<u64, Place>,
    obstacle: Option<ExactOddsLimit>,
    /// Every roll that has been made since the first way.
    pub rolls: FxHashSet<NodeId>,
}

impl Paths {
    pub fn new(graph: &Graph) -> Paths {
        let test = |node: &Node| match *node {
            Node::Compare(comparison, left, right) => match (&graph[left], &graph[right]) {
                (Node::Operation(..), &Node::Constant(Value::Number(x))) => {
                    Some((left, (comparison, x, true)))
                }
                (&Node::Constant(Value::Number(x)), Node::Operation(..)) => {
                    Some((right, (comparison, x, false)))
                }
                _ => None,
            },
            _ => None,
        };
        Paths {
            tests: graph.nodes.iter().filter_map(test).collect(),
            ..Paths::default()
        }
    }

    /// Goes back to the first way.
    pub fn restart(&mut self) {
        self.forks.clear();
        self.rolls.clear();
        self.streams.clear();
        (self.passed, self.obstacle) = (0, None);
    }

    /// The chance of the way that has just been taken.
    pub fn chance(&self) -> Result<f64, ExactOddsLimit> {
        let chances = self.forks.iter().map(|(options, taken)| options[*taken].1);
        self.obstacle.map_or_else(|| Ok(chances.product()), Err)
    }

    /// How many ways there would be, if all were like this one.
    pub fn estimate(&self) -> f64 {
        let widths = self.forks.iter().map(|(options, _)| options.len() as f64);
        widths.product()
    }

    /// Moves on to the next way, or returns false if there is none.
    pub fn advance(&mut self) -> bool {
        self.passed = 0;
        self.streams.clear();
        while let Some((options, taken)) = self.forks.pop() {
            if taken + 1 < options.len() {
                self.forks.push((options, taken + 1));
                return true;
            }
        }
        false
    }

    /// The choice that an earlier way made here, if this one has not yet parted from it.
    fn repeat(&mut self) -> Option<Value> {
        let (options, taken) = self.forks.get(self.passed)?;
        self.passed += 1;
        Some(options[*taken].0)
    }

    /// Takes the first option of a throw. Listing options is work, and is added to `steps`.
    fn branch(
        &mut self,
        throw: Throw,
        steps: &mut u64,
        list: impl FnOnce() -> Result<Alternatives, ExactOddsLimit>,
    ) -> Option<Value> {
        if let Some(options) = self.known.get(&throw) {
            self.forks.push((options.clone(), 0));
            return self.repeat();
        }
        let options = list().map_err(|limit| self.obstacle = Some(limit)).ok()?;
        *steps += 8 * options.len() as u64;
        self.kept += options.len() + 16;
        if self.kept > MOST_KEPT {
            self.known.clear();
            self.kept = options.len();
        }
        self.forks.push((options.clone(), 0));
        self.known.insert(throw, options);
        self.repeat()
    }
}

impl Evaluator<'_> {
    /// Chooses a total for these dice, which `node` rolls. Gives `None` if the odds can't be exact.
    pub(super) fn choose_total(&mut self, dice: &Dice, node: NodeId) -> Option<Value> {
        self.claim_stream()?;
        let paths = self.paths.as_mut()?;
        paths.repeat().or_else(|| {
            let (test, steps) = (paths.tests.get(&node).copied(), &mut self.steps);
            let mut work = 0;
            let total = paths.branch(Throw::Dice(dice.clone(), test.map(|_| node)), steps, || {
                let totals = chances(dice)?;
                work = totals.len() as u64 * u64::from(dice.count()) / 16;
                let totals = totals.into_iter();
                let Some((comparison, edge, is_left)) = test else {
                    return Ok(totals.map(|(x, p)| (Value::Number(x as f64), p)).collect());
                };
                // One total can stand for all that pass the test, and one for all that fail it.
                let mut verdicts = IndexMap::new();
                for (total, chance) in totals {
                    let x = total as f64;
                    let (left, right) = if is_left { (x, edge) } else { (edge, x) };
                    let verdict = verdicts.entry(comparison.holds(left, right));
                    verdict.or_insert((Value::Number(x), 0.0)).1 += chance;
                }
                Ok(verdicts.into_values().collect())
            });
            *steps += work;
            total
        })
    }

    /// Chooses a row that is not simply thrown again. Gives `None` if the odds can't be exact.
    pub(super) fn choose_row(
        &mut self,
        section: SectionId,
        column: usize,
        allowed: Allowed,
    ) -> Option<Value> {
        self.claim_stream()?;
        if let Some(row) = self.paths.as_mut()?.repeat() {
            return Some(row);
        }
        let graph = self.graph;
        let faces = graph[section].faces.get(&column)?;
        let rows = faces.iter().map(|&(_, row)| row);
        let rerolled: Vec<RowId> = rows.filter(|&row| self.is_rerolled(row, allowed)).collect();
        self.steps += faces.len() as u64;
        let throw = Throw::Section(section, column, rerolled.clone());
        self.paths.as_mut()?.branch(throw, &mut self.steps, || {
            if leads_back(graph, section, column) {
                return Err(ExactOddsLimit::OpenEnded(section));
            }
            let die = graph[graph[section].table].columns[column].die.as_ref();
            let rerolled: FxHashSet<RowId> = rerolled.into_iter().collect();
            let mut rows: IndexMap<RowId, f64> = IndexMap::new();
            for (total, chance) in chances(die.ok_or(ExactOddsLimit::TooMany)?)? {
                if let Some(row) = graph[section].face(column, total as f64)
                    && !rerolled.contains(&row)
                {
                    *rows.entry(row).or_default() += chance;
                }
            }
            // Throwing again shares the other rows' chances out among those that stand.
            let standing: f64 = rows.values().sum();
            if standing <= 0.0 {
                return Err(ExactOddsLimit::TooMany);
            }
            let share = |(row, chance)| (Value::Row(row), chance / standing);
            Ok(rows.into_iter().map(share).collect())
        })
    }

    /// A what-if makes its items afresh, and they throw the same dice as the real ones. Choices
    /// here are all independent, so that is left to sampling.
    fn claim_stream(&mut self) -> Option<()> {
        let place = self.current_place();
        let number = (place.item != ItemId::VEHICLE).then(|| self.stream_number(place));
        self.steps += if number.is_some() { 64 } else { 8 };
        let paths = self.paths.as_mut()?;
        if number.is_some_and(|number| *paths.streams.entry(number).or_insert(place) != place) {
            paths.obstacle = Some(ExactOddsLimit::TooMany);
        }
        paths.obstacle.is_none().then_some(())
    }
}

/// Whether a roll on `start` can come back to it, other than by a plain `again`.
fn leads_back(graph: &Graph, start: SectionId, column: usize) -> bool {
    let (mut open, mut seen) = (vec![start], FxHashSet::default());
    while let Some(section) = open.pop() {
        let rows = graph
            .landings(section, column)
            .map(|row| &graph[row].instead);
        for &next in rows.filter(|instead| instead[..] != [section]).flatten() {
            if next == start {
                return true;
            }
            if seen.insert(next) {
                open.push(next);
            }
        }
    }
    false
}
