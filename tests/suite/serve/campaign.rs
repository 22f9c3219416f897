//! The workbench with variants, standing rules and carried designs.

use super::Bench;
use crate::campaign::write_yard;
use serde_json::json;

const VARIANT: &str = "based_on = \"./wagon.toml\"\n";

fn yard() -> Bench {
    let bench = Bench::new();
    write_yard(&bench.folder, "bench/");
    bench
}

#[test]
fn a_variant_gets_only_what_differs() {
    let bench = yard();
    let set =
        |text: &str, size: u32| bench.edited(text, json!([{ "path": ["size"], "value": size }]));
    let larger = set(VARIANT, 5);
    assert_eq!(larger, format!("{VARIANT}size = 5\n"));
    assert_eq!(set(&larger, 4), VARIANT);

    let view = bench.view(VARIANT, json!([]));
    let fields = view["form"]["fields"].as_array().unwrap();
    let field = |id: &str| fields.iter().find(|field| field["id"] == id).unwrap();
    assert_eq!(
        (&field("size")["given"], &field("size")["shown"]),
        (&json!(null), &json!("4"))
    );
    assert_eq!(
        field("carts")["keep"],
        json!(["./cart.toml", "./cart.toml"])
    );
    assert_eq!(field("loads")["keep"], json!([{ "name": "Hay" }]));
}

#[test]
fn a_standing_or_inherited_rule_is_switched_with_without() {
    let bench = yard();
    let flip =
        |text: &str, rule: &str, on: bool| bench.edited(text, json!([{ "rule": rule, "on": on }]));
    let at_war = format!("{VARIANT}ruleset = \"./war.rules\"\n");
    for (text, rule) in [(VARIANT, "errata"), (&at_war, "scarce")] {
        let off = flip(text, rule, false);
        assert_eq!(off, format!("{text}without = [\"{rule}\"]\n"));
        assert_eq!(flip(&off, rule, true), text);
    }
    let dear = flip(&at_war, "dear", true);
    assert_eq!(dear, format!("{at_war}house_rules = [\"dear\"]\n"));
    assert_eq!(flip(&dear, "dear", false), at_war);

    bench.folder.write(
        "bench/tolled.toml",
        format!("{VARIANT}house_rules = [\"tolls\"]\n"),
    );
    let text = "based_on = \"./tolled.toml\"\n";
    assert_eq!(
        flip(text, "tolls", false),
        format!("{text}without = [\"tolls\"]\n")
    );
}

#[test]
fn an_edit_to_a_base_or_a_design_is_seen() {
    let bench = yard();
    let sheet = || bench.view(VARIANT, json!([]))["sheet"]["html"].to_string();
    assert!(sheet().contains("77 gp"));
    let cart = bench
        .folder
        .read("bench/cart.toml")
        .replace("size = 1", "size = 2");
    bench.folder.write("bench/cart.toml", cart);
    assert!(sheet().contains("97 gp"));
}

#[test]
fn a_variant_is_listed_under_the_ruleset_of_its_base() {
    let bench = yard();
    bench.folder.write("bench/v.toml", VARIANT);
    let listing = bench.post("shelf", json!({})).json();
    let listed = json!({ "file": "v.toml", "title": "v", "ruleset": "./wagons.rules" });
    assert!(
        listing["vehicles"].as_array().unwrap().contains(&listed),
        "{listing}"
    );
}

#[test]
fn saving_in_another_folder_keeps_the_base_and_the_designs() {
    let bench = yard();
    bench.folder.write("bench/later/other.toml", VARIANT);
    let text = format!("{VARIANT}motto = \"./none.toml\"\ncarts = [\"./cart.toml\"]\n");
    bench
        .post(
            "save",
            json!({ "file": "later/v.toml", "text": text, "from": "v.toml" }),
        )
        .json();
    assert_eq!(
        bench.folder.read("bench/later/v.toml"),
        "based_on = \"../wagon.toml\"\nmotto = \"./none.toml\"\ncarts = [\"../cart.toml\"]\n"
    );
}

#[test]
fn no_base_design_or_include_leads_out_of_the_folder() {
    let bench = yard();
    write_yard(&bench.folder, "");
    bench
        .folder
        .write("cart.toml", "title = \"Private\"\nsize = \"Private\"\n");
    bench.folder.write("secret.rules", "Private Private\n");
    let outside = bench
        .folder
        .path("cart.toml")
        .to_str()
        .unwrap()
        .replace('\\', "/");
    let rules = |line: &str| {
        bench
            .folder
            .write("bench/a.rules", format!("ruleset a\n{line}\n"));
        "ruleset = \"./a.rules\"\n".to_owned()
    };
    let texts: [&dyn Fn() -> String; 5] = [
        &|| "based_on = \"../cart.toml\"\n".to_owned(),
        &|| format!("based_on = \"{outside}\"\n"),
        &|| format!("{VARIANT}carts = [\"../cart.toml\"]\n"),
        &|| rules("include \"../secret.rules\""),
        &|| rules("input d: design of \"../secret.rules\""),
    ];
    for text in texts {
        let view = bench.view(&text(), json!([])).to_string();
        assert!(
            view.contains("no such rules or vehicle file") && !view.contains("Private"),
            "{view}"
        );
    }
}
