//! Designs that carry designs.

use super::*;

const FORCE: &str = r#"ruleset force
include "./coins.rules"
input wagons: list of design of "./wagons.rules"
price: gp = sum(wagons.price)
mass: kg = sum(wagons.weight)
dearest = first(sort(wagons by -price)).title
armored = [w.title for w in wagons if exists(w.armor)]
wheels = distinct(wagons.wheels)
house rule dear { change price = previous + 1 gp }
"#;

#[test]
fn a_design_gets_its_carriers_rules_but_not_its_settings() {
    let folder = yard();
    let wagon = built(&folder, "wagon.toml");
    assert_eq!(wagon["values"]["carts"], json!(["Cart", "Cart"]));
    assert_eq!(wagon["values"]["price"], 77);
    assert_eq!(price(&folder, "wagon.toml --rules war.rules"), 105);
    assert_eq!(price(&folder, "wagon.toml --set size=5"), 87);
    assert_eq!(price(&folder, "wagon.toml --with tolls --set toll=9"), 88);
    folder.run("diff wagon.toml --with tolls").prints("80 gp");
    folder
        .run("odds wagon.toml 'price with (size = 1)'")
        .exits(0)
        .prints("47 gp");
}

#[test]
fn a_force_list_reads_designs_of_another_ruleset() {
    let folder = yard();
    folder.write("force.rules", FORCE);
    folder.write(
        "at-war.toml",
        "based_on = \"cart.toml\"\nruleset = \"war.rules\"\n",
    );
    let force =
        "ruleset = \"force.rules\"\nwagons = [\"cart.toml\", \"wagon.toml\", \"at-war.toml\"]\n";
    folder.write("force.toml", force);
    // Its `dear` is not the wagons' rule of that name.
    let values = &built(&folder, "force.toml --with dear")["values"];
    assert_eq!(values["price"], 16 + 77 + 30 + 1);
    assert!((values["mass"].as_f64().unwrap() - 810.0 * 0.453_592_37).abs() < 1e-6);
    assert_eq!(
        [&values["dearest"], &values["armored"]],
        [&json!("Wain"), &json!(["Wain"])]
    );
    assert_eq!(values["wheels"], json!(["Shod", "Plain"]));
}

#[test]
fn a_unit_is_shared_only_if_both_define_it_alike() {
    let folder = yard();
    let with = |units: &str| FORCE.replace("include \"./coins.rules\"", units);
    folder
        .write("force.rules", with("unit gp \"g\""))
        .run("check force.rules")
        .exits(0);
    folder.write("force.rules", with("unit sp\nunit gp = 10 sp"));
    folder
        .run("check force.rules")
        .exits(2)
        .reports("define the unit `gp` differently");
}

#[test]
fn a_built_in_unit_that_only_the_design_redefines_is_converted() {
    let folder = Folder::new();
    folder.write(
        "uk.rules",
        "ruleset uk\nunit gal = 4.54609 L\nuse: gal/h = 10 gal/h\n",
    );
    folder.write(
        "us.rules",
        "ruleset us\ninput boat: design of \"./uk.rules\"\nuse = boat.use\n",
    );
    folder.write("boat.toml", "ruleset = \"uk.rules\"\n");
    folder.write("v.toml", "ruleset = \"us.rules\"\nboat = \"boat.toml\"\n");
    let used = built(&folder, "v.toml")["values"]["use"].as_f64().unwrap();
    assert!((used - 45.4609 / 3.785_411_784).abs() < 1e-9, "{used}");
}

#[test]
fn rulesets_may_carry_each_others_designs() {
    let folder = Folder::new();
    let rules = |own: &str, other: &str| {
        format!(
            "ruleset {own}\ninput held: list of design of \"./{other}.rules\" = []\nmass: t = 1 t + sum(held.mass)\n"
        )
    };
    folder
        .write("a.rules", rules("a", "b"))
        .write("b.rules", rules("b", "a"));
    folder.write("a1.toml", "ruleset = \"a.rules\"\nheld = [\"b1.toml\"]\n");
    folder.write("b1.toml", "ruleset = \"b.rules\"\nheld = [\"a2.toml\"]\n");
    folder.write("a2.toml", "ruleset = \"a.rules\"\n");
    assert_eq!(built(&folder, "a1.toml")["values"]["mass"], 3);
}

#[test]
fn carrying_an_illegal_design_is_a_violation_that_can_be_waived() {
    let folder = yard();
    folder.write(
        "cart.toml",
        folder.read("cart.toml") + "loads = [{ name = \"Ore\", weight = 250 }]\n",
    );
    folder.run("build wagon.toml").exits(1).prints(
        "It carries \"Cart\" (cart.toml), which is not legal: Cart is too heavy. (carried_design)",
    );
    folder
        .run("explain wagon.toml legal --depth 2")
        .prints("carried_design = yes");
    let search = "search wagon.toml --vary size=4..5 --minimize price";
    folder.run(search).exits(1);
    folder
        .run(&format!("{search} --set waive=carried_design"))
        .exits(0);
    assert_eq!(
        built(&folder, "wagon.toml --set waive=carried_design")["legal"],
        true
    );
}

#[test]
fn a_design_that_fails_to_build_fails_only_what_reads_it() {
    let folder = yard();
    folder.write("wagons.rules", format!("{WAGONS}bays = count(carts)\n"));
    folder.write(
        "cart.toml",
        "ruleset = \"wagons.rules\"\nsize = \"large\"\n",
    );
    let run = folder.run("build wagon.toml --format json").exits(2);
    let values = &run.json()["values"];
    assert_eq!((values.get("price"), &values["bays"]), (None, &json!(2)));
    run.reports("cart.toml:2").reports("wagon.toml:6");

    folder.write(
        "wagons.rules",
        format!("{WAGONS}error tiny when size == 1: \"No such size.\"\n"),
    );
    folder.write("cart.toml", "ruleset = \"wagons.rules\"\nsize = 1\n");
    folder
        .run("build wagon.toml --set waive=carried_design")
        .exits(2)
        .reports("No such size.");
}

#[test]
fn an_explanation_goes_on_into_the_designs_file() {
    yard()
        .run("explain wagon.toml price --depth 3")
        .exits(0)
        .prints("price (Cart) = 16 gp")
        .prints("cart.toml:4");
}

#[test]
fn a_search_can_vary_a_design() {
    let folder = yard();
    folder.write("barrow.toml", "based_on = \"cart.toml\"\nwheels = \"--\"\n");
    let rules =
        "input tow: design when given(tow)\ntowed: gp = if given(tow) then tow.price else 99 gp\n";
    folder.write("wagons.rules", format!("{WAGONS}{rules}"));
    let search = "search wagon.toml --vary 'tow=./cart.toml, barrow.toml, --' --minimize towed";
    let found = folder
        .run(&format!("{search} --format json"))
        .exits(0)
        .json();
    let best = found["best"].as_array().unwrap().iter();
    assert_eq!(
        Json::from_iter(best.map(|it| it["values"]["towed"].clone())),
        json!([12, 16, 99])
    );
    let again = "search wagon.toml --vary tow=cart.toml --minimize towed --save out/v.toml";
    folder.run(again).exits(0);
    assert_eq!(built(&folder, "out/v.toml")["values"]["towed"], 16);
}

#[test]
fn each_design_is_built_once() {
    let chain = crate::extremes::carriers(25);
    let folder = Folder::new();
    chain
        .iter()
        .for_each(|(name, text)| _ = folder.write(name, text));
    assert_eq!(built(&folder, "0.toml")["values"]["hulls"], (1 << 26) - 1);
    folder.run("explain 0.toml hulls --depth 100").exits(0);
    folder.run("build 0.toml --format html").exits(0);
}

#[test]
fn designs_share_their_carriers_budget() {
    let folder = Folder::new();
    let rules = "ruleset a\ninput held: list of design = []\ninput n: whole = 0\n\
                 numbers = [1 to 2_000]\nwork = sum(sum(numbers) for i in [1 to n])\n";
    folder
        .write("a.rules", rules)
        .write("top.toml", "ruleset = \"a.rules\"\n");
    for name in ["x", "y", "z"] {
        folder.write(&format!("{name}.toml"), "n = 10_000\n");
    }
    folder
        .run("build top.toml --set 'held=[\"x.toml\", \"x.toml\", \"x.toml\"]'")
        .exits(0);
    folder
        .run("build top.toml --set 'held=[\"x.toml\", \"y.toml\", \"z.toml\"]'")
        .exits(2)
        .reports("more steps than one vehicle is allowed");
}
