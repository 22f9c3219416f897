//! Works out everything about one vehicle, and judges it.

mod blame;
mod bulk;
mod carried;
mod idle;
mod unrollable;

use crate::engine::eval::{Cause, Evaluator, Place, Program};
use crate::engine::legality::{self, Legality};
use crate::engine::vehicle::{Design, Vehicle, bind};
use crate::language::diagnostic::{Diagnostic, has_errors};
use crate::language::graph::{Check, DefId, Graph, ItemId, Role, Value};
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::FindingKind;
use ecow::EcoString;
use indexmap::IndexSet;

pub struct Build<'p> {
    pub evaluator: Evaluator<'p>,
    pub graph: &'p Graph,
    pub title: Option<String>,
    pub seed: Option<u64>,
    /// The vehicle, and then every item that it holds.
    pub items: Vec<ItemId>,
    /// The most serious findings come first.
    pub findings: Vec<Finding>,
    /// What could not be read or worked out, and warnings about the vehicle's file.
    pub problems: Vec<Diagnostic>,
    /// This is false if the vehicle's file has a mistake, or if its results are too large.
    pub is_readable: bool,
    pub is_legal: bool,
    pub(super) bulk: usize,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub name: EcoString,
    pub message: String,
    /// The path of the item that it is about, if it is not about the whole vehicle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    #[serde(skip)]
    pub condition: Place,
    #[serde(skip)]
    pub rule: Span,
}

impl Finding {
    pub fn is_breach(&self) -> bool {
        legality::binds(self.kind, self.waived)
    }
}

impl<'p> Build<'p> {
    pub fn new(program: &'p Program, vehicle: &Vehicle) -> Build<'p> {
        let mut problems = Vec::new();
        let design = bind(&program.graph, vehicle, &mut problems);
        let mut build = Build {
            evaluator: Evaluator::new(program, &design),
            graph: &program.graph,
            title: vehicle.title.clone(),
            seed: vehicle.seed,
            items: vec![ItemId::VEHICLE],
            findings: Vec::new(),
            is_readable: problems.is_empty(),
            is_legal: problems.is_empty(),
            problems,
            bulk: 0,
        };
        let warnings = program.graph.warnings.iter().chain(&vehicle.warnings);
        build.problems.extend(warnings.cloned());
        let unbuilt = vehicle.carried.iter().flat_map(|carried| carried.errors());
        build.problems.extend(unbuilt.take(limits::MISTAKES));
        build.evaluate(vehicle, &design);
        build.problems.extend(build.idle_keys(vehicle));
        build
    }

    /// Whether anything could not be read or worked out, or an `error` check is raised.
    pub fn has_errors(&self) -> bool {
        has_errors(&self.problems) || self.is_nonsense()
    }

    /// Whether an `error` check is raised.
    fn is_nonsense(&self) -> bool {
        let mut kinds = self.findings.iter().map(|finding| finding.kind);
        kinds.any(|kind| kind == FindingKind::Error)
    }

    pub fn legality(&self) -> Legality {
        let has = |test: fn(&Finding) -> bool| self.findings.iter().any(test);
        if !self.is_legal {
            if self.is_nonsense() {
                Legality::Nonsense
            } else if has(Finding::is_breach) {
                Legality::Broken
            } else {
                Legality::Unfinished
            }
        } else if self.has_errors() {
            Legality::LegalWithFailures
        } else if has(|finding| finding.waived) {
            Legality::Waived
        } else {
            Legality::Legal
        }
    }

    pub fn value(&mut self, item: ItemId, def: DefId) -> Value {
        self.evaluator.value(Place { item, def })
    }

    /// Gives a value, unless it does not apply or is an input that nothing needs.
    pub fn applicable(&mut self, place: Place) -> Option<Value> {
        let value = self.evaluator.value(place);
        let is_off = self.evaluator.failure(value).is_some_and(|failure| {
            !failure.is_needed
                || matches!(failure.cause, Cause::DoesNotApply(_))
                    && self.graph[failure.place.def].role == Role::Line
        });
        (value != Value::Absent && !is_off).then_some(value)
    }

    fn evaluate(&mut self, vehicle: &Vehicle, design: &Design) {
        let (mut failed, mut unrollable) = (Vec::new(), Vec::new());
        let mut next = 0;
        while let Some(&item) = self.items.get(next)
            && (next == 0 || !(self.evaluator.is_spent() || self.is_too_bulky()))
        {
            let part = self.evaluator.part(item);
            for place in part.values.values().map(|&def| Place { item, def }) {
                let value = self.counted_value(place);
                if self.is_too_bulky() {
                    break;
                }
                self.items
                    .extend(self.evaluator.store.held_by(place, &value));
                if self.problems.len() <= limits::MISTAKES {
                    self.problems.extend(self.idle_input(vehicle, place, value));
                }
                unrollable.extend(self.unrollable(place));
                if value.is_failure() {
                    failed.push(place);
                }
            }
            for check in &part.checks {
                self.run_check(item, check, design, &mut failed);
            }
            let lines = part.sheet.values().flatten();
            let shown = lines
                .flat_map(|line| [Some(line.value), line.limit])
                .flatten();
            let summary = self.graph.summary.filter(|_| item == ItemId::VEHICLE);
            for place in shown.chain(summary).map(|def| Place { item, def }) {
                if self.counted_value(place).is_failure() {
                    failed.push(place);
                }
            }
            next += 1;
        }
        self.items.truncate(next);
        self.findings.sort_by_key(|finding| finding.kind);
        self.report_failures(failed);
        // A ruleset that forbids such a number has said so in its own words.
        if !self.is_nonsense() {
            self.problems.append(&mut unrollable);
        }
    }

    fn run_check(&mut self, item: ItemId, check: &Check, design: &Design, failed: &mut Vec<Place>) {
        let condition = Place::new(item, check.condition);
        let message = Place::new(item, check.message);
        let waived = legality::is_waived(check, design);
        let raised = self.evaluator.value(condition);
        if raised == Value::YesNo(false) {
            return;
        }
        self.is_legal &= !legality::binds(check.kind, waived);
        if raised.is_failure() {
            return failed.push(condition);
        }
        let text = self.counted_value(message);
        if self.is_too_bulky() {
            return;
        }
        let message = if text.is_failure() {
            failed.push(message);
            "(Its message can't be worked out.)"
        } else {
            self.evaluator.name(text)
        };
        self.findings.push(Finding {
            kind: check.kind,
            name: check.name.clone(),
            message: message.to_owned(),
            item: (item != ItemId::VEHICLE).then(|| self.evaluator.item_path(item)),
            waived,
            condition,
            rule: check.span,
        });
    }

    /// Reports each failure once, and finds whether any makes the vehicle illegal.
    fn report_failures(&mut self, failed: Vec<Place>) {
        const MOST_REPORTED: usize = 1_000;
        const MOST_BLAMED: usize = 20;
        let mut failures = IndexSet::new();
        for place in failed {
            if let Some(Value::Failed(id)) = self.applicable(place) {
                failures.insert(id);
            }
        }
        let is_legal = self.is_legal && !self.evaluator.is_spent();
        let bars = |&id: &u32| legality::bars_design(&mut self.evaluator, Value::Failed(id));
        self.is_legal = is_legal && !failures.iter().any(bars);
        let mut reported = IndexSet::new();
        for id in failures.into_iter().take(MOST_REPORTED) {
            let Some(failure) = self.evaluator.failure(Value::Failed(id)) else {
                continue;
            };
            let Some(mut problem) = self.evaluator.diagnose(failure) else {
                continue;
            };
            let (place, is_in_value) = (failure.place, failure.node.is_none());
            if !reported.insert((problem.message.clone(), problem.span())) {
                continue;
            }
            if !is_in_value && reported.len() <= MOST_BLAMED {
                problem = self.at_blamed(problem, place);
            }
            self.problems.push(problem);
        }
    }

    /// The inputs and formulas of an item, or of the vehicle, that apply.
    pub fn values(&mut self, item: ItemId) -> Vec<(Place, Value)> {
        let defs = self.evaluator.part(item).values.values();
        let places = defs.map(|&def| Place { item, def });
        places
            .filter_map(|place| Some((place, self.applicable(place)?)))
            .collect()
    }
}
