//! The odds of the packs that use dice, against chances worked out from their books' tables.
//!
//! EXP rolls again on Ref's Own Table, so a row of its d100 tables has as many chances in 99 as it has numbers.

use crate::harness::{Folder, project};
use serde_json::Value;

fn odds(arguments: &str) -> Value {
    let odds = Folder::new()
        .run(&format!("odds {arguments} --format json"))
        .exits(0)
        .json();
    assert_eq!(odds["failed"], 0.0, "{arguments}");
    odds
}

fn exact(arguments: &str) -> Value {
    let odds = odds(arguments);
    assert_eq!(odds["method"], "exact", "{arguments}");
    odds
}

fn outcomes(odds: &Value) -> &[Value] {
    odds["outcomes"].as_array().unwrap()
}

fn chance(odds: &Value, value: impl Into<Value>) -> &Value {
    let value = value.into();
    let found = outcomes(odds)
        .iter()
        .find(|outcome| outcome["value"] == value);
    &found.unwrap_or_else(|| panic!("no {value} in {odds}"))["probability"]
}

#[track_caller]
fn close(found: &Value, expected: f64) {
    assert!(
        (found.as_f64().unwrap() - expected).abs() <= 1e-10 * expected.abs(),
        "{found} is not {expected}"
    );
}

/// Every outcome, with how many numbers on the die give it.
#[track_caller]
fn assert_shares<T: Into<Value> + Copy>(odds: &Value, shares: &[(T, u32)]) {
    let all: u32 = shares.iter().map(|(_, share)| share).sum();
    assert_eq!(outcomes(odds).len(), shares.len(), "{odds}");
    for &(value, share) in shares {
        close(chance(odds, value), f64::from(share) / f64::from(all));
    }
}

#[track_caller]
fn assert_spread(odds: &Value, lowest: f64, mean: f64, highest: f64) {
    close(&outcomes(odds)[0]["value"], lowest);
    close(&odds["mean"], mean);
    close(&outcomes(odds).last().unwrap()["value"], highest);
}

#[test]
fn exp_rolls_again_on_the_refs_own_table() {
    let formats = [
        ("Cargo", 20),
        ("Leisure", 45),
        ("Passenger", 25),
        ("Self Powered", 9),
    ];
    assert_shares(&exact("exp primary_format"), &formats);
    let uses = [
        ("High Performance", 20),
        ("Industrial", 35),
        ("Military", 5),
        ("Recreational", 39),
    ];
    assert_shares(&exact("exp secondary_use"), &uses);
    assert_shares(
        &exact("exp base_handling"),
        &[(3, 5), (4, 15), (5, 30), (6, 30), (7, 15), (8, 4)],
    );
}

#[test]
fn exp_fuel_is_rolled_only_for_an_engine() {
    let fuel = exact("exp fuel_type");
    close(chance(&fuel, "Nuclear"), 90.0 / 99.0 * 16.0 / 97.0);
    close(chance(&fuel, "None"), 9.0 / 99.0);
    close(
        chance(&exact("exp has_range"), true),
        90.0 / 99.0 * 85.0 / 97.0,
    );
    assert_spread(
        &exact("exp base_range --set primary_format=Cargo --set fuel_type=Nuclear"),
        1500.0,
        3750.0,
        6000.0,
    );
}

#[test]
fn exp_house_rules_fill_in_and_reshape_tables() {
    let fuel = exact("exp fuel_type --with steam-power");
    close(chance(&fuel, "Steam"), 90.0 / 99.0 * 3.0 / 100.0);
    close(chance(&fuel, "Nuclear"), 90.0 / 99.0 * 16.0 / 100.0);
    close(
        chance(&exact("exp secondary_use --with militias"), "Military"),
        22.0 / 99.0,
    );
    assert_spread(
        &exact("exp base_speed --with worn-engines"),
        4.0,
        26.0,
        48.0,
    );
}

#[test]
fn exp_sums_its_dice() {
    assert_spread(&exact("exp base_speed"), 6.0, 39.0, 72.0);
    let acceleration = exact("exp base_acceleration");
    assert_spread(&acceleration, 1.0, 10.5, 20.0);
    assert_eq!(outcomes(&acceleration).len(), 191, "every tenth");
}

#[test]
fn exp_passengers_are_spread_evenly_over_the_stated_range() {
    let vans = exact("exp passengers --set primary_format=Passenger --set vehicle_type=Van");
    assert_shares(
        &vans,
        &[8, 9, 10, 11, 12, 13].map(|passengers| (passengers, 1)),
    );
}

#[test]
fn exp_rolls_for_accessories_by_use() {
    let industrial = exact("exp use_rolls --set secondary_use=Industrial");
    assert_spread(&industrial, 1.0, 1.642_433_919_1, 8.0);
    close(
        chance(&industrial, 8),
        0.5 * 0.25 * 0.13 * 0.07 * 0.04 * 0.02 * 0.01,
    );
    for dicey in ["Military", "'High Performance'"] {
        assert_shares(
            &exact(&format!("exp use_rolls --set secondary_use={dicey}")),
            &[(1, 1), (2, 1), (3, 1)],
        );
    }
    let short_bus = "--set primary_format=Passenger --set 'vehicle_type=Short Bus'";
    assert_shares(
        &exact(&format!(
            "exp use_rolls --set secondary_use=Recreational {short_bus}"
        )),
        &[(1, 20), (2, 10)],
    );
}

#[test]
fn exp_rolls_again_for_an_accessory_that_the_vehicle_is_too_small_for() {
    let accessory = |format: &str, kind: &str, passengers: u32| {
        exact(&format!(
            "exp first(use_accessories).name --set secondary_use=Recreational \
             --set primary_format={format} --set 'vehicle_type={kind}' --set passengers={passengers}"
        ))
    };
    // The Bar and the Bath have 8 numbers each, the Jacuzzi 2 and the Steam Room 1.
    close(
        chance(&accessory("Leisure", "Sedan", 3), "Fridge"),
        12.0 / 80.0,
    );
    close(chance(&accessory("Leisure", "Sedan", 4), "Bar"), 8.0 / 88.0);
    close(chance(&accessory("Leisure", "Van", 4), "Bath"), 8.0 / 96.0);
    close(
        chance(&accessory("Cargo", "Half Ton", 3), "Jacuzzi"),
        2.0 / 91.0,
    );
}

#[test]
fn exp_redirects_give_as_many_accessories_as_they_should() {
    // The mean number of accessories from one roll on each table, which the four redirecting tables fix between them.
    let (mut general, mut normal, mut special, mut military) = (1.0, 1.0, 1.0, 1.0);
    for _ in 0..100 {
        general = (20.0 + 75.0 * normal + 4.0 * special) / 99.0;
        normal = (81.0 + 3.0 * military + 4.0 * special + 11.0 * 2.0 * normal) / 99.0;
        special = (96.0 + 2.0 * 2.0 * normal + 2.0 * special) / 99.0;
        military = (59.0 + 10.0 * (general + military) + 30.0 * (1.0 + military)) / 99.0;
    }
    for (list, expected, within) in [
        ("general_accessories", general, 0.04),
        ("use_accessories", 2.0 * military, 0.15),
    ] {
        let odds = odds(&format!(
            "exp count({list}) --set secondary_use=Military --samples 5000"
        ));
        let mean = odds["mean"].as_f64().unwrap();
        assert!(
            (mean - expected).abs() < within,
            "{list}: {mean} is not near {expected}"
        );
    }
}

#[test]
fn exp_locomotion_follows_the_speed_column() {
    let at = |speed: u32, formula: &str| {
        let fast = r#"[{table="High Performance", name="Speed +50%"}]"#;
        exact(&format!(
            "exp {formula} --set primary_format=Cargo --set 'secondary_use=High Performance' \
             --set 'use_accessories={fast}' --set base_speed={speed}"
        ))
    };
    let (slow, medium, fast) = (8, 9, 66);
    #[rustfmt::skip]
    assert_shares(&at(slow, "locomotion"), &[
        ("Anti-Gravity", 2), ("Chemical Slide", 4), ("Electromagnetic Legs", 4), ("Jets", 5), ("Magnetic", 5), ("Pistons", 5),
        ("Pods", 5), ("Propellers", 3), ("Sails", 2), ("Skis", 2), ("Slog Bag", 2), ("Tracks", 24), ("Wheels", 36),
    ]);
    #[rustfmt::skip]
    assert_shares(&at(medium, "locomotion"), &[
        ("Anti-Gravity", 5), ("Jets", 10), ("Magnetic", 5), ("Pistons", 14), ("Propellers", 14), ("Tracks", 25), ("Wheels", 26),
    ]);
    assert_shares(
        &at(fast, "locomotion"),
        &[
            ("Anti-Gravity", 10),
            ("Jets", 10),
            ("Magnetic", 35),
            ("Propellers", 44),
        ],
    );

    close(
        chance(&at(slow, "secondary_locomotion"), "Skis"),
        10.0 / 99.0 * 9.0 / 99.0,
    );
    close(
        chance(&at(medium, "secondary_locomotion"), "Balloons"),
        24.0 / 99.0 * 10.0 / 99.0,
    );
    close(
        chance(&at(fast, "secondary_locomotion"), "Anti-Gravity"),
        54.0 / 99.0 * 10.0 / 99.0,
    );
    assert_spread(
        &at(slow, "locomotion_count --set locomotion=Pods"),
        4.0,
        10.0,
        16.0,
    );
    assert_spread(
        &at(slow, "locomotion_count --set locomotion=Pistons"),
        1.0,
        5.5,
        10.0,
    );
    assert_spread(
        &at(slow, "locomotion_count --set locomotion=Tracks"),
        1.0,
        3.5,
        6.0,
    );
}

#[test]
fn exp_tech_level_is_a_roll_that_leads_to_a_roll() {
    let levels = exact("exp tech_level");
    assert_spread(
        &levels,
        1.0,
        (24.0 * 5.5 + 56.0 * 10.0 + 15.0 * 17.5 + 3.0 * 15.5 + 22.5) / 99.0,
        25.0,
    );
    close(chance(&levels, 10), (24.0 / 10.0 + 56.0) / 99.0);
    close(
        chance(&levels, 20),
        (15.0 / 6.0 + 3.0 / 10.0 + 1.0 / 6.0) / 99.0,
    );
}

#[test]
fn side_world_diseases_run_their_course() {
    assert_spread(&exact("side-world biological_death_hours"), 2.0, 13.0, 24.0);
    assert_spread(
        &exact("side-world biological_illness_days"),
        6.0,
        21.0,
        36.0,
    );
}

#[test]
fn side_worlds_recipe_for_the_lost_tables_works() {
    let readme = std::fs::read_to_string(project("rulesets/side-world/README.md")).unwrap();
    let folder = Folder::new();
    for file in ["book.rules", "van.toml"] {
        let from_fence = readme
            .lines()
            .skip_while(|line| !(line.starts_with("```") && line.ends_with(file)));
        let lines: Vec<&str> = from_fence
            .skip(1)
            .take_while(|line| *line != "```")
            .collect();
        folder.write(file, lines.join("\n"));
    }
    let van = folder.run("build van.toml --format json").exits(0).json();
    let expected = [
        ("speed", 90.0 * 0.95 * 1.1),
        ("total_dc", 200.0 + 300.0 + 100.0),
        ("upgrade_cost", 2.0 * 2.0),
        ("seats", 2.0),
        ("mounts_used", 1.0),
        ("floor_space_used", 2.0 * 0.5 + 4.0),
        ("total_cost", 20.0 + 1.0 + 4.0 + 0.2 + 33.0 + 5.0),
    ];
    for (name, figure) in expected {
        close(&van["values"][name], figure);
    }
    folder
        .run("build van.toml --set pilot_level=0 --set has_vehicle_skill=yes")
        .exits(1)
        .reports("weapon_grade");
    folder
        .run(r#"build van.toml --set 'weapons=[{name="Example gum"}]'"#)
        .exits(2)
        .reports("Example gun");
}

#[test]
fn a_quick_cars_turn_is_a_roll_of_three_dice() {
    let turn = "--set maneuver_speed=50 --set maneuver_angle=45 --set driver_skill=14";
    // Effective skill is 11 and SR 5, so 12 to 16 on 3d6 is a skid, and 17 or 18 a spinout.
    let shares = [("in control", 135), ("skid", 77), ("spinout", 4)];
    assert_shares(
        &exact(&format!("gurps-quick/sports-car outcome {turn}")),
        &shares,
    );
}
