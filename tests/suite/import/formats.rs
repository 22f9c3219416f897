//! What is particular to HTML, Markdown and JSON.

use super::{import, prints};
use crate::harness::Folder;

#[test]
fn a_page_gives_what_a_browser_shows() {
    let page = r#"<!doctype html><title>A <table></title><!-- <table><tr><td>Old</table> -->
<table><tr><td><h2>Hulls &amp; more</h2><table>
<tr><th>Name<th>Kind<th>Mass (m<sup>3</sup>)
<tr><td><a href="c.html">Cart</a><td rowspan=2>On<br>land<td>1<sup>1</sup>/<sub>2</sub>
<tr><td><b>S</b>led<td><span style="display: none">002</span>2
<tr><td colspan=3>Boats
<tr><td><img alt=Raft><td><s>Sea</s> Lake<td>3<sup>*</sup><script>write("<td>")</script>
</table></table>
<table><caption>Table 2: Oars</caption><tr><td>Name<td>Cost<tr><td>Long<td>&#36;5</table>"#;
    let expected = r#"unit dollar "$" prefix
        ## Hulls & more
        table HullsMore
        | name | kind: text | mass: m^3 |
        | Cart | On land | 1 1/2 |
        | Sled | On land | 2 |
        # Boats
        # The next row has footnotes: 3^*
        | Raft | ~~Sea~~ Lake | 3 |
        ## Table 2: Oars
        table Oars
        | name | cost: dollar |
        | Long | $5 |"#;
    for name in ["p.html", "pasted"] {
        prints(import(name, page, "").exits(0), expected).reports(":5: the merged cell");
    }
}

#[test]
fn a_page_that_nests_or_spans_without_end_is_answered() {
    let table = "<table><tr><th>Name<th>Mass<tr><td>Cart<td>5</table>";
    import("p.html", "<div><b>".repeat(100_000) + table, "")
        .exits(0)
        .prints("| Cart | 5 |");
    import("p.html", "<table><td>".repeat(100_000), "")
        .exits(2)
        .reports("error[limit]");
    let spans = format!(
        "<table><tr><td rowspan=0 colspan=999999>a{}",
        "<tr>".repeat(100_000)
    );
    import("p.html", spans, "").exits(2).reports("error[limit]");
}

#[test]
fn markdown_loses_no_row_and_invents_none() {
    let wrapped = "| Hull | Note |\n|---|---|\n| Sled | needs\nsnow\n| Raft | 1d6*10+1d6*2 |\n";
    import("t.md", wrapped, "")
        .exits(0)
        .prints("| Sled | needs | # snow | Raft | 1d6*10+1d6*2 |")
        .reports("t.md:4: \"snow\" is on a line with no bars");
    import(
        "t.md",
        "<!--\n| Old | Mass |\n|---|---|\n| Cart | 1 |\n-->\n",
        "",
    )
    .exits(2)
    .reports("no table was found");
    import("t.md", "| Name | Mass |\n|-|-|\n| Cart | 1 | 2 |\n", "")
        .exits(2)
        .reports("this row has 3 cells");
    for markdown in [
        "> Name | Mass\n> --|--\n> Cart | 1\n",
        "Prose\nName | Mass\n--|--\nCart | 1\n",
        "| Name | Mass |\n| Cart | 1 |\n",
        "| Name | Mass |\n|---|\n| Cart | 1 |\n",
        "```\n| Name | Mass |\n|-|-|\n| Cart | 1 |\n```\n",
        "- Carts\n  | Name | Mass |\n  |-|-|\n  | Cart | 1 |\n",
        "| Name | Mass |\n|-|-|\n| [Cart](cart_(2).html) | ![1](c.png) |\n",
        "| A | B |\n|---|---|\n| x | y |\n| Name | Mass |\n|---|---|\n| Cart | 1 |\n",
        "Prose\n\n<table><tr><th>Name<th>Mass\n\n<tr><td>Cart<td>1</table>\n",
    ] {
        import("t.md", markdown, "")
            .exits(0)
            .prints("| name | mass: whole | | Cart | 1 |");
    }
}

#[test]
fn json_objects_are_rows() {
    let json = r#"[{"name": "Cart", "mass (kg)": 1.5, "tags": ["a", "b"], "hull": {"dr": 5, "sealed": true}},
        {"name": "Sled", "mass (kg)": null, "id": 12345678901234567890, "id": "x"}, 3]"#;
    let expected = "table T
        | name | mass: kg | tags: text | hull_dr: whole | hull_sealed: yes/no | id: text | id_2: text |
        | Cart | 1.5 | a, b | 5 | yes | | |
        | Sled | -- | | -- | -- | 12345678901234567890 | x |";
    prints(import("t.json", json, "").exits(0), expected).reports("t.json:2: 3 is not an object");
    import(
        "t.json",
        r#"{"v": 2, "hulls": [{"name": "A"}], "results": [{"name": "B"}]}"#,
        "",
    )
    .prints("table Hulls | name | | A | table Results | name | | B |")
    .reports("\"v\" is not a list of objects");
    import(
        "pasted",
        "```json\n[{\"mass\": 5, \"name\": \"A\"}]\n```\n",
        "",
    )
    .prints("table Pasted by name | mass: whole | name |");
    import("t.json", "[{\"name\": ", "")
        .exits(2)
        .reports("damaged or cut short");
}

#[test]
fn a_stray_quotation_mark_is_named_however_the_file_comes() {
    let folder = Folder::new();
    folder.write("piped", "Name,Note\nCart,\"Big\" wheels\nSled,none\n");
    folder
        .run("import piped")
        .exits(2)
        .reports("row 2: a cell in this row opens with a quotation");
}
