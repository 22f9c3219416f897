//! A flag, a key or a heading that has no effect gets a warning, and the command still works.

use crate::harness::Folder;
use serde_json::json;

const CARTS: &str = r#"ruleset carts
part Load {
  input name: text = ""
  input weight: kg = 1
}
input horses: whole from 1 to 4 = 1
input covered: yes/no = no
input canvas: kg when covered = 2
input wheels: list of m = []
input cargo: list of Load = []
violation crowded when horses > 3: "The pole takes three."
house rule tolls { input toll = 1 }
house rule luck { input luck: whole = roll 1d6 }
"#;

fn yard() -> Folder {
    let folder = Folder::new();
    folder
        .write("carts.rules", CARTS)
        .write(
            "v.toml",
            "ruleset = './carts.rules'\ncargo = [{ name = 'Hay' }]\n",
        )
        .write(
            "twice.json",
            r#"{"ruleset": "./carts.rules", "title": "A", "title": "B"}"#,
        )
        .write(
            "items.csv",
            "ruleset,cargo (t)\n./carts.rules,[{ weight = 2 }]\n",
        )
        .write("two.csv", "horses\n1\n2\n\ntitle,horses\nA,3\nB,2\n")
        .write("grid.csv", "a \\ b,x,y\np,1,2\nq,3,4\n");
    folder
}

#[test]
fn what_has_no_effect_is_reported_once() {
    let folder = yard();
    for (command, warning) in [
        (
            "build v.toml --set horses=2 --set horses=3",
            "`horses` is set twice",
        ),
        (
            "explain v.toml horses --set horses=2 --set ' horses =3'",
            "`horses` is set twice",
        ),
        (
            "diff v.toml --set horses=2 --set horses=3",
            "`horses` is set twice",
        ),
        (
            "build v.toml --set cargo[Hay].weight=2 --set cargo[1].weight=3",
            "`cargo[1].weight` is set twice",
        ),
        (
            "build v.toml --set cargo[1].weight=2 --set cargo=[]",
            "`cargo[1].weight` is set twice",
        ),
        (
            "build v.toml --set ruleset=kage --rules carts.rules",
            "--rules overrules it",
        ),
        (
            "search v.toml --set horses=2 --vary horses=1..3",
            "--vary overrules it",
        ),
        (
            "search v.toml --set canvas=3 --vary horses",
            "`canvas` does not apply",
        ),
        (
            "roll v.toml --with luck --set seed=1 --seed 2 --count 3",
            "--seed overrules it",
        ),
        (
            "roll v.toml --seed 2 --count 3",
            "every seed gives the same vehicle",
        ),
        ("build v.toml --set seed=1", "the seed is ignored"),
        (
            "odds v.toml luck --with luck --set seed=1",
            "seed is ignored",
        ),
        ("odds v.toml 2d6 --seed 1", "--seed is ignored"),
        ("build v.toml --set waive=crowded", "does not break it"),
        ("build twice.json", "`title` is set twice"),
        ("build items.csv", "its unit `t` is ignored"),
        (
            "check carts.rules --without tolls --with tolls",
            "so it is off",
        ),
        (
            "build two.csv --rules carts.rules",
            "table at line 1 is skipped",
        ),
        ("build v.toml --columns horses", "--columns is ignored"),
        (
            "build v.toml --columns nothing --format json",
            "--columns is ignored",
        ),
        (
            "roll v.toml --columns horses --format summary",
            "--columns is ignored",
        ),
        ("list --with tolls", "no ruleset is named"),
        ("import grid.csv --by x", "--by is ignored"),
    ] {
        let run = folder.run(command).exits(0);
        assert_eq!(
            run.err.matches(warning).count(),
            1,
            "{command}\n{}",
            run.err
        );
    }
}

#[test]
fn what_has_an_effect_is_not_reported() {
    let folder = yard();
    for command in [
        "build v.toml --set horses=2 --set covered=yes --set canvas=3",
        "build v.toml --set cargo=[{}] --set cargo[1].weight=2",
        "build v.toml --set waive=crowded --set horses=4",
        "build v.toml --with luck --set seed=1",
        "search v.toml --set canvas=3 --set waive=crowded --vary covered --vary horses",
        "odds v.toml 2d6 --seed 1 --samples 10",
        "build v.toml --columns horses --format html",
    ] {
        assert_eq!(folder.run(command).exits(0).err, "", "{command}");
    }
}

#[test]
fn a_warning_late_in_a_fleet_is_shown() {
    let rows = "1,\n".repeat(30) + &"4,\n".repeat(30);
    yard()
        .write("f.csv", format!("horses,canvas\n{rows}1,5\n"))
        .run("build f.csv --rules carts.rules --format summary")
        .exits(1)
        .reports("`canvas` does not apply");
}

#[test]
fn a_headings_unit_reaches_a_list_in_brackets() {
    let run = yard()
        .write(
            "f.csv",
            "title,wheels (cm)\nA,\"[50, 12.5, '2 m', '25']\"\n",
        )
        .run("build f.csv --rules carts.rules --format json");
    assert_eq!(run.json()["values"]["wheels"], json!([0.5, 0.125, 2, 0.25]));
}
