//! Writes a table in each format that `import` reads, for the tests and the benchmark.

use itertools::Itertools;
use serde_json::json;
use std::io::{Cursor, Write};
use std::iter::zip;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The first row is the headings.
pub fn files(rows: &[Vec<String>]) -> [(&'static str, Vec<u8>); 5] {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| csv.write_record(row).unwrap());
    let lines = |cell: &dyn Fn(&String) -> String, before: &str, between: &str| {
        let line = |row: &Vec<String>| format!("{before}{}\n", row.iter().map(cell).join(between));
        rows.iter().map(line).collect_vec()
    };
    let escaped = |c: char| {
        if c.is_ascii_punctuation() {
            format!("\\{c}")
        } else {
            c.into()
        }
    };
    let mut markdown = lines(
        &|cell| String::from_iter(cell.chars().map(escaped)) + " |",
        "| ",
        " ",
    );
    markdown.insert(1, "|-".repeat(rows[0].len()) + "|\n");
    let html = lines(
        &|cell| html_escape::encode_text(cell).into(),
        "<tr><td>",
        "<td>",
    );
    let object = |row: &Vec<String>| {
        serde_json::Map::from_iter(zip(rows[0].clone(), row.iter().map(|it| json!(it))))
    };
    let objects = rows[1..].iter().map(|row| json!(object(row))).join(",\n");
    [
        ("t.csv", csv.into_inner().unwrap()),
        ("t.md", markdown.concat().into()),
        ("t.html", format!("<table>{}</table>", html.concat()).into()),
        ("t.json", format!("[{objects}]").into()),
        ("t.xlsx", xlsx(rows, "General")),
    ]
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Numbers have the one `format`, and the other cells are text.
pub fn xlsx(rows: &[Vec<String>], format: &str) -> Vec<u8> {
    let escaped = |text: &str| html_escape::encode_double_quoted_attribute(text).into_owned();
    let cell = |text: &String| match text.parse::<f64>() {
        Ok(x) if x.to_string() == *text => format!("<c s=\"1\"><v>{x}</v></c>"),
        _ => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", escaped(text)),
    };
    let row =
        |cells: &Vec<String>| format!("<row>{}</row>", String::from_iter(cells.iter().map(cell)));
    let sheet = format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        String::from_iter(rows.iter().map(row))
    );
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{}"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"#,
        escaped(format)
    );
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r" Target="{target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    zipped(&[
        (
            "_rels/.rels",
            &relation("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Sheet1" r:id="r"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relation("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/styles.xml", &styles),
        ("xl/worksheets/sheet1.xml", &sheet),
    ])
}
