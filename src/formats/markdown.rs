//! Markdown, with the tables that GitHub, Obsidian and most wikis read.

use super::text::columns::optional;
use super::{PlainCell, PlainTable};
use crate::analysis::sheet::{Figure, ItemTable, Line, Sheet, Total};
use crate::engine::build::Finding;
use crate::language::source::words::printable;
use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

/// Escapes everything in a user's text that Markdown would obey within a line.
pub fn escape(text: &str) -> String {
    let letters: Vec<char> = printable(text.trim()).chars().collect();
    // Some readers set what lies between two dollar signs as mathematics.
    let has_dollars = text.matches('$').count() > 1;
    let mut out = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let is_word = |at: usize| letters.get(at).is_some_and(|c| c.is_alphanumeric());
        match letter {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' if letters.get(index + 1) != Some(&' ') => out.push_str("&amp;"),
            '_' if is_word(index.wrapping_sub(1)) && is_word(index + 1) => out.push(letter),
            '[' if is_position(&letters[index + 1..]) => out.push(letter),
            '\\' | '`' | '*' | '_' | '[' | '|' | '#' | '~' => out.extend(['\\', letter]),
            '$' if has_dollars => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
    }
    out
}

/// Tells whether what follows a `[` is as in `cargo[2].weight`, which can't be a link.
fn is_position(rest: &[char]) -> bool {
    let digits = rest.iter().take_while(|c| c.is_ascii_digit()).count();
    digits > 0 && rest[digits..].starts_with(&[']', '.'])
}

pub fn heading(level: usize, text: &str) -> String {
    format!("{} {}\n", "#".repeat(level.min(6)), escape(text))
}

/// At the start of a line, `-`, `+` and `1.` would begin a list.
pub fn paragraph(text: &str) -> String {
    let mut line = escape(text);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_marker = match &line.as_bytes()[digits..] {
        [b'-' | b'+' | b'=', ..] => digits == 0,
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        _ => false,
    };
    if is_marker {
        line.insert(digits, '\\');
    }
    line + "\n"
}

/// Writes a table's headings and rows, padded so that they read well as plain text too.
pub fn grid(table: &PlainTable) -> String {
    const WIDEST: usize = 60;
    let mut rows = vec![table.headings.iter().map(|text| escape(text)).collect_vec()];
    for row in &table.rows {
        rows.push(row.iter().map(|cell| escape(&cell.shown)).collect());
    }
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| Some(row.get(column)?.width()));
        widths.filter(|&width| width <= WIDEST).fold(3, usize::max)
    };
    let columns = (0..).map(width).zip(table.numeric_columns()).collect_vec();
    let rule = columns
        .iter()
        .map(|&(width, is_numeric)| "-".repeat(width - 1) + if is_numeric { ":" } else { "-" });
    rows.insert(1, rule.collect());
    let mut out = String::new();
    for row in &rows {
        for (column, &(width, is_numeric)) in columns.iter().enumerate() {
            let cell = row.get(column).map_or("", String::as_str);
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            out += &if is_numeric {
                format!("| {gap}{cell} ")
            } else {
                format!("| {cell}{gap} ")
            };
        }
        out += "|\n";
    }
    out
}

pub fn finding(finding: &Finding, remark: &str) -> String {
    let sentence = escape(&finding.sentence());
    format!("- **{}{remark}:** {sentence}\n", finding.heading())
}

pub fn verdict(text: &str) -> String {
    format!("**{}**\n", escape(text))
}

impl Sheet {
    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![heading(1, &self.title)];
        let summary = self.summary.as_deref().filter(|text| !text.is_empty());
        blocks.extend(summary.map(paragraph));
        blocks.push(paragraph(&format!("Rules: {}", self.ruleset)));
        for section in &self.sections {
            blocks.push(heading(2, &section.title));
            let are_figures = |a: &Line, b: &Line| a.figure().and(b.figure()).is_some();
            for run in section.lines.chunk_by(are_figures) {
                match run {
                    [Line::Items(table)] => {
                        let title = Some(&*table.label).filter(|label| *label != section.title);
                        items(&mut blocks, table, title, 3);
                    }
                    [Line::Figure(only)] if section.is_paragraph => {
                        blocks.push(paragraph(&only.shown))
                    }
                    _ => blocks.push(figures(run.iter().filter_map(Line::figure))),
                }
            }
        }
        if !self.house_rules.is_empty() {
            let rules = self.house_rules.iter().map(|rule| {
                let title = optional(": ", &rule.title, "");
                format!("- {}", paragraph(&format!("{}{title}", rule.name)))
            });
            blocks.extend([heading(2, "House rules"), rules.collect()]);
        }
        if !self.findings.is_empty() || !self.errors.is_empty() {
            let error = |error: &String| format!("- **Error:** {}\n", escape(error));
            let findings = self.findings.iter().map(|found| finding(found, ""));
            let lines = self.errors.iter().map(error).chain(findings);
            blocks.extend([heading(2, "Findings"), lines.collect()]);
        }
        blocks.push(verdict(&self.verdict));
        blocks.join("\n")
    }
}

fn figures<'a>(figures: impl Iterator<Item = &'a Figure> + Clone) -> String {
    let has_budget = figures.clone().any(|figure| figure.budget.is_some());
    let headings = chain!(["Figure", "Value"], has_budget.then_some("Budget"));
    let rows = figures.map(|figure| {
        let budget = figure.budget.as_ref().map(ToString::to_string);
        let shown = figure.shown.clone() + &optional(" ", &figure.boxes_text(), "");
        chain!([figure.label.clone(), shown], budget).map(PlainCell::text)
    });
    grid(&PlainTable::new(headings, rows))
}

fn items(blocks: &mut Vec<String>, table: &ItemTable, title: Option<&str>, level: usize) {
    let entry = |figure: &Option<Figure>| match figure {
        Some(figure) => PlainCell {
            shown: figure.in_one_cell(),
            number: figure.number,
        },
        None => PlainCell::default(),
    };
    blocks.extend(title.map(|title| heading(level, title)));
    if !table.columns.is_empty() {
        let rows = table.rows.iter().map(|row| row.cells.iter().map(entry));
        let mut plain = PlainTable::new(&table.columns, rows);
        let sum = |total: &Option<Total>| {
            let Total { shown, number, .. } = total.clone().unwrap_or_default();
            PlainCell { shown, number }
        };
        if !table.totals.is_empty() {
            plain.rows.push(table.totals.iter().map(sum).collect());
        }
        blocks.push(grid(&plain));
    }
    let level = level + usize::from(title.is_some());
    for row in &table.rows {
        for inner in &row.inner {
            let title = format!("{}: {}", row.name, inner.label.to_lowercase());
            items(blocks, inner, Some(&title), level);
        }
    }
}
