//! Finds the lines of a vehicle's text that a key or a headed item takes up.

use std::ops::Range;
use toml_edit::{Item, Table};

/// A text that ends in a line break. Every position that this gives is the start of a line.
#[derive(Clone, Copy)]
pub struct Lines<'t>(pub &'t str);

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

impl<'t> Lines<'t> {
    /// Widens a stretch to whole lines.
    pub fn around(self, span: Range<usize>) -> Range<usize> {
        let start = self.0[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = self.0[span.end..].find('\n');
        start..rest.map_or(self.0.len(), |at| span.end + at + 1)
    }

    fn before(self, at: usize) -> impl Iterator<Item = &'t str> {
        self.0[..at].split_inclusive('\n').rev()
    }

    fn after(self, at: usize) -> impl Iterator<Item = &'t str> {
        self.0[at..].split_inclusive('\n')
    }

    pub fn comment_above(self, at: usize) -> Option<&'t str> {
        self.before(at).next().filter(|line| is_comment(line))
    }

    /// Goes back over any blank lines.
    pub fn before_blanks(self, at: usize) -> usize {
        let blanks = self.before(at).take_while(|line| is_blank(line));
        at - blanks.map(str::len).sum::<usize>()
    }

    /// Takes in the comments that touch these lines and nothing else.
    fn with_own_comments(self, lines: Range<usize>) -> Range<usize> {
        let length = |run: &mut dyn Iterator<Item = &str>, is_own_at_edge: bool| {
            let mut length = 0;
            for line in run {
                if !is_comment(line) {
                    return if is_blank(line) { length } else { 0 };
                }
                length += line.len();
            }
            if is_own_at_edge { length } else { 0 }
        };
        // Comments at the very top speak of the whole file.
        let above = length(&mut self.before(lines.start), false);
        lines.start - above..lines.end + length(&mut self.after(lines.end), true)
    }

    /// Gives the line of a table's heading, if it has one.
    pub fn heading(self, table: &Table) -> Option<Range<usize>> {
        let start = table.span()?.start;
        let has_one = !table.is_implicit() && !table.is_dotted();
        (has_one && self.0[start..].starts_with('[')).then(|| self.around(start..start))
    }

    /// Gives the lines of each of a table's values, in order, dotted ones included.
    pub fn values(self, table: &Table) -> Vec<Range<usize>> {
        let spans = table.get_values().into_iter();
        let spans = spans.filter_map(|(_, value)| value.span());
        let mut lines: Vec<_> = spans.map(|span| self.around(span)).collect();
        lines.sort_by_key(|line| line.start);
        lines
    }

    /// Gives each comment among a table's values, or after them and before the next heading.
    pub fn comments(self, start: usize, table: &Table) -> Vec<Range<usize>> {
        let (mut values, mut found, mut at) = (self.values(table), Vec::new(), start);
        values.reverse();
        while let Some(line) = self.after(at).next() {
            if let Some(value) = values.pop_if(|value| value.start == at) {
                at = value.end;
                continue;
            } else if is_comment(line) {
                found.push(at..at + line.len());
            } else if line.trim_start().starts_with('[') {
                break;
            }
            at += line.len();
        }
        found
    }

    /// Gives all that a table takes up, with the tables inside it. Others may stand between them.
    pub fn blocks(self, table: &Table) -> Vec<Range<usize>> {
        let mut blocks = match self.heading(table) {
            Some(heading) => {
                let end = self.values(table).pop().map_or(heading.end, |it| it.end);
                vec![self.with_own_comments(heading.start..end)]
            }
            None => self.values(table),
        };
        blocks.extend(table.iter().flat_map(|(_, item)| self.blocks_of(item)));
        blocks.sort_by_key(|block| block.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for block in blocks {
            let is_next = |last: &&mut Range<usize>| {
                let mut between = self.0[last.end.min(block.start)..block.start].lines();
                between.all(|line| is_blank(line) || is_comment(line) && !table.is_dotted())
            };
            match joined.last_mut().filter(is_next) {
                Some(last) => last.end = last.end.max(block.end),
                None => joined.push(block),
            }
        }
        joined
    }

    pub fn blocks_of(self, item: &Item) -> Vec<Range<usize>> {
        match item {
            Item::Table(table) => self.blocks(table),
            Item::ArrayOfTables(list) => list.iter().flat_map(|it| self.blocks(it)).collect(),
            _ => Vec::new(),
        }
    }
}

/// Splits a comment such as `# armor = 2` around its `=`, if it has that key.
pub fn commented_out<'l>(line: &'l str, key: &str) -> Option<(&'l str, &'l str)> {
    let (name, rest) = line.trim_start().strip_prefix('#')?.split_once('=')?;
    (name.trim().trim_matches(['"', '\'']) == key.trim_matches('"')).then_some((name, rest))
}
