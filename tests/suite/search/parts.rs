//! `--add`, and the ways to write the values of `--add` and `--vary`.

use super::{counts, each};
use crate::harness::Folder;
use itertools::Itertools;
use serde_json::{Value, json};

const MECHS: &str = r#"ruleset mechs
table Guns
  | name            | mass: t | damage |
  | Laser           | 1       | 5      |
  | PPC             | 7       | 30     |
  | SRM             | 3       | 14     |
  | Cargo, Standard | 2       | 0      |
  | 5" gun          | 6       | 22     |
  | [none]          | 0       | 0      |
part Item {
  input gun: Guns
  input count: whole from 1 to 3 = 1
  mass: t = count * gun.mass
}
input items: list of Item = []
input spares: list of Guns = ["Laser"]
input ballast: t from 0 = 0
mass: t = sum(items.mass) + sum(spares.mass) + ballast
damage = sum(i.count * i.gun.damage for i in items)
violation heavy when mass > 20 t: "Heavy."
"#;

fn mechs() -> Folder {
    let folder = Folder::new();
    let vehicle = "ruleset = './mechs.rules'\nitems = [{ gun = 'Laser' }, { gun = 'SRM' }]";
    folder
        .write("mechs.rules", MECHS)
        .write("mech.toml", vehicle);
    folder
}

fn search(arguments: &str) -> Value {
    mechs()
        .run(&format!("search mech.toml {arguments} --format json"))
        .exits(0)
        .json()
}

fn added(found: &Value, list: &str) -> Value {
    found["best"]
        .as_array()
        .unwrap()
        .iter()
        .map(|winner| winner["added"][list].clone())
        .collect()
}

#[test]
fn each_combination_counts_once_and_the_empty_one_too() {
    let guns = [(1, 5), (7, 30), (3, 14), (2, 0), (6, 22), (0, 0)];
    let all = (0..=4)
        .flat_map(|size| guns.iter().combinations_with_replacement(size))
        .collect_vec();
    let legal = all
        .iter()
        .filter(|it| 5 + it.iter().map(|gun| gun.0).sum::<i32>() <= 20)
        .collect_vec();
    let best = legal
        .iter()
        .map(|it| 19 + it.iter().map(|gun| gun.1).sum::<i32>())
        .max();
    let found = search("--add items.gun --most 4 --maximize damage");
    assert_eq!(
        counts(&found),
        [all.len(), legal.len(), legal.len(), 0].map(|n| n as u64)
    );
    assert_eq!(
        (&each(&found, "damage")[0], &found["proven"]),
        (&json!(best), &json!(true))
    );
}

#[test]
fn a_tie_goes_to_the_fewest_added() {
    let found = search("--add items.gun=Laser,PPC --most 2 --top 6");
    let [laser, ppc] = ["Laser", "PPC"].map(|gun| json!({ "gun": gun }));
    assert_eq!(
        added(&found, "items"),
        json!([[], [laser], [ppc], [laser, laser], [laser, ppc], [ppc, ppc]])
    );
}

#[test]
fn rows_are_added_after_those_of_the_default() {
    let found = search("--add spares=SRM,PPC --most 2 --maximize mass --top 1");
    assert_eq!(added(&found, "spares"), json!([["PPC", "PPC"]]));
    assert_eq!(each(&found, "spares"), json!([["Laser", "PPC", "PPC"]]));
}

#[test]
fn several_inputs_and_lists_can_be_added_and_varied_together() {
    let arguments = "--add items.gun=Laser,PPC --add items.count --add spares=SRM --most 1 --most 2 --vary items[1].count --maximize damage";
    let found = search(arguments);
    assert_eq!(found["designs"], 7 * 3 * 3);
    assert_eq!(
        found["best"][0]["added"],
        json!({"items": [{"gun": "PPC", "count": 2}], "spares": []})
    );
    mechs()
        .run(&format!("search mech.toml {arguments}"))
        .prints("added to items")
        .prints("PPC (count 2)");
}

#[test]
fn a_saved_winner_has_its_new_items() {
    let folder = mechs();
    let found = folder.run("search mech.toml --add items --most 3 --maximize damage --save best.toml --format json").json();
    let built = folder.run("build best.toml --format json").exits(0).json();
    assert_eq!(built["values"], found["best"][0]["values"]);
    assert!(folder.read("best.toml").contains("{ gun = \"PPC\" },"));
}

#[test]
fn values_are_formulas_ranges_of_rows_or_names_in_quotes() {
    for (values, expected) in [
        (
            "[g for g in Guns if g.mass > 5 t]",
            json!(["PPC", "5\" gun"]),
        ),
        ("=sort(Guns by -mass)[1]", json!(["PPC"])),
        ("ppc..SRM", json!(["PPC", "SRM"])),
        (
            "Laser, SRM..\"Cargo, Standard\", PPC",
            json!(["Laser", "SRM", "Cargo, Standard", "PPC"]),
        ),
        ("\"Cargo, Standard\",PPC", json!(["Cargo, Standard", "PPC"])),
        ("PPC, “Cargo, Standard”", json!(["PPC", "Cargo, Standard"])),
        ("Cargo, Standard", json!(["Cargo, Standard"])),
        ("5\" gun,PPC", json!(["5\" gun", "PPC"])),
        ("[none],PPC", json!(["[none]", "PPC"])),
    ] {
        let varied = search(&format!("--vary 'items[1].gun={values}'"));
        let guns = varied["best"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["varied"]["items[1].gun"].clone());
        assert_eq!(guns.collect::<Value>(), expected, "{values}");
        let added = added(&search(&format!("--add 'spares={values}'")), "spares");
        let guns = added.as_array().unwrap()[1..]
            .iter()
            .map(|it| it[0].clone());
        assert_eq!(guns.collect::<Value>(), expected, "{values}");
    }
    let found = search("--vary 'ballast=[n * 500 kg for n in [1 to 3]]'");
    assert_eq!(each(&found, "ballast"), json!([0.5, 1, 1.5]));
}

#[test]
fn free_text_in_brackets_is_no_formula() {
    for (values, expected) in [
        ("[A],[B]", json!(["[A]", "[B]"])),
        ("[\"A\", \"B\"]", json!(["A", "B"])),
    ] {
        let found = super::search(&super::carts(), &format!("--vary 'cargo[1].name={values}'"));
        let names = found["best"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["varied"]["cargo[1].name"].clone());
        assert_eq!(names.collect::<Value>(), expected);
    }
}

#[test]
fn a_star_varies_every_item() {
    let found = search("--vary 'items[*].count' --maximize damage --top 1");
    assert_eq!(found["tried"], 9);
    assert_eq!(
        found["best"][0]["varied"],
        json!({"items[1].count": 3, "items[2].count": 3})
    );
}

#[test]
fn designs_can_be_added_by_paths_that_hold_commas() {
    let folder = mechs();
    let rules = "ruleset force\ninput units: list of design of \"./mechs.rules\" = []\ndamage = sum(units.damage)";
    folder.write("force.rules", rules).write(
        "big, red.toml",
        "ruleset = './mechs.rules'\nitems = [{ gun = 'PPC' }]",
    );
    let run = folder.run("search force.rules --add 'units=./mech.toml, \"./big, red.toml\"' --most 2 --maximize damage --format json");
    assert_eq!(
        each(&run.exits(0).json(), "damage"),
        json!([60, 49, 38, 30, 19, 0])
    );
}

#[test]
fn a_mistake_names_its_cause() {
    for (arguments, message) in [
        ("--add items.gnu", "Did you mean `gun`"),
        ("--add ballast", "`ballast` is not a list"),
        ("--add mass", "`mass` is worked out by the rules"),
        ("--add items.gun=SRM..Laser", "this range runs backward"),
        (
            "--add items.gun=Laser..PCP",
            "is not one of the values of `items.gun`",
        ),
        (
            "--add 'items.gun=[g for g in Guns if g.mass > 99 t]'",
            "gives `items.gun` no values",
        ),
        ("--add 'items.gun=[g for g in Gnus]'", "Gnus"),
        ("--vary 'ballast=[1 m, 2 m]'", "a number in t is wanted"),
        (
            "--add items.gun --add items.gun",
            "`items.gun` is varied twice",
        ),
        (
            "--add items.gun --most 1 --most 2",
            "--most is given 2 times, for 1 list",
        ),
        ("--add items.gun --most 1000", "Add --improve"),
        ("--vary 'items[*].cuont'", "Did you mean `count`"),
        (
            "--vary 'items[*].count' --set items=[]",
            "`items` has no items",
        ),
        ("--vary ballast=1,2 --most 2", "--add"),
    ] {
        mechs()
            .run(&format!("search mech.toml {arguments}"))
            .exits(2)
            .reports(message);
    }
}
