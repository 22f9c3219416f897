//! Holds the tape, the evaluator and a build to the same verdicts and numbers, on random rulesets.

use super::space::{SearchRequest, Space};
use super::sweep::{Block, Collector, Sweep, SweepState, Tuning};
use super::tape::Vectors;
use super::verdict::{DesignEvaluator, Verdict};
use crate::engine::build::Build;
use crate::engine::legality::{Legality, Requirement};
use crate::engine::vehicle::Vehicle;
use crate::host::threads::all_cores;
use crate::language::parallel::{Control, Threads};
use crate::project::files::MemoryFiles;
use crate::project::{Options, RuleSelection, Workspace};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A little of everything in the language. Each `@` is a random formula.
const RULES: &str = r#"ruleset mix
table Kinds
  | name | size | share   | fast: yes/no |
  | A    | 0.1  | 3 * x   | yes          |
  | B    | 0.3  | --      | no           |
  | C    | 4.35 | 1 / n   | yes          |
table Bands
  | key: number | value | kind: Kinds |
  | under 0     | -1    | B           |
  | 0 to 0.3    | 0.5   | A           |
  | 0.6 to 2    | --    | C           |
  | over 3      | 7     | A           |
table Curve interpolate
  | key: number | value |
  | -1          | 4     |
  | 0.3         | 0.1   |
  | 2           | --    |
  | 9           | 30    |
table Throws
  | name | low: d6 | high: d6 |
  | Red  | 1-5     | --       |
  | Blue | 6       | 1-6      |

table Grid
  | row \ column | A | B  | C   |
  | Red          | 1 | -- | 0.2 |
  | Blue         | 0 | 3  | x   |
table Fits by kind, name
  | kind | name | value |
  | A    | P    | 1     |
  | A    | Q    | 2     |
  | B    | Q    | 3     |
  | C    | Q    | 4     |
  | C    | R    | 5     |
input x: number = 0.1
input n: whole from -1 to 3 = 1
input long: number = 2
input kind: Kinds = "A"
input fit: Fits[kind] = "Q"
input colour: one of "Red", "Blue" = "Red"
input on: yes/no = yes
input extra: number from x when on = 0.3
input lost: number
input things: list of Thing
part Thing {
  input name: text
  input count: whole from 0 = 1
  input sort: Kinds = "C"
  input beside: one of things = "One"
  weight: number when count != 3 = count * sort.size + x
  violation heavy when count > n + 3 and beside.count > 1: "heavy"
}
spares: list of Thing = [{ name = k.name, count = n * 2, sort = k } for k in Kinds if k.size > x * 8]
function twice(y: number): number = y + y * x
looped: number starting at 0 = x + looped / 2
unlooped: number starting at 0 = if n > 9 then 1 else x
label = "{kind} {x}"
first_value: number = @
second_value: number = @
violation one when @: "one"
error two when @: "two"
warning three when @: "three"
with heavier
house rule heavier {
  change spares["C"].count = previous + 1
  change things["Two"].weight = previous + n
}
"#;

const VEHICLE: &str = r#"things = [{ name = "One" }, { name = "Two", count = 2, sort = "A" }]
"#;

const AXES: [&str; 11] = [
    "x=-0.2..0.4:0.1",
    "n",
    "long=-1..2:0.01",
    "kind",
    "fit",
    "colour",
    "on",
    "extra=0, 0.3, --",
    "things[1].count=0..4",
    "things[2].sort",
    "things[2].beside=One,Two,Three",
];

/// Many of these meet at a comparison's or a band's edge only on paper, which tests the tolerance.
const NUMBERS: &[&str] = &[
    "x",
    "x",
    "n",
    "n",
    "long",
    "0",
    "1",
    "3",
    "0.1",
    "0.2",
    "0.3",
    "1e300",
    "(x + 0.2)",
    "(x * 3)",
    "(long - 0.7)",
    "extra",
    "kind.size",
    "kind.share",
    "fit.value",
    "Grid[colour, kind]",
    "things[1].weight",
    "things[2].beside.count",
    "sum(things.weight)",
    "count(spares)",
    "max(spares.weight)",
    "product(t.count for t in things + spares if t.sort.fast)",
    "first(spares).count",
    "things[\"Two\"].weight",
    "Curve[x].value",
    "unlooped",
    "position(kind, Kinds)",
    "first(sort(Kinds by -size)).size",
    "sum(count(g) * x for g in group(Kinds by fast))",
    "count(distinct([kind, things[2].sort]))",
    "sum([1 to 3])",
];
const RARE_NUMBERS: &[&str] = &[
    "looped",
    "lost",
    "things[n].count",
    "sum([1 to n])",
    "position(things[1], sort(things by count, sort))",
    "(least v from 0 to 9 where v * v >= n)",
];
const OF_NUMBERS: &[&str] = &[
    "($1 + $2)",
    "($1 - $2)",
    "($1 * $2)",
    "($1 / $2)",
    "($1 ^ $2)",
    "min($1, $2)",
    "max($1, $2)",
    "mod($1, $2)",
    "round($1, $2)",
    "floor($1)",
    "ceil($1, 0.1)",
    "round($1)",
    "sqrt($1)",
    "ln($1)",
    "abs($1)",
    "(-$1)",
    "twice($1)",
    "(extra with (x = $1))",
    "clamp($1, 0, $2)",
    "Bands[$1].value",
    "Bands[$1].kind.size",
    "Curve[$1].value",
    "(if $? then $1 else $2)",
    "(if $? then $1 else 1)",
    "(twice(kind.share) with (x = $1))",
    "(things[1].weight with (things[1].count = floor($1), x = $2))",
    "sum(k.size * $1 for k in Kinds if k.size < $2)",
    "min(y for y in [$1, $2] if y > 0)",
    "(if $? then kind else things[2].sort).size",
    "first([y for y in [$1, 2] if y < 1], $2)",
    "sum(if $? then [$1] else [$2, 1])",
    "sum([$1, $2 when $?])",
];
const TRUTHS: &[&str] = &[
    "on",
    "kind.fast",
    "colour == \"Red\"",
    "kind == things[2].sort",
    "exists(extra)",
    "exists(kind.share)",
    "exists(Throws[colour].low)",
    "exists(Throws[colour].high)",
    "given(extra)",
    "lower(join([kind, colour], title)) == \"amixred\"",
    "exists(Grid[colour, kind])",
    "exists(things[1].weight)",
    "exists(things[n])",
    "kind is one of spares.sort",
    "n is one of 1d2",
    "any(t.count == n for t in things)",
    "exists(Fits[kind, \"P\"].value)",
    "exists(things[colour].count)",
];
const OF_TRUTHS: &[&str] = &[
    "$1 < $2",
    "$1 <= $2",
    "$1 == $2",
    "$1 != $2",
    "$1 > $2",
    "$1 >= $2",
    "($? and $1 > 0.3)",
    "($? or $1 <= 0.3)",
    "(not $?)",
    "exists(Bands[$1].value)",
    "exists(Curve[$1].value)",
    "$1 is one of [$2, 0.3]",
    "all(y > 0 for y in [$1, $2])",
];

fn filled(
    forms: &'static [&str],
    numbers: BoxedStrategy<String>,
    truths: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    let fill = |(form, a, b, truth): (&str, String, String, String)| {
        form.replace("$1", &a)
            .replace("$2", &b)
            .replace("$?", &truth)
    };
    (select(forms), numbers.clone(), numbers, truths)
        .prop_map(fill)
        .boxed()
}

/// Makes numbers and conditions that are nested this deep.
fn formulas(depth: u32) -> (BoxedStrategy<String>, BoxedStrategy<String>) {
    let number = prop_oneof![80 => select(NUMBERS), 1 => select(RARE_NUMBERS)]
        .prop_map(String::from)
        .boxed();
    let truth = select(TRUTHS).prop_map(String::from).boxed();
    let Some((numbers, truths)) = depth.checked_sub(1).map(formulas) else {
        return (number, truth);
    };
    (
        prop_oneof![1 => number, 2 => filled(OF_NUMBERS, numbers.clone(), truths.clone())].boxed(),
        prop_oneof![1 => truth, 2 => filled(OF_TRUTHS, numbers, truths)].boxed(),
    )
}

/// The verdict of each design that is not illegal, with its goals if it is kept.
#[derive(Clone, Debug, Default, PartialEq)]
struct Recording(BTreeMap<u64, (Verdict, Vec<f64>)>);

impl Collector for Recording {
    fn take(&mut self, block: &Block) -> bool {
        for (lane, &code) in block.verdicts.iter().enumerate() {
            let verdict = [Verdict::Kept, Verdict::Unwanted, Verdict::Illegal]
                .into_iter()
                .find(|verdict| verdict.code() == code)
                .unwrap_or(Verdict::Failed);
            let goals = block
                .goals
                .iter()
                .map(|goal| goal[lane])
                .filter(|_| verdict == Verdict::Kept)
                .collect();
            assert!(
                verdict == Verdict::Illegal
                    || self
                        .0
                        .insert(block.design(lane), (verdict, goals))
                        .is_none()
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

/// Says whether the tape did it all, and then whether it kept any design.
fn compare(
    rules: &str,
    vary: &[&str],
    questions: [&str; 3],
    lanes: usize,
) -> Result<(bool, bool), TestCaseError> {
    let (mut workspace, selection, vehicle) = load(rules, VEHICLE);
    let mut typed = |all: &[&str]| {
        all.iter()
            .map(|text| workspace.argument("", text))
            .collect()
    };
    let request = SearchRequest {
        vary: typed(vary),
        conditions: typed(&questions[..1]),
        maximize: typed(&questions[1..]),
        ..SearchRequest::default()
    };
    // The checker finds some mistakes in random formulas, such as a look-up that has no row.
    let space = Space::new(&selection, &vehicle, &request)
        .map_err(|problems| TestCaseError::reject(problems[0].message.clone()))?;
    prop_assume!(space.grid.size <= 1600);

    let run = |sample, count, tuning| {
        let (sweep, mut state) = (
            Sweep::new(&space, sample, tuning),
            SweepState::new(Recording::default()),
        );
        // The slices end at uneven places, which must change nothing.
        let (threads, progress) = (
            Threads {
                count,
                ..all_cores()
            },
            |tried, _| tried % 7 != 3,
        );
        let control = Control {
            threads,
            stop: &AtomicBool::new(false),
            progress: &progress,
        };
        while sweep.advance(&space, &mut state, control) {}
        let verdicts: BTreeMap<_, _> = state
            .collectors
            .into_iter()
            .flat_map(|record| record.0)
            .collect();
        (state.counts, verdicts, sweep.split.left.is_empty())
    };
    let (counts, expected, _) = run(
        None,
        1,
        Tuning {
            uses_tape: false,
            ..Tuning::default()
        },
    );
    prop_assert_eq!(counts.tried, space.grid.size);
    let mut is_all_tape = true;
    for vectors in Vectors::available() {
        for (sample, threads) in [(None, 1 + lanes % 2), (Some(u64::MAX), 1)] {
            let (own_counts, verdicts, has_none_left) = run(
                sample,
                threads,
                Tuning {
                    uses_tape: true,
                    vectors,
                    lanes,
                },
            );
            let differs =
                (0..space.grid.size).find(|design| verdicts.get(design) != expected.get(design));
            prop_assert_eq!(
                differs.map(|at| (at, verdicts.get(&at))),
                differs.map(|at| (at, expected.get(&at)))
            );
            prop_assert_eq!(own_counts, counts);
            is_all_tape &= has_none_left;
        }
    }
    let (mut design_evaluator, requirements) = (
        DesignEvaluator::new(&space),
        Requirement::all(space.graph(), &space.design),
    );
    for design in 0..space.grid.size {
        let build = Build::new(&space.rules.program, &space.vehicle(design).unwrap());
        // A search also fails a design whose goal or condition fails, so those are not asked.
        design_evaluator.load(design);
        let is_broken = requirements
            .iter()
            .any(|requirement| design_evaluator.is_broken(requirement));
        prop_assert_eq!(
            build.is_legal,
            !is_broken && design_evaluator.problem().is_none(),
            "design {}",
            design
        );
        let legality = build.legality();
        let agrees = match expected.get(&design) {
            None => matches!(legality, Legality::Broken | Legality::Nonsense),
            Some((Verdict::Failed, _)) => build.is_legal || legality == Legality::Unfinished,
            Some(_) => build.is_legal,
        };
        prop_assert!(agrees, "design {} is {:?} to a build", design, legality);
    }
    Ok((is_all_tape, counts.kept > 0))
}

#[test]
fn the_tape_agrees_with_the_evaluator() {
    let ((number, truth), (_, simple)) = (formulas(2), formulas(1));
    let rare = |truth: BoxedStrategy<String>| prop_oneof![3 => Just("no".to_owned()), 1 => (simple.clone(), truth).prop_map(|(a, b)| format!("{a} and {b}"))];
    let pieces = [
        number.clone(),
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
        select(&[1, 2, 5, 16, 37, 2048][..]),
    );
    let count = std::env::var("PROPTEST_CASES").map_or(200, |count| count.parse().unwrap());
    let config = Config {
        cases: count,
        max_global_rejects: 10 * count,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let telling = Cell::new(0);
    let test = |(pieces, vary, condition, goal, lanes): (
        [String; 5],
        Vec<&str>,
        String,
        String,
        usize,
    )| {
        let rules = pieces.iter().fold(RULES.to_owned(), |rules, piece| {
            rules.replacen('@', piece, 1)
        });
        let (is_all_tape, has_kept) = compare(
            &rules,
            &vary,
            [&condition, &goal, "if on then first_value else x"],
            lanes,
        )?;
        telling.set(telling.get() + u32::from(is_all_tape && has_kept));
        Ok(())
    };
    TestRunner::new(config).run(&cases, test).unwrap();
    assert!(
        telling.get() > count / 4,
        "only {} cases had numbers from the tape to compare",
        telling.get()
    );
}
