//! `wainwright search`

mod cliffs;
mod improve;
mod parts;

use crate::harness::{Folder, project, snapshot};
use serde_json::{Value, json};

pub const CARTS: &str = r#"ruleset carts
unit gp
table Frames
  | name  | capacity: lb | cost: gp |
  | Cart  | 600          | 15       |
  | Wagon | 2,000        | 35       |
  | Coach | 1,500        | 100      |
input frame: Frames = "Cart"
input horses: whole from 1 to 4 = 1
input ballast: lb from 0 = 0
input sprung: yes/no = no
input tax: percent from 0% to 5% = 0
input cargo: list of Load = []
part Load {
  input name: text
  input count: whole from 1 = 1
  violation toppling when count > 8: "Too high."
}
load: lb = ballast + sum(cargo.count) * 100 lb
speed: mph = horses * 2000 lb / (load + 1000 lb) * 1 mph
cost: gp = (frame.cost + horses * 20 gp + (if sprung then 5 gp else 0)) * (1 + tax)
violation overloaded when load > frame.capacity: "Too heavy."
violation crowded when horses > 2 and frame == "Cart": "Too many horses."
house rule free-horses "Horses are free" { change cost = frame.cost }
"#;

const SWEEP: &str = "search ./sweep.rules --vary chassis --vary engine --vary size=150..600:50 --vary turbo=0..5 \
    --vary fuel=20..80:30 --vary suspension --vary armor=0..12:2 --vary aural=0..4 --format json";

pub fn carts() -> Folder {
    let folder = Folder::new();
    folder.write("carts.rules", CARTS).write(
        "cart.toml",
        "title = \"Hay cart\"\nruleset = \"./carts.rules\"\ncargo = [{ name = \"Hay\", count = 4 }, { name = \"Ale\" }]\n",
    );
    folder
}

pub fn search(folder: &Folder, arguments: &str) -> Value {
    folder
        .run(&format!("search cart.toml {arguments} --format json"))
        .json()
}

/// One value of each winner.
pub fn each(found: &Value, name: &str) -> Value {
    found["best"]
        .as_array()
        .unwrap()
        .iter()
        .map(|winner| winner["values"][name].clone())
        .collect()
}

pub fn counts(found: &Value) -> [u64; 4] {
    ["tried", "legal", "kept", "failed"].map(|count| found[count].as_u64().unwrap())
}

#[test]
fn the_winners_are_ranked_in_a_table() {
    let arguments = "search cart.toml --vary frame --vary horses --maximize speed --where 'cost <= 100 gp' --top 4";
    let folder = carts();
    let formats = ["text", "markdown", "csv"].map(|format| {
        folder
            .run(&format!("{arguments} --format {format}"))
            .exits(0)
            .out
    });
    snapshot("search-table", &formats.join("\n").replace('\r', ""));
    folder
        .run(&format!("{arguments} --format html"))
        .exits(0)
        .prints("<table")
        .prints("Hay cart: highest speed");
}

#[test]
fn only_legal_designs_that_meet_every_condition_are_kept() {
    // A cart takes no more than two horses, and 100 gp buys no coach and no wagon with four.
    let found = search(
        &carts(),
        "--vary frame --vary horses --maximize speed --where 'cost <= 100 gp' --where 'horses > 1'",
    );
    assert_eq!(counts(&found), [12, 10, 3, 0]);
    assert_eq!(
        (each(&found, "frame"), each(&found, "horses")),
        (json!(["Wagon", "Cart", "Wagon"]), json!([3, 2, 2]))
    );
    assert_eq!(found["best"][0]["goals"], json!({"speed": 4}));
    assert_eq!(
        found["best"][0]["varied"],
        json!({"frame": "Wagon", "horses": 3})
    );
}

#[test]
fn two_goals_give_the_trade_off_front() {
    let found = search(
        &carts(),
        "--vary frame --vary horses --vary sprung --maximize speed --minimize cost",
    );
    assert_eq!(
        (each(&found, "horses"), each(&found, "cost")),
        (json!([4, 3, 2, 1]), json!([115, 95, 55, 35]))
    );
    let ends = search(
        &carts(),
        "--vary frame --vary horses --maximize speed --minimize cost --top 2",
    );
    assert_eq!(
        (each(&ends, "horses"), &ends["front"]),
        (json!([4, 1]), &json!(4))
    );
}

#[test]
fn house_rules_waivers_and_settings_hold_for_every_design() {
    let found = search(
        &carts(),
        "--vary horses --minimize cost --with free-horses --set waive=crowded --set frame=Cart",
    );
    assert_eq!(
        (counts(&found), each(&found, "cost")),
        ([4, 4, 4, 0], json!([15, 15, 15, 15]))
    );
}

#[test]
fn values_are_ranges_with_units_or_lists() {
    let folder = carts();
    let values = |vary: &str, name| {
        each(
            &search(&folder, &format!("--set frame=Wagon --vary '{vary}'")),
            name,
        )
    };
    assert_eq!(
        values("ballast=0..0.3:0.1", "ballast"),
        json!([0, 0.1, 0.2, 0.3])
    );
    assert_eq!(
        values("ballast = 0..0.5 ton:0.25", "ballast"),
        json!([0, 500, 1000])
    );
    assert_eq!(
        values("ballast=100..1,100:0.25 ton", "ballast"),
        json!([100, 600, 1100])
    );
    assert_eq!(values("ballast=5,1,5", "ballast"), json!([5, 1]));
    assert_eq!(
        values("ballast=1,000, 0.1 ton", "ballast"),
        json!([1000, 200])
    );
    assert_eq!(
        values("tax", "tax"),
        json!([0, 0.01, 0.02, 0.03, 0.04, 0.05])
    );
    assert_eq!(values("tax=1..2%:0.5", "tax"), json!([0.01, 0.015, 0.02]));
    assert_eq!(
        values("frame=coach, Cart", "frame"),
        json!(["Coach", "Cart"])
    );
}

#[test]
fn the_inputs_of_items_can_be_varied() {
    let found = search(
        &carts(),
        "--set frame=Wagon --vary cargo[1].count=1..12 --vary 'cargo[\"Ale\"].count=1..3' --maximize load --top 1",
    );
    assert_eq!(counts(&found), [36, 24, 24, 0]);
    assert_eq!(
        found["best"][0]["varied"],
        json!({"cargo[1].count": 8, "cargo[2].count": 3})
    );
}

#[test]
fn with_no_winner_it_says_what_turned_the_most_away() {
    let folder = carts();
    let arguments = "--vary horses --vary ballast=200..400:100 --maximize speed";
    folder
        .run(&format!("search cart.toml {arguments}"))
        .exits(1)
        .prints("none is legal")
        .prints("`overloaded` turns away 12 of 12");
    assert_eq!(
        search(&folder, arguments)["turned_away"][1],
        json!({"name": "crowded", "count": 6, "of": 12})
    );
    folder
        .run("search cart.toml --vary horses --where 'cost < 1 gp'")
        .exits(1)
        .prints("`cost < 1 gp` turns away 4 of 4");
}

#[test]
fn a_design_that_fails_is_counted_and_the_search_goes_on() {
    let folder = carts();
    let arguments = "--set frame=Wagon --vary horses=0..4 --maximize '1 / (horses - 2)'";
    let found = search(&folder, arguments);
    assert_eq!(
        (counts(&found), each(&found, "horses")),
        ([5, 3, 3, 2], json!([3, 4, 1]))
    );
    folder
        .run(&format!("search cart.toml {arguments}"))
        .exits(0)
        .reports("has horses = 0")
        .reports("it must be at least 1");
    folder
        .run("search cart.toml --vary horses=1,2 --maximize 'horses / 0'")
        .exits(2)
        .reports("divides by zero");
}

#[test]
fn a_design_that_needs_a_missing_input_is_not_legal() {
    let folder = carts();
    folder.write(
        "carts.rules",
        format!("{CARTS}input spring_rate: number\nride = if sprung then spring_rate else 0\n"),
    );
    assert_eq!(
        counts(&search(&folder, "--vary sprung --minimize cost")),
        [2, 1, 1, 1]
    );
}

#[test]
fn an_input_that_leaves_its_bounds_only_in_a_what_if_is_legal_to_a_search_and_to_a_build() {
    let folder = Folder::new();
    folder.write(
        "r.rules",
        "ruleset r\ninput x = 1\ninput y: number from x = 2\nlater = y with (x = 3)",
    );
    let found = folder
        .run("search r.rules --vary x=1..3 --format json")
        .exits(0)
        .json();
    assert_eq!(
        (counts(&found), &found["best"][0]["legal"]),
        ([3, 2, 2, 1], &json!(true))
    );
}

#[test]
fn a_very_long_chain_of_formulas_can_be_searched() {
    let folder = carts();
    let chain: String = (1..=5000)
        .map(|link| format!("link{link} = link{} + 1\n", link - 1))
        .collect();
    folder.write("carts.rules", format!("{CARTS}link0 = horses\n{chain}"));
    assert_eq!(
        search(&folder, "--vary horses --maximize link5000 --top 1")["best"][0]["goals"]["link5000"],
        5002
    );
}

#[test]
fn a_million_designs_give_the_same_winners_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write(
        "sweep.rules",
        std::fs::read(project("tests/bench/search/sweep.rules")).unwrap(),
    );
    for goals in [
        "--maximize body --top 20",
        "--maximize 'floor(cruise, 20)' --minimize 'ceil(cost, 5000)'",
    ] {
        let runs = [1, 2, 7].map(|threads| {
            folder
                .run(&format!("{SWEEP} {goals} --threads {threads}"))
                .exits(0)
                .json()
        });
        assert_eq!(counts(&runs[0]), [1_008_000, 351_560, 351_560, 0]);
        assert!(runs[0] == runs[1] && runs[0] == runs[2]);
    }
}

#[test]
fn noise_does_not_break_a_tie() {
    // 0.1 × 3 is a little more than 0.3 to a computer.
    let found = search(
        &carts(),
        "--vary sprung --maximize 'if sprung then 0.1 * 3 else 0.3'",
    );
    assert_eq!(each(&found, "sprung"), json!([false, true]));
}

#[test]
fn a_grid_that_is_too_large_is_refused_but_can_be_sampled() {
    let (folder, vast) = (
        carts(),
        "--vary ballast=0..100000:0.000001 --vary horses --vary frame",
    );
    folder
        .run(&format!("search cart.toml {vast}"))
        .exits(2)
        .reports("1,200,000,000,012 designs")
        .reports("a larger step")
        .reports("Add --improve");
    let found = search(&folder, &format!("{vast} --sample 20000"));
    // About 0.8% of the ballasts fit: 100 lb on the cart with half the teams, 1,500 lb on the wagon and 1,000 on the coach.
    assert!(
        found["tried"] == 20_000 && (120..220).contains(&counts(&found)[1]),
        "{:?}",
        counts(&found)
    );
}

#[test]
fn saved_winners_build_to_the_same_values() {
    let folder = carts();
    let arguments = "--vary frame --vary tax --vary cargo[2].count=1..3 --maximize 'cost * load' --with free-horses --top 2 --save out/best";
    let found = search(&folder, arguments);
    for (winner, rank) in found["best"].as_array().unwrap().iter().zip(1..) {
        let built = folder
            .run(&format!("build out/best/cart-{rank}.toml --format json"))
            .exits(0)
            .json();
        assert_eq!(
            (&built["values"], &built["house_rules"]),
            (&winner["values"], &json!(["free-horses"]))
        );
    }
    folder
        .run(&format!("search cart.toml {arguments}"))
        .exits(2)
        .reports("is there already");
}

#[test]
fn every_pack_agrees_with_building_each_design() {
    let numbers = |range: std::ops::RangeInclusive<u32>, step| {
        range
            .step_by(step)
            .map(|n| n.to_string())
            .collect::<Vec<_>>()
    };
    let names = |names: &[&str]| {
        names
            .iter()
            .map(|name| name.to_string())
            .collect::<Vec<_>>()
    };
    let packs = [
        (
            "kage/runabout",
            "max_speed",
            [
                ("engine_size", numbers(100..=700, 300)),
                ("chassis", names(&["Mini", "Large"])),
            ],
        ),
        (
            "gurps/reference-car",
            "loaded_weight",
            [
                ("tl", numbers(4..=8, 2)),
                ("subassemblies[1].engines[1].power", numbers(20..=80, 60)),
            ],
        ),
        (
            "gurps-quick/family-car",
            "top_speed",
            [
                ("power", numbers(5..=605, 300)),
                ("charged", names(&["no", "yes"])),
            ],
        ),
        (
            "exp/sedan",
            "speed",
            [
                ("passengers", numbers(1..=7, 3)),
                ("base_speed", numbers(62..=72, 10)),
            ],
        ),
        (
            "side-world/hurley",
            "occupants",
            [
                ("occupants", numbers(1..=21, 10)),
                ("engine_upgrades", numbers(0..=9, 9)),
            ],
        ),
    ];
    let folder = Folder::new();
    for (vehicle, goal, [(first, firsts), (second, seconds)]) in packs {
        let settings = firsts.iter().flat_map(|a| {
            seconds
                .iter()
                .map(move |b| format!("--set {first}={a} --set {second}={b}"))
        });
        let built = settings.map(|settings| {
            folder
                .run(&format!("build {vehicle} {settings} --format json"))
                .json()
        });
        let mut expected: Vec<Value> = built
            .filter(|built| built["legal"] == true && built["errors"] == json!([]))
            .collect();
        expected.sort_by(|a, b| {
            b["values"][goal]
                .as_f64()
                .partial_cmp(&a["values"][goal].as_f64())
                .unwrap()
        });
        let vary = format!(
            "--vary '{first}={}' --vary '{second}={}'",
            firsts.join(", "),
            seconds.join(", ")
        );
        let run = folder
            .run(&format!(
                "search {vehicle} {vary} --maximize {goal} --format json --verbose"
            ))
            .exits(0);
        let values = |all: &[Value]| {
            all.iter()
                .map(|design| design["values"].clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            values(run.json()["best"].as_array().unwrap()),
            values(&expected),
            "{vehicle}"
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let folder = carts();
    let mut command = folder.command(
        "search cart.toml --vary ballast=0..90:0.000000001 --minimize speed --verbose --threads 1 --format json",
    );
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // By the time that it says how it will search, it is listening.
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    messages.read_line(&mut String::new()).unwrap();
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let found: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let [tried, legal, ..] = counts(&found);
    assert!(found["stopped"] == true && tried < 90_000_000_001 && legal == tried);
    assert_eq!(
        found["best"].as_array().unwrap().len() as u64,
        tried.min(10)
    );
}
