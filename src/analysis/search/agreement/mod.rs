//! Holds the tape, the evaluator and a build to the same verdicts and numbers, on random rulesets.

mod cases;

use super::request::SearchRequest;
use super::runner::{BlockOutcome, Runner};
use super::space::{Point, Space};
use super::split::{Order, Split};
use super::sweep::{Block, Collector, SearchCounts, Sweep, SweepState, Tuning};
use super::tape::Vectors;
use super::verdict::{DesignEvaluator, Verdict};
use crate::engine::build::Build;
use crate::engine::legality::{Legality, Requirement};
use crate::engine::vehicle::Vehicle;
use crate::host::threads::all_cores;
use crate::language::diagnostic::Code;
use crate::language::parallel::{Control, Threads};
use crate::project::files::MemoryFiles;
use crate::project::{Options, RuleSelection, Workspace};
use cases::{AXES, RULES, VEHICLE, formulas};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The verdict of each design that is not illegal, with its goals if it is kept.
#[derive(Clone, Debug, Default, PartialEq)]
struct Recording(BTreeMap<u64, (Verdict, Vec<f64>)>);

impl Recording {
    fn note(&mut self, design: u64, code: f64, goals: impl Iterator<Item = f64>) {
        let verdict = [Verdict::Kept, Verdict::Unwanted, Verdict::Illegal]
            .into_iter()
            .find(|verdict| verdict.code() == code)
            .unwrap_or(Verdict::Failed);
        let goals = goals.filter(|_| verdict == Verdict::Kept).collect();
        assert!(verdict == Verdict::Illegal || self.0.insert(design, (verdict, goals)).is_none());
    }

    /// Loops that move together stop together, so the last bits of one depend on which others run.
    fn must_equal(
        &self,
        expected: &Recording,
        designs: u64,
        has_loops: bool,
    ) -> Result<(), TestCaseError> {
        let is_near =
            |(a, b): (&f64, &f64)| a == b || has_loops && (a - b).abs() <= 1e-11 * a.abs();
        for design in 0..designs {
            let pair = (self.0.get(&design), expected.0.get(&design));
            let agrees = match pair {
                (Some(own), Some(other)) => {
                    own.0 == other.0 && own.1.iter().zip(&other.1).all(is_near)
                }
                (own, other) => own == other,
            };
            prop_assert!(agrees, "design {} gives {:?}", design, pair);
        }
        Ok(())
    }
}

impl Collector for Recording {
    fn take(&mut self, block: &Block) -> bool {
        for (lane, &code) in block.verdicts.iter().enumerate() {
            self.note(
                block.design(lane),
                code,
                block.goals.iter().map(|goal| goal[lane]),
            );
        }
        true
    }
}

pub fn load(rules: &str, inputs: &str) -> (Workspace, RuleSelection, Vehicle) {
    let files = [
        ("mix.rules", rules.to_owned()),
        ("mix.toml", format!("ruleset = './mix.rules'\n{inputs}")),
    ];
    let files = MemoryFiles(
        files
            .map(|(name, text)| (name.into(), text.into_bytes().into()))
            .into(),
    );
    let mut workspace = Workspace::new(Arc::new(files), crate::host::threads::all_cores());
    let vehicle = workspace.vehicle("mix.toml".as_ref(), None).unwrap();
    let selection = workspace.select(&vehicle, &Options::default()).unwrap();
    (workspace, selection, vehicle)
}

fn on_evaluator(
    space: &Space,
    points: &[Point],
    requirements: &[Requirement],
) -> (Recording, SearchCounts) {
    let (mut design_evaluator, mut recording) = (DesignEvaluator::new(space), Recording::default());
    let mut codes = Vec::new();
    for (point, design) in points.iter().zip(0..) {
        design_evaluator.load(point);
        let code = design_evaluator.verdict(requirements).code();
        recording.note(design, code, design_evaluator.goals.iter().copied());
        codes.push(code);
    }
    let counts = SearchCounts {
        tried: points.len() as u64,
        first_failed: codes
            .iter()
            .position(|code| code.is_nan())
            .map(|at| at as u64),
        ..SearchCounts::of(&codes)
    };
    (recording, counts)
}

fn swept(space: &Space, sweep: &Sweep, count: usize) -> (Recording, SearchCounts) {
    let mut state = SweepState::new(Recording::default());
    let control = Control {
        threads: Threads {
            count,
            ..all_cores()
        },
        stop: &AtomicBool::new(false),
        // The slices end at uneven places, which must change nothing.
        progress: &|tried, _| tried % 7 != 3,
    };
    while sweep.advance(space, &mut state, control) {}
    let verdicts = state.collectors.into_iter().flat_map(|record| record.0);
    (Recording(verdicts.collect()), state.counts)
}

/// Gives the tape the designs one by one, as `--improve` does.
fn scattered(space: &Space, split: &Split, points: &[Point]) -> Recording {
    let (stop, mut recording) = (AtomicBool::new(false), Recording::default());
    let mut runner = Runner::new(space, split, None, Vectors::available()[0], &stop);
    let lanes = split.schedule.layout.lanes;
    for (block, first) in points.chunks(lanes).zip((0..).step_by(lanes)) {
        runner.machine.scatter_points(block);
        if runner.run(block.len(), |lane| block[lane].clone()) == BlockOutcome::Judged {
            for lane in 0..block.len() {
                let goals = (1..=space.goals.len()).map(|goal| runner.column(goal)[lane]);
                recording.note(first + lane as u64, runner.column(0)[lane], goals);
            }
        }
    }
    recording
}

fn builds_agree(space: &Space, points: &[Point]) -> Result<(), TestCaseError> {
    let mut design_evaluator = DesignEvaluator::new(space);
    let (all, (expected, _)) = (
        Requirement::all(space.graph(), &space.design),
        on_evaluator(space, points, &space.requirements),
    );
    let seeks_goal = space.readers.of_goals();
    let has_unchecked = all
        .iter()
        .any(|it| seeks_goal[it.def.index()] && space.may_lack[it.def.index()]);
    for (point, design) in points.iter().zip(0..) {
        let build = Build::new(&space.rules.program, &space.vehicle(point).unwrap());
        // A formula that fails twice shows only its first failure, so only a build sees that the
        // second is a missing input. A search finds that out when it builds a winner.
        let has = |is_missing| {
            build
                .problems
                .iter()
                .any(|it| it.is_error() && (it.code == Code::MissingInput) == is_missing)
        };
        if build.legality() == Legality::Unfinished && has(true) && has(false) {
            continue;
        }
        // A search also fails a design whose goal or condition fails, so those are not asked.
        design_evaluator.load(point);
        let is_broken = all
            .iter()
            .any(|requirement| design_evaluator.is_broken(requirement));
        prop_assert_eq!(
            build.is_legal,
            !is_broken && design_evaluator.problem().is_none(),
            "design {}",
            design
        );
        let legality = build.legality();
        let agrees = match expected.0.get(&design) {
            None => matches!(legality, Legality::Broken | Legality::Nonsense),
            Some((Verdict::Failed, _)) => build.is_legal || legality == Legality::Unfinished,
            Some(_) => build.is_legal || has_unchecked && legality == Legality::Unfinished,
        };
        prop_assert!(agrees, "design {} is {:?} to a build", design, legality);
    }
    Ok(())
}

/// Says, if the tape did it all and kept some design, whether it had loops, hoists and additions.
fn compare(
    rules: &str,
    axes: &[&str],
    questions: [&str; 3],
    lanes: usize,
) -> Result<Option<[bool; 3]>, TestCaseError> {
    let (mut workspace, selection, vehicle) = load(rules, VEHICLE);
    let mut typed = |all: &[&str]| {
        all.iter()
            .map(|text| workspace.argument("", text.trim_start_matches('+')))
            .collect()
    };
    let (add, vary): (Vec<&str>, Vec<&str>) = axes.iter().partition(|axis| axis.starts_with('+'));
    let request = SearchRequest {
        vary: typed(&vary),
        add: typed(&add),
        most: vec![1 + lanes % 3],
        conditions: typed(&questions[..1]),
        maximize: typed(&questions[1..]),
        ..SearchRequest::default()
    };
    // The checker finds some mistakes in random formulas, such as a look-up that has no row.
    let space = Space::new(&selection, &vehicle, &request)
        .map_err(|problems| TestCaseError::reject(problems[0].message.clone()))?;
    prop_assume!(space.size() <= 700.0);
    let grid = space.grid().unwrap();
    let plain = Sweep::new(&space, grid.clone(), None, Tuning::default());
    let points: Vec<Point> = (0..grid.size)
        .map(|design| plain.point(&space, design))
        .collect();
    let (expected, counts) = on_evaluator(&space, &points, &plain.split.requirements);
    let has_loops = ["hull", "plating", "wary", "random_loop"]
        .map(|name| {
            rules.matches(name).count() > RULES.matches(name).count()
                || questions.concat().contains(name)
        })
        .contains(&true);
    for vectors in Vectors::available() {
        for (sample, threads) in [(None, 1 + lanes % 2), (Some(u64::MAX), 1)] {
            let sweep = Sweep::new(&space, grid.clone(), sample, Tuning { vectors, lanes });
            let (verdicts, own_counts) = swept(&space, &sweep, threads);
            verdicts.must_equal(&expected, grid.size, has_loops)?;
            prop_assert_eq!(own_counts, counts);
        }
    }
    let split = Split::new(&space, Order::Points, 1e6, lanes);
    let (expected, _) = on_evaluator(&space, &points, &split.requirements);
    scattered(&space, &split, &points).must_equal(&expected, grid.size, has_loops)?;
    builds_agree(&space, &points)?;
    let Split {
        left,
        schedule,
        answers,
        ..
    } = &plain.split;
    let features = [
        schedule.has_loops(),
        answers.most_runs() > 0,
        !add.is_empty(),
    ];
    Ok((left.is_empty() && counts.kept > 0).then_some(features))
}

#[test]
fn the_tape_agrees_with_the_evaluator() {
    let ((number, truth), (small, simple)) = (formulas(2), formulas(1));
    let rare = |truth: BoxedStrategy<String>| prop_oneof![3 => Just("no".to_owned()), 1 => (simple.clone(), truth).prop_map(|(a, b)| format!("{a} and {b}"))];
    let pieces = [
        small,
        prop_oneof![7 => number.clone(), 1 => Just("random_loop".to_owned())].boxed(),
        number.clone(),
        rare(truth.clone()).boxed(),
        rare(truth.clone()).boxed(),
        truth.clone(),
    ];
    let condition = prop_oneof![Just("yes".to_owned()), truth];
    let cases = (
        pieces,
        subsequence(&AXES[..], 1..=5).prop_shuffle(),
        condition,
        number,
        select(&[1, 2, 5, 16, 36, 2048][..]),
    );
    let count = std::env::var("PROPTEST_CASES").map_or(200, |count| count.parse().unwrap());
    let config = Config {
        cases: count,
        max_global_rejects: 10 * count,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let telling = RefCell::new(Vec::new());
    let test = |(pieces, axes, condition, goal, lanes): (
        [String; 6],
        Vec<&str>,
        String,
        String,
        usize,
    )| {
        let rules = pieces.iter().fold(RULES.to_owned(), |rules, piece| {
            rules.replacen('@', piece, 1)
        });
        let questions = [&condition, &goal, "if on then first_value else x"];
        let features = compare(&rules, &axes, questions, lanes)?;
        telling.borrow_mut().extend(features);
        Ok(())
    };
    TestRunner::new(config).run(&cases, test).unwrap();
    let telling = telling.into_inner();
    let with = [0, 1, 2].map(|feature| telling.iter().filter(|it| it[feature]).count() as u32);
    assert!(
        telling.len() as u32 > count / 4 && with.iter().all(|&cases| cases > count / 50),
        "only {} cases had numbers from the tape to compare: {with:?} with loops, hoists and additions",
        telling.len()
    );
}
