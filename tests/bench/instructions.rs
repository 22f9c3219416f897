//! Counts the instructions of a whole build, which unlike its time hardly vary from run to run.

use crate::stopwatch::{report, wainwright};
use std::path::Path;
use std::process::Command;

pub fn run() {
    if Command::new("valgrind").arg("--version").output().is_err() {
        println!("  skipped, because valgrind is not installed");
        return;
    }
    let folder = tempfile::tempdir().expect("a scratch folder");
    for (arguments, target) in [
        ("build kage/extraction-car", Some(15.0)),
        ("build gurps/aircraft --with recommended", None),
    ] {
        let millions = count(folder.path(), arguments) / 1e6;
        report(arguments, millions, "million instructions", target);
    }
}

fn count(folder: &Path, arguments: &str) -> f64 {
    let program = wainwright(folder, arguments);
    let output = Command::new("valgrind")
        .arg("--tool=callgrind")
        .arg(program.get_program())
        .args(program.get_args())
        .current_dir(folder)
        .output()
        .expect("valgrind runs");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program:?} failed: {log}");
    let (_, rest) = log.split_once("Collected :").expect("callgrind's total");
    let total = rest.split_whitespace().next().unwrap_or_default();
    total.parse().expect("a count")
}
