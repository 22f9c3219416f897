//! Everyday commands on the built-in packs.

use crate::stopwatch::{milliseconds, report, wainwright};
use std::process::Command;

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let time = |arguments: &str, target| {
        let figure = milliseconds(wainwright(folder.path(), arguments));
        report(arguments, figure, "ms", target);
        figure
    };
    let car = time("build kage/extraction-car", None);
    let mut node = Command::new("node");
    if node.args(["-e", "0"]).output().is_ok() {
        let node = milliseconds(node);
        report("  node -e 0", node, "ms", None);
        report("  the car, as a share of that", car / node, "×", Some(0.25));
    }
    time("build gurps/aircraft --with recommended", Some(30.0));
    time("diff gurps/aircraft --with recommended", None);
    time("check gurps", Some(1_000.0));
    time("test gurps", None);
}
