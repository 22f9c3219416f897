//! `wainwright export`, and that what it writes can be imported again.

use crate::harness::Folder;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const RULES: &str = r#"ruleset carts
unit gp
unit sp = 0.1 gp
input load: lb = 100
## What <b> is bolted to.
table Frames
  | name   | weight: lb  | cost: gp = 5 | note: text | seats: dice |
  | Cart   | 2 * 600 lb  | 8 sp         | =1+1       | 1-2         |
  | A\|B   | 10% * load  |              | *new*      | --          |
table Grip: percent
  | ground \ load: t | up to 1 | over 1 |
  | Road             | 90%     | --     |
table Finds by kind, name
  | kind   | d100    | fast: d6 | name  | worth: gp | instead |
  | Common | 01-95   | 1-6      | <Ale> | 1         |         |
  | Common | from 96 | --       | Lucky |           | Rare    |
  | Rare   | 01-00   | 1-6      | Gem   | 1,500     |         |
house rule heavy {
  change Frames["Cart"].weight = previous + 1 lb
  change Frames["A|B"].weight = previous * 2
  add to Frames
    | name | weight: lb | note: text | seats: dice |
    | Sled | 1 ton      |            | 2d6         |
}
"#;

fn carts() -> Folder {
    let folder = Folder::new();
    folder.write("carts.rules", RULES);
    folder
}

#[test]
fn csv_holds_the_values_that_the_house_rules_leave_and_runs_nothing() {
    let run = carts()
        .run("export ./carts.rules Frames --format csv --with heavy")
        .exits(0);
    let expected = "Name,Weight (lb),Cost (gp),Note,Seats\nCart,1201,0.8,'=1+1,1 to 2\nA|B,(10% * load) * 2,5,*new*,'--\nSled,2000,5,,2d6\n";
    assert_eq!(run.out, expected);
    run.reports(r#"having no value without a vehicle: Frames["A|B"].weight"#);
}

#[test]
fn markdown_keeps_text_as_text_and_a_grid_as_a_grid() {
    carts()
        .run("export ./carts.rules frames")
        .exits(0)
        .prints(r"| A\|B | 10% \* load | 5 | \*new\* | -- |")
        .prints("| Cart | 1,200 | 0.8 |")
        .prints("What &lt;b&gt; is");
    carts()
        .run("export ./carts.rules Grip")
        .exits(0)
        .prints(r"| Ground \\ Load (t) | up to 1 | over 1 |")
        .prints("| Road | 90% | -- |");
}

#[test]
fn a_foundry_table_draws_by_the_die() {
    let table = carts()
        .run(r#"export ./carts.rules 'Finds["Common"].d100' --format foundry"#)
        .exits(0)
        .json();
    assert_eq!(table["formula"], "1d100");
    let results: Vec<_> = table["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| json!([result["range"], result["weight"], result["text"]]))
        .collect();
    assert_eq!(
        results,
        [
            json!([[1, 95], 95, "&lt;Ale&gt; (Worth: 1 gp)"]),
            json!([[96, 100], 5, "Finds[Rare] d100"])
        ]
    );
    assert_eq!(table["results"][0]["_id"].as_str().unwrap().len(), 16);

    let table = carts()
        .run("export ./carts.rules Frames --format foundry-13")
        .exits(0)
        .json();
    assert_eq!(
        (&table["formula"], &table["results"][1]["range"]),
        (&json!("1d2"), &json!([2, 2]))
    );
    assert!(
        table["results"][0]["description"]
            .as_str()
            .unwrap()
            .starts_with("Cart (Weight: 1,200 lb;")
            && table["results"][0]["text"].is_null()
    );
}

#[test]
fn words_edited_in_foundry_win_over_the_columns_left_there() {
    let folder = carts();
    let mut table = folder
        .run("export ./carts.rules Finds[Rare].fast --format foundry")
        .exits(0)
        .json();
    folder
        .write("t.json", table.to_string())
        .run("import t.json")
        .exits(0)
        .prints("| 1-6 | Gem | 1,500 |");
    table["results"][0]["text"] = json!("Pearl");
    folder
        .write("t.json", table.to_string())
        .run("import t.json")
        .exits(0)
        .prints("| d6 | result | | 1-6 | Pearl |");
}

#[test]
fn what_can_not_be_exported_is_refused_with_the_way_forward() {
    for (arguments, message) in [
        ("Frams", "Did you mean \"Frames\"?"),
        ("Finds[Epic]", "`Finds` has nothing under \"Epic\""),
        ("Finds.worth", "no die column called `worth`"),
        (
            "Finds --format foundry",
            r#"`Finds["Common"]` or `Finds["Rare"]`"#,
        ),
        (
            "Finds[Rare] --format foundry",
            r#"`Finds["Rare"].d100` or `Finds["Rare"].fast`"#,
        ),
        ("Grip --format foundry", "Export it as Markdown or CSV"),
        ("Frames --with hevy", "heavy"),
    ] {
        assert_eq!(
            carts()
                .run(&format!("export ./carts.rules {arguments}"))
                .exits(2)
                .reports(message)
                .out,
            ""
        );
    }
}

#[test]
fn sections_redirects_and_formulas_survive() {
    let folder = carts();
    for (table, format, file) in [
        ("Finds", "markdown", "Finds.md"),
        ("Finds", "csv", "Finds.csv"),
        ("Grip", "csv", "Grip.csv"),
        ("Frames", "markdown", "Frames.md"),
    ] {
        let first = folder
            .run(&format!("export ./carts.rules {table} --format csv"))
            .exits(0)
            .out;
        folder.write(
            file,
            folder
                .run(&format!("export ./carts.rules {table} --format {format}"))
                .out,
        );
        let imported = folder
            .run(&format!("import {file} --rules ./carts.rules"))
            .exits(0)
            .out;
        folder.write(
            "again.rules",
            format!("ruleset again\nunit gp\ninput load: lb\n{imported}"),
        );
        assert_eq!(
            folder
                .run(&format!("export ./again.rules {table} --format csv"))
                .exits(0)
                .out,
            first
        );
    }
}

const ROWS: usize = 4;

/// A type, and a cell of it for each row.
fn column() -> impl Strategy<Value = (&'static str, Vec<String>)> {
    let of = |ty: &'static str, cell: BoxedStrategy<String>| {
        (Just(ty), prop::collection::vec(cell, ROWS))
    };
    let decimal = || {
        (-2_000_000..2_000_000, 0..4)
            .prop_map(|(digits, places)| (f64::from(digits) / 10_f64.powi(places)).to_string())
    };
    let awkward = prop::sample::select(
        &[
            "007", "1,500", "yes", "2d6", "1-3", "=A1", "'+1", "n/a", "5 kg", "**b**", "a\\|b",
            "&amp;", "<br>", "[a](b)", "", "x2", "Cr5", "1/2", "[[a]]", "5*",
        ][..],
    );
    prop_oneof![
        of("number", decimal().boxed()),
        of("kg", prop_oneof![decimal(), "[1-9] t"].boxed()),
        of("gp/km", decimal().boxed()),
        of("percent", decimal().prop_map(|digits| digits + "%").boxed()),
        of("yes/no", "yes|no".boxed()),
        of(
            "dice",
            "[1-9]d[468]( [-+] [1-9])?|[1-3]-[4-9]|[0-9]".boxed()
        ),
        of("text", "[A-Za-z][a-z é車,;\"'*_`#$<&]{0,8}".boxed()),
        of("text", awkward.prop_map(str::to_owned).boxed()),
    ]
}

/// Every cell and unit of the table, as a vehicle's formulas read them.
fn contents(folder: &Folder, table: &str, columns: usize) -> serde_json::Value {
    let values: String = (0..columns)
        .map(|column| format!("v{column} = [row.c{column} for row in Loot]\n"))
        .collect();
    folder.write("r.rules", format!("ruleset r\n{table}\n{values}names = [row for row in Loot]\nrolled = [Loot[n] for n in [1, 2, 3, 4, 5, 6, 7, 8]]\n"));
    let sheet = folder
        .write("v.toml", "ruleset = './r.rules'")
        .run("build v.toml --format json")
        .exits(0)
        .json();
    json!([sheet["values"], sheet["units"]])
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 40, ..Config::default() })]

    #[test]
    fn a_table_survives_export_and_import(
        names in prop::collection::vec("[A-Z1-9][a-z ,*#]{0,5}", ROWS),
        columns in prop::collection::vec(column(), 1..5),
    ) {
        let headings: String = columns.iter().enumerate().map(|(index, (ty, _))| format!(" c{index}: {ty} |")).collect();
        let mut table = format!("unit gp\ntable Loot\n  | d8 | name |{headings}\n");
        for (row, (totals, name)) in ["1-3", "4", "5 to 7", "8"].iter().zip(&names).enumerate() {
            let cells: String = columns.iter().map(|(_, cells)| format!(" {} |", cells[row])).collect();
            table += &format!("  | {totals} | {name}{row} |{cells}\n");
        }
        let folder = Folder::new();
        let before = contents(&folder, &table, columns.len());
        folder.write("first.rules", format!("ruleset first\n{table}"));
        for (format, file) in [("markdown", "a.md"), ("csv", "loot.csv"), ("foundry", "a.json"), ("foundry-13", "a.json")] {
            let exported = folder.run(&format!("export ./first.rules Loot --format {format}")).exits(0).out;
            let imported = folder.write(file, &exported).run(&format!("import {file}")).exits(0).out;
            prop_assert_eq!(&contents(&folder, &imported, columns.len()), &before, "{}\n{}\n{}", table, exported, imported);
        }
    }
}
