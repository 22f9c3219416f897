//! The table that compares a fleet's vehicles, and `--columns`.

use crate::formats::between;
use crate::harness::Folder;

const CARTS: &str = r#"ruleset carts "Carts"
input horses: whole = 1
input load: lb = 100
input canvas: lb when horses > 1 = 5
pull: lb = horses * 1_500 lb
strain: percent = load / pull
top_speed: mph = horses * 4 mph
violation overloaded when load > pull: "The <axle> bends."
sheet "Cart" { horses, canvas, "Total": load of pull, "Effort": strain, top_speed }
sheet "Team" { "Total": pull, "Shoes": horses * 4 }
summary "{top_speed}, {load}"
"#;

fn yard() -> Folder {
    let folder = Folder::new();
    folder
        .write("carts.rules", CARTS)
        .write(
            "boats.rules",
            "ruleset boats\ninput load: kg = 7\noars = 2\n",
        )
        .write("boat.toml", "title = '=Skiff'\nruleset = './boats.rules'\n")
        .write("torn.toml", "title = 'Torn")
        .write(
            "yard.csv",
            "title,ruleset,horses,load\nDray,./carts.rules,2,1200\nLame,./carts.rules,many,1\n\
             Dray,./carts.rules,1,3000\n<b>Gig,./carts.rules,1,150\n",
        );
    folder
}

fn comparison(page: &str) -> &str {
    between(page, "<section class=\"paper comparison", "</section>")[0]
}

/// The text of each cell of each row, headings included.
pub fn rows(html: &str) -> Vec<Vec<String>> {
    let text = |cell: &str| {
        let pieces = cell
            .split('<')
            .map(|piece| piece.split_once('>').unwrap_or_default().1);
        html_escape::decode_html_entities(&pieces.collect::<String>()).into_owned()
    };
    let cells = |row: &str| row.split("<t").skip(1).map(text).collect();
    between(html, "<tr", "</tr>")
        .into_iter()
        .map(cells)
        .collect()
}

#[test]
fn a_fleets_page_opens_with_the_summarys_figures_and_says_what_is_wrong() {
    let page = yard().run("build yard.csv --format html").exits(2).out;
    assert!(page.find("id=\"comparison-1\"").unwrap() < page.find("<article").unwrap());
    assert!(page.contains("2 legal, 1 not legal, 1 with errors."));
    let rows = rows(comparison(&page));
    assert_eq!(
        rows[0],
        ["Vehicle", "Top speed", "Load", "Horses", "Canvas", "Strain"]
    );
    assert_eq!(
        rows[1],
        ["Dray yard.csv:2", "8 mph", "1,200 lb", "2", "5 lb", "40%"]
    );
    assert_eq!(rows[2], ["Lame", "", "", "", "", ""]);
    assert!(
        rows[3][0].starts_with("Has errors") && rows[3][0].contains("many"),
        "{rows:?}"
    );
    assert_eq!(
        rows[4],
        ["Dray yard.csv:4", "4 mph", "3,000 lb", "1", "", "200%"]
    );
    assert_eq!(rows[5], ["Not legal The <axle> bends."]);
    assert_eq!(rows[6][0], "<b>Gig");
    assert!(!page.contains("<b>Gig") && !page.contains("<axle>"));
}

#[test]
fn each_title_links_to_its_own_sheet() {
    let page = yard().run("build yard.csv --format html").out;
    let summary = |id: &str| {
        let sheet = between(&page, &format!("id=\"{id}\""), "</article>")[0];
        between(sheet, "class=\"statline\">", "<")[0]
    };
    let links = between(comparison(&page), "href=\"#", "\"");
    let summaries: Vec<&str> = links.into_iter().map(summary).collect();
    assert_eq!(
        summaries,
        ["8 mph, 1,200 lb", "4 mph, 3,000 lb", "4 mph, 150 lb"]
    );
}

#[test]
fn each_ruleset_has_its_own_table_unless_figures_are_chosen() {
    let build = "build torn.toml yard.csv boat.toml --format html";
    let page = yard().run(build).out;
    let headings = between(comparison(&page), "<h2>", "<");
    assert_eq!(headings, ["Carts", "boats", "Could not be built"]);
    assert_eq!(rows(comparison(&page)).last().unwrap().len(), 1);

    let page = yard().run(&format!("{build} --columns oars,load")).out;
    let rows = rows(comparison(&page));
    assert_eq!(rows[0], ["Vehicle", "Oars", "Load"]);
    assert_eq!(rows[1], ["torn.toml:1", "", ""]);
    assert_eq!(rows[3], ["Dray yard.csv:2", "", "1,200 lb"]);
    assert_eq!(rows.last().unwrap(), &["=Skiff", "2", "7 kg"]);
}

#[test]
fn one_vehicle_is_compared_only_if_figures_are_chosen() {
    let folder = yard();
    let page = folder.run("build boat.toml --format html").out;
    assert!(!page.contains("id=\"comparison"));
    let page = folder
        .run("build boat.toml --format html --columns oars")
        .out;
    assert_eq!(
        rows(comparison(&page)),
        [["Vehicle", "Oars"], ["=Skiff", "2"]]
    );
}

#[test]
fn csv_keeps_bare_numbers_and_never_mixes_units() {
    let run =
        yard().run("build yard.csv boat.toml --format csv --columns load,effort --columns Shoes");
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!(
        lines[0],
        "title,load (lb),load (kg),strain (%),Shoes,legal,errors"
    );
    assert_eq!(lines[1], "Dray,1200,,40,8,yes,");
    assert!(lines[2].starts_with("Lame,,,,,no,") && lines[2].contains("yard.csv:3"));
    assert_eq!(
        lines[3..],
        [
            "Dray,3000,,200,4,no,",
            "<b>Gig,150,,10,4,yes,",
            "'=Skiff,,7,,,yes,"
        ]
    );
}

#[test]
fn markdown_is_one_table_with_each_figure_once() {
    yard()
        .run("build yard.csv --format markdown --columns 'title, Top Speed,pull,top_speed,legal'")
        .exits(2)
        .prints("| Vehicle | Top speed | Pull | Verdict |")
        .prints("| Dray (yard.csv:4) | 4 mph | 1,500 lb | Not legal: The &lt;axle&gt; bends. |")
        .prints("| &lt;b&gt;Gig | 4 mph | 1,500 lb | Legal |");
}

#[test]
fn rolled_vehicles_are_compared_too() {
    let run = yard().run("roll ./carts.rules --count 2 --format csv --columns pull");
    let pulls = between(&run.out, ",", "\n");
    assert_eq!(pulls[0], "pull (lb)");
    assert_eq!(run.out.matches(",1500,yes,").count(), 2);
}

#[test]
fn a_name_that_means_no_one_figure_is_an_error() {
    let folder = yard();
    folder.write("cart.toml", "ruleset = './carts.rules'");
    for (columns, message, help) in [
        (
            "load,top_sped",
            "no vehicle has a figure called `top_sped`",
            "Did you mean `top_speed`?",
        ),
        (
            "Total",
            "several figures labelled `Total`",
            "`load` or `pull`",
        ),
        ("' , '", "names no figures", "with commas"),
    ] {
        for format in ["html", "csv", "markdown"] {
            folder
                .run(&format!(
                    "build cart.toml boat.toml --format {format} --columns {columns}"
                ))
                .exits(2)
                .reports(message)
                .reports(help);
        }
    }
    let unread = folder
        .run("build torn.toml --format csv --columns load")
        .exits(2);
    assert!(!unread.err.contains("no vehicle has"), "{}", unread.err);
}

#[test]
fn a_long_fleet_is_compared_in_batches_and_loses_no_vehicle() {
    let folder = yard();
    for (count, tables) in [(1_000, 1), (1_001, 2)] {
        folder.write("long.csv", format!("load\n{}", "3\n".repeat(count)));
        let build = "build long.csv --rules ./boats.rules --columns load --format";
        let page = folder.run(&format!("{build} html")).exits(0).out;
        let counts = [
            "<html",
            "</html>",
            "id=\"comparison-",
            "href=\"#vehicle-",
            "id=\"vehicle-",
        ];
        assert_eq!(
            counts.map(|it| page.matches(it).count()),
            [1, 1, tables, count, count]
        );
        let text = folder.run(&format!("{build} markdown")).out;
        assert_eq!(
            ["Verdict", "3 kg"].map(|it| text.matches(it).count()),
            [tables, count]
        );
    }
}
