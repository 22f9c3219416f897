//! A table as rows of text, while house rules can still edit it.

use crate::language::check::Checker;
use crate::language::check::lookup::unknown_column;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::TextId;
use crate::language::house::{ChangeStep, Origin, RuleId, TableEntry};
use crate::language::source::words::{is_dash, quoted};
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{CellSyntax, HeadingSyntax, Name, Rows};

pub struct TableDraft<'a> {
    pub name: &'a Name,
    pub origin: &'a Origin,
    pub columns: Vec<HeadingSyntax>,
    pub keys: Vec<usize>,
    pub rows: Vec<DraftRow<'a>>,
    pub is_grid: bool,
    pub complete: bool,
    pub removed: Vec<TextId>,
}

pub struct DraftRow<'a> {
    /// The cells by column, with `None` where the row was written without that column.
    pub cells: Vec<Option<CellSyntax>>,
    pub span: Span,
    pub rule: Option<RuleId>,
    pub changes: Vec<(usize, ChangeStep<'a>)>,
}

/// Says whether a cell is `--`, or the single long dash that a word processor makes of it.
pub fn is_not_available(cell: &CellSyntax) -> bool {
    matches!(cell.text.chars().count(), 1..=3) && cell.text.chars().all(is_dash)
}

impl<'a> TableDraft<'a> {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|heading| &*heading.name.text == name)
    }

    pub fn unknown_column(&self, name: &Name) -> Diagnostic {
        unknown_column(
            &self.name.text,
            name,
            self.columns.iter().map(|heading| &*heading.name.text),
        )
    }

    pub fn has_dice(&self) -> bool {
        self.columns.iter().any(|heading| heading.die.is_some())
    }

    pub fn is_instead(&self, column: usize) -> bool {
        &*self.columns[column].name.text == "instead" && self.has_dice()
    }

    /// Gives a row's cell, or the column's default if it is blank.
    pub fn cell<'d>(&'d self, row: &'d DraftRow, column: usize) -> Option<&'d CellSyntax> {
        let own = row
            .cells
            .get(column)
            .and_then(Option::as_ref)
            .filter(|cell| !cell.text.is_empty());
        own.or(self.columns[column].default.as_ref())
    }

    pub fn instead<'d>(&'d self, row: &'d DraftRow) -> Option<&'d CellSyntax> {
        let column = self
            .column("instead")
            .filter(|&column| self.is_instead(column))?;
        self.cell(row, column)
            .filter(|cell| !is_not_available(cell))
    }

    pub fn redirects(&self, row: &DraftRow) -> bool {
        self.instead(row).is_some()
    }

    /// Gives a row's key at this depth. Rows without one are never kept.
    pub fn key<'d>(&'d self, row: &'d DraftRow, depth: usize) -> &'d CellSyntax {
        self.cell(row, self.keys[depth]).unwrap_or(self.name)
    }

    /// Adds rows whose cells belong in these `columns`. A grid gives a row for each of its cells.
    pub fn add_rows(
        &mut self,
        rows: &Rows,
        columns: &[usize],
        rule: Option<RuleId>,
        problems: &mut Vec<Diagnostic>,
    ) {
        self.complete &= rows.complete;
        for written in &rows.rows {
            let whole = written[0].span.to(written[written.len() - 1].span);
            let made: Vec<(Vec<Option<CellSyntax>>, Span)> = match &rows.across {
                Some((_, across)) => across
                    .iter()
                    .zip(&written[1..])
                    .map(|(key, cell)| {
                        (
                            [&written[0], key, cell]
                                .map(|cell| Some(cell.clone()))
                                .into(),
                            cell.span,
                        )
                    })
                    .collect(),
                None => {
                    let mut cells = vec![None; self.columns.len()];
                    columns
                        .iter()
                        .zip(written)
                        .for_each(|(&column, cell)| cells[column] = Some(cell.clone()));
                    vec![(cells, whole)]
                }
            };
            for (cells, span) in made {
                let row = DraftRow {
                    cells,
                    span,
                    rule,
                    changes: Vec::new(),
                };
                match self
                    .keys
                    .iter()
                    .find(|&&key| self.cell(&row, key).is_none())
                {
                    None => self.rows.push(row),
                    Some(&key) => {
                        let problem =
                            error!(BadCell, "this row has no `{}`", self.columns[key].name.text);
                        problems.push(
                            problem
                                .at(whole)
                                .help("It is a key of the table, so every row needs one."),
                        );
                        self.complete = false;
                    }
                }
            }
        }
    }
}

impl<'a> Checker<'a> {
    pub fn draft(&mut self, entry: &'a TableEntry<'a>) -> TableDraft<'a> {
        let table = entry.table;
        let mut draft = TableDraft {
            name: &table.name,
            origin: &entry.origin,
            columns: table.rows.headings.clone(),
            keys: Vec::new(),
            rows: Vec::new(),
            is_grid: table.rows.across.is_some(),
            complete: true,
            removed: Vec::new(),
        };
        if let Some((across, _)) = &table.rows.across {
            let cells = HeadingSyntax {
                name: Name {
                    text: "value".into(),
                    span: table.name.span,
                },
                ty: table.cell_type.clone(),
                die: None,
                default: None,
            };
            draft.columns.extend([across.clone(), cells]);
        }
        let misplaced = if draft.is_grid {
            table.by.first().map(|key| key.span)
        } else {
            table.cell_type.as_ref().map(|ty| ty.span)
        };
        if let Some(span) = misplaced {
            let (message, help) = if draft.is_grid {
                (
                    "a grid takes its two keys from its first heading",
                    "Leave out `by`.",
                )
            } else {
                let help = "Give each column its own type in its heading, as in `weight: lb`.";
                ("only a grid has one type for all its cells", help)
            };
            self.error(Code::TableShape, span, message, help);
        }
        self.check_headings(
            &draft.columns[..if draft.is_grid {
                2
            } else {
                draft.columns.len()
            }],
        );
        draft.keys = if draft.is_grid {
            vec![0, 1]
        } else {
            self.keys(&draft, &table.by)
        };
        let columns: Vec<usize> = (0..draft.columns.len()).collect();
        draft.add_rows(&table.rows, &columns, entry.origin.rule, &mut self.problems);
        draft
    }

    pub fn check_headings(&mut self, headings: &[HeadingSyntax]) {
        let mut seen = rustc_hash::FxHashMap::default();
        for HeadingSyntax { name, .. } in headings {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let problem = error!(Duplicate, "two columns are called {}", quoted(&name.text));
                self.problems.push(
                    problem
                        .label(name.span, "and this one")
                        .label(first, "this one")
                        .help("Rename one of them."),
                );
            }
        }
    }

    fn keys(&mut self, draft: &TableDraft, by: &[Name]) -> Vec<usize> {
        let mut keys = indexmap::IndexSet::new();
        for name in by {
            match draft.column(&name.text) {
                Some(column) if keys.len() < limits::NESTING => _ = keys.insert(column),
                Some(_) => self.problems.push(
                    error!(Limit, "a table can have at most {} keys", limits::NESTING)
                        .at(name.span),
                ),
                None => self.problems.push(draft.unknown_column(name)),
            }
        }
        let last = keys.pop().unwrap_or(0);
        // The faces of a die are found through its own column, which leaves the names to be the key.
        let name = draft
            .column("name")
            .filter(|name| draft.columns[last].die.is_some() && !keys.contains(name));
        keys.into_iter().chain([name.unwrap_or(last)]).collect()
    }
}
