//! What holds for every built-in pack.

use crate::harness::{Folder, entries, snapshot};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn packs() -> impl Iterator<Item = String> {
    entries("rulesets").into_iter().map(|(name, _)| name)
}

pub fn vehicles(pack: &str) -> Vec<String> {
    let files = entries(&format!("rulesets/{pack}/vehicles")).into_iter();
    files
        .filter(|(_, path)| {
            path.extension()
                .is_some_and(|extension| extension == "toml")
        })
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn every_pack_is_sound_and_passes_its_examples_and_saved_sheets() {
    for pack in packs() {
        Folder::new()
            .run(&format!("check {pack}"))
            .exits(0)
            .prints("no problems");
        let tally = Folder::new()
            .run(&format!("test {pack} --format json"))
            .exits(0)
            .json();
        assert_eq!(
            tally["sheets"]["passed"],
            vehicles(&pack).len(),
            "{pack} lacks a saved sheet"
        );
    }
}

#[test]
fn every_starter_vehicle_can_be_read() {
    for pack in packs() {
        let folder = Folder::new();
        folder.write("mine.toml", folder.run(&format!("new {pack}")).exits(0).out);
        let built = folder
            .run("build mine.toml --set seed=1 --format json")
            .json();
        assert!(
            !built["values"].as_object().unwrap().is_empty(),
            "{pack}: {}",
            built["errors"]
        );
    }
}

#[test]
fn sheets_of_the_sample_vehicles() {
    for pack in packs() {
        let sheet = |vehicle: &String| Folder::new().run(&format!("build {pack}/{vehicle}")).out;
        snapshot(
            &format!("sheets-{pack}"),
            &vehicles(&pack)
                .iter()
                .map(sheet)
                .collect::<Vec<_>>()
                .join("\n\n"),
        );
    }
}

#[test]
fn a_metric_sheet_has_no_us_units_and_changes_no_value() {
    let us_units = [
        "lb", "ton", "ft", "yd", "mi", "sf", "cf", "gal", "gph", "mph", "mpg", "yards",
    ];
    for pack in ["gurps", "gurps-quick"] {
        for vehicle in vehicles(pack) {
            let build = |flags: &str| Folder::new().run(&format!("build {pack}/{vehicle} {flags}"));
            let values =
                |flags: &str| build(&format!("{flags} --format json")).json()["values"].clone();
            assert_eq!(values("--with metric"), values(""), "{vehicle}");
            let sheet = build("--with metric").out;
            let mut words = sheet.split(|c: char| !c.is_alphabetic());
            assert_eq!(words.find(|word| us_units.contains(word)), None, "{sheet}");
        }
    }
}

/// The figures are the book's own, for the designs that follow from its rules.
#[test]
fn the_cepheus_designs_cost_what_the_book_prints() {
    let value = |design: &str, name: &str| {
        let built = Folder::new().run(&format!("build cepheus-{design} --format json"));
        built.exits(0).json()["values"][name].as_f64().unwrap()
    };
    for (ship, cargo, price) in [
        ("merchant-trader", 85.0, 34.929),
        ("merchant-freighter", 261.0, 59.814),
        ("merchant-liner", 46.0, 70.209),
        ("launch", 10.9, 4.797),
        ("pinnace", 25.0, 18.567),
        ("ships-boat", 16.7, 16.677),
        ("shuttle", 67.4, 25.587),
    ] {
        let ship = format!("ships/{ship}");
        assert_eq!(
            ["cargo", "price"].map(|name| value(&ship, name)),
            [cargo, price],
            "{ship}"
        );
    }
    assert_eq!(
        ["vehicles/van", "vehicles/ground-car"].map(|it| value(it, "price")),
        [6_540.0, 6_290.0]
    );
    assert_eq!(
        ["cepheus-ships", "cepheus-vehicles"].map(|it| vehicles(it).len()),
        [24, 19]
    );
}

/// An entry of `house_rule_trials.toml`, which describes the fields.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Trial {
    from: String,
    inputs: Option<String>,
    set: Vec<String>,
    on: Vec<String>,
    then: Vec<String>,
}

fn flags(flag: &str, values: &[String]) -> String {
    values
        .iter()
        .map(|value| format!(" {flag} {}", shlex::try_quote(value).unwrap()))
        .collect()
}

impl Trial {
    /// Writes the vehicle, and gives the arguments that compare it. `rule` comes with its flag.
    fn comparison(&self, folder: &Folder, pack: &str, rule: &str) -> String {
        let mut vehicle = self.from.clone();
        if let Some(inputs) = &self.inputs {
            vehicle = "trial.toml".to_owned();
            folder.write(
                &vehicle,
                format!("title = \"Trial\"\nruleset = \"{pack}\"\n{inputs}"),
            );
        }
        // `diff` would count these settings as changes, so they are saved into the vehicle first.
        let settings = flags("--set", &self.set) + &flags("--with", &self.on);
        if !settings.is_empty() {
            let saved = folder.run(&format!(
                "roll {vehicle} --seed 1 --save saved.toml{settings}"
            ));
            assert_ne!(saved.status, 2, "{rule}: {}", saved.err);
            vehicle = "saved.toml".to_owned();
        }
        // A setting that works without the rule would show a difference even if the rule did nothing.
        for setting in self.then.chunks(1) {
            let alone = format!("diff {vehicle}{}", flags("--set", setting));
            let is_idle = folder.run(&alone).status == 2 || !changes_the_sheet(folder, &alone);
            assert!(is_idle, "{setting:?} changes the sheet without {rule}");
        }
        format!("diff {vehicle} {rule}{}", flags("--set", &self.then))
    }
}

/// New inputs and workings alone do not count, since a rule that does nothing can declare them.
fn changes_the_sheet(folder: &Folder, comparison: &str) -> bool {
    let diff = folder
        .run(&format!("{comparison} --format json"))
        .exits(0)
        .json();
    let list = |key: &str| diff[key].as_array().unwrap();
    list("changes")
        .iter()
        .any(|change| change["on_sheet"] == true)
        || !list("findings_added").is_empty()
        || !list("findings_removed").is_empty()
}

/// Each house rule is shown on its trial vehicle, or else on the pack's vehicle that it changes most.
#[test]
fn the_difference_that_each_house_rule_makes() {
    let mut trials: BTreeMap<String, Trial> =
        toml::from_str(include_str!("house_rule_trials.toml")).unwrap();
    for pack in packs() {
        let listing = Folder::new()
            .run(&format!("list {pack} --format json"))
            .exits(0)
            .json();
        let mut all = Vec::new();
        for rule in listing["house_rules"].as_array().unwrap() {
            let flag = if rule["standing"] == true {
                "--without"
            } else {
                "--with"
            };
            let (folder, rule) = (Folder::new(), rule["name"].as_str().unwrap());
            let comparisons = match trials.remove(rule) {
                Some(trial) => vec![trial.comparison(&folder, &pack, &format!("{flag} {rule}"))],
                None => vehicles(&pack)
                    .iter()
                    .map(|vehicle| format!("diff {pack}/{vehicle} {flag} {rule}"))
                    .collect(),
            };
            let mut shown: Vec<_> = comparisons
                .iter()
                .map(|each| (each, folder.run(each).exits(0).out))
                .collect();
            shown.sort_by_key(|(_, out)| Reverse(out.lines().count()));
            let Some((_, out)) = shown
                .iter()
                .find(|(comparison, _)| changes_the_sheet(&folder, comparison))
            else {
                panic!(
                    "{rule} changes no figure or finding. Give it a vehicle in house_rule_trials.toml."
                );
            };
            all.push(format!("=== {rule}\n{out}"));
        }
        snapshot(&format!("house-rules-{pack}"), &all.join("\n"));
    }
    assert!(
        trials.is_empty(),
        "no pack has these house rules: {:?}",
        trials.keys()
    );
}
