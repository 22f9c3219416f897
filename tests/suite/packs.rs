//! What holds for every built-in pack.

use crate::harness::{Folder, entries, snapshot};

fn packs() -> impl Iterator<Item = String> {
    entries("rulesets").into_iter().map(|(name, _)| name)
}

fn vehicles(pack: &str) -> Vec<String> {
    let files = entries(&format!("rulesets/{pack}/vehicles")).into_iter();
    files
        .filter(|(_, path)| path.extension().is_some_and(|extension| extension == "toml"))
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn every_pack_is_sound_and_passes_its_examples_and_saved_sheets() {
    for pack in packs() {
        Folder::new().run(&format!("check {pack}")).exits(0).prints("no problems");
        let tally = Folder::new().run(&format!("test {pack} --format json")).exits(0).json();
        assert_eq!(tally["sheets"]["passed"], vehicles(&pack).len(), "{pack} lacks a saved sheet");
    }
}

#[test]
fn every_starter_vehicle_can_be_read() {
    for pack in packs() {
        let folder = Folder::new();
        folder.write("mine.toml", folder.run(&format!("new {pack}")).exits(0).out);
        let built = folder.run("build mine.toml --set seed=1 --format json").json();
        assert!(!built["values"].as_object().unwrap().is_empty(), "{pack}: {}", built["errors"]);
    }
}

#[test]
fn sheets_of_the_sample_vehicles() {
    for pack in packs() {
        let sheet = |vehicle: &String| Folder::new().run(&format!("build {pack}/{vehicle}")).out;
        snapshot(&format!("sheets-{pack}"), &vehicles(&pack).iter().map(sheet).collect::<Vec<_>>().join("\n\n"));
    }
}

/// Each house rule is shown on the vehicle that it changes most.
#[test]
fn the_difference_that_each_house_rule_makes() {
    for pack in packs() {
        let (folder, vehicles) = (Folder::new(), vehicles(&pack));
        let listing = folder.run(&format!("list {pack} --format json")).exits(0).json();
        let difference = |rule: &serde_json::Value| {
            let rule = rule["name"].as_str().unwrap();
            let shown = vehicles
                .iter()
                .rev()
                .map(|vehicle| folder.run(&format!("diff {pack}/{vehicle} --with {rule}")).exits(0).out);
            format!("=== {rule}\n{}", shown.max_by_key(|out| out.lines().count()).unwrap())
        };
        let all: Vec<String> = listing["house_rules"].as_array().unwrap().iter().map(difference).collect();
        snapshot(&format!("house-rules-{pack}"), &all.join("\n"));
    }
}
