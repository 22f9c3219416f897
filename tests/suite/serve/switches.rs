//! A house rule's switch can always be undone.

use super::{Bench, PUNT, column, figure, named};
use serde_json::{Value as Json, json};

impl Bench {
    #[track_caller]
    fn switched(&self, text: &str, rule: &str, on: bool) -> String {
        self.edited(text, json!([{ "rule": rule, "on": on }]))
    }

    #[track_caller]
    fn assert_undone(&self, text: &str, rule: &str) {
        let on = self.switched(text, rule, true);
        assert_ne!(on, text);
        assert_eq!(self.switched(&on, rule, false), text, "{rule}");
        let effect = |text| self.ask("effect", text, json!({ "rule": rule })).json();
        assert_eq!(effect(&on), effect(text), "{rule}");
    }

    fn rules_on(&self, text: &str) -> Vec<Json> {
        let view = self.view(text, json!([]));
        assert!(view["sheet"].is_object(), "{}", view["problems"]);
        let switches = view["ruleset"]["switches"].as_array().unwrap().iter();
        switches
            .filter(|switch| switch["on"] == true)
            .map(|switch| switch["name"].clone())
            .collect()
    }
}

#[test]
fn on_and_then_off_leaves_each_packs_vehicle_as_it_was() {
    let bench = Bench::new();
    let mut count = 0;
    for pack in bench.post("shelf", json!({})).json()["packs"]
        .as_array()
        .unwrap()
    {
        let Some(example) = pack["examples"].get(0) else {
            continue;
        };
        let opened = bench.post("open", example.clone()).json();
        let text = opened["text"].as_str().unwrap();
        for switch in bench.view(text, json!([]))["ruleset"]["switches"]
            .as_array()
            .unwrap()
        {
            if switch["on"] == false && switch["rivals"] == json!([]) {
                bench.assert_undone(text, switch["name"].as_str().unwrap());
                count += 1;
            }
        }
    }
    assert!(count > 80, "only {count} rules were tried");
}

#[test]
fn on_and_then_off_keeps_the_list_as_it_was_written() {
    let bench = Bench::new();
    for list in [
        "",
        "house_rules = []\n",
        "house_rules = [\"dear\"] # ours\n",
        "# None yet.\nhouse_rules = [\n]\n",
    ] {
        bench.assert_undone(
            &format!("ruleset = \"./barges.rules\"\n{list}hull = \"Punt\"\n"),
            "hard-times",
        );
    }
    let effect = bench.ask(
        "effect",
        &bench.switched(PUNT, "hard-times", true),
        json!({ "rule": "hard-times" }),
    );
    assert!(
        effect.text.contains(">2 mph<") && effect.text.contains(">1 mph<"),
        "{}",
        effect.text
    );
}

#[test]
fn a_rule_that_needs_one_in_the_file_beside_it_takes_that_off_too() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/ours/sail.rules",
        "extends barges\nhouse rule sail { change speed = previous + 1 mph }",
    );
    bench.folder.write(
        "bench/ours/race.rules",
        "extends barges\nhouse rule race {\n  needs sail\n}",
    );
    bench.assert_undone(PUNT, "race");
    let on = bench.switched(PUNT, "race", true);
    assert_eq!(figure(&bench.view(&on, json!([])), "speed"), "3 mph");
    bench
        .folder
        .write("bench/a.toml", on)
        .run("build bench/a.toml")
        .exits(0)
        .prints("Speed 3 mph");
}

#[test]
fn a_need_in_another_folder_goes_only_if_it_came_with_the_rule() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/theirs/sail.rules",
        "extends barges\nhouse rule sail { change speed = previous + 1 mph }",
    );
    bench.folder.write(
        "bench/ours/race.rules",
        "extends barges\nhouse rule race {\n  needs sail\n  after sail\n  change speed = previous * 2\n}\n\
         house rule regatta {\n  needs sail\n}",
    );
    bench.assert_undone(PUNT, "race");
    bench.assert_undone(&bench.switched(PUNT, "sail", true), "race");

    let race = bench.switched(PUNT, "race", true);
    bench.assert_undone(&race, "regatta");
    let both = bench.switched(&race, "regatta", true);
    assert_eq!(
        bench.rules_on(&bench.switched(&both, "race", false)),
        ["sail", "regatta"]
    );
    bench
        .folder
        .write("bench/a.toml", race)
        .run("build bench/a.toml")
        .exits(0)
        .prints("Speed 6 mph");
}

#[test]
fn a_member_of_a_set_can_be_turned_off_by_itself() {
    let bench = Bench::new();
    let set = bench.switched(PUNT, "hard-times", true);
    assert_eq!(
        bench.rules_on(&bench.switched(&set, "dear", false)),
        ["tired-mules"]
    );

    let aircraft = bench
        .post(
            "open",
            json!({ "file": "<built in>/gurps/vehicles/aircraft.toml" }),
        )
        .json();
    let set = bench.switched(aircraft["text"].as_str().unwrap(), "recommended", true);
    let switches = bench.view(&set, json!([]))["ruleset"]["switches"].take();
    let is_leaf = |name: &&Json| {
        named(&switches, "name", name.as_str().unwrap())["needed_by"] == json!(["recommended"])
    };
    let names = column(&switches, "name");
    let member = names.as_array().unwrap().iter().find(is_leaf).unwrap();
    let mut rest = bench.rules_on(&set);
    rest.retain(|name| name != member && name != "recommended");
    assert_eq!(
        bench.rules_on(&bench.switched(&set, member.as_str().unwrap(), false)),
        rest
    );
}

#[test]
fn a_file_that_is_named_as_the_ruleset_gives_way_to_its_rules() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/ours.rules",
        "extends barges\nhouse rule one { x = 1 }\nhouse rule two { y = 2 }",
    );
    let text = "ruleset = \"./ours.rules\"\nhull = \"Punt\"\n";
    bench.assert_undone(text, "dear");
    assert_eq!(
        bench.switched(text, "one", false),
        format!("{PUNT}house_rules = [\"./ours.rules:two\"]\n")
    );
}
