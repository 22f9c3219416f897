//! Diagnostics and quick fixes.

use super::*;

fn messages(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics
        .iter()
        .map(|found| found["message"].as_str().unwrap().lines().next().unwrap())
        .collect()
}

#[test]
fn a_mistake_comes_and_goes_with_the_edit() {
    let mut editor = Editor::new();
    let found = editor.change(SHIPS, &edited(SHIPS, "hull.mass + sum", "hul.mass + sum"));
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0]["message"],
        "nothing is called `hul`\nDid you mean `hull`?"
    );
    assert_eq!(
        (&found[0]["code"], &found[0]["severity"]),
        (&json!("unknown-name"), &json!(1))
    );
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 40, "character": 10 }, "end": { "line": 40, "character": 13 } })
    );
    assert!(
        editor
            .client
            .change(&editor.uri(SHIPS), &original(SHIPS))
            .is_empty()
    );
}

#[test]
fn columns_count_in_utf_16_whatever_ends_the_lines() {
    let mut editor = Editor::new();
    // `ruleset` comes second, so that the mistake is on the line of the byte-order mark. 🚀 counts as two.
    let text = "x = \"🚀™¥ {nope}\"\nruleset odd\ny = \"é {x} {nope}\"";
    let columns = |found: Vec<Value>| -> Vec<_> {
        found
            .iter()
            .map(|one| {
                json!([
                    one["range"]["start"]["line"],
                    one["range"]["start"]["character"],
                    one["range"]["end"]["character"]
                ])
            })
            .collect()
    };
    for (mark, ending) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        let (found, shift) = (
            editor.change(
                "odd.rules",
                &(mark.to_owned() + &text.replace('\n', ending)),
            ),
            mark.chars().count(),
        );
        assert_eq!(
            columns(found),
            [json!([0, 11 + shift, 15 + shift]), json!([2, 12, 16])]
        );
    }
}

#[test]
fn a_quick_fix_puts_the_near_name_in() {
    let mut editor = Editor::new();
    for (name, right, wrong) in [
        (SHIPS, "under {mass}", "under {m‸as}"),
        (SHIPS, "5% * hull.mass", "5% * hull.m‸asss"),
        (SHIPS, "| Man o' War  |", "| Man o W‸ar  |"),
        (SHIPS, "paint == \"Red\"", "paint == \"R‸edd\""),
        (SHIPS, "given hull", "given h‸ul"),
        (HOUSE, "+ gusts", "+ g‸ust"),
        (HOUSE, "needs fair-winds", "needs fair-w‸ind"),
        (SKIFF, "\"Skiff\"", "\"S‸kif\""),
        (SKIFF, "kind =", "k‸nid ="),
    ] {
        let marked = edited(name, right, wrong);
        let text = marked.replace('‸', "");
        assert_eq!(editor.change(name, &text).len(), 1, "{wrong}");
        let at = position(&marked, marked.find('‸').unwrap());
        let asked = json!({ "textDocument": { "uri": editor.uri(name) }, "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
        let actions = editor.client.ask("textDocument/codeAction", asked);
        let mended = actions
            .get(0)
            .map(|action| applied(&text, &action["edit"]["changes"][editor.uri(name)][0]));
        assert_eq!(mended, Some(original(name)), "{wrong}");
        editor.change(name, &original(name));
    }
}

#[test]
fn an_unsaved_edit_reaches_the_other_files_and_closing_undoes_it() {
    let mut editor = Editor::new();
    editor.client.open(&editor.uri(SKIFF), &original(SKIFF));
    editor.change(
        SHIPS,
        &original(SHIPS)
            .replace("speed", "pace")
            .replace("input hull", "input keel: whole\nkeels = keel\ninput hull"),
    );
    let found = editor
        .client
        .wait(&editor.uri(HOUSE), |found| !found.is_empty());
    assert_eq!(
        messages(&found),
        ["this house rule works on a value called `speed`, and there is none"]
    );
    let found = editor
        .client
        .wait(&editor.uri(SKIFF), |found| !found.is_empty());
    assert!(messages(&found)[0].contains("`keel`"), "{found:?}");
    editor.client.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri(SHIPS) } }),
    );
    for name in [HOUSE, SKIFF] {
        editor.client.wait(&editor.uri(name), <[Value]>::is_empty);
    }
}

#[test]
fn a_mistake_in_another_house_rule_keeps_its_place_while_you_type() {
    let (mut editor, broken) = (Editor::new(), edited(HOUSE, "+ plating", "+ platting"));
    assert_eq!(editor.change(HOUSE, &broken).len(), 1);
    let longer = broken.replace("extends ships\n", "extends ships\n# One\n# Two\n");
    let found = editor.client.change(&editor.uri(HOUSE), &longer);
    assert_eq!(covered(&longer, &found[0]["range"]), "platting");
}

#[test]
fn a_house_rule_answers_for_what_it_breaks_elsewhere() {
    let text = edited(
        HOUSE,
        "  input gusts",
        "  remove Guns[\"Light\", \"Swivel\"]\n  input gusts",
    );
    let found = Editor::new().change(HOUSE, &text);
    assert_eq!(covered(&text, &found[0]["range"]), "fair-winds");
    assert!(
        messages(&found)[0].contains("(in ships.rules, line "),
        "{found:?}"
    );
}

#[test]
fn a_failing_example_is_a_warning_at_its_figure() {
    let text = edited(HOUSE, "= 3 t", "= 4 t");
    let found = Editor::new().change(HOUSE, &text);
    assert_eq!(
        messages(&found),
        ["the example \"One deck\" fails: the rules give 3 t"]
    );
    assert_eq!(
        (covered(&text, &found[0]["range"]), &found[0]["severity"]),
        ("4 t", &json!(2))
    );
}

#[test]
fn a_vehicle_hears_of_the_rules_that_it_breaks() {
    let mut editor = Editor::new();
    let text = edited(SKIFF, "\"Skiff\"", "\"Man o' War\"");
    let found = editor.change(SKIFF, &text);
    assert_eq!(messages(&found), ["A red warship is seen from afar."]);
    assert_eq!(
        (covered(&text, &found[0]["range"]), &found[0]["severity"]),
        ("hull = \"Man o' War\"", &json!(2))
    );
    let mortars = "{ name = \"A\", kind = \"Heavy\", gun = \"Mortar\" },".repeat(3);
    let found = editor.change(
        SKIFF,
        &edited(SKIFF, "{ name = \"Top\", kind = \"Light\" },", &mortars),
    );
    assert_eq!(messages(&found), ["🚀 Skiff™ sinks under 22 t."]);
    let text = edited(SKIFF, "\"Skiff\"", "Skiff");
    let found = editor.change(SKIFF, &text);
    assert_eq!(
        (messages(&found), covered(&text, &found[0]["range"])),
        (vec!["this value needs quotes"], "Skiff")
    );
    let found = editor.change(
        "skiff.json",
        r#"{"ruleset": "./ships.rules", "hull": "Raft"}"#,
    );
    assert_eq!(messages(&found), ["`Hulls` has no row called \"Raft\""]);
}

#[test]
fn toml_that_is_no_vehicle_is_left_alone() {
    let mut editor = Editor::new();
    assert_eq!(
        editor.ask("completion", "Cargo.toml", "[package]\nname = ‸"),
        Value::Null
    );
    assert_eq!(
        editor
            .change(SKIFF, &edited(SKIFF, "\"Skiff\"", "3 3"))
            .len(),
        1
    );
    assert!(
        editor
            .client
            .change(&editor.uri(SKIFF), "name = 3 3")
            .is_empty()
    );
}

#[test]
fn the_files_of_a_folder_are_one_ruleset_saved_or_not() {
    let mut editor = Editor::new();
    editor.folder.write(
        &format!("{}fleet/main.rules", Editor::HOME),
        "ruleset fleet\ntotal = 2 * crew\n",
    );
    assert_eq!(
        messages(&editor.change("fleet/main.rules", "ruleset fleet\ntotal = 3 * crew\n")),
        ["nothing is called `crew`"]
    );
    assert!(
        editor
            .change("fleet/crew.rules", "crew = 4\nboth = total + crew\n")
            .is_empty()
    );
    editor
        .client
        .wait(&editor.uri("fleet/main.rules"), <[Value]>::is_empty);
    editor.client.open("untitled:Untitled-1", "");
    assert_eq!(
        messages(&editor.client.change("untitled:Untitled-1", "a = b")),
        ["nothing is called `b`"]
    );
}
