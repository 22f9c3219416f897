//! Reads the tables of a web page.
//!
//! It works from the page's tags, not from a tree, so that time and memory stay in proportion to the
//! page however it nests, and each row knows its line.

use super::Contents;
use super::html_text::{ShownText, attribute, tokens, utf8};
use super::size::{self, MOST_COLUMNS};
use crate::formats::import::cell::is_caption;
use crate::formats::import::notes::GroupedNotes;
use crate::formats::import::raw::{Cover, RawRow, RawTable};
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::source::Span;
use crate::language::source::words::single_spaced;
use html5gum::{StartTag, Token};

pub fn is_html(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && tokens(text)
            .any(|token| matches!(token, Token::StartTag(tag) if **tag.name == *b"table"))
}

/// Finds the first place, from `least` on, at which no table is open.
pub fn end_of_tables(html: &str, least: usize) -> usize {
    let mut open = 0_usize;
    for token in tokens(html) {
        let (change, at) = match token {
            Token::StartTag(tag) => (isize::from(**tag.name == *b"table"), tag.span),
            Token::EndTag(tag) => (-isize::from(**tag.name == *b"table"), tag.span),
            _ => continue,
        };
        if open == 0 && at.start >= least {
            return least;
        }
        open = open.saturating_add_signed(change);
        if open == 0 && at.end >= least {
            return at.end;
        }
    }
    if open == 0 { least } else { html.len() }
}

pub fn read(html: &str, whole: Span) -> Outcome<Contents> {
    let mut page = PageReader::default();
    for token in tokens(html) {
        let at = |span: html5gum::Span<usize>| whole.within(span.start..span.end);
        let is_script = page.shown.is_in_script();
        match &token {
            Token::StartTag(tag) if !is_script => page.open(&utf8(&tag.name), tag, at(tag.span))?,
            Token::EndTag(tag) if !is_script => page.close(&utf8(&tag.name), at(tag.span)),
            _ => {}
        }
        page.shown.add(&token);
    }
    if let Some(table) = page.open.first() {
        let note = "this table is never closed, so the page may have been cut short";
        page.contents.notes.push((table.start, note.to_owned()));
    }
    while !page.open.is_empty() {
        page.close("table", whole.within(html.len()..html.len()));
    }
    page.contents.tables.sort_by_key(|table| table.header.span);
    Ok(page.contents)
}

#[derive(Default)]
struct PageReader {
    contents: Contents,
    shown: ShownText,
    /// The tables that are open, the outermost first.
    open: Vec<OpenTable>,
    /// The last heading, and a caption that has come since as a paragraph.
    heading: Option<String>,
    caption: Option<String>,
    cells: usize,
}

#[derive(Default)]
struct OpenTable {
    start: Span,
    table: RawTable,
    row: Option<OpenRow>,
    /// For each column, the rows that a cell above still covers.
    covered: Vec<usize>,
    is_in_head: bool,
    holds_table: bool,
    notes: GroupedNotes,
}

#[derive(Default)]
struct OpenRow {
    span: Span,
    cells: Vec<String>,
    covers: Vec<Option<Cover>>,
    /// The column of the cell whose text is being gathered.
    open: Option<usize>,
    has_data: bool,
}

impl PageReader {
    fn open(&mut self, name: &str, tag: &StartTag<usize>, at: Span) -> Result<(), Diagnostic> {
        if name == "table" {
            self.flush();
            if let Some(outer) = self.open.last_mut() {
                outer.holds_table = true;
            }
            let mut table = OpenTable {
                start: at,
                ..OpenTable::default()
            };
            table.table.title = self.caption.take().or_else(|| self.heading.clone());
            self.open.push(table);
            return size::check_cells(self.open.len() * MOST_COLUMNS, at);
        }
        if is_structure(name) || is_heading(name) || name == "p" && self.open.is_empty() {
            self.flush();
        }
        let Some(table) = self.open.last_mut() else {
            return Ok(());
        };
        match name {
            "thead" | "tbody" | "tfoot" => {
                table.end_row();
                table.covered.clear();
                table.is_in_head = name == "thead";
            }
            "tr" => {
                table.end_row();
                table.row = Some(OpenRow {
                    span: at,
                    ..OpenRow::default()
                });
                self.cells += table.covered.len() + 1;
            }
            "td" | "th" => self.cells += table.start_cell(name, tag, at)?,
            "a" if attribute(tag, "href").is_some() => {
                table.notes.add(
                    at,
                    || "a link's words".into(),
                    "are kept, but not its address",
                );
            }
            "img" | "svg" => {
                table.notes.add(
                    at,
                    || "a picture".into(),
                    "is left out, but for any words that it has",
                );
            }
            _ => {}
        }
        size::check_cells(self.cells, at)
    }

    fn close(&mut self, name: &str, at: Span) {
        if is_heading(name) {
            self.heading = Some(single_spaced(&self.shown.text)).filter(|it| !it.is_empty());
            self.caption = None;
        }
        if name == "caption"
            && let Some(open) = self.open.last_mut()
        {
            open.table.title = Some(self.shown.take());
        }
        if is_structure(name)
            || name == "table"
            || self.open.is_empty() && (name == "p" || is_heading(name))
        {
            self.flush();
        }
        if let Some(table) = self.open.pop_if(|_| name == "table") {
            return table.finish(&mut self.contents);
        }
        let Some(table) = self.open.last_mut() else {
            return;
        };
        match (name, &mut table.row) {
            ("td" | "th", Some(row)) => (row.open, row.span) = (None, row.span.to(at)),
            ("tr", _) => table.end_row(),
            ("thead", _) => {
                table.end_row();
                table.is_in_head = false;
            }
            _ => {}
        }
    }

    /// Gives the text so far to the cell that is open, or else to what is around it.
    fn flush(&mut self) {
        let text = self.shown.take();
        match self.open.last_mut() {
            _ if text.is_empty() => {}
            Some(OpenTable {
                row:
                    Some(OpenRow {
                        cells,
                        open: Some(column),
                        ..
                    }),
                ..
            }) => {
                if !cells[*column].is_empty() {
                    cells[*column].push(' ');
                }
                cells[*column] += &text;
            }
            Some(open) => {
                let last = open.table.rows.last().map_or(open.start, |row| row.span);
                open.notes
                    .add(last, || "text in no cell".into(), "is kept as a comment");
                open.table.remarks.push((last, text));
            }
            None => self.caption = Some(text).filter(|text| is_caption(text)),
        }
    }
}

fn is_structure(name: &str) -> bool {
    matches!(
        name,
        "caption" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th"
    )
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

impl OpenTable {
    /// Returns the number of columns that the cell takes.
    fn start_cell(
        &mut self,
        name: &str,
        tag: &StartTag<usize>,
        at: Span,
    ) -> Result<usize, Diagnostic> {
        let span = |name| attribute(tag, name)?.trim().parse::<usize>().ok();
        let row = self.row.get_or_insert_with(|| OpenRow {
            span: at,
            ..OpenRow::default()
        });
        while self
            .covered
            .get(row.cells.len())
            .is_some_and(|&rows| rows > 0)
        {
            row.push(Some(Cover::Above));
        }
        let (first, width) = (
            row.cells.len(),
            span("colspan").unwrap_or(1).clamp(1, MOST_COLUMNS),
        );
        if first >= MOST_COLUMNS {
            return Err(size::too_wide(row.span));
        }
        row.push(None);
        (1..width).for_each(|_| row.push(Some(Cover::Left)));
        (row.open, row.span) = (Some(first), row.span.to(at));
        row.has_data |= name == "td" && !self.is_in_head;
        // A `rowspan` of 0 runs to the end of its group of rows.
        let height = span("rowspan").map_or(1, |rows| if rows == 0 { usize::MAX } else { rows });
        self.covered
            .resize(self.covered.len().max(first + width), 0);
        self.covered[first..first + width].fill(height);
        Ok(width)
    }

    fn end_row(&mut self) {
        let Some(mut row) = self.row.take() else {
            return;
        };
        let last = self.covered.iter().rposition(|&rows| rows > 0);
        for column in row.cells.len()..last.map_or(0, |last| last + 1) {
            row.push((self.covered[column] > 0).then_some(Cover::Above));
        }
        self.covered
            .iter_mut()
            .for_each(|rows| *rows = rows.saturating_sub(1));
        if row.covers.iter().all(Option::is_none) {
            row.covers.clear();
        }
        self.table.rows.push(RawRow {
            covers: row.covers.into(),
            is_heading: !row.has_data,
            ..RawRow::new(row.span, row.cells)
        });
    }

    fn finish(mut self, contents: &mut Contents) {
        self.end_row();
        let mut table = self.table;
        table.rows.retain(|row| row.width() > 0);
        let rows = table.rows.iter().filter(|row| row.filled().count() > 1);
        if self.holds_table && rows.count() < 2 || table.rows.is_empty() {
            let note = "this table only lays out the page, so its own text is left out";
            contents
                .notes
                .extend(table.rows.first().map(|row| (row.span, note.to_owned())));
            return;
        }
        if self.holds_table {
            let note = "a table inside this one is taken out, and imported by itself";
            contents.notes.push((self.start, note.to_owned()));
        }
        table.header = table.rows.remove(0);
        // A page shows every cell, whether or not it has a heading.
        let widest = table.rows.iter().map(RawRow::width).max().unwrap_or(0);
        table
            .header
            .cells
            .resize(widest.max(table.header.cells.len()), String::new());
        self.notes.move_to(&mut contents.notes);
        contents.tables.push(table);
    }
}

impl OpenRow {
    fn push(&mut self, cover: Option<Cover>) {
        self.cells.push(String::new());
        self.covers.push(cover);
    }
}
