//! Campaigns, variants, carried designs and styles. Expected figures are worked by hand from the
//! small game below.

mod bases;
mod designs;
mod includes;
mod styles;

use crate::harness::Folder;
use serde_json::{Value as Json, json};

const COINS: &str = r#"unit gp
table Wheels
  | name  | cost: gp |
  | Plain | 2        |
  | Shod  | 60       |
"#;

const WAGONS: &str = r#"ruleset wagons "Wagons"
include "./coins.rules"
with errata

part Load {
  input name: text
  input weight: lb = 10
}

input size: whole from 1
input wheels: Wheels = "Plain"
input armor: whole from 1 when given(armor)
input motto: text = "none"
input loads: list of Load = []
input carts: list of design = []

weight: lb = size * 100 lb + sum(loads.weight) + sum(carts.weight)
price: gp = size * 10 gp + wheels.cost + (if given(armor) then armor else 0) * 1 gp + sum(carts.price)
violation heavy when weight > size * 300 lb: "{title} is too heavy."

sheet "Wagon" { size, armor, carts, weight, price }

house rule errata "Shod wheels are misprinted" { change Wheels["Shod"].cost = 6 gp }
house rule tolls "Tolls" {
  input toll: gp = 1
  change price = previous + toll
}
"#;

const WAR: &str = r#"extends wagons
with scarce
house rule scarce "Iron is scarce" { change Wheels["Shod"].cost = 20 gp }
house rule dear "All is dear" { change price = previous * 2 }
example "Its own examples are under it" {
  given size = 1, wheels = "Shod"
  expect price = 30 gp
}
"#;

/// The cart costs 10 + 6, and the wagon 40 + 2 + 3 and two carts.
pub fn yard() -> Folder {
    let folder = Folder::new();
    write_yard(&folder, "");
    folder
}

pub fn write_yard(folder: &Folder, inside: &str) {
    let wagon = "title = \"Wain\"\nruleset = \"./wagons.rules\"\nsize = 4\narmor = 3\n\
                 loads = [{ name = \"Hay\" }]\ncarts = [\"./cart.toml\", \"./cart.toml\"]\n";
    let cart = "title = \"Cart\"\nruleset = \"./wagons.rules\"\nsize = 1\nwheels = \"Shod\"\n";
    for (name, text) in [
        ("coins.rules", COINS),
        ("wagons.rules", WAGONS),
        ("war.rules", WAR),
        ("cart.toml", cart),
        ("wagon.toml", wagon),
    ] {
        folder.write(&format!("{inside}{name}"), text);
    }
}

#[track_caller]
fn built(folder: &Folder, arguments: &str) -> Json {
    let run = folder.run(&format!("build {arguments} --format json"));
    run.exits(0).json()
}

#[track_caller]
fn price(folder: &Folder, arguments: &str) -> Json {
    built(folder, arguments)["values"]["price"].clone()
}

#[test]
fn a_campaign_stands_only_where_it_is_named_as_the_ruleset() {
    let folder = yard();
    assert_eq!(price(&folder, "cart.toml"), 16);
    let at_war = built(&folder, "cart.toml --rules war.rules");
    assert_eq!(at_war["values"]["price"], 30);
    assert_eq!(at_war["house_rules"], json!(["errata", "scarce"]));
    assert_eq!(
        price(&folder, "cart.toml --rules war.rules --with dear"),
        60
    );
    assert_eq!(price(&folder, "cart.toml --with war.rules:dear"), 32);
    assert_eq!(price(&folder, "cart.toml --with war.rules"), 60);
    for rules in ["wagons.rules", "war.rules"] {
        folder.run(&format!("check {rules}")).exits(0);
        folder
            .run(&format!("test {rules}"))
            .prints("1 passed, 0 failed");
    }
}

#[test]
fn a_standing_rule_can_be_turned_off_and_on_again() {
    let folder = yard();
    folder.write(
        "old.toml",
        folder.read("cart.toml") + "without = [\"errata\"]\n",
    );
    assert_eq!(price(&folder, "cart.toml --without errata"), 70);
    assert_eq!(price(&folder, "old.toml"), 70);
    assert_eq!(price(&folder, "old.toml --without errata"), 70);
    // It stands again, so the campaign's figure is still no clash.
    assert_eq!(price(&folder, "old.toml --with errata"), 16);
    assert_eq!(
        price(&folder, "old.toml --with errata --rules war.rules"),
        30
    );
    folder
        .run("diff cart.toml --without errata")
        .prints("16 gp")
        .prints("70 gp");
    folder
        .run("list wagons.rules")
        .prints("It is on for every vehicle");
    folder
        .run("new wagons.rules --without errata")
        .prints("without = [\"errata\"]");
}

#[test]
fn two_standing_rules_of_one_set_still_clash() {
    let folder = yard();
    let rival = "with rival\nhouse rule rival { change Wheels[\"Shod\"].cost = 1 gp }\n";
    folder.write("war.rules", WAR.to_owned() + rival);
    folder
        .run("build cart.toml --rules war.rules")
        .exits(2)
        .reports("both replace");
    folder
        .run("check wagons.rules")
        .exits(2)
        .reports("both replace");
    assert_eq!(price(&folder, "cart.toml"), 16);
}

#[test]
fn two_campaigns_may_each_have_a_rule_of_one_name() {
    let folder = yard();
    let peace = "extends wagons\nwith calm\nhouse rule calm { fine = 0 }\n\
                 house rule dear { change price = previous * 3 }\n";
    folder
        .write("peace.rules", peace)
        .run("check wagons.rules")
        .exits(0);
    assert_eq!(
        price(&folder, "cart.toml --rules peace.rules --with dear"),
        48
    );
    assert_eq!(
        price(&folder, "cart.toml --rules war.rules --with dear"),
        60
    );
    folder
        .run("build cart.toml --with dear")
        .exits(2)
        .reports("which is meant here?");
    folder
        .run("build cart.toml --rules war.rules --with peace.rules:dear")
        .exits(2);
    folder.write(
        "cart.toml",
        folder
            .read("cart.toml")
            .replace("wagons.rules", "war.rules"),
    );
    assert_eq!(price(&folder, "wagon.toml --rules peace.rules"), 45 + 60);
    assert_eq!(
        price(&folder, "wagon.toml --rules peace.rules --with dear"),
        (45 + 180) * 3
    );
}

#[test]
fn an_example_takes_its_vehicles_campaign_and_without() {
    let folder = yard();
    folder.write(
        "a.toml",
        "based_on = \"cart.toml\"\nruleset = \"war.rules\"\n",
    );
    folder.write(
        "b.toml",
        "based_on = \"a.toml\"\nwithout = [\"scarce\", \"errata\"]\n",
    );
    let examples = "example \"a\" from \"a.toml\" { expect price = 30 gp }\n\
                    example \"b\" from \"b.toml\" { expect price = 70 gp }\n";
    folder.write("wagons.rules", WAGONS.to_owned() + examples);
    folder.run("test wagons.rules").exits(0).prints("3 passed");
}

#[test]
fn a_table_of_results_builds_the_same_vehicles_again() {
    let folder = yard();
    folder.write(
        "fleet/a.toml",
        "based_on = \"../wagon.toml\"\nruleset = \"../war.rules\"\nhouse_rules = [\"dear\"]\narmor = \"--\"\n",
    );
    folder.write(
        "fleet/b.toml",
        "based_on = \"../cart.toml\"\nwithout = [\"errata\"]\n",
    );
    folder.write(
        "results.csv",
        folder.run("build fleet --format csv").exits(0).out,
    );
    let prices = |path: &str| {
        let all = folder
            .run(&format!("build {path} --format json"))
            .exits(0)
            .json_lines();
        Json::from_iter(all.iter().map(|it| it["values"]["price"].clone()))
    };
    // Each cart is (10 + 20) × 2, and the wagon (42 + 120) × 2.
    assert_eq!(prices("fleet"), json!([324, 70]));
    assert_eq!(prices("results.csv"), json!([324, 70]));
}

#[test]
fn a_gms_house_rule_wins_over_a_built_in_one_of_its_name() {
    let folder = Folder::new();
    let rule = "extends gurps\nhouse rule metric \"Mine\" { kilos: kg = 1 t }\n";
    folder
        .write("mine.rules", rule)
        .run("check mine.rules")
        .exits(0);
    assert_eq!(
        built(&folder, "gurps/truck --with mine.rules")["values"]["kilos"],
        1_000
    );
}

#[test]
fn a_rulesets_own_names_win_over_the_new_ones() {
    let folder = Folder::new();
    let rules = "ruleset old\nunit design\nunit by\ninput based_on: text\ninput without: whole\n\
                 input plan: design = 2\nlegal = 7\ntitle = \"Sir\"\nshow = 1\ninclude = show + legal\n\
                 function sort(x: by): by = x * 2\nfunction group(x: list of number) = sum(x)\n\
                 sorted = sort(3 by)\ngreeting = \"{title} {based_on} {without + group([1, 2])}\"\n";
    folder.write("old.rules", rules);
    folder.write(
        "v.toml",
        "ruleset = \"./old.rules\"\nbased_on = \"./v.toml\"\nwithout = 4\n",
    );
    let values = &built(&folder, "v.toml")["values"];
    assert_eq!(values["greeting"], "Sir ./v.toml 7");
    assert_eq!(
        [&values["include"], &values["sorted"], &values["plan"]],
        [8, 6, 2]
    );
    folder
        .run("build v.toml --set 'without=[\"errata\"]'")
        .reports("takes the place of the usual `without`");
    folder.write("old.rules", format!("{rules}bad = sort([1, 2] by -this)\n"));
    folder
        .run("check old.rules")
        .reports("takes the place of the built-in `sort`");
}
