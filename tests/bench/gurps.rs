//! How fast the largest pack is, from the start of the process to its end: `cargo bench --bench gurps`.

use std::process::Command;
use std::time::Instant;

const RUNS: usize = 21;

/// The median time in milliseconds. It runs in an empty folder, so that the built-in pack is used.
fn time(arguments: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let once = |_| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wainwright"));
        command.args(arguments.split(' ')).current_dir(folder.path());
        let start = Instant::now();
        let output = command.output().expect("the program runs");
        assert!(output.status.success(), "`{arguments}` failed: {}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..RUNS).map(once).collect();
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

fn main() {
    println!("On {} cores, the median of {RUNS} runs", std::thread::available_parallelism().map_or(1, usize::from));
    for (arguments, target) in [
        ("build gurps/aircraft --with recommended", Some(30.0)),
        ("check gurps", Some(1_000.0)),
        ("test gurps", None),
        ("diff gurps/aircraft --with recommended", None),
    ] {
        let figure = time(arguments);
        let verdict = |target| format!("  (target {target} ms: {})", if figure <= target { "met" } else { "MISSED" });
        println!("{arguments:<58}{figure:>8.1} ms{}", target.map(verdict).unwrap_or_default());
    }
}
