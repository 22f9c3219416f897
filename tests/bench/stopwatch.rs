//! Runs a program, measures it, and prints the figures.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Run {
    pub out: String,
    pub status: Option<i32>,
    pub seconds: f64,
    /// Only Linux tells.
    pub megabytes: Option<f64>,
}

/// The program, to run in `folder`. An empty folder makes it use the built-in packs.
pub fn wainwright(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wainwright"));
    command
        .args(shlex::split(arguments).expect("balanced quotes"))
        .current_dir(folder);
    command
}

/// For a long run, whose peak memory is read as it goes.
pub fn watch(mut command: Command) -> Run {
    let out = tempfile::NamedTempFile::new().expect("a scratch file");
    command
        .stdout(out.reopen().expect("a scratch file"))
        .stderr(Stdio::null());
    let (start, mut megabytes) = (Instant::now(), None);
    let mut child = command.spawn().expect("the program starts");
    while child.try_wait().expect("the program runs").is_none() {
        megabytes = peak_memory(child.id()).or(megabytes);
        std::thread::sleep(
            (start.elapsed() / 200).clamp(Duration::from_micros(100), Duration::from_millis(5)),
        );
    }
    let (seconds, status) = (
        start.elapsed().as_secs_f64(),
        child.wait().expect("the program ends").code(),
    );
    Run {
        out: std::fs::read_to_string(out.path()).expect("its output"),
        status,
        seconds,
        megabytes,
    }
}

fn peak_memory(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kilobytes / 1024.0)
}

impl Run {
    /// The last line that it printed.
    pub fn json(&self) -> serde_json::Value {
        assert_eq!(self.status, Some(0), "{:.500}", self.out);
        serde_json::from_str(self.out.lines().last().unwrap_or_default()).expect("JSON")
    }

    pub fn report_memory(&self, target: Option<f64>) {
        self.megabytes
            .into_iter()
            .for_each(|peak| report("  peak memory", peak, "MB", target));
    }
}

/// For a short run: the median of 21, from the start of the process to its end.
pub fn milliseconds(command: Command) -> f64 {
    milliseconds_to(0, command)
}

/// Does what [`milliseconds`] does, for a run that ends with this status.
pub fn milliseconds_to(status: i32, mut command: Command) -> f64 {
    let once = |_| {
        let start = Instant::now();
        let output = command.output().expect("the program runs");
        assert!(
            output.status.code() == Some(status),
            "{command:?} failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..21).map(once).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// `target` is the most that the figure should be.
pub fn report(what: &str, figure: f64, unit: &str, target: Option<f64>) {
    let verdict = |target: f64| {
        format!(
            "  (target {target}: {})",
            if figure <= target { "met" } else { "MISSED" }
        )
    };
    println!(
        "  {what:<68}{figure:>9.2} {unit}{}",
        target.map(verdict).unwrap_or_default()
    );
}

/// The target is for the slow ones.
pub fn report_waits(what: &str, mut times: Vec<Duration>, target: Option<f64>) {
    times.sort();
    let [median, slow] = [50, 95].map(|rank| times[times.len() * rank / 100].as_secs_f64() * 1e3);
    report(&format!("{what}, median"), median, "ms", None);
    report("  95th percentile", slow, "ms", target);
}
