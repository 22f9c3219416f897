//! Detects how a spreadsheet was saved as CSV: its delimiter and its decimal mark.

use super::read::{CsvCell, read_rows};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::Span;
use crate::language::syntax::is_usual_number;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    /// The decimal mark, if the file shows one. It only settles numbers such as `1,500`.
    decimal: Option<char>,
}

/// A number that can be read in two ways.
#[derive(Debug, PartialEq, Eq)]
pub struct Ambiguous(String);

impl Dialect {
    /// Detects the dialect of a file from its text, or from its first lines.
    pub fn of(sample: &str) -> Dialect {
        // A table of results starts in this way, and its texts may hold any other delimiter.
        let own = sample.starts_with("title,ruleset,").then_some(b',');
        let declared = own.or_else(|| declared_delimiter(sample.lines().next()?));
        // A delimiter that is not in the sample splits no row, so it is not tried.
        let scores = b",|;\t"
            .iter()
            .filter(|&&d| sample.contains(char::from(d)))
            .map(|&d| (regularity(first_rows(sample, d).map(|row| row.len())), d))
            .filter(|&(rows, _)| rows > 0);
        // The last delimiter wins a tie, since decimal commas can pass for delimiters.
        let likeliest = || {
            scores
                .max_by_key(|&(rows, _)| rows)
                .map_or(b',', |(_, d)| d)
        };
        let delimiter = declared.unwrap_or_else(likeliest);
        let cells: Vec<CsvCell> = first_rows(sample, delimiter).flatten().collect();
        let marks = |bare_only, mark| {
            requires_mark(cells.iter().map(|cell| cell.text.as_str()), bare_only, mark)
        };
        // Words such as `2.0 Turbo` are enough to raise a doubt, but not to settle one.
        let decimal = match (marks(false, '.'), marks(false, ',')) {
            (_, false) if delimiter == b',' || marks(true, '.') => Some('.'),
            (false, true) if delimiter != b',' && marks(true, ',') => Some(','),
            _ => None,
        };
        Dialect { delimiter, decimal }
    }

    /// Detects one table's dialect. Without semicolons or decimal commas, it assumes a point.
    pub fn of_table<'c>(
        cells: impl Iterator<Item = &'c str> + Clone,
        has_semicolons: bool,
        stated: Option<char>,
    ) -> Dialect {
        let marks = |bare_only, mark| requires_mark(cells.clone(), bare_only, mark);
        let shown = || match (marks(false, '.'), marks(false, ',')) {
            (_, false) if !has_semicolons || marks(true, '.') => Some('.'),
            (false, true) if has_semicolons || marks(true, ',') => Some(','),
            _ => None,
        };
        Dialect {
            delimiter: if has_semicolons { b';' } else { b',' },
            decimal: stated.or_else(shown),
        }
    }

    pub fn has_point(&self) -> bool {
        self.decimal == Some('.')
    }

    /// Gives a number a decimal point and no thousands marks: `1.234,5 kg` becomes `1234.5 kg`.
    /// A cell that is not a number in either style is left as it is.
    pub fn number<'a>(&self, cell: &'a str) -> Result<Cow<'a, str>, Ambiguous> {
        let Some(at) = digits(cell).filter(|_| cell.contains(['.', ',', '\'', '’'])) else {
            return Ok(cell.into());
        };
        let written = &cell[at.clone()];
        let plain = match (read_with_mark(written, '.'), read_with_mark(written, ',')) {
            (Some(point), Some(comma)) if point != comma => match self.decimal {
                Some('.') => point,
                Some(_) => comma,
                None => return Err(Ambiguous(written.to_owned())),
            },
            (Some(plain), _) | (_, Some(plain)) => plain,
            (None, None) => return Ok(cell.into()),
        };
        Ok(format!("{}{plain}{}", &cell[..at.start], &cell[at.end..]).into())
    }
}

impl Ambiguous {
    pub fn error(&self, span: Span) -> Diagnostic {
        let (written, whole) = (&self.0, self.0.replace(['.', ','], ""));
        let help = format!(
            "This file does not show which it means. \
             Write {whole} for the one, or {written}0 for the decimal."
        );
        let problem = error!(
            AmbiguousNumber,
            "`{written}` could be a decimal or a number in thousands"
        );
        problem.at(span).help(help)
    }
}

/// Reads Excel's `sep=;` line.
pub fn declared_delimiter(line: &str) -> Option<u8> {
    let line = line.trim_end_matches(['\r', '\n']).trim_matches('"');
    match line.as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] => Some(*delimiter),
        _ => None,
    }
}

fn first_rows(sample: &str, delimiter: u8) -> impl Iterator<Item = Vec<CsvCell>> {
    const MOST_ROWS: usize = 1_000;
    read_rows(sample, delimiter).take(MOST_ROWS)
}

/// Counts the rows that have the commonest number of cells, among those that have several.
pub fn regularity(widths: impl Iterator<Item = usize>) -> usize {
    let mut widths: Vec<usize> = widths.filter(|&width| width > 1).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b);
    runs.map(<[usize]>::len).max().unwrap_or(0)
}

/// Tells whether any of these cells can only be read with this decimal mark.
fn requires_mark<'c>(cells: impl Iterator<Item = &'c str>, bare_only: bool, mark: char) -> bool {
    let mut numbers = cells
        .map(str::trim)
        .filter(|cell| cell.contains(['.', ',']))
        // Most numbers are sound with a point, which is quick to see.
        .filter(|cell| mark == '.' || !is_usual_number(cell));
    numbers.any(|cell| {
        digits(cell).map(|at| &cell[at]).is_some_and(|digits| {
            (!bare_only || cell.trim_matches(['-', '%', ' ']) == digits)
                && read_with_mark(digits, mark).is_some()
                && read_with_mark(digits, other_mark(mark)).is_none()
        })
    })
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn is_group_separator(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’')
}

/// Finds a cell's number, if nothing but a sign or a symbol comes before it.
fn digits(cell: &str) -> Option<Range<usize>> {
    let start = cell.find(|c: char| c.is_alphanumeric() || matches!(c, '.' | ','))?;
    let rest = &cell[start..];
    let run = rest
        .find(|c: char| !(c.is_ascii_digit() || matches!(c, '.' | ',') || is_group_separator(c)))
        .unwrap_or(rest.len());
    Some(start..start + rest[..run].rfind(|c: char| c.is_ascii_digit())? + 1)
}

/// Returns the number without its thousands marks, if it is valid with this decimal mark.
fn read_with_mark(written: &str, mark: char) -> Option<String> {
    let (units, decimals) = written
        .split_once(mark)
        .map_or((written, None), |(units, rest)| (units, Some(rest)));
    let groups: Vec<&str> = units
        .split(|c| c == other_mark(mark) || is_group_separator(c))
        .collect();
    let (first, thousands) = groups.split_first()?;
    let leads = thousands.is_empty() || (1..=3).contains(&first.len()) && !first.starts_with('0');
    let fits = leads && thousands.iter().all(|group| group.len() == 3);
    let units = if units.is_empty() {
        "0".to_owned()
    } else {
        groups.concat()
    };
    match decimals {
        None => fits.then_some(units),
        Some(decimals) => (fits && decimals.bytes().all(|b| b.is_ascii_digit()))
            .then(|| format!("{units}.{decimals}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delimiter_is_the_one_that_makes_a_table() {
        let delimiter = |sample| char::from(Dialect::of(sample).delimiter);
        assert_eq!(delimiter("a,b\n1,x; y\n2,z; w\n"), ',');
        assert_eq!(delimiter("Carts, wagons\n\nmass;cost\n1,5;2\n2,5;3\n"), ';');
        assert_eq!(delimiter("mass, kg;cost\n1,5;2\n2,5;3\n"), ';');
        assert_eq!(delimiter("a\tb\n1,5\t2\n"), '\t');
        assert_eq!(delimiter("sep=;\na,b,c\n"), ';');
        assert_eq!(delimiter("name\nCart\n"), ',');
    }

    #[test]
    fn a_number_with_one_reading_needs_no_evidence() {
        let dialect = Dialect::of("a;b\n");
        let cells = [
            "1,5 t",
            "-0,125",
            "1.234,5",
            "$1,234.5",
            "1.234.567",
            "1\u{a0}234,5",
            "12.5%",
            "1,2,3",
            "Mk 1,5",
        ];
        let read = [
            "1.5 t", "-0.125", "1234.5", "$1234.5", "1234567", "1234.5", "12.5%", "1,2,3", "Mk 1,5",
        ];
        assert_eq!(cells.map(|cell| dialect.number(cell).unwrap()), read);
    }

    #[test]
    fn three_decimals_are_settled_by_the_rest_of_the_file() {
        let read = |sample, cell| Dialect::of(sample).number(cell).ok().map(Cow::into_owned);
        assert_eq!(read("a,b\n1,2\n", "1,500").as_deref(), Some("1500"));
        assert_eq!(read("a;b\n1,5;2\n", "1,500").as_deref(), Some("1.500"));
        assert_eq!(read("a;b\n1,5;2\n", "1.500").as_deref(), Some("1500"));
        assert_eq!(read("a;b\n1.5;2\n", "1.500").as_deref(), Some("1.500"));
        assert_eq!(read("a;b\n1;2\n", "1.500"), None);
        assert_eq!(read("a;b\n2.0 Turbo;2\n", "1.500"), None);
        assert_eq!(read("a,b\n\"1,5\",2\n", "1,500"), None);
    }
}
