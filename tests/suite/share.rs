//! What `share` puts in a page for players, and what becomes of the vehicles that they send back.
//! The page itself needs a browser, so these use a stand-in for its shell.

use crate::client::Server;
use crate::harness::{Folder, project};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

const SHELL: &str = "<!doctype html>\n";
const TAG: &str = r#"<script id="contents" type="application/x-wainwright-1""#;
const PUNT: &str = "ruleset = \"./canals.rules\"\nhull = \"Punt\"\n";

/// The campaign in `gm` stands on a rule from a file beside its own, and has secrets.
fn canals() -> Folder {
    let folder = Folder::new();
    let barges = std::fs::read_to_string(project("tests/browser/barges.rules")).unwrap();
    let tolls = "extends barges\ninclude \"./parts/toll.rules\"\n";
    let plot = "extends barges\ninclude \"./parts/ambush.rules\"\n";
    folder
        .write("page.html", format!("{SHELL}{TAG}></script>\n"))
        .write(
            "gm/barges.rules",
            barges + "input tows: list of design = []\n",
        )
        .write("gm/canals.rules", "extends barges\nwith dear, toll\n")
        .write("gm/tolls.rules", tolls)
        .write(
            "gm/parts/toll.rules",
            "house rule toll { change fortune = 0 }\n",
        )
        .write("gm/plot.rules", plot)
        .write("gm/parts/ambush.rules", "house rule ambush {}\n")
        .write("gm/punt.toml", PUNT)
        .write("gm/base.toml", PUNT)
        .write(
            "gm/pirate.toml",
            format!("{PUNT}house_rules = [\"./plot.rules\"]"),
        )
        .write("gm/car.toml", "based_on = \"kage/runabout\"\n")
        .write(
            "gm/fleet/tug.toml",
            "based_on = \"../base.toml\"\ntows = [\"../punt.toml\"]\n",
        );
    folder
}

fn share(folder: &Folder, arguments: &str) -> Json {
    folder
        .run(&format!(
            "share --page page.html --output out.html {arguments}"
        ))
        .exits(0);
    let page = folder.read("out.html");
    let element = page.strip_prefix(SHELL).unwrap();
    let packed = BASE64_STANDARD.decode(element.split(['>', '<']).nth(2).unwrap());
    serde_json::from_reader(flate2::read::GzDecoder::new(&packed.unwrap()[..])).unwrap()
}

fn names(files: &Json) -> Vec<&str> {
    files.as_object().unwrap().keys().map(|it| &**it).collect()
}

#[test]
fn a_page_holds_what_its_rules_and_vehicles_need_and_no_secret() {
    let folder = canals();
    let rules = [
        "barges.rules",
        "canals.rules",
        "parts/toll.rules",
        "tolls.rules",
    ];
    let plain = share(&folder, "gm");
    assert_eq!(names(&plain["campaign"]["files"]), rules);
    assert_eq!(
        (&plain["campaign"]["title"], &plain["packs"]),
        (&json!("gm"), &json!({}))
    );

    for tug in ["fleet/tug.toml", "gm/fleet/tug.toml"] {
        let contents = share(&folder, &format!("gm --vehicle {tug}"));
        let mut files = names(&contents["campaign"]["files"]);
        files.retain(|file| !rules.contains(file));
        assert_eq!(files, ["base.toml", "fleet/tug.toml", "punt.toml"]);
    }
}

#[test]
fn a_pack_goes_only_if_it_is_used_and_a_copy_keeps_its_credits() {
    let folder = canals();
    let contents = share(&folder, "gm --vehicle car.toml");
    let packs = names(&contents["packs"]);
    assert!(packs.iter().all(|name| name.starts_with("kage/")));
    for name in [
        "README.md",
        "1-chassis.rules",
        "vehicles/extraction-car.toml",
    ] {
        assert!(packs.contains(&&*format!("kage/{name}")), "{name}");
    }

    folder
        .run("copy cepheus-ships own/rulesets/cepheus-ships")
        .exits(0);
    let contents = share(&folder, "own --rules cepheus-ships");
    let credits = ["cepheus-ships/LICENSE.md", "cepheus-ships/README.md"];
    assert_eq!(names(&contents["packs"]), credits);
    let files = names(&contents["campaign"]["files"]);
    assert!(files.contains(&"rulesets/cepheus-ships/01-hull.rules"));
    assert!(!files.iter().any(|name| name.ends_with(".toml")));
}

#[test]
fn a_campaign_keeps_its_id_however_it_is_edited_or_named() {
    let folder = canals();
    let id = |arguments: &str| share(&folder, arguments)["campaign"]["rules"][0]["id"].clone();
    let first = id("gm");
    folder
        .write("gm/canals.rules", "extends barges\nwith tired-mules\n")
        .write("gm/war.rules", "extends barges\nwith dear\n");
    assert_eq!(id("./gm/ --title New --rules gm/canals.rules"), first);
    assert_ne!(id("gm --rules war.rules"), first);
    assert_ne!(share(&canals(), "gm")["campaign"]["rules"][0]["id"], first);
}

#[test]
fn what_would_not_work_or_might_give_a_secret_away_is_refused() {
    let folder = canals();
    let refuses = |arguments: &str, cause: &str| {
        let run = folder.run(&format!("share --page page.html {arguments}"));
        run.exits(2).reports(cause);
        assert!(!folder.path("out.html").exists());
    };
    refuses("gm -o page.html", "is no page for players");
    refuses("gm -o gm/punt.toml", "is no page for players");
    refuses(
        "gm -o out.html --vehicle lost.toml",
        "`lost.toml` can't be read",
    );
    refuses("nowhere -o out.html", "not a folder");
    folder.write("empty/notes.txt", "");
    refuses("empty -o out.html", "no rules and no vehicles");
    let rules = folder.path("gm/canals.rules");
    folder.write(
        "gm/far.toml",
        format!("ruleset = '{}'\nhull = 'Punt'", rules.display()),
    );
    refuses(
        "gm -o out.html --vehicle far.toml",
        "would not work on another machine",
    );
    folder.write("gm/war.rules", "extends barges\nwith dear\n");
    refuses(
        "gm -o out.html",
        "could be `./canals.rules` or `./war.rules`",
    );
    folder.write("gm/war.rules", "extends barges\nwith deer\n");
    refuses("gm -o out.html --rules war.rules", "Did you mean `dear`?");
    folder
        .run("share gm -o out.html --page gm/punt.toml")
        .exits(2)
        .reports("is not a Wainwright page");
}

#[test]
fn a_broken_campaign_is_never_passed_over_for_the_bare_rules() {
    let folder = canals();
    let server = Server::start(&folder.path("gm"));
    for broken in [
        &b"extend barges\nwith dear\n"[..],
        b"extends barge\nwith dear\n",
        b"extends barges\nwith dear # gr\xf6\xdfer\n",
    ] {
        folder.write("gm/canals.rules", broken);
        let run = folder.run("share gm --page page.html -o out.html");
        run.exits(2).reports("canals.rules");
        let choices = server.post("share-choices", &json!({})).text;
        assert!(choices.contains("barges") && !choices.contains("\"is_usual\":true"));
        let bare = json!({ "pasted": PUNT.replace("canals", "barges") });
        assert_eq!(server.post("receive", &bare).status, 422);
    }
}

#[test]
fn a_program_with_no_engine_says_in_one_line_how_to_get_one() {
    if option_env!("WAINWRIGHT_PAGE").is_none() {
        let run = canals().run("share gm --output out.html").exits(2);
        assert_eq!(run.reports("`.ci/page`").err.lines().count(), 1);
    }
}

#[test]
fn a_sent_vehicle_is_judged_by_the_campaign_whatever_it_asks_for() {
    let folder = canals();
    let server = Server::start(&folder.path("gm"));
    let receive = |text: &str| server.post("receive", &json!({ "pasted": text })).json();
    let load = "holds = [{ name = \"A\", crates = [{ ware = \"Flour\", count = 12 }] }]\n";
    let honest = format!("{PUNT}{load}");
    for (text, note) in [
        (format!("{honest}waive = [\"sunk\"]\n"), "It waives `sunk`."),
        (
            format!("{honest}without = [\"dear\"]\n"),
            "It turns off `dear`.",
        ),
        (
            format!("{honest}house_rules = [\"steam\"]\n"),
            "It turns on `steam`.",
        ),
        (
            honest.replace("canals", "barges"),
            "It names `./barges.rules` as its rules.",
        ),
        (
            honest.replace("canals", "old"),
            "It names `./old.rules` as its rules.",
        ),
    ] {
        let received = receive(&text);
        assert_eq!(received["notes"], json!([note]));
        assert_eq!(received["judged"], json!([["vehicle.toml", honest]]));
        assert_eq!(received["sent"][0][1], text);
        assert_eq!(
            received["verdict"]["reason"],
            "A Punt carries 500 lb, not 600 lb."
        );
    }
    let received = receive(&format!("```toml\n{PUNT}```"));
    assert_eq!(
        (&received["notes"], &received["verdict"]["legal"]),
        (&json!([]), &json!(true))
    );
    for nonsense in ["See you on Friday", "hull = ", "wainwright1-AAAA"] {
        assert_eq!(
            server
                .post("receive", &json!({ "pasted": nonsense }))
                .status,
            422
        );
    }
}

#[test]
fn a_code_brings_the_vehicles_that_it_needs_and_replaces_none() {
    let (player, gm) = (canals(), canals());
    player.write(
        "gm/punt.toml",
        format!("{PUNT}mules = 2\nwaive = [\"sunk\"]\n"),
    );
    let draft = json!({ "file": "fleet/tug.toml", "text": player.read("gm/fleet/tug.toml") });
    let code = Server::start(&player.path("gm"))
        .post("send", &draft)
        .json()["code"]
        .clone();
    let server = Server::start(&gm.path("gm"));
    let received = server.post("receive", &json!({ "pasted": code })).json();
    let tug = "based_on = \"./base-2.toml\"\ntows = [\"./punt-2.toml\"]\n";
    let punt = format!("{PUNT}mules = 2\n");
    let files = json!([
        ["tug.toml", tug],
        ["base-2.toml", PUNT],
        ["punt-2.toml", punt]
    ]);
    assert_eq!(received["judged"], files);
    let note = "`punt-2.toml`, which comes with it, waives `sunk`.";
    assert_eq!(received["notes"], json!([note]));
}

/// Players keep their codes, so this one must always open. Python's zlib made it.
#[test]
fn a_code_of_the_first_format_opens() {
    let folder = canals();
    let code = "wainwright1-eJyLjlbS09MHodSSZIX8kpLUIr2S.NwcJR0FpaLSnNTi1BIFW4UYJT395MS8xJxiPbBgjFJMXkZpTg5YKqA0rwQkoBQbCwC.yhkLAAAA";
    let server = Server::start(&folder.path("gm"));
    let received = server.post("receive", &json!({ "pasted": code })).json();
    assert_eq!(received["judged"], json!([["etc-otter.toml", PUNT]]));
}
