//! What carried designs, sorting and grouping cost.

use crate::extremes::carriers;
use crate::stopwatch::{milliseconds, report, wainwright, watch};
use std::path::Path;

const RULES: &str = "ruleset lists
input n: whole
part Thing {
  input number: whole
  input name: text
}
things: list of Thing = [{ number = mod(i * 7_919, n), name = \"No. {mod(i * 7_919, 1_000)}\" } for i in [1 to n]]
sheet \"S\" { total }
";

type Case = (&'static str, &'static str, fn(u64) -> u64);

/// The formula of each case, and its total for `n` things. The numbers are 0 to `n` − 1, shuffled.
const CASES: [Case; 5] = [
    ("Making them alone", "count(things)", |n| n),
    (
        "Sorted by a number",
        "first(sort(things by -number)).number",
        |n| n - 1,
    ),
    (
        "Sorted by text, then a number",
        "first(sort(things by name, -number)).number",
        |n| n - 1_000,
    ),
    (
        "Grouped by text, in 1,000",
        "sum(1 for g in group(things by name))",
        |_| 1_000,
    ),
    (
        "Grouped by a number, singly",
        "sum(1 for g in group(things by number))",
        |n| n,
    ),
];

fn write(folder: &Path, name: &str, text: &str) {
    std::fs::write(folder.join(name), text).expect("a scratch file");
}

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let folder = folder.path();
    for count in [0, 25] {
        carriers(count)
            .iter()
            .for_each(|(name, text)| write(folder, name, text));
        let build = || wainwright(folder, "build 0.toml --format json");
        assert_eq!(
            watch(build()).json()["values"]["hulls"],
            (2_u64 << count) - 1
        );
        report(
            &format!("A chain of {count} carriers"),
            milliseconds(build()),
            "ms",
            None,
        );
    }
    write(folder, "v.toml", "ruleset = \"./lists.rules\"\n");
    for (what, formula, total) in CASES {
        write(
            folder,
            "lists.rules",
            &format!("{RULES}total = {formula}\nsummary \"total {{total}}\"\n"),
        );
        let [small, large] = [10_000, 100_000].map(|n| {
            let build = || {
                wainwright(
                    folder,
                    &format!("build v.toml --set n={n} --format summary"),
                )
            };
            let summary = watch(build()).out.replace(',', "");
            assert!(
                summary.trim_end().ends_with(&format!("total {}", total(n))),
                "{what}: {summary}"
            );
            milliseconds(build())
        });
        let times = format!("{what}: 100,000 items in {large:.0} ms, against 10,000");
        report(&times, large / small, "×", Some(15.0));
    }
}
