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
        &server,
        "an edit to the GURPS aircraft",
        Some(20.0),
        |round| edited(&aircraft["text"], power(round)),
    );
    measure(
        &server,
        "the same, under the recommended house rules",
        Some(20.0),
        |round| edited(&campaign["text"], power(round)),
    );
    measure(
        &server,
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
