//! Checks where a search does its work, which `--verbose` tells. The benchmarks have the times.

use super::{CARTS, carts, counts, each};
use crate::harness::{Folder, Run};
use serde_json::json;

const ALL_ON_TAPE: &str = "Every check, condition and goal is on the tape";

fn verbose(rules: &str, arguments: &str) -> Run {
    let folder = carts();
    folder.write("carts.rules", format!("{CARTS}{rules}\n"));
    folder.run(&format!(
        "search cart.toml {arguments} --verbose --format json"
    ))
}

#[test]
fn loops_goal_seeks_and_interpolation_are_on_the_tape() {
    let curve = "table Drag interpolate\n| key: lb | value |\n| 0 | 0 |\n| 1000 | 50 |\ngoal = Drag[load + horses * 100 lb].value";
    for (rules, expected) in [
        (
            "goal: number starting at 0 = horses * 10 + goal / 2",
            json!([40, 20]),
        ),
        (
            "goal = least x from 0 to 100 where x * x >= horses * 9 * horses",
            json!([6, 3]),
        ),
        (
            "goal = greatest n: whole from 0 to 999 where (legal with (ballast = n * horses * 1 lb))",
            json!([100, 50]),
        ),
        (curve, json!([35, 30])),
    ] {
        let run = verbose(rules, "--vary horses --maximize goal")
            .exits(0)
            .reports(ALL_ON_TAPE);
        assert_eq!(each(&run.json(), "goal"), expected, "{rules}");
    }
}

#[test]
fn a_loop_that_never_settles_fails_only_the_designs_that_read_it() {
    let rules = "flip: number starting at 0 = horses - flip\ngoal: number starting at 0 = if sprung then flip else horses + goal / 2";
    let found = verbose(rules, "--vary horses=1,2 --vary sprung --maximize goal").json();
    assert_eq!(
        (counts(&found), each(&found, "goal")),
        ([4, 2, 2, 2], json!([4, 2]))
    );
}

#[test]
fn the_aircraft_stays_on_the_tape_under_its_house_rules() {
    let search = "search gurps/aircraft --with recommended --vary dr=1..40 --vary 'subassemblies[4].engines[1].power=100..400:1' \
                  --vary materials --maximize air_speed --top 1 --verbose --format json";
    let run = Folder::new().run(search).exits(0).reports(ALL_ON_TAPE);
    assert_eq!(counts(&run.json()), [72_240, 48_240, 48_240, 0]);
}

#[test]
fn what_the_tape_cannot_express_runs_once_for_each_combination_that_it_reads() {
    let rules = "smallest = first(sort([horses, cargo[1].count]))";
    let arguments = "--set frame=Wagon --vary horses --vary cargo[1].count=1..3 --maximize 'smallest + ballast / 1 lb' --top 1";
    let run = verbose(rules, &format!("{arguments} --vary ballast=0..999"))
        .reports("works out `smallest` once for each combination of the inputs behind it (12 in all), because of a `sort`");
    assert_eq!(
        run.json()["best"][0]["varied"],
        json!({"horses": 3, "cargo[1].count": 3, "ballast": 999})
    );
    let inline =
        "--vary horses --vary ballast=0..99 --maximize 'first(sort([horses, 3])) * ballast'";
    verbose("", inline).reports("(4 in all)");
    let run = verbose(rules, arguments).reports("for every design that passes the rest");
    assert_eq!(each(&run.json(), "smallest"), json!([3]));
}

#[test]
fn an_item_is_hoisted_apart_from_the_inputs_of_the_others() {
    let folder = Folder::new();
    let rules = "ruleset r\ninput items: list of Item\npart Item {\n  input n: whole\n  steps = sum([1 to n])\n}\ntotal = sum(items.steps)";
    folder.write("r.rules", rules).write(
        "v.toml",
        "ruleset = './r.rules'\nitems = [{n = 1}, {n = 1}, {n = 1}]",
    );
    let run = folder.run("search v.toml --vary 'items[*].n=1..300' --where 'total <= 12' --maximize total --verbose --format json");
    let two = "search v.toml --vary 'items[*].n=1..30' --maximize 'first(sort([items[1].n, items[3].steps])) - items[2].n' --verbose";
    folder.run(two).reports("(900 in all)");
    // These are the sums from 1 that are small enough to count.
    let small = [1, 3, 6, 10];
    let triples = itertools::iproduct!(small, small, small).filter(|(a, b, c)| a + b + c <= 12);
    assert_eq!(
        counts(&run.reports("(300 in all)").json())[2],
        triples.count() as u64
    );
}

#[test]
fn many_checks_with_one_cause_are_named_in_one_line() {
    let checks: String = (0..200)
        .map(|n| {
            format!(
                "violation v{n} when first(sort([horses, 2])) > {}: \"No.\"\n",
                n + 5
            )
        })
        .collect();
    let run = verbose(&checks, "--vary horses").exits(0);
    assert!(
        run.err.lines().count() <= 8 && run.err.len() < 1_500,
        "{}",
        run.err
    );
}

#[test]
fn a_value_that_nothing_reads_is_worked_out_only_for_the_winners() {
    let rules =
        "listing = [\"{n} {c.name}\" for c in sort(cargo by count) for n in [1 to c.count * 500]]";
    let run = verbose(
        rules,
        "--set frame=Wagon --vary 'cargo[*].count=1..8' --maximize load --top 1",
    )
    .reports(ALL_ON_TAPE);
    assert!(!run.err.contains("evaluator"), "{}", run.err);
    assert_eq!(
        run.json()["best"][0]["values"]["listing"]
            .as_array()
            .unwrap()
            .len(),
        8_000
    );
}

#[test]
fn a_winner_whose_sheet_lacks_an_input_gives_way_to_the_next() {
    let rules = "input rate: number\nride = least x from 0 to 9 where x >= (if horses > 1 then rate else 1)";
    let run = verbose(rules, "--vary horses --maximize speed --top 1")
        .exits(0)
        .reports("does not give `rate`");
    let found = run.json();
    assert_eq!(
        (counts(&found), each(&found, "horses")),
        ([4, 1, 1, 1], json!([1]))
    );
}

#[test]
fn a_goal_seek_slows_and_limits_only_the_searches_that_read_it() {
    let search =
        "search gurps/reference-car --with recommended --vary dr=1..20 --verbose --maximize";
    let steps = |goal: &str| {
        let run = Folder::new()
            .run(&format!("{search} {goal}"))
            .exits(0)
            .reports(ALL_ON_TAPE);
        let count = run
            .err
            .split("The tape has ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next());
        count.unwrap().replace(',', "").parse::<u32>().unwrap()
    };
    assert!(steps("ground_speed") < steps("'ground_speed * st'"));
    let vast = "--vary 'subassemblies[1].engines[1].power=20..100:0.0000001'";
    Folder::new()
        .run(&format!("{search} st {vast}"))
        .exits(2)
        .reports("16,000,000,020 designs")
        .reports("too many to finish");
}
