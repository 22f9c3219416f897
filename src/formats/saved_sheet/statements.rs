//! Lists what a sheet says, free of any layout.
//!
//! Wording that is the product's own is spelt out here, and not taken from the code that prints a
//! sheet. When that code gets new words, add them beside these, which old sheets still hold.

use super::phrase::{Part, Phrase, Reading};
use super::tokens::Tokens;
use crate::analysis::sheet::{Figure, ItemTable, Line, Sheet};
use crate::engine::build::Finding;
use crate::engine::legality::Legality;
use crate::formats::text::columns::{optional, safe};
use crate::language::source::words::{clip, quoted};
use itertools::{Itertools, chain};
use std::ops::Range;

/// One line of a sheet, as it would be if no line were ever wrapped.
pub struct Statement {
    /// What a message calls it.
    pub name: String,
    pub kind: Kind,
    /// The index of the section or table that it stands in.
    pub under: Option<usize>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The title, the summary or the verdict, which no label introduces.
    Unlabelled,
    /// A line that a sheet may do without, such as the heading above the findings.
    Optional,
    Section,
    /// A table's label and the headings of its columns.
    Table,
    Row,
    /// The sums of a table's columns, which a sheet may do without.
    Totals,
    /// A figure, a finding or a house rule.
    Line,
}

impl Statement {
    /// Reads it at a place in a saved sheet. `found` is told the tokens of each part that is there.
    pub fn read<'a>(
        &'a self,
        saved: &Tokens,
        mut at: usize,
        mut found: impl FnMut(&'a Part, Range<usize>),
    ) -> Reading {
        for part in &self.parts {
            match part.read(saved, at) {
                Ok(end) => {
                    found(part, at..end);
                    at = end;
                }
                Err(_) if part.is_optional => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(at)
    }

    /// Writes it on one line, for a message.
    pub fn text(&self) -> String {
        let parts = self.parts.iter().map(Part::text);
        let mut parts = parts.filter(|text| !matches!(*text, "" | ":" | "."));
        clip(&parts.join(" ").replace(" ,", ","), 200).into_owned()
    }
}

struct Statements(Vec<Statement>);

pub fn statements(sheet: &Sheet) -> Vec<Statement> {
    let mut all = Statements(Vec::new());
    let text = |text: &str| vec![Part::of(Phrase::text(text))];
    all.add("the title", Kind::Unlabelled, None, text(&sheet.title));
    if let Some(summary) = &sheet.summary {
        all.add("the summary", Kind::Unlabelled, None, text(summary));
    }
    let rules = sheet.ruleset.title.as_ref().unwrap_or(&sheet.ruleset.name);
    let rules = chain!(heading("Rules"), text(rules));
    all.add("the rules' title", Kind::Optional, None, rules);
    for section in &sheet.sections {
        let title = &section.title;
        let under = Some(all.add(quoted(title), Kind::Section, None, heading(title)));
        for line in &section.lines {
            match line {
                Line::Figure(figure) => {
                    let [label, colon] = heading(&figure.label);
                    let label = label.optional_if(section.is_paragraph);
                    let parts = chain!([label, colon], figure_parts(figure, None));
                    all.add(quoted(&figure.label), Kind::Line, under, parts);
                }
                Line::Items(table) => {
                    let [label, colon] = heading(&table.label);
                    let label = label.optional_if(table.label == *title);
                    all.add_table(table, [label, colon].into(), under);
                }
            }
        }
    }
    all.add("house rules", Kind::Optional, None, heading("House rules"));
    for rule in &sheet.house_rules {
        let title = Phrase::text(rule.title.as_deref().unwrap_or(""));
        let parts = chain!(heading(&rule.name), [Part::of(title).optional()]);
        let name = format!("the house rule `{}`", rule.name);
        all.add(name, Kind::Line, None, parts);
    }
    all.add("findings", Kind::Optional, None, heading("Findings"));
    for finding in &sheet.findings {
        let name = format!("the finding `{}`", finding.name);
        all.add(name, Kind::Line, None, finding_parts(finding));
    }
    let verdicts = [&*sheet.verdict, first_verdict(sheet.legality)];
    let verdicts = verdicts.map(|verdict| Phrase::words(verdict.trim_end_matches('.')));
    let parts = [Part::any_of(verdicts), mark(".")];
    all.add("the verdict", Kind::Unlabelled, None, parts);
    all.0
}

impl Statements {
    fn add(
        &mut self,
        name: impl Into<String>,
        kind: Kind,
        under: Option<usize>,
        parts: impl IntoIterator<Item = Part>,
    ) -> usize {
        self.0.push(Statement {
            name: name.into(),
            kind,
            under,
            parts: Vec::from_iter(parts),
        });
        self.0.len() - 1
    }

    fn add_table(&mut self, table: &ItemTable, label: Vec<Part>, section: Option<usize>) {
        let columns = table.columns.iter().enumerate();
        let columns = columns.map(|(at, own)| Part::of(Phrase::words(own)).in_column(Some(at)));
        let name = format!("the headings of {}", quoted(&table.label));
        let under = Some(self.add(name, Kind::Table, section, chain!(label, columns)));
        for row in table.rows.iter().filter(|_| !table.columns.is_empty()) {
            let cells = row.cells.iter().enumerate();
            let cells = cells.filter_map(|(column, cell)| Some((column, cell.as_ref()?)));
            let parts = cells.flat_map(|(column, figure)| figure_parts(figure, Some(column)));
            let name = format!("{} in {}", quoted(&row.name), quoted(&table.label));
            self.add(name, Kind::Row, under, parts);
        }
        let label = Part::any_of(["Total", "Totals"].map(Phrase::words));
        let sums = (0..table.columns.len()).filter_map(|column| total(table, column));
        let name = format!("the total of {}", quoted(&table.label));
        self.add(name, Kind::Totals, under, chain!([label, mark(":")], sums));
        for row in &table.rows {
            for inner in &row.inner {
                let label = chain!(heading(&row.name), heading(&inner.label));
                self.add_table(inner, label.collect(), section);
            }
        }
    }
}

fn mark(mark: &str) -> Part {
    Part::of(Phrase::words(mark)).optional()
}

fn heading(words: &str) -> [Part; 2] {
    [Part::of(Phrase::words(words)), mark(":")]
}

/// What is left of a limit follows from the other two figures, so a sheet may do without it.
fn figure_parts(figure: &Figure, column: Option<usize>) -> Vec<Part> {
    let amount = |shown: &str, x: f64| Phrase::figure(shown, figure.measure.shown_number(x));
    let mut parts = vec![Part::of(match figure.value.as_number() {
        Some(x) => amount(&figure.shown, x),
        None => Phrase::text(&figure.shown),
    })];
    if let Some(budget) = &figure.budget {
        let ([limit, left], side) = (budget.amounts, if budget.over { "over" } else { "left" });
        let left = [",", ""].map(|mark| amount(&format!("{mark} {} {side}", budget.left), left));
        parts.extend([
            Part::any_of(["of", "/"].map(Phrase::words)),
            Part::of(amount(&budget.limit, limit)),
            Part::any_of(left.map(Phrase::in_any_case)).optional(),
        ]);
    }
    parts.into_iter().map(|own| own.in_column(column)).collect()
}

fn total(table: &ItemTable, column: usize) -> Option<Part> {
    let cells = table
        .rows
        .iter()
        .flat_map(|row| row.cells.get(column)?.as_ref());
    let cells = cells.collect_vec();
    let measure = &cells.first()?.measure;
    let sum: Option<f64> = cells.iter().map(|cell| cell.value.as_number()).sum();
    let phrase = Phrase::figure(&measure.show(sum?), measure.shown_number(sum?));
    Some(Part::of(phrase).optional())
}

fn finding_parts(finding: &Finding) -> Vec<Part> {
    let kind = if finding.waived {
        "waived"
    } else {
        finding.kind.word()
    };
    let kinds = Part::any_of([&*finding.heading(), kind].map(Phrase::words));
    let item = optional(", ", &finding.item, "");
    let named = format!("{} ({}{item})", finding.message, finding.name);
    let sentences = [finding.sentence(), named, safe(&finding.message)];
    let sentences = Part::any_of(sentences.map(|sentence| Phrase::text(&sentence)));
    vec![kinds, mark(":"), sentences]
}

fn first_verdict(legality: Legality) -> &'static str {
    match legality {
        Legality::LegalWithFailures => "No rule is broken, but some figures can't be worked out",
        Legality::Waived => "Legal, by the GM's waiver",
        Legality::Legal => "Legal",
        Legality::Nonsense => "Not legal: the design makes no sense as written",
        Legality::Broken => "Not legal",
        Legality::Unfinished => "Not legal: it can't be fully checked",
    }
}
