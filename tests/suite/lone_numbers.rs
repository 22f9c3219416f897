//! Fractions and prefixes, in a cell, a vehicle, a fleet and `--set`.

use crate::harness::Folder;
use crate::properties::holds;
use serde_json::{Value, json};

const UNITS: &str = "ruleset r\nunit Cr \"Cr\" prefix\nunit MCr \"MCr\" prefix = 1_000_000 Cr
unit real \"R$\" prefix\nunit mark \"Mk.\" prefix\nunit gp \"g.p.\"\nunit yen \"¥\"\nunit box \"#\"\n";

fn value(folder: &Folder, arguments: &str, name: &str) -> Value {
    let run = folder.run(&format!("build {arguments} --rules r.rules --format json"));
    run.exits(0).json()["values"][name].clone()
}

/// Has the text read in each of the four places.
fn read_everywhere(ty: &str, text: &str) -> [Value; 4] {
    let folder = Folder::new();
    let table = format!("table T\n  | name | c: {ty} |\n  | A | {text} |\ncell = T[\"A\"].c\n");
    folder
        .write("r.rules", format!("{UNITS}input x: {ty} = 0\n{table}"))
        .write("none.toml", "")
        .write("v.toml", format!("x = '{text}'"))
        .write("f.csv", format!("title,x\nA,\"{text}\"\n"));
    [
        value(&folder, "none.toml", "cell"),
        value(&folder, "v.toml", "x"),
        value(&folder, "f.csv", "x"),
        value(&folder, &format!("none.toml --set 'x={text}'"), "x"),
    ]
}

#[test]
fn fractions_and_prefixes_are_read_everywhere() {
    for (ty, text, expected) in [
        ("number", "1/4", json!(0.25)),
        ("t", "1/2", json!(0.5)),
        ("kg", "1/2 t", json!(500)),
        ("t", "1 1/2", json!(1.5)),
        ("mph", "1½ mph", json!(1.5)),
        ("number", "-2 ¾", json!(-2.75)),
        ("percent", "½%", json!(0.005)),
        ("Cr", "Cr2,500", json!(2_500)),
        ("Cr", "Cr2500", json!(2_500)),
        ("Cr", "MCr 1.5", json!(1_500_000)),
        ("MCr", "-Cr750,000", json!(-0.75)),
        ("Cr", "MCr1/2", json!(500_000)),
        ("Cr/kg", "MCr5/t", json!(5_000)),
    ] {
        for found in read_everywhere(ty, text) {
            assert_eq!(found, expected, "{text} as {ty}");
        }
    }
}

#[test]
fn whatever_a_sheet_prints_can_be_read() {
    let types = [
        "Cr", "MCr/t", "real", "mark", "gp", "yen/kg", "kg/Cr", "1/h", "box", "deg", "m^2",
        "percent",
    ];
    for ty in types {
        let cases = (-40_000_000..40_000_000, 0..4);
        holds(2, cases, |(digits, places): (i32, i32)| {
            let x = f64::from(digits) / 10_f64.powi(places);
            let sign = if ty == "percent" { "%" } else { "" };
            let folder = Folder::new();
            let rules = format!("{UNITS}input x: {ty} = {x}{sign}\nshown = \"{{x}}\"");
            folder.write("r.rules", rules).write("v.toml", "");
            let shown = value(&folder, "v.toml", "shown");
            for found in read_everywhere(ty, shown.as_str().unwrap()) {
                assert_eq!(found, value(&folder, "v.toml", "x"), "{}", shown);
            }
        });
    }
}

#[test]
fn a_cell_that_is_a_sound_formula_stays_one() {
    let folder = Folder::new();
    let table = "Cr5 = 7 Cr\ntable T
  | name | rate: 1/s | cost: Cr | share: percent | rest | dice: dice |
  | A    | 1/2 s     | Cr5      | 3/2            | 1/2-1/4 | 6/2-1 |
all = \"{T[\"A\"].rate} {T[\"A\"].cost} {T[\"A\"].share} {T[\"A\"].rest} {T[\"A\"].dice}\"";
    folder
        .write("r.rules", format!("{UNITS}{table}"))
        .write("v.toml", "");
    assert_eq!(value(&folder, "v.toml", "all"), "0.5/s Cr7 150% 0.25 2");
}

#[test]
fn keys_and_fleets_with_decimal_commas_take_them_too() {
    let folder = Folder::new();
    let tables = "input x: Cr
table Tax
  | price: Cr | rate |\n  | up to Cr1,500 | 1 |\n  | over Cr1,500 to MCr2 | 2 |
table Size
  | mass: t | step |\n  | 1/4 | 1 |\n  | ½ | 2 |
both = Tax[x].rate * 10 + Size[500 kg].step";
    folder.write("r.rules", format!("{UNITS}{tables}"));
    folder.write("f.csv", "title;x\nA;Cr1.500,5\n");
    assert_eq!(value(&folder, "f.csv", "x"), 1_500.5);
    assert_eq!(value(&folder, "f.csv", "both"), 22);
    for bad in ["1/0", "1 3/2", "Zk5", "kg5"] {
        folder
            .run(&format!("build f.csv --rules r.rules --set 'x={bad}'"))
            .exits(2);
    }
}

#[test]
fn a_prefix_in_a_formula_gets_advice() {
    let folder = Folder::new();
    folder.write("r.rules", format!("{UNITS}input price: Cr = Cr500"));
    folder.run("check r.rules").exits(2).reports("`500 Cr`");
}
