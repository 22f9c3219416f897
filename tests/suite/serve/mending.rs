//! The page always has a way forward from a mistake or a broken rule.

use super::{Bench, PUNT, column, field, figure, named};
use serde_json::{Value as Json, json};

const FAST: &str = "extends barges\nhouse rule fast { change speed = previous * 3 }\n";

fn switch(rule: &str, on: bool) -> Json {
    json!([{ "rule": rule, "on": on }])
}

#[test]
fn a_rule_that_is_gone_leaves_a_form_and_can_be_taken_out_or_followed() {
    let bench = Bench::new();
    bench.folder.write("bench/ours.rules", FAST);
    for gone in ["./ours.rules:quick", "./theirs.rules", "quick"] {
        let text = format!("{PUNT}house_rules = [\"{gone}\", \"dear\"]\n");
        let view = bench.view(&text, json!([]));
        assert_eq!(column(&view["ruleset"]["missing"], "id"), json!([gone]));
        assert!(view["sheet"].is_null() && view["problems"][0].is_object());
        assert_eq!(field(&view, "hull")["given"], json!(["Punt"]));
        assert!(bench.edited(&text, switch("steam", true)).contains(gone));
        assert_eq!(
            figure(&bench.view(&text, switch(gone, false)), "cost"),
            "30 gp"
        );
        let renamed = json!([{ "rule": gone, "renamed": "./ours.rules:fast" }]);
        assert_eq!(figure(&bench.view(&text, renamed), "speed"), "6 mph");
    }
}

#[test]
fn rules_of_one_name_are_listed_and_switched_by_file() {
    let bench = Bench::new();
    bench.folder.write("bench/a.rules", FAST);
    bench.folder.write("bench/b.rules", FAST.replace('3', "4"));
    for (id, speed) in [("a.rules:fast", "6 mph"), ("b.rules:fast", "8 mph")] {
        let view = bench.view(PUNT, switch(id, true));
        assert_eq!(figure(&view, "speed"), speed);
        for other in ["a.rules:fast", "b.rules:fast"] {
            assert_eq!(
                named(&view["ruleset"]["switches"], "id", other)["on"],
                other == id
            );
        }
        assert_eq!(
            bench.edited(view["text"].as_str().unwrap(), switch(id, false)),
            PUNT
        );
        let effect = bench.ask("effect", PUNT, json!({ "rule": id })).json();
        assert!(effect["html"].as_str().unwrap().contains(speed));
    }
}

#[test]
fn a_rule_that_is_turned_off_takes_its_inputs_and_waivers_along() {
    let bench = Bench::new();
    let rule = "extends barges\nhouse rule tax {\n  extend Hold { input duty: gp = 0 }\n  violation unpaid: \"Pay.\"\n}\n";
    bench.folder.write("bench/tax.rules", rule);
    let text = format!(
        "{PUNT}waive = [\"unpaid\"]\nboilers = 2 # big\nhouse_rules = [\"steam\", \"./tax.rules\"]\n\n[[holds]]\nname = \"A\"\nduty = 3\n"
    );
    let view = bench.view(
        &text,
        json!([{ "rule": "steam", "on": false }, { "rule": "tax", "on": false }]),
    );
    assert_eq!(figure(&view, "speed"), "2 mph");
    assert_eq!(view["dropped"], json!(["Boilers", "Unpaid", "Duty"]));
    assert!(view["text"].as_str().unwrap().contains("# boilers = # big"));
}

#[test]
fn the_field_at_fault_says_why_the_sheet_has_no_figure() {
    let bench = Bench::new();
    let car = bench
        .post(
            "open",
            json!({ "file": "<built in>/kage/vehicles/runabout.toml" }),
        )
        .json();
    let chosen = json!([{ "path": ["suspension_type"], "value": "Active" }, { "path": ["suspension_level"], "value": null }]);
    let view = bench.view(car["text"].as_str().unwrap(), chosen);
    assert_eq!(
        field(&view, "suspension_level")["remarks"][0]["kind"],
        "error"
    );

    let moored = format!("{PUNT}moored_by = [\"Main\"]\n");
    let view = bench.view(&moored, json!([{ "path": ["holds"], "value": [] }]));
    assert_eq!(field(&view, "moored_by")["remarks"][0]["kind"], "error");
}

#[test]
fn each_fix_is_a_legal_vehicle_with_its_comments() {
    let bench = Bench::new();
    let crates = "# Heavy\n\n[[holds]]\nname = \"A\" # fore\n\n[[holds.crates]]\nware = \"Flour\"\ncount = 11 # too many\n\n[[holds.crates]]\nware = \"Cheese\"\n";
    bench
        .folder
        .write("bench/base.toml", format!("{PUNT}{crates}"));
    for text in [
        format!("{PUNT}{crates}"),
        "# Heavy\nbased_on = \"./base.toml\" # fore\n".to_owned(),
    ] {
        let fixes = bench.ask("fix", &text, json!({})).json()["fixes"].clone();
        let texts = column(&fixes, "text");
        assert!(texts[2].is_string(), "{fixes}");
        for fixed in texts
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap())
        {
            assert_eq!(
                bench.view(fixed, json!([]))["sheet"]["legal"],
                true,
                "{fixed}"
            );
            assert!(
                fixed.contains("# Heavy")
                    && (fixed.contains("# fore") || fixed.contains("holds = []")),
                "{fixed}"
            );
        }
        // Nine sacks and the cheese weigh 470 lb, and ten would weigh 520.
        let nine = text.replace("count = 11", "count = 9");
        assert!(texts.as_array().unwrap().contains(&json!(nine)) || text.contains("based_on"));
    }
}

#[test]
fn a_search_that_is_too_large_improves_and_names_no_flag() {
    let bench = Bench::new();
    let vary = ["luck", "age"]
        .map(|name| json!({ "path": [name], "written": format!("{name}=1..900000") }));
    let ask = |method: &str| {
        let body = json!({ "job": "", "vary": vary, "maximize": ["fortune"], "method": method });
        bench.ask("search", PUNT, body)
    };
    let (refused, improved) = (ask("every"), ask("either"));
    assert_eq!(
        (refused.status, &improved.json()["improved"]),
        (422, &json!(true))
    );
    assert_eq!(improved.json()["winners"][0]["cells"][2], "1,800,000");
    let lost = bench.ask("view", "hull = \"Punt\"", json!({}));
    let unknown = bench.ask("view", &format!("{PUNT}house_rules = [\"zzz\"]"), json!({}));
    for reply in [refused, improved, lost, unknown] {
        assert!(
            !reply.text.contains(" --") && !reply.text.contains("`wainwright"),
            "{}",
            reply.text
        );
    }
}

#[test]
fn a_plot_takes_units_and_says_why_a_curve_is_missing() {
    let bench = Bench::new();
    let rules = "extends barges\nhouse rule wrong { change speed = mulse }\n\
        house rule wind { \n  input wind: mph\n  change speed = previous + wind\n}\n";
    bench.folder.write("bench/ours.rules", rules);
    let plot = |text: &str, input: &str, range: [&str; 2], rule: &str| {
        let body = json!({ "value": "speed", "input": input, "range": range, "rule": rule });
        bench.ask("plot", text, body).json()
    };
    let broken = plot(PUNT, "mules", ["1", "2"], "wrong");
    assert_eq!(column(&broken["series"], "name"), json!(["Without wrong"]));
    assert!(broken["notes"][0].as_str().unwrap().contains("`mulse`"));
    let lacking = plot(PUNT, "mules", ["1", "2"], "wind");
    assert!(
        lacking["notes"][0]
            .as_str()
            .unwrap()
            .contains("does not give `wind`")
    );

    let windy = format!("{PUNT}house_rules = [\"./ours.rules:wind\"]\n");
    let curves = plot(&windy, "wind", ["0 kph", "16.09344 kph"], "dear");
    let xs = curves["xs"].as_array().unwrap();
    assert_eq!((xs.len(), &xs[1], &xs[20]), (21, &json!(0.5), &json!(10.0)));
    assert_eq!(curves["series"][1]["points"][20]["shown"], "12 mph");
}

#[test]
fn odds_are_given_without_and_with_a_rule() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/ours.rules",
        "extends barges\nhouse rule lucky { change luck = roll 1d2 + 4 }\n",
    );
    let body = json!({ "value": "luck > 5", "rule": "lucky" });
    let odds = bench
        .ask("odds", &format!("{PUNT}painted = true"), body)
        .json();
    let yes = odds["labels"]
        .as_array()
        .unwrap()
        .iter()
        .position(|it| it == "yes")
        .unwrap();
    let shown = [0, 1].map(|side| &odds["series"][side]["points"][yes]["shown"]);
    assert_eq!(shown, ["16.7%", "50%"]);
}

#[test]
fn letting_a_roll_go_frees_those_that_rest_on_it() {
    let bench = Bench::new();
    let rules = "ruleset dice\ninput size: whole = roll 1d6\ndouble = size * 2\n\
        input crew: whole = double + roll 1d6\ninput luck: whole = roll 1d6\n";
    bench.folder.write("bench/more/dice.rules", rules);
    let start = "ruleset = \"./more/dice.rules\"\nseed = 1\n";
    let keep = |name: &str, keep: bool| json!({ "path": [name], "keep": keep });
    let kept = |view: Json| ["size", "crew", "luck"].map(|id| !field(&view, id)["given"].is_null());
    assert_eq!(
        kept(bench.view(start, json!([keep("crew", true)]))),
        [true, true, false]
    );
    let edits = json!([keep("crew", true), keep("luck", true), keep("size", false)]);
    assert_eq!(kept(bench.view(start, edits)), [false, false, true]);
}
