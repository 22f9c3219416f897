//! Sheets and differences as Markdown, CSV, HTML and stat lines.

use crate::harness::{Folder, entries, snapshot};

const SHIPS: &str = r#"ruleset ships "Ships"
input hull: lb = 100
input motto: text = "Onward"
input trim: percent = -5%
input decks: list of Deck = []
part Deck {
  input name: text
  input guns: list of Gun = []
  load: lb = sum(guns.weight)
  sheet "Deck" { name, load of 100 lb, guns }
}
part Gun {
  input name: text
  input weight: lb = 40
}
function crew_for(weight: lb) = ceil(weight / 50 lb)
## Everything above the waterline.
load: lb = sum(decks.load)
crew = crew_for(load) + 1
violation heavy when load > hull: "{motto} is too heavy."
sheet "Ship" { motto, trim, load of hull, crew, decks }
summary "{motto}, {load}"
house rule big "A bigger hull" { change hull = previous * 2 }
"#;

const ROSE: &str = r#"title = "Rose"
ruleset = "./ships.rules"
decks = [{ name = "Upper", guns = [{ name = "Fore" }, { name = "Aft", weight = 85 }] }]
"#;

fn shipyard() -> Folder {
    let folder = Folder::new();
    folder.write("ships.rules", SHIPS).write("rose.toml", ROSE);
    folder
}

/// A shipyard in which every title, name and message is `words`.
fn shipyard_saying(words: &str) -> Folder {
    let quoted = serde_json::to_string(words).unwrap();
    let rose = ["Rose", "Upper", "Fore"]
        .iter()
        .fold(ROSE.to_owned(), |rose, name| {
            rose.replace(&format!("\"{name}\""), &quoted)
        });
    let titles = ["Ships", "Ship", "A bigger hull"]
        .iter()
        .filter(|_| !words.contains(char::is_control));
    let rules = titles.fold(SHIPS.to_owned(), |rules, title| {
        rules.replace(&format!("\"{title}\""), &quoted)
    });
    let folder = Folder::new();
    folder
        .write("ships.rules", rules)
        .write("rose.toml", format!("{rose}motto = {quoted}\n"));
    folder
}

/// Each way of printing the Rose in one format.
fn prints(folder: &Folder, format: &str) -> [String; 3] {
    [
        "build rose.toml",
        "build rose.toml --with big",
        "diff rose.toml --with big --set decks[1].guns[1].weight=1",
    ]
    .map(|command| folder.run(&format!("{command} --format {format}")).out)
}

/// What follows each `start`, up to the next `end`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start)
        .skip(1)
        .map(|rest| rest.split(end).next().unwrap())
        .collect()
}

#[test]
fn each_format_matches_its_snapshot() {
    for format in ["markdown", "csv", "summary"] {
        snapshot(
            &format!("format-{format}"),
            &prints(&shipyard(), format).join("\n"),
        );
    }
}

#[test]
fn the_exit_status_is_the_same_in_every_format() {
    let folder = shipyard();
    for format in ["markdown", "csv", "summary", "html"] {
        for (flags, status) in [("--with big", 0), ("", 1), ("--set hull=red", 2)] {
            folder
                .run(&format!("build rose.toml {flags} --format {format}"))
                .exits(status);
        }
    }
}

#[test]
fn a_page_needs_no_script_and_no_other_file() {
    for page in prints(&shipyard(), "html") {
        assert!(
            page.starts_with("<!doctype html>")
                && page.ends_with("</html>\n")
                && page.contains("<title>Rose</title>")
        );
        for outside in ["<script", "<link", " src=", " href=", "url(", "@import"] {
            assert!(!page.contains(outside), "{outside}");
        }
    }
}

#[test]
fn a_bar_shows_the_share_that_is_used() {
    let [over, within, _] = prints(&shipyard(), "html");
    // 125 lb of 200 lb. Past a limit of 100 lb, the mark is where the limit falls.
    assert_eq!(
        between(&within, "class=\"used\" width=\"", "\"")[0],
        "62.5%"
    );
    assert_eq!(between(&over, "class=\"notch\" x=\"", "\"")[0], "80.0%");
    assert!(within.contains("75 lb left") && over.contains("25 lb over"));
}

#[test]
fn a_difference_shows_both_sides_in_html() {
    let [.., page] = prints(&shipyard(), "html");
    assert_eq!(between(&page, "class=\"side was\">", "<")[0], "125 lb");
    assert_eq!(between(&page, "class=\"side is\">", "<")[0], "86 lb");
}

/// The card that the button with this markup in it opens.
fn card<'a>(page: &'a str, within: &str, button: &str) -> &'a str {
    let button = between(within, "<button", "</button>")
        .into_iter()
        .find(|found| found.contains(button))
        .unwrap();
    between(
        page,
        &format!(" id=\"{}\"", between(button, "popovertarget=\"", "\"")[0]),
        "</aside>",
    )[0]
}

#[test]
fn a_figure_opens_to_its_explanation_and_that_to_the_values_behind_it() {
    let [_, page, _] = prints(&shipyard(), "html");
    let crew = card(&page, &page, "data-path=\"crew\"");
    assert!(
        crew.contains("crew_for(load) + 1")
            && crew.contains("ships.rules:19")
            && crew.contains("ceil(125 lb"),
        "{crew}"
    );
    let load = card(&page, crew, "<code>load</code>");
    assert!(load.contains("Everything above the waterline."), "{load}");
    assert!(card(&page, load, "decks[1].load").contains("40 lb, 85 lb"));
}

#[test]
fn a_sum_is_explained_with_its_terms() {
    let folder = Folder::new();
    folder
        .write(
            "sum.rules",
            "ruleset sums\ntotal = sum(2 * n for n in [1, 2, 3])\n",
        )
        .write("one.toml", "ruleset = \"./sum.rules\"");
    folder
        .run("explain one.toml total")
        .exits(0)
        .prints("sum([2, 4, 6])");
}

#[test]
fn every_pack_shares_one_page_on_which_every_figure_opens() {
    let packs = entries("rulesets");
    let first = |pack: &str| entries(&format!("rulesets/{pack}/vehicles")).remove(0).0;
    let vehicles: Vec<String> = packs
        .iter()
        .map(|(pack, _)| format!("{pack}/{}", first(pack)))
        .collect();
    let page = Folder::new()
        .run(&format!("build {} --format html", vehicles.join(" ")))
        .out;
    assert_eq!(
        ["<html", "</html>", "<article"].map(|tag| page.matches(tag).count()),
        [1, 1, packs.len()]
    );
    let ids = between(&page, " id=\"", "\"");
    let unique: std::collections::HashSet<&str> = ids.iter().copied().collect();
    assert_eq!(unique.len(), ids.len());
    assert!(
        between(&page, "popovertarget=\"", "\"")
            .iter()
            .all(|target| unique.contains(target))
    );
    assert!(
        between(&page, "class=\"figure\"", ">")
            .iter()
            .all(|figure| figure.contains("popovertarget"))
    );
}

#[test]
fn words_stay_text_in_html() {
    for page in prints(&shipyard_saying("</title><blink a=\"b\">&lt;"), "html") {
        assert!(
            !page.contains("<blink") && page.contains("&lt;blink a=&quot;b&quot;&gt;&amp;lt;"),
            "{page}"
        );
    }
}

#[test]
fn words_stay_text_in_markdown() {
    let escaped = r"&lt;b&gt; \*a\* \_b\_ c_d \[e](f) \[1](g) h[2].i \`g\` \| \# &amp;lt;";
    for text in prints(
        &shipyard_saying("<b> *a* _b_ c_d [e](f) [1](g) h[2].i `g` | # &lt;"),
        "markdown",
    ) {
        assert!(
            text.contains(escaped) && text.matches("c_d").count() == text.matches(escaped).count(),
            "{text}"
        );
    }
    for (words, line) in [
        ("- a", "\n\\- a, 125 lb"),
        ("1. a", "\n1\\. a, 125 lb"),
        ("    a", "\na, 125 lb"),
    ] {
        assert!(
            shipyard_saying(words)
                .run("build rose.toml --format markdown")
                .out
                .contains(line),
            "{words}"
        );
    }
}

#[test]
fn words_stay_text_in_a_spreadsheet_and_numbers_stay_numbers() {
    for words in [
        "=1+1",
        "+A1",
        "-A1",
        "@SUM(A1)",
        "\t=1+1",
        "=T(\"a\",\"b\")",
    ] {
        let tables = prints(&shipyard_saying(words), "csv");
        assert!(tables[0].contains(",-5,"), "{}", tables[0]);
        for table in tables {
            let rows = csv::ReaderBuilder::new()
                .has_headers(false)
                .from_reader(table.as_bytes())
                .into_records();
            let cells: Vec<String> = rows
                .flat_map(|row| row.unwrap().iter().map(str::to_owned).collect::<Vec<_>>())
                .collect();
            let is_live = |cell: &&String| {
                cell.trim().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
            };
            assert_eq!(cells.iter().find(is_live), None);
            assert!(
                cells.iter().any(|cell| cell
                    .strip_prefix('\'')
                    .is_some_and(|rest| rest.trim() == words.trim())),
                "{table}"
            );
        }
    }
}

#[test]
fn no_format_passes_control_characters_to_the_terminal() {
    let folder = shipyard_saying("a\u{1b}[2Jb\u{9b}c\u{202e}d\re");
    for format in ["text", "markdown", "csv", "summary", "html"] {
        for out in prints(&folder, format) {
            assert!(
                out.contains("2Jb") && !out.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']),
                "{out}"
            );
        }
    }
}

#[test]
fn without_a_summary_the_stat_line_is_the_first_figures() {
    let folder = shipyard();
    folder.write("ships.rules", SHIPS.replace("summary", "# summary"));
    assert_eq!(
        folder.run("build rose.toml --format summary").out,
        "Rose (not legal): Motto Onward, Trim -5%, Load 125 lb, Crew 4\n"
    );
}
