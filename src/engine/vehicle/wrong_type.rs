//! Words the mistake of a value that is not of its input's type, with a spelling that would do.

use super::bind::{Binder, Given, bind_value};
use super::{Data, Entry, toml_string};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{DefId, Domain, Graph, Measure, PartId, Type};
use crate::language::source::Span;
use crate::language::source::words::{clip, quoted};
use crate::language::syntax::lone_number;
use itertools::Itertools;

impl Binder<'_> {
    pub(super) fn wrong_type(&self, ty: &Type, entry: &Entry) -> Diagnostic {
        let graph = self.graph;
        let found = match &entry.data {
            Data::Text(text) => &quoted(text),
            Data::Number(x) if !x.is_finite() => "not a number that can be worked with",
            Data::Integer(_) | Data::Number(_) | Data::Quantity(_) => "a number",
            Data::YesNo(_) => "yes or no",
            Data::List(_) => "a list",
            Data::Record(_) => "an item",
            Data::Dice(_) => "dice",
        };
        let has_comma =
            |text: &str| text.contains(',') && text.starts_with(|c: char| c.is_ascii_digit());
        let help = match ty {
            Type::List(element) => &self.list_help(element, entry),
            Type::Item(_) if matches!(entry.data, Data::List(_)) => {
                "Give just one, with no square brackets round it, or under a [heading] in single brackets."
            }
            _ if matches!(entry.data, Data::List(_)) => {
                "Give just one, with no square brackets round it."
            }
            Type::Number(_) if matches!(&entry.data, Data::Text(text) if has_comma(text)) => {
                "Write a decimal with a point, as in 1.5. \
                 A comma only groups thousands, as in \"1,500\"."
            }
            Type::Number(measure) if measure.percent => "Write it as in \"10%\".",
            Type::Number(measure) => match &*spelt(2.0, measure) {
                "2" => "Write it in digits, as in 2.",
                spelt => &format!("Write it in digits, as in 2 or {spelt}."),
            },
            Type::Design(_) => "Write the path of its file in quotes, as in \"./gig.toml\".",
            Type::YesNo => "Write true or false.",
            Type::Dice => "Write it as in \"2d6 + 1\".",
            Type::Item(part) if !matches!(graph[self.def].domain, Domain::Link { .. }) => &format!(
                "An item goes in braces, as in {}.",
                self.item_pattern(*part, entry, ["", ""])
            ),
            _ => "Write a name in quotes.",
        };
        let (name, ty) = (&graph[self.def].name, graph.describe(ty));
        let problem = error!(BadValue, "`{name}` takes {ty}, and this is {found}");
        problem.at(entry.span).help(help)
    }

    fn list_help(&self, element: &Type, entry: &Entry) -> String {
        let lead = "A list goes in square brackets, even if it holds only one thing";
        let is_link = matches!(self.graph[self.def].domain, Domain::Link { .. });
        match (element, &entry.data) {
            (_, Data::Record(_)) => format!("{lead}. A heading takes [[double brackets]]."),
            (&Type::Item(part), _) if !is_link => {
                let pattern = self.item_pattern(part, entry, ["[", "]"]);
                format!("{lead}, and each item in braces: {pattern}.")
            }
            (Type::Text, _) | (_, Data::Integer(_) | Data::Number(_) | Data::YesNo(_)) => {
                format!("{lead}: [{}].", clip(&entry.to_toml(), 100))
            }
            (_, Data::Text(text)) => {
                let is_name = self.graph.texts.key_of(text).is_some();
                let text = clip(text, 100).replace(", ", if is_name { ", " } else { ";" });
                let pieces = text.split(';').map(|piece| toml_string(piece.trim()));
                format!("{lead}: [{}].", pieces.format(", "))
            }
            _ => format!("{lead}."),
        }
    }

    /// Writes an item with its first input set, to what was written if that will do.
    fn item_pattern(&self, part: PartId, entry: &Entry, [open, close]: [&str; 2]) -> String {
        let Some(first) = self.graph.inputs(part).next() else {
            return format!("{open}{{}}{close}");
        };
        let (name, written) = (&self.graph[first].name, entry.to_toml());
        let value = if written.len() <= 100 && fits(self.graph, first, entry) {
            &written
        } else {
            "…"
        };
        format!(
            "{open}{{ {name} = {value} }}{close} or, in JSON, {open}{{ \"{name}\": {value} }}{close}"
        )
    }
}

/// Whether an input could take this value.
pub(super) fn fits(graph: &Graph, def: DefId, entry: &Entry) -> bool {
    // A trial of a list or an item would word its mistakes, which would start trials of their own.
    match (&graph[def].ty, &entry.data) {
        (Type::List(_), Data::List(_)) | (Type::Item(_), Data::Record(_)) => true,
        (Type::List(_), _) | (_, Data::List(_) | Data::Record(_)) => false,
        (Type::Item(_), _) => matches!(graph[def].domain, Domain::Link { .. }),
        _ => !matches!(
            bind_value(graph, def, entry, None, &mut Vec::new()),
            Given::Mistaken
        ),
    }
}

/// Writes a number as a vehicle, a fleet and `--set` all read it.
pub(super) fn spelt(x: f64, measure: &Measure) -> String {
    let with_unit = format!("{} {}", x + 0.0, measure.unit.name());
    // A unit such as `1/s` can't follow a number.
    if measure.unit.is_plain() || lone_number(&with_unit, Span::default()).is_none() {
        (x + 0.0).to_string()
    } else {
        toml_string(&with_unit)
    }
}
