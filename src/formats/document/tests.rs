//! Holds the edits to a plain model of the vehicle's data, in every layout that TOML allows.

use super::{InputEdit, PathKey, VehicleDocument};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

const EVERY_LAYOUT: &str = r#"# The file's own heading.

title = "A" # beside the title
# Above the crew.
crew  = 2
engine.power = 5 # beside a dotted key
engine.fuel = "Oil"
motto = """
# not a comment
[[parts]]
"""
tags = ["a", "b"]
guns = [
  # Above a gun.
  { size = 1 }, # beside a gun
  { size = 2, shells = [{ size = 3 }] }
]
spare = { size = 1, tags = [] }

# armor = 3

# Above the first part.
[[parts]]
size = 1
# Under the first part.

# Between the parts.

[[parts]] # beside a heading
size = 2
# Touching both.
[[parts]]

[hull.keel]
size = 4

[[parts.guns]]
size = 5

# At the foot."#;

fn data(document: &VehicleDocument) -> Json {
    toml::from_str(&document.text()).unwrap()
}

fn path(written: Json) -> Vec<PathKey> {
    serde_json::from_value(written).unwrap()
}

fn edited(text: &str, edits: &[(Json, Json)]) -> String {
    let mut document = VehicleDocument::parse(text).unwrap();
    for (at, value) in edits.iter().cloned() {
        let path = path(at);
        document.apply(&InputEdit { path, value }).unwrap();
    }
    document.text()
}

#[test]
fn what_the_reader_forgives_can_be_edited() {
    let cases = [
        ("crew =\u{a0}1 # a\u{a0}b\n", "crew =  2 # a\u{a0}b\n"),
        ("crew = 1\naébé = 1\n", "crew = 2\n\"aébé\" = 1\n"),
        ("# Mine\rcrew = 1\r", "# Mine\ncrew = 2\n"),
        (
            "crew = 1\ngröße = { ширина = \"é\" }\n[[ре-и]]\n[[ре-и]]\ncafe\u{301}.a = 1\n",
            "crew = 2\n\"größe\" = { \"ширина\" = \"é\" }\n[[\"ре-и\"]]\n[[\"ре-и\"]]\n\"café\".a = 1\n",
        ),
        (
            "crew = 1\nmotto = \"\"\"\na\u{a0}b\n\"\"\"\n",
            "crew = 2\nmotto = \"\"\"\na\u{a0}b\n\"\"\"\n",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(edited(text, &[(json!(["crew"]), json!(2))]), expected);
    }
}

/// Lists the path of every table and list.
fn holders(value: &Json, at: Vec<Json>, found: &mut Vec<Vec<Json>>) {
    let members: Vec<(Json, &Json)> = match value {
        Json::Object(all) => all.iter().map(|(key, it)| (json!(key), it)).collect(),
        Json::Array(all) => all
            .iter()
            .enumerate()
            .map(|(n, it)| (json!(n), it))
            .collect(),
        _ => return,
    };
    found.push(at.clone());
    for (key, member) in members {
        holders(member, [&at[..], &[key]].concat(), found);
    }
}

fn model_at<'j>(model: &'j mut Json, at: &[Json]) -> &'j mut Json {
    at.iter().fold(model, |value, key| match key.as_u64() {
        Some(index) => &mut value[index as usize],
        None => &mut value[key.as_str().unwrap()],
    })
}

/// A table that only dotted keys or inner headings make is gone once they are.
fn without_empty_tables(mut data: Json) -> Json {
    let top = data.as_object_mut().unwrap();
    top.retain(|_, value| *value != json!({}));
    data
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_change_the_data_as_they_would_a_model(steps in prop::collection::vec(any::<[u8; 4]>(), 1..25)) {
        let mut document = VehicleDocument::parse(EVERY_LAYOUT).unwrap();
        let mut model = data(&document);
        for [place, kind, first, second] in steps.into_iter().map(|step| step.map(usize::from)) {
            let mut all = Vec::new();
            holders(&model, Vec::new(), &mut all);
            let (at, before) = (&all[place % all.len()], document.text());
            let to = |key: Json| path([&at[..], &[key]].concat().into());
            let mut removes_block = false;
            match model_at(&mut model, at) {
                Json::Object(table) => {
                    let key = ["size", "crew", "armor", "power", "guns", "tags", "keel"][first % 7];
                    let value = [json!(null), json!(second), json!("x # y"), json!([{ "size": 9 }])][kind % 4].clone();
                    removes_block = table.get(key).is_some_and(|old| old.is_array() || old.is_object());
                    document.apply(&InputEdit { path: to(key.into()), value: value.clone() }).unwrap();
                    match value {
                        Json::Null => table.remove(key),
                        value => table.insert(key.into(), value),
                    };
                }
                Json::Array(list) if kind % 4 == 0 || list.is_empty() => {
                    let value = json!({ "size": second });
                    document.apply(&InputEdit { path: to(list.len().into()), value: value.clone() }).unwrap();
                    list.push(value);
                }
                Json::Array(list) => {
                    let (from, onto) = (first % list.len(), second % list.len());
                    let (path, element) = (to(from.into()), list.remove(from));
                    if kind % 4 == 1 {
                        removes_block = true;
                        document.apply(&InputEdit { path, value: Json::Null }).unwrap();
                    } else if kind % 4 == 2 {
                        document.rearrange(&path, Some(onto)).unwrap();
                        list.insert(onto, element);
                    } else {
                        document.rearrange(&path, None).unwrap();
                        list.splice(from..from, [element.clone(), element]);
                    }
                }
                _ => unreachable!(),
            }
            let (after, actual) = (document.text(), data(&document));
            prop_assert_eq!(without_empty_tables(actual.clone()), without_empty_tables(model), "{}\n---\n{}", before, after);
            model = actual;
            let comments = EVERY_LAYOUT.lines().filter_map(|line| Some(&line[line.find('#')?..]));
            for comment in comments.filter(|it| before.contains(it) && !removes_block) {
                prop_assert!(after.contains(comment), "{} went from\n{}\n---\n{}", comment, before, after);
            }
        }
    }
}

#[test]
fn a_removed_item_takes_only_its_own_comments() {
    let remove = |index: usize| edited(EVERY_LAYOUT, &[(json!(["parts", index]), Json::Null)]);
    let without = |piece: &str| EVERY_LAYOUT.replace(piece, "");
    let first = "\n# Above the first part.\n[[parts]]\nsize = 1\n# Under the first part.\n";
    assert_eq!(remove(0), without(first));
    assert_eq!(
        remove(1),
        without("\n[[parts]] # beside a heading\nsize = 2\n")
    );
}

#[test]
fn an_emptied_input_with_a_comment_keeps_its_line() {
    for (at, value) in [
        (json!(["title"]), json!("A")),
        (json!(["crew"]), json!(2)),
        (json!(["engine", "power"]), json!(5)),
    ] {
        let emptied = edited(EVERY_LAYOUT, &[(at.clone(), Json::Null)]);
        assert_eq!(emptied.lines().count(), EVERY_LAYOUT.lines().count());
        assert_eq!(edited(&emptied, &[(at, value)]), EVERY_LAYOUT);
    }
}

#[test]
fn commented_inputs_stay_with_the_vehicle() {
    let starter = "hull = 1\n\n# Optional.\n# armor = 0\n\n# Optional.\n# crew = 1\n";
    let edits = [
        (json!(["guns", 0]), json!({})),
        (json!(["armor"]), json!(2)),
    ];
    let text = edited(starter, &edits);
    let with_armor = starter.replace("= 0\n", "= 0\narmor = 2\n");
    assert_eq!(text, with_armor + "\n[[guns]]\n");
    let emptied = edited(&text, &[(json!(["armor"]), Json::Null)]);
    assert_eq!(emptied, format!("{starter}\n[[guns]]\n"));
}

#[test]
fn a_moved_item_takes_its_comments_along() {
    let moved = |text: &str| {
        let mut document = VehicleDocument::parse(text).unwrap();
        document.rearrange(&path(json!(["a", 1])), Some(0)).unwrap();
        document.text()
    };
    assert_eq!(
        moved("b = 0\n\n# One\n[[a]]\nn = 1\n\n# Two\n[[a]]\nn = 2 # two\n\n[[a.c]]\n"),
        "b = 0\n\n# Two\n[[a]]\nn = 2 # two\n\n[[a.c]]\n\n# One\n[[a]]\nn = 1\n"
    );
    assert_eq!(
        moved("a = [\n  # One\n  1, # one\n  2, # two\n]\n"),
        "a = [\n  2, # two\n  # One\n  1, # one\n]\n"
    );
}
