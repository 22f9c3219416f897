//! `wainwright fix`

mod brute_force;

use crate::harness::{Folder, snapshot};
use serde_json::{Value, json};

const WAGONS: &str = r#"ruleset wagons
unit gp
table Frames
  | name  | capacity: lb | cost: gp |
  | Cart  | 600          | 15       |
  | Wagon | 2,000        | 35       |
  | Coach | 1,500        | 100      |
table Extras
  | name   | weight: lb |
  | Awning | 40         |
  | Lamp   | 5          |
input frame: Frames = "Cart"
input horses: whole from 1 to 4 = 1
input ballast: lb from 0 = 0
input paint: one of "red", "green" = "red"
input extras: list of Extras = []
input cargo: list of Load = []
part Load {
  input name: text
  input count: whole from 1 = 1
  violation toppling when count > 8: "Too high."
}
load: lb = ballast + sum(cargo.count) * 100 lb + sum(extras.weight)
cost: gp = frame.cost + horses * 20 gp
violation overloaded when load > frame.capacity: "{load} is too much for a {frame}."
violation crowded when horses > 2 and frame == "Cart": "Too many horses."
sheet "Wagon" { frame, paint, load, cost }
house rule light "A cart takes less" { change Frames["Cart"].capacity = 500 lb }
"#;

fn wagons() -> Folder {
    let folder = Folder::new();
    let vehicle = "title = 'Hay cart'\nruleset = './wagons.rules'\nballast = '200 lb'\ncargo = [{ name = 'Hay', count = 4 }, { name = 'Ale' }]";
    folder
        .write("wagons.rules", WAGONS)
        .write("cart.toml", vehicle);
    folder
}

/// Gives each fix's settings, having checked that `build` takes them and finds the result legal.
fn sets(folder: &Folder, vehicle: &str, flags: &str) -> Value {
    let found = folder
        .run(&format!("fix {vehicle} {flags} --format json"))
        .exits(0)
        .json();
    let sets: Vec<Value> = found["fixes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fix| fix["set"].clone())
        .collect();
    for set in &sets {
        let flag = |setting: &Value| {
            format!(
                " --set {}",
                shlex::try_quote(setting.as_str().unwrap()).unwrap()
            )
        };
        let flags: String = set.as_array().unwrap().iter().map(flag).collect();
        folder.run(&format!("build {vehicle}{flags}")).exits(0);
    }
    sets.into()
}

fn under(rules: &str, inputs: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("r.rules", format!("ruleset r\n{rules}"))
        .write("v.toml", format!("ruleset = './r.rules'\n{inputs}"));
    folder
}

#[test]
fn the_smallest_steps_come_first_and_near_copies_last() {
    let folder = wagons();
    let without_hay = "cargo=[{ name = \"Ale\" }]";
    let without_ale = "cargo=[{ name = \"Hay\", count = 4 }]";
    assert_eq!(
        sets(&folder, "cart.toml", ""),
        json!([
            ["cargo[1].count=3"],
            ["ballast=100 lb"],
            ["frame=Wagon"],
            [without_hay],
            [without_ale]
        ])
    );
    snapshot("fix", &folder.run("fix cart.toml").out);
}

#[test]
fn it_shows_what_each_fix_costs() {
    let found = wagons()
        .run("fix cart.toml --keep cargo --keep ballast --format json")
        .json();
    let cost = json!([{"name": "cost", "label": "Cost", "before": "35 gp", "after": "55 gp"}]);
    assert_eq!(
        (&found["fixes"][0]["effects"], &found["broken"][0]["name"]),
        (&cost, &json!("overloaded"))
    );
}

#[test]
fn only_the_inputs_behind_the_broken_rules_are_tried() {
    let found = wagons()
        .run("fix cart.toml --set horses=3 --set ballast=0 --format json")
        .json();
    assert_eq!(found["tried"]["inputs"], json!(["frame", "horses"]));
}

#[test]
fn what_is_kept_stays() {
    let folder = wagons();
    let kept = |more: &str| {
        sets(
            &folder,
            "cart.toml",
            &format!("--keep frame --keep ballast {more}"),
        )
    };
    let without_ale = json!([["cargo=[{ name = \"Hay\", count = 4 }]"]]);
    assert_eq!(kept("--keep cargo[1]"), without_ale);
    assert_eq!(kept("--keep 'cargo[\"Hay\"].count'"), without_ale);
    for every in ["cargo", "cargo.count", "cargo[*].count", "cargo[*]"] {
        let run = folder.run(&format!(
            "fix cart.toml --keep frame --keep ballast --keep '{every}'"
        ));
        run.exits(1).prints("Found no fix");
    }
    folder
        .run("fix cart.toml --keep balast")
        .exits(2)
        .reports("Did you mean `ballast`");
    folder
        .run("fix cart.toml --keep load")
        .exits(2)
        .reports("use --where");
}

#[test]
fn a_condition_narrows_the_fixes_or_calls_for_one() {
    let folder = wagons();
    assert_eq!(
        sets(
            &folder,
            "cart.toml",
            "--where 'load >= 700 lb and cost > 100 gp'"
        )[0],
        json!(["frame=Coach"])
    );
    let legal = "cart.toml --set frame=Wagon";
    assert_eq!(sets(&folder, legal, ""), json!([]));
    folder
        .run(&format!("fix {legal}"))
        .exits(0)
        .prints("needs no fix");
    assert_eq!(
        sets(&folder, legal, "--where 'cost > 80 gp' --keep frame"),
        json!([["horses=3"]])
    );
}

#[test]
fn several_inputs_are_changed_when_one_is_not_enough_and_each_by_no_more_than_is_needed() {
    let rules = "input a: whole from 0 = 100\ninput b: whole from 60 = 100\ninput c: whole = 9\ninput on: yes/no = yes\n\
        violation heavy when a + b > 130: \"Heavy.\"\nviolation weak when a < 70: \"Weak.\"\n\
        violation tall when c > 5: \"Tall.\"\nviolation lit when on: \"Lit.\"";
    let mut first = sets(&under(rules, ""), "v.toml", "")[0]
        .as_array()
        .unwrap()
        .clone();
    first.sort_by_key(Value::to_string);
    assert_eq!(Value::from(first), json!(["a=70", "b=60", "c=5", "on=no"]));
}

#[test]
fn a_long_list_can_lose_many_items_at_once() {
    let rules = "part Item { input mass: whole from 10 }\ninput items: list of Item\nviolation heavy when sum(items.mass) > 540: \"Heavy.\"";
    let folder = under(
        rules,
        &format!("items = [{}]", ["{ mass = 10 }"; 60].join(", ")),
    );
    let found = folder.run("fix v.toml --format json").exits(0).json();
    assert_eq!(found["fixes"][0]["changes"].as_array().unwrap().len(), 6);
}

#[test]
fn a_number_is_found_in_a_narrow_window_or_past_a_bound() {
    for (rules, inputs, expected) in [
        (
            "input x = 500\nviolation a when x > 12.34: \"A\"\nviolation b when x < 12.31: \"B\"",
            "",
            "x=12.34",
        ),
        (
            "input x: whole = 5\nviolation a when x * 3 != 3_703_701: \"A\"",
            "",
            "x=1234567",
        ),
        (
            "input x: whole = 5\nviolation a when x * (200_000 - x) < 9_999_999_990: \"A\"",
            "",
            "x=99997",
        ),
        (
            "input x: whole = 1\nviolation a when mod(x * x, 101) != 14: \"A\"",
            "",
            "x=32",
        ),
        (
            "input x: percent = 50%\nviolation a when x >= 1 / 3: \"A\"",
            "",
            "x=33%",
        ),
        (
            "input x: m = 0.5\nviolation a when x > 1 ft: \"A\"",
            "",
            "x=0.3 m",
        ),
        (
            "input x: whole = 0\nviolation a when x > -3: \"A\"",
            "",
            "x=-3",
        ),
        ("input x: whole from 1 to 4", "x = 900", "x=4"),
        (
            "input x: whole when given(x)\nviolation a when given(x): \"A\"",
            "x = 1",
            "x=--",
        ),
    ] {
        assert_eq!(
            sets(&under(rules, inputs), "v.toml", "")[0],
            json!([expected]),
            "{rules}"
        );
    }
}

#[test]
fn a_size_that_a_table_must_list_goes_to_the_next_that_serves() {
    let rules = "table Hulls\n| size: t | value |\n| 200 | 1 |\n| 3,500 | 2 |\n| 7,350 | 3 |\n| 90,000 | 4 |\n\n\
        input size: t = 200\nerror odd when not exists(Hulls[size]): \"Odd.\"\nviolation full when size < 4_000 t: \"Full.\"";
    assert_eq!(
        sets(&under(rules, ""), "v.toml", "")[0],
        json!(["size=7350 t"])
    );
    let trader = sets(
        &Folder::new(),
        "cepheus-ships/merchant-trader --set staterooms=60",
        "--keep staterooms",
    );
    assert!(
        trader[0]
            .as_array()
            .unwrap()
            .contains(&json!("hull_size=400 dton")),
        "{trader}"
    );
}

#[test]
fn a_list_of_rows_can_lose_swap_or_gain_one() {
    let folder = wagons();
    let flags = "--keep frame --keep ballast --keep cargo";
    let vehicle = "cart.toml --set ballast=90 --set 'extras=[\"Awning\"]'";
    assert_eq!(
        sets(&folder, vehicle, flags),
        json!([["extras=[\"Lamp\"]"], ["extras=[]"]])
    );
    let lit = "--where '\"Lamp\" is one of extras'";
    assert_eq!(
        sets(&folder, "cart.toml --set ballast=0", lit),
        json!([["extras=[\"Lamp\"]"]])
    );
}

#[test]
fn a_removal_and_a_change_in_one_list_make_one_setting() {
    let folder = wagons();
    folder.write("tall.toml", "ruleset = './wagons.rules'\nframe = 'Wagon'\ncargo = [{ name = 'A', count = 9 }, { name = 'B', count = 9 }]");
    let sets = sets(&folder, "tall.toml", "");
    assert_eq!(sets[0].as_array().unwrap().len(), 2);
    assert!(
        sets.as_array()
            .unwrap()
            .contains(&json!(["cargo=[{ name = \"B\", count = 8 }]"])),
        "{sets}"
    );
}

#[test]
fn a_saved_fix_builds_under_the_same_rules_and_replaces_nothing() {
    let folder = wagons();
    folder
        .run("fix cart.toml --with light --save out/mended.toml")
        .exits(0)
        .reports("Saved 1 vehicle");
    let built = folder
        .run("build out/mended.toml --format json")
        .exits(0)
        .json();
    assert_eq!(
        (
            &built["values"]["load"],
            &built["house_rules"],
            &built["title"]
        ),
        (&json!(500), &json!(["light"]), &json!("Hay cart"))
    );
    folder
        .run("fix cart.toml --save cart.toml")
        .exits(2)
        .reports("is there already");
}

#[test]
fn an_illegal_design_that_is_carried_can_be_left_behind() {
    let folder = wagons();
    folder
        .write("good.toml", "ruleset = './wagons.rules'")
        .write(
            "in/train.rules",
            "ruleset train\ninput wagons: list of design of \"../wagons.rules\"",
        )
        .write(
            "in/train.toml",
            "ruleset = './train.rules'\nwagons = ['../cart.toml', '../good.toml']",
        );
    assert_eq!(
        sets(&folder, "in/train.toml", ""),
        json!([["wagons=[\"./good.toml\"]"]])
    );
}

#[test]
fn with_no_fix_it_says_what_it_tried() {
    let folder = under(
        "input x: whole from 1 to 9 = 1\ninput y = 2\nviolation never when x < 10: \"No.\"",
        "",
    );
    folder
        .run("fix v.toml --save new.toml")
        .exits(1)
        .prints("changing `x`")
        .reports("nothing was written");
    assert_eq!(
        folder.run("fix v.toml --format json").exits(1).json()["fixes"],
        json!([])
    );
    assert!(!folder.path("new.toml").exists());
}

#[test]
fn a_missing_figure_is_never_made_up() {
    let folder = under("input lost: number\nviolation a when lost > 1: \"A\"", "");
    folder
        .run("fix v.toml")
        .exits(2)
        .reports("does not give `lost`");
}

#[test]
fn a_broken_rule_points_to_fix() {
    wagons()
        .run("build cart.toml")
        .exits(1)
        .reports("`wainwright fix`");
}

#[test]
fn the_packs_vehicles_can_be_mended() {
    let folder = Folder::new();
    for (vehicle, first) in [
        (
            "kage/extraction-car --set engine_size=700",
            "engine_size=550 ESU",
        ),
        ("kage/extraction-car --set aural_level=6", "aural_level=4"),
    ] {
        assert_eq!(sets(&folder, vehicle, "")[0], json!([first]));
    }
    // A generator in the body puts a what-if inside the loop, so these designs are far slower.
    let aircraft = "gurps/aircraft --with recommended --set subassemblies[4].engines[1].power=50";
    let sets = sets(
        &folder,
        aircraft,
        "--keep subassemblies[4] --keep subassemblies[5]",
    );
    assert_eq!(
        sets[0],
        json!(["subassemblies[1].equipment[1].output=150 kW"])
    );
}
