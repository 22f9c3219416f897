//! Hover, definitions and references.

use super::*;

/// A location as `file: line`, with what it covers in «».
fn show(location: &Value) -> String {
    let name = location["uri"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    let text = original(name);
    let (start, end) = (
        offset(&text, &location["range"]["start"]),
        offset(&text, &location["range"]["end"]),
    );
    let (before, after) = (
        text[..start].rsplit('\n').next().unwrap(),
        text[end..].split('\n').next().unwrap(),
    );
    format!(
        "{name}: {}",
        format!("{before}«{}»{after}", &text[start..end])
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    )
}

#[test]
fn each_name_leads_to_its_own_declaration() {
    let mut editor = Editor::new();
    for (name, at, declared) in [
        (SHIPS, "when m‸ass", "«mass»: t = hull"),
        (SHIPS, "🚀 {hull}™ sinks under {‸mass}", "«mass»: t = hull"),
        (SHIPS, "sum(d.m‸ass", "«mass»: t = gun"),
        (SHIPS, "sum(‸d.mass", "for «d» in"),
        (SHIPS, "hull.mass‸ + sum", "| name | «mass»: t | cost"),
        (SHIPS, "gun.m‸ass", "| kind | name | «mass»: t"),
        (SHIPS, "2 * ship.m‸ass", "| name | «mass»: t | cost"),
        (SHIPS, "5% * h‸ull", "input «hull»"),
        (SHIPS, "| Man o' W‸ar  |", "| «Man o' War» | 200"),
        (SHIPS, "fits: H‸ulls", "table «Hulls»"),
        (SHIPS, "cost: y‸en", "unit «yen»"),
        (SHIPS, "> doub‸led", "function «doubled»"),
        (SHIPS, "paint == \"R‸ed\"", "one of \"«Red»\""),
        (SHIPS, "= \"Sa‸il\"", "| «Sail» | Oars"),
        (SHIPS, "list of D‸eck", "part «Deck»"),
        (SHIPS, "given h‸ull", "input «hull»"),
        (SHIPS, "given hull = \"Sk‸iff\"", "| «Skiff» | 10"),
        (SHIPS, "{ hull, mass, sp‸eed }", "«speed»: kph"),
        (HOUSE, "extends sh‸ips", "ruleset «ships»"),
        (HOUSE, "change sp‸eed", "«speed»: kph"),
        (HOUSE, "+ gu‸sts", "input «gusts»"),
        (HOUSE, "needs fair-w‸inds", "house rule «fair-winds»"),
        (HOUSE, "change Deck.m‸ass", "«mass»: t = gun"),
        (HOUSE, "+ pla‸ting", "«plating»: t"),
        (HOUSE, "\"].c‸ost", "«cost»: yen"),
        (HOUSE, "remove gar‸ish", "warning «garish»"),
        (HOUSE, "{ na‸me =", "input «name»"),
        (HOUSE, "decks[1].m‸ass", "«mass»: t = gun"),
        (SKIFF, "h‸ull", "input «hull»"),
        (SKIFF, "k‸ind", "input «kind»"),
        (SKIFF, "\"Li‸ght\"", "| «Light» | Swivel"),
    ] {
        let found = editor.ask_at("definition", name, at);
        assert!(
            found.is_object() && show(&found).contains(declared),
            "`{at}` leads to {found}"
        );
    }
    assert_eq!(
        editor.ask_at("definition", SHIPS, "What every‸thing"),
        Value::Null
    );
}

#[test]
fn references_tell_names_that_are_spelt_alike_apart() {
    let mut editor = Editor::new();
    editor.client.open(&editor.uri(SKIFF), &original(SKIFF));
    let mut references = |at| {
        editor
            .ask_at("references", SHIPS, at)
            .as_array()
            .unwrap()
            .iter()
            .map(show)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        references("m‸ass: t = gun"),
        [
            "ships.rules: «mass»: t = gun.mass",
            "ships.rules: mass: t = hull.mass + sum(d.«mass» for d in decks)",
            "house.rules: change Deck.«mass» = previous + plating",
            "house.rules: expect decks[1].«mass» = 3 t",
        ]
    );
    assert_eq!(
        references("| Sk‸iff "),
        [
            "ships.rules: | «Skiff» | 10 | 8,000¥ | no |",
            "ships.rules: | Light | Swivel | 1 | «Skiff» |",
            "ships.rules: given hull = \"«Skiff»\"",
            "house.rules: change Hulls[\"«Skiff»\"].cost = 9000¥",
            "house.rules: given hull = \"«Skiff»\", decks = [{ name = \"Top\" }]",
            "skiff.toml: hull = \"«Skiff»\"",
        ]
    );
}

#[test]
fn hovers_give_the_note_the_type_and_the_house_rules() {
    let mut editor = Editor::new();
    let places = [
        (SHIPS, "when m‸ass"),
        (SHIPS, "sp‸eed: kph"),
        (SHIPS, "sum(d.m‸ass"),
        (SHIPS, "sum(‸d.mass"),
        (SHIPS, "s‸um("),
        (SHIPS, "input hull: H‸ulls"),
        (SHIPS, "co‸st: yen"),
        (SHIPS, "cost: y‸en"),
        (SHIPS, "= 10 ‸t"),
        (SHIPS, "warning gar‸ish"),
        (HOUSE, "+ gu‸sts"),
        (HOUSE, "needs fair-w‸inds"),
        (SKIFF, "h‸ull"),
        (SKIFF, "\"Sk‸iff\""),
    ];
    let hover = |(name, at)| {
        format!(
            "=== {name}: {at}\n{}\n",
            editor.ask_at("hover", name, at)["contents"]["value"]
                .as_str()
                .unwrap()
        )
    };
    crate::harness::snapshot("lsp-hovers", &places.map(hover).join("\n"));
}

#[test]
fn names_are_still_known_in_a_line_that_does_not_parse() {
    let text = edited(
        SHIPS,
        "hull.mass + sum(d.mass for d in decks)",
        "sum(d.gun.ma‸ss for d in decks) + (",
    );
    let found = Editor::new().ask("definition", SHIPS, &text);
    assert!(show(&found).contains("| kind | name | «mass»: t"));
}

/// Gives the ships a formula inside `Deck`, where `gun` and `hull` are both in reach.
fn with_formula(formula: &str) -> String {
    edited(SHIPS, "mass: t = gun.mass", &format!("mass: t = {formula}")) + "big = yes\n"
}

#[test]
fn a_field_is_known_whatever_formula_stands_before_its_dot() {
    let mut editor = Editor::new();
    for (formula, table, declared) in [
        (
            "(if big then \"Skiff\" else hull).m‸ass",
            "Hulls",
            "| name | «mass»: t | cost",
        ),
        (
            "first([], [gun]).m‸ass",
            "Guns",
            "| kind | name | «mass»: t",
        ),
        (
            "sum(g.m‸ass for g in [gun] + [])",
            "Guns",
            "| kind | name | «mass»: t",
        ),
    ] {
        let text = with_formula(formula);
        let found = editor.ask("definition", SHIPS, &text);
        assert!(
            found.is_object() && show(&found).contains(declared),
            "`{formula}` leads to {found}"
        );
        let hover = editor.ask("hover", SHIPS, &text);
        let summary = format!("Column of `{table}`: a number in t.");
        assert!(
            hover["contents"]["value"]
                .as_str()
                .unwrap()
                .starts_with(&summary),
            "`{formula}` shows {hover}"
        );
        let references = editor.ask("references", SHIPS, &text);
        let ranges: Vec<&Value> = references
            .as_array()
            .unwrap()
            .iter()
            .map(|found| &found["range"])
            .collect();
        assert!(
            ranges.contains(&&hover["range"]) && ranges.contains(&&found["range"]),
            "`{formula}` has {references}"
        );
    }
}

#[test]
fn a_mistake_costs_the_names_beside_it_nothing() {
    let mut editor = Editor::new();
    for formula in [
        "nope + gun.m‸ass",
        "nope(gun.m‸ass)",
        "abs(1, gun.m‸ass)",
        "doubled(hull, gun.m‸ass)",
        "(2)(gun.m‸ass)",
        "previous(gun.m‸ass)",
        "sum([1] + 2 + gun.m‸ass)",
        "hull.mass with (nope = gun.m‸ass)",
        "{ nope = gun.m‸ass }",
        "roll Guns where m‸ass > 0",
        "1 t\n  mass = gun.m‸ass",
        "1 t\n  a = b + gun.m‸ass\n  b = a",
        "1 + * gun.m‸ass",
        "if gun.m‸ass > 0 then",
    ] {
        let found = editor.ask("definition", SHIPS, &with_formula(formula));
        assert!(
            found.is_object() && show(&found).contains("| kind | name | «mass»"),
            "`{formula}` leads to {found}"
        );
    }
    editor.change(SHIPS, &original(SHIPS));
    for (name, old, new, declared) in [
        (
            HOUSE,
            "change speed = previous + gusts",
            "change nope = previous + h‸ull.mass",
            "input «hull»",
        ),
        (
            HOUSE,
            "[\"Skiff\"].cost = 9000¥",
            "[\"Nope\"].cost = h‸ull.cost",
            "input «hull»",
        ),
        (
            SKIFF,
            "hull = \"Skiff\"",
            "rig = \"\nh‸ull = \"Skiff\"\npaint = Red",
            "input «hull»",
        ),
        (
            SKIFF,
            "decks = [\n  { name = \"Top\", kind = \"Light\" },\n]",
            "[[decks]]\n[[de‸cks]]",
            "input «decks»",
        ),
    ] {
        let found = editor.ask("definition", name, &edited(name, old, new));
        assert!(
            found.is_object() && show(&found).contains(declared),
            "`{new}` leads to {found}"
        );
    }
}

#[test]
fn a_built_in_pack_is_shown_as_a_copy_that_is_cleared_away() {
    let mut editor = Editor::new();
    let found = editor.ask("definition", "mine.rules", "extends gu‸rps\n");
    let copy = percent_encoding::percent_decode_str(found["uri"].as_str().unwrap())
        .decode_utf8()
        .unwrap();
    let copy =
        std::path::PathBuf::from(&copy[if cfg!(windows) { "file:///" } else { "file://" }.len()..]);
    let text = std::fs::read_to_string(&copy).unwrap();
    assert_eq!(covered(&text, &found["range"]), "gurps");
    assert!(copy.metadata().unwrap().permissions().readonly());
    let at =
        json!({ "textDocument": { "uri": found["uri"] }, "position": found["range"]["start"] });
    assert_eq!(editor.client.ask("textDocument/definition", at), found);
    drop(editor);
    assert!(!copy.exists());
}
