//! Dice in the language, and `roll`.

use crate::harness::{Folder, snapshot};
use serde_json::{Value, json};

pub fn scrapyard() -> Folder {
    let folder = Folder::new();
    folder.write("scrap.rules", include_str!("scrap.rules"));
    folder
}

pub fn ruleset(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("t.rules", format!("ruleset t\n{rules}\n"));
    folder
}

pub fn values(folder: &Folder, arguments: &str) -> Vec<Value> {
    let run = folder
        .run(&format!("roll {arguments} --format json"))
        .exits(0);
    run.json_lines()
        .into_iter()
        .map(|vehicle| vehicle["values"].clone())
        .collect()
}

/// Rolls and saves vehicles, and builds the files with no flags: data and sheets must be the same.
pub fn saved_vehicles_build_the_same(folder: &Folder, arguments: &str, count: usize) {
    let roll = format!("roll {arguments} --seed 1000 --count {count}");
    let rolled = folder
        .run(&format!("{roll} --save saved/here --format json"))
        .exits(0);
    assert!(!rolled.err.contains("warning"), "{}", rolled.err);
    let built = folder.run("build saved/here --format json").exits(0);
    assert_eq!((built.json_lines().len(), &*built.err), (count, ""));
    for (seed, (mut rolled, built)) in
        (1000..).zip(rolled.json_lines().into_iter().zip(built.json_lines()))
    {
        assert_eq!(
            rolled.as_object_mut().unwrap().shift_remove("seed"),
            Some(json!(seed))
        );
        assert_eq!(rolled, built);
    }
    assert_eq!(folder.run(&roll).out, folder.run("build saved/here").out);
}

#[test]
fn every_kind_of_roll_saves_and_builds_the_same() {
    saved_vehicles_build_the_same(&scrapyard(), "scrap.rules", 200);
}

#[test]
fn a_saved_vehicle_keeps_its_flags_and_what_its_author_wrote() {
    let folder = scrapyard();
    folder.write(
        "my rules/more.rules",
        "extends scrap\nhouse rule big { change seats = previous + 1 }\nhouse rule off { change loot = 0 }",
    );
    folder.write("cars/van.toml", "ruleset = \"../scrap.rules\"\nhouse_rules = [\"tuned\", \"painted\"]\nthirst = \"2 L\"\ncrew = [{ name = \"Mate\" }, { name = \"Driver\" }]");
    saved_vehicles_build_the_same(
        &folder,
        "cars/van.toml --with 'my rules/more.rules:big' --without painted --set hull=van",
        40,
    );
    snapshot(
        "roll-saved-file",
        &folder.read("saved/here/scrap-1000.toml"),
    );
}

/// Users keep seeds. These figures come from a separate implementation of the generator that the manual describes.
#[test]
fn a_seed_always_gives_the_same_dice() {
    let folder = ruleset(
        "input a: list of whole = roll 6 times 1d100\ninput größe: whole = roll 3d6\ninput crew: list of Hand = [{}, {}]\npart Hand { input skill: whole = roll 1d1000000 }",
    );
    for (seed, a, size, skills) in PINNED {
        let crew = skills.map(|skill| json!({ "skill": skill }));
        assert_eq!(
            values(&folder, &format!("t.rules --seed {seed}")),
            [json!({ "a": a, "größe": size, "crew": crew })]
        );
    }
}

const PINNED: [(u64, [u32; 6], u32, [u32; 2]); 3] = [
    (0, [75, 55, 35, 17, 92, 33], 12, [987709, 501104]),
    (42, [72, 33, 20, 77, 92, 83], 5, [543388, 383991]),
    (u64::MAX, [28, 30, 21, 84, 47, 96], 12, [425870, 17450]),
];

#[test]
fn the_seed_that_is_printed_repeats_the_roll() {
    let folder = scrapyard();
    let first = folder.run("roll scrap.rules").exits(0);
    let flags = first
        .err
        .strip_prefix("Rolled with ")
        .unwrap()
        .trim_end()
        .trim_end_matches('.');
    assert_eq!(
        folder.run(&format!("roll scrap.rules {flags}")).out,
        first.out
    );
    assert_eq!(
        values(&folder, "scrap.rules --seed 7 --count 3")[2..],
        values(&folder, "scrap.rules --seed 9")
    );
    folder.write("v.toml", "ruleset = \"./scrap.rules\"\nseed = 9");
    assert_eq!(
        values(&folder, "v.toml"),
        values(&folder, "scrap.rules --seed 9")
    );
    assert_eq!(
        values(&folder, "v.toml")[0],
        folder.run("build v.toml --format json").json()["values"]
    );
}

#[test]
fn a_new_rule_or_a_fixed_input_leaves_other_rolls_alone() {
    let folder = scrapyard();
    let others = |flags: &str| {
        let mut all = values(&folder, &format!("scrap.rules --seed 1 --count 20 {flags}"));
        all.iter_mut().for_each(|values| {
            values
                .as_object_mut()
                .unwrap()
                .retain(|name, _| name != "coats" && name != "rust")
        });
        all
    };
    assert_eq!(others(""), others("--with painted --set rust=30%"));
}

#[test]
fn rolls_obey_their_tables() {
    let all = values(&scrapyard(), "scrap.rules --seed 0 --count 400");
    let finds = |values: &Value| values["finds"].as_array().unwrap().clone();
    for values in &all {
        let has = |name: &str| finds(values).iter().any(|find| find["name"] == name);
        assert!(!has("Nothing") && !has("Lucky find"), "{values}");
        assert!(!has("Crane") || values["hull"] != "Buggy", "{values}");
        assert_eq!(
            finds(values)
                .iter()
                .filter(|find| find["kind"] == "Common")
                .count(),
            2
        );
        assert!(values["drive"] != "Legs" || values["speed"].as_f64() <= Some(120.0));
        assert_eq!(values["omen"].is_string(), values["haunted"] == true);
        assert_eq!(
            values["spare_seats"], values["seats"],
            "a what-if throws no dice"
        );
    }
    assert!(all.iter().any(|values| finds(values).len() > 3));
}

#[test]
fn explain_shows_the_dice_and_the_rows_that_they_led_to() {
    let folder = scrapyard();
    let explain = |name| {
        folder
            .run(&format!("explain scrap.rules {name} --seed 3 --with tuned"))
            .exits(0)
            .out
    };
    snapshot(
        "roll-explained",
        &["finds", "speed", "crew[1].skill"].map(explain).join("\n"),
    );
}

#[test]
fn without_a_seed_only_a_constant_is_rolled() {
    let folder =
        ruleset("input damage: dice = 4\ninput wear: whole = roll damage\nleft = 10 - wear");
    folder.write("v.toml", "ruleset = \"./t.rules\"");
    assert_eq!(
        folder.run("build v.toml --format json").exits(0).json()["values"]["left"],
        6
    );
    folder
        .run("build v.toml --set damage=1d4")
        .exits(2)
        .reports("does not give `wear`")
        .reports("wainwright roll");
}

#[test]
fn rolls_that_no_file_could_hold_keep_their_seed() {
    let folder = ruleset(
        "part Wheel { input wear: whole = roll 1d1000 }\nwheels: list of Wheel = [{}, {}]\nworst = max(wheels.wear)",
    );
    let rolled = folder
        .run("roll t.rules --seed 5 --save v.toml")
        .exits(0)
        .reports("keeps its seed");
    assert_eq!(folder.run("build v.toml").exits(0).out, rolled.out);
}

#[test]
fn saving_overwrites_nothing_and_skips_what_failed() {
    let folder = scrapyard();
    folder.write("mine.toml", "precious");
    folder
        .run("roll scrap.rules --save mine.toml")
        .exits(2)
        .reports("is there already");
    assert_eq!(folder.read("mine.toml"), "precious");
    folder
        .run("roll scrap.rules --count 2 --save two.toml")
        .exits(2)
        .reports("can hold only one vehicle");
    folder
        .run("roll scrap.rules --save fleet.csv")
        .exits(2)
        .reports("--save writes TOML");
    folder
        .run("roll scrap.rules --set thirst=0 --count 2 --save dry")
        .exits(2)
        .reports("leaving out 2 with errors");
    assert!(!folder.path("dry").exists());
}

#[test]
fn an_input_with_no_roll_is_asked_for_once() {
    let run = ruleset("input size: whole\nmass = size * 2")
        .run("roll t.rules --count 1000 --format json")
        .exits(2);
    assert_eq!(
        run.reports("does not give `size`")
            .reports("--set NAME=VALUE")
            .json_lines()
            .len(),
        1
    );
}

#[test]
fn bad_dice_are_refused_by_their_cause() {
    let table = |rows: &str, roll: &str| {
        format!(
            "table T by kind, name\n  | kind | d6 | name | size = 1 | instead |\n{rows}\ninput x = {roll}\ny = x"
        )
    };
    let plain = |roll: &str| format!("input n: whole = 0\ninput x = {roll}\ny = x");
    let cases = [
        (plain("roll 0d6"), "at least one die"),
        (plain("roll 1d0"), "at least one side"),
        (plain("roll 3d"), "how many sides"),
        (plain("roll 1000000000d6"), "at most 10,000 dice"),
        (
            plain("roll 99999999999999999999999d6"),
            "at most 10,000 dice",
        ),
        (plain("roll 1d99999999999"), "at most 1,000,000 sides"),
        (plain("roll dice(n, 6)"), "at least one die"),
        (
            plain("roll dice(n + 1_000_000_000, 6)"),
            "at most 10,000 dice",
        ),
        (plain("roll (n - 1) times 1d6"), "it asks for -1 rolls"),
        (plain("roll 1_000_000_000 times 1d6"), "from 0 to 10,000"),
        (
            plain("roll 10_000 times 10000d6"),
            "more steps than one vehicle is allowed",
        ),
        (plain("roll 1d6 where n > 0"), "these are plain dice"),
        (plain("(roll 1d6) with (n = 1)"), "outside any what-if"),
        (
            "x = roll 1d6".to_owned(),
            "only rolled in an input's default",
        ),
        (
            table(
                "  | A | 1-6 | On | | B |\n  | B | 1-6 | Back | | A |",
                "roll T[\"A\"]",
            ),
            "can never end",
        ),
        (
            table("  | A | 1-6 | On | | again |", "roll T[\"A\"]"),
            "can never end",
        ),
        (
            table("  | A | 1-6 | On | | Bee |", "roll T[\"A\"]"),
            "no section called \"Bee\"",
        ),
        (
            table(
                "  | A | 1-5 | X | | |\n  | A | 6 | Two | | again, again |",
                "roll T[\"A\"]",
            ),
            "could give several rows",
        ),
        (
            table(
                "  | A | 1 | X | | |\n  | A | 2-6 | More | | again, again, again |",
                "roll 50 times T[\"A\"]",
            ),
            "keeps leading to more rolls",
        ),
        (
            table("  | A | 1-6 | X | | |", "roll T[\"A\"] where size > 1"),
            "no row of `T[\"A\"]` passes",
        ),
        (
            table(
                "  | A | 1-4 | X | | |\n  | A | 6 | Y | | |",
                "roll T[\"A\"]",
            ),
            "no row for a roll of 5",
        ),
        (
            table(
                "  | A | 1-4 | X | | |\n  | A | 4-6 | Y | | |",
                "roll T[\"A\"]",
            ),
            "overlap",
        ),
        (
            table("  | A | 1-7 | X | | |", "roll T[\"A\"]"),
            "these dice can't give",
        ),
    ];
    for (rules, cause) in cases {
        ruleset(&rules)
            .run("roll t.rules --seed 1")
            .exits(2)
            .reports(cause);
    }
}

#[test]
fn a_fixed_value_that_the_dice_could_not_give_is_pointed_out() {
    let folder = scrapyard();
    let roll = |settings: &str| {
        folder
            .run(&format!("roll scrap.rules --seed 1 {settings}"))
            .exits(0)
    };
    roll("--set hull=Van --set seats=7")
        .reports("`seats` is 7, which a roll of 1d4+2 could not give")
        .reports("from 3 to 6");
    roll("--set speed=35").reports("in steps, from 30 kph to 180 kph");
    assert!(
        !roll("--set hull=Bus --set seats=55 --set speed=180 --set thirst=2")
            .err
            .contains("warning")
    );
    assert!(
        !roll("--set speed=240 --with tuned")
            .err
            .contains("could not give")
    );
}
