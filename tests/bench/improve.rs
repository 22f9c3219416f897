//! `search --improve`, beside the optimum that dynamic programming finds.

use crate::knapsack::{Figures, Knapsack};
use crate::stopwatch::{report, wainwright, watch};

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let figures = [Figures::Unrelated, Figures::Priced, Figures::Opposed];
    let limits = [[300, 250], [600, 700], [120, 150], [900, 400]];
    for ((figures, limits), seed) in itertools::iproduct!(figures, limits).zip(101..) {
        let knapsack = Knapsack::new(seed, figures, 200, 30, limits);
        std::fs::write(folder.path().join("k.rules"), knapsack.rules()).expect("a scratch file");
        let search = format!(
            "search k.rules --add items.kind --most {} --maximize value --improve --format json",
            knapsack.most
        );
        let run = watch(wainwright(folder.path(), &search));
        let found = run.json()["best"][0]["goals"]["value"]
            .as_f64()
            .expect("a winner");
        let optimum = knapsack.optimum() as f64;
        let what = format!(
            "{figures:?} {limits:?}: {found} of {optimum}, in {:.1} s",
            run.seconds
        );
        report(&what, 100.0 * (1.0 - found / optimum), "% short", Some(1.0));
    }
}
