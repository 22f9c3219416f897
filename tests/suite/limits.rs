//! Past a limit the answer is a short refusal, and below it the answer is right.

use crate::extremes::{large, refused};
use crate::harness::Folder;

#[test]
fn what_is_past_a_limit_gets_a_short_refusal() {
    for (what, rules, refusal) in refused() {
        let folder = Folder::new();
        folder
            .write("a.rules", rules)
            .write("v.toml", "ruleset = \"./a.rules\"\nseed = 1");
        let run = folder.run("build v.toml --format summary");
        assert!(
            run.status == 2 && run.err.contains(refusal),
            "{what}: {:.2000}",
            run.err
        );
        assert!(
            run.err.lines().count() < 250 && run.err.lines().all(|line| line.chars().count() < 400),
            "{what}"
        );
        assert!(run.out.len() < 2_500, "{what}");
    }
}

#[test]
fn what_is_large_is_still_right() {
    for large in large(5_000) {
        let folder = Folder::new();
        folder
            .write("a.rules", large.rules)
            .write("v.jsonl", large.fleet);
        let built = folder
            .run("build v.jsonl --rules a.rules --format json")
            .exits(0)
            .json_lines();
        assert_eq!(
            built.last().unwrap()["values"]["total"],
            large.total,
            "{}",
            large.what
        );
    }
}

#[test]
fn a_chain_of_a_hundred_thousand_definitions_passes_every_stage() {
    let folder = Folder::new();
    folder
        .write("a.rules", large(100_000).swap_remove(1).rules)
        .write("v.toml", "ruleset = \"./a.rules\"");
    folder
        .run("explain v.toml total --depth 3")
        .exits(0)
        .prints("total = 100,000");
}

#[test]
fn formulas_nested_almost_to_the_limit_work() {
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(190), close.repeat(190));
    let formulas = [
        nested("(", ")"),
        nested("abs(", ")"),
        nested("if yes then ", " else 0"),
        nested("y with (y = ", ")"),
    ];
    for formula in formulas
        .into_iter()
        .chain([format!("1{}", " * 1".repeat(9_990))])
    {
        let folder = Folder::new();
        folder
            .write("a.rules", format!("input y = 5\nx = {formula}\n"))
            .write("v.toml", "ruleset = \"./a.rules\"");
        folder.run("explain v.toml x").exits(0).prints("x = 1");
        folder
            .run("search v.toml --vary y=1..2 --maximize x")
            .exits(0)
            .prints("2 are legal");
        for command in [
            "build v.toml --format html",
            "check a.rules",
            "fmt a.rules",
            "odds v.toml x",
        ] {
            folder.run(command).exits(0);
        }
    }
}
