//! How soon the workbench answers an edit, over HTTP.

use crate::client::Server;
use crate::stopwatch::report_waits;
use serde_json::{Value as Json, json};
use std::time::Instant;

const EDITS: usize = 200;

/// Times from connecting until the last byte of the new form and sheet.
fn measure(server: &Server, what: &str, target: Option<f64>, request: impl Fn(usize) -> Json) {
    let time = |round: usize| {
        let (request, start) = (request(round), Instant::now());
        let reply = server.post("view", &request);
        let time = start.elapsed();
        assert!(
            reply.json()["sheet"]["html"].is_string(),
            "{}",
            reply.json()["problems"]
        );
        time
    };
    report_waits(what, (0..EDITS).map(time).collect(), target);
}

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let server = Server::start(folder.path());
    aircraft(&server);
    largest_pack(&server);
}

/// `cepheus-vehicles` has the most text, and `cepheus-ships` the largest vehicle.
fn largest_pack(server: &Server) {
    let open = |file: &str| server.post("open", &json!({ "file": file })).json();
    let retitled = |draft: &Json, round: usize| {
        let edit = json!({ "path": ["title"], "value": round.to_string() });
        json!({ "file": draft["file"], "text": draft["text"], "edits": [edit] })
    };
    let tank = open("<built in>/cepheus-vehicles/vehicles/g-carrier.toml");
    let ship = open("<built in>/cepheus-ships/vehicles/dreadnought.toml");
    for (what, draft) in [("the Cepheus G-carrier", &tank), ("the dreadnought", &ship)] {
        let what = format!("an edit to {what}");
        measure(server, &what, Some(20.0), |round| retitled(draft, round));
    }
    let pack = "cepheus-vehicles";
    let copy = server.post("new-ruleset", &json!({ "title": pack, "from": pack }));
    let rules = open(copy.json()["file"].as_str().expect("the copy's first file"));
    let what = "an edit to the G-carrier, under a copy of its pack";
    measure(server, what, Some(20.0), |round| retitled(&tank, round));
    measure(
        server,
        "an edit to that copy's rules",
        Some(20.0),
        |round| {
            let (file, text) = (rules["file"].as_str(), rules["text"].as_str());
            let text = format!("{}\nspare = {round}\n", text.expect("a text"));
            json!({ "file": tank["file"], "text": tank["text"], "buffers": { file.expect("a name"): text } })
        },
    );
}

fn aircraft(server: &Server) {
    let aircraft = server
        .post(
            "open",
            &json!({ "file": "<built in>/gurps/vehicles/aircraft.toml" }),
        )
        .json();
    let edited = |text: &Json, edit: Json| json!({ "file": aircraft["file"], "text": text, "edits": [edit] });
    let power = |round: usize| json!({ "path": ["subassemblies", 3, "engines", 0, "power"], "value": 200 + round });
    let campaign = server
        .post(
            "view",
            &edited(
                &aircraft["text"],
                json!({ "rule": "recommended", "on": true }),
            ),
        )
        .json();

    measure(
        server,
        "an edit to the GURPS aircraft",
        Some(20.0),
        |round| edited(&aircraft["text"], power(round)),
    );
    measure(
        server,
        "the same, under the recommended house rules",
        Some(20.0),
        |round| edited(&campaign["text"], power(round)),
    );
    measure(
        server,
        "an edit to a house rule that it uses",
        None,
        |round| {
            let rule = format!("extends gurps\nhouse rule mine {{ change dr = {round} }}\n");
            let mut request = edited(
                &aircraft["text"],
                json!({ "path": ["house_rules"], "value": ["./mine.rules"] }),
            );
            request["buffers"] = json!({ "mine.rules": rule });
            request
        },
    );
}
