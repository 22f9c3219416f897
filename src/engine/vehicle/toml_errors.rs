//! Rewords TOML's usual errors for a GM. Only their messages tell the `toml` crate's errors apart.

use super::backslash::{self, with_slashes};
use super::toml_string;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::Span;
use crate::language::source::words::{clip, yes_or_no};
use crate::language::syntax::layout;
use crate::language::syntax::lone_number;
use ::toml::de::{DeTable, Error};
use itertools::Itertools;

pub fn syntax_error(error: &Error, text: &str, whole: Span) -> Diagnostic {
    let range = error.span().unwrap_or(0..0);
    let at = text.floor_char_boundary(range.start);
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or("");
    let (cause, line_span) = (error.message(), whole.within(start..start + line.len()));
    if let Some(problem) = backslash::mistake(line, line_span, at - start, cause) {
        return problem;
    }
    let code: String = layout::code(line).map(|(_, c)| c).collect();
    let is_in_key = !text[start..at].contains('=') && cause.contains("key");
    let bare = match code.split_once('=') {
        Some((_, value)) if is_bare(value) => value,
        // A quote inside bare text, as in `12" gun`, hides the rest of the line from `code`.
        Some((key, value))
            if !value.contains(['=', '}', ']'])
                && value.trim_start().starts_with(char::is_alphanumeric) =>
        {
            line.get(key.len() + 1..).unwrap_or(value)
        }
        // A list or an item has several values, of which the error marks one.
        _ => text
            .get(range.clone())
            .filter(|value| is_bare(value))
            .unwrap_or(""),
    };
    let (message, help) = if let Some(found) = odd_character(&code) {
        found
    } else if cause.contains("duplicate") {
        (
            "this is set twice".into(),
            "Keep one of them. Each item of a list is headed in [[double brackets]].".into(),
        )
    } else if cause.contains("recurs") {
        let help = "Lists and items can't be this far inside one another.";
        ("this is nested too deeply".into(), help.into())
    } else if let Some(mark @ (',' | ';')) = code.trim_end().chars().next_back()
        && is_sound_without_last(line, mark)
    {
        (
            format!("this line ends in `{mark}`"),
            "Delete that. A line needs nothing at its end.".into(),
        )
    } else if cause.contains("basic string") {
        (
            "this quote is never closed".into(),
            "End the text with another \" on the same line.".into(),
        )
    } else if code.trim_end().ends_with('=') {
        (
            "this name has no value".into(),
            "Write one after the `=`, or delete the line.".into(),
        )
    } else if is_in_key && let Some(found) = bad_key(&code) {
        found
    } else if !is_in_key && !bare.trim().is_empty() {
        unquoted(bare.trim())
    } else {
        let help = "Each line is `name = value`, with text in \"quotes\" and lists in [brackets], \
                    and commas between the things in a list.";
        (format!("this line can't be read: {cause}"), help.into())
    };
    Diagnostic::error(Code::VehicleSyntax, message)
        .at(whole.within(range))
        .help(help)
}

fn is_sound_without_last(line: &str, mark: char) -> bool {
    const LONGEST: usize = 10_000;
    let last = layout::code(line).filter(|&(_, c)| c == mark).last();
    last.is_some_and(|(at, _)| at < LONGEST && DeTable::parse(&line[..at]).is_ok())
}

fn is_bare(value: &str) -> bool {
    !value.contains(['"', '[', ']', '{', '}', '=', '\n'])
        && !value.trim_start().starts_with('\'')
        && !value.trim_end().ends_with(',')
}

/// Each of these three gives a message and its help.
fn odd_character(code: &str) -> Option<(String, String)> {
    let is_odd = |c: char| {
        !c.is_ascii() && !c.is_alphanumeric() && !c.is_whitespace() || c.is_control() && c != '\t'
    };
    let (at, c) = code.char_indices().find(|&(_, c)| is_odd(c))?;
    // Inside a word, an apostrophe or a dash is part of text that only lacks its quotes.
    if matches!(c, '’' | '–') && code[..at].ends_with(char::is_alphanumeric) {
        return None;
    }
    let (message, help) = match c {
        '“' | '”' | '„' | '‘' | '’' => (
            format!("`{c}` is a curly quote"),
            "Type a straight \" instead. Word processors curl them.",
        ),
        '−' | '–' => (format!("`{c}` is a long dash"), "Type a plain - instead."),
        _ if c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}') => (
            format!("this line has an invisible character (U+{:04X})", c as u32),
            "Type the line again, with ordinary spaces.",
        ),
        _ => return None,
    };
    Some((message, help.to_owned()))
}

fn bad_key(code: &str) -> Option<(String, String)> {
    let (key, _) = code.split_once(['=', ':'])?;
    let is_words = key
        .chars()
        .all(|c| c.is_alphanumeric() || "_ \t".contains(c));
    let name = key.split_whitespace().join("_");
    let message = if code[key.len()..].starts_with(':') {
        "a name is followed by `=`, and not by a colon"
    } else if name != key.trim() {
        "a name has no spaces in it"
    } else {
        return None;
    };
    let help = format!("Start the line with `{} =`.", clip(&name, 60));
    (is_words && !name.is_empty()).then(|| (message.to_owned(), help))
}

fn unquoted(value: &str) -> (String, String) {
    let value = &*clip(value, 200);
    if let Some(truth) = yes_or_no(value) {
        let help = format!("Write {truth} in small letters, or \"yes\" or \"no\" in quotes.");
        return (format!("`{value}` can't be read as it stands"), help);
    }
    let is_number = |text: &str| lone_number(text, Span::default()).is_some();
    let pointed = value.replacen(',', ".", 1);
    let mut help = if value.contains('\\') {
        let path = toml_string(&with_slashes(value));
        format!("A path goes in quotes, with / for each backslash: {path}.")
    } else if !is_number(value) && is_number(&pointed) {
        format!("Write a decimal with a point, and any unit in quotes: \"{pointed}\".")
    } else {
        let quoted = toml_string(value);
        format!("Names, and numbers with units or commas, go in quotes: {quoted}.")
    };
    if value.contains(", ") {
        let list = value.split(", ").map(toml_string).join(", ");
        help += &format!(" If it is a list, write [{list}].");
    }
    ("this value needs quotes".to_owned(), help)
}
