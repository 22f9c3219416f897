//! `import` of 100,000 rows, in each format.

use crate::stopwatch::{report, wainwright, watch};
use crate::writers::files;

const ROWS: usize = 100_000;

fn plain(n: usize) -> [String; 6] {
    let [mass, cost, seats, speed] = [n % 977, n * 7, n % 9, n % 211].map(|x| x.to_string());
    [
        format!("Cart {n}"),
        mass + ".5",
        cost,
        seats,
        speed,
        "slow".into(),
    ]
}

/// No cell is a bare number, so each needs the parser.
fn printed(n: usize) -> [String; 6] {
    [
        format!("Cart {n}"),
        format!("{} 1/2 t", n % 977 + 1),
        format!("Cr{},{:03}", n / 1_000 + 1, n % 1_000),
        format!("{}D6+{}", n % 9 + 1, n % 5),
        format!("x{}.5", n % 211),
        format!("{}%", n % 101),
    ]
}

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let headings = ["Name", "Mass (kg)", "Cost", "Seats", "Speed", "Note"].map(String::from);
    for (kind, row) in [
        ("plain cells", plain as fn(usize) -> _),
        ("cells as books print them", printed),
    ] {
        let rows = std::iter::once(headings.clone()).chain((0..ROWS).map(row));
        for (name, bytes) in files(&Vec::from_iter(rows.map(Vec::from))) {
            std::fs::write(folder.path().join(name), bytes).expect("a scratch file");
            let once = |_| watch(wainwright(folder.path(), &format!("import {name}")));
            let mut runs = Vec::from_iter((0..5).map(once));
            runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let run = &runs[2];
            assert_eq!(
                (run.status, run.out.matches("| Cart ").count()),
                (Some(0), ROWS)
            );
            report(
                &format!("100,000 rows of 6 {kind}, from {name}"),
                run.seconds,
                "s",
                Some(2.0),
            );
            run.report_memory(None);
        }
    }
}
