//! Reads and writes vehicles, and binds their values to a ruleset's inputs.

mod backslash;
mod base;
mod bind;
mod carried;
mod example;
pub mod json;
mod misplaced;
mod setting;
mod size;
pub mod toml;
mod toml_errors;
mod write;
mod wrong_type;

pub use backslash::backslash_help;
pub use base::{Base, RuleChoices};
pub use bind::{BoundInput, Design, Given, bind, bind_value, read_quantity};
pub use carried::{BuiltDesign, CarriedDesign, CarriedDesigns, CarriedValue};
pub use size::{ELEMENT_BYTES, MOST_ELEMENTS, too_many_elements};
pub use write::{toml_key, toml_string};

use crate::language::check::RESERVED_KEYS;
use crate::language::diagnostic::{Diagnostic, Outcome, error, is_flood, unless, warning};
use crate::language::quantity::arithmetic::whole;
use crate::language::quantity::dice::Dice;
use crate::language::source::{FileId, Span, limits};
use crate::language::syntax::tree::{Name, Quantity};
use ecow::EcoString;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A vehicle as written, before any ruleset has looked at it.
#[derive(Clone, Debug, Default)]
pub struct Vehicle {
    /// The place that a message points at when something is missing.
    pub span: Option<Span>,
    pub title: Option<String>,
    pub ruleset: Option<Name>,
    pub house_rules: Vec<Name>,
    /// This and `base` stay among the inputs until the rules are known to have none so called.
    pub without: Vec<Name>,
    pub base: Option<Arc<Base>>,
    pub inherited_rules: Vec<RuleChoices>,
    pub carried: Option<Arc<CarriedDesigns>>,
    pub waive: Vec<Name>,
    pub seed: Option<u64>,
    /// Where the seed is written, unless a program chose it.
    pub seed_span: Option<Span>,
    /// Those of the keys above that its file gives.
    pub reserved_keys: Vec<EcoString>,
    pub inputs: Record,
    /// The path and the place of each `--set` that has been applied.
    pub settings: Vec<(String, Span)>,
    /// The warnings about anything that was left out of the vehicle.
    pub warnings: Vec<Diagnostic>,
}

pub const LEFT_OUT: &str = "--";

pub type Record = Vec<(Name, Entry)>;

#[derive(Clone, Debug)]
pub struct Entry {
    pub span: Span,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Integer(i128),
    Number(f64),
    /// Text, which can stand for a value of any type, such as `"1.5 t"`, `"Large"` or `"yes"`.
    Text(String),
    YesNo(bool),
    List(Vec<Entry>),
    Record(Record),
    /// Only an example can write these two. They are boxed to keep every other entry small.
    Quantity(Box<Quantity>),
    Dice(Box<Dice>),
}

impl Vehicle {
    /// What a vehicle is called if it has neither a title nor a file.
    pub const UNTITLED: &str = "Vehicle";

    /// Reads TOML, or JSON of the same shape.
    pub fn parse(file: FileId, text: &str, is_json: bool) -> Outcome<Vehicle> {
        let record = if is_json {
            json::read(file, text)?
        } else {
            toml::read(file, text)?
        };
        let spans = record.iter().map(|(key, entry)| key.span.to(entry.span));
        let start = spans.min().unwrap_or(Span::new(file, 0..0));
        Vehicle::from_record(record, start)
    }

    /// Separates the reserved keys from the inputs.
    pub fn from_record(record: Record, span: Span) -> Outcome<Vehicle> {
        let mut vehicle = Vehicle {
            span: Some(span),
            ..Vehicle::default()
        };
        let (mut problems, mut seen) = (Vec::new(), FxHashMap::default());
        for (key, entry) in record {
            if is_flood(&problems) {
                break;
            } else if RESERVED_KEYS.contains(&&*key.text) {
                // Only JSON lets a key repeat.
                if let Some(first) = seen.insert(key.text.clone(), key.span)
                    && vehicle.warnings.len() < limits::MISTAKES
                {
                    vehicle.warnings.push(set_twice(&key.text, first, key.span));
                }
                problems.extend(vehicle.put_reserved(&key, &entry).err());
            } else {
                vehicle.inputs.push((key, entry));
            }
        }
        vehicle.reserved_keys = seen.into_keys().collect();
        unless(problems, vehicle)
    }

    /// Sets one key, in place of any value that it had.
    pub fn put(&mut self, key: Name, entry: Entry) -> Result<(), Diagnostic> {
        if RESERVED_KEYS.contains(&&*key.text) {
            return self.put_reserved(&key, &entry);
        }
        put(&mut self.inputs, key, entry);
        Ok(())
    }

    fn put_reserved(&mut self, key: &Name, entry: &Entry) -> Result<(), Diagnostic> {
        match &*key.text {
            "title" => {
                let title = entry.text(key, "\"The vintner's wagon\"")?.text;
                self.title = (!title.is_empty()).then(|| title.to_string());
            }
            "ruleset" => self.ruleset = Some(entry.text(key, "\"./wagons.rules\"")?),
            "house_rules" => self.house_rules = entry.names(key, "[\"bad-roads\"]")?,
            "waive" => self.waive = entry.names(key, "[\"overloaded\"]")?,
            "seed" => {
                let wrong = || entry.wrong_type(key, "a whole number, 0 or more", "42");
                self.seed = Some(entry.seed().ok_or_else(wrong)?);
                self.seed_span = Some(entry.span);
            }
            _ => {}
        }
        Ok(())
    }
}

fn set_twice(path: &str, first: Span, last: Span) -> Diagnostic {
    warning!(Duplicate, "`{path}` is set twice, and only the last counts")
        .label(first, "this is ignored")
        .label(last, "this wins")
        .help("Keep one of them.")
}

fn put(record: &mut Record, key: Name, entry: Entry) {
    record.retain(|(other, _)| other.text != key.text);
    record.push((key, entry));
}

impl Entry {
    pub fn new(span: Span, data: Data) -> Entry {
        Entry { span, data }
    }

    /// Whether this is the `--` that leaves an input out.
    pub fn is_left_out(&self) -> bool {
        matches!(&self.data, Data::Text(text) if text.trim() == LEFT_OUT)
    }

    /// Gives a list's elements. Any other value is its own only element.
    pub fn elements(&self) -> &[Entry] {
        match &self.data {
            Data::List(entries) => entries,
            _ => std::slice::from_ref(self),
        }
    }

    fn wrong_type(&self, key: &Name, wanted: &str, example: &str) -> Diagnostic {
        error!(BadValue, "`{}` must be {wanted}", key.text)
            .at(self.span)
            .help(format!("Write its value as in {example}."))
    }

    fn text(&self, key: &Name, example: &str) -> Result<Name, Diagnostic> {
        match &self.data {
            Data::Text(text) => Ok(Name::new(text.trim(), self.span)),
            _ => Err(self.wrong_type(key, "text in quotes", example)),
        }
    }

    /// Reads a list of names, or a single name.
    fn names(&self, key: &Name, example: &str) -> Result<Vec<Name>, Diagnostic> {
        self.elements()
            .iter()
            .map(|name| name.text(key, example))
            .collect()
    }

    fn seed(&self) -> Option<u64> {
        match &self.data {
            Data::Integer(seed) => (*seed).try_into().ok(),
            Data::Text(seed) => seed.trim().parse().ok(),
            Data::Quantity(seed) => whole(seed.amount)
                .filter(|x| seed.is_bare() && (0.0..9e15).contains(x))
                .map(|x| x as u64),
            _ => None,
        }
    }
}
