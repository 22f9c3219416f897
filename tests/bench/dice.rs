//! How fast `odds` and `roll` are, as a user runs them: `cargo bench --bench dice`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Runs the program, and gives its output, its time and, where the system tells, its peak memory in MB.
fn run(arguments: &[&str]) -> (String, Duration, Option<f64>) {
    let out = tempfile::NamedTempFile::new().expect("a scratch file");
    let mut command = Command::new(env!("CARGO_BIN_EXE_wainwright"));
    command.args(arguments).stdout(out.reopen().expect("a scratch file")).stderr(Stdio::null());
    let (start, mut peak) = (Instant::now(), None);
    let mut child = command.spawn().expect("the program starts");
    while child.try_wait().expect("the program runs").is_none() {
        peak = peak_memory(child.id()).or(peak);
        std::thread::sleep((start.elapsed() / 100).clamp(Duration::from_micros(100), Duration::from_millis(5)));
    }
    let time = start.elapsed();
    assert!(child.wait().expect("the program ends").success(), "{arguments:?} failed");
    (std::fs::read_to_string(out.path()).expect("its output"), time, peak)
}

fn peak_memory(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

fn odds(arguments: &[&str], method: &str) -> (Duration, Option<f64>) {
    let (out, time, peak) = run(&[&["odds", "exp", "--format", "json"], arguments].concat());
    let odds: serde_json::Value = serde_json::from_str(&out).expect("JSON");
    assert_eq!((&odds["method"], odds["failed"].as_f64()), (&method.into(), Some(0.0)));
    (time, peak)
}

fn report(what: &str, figure: f64, unit: &str, target: Option<f64>) {
    let verdict =
        |target: f64| format!("  (target {target} {unit}: {})", if figure <= target { "met" } else { "MISSED" });
    println!("{what:<58}{figure:>8.1} {unit}{}", target.map(verdict).unwrap_or_default());
}

fn main() {
    println!("On {} cores", std::thread::available_parallelism().map_or(1, usize::from));
    let mut times: Vec<Duration> = (0..11).map(|_| odds(&["100d20"], "exact").0).collect();
    times.sort();
    report("exact odds of 100d20, start to finish, median of 11", times[5].as_secs_f64() * 1e3, "ms", Some(50.0));

    // The second formula reads every roll that the pack makes.
    let whole = "value > 0 and wate > 0 kg and speed > 0 and acceleration > 0 and range >= 0 km and handling > -99 \
                 and cargo >= 0 kg and locomotion_count + secondary_locomotion_count >= 0";
    for (what, formula) in [("their value", "value"), ("every roll", whole)] {
        let (time, peak) = odds(&[formula, "--samples", "1000000"], "sampled");
        report(&format!("a million EXP vehicles sampled for {what}"), time.as_secs_f64(), "s", Some(10.0));
        peak.into_iter().for_each(|peak| report("  peak memory", peak, "MB", Some(100.0)));
    }

    let (out, time, peak) = run(&["roll", "exp", "--seed", "1", "--count", "20000", "--format", "json"]);
    assert_eq!(out.lines().count(), 20_000);
    report("20,000 EXP vehicles rolled and printed as JSON", time.as_secs_f64(), "s", None);
    peak.into_iter().for_each(|peak| report("  peak memory", peak, "MB", None));
}
