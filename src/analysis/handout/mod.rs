//! The rules as players need them, as plain data: the active house rules, and the tables as those
//! leave them.

mod authors;
mod table;
mod wording;

use crate::engine::eval::{Evaluator, Program};
use crate::engine::vehicle::Design;
use crate::language::graph::SectionId;
use crate::language::source::Sources;
use crate::project::RuleSelection;
use authors::Authors;
use serde::Serialize;
use table::TableReader;
use wording::paragraphs;

/// A house rule is referred to by its place in `house_rules`.
#[derive(Debug, Serialize)]
pub struct Handout {
    pub title: String,
    pub source: Option<String>,
    pub licence: Option<String>,
    pub house_rules: Vec<HandoutRule>,
    pub tables: Vec<HandoutTable>,
}

#[derive(Debug, Serialize)]
pub struct HandoutRule {
    pub name: String,
    pub title: Option<String>,
    /// The paragraphs of its `##` text.
    pub text: Vec<String>,
    /// The tables that it adds or changes, by their places in [`Handout::tables`].
    pub tables: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct HandoutTable {
    pub title: String,
    /// The paragraphs of its `##` text.
    pub text: Vec<String>,
    /// In a grid, what the headings after the first are values of.
    pub across: Option<String>,
    pub columns: Vec<HandoutColumn>,
    pub sections: Vec<HandoutSection>,
    /// Sentences that say how to read it.
    pub notes: Vec<String>,
    pub added_by: Option<usize>,
    pub removed: Vec<RemovedRow>,
    /// Every house rule that has had a hand in it.
    pub house_rules: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct HandoutColumn {
    pub heading: String,
    pub numeric: bool,
    pub added_by: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct HandoutSection {
    /// The keys that its rows share. A table without sections has one section, with no title.
    pub title: Option<String>,
    pub rows: Vec<HandoutRow>,
}

#[derive(Debug, Serialize)]
pub struct HandoutRow {
    pub cells: Vec<HandoutCell>,
    pub added_by: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct HandoutCell {
    pub shown: String,
    pub kind: CellKind,
    pub changed_by: Vec<usize>,
    #[serde(skip)]
    added_by: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CellKind {
    #[default]
    Value,
    /// Totals of a die, or a band, as the rules write them.
    Range,
    /// It depends on the vehicle.
    Formula,
    Unavailable,
}

#[derive(Debug, Serialize)]
pub struct RemovedRow {
    pub name: String,
    pub removed_by: usize,
}

impl Handout {
    /// Each of `shown` is a whole table, or one section of it.
    pub fn of(
        selection: &RuleSelection,
        program: &Program,
        shown: &[SectionId],
        sources: &Sources,
    ) -> Handout {
        let authors = Authors::new(&program.graph, selection);
        let mut reader = TableReader {
            evaluator: Evaluator::new(program, &Design::default()),
            authors: &authors,
            sources,
        };
        let tables: Vec<_> = shown.iter().map(|&section| reader.table(section)).collect();
        let rules = program.graph.house_rules.iter().enumerate();
        let rules = rules.map(|(index, rule)| HandoutRule {
            name: rule.name.to_string(),
            title: rule.title.as_ref().map(ToString::to_string),
            text: paragraphs(authors.doc(index)),
            tables: (0..tables.len())
                .filter(|&table| tables[table].house_rules.contains(&index))
                .collect(),
        });
        let about = selection.ruleset.about.clone();
        Handout {
            title: about.title.unwrap_or(about.name),
            source: about.source,
            licence: about.licence,
            house_rules: rules.collect(),
            tables,
        }
    }
}
