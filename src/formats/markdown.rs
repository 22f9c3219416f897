//! Markdown, with the tables that GitHub, Obsidian and most wikis read.

use super::{PlainCell, PlainTable};
use crate::analysis::sheet::{Figure, ItemTable, Line, Sheet};
use crate::engine::build::Finding;
use crate::language::source::words::printable;
use unicode_width::UnicodeWidthStr;

/// Users' text, with nothing left in it that Markdown would obey within a line.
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

/// Whether what follows a `[` is as in `cargo[2].weight`, which can't be a link.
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

/// A table's headings and rows, padded so that they read well as plain text too.
pub fn grid(table: &PlainTable) -> String {
    const WIDEST: usize = 60;
    let headings: Vec<String> = table
        .headings
        .iter()
        .map(|heading| escape(heading))
        .collect();
    let rows: Vec<Vec<String>> = table
        .rows
        .iter()
        .map(|row| row.iter().map(|c| escape(&c.shown)).collect())
        .collect();
    let width = |column: usize| {
        let cells = rows
            .iter()
            .chain([&headings])
            .filter_map(|row| row.get(column));
        cells
            .map(|cell| cell.width())
            .filter(|&width| width <= WIDEST)
            .fold(3, usize::max)
    };
    let columns: Vec<(usize, bool)> = (0..)
        .map(width)
        .zip(table.numeric_columns())
        .take(headings.len())
        .collect();
    let line = |cells: &Vec<String>| {
        let padded = columns
            .iter()
            .enumerate()
            .map(|(column, &(width, is_numeric))| {
                let cell = cells.get(column).map_or("", String::as_str);
                let gap = " ".repeat(width.saturating_sub(cell.width()));
                if is_numeric {
                    format!("| {gap}{cell} ")
                } else {
                    format!("| {cell}{gap} ")
                }
            });
        padded.collect::<String>() + "|\n"
    };
    let rule = columns
        .iter()
        .map(|&(width, is_numeric)| "-".repeat(width - 1) + if is_numeric { ":" } else { "-" });
    [&headings, &rule.collect()]
        .into_iter()
        .chain(&rows)
        .map(line)
        .collect()
}

pub fn finding(finding: &Finding, remark: &str) -> String {
    format!(
        "- **{}{remark}:** {}\n",
        finding.heading(),
        escape(&finding.sentence())
    )
}

pub fn verdict(text: &str) -> String {
    format!("**{}**\n", escape(text))
}

impl Sheet {
    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![heading(1, &self.title)];
        blocks.extend(
            self.summary
                .as_deref()
                .filter(|summary| !summary.is_empty())
                .map(paragraph),
        );
        blocks.push(paragraph(&format!("Rules: {}", self.ruleset)));
        for section in &self.sections {
            blocks.push(heading(2, &section.title));
            for run in section
                .lines
                .chunk_by(|a, b| matches!((a, b), (Line::Figure(_), Line::Figure(_))))
            {
                match run {
                    [Line::Items(table)] => {
                        items(
                            &mut blocks,
                            table,
                            Some(&*table.label).filter(|label| *label != section.title),
                            3,
                        );
                    }
                    _ => blocks.push(figures(run.iter().filter_map(Line::figure))),
                }
            }
        }
        if !self.house_rules.is_empty() {
            let title =
                |title: Option<&str>| title.map_or_else(String::new, |title| format!(": {title}"));
            let rules = self
                .house_rules
                .iter()
                .map(|rule| format!("{}{}", rule.name, title(rule.title.as_deref())));
            blocks.extend([
                heading(2, "House rules"),
                rules
                    .map(|rule| format!("- {}", paragraph(&rule)))
                    .collect(),
            ]);
        }
        if !self.findings.is_empty() || !self.errors.is_empty() {
            let errors = self
                .errors
                .iter()
                .map(|error| format!("- **Error:** {}\n", escape(error)));
            let findings = errors.chain(self.findings.iter().map(|found| finding(found, "")));
            blocks.extend([heading(2, "Findings"), findings.collect()]);
        }
        blocks.push(verdict(&self.verdict));
        blocks.join("\n")
    }
}

fn cell(figure: &Figure) -> PlainCell {
    PlainCell {
        shown: figure.shown.clone(),
        number: figure.number,
    }
}

fn figures<'a>(figures: impl Iterator<Item = &'a Figure> + Clone) -> String {
    let width = if figures.clone().any(|figure| figure.budget.is_some()) {
        3
    } else {
        2
    };
    let row = |figure: &Figure| {
        let budget = figure
            .budget
            .as_ref()
            .map(|budget| PlainCell::text(budget.to_string()));
        [
            PlainCell::text(&figure.label),
            PlainCell::text(&figure.shown),
        ]
        .into_iter()
        .chain(budget)
        .collect()
    };
    let headings = ["Figure", "Value", "Budget"]
        .into_iter()
        .take(width)
        .map(str::to_owned)
        .collect();
    grid(&PlainTable {
        headings,
        rows: figures.map(row).collect(),
        ..PlainTable::default()
    })
}

fn items(blocks: &mut Vec<String>, table: &ItemTable, title: Option<&str>, level: usize) {
    let entry = |figure: &Option<Figure>| match figure {
        Some(figure) if let Some(budget) = &figure.budget => PlainCell {
            shown: format!("{} {budget}", figure.shown),
            ..cell(figure)
        },
        Some(figure) => cell(figure),
        None => PlainCell::default(),
    };
    blocks.extend(title.map(|title| heading(level, title)));
    if !table.columns.is_empty() {
        let rows = table
            .rows
            .iter()
            .map(|row| row.cells.iter().map(entry).collect())
            .collect();
        blocks.push(grid(&PlainTable {
            headings: table.columns.clone(),
            rows,
            ..PlainTable::default()
        }));
    }
    for (row, inner) in table
        .rows
        .iter()
        .flat_map(|row| row.inner.iter().map(move |inner| (row, inner)))
    {
        let inner_title = format!("{}: {}", row.name, inner.label.to_lowercase());
        items(
            blocks,
            inner,
            Some(&inner_title),
            level + usize::from(title.is_some()),
        );
    }
}
