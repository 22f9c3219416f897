//! `odds`. Expected chances are counted by hand, or by brute force here.

use crate::harness::{Folder, snapshot};
use crate::roll::scrapyard;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub fn odds(folder: &Folder, formula: &str, flags: &str) -> Value {
    let odds = folder
        .run(&format!(
            "odds scrap.rules '{formula}' {flags} --format json"
        ))
        .exits(0)
        .json();
    let total: f64 = odds["outcomes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|outcome| number(&outcome["probability"]))
        .sum();
    close(total + number(&odds["failed"]), 1.0);
    odds
}

pub fn exact(folder: &Folder, formula: &str, flags: &str) -> Value {
    let odds = odds(folder, formula, flags);
    assert_eq!(odds["method"], "exact", "{formula}");
    odds
}

pub fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

pub fn chance(odds: &Value, value: impl Into<Value>) -> f64 {
    let value = value.into();
    let found = odds["outcomes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|outcome| outcome["value"] == value);
    found.map_or(0.0, |outcome| number(&outcome["probability"]))
}

#[track_caller]
pub fn close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-10 * expected.abs(),
        "{found} is not {expected}"
    );
}

#[test]
fn chances_are_exact_for_every_kind_of_value() {
    let folder = scrapyard();
    // 3d6 is 13 or more in 56 ways of 216, and 2d6 is 7 or more in 21 of 36.
    let (fast, slow) = (56.0 / 216.0, 160.0 / 216.0);
    let cases = [
        ("hull", json!("Van"), 2.0 / 6.0),
        ("Hulls", json!("Bus"), 1.0 / 6.0),
        ("seats", json!(2), 1.0 / 4.0),
        ("hull.seats", json!(35), 1.0 / 36.0),
        ("2d6 + 1", json!(8), 1.0 / 6.0),
        ("speed > 120 kph", json!(true), fast),
        ("drive", json!("Legs"), slow * 0.3),
        (
            "drive",
            json!("Jets \"Mk²\""),
            slow * 0.1 + fast * 21.0 / 36.0,
        ),
        ("2d6 == 7", json!(true), 1.0 / 6.0),
        ("1d20 > 1d20", json!(true), 19.0 / 40.0),
        ("haunted", json!(true), 0.13),
        ("rust", json!(0.21), 0.01),
        ("roll Omens", json!("Bad"), 12.0 / 36.0),
        ("dents", json!([1, 2, 3]), 1.0 / 64.0),
        ("captain", json!("Mate"), 0.5),
        ("captain.skill", json!(1), 0.5 + 0.5 / 6.0),
        ("count(boot)", json!(2), 1.0 / 5.0),
        ("sum(boot.worth)", json!(400), 1.0 / 5.0 / 36.0 / 16.0),
        ("roll Hulls where mass > 500 kg", json!("Bus"), 1.0 / 3.0),
        ("roll Hulls where name != \"Van\"", json!("Bus"), 1.0 / 4.0),
        (
            "(roll 1 times Finds[\"Boot\"] where worth > 0 and needs == 0)[1]",
            json!("Jack"),
            4.0 / 5.0,
        ),
        ("spare_seats == seats", json!(true), 1.0),
        ("0.1 * (roll 1d3) + 0.1 * (roll 1d3)", json!(0.4), 3.0 / 9.0),
    ];
    for (formula, value, expected) in cases {
        close(chance(&exact(&folder, formula, ""), value), expected);
    }
    close(chance(&exact(&folder, "seats", "--set hull=Van"), 3), 0.25);
}

#[test]
fn a_hundred_dice_are_convolved() {
    let odds = exact(&scrapyard(), "100d20", "");
    assert_eq!(
        (
            odds["outcomes"].as_array().unwrap().len(),
            &odds["mean"],
            &odds["percentiles"]["50"]
        ),
        (1901, &json!(1050), &json!(1050))
    );
    close(chance(&odds, 100), 20f64.powi(-100));
    close(chance(&odds, 1999), 100.0 * 20f64.powi(-100));
}

#[test]
fn independent_rolls_are_convolved_however_they_are_written() {
    let folder = scrapyard();
    let inputs: String = (0..12)
        .map(|n| format!("input w{n}: whole = roll 1d20\n"))
        .collect();
    let names: Vec<String> = (0..12).map(|n| format!("w{n}")).collect();
    folder.write(
        "scrap.rules",
        format!(
            "ruleset scrap\n{inputs}total: whole = {}\ninput all = roll 12 times 1d20",
            names.join(" + ")
        ),
    );
    let expected = exact(&folder, "12d20", "");
    for formula in [
        "total".to_owned(),
        "sum(all)".to_owned(),
        format!("sum({})", names.join(", ")),
    ] {
        let found = exact(&folder, &formula, "");
        (12..=240).for_each(|total| close(chance(&found, total), chance(&expected, total)));
    }
    close(
        chance(&exact(&folder, "max(all) == 20", ""), false),
        0.95f64.powi(12),
    );
    close(
        chance(&exact(&folder, "total > 239", ""), true),
        20f64.powi(-12),
    );
    close(
        number(&exact(&folder, "total", "--set w3=1")["mean"]),
        11.0 * 10.5 + 1.0,
    );
}

#[test]
fn terms_that_share_dice_are_not_taken_for_independent() {
    let folder = scrapyard();
    folder.write(
        "scrap.rules",
        "ruleset scrap\ninput a = roll 1d30\ninput b = roll 1d30\ninput c = roll dice(1, a)\nd = a + b",
    );
    type Formula = fn(i32, i32, i32) -> i32;
    let cases: [(&str, Formula); 3] = [
        ("d - a + c", |_, b, c| b + c),
        ("(a - c) * b", |a, b, c| (a - c) * b),
        ("max(d, c * 2) - b", |a, b, c| (a + b).max(c * 2) - b),
    ];
    for (written, formula) in cases {
        let mut expected = BTreeMap::new();
        for (a, b) in (1..=30).flat_map(|a| (1..=30).map(move |b| (a, b))) {
            (1..=a).for_each(|c| {
                *expected.entry(formula(a, b, c)).or_insert(0.0) += 1.0 / f64::from(900 * a)
            });
        }
        let found = exact(&folder, written, "");
        expected
            .into_iter()
            .for_each(|(value, expected)| close(chance(&found, value), expected));
    }
}

#[test]
fn failures_are_counted_and_shown() {
    let folder = scrapyard();
    let omen = exact(&folder, "omen", "");
    close(number(&omen["failed"]), 0.87);
    assert_eq!(omen["failures"][0]["code"], "does-not-apply");
    let divided = exact(
        &folder,
        "12 / ((roll 1d4) - 1) + sum(roll 9 times 1d20)",
        "",
    );
    close(number(&divided["failures"][0]["probability"]), 0.25);
    close(number(&divided["mean"]), (12.0 + 6.0 + 4.0) / 3.0 + 94.5);
    folder
        .run("odds scrap.rules '1 / (seats - seats)'")
        .exits(2)
        .reports("divides by zero");
}

#[test]
fn open_ended_rolls_are_sampled_within_the_margin() {
    let folder = scrapyard();
    let found = odds(&folder, "count(roll 2 times Finds[\"Common\"])", "");
    assert_eq!(
        (&found["method"], &found["samples"]),
        (&json!("sampled"), &json!(100_000))
    );
    // One throw in five that stands is a lucky find, which adds one and starts again.
    assert!((chance(&found, 2) - 0.64).abs() < number(&found["margin"]) * 2.0);
    assert!((number(&found["mean"]) - 2.5).abs() < number(&found["mean_margin"]) * 2.0);
    close(number(&found["margin"]), 0.98 / 100_000f64.sqrt());
}

#[test]
fn a_sample_is_the_vehicles_that_roll_makes() {
    let folder = scrapyard();
    let rolled = folder
        .run("roll scrap.rules --seed 0 --count 500 --format json")
        .json_lines();
    let mean = rolled
        .iter()
        .map(|vehicle| number(&vehicle["values"]["loot"]))
        .sum::<f64>()
        / 500.0;
    close(
        number(&odds(&folder, "loot", "--samples 500")["mean"]),
        mean,
    );
    assert_ne!(
        number(&odds(&folder, "loot", "--samples 500 --seed 1")["mean"]),
        mean
    );
}

#[test]
fn house_rules_are_shown_before_and_after() {
    let folder = scrapyard();
    let tuned = exact(&folder, "speed", "--with tuned");
    assert_eq!(
        (&tuned["before"]["mean"], &tuned["mean"], &tuned["unit"]),
        (&json!(105), &json!(140), &json!("kph"))
    );
    let new = folder
        .run("odds scrap.rules coats --with painted --format json")
        .exits(0)
        .reports("no odds from before");
    assert_eq!(
        (&new.json()["mean"], &new.json()["before"]),
        (&json!(2.5), &Value::Null)
    );
}

#[test]
fn the_odds_from_before_keep_what_the_vehicle_says_to_a_rule_that_is_turned_off() {
    let folder = Folder::new();
    let rules = "ruleset g
input luck: whole = roll 1d6
score = luck
house rule bonus {
  input extra: whole = 1
  change score = previous + extra
}";
    folder.write("g.rules", rules).write(
        "v.toml",
        "ruleset = './g.rules'\nhouse_rules = ['bonus']\nextra = 10",
    );
    let means = |flags: &str| {
        let odds = folder
            .run(&format!(
                "odds v.toml score --without bonus {flags} --format json"
            ))
            .exits(0)
            .json();
        json!([odds["before"]["mean"], odds["mean"]])
    };
    assert_eq!(
        (means(""), means("--set luck=2")),
        (json!([13.5, 3.5]), json!([12, 2]))
    );
}

#[test]
fn a_mistaken_question_or_vehicle_is_refused() {
    let folder = scrapyard();
    folder
        .run("odds scrap.rules sped")
        .exits(2)
        .reports("Did you mean `speed`?");
    folder
        .run("odds scrap.rules 0d6")
        .exits(2)
        .reports("at least one die");
    folder
        .run("odds scrap.rules speed --set hull=Tank")
        .exits(2)
        .reports("Tank");
    folder
        .run("odds scrap.rules speed --set captain=Cook")
        .exits(2)
        .reports("Cook");
    folder
        .run("odds scrap.rules 'sum(roll 10_000 times 10000d1000)'")
        .exits(2)
        .reports("more steps");
    folder
        .run("explain scrap.rules 'roll 2d6'")
        .exits(2)
        .reports("only rolled in an input's default");
    folder.write(
        "t.rules",
        "ruleset t\ninput a = roll 1d6\ninput b = roll 1d6\nerror odd when a > 6: \"No die shows {a}.\"",
    );
    folder
        .run("odds t.rules b --set a=7")
        .exits(2)
        .reports("No die shows 7.");
}

#[test]
fn histograms() {
    let folder = scrapyard();
    let questions = [
        "drive",
        "omen",
        "haunted",
        "100d20",
        "speed --with tuned",
        "loot --samples 2000",
        "'2 ^ (roll 3d6) * seats'",
    ];
    snapshot(
        "odds-histograms",
        &questions
            .map(|question| {
                folder
                    .run(&format!("odds scrap.rules {question}"))
                    .exits(0)
                    .out
            })
            .join("\n"),
    );
}
