//! Talks to `wainwright lsp` over the real protocol, about the files in `tests/editor/`. A `‸` marks the cursor.

mod campaign;
pub mod client;
mod completion;
mod names;
mod problems;
mod protocol;

use crate::harness::{Folder, project};
use client::{Client, uri};
use serde_json::{Value, json};

const SHIPS: &str = "ships.rules";
const HOUSE: &str = "house.rules";
const SKIFF: &str = "skiff.toml";

struct Editor {
    client: Client,
    folder: Folder,
}

fn original(name: &str) -> String {
    std::fs::read_to_string(project("tests/editor").join(name))
        .unwrap()
        .replace("\r\n", "\n")
}

/// One of the files, with its first `old` changed to `new`.
#[track_caller]
fn edited(name: &str, old: &str, new: &str) -> String {
    assert!(original(name).contains(old), "{name} has no `{old}`");
    original(name).replacen(old, new, 1)
}

fn position(text: &str, offset: usize) -> Value {
    let lines: Vec<&str> = text[..offset].split('\n').collect();
    json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let mut places = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    places
        .find(|&at| self::position(text, at) == *position)
        .unwrap_or_else(|| panic!("{position} is not in the text"))
}

fn covered<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

fn applied(text: &str, edit: &Value) -> String {
    let (start, end) = (
        offset(text, &edit["range"]["start"]),
        offset(text, &edit["range"]["end"]),
    );
    [
        &text[..start],
        edit["newText"].as_str().unwrap(),
        &text[end..],
    ]
    .concat()
}

impl Editor {
    const HOME: &str = "Zoë's ships #1/";

    fn new() -> Editor {
        let folder = Folder::new();
        for name in [SHIPS, HOUSE, SKIFF] {
            folder.write(&(Editor::HOME.to_owned() + name), original(name));
        }
        Editor {
            client: Client::start(),
            folder,
        }
    }

    fn uri(&self, name: &str) -> String {
        uri(&self.folder.path(Editor::HOME))
            .trim_end_matches('/')
            .to_owned()
            + "/"
            + name
    }

    /// Opens a file as it is on the disk, if it is there, and changes it to `text`.
    fn change(&mut self, name: &str, text: &str) -> Vec<Value> {
        let saved =
            std::fs::read_to_string(self.folder.path(Editor::HOME).join(name)).unwrap_or_default();
        self.client.open(&self.uri(name), &saved);
        self.client.change(&self.uri(name), text)
    }

    /// Asks a question at the `‸` in a file's new text.
    fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let at = position(marked, marked.find('‸').expect("a cursor"));
        self.client.open(&self.uri(name), &marked.replace('‸', ""));
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": at,
            "range": { "start": at, "end": at },
            "context": { "includeDeclaration": true, "triggerKind": 1, "diagnostics": [] },
            "options": { "tabSize": 8, "insertSpaces": false },
        });
        self.client.ask(&format!("textDocument/{method}"), params)
    }

    /// Asks at a place in a file as it is, which `marked` quotes.
    fn ask_at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.ask(
            method,
            name,
            &edited(name, &marked.replace('‸', ""), marked),
        )
    }
}

#[test]
fn the_server_refuses_what_it_cannot_do_and_shuts_down_when_asked() {
    let mut client = Client::start();
    assert_eq!(
        client.try_ask("textDocument/rename", json!({})),
        Err(-32601)
    );
    assert_eq!(
        client.try_ask("textDocument/hover", json!({ "position": "top" })),
        Err(-32602)
    );
    client.tell("textDocument/didOpen", json!({ "textDocument": 3 }));
    let nowhere = json!({ "textDocument": { "uri": "file:///no/such.rules" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(
        client.ask("textDocument/hover", nowhere.clone()),
        Value::Null
    );
    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(client.try_ask("textDocument/hover", nowhere), Err(-32600));
    client.tell("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn an_editor_that_just_leaves_ends_the_server() {
    Folder::new().run("lsp --stdio").exits(1);
}

#[test]
fn the_outline_nests_and_keeps_unfinished_lines() {
    let text = edited(HOUSE, "plating: t = 2 t", "plating: t = 2 *‸");
    fn show(symbols: &Value) -> String {
        let one = |symbol: &Value| match show(&symbol["children"]) {
            inside if inside.is_empty() => symbol["name"].as_str().unwrap().to_owned(),
            inside => format!("{} ({inside})", symbol["name"].as_str().unwrap()),
        };
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(one)
            .collect::<Vec<_>>()
            .join(", ")
    }
    assert_eq!(
        show(&Editor::new().ask("documentSymbol", HOUSE, &text)),
        "ships, fair-winds (gusts, speed), iron-decks (Deck (plating), Deck.mass, Hulls[\"Skiff\"].cost, garish, One deck)"
    );
}

#[test]
fn formatting_keeps_line_endings_and_the_mark_and_leaves_broken_files_alone() {
    let (mut editor, tidy) = (Editor::new(), original(SHIPS));
    let untidy =
        edited(SHIPS, "| Skiff      | 10 ", "|Skiff|10").replace("speed: kph = ", "speed:kph=");
    let dresses: [fn(&str) -> String; 2] = [str::to_owned, |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }];
    for dress in dresses {
        for text in [dress(&untidy), dress(untidy.trim_end())] {
            assert_eq!(
                applied(
                    &text,
                    &editor.ask("formatting", SHIPS, &format!("‸{text}"))[0]
                ),
                dress(&tidy)
            );
        }
    }
    assert_eq!(
        editor.ask("formatting", SHIPS, &format!("‸{tidy}")),
        json!([])
    );
    assert_eq!(
        editor.ask("formatting", SHIPS, &format!("{untidy}x = (‸")),
        Value::Null
    );
}

#[test]
fn every_stage_of_typing_a_file_gets_an_answer() {
    let mut editor = Editor::new();
    for name in [SHIPS, HOUSE, SKIFF] {
        let text = original(name);
        for (at, _) in text
            .char_indices()
            .filter(|(_, c)| !c.is_ascii_alphabetic() && *c != ' ')
            .step_by(3)
        {
            let typed = &text[..at];
            let offers = editor.ask("completion", name, &format!("{typed}‸"));
            for offer in offers.as_array().into_iter().flatten().take(1) {
                assert_eq!(
                    offer["textEdit"]["range"]["end"],
                    position(typed, at),
                    "after {typed}"
                );
            }
            editor.ask("hover", name, &format!("{typed}‸"));
        }
        assert_eq!(editor.change(name, &text), [] as [Value; 0]);
    }
}
