//! `search --improve`

use super::{carts, each};
use crate::harness::Folder;
use crate::knapsack::{Figures, Knapsack};
use serde_json::json;

#[test]
fn a_small_knapsack_is_solved_the_same_on_any_number_of_threads() {
    for figures in [Figures::Unrelated, Figures::Priced, Figures::Opposed] {
        let (folder, knapsack) = (Folder::new(), Knapsack::new(7, figures, 12, 4, [70, 90]));
        folder.write("k.rules", knapsack.rules());
        let search = format!(
            "search k.rules --add items.kind --most {} --maximize value --improve",
            knapsack.most
        );
        let runs = [1, 3].map(|threads| {
            folder
                .run(&format!("{search} --threads {threads} --format json"))
                .exits(0)
                .json()
        });
        assert_eq!(runs[0], runs[1]);
        assert_eq!(
            (&each(&runs[0], "value")[0], &runs[0]["proven"]),
            (&json!(knapsack.optimum()), &json!(false))
        );
    }
}

#[test]
fn it_finds_its_way_to_a_legal_design_that_no_sample_would_hit() {
    let folder = Folder::new();
    let rules = "ruleset r\ninput a: whole = 0\ninput b: whole = 0\ninput c: whole = 0\n\
        violation off when abs(a - 412_345) > 2 or abs(b - 77_777) > 2 or c < 999_990: \"Off.\"";
    folder.write("r.rules", rules);
    let search = "search r.rules --vary a=0..1000000 --vary b=0..1000000 --vary c=0..1000000 --maximize 'a + b - c' --top 1";
    folder.run(search).exits(2).reports("Add --improve");
    folder
        .run(&format!("{search} --improve"))
        .exits(0)
        .prints("1 412,347 77,779 999,990")
        .prints("not proven best");
}

#[test]
fn with_nothing_legal_it_says_what_turns_designs_away() {
    let run = carts()
        .run("search cart.toml --vary ballast=200..400:100 --improve")
        .exits(1);
    run.prints("`overloaded` turns away")
        .prints("There may still be one that it missed");
}

#[test]
fn it_takes_one_goal_and_no_sample() {
    let search = "search cart.toml --vary horses --maximize speed";
    carts()
        .run(&format!("{search} --improve --minimize cost"))
        .exits(2)
        .reports("--improve takes one goal");
    carts()
        .run(&format!("{search} --improve --sample 2"))
        .exits(2)
        .reports("--sample");
    carts()
        .run(&format!("{search} --effort 2"))
        .exits(2)
        .reports("--improve");
}
