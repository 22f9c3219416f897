//! Searches that one small addition to the rules could make far slower, each beside the plain one.

use crate::stopwatch::{milliseconds, report, wainwright};
use std::path::Path;

const AIRCRAFT: &str = "search gurps/aircraft --vary dr=1..40 --vary materials --maximize air_speed --top 1 --threads 1";
const ENGINE: &str = "--vary 'subassemblies[4].engines[1].power=100..400:1'";
/// The body's cargo changes the size of the wheels, so every design has a loop of its own to solve.
const CARGO: &str = "--vary 'subassemblies[1].cargo[1].volume=20..50:0.1'";
const ITEMS: &str = "search items.toml --vary 'items[1].n=0..19' --vary 'items[2].n=0..19' --vary 'items[3].n=0..9' --top 1";
const WIDE: &str =
    "search items.toml --vary 'items[*].n=0..99' --maximize goal --top 1 --threads 1";
/// Only the sheet reads this.
const LISTING: &str = r#"function fitted(g: Guns, p: Places): whole = sum(i.n for i in items if i.gun == g and i.at == p)
listing = ["{fitted(g, p)} x {g}, {p}" for p in Places for g in Guns if fitted(g, p) > 0]"#;

fn write_rules(folder: &Path, name: &str, more: &str) {
    let guns: String = (0..1_000)
        .map(|n| format!("  | G{n} | {} |\n", 1 + n % 7))
        .collect();
    let places: String = (0..9).map(|n| format!("  | P{n} |\n")).collect();
    let rules = format!(
        "ruleset items
table Guns
  | name | mass: t |
{guns}
table Places
  | name |
{places}
table Curve interpolate
  | key: t | value |
  | 0      | 0     |
  | 300    | 900   |
  | 1000   | 1000  |

part Item {{
  input gun: Guns
  input at: Places = \"P0\"
  input n: whole from 0 = 1
  mass: t = n * gun.mass
}}
input items: list of Item = []
mass: t = sum(items.mass)
violation heavy when mass > 500 t: \"Heavy.\"
{more}
"
    );
    std::fs::write(folder.join(name), rules).expect("a scratch file");
}

fn compare(folder: &Path, what: &str, [plain, hard]: [&str; 2], target: Option<f64>) {
    // They take turns, since the machine's speed drifts.
    let round = |_| [plain, hard].map(|search| milliseconds(wainwright(folder, search)));
    let mut rounds: Vec<[f64; 2]> = (0..if target.is_some() { 3 } else { 1 })
        .map(round)
        .collect();
    rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [plain, hard] = rounds[rounds.len() / 2];
    report(
        &format!("{what}: {hard:.0} ms against {plain:.0}"),
        hard / plain,
        "×",
        target,
    );
}

pub fn run() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let folder = scratch.path();
    for (what, axis) in [("an engine", ENGINE), ("its cargo", CARGO)] {
        let plain = format!("{AIRCRAFT} {axis}");
        let what = format!("the aircraft varying {what}, recommended");
        compare(
            folder,
            &what,
            [&plain, &format!("{plain} --with recommended")],
            Some(20.0),
        );
    }
    let vehicle = "items = [{ gun = 'G1' }, { gun = 'G2' }, { gun = 'G3' }]";
    std::fs::write(folder.join("items.toml"), vehicle).expect("a scratch file");
    write_rules(folder, "plain.rules", "goal = mass");
    let with_rule = |what: &str, search: &str, more: &str, target| {
        write_rules(folder, "hard.rules", more);
        let [plain, hard] =
            ["plain", "hard"].map(|rules| format!("{search} --rules ./{rules}.rules"));
        compare(folder, what, [&plain, &hard], target);
    };
    with_rule(
        "an unread value",
        &format!("{ITEMS} --maximize mass"),
        LISTING,
        Some(2.0),
    );
    for (what, goal) in [
        ("an interpolation", "goal = Curve[mass].value"),
        ("a loop", "goal: t starting at 0 = mass + goal / 10"),
        (
            "a goal seek",
            "goal = least x from 0 to 100 where x * x * 1 t >= mass",
        ),
        (
            "a sort of two inputs",
            "lighter = first(sort([items[1].mass, items[2].mass]))\ngoal = mass + lighter",
        ),
        (
            "a sort of all the inputs",
            "goal = mass + first(sort(items by mass)).mass",
        ),
    ] {
        with_rule(&format!("a million designs, {what}"), WIDE, goal, None);
    }
}
