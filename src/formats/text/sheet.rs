//! The sheet as text.

use super::columns::{
    AlignedCell, align, optional, padded, paragraph, safe, strong, widest, write_aligned,
    write_heading,
};
use crate::analysis::sheet::{Figure, ItemTable, Line, Sheet, SheetSection, Total};
use crate::engine::build::Finding;
use crate::language::source::words::label;
use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

pub const BOX: char = '□';

impl Sheet {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = format!("{}\n", strong(&self.title, colour));
        if let Some(summary) = &self.summary {
            paragraph(&mut out, "", summary);
        }
        out += &(safe(&format!("Rules: {}", self.ruleset)) + "\n");
        // Values start in one column down the whole sheet.
        let labels = widest(
            self.single_figures()
                .map(|figure| safe(&figure.label).width()),
        );
        for section in &self.sections {
            write_heading(&mut out, &section.title, colour);
            write_section(&mut out, section, labels);
        }
        self.write_ending(&mut out, colour);
        out
    }

    /// Lists the figures that have a line of their own, which leaves out those of items.
    pub fn single_figures(&self) -> impl Iterator<Item = &Figure> {
        let lines = self.sections.iter().flat_map(|section| &section.lines);
        lines.filter_map(Line::figure)
    }

    fn write_ending(&self, out: &mut String, colour: bool) {
        if !self.house_rules.is_empty() {
            write_heading(out, "House rules", colour);
            let rows = self
                .house_rules
                .iter()
                .map(|rule| AlignedCell::row([&*rule.name, rule.title.as_deref().unwrap_or("")]));
            write_aligned(out, "  ", &rows.collect_vec());
        }
        if !self.findings.is_empty() || !self.errors.is_empty() {
            write_heading(out, "Findings", colour);
        }
        for error in self.errors.iter().take(20) {
            paragraph(out, "  Error      ", error);
        }
        for finding in &self.findings {
            let lead = format!("  {:<11}", finding.heading());
            paragraph(out, &lead, &finding.sentence());
        }
        write_heading(out, &self.verdict, colour);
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

    /// Returns the message, with the check's name and the item that it is about.
    pub fn sentence(&self) -> String {
        let item = optional(", ", &self.item, "");
        format!("{} ({}{item})", self.message, self.name)
    }
}

impl Figure {
    /// Draws its boxes in fives, which are easy to count.
    pub fn boxes_text(&self) -> Option<String> {
        let count = self.boxes? as usize;
        let five = |drawn: usize| BOX.to_string().repeat((count - drawn).min(5));
        Some((0..count).step_by(5).map(five).join(" "))
    }

    /// Writes it with its budget and its boxes, for a table that gives it one cell.
    pub fn in_one_cell(&self) -> String {
        let boxes = self.boxes_text();
        self.shown.clone() + &optional(" ", &self.budget, "") + &optional(" ", &boxes, "")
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
    let figures = section.lines.iter().filter_map(Line::figure);
    let numbers = figures.filter(|figure| figure.number.is_some());
    let row = |figure: &Figure| {
        let budget = figure.budget.as_ref().map(ToString::to_string);
        chain!([cell(figure)], budget.as_deref().map(AlignedCell::text)).collect()
    };
    let mut numbers = align(&numbers.map(row).collect_vec()).into_iter();
    for (index, line) in section.lines.iter().enumerate() {
        if index > 0
            && section.lines[index - 1]
                .figure()
                .and(line.figure())
                .is_none()
        {
            out.push('\n');
        }
        match line {
            Line::Figure(figure) if section.is_paragraph => paragraph(out, "  ", &figure.shown),
            Line::Figure(figure) => {
                let lead = format!("  {}  ", padded(&figure.label, labels));
                match figure.number.and_then(|_| numbers.next()) {
                    Some(number) => out.push_str(&format!("{lead}{number}\n")),
                    None => paragraph(out, &lead, &figure.shown),
                }
                if let Some(boxes) = figure.boxes_text() {
                    paragraph(out, &" ".repeat(lead.width()), &boxes);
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
        Some(figure) if figure.budget.is_some() || figure.boxes.is_some() => {
            let shown = figure.in_one_cell();
            AlignedCell::number(&shown, figure.unit_len + shown.len() - figure.shown.len())
        }
        Some(figure) => cell(figure),
        None => AlignedCell::default(),
    };
    if !table.columns.is_empty() {
        let mut rows = vec![AlignedCell::row(table.columns.iter().map(String::as_str))];
        for row in &table.rows {
            rows.push(row.cells.iter().map(entry).collect());
        }
        let sum = |total: &Option<Total>| match total {
            Some(total) if total.number.is_some() => {
                AlignedCell::number(&total.shown, total.unit_len)
            }
            Some(total) => AlignedCell::text(&total.shown),
            None => AlignedCell::default(),
        };
        if !table.totals.is_empty() {
            rows.push(table.totals.iter().map(sum).collect());
        }
        write_aligned(out, indent, &rows);
    }
    for row in &table.rows {
        for inner in &row.inner {
            let label = safe(&inner.label.to_lowercase());
            *out += &format!("\n{indent}{}: {label}\n", safe(&row.name));
            write_items(out, inner, &format!("{indent}  "));
        }
    }
}
