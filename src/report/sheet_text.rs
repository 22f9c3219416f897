//! The sheet as text.

use super::columns::{Cell, align, paragraph, safe, strong};
use super::{Figure, Finding, ItemTable, Line, Sheet};
use crate::source::words::label;

impl Sheet {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = format!("{}\n", strong(&self.title, colour));
        if let Some(summary) = &self.summary {
            paragraph(&mut out, "", summary);
        }
        let about = &self.ruleset;
        let origin = if about.origin.is_empty() { String::new() } else { format!(" ({})", about.origin) };
        out.push_str(&safe(&format!("Rules: {}{origin}", about.title.as_ref().unwrap_or(&about.name))));
        out.push('\n');

        // Figures line up down the whole sheet.
        let figures = self
            .sections
            .iter()
            .flat_map(|section| &section.lines)
            .filter_map(|line| if let Line::Figure(figure) = line { Some(figure) } else { None });
        let (numbers, words): (Vec<&Figure>, Vec<&Figure>) =
            figures.partition(|figure| figure.number.is_some() || figure.shown.chars().count() <= 8);
        let blank = |figure: &&Figure| vec![Cell::text(&figure.label), Cell::text("·")];
        let rows: Vec<Vec<Cell>> =
            numbers.iter().map(|figure| figure_row(figure)).chain(words.iter().map(blank)).collect();
        let mut lines = align(&rows);
        let labels = align(&words.iter().map(blank).chain(numbers.iter().map(blank)).collect::<Vec<_>>());
        lines.truncate(numbers.len());
        let mut numbers = lines.into_iter();
        let mut words = labels
            .into_iter()
            .zip(&words)
            .map(|(label, figure)| (label.trim_end_matches('·').to_owned(), &figure.shown));
        for section in &self.sections {
            out.push_str(&format!("\n{}\n", strong(&section.title, colour)));
            for line in &section.lines {
                match line {
                    Line::Figure(figure) if figure.number.is_some() || figure.shown.chars().count() <= 8 => {
                        out.push_str(&format!("  {}\n", numbers.next().unwrap_or_default()));
                    }
                    Line::Figure(_) => words
                        .next()
                        .into_iter()
                        .for_each(|(label, shown)| paragraph(&mut out, &format!("  {label}"), shown)),
                    Line::Items(table) if table.label == section.title => write_items(&mut out, table, "  "),
                    Line::Items(table) => {
                        out.push_str(&format!("  {}\n", safe(&table.label)));
                        write_items(&mut out, table, "    ");
                    }
                }
            }
        }
        self.write_ending(&mut out, colour);
        out
    }

    fn write_ending(&self, out: &mut String, colour: bool) {
        if !self.house_rules.is_empty() {
            out.push_str(&format!("\n{}\n", strong("House rules", colour)));
            let rows: Vec<_> = self
                .house_rules
                .iter()
                .map(|rule| vec![Cell::text(&rule.name), Cell::text(rule.title.as_deref().unwrap_or(""))])
                .collect();
            align(&rows).iter().for_each(|line| out.push_str(&format!("  {line}\n")));
        }
        if !self.findings.is_empty() || !self.errors.is_empty() {
            out.push_str(&format!("\n{}\n", strong("Findings", colour)));
        }
        self.errors.iter().take(20).for_each(|error| paragraph(out, "  Error      ", error));
        for finding in &self.findings {
            paragraph(out, &format!("  {:<11}", finding.heading()), &finding.sentence());
        }
        out.push_str(&format!("\n{}\n", strong(&self.verdict, colour)));
    }
}

impl Finding {
    pub fn heading(&self) -> String {
        label(if self.waived { "waived" } else { self.kind.word() })
    }

    /// The message, with the check's name and the item that it is about.
    pub fn sentence(&self) -> String {
        format!(
            "{} ({}{})",
            self.message,
            self.name,
            self.item.as_ref().map_or_else(String::new, |item| format!(", {item}"))
        )
    }
}

fn cell(figure: &Figure) -> Cell {
    if figure.number.is_some() { Cell::number(&figure.shown, figure.unit_len) } else { Cell::text(&figure.shown) }
}

fn budget(figure: &Figure) -> Option<String> {
    figure
        .budget
        .as_ref()
        .map(|budget| format!("of {}, {} {}", budget.limit, budget.left, if budget.over { "OVER" } else { "left" }))
}

fn figure_row(figure: &Figure) -> Vec<Cell> {
    [Cell::text(&figure.label), cell(figure)].into_iter().chain(budget(figure).as_deref().map(Cell::text)).collect()
}

fn write_items(out: &mut String, table: &ItemTable, indent: &str) {
    let entry = |figure: &Option<Figure>| match figure {
        Some(figure) if let Some(budget) = budget(figure) => {
            Cell::number(&format!("{} {budget}", figure.shown), figure.unit_len + 1 + budget.len())
        }
        Some(figure) => cell(figure),
        None => Cell::default(),
    };
    let headings = table.columns.iter().map(|heading| Cell::text(heading)).collect();
    let rows: Vec<Vec<Cell>> =
        std::iter::once(headings).chain(table.rows.iter().map(|row| row.cells.iter().map(entry).collect())).collect();
    align(&rows)
        .iter()
        .filter(|_| !table.columns.is_empty())
        .for_each(|line| out.push_str(&format!("{indent}{line}\n")));
    for (row, inner) in table.rows.iter().flat_map(|row| row.inner.iter().map(move |inner| (row, inner))) {
        out.push_str(&format!("\n{indent}{}: {}\n", safe(&row.name), safe(&inner.label.to_lowercase())));
        write_items(out, inner, &format!("{indent}  "));
    }
    if table.rows.iter().any(|row| !row.inner.is_empty()) && !out.ends_with("\n\n") && indent.len() > 2 {
        out.push('\n');
    }
}
