//! xlsx, ods and xls. What each format shows was read off LibreOffice.

use super::import;
use super::writers::{xlsx, zipped};
use crate::harness::project;

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:spreadsheet><table:table table:name="Carts">{rows}</table:table></office:spreadsheet>"#
    );
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

#[test]
fn a_number_comes_as_its_format_shows_it() {
    const ACCOUNTS: &str = r#"_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)"#;
    for (number, format, ty, cell, note) in [
        ("15", r"0\%", "percent", "15%", ""),
        ("0.125", "0.0%", "percent", "12.5%", ""),
        (
            "15",
            r#""$"0"K""#,
            "dollar",
            "$15,000",
            "\"$15K\" is written",
        ),
        (
            "15000",
            r###""$"#,##0,"K""###,
            "dollar",
            "$15,000",
            "\"$15K\" is written",
        ),
        ("1500", "#,##0.00_€", "whole", "1500", ""),
        ("1500", r"#,##0.00\ [$€-407]", "euro", "1500 €", ""),
        ("-1500", ACCOUNTS, "dollar", "-$1500", ""),
        ("0", ACCOUNTS, "whole", "0", "shows no digits"),
        ("-3", "0;[Red]0", "whole", "-3", ""),
        ("0.333", "0.0", "number", "0.333", "is shown rounded"),
        ("12345", "0.00E+00", "whole", "12345", "is shown rounded"),
        ("1.5", "# ?/?", "number", "1 1/2", "a fraction"),
        ("2", r#"[<1]0.0" kg";0" t""#, "t", "2 t", ""),
        ("1500", r#"0.0," t""#, "t", "1.5 t", ""),
        ("15", r"0\ \k\g", "kg", "15 kg", ""),
        ("5", r#"$0"/lb""#, "dollar/lb", "$5/lb", ""),
        ("1.5", r#""MCr "0.0"#, "MCr", "MCr 1.5", "1,000,000 Cr"),
        ("3", r#"0"d6""#, "dice", "3d6", ""),
        ("1", r#""Yes";;"No""#, "yes/no", "Yes", ""),
    ] {
        let rows = [["Name", "Figure"], ["Cart", number]].map(|row| row.map(String::from).to_vec());
        let run = import("t.xlsx", xlsx(&rows, format), "").exits(0);
        let run = run
            .prints(&format!("| figure: {ty} | | Cart | {cell} |"))
            .reports(note);
        assert_eq!(run.err.is_empty(), note.is_empty(), "{format}: {}", run.err);
    }
}

/// The two files are one sheet, as LibreOffice saves it.
#[test]
fn ods_keeps_its_formats_and_xls_says_that_it_can_not() {
    let saved = |name: &str| {
        import(
            name,
            std::fs::read(project("tests/tables").join(name)).unwrap(),
            "",
        )
    };
    saved("carts.ods").exits(0).prints(
        "| name | speed_road: mph | speed_mud: mph | markup: percent |
         | Cart | 10 mph | 4 mph | 15% | | Sled | 6 mph | 6 mph | 12.5% |",
    );
    saved("carts.xls")
        .exits(0)
        .prints("| speed_road: whole | speed_mud: whole | markup: number | | Cart | 10 | 4 | 0.15 | | Sled | 6 | 6 |")
        .reports("the formats of an xls file can't be read");
}

#[test]
fn a_cell_that_an_ods_file_repeats_without_end_is_refused() {
    let row = |rows: u32, columns: u32| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="string"
            table:number-columns-repeated="{columns}"><text:p>Cart</text:p></table:table-cell></table:table-row>"#
        )
    };
    let two = row(1, 1).replace("Cart", "Name") + &row(1, 1);
    import("t.ods", ods(&two), "")
        .exits(0)
        .prints("table Carts | name | | Cart |");
    import("t.ods", ods(&row(1_000_000, 90)), "")
        .exits(2)
        .reports("error[limit]");
}

#[test]
fn a_damaged_xls_file_is_refused() {
    let sound = std::fs::read(project("tests/tables/carts.xls")).unwrap();
    // With either of these bytes changed, calamine reads past the end of a record.
    for at in [3_303, 3_884] {
        let mut damaged = sound.clone();
        damaged[at] = 1;
        import("t.xls", damaged, "")
            .exits(2)
            .reports("can't be read");
    }
}
