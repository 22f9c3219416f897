//! Mends half-typed text until the real parser takes it. Nothing else guesses from loose tokens.

use super::site::{Site, line_around, line_before};
use crate::language::diagnostic::Code;
use crate::language::source::{FileId, Span};
use crate::language::syntax::tree::DeclarationKind;
use crate::language::syntax::{self, ParsedFile};
use itertools::Itertools;
use std::ops::Range;
use unicode_normalization::char::is_combining_mark;

/// Edits to a text, in order and with no overlap.
/// Those before the cursor keep the length, so the cursor stays put.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Repair(Vec<(Range<usize>, String)>);

impl Repair {
    fn with(mut self, range: Range<usize>, text: &str) -> Repair {
        let is_earlier = |old: &Range<usize>| (old.start, old.end) <= (range.start, range.end);
        let position = self.0.partition_point(|(old, _)| is_earlier(old));
        self.0.insert(position, (range, text.to_owned()));
        self
    }

    /// Puts the placeholder, if there is one, in place of a word.
    fn placing(word: &Range<usize>, placeholder: Option<&str>) -> Repair {
        let edit = placeholder.map(|text| (word.clone(), text.to_owned()));
        Repair(Vec::from_iter(edit))
    }

    /// Cuts a stretch out, and ends what comes before it with `ending`.
    fn ending(self, cut: Range<usize>, ending: &str) -> Repair {
        // The space keeps the last name short of the edit's end, which maps to the end of the cut.
        if cut.is_empty() && ending.is_empty() {
            self
        } else {
            self.with(cut, &format!("{ending} "))
        }
    }

    fn blanking(self, range: Range<usize>) -> Repair {
        self.with(range.clone(), &" ".repeat(range.len()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    fn apply_within(&self, text: &str, mut rest: Range<usize>) -> String {
        let mut repaired = String::new();
        for (range, new) in &self.0 {
            repaired.extend([&text[rest.start..range.start], new]);
            rest.start = range.end;
        }
        repaired + &text[rest]
    }

    /// Finds where a stretch of the repaired text is in the original.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let undo = |offset: usize, (old, new): &(Range<usize>, String)| match offset
            .checked_sub(old.start)
        {
            None | Some(0) => offset,
            Some(inside) if inside < new.len() => old.start,
            Some(past) => old.end + past - new.len(),
        };
        self.0.iter().fold(range.start, undo)..self.0.iter().fold(range.end, undo)
    }
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// Finds the word at the cursor, which may be empty. The digits of `3kg` are no part of it.
pub fn word_around(text: &str, cursor: usize) -> Range<usize> {
    let before = &text[text[..cursor].trim_end_matches(is_letter).len()..cursor];
    let letters = before.trim_start_matches(|c: char| c.is_ascii_digit());
    let start = cursor - letters.len();
    start..text.len() - text[cursor..].trim_start_matches(is_letter).len()
}

/// Mends the declaration at a site, keeping as much as it can of what surrounds `word`.
pub fn rules(
    text: &str,
    site: &Site,
    word: Range<usize>,
    placeholder: Option<&str>,
) -> Option<Repair> {
    const MOST_CUTS: usize = 8;
    let placed = Repair::placing(&word, placeholder);
    let Range { start, end } = site.range;
    if line_before(text, word.start).trim_start().starts_with('|') {
        return Some(row(text, start, &word, placed));
    }
    if placeholder.is_none() && !matches!(site.declaration?.kind, DeclarationKind::Broken(_)) {
        return Some(placed);
    }
    let brackets = text.get(word.end..end)?.rmatch_indices([')', ']', '}']);
    let brackets = brackets.take(MOST_CUTS).map(|(at, _)| word.end + at + 1);
    let cuts = [end].into_iter().chain(brackets).chain([word.end]);
    let mut attempts: Vec<(Repair, usize)> = cuts.map(|cut| (placed.clone(), cut)).collect();
    // The mistake may be before the word, so the last attempt keeps only the path that ends in it.
    let path = text[..word.start]
        .trim_end_matches(|c| is_letter(c) || c == '.')
        .len();
    if let Some(equals) = text.get(start..path).and_then(|head| head.find('=')) {
        attempts.push((placed.blanking(start + equals + 1..path), word.end));
    }
    for (repair, cut) in attempts {
        let (quote, closers) = unclosed(&repair.apply_within(text, start..cut), false);
        // A text that is never closed would swallow all that follows the cursor.
        if !quote.is_empty() && cut > word.end {
            continue;
        }
        for filler in ["", " 0", " = 0"] {
            for last in ["", " = 0", ": 0", " | _", " as plain"] {
                let ending = format!("{quote}{filler}{closers}{last}");
                let repair = repair.clone().ending(cut..end, &ending);
                if parses(&repair.apply_within(text, start..end)) {
                    return Some(repair);
                }
            }
        }
    }
    None
}

/// Says whether a declaration parses. It is taken out of its block, so it may be misplaced.
fn parses(declaration: &str) -> bool {
    let file = ParsedFile::parse(FileId::default(), declaration);
    let (mut problems, mut parsed) = (file.problems.iter(), file.declarations.iter());
    problems.all(|problem| problem.code == Code::Misplaced)
        || parsed.all(|each| !matches!(each.kind, DeclarationKind::Broken(_)))
}

/// Closes what is open in the cell that holds `word`, and gives its row a cell for every heading.
fn row(text: &str, table_start: usize, word: &Range<usize>, mut repair: Repair) -> Repair {
    let bars = |line: &str| line.matches('|').count() - line.matches("\\|").count();
    let cells =
        |line: &str| bars(line) - usize::from(line.trim_end().ends_with('|') && bars(line) > 0);
    let line = line_around(text, word.start);
    let (before, after) = (&text[..word.start], &text[word.end..line.end]);
    let start = before.rfind('|').map_or(line.start, |bar| bar + 1);
    let end = word.end + after.find('|').unwrap_or(after.len());
    let cell = repair.apply_within(text, start..end);
    let (quote, closers) = unclosed(&cell, false);
    // A cell may hold a name such as `6" gun`, which has nothing to close.
    if syntax::formula(&format!("{cell}{quote}{closers}"), Span::default()).is_ok() {
        repair = repair.ending(end..end, &format!("{quote}{closers}"));
    }

    let headings = text[table_start..]
        .lines()
        .find(|line| line.trim_start().starts_with('|'));
    let row = repair.apply_within(text, line.clone());
    let missing = headings.map_or(0, cells).saturating_sub(cells(&row));
    let blank = if row.trim_end().ends_with('|') {
        " -- |"
    } else {
        " | --"
    };
    repair.ending(line.end..line.end, &blank.repeat(missing))
}

/// Mends the line of a vehicle that holds `word`, and blanks any other line that can't be read.
pub fn vehicle(text: &str, word: Range<usize>, placeholders: &[Option<&str>]) -> Option<Repair> {
    const MOST_ROUNDS: usize = 4;
    let line = line_around(text, word.start);
    let mut attempts = Vec::new();
    // Each triple says where to look for open brackets, where to cut, and where the text goes on.
    for (start, cut, end) in [
        (line.start, line.end, line.end),
        (line.start, word.end, line.end),
        (0, word.end, text.len()),
    ] {
        for &placeholder in placeholders {
            let placed = Repair::placing(&word, placeholder);
            let (quote, closers) = unclosed(&placed.apply_within(text, start..cut), true);
            if quote.is_empty() || cut == word.end {
                for (filler, closers) in [
                    ("", ""),
                    ("", &*closers),
                    (" = 0", &closers),
                    (": 0", &closers),
                    (": 0,", ""),
                ] {
                    let ending = format!("{quote}{filler}{closers}");
                    attempts.push(placed.clone().ending(cut..end, &ending));
                }
            }
        }
    }
    for _ in 0..MOST_ROUNDS {
        let mut mended = Vec::new();
        for repair in attempts {
            let Err(problems) = super::vehicle::read(FileId::default(), &repair.apply(text)) else {
                return Some(repair);
            };
            let places = problems.iter().filter_map(|problem| problem.span());
            let starts =
                places.map(|at| text.floor_char_boundary(repair.original(at.range()).start));
            let lines = starts.sorted().map(|at| line_around(text, at));
            let lines = lines.dedup().collect_vec();
            let is_untouched = |bad: &Range<usize>| {
                let mut edits = repair.0.iter();
                edits.all(|(old, _)| old.end < bad.start || bad.end < old.start)
            };
            if lines.iter().all(|bad| *bad != line && is_untouched(bad)) {
                mended.push(lines.into_iter().fold(repair, Repair::blanking));
            }
        }
        attempts = mended;
    }
    None
}

/// Gives the quote that `code` ends inside, if any, and what closes its brackets and phrases.
fn unclosed(code: &str, is_vehicle: bool) -> (&'static str, String) {
    let mut awaited: Vec<&str> = Vec::new();
    let mut rest = code;
    while let Some(c) = rest.chars().next() {
        let innermost = awaited.last().copied();
        let is_quoted = matches!(innermost, Some("\"" | "'"));
        let length = match c {
            '\\' if innermost == Some("\"") => rest.ceil_char_boundary(2),
            '#' if !is_quoted => rest.find('\n').unwrap_or(rest.len()),
            c if is_letter(c) => rest.len() - rest.trim_start_matches(is_letter).len(),
            c => c.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            _ if Some(token) == innermost => _ = awaited.pop(),
            "{" if !(is_quoted && is_vehicle) => awaited.push("}"),
            _ if is_quoted => {}
            "\"" => awaited.push("\""),
            "'" if is_vehicle => awaited.push("'"),
            "(" => awaited.push(")"),
            "[" => awaited.push("]"),
            ")" | "]" | "}" => {
                let opened = awaited.iter().rposition(|&closer| closer == token);
                awaited.truncate(opened.unwrap_or(0))
            }
            _ if is_vehicle => {}
            "if" => awaited.extend(["else", "then"]),
            "for" if innermost == Some("if") => awaited.push("in"),
            "for" if awaited.iter().any(|closer| matches!(*closer, ")" | "]")) => {
                awaited.extend(["if", "in"])
            }
            "least" | "greatest" => awaited.extend(["where", "to", "from"]),
            _ => {}
        }
    }
    let quote = awaited.pop_if(|closer| matches!(*closer, "\"" | "'"));
    let closers = awaited.into_iter().rev().map(|closer| match closer.len() {
        1 => closer.to_owned(),
        _ => format!(" {closer} 0"),
    });
    (quote.unwrap_or(""), closers.collect())
}
