//! What the first release promised. These tests are never regenerated, as `README.md` explains.

mod library;
mod pattern;
mod program;
mod script;

use program::Scratch;
use serde_json::json;

macro_rules! pins {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            script::run(stringify!($name), Scratch::new());
        }
    )*};
}

pins!(
    built_in_names,
    built_in_vehicles,
    command_flags,
    command_json,
    copied_packs,
    fleets,
    language,
    new_words,
    seeds,
    workbench
);

#[test]
fn seeds_roll_the_same_inputs_in_the_copied_pack_and_the_built_in_one() {
    for folder in ["copies", "empty"] {
        let mut scratch = Scratch::new();
        scratch.enter(folder);
        println!("The seeds are rolled in `{folder}`.");
        script::run("pack_seeds", scratch);
    }
}

#[test]
fn a_saved_sheet_fails_when_one_figure_differs_in_its_last_digit() {
    let changes = [
        ("kage", "runabout", "1,140.5 km", "1,140.7 km"),
        ("gurps", "truck", "  $35,390", "  $35,392"),
        ("gurps-quick", "family-car", "  $10,335", "  $10,337"),
        ("exp", "sedan", "7,770 km", "7,772 km"),
        ("side-world", "runabout", "  100 km", "  102 km"),
    ];
    for (pack, vehicle, saved, changed) in changes {
        let mut scratch = Scratch::new();
        scratch.enter("copies");
        let path = scratch.path(&format!("rulesets/{pack}/vehicles/{vehicle}.sheet"));
        let sheet = std::fs::read_to_string(&path).unwrap();
        assert_eq!(sheet.matches(saved).count(), 1, "{pack}: {saved}");
        std::fs::write(&path, sheet.replace(saved, changed)).unwrap();

        let answer = scratch.run(&["test", pack, "--format", "json"], b"");
        assert_eq!(answer.status, 1, "{pack}: {answer:?}");
        let expected = json!({
            "examples": { "failed": 0 },
            "sheets": { "failed": 1 },
            "errors": ["...", { "code": "changed-sheet" }],
        });
        let found = serde_json::from_str(&answer.text).unwrap();
        assert_eq!(pattern::compare(&expected, &found), Ok(()), "{pack}");
    }
}

#[test]
fn the_language_server_starts_and_stops_with_or_without_its_flag() {
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "jsonrpc": "2.0", "method": "initialized", "params": {} }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "shutdown" }),
        json!({ "jsonrpc": "2.0", "method": "exit" }),
    ];
    let mut input = String::new();
    for message in messages.map(|message| message.to_string()) {
        input += &format!("Content-Length: {}\r\n\r\n{message}", message.len());
    }
    for arguments in [&["lsp"][..], &["lsp", "--stdio"]] {
        let answer = Scratch::new().run(arguments, input.as_bytes());
        assert_eq!(answer.status, 0, "{answer:?}");
        assert!(answer.text.contains("\"capabilities\""), "{answer:?}");
    }
}
