//! Times the car sweep on the tape and the evaluator, beside hand-written Rust, LuaJIT and Rhai.
//! docs/performance.md has the command and the method.

mod by_hand;
mod scripts;

use std::hint::black_box;
use std::time::Instant;
use wainwright::internals::{Totals, Workload, workload};

const ROUNDS: usize = 15;
const DESIGNS: u64 = 1_008_000;
/// How many values each input takes. The last changes fastest.
const COUNTS: [u64; 8] = [5, 4, 10, 6, 3, 8, 7, 5];
const AXES: [&str; 8] = [
    "chassis",
    "engine",
    "size=150..600:50",
    "turbo=0..5",
    "fuel=20..80:30",
    "suspension",
    "armor=0..12:2",
    "aural=0..4",
];

/// The legal designs, and their cost, cruise and ratings added up.
type Sums = [f64; 4];

/// Worked out with exact fractions: for the whole grid, and for every 1,009th design.
const WHOLE: (u64, Sums) = (
    DESIGNS,
    [351_560.0, 39_681_133_875.0, 25_817_707.926159, 4_303_205.0],
);
const SAMPLE: (u64, Sums) = (1_000, [351.0, 38_788_600.0, 25_635.218673, 4_211.0]);

fn sample() -> impl Iterator<Item = u64> {
    (0..DESIGNS).step_by(1_009)
}

/// The place of each of a design's inputs among its values.
fn places(mut design: u64) -> [usize; 8] {
    let mut places = [0; 8];
    for (place, count) in places.iter_mut().zip(COUNTS).rev() {
        (*place, design) = ((design % count) as usize, design / count);
    }
    places
}

struct Runner<'r> {
    name: &'static str,
    expected: (u64, Sums),
    /// A quick one is run several times over, so that a round is long enough to time.
    repeats: u32,
    run: Box<dyn FnMut() -> Sums + 'r>,
    /// Nanoseconds for a design, in each round.
    times: Vec<f64>,
}

impl<'r> Runner<'r> {
    fn new(
        name: &'static str,
        expected: (u64, Sums),
        repeats: u32,
        run: impl FnMut() -> Sums + 'r,
    ) -> Runner<'r> {
        Runner {
            name,
            expected,
            repeats,
            run: Box::new(run),
            times: Vec::new(),
        }
    }

    fn round(&mut self) {
        let (start, (designs, expected)) = (Instant::now(), self.expected);
        for _ in 0..self.repeats {
            let found = black_box((self.run)());
            let is_right = found
                .iter()
                .zip(expected)
                .zip([0.0, 0.5, 0.001, 0.0])
                .all(|((a, b), off)| (a - b).abs() <= off);
            assert!(
                is_right,
                "{} gives {found:?}, and not {expected:?}",
                self.name
            );
        }
        self.times
            .push(start.elapsed().as_secs_f64() * 1e9 / (designs as f64 * f64::from(self.repeats)));
        self.times.sort_by(f64::total_cmp);
    }

    fn median(&self) -> f64 {
        self.times[self.times.len() / 2]
    }
}

fn sums(totals: Totals) -> Sums {
    [
        totals.kept as f64,
        totals.sums[0],
        totals.sums[1],
        totals.sums[2],
    ]
}

fn load(axes: [&str; 8]) -> Workload {
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/sweep.rules");
    workload(rules, &axes, &["cost", "cruise", "ratings"])
        .unwrap_or_else(|problems| panic!("{problems}"))
}

/// How much faster two threads are than one, with every size from 150 to 600: 45 million designs.
/// The sweep itself ends so soon that waking a second core is much of its time.
fn second_thread() -> f64 {
    let work = load(AXES.map(|axis| axis.trim_end_matches(":50")));
    let round = |_| {
        let [(one, alone), (two, together)] = [1, 2].map(|threads| {
            let start = Instant::now();
            (work.sweep(threads).kept, start.elapsed().as_secs_f64())
        });
        assert_eq!(one, two);
        alone / together
    };
    let mut gains: Vec<f64> = (0..ROUNDS).map(round).collect();
    gains.sort_by(f64::total_cmp);
    gains[ROUNDS / 2]
}

fn main() {
    let work = load(AXES);
    let (mut lua, mut rhai) = (scripts::LuaJit::start(), scripts::Rhai::compile());
    let mut runners = [
        Runner::new(
            "Rust by hand, with black_box",
            WHOLE,
            4,
            by_hand::with_black_box,
        ),
        Runner::new("Wainwright, sweep", WHOLE, 20, || sums(work.sweep(1))),
        Runner::new("Wainwright, sweep on two threads", WHOLE, 20, || {
            sums(work.sweep(2))
        }),
        Runner::new("Wainwright, shuffled", WHOLE, 2, || sums(work.shuffled())),
        Runner::new("Wainwright, ordinary evaluator", SAMPLE, 40, || {
            sums(work.one_by_one(sample()))
        }),
        Runner::new("Rhai", SAMPLE, 10, || rhai.run(sample())),
        Runner::new("LuaJIT", WHOLE, 4, || lua.run()),
        Runner::new("Rust by hand, hoisted", WHOLE, 20, by_hand::hoisted),
    ];
    for _ in 0..ROUNDS {
        runners.iter_mut().for_each(Runner::round);
    }

    println!(
        "Nanoseconds a design, over {ROUNDS} rounds. The tape uses {}.\n",
        work.vectors()
    );
    println!(
        "{:<36}{:>10}{:>10}{:>14}",
        "", "median", "best", "to hoisted"
    );
    let [rust, sweep, two, shuffled, evaluator, rhai, _, hoisted] =
        runners.each_ref().map(Runner::median);
    for runner in &runners {
        let (name, median, best) = (runner.name, runner.median(), runner.times[0]);
        println!(
            "{name:<36}{median:>10.2}{best:>10.2}{:>13.2}×",
            median / hoisted
        );
    }
    let gain = second_thread();
    println!();
    for (what, figure, target, is_met) in [
        (
            "sweep against hoisted Rust",
            sweep / hoisted,
            "at most 2",
            sweep <= 2.0 * hoisted,
        ),
        (
            "shuffled against unhoisted Rust",
            shuffled / rust,
            "at most 8",
            shuffled <= 8.0 * rust,
        ),
        (
            "evaluator faster than Rhai",
            rhai / evaluator,
            "at least 5",
            rhai >= 5.0 * evaluator,
        ),
        (
            "two threads faster than one",
            sweep / two,
            "at least 1.7",
            sweep >= 1.7 * two,
        ),
        ("  on 45 million designs", gain, "at least 1.7", gain >= 1.7),
    ] {
        println!(
            "{what:<36}{figure:>9.2}×  (target {target}: {})",
            if is_met { "met" } else { "MISSED" }
        );
    }
}
