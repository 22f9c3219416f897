//! Puts the same questions to the command line, the library, the workbench and the language server.

use crate::client::Server;
use crate::harness::{Folder, project};
use crate::lsp::client::{Client, uri};
use serde_json::{Value as Json, json};
use wainwright::{Ruleset, Vehicle};

struct Faces {
    server: Server,
    editor: Client,
    folder: Folder,
}

/// A problem's code, and its line from 1.
type Problems = Vec<(String, u64)>;

impl Faces {
    fn new() -> Faces {
        let folder = Folder::new();
        folder.write(
            "barges.rules",
            std::fs::read(project("tests/browser/barges.rules")).unwrap(),
        );
        Faces {
            server: Server::start(&folder.path("")),
            editor: Client::start(),
            folder,
        }
    }

    fn ask(&self, route: &str, file: &str, mut body: Json) -> Json {
        (body["file"], body["text"]) = (file.into(), self.folder.read(file).into());
        self.server.post(route, &body).json()
    }

    /// Gives the errors that an editor shows for a file once there are this many.
    fn editor_errors(&mut self, file: &str, count: usize) -> Vec<Json> {
        let (uri, text) = (uri(&self.folder.path(file)), self.folder.read(file));
        let errors =
            |all: &[Json]| Vec::from_iter(all.iter().filter(|one| one["severity"] == 1).cloned());
        self.editor.open(&uri, &text);
        self.editor.change(&uri, &text);
        errors(&self.editor.wait(&uri, |all| errors(all).len() >= count))
    }

    /// Checks one file of rules in each face that can, and gives the errors that they agree on.
    #[track_caller]
    fn check(&mut self, file: &str) -> Problems {
        let listed = |all: &Json| -> Problems {
            let errors = all
                .as_array()
                .unwrap()
                .iter()
                .filter(|one| one["kind"] != "warning");
            errors
                .map(|one| (text(&one["code"]), one["line"].as_u64().unwrap()))
                .collect()
        };
        let terminal = listed(
            &self
                .folder
                .run(&format!("check {file} --format json"))
                .json()["errors"],
        );
        assert_eq!(
            listed(&self.ask("check", file, json!({}))["problems"]),
            terminal,
            "the workbench, on {file}"
        );
        let shown = self.editor_errors(file, terminal.len()).into_iter();
        let shown = shown.map(|one| {
            (
                text(&one["code"]),
                one["range"]["start"]["line"].as_u64().unwrap() + 1,
            )
        });
        assert_eq!(
            shown.collect::<Problems>(),
            terminal,
            "the editor, on {file}"
        );
        terminal
    }
}

fn text(json: &Json) -> String {
    json.as_str().unwrap().to_owned()
}

#[test]
fn every_face_gives_a_vehicle_the_same_figures_and_verdict() {
    let sunk = "holds = [{ name = \"A\", crates = [{ ware = \"Flour\", count = 11 }] }]";
    // The speeds are 2 mph for each mule, halved when they tire, or else 5 mph for each boiler.
    let cases = [
        ("mules = 2".to_owned(), "4 mph", true),
        ("house_rules = [\"hard-times\"]".to_owned(), "1 mph", true),
        (
            "house_rules = [\"steam\"]\nboilers = 3".to_owned(),
            "15 mph",
            true,
        ),
        (sunk.to_owned(), "2 mph", false),
        (format!("waive = [\"sunk\"]\n{sunk}"), "2 mph", true),
        ("mules = 3".to_owned(), "?", false),
    ];
    let mut faces = Faces::new();
    let rules = Ruleset::load(faces.folder.path("barges.rules").to_str().unwrap()).unwrap();
    for (number, (inputs, speed, is_legal)) in cases.into_iter().enumerate() {
        let file = format!("barge-{number}.toml");
        faces.folder.write(
            &file,
            format!("ruleset = \"./barges.rules\"\nhull = \"Punt\"\n{inputs}\n"),
        );
        let vehicle = Vehicle::from_file(faces.folder.path(&file));

        let terminal = faces
            .folder
            .run(&format!("build {file} --format json"))
            .json();
        let library: Json =
            serde_json::from_str(&rules.build(&vehicle).unwrap().to_json()).unwrap();
        for key in ["legal", "values", "findings", "house_rules"] {
            assert_eq!(library[key], terminal[key], "{key} of {inputs}");
        }
        assert_eq!(terminal["legal"], is_legal, "{inputs}");

        let sheet = faces.ask("view", &file, json!({}))["sheet"].take();
        assert_eq!(sheet["legal"], is_legal, "{inputs}");
        assert!(
            text(&sheet["html"]).contains(&format!("data-path=\"speed\">{speed}<")),
            "{sheet}"
        );
        faces
            .folder
            .run(&format!("build {file}"))
            .prints(&format!("Speed {speed}"))
            .prints(&text(&sheet["verdict"]));

        assert_eq!(
            faces
                .editor_errors(&file, usize::from(!is_legal))
                .is_empty(),
            is_legal,
            "{inputs}"
        );

        let search = faces
            .folder
            .run(&format!("search {file} --vary painted=no --format json"))
            .json();
        assert_eq!(search["legal"], u64::from(is_legal), "{inputs}");

        if speed != "?" {
            let explained = faces.folder.run(&format!("explain {file} speed")).out;
            let heading = |text: &str| text.lines().next().map(str::to_owned);
            let explanation = rules.explain(&vehicle, "speed", 1).unwrap();
            assert_eq!(
                (explanation.value(), heading(&explanation.to_string())),
                (speed, heading(&explained))
            );
            assert!(
                text(&faces.ask("explain", &file, json!({ "trail": ["speed"] }))["html"])
                    .contains(speed)
            );
        }
    }
}

#[test]
fn every_face_finds_the_same_mistake_in_a_vehicle() {
    let mut faces = Faces::new();
    faces.folder.write(
        "a.toml",
        "ruleset = \"./barges.rules\"\nhull = \"Punt\"\nmulse = 2\n",
    );
    let terminal = faces
        .folder
        .run("build a.toml --format json")
        .exits(2)
        .json()["errors"][0]
        .take();
    assert_eq!(
        json!([terminal["code"], terminal["line"]]),
        json!(["unknown-input", 3])
    );

    let rules = Ruleset::load(faces.folder.path("barges.rules").to_str().unwrap()).unwrap();
    let error = rules
        .build(&Vehicle::from_file(faces.folder.path("a.toml")))
        .unwrap_err();
    let workbench = faces.ask("view", "a.toml", json!({}))["problems"][0].take();
    for key in ["code", "message", "help", "line"] {
        assert_eq!(
            [&json!(error.problems()[0])[key], &workbench[key]],
            [&terminal[key]; 2],
            "{key}"
        );
    }
    let shown = faces.editor_errors("a.toml", 1).remove(0);
    assert_eq!(
        shown["message"],
        format!(
            "{}\n{}",
            text(&terminal["message"]),
            text(&terminal["help"])
        )
    );
}

#[test]
fn the_command_line_and_the_workbench_give_the_same_odds_and_winners() {
    let faces = Faces::new();
    faces.folder.write(
        "a.toml",
        "ruleset = \"./barges.rules\"\nhull = \"Narrow\"\npainted = true\nage = 10\nseed = 1\n",
    );
    assert_eq!(
        faces.folder.run("odds a.toml fortune --format json").json()["mean"],
        13.5
    );
    assert!(
        text(&faces.ask("odds", "a.toml", json!({ "value": "fortune" }))["note"])
            .contains("mean is 13.5.")
    );

    // Four mules bring the cost of a narrow boat to 80 gp.
    let found = faces
        .folder
        .run("search a.toml --vary mules --where 'cost <= 80 gp' --maximize speed --format json");
    assert_eq!(found.json()["best"][0]["varied"]["mules"], 4);
    let vary = json!([{ "path": ["mules"], "written": "mules" }]);
    let query =
        json!({ "job": "a", "vary": vary, "condition": "cost <= 80 gp", "maximize": ["speed"] });
    assert_eq!(
        faces.ask("search", "a.toml", query)["winners"][0]["edits"][0]["value"],
        4
    );
}

#[test]
fn one_file_of_a_folder_is_checked_as_part_of_its_ruleset() {
    let mut faces = Faces::new();
    faces.folder.run("copy kage mine").exits(0);
    faces.folder.run("copy kage").exits(0);
    for folder in ["rulesets/kage", "mine"] {
        for name in [
            "1-chassis",
            "2-engine",
            "6-statistics",
            "examples",
            "house-rules/samples",
        ] {
            assert_eq!(faces.check(&format!("{folder}/{name}.rules")), []);
        }
        faces
            .folder
            .run(&format!("check {folder}/2-engine.rules"))
            .prints("as part of kage: no problems");
        faces
            .folder
            .run(&format!("test {folder}/examples.rules"))
            .exits(0);
        faces
            .folder
            .run(&format!("test {folder}/1-chassis.rules"))
            .exits(0)
            .prints("Saved sheets: 4 passed");

        let file = format!("{folder}/more/deeper/extra.rules");
        faces
            .folder
            .write(&file, "spare: kg = total_mass / 2\nwrong = total_mas\n");
        assert_eq!(faces.check(&file), [("unknown-name".to_owned(), 2)]);
    }
    faces
        .folder
        .write("small/a.rules", "ruleset small\nx = y + 1\n")
        .write("small/b.rules", "y = 2\n");
    assert_eq!(
        [faces.check("small/a.rules"), faces.check("small/b.rules")],
        [[], []]
    );
}

#[test]
fn a_ruleset_of_one_file_is_not_spoilt_by_a_draft_beside_it() {
    let folder = Folder::new();
    folder
        .write("carts.rules", "ruleset carts\nx = 1\n")
        .write("draft.rules", "x = 2\n");
    folder.write("boats/boats.rules", "x = 3\n");
    folder
        .run("check carts.rules")
        .exits(0)
        .prints("Checked carts.rules: no problems");
    folder
        .run("check boats/boats.rules")
        .exits(0)
        .prints("Checked boats/boats.rules: no problems");
}

#[test]
fn odds_and_diff_both_drop_the_input_of_a_rule_that_was_off() {
    let folder = Folder::new();
    let rules = "input luck: whole = roll 1d6\nscore = luck\n\
        house rule charm {\n  input bonus: whole\n  change score = previous + bonus\n}\n";
    folder
        .write("r.rules", rules)
        .write("v.toml", "ruleset = \"./r.rules\"\nluck = 2\n");
    folder.write(
        "on.toml",
        "ruleset = \"./r.rules\"\nhouse_rules = [\"charm\"]\nbonus = 4\n",
    );
    let means = |command: &str| {
        let odds = folder
            .run(&format!("odds {command} --format json"))
            .exits(0)
            .json();
        json!([odds["before"]["mean"], odds["mean"]])
    };
    assert_eq!(
        means("./r.rules score --with charm --set bonus=4"),
        json!([3.5, 7.5])
    );
    assert_eq!(means("on.toml score --without charm"), json!([7.5, 3.5]));

    let diff = folder
        .run("diff v.toml --with charm --set bonus=4 --format json")
        .exits(0)
        .json();
    let score = diff["changes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|change| change["name"] == "score")
        .unwrap();
    assert_eq!(json!([score["before"], score["after"]]), json!([2, 6]));

    // What neither side knows is still a mistake.
    folder
        .run("odds ./r.rules score --with charm --set bonsu=4")
        .exits(2)
        .reports("no input called `bonsu`");
    folder
        .run("diff v.toml --with charm --set bonsu=4")
        .exits(2)
        .reports("no input called `bonsu`");
}
