//! Completion, always in a file that is half typed.

use super::*;

impl Editor {
    /// What is offered when the first `old` in a file is being retyped as `typed`.
    fn offers(&mut self, name: &str, old: &str, typed: &str) -> Vec<String> {
        let offers = self.ask("completion", name, &edited(name, old, typed));
        offers
            .as_array()
            .into_iter()
            .flatten()
            .map(|offer| offer["textEdit"]["newText"].as_str().unwrap().to_owned())
            .collect()
    }
}

const HULL: &[&str] = &["name", "mass", "cost", "armed"];
const HULLS: &[&str] = &["Skiff", "Café Barge", "Man o' War"];
const DECK: &[&str] = &["name", "kind", "gun", "above"];

#[test]
fn rules_are_offered_just_what_fits() {
    let mut editor = Editor::new();
    let (speed, row, change) = (
        "Pace[\"Calm\", rig]",
        "  | Heavy | Mortar | 4              | Man o' War  |",
        "change Deck.mass = previous + plating",
    );
    for (name, old, typed, wanted) in [
        (SHIPS, speed, "hull.‸", HULL),
        (SHIPS, speed, "2 * (Hulls[\"Skiff\"].ar‸", HULL),
        (SHIPS, speed, "sum(g.fits.‸ for g in Guns)", HULL),
        (
            SHIPS,
            speed,
            "first(d.gun for d in decks if d.mass > 0).fits.‸",
            HULL,
        ),
        (SHIPS, speed, "(if yes then \"Skiff\" else hull).‸", HULL),
        (SHIPS, speed, "sum(h.‸ for h in [hull] + []) + (", HULL),
        (SHIPS, speed, "1 + * hull.‸", HULL),
        (
            SHIPS,
            speed,
            "decks.‸",
            &["name", "kind", "gun", "above", "mass"],
        ),
        (SHIPS, speed, "Pace[\"‸", &["Calm", "Rough"]),
        (SHIPS, speed, "Pace[\"Calm\", \"‸\"]", &["Sail", "Oars"]),
        (SHIPS, speed, "Guns[\"Heavy\", \"‸", &["Cannon", "Mortar"]),
        (SHIPS, speed, "if hull is one of [\"Skiff\", \"‸", HULLS),
        (SHIPS, speed, "if paint != \"‸", &["Red", "Black"]),
        (SHIPS, speed, "doubled(\"‸", HULLS),
        (SHIPS, speed, "mass with (hull = \"‸", HULLS),
        (SHIPS, speed, "1 # hull.‸", &[]),
        (SHIPS, speed, "1.‸", &[]),
        (SHIPS, "= 2 * ship.mass", "= 2 * ship.‸", HULL),
        (SHIPS, "under {mass}.\"", "under {hull.‸", HULL),
        (SHIPS, "sinks under", "sinks ‸under", &[]),
        (
            SHIPS,
            "input hull: Hulls",
            "input hull: Hulls = if yes then \"Skiff\" else \"‸",
            HULLS,
        ),
        (SHIPS, "input hull: Hulls", "input ‸", &[]),
        (SHIPS, "Deck = []", "Deck = [{ ‸", DECK),
        (SHIPS, row, "  | Heavy | Mortar | hull.‸", HULL),
        (SHIPS, row, "  | Heavy | Mortar | 4 | Ca‸", HULLS),
        (
            SHIPS,
            "given hull = \"Skiff\"",
            "given hull = \"Skiff\", ‸",
            &["rig", "paint", "équipage", "decks"],
        ),
        (
            SHIPS,
            "given hull = \"Skiff\"",
            "with ‸",
            &["fair-winds", "iron-decks"],
        ),
        (SHIPS, "expect mass = 10 t", "expect warning ‸", &["garish"]),
        (
            SHIPS,
            "expect mass = 10 t",
            "‸",
            &["given", "expect", "with"],
        ),
        (
            HOUSE,
            change,
            "change Deck.‸",
            &["name", "kind", "gun", "above", "mass", "plating"],
        ),
        (HOUSE, change, "change Hulls[\"‸", HULLS),
        (HOUSE, change, "change hull = \"‸", HULLS),
        (HOUSE, change, "add to ‸", &["Hulls", "Guns", "Pace"]),
        (HOUSE, change, "add to Hulls\n    | name | ‸", HULL),
        (
            HOUSE,
            "needs fair-winds",
            "needs fair-‸",
            &["fair-winds", "iron-decks"],
        ),
        (
            HOUSE,
            "{ name = \"Top\" }]",
            "{ kind = \"Heavy\", gun = \"‸",
            &["Cannon", "Mortar"],
        ),
    ] {
        assert_eq!(editor.offers(name, old, typed), wanted, "at `{typed}`");
        editor.change(name, &original(name));
    }
}

#[test]
fn a_formula_is_offered_the_names_in_its_reach() {
    let mut editor = Editor::new();
    for (name, old, typed, among, missing) in [
        (
            SHIPS,
            "Pace[\"Calm\", rig]",
            "2 * ‸",
            "mass équipage Hulls doubled round if",
            "gun gusts speed d ship",
        ),
        (SHIPS, "= gun.mass", "=\n    ‸", "gun hull", "plating"),
        (SHIPS, "= gun.mass", "= roll Hulls where ‸", "armed", "fits"),
        (SHIPS, "Pace[\"Calm\", rig]", "3 km/‸", "h yen", "hull"),
        (SHIPS, "Pace[\"Calm\", rig]", "3 km / ‸", "hull", "yen"),
        (
            SHIPS,
            "input hull: Hulls",
            "input hull: [[ =h‸",
            "if",
            "gun",
        ),
        (SHIPS, "speed: kph = ", "‸\n  ", "input table", "hull"),
        (
            SHIPS,
            "violation sunk when",
            "violation sunk wh‸",
            "when",
            "hull",
        ),
        (
            SHIPS,
            "input hull: Hulls",
            "input hull: ‸",
            "Hulls Deck yen kg percent",
            "rig",
        ),
        (
            SHIPS,
            "paint == \"Red\"",
            "paint == ‸",
            "\"Red\" hull",
            "Red",
        ),
        (
            SHIPS,
            "| 8,000¥    | no ",
            "| 8,000¥ | ‸ ",
            "yes no",
            "Skiff",
        ),
        (
            SHIPS,
            "sheet \"Ship\" { hull, ",
            "sheet \"Ship\" { hull, ‸",
            "mass speed",
            "gun",
        ),
        (
            HOUSE,
            "previous + plating",
            "previous + ‸",
            "plating gun gusts",
            "d",
        ),
        (
            HOUSE,
            "previous + gusts * 1 kph",
            "previous + ‸",
            "gusts mass",
            "plating",
        ),
        (
            HOUSE,
            "remove garish",
            "‸",
            "change remove needs input",
            "given ruleset",
        ),
        (HOUSE, "extends ships", "extends ‸", "gurps", "hull"),
    ] {
        let offers = editor.offers(name, old, typed);
        let is_offered = |word: &str| offers.iter().any(|offer| offer == word);
        assert!(
            among.split(' ').all(is_offered) && !missing.split(' ').any(is_offered),
            "at `{typed}`: {offers:?}"
        );
        editor.change(name, &original(name));
    }
}

#[test]
fn vehicles_are_offered_inputs_and_choices() {
    let mut editor = Editor::new();
    let (hull, deck, decks) = (
        "hull = \"Skiff\"",
        "kind = \"Light\" },",
        "decks = [\n  { name = \"Top\", kind = \"Light\" },\n]",
    );
    for (old, typed, wanted) in [
        (
            hull,
            "‸",
            &[
                "hull",
                "rig",
                "paint",
                "\"équipage\"",
                "house_rules",
                "waive",
                "seed",
                "based_on",
                "without",
            ][..],
        ),
        (
            hull,
            "house_rules = [\"fair-winds\", \"nope\"]\nwaive = []\nseed = 1\nhull = 1\nrig = 1\np‸",
            &["paint", "\"équipage\"", "gusts", "based_on", "without"],
        ),
        (hull, "hull = \"‸", HULLS),
        (hull, "hull = '‸'", HULLS),
        (hull, "paint = ‸", &["\"Red\"", "\"Black\""]),
        (hull, "house_rules = [\"‸", &["fair-winds", "iron-decks"]),
        (hull, "waive = [\"‸\"]", &["sunk"]),
        (deck, "‸", &["kind", "gun", "above"]),
        (
            deck,
            "kind = \"Heavy\", gun = \"‸\" },",
            &["Cannon", "Mortar"],
        ),
        (
            deck,
            "above = \"‸\" }, { name = \"Low\" },",
            &["Top", "Low"],
        ),
        (
            decks,
            "[[decks]]\nname = \"A\"\n[[decks]]\nkind = \"Light\"\n‸",
            &["name", "gun", "above"],
        ),
        (
            decks,
            "[[decks]]\nkind = \"Light\"\n[[decks]]\ngun = \"‸\nkind = \"Heavy\"",
            &["Cannon", "Mortar"],
        ),
    ] {
        assert_eq!(editor.offers(SKIFF, old, typed), wanted, "at `{typed}`");
    }
    assert!(
        editor
            .offers(SKIFF, "./ships.rules", "‸")
            .contains(&"gurps".to_owned())
    );
    let json = editor.ask(
        "completion",
        "skiff.json",
        r#"{"ruleset": "./ships.rules", "decks": [{"kind": "‸"#,
    );
    assert_eq!([&json[0]["label"], &json[1]["label"]], ["Light", "Heavy"]);
}

#[test]
fn an_offer_replaces_the_name_being_typed_and_nothing_else() {
    let mut editor = Editor::new();
    for (name, old, typed, label, wanted) in [
        (
            SKIFF,
            "\"Skiff\"",
            "\"Man o‸ sorts\" # 🚀",
            "Man o' War",
            "\"Man o' War\" # 🚀",
        ),
        (
            SHIPS,
            "paint == \"Red\"",
            "paint == \"B‸",
            "Black",
            "paint == \"Black",
        ),
        (
            SHIPS,
            "™ sinks under {mass}",
            "™ ¥ {é‸}",
            "équipage",
            "™ ¥ {équipage}",
        ),
        (
            SHIPS,
            "| Skiff       |",
            "| Café B‸ |",
            "Café Barge",
            "| Café Barge |",
        ),
    ] {
        let marked = edited(name, old, typed);
        let offers = editor.ask("completion", name, &marked);
        let offer = offers
            .as_array()
            .unwrap()
            .iter()
            .find(|offer| offer["label"] == label)
            .expect(typed);
        assert_eq!(
            applied(&marked.replace('‸', ""), &offer["textEdit"]),
            edited(name, old, wanted)
        );
    }
}
