//! The form's edits, and saving, leave a person's file as that person would.

use super::{Bench, PUNT, figure};
use serde_json::{Value as Json, json};

fn set(path: Json, value: impl Into<Json>) -> Json {
    json!({ "path": path, "value": value.into() })
}

#[test]
fn comments_outlast_every_kind_of_edit() {
    let before = r#"# Heading
ruleset = "./barges.rules"
house_rules = [
  "dear", # agreed in May
  # The GM insists:
  "tired-mules" # for now
]

# The team
mules   = 1 # Bess
hull = 'Punt' # cheap

holds = [
  { name = "Fore" }, # damp
  { name = "Mid" }, # goes with its line
  # Dry:
  { name = "Aft" },
]
"#;
    let after = r#"# Heading
ruleset = "./barges.rules"
house_rules = [
  "dear", # agreed in May
  "steam",
  # The GM insists:
]

# The team
# mules   = # Bess
hull = "Narrow" # cheap

holds = [
  { name = "Fore", crates = [{ ware = "Flour" }] }, # damp
  # Dry:
  { name = "Aft" },
  { name = "Deck" },
]
discount = "10%"
"#;
    let edits = json!([
        { "rule": "steam", "on": true },
        set(json!(["mules"]), Json::Null),
        set(json!(["hull"]), "Narrow"),
        set(json!(["holds", 1]), Json::Null),
        set(json!(["holds", 2]), json!({})),
        set(json!(["holds", 2, "name"]), "Deck"),
        set(json!(["holds", 0, "crates", 0]), json!({ "ware": "Flour" })),
        set(json!(["discount"]), "10%"),
    ]);
    assert_eq!(Bench::new().edited(before, edits), after);
}

#[test]
fn new_items_go_under_headings_in_their_own_place() {
    let bench = Bench::new();
    let edits = json!([
        set(json!(["holds", 0]), json!({ "name": "Fore" })),
        set(json!(["holds", 1]), json!({ "name": "Aft" })),
        set(
            json!(["holds", 1, "crates", 0]),
            json!({ "ware": "Cheese" })
        ),
    ]);
    let text = bench.edited(PUNT, edits);
    let edits = json!([
        set(json!(["holds", 0, "crates", 0]), json!({ "ware": "Flour" })),
        set(json!(["mules"]), 2)
    ]);
    let text = bench.edited(&text, edits);
    let holds = "\n[[holds]]\nname = \"Fore\"\n\n[[holds.crates]]\nware = \"Flour\"\n\n[[holds]]\nname = \"Aft\"\n\n[[holds.crates]]\nware = \"Cheese\"\n";
    assert_eq!(text, format!("{PUNT}mules = 2\n{holds}"));

    // An emptied list stays empty, though its default is not.
    let emptied = bench.edited(
        &text,
        json!([
            set(json!(["holds", 0]), Json::Null),
            set(json!(["holds", 0]), Json::Null)
        ]),
    );
    assert_eq!(emptied, format!("{PUNT}mules = 2\nholds = []\n"));
    for path in [
        json!(["holds", 5, "name"]),
        json!(["hull", "x"]),
        json!([]),
        json!([0]),
    ] {
        assert_eq!(
            bench
                .ask("view", &text, json!({ "edits": [set(path, 1)] }))
                .status,
            409
        );
    }
}

#[test]
fn a_saved_file_builds_and_keeps_its_line_endings() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/é.toml",
        format!("\u{feff}# Mine\n{PUNT}").replace('\n', "\r\n"),
    );
    let mut paper = bench.post("open", json!({ "file": "é.toml" })).json();
    paper["text"] = bench
        .edited(
            paper["text"].as_str().unwrap(),
            json!([set(json!(["mules"]), 2)]),
        )
        .into();
    let saved = bench.post("save", paper).json();
    assert_eq!(
        bench.folder.read("bench/é.toml"),
        format!("# Mine\n{PUNT}mules = 2\n").replace('\n', "\r\n")
    );
    assert_eq!(bench.post("open", saved.clone()).json(), saved);
    assert_eq!(
        bench
            .folder
            .run("build bench/é.toml --format json")
            .exits(0)
            .json()["values"]["speed"],
        4
    );
    assert_eq!(
        std::fs::read_dir(bench.folder.path("bench"))
            .unwrap()
            .count(),
        2,
        "nothing is left lying about"
    );
}

#[test]
fn a_vehicle_saved_in_another_folder_still_finds_its_rules() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/fleet/ours.rules",
        "extends barges\nhouse rule quick { change speed = 9 mph }",
    );
    let text = format!("{PUNT}house_rules = [\"dear\", \"./fleet/ours.rules:quick\"] # ours\n");
    let saved = bench
        .post(
            "save",
            json!({ "file": "fleet/a.toml", "from": "barge.toml", "text": text }),
        )
        .json();
    assert_eq!(
        saved["text"],
        "ruleset = \"../barges.rules\"\nhull = \"Punt\"\nhouse_rules = [\"dear\", \"./ours.rules:quick\"] # ours\n"
    );
    assert_eq!(figure(&bench.post("view", saved).json(), "speed"), "9 mph");
}

#[test]
fn a_json_vehicle_opens_as_a_copy_in_toml() {
    let bench = Bench::new();
    bench.folder.write(
        "bench/a.json",
        r#"{"ruleset": "./barges.rules", "hull": "Punt", "mules": 2}"#,
    );
    bench.folder.write("bench/a.toml", PUNT);
    let paper = bench.post("open", json!({ "file": "a.json" })).json();
    assert_eq!(
        json!([paper["file"], paper["revision"]]),
        json!(["a-2.toml", null])
    );
    assert_eq!(figure(&bench.post("view", paper).json(), "speed"), "4 mph");
}

#[test]
fn saving_never_overwrites_what_the_page_has_not_seen() {
    let bench = Bench::new();
    bench.folder.write("bench/a.toml", PUNT);
    let paper = bench.post("open", json!({ "file": "a.toml" })).json();
    let save = |revision: &Json, mules: usize| {
        bench
            .post("save", json!({ "file": "a.toml", "text": format!("{PUNT}mules = {mules}"), "revision": revision }))
            .status
    };
    assert_eq!(save(&Json::Null, 1), 409);

    let statuses: Vec<u16> = std::thread::scope(|scope| {
        let (save, revision) = (&save, &paper["revision"]);
        let racing: Vec<_> = (0..4)
            .map(|mules| scope.spawn(move || save(revision, mules)))
            .collect();
        racing
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    let winners: Vec<usize> = (0..4).filter(|&mules| statuses[mules] == 200).collect();
    assert_eq!(winners.len(), 1, "{statuses:?}");
    assert_eq!(
        bench.folder.read("bench/a.toml"),
        format!("{PUNT}mules = {}", winners[0])
    );

    let revision = &bench.post("open", paper).json()["revision"];
    bench
        .folder
        .write("bench/a.toml", format!("{PUNT}# edited elsewhere"));
    assert_eq!(save(revision, 9), 409);
    assert!(
        bench
            .folder
            .read("bench/a.toml")
            .ends_with("# edited elsewhere")
    );
}
