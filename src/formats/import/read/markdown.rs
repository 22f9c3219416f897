//! Reads every table of a Markdown file, each under its heading.
//!
//! GitHub drops the cells that have no heading, and shows rows with no ruled line as a paragraph.
//! Such lines are parsed again here, one at a time, so that nothing is lost.

use super::inline::{InlineText, address};
use super::size::{self, MOST_COLUMNS};
use super::{Contents, html, pointers};
use crate::formats::import::cell::is_caption;
use crate::formats::import::notes::GroupedNotes;
use crate::formats::import::raw::{LinkKind, RawRow, RawTable};
use crate::language::diagnostic::Outcome;
use crate::language::source::Span;
use crate::language::source::words::quoted;
use crate::language::syntax::{is_ruled, layout};
use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;

/// A table has a ruled line under its headings, a bar at both ends of each row, or HTML's tags.
pub fn has_table(text: &str) -> bool {
    let is_barred = |line: &str| line.len() > 2 && line.starts_with('|') && line.ends_with('|');
    let mut pairs = text.lines().map(unquoted).tuple_windows();
    pairs.any(|(header, next)| {
        header.contains('|') && (is_rule(next) || is_barred(header) && is_barred(next))
    }) || text
        .lines()
        .any(|line| line.trim_start().starts_with("<table"))
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && is_ruled(&line.replace(['|', ' ', '\t'], ""))
}

/// Strips a line's indentation and the marks of a block quotation.
fn unquoted(line: &str) -> &str {
    line.trim().trim_start_matches(['>', ' '])
}

fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS;
    Parser::new_ext(text, options).into_offset_iter()
}

/// `note` is the file's name, by which links know it.
pub fn read(text: &str, whole: Span, note: &str) -> Outcome<Contents> {
    let mut reader = MarkdownReader {
        text,
        whole,
        note,
        contents: Contents::default(),
        next: RawTable::default(),
        is_open: false,
        notes: GroupedNotes::default(),
    };
    let (mut events, mut done) = (events(text), 0);
    while let Some((event, at)) = events.next() {
        match event {
            _ if at.start < done => {}
            Event::Start(Tag::TableHead) => {
                let header = reader.row(&mut events, at)?;
                reader.start_table(header);
            }
            Event::Start(Tag::TableRow) => {
                let row = reader.row(&mut events, at.clone())?;
                reader.add_row(row, unquoted(&text[at]));
            }
            Event::Start(Tag::Heading { .. }) if !text[at.clone()].starts_with('|') => {
                reader.set_title(reader.plain(&text[at.clone()]));
                done = at.end;
            }
            Event::Start(tag @ (Tag::Paragraph | Tag::CodeBlock(_) | Tag::Heading { .. })) => {
                reader.is_open &= !matches!(tag, Tag::CodeBlock(_));
                done = at.end;
                reader.add_lines(at)?;
            }
            Event::Start(Tag::HtmlBlock) => done = reader.add_html(at)?,
            // The lines of a tight list are in no paragraph.
            Event::Text(_) => {
                done = text[at.start..]
                    .find('\n')
                    .map_or(text.len(), |end| at.start + end);
                let start = text[..at.start].rfind('\n').map_or(0, |start| start + 1);
                reader.add_lines(start..done)?;
            }
            _ => {}
        }
    }
    reader.notes.move_to(&mut reader.contents.notes);
    let mut contents = reader.contents;
    if let [only] = &mut contents.tables[..] {
        only.addresses.push(address(note, ""));
    }
    Ok(contents)
}

struct MarkdownReader<'m> {
    text: &'m str,
    whole: Span,
    note: &'m str,
    contents: Contents,
    /// What has been said so far of the table to come.
    next: RawTable,
    /// Whether no text has come since the last table, so that more rows would go on with it.
    is_open: bool,
    notes: GroupedNotes,
}

impl MarkdownReader<'_> {
    fn plain(&self, markdown: &str) -> String {
        let mut inline = InlineText::new(markdown, self.note);
        events(markdown).for_each(|(event, at)| inline.add(&event, &at));
        inline.take().0
    }

    /// Reads the row of a table that starts at `at`.
    fn row<'e>(
        &mut self,
        events: &mut impl Iterator<Item = (Event<'e>, Range<usize>)>,
        at: Range<usize>,
    ) -> Outcome<RawRow> {
        let line = layout::trimmed(&self.text[at.clone()], at.start);
        let (row, end) = self.cells(events, self.text, self.whole.within(line.clone()));
        let rest = self.text.get(end..line.end).unwrap_or("");
        if row.cells.len() > MOST_COLUMNS || rest.contains(|c: char| c != '|' && !c.is_whitespace())
        {
            return self.row_alone(line);
        }
        Ok(row)
    }

    /// Reads one line as a row, under headings that are made wide enough for it.
    fn row_alone(&mut self, at: Range<usize>) -> Outcome<RawRow> {
        let (line, span) = (unquoted(&self.text[at.clone()]), self.whole.within(at));
        let bars = line.matches('|').count();
        if bars > MOST_COLUMNS + 1 {
            return Err(size::too_wide(span).into());
        }
        let rule = "|-".repeat(bars + 1);
        let table = format!(
            "{rule}|\n{rule}|\n|{}",
            line.strip_prefix('|').unwrap_or(line)
        );
        let mut events =
            events(&table).skip_while(|(event, _)| *event != Event::Start(Tag::TableRow));
        let mut row = self.cells(&mut events, &table, span).0;
        row.cells.truncate(row.width());
        Ok(row)
    }

    /// Reads cells to the end of a row, and tells where in `source` the last one ends.
    fn cells<'e>(
        &mut self,
        events: &mut impl Iterator<Item = (Event<'e>, Range<usize>)>,
        source: &str,
        span: Span,
    ) -> (RawRow, usize) {
        let mut inline = InlineText::new(source, self.note);
        let (mut cells, mut links, mut end) = (Vec::new(), Vec::new(), 0);
        for (event, at) in events {
            match event {
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => break,
                Event::End(TagEnd::TableCell) => {
                    let (text, mut own) = inline.take();
                    own.iter_mut().for_each(|link| link.column = cells.len());
                    links.extend(own);
                    cells.push(text);
                    end = end.max(at.end);
                }
                event => inline.add(&event, &at),
            }
        }
        if inline.has_picture {
            let outcome = "is left out, but for any words that it has";
            self.notes.add(span, || "a picture".into(), outcome);
        }
        let links = links.into();
        (
            RawRow {
                links,
                ..RawRow::new(span, cells)
            },
            end,
        )
    }

    fn start_table(&mut self, header: RawRow) {
        self.notes.move_to(&mut self.contents.notes);
        let title = self.next.title.clone();
        let mut table = std::mem::replace(
            &mut self.next,
            RawTable {
                title,
                ..RawTable::default()
            },
        );
        if let Some(title) = &table.title {
            table.addresses = vec![address(self.note, title), pointers::by_title(title)];
        }
        table.header = RawRow {
            is_heading: header.width() > 0,
            ..header
        };
        self.contents.tables.push(table);
        self.is_open = true;
    }

    fn add_row(&mut self, mut row: RawRow, line: &str) {
        let Some(table) = self.contents.tables.last_mut() else {
            return;
        };
        if let Some(block) = block_id(line) {
            table.addresses.push(address(self.note, block));
        } else if !line.contains('|') && table.header.cells.len() > 1 {
            let outcome = "is on a line with no bars, so it is kept as a comment and not as a row";
            self.notes.add(row.span, || quoted(&row.text()), outcome);
            table.remarks.push((row.span, row.text()));
        } else if is_rule(line) && line.contains("---") {
            if let Some(above) = table.rows.last_mut() {
                above.is_heading = true;
            }
        } else {
            // A link in a further column says more about a result, and does not stand for it.
            let is_result = |at: usize| at < 2 || table.header.cell(at) == table.header.cell(1);
            for link in &mut row.links {
                if link.kind == LinkKind::Alone && !is_result(link.column) {
                    link.kind = LinkKind::Mention;
                }
            }
            table.rows.push(row);
        }
    }

    /// Reads the lines of a paragraph or of a block of code, some of which may be rows.
    fn add_lines(&mut self, block: Range<usize>) -> Outcome<()> {
        let lines = layout::lines(&self.text[block.clone()]).collect_vec();
        for (index, &(start, written)) in lines.iter().enumerate() {
            let (line, at) = (
                unquoted(written),
                layout::trimmed(written, block.start + start),
            );
            let below = lines.get(index + 1).map_or("", |(_, line)| unquoted(line));
            let is_barred = line.starts_with('|') || index > 0 && line.contains('|');
            let is_header = line.contains('|') && is_rule(below);
            let is_empty = self
                .contents
                .tables
                .last()
                .is_some_and(|it| it.rows.is_empty());
            match self.contents.tables.last_mut().filter(|_| self.is_open) {
                _ if line.is_empty() || line.starts_with("```") || line.starts_with("~~~") => {}
                Some(_) if is_empty && is_rule(line) => {}
                Some(_) if block_id(line).is_some() || is_barred && !is_header => {
                    let row = self.row_alone(at)?;
                    if index == 0 && is_barred {
                        let outcome = "is taken to go on with the table above it";
                        self.notes.add(
                            row.span,
                            || format!("the row {}", quoted(&row.text())),
                            outcome,
                        );
                    }
                    self.add_row(row, line);
                }
                _ if is_header || line.starts_with('|') && below.contains('|') => {
                    let header = self.row_alone(at)?;
                    self.start_table(header);
                }
                _ => self.add_prose(line, self.whole.within(at)),
            }
        }
        Ok(())
    }

    fn set_title(&mut self, title: String) {
        self.next.title = Some(title);
        self.next.description.clear();
        self.is_open = false;
    }

    fn add_prose(&mut self, line: &str, span: Span) {
        if line.starts_with('|') {
            let outcome = "looks like a row, but is in no table, so it is left out";
            return self.notes.add(span, || quoted(line), outcome);
        }
        let is_bold = line.len() > 4
            && line.starts_with("**")
            && line[2..].find("**") == Some(line.len() - 4);
        let words = self.plain(line);
        if is_bold || line.starts_with("# ") || line.starts_with("## ") || is_caption(&words) {
            return self.set_title(words);
        }
        // Only the last few lines are likely to be about the table.
        let description = &mut self.next.description;
        description.drain(..description.len().saturating_sub(2));
        description.extend(Some(words).filter(|words| !words.is_empty()));
        self.is_open = false;
    }

    /// Returns where the HTML ends, which is past any blank lines inside its tables.
    fn add_html(&mut self, block: Range<usize>) -> Outcome<usize> {
        let written = unquoted(&self.text[block.clone()]);
        if let Some(comment) = written.strip_prefix("<!--") {
            let clause = comment.trim_end_matches("-->").trim();
            self.next.interpolate |= clause == "interpolate";
            let keys = clause
                .strip_prefix("by ")
                .into_iter()
                .flat_map(|keys| keys.split(','));
            self.next.by.extend(keys.map(|key| key.trim().to_owned()));
            return Ok(block.end);
        }
        if !html::is_html(written) {
            // Markdown takes the lines that follow a tag, such as `<details>`, for more HTML.
            return self.add_lines(block.clone()).map(|()| block.end);
        }
        let end = block.start + html::end_of_tables(&self.text[block.start..], block.len());
        let page = html::read(
            &self.text[block.start..end],
            self.whole.within(block.start..end),
        )?;
        self.contents.notes.extend(page.notes);
        for mut table in page.tables {
            table.title = table.title.or_else(|| self.next.title.clone());
            self.contents.tables.push(table);
        }
        self.is_open = false;
        Ok(end)
    }
}

/// Reads a line such as `^gems`, by which Obsidian names the table above it.
fn block_id(line: &str) -> Option<&str> {
    let is_id =
        |id: &str| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    Some(unquoted(line)).filter(|line| line.strip_prefix('^').is_some_and(is_id))
}
