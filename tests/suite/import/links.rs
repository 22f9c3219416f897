//! Links between tables. The chances are those that Foundry or Obsidian would give.

use super::import_in;
use crate::harness::Folder;
use crate::odds::{chance, close, exact};
use serde_json::{Value, json};

fn text(words: &str, range: [i32; 2]) -> Value {
    json!({ "type": "text", "text": words, "range": range })
}

fn link(id: &str, name: &str, range: [i32; 2]) -> Value {
    json!({ "type": "document", "name": name, "documentUuid": format!("RollTable.{id}"), "range": range })
}

/// Writes `finds.json`, whose 6 is given, and `gems.json`.
fn finds(sixes: &[Value]) -> Folder {
    let results = [&[text("Rope", [1, 5])], sixes].concat();
    let gems = [text("Opal", [1, 15]), text("Ruby", [16, 20])];
    let folder = Folder::new();
    let table = |id, name, formula, results: &[Value]| {
        json!({ "_id": id, "name": name, "formula": formula, "results": results }).to_string()
    };
    folder.write("finds.json", table("f", "Finds", "1d6", &results));
    folder.write("gems.json", table("g", "Gems", "1d20", &gems));
    folder
}

#[test]
fn a_result_that_points_at_a_table_rolls_on_it() {
    for six in [
        link("g", "Jewels", [6, 6]),
        link("lost", "Gems", [6, 6]),
        json!({ "type": 2, "text": "Jewels", "collection": "my.pack", "resultId": "g", "range": [6, 6] }),
        json!({ "type": "pack", "text": "Gems", "documentCollection": "my.pack", "documentId": "lost", "range": ["6", "6"] }),
        text("Roll on @UUID[RollTable.g]{the gems}.", [6, 6]),
    ] {
        for files in ["finds.json gems.json", "gems.json finds.json"] {
            let folder = finds(std::slice::from_ref(&six));
            import_in(&folder, files)
                .exits(0)
                .reports("are sections of one table");
            close(chance(&exact(&folder, "Finds", ""), "Ruby"), 1.0 / 24.0);
            close(chance(&exact(&folder, "Finds[\"Gems\"]", ""), "Ruby"), 0.25);
        }
    }
}

#[test]
fn a_result_beside_a_link_is_drawn_too() {
    let folder = finds(&[text("Chest", [6, 6]), link("g", "Gems", [6, 6])]);
    import_in(&folder, "finds.json gems.json").exits(0);
    let odds = exact(&folder, "roll 1 times Finds", "");
    close(chance(&odds, json!(["Chest", "Ruby"])), 1.0 / 24.0);
}

#[test]
fn a_link_that_is_not_followed_is_noted() {
    let folder = finds(&[link("g", "Gems", [6, 6])]);
    import_in(&folder, "finds.json")
        .exits(0)
        .reports("not among these files");
    let folder = finds(&[text("A map of @UUID[RollTable.g]{Gems}", [6, 6])]);
    import_in(&folder, "finds.json gems.json")
        .prints("| 6 | A map of Gems |")
        .reports("is not all that its result says");
    let endless = json!({ "_id": "g", "name": "Gems", "formula": "1d2", "results": [link("g", "Gems", [1, 2])] });
    import_in(
        folder.write("gems.json", endless.to_string()),
        "finds.json gems.json",
    )
    .exits(2)
    .prints("table Finds")
    .reports("can never end");
}

#[test]
fn obsidian_links_are_followed_across_notes() {
    let folder = Folder::new();
    let finds = "# Finds\n\n| `dice: d6` | Find |\n|-|-|\n| 1-2 | [[Rope\\|Cord]] |\n| 3 | [[Gems]] |
| 4 | Roll twice on [[Lists#Coins]] |\n| 5 | A purse, and `dice: [[Lists^tools]]` |\n| 6 | [More](Gems.md) |\n";
    let lists = "## Coins\n\n| Coin |\n|-|\n| Penny |\n| Groat |\n\n## Kit\n\n| d4 | Tool |\n|-|-|\n| 1 | Saw |\n| 2-4 | Axe |\n^tools\n";
    folder.write("Finds.md", finds).write("Lists.md", lists);
    folder.write(
        "Gems.md",
        "| d20 | Gem | Worth |\n|-|-|-|\n| 1-15 | Opal | 5 |\n| 16-20 | Ruby | 50 |\n",
    );
    import_in(&folder, "Finds.md Gems.md Lists.md").exits(0);
    let odds = exact(&folder, "roll 1 times Finds", "");
    close(chance(&odds, json!(["Cord"])), 1.0 / 3.0);
    close(chance(&odds, json!(["Ruby"])), 1.0 / 12.0);
    close(chance(&odds, json!(["Penny", "Groat"])), 1.0 / 24.0);
    close(chance(&odds, json!(["A purse, and", "Saw"])), 1.0 / 24.0);
}

#[test]
fn links_and_again_go_out_to_foundry_and_come_back() {
    let rules = "ruleset r\ntable Finds by kind, name
  | kind | d6 | 2d4 | name | worth | instead |
  | Common | 1-3 | -- | Rope | 1 | |
  | Common | 4 | -- | Empty | -- | again |
  | Common | 5-6 | -- | Luck | -- | Rare, Rare |
  | Rare | -- | 2-7 | Opal | 5 | |
  | Rare | -- | 8 | Ruby | 50 | |\n";
    for format in ["foundry", "foundry-13"] {
        let folder = Folder::new();
        let export = |section: &str| {
            let run = folder.run(&format!(
                "export ./r.rules Finds[{section}] --format {format}"
            ));
            folder.write(&format!("{section}.json"), &run.out);
            run.exits(0)
        };
        folder.write("r.rules", rules);
        let (common, rare) = (
            export("Common").reports("links to Finds[\"Rare\"]").json(),
            export("Rare").json(),
        );
        let results = common["results"].as_array().unwrap();
        let drawn = Value::from_iter(results.iter().map(|it| json!([it["type"], it["range"]])));
        assert_eq!(
            drawn,
            json!([["text", [1, 3]], ["document", [5, 6]], ["document", [5, 6]]])
        );
        assert!(
            results[2]
                .to_string()
                .contains(rare["_id"].as_str().unwrap())
        );
        import_in(&folder, "Common.json Rare.json").exits(0);
        let odds = exact(&folder, "sum((roll 1 times Finds[\"Common\"]).worth)", "");
        close(chance(&odds, 100), 0.4 / 256.0);
    }
}

#[test]
fn a_table_that_rolls_twice_on_itself_links_to_itself() {
    let folder = finds(&[link("f", "Finds", [6, 6]), link("f", "Finds", [6, 6])]);
    import_in(&folder, "finds.json")
        .exits(0)
        .prints("| 6 | Finds | again, again |");
    let table = folder
        .run("export ./scrap.rules Finds --format foundry-13")
        .exits(0)
        .json();
    let own = format!("RollTable.{}", table["_id"].as_str().unwrap());
    assert_eq!(
        [1, 2].map(|at| &table["results"][at]["documentUuid"]),
        [&own; 2]
    );
}

#[test]
fn a_link_to_any_other_document_goes_back_as_one() {
    let uuid = "Compendium.my.pack.Item.abcdefghijklmnop";
    let folder = finds(&[
        json!({ "type": "document", "name": "Lamp", "documentUuid": uuid, "range": [6, 6] }),
    ]);
    import_in(&folder, "finds.json").exits(0);
    let export = |format| {
        folder
            .run(&format!("export ./scrap.rules Finds --format {format}"))
            .json()
    };
    assert_eq!(export("foundry-13")["results"][1]["documentUuid"], uuid);
    let old = &export("foundry")["results"][1];
    assert_eq!(
        json!([old["type"], old["documentCollection"], old["text"]]),
        json!(["pack", "my.pack", "Lamp"])
    );
}

#[test]
fn foundrys_weights_markup_and_dice_keep_their_meaning() {
    let folder = Folder::new();
    let import =
        |table: Value| import_in(folder.write("t.json", table.to_string()), "t.json").exits(0);
    let results = json!([
        { "text": "@UUID[Item.a]{Lamp}", "range": [1, 1], "weight": 9 },
        { "text": "Dust", "weight": 0 },
        { "text": "[[/r 1d6 # count]] nails", "range": [1, 1] },
    ]);
    import(json!({ "formula": "", "replacement": false, "results": results }))
        .prints("| d10 | result | | 1-9 | Lamp | | 10 | 1d6 nails |")
        .reports("without replacement")
        .reports("never drawn");
    let results = [text("Rope", [1, 5]), text("Gem", [7, 11])];
    import(json!({ "formula": "1d6x", "results": results }))
        .prints("| 1d6! |")
        .prints("| from 13 | Roll again |");
    let exported = folder.run("export ./scrap.rules T --format foundry").json();
    assert_eq!(exported["formula"], "1d6x");
    import(json!({ "formula": "1d6x10", "results": results })).reports("looked up by a total");
}
