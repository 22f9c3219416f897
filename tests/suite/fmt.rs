//! `wainwright fmt`. Its promises are tried at random in `src/language/format/tests.rs`.

use crate::harness::{Folder, project};

const MESSY: &str = "\n\nruleset   carts\nx:lb=2lb*( 1+ -2 )  \ntable T\n\t|name|mass:kg|\n\t|-|-|\n\t|荷車|5\n\t|Ox cart|1,200|#big\n\n\n";
const TIDY: &str = "\
ruleset carts
x: lb = 2 lb * (1 + -2)
table T
  | name    | mass: kg |
  |---------|----------|
  | 荷車    | 5        |
  | Ox cart | 1,200    | #big
";

#[track_caller]
fn tidies(messy: &str, tidy: &str) {
    let folder = Folder::new();
    folder.write("a.rules", messy).run("fmt a.rules").exits(0);
    assert_eq!(folder.read("a.rules"), tidy);
}

#[test]
fn tables_and_spacing_are_lined_up() {
    tidies(MESSY, TIDY);
}

#[test]
fn line_breaks_and_comments_stay_where_they_are() {
    tidies(
        "part P{\n      # first\n      a=max(1,# one\n                 22,   # two\n                 3\n         )\n\n\n      b=1}",
        "part P {\n  # first\n  a = max(1, # one\n    22,      # two\n    3\n  )\n\n\n  b = 1 }\n",
    );
}

#[test]
fn spaces_that_carry_meaning_are_kept() {
    tidies(
        "a=6 lb/gal\nb=6 lb /n\nc=2 m^- 2\nd=max(1 ,500)\ne=\"x  {a+b}\"",
        "a = 6 lb/gal\nb = 6 lb / n\nc = 2 m ^ -2\nd = max(1, 500)\ne = \"x  {a+b}\"\n",
    );
    tidies(
        "part P {    a=1\n  b=2\n}",
        "part P {\n  a = 1\n  b = 2\n}\n",
    );
}

#[test]
fn check_names_untidy_files_and_changes_none() {
    let folder = Folder::new();
    folder
        .write("pack/a.rules", TIDY)
        .write("pack/inner/b.rules", TIDY.replace("x: lb", "x:lb"))
        .write("pack/car.toml", "a=1");
    let run = folder
        .run("fmt --check pack")
        .exits(1)
        .prints("b.rules is untidy, from line 2");
    assert!(!run.out.contains("a.rules") && folder.read("pack/inner/b.rules") != TIDY);
    folder.run("fmt pack").exits(0).prints("Tidied");
    folder
        .run("fmt --check pack")
        .exits(0)
        .reports("2 files already tidy");
    folder
        .run("fmt pack/car.toml")
        .exits(2)
        .reports("is not a .rules file");
    assert_eq!(folder.read("pack/car.toml"), "a=1");
}

#[test]
fn a_file_that_does_not_parse_is_untouched_and_stops_no_other() {
    let (folder, broken) = (Folder::new(), format!("{MESSY}y = (1 +\n"));
    folder.write("a.rules", &broken).write("b.rules", MESSY);
    folder
        .run("fmt a.rules missing.rules b.rules")
        .exits(2)
        .reports("a.rules:12")
        .reports("no such file");
    assert_eq!(
        (folder.read("a.rules"), folder.read("b.rules")),
        (broken, TIDY.to_owned())
    );
}

#[test]
fn a_windows_file_stays_one() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    tidies(&windows(MESSY), &windows(TIDY));
    let folder = Folder::new();
    folder
        .write(
            "a.rules",
            windows(MESSY)
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<u8>>(),
        )
        .run("fmt a.rules")
        .exits(0);
    assert_eq!(folder.read("a.rules"), windows(TIDY));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::new();
    let messy = std::fs::File::open(folder.write("a.rules", MESSY).path("a.rules")).unwrap();
    assert_eq!(
        folder
            .command("fmt -")
            .stdin(messy)
            .output()
            .unwrap()
            .stdout,
        TIDY.as_bytes()
    );
}

#[test]
fn the_manual_shows_what_its_messy_file_becomes() {
    let manual = std::fs::read_to_string(project("docs/tables.md"))
        .unwrap()
        .replace("\r\n", "\n");
    let block = |fence: &str| {
        manual
            .split_once(fence)
            .unwrap()
            .1
            .split_once("```")
            .unwrap()
            .0
    };
    tidies(block("```rules messy.rules\n"), block("```rules\n"));
}
