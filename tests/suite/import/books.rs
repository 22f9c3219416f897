//! Tables as books lay them out.

use super::{import, import_in, prints};
use crate::harness::Folder;
use crate::odds::{chance, close, exact};

#[test]
fn headings_of_two_rows_are_joined() {
    let expected = "table T
        | code | jump_mass: kg | jump_cost: whole | thrust_mass: kg | thrust_cost: whole |
        | A | 1 | 2 | 3 | 4 |";
    let lower = ["Mass (kg)", "Cost", "Mass (kg)", "Cost"];
    let (commas, tabs) = (lower.join(","), lower.join("\t"));
    for (name, text) in [
        (
            "t.csv",
            format!(",Jump,,Thrust,\nCode,{commas}\nA,1,2,3,4\n"),
        ),
        (
            "t.csv",
            format!("Code,Jump,Jump,Thrust,Thrust\n,{commas}\nA,1,2,3,4\n"),
        ),
        (
            "t.txt",
            format!("\tJump\tThrust\nCode\t{tabs}\nA\t1\t2\t3\t4\n"),
        ),
        (
            "t.html",
            format!(
                "<table><tr><th rowspan=2>Code<th colspan=2>Jump<th colspan=2>Thrust<tr><th>{}\
             <tr><th>A<td>1<td>2<td>3<td>4</table>",
                lower.join("<th>")
            ),
        ),
    ] {
        prints(import(name, text, "").exits(0), expected).reports("joined to the headings above");
    }
    import(
        "t.csv",
        "Name,Speed (mph),,Cost\n,Road,Mud,\nCart,10,4,5\n",
        "",
    )
    .prints("| name | speed_road: mph | speed_mud: mph | cost: whole |");
    import(
        "t.csv",
        "Carts,By the guild,,\nName,Mass,Cost,Size\nCart,1,2,3\n",
        "",
    )
    .prints("| name | mass: whole | cost: whole | size: whole |");
}

#[test]
fn numbers_as_headings_make_a_grid() {
    for (csv, corner) in [
        ("Drive,100,200\nA,2,1\nB,4,-\n", r"drive \ column: whole"),
        (
            "Pace by Hull\nDrive,100,200\nA,2,1\nB,4,-\n",
            r"drive \ hull: whole",
        ),
        ("Drive/Hull,100,200\nA,2,1\nB,4,-\n", r"drive \ hull: whole"),
        (
            ",Hull (t),\nDrive,100,200\nA,2,1\nB,4,-\n",
            r"drive \ hull: t",
        ),
    ] {
        let rows = format!("| {corner} | 100 | 200 | | A | 2 | 1 | | B | 4 | - |");
        import("t.csv", csv, "").exits(0).prints(&rows);
    }
    import("t.csv", "Drive,100,200\nA,2 kg,1 m\n", "")
        .prints("| drive | column_100: kg | column_200: m |")
        .reports("though it holds numbers");
}

#[test]
fn tables_that_touch_are_told_apart() {
    for csv in [
        "Hull,Mass,Cost\nCart,10,50\nSled,6,20\nEngine,Pull,Feed\nOx,3,9\n",
        "Hull,Mass\nCart,10\nSled,6\nEngine,Power\nOx,3\n",
        "Hull,Mass,Cost\nCart,10,50\nSled,6,20\nEngines\nEngine,Pull\nOx,3\n",
        "Hull,Mass\nCart,10\nSled,6\n\nTable 2: Engines\nEngine,1,2\nOx,3,4\n",
        "Hull,Mass,,Engine,Pull\nCart,10,,Ox,3\nSled,6,,,\n",
    ] {
        let run = import("t.csv", csv, "").exits(0).prints("| Ox | 3 |");
        let (first, second) = run.out.rsplit_once("\ntable ").expect(csv);
        assert!(
            first.contains("Sled") && second.contains("| engine"),
            "{}",
            run.out
        );
    }
    let csv = "Name,Mass,Cost\nCart,1,2\nWagon,Special,Varies\nSled,3,4\n";
    assert_eq!(import("t.csv", csv, "").out.matches("table ").count(), 1);
    import("t.csv", "Name,Hue\nCart,Red\n\nCrew,Role\nAnn,Pilot\n", "")
        .reports("\"Crew | Role\" is taken to go on with the table above");
}

#[test]
fn halves_are_put_end_to_end() {
    for csv in [
        "d4,Find,d4,Find\n1,Rope,4,Gem\n2-3,Rags,,\n",
        "d4,Find,,d4,Find\n1,Rope,,4,Gem\n2-3,Rags,,,\n",
    ] {
        let expected = "table T by find\n| d4 | find |\n| 1 | Rope |\n| 2-3 | Rags |\n| 4 | Gem |";
        prints(import("t.csv", csv, "").exits(0), expected).reports("put end to end");
    }
}

#[test]
fn a_level_and_a_name_are_two_keys() {
    for (csv, keys) in [
        (
            "TL,Type,Mass\n5,Ox,9\n6+,Ox,8\n6,Mule,7\n7+,Mule,6\n8+,Dog,1\n",
            "by type, tl",
        ),
        ("TL,Type,Mass\n5,Ox,9\n5,Mule,7\n6,Dog,1\n", "by type |"),
        (
            "Type,TL,Mass\nOx,5,9\nOx,6,8\nMule,6,7\nDog,8,1\nCat,8,1\n",
            "by type, tl",
        ),
    ] {
        import("t.csv", csv, "").exits(0).prints(keys);
    }
}

#[test]
fn a_few_words_among_figures_get_a_column_of_their_own() {
    let csv = "Name,Price (Cr),Damage\nA,5,1d6\nB,See below,2d6\nC,7,Special\nD,9,3d6\n";
    let expected = "unit Cr\ntable T
        | name | price: Cr | price_note: text | damage: dice | damage_note: text |
        | A | 5 | | 1d6 | |\n| B | -- | See below | 2d6 | |
        | C | 7 | | -- | Special |\n| D | 9 | | 3d6 | |";
    prints(import("t.csv", csv, "").exits(0), expected).reports("moved to price_note");
}

#[test]
fn die_columns_roll_as_the_book_would() {
    for (heading, low, high, share) in [
        ("2D", "2-5", "6-12", 10.0 / 36.0),
        ("d100", "00-29", "30-99", 0.3),
        ("Roll", "00–29", "30–99", 0.3),
        ("Roll (d6 + d8)", "2-7", "8-14", 21.0 / 48.0),
        ("d6-1", "0-1", "2-5", 1.0 / 3.0),
        ("2d6×100", "200-600", "700-1200", 15.0 / 36.0),
        ("d6", "\"1,2\"", "\"3, 4, 5 or 6\"", 1.0 / 3.0),
        ("Fast (d6)", "\"1,2\"", "\"3,4,5,6\"", 1.0 / 3.0),
        ("d6", "\"1,3,5\"", "\"2,4,6\"", 0.5),
    ] {
        let folder = Folder::new();
        folder.write("t.csv", format!("{heading},Find\n{low},Rope\n{high},Gem\n"));
        import_in(&folder, "t.csv").exits(0);
        close(chance(&exact(&folder, "T", ""), "Rope"), share);
    }
}

#[test]
fn a_die_that_is_not_plain_is_never_taken_for_a_plain_one() {
    import("t.csv", "3d6!,Find\n3-10,Rope\n11+,Gem\n", "")
        .exits(0)
        .prints("| 3d6! | find |");
    for (heading, totals, why) in [
        ("3d6!", ["3-10", "11-18"], "explodes"),
        ("d6-1", ["1-3", "4-6"], "has a row for 6"),
        ("2d6 + DM", ["2-7", "8-12"], "adds something"),
        ("d6/d8", ["1-3", "4-6"], "adds something"),
        (
            "d20",
            ["3-Jan", "20-Apr"],
            "a spreadsheet has turned into a date",
        ),
    ] {
        let [low, high] = totals;
        import(
            "t.csv",
            format!("{heading},Find\n{low},Rope\n{high},Gem\n"),
            "",
        )
        .exits(0)
        .prints(&format!("# total was headed: {heading}"))
        .reports(why)
        .reports("can't be rolled on");
    }
    import("t.csv", "d20,Find\n1/3/2024,Rope\n", "").reports("has turned into a date");
    import("t.csv", "Find,d6-1\nRope,1-3\nGem,4-6\n", "")
        .prints("| find | total: text |")
        .reports("\"d6-1\" has a row for 6");
    let across = "Ground,Skid,Safe\nPaved,-,01-100\nIce,01-70,71-100\n";
    import("t.csv", across, "")
        .exits(0)
        .prints("| ground | skid: text | safe: text |");
}

#[test]
fn each_guess_at_a_unit_is_noted_once() {
    let csv = "Name,Hull (tons),Hold (tons),Fuel,Mass (pounds),Space (BVU),Cost (MCr)\nCart,1,2,0.5J,90,3,4\n";
    let run = import("t.csv", csv, "")
        .exits(0)
        .prints("unit MCr = 1_000_000 Cr");
    for guess in [
        "2,000 lb",
        "as joules",
        "a weight",
        "converts to no other",
        "1,000,000 Cr",
    ] {
        assert_eq!(run.err.matches(guess).count(), 1, "{}", run.err);
    }
    let folder = Folder::new();
    folder
        .write("r.rules", "ruleset r\nunit ton")
        .write("t.csv", "Name,Hull (tons)\nCart,1\n");
    assert_eq!(
        folder.run("import t.csv --rules ./r.rules").exits(0).err,
        ""
    );
}

#[test]
fn a_new_unit_and_a_table_never_share_a_name() {
    let page = "Boats\nName\tRig (Sail)\nYawl\t2\n\nSail\nName\tArea (Boats)\nLug\t3\n";
    import("t.txt", page, "")
        .exits(0)
        .prints("table Boats_2")
        .prints("table Sail_2");
}

#[test]
fn a_prefix_does_not_hide_which_decimal_mark_a_table_has() {
    import("t.csv", "Name;Cost\nA;Cr1.500\nB;Cr2,5\n", "")
        .exits(0)
        .prints("| A | Cr1500 | | B | Cr2.5 |");
    import("t.csv", "Name;Cost\nA;Cr1,500\n", "")
        .exits(2)
        .reports("could be a decimal");
}

#[test]
fn a_bad_table_gets_one_message_and_hides_no_other() {
    let bad = "Cart,1\nSled,2\n".repeat(30);
    let csv = format!(
        "Name,Mass\n{bad}\nTable: Q\nName,Note\nA,\"Big\" one\n\nTable: Oars\nName,Mass\nLong,5\n"
    );
    let folder = Folder::new();
    folder
        .write("t.csv", csv)
        .write("old.csv", b"Name\nCaf\xe9\n");
    let run = import_in(&folder, "t.csv old.csv")
        .exits(2)
        .prints("table Oars");
    let run = run
        .reports("more problems in this table")
        .reports("`Q` stops at row 65");
    assert_eq!(
        run.reports("\"CSV UTF-8\"").err.matches("error[").count(),
        3
    );
}
