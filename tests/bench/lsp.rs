//! How soon the language server answers in the GURPS pack, as an editor sees it.

use crate::editor::{Client, uri};
use crate::stopwatch::report_waits;
use serde_json::{Value, json};
use std::path::Path;
use std::time::{Duration, Instant};

const EDITS: usize = 100;
const TARGET_MS: f64 = 50.0;

fn open(client: &mut Client, name: &str) -> (String, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("rulesets/gurps")
        .join(name);
    let text = std::fs::read_to_string(&path).expect("the pack's file");
    client.open(&uri(&path), &text);
    (uri(&path), text)
}

/// Misspells the name that ends `after` and mends it, over and over. Some edits land in the middle of the sweep that follows a pause.
fn edits(what: &str, name: &str, after: &str) {
    let mut client = Client::start();
    let (uri, text) = open(&mut client, name);
    let broken = text.replacen(after, &format!("{after}x"), 1);
    let edit = |round: usize| {
        std::thread::sleep(Duration::from_millis(if round.is_multiple_of(5) {
            300
        } else {
            20
        }));
        let (is_broken, start) = (round.is_multiple_of(2), Instant::now());
        let found = client.change(&uri, if is_broken { &broken } else { &text });
        assert_eq!(!found.is_empty(), is_broken, "{found:?}");
        start.elapsed()
    };
    report_waits(what, (0..EDITS).map(edit).collect(), Some(TARGET_MS));
}

fn questions(method: &str, rounds: usize) {
    let mut client = Client::start();
    let (uri, text) = open(&mut client, "4-statistics.rules");
    let line = text
        .lines()
        .position(|line| line.starts_with("loaded_weight"))
        .expect("the value");
    let at = json!({ "line": line, "character": text.lines().nth(line).and_then(|line| line.find("= ")).unwrap_or(0) + 3 });
    let asked = json!({ "textDocument": { "uri": uri }, "position": at, "context": { "includeDeclaration": true, "triggerKind": 1 } });
    let ask = |_| {
        client.change(&uri, &text);
        let start = Instant::now();
        assert_ne!(
            client.ask(&format!("textDocument/{method}"), asked.clone()),
            Value::Null
        );
        start.elapsed()
    };
    report_waits(
        &format!("{method}, just after an edit"),
        (0..rounds).map(ask).collect(),
        None,
    );
}

pub fn run() {
    edits(
        "diagnostics of an edit to a formula",
        "2-subassemblies.rules",
        "sum(engines.volume",
    );
    edits(
        "diagnostics of an edit to a house rule",
        "house-rules/size.rules",
        "previous + stowage",
    );
    edits(
        "diagnostics of an edit to an example",
        "house-rules/size.rules",
        "expect body.stowage",
    );
    edits(
        "diagnostics of an edit to a vehicle",
        "vehicles/aircraft.toml",
        "kind = \"body",
    );
    questions("completion", EDITS);
    questions("hover", EDITS);
    questions("references", 20);
}
