//! An explanation's trail ends only at an input, a cell or a literal.

use crate::harness::{Folder, project};
use crate::packs::{packs, vehicles};
use itertools::Itertools;
use serde_json::Value as Json;

fn explain(folder: &Folder, vehicle: &str, question: &str) -> Json {
    let question = shlex::try_quote(question).unwrap();
    let command = format!("explain {vehicle} --depth 100 --format json -- {question}");
    folder.run(&command).exits(0).json()
}

/// Lists the explanations that have no parts, less those that are opened elsewhere.
fn ends(explanation: &Json) -> Vec<&Json> {
    assert_eq!(explanation["more"], 0, "{}", explanation["name"]);
    match explanation["parts"].as_array().unwrap().as_slice() {
        [] if explanation["notes"][0] == "Explained above." => Vec::new(),
        [] => vec![explanation],
        parts => parts.iter().flat_map(ends).collect(),
    }
}

/// Such a loop may read nothing but the names of the table's rows.
fn loops_over_table(step: &Json) -> bool {
    let (file, line) = (step["at"]["file"].as_str().unwrap(), &step["at"]["line"]);
    let rules = std::fs::read_to_string(project(&file.replace("<built in>", "rulesets"))).unwrap();
    let line = rules
        .lines()
        .nth(line.as_u64().unwrap() as usize - 1)
        .unwrap();
    let source = line
        .split_once(" for ")
        .and_then(|(_, rest)| rest.split_once(" in "));
    source.is_some_and(|(_, source)| source.starts_with(char::is_uppercase))
}

fn is_true_end(end: &Json) -> bool {
    let steps = end["steps"].as_array().unwrap();
    // A formula that has nothing to fill in reads nothing.
    let is_literal = |step: &Json| {
        step["filled"].is_null()
            || step["formula"].as_str().unwrap().contains("previous")
            || loops_over_table(step)
    };
    match end["origin"].as_str().unwrap() {
        "given" => end["at"]["file"].as_str().unwrap().ends_with(".toml"),
        _ if end["shown"] == "does not apply" => true,
        "table" if steps.is_empty() => true,
        // What a function or a what-if is given is explained beside it.
        "supposed" | "function" | "rolled" => true,
        _ => !steps.is_empty() && steps.iter().all(is_literal),
    }
}

#[test]
fn every_figure_of_every_pack_leads_back_to_inputs_cells_and_literals() {
    let folder = Folder::new();
    for pack in packs() {
        for vehicle in vehicles(&pack).iter().map(|name| format!("{pack}/{name}")) {
            let page = folder.run(&format!("build {vehicle} --format html")).out;
            let attributes = page.split("data-path=\"").skip(1);
            let paths = attributes
                .map(|rest| html_escape::decode_html_entities(rest.split('"').next().unwrap()));
            // One text can ask for many figures, but a line of an item's sheet has to be named alone.
            let (named, mut questions): (Vec<_>, Vec<_>) =
                paths.unique().partition(|path| !path.contains([' ', '(']));
            assert!(named.len() > 10, "{vehicle}");
            let text = |paths: &[_]| format!("\"{{{}}}\"", paths.iter().join("}{")).into();
            questions.extend(named.chunks(100).map(text));
            for question in questions {
                for end in ends(&explain(&folder, &vehicle, &question)) {
                    assert!(is_true_end(end), "{vehicle}: {end:#}");
                }
            }
        }
    }
}

#[test]
fn a_trail_goes_through_whatever_made_an_item() {
    let folder = Folder::new();
    folder.write("v.toml", "ruleset = \"./a.rules\"\nseed = 1\noars = 4\nmasts = [2, 3]\nn = 2").write(
        "a.rules",
        "part Line {\n  input mass: kg\n  input bolts: list of Line = []\n}\n\
         input oars: whole\ninput masts: list of kg\ninput n: whole\ninput armor: whole when given(armor)\n\
         function line(mass: kg): Line = { mass = 2 * mass }\n\
         lines: list of Line = [{ mass = oars * 3 kg, bolts = [{ mass = n * 1 kg }] }, line(oars * 1 kg), \
         [{ mass = mast } for mast in masts]]\n\
         input finds: list of Line = [{ mass = roll 1d1000 }, { mass = roll 1d1000 }]\n\
         sheet \"S\" { \"Spare oars\": oars / 2 }",
    );
    for (question, shown, inputs) in [
        ("lines[1].mass", "12 kg", vec!["oars"]),
        ("lines[1].bolts[1].mass", "2 kg", vec!["n"]),
        ("lines[2].mass", "8 kg", vec!["oars"]),
        ("lines[4].mass", "3 kg", vec!["masts"]),
        ("lines[n].mass", "8 kg", vec!["masts", "n", "oars"]),
        (
            "lines[count(lines)].mass",
            "3 kg",
            vec!["masts", "n", "oars"],
        ),
        (
            "lines[1].mass with (oars = 5)",
            "15 kg",
            vec!["masts", "n", "oars"],
        ),
        ("exists(armor)", "no", vec!["armor"]),
        ("spare oars", "2", vec!["oars"]),
    ] {
        let explanation = explain(&folder, "v.toml", question);
        let names = ends(&explanation)
            .into_iter()
            .filter(|end| end["origin"] != "function")
            .map(|end| end["name"].as_str().unwrap());
        let found = (
            explanation["shown"].as_str().unwrap(),
            names.sorted().dedup().collect(),
        );
        assert_eq!(found, (shown, inputs), "{question}");
    }
    let rolled = explain(&folder, "v.toml", "finds[2].mass");
    let total = rolled["shown"].as_str().unwrap().trim_end_matches(" kg");
    assert_eq!(
        rolled["parts"][0]["notes"][1],
        format!("1d1000 rolled {total}.")
    );
}
