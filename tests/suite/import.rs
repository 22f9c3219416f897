//! `wainwright import`, on tables as people keep them.

mod books;
mod formats;
mod links;
mod lossless;
mod workbooks;
mod writers;

use crate::harness::{Folder, Run, project};
use serde_json::json;

/// Imports a file, and has `check` and `fmt` pass whatever is printed.
#[track_caller]
fn import(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Run {
    import_in(
        Folder::new().write(name, content),
        &format!("{name} {flags}"),
    )
}

/// Leaves what is printed in `scrap.rules`.
#[track_caller]
fn import_in(folder: &Folder, arguments: &str) -> Run {
    let run = folder.run(&format!("import {arguments}"));
    folder.write("scrap.rules", format!("ruleset scrap\n{}", run.out));
    folder.run("check ./scrap.rules").exits(0);
    let tidy = folder.run("fmt --check scrap.rules");
    assert_eq!(tidy.status, 0, "{}{}", run.out, tidy.err);
    run
}

/// The lines printed, without the padding in their cells.
#[track_caller]
fn prints(run: Run, expected: &str) -> Run {
    let lines = |text: &str| {
        text.lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(&run.out), lines(expected), "{}", run.err);
    run
}

/// The heading that one column of cells is given.
#[track_caller]
fn typed(heading: &str, cells: &[&str]) -> String {
    let rows: String = cells
        .iter()
        .enumerate()
        .map(|(index, cell)| format!("Row {index}\t{cell}\n"))
        .collect();
    let run = import("t.txt", format!("Name\t{heading}\n{rows}"), "").exits(0);
    run.out
        .lines()
        .find_map(|line| line.split('|').nth(2))
        .unwrap()
        .trim()
        .to_owned()
}

#[test]
fn a_messy_page_gives_a_table_with_the_right_values() {
    let page = "Table 3.1: Hull sizes\n\n**Hull**\t**Mass (kg)**\tCost\tDamage\tSealed\nSkiff\t1.5 t\t8,000¥\t2d6 + 1\tY\n\nBarge\t9,000\t12,500¥\t—\tN\nHull\tMass\tCost\tDamage\tSealed\n";
    let run = prints(
        import("page.txt", page, "").exits(0),
        "unit yen \"¥\"
         ## Table 3.1: Hull sizes
         table HullSizes
         | hull | mass: kg | cost: yen | damage: dice | sealed: yes/no |
         | Skiff | 1.5 t | 8,000¥ | 2d6 + 1 | yes |
         | Barge | 9,000 | 12,500¥ | — | no |",
    );
    let run = run
        .reports(
            "page.txt:7: the row \"Hull | Mass | Cost | Damage | Sealed\" repeats the headings",
        )
        .reports("\"Y\" is written \"yes\"");
    let folder = Folder::new();
    folder.write(
        "r.rules",
        format!("ruleset r\n{}mass = sum(h.mass for h in HullSizes)\ncost = HullSizes[\"Skiff\"].cost\n", run.out),
    );
    let values = &folder
        .write("v.toml", "ruleset = './r.rules'")
        .run("build v.toml --format json")
        .json()["values"];
    assert_eq!(
        (&values["mass"], &values["cost"]),
        (&json!(10_500), &json!(8_000))
    );
}

#[test]
fn each_column_takes_the_one_type_that_fits_all_its_cells() {
    for (heading, cells, expected) in [
        ("Body", &["1", "−2", "+3"][..], "body: whole"),
        ("Ratio", &["1", "0.5", "n/a"], "ratio: number"),
        ("Top Speed [MPH]", &["60", "--"], "top_speed: mph"),
        ("Weight in lbs.", &["60"], "weight: lb"),
        ("Volume (cu. ft.)", &["60"], "volume: cf"),
        ("Range (km per litre)", &["8"], "range: km/L"),
        ("Mass（kg）", &["２００"], "mass: kg"),
        ("Space (BVU)", &["60"], "space: BVU"),
        ("Hull (HP)", &["60"], "hull: HP"),
        ("Price", &["$5/lb", "$1,200/lb"], "price: dollar/lb"),
        ("Cost (nuyen)", &["5¥", "7"], "cost: nuyen"),
        ("Load", &["1 t", "500 kg", "20 kg"], "load: kg"),
        ("Bonus", &["+10%", "0"], "bonus: percent"),
        ("Share (%)", &["10", "0.5"], "share: percent"),
        ("Speed (max)", &["60"], "speed_max: whole"),
        ("Seats", &["1–4", "2", "d6", "2d4 x 10"], "seats: dice"),
        ("Damage (d6)", &["1", "2", "2"], "damage_d6: whole"),
        ("Load", &["1 t", "500 kg", "20"], "load: text"),
        ("Load", &["1 t", "5 m"], "load: text"),
        ("Mass (kg)", &["5", "varies"], "mass_kg: text"),
        ("Handling", &["3/6", "4/8"], "handling: text"),
        ("Bonus", &["10%", "5"], "bonus: text"),
        ("Cost", &["5k", "7k"], "cost: text"),
        ("Cost", &["5 gp", "7 sp"], "cost: text"),
        ("Price", &["Cr2,500", "MCr1.5", "Cr 40"], "price: Cr"),
        ("Cost", &["Zk5", "Zk1,500"], "cost: Zk"),
        ("Cost", &["$1.5M", "$20K"], "cost: dollar"),
        ("Cost", &["5d", "6d", "7d"], "cost: text"),
        ("Engine", &["V8", "V6"], "engine: text"),
        ("Space (t)", &["x2", "×3", "4x"], "space_t: number"),
        ("Mass (t)", &["1/2", "¼", "1 1/2", "2½ t"], "mass: t"),
        ("Rate", &["1", "1/4", "0/20", "1", "1", "1"], "rate: text"),
        ("Cost", &["5% of hull", "20% of hull"], "cost: percent"),
        ("Speed", &["50*", "60†", "70"], "speed: whole"),
        (
            "Damage",
            &["2D+1", "4d6kh3", "3d6!", "d%", "4dF", "1D6x10"],
            "damage: dice",
        ),
        ("To hit", &["11+", "8+", "-"], "to_hit: whole"),
        ("Load (kgs)", &["5"], "load: kg"),
        ("Speed (kt)", &["5"], "speed: knot"),
        ("Power (mW)", &["5"], "power: mW"),
        ("Tons", &["5"], "tons: ton"),
        ("Cost per Ton", &["5"], "cost_per_ton: whole"),
        ("Serial", &["12345678901234567891"], "serial: text"),
        ("Number", &["5 # or so"], "number: text"),
        ("15 degrees", &["1"], "column_15_degrees: whole"),
    ] {
        assert_eq!(typed(heading, cells), expected, "{cells:?}");
    }
}

#[test]
fn die_columns_are_known_by_their_heading_or_their_totals() {
    for (heading, totals, expected) in [
        ("Die Roll (1d100)", ["01‐20", "21 — 99", "00"], "| d100 |"),
        ("D%", ["01–20", "21−95", "96-00"], "| d100 |"),
        ("Roll", ["2-6", "7", "8-13"], "| column_roll: whole |"),
        ("Roll", ["2-6", "7", "8-12"], "| 2d6 |"),
        ("d66", ["11-26", "31-46", "51-66"], "| d66 |"),
        ("Fast", ["01-20", "21-95", "96-00"], "| fast: d100 |"),
        ("Level", ["1-5", "6-10", "11-20"], "| level: whole |"),
        ("Load (kg)", ["<10", "10–20", ">20"], "| load: whole kg |"),
    ] {
        let [a, b, c] = totals;
        import(
            "t.tsv",
            format!("{heading}\tResult\n{a}\tA\n{b}\tB\n{c}\tC\n"),
            "",
        )
        .exits(0)
        .prints(expected);
    }
}

#[test]
fn semicolons_bring_decimal_commas_and_doubt_stops_the_import() {
    let german = "sep=;\r\nMotoren;;\r\n;;\r\nTyp;Leistung (kW);Preis\r\nKlein;1,5;1.250 €\r\n\"Groß; alt\";1.234,5;980 €\r\n;;\r\n";
    let expected = "unit euro \"€\"\ntable Motoren\n| typ | leistung: kW | preis: euro |\n| Klein | 1.5 | 1250 € |\n| Groß; alt | 1234.5 | 980 € |";
    prints(import("m.csv", german, "").exits(0), expected)
        .reports("\"1.250 €\" is written \"1250 €\"");
    let doubtful = "Name;Mass\nCart;7\nWagon;1,500\n";
    import("t.csv", doubtful, "")
        .exits(2)
        .reports("stops at row 3: `1,500` could be a decimal or a number in thousands");
    import("t.csv", doubtful, "--decimal comma")
        .exits(0)
        .prints("| Wagon | 1.500 |");
    import("t.csv", doubtful, "--decimal point")
        .exits(0)
        .prints("| Wagon | 1,500 |");
}

#[test]
fn every_table_of_a_markdown_file_is_named_from_its_heading() {
    let markdown = "# Carts\n\n## Wheel *types*\nFrom page 12.\n\n| **Wheel** | Cost ($) | Note |\n|:--|--:|---|\n| [Iron](iron.md) | 12 | a \\| b &amp; 2*3 |\n|  |  |  |\n\n| Wood | 3 |\n\n\
                    Grip\n----\n\nGround \\\\ Load (t) | up to 1 | over 1\n--- | --- | ---\nRoad | 90% | –\n\n> **Grip**\n>\n> | Name |\n> |---|\n> | Wet |\n";
    let expected = "unit dollar \"$\" prefix
        ## From page 12.
        table WheelTypes
        | wheel | cost: dollar | note: text |
        | Iron | 12 | a \\| b & 2*3 |
        | Wood | 3 | |
        table Grip: percent
        | ground \\ load: t | up to 1 | over 1 |
        | Road | 90% | – |
        ## Grip
        table Grip_2
        | name |
        | Wet |";
    prints(import("notes.md", markdown, "").exits(0), expected)
        .reports("notes.md:8: a link's words are kept");
}

#[test]
fn a_row_that_stops_one_table_is_named_and_the_others_are_printed() {
    let page = "Tools\n\nd6\tTool\n1-3\tSaw\n3-6\tAxe\n\nLoads\n\nName\tMass\nHay\t5\n\nGaps\n\nd6\tName\n1-2\tA\n4-6\tB\n";
    let run = prints(
        import("p.txt", page, "").exits(2),
        "table Loads\n| name | mass: whole |\n| Hay | 5 |",
    );
    run.reports("`Tools` stops at row 5: \"1-3\" and \"3-6\" overlap")
        .reports("`Gaps` stops at row 15: `Gaps` has no row for a roll of 3");
    for (csv, message) in [
        (
            "Name,Cost\nCart,8,000\n",
            "row 2: this row has 3 cells, but the headings have 2",
        ),
        (
            "Name,Cost\nCart,1\nSled,2\ncart,3\n",
            "row 4: `T` has two rows called \"cart\"",
        ),
        ("Name,Cost\nCart,1\n,2\n", "row 3: this row has no `name`"),
        ("Name,Cost\n\"Big\" gun,1\n", "t.csv:2"),
        (
            "Name,Cost\nCart,\"1\nSled,2\n",
            "opens with a quotation mark",
        ),
        ("Name,Cost\n", "no rows under the headings"),
        ("", "no table was found"),
    ] {
        assert_eq!(import("t.csv", csv, "").exits(2).reports(message).out, "");
    }
}

#[test]
fn no_cell_is_lost_from_an_odd_table() {
    prints(
        import(
            "t.txt",
            "Name\tNote\n\"Big\" gun\t\"loud\n#2\tx\u{1b}[2J\n",
            "",
        )
        .exits(0),
        "table T\n| name | note: text |\n| \"Big\" gun | \"loud |\n| #2 | x\u{fffd}[2J |",
    );
    prints(
        import("t.txt", "1-3\tRope\n4-6\tRags\n", "").exits(0),
        "table T\n| column_1: whole | column_2: text |\n| 1-3 | Rope |\n| 4-6 | Rags |",
    );
    prints(
        import("t.csv", "Name,Mass,Mass,,Note\n,kg,lb,,\nCart,1,2,,\"two\nlines\"\nSled,,4\n\nPrices vary.\n", "").exits(0),
        "table T\n| name | mass_kg: kg | mass_lb: lb | note: text |\n| Cart | 1 | 2 | two lines |\n| Sled | -- | 4 | |\n# Prices vary.",
    )
    .reports("t.csv:5: in mass_kg, a blank cell is written --");
}

#[test]
fn repeated_first_cells_make_sections_or_the_user_names_the_keys() {
    import(
        "t.csv",
        "Kind,Size,Cost\nCart,Small,1\nCart,Large,2\nSled,Small,3\n",
        "",
    )
    .exits(0)
    .prints("table T by kind, size");
    import(
        "t.csv",
        "Cost,Top Speed\n1,5\n1,6\n",
        "--by 'Top Speed' --name Paces",
    )
    .exits(0)
    .prints("table Paces by top_speed");
    import("t.csv", "Name,Cost\nCart,1\n", "--by nme")
        .exits(2)
        .reports("Did you mean \"name\"?");
    import("t.csv", "Name,Cost\nCart,1\n", "--name 'two words'")
        .exits(2)
        .reports("can't be a table's name");
}

#[test]
fn a_ruleset_lends_its_units_and_values() {
    let folder = Folder::new();
    folder.write(
        "r.rules",
        "ruleset r\nunit gp \"¤\"\nunit sp = 0.1 gp\ninput load: lb\ntable Goods\n  | name |\n  | Hay |\n",
    );
    folder.write(
        "goods.csv",
        "Name,Cost,Weight (lb),Note\nHay,5¤,1,load\nRope,7 sp,10% * load,load\n",
    );
    let expected = "table Goods\n| name | cost: gp | weight: lb | note: text |\n| Hay | 5¤ | 1 | load |\n| Rope | 7 sp | 10% * load | load |";
    prints(
        folder.run("import goods.csv --rules ./r.rules").exits(0),
        expected,
    );
}

#[test]
fn standard_input_is_read_in_any_format() {
    let folder = Folder::new();
    for text in [
        "Name\tMass\nCart\t5\n",
        "Name,Mass\nCart,5\n",
        "|Name|Mass|\n|-|-|\n|Cart|5|\n",
    ] {
        let pasted = std::fs::File::open(folder.write("pasted", text).path("pasted")).unwrap();
        let printed = folder
            .command("import -")
            .stdin(pasted)
            .output()
            .unwrap()
            .stdout;
        assert_eq!(
            String::from_utf8(printed).unwrap(),
            "table Imported\n  | name | mass: whole |\n  | Cart | 5           |\n"
        );
    }
}

#[test]
fn a_workbook_keeps_what_its_formats_show() {
    let workbook = |name: &str| std::fs::read(project("tests/tables").join(name)).unwrap();
    let expected = "unit euro \"€\"
        table EngineTypes by kind, name
        | kind | name | mass: kg | cost: euro | efficiency: percent | turbo: yes/no |
        | Piston | Small | 120.5 kg | 8000 € | 7% | no |
        | Piston | Large | 0.3 kg | 12500 € | 110% | yes |
        | Steam | Boiler | 900 kg | -- | 12.5% | no |
        table Mishaps by mishap
        | d100 | mishap | seen: text |
        | 01–60 | None | 2020-01-20 |
        | 61–99 | Flat | |
        | 00 | Fire | |";
    prints(
        import("e.xlsx", workbook("engines.xlsx"), "").exits(0),
        expected,
    )
    .reports("the merged cell \"Piston\" is repeated")
    .reports("cell C2 is a date");
    import("u.xlsx", workbook("unsaved.xlsx"), "")
        .exits(2)
        .reports("cell B3 is a formula whose result was never saved");
    import("cut.xlsx", &workbook("engines.xlsx")[..900], "")
        .exits(2)
        .reports("can't be read as an xlsx workbook");
}

fn foundry(formula: &str, results: serde_json::Value) -> Run {
    import(
        "t.json",
        json!({ "name": "Hull woes", "description": "<p>At sea.</p>", "formula": formula, "results": results })
            .to_string(),
        "",
    )
}

#[test]
fn foundry_11_12_and_13_give_the_same_table() {
    let expected = "## At sea.\ntable HullWoes by result\n| d6 | result | link: text |\n| 1-5 | Rot & rust | |\n| 6 | Worse | RollTable.abc |";
    for results in [
        json!([{ "type": 1, "text": "Worse", "range": [6, 6], "documentCollection": "RollTable", "documentId": "abc" }, { "type": 0, "text": "Rot & rust", "range": [1, 5], "weight": 1 }]),
        json!([{ "type": "text", "text": "<b>Rot</b> &amp; rust", "range": [1, 5], "documentCollection": "", "documentId": null },
               { "type": "document", "text": "Worse", "range": [6, 6], "documentCollection": "RollTable", "documentId": "abc" }]),
        json!([{ "type": "text", "name": "", "description": "<p>Rot &amp; rust</p>", "range": [1, 5] },
               { "type": "document", "name": "Worse", "description": "", "range": [6, 6], "documentUuid": "RollTable.abc" }]),
    ] {
        prints(foundry("1d6", results).exits(0), expected);
    }
}

#[test]
fn foundry_overlaps_gaps_and_modifiers_keep_their_meaning() {
    let results = |ranges: [[i32; 2]; 2]| json!([{ "text": "A", "range": ranges[0] }, { "text": "B", "range": ranges[1] }]);
    foundry("d6", results([[1, 4], [4, 6]]))
        .exits(0)
        .prints("| 1-3 | A | | 4 | A; B | | 5-6 | B |")
        .reports("draws 2 results at once");
    foundry("d6", results([[1, 2], [5, 6]]))
        .exits(0)
        .prints("| 3-4 | Roll again | again |");
    foundry("1d6*10+1d6", results([[11, 36], [41, 66]]))
        .exits(0)
        .prints("| d66 | result | | 11-36 | A | | 41-66 | B |");
    foundry("1d6 - 3", results([[-2, 0], [1, 3]]))
        .exits(0)
        .prints("| 1d6-3 | result | | -2 to 0 | A |");
    foundry("1d6 + @luck", results([[1, 3], [4, 9]]))
        .exits(0)
        .prints("| total: whole | result: text | | 1-3 | A |");
    foundry("d6", results([[1, 3], [6, 4]]))
        .exits(2)
        .reports("result 2 has no range");
    import("t.json", "{\"name\": \"A ship\"}", "")
        .exits(2)
        .reports("not a Foundry roll table");
}
