//! Reads a vehicle's TOML, keeping the place of every key and value.

use super::{Data, Entry, Record};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::source::words::compose;
use crate::language::source::{FileId, Span};
use crate::language::syntax::layout;
use crate::language::syntax::tree::Name;
use ::toml::Spanned;
use ::toml::de::{DeString, DeTable, DeValue, Error};
use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

pub fn read(file: FileId, text: &str) -> Outcome<Record> {
    let whole = Span::new(file, 0..text.len());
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
        Ok(record(table.get_ref(), whole))
    } else {
        Err(problems)
    }
}

/// Replaces each no-break space outside quotes with a plain space per byte, to keep the offsets.
fn with_plain_spaces(text: &str) -> String {
    let plain = |line: &str| {
        let mut plain = line.to_owned();
        for (at, space) in layout::code(line)
            .filter(|(_, c)| !c.is_ascii() && c.is_whitespace() && !c.is_control())
        {
            plain.replace_range(at..at + space.len_utf8(), &" ".repeat(space.len_utf8()));
        }
        plain
    };
    text.split_inclusive('\n').map(plain).collect()
}

/// TOML requires quotes round a key that is not ASCII, but the parser reads it well without them.
fn is_non_ascii_key(error: &Error, text: &str) -> bool {
    let found = error
        .span()
        .and_then(|span| text[text.floor_char_boundary(span.start)..].chars().next());
    error.message().contains("unquoted key")
        && found.is_some_and(|c| c.is_alphanumeric() || is_combining_mark(c))
}

/// Reads one value, such as `[{ item = "Rope" }]`, which stands at `span`.
pub fn value(text: &str, span: Span) -> Result<Entry, Diagnostic> {
    DeValue::parse(text)
        .map(|value| entry(&value, span))
        .map_err(|error| syntax_error(&error, text, span))
}

fn record(table: &DeTable, whole: Span) -> Record {
    let name =
        |key: &Spanned<DeString>| Name::new(compose(key.get_ref()), whole.within(key.span()));
    table
        .iter()
        .map(|(key, value)| (name(key), entry(value, whole)))
        .collect()
}

fn entry(value: &Spanned<DeValue>, whole: Span) -> Entry {
    let data = match value.get_ref() {
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Integer(n) => i128::from_str_radix(n.as_str(), n.radix())
            .map_or_else(|_| Data::Text(n.to_string()), Data::Integer),
        DeValue::Float(x) => Data::Number(x.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(truth) => Data::YesNo(*truth),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(values) => {
            Data::List(values.iter().map(|value| entry(value, whole)).collect())
        }
        DeValue::Table(table) => Data::Record(record(table, whole)),
    };
    Entry::new(whole.within(value.span()), data)
}

/// Rewords the usual errors for a GM. Only their messages tell the `toml` crate's errors apart.
fn syntax_error(error: &Error, text: &str, whole: Span) -> Diagnostic {
    let range = error.span().unwrap_or(0..0);
    let at = text.floor_char_boundary(range.start);
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or("");
    let code: String = layout::code(line).map(|(_, c)| c).collect();
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    let unexpected = code.chars().find(|c| {
        !c.is_ascii() && !c.is_alphanumeric() && !c.is_whitespace() || c.is_control() && *c != '\t'
    });
    let problem = |message: &str, help: &str| {
        let problem = Diagnostic::error(Code::VehicleSyntax, message);
        problem.at(whole.within(range.clone())).help(help)
    };
    let is_truth = ["yes", "no", "true", "false"].contains(&&*value.to_lowercase());
    let is_bare = !value.contains(['"', '\'', '[', ']', '{', '}', '=']) && !value.ends_with(',');
    match (error.message(), unexpected) {
        (_, Some(c @ ('“' | '”' | '„' | '‘' | '’'))) => problem(
            &format!("`{c}` is a curly quote"),
            "Type a straight \" instead. Word processors curl them.",
        ),
        (_, Some(c)) if c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}') => {
            problem(
                &format!("this line has an invisible character (U+{:04X})", c as u32),
                "Type the line afresh, with ordinary spaces.",
            )
        }
        (_, Some(c @ ('−' | '–'))) => {
            problem(&format!("`{c}` is a long dash"), "Type a plain - instead.")
        }
        (message, _) if message.contains("duplicate") => {
            problem("this is set twice", "Keep one of them.")
        }
        (message, _) if message.contains("recurs") => problem(
            "this is nested too deeply",
            "Lists and items can't be this far inside one another.",
        ),
        _ if is_truth => problem(
            &format!("`{value}` can't be read as it stands"),
            "Write true or false in small letters, or \"yes\" or \"no\" in quotes.",
        ),
        _ if is_bare && !value.is_empty() => problem(
            "this value needs quotes",
            &format!("Names, and numbers with units or commas, go in quotes: \"{value}\"."),
        ),
        (message, _) => problem(
            &format!("this line can't be read: {message}"),
            "Each line is `name = value`, with text in \"quotes\" and lists in [brackets].",
        ),
    }
}
