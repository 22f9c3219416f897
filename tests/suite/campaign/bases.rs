//! `based_on` and `--`.

use super::*;

#[test]
fn a_variant_takes_everything_but_the_title() {
    let folder = yard();
    let refit = "based_on = \"../wagon.toml\"\nhouse_rules = [\"tolls\"]\ntoll = 5\nloads = []\n";
    folder.write("later/refit.toml", refit);
    let refit = built(&folder, "later/refit.toml");
    assert_eq!(refit["title"], "refit");
    // Each cart pays the toll's default.
    assert_eq!(
        [&refit["values"]["price"], &refit["values"]["weight"]],
        [84, 600]
    );
    folder
        .run("explain later/refit.toml size")
        .prints("wagon.toml:3");
    folder
        .run("explain later/refit.toml toll")
        .prints("refit.toml:3");

    folder.write(
        "plain.toml",
        "based_on = \"later/refit.toml\"\nwithout = [\"tolls\"]\n",
    );
    let run = folder.run("build plain.toml --format json").exits(0);
    assert_eq!(
        (run.json()["values"]["price"].clone(), &*run.err),
        (json!(77), "")
    );
    folder.write(
        "again.toml",
        "based_on = \"plain.toml\"\nhouse_rules = [\"tolls\"]\n",
    );
    assert_eq!(price(&folder, "again.toml"), 84);
}

#[test]
fn flags_reach_what_a_variant_inherits() {
    let folder = yard();
    folder.write("v.toml", "based_on = \"wagon.toml\"\n");
    assert_eq!(
        built(&folder, "v.toml --set 'loads[1].weight=50'")["values"]["weight"],
        650
    );
    assert_eq!(price(&folder, "v.toml --set based_on=cart.toml"), 16);
    folder
        .run("diff v.toml --set armor=--")
        .prints("77 gp")
        .prints("74 gp");
}

#[test]
fn a_base_may_be_a_packs_vehicle() {
    let folder = Folder::new();
    folder.write("mine.toml", "based_on = \"kage/runabout\"\n");
    assert_eq!(
        built(&folder, "mine.toml")["values"],
        built(&folder, "kage/runabout")["values"]
    );
}

#[test]
fn dashes_leave_an_input_out_unless_it_can_take_them() {
    let folder = yard();
    let values = &built(
        &folder,
        "wagon.toml --set armor=-- --set carts=-- --set motto=-- --set 'loads[1].weight=--'",
    )["values"];
    assert_eq!(
        (values.get("armor"), &values["motto"]),
        (None, &json!("--"))
    );
    assert_eq!([&values["price"], &values["weight"]], [42, 410]);
    folder
        .run("build wagon.toml --set size=--")
        .exits(2)
        .reports("does not give `size`");
    assert_eq!(price(&folder, "cart.toml --set wheels=--"), 12);
    folder.write(
        "wagons.rules",
        WAGONS.replace("motto: text =", "motto: one of \"none\", \"--\" ="),
    );
    assert_eq!(
        built(&folder, "cart.toml --set motto=--")["values"]["motto"],
        "--"
    );
}

#[test]
fn a_fleets_rows_can_be_variants() {
    let folder = yard();
    folder.write(
        "fleet.csv",
        "title,based on,without,armor,carts,size\nA,wagon.toml,,--,--,\nB,wagon.toml,,,,5\nC,cart.toml,errata,,,\n",
    );
    let all = folder
        .run("build fleet.csv --format json")
        .exits(0)
        .json_lines();
    let prices = Json::from_iter(all.iter().map(|it| it["values"]["price"].clone()));
    assert_eq!(prices, json!([42, 87, 70]));
}

#[test]
fn a_search_can_leave_an_input_out_and_saves_only_what_differs() {
    let folder = yard();
    folder.write(
        "v.toml",
        "title = \"Cheap\"\nbased_on = \"wagon.toml\"\ncarts = [\"cart.toml\"]\n",
    );
    let search = "search v.toml --vary armor=--,1,2 --vary size=4..5 --minimize price";
    let found = folder
        .run(&format!("{search} --top 6 --format json"))
        .exits(0)
        .json();
    let best = found["best"].as_array().unwrap().iter();
    let prices = Json::from_iter(best.map(|it| it["values"]["price"].clone()));
    assert_eq!(prices, json!([58, 59, 60, 68, 69, 70]));
    folder
        .run(&format!("{search} --without errata --save out/best.toml"))
        .exits(0);
    assert_eq!(
        folder.read("out/best.toml"),
        "title = \"Cheap 1\"\nbased_on = \"../wagon.toml\"\nwithout = [\"errata\"]\n\n\
         carts = [\"../cart.toml\"]\narmor = \"--\"\n"
    );
    assert_eq!(price(&folder, "out/best.toml"), 58);
}

#[test]
fn a_rolled_variant_keeps_its_base_and_its_campaign() {
    let folder = yard();
    folder.write(
        "wagons.rules",
        format!("{WAGONS}input wear: whole = roll 1d1\n"),
    );
    folder.write("v.toml", "based_on = \"wagon.toml\"\nwear = \"--\"\n");
    folder
        .run("roll v.toml --seed 3 --rules war.rules --with dear --save out/v.toml")
        .exits(0);
    assert_eq!(
        folder.read("out/v.toml"),
        "title = \"v (seed 3)\"\nbased_on = \"../wagon.toml\"\nruleset = \"../war.rules\"\n\
         house_rules = [\"dear\"]\n\nwear = 1\n"
    );
    assert_eq!(price(&folder, "out/v.toml"), 330);
}
