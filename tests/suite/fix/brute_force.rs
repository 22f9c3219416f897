//! Holds `fix` to building every vehicle that differs in one input, on random rulesets.

use crate::harness::Folder;
use indexmap::IndexMap;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use std::cell::Cell;

const RULES: &str = r#"ruleset r
table Kinds
  | name | size |
  | A    | 3    |
  | B    | 40   |
  | C    | 11   |
  | D    | 25   |
input a: whole from 0 to 120 = 50
input b: whole from -20 to 20 = 0
input on: yes/no = no
input kind: Kinds = "A"
input extra: whole from 0 to 30 when on = 5
input things: list of Thing
part Thing {
  input count: whole from 1 to 12
  input sort: Kinds
  weight = count * sort.size
  violation tall when count > 10: "Tall."
}
looped: number starting at 0 = a + looped / 2
violation one when @: "One."
violation two when @: "Two."
"#;

const NUMBERS: &[&str] = &[
    "a",
    "a + b * 3",
    "a * (120 - a) / 30",
    "mod(a * 7, 61)",
    "abs(b - 9) * 9",
    "kind.size + b",
    "sum(things.weight)",
    "sum(things.weight) - a",
    "count(things) * 30",
    "(if on then extra * 4 else a)",
    "looped",
    "(looped with (a = a + b))",
];

/// Lists each vehicle that differs in one input, with that input's path and, for a number, its step.
fn neighbours(vehicle: &Value) -> Vec<(String, i64, Value)> {
    let mut all = Vec::new();
    let mut vary = |path: String, pointer: String, values: Vec<Value>| {
        for value in values {
            let mut changed = vehicle.clone();
            let own = changed.pointer_mut(&pointer).unwrap();
            let step = own
                .as_i64()
                .zip(value.as_i64())
                .map_or(0, |(a, b)| (a - b).abs());
            *own = value;
            all.push((path.clone(), step, changed));
        }
    };
    let numbers = |range: std::ops::RangeInclusive<i64>| range.map(Value::from).collect::<Vec<_>>();
    let kinds = || ["A", "B", "C", "D"].map(Value::from).to_vec();
    for (name, values) in [
        ("a", numbers(0..=120)),
        ("b", numbers(-20..=20)),
        ("extra", numbers(0..=30)),
        ("kind", kinds()),
        ("on", vec![json!(true), json!(false)]),
    ] {
        vary(name.to_owned(), format!("/{name}"), values);
    }
    for at in 0..2 {
        vary(
            format!("things[{}].count", at + 1),
            format!("/things/{at}/count"),
            numbers(1..=12),
        );
        vary(
            format!("things[{}].sort", at + 1),
            format!("/things/{at}/sort"),
            kinds(),
        );
        vary(
            format!("things[{}]", at + 1),
            "/things".to_owned(),
            vec![json!([vehicle["things"][1 - at]])],
        );
    }
    all
}

/// Says whether one changed input was needed, and enough.
fn compare(rules: &str, vehicle: &Value) -> Result<bool, TestCaseError> {
    let (folder, neighbours) = (Folder::new(), neighbours(vehicle));
    let fleet: String = neighbours
        .iter()
        .map(|(.., vehicle)| format!("{vehicle}\n"))
        .collect();
    folder
        .write("r.rules", rules)
        .write("v.json", vehicle.to_string())
        .write("all.jsonl", fleet);
    let found = folder
        .run("fix v.json --rules ./r.rules --format json")
        .json();
    if found["fine"] == true {
        return Ok(false);
    }
    let built = folder
        .run("build all.jsonl --rules ./r.rules --format json")
        .json_lines();
    prop_assert_eq!(built.len(), neighbours.len());
    let mut least: IndexMap<&str, i64> = IndexMap::new();
    for ((path, step, _), _) in neighbours
        .iter()
        .zip(built)
        .filter(|(_, built)| built["legal"] == true)
    {
        let known = least.entry(path).or_insert(*step);
        *known = (*known).min(*step);
    }
    let mut offered: IndexMap<&str, i64> = IndexMap::new();
    for fix in found["fixes"].as_array().unwrap() {
        if let [change] = &fix["changes"].as_array().unwrap()[..] {
            let number = |key: &str| {
                change[key]
                    .as_str()
                    .and_then(|text| text.parse::<i64>().ok())
            };
            let step = number("before")
                .zip(number("after"))
                .map_or(0, |(a, b)| (a - b).abs());
            let known = offered
                .entry(change["path"].as_str().unwrap())
                .or_insert(step);
            *known = (*known).min(step);
        }
    }
    prop_assert_eq!(
        offered.len(),
        least.len().min(5),
        "{:?} against {:?}",
        &offered,
        &least
    );
    for (path, step) in offered {
        prop_assert_eq!(Some(&step), least.get(path), "{}", path);
    }
    Ok(!least.is_empty())
}

#[test]
fn where_one_input_is_enough_it_finds_the_smallest_step() {
    let check = (select(NUMBERS), select(&["<", ">", ">", "!="][..]), 0..130)
        .prop_map(|(number, comparison, edge)| format!("{number} {comparison} {edge}"));
    let (kind, count) = (|| select(&["A", "B", "C", "D"][..]), || 1..=11);
    let vehicle = (
        0..=120,
        -20..=20,
        any::<bool>(),
        kind(),
        [(count(), kind()), (count(), kind())],
    )
        .prop_map(|(a, b, on, kind, things)| {
            let things = things.map(|(count, sort)| json!({"count": count, "sort": sort}));
            json!({"a": a, "b": b, "on": on, "extra": 5, "kind": kind, "things": things})
        });
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |count| count.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };
    let telling = Cell::new(0);
    let test = |(one, two, vehicle): (String, String, Value)| {
        let rules = RULES.replacen('@', &one, 1).replacen('@', &two, 1);
        telling.set(telling.get() + u32::from(compare(&rules, &vehicle)?));
        Ok(())
    };
    TestRunner::new(config)
        .run(&(check.clone(), check, vehicle), test)
        .unwrap();
    assert!(
        telling.get() > cases / 5,
        "only {} cases had a fix of one input",
        telling.get()
    );
}
