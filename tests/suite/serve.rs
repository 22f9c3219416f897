//! The workbench's server, with no browser. Expected figures are worked by hand from `barges.rules`.

mod campaign;
mod editing;
mod folder;
mod mending;
mod packs;
mod safety;
mod switches;
mod writing;

use crate::client::{Reply, Server};
use crate::harness::{Folder, project};
use serde_json::{Value as Json, json};

const PUNT: &str = "ruleset = \"./barges.rules\"\nhull = \"Punt\"\n";

/// A workbench in the folder `bench`, so that there is an outside to keep away from.
struct Bench {
    server: Server,
    folder: Folder,
}

impl Bench {
    fn new() -> Bench {
        let folder = Folder::new();
        folder.write(
            "bench/barges.rules",
            std::fs::read(project("tests/browser/barges.rules")).unwrap(),
        );
        Bench {
            server: Server::start(&folder.path("bench")),
            folder,
        }
    }

    fn post(&self, route: &str, body: Json) -> Reply {
        self.server.post(route, &body)
    }

    /// Asks about a vehicle with this text.
    fn ask(&self, route: &str, text: &str, mut body: Json) -> Reply {
        (body["file"], body["text"]) = ("barge.toml".into(), text.into());
        self.post(route, body)
    }

    #[track_caller]
    fn view(&self, text: &str, edits: Json) -> Json {
        self.ask("view", text, json!({ "edits": edits })).json()
    }

    #[track_caller]
    fn edited(&self, text: &str, edits: Json) -> String {
        self.view(text, edits)["text"].as_str().unwrap().to_owned()
    }
}

#[track_caller]
fn named<'j>(list: &'j Json, key: &str, name: &str) -> &'j Json {
    list.as_array()
        .unwrap()
        .iter()
        .find(|entry| entry[key] == name)
        .unwrap_or_else(|| panic!("no `{name}` in {list}"))
}

#[track_caller]
fn field<'j>(view: &'j Json, id: &str) -> &'j Json {
    let mut fields = &view["form"]["fields"];
    for (dot, _) in id.match_indices('.') {
        let list = id[..dot].rsplit_once('[').unwrap().0;
        fields = &named(&named(fields, "id", list)["items"], "id", &id[..dot])["fields"];
    }
    named(fields, "id", id)
}

#[track_caller]
fn figure<'j>(view: &'j Json, path: &str) -> &'j str {
    let html = view["sheet"]["html"]
        .as_str()
        .unwrap_or_else(|| panic!("no sheet: {}", view["problems"]));
    html.split_once(&format!("data-path=\"{path}\">"))
        .unwrap()
        .1
        .split_once('<')
        .unwrap()
        .0
}

fn column(list: &Json, key: &str) -> Json {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[key].clone())
        .collect()
}

#[test]
fn the_page_and_all_that_it_loads_come_from_the_program() {
    let bench = Bench::new();
    let get = |path: &str| {
        Reply::read(bench.server.begin(
            &format!("GET {path} HTTP/1.1\r\nHost: {}", bench.server.host),
            "",
        ))
    };
    let page = get("/").text;
    let loaded: Vec<&str> = page
        .split("=\"/")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    assert!(
        loaded.contains(&"main.js") && !page.contains("://"),
        "{page}"
    );
    for name in loaded {
        assert_eq!(get(&format!("/{name}")).status, 200, "{name}");
    }
    for path in ["/barges.rules", "/../mod.rs", "/%2e%2e/mod.rs"] {
        assert_eq!(get(path).status, 404, "{path}");
    }
}

#[test]
fn a_missing_folder_or_a_taken_port_is_explained() {
    let bench = Bench::new();
    bench
        .folder
        .run("serve nowhere --no-open --port 0")
        .exits(2)
        .reports("`nowhere` is not a folder");
    let port = bench.server.host.rsplit(':').next().unwrap();
    bench
        .folder
        .run(&format!("serve --no-open --port {port}"))
        .exits(2)
        .reports("address in use")
        .reports("--port 0");
}

#[test]
fn the_shelf_has_the_folders_vehicles_and_every_pack_opens() {
    let bench = Bench::new();
    bench
        .folder
        .write("bench/fleet/punt.toml", "ruleset = \"../barges.rules\"")
        .write("bench/torn.toml", "ruleset = \"");
    bench
        .folder
        .write("bench/mine/a.rules", "ruleset mine")
        .write("bench/mine/b.rules", "x = 1");
    let shelf = bench.post("shelf", json!({})).json();
    assert_eq!(
        column(&shelf["vehicles"], "file"),
        json!(["torn.toml", "fleet/punt.toml"])
    );
    assert_eq!(
        named(&shelf["packs"], "name", "barges")["ruleset"],
        "./barges.rules"
    );
    assert_eq!(named(&shelf["packs"], "name", "mine")["ruleset"], "./mine");
    assert!(named(&shelf["packs"], "name", "kage")["examples"][0].is_object());
    for pack in shelf["packs"].as_array().unwrap() {
        let examples = pack["examples"]
            .as_array()
            .unwrap()
            .iter()
            .map(|example| bench.post("open", example.clone()));
        for paper in examples
            .chain([bench.post("new", json!({ "ruleset": pack["ruleset"] }))])
            .map(|reply| reply.json())
        {
            let view = bench.post("view", paper.clone()).json();
            assert!(
                paper["revision"].is_null() && view["sheet"].is_object(),
                "{paper}: {}",
                view["problems"]
            );
        }
    }
}

#[test]
fn an_input_that_applies_only_once_given_has_a_field() {
    let bench = Bench::new();
    let view = bench.view("ruleset = \"exp\"\nseed = 1\n", json!([]));
    let appearance = field(&view, "appearance");
    assert_eq!(
        [&appearance["given"], &appearance["shown"]],
        [&Json::Null; 2]
    );
    bench.folder.run("list exp").prints("text; optional");
}

#[test]
fn the_form_follows_the_vehicle() {
    let bench = Bench::new();
    let empty = bench.view("ruleset = \"./barges.rules\"", json!([]));
    let hull = field(&empty, "hull");
    assert_eq!(
        json!([hull["needed"], hull["choices"], hull["help"]]),
        json!([true, ["Punt", "Narrow"], "The shape of the boat."])
    );
    assert_eq!(empty["problems"], json!([]));

    let punt = bench.view(PUNT, json!([]));
    assert_eq!(field(&punt, "mules")["bounds"], "at least 1 and at most 2");
    assert!(
        !column(&punt["form"]["fields"], "id")
            .as_array()
            .unwrap()
            .contains(&"colour".into())
    );

    let holds = "holds = [{ name = \"Fore\", crates = [{ ware = \"flour\" }, { kind = \"Stone\" }] }, { name = \"Aft\" }]";
    let view = bench.view(
        &format!("{PUNT}painted = \"Yes\"\ndiscount = 0.07\n{holds}"),
        json!([{ "path": ["hull"], "value": "Narrow" }]),
    );
    assert_eq!(field(&view, "mules")["most"], 6.0);
    assert_eq!(field(&view, "discount")["now"], 7.0);
    assert_eq!(field(&view, "colour")["shown"], "Green");
    assert_eq!(
        json!([
            field(&view, "discount")["given"],
            field(&view, "painted")["given"]
        ]),
        json!([["7"], ["yes"]])
    );
    assert_eq!(field(&view, "moored_by")["choices"], json!(["Fore", "Aft"]));
    assert_eq!(
        field(&view, "holds[1].crates[1].ware")["choices"],
        json!(["Flour", "Cheese"])
    );
    assert_eq!(
        field(&view, "holds[1].crates[1].ware")["given"],
        json!(["Flour"])
    );
    assert_eq!(
        field(&view, "holds[1].crates[2].ware")["choices"],
        json!(["Slate"])
    );
    assert_eq!(
        field(&view, "holds[1].crates[2].ware")["path"],
        json!(["holds", 0, "crates", 1, "ware"])
    );
}

#[test]
fn findings_and_mistakes_stand_beside_their_fields() {
    let bench = Bench::new();
    let said = |view: &Json, id: &str| {
        field(view, id)["remarks"][0]["message"]
            .as_str()
            .unwrap_or("")
            .to_owned()
    };
    let sunk = bench.view(
        &format!(
            "{PUNT}holds = [{{ name = \"A\", crates = [{{ ware = \"Flour\", count = 11 }}] }}]"
        ),
        json!([]),
    );
    assert_eq!(said(&sunk, "hull"), "A Punt carries 500 lb, not 550 lb.");
    assert_eq!(
        (said(&sunk, "mules").as_str(), &sunk["sheet"]["legal"]),
        ("", &json!(false))
    );

    let bounded = bench.view(PUNT, json!([{ "path": ["mules"], "value": 3 }]));
    assert!(
        said(&bounded, "mules").contains("at most 2") && bounded["problems"] == json!([]),
        "{bounded}"
    );

    let misread = bench.view(
        &format!("{PUNT}mules = \"two\"\nboilers = 2\ncolour = \"Red\""),
        json!([]),
    );
    assert!(misread["sheet"].is_null());
    assert!(said(&misread, "mules").contains("takes a whole number"));
    assert!(
        said(&misread, "boilers").contains("no input called")
            && said(&misread, "colour").contains("does not apply")
    );
    assert_eq!(field(&misread, "boilers")["control"], "stray");
}

#[test]
fn switches_say_what_holds_them() {
    let bench = Bench::new();
    let view = bench.view(PUNT, json!([{ "rule": "hard-times", "on": true }]));
    let (switches, text) = (&view["ruleset"]["switches"], view["text"].as_str().unwrap());
    assert_eq!(column(switches, "on"), json!([true, false, true, true]));
    assert_eq!(
        named(switches, "name", "dear")["needed_by"],
        json!(["hard-times"])
    );
    assert_eq!(
        named(switches, "name", "steam")["rivals"][0]["reason"],
        "`steam` excludes `tired-mules`. An engine does not tire."
    );
    assert_eq!(
        (figure(&view, "speed"), figure(&view, "cost")),
        ("1 mph", "30 gp")
    );

    // The campaign gives way to those of its rules that can stay.
    let steam = bench.edited(text, json!([{ "rule": "steam", "on": true }]));
    assert_eq!(
        steam,
        format!("{PUNT}house_rules = [\"dear\", \"steam\"]\n")
    );
    let effect = bench
        .ask(
            "effect",
            &format!("{steam}boilers = 3"),
            json!({ "rule": "steam" }),
        )
        .json()["html"]
        .to_string();
    assert!(
        effect.contains(">2 mph<") && effect.contains(">15 mph<") && !effect.contains("cost"),
        "{effect}"
    );
    assert_eq!(
        bench.ask("effect", PUNT, json!({ "rule": "sails" })).status,
        422
    );
}

#[test]
fn a_rule_from_a_file_is_named_by_its_file() {
    let bench = Bench::new();
    let rules = "extends barges\nhouse rule one { change speed = previous + 1 mph }\nhouse rule ten { change speed = previous + 10 mph }";
    bench.folder.write("bench/more/ours.rules", rules);
    let on = bench.view(PUNT, json!([{ "rule": "ten", "on": true }]));
    assert_eq!(
        on["text"],
        format!("{PUNT}house_rules = [\"./more/ours.rules:ten\"]\n")
    );
    assert_eq!(figure(&on, "speed"), "12 mph");
    let off = bench.view(
        &format!("{PUNT}house_rules = [\"./more/ours.rules\"]\n"),
        json!([{ "rule": "ten", "on": false }]),
    );
    assert_eq!(figure(&off, "speed"), "3 mph");
}

#[test]
fn an_explanation_leads_down_to_the_table_row() {
    let bench = Bench::new();
    let text = format!(
        "{PUNT}holds = [{{ name = \"A\", crates = [{{ ware = \"Cheese\", count = 3 }}] }}]"
    );
    let trail = json!({ "trail": ["load", "holds[1].weight", "holds[1].crates[1].weight"] });
    let html = bench.ask("explain", &text, trail).json()["html"]
        .as_str()
        .unwrap()
        .to_owned();
    let row = bench
        .folder
        .read("bench/barges.rules")
        .lines()
        .position(|line| line.contains("Cheese"))
        .unwrap()
        + 1;
    assert!(
        html.contains("60 lb") && html.contains(&format!("barges.rules:{row}<")),
        "{html}"
    );
    assert_eq!(
        bench
            .ask("explain", &text, json!({ "trail": ["load", "speed"] }))
            .status,
        422
    );
}

#[test]
fn edits_on_disk_and_unsaved_rules_show_at_once() {
    let bench = Bench::new();
    let (before, rules) = (
        bench.view(PUNT, json!([])),
        bench.folder.read("bench/barges.rules"),
    );
    let revision = || {
        bench
            .post("revisions", json!({ "paths": ["barges.rules"] }))
            .json()["barges.rules"]
            .clone()
    };
    assert_eq!(
        (figure(&before, "speed"), &before["watch"]["barges.rules"]),
        ("2 mph", &revision())
    );

    bench.folder.write(
        "bench/barges.rules",
        rules.replace("mules * 2 mph", "mules * 3 mph"),
    );
    assert_ne!(before["watch"]["barges.rules"], revision());
    assert_eq!(figure(&bench.view(PUNT, json!([])), "speed"), "3 mph");

    let buffers =
        json!({ "buffers": { "barges.rules": rules.replace("mules * 2 mph", "mules * 4 mph") } });
    assert_eq!(
        figure(&bench.ask("view", PUNT, buffers).json(), "speed"),
        "4 mph"
    );

    bench.folder.write(
        "bench/barges.rules",
        rules.replace("mules * 2 mph", "mulse * 2 mph"),
    );
    let broken = bench.view(PUNT, json!([]));
    assert!(broken["sheet"].is_null() && broken["watch"]["barges.rules"] == revision());
    assert_eq!(broken["problems"][0]["help"], "Did you mean `mules`?");
}

#[test]
fn a_rule_that_is_off_and_unsaved_is_checked_in_place() {
    let bench = Bench::new();
    let paper = bench
        .post(
            "new",
            json!({ "ruleset": "barges", "file": "Our 2 Rules.rules" }),
        )
        .json();
    let check = |text: &Json| {
        bench
            .post(
                "check",
                json!({ "file": paper["file"], "buffers": { "Our 2 Rules.rules": text } }),
            )
            .json()
    };
    assert_eq!(check(&paper["text"])["problems"], json!([]));
    // The boat is two UTF-16 units long.
    let problems = check(&"extends barges\nhouse rule a \"🛶\" { change speed = sped }".into());
    let place = &problems["problems"][0]["places"][0];
    assert_eq!(
        json!([place["file"], place["line"], place["from"], place["to"]]),
        json!(["Our 2 Rules.rules", 2, 35, 39])
    );
    assert_eq!(
        bench
            .post(
                "new",
                json!({ "ruleset": "barges", "file": "barges.rules" })
            )
            .status,
        409
    );
}

#[test]
fn a_kept_roll_outlasts_the_seed() {
    let bench = Bench::new();
    let first = bench.view(&format!("{PUNT}painted = true\nseed = 1\n"), json!([]));
    let kept = bench.edited(
        first["text"].as_str().unwrap(),
        json!([{ "path": ["age"], "value": field(&first, "age")["keep"] }]),
    );
    let later: Vec<Json> = (2..12)
        .map(|seed| bench.view(&kept, json!([{ "path": ["seed"], "value": seed }])))
        .collect();
    assert!(
        later
            .iter()
            .all(|view| figure(view, "age") == figure(&first, "age"))
    );
    assert!(
        later
            .iter()
            .any(|view| figure(view, "luck") != figure(&first, "luck"))
    );
    assert_eq!(field(&first, "holds")["keep"], json!([{ "name": "Main" }]));
}

#[test]
fn plots_and_odds_have_the_figures() {
    let bench = Bench::new();
    let plot = |value: &str, rule: Json| {
        bench.ask(
            "plot",
            PUNT,
            json!({ "value": value, "input": "mules", "settings": ["1", "2", "3"], "rule": rule }),
        )
    };
    let curves = plot("speed", "tired-mules".into()).json();
    assert_eq!(
        column(&curves["series"][0]["points"], "y"),
        json!([2.0, 4.0, null])
    );
    assert_eq!(
        column(&curves["series"][1]["points"], "y"),
        json!([1.0, 2.0, null])
    );
    assert_eq!(
        column(&plot("boilers", "steam".into()).json()["series"], "name"),
        json!(["With steam"])
    );
    assert!(
        plot("hull", Json::Null)
            .text
            .contains("Only a number can be plotted")
    );
    assert!(
        plot("sped", Json::Null)
            .text
            .contains("Did you mean `speed`?")
    );

    let odds = bench
        .ask(
            "odds",
            &format!("{PUNT}painted = true\nage = 10"),
            json!({ "value": "fortune" }),
        )
        .json();
    assert_eq!(odds["labels"], json!(["11", "12", "13", "14", "15", "16"]));
    assert_eq!(odds["series"][0]["points"][0]["shown"], "16.7%");
    assert_eq!(odds["note"], "These odds are exact. The mean is 13.5.");
}
