//! The folder as a whole: what is listed, compared, and opened however broken.

use super::{Bench, PUNT, column, named};
use serde_json::{Value as Json, json};

const LADEN: &str = "holds = [{ name = \"A\", crates = [{ ware = \"Flour\", count = 9 }] }]\n";

#[test]
fn the_first_page_compares_vehicles_and_lists_broken_rules() {
    let bench = Bench::new();
    bench.folder.write("bench/a.toml", PUNT);
    bench.folder.write(
        "bench/b.toml",
        format!("{PUNT}{}", LADEN.replace('9', "11")),
    );
    bench
        .folder
        .write("bench/c.toml", PUNT.replace("ruleset", "rulset"));
    bench
        .folder
        .write("bench/first.rules", "extnds barges\nhouse rule a { }\n");
    bench.folder.write(
        "bench/name.rules",
        "extends barges\nhouse rule 2 fast { }\n",
    );
    bench
        .folder
        .write("bench/table.rules", "extends barges\nwith dear, steam\n");
    let survey = bench.post("compare", json!({})).json();
    let (comparison, rules) = (&survey["comparison"], &survey["rules"]);
    assert_eq!(comparison["files"], json!(["a.toml", "b.toml", "c.toml"]));
    let rows = &comparison["tables"][0]["rows"];
    assert_eq!(column(rows, "legal"), json!([true, false, false]));
    assert_eq!(rows[1]["reason"], "A Punt carries 500 lb, not 550 lb.");
    for (file, line) in [("first.rules", 1), ("name.rules", 2)] {
        assert_eq!(named(rules, "file", file)["mistake"]["line"], line);
    }
    let campaign = named(rules, "file", "table.rules");
    assert_eq!(campaign["standing"], json!(["dear", "steam"]));
    assert_eq!(campaign["ruleset"], "./barges.rules");
}

#[test]
fn a_file_opens_however_broken_it_is() {
    let bench = Bench::new();
    let open = |file: &str| bench.post("open", json!({ "file": file })).json();
    bench.folder.write("bench/a.toml", PUNT);
    open("a.toml");
    let broken = [
        ("a.toml", "hull = "),
        ("b.json", "{ \"ruleset\": "),
        ("vehicles/c.toml", "?"),
    ];
    for (file, text) in broken {
        bench.folder.write(&format!("bench/{file}"), text);
        let mut opened = open(file);
        assert_eq!(
            (&opened["file"], &opened["text"]),
            (&json!(file), &json!(text))
        );
        assert!(bench.post("view", opened.clone()).json()["problems"][0].is_object());
        opened["text"] = "still broken".into();
        assert_eq!(bench.post("save", opened).status, 200);
    }

    bench
        .folder
        .write("bench/old.rules", b"extends barges\n# caf\xe9\n");
    let mut garbled = open("old.rules");
    assert_eq!(
        bench.post("save", garbled.clone()).status,
        422,
        "a letter would be lost"
    );
    garbled["text"] = "extends barges\n# café\n".into();
    assert_eq!(bench.post("save", garbled).status, 200);
}

#[test]
fn a_page_of_another_folder_is_turned_away() {
    let bench = Bench::new();
    let own = &bench.post("shelf", json!({})).json()["folder_id"];
    let save = |id: &Json| {
        bench.post(
            "save",
            json!({ "file": "new/a.toml", "text": PUNT, "folder_id": id }),
        )
    };
    assert_eq!([save(&json!("other")).status, save(own).status], [421, 200]);
    assert_eq!(bench.folder.read("bench/new/a.toml"), PUNT);
}

#[test]
fn an_unsaved_rule_shows_which_vehicles_it_changes_or_makes_illegal() {
    let bench = Bench::new();
    bench.folder.write("bench/empty.toml", PUNT);
    bench
        .folder
        .write("bench/laden.toml", format!("{PUNT}{LADEN}"));
    bench
        .folder
        .write("bench/narrow.toml", PUNT.replace("Punt", "Narrow"));
    let rules = bench
        .folder
        .read("bench/barges.rules")
        .replace("| 500 ", "| 400 ");
    let impact = bench
        .post("impact", json!({ "buffers": { "barges.rules": rules } }))
        .json();
    assert_eq!(impact["tried"], 3);
    assert_eq!(
        column(&impact["vehicles"], "file"),
        json!(["laden.toml", "empty.toml"])
    );
    assert_eq!(
        impact["vehicles"][0]["reason"],
        "A Punt carries 400 lb, not 450 lb."
    );

    let impact = bench.ask("impact", PUNT, json!({ "rule": "dear" })).json();
    let narrow = named(&impact["vehicles"], "file", "narrow.toml");
    assert_eq!(narrow["changes"], json!(["Cost 65 gp → 130 gp"]));
}

#[test]
fn a_sheet_is_the_same_as_the_command_lines_in_every_format() {
    let bench = Bench::new();
    bench.folder.write("bench/barge.toml", PUNT);
    for format in ["text", "json", "markdown", "csv", "html", "summary"] {
        let printed = bench
            .folder
            .run(&format!("build bench/barge.toml --format {format}"))
            .exits(0);
        let sheet = bench.ask("sheet", PUNT, json!({ "format": format })).json();
        let expected = printed.out.replace("bench/", "").replace("bench&#x2f;", "");
        assert_eq!(sheet["text"], expected, "{format}");
    }
}
