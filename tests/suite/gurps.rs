//! The GURPS pack, whose many house rules are the proof that house rules swap.

use crate::harness::{Folder, entries, project, snapshot};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const VEHICLES: [&str; 4] = ["reference-car", "truck", "aircraft", "helicopter"];

/// Each house rule as `list` describes it, by name.
fn house_rules() -> BTreeMap<String, Value> {
    let listing = Folder::new()
        .run("list gurps --format json")
        .exits(0)
        .json();
    let rules = listing["house_rules"].as_array().unwrap().iter();
    rules
        .map(|rule| (rule["name"].as_str().unwrap().to_owned(), rule.clone()))
        .collect()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap())
        .collect()
}

fn vehicle_text(name: &str) -> String {
    std::fs::read_to_string(project(&format!("rulesets/gurps/vehicles/{name}.toml"))).unwrap()
}

/// Whether these two, or any rules that they need, say that they exclude each other.
fn are_rivals<'a>(rules: &'a BTreeMap<String, Value>, pair: [&'a str; 2]) -> bool {
    let (mut on, mut open) = (BTreeSet::new(), pair.to_vec());
    while let Some(name) = open.pop() {
        on.insert(name);
        open.extend(names(&rules[name]["needs"]));
    }
    on.iter()
        .flat_map(|&name| names(&rules[name]["excludes"]))
        .any(|rival| on.contains(rival))
}

/// Every sample vehicle under each of these pairs, as a `.jsonl` fleet.
fn fleet(pairs: &[[&str; 2]]) -> String {
    let vehicles: Vec<Value> = VEHICLES
        .iter()
        .map(|name| toml::from_str(&vehicle_text(name)).unwrap())
        .collect();
    let line = |pair: &[&str; 2], mut vehicle: Value| {
        vehicle["title"] = json!(format!("{} with {pair:?}", vehicle["title"]));
        vehicle["house_rules"] = json!(pair);
        format!("{vehicle}\n")
    };
    pairs
        .iter()
        .flat_map(|pair| {
            vehicles
                .iter()
                .map(move |vehicle| line(pair, vehicle.clone()))
        })
        .collect()
}

#[test]
fn every_pair_of_house_rules_builds_the_sample_vehicles_or_is_refused_as_rivals() {
    let rules = house_rules();
    let all: Vec<&str> = rules.keys().map(String::as_str).collect();
    let pairs = all
        .iter()
        .enumerate()
        .flat_map(|(at, &first)| all[..at].iter().map(move |&second| [first, second]));
    let (rivals, friends): (Vec<_>, Vec<_>) = pairs.partition(|&pair| are_rivals(&rules, pair));
    // Five streamlining drafts, three of battery rates and three other pairs; then the rivals of the recommended set.
    assert_eq!(rivals.len(), 10 + 3 + 3 + 8);

    let folder = Folder::new();
    let refused = folder
        .write("rivals.jsonl", fleet(&rivals))
        .run("build rivals.jsonl --format json")
        .exits(2)
        .json_lines();
    assert_eq!(refused.len(), rivals.len() * VEHICLES.len());
    for vehicle in refused {
        assert!(
            vehicle["errors"]
                .to_string()
                .contains("can't be used together"),
            "{vehicle}"
        );
    }

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|threads| {
        for pairs in friends.chunks(friends.len().div_ceil(cores)) {
            threads.spawn(move || {
                let built = Folder::new()
                    .write("pairs.jsonl", fleet(pairs))
                    .run("build pairs.jsonl --format summary");
                assert_eq!(built.status, 0, "{}", built.err);
                assert_eq!(built.out.lines().count(), pairs.len() * VEHICLES.len());
            });
        }
    });
}

/// The text of each house rule's first example, by the rule's name.
fn first_examples() -> BTreeMap<String, String> {
    let files = entries("rulesets/gurps/house-rules")
        .into_iter()
        .map(|(_, path)| path);
    let mut examples = BTreeMap::new();
    for path in files.chain([project("rulesets/gurps/7-optional-rules.rules")]) {
        let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
        for rule in text.split("\nhouse rule ").skip(1) {
            let (name, body) = rule.split_once(' ').unwrap();
            let Some((_, example)) = body.split_once("\n  example ") else {
                panic!("{name} has no example")
            };
            let example = example
                .split("\n\n")
                .next()
                .unwrap()
                .split("\n}")
                .next()
                .unwrap();
            examples.insert(
                name.to_owned(),
                format!("example {}", example.replace("../vehicles/", "vehicles/")),
            );
        }
    }
    examples
}

#[test]
fn each_house_rule_has_an_example_that_fails_when_it_is_off() {
    let (mut rules, mut examples) = (house_rules(), first_examples());
    assert!(rules.keys().eq(examples.keys()));
    // It only changes how figures are shown, which no example can see.
    rules
        .remove("metric")
        .and(examples.remove("metric"))
        .unwrap();
    // The game's three optional rules and the recommended set are house rules too.
    assert_eq!(rules.len(), 67 + 3 + 1);

    let folder = Folder::new();
    for name in VEHICLES {
        folder.write(&format!("vehicles/{name}.toml"), vehicle_text(name));
    }
    let tally = |turned_on: &dyn Fn(&str) -> Vec<String>| {
        let with_rules = |(name, example): (&String, &String)| {
            let lines: String = turned_on(name)
                .iter()
                .map(|rule| format!("\n    with {rule}"))
                .collect();
            let (head, body) = example.split_once(" {").unwrap();
            format!("{head} {{{lines}\n    {}\n\n", body.trim_start())
        };
        folder.write(
            "moved.rules",
            format!(
                "extends gurps\n\n{}",
                examples.iter().map(with_rules).collect::<String>()
            ),
        );
        let tally = &folder.run("test ./moved.rules --format json").json()["examples"];
        (
            tally["passed"].as_u64().unwrap(),
            tally["failed"].as_u64().unwrap(),
        )
    };
    assert_eq!(tally(&|name| vec![name.to_owned()]), (71, 0));
    // What a rule needs stays on, unless that is all there is to it.
    let needed = |name: &str| {
        names(&rules[name]["needs"])
            .into_iter()
            .filter(|_| name != "recommended")
            .map(str::to_owned)
            .collect()
    };
    assert_eq!(tally(&needed), (0, 71));
}

#[test]
fn the_list_says_which_house_rules_rest_on_lost_figures() {
    let rules = house_rules();
    assert!(
        rules
            .values()
            .all(|rule| rule["doc"].is_string() && rule["title"].is_string())
    );
    let lost = rules
        .iter()
        .filter(|(_, rule)| rule["doc"].as_str().unwrap().contains("Lost figure"));
    assert_eq!(
        lost.map(|(name, _)| name.as_str())
            .collect::<Vec<_>>()
            .join(" "),
        "armor-volume early-tailless electric-motor-progression electric-motors external-armor intermediate-frames \
         stokers-by-output towing-articulation"
    );
    Folder::new()
        .run("list gurps")
        .exits(0)
        .prints("Lost figures: all of them. Give `motor_weight`");
}

#[test]
fn a_lost_figure_is_asked_for_and_never_guessed() {
    let run = Folder::new()
        .run("build gurps/truck --set frame=ultra-heavy")
        .exits(2);
    run.reports("does not give `ultra_heavy_hp`")
        .reports("Lost figure: the hit point multiplier");
}

#[test]
fn a_loop_with_no_solution_is_named() {
    // Tracks are 0.6 of the body, retract into 1.5 times that, and good streamlining adds a fifth.
    let tracks =
        r#"--set subassemblies[2].kind=tracks --set 'subassemblies[2].retracts_into=["Body"]'"#;
    let run = Folder::new().run(&format!(
        "build gurps/reference-car --with retractable-any-motive --set streamlining=good {tracks}"
    ));
    run.exits(2)
        .reports("the loop through `subassemblies[1].stowage` has no solution");
}

#[test]
fn a_goal_that_cannot_be_met_is_named() {
    let rule = "extends gurps\nhouse rule racing {\n  racing_weight: lb = greatest weight: lb from 1000 to 5000\n    \
                where (ground_speed with (moving_weight = weight)) >= 400 mph\n}\n";
    let run = Folder::new()
        .write("racing.rules", rule)
        .run("build gurps/reference-car --with ./racing.rules");
    run.exits(2).reports(
        "`racing_weight` can't be worked out: the goal is met neither at 1,000 lb nor at 5,000 lb",
    );
}

#[test]
fn a_link_to_a_missing_part_is_named() {
    let typo = vehicle_text("aircraft").replace(
        r#"attached_to = "Left wing""#,
        r#"attached_to = "Left wnig""#,
    );
    let run = Folder::new()
        .write("aircraft.toml", typo)
        .run("build aircraft.toml")
        .exits(2);
    run.reports(r#"`subassemblies[4].attached_to` names "Left wnig""#)
        .reports(r#"Did you mean "Left wing"?"#);
}

#[test]
fn rival_house_rules_are_both_named() {
    let run = Folder::new()
        .run("build gurps/truck --with recommended --with part-ht-rolls")
        .exits(2);
    run.reports("`part-ht` and `part-ht-rolls` can't be used together");
}

/// The output of each command, without the line numbers that any edit of the pack would move.
fn transcript(commands: &[&str]) -> String {
    let without_line = |piece: &str| {
        piece
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .to_owned()
    };
    let shown = |command: &&str| {
        let out = Folder::new().run(command).exits(0).out.replace('\\', "/");
        let unnumbered = |out: String, kind: &str| {
            out.split(&format!("{kind}:"))
                .map(without_line)
                .collect::<Vec<_>>()
                .join(kind)
        };
        format!(
            "$ {command}\n{}",
            [".rules", ".toml"].into_iter().fold(out, unnumbered)
        )
    };
    commands.iter().map(shown).collect::<Vec<_>>().join("\n")
}

#[test]
fn explanations_go_through_lists_loops_what_ifs_goals_and_items() {
    let commands = [
        "explain gurps/aircraft body.component_weight",
        "explain gurps/aircraft body.stowage --with retraction-space",
        "explain gurps/reference-car serviced_under_way --with double-access-space --depth 2",
        "explain gurps/reference-car basic_lift --with st-from-acceleration",
        "explain gurps/reference-car motive_power",
        "explain gurps/aircraft 'subassemblies[\"Left wing\"]'",
        "explain gurps/aircraft 'subassemblies[\"Left wing\"].volume'",
    ];
    snapshot("gurps-explanations", &transcript(&commands));
}

#[test]
fn a_difference_puts_the_sheet_before_the_workings() {
    let commands = ["streamlining-smooth", "vehicle-states", "recommended"]
        .map(|rule| format!("diff gurps/reference-car --with {rule}"));
    snapshot(
        "gurps-differences",
        &transcript(&commands.each_ref().map(String::as_str)),
    );
}
