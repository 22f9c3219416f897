//! Files as people save and type them.

use crate::harness::Folder;

const RULES: &str = "ruleset chariots \"Chariots\"
unit denier \"₫\"
table Modèles
  | name     | poids: kg | volume: ft^3 |
  | Café     | 1,200     | 3            |
  | L'Étoile | 800       | -2           |
input modèle: Modèles
input charge: kg = 0
part Roue {
  input n: whole
}
total: kg = modèle.poids * 2 / 4 - charge
  + 5 kg # a further line
";
const VEHICLE: &str =
    "ruleset = \"./règles 車.rules\"\nmodèle = \"L'Étoile\"\ncharge = \"-0.1 t\"\n";

fn total(rules: &[u8], vehicle: &[u8]) -> serde_json::Value {
    let folder = Folder::new();
    folder
        .write("mes jeux/règles 車.rules", rules)
        .write("mes jeux/Wägelchen.TOML", vehicle);
    folder
        .run("build 'mes jeux/Wägelchen.TOML' --format json")
        .exits(0)
        .json()["values"]["total"]
        .clone()
}

#[test]
fn however_a_file_is_saved_it_reads_the_same() {
    let ways: [fn(&str) -> Vec<u8>; 10] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.trim_end().into(),
        |text| {
            text.replace("\n  ", "\n\t")
                .replace(" = ", "\t=\t")
                .replace('\n', " \n")
                .into()
        },
        |text| {
            text.replace("\n  ", "\n\u{a0}\u{a0}")
                .replace(" = ", "\u{a0}=\u{a0}")
                .replace("5 kg", "5\u{202f}kg")
                .into()
        },
        |text| {
            text.replace("modèle", "mode\u{300}le")
                .replace('É', "E\u{301}")
                .into()
        },
    ];
    for (index, save) in ways.iter().enumerate() {
        assert_eq!(
            total(&save(RULES), VEHICLE.as_bytes()),
            505,
            "rules, way {index}"
        );
        assert_eq!(
            total(RULES.as_bytes(), &save(VEHICLE)),
            505,
            "vehicle, way {index}"
        );
    }
}

#[test]
fn a_typesetters_signs_mean_what_they_say() {
    let rules = RULES
        .replace(" * ", " × ")
        .replace(" / ", " ÷ ")
        .replace('-', "−")
        .replace("^3", "³");
    assert_eq!(
        total(
            rules.as_bytes(),
            VEHICLE.replace('\'', "’").replace('-', "−").as_bytes()
        ),
        505
    );
}

#[test]
fn what_is_ambiguous_is_named() {
    let folder = Folder::new();
    folder
        .write("a.rules", RULES)
        .write("latin.toml", b"title = \"Caf\xe9\"\n")
        .write("v.toml", "modèle = 'Café'");
    folder
        .run("build latin.toml --rules a.rules")
        .exits(2)
        .reports("is not UTF-8 text");
    folder
        .run("build v.toml --rules a.rules --set charge=1,5")
        .exits(2)
        .reports("Write a decimal with a point");
    folder
        .run("build v.toml --rules a.rules --set charge=nan")
        .exits(2)
        .reports("takes a number");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    let odd = "\u{1b}[2J\u{9b}\u{7}\u{202e}";
    folder.write("a.rules", format!("ruleset a \"{odd}\"\n## {odd}\ninput motto: text = \"{odd}\"\ninput n = 1\nviolation odd: \"{{motto}}\"\nhouse rule b \"{odd}\" {{ change n = 2 }}"));
    folder.write(
        "v.json",
        serde_json::json!({ "ruleset": "./a.rules", "title": odd, "motto": odd }).to_string(),
    );
    folder
        .write(
            "bad.json",
            serde_json::json!({ "ruleset": "./a.rules", odd: odd, "n": odd }).to_string(),
        )
        .write("bad.rules", format!("x = {odd}"));
    let commands = [
        "explain v.json motto",
        "diff v.json --with b",
        "list a.rules",
        "new a.rules",
        "check bad.rules",
        "build bad.json",
        "fmt bad.rules",
    ];
    let formats = ["text", "json", "markdown", "csv", "html", "summary"]
        .map(|format| format!("build v.json --with b --format {format}"));
    for command in commands
        .map(str::to_owned)
        .into_iter()
        .chain(formats)
        .chain([format!("build '{odd}'"), format!("'{odd}'")])
    {
        let run = folder.run(&command);
        let said = run.out + &run.err;
        assert!(
            !said.is_empty() && !said.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']),
            "{command}: {said:?}"
        );
    }
}

#[test]
fn an_empty_file_is_no_ruleset_and_an_empty_title_is_no_title() {
    let folder = Folder::new();
    folder
        .write("a.rules", "\n")
        .write("cart.toml", "title = \" \"\nruleset = \"./a.rules\"");
    folder
        .run("build cart.toml")
        .exits(2)
        .reports("holds no ruleset");
    folder.write("a.rules", "wheels = 2");
    assert_eq!(
        folder.run("build cart.toml --format json").exits(0).json()["title"],
        "cart"
    );
}
