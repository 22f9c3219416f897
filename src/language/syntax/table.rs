//! Builds tables: a line of headings, then rows of cells.

use super::layout;
use super::parser::{Children, Pair, Parsed, Parser, Rule};
use super::tree::{CellSyntax, HeadingSyntax, Rows, TableSyntax};
use crate::language::diagnostic::{Diagnostic, error, is_flood};
use crate::language::source::Span;
use crate::language::source::words::{counted, quoted};
use itertools::Itertools;
use std::ops::Range;

impl<'a> Parser<'a> {
    pub fn table(
        &self,
        children: &mut Children<'a>,
        problems: &mut Vec<Diagnostic>,
    ) -> Parsed<TableSyntax> {
        let name = self.name(children.next()?);
        let (mut cell_types, mut by, mut interpolate) = (Vec::new(), Vec::new(), false);
        loop {
            let pair = children.next()?;
            match pair.as_rule() {
                Rule::type_ => cell_types.push(self.type_syntax(pair)?),
                Rule::name => by.push(self.name(pair)),
                Rule::k_interpolate => interpolate = true,
                _ => {
                    return Ok(TableSyntax {
                        name,
                        cell_types,
                        by,
                        interpolate,
                        rows: self.rows(pair, problems)?,
                    });
                }
            }
        }
    }

    /// Parses the rows from `start` to the end of this declaration.
    pub fn rows(&self, start: Pair, problems: &mut Vec<Diagnostic>) -> Parsed<Rows> {
        let start = start.range().start;
        let lines = layout::lines(&self.text[start..])
            .filter(|(_, line)| !layout::is_blank_or_comment(line));
        let mut lines = lines.map(|(offset, line)| {
            let span = self.span.within(layout::trimmed(line, start + offset));
            (span, cells(line.trim(), span))
        });
        let (heading_span, headings) = lines.next().unwrap_or((self.span, Ok(Vec::new())));
        let headings = headings?;
        let mut rows = read_headings(&headings, heading_span)?;
        for (span, cells) in lines {
            if is_flood(problems) {
                break;
            }
            let problem = match cells {
                Ok(cells) if is_filler(&cells) => continue,
                Ok(cells) if cells.len() == headings.len() => {
                    rows.rows.push(cells.into());
                    continue;
                }
                Ok(cells) => {
                    let has = counted(cells.len(), "cell");
                    let wants = counted(headings.len(), "column");
                    let help = "Give every column a cell, even a blank one. \
                        Write \\| for a bar inside a cell.";
                    let problem =
                        error!(TableShape, "this row has {has}, but the table has {wants}");
                    problem
                        .at(span)
                        .label(heading_span, "the columns")
                        .help(help)
                }
                Err(problem) => problem,
            };
            rows.complete = false;
            problems.push(problem);
        }
        Ok(rows)
    }

    fn axis(&self, pair: Pair<'a>) -> Parsed<HeadingSyntax> {
        let mut children = self.children(pair);
        let first = children.next()?;
        let die = children
            .take(Rule::die)
            .or_else(|| (first.as_rule() == Rule::die).then_some(first));
        let die = die.map(|die| self.die(&die)).transpose()?;
        Ok(HeadingSyntax {
            name: self.name(first),
            ty: self.optional_type(&mut children)?,
            die,
            default: None,
        })
    }
}

/// Tells whether a row is blank, or a ruled line such as `|---|---|`.
fn is_filler(cells: &[CellSyntax]) -> bool {
    cells.iter().all(|cell| cell.text.is_empty()) || cells.iter().all(|cell| is_ruled(&cell.text))
}

/// Tells whether a cell could be part of a ruled line.
pub fn is_ruled(cell: &str) -> bool {
    cell.contains('-') && cell.chars().all(|c| matches!(c, '-' | ':' | '+'))
}

fn cells(line: &str, span: Span) -> Parsed<Vec<CellSyntax>> {
    let pieces = pieces(line, span).ok_or_else(|| {
        let help = "Start a row with `|`. \
            A new declaration must not be indented more than the table's first line.";
        let problem = error!(
            TableShape,
            "this line is inside a table, but it is not a row"
        );
        problem.at(span).help(help)
    })?;
    let mut cells: Vec<CellSyntax> = pieces
        .into_iter()
        .map(|at| trimmed(line, at, span))
        .collect();
    // The last bar is optional, and a comment may follow it.
    cells.pop_if(|tail| layout::is_blank_or_comment(&tail.text));
    Ok(cells)
}

/// Finds a row's cells, and what follows its last bar.
pub fn pieces(line: &str, span: Span) -> Option<Vec<Range<usize>>> {
    // With no backslash every bar ends a cell, and a long table is read much faster without pest.
    if line.starts_with('|') && !line.contains('\\') {
        let bars = line
            .bytes()
            .positions(|byte| byte == b'|')
            .chain([line.len()]);
        return Some(
            bars.tuple_windows()
                .map(|(bar, next)| bar + 1..next)
                .collect(),
        );
    }
    let parser = Parser::new(line, span);
    let row = parser.try_parse(Rule::row)?.any()?;
    Some(row.into_inner().map(|piece| piece.range()).collect())
}

/// Makes a cell of the piece `at` in `text`, which stands at `span`.
fn trimmed(text: &str, at: Range<usize>, span: Span) -> CellSyntax {
    let content = layout::trimmed(&text[at.clone()], at.start);
    let written = &text[content.clone()];
    CellSyntax {
        text: if written.contains('\\') {
            written.replace(r"\|", "|").into()
        } else {
            written.into()
        },
        span: span.within(if content.is_empty() { at } else { content }),
    }
}

fn read_headings(cells: &[CellSyntax], span: Span) -> Parsed<Rows> {
    const HELP: &str = "A heading is a name with no spaces, then a colon and its type or unit, \
        as in `top_speed: mph`.";
    let mut rows = Rows {
        headings: Vec::new(),
        across: None,
        rows: Vec::new(),
        complete: true,
    };
    for (index, cell) in cells.iter().enumerate() {
        let parser = Parser::new(&cell.text, cell.span);
        let unreadable = |help| {
            let problem = error!(TableShape, "{} is not a column heading", quoted(&cell.text));
            problem.at(cell.span).help(help)
        };
        let children = parser.parse_all(Rule::heading);
        let mut children = children.map_err(|_| unreadable(HELP))?;
        let mut heading = parser.axis(children.next()?)?;
        if children.take(Rule::p_backslash).is_some() {
            if index > 0 {
                let help = r"Only the first heading can have the form `down \ across`.";
                return Err(unreadable(help));
            }
            rows.across = Some((parser.axis(children.next()?)?, cells[1..].to_vec()));
            rows.headings.push(heading);
            break;
        }
        heading.default = children
            .take(Rule::tail)
            .map(|default| trimmed(&cell.text, default.range(), cell.span));
        rows.headings.push(heading);
    }
    if rows.headings.is_empty() {
        return Err(error!(TableShape, "this table has no columns")
            .at(span)
            .help("Name them on the first row, as in `| name | cost |`."));
    }
    Ok(rows)
}
