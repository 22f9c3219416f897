//! The editor's help with campaigns, designs, list forms and styles.

use super::*;
use crate::campaign::write_yard;

fn yard() -> Editor {
    let editor = Editor::new();
    write_yard(&editor.folder, &format!("{}yard/", Editor::HOME));
    editor
}

impl Editor {
    fn with_line(&self, name: &str, line: &str) -> String {
        let text = self.folder.read(&format!("{}{name}", Editor::HOME));
        format!("{text}{line}\n")
    }
}

const FORCE: &str = "ruleset force\ninput all: list of design of \"./wagons.rules\"\n";

#[test]
fn the_new_forms_are_completed() {
    let mut editor = yard();
    editor
        .folder
        .write(&format!("{}yard/force.rules", Editor::HOME), FORCE);
    for (name, line, wanted, unwanted) in [
        ("wagons.rules", "x = sort(loads by ‸", "name", "cost"),
        ("wagons.rules", "x = sum(carts.‸", "price", "loads"),
        ("wagons.rules", "x = 1 + le‸", "legal", "cost"),
        ("wagons.rules", "show pr‸", "price", "sum"),
        ("wagons.rules", "show Load.‸", "weight", "price"),
        ("wagons.rules", "show price as si‸", "signed", "price"),
        ("wagons.rules", "input x: de‸", "design", "price"),
        ("wagons.rules", "with ‸", "tolls", "price"),
        ("wagons.rules", "inc‸", "include", "price"),
        (
            "wagons.rules",
            "house rule a { change loads[\"Hay\"].‸ = 1 }",
            "weight",
            "price",
        ),
        ("force.rules", "x = sum(all.‸", "price", "all"),
        ("cart.toml", "bas‸", "based_on", "price"),
        ("cart.toml", "without = [\"‸\"]", "errata", "price"),
    ] {
        let name = format!("yard/{name}");
        let offers = editor.ask("completion", &name, &editor.with_line(&name, line));
        let has = |label: &str| {
            offers
                .as_array()
                .into_iter()
                .flatten()
                .any(|it| it["label"] == label)
        };
        assert!(has(wanted) && !has(unwanted), "{line}: {offers:.300}");
    }
}

#[test]
fn names_lead_into_other_files() {
    let mut editor = yard();
    editor
        .folder
        .write(&format!("{}yard/force.rules", Editor::HOME), FORCE);
    editor.folder.write(
        &format!("{}yard/v.toml", Editor::HOME),
        "based_on = \"cart.toml\"\n",
    );
    for (name, line, file, start) in [
        (
            "wagons.rules",
            "include \"./co‸ins.rules\"",
            "coins.rules",
            "unit gp",
        ),
        (
            "wagons.rules",
            "show Wheels.c‸ost as 1",
            "coins.rules",
            "cost: gp",
        ),
        (
            "wagons.rules",
            "x = sort(loads by w‸eight)",
            "wagons.rules",
            "weight: lb = 10",
        ),
        (
            "force.rules",
            "x = sum(all.pr‸ice)",
            "wagons.rules",
            "price: gp",
        ),
        ("v.toml", "si‸ze = 2", "wagons.rules", "size: whole"),
    ] {
        let name = format!("yard/{name}");
        let found = editor.ask("definition", &name, &editor.with_line(&name, line));
        assert!(
            found["uri"].as_str().is_some_and(|uri| uri.ends_with(file)),
            "{line}: {found}"
        );
        let text = editor.with_line(&format!("yard/{file}"), "");
        assert!(
            text[offset(&text, &found["range"]["start"])..].starts_with(start),
            "{line}"
        );
    }
    let name = "yard/wagons.rules";
    let card = editor.ask(
        "hover",
        name,
        &editor.with_line(name, "note a when le‸gal: \"\""),
    );
    assert!(card.to_string().contains("legal: yes/no"), "{card}");
}
