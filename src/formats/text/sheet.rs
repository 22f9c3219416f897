//! The sheet as text.

use super::columns::{AlignedCell, align, padded, paragraph, safe, strong, widest};
use crate::analysis::sheet::{Figure, ItemTable, Line, Sheet, SheetSection};
use crate::engine::build::Finding;
use crate::language::source::words::label;

impl Sheet {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = format!("{}\n", strong(&self.title, colour));
        if let Some(summary) = &self.summary {
            paragraph(&mut out, "", summary);
        }
        out.push_str(&format!("{}\n", safe(&format!("Rules: {}", self.ruleset))));
        // Values start in one column down the whole sheet.
        let figures = self
            .sections
            .iter()
            .flat_map(|section| &section.lines)
            .filter_map(Line::figure);
        let labels = widest(figures.map(|figure| &*figure.label));
        for section in &self.sections {
            out.push_str(&format!("\n{}\n", strong(&section.title, colour)));
            write_section(&mut out, section, labels);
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
                .map(|rule| {
                    vec![
                        AlignedCell::text(&rule.name),
                        AlignedCell::text(rule.title.as_deref().unwrap_or("")),
                    ]
                })
                .collect();
            align(&rows)
                .iter()
                .for_each(|line| out.push_str(&format!("  {line}\n")));
        }
        if !self.findings.is_empty() || !self.errors.is_empty() {
            out.push_str(&format!("\n{}\n", strong("Findings", colour)));
        }
        self.errors
            .iter()
            .take(20)
            .for_each(|error| paragraph(out, "  Error      ", error));
        for finding in &self.findings {
            paragraph(
                out,
                &format!("  {:<11}", finding.heading()),
                &finding.sentence(),
            );
        }
        out.push_str(&format!("\n{}\n", strong(&self.verdict, colour)));
    }
}

impl Finding {
    pub fn heading(&self) -> String {
        label(if self.waived {
            "waived"
        } else {
            self.kind.word()
        })
    }

    /// The message, with the check's name and the item that it is about.
    pub fn sentence(&self) -> String {
        format!(
            "{} ({}{})",
            self.message,
            self.name,
            self.item
                .as_ref()
                .map_or_else(String::new, |item| format!(", {item}"))
        )
    }
}

fn cell(figure: &Figure) -> AlignedCell {
    if figure.number.is_some() {
        AlignedCell::number(&figure.shown, figure.unit_len)
    } else {
        AlignedCell::text(&figure.shown)
    }
}

/// A section's numbers line up on their last digits, and its words on their first letters.
fn write_section(out: &mut String, section: &SheetSection, labels: usize) {
    let numbers = section
        .lines
        .iter()
        .filter_map(Line::figure)
        .filter(|figure| figure.number.is_some());
    let row = |figure: &Figure| {
        [cell(figure)]
            .into_iter()
            .chain(
                figure
                    .budget
                    .iter()
                    .map(|budget| AlignedCell::text(&budget.to_string())),
            )
            .collect()
    };
    let mut numbers = align(&numbers.map(row).collect::<Vec<_>>()).into_iter();
    let mut previous = None;
    for line in &section.lines {
        if previous
            .replace(line)
            .is_some_and(|previous| previous.figure().and(line.figure()).is_none())
        {
            out.push('\n');
        }
        match line {
            Line::Figure(figure) => {
                let lead = format!("  {}  ", padded(&figure.label, labels));
                match figure.number.and_then(|_| numbers.next()) {
                    Some(number) => out.push_str(&format!("{lead}{number}\n")),
                    None => paragraph(out, &lead, &figure.shown),
                }
            }
            Line::Items(table) if table.label == section.title => write_items(out, table, "  "),
            Line::Items(table) => {
                out.push_str(&format!("  {}\n", safe(&table.label)));
                write_items(out, table, "    ");
            }
        }
    }
}

fn write_items(out: &mut String, table: &ItemTable, indent: &str) {
    let entry = |figure: &Option<Figure>| match figure {
        Some(figure) if let Some(budget) = figure.budget.as_ref().map(ToString::to_string) => {
            AlignedCell::number(
                &format!("{} {budget}", figure.shown),
                figure.unit_len + 1 + budget.len(),
            )
        }
        Some(figure) => cell(figure),
        None => AlignedCell::default(),
    };
    let headings = table
        .columns
        .iter()
        .map(|heading| AlignedCell::text(heading))
        .collect();
    let rows: Vec<Vec<AlignedCell>> = std::iter::once(headings)
        .chain(
            table
                .rows
                .iter()
                .map(|row| row.cells.iter().map(entry).collect()),
        )
        .collect();
    if !table.columns.is_empty() {
        align(&rows)
            .iter()
            .for_each(|line| out.push_str(&format!("{indent}{line}\n")));
    }
    for (row, inner) in table
        .rows
        .iter()
        .flat_map(|row| row.inner.iter().map(move |inner| (row, inner)))
    {
        out.push_str(&format!(
            "\n{indent}{}: {}\n",
            safe(&row.name),
            safe(&inner.label.to_lowercase())
        ));
        write_items(out, inner, &format!("{indent}  "));
    }
}
