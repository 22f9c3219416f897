//! The rules that the workbench writes for a GM, and its help in the editor.

use super::{Bench, PUNT, column, figure, named};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

fn text(answer: &Json) -> &str {
    answer["text"].as_str().unwrap()
}

#[test]
fn a_new_ruleset_works_and_a_copy_keeps_its_credits() {
    let bench = Bench::new();
    let start = |title: &str, from: Option<&str>| {
        bench.post("new-ruleset", json!({ "title": title, "from": from }))
    };
    let file = start("Ann's \"carts\"", None).json();
    assert_eq!(file["file"], "rulesets/anns-carts/anns-carts.rules");
    bench.folder.run("test bench/rulesets/anns-carts").exits(0);
    bench.folder.run("fmt --check bench/rulesets").exits(0);
    let trial = bench.post("trial", file).json();
    // Two horses draw 1,200 lb at 2 × 2,400 / 1,200 mph.
    assert_eq!(figure(&bench.post("view", trial).json(), "speed"), "4 mph");

    assert_eq!(start("exp", Some("exp")).status, 200);
    assert!(
        bench
            .folder
            .read("bench/rulesets/exp/README.md")
            .contains("CC BY-SA")
    );
    for (title, from) in [
        ("exp", Some("exp")),
        ("Ann's carts", None),
        ("kage", None),
        ("../..", None),
    ] {
        assert_eq!(start(title, from).status, 422, "{title}");
    }
}

#[test]
fn a_new_house_rule_goes_at_the_end_and_needs_what_it_changes() {
    let bench = Bench::new();
    let old = "extends barges\n\nhouse rule ours { change cost = previous } # mine";
    bench.folder.write("bench/ours.rules", old);
    let vehicle = format!("{PUNT}house_rules = [\"dear\", \"steam\"]\n");
    let ask = |into: &str| {
        let body = json!({ "into": into, "title": "Ours", "change": ["boilers", "1"] });
        bench.ask("house-rule", &vehicle, body)
    };
    let written = ask("ours.rules").json();
    assert_eq!(written["rule"], "ours.rules:ours-no2");
    let [from, to] = [0, 1].map(|end| written["selected"][end].as_u64().unwrap() as usize);
    let new = text(&written);
    assert!(
        new.starts_with(old) && new.contains("needs steam") && &new[from..to] == "previous",
        "{new}"
    );
    let buffers = json!({ "ours.rules": format!("{}3{}", &new[..from], &new[to..]) });
    let edits = json!([{ "rule": written["rule"], "on": true }]);
    let view = bench.ask(
        "view",
        &vehicle,
        json!({ "buffers": buffers, "edits": edits }),
    );
    assert_eq!(figure(&view.json(), "speed"), "15 mph");
    assert_eq!([ask("../a.rules").status, ask("a.toml").status], [403, 403]);
}

#[test]
fn a_vehicles_rules_become_a_campaigns_and_others_join_it() {
    let bench = Bench::new();
    let make = |vehicle: &str| bench.ask("campaign", vehicle, json!({ "into": "canal.rules" }));
    assert_eq!(make(PUNT).status, 422);
    let made = make(&format!("{PUNT}house_rules = [\"dear\"]\n")).json();
    assert_eq!(text(&made), "extends barges\n\nwith dear\n");
    let member = made["vehicle"].as_str().unwrap();
    assert_eq!(member, PUNT.replace("barges", "canal"));

    bench.folder.write(
        "bench/canal.rules",
        "extends barges\n# Agreed\nwith dear # in May\n",
    );
    let flips = json!([{ "rule": "dear", "on": false }, { "rule": "steam", "on": true }]);
    let remade = make(&bench.edited(member, flips)).json();
    assert_eq!(
        text(&remade),
        "extends barges\n# Agreed\n# in May\nwith steam\n"
    );
    assert_eq!(remade["vehicle"], member);

    let joined = bench.view(PUNT, json!([{ "campaign": "canal.rules" }]));
    assert_eq!(figure(&joined, "cost"), "30 gp");
    assert_eq!(
        bench.edited(text(&joined), json!([{ "campaign": "" }])),
        PUNT
    );
}

#[test]
fn a_failure_is_accepted_one_at_a_time() {
    let bench = Bench::new();
    let rules = bench.folder.read("bench/barges.rules");
    let example = "example \"A\" {\n  given hull = \"Punt\"\n  expect speed = 2 mph\n}\n";
    bench
        .folder
        .write("bench/barges.rules", rules.clone() + example);
    bench
        .folder
        .write("bench/vehicles/a.toml", PUNT.replace("./", "../"));
    bench
        .folder
        .write("bench/vehicles/b.toml", PUNT.replace("./", "../"));
    let test = |accept: Json| {
        bench.ask("test", PUNT, json!({ "accept": accept })).json()["targets"][0].clone()
    };
    let unsaved = test(json!([]))["unsaved"].clone();
    assert_eq!(test(unsaved)["sheets"], json!({ "passed": 2, "failed": 0 }));

    bench.folder.write(
        "bench/barges.rules",
        rules.replace("* 2 mph", "* 2 mph / 3") + example,
    );
    let failures = test(json!(["vehicles/b.sheet"]))["failures"].clone();
    assert_eq!(
        column(&failures, "sheet"),
        json!([null, "vehicles/a.sheet"])
    );
    let correction = &failures[0]["correction"];
    assert_eq!(
        [&correction["old"], &correction["new"]],
        ["2 mph", "about 0.666667 mph"]
    );
}

#[test]
fn an_imported_table_goes_where_its_file_can_hold_it() {
    let bench = Bench::new();
    let pasted = BASE64_STANDARD.encode("Name\tCost (gp)\nRope\t2\nOar\t5\n");
    let rules = bench.folder.read("bench/barges.rules");
    bench.folder.write("bench/more/a.rules", "");
    let house = "extends barges\n\nhouse rule a {\n  change cost = previous\n}\n# The end.\n";
    for (file, old) in [
        ("barges.rules", &*rules),
        ("a.rules", house),
        ("a.rules", "extends barges"),
        ("more/a.rules", "ruleset café"),
    ] {
        let sources = json!([{ "name": "Pasted", "base64": pasted }]);
        let body = json!({ "file": file, "text": old, "at": 140, "sources": sources, "name": "Gear", "rules": (file != "more/a.rules").then_some("./barges.rules") });
        let new = bench.post("import", body).json()["written"]["text"].clone();
        let check = bench.post("check", json!({ "file": file, "buffers": { file: new } }));
        assert_eq!(check.json()["problems"], json!([]), "{new}");
        let mut lines = new.as_str().unwrap().lines();
        assert!(
            new.to_string().contains("table Gear")
                && old.lines().all(|it| lines.any(|own| own == it)),
            "{new}"
        );
    }
}

#[test]
fn the_editor_completes_explains_and_tidies_in_a_browsers_positions() {
    let bench = Bench::new();
    let typed = "extends barges\n# 🚢\nhouse rule a { change speed = previous * mu";
    let at = typed.encode_utf16().count();
    let ask = |route: &str, text: String| {
        bench
            .post(route, json!({ "file": "a.rules", "text": text, "at": at }))
            .json()
    };
    let offers = ask("complete", format!("{typed} }}\n"));
    assert_eq!(offers["range"], json!([at - 2, at]));
    assert_eq!(named(&offers["found"], "name", "mules")["typed"], "mules");
    let card = ask("hover", format!("{typed}les }}\n"));
    assert!(
        card["found"]["written"]
            .as_str()
            .unwrap()
            .starts_with("input mules")
    );
    assert_eq!(
        ask(
            "format",
            "extends barges\nhouse rule a {\n      x=1+2\n}".into()
        )["text"],
        "extends barges\nhouse rule a {\n  x = 1 + 2\n}\n"
    );
}
