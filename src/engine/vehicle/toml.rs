//! Reads a vehicle's TOML, keeping the place of every key and value.

use super::toml_errors::syntax_error;
use super::{Data, Entry, Record, size};
use crate::language::diagnostic::{Diagnostic, Outcome};
use crate::language::source::words::compose;
use crate::language::source::{FileId, Span};
use crate::language::syntax::layout;
use crate::language::syntax::tree::Name;
use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue, Error};
use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

pub fn read(file: FileId, text: &str) -> Outcome<Record> {
    let whole = Span::new(file, 0..text.len());
    size::check_toml(text, whole, false)?;
    let spaced = with_plain_spaces(text);
    let (table, mut errors) = DeTable::parse_recoverable(&spaced);
    errors.retain(|error| !is_non_ascii_key(error, text));
    // One mistake often trips the reader several times, so each line is reported once.
    let line_of = |error: &Error| {
        text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))].rfind('\n')
    };
    let problems: Vec<Diagnostic> = errors
        .iter()
        .take(200)
        .unique_by(|error| line_of(error))
        .map(|error| syntax_error(error, text, whole))
        .collect();
    if problems.is_empty() {
        Ok(record(table.into_inner(), whole))
    } else {
        Err(problems)
    }
}

/// Puts right what [`read`] forgives, so that a strict parser reads the same from it.
pub fn standardised(text: &str) -> String {
    let text = with_plain_spaces(text);
    let is_in_key = |c: char| is_key_letter(c) || "-_".contains(c);
    let (_, errors) = DeTable::parse_recoverable(&text);
    let keys = errors.iter().filter(|error| is_non_ascii_key(error, &text));
    let places = keys.filter_map(|error| Some(text.floor_char_boundary(error.span()?.start)));
    let (mut standard, mut copied) = (String::new(), 0);
    for at in places.sorted() {
        // One key may have many errors, and measuring it for each would take too long.
        if at < copied {
            continue;
        }
        let start = text[..at].trim_end_matches(is_in_key).len();
        let end = text.len() - text[start..].trim_start_matches(is_in_key).len();
        standard.extend([
            &text[copied..start],
            "\"",
            &compose(&text[start..end]),
            "\"",
        ]);
        copied = end;
    }
    standard + &text[copied..]
}

/// Replaces each no-break space outside quotes with a plain space per byte, to keep the offsets.
fn with_plain_spaces(text: &str) -> String {
    let plain = |line: &str| {
        let (mut plain, mut copied) = (String::new(), 0);
        for (at, space) in layout::code(line)
            .filter(|(_, c)| !c.is_ascii() && c.is_whitespace() && !c.is_control())
        {
            plain.extend([&line[copied..at], &" ".repeat(space.len_utf8())]);
            copied = at + space.len_utf8();
        }
        plain + &line[copied..]
    };
    text.split_inclusive('\n').map(plain).collect()
}

/// TOML requires quotes round a key that is not ASCII, but the parser reads it well without them.
fn is_non_ascii_key(error: &Error, text: &str) -> bool {
    let found = error
        .span()
        .and_then(|span| text[text.floor_char_boundary(span.start)..].chars().next());
    error.message().contains("unquoted key") && found.is_some_and(is_key_letter)
}

fn is_key_letter(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// Reads one value, such as `[{ item = "Rope" }]`, which stands at `span`.
pub fn value(text: &str, span: Span) -> Result<Entry, Diagnostic> {
    size::check_toml(text, span, true)?;
    DeValue::parse(text)
        .map(|value| entry(value, span))
        .map_err(|error| syntax_error(&error, text, span))
}

/// The parser's tree is freed as it is read, and no room is spare, since there may be a million items.
fn record(table: DeTable, whole: Span) -> Record {
    let mut record = Record::with_capacity(table.len());
    for (key, value) in table {
        let name = Name::new(compose(key.get_ref()), whole.within(key.span()));
        record.push((name, entry(value, whole)));
    }
    record
}

fn entry(value: Spanned<DeValue>, whole: Span) -> Entry {
    let span = whole.within(value.span());
    let data = match value.into_inner() {
        DeValue::String(text) => Data::Text(text.into_owned()),
        DeValue::Integer(n) => i128::from_str_radix(n.as_str(), n.radix())
            .map_or_else(|_| Data::Text(n.to_string()), Data::Integer),
        DeValue::Float(x) => Data::Number(x.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(truth) => Data::YesNo(truth),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(values) => {
            let mut entries = Vec::with_capacity(values.len());
            entries.extend(values.into_iter().map(|value| entry(value, whole)));
            Data::List(entries)
        }
        DeValue::Table(table) => Data::Record(record(table, whole)),
    };
    Entry::new(span, data)
}
