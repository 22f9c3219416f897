//! Reads a vehicle's JSON. Each value is first read as a raw slice, whose address gives its span.

use super::{Data, Entry, MOST_ELEMENTS, Record, backslash, too_many_elements};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::compose;
use crate::language::source::{FileId, Span};
use crate::language::syntax::tree::Name;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::cell::Cell;

/// Each level is parsed again for every level around it, so the depth is limited.
const DEEPEST: usize = 80;

const MANY: &str = "For many vehicles, write one object a line in a .jsonl file, with no commas or brackets between them.";

pub fn read(file: FileId, text: &str) -> Result<Record, Diagnostic> {
    let reader = JsonReader {
        file,
        text,
        elements: Cell::new(0),
    };
    reader.parse::<IgnoredAny>(text)?;
    let Entry { span, data } = reader.entry(text.trim(), 0)?;
    let Data::Record(record) = data else {
        let problem = error!(VehicleSyntax, "a vehicle is one JSON object").at(span);
        return Err(problem.help(MANY));
    };
    Ok(record)
}

struct JsonReader<'a> {
    file: FileId,
    text: &'a str,
    /// How many elements the lists have had so far.
    elements: Cell<usize>,
}

impl<'a> JsonReader<'a> {
    fn span(&self, piece: &str) -> Span {
        let start = piece.as_ptr() as usize - self.text.as_ptr() as usize;
        Span::new(self.file, start..start + piece.len())
    }

    fn parse<T: Deserialize<'a>>(&self, piece: &'a str) -> Result<T, Diagnostic> {
        serde_json::from_str(piece).map_err(|error| {
            let lines = piece.split_inclusive('\n').map(str::len);
            let line: usize = lines.take(error.line().saturating_sub(1)).sum();
            let at = piece.floor_char_boundary(line + error.column().saturating_sub(1));
            let cause = error.to_string();
            let cause = cause.split(" at line").next().unwrap_or_default();
            let text = piece[line..].lines().next().unwrap_or_default();
            if let Some(problem) = backslash::mistake(text, self.span(text), at - line, cause) {
                return problem;
            }
            let help = if cause.contains("trailing characters") && piece[at..].starts_with('{') {
                MANY
            } else if cause.contains("EOF") {
                "Close every quote, bracket and brace. In a .jsonl file, each vehicle must be on one line."
            } else {
                "Names and text go in straight double quotes, with commas between entries \
                 and none after the last."
            };
            let span = self
                .span(piece)
                .within(at..piece.ceil_char_boundary(at + 1));
            let problem = error!(VehicleSyntax, "this JSON can't be read: {cause}");
            problem.at(span).help(help)
        })
    }

    fn entry(&self, piece: &'a str, depth: usize) -> Result<Entry, Diagnostic> {
        let span = self.span(piece);
        let data = match piece.bytes().next() {
            _ if depth > DEEPEST => {
                return Err(error!(Limit, "this is nested too deeply")
                    .at(span)
                    .help("Lists and items can't be this far inside one another."));
            }
            Some(b'{') => {
                let pairs = self.parse::<Pairs>(piece)?.0;
                let mut record = Record::with_capacity(pairs.len());
                for (key, value) in pairs {
                    let text = compose(&self.parse::<String>(key.get())?).into();
                    let span = self.span(key.get());
                    record.push((Name { text, span }, self.entry(value.get(), depth + 1)?));
                }
                Data::Record(record)
            }
            Some(b'[') => {
                let values = self.parse::<Vec<&RawValue>>(piece)?;
                if let Some(extra) = values.get(MOST_ELEMENTS - self.elements.get()) {
                    return Err(too_many_elements(self.span(extra.get())));
                }
                self.elements.update(|count| count + values.len());
                let mut entries = Vec::with_capacity(values.len());
                for value in values {
                    entries.push(self.entry(value.get(), depth + 1)?);
                }
                Data::List(entries)
            }
            Some(b'"') => Data::Text(self.parse(piece)?),
            Some(b't' | b'f') => Data::YesNo(self.parse(piece)?),
            Some(b'n') => {
                return Err(error!(BadValue, "`null` is not a value")
                    .at(span)
                    .help("Leave it out, with its key if it has one."));
            }
            _ => piece
                .parse()
                .map(Data::Integer)
                .or_else(|_| self.parse(piece).map(Data::Number))?,
        };
        Ok(Entry { span, data })
    }
}

/// An object's members in order, repeats included.
pub struct Pairs<'a>(pub Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
