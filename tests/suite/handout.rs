//! `wainwright export --format html`: the rules as players need them.

use crate::comparison::rows;
use crate::formats::between;
use crate::harness::{Folder, entries};

const RULES: &str = r#"ruleset carts "Carts & <wagons>"
  source "The Carter's Almanac"
  licence "CC0"
unit gp
input top_load: lb = 100
## What <b> is bolted to.
##
## The `weight` is unladen.
table Frames
  | name   | weight: lb  | cost: gp = 5 | note: text | seats: dice |
  | Cart   | 2 * 600 lb  | 8            | =1+1       | 1-2         |
  | Barrow | 1_000 * 1% * top_load |              | *new*      | --          |
  | Old Dray | 900 | | | 1d4 |
table RoadGrip: percent
  | ground \ load: t | up to 1 | over 1 |
  | Road             | 90%     | --     |
table Finds by kind, name
  | kind   | d100    | name  | worth: gp | instead |
  | Common | 01-95   | <Ale> | 1         |         |
  | Common | from 96 | Lucky |           | Rare    |
  | Rare   | 01-00   | Gem   | 1,500     |         |
table Tolls
  | load: lb | toll: gp |
  | up to 100 | 1 |
  | 500 | 3 |
  | over 500 | 5 |
## Oak is scarce.
house rule heavy "Heavier frames" {
  change Frames["Cart"].weight = previous + 1 lb
  change Frames["Barrow"].weight = previous * 2
  remove Frames["Old Dray"]
  add to Frames
    | name | weight: lb | note: text | seats: dice |
    | Sled | 1 ton      |            | 2d6         |
  change Finds["Common", "<Ale>"].d100 = "01-50"
  add to Finds
    | kind | d100 | name | worth |
    | Common | 51-95 | Rope | 2 |
  add to RoadGrip
    | ground \ load: t | up to 1 |
    | Mud | 40% |
}
house rule paint {
  extend Frames
    | name | coats: whole = 1 |
    | Cart | 3 |
  change RoadGrip["Road", 1] = 80%
  table Paints
    | name | cost: gp |
    | Red | 2 |
}
"#;

const BOTH: &str = "--with heavy --with paint";

fn carts() -> Folder {
    let folder = Folder::new();
    folder.write("carts.rules", RULES);
    folder
}

fn page(arguments: &str) -> String {
    let command = format!("export ./carts.rules {arguments} --format html");
    carts().run(&command).exits(0).out
}

/// Each row of the table with this title, with bars between its cells.
fn table(page: &str, title: &str) -> Vec<String> {
    let table = between(page, &format!("<h2>{title}</h2>"), "</section>")[0];
    rows(table).iter().map(|row| row.join("|")).collect()
}

#[test]
fn without_house_rules_the_tables_are_the_books() {
    let page = page("");
    assert_eq!(
        table(&page, "Frames"),
        [
            "Name|Weight (lb)|Cost|Note|Seats",
            "Cart|1,200 lb|8 gp|=1+1|1-2",
            "Barrow|1,000 × 1% × top load|5 gp|*new*|—",
            "Old Dray|900 lb|5 gp||1d4",
        ]
    );
    assert_eq!(
        table(&page, "Tolls"),
        [
            "Load (lb)|Toll",
            "up to 100|1 gp",
            "500|3 gp",
            "over 500|5 gp"
        ]
    );
    assert!(!page.contains("House rules") && !page.contains("Paints"));
}

#[test]
fn changed_added_and_removed_things_are_marked_with_their_rule() {
    let page = page(BOTH);
    assert_eq!(
        table(&page, "Frames"),
        [
            "Name|Weight (lb)|Cost|Note|Seats|Coats H2",
            "Cart|1,201 lb H1|8 gp|=1+1|1-2|3",
            "Barrow|(1,000 × 1% × top load) × 2 H1|5 gp|*new*|—|1",
            "Sled H1|2,000 lb|5 gp||2d6|1",
        ]
    );
    assert_eq!(table(&page, "Paints"), ["Name|Cost", "Red|2 gp"]);
    assert!(page.contains("Heavier frames (removes <s>Old Dray</s>)"));
    assert!(page.contains("paint (adds this table)"));
}

#[test]
fn a_grid_stays_a_grid() {
    assert_eq!(
        table(&page(BOTH), "Road grip"),
        [
            "Ground|Load (t)",
            "up to 1|over 1",
            "Road|80% H2|—",
            "Mud H1|40%|—"
        ]
    );
}

#[test]
fn an_added_row_takes_its_place_in_its_section_and_among_the_totals() {
    assert_eq!(
        table(&page(BOTH), "Finds"),
        [
            "d100|Name|Worth|Roll instead",
            "Kind: Common",
            "01-50 H1|<Ale>|1 gp|",
            "51-95 H1|Rope|2 gp|",
            "from 96|Lucky||Rare",
            "Kind: Rare",
            "01-00|Gem|1,500 gp|",
        ]
    );
}

#[test]
fn a_changed_range_is_exported_without_its_quotes() {
    carts()
        .run("export ./carts.rules Finds --with heavy")
        .prints("| Common | 01-50 |");
}

#[test]
fn the_page_has_the_authors_words_as_text_and_needs_nothing_else() {
    let page = page(BOTH);
    for words in [
        "<h1>Carts &amp; &lt;wagons&gt;</h1>",
        "Almanac",
        "CC0",
        "Heavier frames <small>heavy</small>",
        ">Oak is scarce.</p>",
        ">What &lt;b&gt; is bolted to.</p>",
        ">The <code>weight</code> is unladen.</p>",
    ] {
        assert!(page.contains(words), "{words}");
    }
    for outside in ["<script", "<link", " src=", "url(", "@import", "<Ale>"] {
        assert!(!page.contains(outside), "{outside}");
    }
    for link in between(&page, "href=\"", "\"") {
        let id = format!(" id=\"{}\"", link.strip_prefix('#').unwrap());
        assert_eq!(page.matches(&id).count(), 1, "{link}");
    }
}

#[test]
fn a_rule_that_is_turned_off_leaves_no_trace() {
    assert_eq!(
        page(&format!("{BOTH} --without paint")),
        page("--with heavy")
    );
}

#[test]
fn only_a_page_can_do_without_the_name_of_a_table() {
    let rare = page("Finds[Rare]");
    assert_eq!(between(&rare, "<h2>", "<"), ["Finds"]);
    assert_eq!(
        table(&rare, "Finds")[1..],
        ["Kind: Rare", "01-00|Gem|1,500 gp|"]
    );
    carts()
        .run("export ./carts.rules")
        .exits(2)
        .reports("--format html");
    carts()
        .run("export ./carts.rules Fnds --format html")
        .exits(2)
        .reports("Did you mean \"Finds\"?");
}

#[test]
fn every_table_of_every_pack_is_on_its_page() {
    for (pack, _) in entries("rulesets") {
        let files = entries(&format!("rulesets/{pack}")).into_iter();
        let files = files.filter(|(_, path)| path.extension().is_some_and(|it| it == "rules"));
        let texts = files.map(|(_, path)| std::fs::read_to_string(path).unwrap());
        let declared: usize = texts.map(|text| text.matches("\ntable ").count()).sum();
        let page = Folder::new()
            .run(&format!("export {pack} --format html"))
            .exits(0)
            .out;
        // A pack may also take tables from another.
        assert!(page.matches("<table").count() >= declared.max(1), "{pack}");
        assert!(!page.contains(">?</td>"), "{pack}");
    }
}
